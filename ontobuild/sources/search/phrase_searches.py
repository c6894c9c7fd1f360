"""Pagination state and extracted mentions of the phrases searched so far."""

from dataclasses import dataclass, field

from ontobuild.extraction.extractor import extract_batch
from ontobuild.model.labels import normalize_label
from ontobuild.model.mentions import Mention
from ontobuild.sources.search.response_cache import ResponseCache
from ontobuild.sources.search.service import Page
from ontobuild.sources.search.surface_forms import SurfaceForms


@dataclass
class PhraseSearch:
    """The pages fetched for one phrase."""

    pages: list[Page] = field(default_factory=list)
    mentions: list[Mention] = field(default_factory=list)
    finished: bool = False
    """No page is left to read."""

    @property
    def snippet_count(self) -> int:
        """The number of snippets fetched."""
        return sum(bool(document.text) for page in self.pages for document in page.documents)

    @property
    def hit_count(self) -> int:
        """The total hit count, estimated if the service reports none."""
        total = self.pages[0].total
        return 2 * len(self.pages[0].documents) if total is None else total

    @property
    def has_text(self) -> bool:
        """Whether any snippet has been fetched, or there is none to fetch."""
        return self.finished or self.snippet_count > 0


class PhraseSearches:
    """Fetches pages and collects their mentions, deduplicated by document and statement."""

    def __init__(self, cache: ResponseCache) -> None:
        self.page_size = cache.service.page_size
        self.surface_forms = SurfaceForms(cache.service.case_sensitive)
        self.mentions: list[Mention] = []
        self._cache = cache
        self._max_page_length = 0
        self._searches: dict[str, PhraseSearch] = {}
        self._statements: set[tuple[str, str, str, str]] = set()
        self._pairs: set[tuple[str, str]] = set()

    def __getitem__(self, phrase: str) -> PhraseSearch:
        return self._searches.get(phrase) or PhraseSearch()

    def fetch_next_page(self, phrase: str) -> list[tuple[Mention, int]]:
        """Fetch one page. Return each mention with its number of new (term, parent) pairs."""
        search = self._searches.setdefault(phrase, PhraseSearch())
        page = self._cache.fetch_page(phrase, search.pages)
        mentions = list(extract_batch(page.documents))
        search.pages.append(page)
        # Without a total count, a page under a quarter full is treated as the last.
        self._max_page_length = max(self._max_page_length, len(page.documents))
        is_short_page = (
            not self._cache.service.has_counts and len(page.documents) < self._max_page_length / 4
        )
        search.finished = page.cursor is None or is_short_page
        search.mentions += mentions
        return [(mention, self._add_mention(mention)) for mention in mentions]

    def _add_mention(self, mention: Mention) -> int:
        pairs = {
            (normalize_label(term.label), normalize_label(mention.parent.label))
            for term in mention.terms
        }
        statements = {(mention.origin.document, mention.pattern, *pair) for pair in pairs}
        if statements <= self._statements:
            return 0
        new_pair_count = len(pairs - self._pairs)
        self._pairs |= pairs
        self._statements |= statements
        self.mentions.append(mention)
        self.surface_forms.record_mention(mention)
        return new_pair_count
