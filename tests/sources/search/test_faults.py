"""A failure is retried or raised. It is never cached, and never reads as no hits."""

import socket
from email.utils import formatdate
from time import time

import pytest

from ontobuild import load
from ontobuild.filesystem import get_cache_directory
from ontobuild.model.errors import InputError, LimitError, ServiceError
from ontobuild.sources.protocol import Query
from ontobuild.sources.search import client
from tests.support.projects import get_labels
from tests.support.searching import ANIMALS, SUCH_AS, create_mock_server, get_pairs, open_search
from tests.support.standin import Response

NO_HITS = {"query": {"searchinfo": {"totalhits": 0}, "search": []}}
TRANSIENT_FAULTS = {
    "429": Response("Too many requests", 429),
    "503": Response("<html>Down</html>", 503),
    "truncated": Response({"padding": "x" * 200}, truncated=True),
    "half JSON": Response('{"query": {"sea'),
    "empty": Response(""),
    "bad gzip": Response("{}", headers={"Content-Encoding": "gzip"}),
}
SERVICE_FAULTS = [
    *(
        ("wikipedia", Response({"error": {"code": code, "info": "Busy."}}))
        for code in (
            "maxlag",
            "ratelimited",
            "cirrussearch-too-busy-error",
            "cirrussearch-backend-error",
        )
    ),
    ("wikipedia", Response({**NO_HITS, "warnings": {"search": {"warnings": "It timed out."}}})),
    ("infinigram", Response({"message": "ForbiddenException"}, 403)),
]


def list_cache_files():
    return [path for path in get_cache_directory().rglob("*") if path.is_file()]


@pytest.mark.parametrize("fault", TRANSIENT_FAULTS)
def test_a_transient_fault_is_retried_and_costs_no_budget(service, server, fault):
    server.faults.extend([TRANSIENT_FAULTS[fault]] * 2)
    with open_search(service, server.url, budget=1) as source:
        assert source.count(SUCH_AS) == (None if service == "searxng" else 4)
    assert len(server.requests) == 3


@pytest.mark.parametrize(("service", "fault"), SERVICE_FAULTS)
def test_a_persistent_fault_raises_and_leaves_nothing_cached(service, server, fault):
    server.faults.extend([fault] * client.MAX_ATTEMPTS)
    with open_search(service, server.url) as source:
        with pytest.raises(ServiceError, match="Try again"):
            source.count(SUCH_AS)
        assert len(server.requests) == client.MAX_ATTEMPTS
        assert not list_cache_files()
        assert not source.answered(SUCH_AS)
        assert source.count(SUCH_AS) == 4


@pytest.mark.parametrize(
    ("service", "fault", "advice"),
    [
        ("wikipedia", Response({"error": {"code": "readapidenied", "info": "Log in."}}), "Log in"),
        ("wikipedia", Response({"batchcomplete": True}), "api.php"),
        ("wikipedia", Response([1, 2]), "api.php"),
        ("wikipedia", Response("Not here", 404), "Special:Version"),
        ("wikipedia", Response("Forbidden", 403), "`contact`"),
        ("infinigram", Response({"error": "Please limit your input"}), "limit your input"),
        ("infinigram", Response({"latency": 1.0}), "infini-gram"),
        ("infinigram", Response({"error": "Invalid index"}, 400), "index="),
        ("searxng", Response("Forbidden", 403), "search.formats"),
        ("searxng", Response({"error": "No query"}), "SearXNG"),
    ],
)
def test_a_permanent_fault_is_explained_and_not_retried(service, server, fault, advice):
    server.faults.append(fault)
    with open_search(service, server.url) as source, pytest.raises(ServiceError, match=advice):
        source.mentions([SUCH_AS])
    assert len(server.requests) == 1
    assert not list_cache_files()


def test_a_timeout_is_retried(wiki, monkeypatch, caplog):
    monkeypatch.setattr(client, "TIMEOUT", (5, 0.5))
    caplog.set_level("INFO")
    wiki.faults.append(Response(NO_HITS, delay=3))
    with open_search("wikipedia", wiki.url) as source:
        assert get_pairs(source.mentions([SUCH_AS])) == ANIMALS
    assert "timed out" in caplog.text


@pytest.mark.parametrize(
    ("fault", "seconds"),
    [
        (Response("Slow down", 429, {"Retry-After": "60"}), 60),
        (Response("Down", 503, {"Retry-After": "7"}), 7),
        (Response({"error": {"code": "maxlag"}}, 200, {"Retry-After": "5"}), 5),
        (Response("Slow down", 429, {"Retry-After": "soon"}), client.LOOPBACK_BACKOFF),
    ],
)
def test_retry_after_is_respected(wiki, clock, fault, seconds):
    wiki.faults.append(fault)
    with open_search("wikipedia", wiki.url) as source:
        assert source.count(SUCH_AS) == 4
    assert clock.waits == [seconds]


def test_retry_after_may_be_a_date(wiki, clock):
    wiki.faults.append(Response("", 429, {"Retry-After": formatdate(time() + 300, usegmt=True)}))
    with open_search("wikipedia", wiki.url) as source:
        source.count(SUCH_AS)
    assert clock.waits == [pytest.approx(300, abs=30)]


def test_a_very_long_retry_after_is_reported_instead(wiki, clock):
    wiki.faults.append(Response("", 429, {"Retry-After": "3600"}))
    with open_search("wikipedia", wiki.url) as source, pytest.raises(ServiceError, match="3600 s"):
        source.count(SUCH_AS)
    assert (clock.waits, len(wiki.requests)) == ([], 1)


def test_a_server_that_is_not_running_is_reported_at_once(clock):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{reserved.getsockname()[1]}"
        with open_search("searxng", url) as source, pytest.raises(ServiceError, match="connection"):
            source.count(SUCH_AS)
    assert not clock.waits


def test_an_oversized_response_is_refused(wiki, monkeypatch):
    monkeypatch.setattr(client, "MAX_RESPONSE_BYTES", 100)
    with open_search("wikipedia", wiki.url) as source, pytest.raises(LimitError):
        source.count(SUCH_AS)


def test_results_that_lack_an_engine_are_used_but_not_cached(caplog):
    hit = {"url": "https://example.org/a", "content": "We saw animals such as owls and bats. Good."}
    with create_mock_server("searxng") as server, open_search("searxng", server.url) as source:
        server.faults.append(
            Response({"results": [hit], "unresponsive_engines": [["bing", "403"]]})
        )
        assert ("owl", "animal") in get_pairs(source.mentions([SUCH_AS]))
    assert not list_cache_files()
    assert "bing" in caplog.text


def suspend_one_engine(server):
    respond = server.respond
    server.respond = lambda request: Response(
        respond(request).body | {"unresponsive_engines": [["bing", "Suspended: CAPTCHA"]]}
    )


def test_one_suspended_engine_does_not_abort_a_build(run, tmp_path, caplog):
    with create_mock_server("searxng") as server:
        suspend_one_engine(server)
        run(
            *("build", "animal", "--seed", "lion", "--no-embeddings", "-p", tmp_path / "zoo.db"),
            *("--source", "searxng", "--url", server.url, "--max-queries", 40),
        )
    assert "zebra" in get_labels(load(tmp_path / "zoo.db"))
    assert caplog.text.count("No response from bing") == 1
    assert not list_cache_files()


def test_an_empty_response_is_zero_hits_if_another_engine_works():
    with create_mock_server("searxng") as server, open_search("searxng", server.url) as source:
        suspend_one_engine(server)
        assert source.count(Query("unicorn", (), "is a")) == 0
        assert source.count(Query("dragon", (), "is a")) == 0
    assert [request.fields["q"] for request in server.requests].count('"such as"') == 1


def test_an_outage_of_all_engines_is_an_error_that_claims_no_cached_responses():
    outage = Response({"results": [], "unresponsive_engines": [["bing", "CAPTCHA"]]})
    with create_mock_server("searxng") as server, open_search("searxng", server.url) as source:
        server.respond = lambda _: outage
        with pytest.raises(ServiceError, match=r"suspended .*bing") as raised:
            source.count(SUCH_AS)
    assert "cached" not in str(raised.value).lower()


def test_a_failure_reports_how_many_responses_are_cached():
    with create_mock_server("searxng") as server, open_search("searxng", server.url) as source:
        source.count(Query("unicorn", (), "is a"))
        suspend_one_engine(server)
        source.count(Query("dragon", (), "is a"))
        server.faults.extend([Response("Down", 503)] * client.MAX_ATTEMPTS)
        with pytest.raises(ServiceError, match="1 of 2 responses"):
            source.count(SUCH_AS)
    assert len(list_cache_files()) == 1


def test_a_result_with_a_null_url_is_skipped():
    hits = [
        {"url": None, "title": None, "content": "We saw animals such as elk and yaks. Good."},
        {"url": "https://example.org/a", "content": "We saw animals such as owls and bats. Good."},
    ]
    with create_mock_server("searxng") as server, open_search("searxng", server.url) as source:
        server.faults.append(Response({"results": hits}))
        assert get_pairs(source.mentions([SUCH_AS])) == {("owl", "animal"), ("bat", "animal")}


def test_a_damaged_cache_entry_is_fetched_again(wiki):
    with open_search("wikipedia", wiki.url) as source:
        source.count(SUCH_AS)
    [entry] = list_cache_files()
    entry.write_bytes(entry.read_bytes()[:-3])
    with open_search("wikipedia", wiki.url) as source:
        assert get_pairs(source.mentions([SUCH_AS])) == ANIMALS
    assert len(wiki.requests) == 2


def test_a_cache_that_cannot_be_written_is_named(wiki):
    (get_cache_directory() / "search").write_text("in the way")
    with open_search("wikipedia", wiki.url) as source, pytest.raises(InputError, match="_CACHE"):
        source.count(SUCH_AS)
