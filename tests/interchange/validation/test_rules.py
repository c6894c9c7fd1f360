"""The SKOS conditions, ROBOT's rules, and the `validate` command."""

import json

import pytest
from msgspec.structs import replace

from ontobuild.api import curation
from ontobuild.api.validation import validate_taxonomy
from ontobuild.model.publication import Metadata
from tests.support import edge_cases
from tests.support.faulty_ontologies import DIET, EX, OBO, ROBOT_FAULTS, import_text, import_zoo
from tests.support.zoo import make_zoo

THESAURUS = """
:scheme a skos:ConceptScheme .
:animal a skos:Concept ; skos:prefLabel "animal"@en, "animal"@fr ; skos:topConceptOf :scheme .
:pet a skos:Concept ; skos:prefLabel "pet"@en ; skos:broader :animal .
:mammal a skos:Concept ; skos:prefLabel "mammal"@en ; skos:broader :animal .
:cat a skos:Concept ; skos:prefLabel "cat"@en ; skos:altLabel "cat"@ro ; skos:broader :mammal ;
    skos:related :pet ; skos:exactMatch <urn:other:cat> ; skos:broadMatch <urn:other:felid> .
"""
SKOS_FAULTS = [
    ("skos_class_overlap", ":cat skos:inScheme :pet .", "pet"),
    ("skos_class_overlap", ":pet skos:member :cat .", "pet"),
    ("skos_label_overlap", ':cat skos:hiddenLabel "cat"@ro .', "cat"),
    ("skos_label_overlap", ':cat skosxl:altLabel [ skosxl:literalForm "cat"@en ] .', "cat"),
    ("skos_multiple_preferred_labels", ':cat skos:prefLabel "house cat"@en .', "cat"),
    ("skos_related_ancestor", ":animal skos:related :cat .", "cat"),
    ("skos_mapping_conflict", "<urn:other:felid> skos:exactMatch <urn:other:cat> .", "cat"),
]


def summarize_errors(project):
    errors = validate_taxonomy(project).errors
    return {(error.rule, error.iri.removeprefix(EX), error.imported) for error in errors}


@pytest.mark.parametrize("taxonomy", [make_zoo(), edge_cases.make_curated_zoo()])
def test_a_learned_taxonomy_lacks_only_metadata(taxonomy):
    report = validate_taxonomy(taxonomy)
    assert "missing_ontology_license" in {finding.rule for finding in report.findings}
    assert (report.errors, report.consistency) == ([], "trivial")
    metadata = Metadata(title="Zoo", description="Animals.", license="https://example.org/licence")
    assert validate_taxonomy(replace(taxonomy, metadata=metadata)).findings == ()


def test_two_terms_with_one_definition_are_errors(project):
    for term in ("cat", "lion"):
        curation.define(project, term, "A feline.")
    errors = validate_taxonomy(project).errors
    assert [(error.rule, error.term, error.imported) for error in errors] == [
        ("duplicate_definition", "cat", False),
        ("duplicate_definition", "lion", False),
    ]


def test_valid_imports_have_no_findings(tmp_path):
    translated = import_zoo(tmp_path, ':cat rdfs:label "chat"@fr .')
    assert validate_taxonomy(translated).findings == ()
    assert validate_taxonomy(import_text(tmp_path, THESAURUS, "skos.ttl")).findings == ()


@pytest.mark.parametrize(("rule", "triples", "concept"), SKOS_FAULTS)
def test_each_skos_condition_is_checked(tmp_path, rule, triples, concept):
    assert summarize_errors(import_text(tmp_path, THESAURUS + triples)) == {(rule, concept, True)}


def test_all_of_robots_rules_are_checked(tmp_path):
    project = import_zoo(tmp_path, *(triples for triples, _ in ROBOT_FAULTS.values()))
    expected = {(rule, name, True) for rule, (_, names) in ROBOT_FAULTS.items() for name in names}
    assert {error for error in summarize_errors(project) if error[0] in ROBOT_FAULTS} == expected


def test_a_link_between_related_concepts_is_the_projects_error(tmp_path):
    project = import_text(tmp_path, THESAURUS)
    curation.accept(project, "cat", "pet")
    assert summarize_errors(project) == {("skos_related_ancestor", "cat", False)}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("zoo.obo", OBO.replace("disjoint_from: ZOO:3\n", "").replace("suckler", "obsolete yak")),
        ("zoo.csv", "term,parent\nwhale,animal\nobsolete yak,animal\n"),
    ],
)
def test_the_projects_errors_come_before_the_imported_ones(tmp_path, name, text):
    project = import_text(tmp_path, text, name)
    curation.rename(project, "whale", "obsolete whale")
    errors = validate_taxonomy(project).errors
    assert [(error.rule, error.term, error.imported) for error in errors] == [
        ("misused_obsolete_label", "obsolete whale", False),
        ("misused_obsolete_label", "obsolete yak", True),
    ]


def test_rejecting_a_class_that_a_restriction_uses_is_the_projects_error(tmp_path):
    project = import_zoo(tmp_path, DIET.replace("; owl:disjointWith :animal", ""))
    curation.reject(project, "trout")
    assert summarize_errors(project) == {("deprecated_class_reference", "trout", False)}
    assert 'a restriction on "cat" uses it' in validate_taxonomy(project).errors[0].message


def test_axioms_that_are_not_read_are_reported(tmp_path):
    (finding,) = validate_taxonomy(import_zoo(tmp_path, ":zoo owl:imports :plants .")).findings
    assert (finding.severity, finding.rule) == ("warning", "unread_axioms")
    assert f"{EX}plants" in finding.message


def test_the_exit_status_tells_errors_from_warnings_and_mistakes(tmp_path, project, run):
    assert "warning missing_ontology_license" in run("validate", "-p", project).output
    faulty = import_zoo(tmp_path, ROBOT_FAULTS["misused_replaced_by"][0], name="faulty.ttl")
    assert run("validate", "-p", faulty, status=1).output.splitlines()[:2] == [
        "Already in the imported file:",
        f'  error misused_replaced_by "shark" <{EX}shark>',
    ]
    (finding,) = json.loads(run("validate", "--json", "-p", faulty, status=1).output)["findings"]
    assert (finding["severity"], finding["term"], finding["imported"]) == ("error", "shark", True)
    assert run("validate", "--ignore-imported", "-p", faulty).output.startswith("0 errors")
    assert "missing.db" in run("validate", "-p", tmp_path / "missing.db", status=2).output
    assert "--timeout must be" in run("validate", "-p", project, "--timeout", 0, status=2).output


def test_the_text_report_limits_the_findings_of_a_rule(tmp_path, run):
    unlabelled = (f":fish{index} a owl:Class ; rdfs:subClassOf :fish ." for index in range(25))
    output = run("validate", "-p", import_zoo(tmp_path, *unlabelled), status=1).output
    assert output.count("error missing_label") == 10
    assert "and 15 more of missing_label" in output
    assert "25 errors (25 already in the imported file)" in output
