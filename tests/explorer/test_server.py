"""The SPARQL endpoint and the server's guards, over real HTTP."""

import io
import queue
import signal
import stat
import subprocess
import sys
import threading
import webbrowser
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import requests
from rdflib import SKOS, Graph, Literal
from rdflib.plugins.stores.sparqlstore import SPARQLStore
from rdflib.query import Result

from ontobuild.api.serving import serve
from ontobuild.model.errors import InputError
from ontobuild.storage.project import editing
from ontobuild.storage.project.persistence import load, save
from tests.support.zoo import make_zoo

PARENTS = """SELECT ?parent WHERE {
  [] skos:prefLabel "whale"@en ; skos:broader/skos:prefLabel ?parent } ORDER BY ?parent"""
REJECTION = {"command": "reject", "term": "whale"}
NUMBERS = " ".join(map(str, range(300)))
CROSS_PRODUCT = " ".join(f"VALUES ?{name} {{ {NUMBERS} }}" for name in "abcde")


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    save(make_zoo(), path := tmp_path_factory.mktemp("served") / "zoo.db")
    return path


@pytest.fixture(scope="module")
def url(project):
    with serve(project, query_timeout=1) as server_url:
        yield server_url


def query_parents_of_whale(url):
    response = requests.get(f"{url}sparql", {"query": PARENTS}, headers={"Accept": "text/csv"})
    return response.text.split()[1:]


@pytest.mark.parametrize("method", ["GET", "POST", "POST_FORM"])
@pytest.mark.parametrize("result", ["xml", "json"])
def test_rdflib_can_query_it(url, method, result):
    graph = Graph(SPARQLStore(f"{url}sparql", method=method, returnFormat=result))
    assert [str(row.parent) for row in graph.query(PARENTS)] == ["fish", "mammal"]
    cat = graph.value(predicate=SKOS.prefLabel, object=Literal("cat", lang="en"))
    assert len(list(graph.objects(cat, SKOS.broader))) == 3


def test_rdflib_can_construct_a_graph(url):
    graph = Graph(SPARQLStore(f"{url}sparql"))
    assert len(graph.query("CONSTRUCT WHERE { ?a skos:altLabel ?b }").graph) == 1


def test_answers_follow_the_project(url, project):
    editing.reject_term_or_link(project, "whale", "fish")
    assert query_parents_of_whale(url) == ["mammal"]
    editing.undo_decision(project)
    assert query_parents_of_whale(url) == ["fish", "mammal"]


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ({"data": {"update": "CLEAR ALL"}}, 403, "read-only"),
        ({"data": {"query": "DELETE WHERE { ?a ?b ?c }"}}, 400, "only read"),
        ({"data": {"query": "SELECT ?a WHERE {"}}, 400, "not valid SPARQL"),
        ({"data": {}}, 400, 'one "query" parameter'),
    ],
)
def test_bad_requests_get_one_plain_message(url, arguments, status, message):
    response = requests.post(f"{url}sparql", **arguments)
    assert (response.status_code, response.headers["Content-Type"][:10]) == (status, "text/plain")
    assert message in response.text


def test_a_query_fetches_nothing_and_reads_no_file(url, tmp_path):
    connections = []

    class RecordingHandler(BaseHTTPRequestHandler):
        def handle(self):
            connections.append(self.client_address)

    (private := tmp_path / "private.nt").write_text('<urn:a> <urn:b> "private words" .\n')
    with HTTPServer(("127.0.0.1", 0), RecordingHandler) as listener:
        threading.Thread(target=listener.serve_forever, args=[0.01]).start()
        for iri in (f"http://127.0.0.1:{listener.server_port}/", private.as_uri()):
            for arguments in (
                {"query": f"SELECT * {{ SERVICE <{iri}> {{ ?a ?b ?c }} }}"},
                {"query": f"SELECT * FROM <{iri}> {{ ?a ?b ?c }}"},
                {"query": f"LOAD <{iri}>"},
                {"query": "SELECT * { <urn:a> ?b ?c }", "default-graph-uri": iri},
            ):
                response = requests.post(f"{url}sparql", arguments)
                assert response.status_code == (200 if len(arguments) == 2 else 400)
                assert "private words" not in response.text
        listener.shutdown()
    assert not connections


@pytest.mark.parametrize(
    "runaway",
    [
        "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l . ?m ?o ?p }",
        f"ASK {{ {CROSS_PRODUCT} FILTER(?a + ?b + ?c + ?d + ?e < 0) }}",
    ],
    ids=["over the data", "without data"],
)
def test_a_runaway_query_is_stopped_and_the_next_one_runs(url, runaway):
    response = requests.post(f"{url}sparql", {"query": runaway}, timeout=60)
    assert response.status_code == 500
    assert "was stopped" in response.text
    assert query_parents_of_whale(url) == ["fish", "mammal"]


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://example.org"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"Host": "example.org"},
        {"Host": "example.org", "Origin": "http://example.org", "Sec-Fetch-Site": "same-origin"},
    ],
)
def test_another_site_can_neither_read_nor_change(url, project, headers):
    for response in (
        requests.get(f"{url}api/outline", headers=headers),
        requests.get(f"{url}sparql", {"query": PARENTS}, headers=headers),
        requests.post(f"{url}api/decide", json=REJECTION, headers=headers),
    ):
        assert response.status_code in (400, 403)
        assert "mammal" not in response.text
        assert "Access-Control-Allow-Origin" not in response.headers
    assert load(project) == make_zoo()


def test_a_change_must_be_well_formed_json_within_the_size_limit(url, project):
    decide = f"{url}api/decide"
    assert requests.post(decide, REJECTION).status_code == 415
    assert requests.get(decide, REJECTION).status_code == 405
    assert requests.post(decide, json={"command": "undo", "term": "x"}).status_code == 400
    assert requests.post(decide, json={"command": "add", "term": "x" * 10**6}).status_code == 400
    assert load(project) == make_zoo()


def test_a_port_in_use_is_reported(url, project, run):
    assert "--port" in run("serve", "--port", urlsplit(url).port, "-p", project, status=2).output


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_the_command_serves_on_loopback_until_ctrl_c_or_kill(project, stop, monkeypatch):
    command = [sys.executable, "-m", "ontobuild", "serve", "--port", "0", "-p", project]
    monkeypatch.setenv("ONTOBUILD_TOKEN", "fixed-token")
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            server_url = process.stdout.readline().split()[1]
            assert urlsplit(server_url).hostname == "127.0.0.1"
            assert urlsplit(server_url).path == "/fixed-token/"
            assert query_parents_of_whale(server_url) == ["fish", "mammal"]
        finally:
            process.send_signal(stop)
        assert process.communicate(timeout=30)[1] == ""
    assert process.returncode == 0


@pytest.mark.parametrize(
    ("accept", "media_type", "parser"),
    [
        ("*/*", "application/sparql-results+json", "json"),
        ("image/png", "application/sparql-results+json", "json"),
        (
            "application/sparql-results+xml, application/rdf+xml",
            "application/sparql-results+xml",
            "xml",
        ),
        ("application/sparql-results+xml;q=0.5, text/csv", "text/csv", "csv"),
        ("text/csv;q=0, Text/Tab-Separated-Values;q=0.1", "text/tab-separated-values", "tsv"),
    ],
)
def test_the_accept_header_selects_the_format(url, accept, media_type, parser):
    response = requests.get(f"{url}sparql", {"query": PARENTS}, headers={"Accept": accept})
    assert response.headers["Content-Type"].startswith(media_type)
    rows = Result.parse(io.BytesIO(response.content), format=parser)
    assert [str(row[0]) for row in rows] == ["fish", "mammal"]


@pytest.mark.parametrize(
    "media_type", ["text/turtle", "application/rdf+xml", "application/n-triples"]
)
def test_a_later_query_loads_more_properties(url, media_type):
    query_parents_of_whale(url)
    query = {"query": "CONSTRUCT WHERE { ?quotation ob:page 3 }"}
    response = requests.get(f"{url}sparql", query, headers={"Accept": media_type})
    assert response.headers["Content-Type"] == media_type
    assert len(Graph().parse(data=response.content, format=media_type)) == 4


@pytest.mark.parametrize("prefix", ["", "wrong/", "caf\xe9/", "{truncated}/"])
def test_a_request_without_the_token_can_neither_read_nor_change(url, project, prefix):
    origin, token, _ = url.rsplit("/", 2)
    base = f"{origin}/{prefix.format(truncated=token[:-1])}"
    for response in (
        requests.get(base),
        requests.get(f"{base}api/outline"),
        requests.get(f"{base}sparql", {"query": PARENTS}),
        requests.post(f"{base}api/decide", json=REJECTION),
    ):
        assert response.status_code == 403
        assert token not in response.text + str(response.headers)
    assert load(project) == make_zoo()


def test_the_page_opens_without_the_final_slash_and_sends_no_referrer(url):
    response = requests.get(url.removesuffix("/"))
    assert (response.url, response.headers["Referrer-Policy"]) == (url, "no-referrer")


@pytest.mark.parametrize("token", ["", "a/b", "..", "a b"])
def test_an_invalid_token_is_rejected(project, token):
    with pytest.raises(InputError, match="`token` must"), serve(project, token=token):
        pass


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions")
def test_the_token_is_random_and_not_on_the_browsers_command_line(url, project, monkeypatch):
    launched = queue.SimpleQueue()
    monkeypatch.setattr(webbrowser, "open", launched.put)
    with serve(project, open_browser=True) as second_url:
        argument = launched.get(timeout=30)
        assert urlsplit(second_url).path not in url + argument
        redirect = Path.from_uri(argument)
        assert second_url in redirect.read_text()
        assert stat.S_IMODE(redirect.stat().st_mode) == 0o600
    assert not redirect.exists()
