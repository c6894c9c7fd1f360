"""The `Source` implementation for a search service."""

from collections.abc import Sequence

from ontobuild.model.labels import normalize_label
from ontobuild.model.mentions import Mention
from ontobuild.sources.protocol import Query, TitleHits
from ontobuild.sources.search.phrase_searches import PhraseSearch, PhraseSearches
from ontobuild.sources.search.planner import Planner
from ontobuild.sources.search.response_cache import ResponseCache


class SearchSource:
    """Answers queries by phrase search, within the request budget."""

    def __init__(self, cache: ResponseCache) -> None:
        self._service, self._counter = cache.service, cache.counter
        self._searches = PhraseSearches(cache)
        self._planner = Planner(self._searches)

    @property
    def requests_left(self) -> int:
        """The number of requests left."""
        return self._counter.remaining

    def mentions(
        self,
        queries: Sequence[Query],
        *,
        request_budget: int | None = None,
        limit: int | None = None,
    ) -> list[Mention]:
        """Search for `queries`, and return the mentions of all responses so far."""
        remaining = self._counter.remaining
        self._planner.run_queries(
            queries, remaining if request_budget is None else min(request_budget, remaining)
        )
        return list(self._searches.mentions)

    def answered(self, query: Query) -> bool:
        """Return whether `query` has been searched for. More pages may remain."""
        has_text = [self._searches[phrase].has_text for phrase in self._planner.get_phrases(query)]
        return all(has_text) if query.pattern else any(has_text)

    def count(self, query: Query) -> int | None:
        """Return the service's hit count for `query`, or else the matching mentions fetched."""
        total = 0
        for phrase, template in self._planner.get_phrases(query).items():
            if template.pattern:
                hits = self._count_hits(query, phrase)
                if hits is None:
                    return None
                total += hits
        return total

    def titles(self, term: str) -> TitleHits | None:
        """Return the titles that contain `term`, among its first page of results."""
        search = self._fetch_first_page(term) if self._service.has_titles else None
        if search is None:
            return None
        origins = {document.origin for document in search.pages[0].documents}
        titles = [
            origin.title for origin in origins if f" {term} " in _normalize_title(origin.title)
        ]
        return TitleHits(len(titles), min(titles, key=lambda t: (len(t), t), default=""))

    def _count_hits(self, query: Query, phrase: str) -> int | None:
        search = self._fetch_first_page(phrase)
        if search is None:
            return None
        if search.pages[0].total is not None:
            return search.pages[0].total
        hits, previous_hits = sum(map(query.matches, search.mentions)), 0
        while hits > previous_hits and not search.finished:
            if not self._counter.remaining:
                return None
            self._searches.fetch_next_page(phrase)
            hits, previous_hits = sum(map(query.matches, search.mentions)), hits
        return hits

    def _fetch_first_page(self, phrase: str) -> PhraseSearch | None:
        """Return the search for `phrase`; None if its first page is beyond the budget."""
        if not self._searches[phrase].pages and self._counter.remaining:
            self._searches.fetch_next_page(phrase)
        search = self._searches[phrase]
        return search if search.pages else None


def _normalize_title(title: str) -> str:
    return f" {normalize_label(title).translate(str.maketrans('(),:', '    '))} "
