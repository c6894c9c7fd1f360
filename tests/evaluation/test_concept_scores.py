"""Scores by concept, against WordNet, a glossary and labelled pairs, computed manually."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import asdict, replace
from sklearn.metrics import average_precision_score

from ontobuild import InputError, score_taxonomy
from ontobuild.evaluation.label_index import LabelIndex
from ontobuild.evaluation.pair_scores import compute_average_precision
from ontobuild.evaluation.set_scores import compare_exact_links
from ontobuild.evaluation.wordnet import WordNet, score_against_wordnet
from ontobuild.storage.project import persistence
from tests.support.projects import make_taxonomy

ONTOLOGY = """
@prefix : <http://example.org/obo/> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
:Z_0 skos:prefLabel "organism" .
:Z_1 skos:prefLabel "metazoan"; skos:broader :Z_0 .
:Z_2 skos:prefLabel "bird"; skos:broader :Z_1 .
:Z_3 skos:prefLabel "owl"; skos:broader :Z_2 .
:Z_4 skos:prefLabel "barn owl"; skos:altLabel "screech owl"; skos:broader :Z_3 .
:Z_5 skos:prefLabel "fish"; skos:broader :Z_1 .
:Z_6 skos:prefLabel "pike"; skos:altLabel "jack"; skos:broader :Z_5 .
:Z_7 skos:prefLabel "carp"; skos:broader :Z_5 .
:Z_8 skos:prefLabel "oak"; skos:altLabel "jack"; skos:broader :Z_0 .
"""
# "owl" occurs only within "barn owl", and "pike" only twice.
TEXT = "Barn owls are birds, and the carp's a fish. Oaks grow. " * 3 + "A pike is a pike."


@pytest.fixture
def taxonomy():
    learned = make_taxonomy(
        *(("bird", "animal", 0.9), ("barn owl", "bird", 0.95), ("screech owl", "bird", 0.95)),
        *(("pike", "bird", 0.45), ("oak", "animal", 0.9), ("fish", "animal", 0.9)),
    )
    alt_labels = {"fish": ("carp",), "pike": ("jack",)}
    terms = (replace(term, alt_labels=alt_labels.get(term.label, ())) for term in learned.terms)
    return replace(learned, terms=tuple(terms))


@pytest.mark.parametrize("root", ["Z:1", "Z_1", "http://example.org/obo/Z_1", "Metazoans"])
def test_concept_scores_use_the_subtree_and_the_attested_concepts(taxonomy, save, root):
    gold, corpus = save("gold.ttl", ONTOLOGY), save("text.txt", TEXT)
    scores = score_taxonomy(taxonomy, gold, gold_root=root, corpus=corpus)
    assert asdict(scores.concepts) == pytest.approx(
        {
            "concept_count": 6,
            "attested_count": 4,  # barn owl, bird, carp, fish
            "matched_count": 4,  # bird, barn owl, pike, fish
            "match_rate": 5 / 6,
            "recall": 3 / 4,
            "duplicate_rate": 1 / 5,
            "wrong_merge_rate": 1 / 2,
            "unplaced_rate": 2 / 6,
            "ancestor_precision": 1 / 2,
            "ancestor_recall": 1 / 2,
            "ancestor_f1": 1 / 2,
            "correct_ancestors": 1,
            "calibration_gap": (2 * 0.05 + 0.45) / 3,
        }
    )
    assert (scores.terms.gold, scores.links.gold, scores.links.shared) == (6, 6, 2)


def test_without_options_every_gold_concept_counts(taxonomy, save):
    scores = score_taxonomy(taxonomy, save("gold.ttl", ONTOLOGY)).concepts
    assert (scores.attested_count, scores.matched_count, scores.wrong_merge_rate) == (9, 5, 1)


@pytest.mark.parametrize(
    ("root", "message"),
    [("Z:9", "no identifier or label"), ("carp", "no descendants"), ("jack", "matches 2 concepts")],
)
def test_an_invalid_gold_root_is_refused(taxonomy, save, root, message):
    with pytest.raises(InputError, match=message):
        score_taxonomy(taxonomy, save("gold.ttl", ONTOLOGY), gold_root=root)


def test_a_corpus_that_attests_nothing_is_refused(taxonomy, save):
    with pytest.raises(InputError, match="recall is undefined"):
        score_taxonomy(taxonomy, save("gold.ttl", ONTOLOGY), corpus=save("a.txt", "It rains."))


def test_preferred_labels_win_and_short_acronyms_are_not_counted():
    index = LabelIndex(
        [("1", "ALL"), ("2", "cold"), ("3", "cold sore")], [("3", "cold"), ("1", "x"), ("2", "x")]
    )
    assert list(map(index.find_concept, ["all", "Colds", "x", "α"])) == ["1", "2", None, None]
    assert index.count_occurrences(["All cold-sores, a cold", "sore"]) == {"2": 1, "3": 1}


def test_the_command_prints_concept_scores_and_names_its_options(run, taxonomy, save, tmp_path):
    persistence.save(taxonomy, tmp_path / "a.db")
    command = "evaluate", save("gold.ttl", ONTOLOGY), "-p", tmp_path / "a.db", "--root"
    options = "Z:1", "--corpus", save("text.txt", TEXT)
    assert ["recall", "0.750"] in map(str.split, run(*command, *options).stdout.splitlines())
    assert json.loads(run(*command, *options, "--json").stdout)["concepts"]["recall"] == 0.75
    assert '--root "Z:9"' in run(*command, "Z:9", status=2).stderr


def test_a_glossary_entry_matches_by_any_spelling_without_spaces(taxonomy, save):
    glossary = save("glossary.tsv", "BarnOwls\nEsox\tJack\nheron\tegret\n\ncrane\n")
    assert score_taxonomy(taxonomy, glossary, glossary=True).glossary_recall == 2 / 4


def test_labelled_pairs_are_ranked_by_path_confidence(taxonomy, save):
    # The scores are 0.95, 0.855, 0.45 and 0.
    pairs = "barn owl,bird,True\nbarn owl,animal,True\npike,bird,False\npike,fish,True\n"
    scores = score_taxonomy(taxonomy, save("pairs.csv", "word1,word2,label\n" + pairs))
    assert scores.average_precision == pytest.approx((1 + 1 + 3 / 4) / 3)
    assert scores.links.gold == 3


@given(st.lists(st.tuples(st.sampled_from([0.0, 0.3, 0.6, 1.0]), st.booleans())))
def test_average_precision_equals_scikit_learns(predictions):
    scores, labels = zip(*predictions, (0.5, True), strict=True)
    actual = compute_average_precision(zip(scores, labels, strict=True))
    assert actual == pytest.approx(average_precision_score(labels, scores))


def test_exact_links_ignore_case_but_not_plurals(taxonomy):
    assert compare_exact_links(taxonomy, [("Pike", "Bird"), ("birds", "animal")]).shared == 1


@pytest.fixture
def wordnet_directory(save):
    synsets = [
        "1 05 n 01 animal 0 001 ~ 2 n 0000",
        "2 05 n 01 bird 0 001 @ 1 n 0000",
        "3 05 n 02 barn_owl 0 Tyto_alba 0 002 #m 6 n 0000 @i 2 n 0000",
        "4 05 n 01 pike 0 001 @ 1 n 0000",
        "5 06 n 01 pike 1 000",
        "6 20 n 01 oak 0 000",
    ]
    lemmas = {"animal": "1", "bird": "2", "barn_owl": "3", "pike": "5 4", "oak": "6"}
    save("dict/data.noun", "  1 licence\n" + "".join(f"{line} | a gloss\n" for line in synsets))
    index = "".join(f"{k} n {len(v.split())} 1 @ 1 0 {v}  \n" for k, v in lemmas.items())
    return save("dict/index.noun", index).parent


def test_wordnet_confirms_a_term_in_any_sense(taxonomy, wordnet_directory):
    assert asdict(score_taxonomy(taxonomy, wordnet_directory).wordnet) == pytest.approx(
        {
            "term_count": 6,
            "confirmed_count": 3,
            "precision": 3 / 4,
            "unknown_rate": 2 / 6,
            "judged_link_count": 2,
            "link_precision": 1 / 2,
            "placed_rate": 1 / 3,
            "multi_parent_rate": 0,
            "calibration_gap": (0.05 + 0.45) / 2,
        }
    )
    wordnet = WordNet(wordnet_directory)
    assert score_against_wordnet(taxonomy, wordnet, {"1"}, {"bird"}).judged_link_count == 0
    with pytest.raises(InputError, match='2 noun senses of "pike"'):
        score_taxonomy(taxonomy, wordnet_directory, gold_root="pike#3")
    with pytest.raises(InputError, match="without WordNet"):
        score_taxonomy(taxonomy, wordnet_directory.parent)
