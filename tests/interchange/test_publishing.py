"""Metadata, stable IRIs, definitions, OBO, and exports without evidence."""

import fastobo
import pytest
from rdflib import DCTERMS, OWL, PROV, RDF, RDFS, SKOS, Graph, Literal, Namespace, URIRef

import ontobuild
from ontobuild.api.conversions import to_rdflib
from ontobuild.api.exporting import export, get_metadata, set_metadata
from ontobuild.api.importing import import_ontology
from ontobuild.api.querying import sparql
from ontobuild.storage.project.persistence import save
from tests.support import edge_cases
from tests.support.publication import METADATA, make_described_zoo
from tests.support.zoo import make_zoo

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:rdflib")

ZOO = Namespace(METADATA.base_iri)
OB = Namespace("urn:ontobuild:vocabulary#")
SUFFIXES = ["owl", "ttl", "nt", "jsonld", "obo", "csv", "html"]
CONFIDENTIAL = ["secret", "says entry", "notes.pdf", "keeper", "example.org/guide", "guide.jsonl"]
# From the SKOS Reference, which makes the semantic and mapping relations object properties.
SKOS_ANNOTATIONS = {SKOS.prefLabel, SKOS.altLabel, SKOS.definition, SKOS.changeNote}


def list_confidential_texts(path):
    return [text for text in CONFIDENTIAL if text in path.read_text("utf-8").lower()]


def test_the_command_sets_shows_and_clears_metadata(run, project):
    run("metadata", "-p", project, "--title", "Zoo", "--licence", "CC0", "--version", "1")
    assert "CC0" in run("metadata", "-p", project, "--version", "").stdout
    save(make_zoo(), project)
    assert (get_metadata(project).title, get_metadata(project).version) == ("Zoo", "")
    assert "absolute IRI" in run("metadata", "-p", project, "--base-iri", "a b", status=2).stderr


def test_an_exported_base_iri_is_remembered_and_a_queried_one_is_not(run, project, tmp_path):
    run("export", tmp_path / "first.ttl", "-p", project, "--base-iri", "https://zoo.example/t")
    sparql(project, "ASK {}", base_iri="urn:other:")
    export(project, tmp_path / "second.ttl")
    assert (tmp_path / "first.ttl").read_bytes() == (tmp_path / "second.ttl").read_bytes()
    assert sparql(project, "SELECT * { ?t skos:broader :pet }").rows == [
        ("https://zoo.example/t#cat",)
    ]


def test_no_rename_changes_an_iri(project):
    def collect_iris():
        return {str(node) for node in to_rdflib(project).subjects(RDF.type) if type(node) is URIRef}

    before = collect_iris()
    for term in ("animal", "bird", "cat"):
        ontobuild.rename(project, term, f"new {term}")
    assert before <= collect_iris()


def test_only_an_exported_concept_is_deprecated_when_rejected(project, tmp_path):
    export(project, tmp_path / "zoo.owl", min_confidence=0.7)  # omits Dolly
    ontobuild.reject(project, "Dolly")
    ontobuild.reject(project, "eagle")
    graph = to_rdflib(project, vocabulary="owl")
    (deprecated,) = graph.subjects(OWL.deprecated, Literal(True))
    assert str(graph.value(deprecated, RDFS.label)) == "obsolete eagle"
    assert graph.value(deprecated, RDFS.subClassOf) is None


@pytest.mark.parametrize("vocabulary", ["skos", "owl"])
def test_every_field_is_exported(vocabulary):
    graph = to_rdflib(make_described_zoo(), vocabulary=vocabulary)
    ontology = graph.value(None, RDF.type, OWL.Ontology)
    assert graph.value(ontology, DCTERMS.license) == URIRef(METADATA.license)
    assert str(graph.value(ontology, DCTERMS.description)) == METADATA.description
    assert str(graph.value(ontology, OWL.versionInfo)) == "1.2"
    assert str(graph.value(ZOO.cat, SKOS.definition)) == "A cat is a secret hunter."
    assert str(graph.value(ZOO.cat, OB.definitionCitation)) == "Secret ledger, p. 7"
    assert graph.value(ZOO.cat, SKOS.exactMatch) == URIRef("https://other.example/felis")
    assert (ZOO.cat, SKOS.prefLabel, Literal("Katze", lang="de")) in graph
    assert (ZOO.cat, SKOS.altLabel, Literal("Mieze", lang="de")) in graph
    assert str(graph.value(ZOO.crane, OB.qualifier)) == "bird"
    assert graph.value(ZOO.moggy, DCTERMS.isReplacedBy) == ZOO.cat
    (passage,) = graph.objects(None, OB.passage)
    assert str(passage) == "Big cats roar, says the secret ledger. [Secret ledger, p. 7]"


@pytest.mark.parametrize("vocabulary", ["skos", "owl"])
@pytest.mark.parametrize("make_taxonomy", [make_described_zoo, edge_cases.make_curated_zoo])
def test_properties_are_described_and_never_punned(vocabulary, make_taxonomy):
    graph = to_rdflib(make_taxonomy(), vocabulary=vocabulary)
    for predicate in set(graph.predicates()):
        assert not predicate.startswith(str(PROV))
        if not str(predicate).startswith((str(RDF), str(RDFS), str(OWL))):
            is_object = predicate in SKOS and predicate not in SKOS_ANNOTATIONS
            expected = OWL.ObjectProperty if is_object else OWL.AnnotationProperty
            assert [*graph.objects(predicate, RDF.type)] == [expected]
            assert graph.value(predicate, RDFS.label)
            assert graph.value(predicate, RDFS.comment)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_no_evidence_omits_every_trace_of_the_corpus(run, tmp_path, suffix):
    save(make_described_zoo(), project := tmp_path / "zoo.db")
    ontobuild.add(project, "Secret Agent", "cat")
    ontobuild.reject(project, "Secret Agent")
    run("export", path := tmp_path / f"zoo.{suffix}", "-p", project)
    assert {"secret", "says entry"} <= set(list_confidential_texts(path))
    run("export", path, "-p", project, "--no-evidence")
    assert list_confidential_texts(path) == []
    assert "A woolly" in path.read_text("utf-8")


@pytest.mark.parametrize("suffix", ["owl", "obo", "html"])
@pytest.mark.parametrize("source", ["zoo.owl", "zoo.obo"])
def test_no_evidence_also_redacts_an_imported_export(tmp_path, source, suffix):
    export(make_described_zoo(), tmp_path / source)
    export(import_ontology(tmp_path / source), path := tmp_path / f"out.{suffix}", evidence=False)
    assert list_confidential_texts(path) == []
    assert "A woolly" in path.read_text("utf-8")


def test_obo_has_the_iris_and_texts_of_the_owl_export(tmp_path):
    export(taxonomy := make_described_zoo(), tmp_path / "zoo.obo")
    read = import_ontology(tmp_path / "zoo.obo")
    assert [(t.label, t.id, t.definition, t.named) for t in read.terms] == [
        (t.label, str(ZOO[t.id]), t.definition, t.named) for t in taxonomy.terms
    ]
    assert [(t.id, t.replaced_by) for t in read.deprecated] == [(str(ZOO.moggy), str(ZOO.cat))]
    assert len(read.links) == len(taxonomy.direct_links)
    assert (read.metadata.description, read.metadata.version) == (METADATA.description, "1.2")


def test_no_text_breaks_obo(tmp_path):
    labels = (*edge_cases.LABELS, "Yahoo! {x=1}")
    export(edge_cases.make_flat_taxonomy(labels), path := tmp_path / "odd.obo")
    names = {frame[0].name for frame in fastobo.load(str(path))}
    assert names == {"language", "Title", *labels}


def test_an_export_is_valid_whatever_the_metadata(tmp_path, project):
    set_metadata(project, creator="https://a b", title='"\n<', license="urn:x")
    export(project, tmp_path / "zoo.owl")
    assert (None, DCTERMS.creator, Literal("https://a b")) in Graph().parse(tmp_path / "zoo.owl")
