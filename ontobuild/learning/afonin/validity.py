"""Validity: how strongly a term co-occurs with the known hyponyms of a hypernym."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from math import prod

import networkx as nx
from msgspec import Struct

from ontobuild.learning.afonin.termness import Termness, measure_termness
from ontobuild.learning.budgets import RequestBudget
from ontobuild.learning.ranking import compute_pagerank
from ontobuild.model.labels import normalize_label
from ontobuild.model.mentions import Mention, PatternKind
from ontobuild.sources.protocol import Query, Source

_MAX_OUT_DEGREE = 2
"""The paper's k."""

_UNLINKED = ("", "")
_MAX_MENTIONS = 20_000
"""A larger neighbourhood is sampled."""


class Neighbour(Struct, frozen=True):
    """The target of one of a term's edges."""

    term: str
    lists: int
    """The number of sentences that list both under the hypernym."""
    rank: float
    """Its PageRank, as a multiple of an unlinked node's."""


class Validity(Struct, frozen=True):
    """A score in [0, 1] and its components. The score is None if the request budget ran out."""

    score: float | None
    rank: float = 1.0
    """The term's PageRank, as a multiple of an unlinked node's."""
    links: tuple[Neighbour, ...] = ()
    neighbours: int = 0
    """The size of the hypernym's neighbourhood; 0 if the term has no link into it."""


class PairMeasures(Struct, frozen=True):
    """Both of the paper's measures for one pair."""

    term: str
    parent: str
    validity: Validity
    termness: Termness
    """The termness of `parent`."""


class _Neighbourhood:
    """The terms stated under one hypernym, each with edges to its most similar neighbours."""

    def __init__(self, mentions: Iterable[Mention]) -> None:
        statements = {
            (
                mention.sentence,
                frozenset(normalize_label(term.label) for term in mention.terms),
            ): mention
            for mention in mentions
            if mention.kind != PatternKind.SYNONYM
        }
        self.labels = {
            normalize_label(term.label): term.label
            for mention in statements.values()
            for term in mention.terms
        }
        stated = Counter(key for _, keys in statements for key in keys)
        # A list is no evidence for its own items, so a neighbour needs "is a" or two sentences.
        self.neighbours = {key for key, count in stated.items() if count > 1}.union(
            *(keys for (_, keys), mention in statements.items() if mention.pattern == "is a")
        )
        cooccurrences: dict[str, Counter[str]] = defaultdict(Counter)
        for _, keys in statements:
            known = keys & self.neighbours
            for key in keys:
                if others := known - {key}:
                    cooccurrences[key].update(others)
        self.links = {
            key: heapq.nsmallest(
                _MAX_OUT_DEGREE,
                counts.items(),
                key=lambda entry: (-entry[1], -stated[entry[0]], entry[0]),
            )
            for key, counts in sorted(cooccurrences.items())
        }


def compute_validities(
    mentions: Mapping[str, Iterable[Mention]],
) -> dict[tuple[str, str], Validity]:
    """Return the validity of each (term, parent) of keys. Omitted pairs have validity 0.

    One PageRank run serves every parent, since a rank relative to an unlinked node's does not
    depend on the other components of the graph.

    Args:
        mentions: Each parent's mentions.
    """
    neighbourhoods = {parent: _Neighbourhood(stated) for parent, stated in mentions.items()}
    graph: nx.DiGraph[tuple[str, str]] = nx.DiGraph()
    graph.add_edges_from(
        ((key, parent), (other, parent))
        for parent, neighbourhood in neighbourhoods.items()
        for key, links in neighbourhood.links.items()
        for other, _ in links
    )
    graph.add_node(_UNLINKED)
    absolute_ranks = compute_pagerank(graph)
    unlinked_rank = absolute_ranks.pop(_UNLINKED)
    ranks = {node: round(rank / unlinked_rank, 4) for node, rank in absolute_ranks.items()}

    def score_pair(key: str, parent: str) -> Validity:
        neighbourhood, rank = neighbourhoods[parent], ranks[key, parent]
        links = tuple(
            Neighbour(neighbourhood.labels[other], lists, ranks[other, parent])
            for other, lists in neighbourhood.links[key]
        )
        score = 1 - prod([link.rank for link in links], start=rank) ** (-1 / (len(links) + 1))
        return Validity(round(score, 6), rank, links, len(neighbourhood.neighbours))

    return {
        (key, parent): score_pair(key, parent)
        for parent in neighbourhoods
        for key in neighbourhoods[parent].links
    }


def _get_lookup_budget(source: Source) -> int:
    """Return the request budget of one lookup. Some services need several requests per snippet."""
    return max(4, RequestBudget(source, 1 / 10).remaining or 0)


def measure_validity(source: Source, term: str, parent: str) -> Validity:
    """Query the neighbourhood of `parent` and score `term` in it. Both are keys."""
    pair_queries = [Query(parent, (term,), "and other"), Query(parent, (term,))]
    lists = [
        mention
        for mention in source.mentions(pair_queries, request_budget=_get_lookup_budget(source))
        if len(mention.terms) > 1 and pair_queries[-1].matches(mention)
    ]
    if not lists:
        return Validity(0.0 if source.answered(pair_queries[0]) else None)
    others = [Query(parent, (), "is a"), Query(parent, (), "and other"), Query(parent)]
    parent_mentions = source.mentions(
        others, request_budget=_get_lookup_budget(source), limit=_MAX_MENTIONS
    )
    found = filter(others[-1].matches, parent_mentions)
    unlinked = Validity(0.0 if source.answered(others[0]) else None)
    return compute_validities({parent: [*lists, *found]}).get((term, parent), unlinked)


def measure_pair(source: Source, term: str, parent: str) -> PairMeasures:
    """Measure the pair's validity and the termness of `parent`. Both are singular labels."""
    validity = measure_validity(source, normalize_label(term), normalize_label(parent))
    return PairMeasures(term, parent, validity, measure_termness(source, normalize_label(parent)))
