"""The accuracy of suggested facets on a model-labelled sample of learned categories.

python -m benchmarks.facets CORPUS...

facet_labels.csv holds categories drawn at random from taxonomies of Wikipedia text. A language
model labelled them without seeing the suggestions, and none was used for tuning. A category may
have several correct facets, or none. One that a build no longer holds is not scored.
"""

import argparse
import csv
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path

from ontobuild.api.building import build
from ontobuild.cli.display import print_table
from ontobuild.model.taxonomy import Role, Taxonomy

LABELS_PATH = Path(__file__).with_name("facet_labels.csv")

type Prediction = tuple[str, set[str]]
"""The suggested facet, which may be empty, and the correct ones."""


def list_predictions(taxonomy: Taxonomy, labelled: Mapping[str, set[str]]) -> list[Prediction]:
    """Return a prediction for each labelled term that is a category of the taxonomy."""
    roles = taxonomy.roles()
    return [
        (term.facet, labelled[term.label])
        for term in taxonomy.terms
        if term.label in labelled and roles[term.label] == Role.CATEGORY
    ]


def summarize_predictions(
    name: str, predictions: Sequence[Prediction]
) -> tuple[str, int, int, float, float, float]:
    """Precision is over the suggestions, recall over the categories that have a facet."""
    suggested = sum(bool(facet) for facet, _ in predictions)
    correct_count = sum(facet in expected for facet, expected in predictions)
    true_negative_count = sum(not facet and not expected for facet, expected in predictions)
    positive_count = sum(bool(expected) for _, expected in predictions)
    ratios = correct_count / max(suggested, 1), correct_count / max(positive_count, 1)
    return (
        name,
        len(predictions),
        suggested,
        *ratios,
        (correct_count + true_negative_count) / max(len(predictions), 1),
    )


def read_samples() -> Iterator[tuple[str, str, dict[str, set[str]]]]:
    """Yield each root, its seed, and its labelled categories."""
    with LABELS_PATH.open(encoding="utf-8", newline="") as file:
        for (root, seed), rows in groupby(csv.DictReader(file), lambda r: (r["root"], r["seed"])):
            yield root, seed, {r["category"]: set(r["model_labelled_facets"].split()) for r in rows}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="+")
    corpus = parser.parse_args().corpus
    by_root = {
        root: list_predictions(build(root, seed, corpus), rows)
        for root, seed, rows in read_samples()
    }
    by_root["all"] = [prediction for predictions in by_root.values() for prediction in predictions]
    print_table(
        ("root", "categories", "suggested", "precision", "recall", "accuracy"),
        (summarize_predictions(*entry) for entry in by_root.items()),
    )
