"""`organize` on the sample corpus."""

import pytest

import ontobuild
from tests.learning.test_build import CORPUS
from tests.support.projects import get_parents

TERMS = [
    "Animals",
    "Reptiles",
    "snakes",
    "Python",
    "Sea Snakes",
    "Amphibians",
    "FROG",
    "frogs",
    "quokka",
]


def test_it_keeps_the_spelling_and_lists_the_terms_without_evidence():
    taxonomy = ontobuild.organize(TERMS, "animal", CORPUS)
    assert taxonomy.root == "Animals"
    assert get_parents(taxonomy, "Python") == get_parents(taxonomy, "Sea Snakes") == {"snakes"}
    assert get_parents(taxonomy, "snakes") == {"Reptiles"}
    assert get_parents(taxonomy, "FROG") == {"Amphibians"}
    assert [entry.label for entry in taxonomy.left_out] == ["quokka"]
    kept = {label for term in taxonomy.terms for label in (term.label, *term.alt_labels)}
    assert kept == set(TERMS) - {"quokka"}
    assert all(bool(link.evidence) != bool(link.inferred) for link in taxonomy.links)


def test_the_command_reads_a_column_and_adds_the_root(run, tmp_path):
    rows = "".join(f"{number};{term};checked\n" for number, term in enumerate(TERMS[1:]))
    (tmp_path / "list.csv").write_text(f"id;beast;state\n{rows}", encoding="utf-16")
    project = tmp_path / "zoo.db"
    output = run(
        "organize",
        tmp_path / "list.csv",
        "--column",
        "beast",
        "--root",
        "animals",
        "--corpus",
        CORPUS,
        "-p",
        project,
    ).stdout
    assert "  quokka\n" in output
    assert get_parents(ontobuild.load(project), "Reptiles") == {"animal"}


def test_a_chain_through_an_unlisted_term_links_a_term():
    assert get_parents(
        ontobuild.organize(["lion", "mammal", "frog"], "animal", CORPUS), "frog"
    ) == {"animal"}


def test_a_list_with_no_evidence_at_all_is_a_failure():
    with pytest.raises(ontobuild.NothingLearnedError, match="No evidence"):
        ontobuild.organize(["quark", "lepton"], "particle", CORPUS)
