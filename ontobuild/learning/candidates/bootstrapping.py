"""Gather the candidates for membership under a root."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ontobuild.learning.arrays import Ids, Mask, Values, select_top
from ontobuild.learning.candidates.graph import NO_NODE, TermGraph
from ontobuild.learning.candidates.propagation import (
    LIKELY,
    Anchors,
    Propagation,
    propagate_membership,
)
from ontobuild.learning.candidates.root_scores import PHRASE_COUNT, score_under_root
from ontobuild.learning.candidates.source_reader import SourceReader
from ontobuild.learning.context import LearningContext
from ontobuild.learning.vectors import embed_terms
from ontobuild.learning.wording import get_term_key
from ontobuild.model.labels import list_generalizations
from ontobuild.model.terminology import Abbreviation

_CATEGORIES_PER_ROUND = 600
_WORDS_PER_ROUND = 700
_HEAD_COUNT = 50
_MIN_CANDIDATE_MEMBERSHIP = 0.3


@dataclass(frozen=True)
class Domain:
    """What the user gave, as singular labels."""

    root: str
    seeds: Sequence[str] = ()
    synonyms: Sequence[str] = ()


@dataclass(frozen=True)
class Candidates:
    """The result of stage 1."""

    graph: TermGraph
    abbreviations: Sequence[Abbreviation]
    pool: Ids
    """The nodes that are worth scoring, the most promising first."""
    is_complete: bool
    """Whether every mention was read. If not, the pool is what bootstrapping led to."""
    is_sample: bool
    """Whether the budget cut a query's answer short."""


def find_anchors(graph: TermGraph, domain: Domain, context: LearningContext) -> Anchors:
    """Return the nodes that the user's arguments and decisions name.

    Without a seed, the commonest example of the root takes that role.
    """
    constraints = context.constraints
    root, *synonyms = graph.find_nodes([*map(get_term_key, (domain.root, *domain.synonyms))])
    outsiders = graph.find_nodes(
        [*sorted(constraints.rejected_terms), *list_generalizations(graph.keys[root])[1:]]
    )
    seeds = np.setdiff1d(graph.find_nodes([*map(get_term_key, domain.seeds)]), [root, *outsiders])
    accepted = graph.find_nodes(
        sorted({key for link in constraints.accepted_links for key in link})
    )
    members = np.setdiff1d([root, *synonyms, *seeds, *accepted], [NO_NODE])
    if not len(seeds):
        examples = graph.get_children(root)
        examples[[root, *synonyms, *outsiders]] = 0
        seeds = select_top(examples, 1, examples > 0)
    return Anchors(int(root), seeds, members, outsiders)


def collect_candidates(context: LearningContext, domain: Domain) -> Candidates:
    """Gather the candidates for membership under `domain.root`.

    A corpus that fits the mention budget is read whole. A larger one, or a search service, is
    bootstrapped: each round fetches the members of the likely categories, and then all that is
    said of the promising terms, which brings in the evidence against them.
    """
    config = context.config
    reader = SourceReader(context, [domain.root, *domain.synonyms, *domain.seeds])
    if is_complete := reader.read_all_mentions():
        reader.read_frequent_terms()
    estimator = _MembershipEstimator(context, domain)
    graph = reader.builder.build_graph()
    estimate = estimator.estimate_membership(graph)
    explored: list[Ids] = []
    for number in range(0 if is_complete else config.rounds):
        context.progress("Reading", number, config.rounds)
        explored.append(_select_categories(graph, estimate, explored))
        reader.read_children(graph, explored[-1], 1 / (config.rounds - number))
        graph = reader.builder.build_graph()
        membership = estimator.estimate_membership(graph).membership
        reader.read_parents(
            graph, select_top(membership, graph.size, membership > _MIN_CANDIDATE_MEMBERSHIP)
        )
        graph = reader.builder.build_graph()
        estimate = estimator.estimate_membership(graph)
    if not is_complete:
        is_head = (graph.shorter == NO_NODE) & (estimate.strength > LIKELY)
        reader.read_phrases(graph, select_top(graph.child_count, _HEAD_COUNT, is_head))
        graph = reader.builder.build_graph()
        estimate = estimator.estimate_membership(graph)
    # In a large corpus, a member that nothing points to is not worth the search for it.
    eligible = graph.is_attested & (
        is_complete | (estimate.membership > _MIN_CANDIDATE_MEMBERSHIP) & (graph.frequency > 0)
    )
    pool = _select_pool(context, graph, estimate.membership, eligible)
    if not is_complete:
        reader.read_parents(graph, pool)
    reader.read_terminology(graph, pool)
    context.progress("Reading", config.rounds, config.rounds)
    return Candidates(
        reader.builder.build_graph(),
        reader.read_abbreviations(),
        pool,
        is_complete,
        reader.is_sample,
    )


def _select_categories(graph: TermGraph, estimate: Propagation, explored: list[Ids]) -> Ids:
    """Return the unexplored nodes under which the most members are expected."""
    membership = estimate.membership
    # "Species" is no animal, but most of what the text calls a species may be.
    strength = np.maximum(membership, estimate.strength * (graph.child_count > 0))
    is_promising = (strength > LIKELY) & graph.is_attested | (membership == 1)
    is_promising[np.concatenate([*explored, [NO_NODE]])] = False
    # A query for a head noun also answers for its phrases.
    priority = strength * np.log(2 + graph.child_count) / (1 + (graph.shorter != NO_NODE))
    return select_top(priority + 10 * (membership == 1), _CATEGORIES_PER_ROUND, is_promising)


def _select_pool(
    context: LearningContext, graph: TermGraph, membership: Values, eligible: Mask
) -> Ids:
    config = context.config
    # A frequent word or a title that no statement mentions can be recognised by its embedding.
    priority = np.minimum(membership, LIKELY) + 0.1 * np.log1p(np.minimum(graph.frequency, 20))
    priority += 0.1 * (membership + (graph.shorter == NO_NODE)) + 0.2 * (
        graph.usage["title_count"] > 0
    )
    likely_count = int((eligible & (membership > LIKELY) & (graph.term_count > 0)).sum())
    return select_top(
        priority, max(config.pool_size, min(likely_count, config.max_terms)), eligible
    )


class _MembershipEstimator:
    """Propagates membership, asking the is-a scorer only about the nodes that others depend on."""

    def __init__(self, context: LearningContext, domain: Domain) -> None:
        self._context, self._domain = context, domain
        self._scored = np.zeros(0, dtype=np.intp)

    def estimate_membership(self, graph: TermGraph) -> Propagation:
        anchors = find_anchors(graph, self._domain, self._context)
        if (embed := self._context.embed) is None:
            return propagate_membership(graph, anchors)
        dependants = graph.child_count + np.bincount(graph.head, minlength=graph.size)
        is_new = graph.is_attested.copy()
        is_new[self._scored] = False
        is_head = (dependants > 2) & (graph.shorter == NO_NODE)
        groups = (
            select_top(dependants, _WORDS_PER_ROUND, is_new & is_head),
            select_top(
                graph.frequency,
                _WORDS_PER_ROUND // 10,
                is_new & (graph.get_children(anchors.root) > 0),
            ),
            select_top(graph.frequency, PHRASE_COUNT, graph.get_phrases(anchors.root)),
        )
        self._scored = nodes = np.unique(
            np.concatenate([self._scored, anchors.members, anchors.seeds, *groups])
        )
        labels = [graph.keys[node] for node in nodes.tolist()]
        vectors = embed_terms(embed, self._context.models.isa_scorer, labels, [""] * len(labels))
        logits = np.full(graph.size, np.nan)
        logits[nodes] = score_under_root(graph, nodes, anchors, vectors)
        return propagate_membership(graph, anchors, logits)
