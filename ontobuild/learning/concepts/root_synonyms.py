"""Find the words that the text uses as it uses the root: "disorder" beside "disease"."""

from collections import defaultdict
from collections.abc import Collection

import numpy as np

from ontobuild.learning.arrays import Ids, Values, get_cells, normalize_vectors, select_top
from ontobuild.learning.candidates.graph import TermGraph
from ontobuild.learning.candidates.propagation import Anchors
from ontobuild.learning.vectors import TermVectors

_CANDIDATE_COUNT = 30
_MIN_CHILD_COUNT = 3
_MAX_STATED_SHARE = 0.01
"""Statements that a word is a kind of the root, for each of its children. "Cancer" has many."""
_MIN_SIMILARITY = 0.8
_MIN_STRENGTH = 0.6
_MIN_SHARED_MODIFIERS = 5
_MIN_COVERAGE = 0.1
"""The share of the root's children that are stated under a near-synonym too."""


def find_root_synonyms(
    graph: TermGraph, pool: Ids, anchors: Anchors, strength: Values, vectors: TermVectors | None
) -> Ids:
    """Return the nodes of the root's synonyms and near-synonyms.

    Neither is said to be a kind of the root. A synonym resembles the root, and its children
    resemble the root's. A near-synonym is a broader word in general English that this text uses
    for members alone, and with the root's own modifiers.
    """
    root, child_count = anchors.root, graph.child_count[pool]
    stated = 2 ** get_cells(graph.implied, pool, np.full(len(pool), root)) - 1
    eligible = (graph.head[pool] == pool) & ~np.isin(pool, [*anchors.members, *anchors.outsiders])
    eligible &= (child_count >= _MIN_CHILD_COUNT) & (stated <= _MAX_STATED_SHARE * child_count)
    indices = select_top(child_count * strength[pool], _CANDIDATE_COUNT, eligible)
    nodes = pool[indices]
    phrases = _group_by_head(graph, [root, *nodes.tolist()])
    shared = np.array([len(phrases[node].keys() & phrases[root]) for node in nodes.tolist()])
    is_near = (strength[nodes] >= _MIN_STRENGTH) & (shared >= _MIN_SHARED_MODIFIERS)
    stated_under = graph.implied[:, np.append(nodes, root)].sign()
    is_near &= (
        stated_under[:, :-1].T @ stated_under[:, [-1]].toarray().ravel()
        >= _MIN_COVERAGE * graph.child_count[root]
    )
    if vectors is None:
        return np.extract(is_near & (graph.child_count[nodes] >= graph.child_count[root]), nodes)
    [root_index] = np.flatnonzero(pool == root)
    is_near &= vectors.label_as_child[indices] @ vectors.as_parent[root_index] < 0
    is_near &= vectors.as_parent[indices] @ vectors.label_as_child[root_index] > 0
    children = graph.implied[pool][:, np.append(nodes, root)].T
    centroids = normalize_vectors(children @ (vectors.meaning - vectors.meaning.mean(axis=0)))
    cosines = vectors.label[indices] @ vectors.label[root_index]
    is_similar = (centroids[:-1] @ centroids[-1] + cosines) / 2 >= _MIN_SIMILARITY
    return np.extract(is_near | is_similar, nodes)


def merge_root_phrases(graph: TermGraph, pool: Ids, root: int, synonyms: Ids) -> Ids:
    """Return the node that each node merges into once the root's synonyms count as one word.

    "Genetic disorder" then joins "genetic disease". The most used phrase in the pool is kept.
    """
    heads = np.flatnonzero(np.isin(graph.representative, [root, *synonyms])).tolist()
    groups: defaultdict[str, list[int]] = defaultdict(list)
    for phrases in _group_by_head(graph, heads).values():
        for modifiers, node in phrases.items():
            groups[modifiers].append(node)
    target, scored = np.arange(graph.size), set(pool.tolist())
    for nodes in groups.values():
        target[nodes] = max(nodes, key=lambda node: (node in scored, graph.frequency[node], -node))
    target[synonyms] = target[root] = root
    return target


def _group_by_head(graph: TermGraph, heads: Collection[int]) -> dict[int, dict[str, int]]:
    """Return, for each head, the attested phrases that end in it, by their modifiers."""
    phrases: dict[int, dict[str, int]] = {head: {} for head in heads}
    head_by_word = {graph.keys[head]: head for head in heads}
    has_head = np.isin(graph.head, graph.head[graph.representative[list(heads)]])
    for node in np.flatnonzero(has_head & graph.is_attested).tolist():
        modifiers, _, word = graph.keys[node].rpartition(" ")
        if modifiers and word in head_by_word:
            phrases[head_by_word[word]][modifiers] = node
    return phrases
