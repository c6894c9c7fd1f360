"""Score a ranking of labelled (term, parent) pairs, as the hypernymy benchmarks do."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import groupby
from operator import itemgetter

from ontobuild.evaluation.label_index import LabelIndex
from ontobuild.evaluation.metrics import Pair, compute_ratio
from ontobuild.model.taxonomy import Link, Taxonomy


def compute_average_precision(predictions: Iterable[tuple[float, bool]]) -> float:
    """Return the average precision of (score, is true) pairs. Equal scores share one threshold.

    >>> compute_average_precision([(0.9, True), (0.5, False), (0.5, True), (0.5, False)])
    0.75
    """
    rank, true_count, total = 0, 0, 0.0
    for _, group in groupby(sorted(predictions, reverse=True), key=itemgetter(0)):
        labels = [is_true for _, is_true in group]
        rank += len(labels)
        true_count += sum(labels)
        total += sum(labels) * true_count / rank
    return compute_ratio(total, true_count)


def score_labelled_pairs(taxonomy: Taxonomy, pairs: Mapping[Pair, bool]) -> float:
    """Return the average precision of `pairs`, ranked by the confidence of `taxonomy`.

    A pair's score is the highest product of confidences along a path from the term to the
    parent, or 0 if there is no path.
    """
    index = LabelIndex(
        ((term.label, term.label) for term in taxonomy.terms),
        ((term.label, label) for term in taxonomy.terms for label in term.alt_labels),
    )
    outgoing: dict[str, list[Link]] = defaultdict(list)
    for link in taxonomy.links:
        outgoing[link.term].append(link)

    @cache
    def score_ancestors(term: str) -> dict[str, float]:
        scores: dict[str, float] = {}
        heap = [(-link.confidence, link.parent) for link in outgoing[term]]
        heapq.heapify(heap)
        while heap:
            negated_score, ancestor = heapq.heappop(heap)
            if ancestor not in scores:
                scores[ancestor] = -negated_score
                for link in outgoing[ancestor]:
                    heapq.heappush(heap, (negated_score * link.confidence, link.parent))
        return scores

    def score_pair(term: str, parent: str) -> float:
        ancestors = score_ancestors(index.find_concept(term) or "")
        return ancestors.get(index.find_concept(parent) or "", 0.0)

    return compute_average_precision((score_pair(*pair), label) for pair, label in pairs.items())
