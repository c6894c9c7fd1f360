"""Cypher agrees with networkx on ranks, and with SPARQL on the ready queries."""

from importlib.resources import files

import neo4j
import networkx as nx
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from ontobuild.api.neo4j import load_from_neo4j, push_to_neo4j, rank_in_neo4j, remove_from_neo4j
from ontobuild.api.querying import sparql
from ontobuild.learning.ranking import (
    compute_in_degrees,
    compute_out_degrees,
    compute_term_pagerank,
)
from ontobuild.model.harvest import Harvest, HypernymEdge, LinkageEdge
from ontobuild.sparql.ready_queries import load_ready_queries
from ontobuild.storage.neo4j.browser import list_term_parameters, load_ready_query
from ontobuild.storage.neo4j.connection import open_session
from tests.support.edge_cases import make_curated_zoo, make_imported_taxonomy
from tests.support.projects import NAMES, draw_hierarchies, make_zoo_without
from tests.support.zoo import make_zoo


@st.composite
def harvested_taxonomies(draw):
    """A hierarchy with random weights, and harvest graphs that also hold excluded candidates."""
    taxonomy = draw(draw_hierarchies())
    names, weights = st.sampled_from([*NAMES, "x", "y"]), st.integers(1, 40)
    pairs = st.tuples(names, names)
    generated = draw(st.dictionaries(pairs, weights, max_size=12))
    found = draw(st.dictionaries(st.tuples(pairs, names), weights, max_size=12))
    return replace(
        taxonomy,
        links=tuple(replace(link, weight=draw(weights) - 1) for link in taxonomy.links),
        harvest=Harvest(
            tuple(LinkageEdge(*edge, weight) for edge, weight in sorted(generated.items())),
            tuple(HypernymEdge(*edge, weight) for edge, weight in sorted(found.items())),
        ),
    )


def read_ranks(database, label, rank):
    return dict(
        database.run_query(f"MATCH (n:{label} {{taxonomy: $name}}) RETURN n.name, n.{rank}")
    )


def assert_ranks_match(database, taxonomy):
    assert read_ranks(database, "Term", "pagerank") == pytest.approx(
        compute_term_pagerank(taxonomy), abs=1e-9
    )
    degrees = {
        "out_degree": compute_out_degrees(taxonomy.harvest.generated),
        "in_degree": compute_in_degrees(taxonomy.harvest.found),
    }
    for rank, expected in degrees.items():
        for label in ("Term", "Candidate"):
            values = read_ranks(database, label, rank)
            assert values == pytest.approx({name: expected.get(name, 0) for name in values})
        assert values.keys() >= expected.keys()


@settings(max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(harvested_taxonomies())
def test_ranks_agree_with_networkx(database, taxonomy):
    push_to_neo4j(taxonomy, name="zoo")
    ranks = rank_in_neo4j("zoo")
    assert_ranks_match(database, taxonomy)
    assert {term: rank.pagerank for term, rank in ranks.items()} == read_ranks(
        database, "Term", "pagerank"
    )


def test_a_push_keeps_ranks_current(graph, run):
    assert run("neo4j", "rank", "--name", "zoo").stdout.splitlines()[1].startswith("animal ")
    assert_ranks_match(graph, make_zoo())
    push_to_neo4j(make_zoo_without("sheep"), name="zoo")
    assert_ranks_match(graph, make_zoo_without("sheep"))


def test_pagerank_converges_on_a_user_created_cycle(graph):
    graph.create_link("animal", "lion")
    graph.create_link("cat", "mammal")  # a duplicate counts once
    network = nx.DiGraph([("animal", "lion", {"weight": 1})])
    network.add_weighted_edges_from(
        (link.term, link.parent, link.weight or 1) for link in make_zoo().direct_links
    )
    rank_in_neo4j("zoo")
    expected = nx.pagerank(network, tol=1e-13, max_iter=1000)
    assert read_ranks(graph, "Term", "pagerank") == pytest.approx(expected, abs=1e-9)


def run_ready_query(database, name, *terms):
    cypher = load_ready_query(name)
    values = dict(zip(list_term_parameters(cypher), terms, strict=True))
    return database.driver.execute_query(cypher, values, taxonomy="zoo").records


READY_QUERIES = {
    "ancestors": (["Dolly"], ["ancestor"]),
    "descendants": (["mammal"], ["descendant"]),
    "common-ancestors": (["big cat", "sheep"], ["ancestor"]),
    "multi-parent": ([], ["term", "count"]),
    "weakest-links": ([], ["term", "parent", "confidence", "weight"]),
    "evidence": (["cat", "mammal"], ["confidence", "sentence"]),
    "families": ([], ["facet", "member"]),
    "decisions": ([], []),
}


def test_cypher_agrees_with_every_ready_sparql_query(database):
    taxonomy = make_curated_zoo()
    push_to_neo4j(taxonomy, name="zoo")
    push_to_neo4j(make_zoo(), name="another")
    assert READY_QUERIES.keys() == load_ready_queries().keys()
    for name, (terms, columns) in READY_QUERIES.items():
        result = sparql(taxonomy, name, terms)
        expected = [[row[result.columns.index(column)] for column in columns] for row in result]
        actual = [
            [row[column] for column in columns] for row in run_ready_query(database, name, *terms)
        ]
        assert actual == expected != [], name


def test_evidence_covers_implied_and_inferred_links(graph):
    [implied] = run_ready_query(graph, "evidence", "lion", "animal")
    assert implied["sentence"] == "The lion is a animal, says entry 0."
    [inferred] = run_ready_query(graph, "evidence", "big cat", "cat")
    assert inferred["reason"] == 'its head word is "cat"'


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("birds", ["bird", "crane (bird)"]),
        ("Cobalt", ["Co"]),
        ("poison", ["CO"]),
        ("lifting loads", ["crane (machine)"]),
        ('cobalt AND (C++ "a/b:[~*\\', ["Co"]),
        ("?!", []),
    ],
)
def test_search_finds_labels_synonyms_and_definitions(database, text, expected):
    push_to_neo4j(make_imported_taxonomy(), name="zoo")
    push_to_neo4j(make_imported_taxonomy(), name="another")
    assert [row["term"] for row in run_ready_query(database, "search", text)] == expected


def test_a_virtual_root_is_no_ancestor(database):
    push_to_neo4j(make_imported_taxonomy(), name="zoo")
    assert [row["ancestor"] for row in run_ready_query(database, "ancestors", "CO")] == [
        "substance"
    ]
    assert run_ready_query(database, "common-ancestors", "CO", "bird") == []


def test_central_terms_come_first(graph):
    rank_in_neo4j("zoo")
    assert [row["term"] for row in run_ready_query(graph, "central")][:3] == [
        "animal",
        "mammal",
        "cat",
    ]


@pytest.mark.parametrize("language", ["CYPHER 5", "CYPHER 25"])
def test_every_query_runs_without_deprecation_in_both_languages(
    database, server, language, monkeypatch, caplog
):
    create_driver = neo4j.GraphDatabase.driver

    def create_notifying_driver(uri, **options):
        return create_driver(uri, **options | {"notifications_min_severity": "WARNING"})

    monkeypatch.setattr(neo4j.GraphDatabase, "driver", create_notifying_driver)
    default = database.fetch_value("SHOW DATABASE neo4j YIELD defaultLanguage")
    database.run_query(f"ALTER DATABASE neo4j SET DEFAULT LANGUAGE {language}")
    try:
        push_to_neo4j(make_zoo(), name="zoo")
        rank_in_neo4j("zoo")
        database.query_pair("eagle", "bird", "MATCH (t)-[r]->(p) SET r.note = 1, t.note = 1")
        push_to_neo4j(make_zoo_without("eagle", "big cat"), name="zoo")
        assert load_from_neo4j("zoo") == make_zoo_without("eagle", "big cat")
        with open_session(server.read_credentials()) as session:
            for file in files("ontobuild.queries").iterdir():
                if file.name.endswith(".cypher"):
                    terms = dict.fromkeys(list_term_parameters(file.read_text()), "cat")
                    session.run(file.read_text(), terms, taxonomy="zoo").consume()
            remove_from_neo4j("zoo")
            assert "DEPRECATION" not in caplog.text
            session.run("CALL { RETURN 1 AS one } MATCH (n) RETURN id(n)").consume()
            assert "DEPRECATION" in caplog.text
    finally:
        database.run_query(f"ALTER DATABASE neo4j SET DEFAULT LANGUAGE {default}")
