"""Edits made in Browser become the project's decisions, once, and the later decision wins."""

from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ontobuild.api.neo4j import load_from_neo4j, pull_from_neo4j, push_to_neo4j, remove_from_neo4j
from ontobuild.model.decisions import Action
from ontobuild.model.errors import ProjectError
from ontobuild.storage.neo4j import pulling, pushing
from ontobuild.storage.project.editing import (
    accept_link,
    add_term,
    list_decisions,
    reject_term_or_link,
    rename_term,
    undo_decision,
)
from ontobuild.storage.project.file import begin_write
from ontobuild.storage.project.persistence import load, save
from tests.support.edge_cases import make_imported_taxonomy
from tests.support.projects import (
    NAMES,
    draw_hierarchies,
    get_labels,
    get_link,
    get_parents,
    make_zoo_without,
)
from tests.support.zoo import make_zoo

CORPUS = Path(__file__).parents[3] / "examples" / "corpus"


@pytest.fixture
def graph(database, project):
    """The database, holding the project."""
    push_to_neo4j(project)
    return database


def get_term(taxonomy, label):
    return next(term for term in taxonomy.terms if term.label == label)


def assert_synchronized(database, project):
    """Push, and assert that the graph is the one that a first push of the project writes."""
    push_to_neo4j(project)
    push_to_neo4j(project, name="fresh")
    assert database.dump_taxonomy("zoo") == database.dump_taxonomy("fresh")
    assert load_from_neo4j("zoo") == load(project)
    remove_from_neo4j("fresh")


def make_every_edit(graph):
    graph.delete_link("whale", "fish")
    graph.create_link("sheep", "pet")
    graph.query_term("eagle", "DETACH DELETE t")
    graph.query_term("cat", "SET t.name = 'moggy', t.alt_labels = ['puss']")
    graph.query_term("lion", "SET t.definition = 'A large cat.', t:Individual")
    graph.query_pair("bird", "animal", "MATCH (t)-[r]->(p) SET r.curated = true")
    graph.query_term(
        "mammal",
        "CREATE (:Term:Individual {name: 'Zarafa', taxonomy: $name})-[:IS_A]->"
        "(:Term {name: 'giraffe', taxonomy: $name, definition: 'It is tall.', "
        "alt_labels: 'camelopard'})-[:IS_A]->(t)",
    )


def test_every_kind_of_edit_becomes_a_decision(graph, project, run):
    make_every_edit(graph)
    before, edited = graph.dump_elements(), load_from_neo4j("zoo")
    output = run("neo4j", "pull", "-p", project).stdout
    assert "Pulled 13 edits" in output
    assert "rejected whale > fish" in output
    assert graph.dump_elements() == before
    pulled = load(project)
    assert (pulled.terms, pulled.links) == (edited.terms, edited.links)
    assert get_parents(pulled, "whale") == {"mammal"}
    assert get_parents(pulled, "giraffe") == {"mammal"}
    assert get_link(pulled, "sheep", "pet").curated
    assert get_link(pulled, "bird", "animal").curated
    assert "eagle" not in get_labels(pulled)
    moggy, lion, giraffe = (get_term(pulled, label) for label in ("moggy", "lion", "giraffe"))
    assert (moggy.id, moggy.alt_labels) == ("cat", ("puss",))
    assert (lion.definition, lion.named) == ("A large cat.", True)
    assert (giraffe.definition, giraffe.alt_labels) == ("It is tall.", ("camelopard",))
    assert get_term(pulled, "Zarafa").named
    assert all(decision.made_at and decision.term_id for decision in pulled.decisions)
    assert "No new edits" in run("neo4j", "pull", "-p", project).stdout
    assert_synchronized(graph, project)
    assert load(project) == pulled


def test_a_push_pulls_first_and_says_so(graph, project, run):
    graph.delete_link("whale", "fish")
    lines = run("neo4j", "push", "-p", project).stdout.splitlines()
    assert lines[0].startswith("Pulled 1 edit from 'zoo'")
    assert get_parents(load(project), "whale") == {"mammal"}
    assert "Pulled" not in run("neo4j", "push", "-p", project).stdout


def test_a_build_pulls_first_and_says_so(database, run, tmp_path, caplog):
    caplog.set_level("INFO", "ontobuild")
    path = tmp_path / "zoo.db"
    build = "build", "animal", "--seed", "lion", "--corpus", CORPUS, "--no-embeddings", "-p", path
    run(*build, "--neo4j", "local")
    assert load_from_neo4j("zoo") == load(path)
    assert database.fetch_value("MATCH (t:Term) RETURN sum(t.pagerank)") == pytest.approx(1)
    database.query_term("tiger", "DETACH DELETE t")
    assert "rejected the term tiger" in run(*build, "--neo4j", "local").output + caplog.text
    assert "tiger" not in get_labels(load(path))
    other = *build[:-1], tmp_path / "other.db", "--neo4j", "local", "--name", "zoo"
    assert "another project" in run(*other, status=2).stderr
    assert not (tmp_path / "other.db").exists()


@pytest.mark.parametrize("synchronize", [pull_from_neo4j, push_to_neo4j])
def test_undone_decisions_do_not_come_back(graph, project, synchronize):
    make_every_edit(graph)
    synchronize(project)
    while list_decisions(project):
        undo_decision(project)
    save(make_zoo(), project)  # a rebuild keeps the record of what was pulled
    assert not pull_from_neo4j(project)
    assert_synchronized(graph, project)
    assert (load(project).terms, load(project).links) == (make_zoo().terms, make_zoo().links)


def test_an_undone_decision_does_not_come_back_through_a_taxonomy_object(graph, project):
    graph.delete_link("whale", "fish")
    pull_from_neo4j(project)
    undo_decision(project)
    push_to_neo4j(load(project), name="zoo")
    assert_synchronized(graph, project)
    assert list_decisions(project) == ()


def test_an_edit_that_is_reverted_or_changed_after_a_pull_is_pulled_again(graph, project):
    graph.create_link("sheep", "pet")
    graph.query_term("cat", "SET t.name = 'moggy'")
    pull_from_neo4j(project)
    graph.delete_link("sheep", "pet")
    graph.query_term("moggy", "SET t.name = 'kitty'")
    assert len(pull_from_neo4j(project).withdrawn) == 2
    assert [(item.term, item.other) for item in list_decisions(project)] == [("cat", "kitty")]


CONFLICTS = {
    "deleted link": (
        ("whale", "MATCH (t)-[r]->({name: 'fish'}) DELETE r"),
        (accept_link, "whale", "fish"),
    ),
    "deleted term": (("eagle", "DETACH DELETE t"), (accept_link, "eagle", "pet")),
    "deleted parent": (("bird", "DETACH DELETE t"), (add_term, "wren", "bird")),
    "added link": (
        ("sheep", "MATCH (p:Term {name: 'pet'}) CREATE (t)-[:IS_A]->(p)"),
        (reject_term_or_link, "sheep", "pet"),
    ),
    "added link of a rejected term": (
        ("eagle", "MATCH (p:Term {name: 'pet'}) CREATE (t)-[:IS_A]->(p)"),
        (reject_term_or_link, "eagle"),
    ),
    "reversed link": (
        ("sheep", "MATCH (p:Term {name: 'pet'}) CREATE (t)-[:IS_A]->(p)"),
        (accept_link, "pet", "sheep"),
    ),
    "rename": (("cat", "SET t.name = 'moggy'"), (rename_term, "cat", "kitty")),
    "taken label": (("cat", "SET t.name = 'moggy'"), (rename_term, "sheep", "moggy")),
    "score": (
        ("cat", "MATCH (t)-[r]->({name: 'pet'}) SET r.confidence = 0.1"),
        (accept_link, "cat", "pet"),
    ),
}


@pytest.mark.parametrize("conflict", CONFLICTS)
def test_a_later_decision_overrules_an_edit_with_a_warning(graph, project, caplog, conflict):
    edit, (decide, *arguments) = CONFLICTS[conflict]
    graph.query_term(*edit)
    decide(project, *arguments)
    expected = load(project)
    assert_synchronized(graph, project)
    assert load(project) == expected
    assert "Ignored" in caplog.text


@pytest.mark.parametrize("synchronize", [pull_from_neo4j, push_to_neo4j])
def test_an_edit_overrules_a_decision_from_before_the_last_push_or_pull(
    graph, project, synchronize
):
    accept_link(project, "whale", "fish")
    synchronize(project)
    graph.delete_link("whale", "fish")
    push_to_neo4j(project)
    assert get_parents(load(project), "whale") == {"mammal"}
    accept_link(project, "whale", "fish")
    push_to_neo4j(project)
    assert ("whale", "fish") in graph.list_links()


def test_repeating_a_decision_overrules_an_edit(database, project):
    accept_link(project, "whale", "fish")
    with begin_write(project) as db:
        db.execute("UPDATE decision SET made_at = '2026-01-01T00:00:00+00:00'")
    push_to_neo4j(project)
    database.delete_link("whale", "fish")
    accept_link(project, "whale", "fish")
    push_to_neo4j(project)
    assert ("whale", "fish") in database.list_links()


def test_an_edit_that_disconnects_a_later_link_is_reported(graph, project, caplog):
    graph.delete_link("sheep", "mammal")
    add_term(project, "merino", "sheep")
    assert "merino" in pull_from_neo4j(project).changes.terms_lost
    assert "leaves 'sheep' without a path to the root" in caplog.text


def test_an_edit_follows_a_term_that_the_project_renamed_or_a_rebuild_lost(graph, project):
    graph.delete_link("whale", "fish")
    graph.delete_link("eagle", "predator")
    rename_term(project, "whale", "cetacean")
    save(make_zoo_without("eagle"), project)
    push_to_neo4j(project)
    save(make_zoo(), project)
    assert get_parents(load(project), "cetacean") == {"mammal"}
    assert get_parents(load(project), "eagle") == {"bird"}


def test_names_can_be_swapped_and_a_link_reversed(graph, project, caplog):
    for term, name in (("bird", "x"), ("fish", "bird"), ("x", "fish")):
        graph.query_term(term, f"SET t.name = '{name}'")
    graph.delete_link("cat", "pet")
    graph.create_link("pet", "cat")
    assert_synchronized(graph, project)
    assert get_term(load(project), "fish").id == "bird"
    assert get_parents(load(project), "pet") == {"cat"}
    assert not caplog.text


@pytest.mark.parametrize(
    "edit",
    [
        "MATCH (p:Term {name: 'lion'}) CREATE (t)-[:IS_A]->(p)",
        "CREATE (t)-[:IS_A]->(t)",
        "SET t.name = 'bell\\u0007'",
        "SET t.definition = 5",
        "SET t.alt_labels = [1, 2]",
    ],
)
def test_an_invalid_edit_is_named_and_does_not_block_the_others(graph, project, caplog, edit):
    graph.query_term("cat", edit)
    graph.delete_link("whale", "fish")
    assert_synchronized(graph, project)
    assert [decision.action for decision in list_decisions(project)] == [Action.REJECT_LINK]
    assert "cat" in caplog.text


def test_homonyms_are_edited_separately(database, tmp_path):
    save(make_imported_taxonomy(), project := tmp_path / "zoo.db")
    push_to_neo4j(project)
    database.query_term("CO", "REMOVE t.definition")
    database.query_term("crane (machine)", "DETACH DELETE t")
    database.query_term(
        "substance", "CREATE (:Term {name: 'crane (toy)', taxonomy: $name})-[:IS_A]->(t)"
    )
    assert_synchronized(database, project)
    pulled = load(project)
    assert get_labels(pulled) == {
        "things",
        "substance",
        "bird",
        "crane (bird)",
        "Co",
        "CO",
        "crane (toy)",
    }
    assert get_term(pulled, "CO").definition == ""


def test_scores_stay_in_the_graph_and_the_pull_says_so(graph, project):
    graph.query_pair("cat", "pet", "MATCH (t)-[r]->(p) SET r.confidence = 0.25")
    assert "scores set on 1 link stay in Neo4j" in str(pull_from_neo4j(project))
    assert "Kept 1 edit" in str(push_to_neo4j(project))
    assert get_link(load_from_neo4j("zoo"), "cat", "pet").confidence == 0.25
    assert load(project) == make_zoo()


def test_restore_discards_deletions_and_changes_but_pulls_additions(graph, project, run):
    graph.delete_link("whale", "fish")
    graph.query_term("eagle", "DETACH DELETE t")
    graph.query_term("cat", "SET t.name = 'moggy'")
    graph.query_pair("lion", "big cat", "MATCH (t)-[r]->(p) SET r.weight = 9")
    graph.create_link("sheep", "pet")
    run("neo4j", "push", "-p", project, "--restore")
    assert_synchronized(graph, project)
    assert [(item.term, item.other) for item in list_decisions(project)] == [("sheep", "pet")]


def test_clearing_the_graph_rejects_nothing_and_reverts_no_pull(graph, project):
    graph.delete_link("whale", "fish")
    pull_from_neo4j(project)
    expected = load(project)
    graph.run_query("MATCH (t:Term) DETACH DELETE t")
    with pytest.raises(ProjectError, match="neo4j push"):
        pull_from_neo4j(project)
    push_to_neo4j(project)
    assert_synchronized(graph, project)
    assert load(project) == expected


@pytest.mark.parametrize(
    ("module", "function"), [(pulling, "_warn_of_lost_terms"), (pushing, "apply_changeset")]
)
def test_a_failure_in_either_store_loses_and_repeats_nothing(
    graph, project, monkeypatch, module, function
):
    def fail(*_):
        raise KeyboardInterrupt

    graph.delete_link("whale", "fish")
    with monkeypatch.context() as patch:
        patch.setattr(module, function, fail)
        with pytest.raises(KeyboardInterrupt):
            push_to_neo4j(project)
    assert len(list_decisions(project)) == (module is pushing)
    assert_synchronized(graph, project)
    assert [(item.term, item.other) for item in list_decisions(project)] == [("whale", "fish")]


def test_another_projects_edits_are_not_pulled(graph, run, tmp_path):
    save(make_zoo_without("cat"), other := tmp_path / "other.db")
    graph.delete_link("whale", "fish")
    message = run("neo4j", "pull", "-p", other, "--name", "zoo", status=2).stderr
    assert "another project's taxonomy. Set --name" in message
    assert not pull_from_neo4j(other, name="zoo", missing_ok=True)
    assert list_decisions(other) == ()


def test_an_export_warns_while_the_project_has_a_graph(graph, project, run, tmp_path, caplog):
    export = "export", tmp_path / "zoo.csv", "-p", project, "--force"
    run(*export)
    assert "`ontobuild neo4j pull` takes them in" in caplog.text
    remove_from_neo4j("zoo")
    caplog.clear()
    run(*export)
    assert "Neo4j" not in caplog.text


EDITS = {
    "link": "MERGE (t)-[:IS_A]->(p)",
    "unlink": "MATCH (t)-[r:IS_A|IMPLIED]->() WITH r LIMIT 1 DELETE r",
    "delete": "DETACH DELETE t",
    "add": "MERGE (n:Term {name: 'new', taxonomy: $name}) MERGE (n)-[:IS_A]->(p)",
    "rename": "SET t.name = t.name + '!'",
    "define": "SET t.definition = p.name",
}


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    draw_hierarchies(),
    st.lists(
        st.tuples(
            st.sampled_from(list(EDITS)),
            st.sampled_from([*NAMES[1:], "new"]),
            st.sampled_from(NAMES),
            st.booleans(),
        ),
        min_size=3,
    ),
)
def test_a_push_reconciles_any_edits_and_pulls(database, tmp_path_factory, taxonomy, edits):
    database.run_query("MATCH (n) DETACH DELETE n")
    save(taxonomy, project := tmp_path_factory.mktemp("project") / "zoo.db")
    push_to_neo4j(project)
    for edit, term, parent, is_pulled in edits:
        database.query_pair(term, parent, EDITS[edit])
        if is_pulled:
            pull_from_neo4j(project)
    push_to_neo4j(project)
    assert load_from_neo4j("zoo") == load(project)
    assert database.list_links() == [
        (link.term, link.parent) for link in load(project).direct_links
    ]
    assert not push_to_neo4j(project).changed
