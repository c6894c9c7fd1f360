"""Read from a source into a `GraphBuilder`, within the budgets for mentions and requests."""

from collections.abc import Iterable, Sequence
from itertools import chain

from ontobuild.learning.arrays import Ids
from ontobuild.learning.budgets import MentionBudget, RequestBudget
from ontobuild.learning.candidates.builder import GraphBuilder
from ontobuild.learning.candidates.graph import TermGraph
from ontobuild.learning.context import LearningContext
from ontobuild.model.labels import list_generalizations, normalize_label
from ontobuild.model.terminology import Abbreviation
from ontobuild.sources.protocol import Query, get_terminology


class SourceReader:
    """Fills a `GraphBuilder` from the source, asking each question once."""

    def __init__(self, context: LearningContext, labels: Iterable[str]) -> None:
        self._context, self._source = context, context.source
        self._terminology = get_terminology(self._source)
        self._child_budget = MentionBudget(context.config.mention_budget // 3, 0.5)
        self._parent_budget = MentionBudget(context.config.mention_budget * 2 // 3, 0.5)
        self._asked: set[Query] = set()
        self.builder = GraphBuilder()
        for label in (
            *labels,
            *(key for link in sorted(context.constraints.accepted_links) for key in link),
        ):
            self.builder.add_label(label)

    @property
    def is_sample(self) -> bool:
        """Whether the source had more to say than the budget allowed."""
        return self._child_budget.sampled or self._parent_budget.sampled

    def read_all_mentions(self) -> bool:
        """Read every mention of a corpus that fits the budget, and return whether it did."""
        budget = MentionBudget(self._context.config.mention_budget // 2)
        if (
            self._source.requests_left is not None
            or (self._source.count(Query()) or 0) >= budget.limit
        ):
            return False
        self._read_mentions([Query()], budget, None)
        return True

    def read_children(self, graph: TermGraph, nodes: Ids, request_share: float) -> None:
        """Read the nodes' children, with a share of a search service's remaining requests."""
        queries = [Query(parent=key) for key in _list_query_keys(graph, nodes)]
        requests = RequestBudget(self._source, request_share).remaining
        self._read_mentions(queries, self._child_budget, requests)

    def read_parents(self, graph: TermGraph, nodes: Ids, request_share: float = 0) -> None:
        """Read the nodes' parents. By default no search request is spent on a single term."""
        queries = [Query(terms=(key,)) for key in _list_query_keys(graph, nodes)]
        requests = RequestBudget(self._source, request_share).remaining
        self._read_mentions(queries, self._parent_budget, requests)

    def read_frequent_terms(self) -> None:
        """Read the corpus's most frequent candidate terms."""
        count = self._context.config.candidate_count
        self.builder.add_candidates(self._terminology.get_candidates(count))

    def read_phrases(self, graph: TermGraph, heads: Ids) -> None:
        """Read the best candidate terms that end in one of the `heads`."""
        phrases = self._terminology.get_candidates_by_head(_list_query_keys(graph, heads))
        self.builder.add_candidates(phrases[: self._context.config.pool_size])

    def read_terminology(self, graph: TermGraph, nodes: Ids) -> None:
        """Read the definitions of the nodes, and any usage counts that are still missing."""
        uncounted = _list_query_keys(graph, nodes[graph.usage["count"][nodes] == 0])
        self.builder.add_candidates(self._terminology.get_candidates_by_key(uncounted).values())
        definitions = self._terminology.get_definitions(_list_query_keys(graph, nodes))
        self.builder.add_definitions(chain.from_iterable(definitions.values()))

    def read_abbreviations(self) -> Sequence[Abbreviation]:
        """Return the corpus's abbreviations."""
        return self._terminology.get_abbreviations()

    def _read_mentions(
        self, queries: list[Query], budget: MentionBudget, requests: int | None
    ) -> None:
        queries = [query for query in queries if query not in self._asked]
        mentions = self._source.mentions(queries, request_budget=requests, limit=budget.limit)
        self._asked.update(filter(self._source.answered, queries))
        returned_count, held_count = len(mentions), len(self.builder.mentions)
        if rejected := self._context.constraints.rejected_terms:
            # A rejected category brings in no members.
            mentions = [
                mention
                for mention in mentions
                if rejected.isdisjoint(list_generalizations(normalize_label(mention.parent.label)))
            ]
        self.builder.add_mentions(mentions)
        budget.record_usage(returned_count, len(self.builder.mentions) - held_count)


def _list_query_keys(graph: TermGraph, nodes: Ids) -> list[str]:
    return list(dict.fromkeys(normalize_label(graph.keys[node]) for node in nodes.tolist()))
