"""Naming services and their URLs."""

import zlib
from base64 import b64encode

import pytest

from ontobuild.api.sources import list_source_names, open_source
from ontobuild.filesystem import get_cache_directory
from ontobuild.model.errors import InputError, ServiceError
from ontobuild.model.inputs import Search
from ontobuild.sources.protocol import Query
from ontobuild.sources.search.factory import create_services
from ontobuild.sources.search.service_url import ServiceUrl
from tests.support.searching import SUCH_AS, open_search
from tests.support.standin import Response

LOCAL = "http://127.0.0.1:1"


@pytest.mark.parametrize(
    ("search", "message"),
    [
        (None, "`corpus`"),
        ("searxng", "`urls`"),
        ("altavista", "Choose from"),
        (Search(("searxng", "infinigram"), (LOCAL, f"infinigram={LOCAL}")), "SERVICE=URL"),
        (Search(("infinigram",), (LOCAL, f"searxng={LOCAL}")), "add it with `search`"),
        (Search(("searxng",), (LOCAL, LOCAL)), "two URLs"),
        (Search(("searxng",), ("localhost:8888",)), "http"),
        (Search(("searxng",), ("file:///notes.txt",)), "http"),
        (Search(("searxng",), ("http://localhost:port",)), "http"),
        (Search(("searxng",), ("http://me:12/secret@localhost",)), "Percent-encode"),
        (Search(("searxng",), (LOCAL,), max_queries=0), "`max_queries`"),
    ],
)
def test_a_mistake_is_named_before_anything_is_sent(search, message):
    with pytest.raises(InputError, match=message) as raised, open_source(None, search):
        pass
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize(
    ("service", "given", "used"),
    [
        ("wikipedia", "", "/w/api.php"),
        ("wikipedia", "/wiki/Main_Page", "/w/api.php"),
        ("wikipedia", "/mw/index.php?title=Help", "/mw/api.php"),
        ("wikipedia", "/mw/api.php", "/mw/api.php"),
        ("searxng", "/", "/search"),
        ("searxng", "/searx/search", "/searx/search"),
    ],
)
def test_the_api_is_found_from_the_url_of_a_page(service, given, used):
    [found] = create_services(Search((service,), (LOCAL + given,)))
    assert found.endpoint.url == LOCAL + used


def test_credentials_reach_the_server_and_nothing_else(service, server, caplog, clock):
    caplog.set_level("INFO", "ontobuild")
    url = server.url.replace("//", "//keeper:s%C3%A9secret@") + "/?token=secret"
    with open_search(service, url) as source:
        server.faults.append(Response("{}", truncated=True))
        mentions = source.mentions([SUCH_AS])
        server.faults.append(Response("No", 401))
        with pytest.raises(ServiceError) as raised:
            source.mentions([Query("otter")])
    credentials = b64encode("keeper:sésecret".encode()).decode()
    assert server.requests[0].headers["Authorization"] == f"Basic {credentials}"
    stored = [
        zlib.decompress(path.read_bytes()) for path in get_cache_directory().glob("search/*/*")
    ]
    names = list_source_names(None, Search((service,), (url,)))
    for output in (mentions, stored, names, caplog.text, raised.value):
        assert output
        assert "secret" not in repr(output)
        assert "keeper" not in repr(output)


def test_a_remote_wiki_needs_a_contact(wiki, monkeypatch):
    monkeypatch.setattr(ServiceUrl, "is_loopback", False)
    with pytest.raises(InputError, match="`contact`"), open_search("wikipedia", wiki.url):
        pass
    assert not wiki.requests


@pytest.mark.parametrize(
    "contact", ["me", "Zoo team", "example.org", "me@localhost", "https://me:secret@example.org"]
)
def test_an_unrecognisable_contact_is_refused(wiki, run, contact):
    options = "--source", "wikipedia", "--url", wiki.url, "--contact", contact
    message = run("hypernyms", "lion", *options, status=2).stderr
    assert "--contact" in message
    assert "secret" not in message
    assert not wiki.requests


@pytest.mark.parametrize(
    ("contact", "expected"),
    [
        (" me+zoo@example.org ", "me+zoo@example.org"),
        ("Zoo team <me@example.org>", "me@example.org"),
        ("https://example.org/wiki/User:Zoo", "https://example.org/wiki/User:Zoo"),
    ],
)
def test_the_contact_is_sent_in_a_recognisable_form(wiki, contact, expected):
    with open_search("wikipedia", wiki.url, contact=contact) as source:
        source.count(SUCH_AS)
    assert f"({expected})" in wiki.requests[0].headers["User-Agent"]


def test_a_contact_cannot_add_a_header(wiki):
    with open_search("wikipedia", wiki.url, contact="zoë@example.org\r\nX-Extra: 1") as source:
        source.count(SUCH_AS)
    assert "X-Extra" not in wiki.requests[0].headers
    assert "zo%C3%AB@example.org" in wiki.requests[0].headers["User-Agent"]


def test_names_contain_no_directory_or_credentials(tmp_path):
    corpus = [str(tmp_path / "docs"), "https://me:secret@example.org/a.pdf?token=secret"]
    assert list_source_names(corpus, "wikipedia") == (
        "docs",
        "https://example.org/a.pdf",
        "wikipedia",
    )


def test_a_url_without_a_service_is_refused(run):
    result = run("hypernyms", "lion", "--url", "http://127.0.0.1:1", status=2)
    assert "--url needs --source" in result.stderr
