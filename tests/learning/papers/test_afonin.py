"""Candidates, termness and validity, and the paper's experiment on a small corpus."""

import json
import math

import pytest

from ontobuild.learning.afonin.candidates import (
    count_candidates,
    find_qualifiers,
    get_preceding_words,
)
from ontobuild.learning.afonin.termness import classify_terms, compute_termness, measure_termness
from ontobuild.learning.afonin.validity import Neighbour, compute_validities, measure_pair
from ontobuild.model.documents import Origin
from ontobuild.model.mentions import Mention, PatternKind, Phrase
from ontobuild.sources.protocol import TitleHits
from tests.support.memory import MemorySource

CRIMES = [
    "Murder is a crime.",
    "Theft is a crime.",
    "Burglary is a crime.",
    "Robbery is a serious crime in most countries.",
    "A joke is a crime, said the tyrant.",
    "A joke is a story.",
    "A crime is a wrongful deed.",
    "They studied robbery, murder and other crimes.",
    "We report theft, murder and other crimes.",
    "We report burglary, theft and other crimes.",
    "It covers crimes such as larceny, theft and murder.",
    "Police ignored jokes, puns and other crimes.",
]


def make_mention(sentence, term, parent):
    """An "is a" mention as a literal search would find it, whatever the grammar."""
    phrases = [Phrase(w, sentence.index(w), sentence.index(w) + len(w)) for w in (parent, term)]
    return Mention("is a", PatternKind.COPULA, phrases[0], (phrases[1],), sentence, 0, Origin("a"))


def test_frequent_words_before_the_term_are_qualifiers():
    sentences = [
        "This hotel in Paris is a bargain.",
        "The best hotel in Paris is a palace.",
        "Our flat in Paris is a ruin.",
        "Despite the hotel, Paris is a city.",
    ]
    definitions = [make_mention(s, "Paris", s.split()[-1][:-1]) for s in sentences]
    assert find_qualifiers(definitions, "paris") == {"hotel"}
    assert get_preceding_words(definitions[-1], "paris") == set()


def test_every_subsequence_after_is_a_is_a_candidate():
    found = count_candidates(
        [make_mention("Paris is a huge, often confusing city.", "Paris", "city")], "paris"
    )
    assert next(iter(found)) == "city"
    assert {"huge", "huge city", "confusing city", "often confusing city"} < found.keys()
    assert len(found) == 4 + 6 + 4


def test_termness_weighs_its_four_signals():
    measured = compute_termness("sea lion", 3, 15, TitleHits(1, "Steller sea lion - Wikipedia"))
    assert (measured.nearest_title, measured.title_match) == ("Steller sea lion", 8 / 16)
    balance = math.log(4) / math.log(16)
    importance = math.log(2) / (1 + math.log(2))
    assert measured.score == pytest.approx(0.5 * 0.25 + 0.4 * balance + 0.1 * importance)


def test_termness_puts_the_papers_concepts_above_its_other_phrases():
    def compute_score(match, *logarithms):
        titles, predicate, subject = (round(math.expm1(value)) for value in logarithms)
        nearest = "x" * round(match * 1000)
        return compute_termness("x" * 1000, subject, predicate, TitleHits(titles, nearest)).score

    concepts = [
        compute_score(1, 12.9359, 9.98525, 10.6727),  # bread
        compute_score(1, 6.20859, 8.60594, 7.76472),  # semigroup
        compute_score(0, 5.0876, 7.73456, 5.5835),  # hypernym
        compute_score(0.625, 1.79176, 2.07944, 1.79176),  # hesitation pause
        compute_score(0, 3.43399, 0, 1.94591),  # referential ambiguity
    ]
    others = [
        compute_score(0.428571, 4.39445, 8.73311, 2.89037),  # fantastic destination
        compute_score(0.26087, 5.54126, 2.89037, 0),  # narrow garage
    ]
    assert min(concepts) > max(others)


def test_a_title_passes_whatever_its_last_word_is_taken_for():
    measured = compute_termness("swimming", 0, 0, TitleHits(1, "Swimming (sport)")).score
    assert classify_terms([measured, 1.0, 1.0], [False] * 3) == [True] * 3


def test_a_signal_that_is_unknown_is_not_zero():
    assert compute_termness("bread", 9, 9, None).score == 1
    assert compute_termness("bread", None, None, TitleHits(9, "Bread")).score > 0.9
    assert compute_termness("bread", None, None, None).score is None


def test_only_a_corpus_widens_the_counts_to_other_patterns():
    text = ["We saw waders such as curlews and snipe."]
    assert measure_termness(MemorySource(text), "wader").as_predicate == 1
    assert measure_termness(MemorySource(text, budget=9), "wader").as_predicate == 0


def test_validity_matches_the_closed_form_on_a_small_graph():
    # Murder and theft are neighbours and link to each other. Larceny is not, and links to both.
    # In units of an unlinked node, r = 1 + 0.85 * (r + 1/2), so r = 9.5.
    source = MemorySource([*CRIMES[:2], CRIMES[10]])
    found = compute_validities({"crime": source.all_mentions})
    larceny = found["larceny", "crime"]
    assert larceny.links == (Neighbour("murder", 1, 9.5), Neighbour("theft", 1, 9.5))
    assert (larceny.rank, larceny.neighbours) == (1, 2)
    assert larceny.score == pytest.approx(1 - (1 * 9.5 * 9.5) ** (-1 / 3), abs=1e-6)
    assert found["theft", "crime"].score == pytest.approx(1 - 1 / 9.5, abs=1e-6)


def test_a_node_keeps_its_two_strongest_links():
    more = [
        "It punishes robbery, theft and other crimes.",
        "We saw robbery, burglary, theft and other crimes.",
    ]
    links = measure_pair(MemorySource(CRIMES + more), "robbery", "crime").validity.links
    assert [(link.term, link.lists) for link in links] == [("theft", 2), ("murder", 1)]


def test_one_parents_validities_do_not_depend_on_anothers():
    crimes = MemorySource(CRIMES[:4] + CRIMES[7:]).all_mentions
    pets = MemorySource(["A cat is a pet.", "We keep pets such as dogs and cats."]).all_mentions
    separate = compute_validities({"crime": crimes}) | compute_validities({"pet": pets})
    assert compute_validities({"crime": crimes, "pet": pets}) == separate


@pytest.mark.parametrize("budget", [None, 20])
def test_crimes_score_high_and_joke_scores_zero(budget):
    def get_validity(term):
        return measure_pair(MemorySource(CRIMES, budget=budget), term, "crime").validity.score

    assert min(map(get_validity, ["robbery", "theft", "burglary", "larceny"])) > 0.7
    assert get_validity("joke") == get_validity("banana") == 0


def test_a_repeated_sentence_counts_once():
    assert measure_pair(MemorySource([CRIMES[-1]] * 5), "joke", "crime").validity.score == 0


def test_validity_is_unknown_when_the_queries_run_out():
    checked = measure_pair(MemorySource(CRIMES, budget=0), "robbery", "crime")
    assert checked.validity.score is checked.termness.score is None


@pytest.fixture
def corpus(tmp_path):
    path = tmp_path / "crimes.txt"
    path.write_text("\n\n".join(CRIMES))
    return path


def test_the_command_shows_the_parts_of_each_score(run, corpus):
    lines = run("hypernyms", "Robberies", "--corpus", corpus).stdout.splitlines()
    assert lines[1].startswith("crime ")
    assert "to murder (rank" in lines[1]
    assert any('"T is a *" 1, "* is a T" 5, titles 0' in line for line in lines)


def test_the_command_prints_json(run, corpus):
    found = json.loads(run("hypernyms", "robbery", "--corpus", corpus, "--json").stdout)
    best = found["hypernyms"][0]
    assert best["hypernym"] == "crime"
    assert best["validity"]["score"] > 0.7
    assert best["termness"]["as_predicate"] == 5
    assert "serious" not in {entry["hypernym"] for entry in found["hypernyms"]}


def test_a_term_that_the_text_never_defines_is_refused(run, corpus):
    assert '"banana"' in run("hypernyms", "banana", "--corpus", corpus, status=2).stderr
