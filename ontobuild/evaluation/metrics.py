"""Ratios, calibration error and graph reachability, shared by the scorers."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

type Pair = tuple[str, str]
type Adjacency = Mapping[str, Iterable[str]]

CALIBRATION_BIN_COUNT = 10


def compute_ratio(numerator: float, denominator: float) -> float:
    """Return `numerator / denominator`, or 0 if `denominator` is 0."""
    return numerator / denominator if denominator else 0.0


def compute_f1(precision: float, recall: float) -> float:
    """Return the harmonic mean of `precision` and `recall`, or 0 if both are 0."""
    return compute_ratio(2 * precision * recall, precision + recall)


def get_confidence_bin(confidence: float) -> int:
    """Return the index of the equal-width bin of a confidence in [0, 1]."""
    return min(int(confidence * CALIBRATION_BIN_COUNT), CALIBRATION_BIN_COUNT - 1)


def compute_calibration_gap(predictions: Iterable[tuple[float, bool]]) -> float:
    """Return the expected calibration error of (confidence, is correct) pairs.

    It is |mean confidence - precision| in each bin, averaged with the bins' sizes as weights.

    >>> compute_calibration_gap([(0.5, True), (0.5, False), (1.0, False), (1.0, True)])
    0.25
    """
    residuals: dict[int, list[float]] = defaultdict(list)
    for confidence, is_correct in predictions:
        residuals[get_confidence_bin(confidence)].append(confidence - is_correct)
    bins = residuals.values()
    return compute_ratio(sum(abs(sum(values)) for values in bins), sum(map(len, bins)))


def build_adjacency(edges: Iterable[Pair]) -> dict[str, list[str]]:
    """Return the targets of each source in (source, target) `edges`."""
    adjacency: dict[str, list[str]] = {}
    for source, target in edges:
        adjacency.setdefault(source, []).append(target)
    return adjacency


def collect_reachable(adjacency: Adjacency, source: str) -> set[str]:
    """Return the nodes on any path from `source`, without `source`. Cycles are allowed.

    >>> sorted(collect_reachable({"a": ["b"], "b": ["c", "a"]}, "a"))
    ['b', 'c']
    """
    visited, queue = {source}, [source]
    for node in queue:
        for target in adjacency.get(node, ()):
            if target not in visited:
                visited.add(target)
                queue.append(target)
    visited.remove(source)
    return visited
