import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from pyoxigraph import QueryResultsFormat, Store

from ontobuild.api.querying import sparql
from ontobuild.model.errors import QueryError
from tests.support import edge_cases
from tests.support.zoo import make_zoo

# Oxigraph alone fetches URL for each of these.
FETCHING_QUERIES = [
    "SELECT * { SERVICE <URL> { ?s ?p ?o } }",
    "ASK { sErViCe SILENT <URL> {} }",
    "ASK { SERVICESILENT<URL>{} }",
    "ASK { SERVICE # a comment\n<URL> {} }",
    "ASK { # a comment\rSERVICE <URL> {} }",
    "PREFIX x: <URL> ASK { SERVICEx:a {} }",
    "PREFIX : <URL> ASK { SERVICE:a {} }",
    "ASK { FILTER(1<'x>'||true)SERVICE <URL> {} } #'",
    "ASK { FILTER(1<2)SERVICE#>\n<URL> {} }",
    "ASK { OPTIONAL { ?s ?p 1SERVICE <URL> {} } OPTIONAL { SERVICESILENT <URL> {} } }",
    "ASK { FILTER EXISTS { SERVICE <URL> {} } }",
]
OTHER_FORBIDDEN_QUERIES = [
    r"ASK { \u0053ERVICE <URL> {} }",
    r"ASK { SE\u0052\U00000056ICE <URL> {} }",
    "SELECT * FROM <URL> { ?s ?p ?o }",
    "SELECT * FROM NAMED <URL> { GRAPH ?g { ?s ?p ?o } }",
    "PREFIX : <URL> SELECT * FROM:a { ?s ?p ?o }",
    "LOAD <URL>",
    "ASK {} ; LOAD <URL>",
]


@pytest.fixture(scope="module")
def listener():
    """A server on loopback that counts the requests it gets."""

    class Handler(BaseHTTPRequestHandler):
        def count_request(self):
            self.server.requests += 1
            self.send_error(500)

        do_GET = do_POST = count_request  # noqa: N815

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests = 0
        server.url = f"http://127.0.0.1:{server.server_port}/"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize("template", FETCHING_QUERIES + OTHER_FORBIDDEN_QUERIES)
def test_no_query_fetches_a_url(listener, template):
    query = template.replace("URL", listener.url)
    listener.requests = 0
    with pytest.raises(QueryError):
        sparql(make_zoo(), query)
    assert listener.requests == 0
    if template in FETCHING_QUERIES:
        with suppress(OSError, RuntimeError):
            Store().query(query).serialize(format=QueryResultsFormat.JSON)
        assert listener.requests > 0


def test_no_query_reads_a_file(tmp_path):
    file = tmp_path / "private.nt"
    file.write_text('<urn:a> <urn:b> "private" .\n')
    for template in FETCHING_QUERIES + OTHER_FORBIDDEN_QUERIES:
        with pytest.raises(QueryError):
            sparql(make_zoo(), template.replace("URL", file.as_uri()))
    assert not sparql(make_zoo(), f"ASK {{ GRAPH <{file.as_uri()}> {{ ?s ?p ?o }} }}")


@pytest.mark.parametrize(
    "query",
    [
        'ASK { ?service skos:prefLabel "service" }',
        "ASK { :service skos:broader ?from } # SERVICE <http://example.org/> FROM LOAD",
        "PREFIX service: <https://example.org/taxonomy/language#> ASK { service:load a [] }",
        "ASK { <https://example.org/taxonomy/language#service> a ?Service BIND(1 AS ?service) }",
        "ASK { FILTER(STRLEN('''\nSERVICE <x> {} ''') = 16) }",
    ],
)
def test_the_words_themselves_stay_allowed(query):
    assert sparql(edge_cases.make_flat_taxonomy(["service", "load"]), query)


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("INSERT DATA { :a :b :c }", "INSERT is not allowed: queries only read"),
        ("delete where { ?s ?p ?o }", "DELETE is not allowed"),
        ("SELECT * { SERVICE :x {} }", "SERVICE is not allowed"),
        ("what is a cat?", "not a SPARQL query"),
        ("SELECT * {\n ?service ?p }", 'line 2, column 14, after "?service ?p"'),
        ("SELECT * { ?s foaf:name ?o }", "The prefix of foaf:name is unknown"),
        ("SELECT ?s (COUNT(*) AS ?n) { ?s ?p ?o }", "contains a variable that is unbound"),
        ("ASK { FILTER(:nothing(1)) }", "nothing> is not supported"),
        ("ASK { FILTER('\udcff') }", "cannot run"),
        pytest.param("ASK " + "{" * 10_000 + "}" * 10_000, "more than 24 deep", id="deep"),
        pytest.param(f"ASK {{ FILTER(1{'+1' * 50_000}) }}", "more than 2,000", id="long sum"),
        pytest.param("ASK {} #" + " " * 1_000_000, "longer than 1,000,000", id="long"),
    ],
)
def test_a_bad_query_gets_one_message(run, project, query, message):
    assert message in run("sparql", query, "-p", project, status=2).stderr


def test_a_long_list_of_values_is_within_the_limits():
    labels = " ".join(f'"term {number}"' for number in range(5000))
    assert sparql(make_zoo(), f'ASK {{ VALUES ?label {{ {labels} "cat" }} ?t rdfs:label ?label }}')


@pytest.mark.parametrize(
    "pattern",
    [
        "FILTER" + "(" * 23 + "true" + ")" * 23,
        "FILTER(" + "ABS(" * 22 + "1" + ")" * 23,
        "{" * 23 + "}" * 23,
        " ".join(f"FILTER({number} >= 0)" for number in range(300)),
        " . ".join([":cat skos:broader :pet"] * 120),
        "?t skos:broader?p",
        "?t\tskos:broader + ?p . # comment\r?t rdfs:label 'c\\u0061t'",
        """FILTER('a\\"' = "a\\"" && "1" ^^ xsd:integer > -0.5) VALUES ?n { -0.5 +1 1e3 }""",
        "?t rdfs:label ?l ; ; ob:iteration ?n ; FILTER(?n<9&&?n >-1)",
    ],
    ids=lambda pattern: pattern[:20],
)
def test_valid_queries_within_the_limits_are_parsed(pattern):
    assert sparql(make_zoo(), f"ASK {{ {pattern} }}")
