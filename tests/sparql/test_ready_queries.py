import pytest
from rdflib import Literal

from ontobuild.api.conversions import to_rdflib
from ontobuild.api.querying import sparql
from ontobuild.sparql.ready_queries import load_ready_queries
from tests.support import edge_cases
from tests.support.zoo import make_zoo

ZOO = make_zoo()


def get_column(result, column):
    return [row[result.columns.index(column)] for row in result]


@pytest.mark.parametrize("term", ["cat", "CAT", "Cats", "house cat", ["cat"], {"term": "cat"}])
def test_ancestors_accepts_any_form_of_a_term(term):
    result = sparql(ZOO, "ancestors", term)
    assert get_column(result, "ancestor") == ["animal", "mammal", "pet", "predator"]


def test_descendants_include_individuals():
    result = sparql(ZOO, "descendants", "mammal")
    assert get_column(result, "descendant") == ["Dolly", "big cat", "cat", "lion", "sheep", "whale"]


def test_common_ancestors():
    result = sparql(ZOO, "common_ancestors", ["lion", "eagle"])
    assert get_column(result, "ancestor") == ["animal", "predator"]


def test_multi_parent():
    assert sparql(ZOO, "multi-parent").rows == [
        ("cat", 3, "mammal; pet; predator"),
        ("eagle", 2, "bird; predator"),
        ("whale", 2, "fish; mammal"),
    ]


def test_weakest_links():
    result = sparql(ZOO, "weakest-links")
    assert result.rows[:2] == [
        ("whale", "fish", 0.4, 1, "text"),
        ("lion", "big cat", 0.6, 1, "text"),
    ]
    assert len(result) == len(ZOO.direct_links)


def test_evidence_of_stated_inferred_and_implied_links(project):
    stated = sparql(project, "evidence", ["cat", "mammal"])
    assert get_column(stated, "sentence") == [
        f"The cat is a mammal, says entry {n}." for n in (0, 1)
    ]
    assert get_column(stated, "page") == [None, 3]
    inferred = sparql(project, "evidence", ["big cat", "cat"])
    assert get_column(inferred, "reason") == ['its head word is "cat"']
    assert get_column(inferred, "sentence") == [None]
    assert get_column(sparql(project, "evidence", ["lion", "animal"]), "confidence") == [0.99]


def test_families():
    assert get_column(sparql(ZOO, "families"), "member") == ["bird", "fish", "mammal"]


def test_decisions():
    result = sparql(edge_cases.make_curated_zoo(), "decisions")
    assert result.rows[0] == ("reject link", "whale", "fish", "2026-05-04T10:00:00Z")
    assert len(result) == 6


@pytest.mark.parametrize("name", load_ready_queries())
def test_each_query_also_runs_in_rdflib_on_the_skos_export(name):
    taxonomy, ready = edge_cases.make_curated_zoo(), load_ready_queries()[name]
    arguments = dict(zip(ready.parameters, ["cat", "mammal"], strict=False))
    bindings = {key: Literal(value, lang="en") for key, value in arguments.items()}
    rdflib_rows = to_rdflib(taxonomy).query(ready.text, initBindings=bindings)
    assert len(rdflib_rows) == len(sparql(taxonomy, name, arguments)) > 0


def test_a_term_is_a_value_and_never_query_text():
    labels = (*edge_cases.LABELS, '" } UNION { ?s ?p ?ancestor } #')
    taxonomy = edge_cases.make_flat_taxonomy(labels, urls=())
    for label in labels:
        assert sparql(taxonomy, "ancestors", label).rows == [(label, "language")]


def test_a_users_own_query_takes_terms_too(run, project, tmp_path):
    file = tmp_path / "role.rq"
    file.write_text("SELECT $name ?role { ?t skos:prefLabel $name ; ob:role ?role }")
    result = run("sparql", file, "name=dolly", "-p", project, "--format", "csv")
    assert result.stdout == "name,role\nDolly,individual\n"
    assert len(sparql(project, file)) == len(ZOO.terms)


def test_the_command_lists_them(run):
    lines = run("sparql").stdout.splitlines()
    assert [line.split()[0] for line in lines[1:]] == list(load_ready_queries())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["ancestors", "mamal"], 'no term "mamal". Did you mean "mammal"'),
        (["ancestors"], "needs a term for each of: term."),
        (["ancestors", "big", "cat"], "quote a term of several words"),
        (["evidence", "term=cat", "above=pet"], "each of: term, parent."),
        (["multi-parent", "cat"], "takes no terms"),
        (["ancestor"], "The ready ones are ancestors,"),
        (["no such file.rq"], "not a query, a readable file"),
    ],
)
def test_a_mistake_gets_a_message(run, project, arguments, message):
    assert message in run("sparql", *arguments, "-p", project, status=2).stderr


def test_a_project_in_place_of_the_query_is_named_as_the_mistake(run, project):
    assert "Name a project with --project" in run("sparql", project, status=2).stderr
