"""Graphs that earlier releases wrote open whole, and a push migrates them atomically.

Release 0.1.0 wrote version1.json from version1.db: a push, three edits, a push that kept them, and
three more edits. Its "links" are what that release read back. The project then renamed whale to
cetacean. version2.json holds `make_imported_taxonomy()` with one edit that its push kept.
"""

import json
import shutil
from pathlib import Path

import pytest

from ontobuild.api.neo4j import (
    check_neo4j,
    load_from_neo4j,
    pull_from_neo4j,
    push_to_neo4j,
    remove_from_neo4j,
)
from ontobuild.model.decisions import Action
from ontobuild.storage.neo4j.metadata_node import MetadataNode
from ontobuild.storage.neo4j.version1 import decode_version_1
from ontobuild.storage.project.editing import accept_link, list_decisions
from ontobuild.storage.project.persistence import load, save
from tests.support.edge_cases import make_imported_taxonomy
from tests.support.projects import get_labels, get_link, get_parents, make_taxonomy

DIRECTORY = Path(__file__).parent
VERSION_1 = json.loads((DIRECTORY / "version1.json").read_text())


@pytest.fixture
def old_graph(database):
    database.load_elements(VERSION_1)
    return database


@pytest.fixture
def old_project(tmp_path):
    return shutil.copy(DIRECTORY / "version1.db", tmp_path / "zoo.db")


def list_links(taxonomy, renames=None):
    """Return the links in the form of the sample, sorted."""
    get_label = (renames or {}).get
    return sorted(
        [get_label(link.term, link.term), link.parent, link.confidence, link.direct, link.curated]
        for link in taxonomy.links
    )


def test_version_1_reads_back_as_its_release_read_it_and_is_not_written_to(old_graph):
    before = old_graph.dump_elements()
    taxonomy = load_from_neo4j("zoo")
    assert list_links(taxonomy) == VERSION_1["links"]
    assert [decision.term for decision in taxonomy.decisions[:2]] == ["sheep", "Dolly"]
    assert "Dolly_the_sheep" in {term.id for term in taxonomy.terms}
    assert old_graph.dump_elements() == before


def test_a_push_migrates_version_1_and_takes_its_edits_into_the_project(old_graph, old_project):
    query = "MATCH (t:Term) RETURN t.name, elementId(t)"
    nodes = dict(old_graph.run_query(query))
    check_neo4j(name="zoo", root="animal", project=old_project)
    assert len(push_to_neo4j(old_project).pulled.decisions) == 5
    assert old_graph.fetch_value("MATCH (n:OntobuildTaxonomy) RETURN n.format") == 2
    assert list_links(load_from_neo4j("zoo"), {"cetacean": "whale"}) == VERSION_1["links"]
    nodes["cetacean"] = nodes.pop("whale")
    assert dict(old_graph.run_query(query)) == nodes
    assert old_graph.query_term("moggy", "RETURN t.iri, t.note, t.user_status, t.status") == [
        ("https://example.org/taxonomy/animal#cat", "mine", "checked", "learned")
    ]
    project = load(old_project)
    assert get_parents(project, "cetacean") == get_parents(project, "okapi") == {"mammal"}
    assert get_parents(project, "moggy") == {"mammal", "pet"}
    assert "eagle" not in get_labels(project)
    assert not push_to_neo4j(old_project).changed


def test_a_decision_made_after_version_1_kept_an_edit_wins(old_graph, old_project):
    accept_link(old_project, "cetacean", "fish")
    assert [edit.action for edit in pull_from_neo4j(old_project).ignored] == [Action.REJECT_LINK]
    push_to_neo4j(old_project)
    assert ("cetacean", "fish") in old_graph.list_links()


def test_a_taxonomy_object_migrates_version_1_and_keeps_its_edits(old_graph, old_project):
    push_to_neo4j(load(old_project), name="zoo")
    assert list_links(load_from_neo4j("zoo"), {"cetacean": "whale"}) == VERSION_1["links"]
    assert len(pull_from_neo4j(old_project).decisions) == 5


def test_an_interrupted_migration_loses_nothing(old_graph, old_project, monkeypatch):
    before, set_properties = old_graph.dump_elements(), MetadataNode.set_properties

    def interrupt_before_commit(metadata, properties):
        set_properties(metadata, properties)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(MetadataNode, "set_properties", interrupt_before_commit)
        with pytest.raises(KeyboardInterrupt):
            push_to_neo4j(old_project)
    assert old_graph.dump_elements() == before
    decisions = list_decisions(old_project)
    push_to_neo4j(old_project)
    assert list_decisions(old_project) == decisions
    assert list_links(load_from_neo4j("zoo"), {"cetacean": "whale"}) == VERSION_1["links"]


def test_removing_version_1_leaves_only_user_data(old_graph):
    remove_from_neo4j("zoo")
    nodes = old_graph.run_query("MATCH (n) RETURN n.name, labels(n), n.note, n.user_status")
    assert sorted(nodes) == [
        ("mammal", ["Former"], None, None),
        ("moggy", ["Former"], "mine", "checked"),
        ("okapi", ["Term"], None, None),
    ]


def test_a_version_1_snapshot_keeps_the_deletions_of_what_a_rebuild_lost():
    stored = (
        "KLUv/QRI5QsAllxPIUBrqwN+W/WFGrRmDaG1pBWRdmoJZ599wxg+ipfEMZzcHEMARABHADbyPlHFmUB2j63CL3Oq"
        "hBzbE7QttqnzsamCvM6ocyYQBfIT98UU95L2BG12EnJk4NfppgxzauR9D9pBfmCeew66dgKweXH90eltjSpfRl6P"
        "sWfsIMfFsd1H56MSclyueYpTpbsvdpA3ngEqwz0WWfJ11hijEvI2b7HK24JjzalWk3xWYZM4A2kkcTzAdT/ig8Yj"
        "mzLM6aFHZMdqcpyB4JQY7lQgL2Nhb3ASIAl3qA0Gfu0kgEcp7xtOryZOystbXqzv25fzeR4HObrHtvGSAOoNXORN"
        "Dtly2sjrEF5xzKmUMlCkgCKlKsiBlIlUrTUOscCHvDUYdTgCgWJjl+H0F2uWY7WzA6cLApp7UQH5Ys3ilNYjMgcV"
        "ANNETBB/3LFOr6URt9jpvFdUpPqI3dmlJpH2I9EbMSvx7zLQ5Cozx5/5wNKQZfvWmMMNGxuuilPnph6auot6"
    )
    snapshot = decode_version_1(stored, None)
    assert snapshot.taxonomy == make_taxonomy(("cat", "animal", 0.5))
    deletions = [edit.decision for edit in snapshot.kept_edits]
    assert [(edit.action, edit.term_id, edit.other_id) for edit in deletions] == [
        (Action.REJECT_TERM, "dog", ""),
        (Action.REJECT_LINK, "cat", "pet"),
    ]


def test_version_2_opens_with_its_kept_edit(database, tmp_path):
    database.load_elements(json.loads((DIRECTORY / "version2.json").read_text()))
    original, stored = make_imported_taxonomy(), load_from_neo4j("zoo")
    assert (stored.terms, stored.deprecated) == (original.terms, original.deprecated)
    assert stored.imported == original.imported
    assert get_link(stored, "crane (bird)", "bird") == get_link(original, "crane (bird)", "bird")
    assert get_link(stored, "CO", "Co").curated
    save(original, tmp_path / "zoo.db")
    assert [decision.term_id for decision in pull_from_neo4j(tmp_path / "zoo.db").decisions] == [
        "urn:example:2"
    ]
