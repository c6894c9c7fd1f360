"""Parse the data sets of the manifest."""

import csv
import json
from collections.abc import Iterator
from compression import zstd
from functools import cache
from pathlib import Path

from benchmarks.data.store import DataStore
from ontobuild.evaluation.wordnet import WordNet
from ontobuild.interchange.ontology_reader import Ontology

PAIR_SETS = ("bless", "leds", "wbless")
TEXEVAL_DOMAINS = ("environment", "science", "food")


def read_corpus_records(store: DataStore, name: str) -> Iterator[dict[str, str]]:
    """Yield the `id`, `title`, `url` and `text` of each document of a JSON Lines corpus."""
    for path in store.get_files(f"corpus/{name}"):
        with zstd.open(path, "rt", encoding="utf-8") as file:
            yield from map(json.loads, file)


def read_corpus_texts(store: DataStore, name: str) -> Iterator[str]:
    """Yield the text of each document of a JSON Lines corpus."""
    return (record["text"] for record in read_corpus_records(store, name))


def read_ontology(store: DataStore, name: str) -> Ontology:
    """Return the ontology `name`: "mondo", "chebi", "cl", "uberon" or "envo"."""
    edges_path, labels_path = store.get_files(f"gold/ontologies/{name}")
    labels, synonyms = {}, []
    for concept, label, kind in _read_table(labels_path):
        if kind == "preferred":
            labels[concept] = label
        else:
            synonyms.append((concept, label))
    links = tuple((child, parent) for child, parent in _read_table(edges_path))
    return Ontology(labels, links, tuple(synonyms))


def _read_table(path: Path) -> Iterator[list[str]]:
    with zstd.open(path, "rt", encoding="utf-8", newline="") as file:
        rows = csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        next(rows)
        yield from rows


def read_labelled_pairs(
    store: DataStore, name: str, fold: str | None = None
) -> dict[tuple[str, str], bool]:
    """Return whether each pair of one of `PAIR_SETS` is true, for one fold or for all."""
    path = store.get_directory("gold/pairs") / f"{name}.tsv"
    with path.open(encoding="utf-8", newline="") as file:
        return {
            (row["word1"], row["word2"]): row["label"] == "True"
            for row in csv.DictReader(file, delimiter="\t")
            if fold in (None, row["fold"])
        }


def read_texeval_links(store: DataStore, name: str) -> list[tuple[str, str]]:
    """Return the (term, parent) links of one of `TEXEVAL_DOMAINS`."""
    lines = (store.get_directory("gold/texeval2") / f"{name}.taxo").read_text("utf-8").splitlines()
    return [(term, parent) for _, term, parent in (line.split("\t") for line in lines)]


@cache
def load_wordnet(store: DataStore) -> WordNet:
    """Return WordNet 3.0's nouns, cached for the process."""
    return WordNet(store.get_directory("wordnet"))
