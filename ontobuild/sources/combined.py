"""A source that merges the results of several sources."""

import math
from collections.abc import Sequence

from ontobuild.model.mentions import Mention
from ontobuild.sources.protocol import Query, Source, TitleHits


class CombinedSource:
    """Concatenates mentions and sums counts. Remote sources must share one request budget.

    Once the budget is exhausted, only the local sources answer.
    """

    def __init__(self, sources: Sequence[Source]) -> None:
        self.local_sources = [source for source in sources if source.requests_left is None]
        self._remote_sources = [source for source in sources if source.requests_left is not None]
        self._count_sources = [*self._remote_sources, *self.local_sources]

    @property
    def requests_left(self) -> int | None:
        """The remainder of the shared request budget."""
        return self._remote_sources[0].requests_left if self._remote_sources else None

    def mentions(
        self,
        queries: Sequence[Query],
        *,
        request_budget: int | None = None,
        limit: int | None = None,
    ) -> list[Mention]:
        """Query every source. Services split `request_budget` equally and pass on any surplus."""
        mentions = [
            mention
            for source in self.local_sources
            for mention in source.mentions(queries, limit=limit)
        ]
        reserved = (
            0 if request_budget is None else max((self.requests_left or 0) - request_budget, 0)
        )
        for index, source in enumerate(self._remote_sources):
            available = (self.requests_left or 0) - reserved
            source_budget = math.ceil(available / (len(self._remote_sources) - index))
            mentions += source.mentions(queries, request_budget=source_budget)
        return mentions

    def answered(self, query: Query) -> bool:
        """Return whether any source has answered; a literal query needs a service, if usable."""
        needs_service = query.literal and self.requests_left
        sources = (
            self._remote_sources if needs_service else (*self.local_sources, *self._remote_sources)
        )
        return any(source.answered(query) for source in sources)

    def count(self, query: Query) -> int | None:
        """Return the sum of the sources' counts.

        The call that exhausts the budget returns None, and later calls sum only the local
        sources. A caller therefore never compares a Web count with a corpus count.
        """
        total = 0
        for source in self._count_sources:
            count = source.count(query)
            if count is None:
                self._count_sources = self.local_sources or self._count_sources
                return None
            total += count
        return total

    def titles(self, term: str) -> TitleHits | None:
        """Return the merged hits of the sources that can search titles."""
        results = [source.titles(term) for source in (*self.local_sources, *self._remote_sources)]
        all_hits = [hits for hits in results if hits is not None]
        nearest = min((hits.nearest for hits in all_hits if hits.nearest), key=len, default="")
        return TitleHits(sum(hits.count for hits in all_hits), nearest) if all_hits else None
