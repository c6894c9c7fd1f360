"""Refine the propagated membership with trained classifiers, in several passes."""

import re
from dataclasses import dataclass, replace

import numpy as np

from ontobuild.learning.arrays import Features, Ids, Values
from ontobuild.learning.candidates.bootstrapping import Candidates, Domain, find_anchors
from ontobuild.learning.candidates.graph import TermGraph
from ontobuild.learning.candidates.propagation import LIKELY, Anchors, propagate_membership
from ontobuild.learning.concepts.definitions import choose_definitions, embed_nodes
from ontobuild.learning.concepts.root_senses import UPPER_CLASSES, find_root_sense
from ontobuild.learning.concepts.root_synonyms import find_root_synonyms, merge_root_phrases
from ontobuild.learning.concepts.variants import merge_variants
from ontobuild.learning.context import LearningContext
from ontobuild.learning.isa_scorer import estimate_trust
from ontobuild.learning.membership.features import (
    compute_fixed_features,
    compute_graph_features,
    compute_probe_features,
    compute_propagation_features,
)
from ontobuild.learning.vectors import TermVectors
from ontobuild.learning.wording import get_term_key

MEMBERSHIP_PASSES = ("membership_1", "membership_2")
_STATEMENT_ERROR = 0.6
_ROOT_FEATURE = re.compile("root|seed|isa_|likeness_|propagated")


@dataclass(frozen=True)
class MembershipProblem:
    """The pool of candidates, with all that stays the same from one pass to the next."""

    graph: TermGraph
    pool: Ids
    anchors: Anchors
    other_senses: Ids
    """The outsiders that fall under another sense of the root."""
    vectors: TermVectors | None
    fixed_features: Features
    prior: Values
    """The propagated membership, by node."""
    iteration: Ids
    is_complete: bool

    def compute_features(self, membership: Values) -> Features:
        """Return the pool's features, given the `membership` of every node."""
        features = self.fixed_features | compute_graph_features(self.graph, self.pool, membership)
        if self.vectors:
            features |= compute_probe_features(self.graph, self.pool, membership, self.vectors)
        return features

    def update_membership(self, probabilities: Values) -> Values:
        """Return the membership of every node, given a pass's `probabilities` for the pool."""
        membership = np.zeros(self.graph.size)
        membership[self.pool] = probabilities
        outside_pool = np.ones(self.graph.size, dtype=bool)
        outside_pool[self.pool] = False
        inherited = np.minimum(self.prior, self.graph.inherit_maximum(membership) + 0.25)
        return self.anchors.clamp_membership(np.where(outside_pool, inherited, membership))


@dataclass(frozen=True)
class Membership:
    """The result of stage 3."""

    problem: MembershipProblem
    probability: Values
    """By node."""
    termhood: Values
    """For the pool, the probability that a vocabulary would list the label of such a member."""


def prepare_membership(
    context: LearningContext, candidates: Candidates, domain: Domain
) -> MembershipProblem:
    """Merge variants and the root's synonyms, embed the pool, and compute its fixed features."""
    given = candidates.graph.find_nodes([*map(get_term_key, (domain.root, *domain.synonyms))])
    graph = merge_variants(candidates.graph, candidates.abbreviations, given)
    anchors = find_anchors(graph, domain, context)
    nodes = np.concatenate([anchors.members, anchors.seeds, graph.representative[candidates.pool]])
    pool = np.array(list(dict.fromkeys(nodes.tolist())), dtype=np.intp)
    estimate = propagate_membership(graph, anchors)
    priority = np.maximum(estimate.membership, estimate.strength)
    definitions = choose_definitions(graph, pool, priority)
    vectors = embed_nodes(context, graph, pool, definitions, priority[pool])
    logits, other_senses = np.full(graph.size, np.nan), pool[:0]
    if vectors and context.embed:
        upper_classes = context.models.isa_scorer.encode_parents(context.embed(UPPER_CLASSES))
        sense = find_root_sense(graph, pool, anchors, vectors, upper_classes)
        logits[pool], other_senses = sense.logits, pool[sense.is_other_sense]
        estimate = propagate_membership(graph, anchors.exclude_nodes(other_senses), logits)

    found = find_root_synonyms(graph, pool, anchors, estimate.strength, vectors)
    target = merge_root_phrases(graph, pool, anchors.root, np.union1d(given[1:], found))
    graph, indices = graph.merge_nodes(target), np.flatnonzero(target[pool] == pool)
    pool, vectors = pool[indices], vectors and vectors.select_rows(indices)
    anchors = find_anchors(graph, domain, context).exclude_nodes(other_senses)

    estimate = propagate_membership(graph, anchors)
    features = compute_propagation_features(graph, pool, estimate, "text")
    if vectors:
        estimate = propagate_membership(graph, anchors, logits)
        features |= compute_propagation_features(graph, pool, estimate, "isa")
        features["isa_root"] = logits[pool]
    features |= compute_fixed_features(graph, pool, anchors, vectors)
    return MembershipProblem(
        graph,
        pool,
        anchors,
        other_senses,
        vectors,
        features,
        estimate.membership,
        estimate.iteration,
        candidates.is_complete,
    )


def select_termhood_features(features: Features) -> Features:
    """Return the features that do not depend on the root."""
    return {name: column for name, column in features.items() if not _ROOT_FEATURE.search(name)}


def classify_members(context: LearningContext, problem: MembershipProblem) -> Membership:
    """Score the pool. Where the is-a scorer does not know the domain, the text alone decides."""
    features, embeddings = problem.fixed_features, problem.vectors is not None
    membership = _run_passes(context, problem)
    is_example = (features["under_root"] > 0) | np.isin(problem.pool, problem.anchors.seeds)
    is_example &= (features["head_is_root"] == 0) & ~np.isin(problem.pool, problem.other_senses)
    if not embeddings:
        membership = _add_category_statements(problem, membership)
    # The first paper's pattern, "animals such as lions and X", also fixes the sense of X.
    listings = problem.graph.listings
    is_anchored = listings @ listings[problem.anchors.seeds].sum(axis=0) > 0
    membership = np.where(
        is_anchored | (not embeddings), _add_root_statements(problem, membership), membership
    )
    if embeddings and (
        not len(problem.other_senses)
        and (trust := estimate_trust(features["isa_root"][is_example])) < 1
    ):
        prior = propagate_membership(problem.graph, problem.anchors).membership
        from_text = _run_passes(context, replace(problem, vectors=None, prior=prior))
        # Wording alone must satisfy both classifiers, or every phrase of a member would follow it.
        from_text = np.where(
            problem.graph.term_count > 0, from_text, np.minimum(from_text, membership)
        )
        membership = trust * membership + (1 - trust) * _add_root_statements(problem, from_text)
    termhood = context.models.predict(
        "termhood", select_termhood_features(features), embeddings=embeddings
    )
    return Membership(problem, membership, termhood)


def _add_category_statements(problem: MembershipProblem, membership: Values) -> Values:
    """Combine the estimate with the share of a term's statements that put it under a member."""
    stated = problem.graph.stated
    support = stated @ (membership * (membership > LIKELY)) / np.maximum(stated.sum(axis=1), 1)
    return problem.anchors.clamp_membership(1 - (1 - membership) * _STATEMENT_ERROR**support)


def _add_root_statements(problem: MembershipProblem, membership: Values) -> Values:
    """Combine the estimate with the statements under the root itself, as a noisy-or.

    Training's teachers overrule many such statements, but without the is-a scorer nothing can
    tell which.
    """
    error = _STATEMENT_ERROR ** problem.graph.get_children(problem.anchors.root)
    return problem.anchors.clamp_membership(1 - (1 - membership) * error)


def _run_passes(context: LearningContext, problem: MembershipProblem) -> Values:
    """Each pass reads the previous one's estimates for a node's neighbours."""
    membership = problem.prior
    for name in MEMBERSHIP_PASSES:
        features = problem.compute_features(membership)
        probabilities = context.models.predict(
            name, features, embeddings=problem.vectors is not None
        )
        membership = problem.update_membership(probabilities)
    return membership
