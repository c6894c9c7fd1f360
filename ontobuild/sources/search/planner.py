"""A greedy request scheduler that maximises the expected number of new statements.

A request's yield is its snippet count times the yield per hit. Both have priors from the
template and the query's rank, and are updated after every response.
"""

import heapq
import math
from collections import Counter, deque
from collections.abc import Sequence
from statistics import geometric_mean

from ontobuild.model.labels import list_generalizations
from ontobuild.sources.protocol import Query
from ontobuild.sources.search.phrase_queries import Template, generate_phrases, is_open_query
from ontobuild.sources.search.phrase_searches import PhraseSearches

_MIN_YIELD_FRACTION = 0.01
"""An open query stops when its expected yield is below this fraction of the best so far."""
_MIN_NEXT_PAGE_YIELD = 0.3
"""The minimum expected yield for a constrained query to fetch another page."""
_PRIOR_WEIGHT = 10.0
"""The weight of a template's prior, as a pseudo-count of statements."""
_PRIOR_CATEGORY_HITS, _PRIOR_TERM_HITS = 200.0, 3.0
"""The prior hit counts of "such as" after the first category, and before a given term."""
_ZIPF_EXPONENT = 0.8
"""A category's hit count falls with its rank, approximately by Zipf's law."""
_RANK_DISCOUNT_EXPONENT = 0.25
"""A lower-ranked query is also less likely to be relevant."""


class _QueryState:
    """One query's phrases, with yield estimates updated from its responses."""

    def __init__(self, query: Query, searches: PhraseSearches, estimated_hits: float) -> None:
        self.query = query
        self.phrases = generate_phrases(query, searches.surface_forms)
        self._hits, self._total_frequency = 1.0, 1 / estimated_hits  # The prior weighs as one hit.
        self._searches = searches
        self._observed_yield: Counter[str] = Counter()
        self._prior_yield: dict[str, float] = {}
        """By phrase: the yield that its template predicts for the snippets fetched."""

    @property
    def estimated_hits(self) -> float:
        """The expected hit count of a phrase with relative frequency 1."""
        return self._hits / self._total_frequency

    def select_phrase(self, min_yield: float) -> tuple[float, str]:
        """Return the highest expected yield and its phrase; 0 if none exceeds its threshold."""
        yield_ratio = (self._observed_yield.total() + _PRIOR_WEIGHT) / (
            sum(self._prior_yield.values()) + _PRIOR_WEIGHT
        )
        options = [
            (value, phrase)
            for phrase in self.phrases
            if (value := self._estimate_yield(phrase, yield_ratio))
            > self._get_yield_threshold(phrase, min_yield)
        ]
        return max(options, key=lambda option: option[0], default=(0.0, ""))

    def send_phrase(self, phrase: str) -> int:
        """Fetch the next page of `phrase`, update the estimates, and return the yield."""
        template = self.phrases[phrase]
        found = self._searches.fetch_next_page(phrase)
        search = self._searches[phrase]
        new_count = sum(terms for mention, terms in found if self.query.matches(mention))
        self._observed_yield[phrase] += new_count
        self._prior_yield[phrase] = search.snippet_count * template.yield_per_hit
        if len(search.pages) == 1:
            weight = 1 / max(template.relative_frequency, 1)  # A bare word also hits other senses.
            self._hits += weight * search.hit_count
            self._total_frequency += weight * template.relative_frequency
        return new_count

    def _get_yield_threshold(self, phrase: str, min_yield: float) -> float:
        if is_open_query(self.query):
            return min_yield if self._prior_yield else 0.0
        return _MIN_NEXT_PAGE_YIELD if self._searches[phrase].has_text else 0.0

    def _estimate_yield(self, phrase: str, yield_ratio: float) -> float:
        template = self.phrases[phrase]
        search, page_size = self._searches[phrase], self._searches.page_size
        if search.finished:
            return 0.0
        if search.pages:
            ratio = (self._observed_yield[phrase] + _PRIOR_WEIGHT) / (
                self._prior_yield.get(phrase, 0) + _PRIOR_WEIGHT
            )
            snippet_count = min(page_size, max(search.hit_count - search.snippet_count, 1))
            return snippet_count * template.yield_per_hit * ratio / math.sqrt(len(search.pages))
        # Where a page holds one passage, the first request only finds them.
        max_snippets = page_size / 2 if page_size == 1 else page_size
        return (
            min(max_snippets, self.estimated_hits * template.relative_frequency)
            * template.yield_per_hit
            * yield_ratio
        )


class Planner:
    """Chooses between continuing a started query and starting the next one."""

    def __init__(self, searches: PhraseSearches) -> None:
        self._searches = searches
        self._states: dict[Query, _QueryState] = {}
        self._scales = deque([_PRIOR_CATEGORY_HITS], maxlen=20)
        """Estimates of the rank-1 hit count, from the most recently started categories."""
        self._min_yield = 0.0

    def get_phrases(self, query: Query) -> dict[str, Template]:
        """Return the phrases of `query`. They are fixed once the first one is sent."""
        state = self._states.get(query)
        return state.phrases if state else generate_phrases(query, self._searches.surface_forms)

    def run_queries(self, queries: Sequence[Query], request_budget: int) -> None:
        """Send up to `request_budget` requests, resuming queries from earlier calls."""
        ranked = list(enumerate(_sort_broadest_first(queries), 1))
        pending = deque(entry for entry in ranked if entry[1] not in self._states)
        started = [
            self._create_heap_entry(rank, self._states[query])
            for rank, query in ranked
            if query in self._states
        ]
        heapq.heapify(started)
        while request_budget and (pending or started):
            next_entry = (
                self._create_heap_entry(pending[0][0], self._create_state(*pending[0]))
                if pending
                else None
            )
            if next_entry and (not started or next_entry < started[0] or not next_entry[0]):
                pending.popleft()
                _, rank, state = next_entry
            else:
                _, rank, state = heapq.heappop(started)
            value, phrase = state.select_phrase(self._min_yield)
            if value:
                self._send_request(state, phrase, rank)
                request_budget -= 1
                heapq.heappush(started, self._create_heap_entry(rank, state))

    def _create_state(self, rank: int, query: Query) -> _QueryState:
        expected = geometric_mean(self._scales) / rank**_ZIPF_EXPONENT
        return _QueryState(query, self._searches, _PRIOR_TERM_HITS if query.terms else expected)

    def _send_request(self, state: _QueryState, phrase: str, rank: int) -> None:
        self._min_yield = max(self._min_yield, _MIN_YIELD_FRACTION * state.send_phrase(phrase))
        if state.query not in self._states and not state.query.terms:
            self._scales.append(state.estimated_hits * rank**_ZIPF_EXPONENT)
        self._states[state.query] = state

    def _create_heap_entry(self, rank: int, state: _QueryState) -> tuple[float, int, _QueryState]:
        """Return a min-heap entry, ordered by the rank-discounted expected yield."""
        # A query that names its pattern is unanswered until all its phrases are sent.
        priority = 10 if state.query.pattern else 1
        return (
            -state.select_phrase(self._min_yield)[0] * priority / rank**_RANK_DISCOUNT_EXPONENT,
            rank,
            state,
        )


def _sort_broadest_first(queries: Sequence[Query]) -> list[Query]:
    """Sort "small bird" last if "bird" is queried too, since their results overlap."""
    parents = {query.parent for query in queries if is_open_query(query)}
    return sorted(
        dict.fromkeys(queries),
        key=lambda query: not parents.isdisjoint(list_generalizations(query.parent)[1:]),
    )
