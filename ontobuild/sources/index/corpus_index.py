"""Answers queries from a corpus's index."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ontobuild.extraction.inflection import pluralize_label
from ontobuild.model.inputs import Corpus
from ontobuild.model.labels import normalize_label
from ontobuild.model.mentions import Mention
from ontobuild.model.progress import Progress
from ontobuild.model.terminology import Abbreviation, CandidateTerm, Definition
from ontobuild.sources.index.corpus_table import CorpusTable
from ontobuild.sources.index.postings import (
    Field,
    Postings,
    concatenate_postings,
    deduplicate_postings,
    hash_key,
    hash_pattern,
    intersect_postings,
    sample_postings,
    tokenize_title,
)
from ontobuild.sources.index.record_reader import RecordReader
from ontobuild.sources.index.serialization import CorruptIndexError
from ontobuild.sources.index.terminology_lookup import TerminologyLookup
from ontobuild.sources.index.updater import IndexUpdater, open_updater
from ontobuild.sources.protocol import Query, TitleHits

_POSTING_CACHE_SIZE = 512


class CorpusIndex:
    """The `Source` and `Terminology` of a corpus. A query repairs any corruption that it finds."""

    requests_left = None

    def __init__(self, updater: IndexUpdater, table: CorpusTable) -> None:
        self._updater = updater
        self._unanswered: set[Query] = set()
        self._set_table(table)

    def mentions(
        self,
        queries: Sequence[Query],
        *,
        request_budget: int | None = None,
        limit: int | None = None,
    ) -> list[Mention]:
        """Return the mentions that match any query, without duplicates, in corpus order."""
        return self._run_with_repair(
            lambda: self._reader.read_mentions(self._select_postings(queries, limit))
        )

    def answered(self, query: Query) -> bool:
        """Return True unless the `limit` of the last call to `mentions` excluded `query`."""
        return query not in self._unanswered

    def count(self, query: Query) -> int:
        """Return the number of mentions that match `query`."""
        return self._run_with_repair(lambda: len(self._match_query(query)))

    def titles(self, term: str) -> TitleHits:
        """Return the distinct titles that contain `term` or its plural as whole words."""
        forms = {term, pluralize_label(term)} if term.strip() else set()
        titles = self._run_with_repair(
            lambda: {title for form in forms for title in self._find_titles(form)}
        )
        return TitleHits(len(titles), min(sorted(titles), key=len, default=""))

    def get_candidates(self, limit: int) -> list[CandidateTerm]:
        """Return the `limit` candidate terms with the highest score, best first."""
        return self._run_with_repair(lambda: self._terminology.get_candidates(limit))

    def get_candidates_by_key(self, keys: Collection[str]) -> dict[str, CandidateTerm]:
        """Return the candidate term of each of `keys` that occurs, even only once."""
        return self._run_with_repair(lambda: self._terminology.get_candidates_by_key(keys))

    def get_candidates_by_head(self, head_nouns: Collection[str]) -> list[CandidateTerm]:
        """Return the multiword candidate terms whose head is one of `head_nouns`, best first."""
        return self._run_with_repair(lambda: self._terminology.get_candidates_by_head(head_nouns))

    def get_definitions(self, keys: Collection[str]) -> dict[str, list[Definition]]:
        """Return up to five definitions for each of `keys` that has any, best first."""
        return self._run_with_repair(lambda: self._terminology.get_definitions(keys))

    def get_abbreviations(self) -> list[Abbreviation]:
        """Return each pair of short and long form once, most frequent first."""
        return self._run_with_repair(lambda: self._terminology.get_abbreviations())

    def close(self) -> None:
        """Close the table file."""
        self._table.close()

    def _set_table(self, table: CorpusTable) -> None:
        self._table = table
        self._reader = RecordReader(self._updater.directory.segments, table.manifest)
        self._terminology = TerminologyLookup(table.postings, self._reader)
        # Cached because the papers' methods pair one frequent parent with thousands of terms.
        self._get_posting_list = lru_cache(_POSTING_CACHE_SIZE)(
            lambda key_hash: deduplicate_postings(table.postings.find_postings([key_hash]))
        )

    def _run_with_repair[T](self, lookup: Callable[[], T]) -> T:
        try:
            return lookup()
        except CorruptIndexError:
            self.close()
            self._set_table(self._updater.repair_table())
            return lookup()

    def _select_postings(self, queries: Sequence[Query], limit: int | None) -> Postings:
        postings, query_indexes = self._match_queries(queries)
        limit = len(postings) if limit is None else limit
        selected, first_unanswered = sample_postings(postings, query_indexes, limit)
        self._unanswered = set() if first_unanswered is None else set(queries[first_unanswered:])
        return selected

    def _match_queries(self, queries: Sequence[Query]) -> tuple[Postings, NDArray[np.intp]]:
        """Return the matching postings, and for each the index of the query that matched it."""
        matches, query_indexes = [], [np.zeros(0, np.intp)]
        # Single-key queries with the same pattern share one pass over the table.
        single_key_queries: dict[str, dict[int, int]] = defaultdict(dict)
        for index, query in enumerate(queries):
            keys = _hash_query_keys(query)
            if len(keys) == 1 and not query.literal:
                single_key_queries[query.pattern].setdefault(keys[0], index)
            else:
                matches.append(self._match_query(query))
                query_indexes.append(np.full(len(matches[-1]), index))
        for pattern, index_by_key in single_key_queries.items():
            keys = sorted(index_by_key)
            matches.append(_filter_by_pattern(self._table.postings.find_postings(keys), pattern))
            positions = np.array(keys, np.uint64).searchsorted(matches[-1]["key"])
            query_indexes.append(np.array([index_by_key[key] for key in keys])[positions])
        return concatenate_postings(matches), np.concatenate(query_indexes)

    def _match_query(self, query: Query) -> Postings:
        if keys := _hash_query_keys(query):
            postings = intersect_postings(map(self._get_posting_list, keys))
        else:
            postings = self._table.postings.find_all_mentions()
        postings = _filter_by_pattern(postings, query.pattern)
        if query.literal and len(postings):  # The only condition that needs the record itself.
            postings = postings[list(map(query.matches, self._reader.read_mentions(postings)))]
        return postings

    def _find_titles(self, term: str) -> list[str]:
        words = tokenize_title(normalize_label(term))
        if not words:
            return []
        keys = (hash_key(word, Field.TITLE_WORD) for word in words)
        titles = self._reader.read_titles(intersect_postings(map(self._get_posting_list, keys)))
        if len(words) == 1:
            return titles
        phrase = f" {' '.join(words)} "
        return [
            title
            for title in titles
            if phrase in f" {' '.join(tokenize_title(normalize_label(title)))} "
        ]


@contextmanager
def open_corpus_index(corpus: Corpus, progress: Progress) -> Iterator[CorpusIndex]:
    """Update the index of `corpus` and yield it. Checksums are verified as records are read."""
    with (
        open_updater(corpus, progress) as updater,
        closing(CorpusIndex(updater, updater.open_table(verify=False))) as index,
    ):
        yield index


def _hash_query_keys(query: Query) -> list[int]:
    keys = [hash_key(term, Field.TERM) for term in query.terms]
    return [*keys, hash_key(query.parent, Field.PARENT)] if query.parent else keys


def _filter_by_pattern(postings: Postings, pattern: str) -> Postings:
    return postings.compress(postings["value"] == hash_pattern(pattern)) if pattern else postings
