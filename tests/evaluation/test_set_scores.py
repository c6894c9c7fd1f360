"""Set scores against manually computed values, from gold data in every format."""

import gzip
import json

import pytest
import rdflib

from ontobuild.api.evaluation import score_taxonomy
from ontobuild.api.exporting import export
from ontobuild.evaluation.gold import read_gold
from ontobuild.evaluation.set_scores import Accuracy, Overlap
from ontobuild.model.errors import InputError
from ontobuild.storage.project import persistence
from tests.support.projects import make_taxonomy
from tests.support.zoo import make_zoo

LINKS = [
    ("mammal", "animal"),
    ("cat", "mammal"),
    ("lion", "cat"),
    ("whale", "mammal"),
    ("sea cow", "mammal"),
]
PREFIXES = """
@prefix : <http://example.org/> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
"""
SKOS = """
:1 a skos:Concept; skos:prefLabel "Tier"@de, "Animal"@en-GB; skos:narrower :2 .
:2 skos:prefLabel "mammal"; rdfs:label "class Mammalia" .
:cat skos:broader :2; skos:related :whale .
:lion skos:broader :cat .
:whale skos:broader :2 .
:sea_cow skos:broader :2 .
"""
OWL = """
:Animal a owl:Class; rdfs:subClassOf owl:Thing .
:Mammal rdfs:subClassOf :Animal, [ a owl:Restriction; owl:onProperty :has; owl:hasValue :fur ] .
:C1 rdfs:subClassOf :Mammal; rdfs:label "cat"@en, "chat"@fr .
:Lion a owl:NamedIndividual, :C1 .
:Whale rdfs:subClassOf :Mammal .
:SeaCow rdfs:subClassOf :Mammal .
"""


def format_links(layout):
    return "".join(layout.format(*link, n=n) + "\n" for n, link in enumerate(LINKS))


def read_links(path):
    ontology = read_gold(path).ontology
    links = {tuple(ontology.labels[concept].lower() for concept in link) for link in ontology.links}
    assert {label.lower() for label in ontology.labels.values()} == set().union(*links)
    return links


@pytest.fixture
def write(tmp_path):
    def write_file(name, text, encoding="utf-8"):
        (tmp_path / name).write_text(text, encoding)
        return tmp_path / name

    return write_file


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("gold.taxo", format_links("{n}\t{0}\t{1}")),
        ("gold.tsv", "Made on Monday\n" + format_links("{n}.0\t{0}\t{1}")),
        ("gold.tsv", format_links("{0}\t{1}")),
        ("gold.csv", format_links("{0},{1}")),
        ("gold.csv", "Our links\n\n" + format_links("{0},{1}")),
        ("gold.csv", "term,parent,confidence\n" + format_links("{0},{1},0.5") + "animal,,\n"),
        ("gold.csv", "Our links;\n\nHypernym;Hyponym\n" + format_links("{1};{0}").upper()),
        ("gold.csv", "Term,Broader term\n" + format_links("{0},{1}")),
        ("gold.csv", "skos:prefLabel,skos:broader,Note\n" + format_links("{0},{1},seen")),
        ("gold.csv", "Term,Narrower terms\n" + format_links("{1},{0}")),
        ("gold.csv", "Category,Subcategory\n" + format_links("{1},{0}")),
        ("gold.csv", "Class name,Parent class,Note\n" + format_links("{0},{1},seen")),
        ("gold.tsv", "word1\tword2\tlabel\n" + format_links("{0}\t{1}\tTrue") + "a\tb\tFalse"),
        ("gold.ttl", PREFIXES + SKOS),
        ("gold.owl", PREFIXES + OWL),
    ],
)
def test_every_form_gives_the_same_links(write, name, text):
    assert read_links(write(name, text)) == set(LINKS)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize(
    ("suffix", "syntax"),
    [("owl", "xml"), ("RDF", "pretty-xml"), ("nt", "nt"), ("jsonld", "json-ld"), ("n3", "n3")],
)
def test_any_rdf_syntax_is_read(write, suffix, syntax):
    text = rdflib.Graph().parse(data=PREFIXES + OWL).serialize(format=syntax)
    assert read_links(write(f"gold.{suffix}", text, "utf-16")) == set(LINKS)
    assert read_links(write("gold.txt", text)) == set(LINKS)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("gold.txt", "lion\ncats, big and small\nsea cow\n"),
        ("gold.tsv", "lion\t12\ncats, big and small\t3\nsea cow\t7\n"),
        ("gold.terms", "1\tlion\n2\tcats, big and small\n3\tsea cow\n"),
        ("gold.csv", 'term,note\nlion,roars\n"cats, big and small",purr\nsea cow,swims\n'),
    ],
)
def test_a_term_list_has_no_links(write, name, text):
    ontology = read_gold(write(name, text)).ontology
    assert list(ontology.labels) == ["lion", "cats, big and small", "sea cow"]
    assert not ontology.links


def test_terms_links_and_ancestors(write):
    scores = score_taxonomy(make_zoo(), write("gold.tsv", format_links("{0}\t{1}")))
    assert scores.terms == Overlap(4 / 12, 4 / 5, 8 / 17, 12, 5, 4)
    # The zoo has a big cat between lion and cat, so that link is only an ancestor.
    assert scores.links == Overlap(3 / 16, 3 / 5, 6 / 21, 16, 5, 3)
    assert scores.ancestors == Overlap(8 / 31, 8 / 10, 16 / 41, 31, 10, 8)
    assert scores.shared_ancestors == Overlap(1, 1, 1, 8, 8, 8)


def test_head_noun_accuracy_accumulates_by_iteration(write):
    scores = score_taxonomy(make_zoo(), write("gold.txt", "Lions\nwild cat\nbald eagle\nyak\n"))
    assert scores.by_iteration == (
        Accuracy(1, 7, 2 / 7),  # lion, cat
        Accuracy(2, 11, 4 / 11),  # big cat, eagle
        Accuracy(3, 12, 4 / 12),
    )
    assert (scores.terms.shared, scores.links, scores.ancestors) == (1, None, None)


def test_alternative_labels_match_on_both_sides(write):
    text = PREFIXES + ':house_cat skos:broader :x . :x skos:altLabel "Mammals" .'
    assert score_taxonomy(make_zoo(), write("gold.ttl", text)).links.recall == 1


def test_reversed_gold_links_log_a_warning(write, caplog):
    score_taxonomy(make_zoo(), write("gold.csv", format_links("{0},{1}")))
    assert not caplog.text
    score_taxonomy(make_zoo(), write("gold.csv", format_links("{1},{0}")))
    assert "reversed" in caplog.text


def test_entities_may_nest_but_expansion_is_limited(write):
    def make_ontology(levels):
        nested = "".join(f'<!ENTITY e{n + 1} "' + f"&e{n};" * 10 + '">' for n in range(levels))
        return f"""<!DOCTYPE RDF [<!ENTITY e0 "x">{nested}]>
            <rdf:RDF xmlns:rdf="{rdflib.RDF}" xmlns:owl="{rdflib.OWL}">
            <owl:Class rdf:about="http://example.org/&e{levels};"/></rdf:RDF>"""

    labels = read_gold(write("gold.owl", make_ontology(1))).ontology.labels
    assert list(labels.values()) == ["x" * 10]
    with pytest.raises(InputError, match="amplification"):
        read_gold(write("gold.owl", make_ontology(8)))


def test_a_cycle_in_the_gold_data_is_scored(write):
    scores = score_taxonomy(make_zoo(), write("gold.csv", "cat,pet\npet,cat\n"))
    assert (scores.ancestors.gold, scores.ancestors.shared) == (2, 1)


@pytest.mark.parametrize("suffix", ["csv", "ttl", "owl", "jsonld", "nt"])
def test_a_taxonomy_matches_its_own_export(tmp_path, suffix):
    export(make_zoo(), tmp_path / f"zoo.{suffix}")
    scores = score_taxonomy(make_zoo(), tmp_path / f"zoo.{suffix}")
    assert (scores.terms.f1, scores.links.f1, scores.ancestors.f1) == (1, 1, 1)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("gold.ttl", "lion is a cat", "not valid Turtle"),
        ("gold.ttl", PREFIXES + ":a :b :c .", "no terms"),
        ("gold.jsonld", '{"@context": "context.jsonld", "@id": "a"}', "remote JSON-LD context"),
        ("gold.csv", format_links("{0},{1}") + "a,b,c\n", "found 3"),
        ("gold.txt", "", "gold.txt"),
    ],
)
def test_bad_gold_data_is_refused(write, name, text, message):
    with pytest.raises(InputError, match=message):
        score_taxonomy(make_zoo(), write(name, text))


def test_the_command_prints_tables_or_json(run, write, tmp_path):
    persistence.save(make_zoo(), tmp_path / "zoo.db")
    command = (
        "evaluate",
        write("gold.taxo", format_links("{n}\t{0}\t{1}")),
        "-p",
        tmp_path / "zoo.db",
    )
    table = [line.split() for line in run(*command).stdout.splitlines()]
    assert ["links", "0.188", "0.600", "0.286", "16", "5", "3"] in table
    assert json.loads(run(*command, "--json").stdout)["terms"]["recall"] == 0.8
    assert "missing.txt" in run("evaluate", "missing.txt", *command[2:], status=2).stderr


def test_a_links_csv_matches_its_own_taxonomy_despite_formula_escapes(tmp_path):
    taxonomy = make_taxonomy(("+ sign", "animal", 0.9), ("cat", "animal", 0.9))
    export(taxonomy, tmp_path / "links.csv")
    assert score_taxonomy(taxonomy, tmp_path / "links.csv").links.f1 == 1


@pytest.mark.parametrize(
    ("name", "text"), [("gold.ttl.gz", PREFIXES + SKOS), ("gold.csv.gz", format_links("{0},{1}"))]
)
def test_compressed_gold_data_is_read(save, name, text):
    assert read_links(save(name, gzip.compress(text.encode()))) == set(LINKS)


def test_skos_xl_labels_and_iso_25964_links_are_read(write):
    text = """
        @prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
        :c1 xl:prefLabel :l1; <http://purl.org/iso25964/skos-thes#broaderGeneric> :bird .
        :l1 xl:literalForm "heron"@en ."""
    assert read_links(write("gold.ttl", PREFIXES + text)) == {("heron", "bird")}


def test_deprecated_concepts_are_not_gold(write):
    text = PREFIXES + OWL + ":Beast rdfs:subClassOf :Animal; owl:deprecated true ."
    assert read_links(write("gold.ttl", text)) == set(LINKS)


@pytest.mark.parametrize("name", ["gold.{}", "gold.{}.gz", "gold.owl", "gold.txt", "gold.csv"])
@pytest.mark.parametrize(
    ("suffix", "syntax", "text"),
    [
        ("ofn", "OWL Functional Syntax", "# birds\nOntology(<urn:z>\nSubClassOf(:Heron :Bird))"),
        ("omn", "OWL Manchester Syntax", "Prefix: : <urn:z#>\nClass: Heron\n  SubClassOf: Bird"),
        ("owx", "OWL/XML", '<?xml version="1.0"?>\n<!-- z -->\n<Ontology xmlns="urn:owl"/>'),
    ],
)
def test_other_ontology_syntaxes_are_refused_by_name(save, name, suffix, syntax, text):
    content = gzip.compress(text.encode()) if name.endswith("gz") else text
    with pytest.raises(InputError, match=f"is in {syntax}, which is not supported"):
        read_gold(save(name.format(suffix), content))
