"""The papers' bootstrapping as label propagation: a first, untrained estimate of membership."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from ontobuild.learning.arrays import (
    Ids,
    Values,
    build_sparse,
    list_cells,
    replace_data,
    sum_by_group,
)
from ontobuild.learning.candidates.graph import NO_NODE, TermGraph

LIKELY = 0.5
_STEPS = 6
_HEAD_WEIGHT, _LIST_WEIGHT = 1.5, 0.7
"""Against 1 for a single statement."""
_ROOT_PHRASE_RELIABILITY = 0.3
_MIN_TEXT_REFERENCE = 0.3
_EXAMPLE_LOGIT = _MAX_SHIFT = 2.0


@dataclass(frozen=True)
class Anchors:
    """The nodes whose membership is given."""

    root: int
    seeds: Ids
    members: Ids
    """The root, its synonyms, the seeds, and the terms that a person accepted."""
    outsiders: Ids
    """The root's broader phrases, and the terms that a person rejected."""

    def exclude_nodes(self, nodes: Ids) -> Anchors:
        """Return the anchors with more outsiders."""
        return replace(self, outsiders=np.union1d(self.outsiders, nodes))

    def clamp_membership(self, membership: Values) -> Values:
        """Set the anchors' entries of `membership` in place, and return it."""
        membership[self.outsiders] = 0
        membership[self.members] = 1
        membership[NO_NODE] = 0
        return membership


def compute_purity(graph: TermGraph, membership: Values) -> Values:
    """Return the smoothed share of members among each node's stated children."""
    return np.asarray(graph.implied.T @ membership / (graph.implied.sum(axis=0) + 2))


def average_cohyponyms(graph: TermGraph, values: Values) -> tuple[Values, Values]:
    """Return the mean value of a node's cohyponyms summed over its lists, and the list count."""
    others = np.maximum(graph.listings.sum(axis=0) - 1, 1)
    totals = graph.listings @ (graph.listings.T @ values / others)
    return totals - values * (graph.listings @ (1 / others)), graph.listings.sum(axis=1)


@dataclass(frozen=True)
class Propagation:
    """An estimate for every node."""

    membership: Values
    strength: Values
    """How surely a term that is put under this node, or ends in it, is a member."""
    iteration: Ids
    """The step at which the node became a likely member."""


def propagate_membership(
    graph: TermGraph, anchors: Anchors, isa_logits: Values | None = None
) -> Propagation:
    """Average the votes of each term's categories, its cohyponyms and the is-a scorer.

    A category, which is a head noun, votes with its strength: the membership that its children
    have without its own vote, relative to that of the root's children without the root's. So
    "disorder" comes to count as "disease" does, and "symptom" does not.

    Args:
        graph: The statements.
        anchors: The given members and outsiders.
        isa_logits: The is-a scorer's logits under the root; NaN for nodes that it has not seen.
    """
    category = np.where(graph.get_phrases(anchors.root), anchors.root, graph.head)
    weights = _weigh_categories(graph, category)
    term, voter = list_cells(weights)
    isa_votes = _rescale_isa_logits(graph, anchors, isa_logits)
    list_count = graph.listings.sum(axis=1)
    list_weight = _LIST_WEIGHT * np.minimum(np.sqrt(list_count), 2)
    total = weights.sum(axis=1) + ~np.isnan(isa_votes) + list_weight
    isa_votes = np.nan_to_num(isa_votes)
    # A child vouches for a category as far as other evidence bears on the child.
    other_weight = total[term] - weights.data
    is_seed = np.isin(term, anchors.seeds)
    reliability = np.where(is_seed, 2, other_weight / (other_weight + 1))
    reliability *= np.where(category[term] == anchors.root, _ROOT_PHRASE_RELIABILITY, 1)
    evidence = sum_by_group(voter, reliability, graph.size)

    membership = strength = anchors.clamp_membership(isa_votes.copy())
    iteration = np.full(graph.size, _STEPS)
    iteration[anchors.members] = 0
    for step in range(1, _STEPS + 1):
        cohyponyms = average_cohyponyms(graph, membership)[0] / np.maximum(list_count, 1)
        votes = weights @ strength + isa_votes + list_weight * cohyponyms
        held_out = np.where(
            is_seed, 1, (votes[term] - weights.data * strength[voter]) / (other_weight + 1e-6)
        )
        purity = sum_by_group(voter, reliability * held_out, graph.size) / (evidence + 1e-6)
        reference = max(purity[anchors.root], _MIN_TEXT_REFERENCE if isa_logits is None else LIKELY)
        membership = anchors.clamp_membership(votes / (total + 0.1))
        as_category, as_term = np.minimum(np.array([purity, membership]) / reference, 1) ** 2
        strength = (evidence * as_category + 2 * as_term) / (evidence + 2)
        strength[anchors.members] = 1
        iteration[(membership >= LIKELY) & (iteration > step)] = step
    return Propagation(membership, strength[category], iteration)


def _weigh_categories(graph: TermGraph, category: Ids) -> csr_array:
    """Return the weight of each category's vote on each term, from statements and wording."""
    rows = graph.statements
    is_informative = rows.is_link & (category[rows.parent] != category[rows.term])
    counts = build_sparse(rows.term, category[rows.parent], is_informative, graph.size)
    phrases = np.flatnonzero(graph.is_attested & (category != np.arange(graph.size)))
    heads = build_sparse(
        phrases, category[phrases], np.full(len(phrases), _HEAD_WEIGHT), graph.size
    )
    return replace_data(counts, np.log2(1 + counts.data)) + heads


def _rescale_isa_logits(graph: TermGraph, anchors: Anchors, logits: Values | None) -> Values:
    """Return probabilities, raised until the root's stated children get theirs.

    WordNet may know the root's word in a narrower sense than the text, or not at all.
    """
    if logits is None:
        return np.full(graph.size, np.nan)
    is_example = (graph.get_children(anchors.root) > 0) & (graph.head != anchors.root)
    is_example[anchors.seeds] = True
    examples = logits[is_example & ~np.isnan(logits)]
    shortfall = np.clip(_EXAMPLE_LOGIT - np.median(examples), 0, _MAX_SHIFT) if len(examples) else 0
    return np.asarray(expit((logits + shortfall * len(examples) / (len(examples) + 3)) / 2))


def walk_from_seeds(graph: TermGraph, anchors: Anchors) -> Values:
    """Return personalised PageRank from the seeds, avoiding the root, relative to node degree."""
    blocked = np.zeros(graph.size, dtype=bool)
    blocked[[anchors.root, *anchors.outsiders]] = True
    degree = graph.implied.sum(axis=0) + graph.implied.sum(axis=1) + graph.listings.sum(axis=1) + 1
    start = np.zeros(graph.size)
    start[anchors.seeds] = 1 / max(len(anchors.seeds), 1)
    rank = start
    for _ in range(_STEPS):
        flow = rank * ~blocked / degree
        spread = graph.implied @ flow + graph.implied.T @ flow + average_cohyponyms(graph, flow)[0]
        rank = 0.2 * start + 0.8 * np.maximum(spread, 0)
    return np.asarray(rank / degree)
