"""The precision of links in each confidence bin."""

from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean
from typing import NamedTuple

from benchmarks.runner import print_markdown_table
from ontobuild.evaluation.metrics import get_confidence_bin

_MIN_BIN_SIZE = 20


class ConfidenceBin(NamedTuple):
    """One point of a reliability curve."""

    mean_confidence: float
    precision: float
    link_count: int


def compute_reliability_curve(predictions: Iterable[tuple[float, bool]]) -> list[ConfidenceBin]:
    """Return the bins that hold at least `_MIN_BIN_SIZE` (confidence, is correct) pairs."""
    bins = defaultdict(list)
    for confidence, is_correct in predictions:
        bins[get_confidence_bin(confidence)].append((confidence, is_correct))
    return [
        ConfidenceBin(*map(fmean, zip(*members, strict=True)), len(members))
        for _, members in sorted(bins.items())
        if len(members) >= _MIN_BIN_SIZE
    ]


def print_reliability_table(points: list[ConfidenceBin]) -> None:
    print_markdown_table(("Mean confidence", "Precision", "Links"), points)
