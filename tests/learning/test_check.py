"""`check` on the sample corpus."""

import csv
import io
import json

import pytest

import ontobuild
from tests.learning.test_build import CORPUS


def test_a_stated_pair_outranks_its_reverse_a_sibling_and_an_unrelated_term():
    pairs = [("frog", "amphibian"), ("amphibian", "frog"), ("frog", "toad"), ("frog", "plough")]
    stated, *negatives = ontobuild.check_pairs(pairs, CORPUS)
    assert stated.evidence
    assert max(link.confidence for link in negatives) < stated.confidence


@pytest.mark.parametrize("embeddings", [True, False])
def test_an_unstated_pair_is_graded_and_marked_as_inferred(embeddings):
    implied, unrelated = ontobuild.check_pairs(
        [("toad", "vertebrate"), ("toad", "insect")], CORPUS, embeddings=embeddings
    )
    assert implied.confidence > unrelated.confidence
    assert not implied.evidence
    assert implied.inferred


@pytest.mark.parametrize(
    ("term", "parent", "named"),
    [
        ("bananas", "animal", '"bananas"'),
        ("frog", "gizmo", '"gizmo"'),
        ("quantum frog", "frog", '"quantum frog"'),
        ("xyzzy", "gizmo", '"xyzzy" or "gizmo"'),
    ],
)
def test_an_unattested_label_gets_confidence_zero_and_a_reason(term, parent, named):
    result = ontobuild.check(term, parent, CORPUS, embeddings=False)
    (link,) = ontobuild.check_pairs([(term, parent)], CORPUS, embeddings=False)
    assert result.confidence == link.confidence == 0
    assert result.inferred == link.inferred
    assert f"no is-a statement found in the corpus has {named} as" in result.inferred


def test_the_command_says_why_the_confidence_is_zero(run):
    lines = run("check", "banana", "animal", "--corpus", CORPUS).stdout.splitlines()
    assert lines[0] == "banana is a kind of animal: confidence 0.00"
    assert lines[1].startswith("  no evidence: ")


def test_nothing_is_a_kind_of_itself():
    assert ontobuild.check("Frogs", "frog", CORPUS).confidence == 0


def test_the_command_prints_the_score_components(run):
    text = run("check", "frogs", "amphibians", "--corpus", CORPUS).stdout
    assert text.startswith("frog is a kind of amphibian: confidence ")
    assert "validity" in text
    assert "termness of amphibian" in text
    result = json.loads(run("check", "frog", "amphibian", "--corpus", CORPUS, "--json").stdout)
    assert 0 < result["confidence"] <= 1
    assert result["weight"] == len(result["evidence"]) > 0


def test_a_file_of_pairs_keeps_its_order_and_spelling(run, tmp_path):
    (tmp_path / "pairs.csv").write_text(
        "term;parent\nFrogs;Amphibians\nzzyzx;qwerty\nFrogs;Amphibians\n"
    )
    output = run("check", "--pairs", tmp_path / "pairs.csv", "--corpus", CORPUS).stdout
    rows = list(csv.DictReader(io.StringIO(output)))
    assert [row["term"] for row in rows] == ["Frogs", "zzyzx", "Frogs"]
    assert float(rows[0]["confidence"]) > float(rows[1]["confidence"]) == 0
    assert [bool(row["inferred"]) for row in rows] == [False, True, False]


@pytest.mark.parametrize("arguments", [[], ["frog"], ["frog", "animal", "--pairs", "pairs.csv"]])
def test_it_needs_one_pair_or_one_file(run, arguments):
    assert "TERM and PARENT" in run("check", *arguments, "--corpus", CORPUS, status=2).stderr
