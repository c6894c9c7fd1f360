"""How requests are chosen, counted, cached and shared."""

from ontobuild.api.sources import open_source
from ontobuild.model.inputs import Search
from ontobuild.sources.protocol import Query, TitleHits
from tests.support.searching import (
    ANIMALS,
    PAGES,
    SUCH_AS,
    create_mock_server,
    get_pairs,
    open_search,
)

CATEGORIES = [Query(key) for key in ("animal", "mammal", "predator", "lion", "zebra")]
LIONS = Query("animal", ("lion",), "such as", literal=True)


def get_sent_phrases(wiki):
    return [request.fields["srsearch"].strip('"') for request in wiki.requests]


def test_neither_the_budget_nor_a_step_budget_is_exceeded(service, server):
    reports = []
    with open_search(service, server.url, 7, progress=lambda *at: reports.append(at)) as source:
        source.mentions(CATEGORIES, request_budget=3)
        assert (len(server.requests), source.requests_left) == (3, 4)
        source.mentions(CATEGORIES)
        assert source.count(Query("", ("heron",), "is a")) is None
        assert source.titles("heron") is None
    assert len(server.requests) == 7
    assert reports == [("Queries", done, 7) for done in range(1, 8)]


def test_the_best_phrase_of_the_first_query_goes_first(wiki):
    with open_search("wikipedia", wiki.url) as source:
        source.mentions(CATEGORIES, request_budget=1)
        assert [source.answered(query) for query in CATEGORIES] == [True] + [False] * 4
    assert get_sent_phrases(wiki) == ["animals such as"]


def test_a_productive_category_gets_more_requests_than_an_empty_one_ranked_above_it():
    kinds = ["owls", "hawks", "wrens", "larks", "crows", "swans", "ducks", "gulls", "terns"]
    pages = [(kind, f"We saw birds such as {kind} and finches. Then we left.") for kind in kinds]
    with (
        create_mock_server("wikipedia", pages) as wiki,
        open_search("wikipedia", wiki.url) as source,
    ):
        source.mentions([Query("unicorn"), Query("bird")], request_budget=10)
    assert sum("bird" in phrase for phrase in get_sent_phrases(wiki)) >= 7


def test_a_category_is_deferred_when_its_head_word_is_queried_too(wiki):
    queries = [Query("small animal"), Query("animal")]
    with open_search("wikipedia", wiki.url) as source:
        source.mentions(queries, request_budget=1)
    assert get_sent_phrases(wiki) == ["animals such as"]


def test_a_query_sent_again_continues_with_other_phrases(wiki):
    with open_search("wikipedia", wiki.url) as source:
        source.mentions([Query("animal")], request_budget=1)
        found = source.mentions([Query("animal")])
    assert ("heron", "animal") in get_pairs(found, Query("animal"))
    assert len(set(get_sent_phrases(wiki))) == len(wiki.requests)
    assert len(found) == len({(mention.origin, mention.pattern) for mention in found})


def test_a_term_is_searched_for_in_its_attested_surface_form():
    pages = [("Fever", "Bites spread diseases such as agues and dengue. Nets help.")]
    with (
        create_mock_server("wikipedia", pages) as wiki,
        open_search("wikipedia", wiki.url) as source,
    ):
        source.mentions([Query("disease", (), "such as", literal=True)])
        source.count(Query("disease", ("ague", "dengue"), "such as", literal=True))
    assert get_sent_phrases(wiki) == ["diseases such as", "diseases such as agues and dengue"]


def test_a_larger_budget_reuses_the_cache(wiki):
    for budget in (4, 9):
        with open_search("wikipedia", wiki.url, budget) as source:
            source.mentions(CATEGORIES)
    assert len(wiki.requests) == 9


def test_two_servers_do_not_share_responses(wiki):
    with create_mock_server("wikipedia", PAGES[:1]) as other:
        for server, hits in ((wiki, 4), (other, 1)):
            with open_search("wikipedia", server.url) as source:
                assert source.count(SUCH_AS) == hits


def test_services_share_one_budget_and_add_their_counts(wiki):
    with create_mock_server("infinigram") as grams:
        urls = f"wikipedia={wiki.url}", f"infinigram={grams.url}"
        with open_source(None, Search(("wikipedia", "infinigram"), urls, None, 12)) as source:
            assert source.count(SUCH_AS) == 8
            found = source.mentions(CATEGORIES, request_budget=6)
            assert (len(wiki.requests), len(grams.requests), source.requests_left) == (4, 4, 4)
            assert source.titles("lion") == TitleHits(2, "Lion")
    services = {mention.origin.document.partition("#")[0] for mention in found}
    assert services == {"wikipedia", "infinigram"}


def test_a_corpus_answers_alone_once_the_budget_is_exhausted(wiki, tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("The keeper feeds animals such as lions and meerkats.")
    with open_source(notes, Search(("wikipedia",), (wiki.url,), None, 1)) as source:
        assert (source.answered(Query("animal")), source.answered(SUCH_AS)) == (True, False)
        assert ("meerkat", "animal") in get_pairs(source.mentions([SUCH_AS], request_budget=0))
        assert not wiki.requests
        assert get_pairs(source.mentions([SUCH_AS])) == ANIMALS | {("meerkat", "animal")}
        assert source.count(SUCH_AS) == 5
        assert source.answered(LIONS)
        assert [source.count(query) for query in (LIONS, LIONS, SUCH_AS)] == [None, 1, 1]
