"""Merges the stored definitions, abbreviations and term counts of a corpus."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from operator import attrgetter

import numpy as np
from msgspec.structs import replace

from ontobuild.extraction.terminology.defining_sentences import (
    convert_to_definitions,
    deduplicate_definitions,
)
from ontobuild.extraction.terminology.term_counts import (
    MIN_SCORE,
    Occurrence,
    TermCounts,
    list_group_keys,
    merge_term_counts,
    select_contexts,
)
from ontobuild.model.garbage_collection import pause_garbage_collection
from ontobuild.model.labels import normalize_label
from ontobuild.model.terminology import Abbreviation, CandidateTerm, Definition, TermContext
from ontobuild.sources.index.postings import (
    POSTING,
    Field,
    Postings,
    PostingTable,
    concatenate_postings,
    deduplicate_postings,
    hash_key,
)
from ontobuild.sources.index.record_reader import RecordReader

_MAX_DEFINITIONS = 5
_CANDIDATE_BATCH_SIZE = 20_000


class TerminologyLookup:
    """Implements `Terminology` over one open table."""

    def __init__(self, table: PostingTable, reader: RecordReader) -> None:
        self._table, self._reader = table, reader

    def get_candidates(self, limit: int) -> list[CandidateTerm]:
        """Return the `limit` candidates with the highest score. Ties are broken by key hash."""
        keys, scores = np.zeros(0, np.uint64), np.zeros(0, np.int64)
        for postings in self._table.scan_field(Field.CANDIDATE):
            batch_keys, starts = np.unique(postings["key"], return_index=True)
            batch_scores = np.add.reduceat(postings["value"].astype(np.int64), starts)
            keys, scores = np.append(keys, batch_keys), np.append(scores, batch_scores)
            best = np.lexsort((keys, -scores))[:limit]
            best = best[scores[best] >= MIN_SCORE]
            keys, scores = keys[best], scores[best]
        return self._read_candidates(keys.tolist())

    def get_candidates_by_key(self, keys: Collection[str]) -> dict[str, CandidateTerm]:
        """Return the candidate of each key that occurs at all."""
        group_keys = {group_key for key in keys for group_key in list_group_keys(key)}
        candidates = self._read_candidates([hash_key(key, Field.CANDIDATE) for key in group_keys])
        expected = set(keys)
        return {candidate.key: candidate for candidate in candidates if candidate.key in expected}

    def get_candidates_by_head(self, head_nouns: Collection[str]) -> list[CandidateTerm]:
        """Return the candidates of two or more words whose head is one of `head_nouns`."""
        key_hashes = [hash_key(noun, Field.CANDIDATE_HEAD) for noun in head_nouns]
        candidates = self._merge_candidates(self._table.find_postings(key_hashes), MIN_SCORE)
        return _sort_by_score(candidates)

    def get_definitions(self, keys: Collection[str]) -> dict[str, list[Definition]]:
        """Return the best definitions of each key that has any."""
        definitions = self._reader.read_definitions(self._find_records(keys, Field.DEFINITION))
        for mention in self._reader.read_mentions(self._find_records(keys, Field.DEFINING_MENTION)):
            definitions += convert_to_definitions(mention)
        expected = set(keys)
        definitions_by_key = defaultdict(list)
        for definition in sorted(deduplicate_definitions(definitions), key=_rank_definition):
            if (key := normalize_label(definition.term.label)) in expected:
                definitions_by_key[key].append(definition)
        return {key: ranked[:_MAX_DEFINITIONS] for key, ranked in definitions_by_key.items()}

    def get_abbreviations(self) -> list[Abbreviation]:
        """Return the first occurrence of each pair with its count, most frequent first."""
        postings = concatenate_postings(self._table.scan_field(Field.ABBREVIATION))
        postings = postings.take(np.lexsort((postings["address"], postings["key"])))
        _, rows, counts = np.unique(postings["key"], return_index=True, return_counts=True)
        order = np.lexsort((postings["address"][rows], -counts))
        abbreviations = self._reader.read_abbreviations(postings.take(rows[order]))
        return [
            replace(abbreviation, count=count)
            for abbreviation, count in zip(abbreviations, counts[order].tolist(), strict=True)
        ]

    def _find_records(self, keys: Iterable[str], field: Field) -> Postings:
        return deduplicate_postings(
            self._table.find_postings([hash_key(key, field) for key in keys])
        )

    @pause_garbage_collection()
    def _read_candidates(self, key_hashes: list[int]) -> list[CandidateTerm]:
        # Sorted batches bound the decoded records in memory, and read each block once.
        key_hashes = sorted(key_hashes)
        candidates = []
        for start in range(0, len(key_hashes), _CANDIDATE_BATCH_SIZE):
            postings = self._table.find_postings(key_hashes[start : start + _CANDIDATE_BATCH_SIZE])
            candidates += self._merge_candidates(postings, min_score=0)
        return _sort_by_score(candidates)

    def _merge_candidates(self, postings: Postings, min_score: int) -> list[CandidateTerm]:
        postings = deduplicate_postings(postings)
        # By key: the counts of each batch, and the contexts of all.
        groups: dict[str, tuple[list[TermCounts], list[Occurrence]]] = {}
        passage_sizes: dict[int, int] = {}
        records = self._reader.read_term_counts(postings)
        for address, (counts, references) in zip(
            postings["address"].tolist(), records, strict=True
        ):
            batches, occurrences = groups.get(counts.key) or groups.setdefault(counts.key, ([], []))
            batches.append(counts)
            for index, (location, offset, _, _, start, end) in enumerate(counts.contexts):
                distance, size = references[index]
                # The passage's address replaces the identifiers that were local to its batch.
                passage = address - distance
                passage_sizes[passage] = size
                occurrences.append((location, offset, passage, passage, start, end))
        selected = [
            (batches, select_contexts(sorted(occurrences)))
            for batches, occurrences in groups.values()
            if not min_score or sum([counts.score for counts in batches]) >= min_score
        ]
        addresses = sorted({context[3] for _, contexts in selected for context in contexts})
        passage_postings = np.zeros(len(addresses), POSTING)
        passage_postings["address"] = addresses
        passage_postings["size"] = [passage_sizes[address] for address in addresses]
        passages = dict(zip(addresses, self._reader.read_passages(passage_postings), strict=True))
        candidates = []
        for batches, contexts in selected:
            contexts_by_text: dict[str, TermContext] = {}
            for _, _, _, address, start, end in contexts:
                record = passages[address]
                if record.text not in contexts_by_text:
                    contexts_by_text[record.text] = TermContext(
                        record.text, start, end, record.offset, record.origin
                    )
            candidates.append(merge_term_counts(batches, list(contexts_by_text.values())))
        return candidates


def _sort_by_score(candidates: Iterable[CandidateTerm]) -> list[CandidateTerm]:
    by_label = sorted(candidates, key=attrgetter("label"))
    return sorted(by_label, key=attrgetter("score"), reverse=True)


def _rank_definition(definition: Definition) -> tuple[bool, bool, int]:
    return not definition.is_primary, definition.genus is None, definition.offset
