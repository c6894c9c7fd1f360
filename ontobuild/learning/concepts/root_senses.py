"""Tell which sense of the root the seeds exemplify: a plant that grows, or one that is built."""

from dataclasses import dataclass

import numpy as np

from ontobuild.learning.arrays import Ids, Mask, Matrix, Values, drop_diagonal
from ontobuild.learning.candidates.graph import TermGraph
from ontobuild.learning.candidates.propagation import Anchors
from ontobuild.learning.candidates.root_scores import score_under_root
from ontobuild.learning.vectors import TermVectors

UPPER_CLASSES = (
    "living thing",
    "body part",
    "artifact",
    "matter",
    "location",
    "social group",
    "condition",
    "event",
    "communication",
)
"""Disjoint classes at the top of the is-a scorer's hierarchy. A sense lies within one."""
_MIN_SENSE_SIZE = 3
_MAX_CROSSING_SHARE = 0.05
_MIN_CLASS_MARGIN = 2.0


@dataclass(frozen=True)
class RootSense:
    """What the is-a scorer says of the pool, under the root as the seeds mean it."""

    logits: Values
    is_other_sense: Mask


def find_root_sense(
    graph: TermGraph, pool: Ids, anchors: Anchors, vectors: TermVectors, upper_classes: Matrix
) -> RootSense:
    """Score the pool under the root, given the parent vectors of the `UPPER_CLASSES`."""
    is_child = graph.get_children(anchors.root)[pool] > 0
    is_seed = np.isin(pool, anchors.seeds)
    logits = score_under_root(graph, pool, anchors, vectors)
    class_logits = vectors.as_child @ upper_classes.T
    classes = np.where(class_logits.max(axis=1) > 0, class_logits.argmax(axis=1), -1)
    seed_classes = np.unique(classes[is_seed])
    is_other = np.zeros(len(pool), dtype=bool)
    if not len(seed_classes) or -1 in seed_classes:
        return RootSense(logits, is_other)
    # A list keeps to one sense, so another sense's terms are listed only with each other.
    listings = graph.listings[pool[is_child]]
    together = drop_diagonal(listings @ listings.T).sign()
    with_seeds = together @ np.isin(classes[is_child], seed_classes)
    own_logits = class_logits[:, seed_classes].max(axis=1)
    for other in np.setdiff1d(classes[is_child], [-1, *seed_classes]).tolist():
        members = classes[is_child] == other
        within = (together @ members)[members]
        if (within > 0).sum() >= _MIN_SENSE_SIZE and with_seeds[
            members
        ].sum() <= _MAX_CROSSING_SHARE * within.sum():
            is_other |= (
                class_logits[:, other]
                > np.maximum(own_logits, -_MIN_CLASS_MARGIN) + _MIN_CLASS_MARGIN
            )
    # An ambiguous word, such as "rose", has the sense of most of its co-hyponyms.
    is_own = np.isin(classes, seed_classes) & ~is_other
    is_other[is_child] |= together @ is_other[is_child] > together @ is_own[is_child]
    if is_other[is_child].sum() > np.isin(classes[is_child], seed_classes).sum():
        # The root's word mostly means something else, so a doubtful term probably does too.
        is_other |= own_logits < -_MIN_CLASS_MARGIN
    is_other &= ~np.isin(pool, anchors.members)
    return RootSense(np.minimum(logits, own_logits) if is_other.any() else logits, is_other)
