"""Builds of general roots, scored against WordNet."""

import csv
from pathlib import Path
from typing import NamedTuple

from benchmarks.data.loaders import load_wordnet
from benchmarks.data.store import DataStore
from ontobuild.evaluation.wordnet import WordNetScores, judge_links, score_against_wordnet
from ontobuild.model.taxonomy import Taxonomy

ROLE_PARENTS = frozenset(
    {
        *("carnivore", "grazer", "herbivore", "insectivore", "omnivore", "scavenger"),
        *("parasite", "pest", "pollinator", "predator", "prey", "vermin"),
        *("domestic animal", "farm animal", "game", "livestock", "pet", "wild animal", "wildlife"),
        *("annual", "crop", "evergreen", "houseplant", "ornamental", "perennial", "weed"),
        *("complication", "delicacy", "ingredient", "snack", "staple"),
    }
)
"""Valid parents under which WordNet lists few terms or none. Links to them are not judged."""


class WordNetRoot(NamedTuple):
    """A row of wordnet_roots.tsv."""

    corpus: str
    root: str
    seed: str
    senses: str
    split: str
    """Is "in-sample" if the shipped classifiers were trained on this root, and else "held-out"."""

    @property
    def name(self) -> str:
        corpus = "" if self.corpus == "wikipedia" else f" ({self.corpus})"
        return f"{self.root}, {self.seed}{corpus}"


def read_wordnet_roots() -> list[WordNetRoot]:
    """Return the roots of the WordNet benchmark."""
    with Path(__file__).with_suffix(".tsv").open(encoding="utf-8", newline="") as file:
        return [WordNetRoot(**row) for row in csv.DictReader(file, delimiter="\t")]


def score_wordnet_build(store: DataStore, taxonomy: Taxonomy, senses: str) -> WordNetScores:
    """Score `taxonomy`, whose root has the WordNet `senses`, such as "food#1,food#2"."""
    wordnet = load_wordnet(store)
    return score_against_wordnet(taxonomy, wordnet, wordnet.parse_senses(senses), ROLE_PARENTS)


def list_link_predictions(store: DataStore, taxonomy: Taxonomy) -> list[tuple[float, bool]]:
    """Return the confidence and correctness of each link that `score_wordnet_build` judges."""
    verdicts = judge_links(taxonomy, load_wordnet(store), ROLE_PARENTS)
    return [(link.confidence, is_correct) for link, is_correct in verdicts.items()]
