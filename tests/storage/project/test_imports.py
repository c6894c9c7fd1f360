"""A project that holds an imported ontology."""

from compression import zstd

import pytest
from msgspec.structs import replace

import ontobuild
from ontobuild import (
    Action,
    CycleError,
    Decision,
    Link,
    Mapping,
    Metadata,
    ProjectError,
    Status,
    Taxonomy,
    Term,
    load,
    save,
)
from ontobuild.model.publication import ImportedSource
from ontobuild.model.taxonomy import Settings
from ontobuild.storage.project.publishing import update_metadata
from ontobuild.taxonomy.curation import apply_decisions
from ontobuild.taxonomy.normalization import normalize_taxonomy
from tests.support.projects import get_ids, get_parents, get_replacements

LINKS = ((1, 0), (2, 0), (3, 1), (4, 3), (4, 1), (5, 4))
CONTENT = zstd.compress(b"<urn:x:1> <urn:x:p> <urn:x:2> .\n")


def make_release(
    version, labels=("tool", "material", "saw", "jigsaw", "scroll saw"), namespace="urn:x:"
):
    labels = (f"release {version}", *labels)
    terms = [
        Term(
            label,
            id=f"{namespace}{number}",
            status=Status.IMPORTED,
            mappings=(Mapping("xref", "Y:1"),),
        )
        for number, label in enumerate(labels[1:], 1)
    ]
    return normalize_taxonomy(
        Taxonomy(
            labels[0],
            (Term(labels[0], status=Status.VIRTUAL), *terms),
            tuple(Link(labels[term], labels[parent], 1.0, asserted=True) for term, parent in LINKS),
            settings=Settings("import"),
            deprecated=(
                Term("sabre saw", id="urn:x:9", status=Status.DEPRECATED, replaced_by="urn:x:4"),
            ),
            metadata=Metadata(title="Tools", version=version),
            imported=ImportedSource("tools.obo", "obo", CONTENT, {}),
        )
    )


@pytest.fixture
def project(tmp_path):
    save(make_release("1"), tmp_path / "tools.db")
    return tmp_path / "tools.db"


def test_the_tree_has_every_asserted_link_and_no_confidence(project):
    assert str(ontobuild.tree(project, depth=2)).splitlines() == [
        "release 1",
        "├── material",
        "└── tool",
        "    ├── jigsaw  (+1)",
        "    └── saw  (+1)",
    ]
    for depth in (0, 1, 2, 3, None):
        assert ontobuild.tree(project, depth=depth) == ontobuild.tree(
            make_release("1"), depth=depth
        )


def test_a_concept_is_explained_by_label_or_iri_even_if_obsolete(project):
    text = str(ontobuild.explain(project, "urn:x:4"))
    for expected in (
        "jigsaw  (imported)",
        "Id: urn:x:4",
        "Y:1 (xref)",
        "jigsaw > tool  (asserted)",
    ):
        assert expected in text
    assert "replaced by jigsaw" in str(ontobuild.explain(project, "sabre saw"))


@pytest.mark.parametrize("typed", ["TOOL:4", "TOOL_4"])
def test_a_concept_is_found_by_its_obo_id(tmp_path, typed):
    project = tmp_path / "obo.db"
    save(make_release("1", namespace="http://purl.obolibrary.org/obo/TOOL_"), project)
    assert ontobuild.explain(project, typed).label == "jigsaw"
    assert ontobuild.tree(project, typed).term == "jigsaw"
    assert not ontobuild.add(project, typed, "TOOL:2").changes.terms_gained
    assert get_parents(load(project), "jigsaw") == {"material", "saw", "tool"}


def test_a_read_without_evidence_skips_the_source(project):
    assert load(project).imported.content == CONTENT
    assert load(project, evidence=False).imported.content == b""


def test_removing_an_imported_concept_deprecates_it_and_its_descendants(project):
    ontobuild.rename(project, "jigsaw", "fret saw")
    assert len(ontobuild.reject(project, "tool").changes.terms_lost) == 4
    assert load(project) == apply_decisions(make_release("1"), ontobuild.decisions(project))
    assert get_replacements(load(project)).keys() == {f"urn:x:{n}" for n in (1, 3, 4, 5, 9)}


def test_a_merge_across_an_asserted_shortcut_is_a_cycle(project):
    with pytest.raises(CycleError, match="jigsaw > saw > tool"):
        ontobuild.merge(project, "jigsaw", "tool")


def test_a_later_release_keeps_the_decisions_and_the_changed_metadata(project):
    ontobuild.accept(project, "saw", "material")
    ontobuild.add(project, "steel", "material")
    ontobuild.rename(project, "jigsaw", "fret saw")
    update_metadata(project, replace(load(project).metadata, title="Mine"))
    labels = ("tool", "substance", "hand saw", "jigsaw", "fret saw")
    current = save(make_release("2", labels), project).taxonomy
    assert current == load(project)
    assert get_parents(current, "hand saw") == {"tool", "substance"}
    assert get_parents(current, "steel") == {"substance"}
    assert get_ids(current)["fret saw (urn:x:4)"] == "urn:x:4"
    assert current.metadata == Metadata(title="Mine", version="2")


def test_an_added_term_that_a_release_adopts_takes_its_iri(project):
    ontobuild.add(project, "coping saw", "material")
    labels = ("tool", "material", "saw", "jigsaw", "coping saw")
    current = save(make_release("2", labels), project).taxonomy
    assert get_replacements(current)["coping_saw"] == get_ids(current)["coping saw"] == "urn:x:5"
    assert get_parents(current, "coping saw") == {"jigsaw", "material"}


def test_an_added_term_does_not_get_the_local_name_of_an_imported_iri(project):
    assert ontobuild.add(project, "3", "tool").decision.term_id == "3_2"


def test_another_ontology_needs_overwrite(project):
    with pytest.raises(ProjectError, match="overwrite=True"):
        save(make_release("2", namespace="urn:y:"), project)


FLEET = """@prefix : <https://example.org/fleet#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
<https://example.org/fleet> a owl:Ontology .
:hull a owl:ObjectProperty .
:boat a owl:Class; rdfs:label "vessel" .
:c2 a owl:Class; rdfs:label "ferry"; rdfs:subClassOf :boat .
"""


def import_fleet(directory, additions=""):
    (directory / "fleet.ttl").write_text(FLEET + additions)
    return ontobuild.import_ontology(directory / "fleet.ttl", directory / "fleet.db")


@pytest.mark.parametrize("label", ["boat", "hull"])
def test_an_added_term_avoids_every_iri_of_the_imported_file(tmp_path, label):
    import_fleet(tmp_path)
    assert ontobuild.add(tmp_path / "fleet.db", label, "vessel").decision.term_id == f"{label}_2"
    ontobuild.export(tmp_path / "fleet.db", tmp_path / "out.owl")
    assert f"fleet#{label}_2" in (tmp_path / "out.owl").read_text()


def test_minting_in_memory_avoids_the_local_names_of_imported_iris(tmp_path):
    fleet = import_fleet(tmp_path)
    decided = apply_decisions(fleet, [Decision(Action.ACCEPT_LINK, "boat", "vessel")])
    assert get_ids(decided)["boat"] == "boat_2"
    links = (*fleet.links, Link("boat", "vessel", 0.9))
    built = normalize_taxonomy(replace(fleet, terms=(*fleet.terms, Term("boat")), links=links))
    assert get_ids(built)["boat"] == "boat_2"
    preset = replace(fleet, terms=(Term("boat", id="boat"), *fleet.terms), links=built.links)
    assert get_ids(save(preset, tmp_path / "fleet.db").taxonomy)["boat"] == "boat_2"


@pytest.mark.parametrize("label", ["yacht", "pleasure craft"])
def test_a_release_that_has_the_iri_of_an_added_term_adopts_it(tmp_path, label):
    import_fleet(tmp_path)
    project = tmp_path / "fleet.db"
    ontobuild.add(project, "yacht", "vessel")
    ontobuild.add(project, "ketch", "yacht")
    ontobuild.export(project, tmp_path / "out.owl")
    current = import_fleet(
        tmp_path, f':yacht a owl:Class; rdfs:label "{label}"; rdfs:subClassOf :boat .'
    )
    assert get_ids(current)[label] == "https://example.org/fleet#yacht"
    assert get_parents(current, "ketch") == {label}
    assert (len(current.terms), current.deprecated) == (4, ())
    ontobuild.export(project, tmp_path / "out.owl")
    assert "deprecated" not in (tmp_path / "out.owl").read_text()
