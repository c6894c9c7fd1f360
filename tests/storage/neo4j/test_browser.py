"""The URLs that `neo4j browse` makes, opened in the real Neo4j Browser."""

import re
from urllib.parse import parse_qs, urlsplit

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st
from playwright.sync_api import expect

from ontobuild.api.neo4j import neo4j_browser_link, neo4j_style_link, push_to_neo4j
from ontobuild.storage.neo4j.browser import inline_parameters
from ontobuild.storage.neo4j.connection import Neo4jServer
from tests.support.browser import CHROMIUM_PROGRAMS, launch_chromium
from tests.support.neo4j_browser import click_link, load_style, log_in, run_editor
from tests.support.programs import require_program
from tests.support.zoo import make_zoo

SPECIAL_NAME = "R&D's #1 + 100%25"


def parse_fields(link):
    return {name: value for name, [value] in parse_qs(urlsplit(link).query).items()}


def test_browser_draws_a_term_in_style_and_shows_evidence_on_a_click(server, database, run):
    program = require_program(*CHROMIUM_PROGRAMS)
    push_to_neo4j(make_zoo(), name=SPECIAL_NAME)
    link = run("neo4j", "browse", "Cats", "--name", SPECIAL_NAME, "--no-open").stdout.strip()
    external_urls = []

    def block_request(route):
        external_urls.append(route.request.url)
        route.abort()

    with launch_chromium(program) as browser:
        page = browser.new_page()
        page.set_default_timeout(90_000)
        page.route(re.compile(rf"^(?!http://127.0.0.1:{server.http_port}/)"), block_request)
        load_style(page, neo4j_style_link(), server)
        log_in(page, link, server)
        run_editor(page)
        nodes = page.locator("g.node")
        expect(nodes).to_have_count(6, timeout=90_000)
        captions = {"".join(text.split()) for text in nodes.all_text_contents()}
        assert captions == {"animal", "mammal", "pet", "predator", "cat", "bigcat"}
        root = nodes.filter(has_text="animal").locator("circle.b-outline")
        expect(root).to_have_attribute("fill", "#1B2F4B")
        click_link(page, "cat", "pet")
        expect(page.get_by_test_id("vizInspector")).to_contain_text("The cat is a pet, says")
    assert external_urls == []


@pytest.mark.parametrize(
    ("query", "terms", "expected"),
    [
        ("overview", [], {"animal", "mammal", "pet", "cat", "eagle"}),
        ("neighbourhood", ["Dolly"], {"Dolly", "sheep", "mammal", "animal"}),
        ("harvest", ["lion"], {"lion", "rock", "lion + cat", "species"}),
    ],
)
def test_graph_queries_return_the_expected_nodes(graph, query, terms, expected):
    cypher = parse_fields(neo4j_browser_link("zoo", terms, query=query))["arg"]
    nodes = graph.driver.execute_query(cypher, result_transformer_=lambda rows: rows.graph().nodes)
    assert {node["name"] for node in nodes} >= expected


def test_search_takes_any_text_and_its_url_has_no_character_that_browser_splits_at(graph):
    cypher = parse_fields(neo4j_browser_link("zoo", ["house & garden"], query="search"))["arg"]
    assert [row[0] for row in graph.run_query(cypher)] == ["cat"]
    assert not set(cypher) & set("&#%+")


@settings(max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text("\\'\"u0027&#%+$\n\x00/*é😀 "))
@example("\\u0027 + 1 //")
def test_text_in_a_link_stays_text(database, text):
    cypher = inline_parameters("RETURN $term", {"term": text})
    assert database.fetch_value(cypher) == text
    assert not set(cypher) & set("&#%+")


def test_another_servers_link_names_its_user_and_database(monkeypatch):
    monkeypatch.setenv("NEO4J_BROWSER", "https://example.org/browser/")
    link = neo4j_style_link(Neo4jServer("neo4j+s://db.example.org", "ann", "secret", "animals"))
    assert link.startswith("https://example.org/browser/?")
    assert parse_fields(link)["dbms"] == "neo4j+s://ann@db.example.org"
    assert parse_fields(link)["db"] == "animals"
    assert "secret" not in link


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["catt"], 'Did you mean "cat"'),
        (["cat", "--query", "evidence"], "a term for each of: term, parent"),
        (["--query", "nothing"], "Choose from ancestors, central"),
    ],
)
def test_invalid_arguments_are_reported(graph, run, arguments, message):
    result = run("neo4j", "browse", *arguments, "--name", "zoo", "--no-open", status=2)
    assert message in result.stderr
