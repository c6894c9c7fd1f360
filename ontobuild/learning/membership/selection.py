"""Turn the scored pool into concepts: keep the members that are terms, and merge synonyms."""

import numpy as np

from ontobuild.learning.arrays import Features, Ids, Mask, Values, max_by_group, select_top
from ontobuild.learning.candidates.propagation import LIKELY
from ontobuild.learning.concepts.definitions import choose_definitions
from ontobuild.learning.concepts.records import Concepts
from ontobuild.learning.concepts.synonyms import (
    cluster_synonyms,
    compute_synonym_features,
    find_synonym_pairs,
    merge_case_variants,
)
from ontobuild.learning.config import LearningConfig
from ontobuild.learning.membership.classification import Membership
from ontobuild.learning.membership.exclusions import find_exclusions
from ontobuild.learning.wording import list_stems


def select_members(membership: Membership, config: LearningConfig) -> Mask:
    """Return which nodes of the pool to keep, the root excluded."""
    pool, anchors = membership.problem.pool, membership.problem.anchors
    is_member = ~np.any(list(find_exclusions(membership, config).values()), axis=0)
    rank = membership.probability[pool] * membership.termhood + np.isin(pool, anchors.members)
    kept = np.zeros(len(pool), dtype=bool)
    kept[select_top(rank, config.max_terms - 1, is_member & (pool != anchors.root))] = True
    return kept


def propose_synonyms(membership: Membership, is_member: Mask) -> tuple[tuple[Ids, Ids], Features]:
    """Return the pairs of indices into the pool that may be synonyms, and their features."""
    problem = membership.problem
    first, second = find_synonym_pairs(problem.graph, problem.pool, is_member, problem.vectors)
    is_barred = np.isin(problem.pool, [problem.anchors.root, *problem.anchors.outsiders])
    # A non-member may be a member's rare other name, but not a word with a life of its own.
    frequency = problem.graph.frequency[problem.pool]
    allowed = ~is_barred[first] & ~is_barred[second]
    allowed &= is_member[np.where(frequency[first] >= frequency[second], first, second)] | (
        membership.probability[problem.pool[[first, second]]].min(axis=0) >= LIKELY
    )
    pairs = first[allowed], second[allowed]
    return pairs, compute_synonym_features(
        problem.graph, problem.pool, pairs, membership.probability, problem.vectors
    )


def merge_members(
    membership: Membership,
    is_member: Mask,
    pairs: tuple[Ids, Ids],
    synonymy: Values,
    config: LearningConfig,
) -> tuple[Concepts, Values]:
    """Merge the synonyms among the members, and return the concepts and the membership by node."""
    problem = membership.problem
    graph, pool = problem.graph, problem.pool
    # What the text calls "X" in a list of volumes is what it calls "X volume" elsewhere.
    ends = pool[np.stack(pairs)]
    is_listed = (graph.get_children(problem.anchors.root) > 0) & np.isin(
        np.arange(graph.size), pool[is_member]
    )
    suffix = f" {graph.keys[problem.anchors.root]}"
    is_elided = [
        any(
            is_listed[short] and graph.keys[long].lower() == graph.keys[short].lower() + suffix
            for short, long in (pair, pair[::-1])
        )
        for pair in ends.T.tolist()
    ]
    synonymy = np.maximum(synonymy, np.array(is_elided) * LIKELY)
    target = cluster_synonyms(graph, pool, pairs, synonymy, config.min_synonymy)
    kept = np.unique(target[pool[is_member]])
    target = merge_case_variants(graph, np.append(problem.anchors.root, kept))[target]
    indices = np.flatnonzero(np.isin(pool, target[kept]) & (pool != problem.anchors.root))
    graph, nodes = graph.merge_nodes(target), pool[indices]
    probability = max_by_group(target, membership.probability, graph.size)
    root_nodes = np.flatnonzero(graph.representative == problem.anchors.root)
    root_keys = (graph.keys[node] for node in root_nodes.tolist())
    concepts = Concepts(
        graph,
        nodes,
        choose_definitions(graph, nodes, probability),
        problem.vectors.select_rows(indices) if problem.vectors else None,
        frozenset(stem for key in root_keys for stem in list_stems(key)[-1:]),
    )
    return concepts, probability
