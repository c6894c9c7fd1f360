"""Edits made in Browser are read back, and outlast pushes of `Taxonomy` objects."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from ontobuild.api.neo4j import load_from_neo4j, push_to_neo4j, rank_in_neo4j, remove_from_neo4j
from ontobuild.model.decisions import Action
from ontobuild.model.errors import ProjectError
from ontobuild.model.taxonomy import Term
from ontobuild.storage.project.editing import rename_term, undo_decision
from ontobuild.storage.project.persistence import load
from ontobuild.taxonomy.normalization import normalize_taxonomy
from tests.support.projects import (
    NAMES,
    draw_hierarchies,
    get_labels,
    get_link,
    get_parents,
    make_zoo_without,
)
from tests.support.zoo import make_stated_link, make_zoo


def push_zoo(taxonomy, **options):
    return push_to_neo4j(taxonomy, name="zoo", **options)


def read_zoo():
    return load_from_neo4j("zoo")


def read_after_pushes():
    """Return the edited taxonomy, after asserting that pushes and rebuilds do not change it."""
    edited = read_zoo()
    assert push_zoo(make_zoo()).edits
    assert not push_zoo(make_zoo()).changed
    assert read_zoo() == edited
    push_zoo(make_zoo_without("mammal", "cat", "pet", "whale", "eagle"))
    push_zoo(make_zoo())
    assert read_zoo() == edited
    return edited


def make_zoo_with(term, parent):
    zoo = make_zoo()
    terms = {*zoo.terms, Term(term)} if term not in get_labels(zoo) else zoo.terms
    return normalize_taxonomy(
        replace(zoo, terms=terms, links=(*zoo.links, make_stated_link(term, parent, 0.5)))
    )


def test_a_deleted_link_stays_deleted(graph):
    graph.delete_link("whale", "fish")
    edited = read_after_pushes()
    assert get_parents(edited, "whale") == {"mammal"}
    assert [(item.action, item.term) for item in edited.decisions] == [
        (Action.REJECT_LINK, "whale")
    ]
    assert ("whale", "fish") not in graph.list_links()


def test_a_link_without_properties_is_curated_and_keeps_its_relationship(graph):
    graph.query_pair("sheep", "pet", "CREATE (t)-[:IS_A {note: 'mine'}]->(p)")
    query = "MATCH (t)-[r]->(p) RETURN elementId(r), r.note"
    before = graph.query_pair("sheep", "pet", query)
    push_zoo(make_zoo_with("sheep", "pet"))  # now the model finds it too
    assert graph.query_pair("sheep", "pet", query) == before
    assert get_link(read_zoo(), "sheep", "pet").evidence
    push_zoo(make_zoo())
    link = get_link(read_after_pushes(), "sheep", "pet")
    assert (link.curated, link.confidence, link.direct) == (True, 1.0, True)
    push_zoo(make_zoo_without("pet"))
    assert "pet" in get_parents(read_zoo(), "sheep")


def test_a_link_moved_with_its_properties_is_curated(graph):
    graph.query_pair(
        "eagle",
        "pet",
        "MATCH (t)-[old:IS_A]->({name: 'predator'}) "
        "CREATE (t)-[new:IS_A]->(p) SET new = properties(old) DELETE old",
    )
    edited = read_after_pushes()
    assert get_parents(edited, "eagle") == {"bird", "pet"}
    assert get_link(edited, "eagle", "pet").curated


def test_an_implied_link_becomes_direct_when_its_chain_is_deleted(graph):
    graph.delete_link("lion", "big cat")
    assert get_parents(read_after_pushes(), "lion") == {"animal"}
    assert ("lion", "animal") in graph.list_links()


def test_added_terms_join_the_taxonomy_once_they_are_linked(graph, caplog):
    graph.query_term(
        "mammal",
        "CREATE (:Term:Individual {name: 'Zarafa', taxonomy: $name})-[:IS_A]->"
        "(:Term {name: 'giraffe', taxonomy: $name})-[:IS_A {confidence: 0.5, weight: 3}]->(t), "
        "(:Term {name: 'unicorn', taxonomy: $name})",
    )
    edited = read_after_pushes()
    added = {term for term in edited.terms if term.curated}
    assert {(term.label, term.named) for term in added} == {("Zarafa", True), ("giraffe", False)}
    link = get_link(edited, "giraffe", "mammal")
    assert (link.confidence, link.weight, link.curated) == (0.5, 3, True)
    assert "'unicorn' is ignored until an IS_A links it" in caplog.text
    assert graph.query_term("unicorn", "RETURN labels(t)") == [(["Term"],)]


def test_a_users_node_is_reused_when_the_model_learns_it(graph):
    graph.run_query(
        "CREATE (:Term {name: 'Okapi', taxonomy: $name, definition: 'Shy.', status: 1})"
    )
    [[element_id]] = graph.query_term("Okapi", "RETURN elementId(t)")
    push_zoo(make_zoo_with("okapi", "pet"))
    assert graph.query_term("okapi", "RETURN elementId(t), t.user_status") == [(element_id, 1)]
    assert [(item.term, item.other) for item in read_zoo().decisions] == [("okapi", "Shy.")]


def test_a_term_without_a_taxonomy_logs_a_warning(graph, caplog):
    graph.query_term("mammal", "CREATE (:Term {name: 'okapi'})-[:IS_A]->(t)")
    assert read_zoo() == make_zoo()
    assert "'okapi' is ignored until it has the property taxonomy: 'zoo'" in caplog.text


def test_a_deleted_term_stays_deleted_and_excludes_its_descendants(graph):
    graph.query_term("sheep", "DETACH DELETE t")
    edited = read_zoo()
    assert get_labels(make_zoo()) - get_labels(edited) == {"sheep", "Dolly"}
    reasons = {entry.label: entry.reason for entry in edited.left_out}
    assert "person" in reasons["sheep"]
    assert "no chain of links" in reasons["Dolly"]
    graph.create_link("Dolly", "mammal")
    assert get_parents(read_after_pushes(), "Dolly") == {"mammal"}


def test_a_cycle_loses_the_models_weakest_link(graph):
    graph.create_link("cat", "lion")
    edited = read_zoo()
    assert "lion" in get_parents(edited, "cat")
    assert get_parents(edited, "lion") == {"animal"}
    graph.delete_link("cat", "lion")
    assert read_zoo() == make_zoo()


def test_names_and_scores_set_in_the_graph_survive_a_rebuild(graph):
    graph.query_pair("cat", "pet", "MATCH (t)-[r]->(p) SET r.confidence = 0.25, t.name = 'moggy'")
    graph.query_pair("whale", "fish", "MATCH (t)-[r]->(p) SET r.confidence = 'low', r.weight = -1")
    rebuilt = replace(make_zoo(), links=tuple(replace(link, weight=7) for link in make_zoo().links))
    push_zoo(rebuilt)
    link = get_link(read_zoo(), "moggy", "pet")
    assert (link.confidence, link.weight) == (0.25, 7)
    assert get_link(read_zoo(), "whale", "fish") == get_link(rebuilt, "whale", "fish")


def test_a_rename_that_collides_with_a_new_term_is_reverted_with_a_warning(graph, caplog):
    graph.query_term("cat", "SET t.name = 'moggy'")
    push_zoo(make_zoo_with("moggy", "pet"))
    assert read_zoo() == make_zoo_with("moggy", "pet")
    assert "Reverted the rename of 'cat'" in caplog.text


def test_edits_and_attachments_follow_a_term_that_the_project_renames(graph, project):
    graph.delete_link("whale", "fish")
    graph.query_term("whale", "SET t.note = 'mine'")
    rename_term(project, "whale", "cetacean")
    rename_term(project, "animal", "creature")
    push_zoo(load(project))
    assert get_parents(read_zoo(), "cetacean") == {"mammal"}
    assert graph.query_term("cetacean", "RETURN t.note") == [("mine",)]
    undo_decision(project)
    undo_decision(project)
    push_zoo(load(project))
    assert get_parents(read_zoo(), "whale") == {"mammal"}
    assert graph.query_term("whale", "RETURN t.note") == [("mine",)]


def test_restore_undoes_deletions_and_renames_but_keeps_additions(graph):
    graph.delete_link("whale", "fish")
    graph.query_term("eagle", "DETACH DELETE t")
    graph.query_term("cat", "SET t.name = 'moggy'")
    graph.create_link("sheep", "pet")
    assert "Kept 4 edits" in str(push_zoo(make_zoo()))
    push_zoo(make_zoo(), restore=True)
    assert [(item.term, item.other) for item in read_zoo().decisions] == [("sheep", "pet")]


@pytest.mark.parametrize("label", ["Root", "Term"])
def test_a_push_restores_a_deleted_root_or_a_cleared_graph(graph, label):
    graph.run_query(f"MATCH (t:{label}) DETACH DELETE t")
    with pytest.raises(ProjectError, match="root"):
        read_zoo()
    push_zoo(make_zoo())
    assert read_zoo() == make_zoo()


TERMS = st.sampled_from([*NAMES[1:], "new"])
EDITS = {
    "link": "MERGE (t)-[:IS_A]->(p)",
    "unlink": "MATCH (t)-[r:IS_A|IMPLIED]->() WITH r LIMIT 1 DELETE r",
    "delete": "DETACH DELETE t",
    "add": "MERGE (n:Term {name: 'new', taxonomy: $name}) MERGE (n)-[:IS_A]->(p)",
    "annotate": "MATCH (t)-[r]->() SET r.note = 1, p.note = 2",
}


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    draw_hierarchies(),
    draw_hierarchies(),
    st.lists(st.tuples(st.sampled_from(list(EDITS)), TERMS, st.sampled_from(NAMES)), min_size=2),
)
def test_any_edits_give_a_normalized_taxonomy_that_pushes_preserve(database, first, second, edits):
    database.run_query("MATCH (n) DETACH DELETE n")
    push_zoo(first)
    for edit, term, parent in edits:
        database.query_pair(term, parent, EDITS[edit])
    edited = read_zoo()
    assert normalize_taxonomy(edited) == edited
    push_zoo(first)
    assert read_zoo() == edited
    push_zoo(second)
    assert not push_zoo(second).changed
    push_zoo(first)
    assert read_zoo().links == edited.links


def test_user_data_survives_the_removal_of_the_terms_it_is_attached_to(graph):
    graph.run_query(
        "CREATE (:Term {name: 'cat'}), (:Term {name: 'cat', taxonomy: 'mine'}), "
        "(:Candidate {name: 'Ann', taxonomy: $name}), (:Taxonomy {name: $name})"
    )
    graph.run_query("MATCH (r:OntobuildTaxonomy) CREATE (:Note)-[:ABOUT]->(r)")
    graph.query_term("whale", "CREATE (:Note {text: 'check'})-[:ABOUT {day: date()}]->(t)")
    graph.query_pair("lion", "eagle", "CREATE (t)-[:FEARS]->(p)")
    is_managed = "n.ontobuild_id IS NOT NULL OR n:OntobuildTaxonomy"
    user_elements = graph.run_query(
        f"MATCH (n) WHERE NOT ({is_managed}) RETURN elementId(n) "
        "UNION MATCH ()-[r]->() WHERE r.writer IS NULL RETURN elementId(r) AS `elementId(n)`"
    )
    graph.query_term("Dolly", "SET t.born = 1996, t:Famous")
    graph.query_pair("cat", "pet", "MATCH (t)-[r]->(p) SET r.checked = true")
    before = graph.dump_elements()

    def assert_user_data_unchanged():
        after = graph.dump_elements()
        assert [after[element] for [element] in user_elements] == [
            before[element] for [element] in user_elements
        ]
        assert graph.fetch_value("MATCH (n:Famous) RETURN n.born") == 1996
        checked = graph.run_query("MATCH (t)-[{checked: true}]->(p) RETURN t.name, p.name")
        assert checked == [("cat", "pet")]

    assert len(user_elements) == 9
    rank_in_neo4j("zoo")
    smaller = make_zoo_without("whale", "eagle", "Dolly", "pet")
    push_zoo(smaller)
    assert_user_data_unchanged()
    assert read_zoo() == smaller
    assert graph.list_links() == [(link.term, link.parent) for link in smaller.direct_links]
    assert not push_zoo(smaller).changed
    push_zoo(make_zoo())
    assert_user_data_unchanged()
    assert graph.query_term("whale", "MATCH (note)-[:ABOUT]->(t) RETURN note.text") == [("check",)]
    assert graph.fetch_value("MATCH (n:Former) RETURN count(n)") == 0
    remove_from_neo4j("zoo")
    assert_user_data_unchanged()
