"""Segment files: the records of one indexing task, then their postings, then a footer.

A segment is immutable, and is shared by every corpus that contains the same files.
"""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from msgspec import Struct
from xxhash import xxh3_64, xxh3_64_intdigest

from ontobuild.extraction.terminology.term_counts import Passage, TermCounts
from ontobuild.ingest.diagnostics import Diagnostic
from ontobuild.model.labels import get_head_noun, list_generalizations, normalize_label
from ontobuild.model.mentions import DEFINING_KINDS, Mention
from ontobuild.model.terminology import Abbreviation, Definition
from ontobuild.sources.index.directory import list_committed_files
from ontobuild.sources.index.postings import (
    POSTING,
    Field,
    Postings,
    hash_key,
    hash_pattern,
    sort_by_key,
    tokenize_title,
)
from ontobuild.sources.index.serialization import (
    CorruptIndexError,
    encode_footer,
    encode_record,
    open_index_file,
    read_footer,
    read_range,
)

_READ_BUFFER_BYTES = 1 << 20


class ChunkEntry(Struct, array_like=True, gc=False):
    """The location and statistics of the records extracted from one chunk of a file."""

    file_key: str
    """The fingerprint of the file's URI and version, and of the code that read it."""
    file_name: str
    """The file's name when it was read: the prefix of its origins and diagnostics."""
    chunk_index: int
    is_last: bool
    start: int = 0
    stop: int = 0
    """The byte range of the records in the segment."""
    stored_size: int = 0
    sample_fraction: float = 1
    """The share of the text in which noun phrases were counted."""
    document_count: int = 0
    character_count: int = 0
    mention_count: int = 0
    diagnostics: tuple[Diagnostic, ...] = ()


class SegmentFooter(Struct, frozen=True):
    """The table of contents of a segment."""

    chunks: list[ChunkEntry]
    records_size: int
    posting_count: int
    records_checksum: int
    postings_checksum: int


@lru_cache(1 << 16)
def _hash_generalizations(label: str) -> tuple[int, ...]:
    keys = list_generalizations(normalize_label(label))
    return tuple([hash_key(key, Field.PARENT) for key in keys])


type StoredTermCounts = tuple[TermCounts, list[tuple[int, int]]]
"""Counts, and for each context the distance back to its passage's record and that record's size."""


class SegmentWriter:
    """Accumulates records and their keys in memory."""

    def __init__(self) -> None:
        self.records = bytearray()
        self._keys: list[int] = []
        self._record_ends = array("q")
        self._key_ends = array("q")
        self._values = array("I")

    def add_mentions(self, mentions: Iterable[Mention]) -> None:
        """Index each mention by its terms and by the generalizations of its parents."""
        keys, term_field = self._keys, Field.TERM
        # The hashes of one key in two fields differ only in their field bits.
        to_defining_field = Field.TERM ^ Field.DEFINING_MENTION
        for mention in mentions:
            keys += _hash_generalizations(mention.parent.label)
            if mention.rival:
                keys += _hash_generalizations(mention.rival.label)
            is_defining = mention.kind in DEFINING_KINDS
            for term in mention.terms:
                keys.append(key_hash := hash_key(normalize_label(term.label), term_field))
                if is_defining:
                    keys.append(key_hash ^ to_defining_field)
            self._append_record(mention, hash_pattern(mention.pattern))

    def add_titles(self, titles: Iterable[str]) -> None:
        """Index each title by its words."""
        for title in titles:
            words = tokenize_title(normalize_label(title))
            self._keys += [hash_key(word, Field.TITLE_WORD) for word in words]
            self._append_record(title)

    def add_definitions(self, definitions: Iterable[Definition]) -> None:
        """Index each definition by its term."""
        for definition in definitions:
            self._keys.append(hash_key(normalize_label(definition.term.label), Field.DEFINITION))
            self._append_record(definition)

    def add_abbreviations(self, abbreviations: Iterable[Abbreviation]) -> None:
        """Index each abbreviation by its pair of forms."""
        for abbreviation in abbreviations:
            long_key = normalize_label(abbreviation.long_form.label)
            pair = f"{abbreviation.short_form.label}\n{long_key}"
            self._keys.append(hash_key(pair, Field.ABBREVIATION))
            self._append_record(abbreviation)

    def add_term_counts(
        self, term_counts: Sequence[TermCounts], passages: Sequence[Passage]
    ) -> None:
        """Store each passage that is a context once, then index counts by key and head noun."""
        records, keys = self.records, self._keys
        byte_ranges = {}
        for passage_id in sorted({item[3] for counts in term_counts for item in counts.contexts}):
            start = len(records)
            self._append_record(passages[passage_id])
            byte_ranges[passage_id] = start, len(records) - start
        for counts in term_counts:
            keys.append(hash_key(counts.key, Field.CANDIDATE))
            if " " in counts.key:
                keys.append(hash_key(get_head_noun(counts.key), Field.CANDIDATE_HEAD))
            references, address = [], len(records)
            for context in counts.contexts:
                start, size = byte_ranges[context[3]]
                references.append((address - start, size))
            self._append_record((counts, references), counts.score)

    def _append_record(self, record: object, value: int = 0) -> None:
        self.records += encode_record(record)
        self._record_ends.append(len(self.records))
        self._key_ends.append(len(self._keys))
        self._values.append(value)

    def serialize_segment(self, chunks: list[ChunkEntry]) -> bytes:
        """Return the contents of the segment file."""
        postings = self._build_postings().tobytes()
        footer = SegmentFooter(
            chunks,
            len(self.records),
            len(self._keys),
            xxh3_64_intdigest(self.records),
            xxh3_64_intdigest(postings),
        )
        return b"".join((self.records, postings, encode_footer(footer)))

    def _build_postings(self) -> Postings:
        ends = np.array(self._record_ends, np.int64)
        sizes = np.diff(ends, prepend=0)
        key_counts = np.diff(self._key_ends, prepend=0).astype(np.int64)
        postings = np.empty(len(self._keys), POSTING)
        postings["key"] = np.array(self._keys, np.uint64)
        postings["address"] = (ends - sizes).repeat(key_counts)
        postings["size"] = sizes.repeat(key_counts)
        postings["value"] = np.array(self._values, np.uint32).repeat(key_counts)
        return sort_by_key(postings)


class Segment:
    """A segment file. The constructor reads only its footer."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with open_index_file(path) as file:
            self.footer = read_footer(file, SegmentFooter)

    def read_postings(self) -> Postings:
        """Return all postings, after verifying their checksum."""
        postings = self.read_posting_rows(0, self.footer.posting_count)
        if xxh3_64_intdigest(postings.view(np.uint8).data) != self.footer.postings_checksum:
            raise CorruptIndexError
        return postings

    def read_posting_rows(self, start: int, stop: int) -> Postings:
        """Return the postings from row `start` to row `stop`, without verification."""
        offset = self.footer.records_size + start * POSTING.itemsize
        with open_index_file(self.path) as file:
            data = read_range(file, offset, (stop - start) * POSTING.itemsize)
        return np.frombuffer(data, POSTING)

    def verify_checksums(self) -> None:
        """Read the whole file, and raise `CorruptIndexError` if it is corrupt."""
        size, digest = self.footer.records_size, xxh3_64()
        with open_index_file(self.path) as file:
            for start in range(0, size, _READ_BUFFER_BYTES):
                digest.update(read_range(file, start, min(_READ_BUFFER_BYTES, size - start)))
        if digest.intdigest() != self.footer.records_checksum:
            raise CorruptIndexError
        self.read_postings()


type StoredChunk = tuple[Segment, ChunkEntry]


def open_segments(directory: Path) -> Iterator[Segment]:
    """Yield every segment in `directory`, and delete those whose footer is corrupt."""
    for path in list_committed_files(directory):
        try:
            yield Segment(path)
        except CorruptIndexError:
            path.unlink(missing_ok=True)
