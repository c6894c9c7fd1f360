import json

import pytest

from ontobuild.api.querying import sparql
from ontobuild.interchange.rdf.nodes import collect_prefixes
from ontobuild.interchange.rdf.provenance import EVIDENCE_PROPERTIES
from ontobuild.interchange.rdf.vocabulary import ALL_PROPERTIES
from ontobuild.interchange.rdf.writer import generate_query_view
from ontobuild.sparql.engine import ValidatedQuery
from ontobuild.sparql.store import ANY_PROPERTY, TripleStore
from ontobuild.storage.project.persistence import load, save
from tests.support import edge_cases
from tests.support.publication import make_described_zoo
from tests.support.zoo import make_zoo

ZOO = make_zoo()
PREFIXES = collect_prefixes(ZOO)
PETS = "SELECT ?term { ?t skos:broader :pet ; skos:prefLabel ?term }"


def query_column(query, taxonomy=ZOO):
    return sorted(value for (value,) in sparql(taxonomy, query))


def create_store(properties):
    store = TripleStore()
    store.load_properties(edge_cases.make_curated_zoo(), properties)
    return store


@pytest.mark.parametrize("path", ["skos:broader+", "rdfs:subClassOf+", "^skos:narrower+"])
@pytest.mark.parametrize("label", ["skos:prefLabel", "rdfs:label"])
@pytest.mark.parametrize("cat", ['"cat"', "'cat'@en"])
def test_either_vocabulary_and_either_kind_of_string_works(path, label, cat):
    query = f"SELECT DISTINCT ?name {{ ?t {label} {cat} ; {path} ?p . ?p {label} ?name }}"
    assert query_column(query) == ["animal", "mammal", "pet", "predator"]


@pytest.mark.parametrize(
    "pattern",
    [
        '?t skos:altLabel "house cat"',
        '?t (skos:prefLabel|skos:altLabel) """house cat"""',
        '"cat" ^skos:prefLabel ?t',
        '?t <http://www.w3.org/2000/01/rdf-schema#label> "cat" # "comment"\n',
        '?t skos:prefLabel ?l FILTER(?l = "cat")',
        '?t skos:prefLabel ?l FILTER("cat" = $l && ?l != "dog")',
        '?t skos:prefLabel ?l FILTER(UCASE(?l) = "CAT")',
        '?t skos:prefLabel ?l FILTER(?l IN ("dog", "cat") && ?l NOT IN ("dog"))',
        '?t skos:prefLabel ?l FILTER(STR(?l) = "cat" && LANG(?l) = "en")',
        '?t skos:prefLabel ?l FILTER(REGEX(?l, "^C.t$", "i") && CONTAINS(STR(?l), "a"))',
        'VALUES ?l { "cat" "dog"@en } ?t skos:prefLabel ?l',
        'VALUES (?r ?l) { ("category" "cat") (UNDEF "dog") } ?t ob:role ?r ; rdfs:label ?l',
        'BIND("cat" AS ?l) ?t skos:prefLabel ?l',
        '?t skos:prefLabel "cat" ; ob:role "category"',
    ],
)
def test_a_plain_string_finds_a_label_once(pattern):
    assert query_column(f"SELECT ?t {{ {pattern} }}") == [f"{PREFIXES['']}cat"]


def test_a_string_that_a_query_constructs_is_left_as_typed():
    result = sparql(ZOO, 'CONSTRUCT { ?t rdfs:label "x" } { ?t rdfs:label "cat" }')
    assert result.serialize("ntriples").endswith(b' "x" .\n')


@pytest.mark.parametrize(
    "query",
    [
        "SELECT * { ?s ?p ?o }",
        "SELECT * { :cat ?p [] }",
        "SELECT * { [ ?p 0.7 ] ob:weight ?w }",
        "SELECT * { ?l ob:weight 2 ; ?p 'is a' }",
        "SELECT * { ?l ob:weight 2;?p?o}",
        "SELECT * { ?s !(rdf:type|^rdf:type) ?o }",
        "SELECT * { ?s !a ?o }",
        "SELECT * { ?s a ?o }",
        "SELECT * { ?a skos:broader* ?b }",
        "SELECT * { ?a (skos:broader/skos:broader)? ?b }",
        "SELECT * { :animal skos:broader* ?b }",
        "SELECT (EXISTS { ?s ?p 3 } AS ?found) {}",
        "SELECT * { { SELECT ?s ?p { ?s ?p ?o } GROUP BY ?s ?p } ?s ob:weight 2 }",
        "SELECT * { { ?a skos:broader* ?b } UNION { ?a skos:altLabel ?c } }",
        "DESCRIBE :cat",
        "BASE <http://www.w3.org/ns/> SELECT * { ?s <prov#value> ?o }",
        "PREFIX p: <http://www.w3.org/ns/prov#val> SELECT * { ?s p:ue ?o.}",
        r"SELECT * { ?s <http://www.w3.org/ns/prov#v\u0061lue> ?o }",
        "SELECT * { ?s ob:weight ?w FILTER NOT EXISTS { ?s ob:snippet ?x } }",
    ],
)
def test_loading_only_reachable_properties_changes_no_result(query):
    expected = ValidatedQuery(query, PREFIXES).run(create_store(frozenset([ANY_PROPERTY])), {})
    assert expected
    assert sorted(map(repr, sparql(edge_cases.make_curated_zoo(), query))) == sorted(
        map(repr, expected)
    )


@pytest.mark.parametrize(
    "query",
    [
        "SELECT ?a ?b ?c { ?a skos:broader+ ?b FILTER(!BOUND(?c)) ?b a ?c } ORDER BY ?a ?b ?c",
        "SELECT ?l { ?a rdfs:subClassOf*/rdfs:label ?l }",
        "SELECT * { ?a skos:prefLabel 'cat' . ?a skos:broader* ?b VALUES (?x ?y ?z) { (1 2 3) } }",
    ],
)
def test_a_path_query_needs_no_evidence(query):
    assert ValidatedQuery(query, PREFIXES).properties.isdisjoint(EVIDENCE_PROPERTIES)


def test_the_lists_of_properties_are_complete(tmp_path):
    class Everything:
        def __contains__(self, _):
            return True

    save(make_described_zoo(), project := tmp_path / "described.db")
    triples = set(generate_query_view(load(project), Everything()))
    assert {predicate[1:-1] for _, predicate, _ in triples} <= ALL_PROPERTIES
    lost = triples - set(generate_query_view(load(project, evidence=False), Everything()))
    assert {predicate[1:-1] for _, predicate, _ in lost} == EVIDENCE_PROPERTIES


def test_provenance_has_its_prov_names_too():
    query = """SELECT ?sentence { ?link owl:annotatedSource :Dolly ;
        prov:wasDerivedFrom [ prov:value ?sentence ; prov:wasQuotedFrom ?source ] }"""
    assert query_column(query) == ["The Dolly is a sheep, says entry 0."]


def test_ready_queries_see_passages_and_give_one_row_for_a_translated_term():
    taxonomy = make_described_zoo()
    (row,) = sparql(taxonomy, "evidence", ["big cat", "cat"])
    assert row[-1] == "Big cats roar, says the secret ledger."
    assert [row[1] for row in sparql(taxonomy, "ancestors", "big cat")].count("cat") == 1
    assert len(sparql(taxonomy, "ancestors", "big cat")) == 5


def test_select_star_keeps_the_order_of_the_query():
    query = "SELECT DISTINCT*{ ?s skos:broader ?o FILTER NOT EXISTS { ?x skos:broader ?s } }"
    assert sparql(ZOO, query).columns == ("s", "o")


def test_results_are_python_values():
    query = "SELECT ?c ?i ?none (?i > 0 AS ?late) { :cat ob:termConfidence ?c ; ob:iteration ?i }"
    assert sparql(ZOO, query).rows == [(0.97, 1, None, True)]
    assert sparql(ZOO, "ASK { :lion skos:broader+ :pet }")
    assert not sparql(ZOO, "ASK { :pet skos:broader+ :lion }")
    assert sparql(ZOO, "SELECT * { :cat a owl:Class }").rows == [()]


def test_the_command_prints_each_format(run, project):
    def run_query(query, *options):
        return run("sparql", query, "-p", project, *options).stdout

    assert run_query(PETS).split() == ["term", "cat"]
    assert run_query(PETS, "--format", "csv") == "term\ncat\n"
    (binding,) = json.loads(run_query(PETS, "--format", "json"))["results"]["bindings"]
    assert binding["term"] == {"type": "literal", "value": "cat", "xml:lang": "en"}
    assert run_query("ASK { :cat a skos:Concept }").split() == ["answer", "true"]
    assert "skos:prefLabel" in run_query("DESCRIBE :cat")
    assert run_query('SELECT ("=1+1" AS ?x) (-1 AS ?y) {}', "--format", "csv") == "x,y\n'=1+1,-1\n"
    assert "urn:zoo:cat" in run_query("SELECT * { ?t skos:broader :pet }", "--base-iri", "urn:zoo:")
    failed = run("sparql", PETS, "-p", project, "--format", "turtle", status=2)
    assert "Choose from json" in failed.stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_query_file_may_be_saved_in_any_usual_way(tmp_path, encoding):
    file = tmp_path / "my query.rq"
    file.write_bytes('# Caf\xe9s\r\nASK { ?t rdfs:label "caf\xe9" }\r\n'.encode(encoding))
    assert sparql(edge_cases.make_flat_taxonomy(["café"]), str(file))


@pytest.mark.parametrize("format", ["table", "csv", "tsv", "json", "xml"])
def test_no_terminal_escape_is_printed(run, project, format):
    query = r'SELECT ("a\u001b]0;title\u0007\u009b2J" AS ?text) {}'
    output = run("sparql", query, "-p", project, "--format", format).stdout
    assert "title" in output
    assert set(output).isdisjoint("\x1b\x07\x9b")
    if format == "json":
        assert json.loads(output)["results"]["bindings"][0]["text"]["value"].endswith("\x9b2J")


def test_a_query_path_expands_the_home_directory(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "pets.rq").write_text(PETS)
    assert query_column("~/pets.rq") == ["cat"]
