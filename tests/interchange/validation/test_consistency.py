"""Contradictions are found with HermiT, and traced to a link and an axiom."""

import random
import shlex

import pytest
from msgspec.structs import replace

from ontobuild.api import curation
from ontobuild.api.project import load
from ontobuild.api.validation import validate_taxonomy
from ontobuild.interchange.validation.consistency.axioms import Axiom
from ontobuild.interchange.validation.consistency.modules import prune_hierarchy
from ontobuild.model.taxonomy import Link
from ontobuild.taxonomy.normalization import normalize_taxonomy
from tests.support.faulty_ontologies import DIET, DISJOINTNESS, OBO, import_text, import_zoo
from tests.support.programs import require_program


@pytest.fixture(autouse=True)
def require_java():
    require_program("java")


def hide_java(monkeypatch, directory):
    monkeypatch.setenv("PATH", str(directory))
    monkeypatch.delenv("JAVA_HOME", raising=False)


def test_a_wrong_link_is_named_once_and_the_remedy_works(tmp_path, run):
    project = import_zoo(tmp_path, DISJOINTNESS)
    curation.accept(project, "orca", "pet")
    curation.accept(project, "whale", "shark")
    (error,) = validate_taxonomy(project).errors
    assert (error.rule, error.term, error.imported) == ("unsatisfiable_class", "whale", False)
    assert error.links == (("whale", "shark"),)
    assert error.message.startswith(
        'The link "whale" > "shark" (decision 2) breaks the imported axiom '
        '"mammal" DisjointWith "fish", given '
    )
    assert set(error.axioms[1:]) == {'"shark" SubClassOf "fish"', '"whale" SubClassOf "mammal"'}
    run(*shlex.split(error.message.split("`")[-2])[1:], "-p", project)
    report = validate_taxonomy(project)
    assert (report.findings, report.consistency) == ((), "checked")


def test_a_link_above_the_unsatisfiable_class_is_named(tmp_path):
    project = import_zoo(tmp_path, DISJOINTNESS, ":cat rdfs:subClassOf :pet .")
    curation.accept(project, "pet", "fish")
    (error,) = validate_taxonomy(project).errors
    assert (error.term, error.links) == ("cat", (("pet", "fish"),))


def test_a_wrong_link_that_another_implies_is_named_too(tmp_path):
    project = import_zoo(tmp_path, DISJOINTNESS)
    curation.accept(project, "whale", "fish")
    curation.accept(project, "whale", "shark")
    errors = validate_taxonomy(project).errors
    assert {error.links for error in errors} == {(("whale", "fish"),), (("whale", "shark"),)}


def test_a_learned_link_is_distrusted_before_a_decision(tmp_path):
    project = import_zoo(tmp_path, DISJOINTNESS)
    curation.accept(project, "pet", "mammal")
    taxonomy = load(project)
    extended = replace(taxonomy, links=(*taxonomy.links, Link("pet", "trout", 0.8)))
    (error,) = validate_taxonomy(normalize_taxonomy(extended)).errors
    assert error.links == (("pet", "trout"), ("pet", "mammal"))
    assert "(learned, confidence 0.80)" in error.message
    assert "`ontobuild reject pet trout`" in error.message


def test_an_imported_contradiction_does_not_hide_the_projects(tmp_path):
    disjointness = "[] a owl:AllDisjointClasses ; owl:members (:mammal :fish :herbivore) ."
    project = import_zoo(tmp_path, disjointness, ":whale rdfs:subClassOf :fish .")
    curation.accept(project, "cat", "herbivore")
    curation.accept(project, "kitten", "trout")
    errors = validate_taxonomy(project).errors
    assert {(error.term, error.imported) for error in errors} == {
        ("whale", True),
        ("cat", False),
        ("kitten", False),
    }
    assert errors[0].axioms[0] == 'DisjointClasses: ("mammal", "fish", "herbivore")'


def test_the_reasoner_justifies_what_no_path_of_links_shows(tmp_path):
    project = import_zoo(tmp_path, DIET)
    curation.accept(project, "cat", "pet")
    curation.accept(project, "cat", "herbivore")
    (error,) = validate_taxonomy(project).errors
    assert (error.term, error.links) == ("cat", (("cat", "herbivore"),))
    assert error.axioms[0] == '"plant" DisjointWith "animal"'
    assert set(error.axioms[1:]) == {
        '"herbivore" SubClassOf ("eats" only "plant")',
        '"cat" SubClassOf ("eats" some "trout")',
        '"trout" SubClassOf "fish"',
        '"fish" SubClassOf "animal"',
    }


def test_a_class_with_two_justifications_gets_the_imported_one(tmp_path):
    herbivorous_pets = ":pet rdfs:subClassOf :herbivore . :cat rdfs:subClassOf :pet ."
    project = import_zoo(tmp_path, DIET, herbivorous_pets)
    curation.accept(project, "mammal", "herbivore")
    first, second = validate_taxonomy(project).errors
    assert (first.links, first.imported) == ((("mammal", "herbivore"),), False)
    assert (second.links, second.imported) == ((), True)
    assert '"pet" SubClassOf "herbivore"' in second.axioms


@pytest.mark.parametrize(
    "axiom", [DISJOINTNESS, ":fish rdfs:subClassOf [ a owl:Class ; owl:complementOf :mammal ] ."]
)
def test_an_individual_makes_the_ontology_inconsistent(tmp_path, axiom):
    project = import_zoo(tmp_path, axiom)
    curation.add(project, "Nemo", "fish", named=True)
    curation.accept(project, "Nemo", "mammal")
    (error,) = validate_taxonomy(project).errors
    assert (error.rule, error.term) == ("inconsistent_ontology", "Nemo")
    assert error.links == (("Nemo", "mammal"), ("Nemo", "fish"))


def test_the_axioms_of_an_obo_file_are_used(tmp_path):
    project = import_text(tmp_path, OBO, "zoo.obo")
    curation.add(project, "whale shark", "fish")
    curation.accept(project, "whale shark", "whale")
    curation.accept(project, "suckler", "fish")
    errors = {error.term: error for error in validate_taxonomy(project).errors}
    assert errors.keys() == {"whale shark", "suckler"}
    assert errors["whale shark"].links[0] == ("whale shark", "whale")
    assert '"suckles" Domain "mammal"' in errors["suckler"].axioms


def test_a_missing_java_is_an_error_only_if_the_reasoner_is_needed(tmp_path, monkeypatch):
    hide_java(monkeypatch, tmp_path)
    assert validate_taxonomy(import_zoo(tmp_path, name="plain.ttl")).consistency == "trivial"
    project = import_zoo(tmp_path, DISJOINTNESS)
    curation.accept(project, "whale", "fish")
    report = validate_taxonomy(project)
    assert [error.rule for error in report.errors] == ["unsatisfiable_class", "reasoner_failed"]
    assert "Install Java" in report.errors[1].message
    assert report.consistency == "unknown"


def test_a_timeout_is_an_error(tmp_path, run):
    project = import_zoo(tmp_path, DISJOINTNESS)
    output = run("validate", "-p", project, "--timeout", 0.01, status=1).output
    assert "did not finish in 0.01 s. Increase --timeout." in output


def test_an_ontology_that_hermit_refuses_is_an_error(tmp_path):
    non_simple_property = (
        ":eats a owl:ObjectProperty, owl:TransitiveProperty, owl:IrreflexiveProperty ; "
        'rdfs:label "eats" .'
    )
    (error,) = validate_taxonomy(import_zoo(tmp_path, non_simple_property)).errors
    assert error.rule == "reasoner_failed"
    assert "zoo/eats" in error.message


def find_classes_below_both(axioms):
    ancestors = {index: {index} for index in range(30)}
    links = sorted((int(each.subject), int(each.value)) for each in axioms if each.is_link)
    for term, parent in links:
        ancestors[term] |= ancestors[parent]
    return {term for term in ancestors if {3, 4} <= ancestors[term]}


def test_pruning_keeps_the_topmost_unsatisfiable_classes():
    generator = random.Random(0)
    pruned_count = unsatisfiable_count = 0
    for _ in range(100):
        links = {(term, generator.randrange(term)) for term in [*range(1, 30)] * 2}
        axioms = [
            Axiom(str(term), "rdfs:subClassOf", str(parent)) for term, parent in sorted(links)
        ]
        axioms.append(Axiom("3", "owl:disjointWith", "4"))
        unsatisfiable = find_classes_below_both(axioms)
        topmost = unsatisfiable - {term for term, parent in links if parent in unsatisfiable}
        pruned = prune_hierarchy(axioms)
        assert topmost <= find_classes_below_both(pruned)
        pruned_count += len(axioms) - len(pruned)
        unsatisfiable_count += len(topmost)
    assert pruned_count > 3000
    assert unsatisfiable_count > 50
