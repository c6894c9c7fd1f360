"""The default method on the sample corpus, through the API and the command line."""

import os
import subprocess
import sys
from pathlib import Path

import networkx as nx
import pytest

import ontobuild
from ontobuild.ingest.chunks import read_corpus
from ontobuild.model.labels import normalize_label
from tests.support.projects import get_labels, get_parents

CORPUS = Path(__file__).parents[2] / "examples" / "corpus"


def get_ancestors(taxonomy, term):
    return nx.descendants(nx.DiGraph((link.term, link.parent) for link in taxonomy.links), term)


@pytest.fixture(scope="module")
def animals(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ONTOBUILD_CACHE", str(tmp_path_factory.mktemp("cache")))
        return ontobuild.build("animal", "lion", CORPUS)


def test_terms_are_under_their_most_specific_parents(animals):
    assert "big cat" in get_parents(animals, "lion")
    assert "vertebrate" in get_parents(animals, "mammal")
    assert {"mammal", "vertebrate"} <= get_ancestors(animals, "cat")
    assert len(animals.terms) > 80


@pytest.mark.xfail(strict=True, reason="One list under a role scores below the link threshold.")
def test_a_category_is_learned_from_its_members(animals):
    assert "herbivore" in get_ancestors(animals, "zebra")


def test_a_role_of_some_members_is_not_inherited(animals):
    assert "pet" not in get_ancestors(animals, "lion")


def test_a_closed_compound_falls_under_its_head(animals):
    assert "bird" in get_ancestors(animals, "seabird")


@pytest.mark.parametrize(
    ("term", "stated_parent", "misleading_word"),
    [
        ("guinea pig", "rodent", "pig"),
        ("ladybird", "beetle", "bird"),
        ("jellyfish", "invertebrate", "fish"),
        ("leopard seal", "seal", "leopard"),
    ],
)
def test_a_statement_overrides_a_misleading_name(animals, term, stated_parent, misleading_word):
    ancestors = get_ancestors(animals, term)
    assert stated_parent in ancestors
    assert misleading_word not in ancestors


def test_terms_of_other_roots_are_excluded(animals):
    assert get_labels(animals).isdisjoint(
        {"oak", "plant", "wheat", "plough", "tool", "small mammal"}
    )


def test_every_term_reaches_the_root_without_cycles(animals):
    graph = nx.DiGraph((link.term, link.parent) for link in animals.direct_links)
    assert nx.is_directed_acyclic_graph(graph)
    assert nx.ancestors(graph, "animal") == get_labels(animals) - {"animal"}


def test_every_link_has_sentences_or_a_reason(animals):
    for link in animals.links:
        assert 0 < link.confidence <= 1
        assert link.weight == len(link.evidence)
        assert bool(link.evidence) != bool(link.inferred)


def test_implied_links_keep_their_evidence(animals):
    implied = [link for link in animals.links if not link.direct]
    assert implied
    assert all(link.evidence for link in implied)


def test_evidence_spans_match_the_labels(animals):
    texts = {
        document.origin: document.text for document in read_corpus(ontobuild.Corpus((str(CORPUS),)))
    }
    for link in animals.links:
        for evidence in link.evidence:
            assert texts[evidence.origin].startswith(evidence.sentence, evidence.offset)
            assert (
                normalize_label(evidence.sentence[slice(*evidence.term_span)])[0]
                == normalize_label(link.term)[0]
            )
            assert normalize_label(link.parent).split()[-1][:3] in normalize_label(
                evidence.sentence[slice(*evidence.parent_span)]
            )


def test_case_and_number_of_root_and_seed_make_no_difference(animals):
    assert ontobuild.build("ANIMALS", ["Lions", "lion"], CORPUS) == animals


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"seeds": ["cat", "frog"]},
        pytest.param(
            {"seeds": "lion", "embeddings": False},
            marks=pytest.mark.xfail(
                strict=True, reason="Text alone finds two thirds of the terms."
            ),
        ),
    ],
)
def test_other_seeds_and_settings_give_similar_terms(animals, options):
    other = get_labels(ontobuild.build("animal", corpus=CORPUS, **options))
    assert len(other & get_labels(animals)) > 0.75 * len(other | get_labels(animals))


def test_without_embeddings_a_definition_under_a_member_is_enough():
    labels = get_labels(ontobuild.build("animal", "lion", CORPUS, embeddings=False))
    assert {"termite", "insect"} <= labels
    assert labels.isdisjoint({"oak", "wheat", "plough"})


def test_a_seed_that_the_text_lacks_is_kept_and_marked():
    taxonomy = ontobuild.build("animal", ["lion", "quokka"], CORPUS)
    (link,) = (link for link in taxonomy.links if link.term == "quokka")
    assert (link.parent, link.inferred) == ("animal", "it was given as an example")


def test_max_terms_is_the_exclusion_reason_of_every_term_that_it_drops(animals):
    limited = ontobuild.build("animal", "lion", CORPUS, max_terms=20)
    assert 10 < len(limited.terms) <= 21
    assert {"lion", "mammal"} <= get_labels(limited)
    reasons = {entry.label: entry.reason for entry in limited.left_out}
    dropped = get_labels(animals) - get_labels(limited)
    assert len(dropped) > 50
    assert {label for label in dropped if "`max_terms`" not in reasons.get(label, "")} == set()


def test_a_rejected_category_contributes_no_members(tmp_path):
    project = tmp_path / "zoo.db"
    assert "dragonfly" in get_labels(ontobuild.build("animal", "lion", CORPUS, project=project))
    ontobuild.reject(project, "insect")
    assert get_labels(ontobuild.build("animal", "lion", CORPUS, project=project)).isdisjoint(
        {"insect", "dragonfly"}
    )


def test_another_process_gives_the_same_result(animals, tmp_path):
    project = tmp_path / "zoo.db"
    command = [sys.executable, "-m", "ontobuild", "build", "animal", "--seed", "lion"]
    subprocess.run(
        [*command, "--corpus", CORPUS, "-p", project],
        env=os.environ | {"PYTHONHASHSEED": "7"},
        check=True,
        capture_output=True,
    )
    assert ontobuild.load(project) == animals


def test_the_command_reports_top_categories_and_what_a_rebuild_changed(run, tmp_path):
    command = "build", "animal", "--corpus", CORPUS, "-p", tmp_path / "zoo.db"
    first = run(*command, "--seed", "lion", "--max-terms", "30").stdout
    assert first.startswith("top category")
    assert "saved in" in first
    assert "gained" in run(*command, "--seed", "lion").stdout.lower()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["spaceship", "--corpus", CORPUS], 'names no kinds of "spaceship"'),
        (["spaceship", "--seed", "lion", "--corpus", CORPUS], 'names no kinds of "spaceship"'),
        (["animal", "--corpus", CORPUS / "missing"], "missing"),
        (["animal"], "--corpus"),
        (["?", "--corpus", CORPUS], "holds no word"),
        (["a" * 300, "--corpus", CORPUS], "longer than 200"),
        (["animal", "--corpus", CORPUS, "--min-hits", "3"], "needs --method kozareva"),
    ],
)
def test_a_failed_build_names_the_cause_and_writes_nothing(run, tmp_path, arguments, cause):
    assert cause in run("build", *arguments, "-p", tmp_path / "zoo.db", status=2).stderr
    assert not list(tmp_path.iterdir())


def test_another_roots_project_is_replaced_only_when_forced(run, tmp_path):
    arguments = "--corpus", CORPUS, "-p", tmp_path / "zoo.db"
    run("build", "animal", *arguments)
    assert "--force" in run("build", "mammal", *arguments, status=2).stderr
    assert ontobuild.load(tmp_path / "zoo.db").root == "animal"
    run("build", "mammal", *arguments, "--force")
    assert ontobuild.load(tmp_path / "zoo.db").root == "mammal"


def test_without_the_model_the_message_names_the_option_that_works(tmp_path):
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "hub")}
    command = [sys.executable, "-m", "ontobuild", "build", "animal", "--corpus", CORPUS]
    options = {"env": offline, "cwd": tmp_path, "capture_output": True, "text": True}
    failed = subprocess.run(command, **options)
    assert failed.returncode == 2
    assert "--no-embeddings" in failed.stderr
    assert subprocess.run([*command, "--no-embeddings"], **options).returncode == 0
