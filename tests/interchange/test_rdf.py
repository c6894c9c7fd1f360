import os
import subprocess
import sys
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rdflib import OWL, RDF, RDFS, SKOS, BNode, Graph, Literal, Namespace, URIRef

from ontobuild.api.conversions import to_networkx, to_rdflib
from ontobuild.api.exporting import export
from ontobuild.model.identifiers import encode_local_name
from ontobuild.model.labels import normalize_label
from tests.support import edge_cases
from tests.support.zoo import make_zoo

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:rdflib")

ZOO = Namespace("https://example.org/taxonomy/animal#")
OB = Namespace("urn:ontobuild:vocabulary#")
SUFFIXES = ["ttl", "rdf", "jsonld", "nt"]


def export_and_parse(directory, taxonomy, suffix="ttl", **options):
    export(taxonomy, directory / f"out.{suffix}", **options)
    return Graph().parse(directory / f"out.{suffix}")


def normalize_triples(graph):
    """The triples, with each axiom's blank node replaced by the ends of its link."""
    ends = (OWL.annotatedSource, OWL.annotatedTarget)
    return {
        (tuple(graph.value(s, end) for end in ends) if isinstance(s, BNode) else s, p, o)
        for s, p, o in graph
    }


def find_axiom(graph, term, parent):
    candidates = graph.subjects(OWL.annotatedSource, ZOO[term])
    (node,) = (node for node in candidates if (node, OWL.annotatedTarget, ZOO[parent]) in graph)
    return node


@pytest.mark.parametrize("vocabulary", ["skos", "owl"])
@pytest.mark.parametrize("suffix", SUFFIXES)
def test_every_syntax_holds_the_same_graph(tmp_path, suffix, vocabulary):
    for taxonomy in edge_cases.make_curated_zoo(), edge_cases.make_flat_taxonomy(edge_cases.LABELS):
        written = export_and_parse(tmp_path, taxonomy, suffix, vocabulary=vocabulary)
        assert normalize_triples(written) == normalize_triples(
            to_rdflib(taxonomy, vocabulary=vocabulary)
        )


@settings(max_examples=15)
@given(
    st.lists(st.text(min_size=1, max_size=6), min_size=1, max_size=3, unique_by=normalize_label),
    st.text(),
    st.text(max_size=8),
)
def test_no_text_breaks_a_syntax(tmp_path_factory, labels, sentence, path):
    taxonomy = edge_cases.make_flat_taxonomy(
        labels, sentence, [f"https://example.org/{path}", f"http://{path}"]
    )
    expected = to_rdflib(taxonomy)
    assert len(set(expected.subjects(RDF.type, SKOS.Concept))) == len(labels) + 1
    for suffix in SUFFIXES:
        assert normalize_triples(
            export_and_parse(tmp_path_factory.getbasetemp(), taxonomy, suffix)
        ) == normalize_triples(expected)


@given(st.lists(st.text(" _%2F/.#+a", max_size=4), unique=True))
def test_distinct_labels_get_distinct_names(labels):
    assert len(set(map(encode_local_name, labels))) == len(labels)


def test_skos_has_a_scheme_and_keeps_the_integrity_conditions():
    graph = to_rdflib(make_zoo())
    (scheme,) = graph.subjects(RDF.type, SKOS.ConceptScheme)
    concepts = set(graph.subjects(RDF.type, SKOS.Concept))
    collections = set(graph.subjects(RDF.type, SKOS.Collection))
    assert list(graph.objects(scheme, SKOS.hasTopConcept)) == [ZOO.animal]
    assert list(graph.subjects(SKOS.topConceptOf, scheme)) == [ZOO.animal]
    assert set(graph.subjects(SKOS.inScheme, scheme)) == concepts | collections
    assert len({scheme, *concepts, *collections}) == 1 + 13 + 1  # S9 and S37: disjoint classes
    broader = set(graph.subject_objects(SKOS.broader))
    assert broader == {(below, above) for above, below in graph.subject_objects(SKOS.narrower)}
    assert (ZOO.lion, ZOO.animal) not in broader
    for concept in concepts:
        assert ZOO.animal in graph.transitive_objects(concept, SKOS.broader)
        assert concept not in graph.objects(concept, SKOS.broader * "+")
    assert graph.value(ZOO.cat, SKOS.altLabel) == Literal("house cat", lang="en")


def test_a_concept_has_one_preferred_label_that_is_no_alternative():
    graph = to_rdflib(edge_cases.make_flat_taxonomy(edge_cases.LABELS))
    for concept in graph.subjects(RDF.type, SKOS.Concept):
        (preferred,) = graph.objects(concept, SKOS.prefLabel)  # S14
        assert preferred not in graph.objects(concept, SKOS.altLabel)  # S13


def test_a_family_is_a_collection():
    graph = to_rdflib(make_zoo())
    (family,) = graph.subjects(RDF.type, SKOS.Collection)
    assert set(graph.objects(family, SKOS.member)) == {ZOO.bird, ZOO.fish, ZOO.mammal}
    assert graph.value(family, SKOS.prefLabel) == Literal("animal by lineage", lang="en")
    assert graph.value(ZOO.predator, OB.facet) == Literal("feeding")


def test_owl_has_classes_and_typed_individuals():
    graph = to_rdflib(make_zoo(), vocabulary="owl")
    assert set(graph.objects(ZOO.cat, RDFS.subClassOf)) == {ZOO.mammal, ZOO.pet, ZOO.predator}
    assert set(graph.objects(ZOO.Dolly, RDF.type)) == {OWL.NamedIndividual, ZOO.sheep}
    assert graph.value(ZOO.Dolly, RDFS.subClassOf) is None
    assert graph.value(ZOO.bird, OB.family) == Literal("animal by lineage")


@pytest.mark.parametrize("vocabulary", ["skos", "owl"])
def test_each_link_is_asserted_and_annotated_with_declared_properties(vocabulary):
    graph = to_rdflib(make_zoo(), vocabulary=vocabulary)
    axioms = list(graph.subjects(RDF.type, OWL.Axiom))
    assert len(axioms) == len(make_zoo().links)
    parts = (OWL.annotatedSource, OWL.annotatedProperty, OWL.annotatedTarget)
    assert all(tuple(graph.value(node, part) for part in parts) in graph for node in axioms)
    for predicate in set(graph.predicates()):
        built_in = str(predicate).startswith((str(RDF), str(RDFS), str(OWL)))
        assert built_in or (predicate, RDF.type, None) in graph
    assert (None, OWL.imports, None) not in graph

    stated = find_axiom(graph, "cat", "predator")
    assert graph.value(stated, OB.confidence).value == Decimal("0.7")
    quotation = graph.value(stated, OB.derivedFrom)
    assert graph.value(quotation, OB.sentence) == Literal("The cat is a predator, says entry 0.")
    assert graph.value(quotation, OB.quotedFrom) == ZOO["source/notes.pdf"]
    assert graph.value(quotation, OB.page).value == 3
    assert "head word" in graph.value(find_axiom(graph, "big_cat", "cat"), OB.inferred)
    implied = find_axiom(graph, "lion", "animal")
    assert graph.value(implied, OWL.annotatedProperty) == OB.impliedParent
    assert graph.value(implied, OB.snippet) is not None


@pytest.mark.parametrize("vocabulary", ["skos", "owl"])
def test_decisions_show_as_a_persons(vocabulary):
    graph = to_rdflib(edge_cases.make_curated_zoo(), vocabulary=vocabulary)
    added = find_axiom(graph, "sheep", "pet")
    assert graph.value(added, OB.attributedTo) == OB.person
    assert graph.value(added, OB.inferred) is None
    assert graph.value(find_axiom(graph, "sheep", "mammal"), OB.attributedTo) is None
    assert set(map(str, graph.objects(ZOO.whale, SKOS.changeNote))) == {
        "A person rejected the link from whale to fish.",
        "A person renamed whale to cetacean.",
    }
    assert str(graph.value(ZOO.animal, SKOS.changeNote)) == "A person rejected the term eagle."
    assert len(list(graph.objects(None, OB.decision))) == 6


def test_no_local_path_or_password_gets_out():
    graph = to_rdflib(edge_cases.make_flat_taxonomy(["C"]))
    assert set(map(str, graph.objects(None, OB.quotedFrom))) == {
        "https://example.org/a%20b%7Cc?q=%7Bx%7D&r=100%25",
        "https://example.org/wiki/Café_(film)",
        *(
            f"https://example.org/taxonomy/language#source/my%20notes/{n}.txt%231"
            for n in (2, 3, 4)
        ),
    }
    text = graph.serialize(format="nt")
    assert "secret" not in text
    assert "/home/" not in text


@pytest.mark.parametrize(
    ("base", "cat"),
    [
        ("http://zoo.example/", "http://zoo.example/cat"),
        ("http://zoo.example/terms#", "http://zoo.example/terms#cat"),
        ("http://zoo.example/terms", "http://zoo.example/terms#cat"),
        ("urn:zoo:", "urn:zoo:cat"),
    ],
)
def test_terms_are_named_under_the_base(tmp_path, base, cat):
    graph = export_and_parse(tmp_path, make_zoo(), "rdf", base_iri=base)
    assert graph.value(URIRef(cat), SKOS.prefLabel) == Literal("cat", lang="en")


def test_bytes_are_the_same_from_run_to_run(project, tmp_path):
    script = (
        "import sys; from ontobuild.api.exporting import export\n"
        "for file in sys.argv[2:]: export(sys.argv[1], file, min_confidence=0.5)"
    )
    runs = []
    for seed in "12":
        files = [tmp_path / f"{seed}.{suffix}" for suffix in (*SUFFIXES, "owl", "csv")]
        environment = os.environ | {"PYTHONHASHSEED": seed}
        subprocess.run([sys.executable, "-c", script, project, *files], env=environment, check=True)
        runs.append([file.read_bytes() for file in files])
    assert runs[0] == runs[1]


def test_networkx_gets_edges_from_terms_to_parents(project):
    graph = to_networkx(project)
    assert set(graph.successors("cat")) == {"mammal", "pet", "predator"}
    assert graph.edges["cat", "mammal"]["weight"] == len(graph.edges["cat", "mammal"]["evidence"])
    assert graph.nodes["Dolly"]["role"] == "individual"
    assert not graph.has_edge("lion", "animal")
    assert to_networkx(project, implied=True).edges["lion", "animal"]["confidence"] == 0.99


def test_a_host_with_a_no_break_space_is_not_an_iri(tmp_path):
    graph = export_and_parse(
        tmp_path, edge_cases.make_flat_taxonomy(["C"], urls=["http://a\xa0b/"]), "nt"
    )
    (source,) = set(graph.objects(None, OB.quotedFrom))
    assert "#source/" in source
