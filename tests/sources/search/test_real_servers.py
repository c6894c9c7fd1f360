"""Against Debian's MediaWiki and searx, on loopback."""

import pytest

from ontobuild.model.errors import ServiceError
from ontobuild.sources.protocol import Query, TitleHits
from tests.support.real_search import run_mediawiki, run_searx
from tests.support.searching import (
    ANIMALS,
    PAGES,
    SUCH_AS,
    create_mock_server,
    get_pairs,
    open_search,
)
from tests.support.standin import Response

MARKED_UP = (
    "'''Wetlands''' hold many [[Animal|animals]] such as [[beaver]]s, [[Common frog|frogs]],"
    " newts, dragonflies, kingfishers, herons, moorhens, leeches, eels and water voles."
    "<ref>{{cite book|title=Ponds}}</ref>"
)


@pytest.fixture(scope="module")
def real_wiki(tmp_path_factory):
    with run_mediawiki(tmp_path_factory.mktemp("wiki"), [*PAGES, ("Wetland", MARKED_UP)]) as url:
        yield url


def test_mediawiki_gives_whole_lists_without_their_markup(real_wiki):
    with open_search("wikipedia", real_wiki) as source:
        found = source.mentions([SUCH_AS])
        assert source.count(Query("mammal", (), "is a")) == 3
        assert source.count(Query("unicorn", (), "is a")) == 0
        assert source.titles("lion") == TitleHits(2, "Lion")
    assert get_pairs(found, Query("animal")) > ANIMALS | {
        ("beaver", "animal"),
        ("water vole", "animal"),
    }
    [wetland] = [mention for mention in found if mention.origin.title == "Wetland"]
    assert wetland.sentence.startswith("Wetlands hold many animals such as beavers, frogs, newts")
    assert wetland.origin.url == real_wiki.replace("api.php", "index.php?title=Wetland")


def test_searx_passes_on_results_and_the_failure_of_its_engine(tmp_path, clock):
    with create_mock_server("searxng") as engine, run_searx(tmp_path, engine.url) as url:
        with open_search("searxng", url) as source:
            assert get_pairs(source.mentions([SUCH_AS])) == ANIMALS
            assert source.count(Query("unicorn", (), "is a")) == 0
            engine.faults.extend([Response("Too many requests", 429)] * 5)
            with pytest.raises(ServiceError, match="suspended"):
                source.count(Query("mammal", (), "is a"))
        # Now searx sends empty responses that name no failure, to a run that saw none.
        with open_search("searxng", url) as source, pytest.raises(ServiceError, match="suspended"):
            source.count(Query("mammal", (), "is a"))
