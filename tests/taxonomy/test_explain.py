"""`read_explanation`."""

import json

import pytest

from ontobuild.storage.project import editing
from ontobuild.storage.project.inspection import read_explanation
from ontobuild.storage.project.persistence import load, save
from tests.support.projects import make_taxonomy
from tests.support.zoo import GUIDE


@pytest.fixture
def run_explain(project, run):
    return lambda *typed, status=0: run("explain", *typed, "-p", project, status=status).output


def test_a_term_shows_its_parents_with_sentences_and_sources(run_explain):
    assert run_explain("House Cats").startswith("""\
cat  (confidence 0.97, learned in round 1)
  Id: cat
  Also called: house cat
  Path: cat > mammal > animal
  Children: big cat

cat > mammal  (confidence 0.95, weight 2)
  "The cat is a mammal, says entry 0."
      [is a] Field guide, https://example.org/guide
  "The cat is a mammal, says entry 1."
      [is a] Keeper's notes, notes.pdf, page 3

cat > pet  (confidence 0.90, weight 1)
""")


def test_implied_and_inferred_links_give_their_reason(run_explain):
    assert 'Implied by lion > big cat > cat > mammal > animal\n  "The lion is' in run_explain(
        "lion"
    )
    assert 'Inferred: its head word is "cat"' in run_explain("big cat")


def test_a_parent_narrows_it_to_one_link_or_one_chain(run_explain):
    assert "mammal" not in run_explain("cat", "pets")
    links = json.loads(run_explain("Dolly", "mammal", "--json"))["links"]
    assert [(link["term"], len(link["evidence"])) for link in links] == [("Dolly", 1), ("sheep", 1)]


def test_unrelated_terms_are_an_error_with_advice(run_explain):
    assert "Its parents are: bird, predator" in run_explain("eagle", "fish", status=2)
    assert "reverse holds: cat > mammal" in run_explain("mammal", "cat", status=2)


def test_a_left_out_term_says_why(run_explain):
    assert run_explain("Species") == "species was left out: it is broader than animal\n"


def test_decisions_are_shown_across_a_rename(project, run_explain):
    editing.reject_term_or_link(project, "whale", "fish")
    editing.rename_term(project, "whale", "cetacean")
    editing.accept_link(project, "cetacean", "mammal")
    assert "weight 1, accepted by a person" in run_explain("cetacean")
    assert "rejected whale > fish" in run_explain("cetacean", "fish")
    assert "accepted" not in run_explain("cetacean", "fish")
    assert "a person renamed it to cetacean" in run_explain("whales")


def test_a_file_and_a_taxonomy_in_memory_agree(project):
    editing.merge_terms(project, "sheep", "whale")
    editing.reject_term_or_link(project, "bird")
    taxonomy = load(project)
    for label in (*(term.label for term in taxonomy.terms), "bird", "sheep", "species"):
        assert read_explanation(project, label) == read_explanation(taxonomy, label)


def test_case_is_folded_beyond_ascii(project):
    save(make_taxonomy(("Großer Émeu", "animal", 0.9)), project)
    assert read_explanation(project, "GROSSER-éMEU").label == "Großer Émeu"


def test_long_evidence_is_cut_unless_asked_for(project, run_explain):
    save(make_taxonomy(("cat", "animal", 0.9, *[GUIDE] * 5)), project)
    assert run_explain("cat").endswith("... and 2 more\n")
    assert (
        run_explain("cat", "--all").count("[is a]")
        == run_explain("cat", "animal").count("[is a]")
        == 5
    )
