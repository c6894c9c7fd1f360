"""The exports in ROBOT, whose loader is also Protégé's, and in owlready2."""

import owlready2
import pytest
from msgspec.structs import replace

from ontobuild.api import curation
from ontobuild.api.conversions import to_owlready2
from ontobuild.api.exporting import export
from ontobuild.api.project import load, save
from ontobuild.api.validation import validate_taxonomy
from ontobuild.model.publication import Metadata
from tests.support import edge_cases
from tests.support import faulty_ontologies as faulty
from tests.support.robot import run_robot
from tests.support.zoo import make_zoo

BASE = "https://example.org/taxonomy/animal#"
METADATA = Metadata(
    title="Zoo",
    description="Kinds of animal.",
    creator="The zoo",
    license="https://creativecommons.org/licenses/by/4.0/",
    version="1.0",
)
TAXONOMIES = {
    "zoo": make_zoo(),
    "curated": edge_cases.make_curated_zoo(),
    "odd": edge_cases.make_flat_taxonomy(edge_cases.LABELS),
}
RDF_FILES = [
    *(f"{name}.{vocabulary}.rdf" for name in TAXONOMIES for vocabulary in ("owl", "skos")),
    *("odd.owl.ttl", "odd.skos.nt", "curated.skos.ttl", "curated.owl.jsonld", "zoo.owl.nt"),
]
EDITED_FILES = [
    f"{name}.{suffix}" for name in ("edited", "owl", "obo") for suffix in ("owl", "obo")
]
PUBLISHED_FILES = ["zoo.owl.rdf", "odd.owl.rdf", "zoo.obo", "odd.obo", *EDITED_FILES]
MERGES = ["edited.owl+prov.ttl", "curated.skos.rdf+prov.ttl"]
# The kinds of entity that the PROV Ontology declares these names to be.
PROV_DECLARATIONS = """
@prefix prov: <http://www.w3.org/ns/prov#> .
prov:Entity a owl:Class . prov:Agent a owl:Class .
prov:wasDerivedFrom a owl:ObjectProperty ; rdfs:domain prov:Entity ; rdfs:range prov:Entity .
prov:wasQuotedFrom a owl:ObjectProperty ; rdfs:subPropertyOf prov:wasDerivedFrom .
prov:wasAttributedTo a owl:ObjectProperty ; rdfs:range prov:Agent .
prov:value a owl:DatatypeProperty . prov:generatedAtTime a owl:DatatypeProperty .
"""


def export_edited_projects(directory):
    """Export a learned and two imported projects, each with a definition, a merge and a removal."""
    save(make_zoo(), directory / "edited.db")
    projects = [
        (directory / "edited.db", "sheep", "eagle"),
        (faulty.import_zoo(directory, faulty.DIET, name="owl.ttl"), "cat", "shark"),
        (faulty.import_text(directory, faulty.OBO, "obo.obo"), "suckler", "fish"),
    ]
    for project, merged, rejected in projects:
        export(project, project.with_suffix(".owl"))
        curation.add(project, "narwhal", "whale")
        curation.define(project, "narwhal", "A whale with a tusk.")
        curation.merge(project, merged, "mammal")
        curation.reject(project, rejected)
        taxonomy = replace(load(project), metadata=METADATA)
        assert len(taxonomy.deprecated) >= 2
        for suffix in (".owl", ".obo"):
            export(taxonomy, project.with_suffix(suffix), overwrite=True)


def export_faulty_projects(directory):
    """Export one project that breaks every rule, and one with a contradiction."""
    faults = (triples for triples, _ in faulty.ROBOT_FAULTS.values())
    project = faulty.import_text(directory, "\n".join((faulty.HIERARCHY, *faults)), "faults.ttl")
    export(project, directory / "faults.owl")
    project = faulty.import_zoo(directory, faulty.DIET, faulty.DISJOINTNESS, name="clash.ttl")
    curation.accept(project, "cat", "herbivore")
    curation.accept(project, "whale", "fish")
    export(project, directory / "clash.owl")


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    return tmp_path_factory.mktemp("exports")


@pytest.fixture(scope="module")
def reports(directory):
    """What ROBOT found in each input, by kind of fact."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ONTOBUILD_CACHE", str(directory / "cache"))
        patch.setenv("ONTOBUILD_DATA", str(directory / "data"))
        for file in (*RDF_FILES, "zoo.obo", "odd.obo"):
            name, *vocabulary, _ = file.split(".")
            taxonomy = replace(TAXONOMIES[name], metadata=METADATA)
            export(taxonomy, directory / file, vocabulary=vocabulary[0] if vocabulary else None)
        export_edited_projects(directory)
        export_faulty_projects(directory)
    (directory / "prov.ttl").write_text(faulty.PREFIXES + PROV_DECLARATIONS)
    pun = "<http://www.w3.org/ns/prov#wasDerivedFrom> a owl:AnnotationProperty ."
    (directory / "pun.ttl").write_text(faulty.PREFIXES + pun)
    controls = ["pun.ttl+prov.ttl", "faults.owl", "clash.owl"]
    return run_robot(directory, [*dict.fromkeys(RDF_FILES + PUBLISHED_FILES), *MERGES, *controls])


@pytest.mark.parametrize("file", RDF_FILES)
def test_robot_reads_every_link_within_owl_2_dl(reports, file):
    name, vocabulary, _ = file.split(".")
    taxonomy, report = TAXONOMIES[name], reports[file]
    assert report["profile"] + report["unparsed"] + report["unsatisfiable"] == []
    kinds = ["SubClassOf", "ClassAssertion"] if vocabulary == "owl" else ["ObjectPropertyAssertion"]
    assert sum(len(report[kind]) for kind in kinds) == len(taxonomy.direct_links)
    implied_links = [fact for fact in report["AnnotationAssertion"] if "#impliedParent>" in fact]
    assert len(implied_links) == len(taxonomy.links) - len(taxonomy.direct_links)
    if vocabulary == "owl":
        entity_count = len(report["class"]) + len(report["individual"])
        assert entity_count == len(taxonomy.terms) + len(taxonomy.deprecated)


@pytest.mark.parametrize("file", PUBLISHED_FILES)
def test_an_export_passes_report_validate_profile_and_reason(reports, file):
    report = reports[file]
    assert len(report["class"]) >= 5
    assert report["error"] + report["profile"] + report["unparsed"] == []
    assert report["reason"] == ["succeeded"]


def test_a_merge_with_prov_o_puns_no_property(reports):
    assert any("Cannot pun" in fact for fact in reports["pun.ttl+prov.ttl"]["profile"])
    for merge in MERGES:
        assert "<http://www.w3.org/ns/prov#Entity>" in reports[merge]["class"]
        assert reports[merge]["profile"] == []


def test_validation_agrees_with_robots_report(reports, directory):
    expected = {tuple(fact.split(" ", 1)) for fact in reports["faults.owl"]["error"]}
    findings = validate_taxonomy(directory / "faults.db").findings
    assert {finding.rule for finding in findings} == {rule for rule, _ in expected}
    assert {rule for rule, _ in expected} >= faulty.ROBOT_FAULTS.keys()
    assert {(each.rule, each.iri) for each in findings if each.iri.startswith(faulty.EX)} == {
        (rule, iri) for rule, iri in expected if rule in faulty.ROBOT_FAULTS and faulty.EX in iri
    }


def test_validation_names_the_topmost_of_robots_unsatisfiable_classes(reports, directory):
    unsatisfiable = {iri.removeprefix(faulty.EX) for iri in reports["clash.owl"]["unsatisfiable"]}
    assert unsatisfiable == {"cat", "kitten", "whale", "orca", "beluga"}
    assert reports["clash.owl"]["reason"] == ["IncoherentTBoxException"]
    assert {each.term for each in validate_taxonomy(directory / "clash.db").errors} == {
        "cat",
        "whale",
    }


def test_protege_gets_confidence_and_sourced_sentences_on_the_axiom(reports):
    report = reports["zoo.owl.rdf"]
    assert report["individual"] == [f"<{BASE}Dolly>"]
    (axiom,) = (fact for fact in report["SubClassOf"] if f"<{BASE}cat> <{BASE}mammal>" in fact)
    assert '#confidence> "0.95"' in axiom
    assert '#weight> "2"' in axiom
    assert "The cat is a mammal, says entry 1. [Keeper's notes, p. 3]" in axiom
    assert "#derivedFrom>" in axiom


def test_owlready2_sees_classes_individuals_and_annotated_links():
    ontology = to_owlready2(make_zoo())
    assert set(ontology.cat.is_a) == {ontology.mammal, ontology.pet, ontology.predator}
    assert ontology.animal in ontology.big_cat.ancestors()
    assert list(ontology.individuals()) == [ontology.Dolly]
    assert isinstance(ontology.Dolly, ontology.mammal)
    confidence = ontology.world["urn:ontobuild:vocabulary#confidence"]
    assert confidence[ontology.cat, owlready2.rdfs_subclassof, ontology.pet] == [0.9]


@pytest.mark.parametrize("base", ["https://example.org/odd#", "https://example.org/odd/"])
def test_owlready2_keeps_odd_labels_apart(base):
    ontology = to_owlready2(TAXONOMIES["odd"], base_iri=base)
    assert {str(each.label[0]) for each in ontology.language.subclasses()} == set(edge_cases.LABELS)
