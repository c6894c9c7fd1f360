"""Importing ontologies and tables. The fixtures are model-written."""

import gzip
import json
import socket
from compression import zstd

import pytest
import rdflib
from hypothesis import given
from hypothesis import strategies as st
from rdflib.compare import isomorphic

from ontobuild.api.evaluation import score_taxonomy
from ontobuild.api.importing import import_ontology
from ontobuild.interchange.importing import build_taxonomy
from ontobuild.interchange.readers import compressed_text
from ontobuild.interchange.readers.source_records import SourceConcept, SourceOntology
from ontobuild.model import blocks
from ontobuild.model.errors import InputError, LimitError, ProjectError
from ontobuild.model.publication import ImportedSource, Metadata
from ontobuild.model.taxonomy import Mapping, Status, Translation
from ontobuild.storage.project import persistence
from ontobuild.taxonomy.normalization import normalize_taxonomy
from tests.support.projects import make_taxonomy

OBO = "http://purl.obolibrary.org/obo/"
PREFIXES = f"""@prefix : <{OBO}> . @prefix owl: <{rdflib.OWL}> . @prefix rdfs: <{rdflib.RDFS}> .
@prefix skos: <{rdflib.SKOS}> . @prefix dct: <{rdflib.DCTERMS}> .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
@prefix iso: <http://purl.org/iso25964/skos-thes#> .
@prefix oio: <http://www.geneontology.org/formats/oboInOwl#> .
"""
BIRDS_OWL = f"""{PREFIXES}
:z.owl a owl:Ontology; dct:title "Birds"; owl:versionInfo "2" .
:Z_1 a owl:Class; rdfs:label "bird"; rdfs:subClassOf owl:Thing .
:Z_2 a owl:Class; rdfs:label "wader"; :IAO_0000115 "A bird that wades."; oio:hasDbXref "Y:9";
    oio:hasExactSynonym "shorebird"; oio:hasRelatedSynonym "stilt";
    owl:equivalentClass [
        owl:intersectionOf (:Z_1 [ owl:onProperty :R_1; owl:someValuesFrom :Y_1 ]) ] .
:Z_3 a owl:Class; rdfs:label "heron"; rdfs:subClassOf :Z_1, :Z_2 .
:Z_4 a owl:Class; rdfs:label "hern"; owl:deprecated true; :IAO_0100001 "Z:3" .
:Z_5 a owl:NamedIndividual, :Z_3; rdfs:label "Old Grey" .
"""
BIRDS_OBO = """format-version: 1.2
ontology: z
data-version: 2
property_value: dc-title "Birds" xsd:string

[Term]
id: Z:1
name: bird
creation_date: last spring
is_a: Z:3 {gci_relation="R:1", gci_filler="Y:1"}

[Term]
id: Z:2
name: wader
def: "A bird that wades." []
exact_synonym: "shorebird" []
synonym: "stilt" []
xref: Y:9
intersection_of: Z:1 ! bird
intersection_of: R:1 Y:1

[Term]
id: Z:3
name: heron
is_a: Z:1
is_a: Z:2

[Term]
id: Z:4
name: hern
is_obsolete: true
replaced_by: Z:3

[Instance]
id: Z:5
name: Old Grey
instance_of: Z:3"""
WADER_META = {
    "definition": {"val": "A bird that wades.", "xrefs": ["Y:2"]},
    "synonyms": [{"pred": "hasExactSynonym", "val": "shorebird"}, {"val": "stilt"}],
    "xrefs": [{"val": "Y:9"}],
}
HERN_META = {"deprecated": True, "basicPropertyValues": [{"pred": "IAO:0100001", "val": "Z:3"}]}
BIRDS_GRAPH = {
    "id": f"{OBO}z.owl",
    "lbl": "Birds",
    "meta": {"version": "2"},
    "nodes": [
        {"id": f"{OBO}Z_1", "lbl": "bird", "type": "CLASS"},
        {"id": "Z:2", "lbl": "wader", "type": "CLASS", "meta": WADER_META},
        {"id": "Z:3", "lbl": "heron", "type": "CLASS"},
        {"id": "Z:4", "lbl": "hern", "type": "CLASS", "meta": HERN_META},
        {"id": "Z:5", "lbl": "Old Grey", "type": "INDIVIDUAL"},
    ],
    "edges": [
        {"sub": "Z:3", "pred": "is_a", "obj": "Z:1"},
        {"sub": "Z:3", "pred": "is_a", "obj": "Z:2"},
        {"sub": "Z:3", "pred": "R:1", "obj": "Y:1"},
        {"sub": "Z:5", "pred": "type", "obj": "Z:3"},
    ],
    "logicalDefinitionAxioms": [{"definedClassId": "Z:2", "genusIds": ["Z:1"]}],
}
RDF_XML = f'<rdf:RDF xmlns:rdf="{rdflib.RDF}" xmlns:owl="{rdflib.OWL}">\n{{}}</rdf:RDF>'


def list_links(taxonomy):
    return [f"{link.term} < {link.parent}" for link in taxonomy.direct_links]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("z.ttl", BIRDS_OWL),
        ("z.owl", rdflib.Graph().parse(data=BIRDS_OWL).serialize(format="xml")),
        ("z.obo", BIRDS_OBO),
        ("z.obo.gz", gzip.compress(BIRDS_OBO.replace("\n", "\r\n").encode())),
        ("z.json", json.dumps({"graphs": [BIRDS_GRAPH]})),
    ],
    ids=lambda value: value if len(value) < 10 else "",
)
def test_every_syntax_gives_the_same_stored_taxonomy(save, tmp_path, name, content):
    import_ontology(save(name, content), tmp_path / "z.db")
    taxonomy = persistence.load(tmp_path / "z.db")
    expected = ["Old Grey < heron", "heron < bird", "heron < wader", "wader < bird"]
    assert list_links(taxonomy) == expected
    assert all(link.asserted for link in taxonomy.links)
    assert [term.label for term in taxonomy.terms if term.named] == ["Old Grey"]
    wader = taxonomy.terms[-1]
    assert (wader.id, wader.definition) == (f"{OBO}Z_2", "A bird that wades.")
    assert (wader.alt_labels, wader.mappings) == (("shorebird",), (Mapping("xref", "Y:9"),))
    assert [(term.label, term.replaced_by) for term in taxonomy.deprecated] == [
        ("hern", f"{OBO}Z_3")
    ]
    assert taxonomy.metadata == Metadata(f"{OBO}z.owl#", "Birds", version="2")


def test_every_triple_is_kept(save):
    content = import_ontology(save("z.ttl", BIRDS_OWL)).imported.content
    stored = rdflib.Graph().parse(data=zstd.decompress(content), format="nt")
    assert isomorphic(stored, rdflib.Graph().parse(data=BIRDS_OWL))


def test_a_thesaurus_with_top_concepts_homonyms_and_other_languages(save):
    text = """:s a skos:ConceptScheme; dct:title "Things" . :Topic rdfs:subClassOf skos:Concept .
    :a xl:prefLabel [ xl:literalForm "bird"@en-GB ]; skos:prefLabel "Vogel"@de; skos:narrower :c .
    :b a :Topic; skos:prefLabel "Maschine"@de, "machine"@fr .
    :c skos:prefLabel "crane"; skos:altLabel "Kranich"@de .
    :d skos:prefLabel "crane"; iso:broaderGeneric :b ."""
    taxonomy = import_ontology(save("a.ttl", PREFIXES + text))
    assert list_links(taxonomy) == [
        *("Maschine < Things", "bird < Things"),
        *("crane (Maschine) < Maschine", "crane (bird) < bird"),
    ]
    terms = {term.label: term for term in taxonomy.terms}
    assert terms["Things"].status is Status.VIRTUAL
    assert terms["bird"].translations == (Translation("de", "Vogel"),)
    assert terms["crane (bird)"].translations == (Translation("de", "Kranich", False),)
    assert taxonomy.imported.vocabulary == "skos"


def test_a_cycle_is_reported_and_its_link_recorded(save, caplog):
    taxonomy = import_ontology(save("a.csv", "term,parent\nb,top\nc,b\nb,c\n"))
    assert list_links(taxonomy) == ["b < top", "c < b"]
    assert [entry.label for entry in taxonomy.left_out] == ["b → c"]
    assert "cycle b → c → b" in caplog.text


@given(
    st.lists(
        st.tuples(st.sampled_from(["a", "A", "b", "a (b)"]), st.sets(st.integers(0, 7))),
        min_size=1,
        max_size=8,
    )
)
def test_any_graph_becomes_a_valid_taxonomy_with_every_concept_and_link(rows):
    concepts = {
        f"urn:{index}": SourceConcept(
            f"urn:{index}", label, [f"urn:{n}" for n in parents if n < len(rows)]
        )
        for index, (label, parents) in enumerate(rows)
    }
    taxonomy = build_taxonomy(SourceOntology(concepts, ImportedSource("a", "owl", b"", {})))
    assert normalize_taxonomy(taxonomy) == taxonomy
    labels = {term.label for term in taxonomy.terms if term.status is Status.IMPORTED}
    assert len(labels) == len(rows)
    link_count = sum(link.parent in labels for link in taxonomy.links) + len(taxonomy.left_out)
    assert link_count == sum(len(concept.parents) for concept in concepts.values())


@pytest.mark.parametrize(
    ("content", "levels"),
    [
        ("Level 1,Level 2,Level 3\nall,fish,other\nall,bird,other\n", ()),
        ("L1;L2;L3\nall;;\n;fish;\n;;other\n;bird;other\n", ()),
        ("Category,Subcategory,Item\nall,fish,other\nall,bird,other\n", ()),
        ("Bin,Aisle,Shop\nother,fish,all\nother,bird,all\n", ("shop", "Aisle", "Bin")),
        (
            "id,term,parent,parent_id\n2,fish,all,1\n3,bird,all,1\n4,other,fish,2\n5,other,,3\n",
            (),
        ),
        ("id,label,parent id\n1,all,\n2,fish,1\n3,bird,All\n4,other,2\n5,other,3\n", ()),
    ],
)
def test_table_layouts_keep_homonyms_apart(save, content, levels):
    assert list_links(import_ontology(save("a.csv", content), levels=levels)) == [
        *("bird < all", "fish < all", "other (bird) < bird", "other (fish) < fish")
    ]


def test_a_table_gives_identifiers_definitions_and_synonyms(save):
    text = "ID,Term,Parent,Definition,Synonyms\nZ:1,CO,gas,An oxide.,fume; smoke\nM_2,Co,gas,,\n"
    oxide, cobalt, gas = import_ontology(save("a.csv", text)).terms
    assert (oxide.id, cobalt.id, gas.id) == (f"{OBO}Z_1", "M_2", "gas")
    assert (oxide.definition, oxide.alt_labels) == ("An oxide.", ("fume", "smoke"))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.ttl", f"{PREFIXES}:a skos:broader ; .", "Turtle: line 6"),
        ("a.obo", "[Term]\nid: Z:1\nisa: Z:2\n", "OBO: line 3"),
        ("a.owl", RDF_XML.format("<owl:Class>\n"), "RDF/XML: line 3"),
        ("a.owl", RDF_XML.format('\n<owl:Class rdf:about="a b"/>\n\n'), "RDF/XML: line 3"),
        ("a.json", '{"graphs": [\n{"nodes": [}]}', "OBO Graphs JSON: line 2"),
        ("a.jsonld", '{"@id": "urn:a",\n,}', "JSON-LD: line 2"),
        ("a.owl", "Prefix(:=<urn:z#>)", "Functional Syntax, which is not supported"),
        ("a.jsonld", '{"urn:p":' * 201 + "1" + "}" * 201, "deeper than the limit"),
        ("a.txt", "heron\nowl\n", "neither an ontology nor a table"),
        ("a.ttl", "<urn:a> <urn:b> <urn:c> .", "no SKOS concepts"),
        ("a.csv", "id,term,parent\n1,a,\n1,b,a\n", "given to both 'a' and 'b'"),
        ("a.csv", "id,term,parent\n1,a,\n2,a,\n3,b,a\n", "matches 2 terms"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(save, name, content, cause):
    with pytest.raises(InputError, match=cause):
        import_ontology(save(name, content))


def test_entities_are_limited_even_if_unused_and_ignored_in_comments(save):
    bomb = '<!ENTITY e0 "x">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(8))
    body = RDF_XML.format('<owl:Class rdf:about="&z;heron"/>')
    with pytest.raises(LimitError, match="entity amplification"):
        import_ontology(save("a.owl", f"<!DOCTYPE r [{bomb}]>{body}"))
    text = f"<!DOCTYPE r [<!-- {bomb} --><!ENTITY z 'urn:zoo:'>]>{body}"
    assert import_ontology(save("a.owl", text)).terms[0].id == "urn:zoo:heron"


def test_nothing_is_fetched(save, caplog):
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/a"
        body = RDF_XML.format('<owl:Class rdf:about="urn:heron"/>')
        import_ontology(save("a.ttl", f"{BIRDS_OWL} :z.owl owl:imports <{url}> ."))
        import_ontology(save("a.obo", f"import: {url}\n{BIRDS_OBO}"))
        import_ontology(save("a.owl", f'<!DOCTYPE r SYSTEM "{url}">{body}'))
        assert caplog.text.count(f"{url} is not fetched") == 2
        for name, text in {
            "b.owl": f'<!DOCTYPE r [<!ENTITY e SYSTEM "{url}">]>{body}',
            "b.jsonld": json.dumps({"@context": url, "@id": "urn:a"}),
        }.items():
            with pytest.raises(InputError, match="never fetched"):
                import_ontology(save(name, text))
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_a_built_project_is_replaced_only_on_request(save, tmp_path, run):
    project, built = tmp_path / "a.db", make_taxonomy(("owl", "animal", 0.9))
    persistence.save(built, project)
    file = save("a.csv", f"term,parent\nheron,{built.root}\n")
    with pytest.raises(ProjectError, match="overwrite"):
        import_ontology(file, project)
    assert "Concepts: 2. Links: 1." in run("import", file, "-p", project, "--force").output
    assert "heron" in run("tree", "-p", project).output


def test_an_import_with_top_concepts_and_homonyms_matches_its_own_file(save):
    file = save("a.csv", "Level 1,Level 2\nbird,crane\nmachine,crane\n")
    scores = score_taxonomy(import_ontology(file), file)
    assert (scores.terms.f1, scores.links.f1, scores.ancestors.f1) == (1, 1, 1)


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(compressed_text, "_DECODING_BLOCK_BYTES", 7)
    monkeypatch.setattr(blocks, "_BLOCK_BYTES", 7)


@pytest.mark.parametrize("syntax", ["ttl", "xml", "obo"])
def test_block_boundaries_do_not_change_the_result(save, request, syntax):
    graph = rdflib.Graph().parse(data=BIRDS_OWL.replace("heron", "héron"))
    text = {
        "ttl": graph.serialize(),
        "xml": graph.serialize(format="xml").replace("\n", "\n<!-- a\ncomment -->\n", 1),
        "obo": '[Term]\nid: Z:1\nname: héron\nexact_synonym: "hern" []\n\n[Instance]\nid: Z:2\n'
        "instance_of: Z:1",
    }[syntax]
    path = save(f"z.{syntax}", text.replace("\n", "\r\n").encode())
    expected = import_ontology(path)
    request.getfixturevalue("small_blocks")
    actual = import_ontology(path)
    assert "héron" in {term.label for term in actual.terms}
    assert (actual.terms, actual.links) == (expected.terms, expected.links)


def test_only_json_is_limited_to_the_size_that_is_parsed_whole(save, monkeypatch):
    monkeypatch.setattr(compressed_text, "DOCUMENT_BYTES", 200)
    path = save("z.ttl", BIRDS_OWL)
    assert import_ontology(path).root == "bird"
    with pytest.raises(LimitError, match="larger than the limit"):
        import_ontology(save("z.jsonld", rdflib.Graph().parse(path).serialize(format="json-ld")))
    monkeypatch.setattr(compressed_text, "MAX_ONTOLOGY_BYTES", 200)
    with pytest.raises(LimitError, match="larger than the limit"):
        import_ontology(path)
