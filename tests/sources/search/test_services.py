"""Each service's protocol, over HTTP."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontobuild.sources.protocol import Query, TitleHits
from ontobuild.sources.search.infinigram import get_sample_position
from ontobuild.sources.search.service import quote_phrase
from ontobuild.sources.search.service_url import ServiceUrl
from tests.support.searching import ANIMALS, SUCH_AS, create_mock_server, get_pairs, open_search
from tests.support.standin import Response


def make_numbered_pages(count):
    """Pages that each list another made-up animal."""
    names = ("".join("bcdfglmnrt"[int(digit)] + "o" for digit in f"{n:04}") for n in range(count))
    return [(name, f"We saw animals such as {name}ks and lions. Then we left.") for name in names]


def test_mentions_carry_their_source(service, server):
    with open_search(service, server.url) as source:
        found = source.mentions([SUCH_AS])
    assert get_pairs(found) == ANIMALS
    [savanna] = [mention for mention in found if mention.origin.url.endswith("Savanna")]
    assert savanna.sentence == "The plains feed animals such as lions and zebras."
    assert savanna.origin.document.startswith(f"{service}#")


@pytest.mark.parametrize(
    ("query", "hits"),
    [
        (Query("animal", ("lion",), "such as", literal=True), 1),
        (Query("lion", ("animal",), "such as", literal=True), 0),
        (Query("", ("lion", "zebra"), "such as", literal=True), 2),
        (Query("mammal", (), "is a"), 3),
        (Query("animal", (), "is a"), 2),
        (Query("", ("zebra",), "is a"), 1),
        (Query("mammal", ("zebra", "otter"), "and other"), 1),
    ],
)
def test_counts(service, server, query, hits):
    with open_search(service, server.url) as source:
        assert source.count(query) == hits


def test_titles(service, server):
    with open_search(service, server.url) as source:
        found = source.titles("lion"), source.titles("prides")
    untitled = service == "infinigram"
    assert found == ((None, None) if untitled else (TitleHits(2, "Lion"), TitleHits(0, "")))


def test_a_name_is_found_from_its_key(service):
    pages = [("Art", "Paris drew painters such as Pablo Picasso and Joan Miro. Both stayed.")]
    query = Query("painter", ("pablo picasso",), "such as", literal=True)
    with create_mock_server(service, pages) as server, open_search(service, server.url) as source:
        assert ("Joan Miro", "painter") in get_pairs(source.mentions([query]), query)


def test_wikipedia_requests_follow_its_documentation(wiki):
    with open_search("wikipedia", wiki.url, contact="me@example.org") as source:
        source.count(SUCH_AS)
    [request] = wiki.requests
    assert request.fields.items() >= {
        ("srsearch", '"animals such as"'),
        ("srwhat", "text"),
        ("srnamespace", "0"),
        ("srlimit", "500"),
        ("srinfo", "totalhits"),
        ("formatversion", "2"),
        ("maxlag", "5"),
    }
    agent = request.headers["User-Agent"]
    assert re.fullmatch(r"ontobuild/[\d.]+ \(me@example.org\) requests/[\d.]+", agent)
    assert "gzip" in request.headers["Accept-Encoding"]


def test_wikipedia_pages_by_continuation_and_avoids_the_expensive_pool():
    with (
        create_mock_server("wikipedia", make_numbered_pages(1200)) as wiki,
        open_search("wikipedia", wiki.url) as source,
    ):
        assert len(source.mentions([SUCH_AS])) == 999
        assert source.count(SUCH_AS) == 1200
    first, second = (request.fields for request in wiki.requests)
    assert second == first | {"sroffset": "500", "srlimit": "499", "continue": "-||"}


@pytest.mark.parametrize(
    ("snippet", "terms"),
    [
        ('home to <span class="searchmatch">animals</span> such as owls, bats, snow', "owl bat"),
        ("lions, otters, owls and other animals. They", "otter owl"),
        ("to animals such as owls, bats, sea ... cabins, tents and boats. They", "owl bat"),
        ("for &lt;b&gt; animals such as owls and Geoffroy&#039;s cats. They", "owl cat"),
    ],
)
def test_snippets_lose_their_markup_and_their_cut_ends(wiki, snippet, terms):
    wiki.faults.append(Response({"query": {"search": [{"title": "Park", "snippet": snippet}]}}))
    with open_search("wikipedia", wiki.url) as source:
        [mention] = source.mentions([SUCH_AS])
    assert [term.label.split()[-1] for term in mention.terms] == terms.split()


def test_a_plain_wiki_is_asked_again_for_articles_that_did_not_fit(wiki):
    def make_article(number, animal):
        slots = {"main": {"content": f"It has [[animal]]s such as [[{animal}]]s and bats."}}
        return {"pageid": number, "title": animal, "revisions": [{"slots": slots}]}

    hits = [{"title": f"Page {number}", "pageid": number, "snippet": ""} for number in (1, 2, 3)]
    full = [make_article(1, "owl"), {"pageid": 2}, {"pageid": 3, "missing": True}]
    wiki.faults.append(Response({"query": {"search": hits}}))
    wiki.faults.append(Response({"query": {"pages": full}, "continue": {"rvcontinue": "2|9"}}))
    wiki.faults.append(Response({"query": {"pages": [make_article(2, "moth")]}}))
    with open_search("wikipedia", wiki.url) as source:
        assert {term for term, _ in get_pairs(source.mentions([SUCH_AS]))} == {"owl", "moth", "bat"}
    assert [request.fields.get("pageids") for request in wiki.requests] == [None, "1|2|3", "2"]


def test_searxng_stops_at_a_page_with_no_new_url():
    hit = {"url": "https://example.org/a", "content": "We saw animals such as owls and bats. Good."}
    with create_mock_server("searxng") as server, open_search("searxng", server.url) as source:
        server.faults.extend([Response({"results": [hit]})] * 5)
        assert source.count(SUCH_AS) == 1
    assert [request.fields["pageno"] for request in server.requests] == ["1", "2"]


def test_searxng_takes_a_page_far_from_full_as_the_last():
    with (
        create_mock_server("searxng", make_numbered_pages(22)) as server,
        open_search("searxng", server.url) as source,
    ):
        assert (source.count(SUCH_AS), len(server.requests)) == (22, 2)


def test_searxng_counts_what_its_pages_hold():
    with (
        create_mock_server("searxng", make_numbered_pages(55)) as server,
        open_search("searxng", server.url) as source,
    ):
        assert source.count(SUCH_AS) == 55


def test_infinigram_counts_for_one_request_and_samples_across_its_shards():
    with (
        create_mock_server("infinigram", make_numbered_pages(200)) as server,
        open_search("infinigram", f"{server.url}/?index=v4_pileval_llama") as source,
    ):
        assert (source.count(SUCH_AS), len(server.requests)) == (200, 1)
        assert len(source.mentions([SUCH_AS], request_budget=8)) == 8
    assert {request.fields["index"] for request in server.requests} == {"v4_pileval_llama"}
    quarters = {(r.fields["s"], r.fields["rank"] // 50) for r in server.requests[1:]}
    assert len(quarters) == 4


@given(st.integers(1, 500))
def test_sampling_visits_every_occurrence_once(total):
    assert sorted(get_sample_position(number, total) for number in range(total)) == list(
        range(total)
    )


@given(st.text(alphabet='ab "*?~\\!:<|-\n', max_size=30))
def test_a_term_never_becomes_search_syntax(term):
    assert re.fullmatch(r'"([ab]+([ -][ab]+)*)?"', quote_phrase(term))


@pytest.mark.parametrize(
    ("service", "response_seconds", "delay"),
    [("wikipedia", 0, 0.3), ("wikipedia", 2, 5), ("infinigram", 0, 0.5), ("searxng", 0, 1)],
)
def test_a_remote_server_is_rate_limited(
    service, server, clock, monkeypatch, response_seconds, delay
):
    monkeypatch.setattr(ServiceUrl, "is_loopback", False)
    monkeypatch.setenv("NO_PROXY", "*")
    clock.step = response_seconds
    with open_search(service, server.url, contact="me@example.org") as source:
        source.count(Query("unicorn", (), "is a"))
        source.count(Query("dragon", (), "is a"))
    assert len(server.requests) == 2
    assert clock.waits == [pytest.approx(delay - response_seconds)]


def test_searxng_is_rate_limited_on_loopback_too(clock):
    with create_mock_server("searxng") as server, open_search("searxng", server.url) as source:
        source.mentions([Query("animal")], request_budget=4)
    assert clock.waits == [1, 1, 1]


def test_a_wiki_on_loopback_is_neither_rate_limited_nor_proxied(wiki, clock, monkeypatch):
    with create_mock_server("wikipedia") as proxy, open_search("wikipedia", wiki.url) as source:
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", "")
        source.mentions([Query("animal")])
    assert len(wiki.requests) > 1
    assert (clock.waits, proxy.requests) == ([], [])
