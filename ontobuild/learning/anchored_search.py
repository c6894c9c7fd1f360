"""Doubly-anchored searches: for hyponyms, and for the hypernyms of pairs of hyponyms."""

from collections import Counter
from collections.abc import Collection, Iterable

from ontobuild.learning.budgets import RequestBudget
from ontobuild.learning.ranking import compute_in_degrees, compute_out_degrees
from ontobuild.model.harvest import HypernymEdge, LinkageEdge
from ontobuild.model.labels import list_generalizations, normalize_label
from ontobuild.model.mentions import Mention, Phrase
from ontobuild.sources.protocol import Query, Source

type Pair = tuple[str, str]


def build_anchored_query(parent: str, *terms: str) -> Query:
    """Return the literal query "parents such as terms and *". An empty `parent` is a wildcard."""
    return Query(parent, terms, "such as", literal=True)


def get_leading_pair(mention: Mention) -> Pair:
    """Return the keys of the first two terms of a mention."""
    return normalize_label(mention.terms[0].label), normalize_label(mention.terms[1].label)


def get_hypernym_phrases(mention: Mention) -> dict[str, Phrase]:
    """Map each key that matches the wildcard in "* such as" to the phrase that contains it.

    These are the parent keys whose queries match the mention: "big cats" gives "big cat" and "cat".
    """
    return {
        key: phrase
        for phrase in (mention.rival, mention.parent)
        if phrase
        for key in list_generalizations(normalize_label(phrase.label))
    }


def build_linkage_edges(hits: Iterable[Mention]) -> list[LinkageEdge]:
    """Return the edges of the hyponym pattern linkage graph, weighted by hit count."""
    weights = Counter(map(get_leading_pair, hits))
    return [LinkageEdge(*pair, weight) for pair, weight in sorted(weights.items())]


class HyponymSearch:
    """A resumable breadth-first search with the query "categories such as anchors and *"."""

    def __init__(self, category: str, anchors: Iterable[str], excluded: Collection[str]) -> None:
        self.category = category
        self.hits: dict[Mention, None] = {}
        self.pending_anchors = [
            anchor for anchor in dict.fromkeys(anchors) if anchor not in excluded
        ]
        self._seen = set(self.pending_anchors)
        self._excluded = excluded

    def run_queries(self, source: Source, budget: RequestBudget) -> None:
        """Query each pending anchor until no new term appears or `budget` is exhausted."""
        pattern = build_anchored_query(self.category)
        while self.pending_anchors:
            queries = {
                anchor: build_anchored_query(self.category, anchor)
                for anchor in self.pending_anchors
            }
            generated: Counter[str] = Counter()
            for mention in filter(
                pattern.matches,
                source.mentions(list(queries.values()), request_budget=budget.remaining),
            ):
                anchor, term = get_leading_pair(mention)
                if anchor in queries and term != anchor and term not in self._excluded:
                    self.hits[mention] = None
                    generated[term] += 1
            new_terms = [term for term, _ in generated.most_common() if term not in self._seen]
            self._seen.update(new_terms)
            self.pending_anchors = [
                anchor for anchor, query in queries.items() if not source.answered(query)
            ] + new_terms
            if not new_terms:
                return

    def list_trusted_terms(self) -> list[str]:
        """Return the terms with a positive out-degree."""
        return [
            term
            for term, degree in compute_out_degrees(build_linkage_edges(self.hits)).items()
            if degree > 0
        ]


class HypernymSearch:
    """The bipartite graph of pairs and hypernyms from "* such as first and second"."""

    def __init__(self) -> None:
        self.hits: dict[Mention, None] = {}
        self._queried_pairs: set[Pair] = set()

    def run_queries(self, source: Source, pairs: Iterable[Pair], budget: RequestBudget) -> None:
        """Query the hypernyms of each pair that has not been queried yet."""
        queries = {
            pair: build_anchored_query("", *pair)
            for pair in pairs
            if pair not in self._queried_pairs
        }
        for mention in filter(
            build_anchored_query("").matches,
            source.mentions(list(queries.values()), request_budget=budget.remaining),
        ):
            if get_leading_pair(mention) in queries:
                self.hits[mention] = None
        self._queried_pairs.update(
            pair for pair, query in queries.items() if source.answered(query)
        )

    def list_edges(self) -> list[HypernymEdge]:
        """Return the edges from pairs to hypernyms, weighted by hit count."""
        weights = Counter(
            (get_leading_pair(hit), key) for hit in self.hits for key in get_hypernym_phrases(hit)
        )
        return [HypernymEdge(*edge, weight) for edge, weight in sorted(weights.items())]

    def rank_hypernyms(self) -> list[str]:
        """Return the hypernyms in descending order of in-degree."""
        degrees = compute_in_degrees(self.list_edges())
        return sorted(degrees, key=lambda key: (-degrees[key], key))

    def list_members(self, hypernym: str) -> list[str]:
        """Return the terms of the pairs adjacent to `hypernym`, by descending edge weight."""
        edges = [edge for edge in self.list_edges() if edge.hypernym == hypernym]
        return [term for edge in sorted(edges, key=lambda edge: -edge.weight) for term in edge.pair]
