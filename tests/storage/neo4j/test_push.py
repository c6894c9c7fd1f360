"""What a push writes, and that it reads back the same."""

from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from msgspec.structs import replace

from ontobuild.api.neo4j import check_neo4j, load_from_neo4j, push_to_neo4j, remove_from_neo4j
from ontobuild.filesystem import get_cache_directory
from ontobuild.model.errors import ProjectError
from ontobuild.model.publication import Metadata
from ontobuild.storage.neo4j import batch_writer, snapshot
from ontobuild.storage.project.editing import (
    accept_link,
    add_term,
    reject_term_or_link,
    rename_term,
    undo_decision,
)
from ontobuild.storage.project.persistence import load, save
from tests.support.edge_cases import (
    LABELS,
    make_curated_zoo,
    make_flat_taxonomy,
    make_imported_taxonomy,
)
from tests.support.projects import draw_hierarchies, make_taxonomy, make_zoo_without
from tests.support.zoo import make_zoo

CORPUS = Path(__file__).parents[3] / "examples" / "corpus"
INJECTION = "x'}) DETACH DELETE n // `$name` \\u0027"


def test_only_direct_links_are_is_a_and_each_shows_its_evidence(graph):
    assert graph.list_links() == [(link.term, link.parent) for link in make_zoo().direct_links]
    assert graph.list_links("IMPLIED") == [("lion", "animal")]
    [[link]] = graph.query_pair("cat", "mammal", "MATCH (t)-[r:IS_A]->(p) RETURN properties(r)")
    assert link == {
        "weight": 2,
        "confidence": 0.95,
        "curated": False,
        "asserted": False,
        "snippets": ["The cat is a mammal, says entry 0.", "The cat is a mammal, says entry 1."],
        "sources": [
            "Field guide (https://example.org/guide)",
            "Keeper's notes (notes.pdf, page 3)",
        ],
        "writer": "ontobuild",
    }


def test_each_term_is_labelled_with_its_role(graph):
    roles = {"animal": "Root", "cat": "Category", "whale": "Kind", "Dolly": "Individual"}
    for term, role in roles.items():
        assert set(graph.query_term(term, "RETURN labels(t)")[0][0]) == {"Term", role}


def test_the_harvest_graphs_hold_excluded_candidates_too(graph):
    generated = graph.run_query("MATCH (a)-[r:GENERATED]->(b) RETURN a.name, b.name, r.weight")
    assert sorted(generated) == [("cat", "lion", 1), ("lion", "cat", 2), ("lion", "rock", 1)]
    found = graph.run_query(
        "MATCH (:Candidate {name: 'cat'})-[:IN_PAIR]->(pair)-[r:FOUND]->(h) "
        "RETURN pair.name, h.name, r.weight, h.left_out, EXISTS { (h)-[:BECAME]->(:Term) }"
    )
    assert sorted(found) == [
        ("lion + cat", "mammal", 2, None, True),
        ("lion + cat", "species", 1, "it is broader than animal", False),
    ]


@pytest.mark.parametrize(
    "taxonomy",
    [
        make_zoo(),
        make_curated_zoo(),
        make_imported_taxonomy(),
        make_flat_taxonomy([*LABELS, INJECTION]),
    ],
)
def test_a_taxonomy_reads_back_equal_and_pushing_twice_changes_nothing(database, taxonomy):
    assert push_to_neo4j(taxonomy, name=INJECTION).changed
    before = database.dump_elements()
    assert not push_to_neo4j(taxonomy, name=INJECTION).changed
    assert database.dump_elements() == before
    assert load_from_neo4j(INJECTION) == taxonomy


def test_batch_size_does_not_change_the_graph(graph, monkeypatch):
    monkeypatch.setattr(batch_writer, "BATCH_SIZE", 2)
    monkeypatch.setattr(snapshot, "LABELS_PER_CHUNK", 2)
    push_to_neo4j(make_zoo(), name="batched")
    assert load_from_neo4j("batched") == make_zoo()
    assert graph.dump_taxonomy("batched") == graph.dump_taxonomy("zoo")


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(draw_hierarchies())
def test_pushing_a_rebuild_gives_the_graph_of_a_first_push(database, monkeypatch, rebuilt):
    monkeypatch.setattr(snapshot, "LABELS_PER_CHUNK", 2)
    push_to_neo4j(rebuilt, name="rebuilt")  # over the previous example
    push_to_neo4j(rebuilt, name="fresh")
    assert database.dump_taxonomy("rebuilt") == database.dump_taxonomy("fresh")
    assert load_from_neo4j("rebuilt") == rebuilt
    remove_from_neo4j("fresh")


def test_taxonomies_share_a_database(graph, run):
    before = graph.dump_elements()
    push_to_neo4j(make_zoo(), name="farm")
    push_to_neo4j(make_zoo_without("cat"), name="farm")
    assert run("neo4j", "list").stdout.split() == [
        *("name", "root", "terms", "links"),
        *("farm", "animal", "11", "12"),
        *("zoo", "animal", "13", "16"),
    ]
    run("neo4j", "remove", "farm")
    assert graph.dump_elements() == before


def test_another_roots_taxonomy_is_replaced_only_with_overwrite(graph):
    plants = make_taxonomy(("rose", "plant", 0.9), root="plant")
    check_neo4j(name="zoo", root="Animal")
    with pytest.raises(ProjectError, match="taxonomy of 'animal', not of 'plant'"):
        check_neo4j(name="zoo", root="plant")
    with pytest.raises(ProjectError, match="`overwrite=True`"):
        push_to_neo4j(plants, name="zoo")
    assert load_from_neo4j("zoo") == make_zoo()
    push_to_neo4j(plants, name="zoo", overwrite=True)
    assert load_from_neo4j("zoo") == plants
    assert graph.fetch_value("MATCH (n) RETURN count(n)") == 3


def test_decisions_are_marked_as_curated(database, project):
    accept_link(project, "cat", "pet")
    add_term(project, "okapi", "mammal")
    reject_term_or_link(project, "whale", "fish")
    push_to_neo4j(project)
    curated = database.run_query("MATCH (t)-[:IS_A {curated: true}]->(p) RETURN t.name, p.name")
    assert sorted(curated) == [("cat", "pet"), ("okapi", "mammal")]
    assert database.fetch_value("MATCH (t:Curated) RETURN t.name") == "okapi"
    assert "reject link: whale -> fish" in database.fetch_value(
        "MATCH (r:OntobuildTaxonomy) RETURN r.decisions"
    )
    assert load_from_neo4j("zoo") == load(project)


def test_commands_give_the_same_bytes_from_the_file_and_from_neo4j(database, run, tmp_path):
    path = tmp_path / "zoo.db"
    save(make_zoo(), path)
    reject_term_or_link(path, "whale", "fish")
    assert "Pushed 13 terms and 15 links" in run("neo4j", "push", "-p", path).stdout
    source_options = ("-p", path), ("--neo4j", "local", "--name", "zoo")
    for command in (
        ["tree"],
        ["explain", "cat"],
        ["explain", "lion", "animal"],
        ["explain", "species"],
    ):
        from_file, from_neo4j = (run(*command, *options).stdout for options in source_options)
        assert from_file == from_neo4j != ""
    for suffix in ("owl", "ttl", "csv", "html"):
        exported = []
        for options in source_options:
            run("export", tmp_path / f"zoo.{suffix}", *options)
            exported.append((tmp_path / f"zoo.{suffix}").read_bytes())
            (tmp_path / f"zoo.{suffix}").unlink()
        assert exported[0] == exported[1]


def test_build_checks_the_server_before_it_reads_the_text(run, tmp_path):
    options = "--corpus", CORPUS, "--no-embeddings"
    result = run(
        "build", "animal", *options, "-p", tmp_path / "zoo.db", "--neo4j", "local", status=2
    )
    assert "neo4j start" in result.stderr
    assert not (tmp_path / "zoo.db").exists()
    assert not (get_cache_directory() / "indexes").exists()


def test_an_unknown_name_lists_the_known_ones(graph, run):
    message = run("tree", "--neo4j", "local", "--name", "zo", status=2).stderr
    assert "no taxonomy named 'zo'. It holds 'zoo'" in message


def test_a_newer_format_is_refused_and_left_unchanged(graph):
    graph.run_query("MATCH (r:OntobuildTaxonomy) SET r.format = 3")
    before = graph.dump_elements()
    with pytest.raises(ProjectError, match="newer ontobuild"):
        load_from_neo4j("zoo")
    with pytest.raises(ProjectError, match="newer ontobuild"):
        push_to_neo4j(make_zoo(), name="zoo", overwrite=True)
    assert graph.dump_elements() == before


@pytest.mark.parametrize(
    "corruption",
    [
        "SET r.snapshot_1 = left(r.snapshot_1, 40)",
        "REMOVE r.snapshot_2",
        "SET r.snapshot = 1",
        "DELETE r",
    ],
)
def test_a_push_repairs_a_corrupt_metadata_node(graph, corruption):
    graph.run_query(f"MATCH (r:OntobuildTaxonomy) {corruption}")
    with pytest.raises(ProjectError, match="neo4j push"):
        load_from_neo4j("zoo")
    push_to_neo4j(make_zoo_without("whale"), name="zoo", overwrite=True)
    assert load_from_neo4j("zoo") == make_zoo_without("whale")
    assert graph.query_term("whale", "RETURN t") == []


def test_a_corrupt_snapshot_is_rewritten_only_with_force(graph, run, project):
    graph.run_query("MATCH (r:OntobuildTaxonomy) SET r.snapshot = 1")
    assert "Pass --force" in run("neo4j", "push", "-p", project, status=2).stderr


def test_terms_carry_the_iri_that_exports_give_them(database, project, run, tmp_path):
    rename_term(project, "animal", "creature")
    rename_term(project, "big cat", "panther")
    push_to_neo4j(project)
    run("export", tmp_path / "zoo.nt", "-p", project)
    exported = (tmp_path / "zoo.nt").read_text()
    iris = dict(database.run_query("MATCH (t:Term) RETURN t.name, t.iri"))
    assert iris["panther"] == "https://example.org/taxonomy/animal#big_cat"
    assert all(f"<{iri}> " in exported for iri in iris.values())
    push_to_neo4j(replace(load(project), metadata=Metadata("https://example.org/z/")), name="zoo")
    assert database.query_term("Dolly", "RETURN t.iri") == [("https://example.org/z/Dolly",)]


def test_an_import_keeps_its_homonyms_definitions_and_virtual_root(database):
    push_to_neo4j(make_imported_taxonomy(), name="zoo")
    rows = database.run_query("MATCH (t:Term) RETURN t.name, properties(t), t:Root")
    terms = {name: properties for name, properties, _ in rows}
    assert [name for name, _, is_root in rows if is_root] == ["things"]
    assert (terms["things"]["status"], terms["things"].get("iri")) == ("virtual", None)
    assert (terms["Co"]["iri"], terms["CO"]["iri"]) == ("urn:example:1", "urn:example:2")
    assert terms["crane (bird)"].items() >= {
        ("qualifier", "bird"),
        ("status", "learned"),
        ("definition", "A tall wading bird."),
        ("definition_source", "Field guide (https://example.org/guide)"),
    }
    query = "MATCH (t)-[r:IS_A]->(p) RETURN r.asserted, r.passage"
    assert database.query_pair("Co", "substance", query) == [(True, None)]
    assert database.query_pair("crane (bird)", "bird", query) == [(False, "A tall wading bird.")]


def test_a_renamed_term_keeps_its_node_even_if_two_swap_labels(database, project):
    push_to_neo4j(project)
    query = "MATCH (t:Term) RETURN elementId(t), t.name"
    before = dict(database.run_query(query))
    for term, label in (("cat", "x"), ("sheep", "cat"), ("x", "sheep")):
        rename_term(project, term, label)
    push_to_neo4j(project)
    swap = {"cat": "sheep", "sheep": "cat"}
    assert dict(database.run_query(query)) == {
        element_id: swap.get(name, name) for element_id, name in before.items()
    }
    for _ in range(3):
        undo_decision(project)
    push_to_neo4j(project)
    assert dict(database.run_query(query)) == before


@pytest.mark.parametrize(
    "rebuilt",
    [
        make_zoo_without("cat"),
        make_zoo_without(("lion", "big cat")),
        replace(make_zoo(), families=()),
        replace(make_zoo(), left_out=()),
        replace(make_zoo(), links=tuple(replace(link, evidence=()) for link in make_zoo().links)),
    ],
)
def test_a_change_of_any_kind_is_written_and_reverted(graph, rebuilt):
    original = graph.dump_taxonomy("zoo")
    push_to_neo4j(rebuilt, name="zoo")
    push_to_neo4j(rebuilt, name="fresh")
    assert graph.dump_taxonomy("zoo") == graph.dump_taxonomy("fresh") != original
    push_to_neo4j(make_zoo(), name="zoo")
    assert graph.dump_taxonomy("zoo") == original


def test_a_small_change_rewrites_only_its_chunk_of_the_snapshot(database, monkeypatch):
    monkeypatch.setattr(snapshot, "LABELS_PER_CHUNK", 1)
    query = "MATCH (n:OntobuildTaxonomy) RETURN properties(n)"
    push_to_neo4j(make_zoo(), name="zoo")
    before = database.fetch_value(query)
    push_to_neo4j(make_zoo_without(("whale", "fish")), name="zoo")
    after = database.fetch_value(query)
    assert before.keys() == after.keys()
    assert len([key for key in after if "snapshot_" in key and after[key] != before[key]]) == 1
