"""Exports of imported files, before and after decisions. The ontologies are model-written."""

import csv

import fastobo
import pytest
from rdflib import OWL, RDF, RDFS, SKOS, BNode, Graph, Literal, Namespace
from rdflib.compare import isomorphic

import ontobuild
from ontobuild.api.conversions import to_networkx, to_owlready2, to_rdflib
from ontobuild.api.exporting import export, set_metadata
from ontobuild.api.importing import import_ontology
from ontobuild.api.querying import sparql
from ontobuild.model.errors import InputError
from tests.support.zoo import make_zoo

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:rdflib")

EX = Namespace("https://example.org/v/")
OBO = Namespace("http://purl.obolibrary.org/obo/")
PREFIXES = f"""
@prefix : <{EX}> . @prefix owl: <{OWL}> . @prefix rdfs: <{RDFS}> . @prefix skos: <{SKOS}> .
@prefix obo: <{OBO}> . @prefix oio: <http://www.geneontology.org/formats/oboInOwl#> .
@prefix dct: <http://purl.org/dc/terms/> . @prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
"""
# One statement group a line, so that a test can state its expected file as replacements.
ONTOLOGY = """
: a owl:Ontology ; dct:title "Boats" ; dct:creator "Yard A", "Yard B" ; owl:imports <urn:other> .
:has a owl:ObjectProperty ; rdfs:label "has part" .
:boat a owl:Class ; rdfs:label "boat" .
:mast a owl:Class ; rdfs:label "mast" .
:sailer a owl:Class ; rdfs:label "sailer" ; rdfs:subClassOf :boat .
:racer a owl:Class ; rdfs:label "racer" ; rdfs:subClassOf :boat .
:sloop a owl:Class ; rdfs:label "sloop" ; oio:hasExactSynonym "one-master" ; rdfs:subClassOf :sailer .
:sloop obo:IAO_0000115 "A boat  with one mast." .
:sloop rdfs:subClassOf [ a owl:Restriction ; owl:onProperty :has ; owl:someValuesFrom :mast ] .
:sloop rdfs:subClassOf :racer . [] a owl:Axiom ; owl:annotatedSource :sloop ; owl:annotatedProperty rdfs:subClassOf ; owl:annotatedTarget :racer ; rdfs:comment "disputed" .
[] a owl:Axiom ; owl:annotatedSource :sloop ; owl:annotatedProperty rdfs:label ; owl:annotatedTarget "sloop" ; rdfs:comment "Dutch" .
:yawl a owl:Class ; rdfs:label "yawl" ; rdfs:subClassOf :racer .
:yawl owl:equivalentClass [ owl:intersectionOf ( :sailer [ owl:onProperty :has ; owl:someValuesFrom :mast ] ) ] .
:raft a owl:Class ; rdfs:label "obsolete raft" ; owl:deprecated true .
"""  # noqa: E501
THESAURUS = """
:scheme a skos:ConceptScheme ; skos:hasTopConcept :boot, :mast .
:boot a skos:Concept ; skos:prefLabel "Boot"@de ; skos:narrower :jolle, :kanu .
:mast a skos:Concept ; skos:prefLabel "Mast"@de .
:jolle a skos:Concept ; xl:prefLabel :name ; skos:broader :boot . :name xl:literalForm "Jolle"@de .
:kanu a skos:Concept ; skos:prefLabel "Kanu"@de, "Kanu"@sv ; skos:broader :boot .
"""
OBO_FILE = """format-version: 1.2
ontology: boats
remark: kept

[Term]
id: B:1
name: boat

[Term]
id: B:2
name: sailer
is_a: B:1 ! boat
relationship: has B:5

[Term]
id: B:3
name: racer
is_a: B:1 ! boat

[Term]
id: B:4
name: sloop
def: "A \\"small\\" boat." [ISBN:1]
synonym: "one-master" EXACT []
synonym: "cutter" RELATED []
is_a: B:2 {source="ISBN:1"} ! sailer
is_a: B:3 ! racer

[Term]
id: B:5
name: mast

[Typedef]
id: has
name: has part
"""


@pytest.fixture
def import_text(tmp_path):
    def save_import(text, name="source.ttl"):
        (path := tmp_path / name).write_text(PREFIXES * name.endswith(".ttl") + text, "utf-8")
        import_ontology(path, project := tmp_path / "imported.db")
        return project

    return save_import


def parse_turtle(text):
    return Graph().parse(data=PREFIXES + text, format="turtle")


def export_graph(project, name="out.ttl", **options):
    """Return the export without change notes, and without declarations of standard properties."""
    export(project, path := project.with_name(name), **options)
    graph = Graph().parse(path)
    graph.remove((None, SKOS.changeNote, None))
    for kind in (OWL.AnnotationProperty, OWL.ObjectProperty):
        for subject in set(graph.subjects(RDF.type, kind)) - {EX.has}:
            graph.remove((subject, None, None))
    return graph


def export_obo(project, **options):
    export(project, path := project.with_name("out.obo"), **options)
    assert len(fastobo.load(str(path)))
    return path.read_text("utf-8")


def remove_line(text, fragment):
    (line,) = (line for line in text.splitlines(keepends=True) if fragment in line)
    return text.replace(line, "")


@pytest.mark.parametrize("suffix", ["ttl", "rdf", "nt", "jsonld"])
@pytest.mark.parametrize("text", [ONTOLOGY, THESAURUS], ids=["owl", "skos"])
def test_an_untouched_import_comes_back_exactly(import_text, tmp_path, text, suffix):
    export(import_text(text), path := tmp_path / f"out.{suffix}")
    assert isomorphic(Graph().parse(path), parse_turtle(text))


@pytest.mark.parametrize(
    ("decide", "expected"),
    [
        (lambda p: ontobuild.reject(p, "sloop", "racer"), remove_line(ONTOLOGY, "disputed")),
        (lambda p: ontobuild.reject(p, "yawl", "sailer"), remove_line(ONTOLOGY, "intersectionOf")),
        (
            lambda p: ontobuild.define(p, "sloop", "New."),
            ONTOLOGY.replace("A boat  with one mast.", "New."),
        ),
        (
            lambda p: ontobuild.remove_synonym(p, "sloop", "one-master"),
            ONTOLOGY.replace('oio:hasExactSynonym "one-master" ;', ""),
        ),
        (
            lambda p: ontobuild.add_synonym(p, "boat", "craft"),
            ONTOLOGY + ':boat oio:hasExactSynonym "craft" .',
        ),
        (
            lambda p: ontobuild.rename(p, "sloop", "knockabout"),
            ONTOLOGY.replace('"sloop"', '"knockabout"'),
        ),
        (
            lambda p: ontobuild.reject(p, "yawl"),
            remove_line(ONTOLOGY, "intersectionOf").replace(
                '"yawl" ; rdfs:subClassOf :racer', '"obsolete yawl" ; owl:deprecated true'
            ),
        ),
        (lambda p: set_metadata(p, title="Ships"), ONTOLOGY.replace('"Boats"', '"Ships"@en')),
    ],
    ids=["link", "genus", "define", "synonym", "add", "rename", "term", "title"],
)
def test_a_decision_changes_only_its_own_triples(import_text, decide, expected):
    decide(project := import_text(ONTOLOGY))
    actual = export_graph(project)
    assert isomorphic(actual, parse_turtle(expected)), actual.serialize()


def test_a_merge_deprecates_a_class_and_moves_its_axioms(import_text):
    ontobuild.merge(project := import_text(ONTOLOGY), "sloop", "yawl")
    graph = export_graph(project)
    assert graph.value(EX.sloop, OWL.deprecated) == Literal(True)
    assert graph.value(EX.sloop, OBO.IAO_0100001) == EX.yawl
    assert (EX.sloop, RDFS.subClassOf, None) not in graph
    (restriction,) = (n for n in graph.objects(EX.yawl, RDFS.subClassOf) if isinstance(n, BNode))
    assert graph.value(restriction, OWL.someValuesFrom) == EX.mast


def test_a_class_becomes_an_individual(import_text):
    ontobuild.retype(project := import_text(ONTOLOGY), "sloop", named=True)
    graph = export_graph(project)
    types = {node for node in graph.objects(EX.sloop, RDF.type) if not isinstance(node, BNode)}
    assert types == {OWL.NamedIndividual, EX.sailer, EX.racer}
    assert (EX.sloop, RDFS.subClassOf, None) not in graph


def test_a_thesaurus_is_edited_in_its_own_language_and_style(import_text):
    project = import_text(THESAURUS)
    ontobuild.rename(project, "Jolle", "Dingi")
    ontobuild.rename(project, "Kanu", "Kajak")
    ontobuild.add(project, "Floß", "Boot")
    ontobuild.accept(project, "Mast", "Boot")
    graph = export_graph(project)
    assert [*graph.objects(EX.name, None)] == [Literal("Dingi", lang="de")]
    assert set(graph.objects(EX.kanu, SKOS.prefLabel)) == {
        Literal("Kajak", lang="de"),
        Literal("Kanu", lang="sv"),
    }
    raft = graph.value(None, SKOS.prefLabel, Literal("Floß", lang="de"))
    assert (EX.boot, SKOS.narrower, raft) in graph
    assert graph.value(raft, SKOS.inScheme) == EX.scheme
    assert [*graph.objects(EX.scheme, SKOS.hasTopConcept)] == [EX.boot]


def test_an_obo_file_keeps_every_clause_that_no_decision_changed(import_text):
    project = import_text(OBO_FILE, "source.obo")
    assert export_obo(project) == OBO_FILE
    ontobuild.reject(project, "sloop", "racer")
    ontobuild.define(project, "sloop", "New.")
    ontobuild.remove_synonym(project, "sloop", "one-master")
    expected = remove_line(remove_line(OBO_FILE, "small"), "one-master")
    assert export_obo(project) == expected.replace("is_a: B:3 ! racer", 'def: "New." []')


def test_an_obo_file_takes_renames_merges_and_new_terms(import_text, tmp_path):
    project = import_text(OBO_FILE, "source.obo")
    ontobuild.merge(project, "sailer", "racer")
    ontobuild.rename(project, "boat", "vessel!")
    ontobuild.add(project, "dinghy", "vessel!")
    set_metadata(project, version="2", license="https://example.org/licence")
    text = export_obo(project)
    assert "name: obsolete sailer\nis_obsolete: true\nreplaced_by: B:3\n" in text
    assert "relationship: has B:5" in text.partition("id: B:3")[2]
    before, after = ontobuild.load(project), import_ontology(tmp_path / "out.obo")
    assert after.metadata == before.metadata
    assert set(to_networkx(after).edges) == set(to_networkx(before).edges)


@pytest.mark.parametrize("name", ["out.owl", "out.skos.ttl", "out.obo"])
@pytest.mark.parametrize(
    ("text", "source"),
    [
        (ONTOLOGY, "a.ttl"),
        (THESAURUS, "a.ttl"),
        (OBO_FILE, "a.obo"),
        ("term,parent\nsloop,boat\nmizzen,mast\n", "a.csv"),
    ],
    ids=["owl", "skos", "obo", "table"],
)
def test_any_import_converts_to_any_vocabulary(import_text, tmp_path, text, source, name):
    written = export(import_text(text, source), tmp_path / name)
    converted = import_ontology(tmp_path / name)
    pairs = {(link.term, link.parent) for link in converted.links if link.parent != converted.root}
    assert pairs == {(link.term, link.parent) for link in written.links}
    assert len(converted.terms) - 1 == len(written.terms)  # each source has two top concepts


@pytest.mark.parametrize(
    ("text", "source"),
    [(ONTOLOGY, "a.ttl"), (OBO_FILE, "a.obo"), ("term,parent\nsloop,boat\n", "a.csv")],
    ids=["owl", "obo", "table"],
)
def test_additions_are_only_what_the_import_lacks(import_text, tmp_path, text, source):
    project = import_text(text, source)
    ontobuild.add(project, "dinghy", "boat")
    ontobuild.add_synonym(project, "sloop", "knockabout")
    graph = export_graph(project, "out.owl", additions_only=True)
    assert len([*graph.subject_objects(RDFS.subClassOf)]) == 1
    texts = {str(value) for value in graph.objects() if isinstance(value, Literal)}
    assert {"dinghy", "knockabout"} <= texts
    assert texts.isdisjoint({"sloop", "boat", "one-master"})
    obo = export_obo(project, additions_only=True)
    terms = obo.partition("[Typedef]")[0]
    assert [terms.count(tag) for tag in ("name:", "is_a:", "synonym:")] == [1, 1, 1]
    export(project, tmp_path / "out.csv", additions_only=True)
    rows = csv.DictReader((tmp_path / "out.csv").read_text("utf-8").splitlines())
    assert [(row["term"], row["parent"]) for row in rows] == [("dinghy", "boat")]


def test_additions_need_an_import(tmp_path):
    with pytest.raises(InputError, match="was not imported"):
        export(make_zoo(), tmp_path / "out.ttl", additions_only=True)


def test_sparql_sees_the_original_triples_and_the_decisions(import_text):
    project = import_text(ONTOLOGY)
    parts = """SELECT ?part { ?class rdfs:label "sloop" ; rdfs:subClassOf [
        owl:onProperty/rdfs:label "has part" ; owl:someValuesFrom/rdfs:label ?part ] }"""
    assert sparql(project, parts).rows == [("mast",)]
    assert sparql(project, "evidence", ["sloop", "racer"]).rows[0][3] == "import"
    ontobuild.reject(project, "sloop", "racer")
    assert [row[1] for row in sparql(project, "ancestors", "sloop")] == ["boat", "sailer"]
    assert not sparql(project, f"ASK {{ <{EX.sloop}> ?p <{EX.racer}> }}")


def test_conversions_omit_the_virtual_root_and_fetch_no_import(import_text):
    project = import_text(ONTOLOGY)
    assert set(to_networkx(project)) == {"boat", "mast", "racer", "sailer", "sloop", "yawl"}
    assert isomorphic(to_rdflib(project), parse_turtle(ONTOLOGY))
    world = to_owlready2(project).world
    assert world[str(EX.has)].some(world[str(EX.mast)]) in world[str(EX.sloop)].is_a


def test_a_base_iri_that_gives_a_term_an_imported_iri_is_refused(import_text, tmp_path):
    project = import_text(ONTOLOGY)
    ontobuild.set_metadata(project, base_iri="urn:mine:")
    ontobuild.add(project, "has", "boat")
    assert (EX.has, RDF.type, OWL.Class) not in export_graph(project)
    with pytest.raises(InputError, match=f"IRI {EX.has}, which the imported file"):
        export_graph(project, base_iri=str(EX))
