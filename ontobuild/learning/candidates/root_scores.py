"""The is-a scorer's logits under the root, in the sense that the seeds mean."""

import numpy as np
from scipy.special import expit

from ontobuild.learning.arrays import Ids, Values, select_top
from ontobuild.learning.candidates.graph import TermGraph
from ontobuild.learning.candidates.propagation import Anchors
from ontobuild.learning.vectors import TermVectors

PHRASE_COUNT = 30
_MIN_IMPROVEMENT = 0.35


def score_under_root(
    graph: TermGraph, nodes: Ids, anchors: Anchors, vectors: TermVectors
) -> Values:
    """Return the logit of each of `nodes`, which include the root and the seeds.

    A phrase such as "musical instrument" stands in for the root if it tells the seeds and the
    root's stated children from the other nodes much better.
    """
    is_child = graph.get_children(anchors.root)[nodes] > 0
    is_phrase = graph.get_phrases(anchors.root)[nodes] & (nodes != anchors.root)
    phrases = select_top(graph.frequency[nodes], PHRASE_COUNT, is_phrase)
    logits = (
        vectors.as_child @ vectors.as_parent[[*np.flatnonzero(nodes == anchors.root), *phrases]].T
    )
    groups = np.isin(nodes, anchors.seeds), is_child & ~is_phrase, ~is_child
    if not all(group.any() for group in groups):
        return np.asarray(logits[:, 0])
    seeds, examples, others = (expit(logits[group]).mean(axis=0) for group in groups)
    separation = seeds * examples - others
    separation[0] += _MIN_IMPROVEMENT
    return np.asarray(logits[:, separation.argmax()])
