"""Posting lists, which map keys to records, and the sorted on-disk table that holds them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from functools import cache
from typing import IO

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest, xxh32_intdigest

from ontobuild.sources.index.serialization import CorruptIndexError, read_range
from ontobuild.sources.protocol import MIN_SAMPLE_SIZE

POSTING = np.dtype([("key", "<u8"), ("address", "<i8"), ("size", "<u4"), ("value", "<u4")])
"""A key's hash, the byte range of the record that contains it, and a value.

The value is the pattern hash of a mention, the score of a term's counts, and otherwise 0.
"""
type Postings = NDArray[np.void]

_BLOCK_ROWS = 128
_BLOCK_BYTES = _BLOCK_ROWS * POSTING.itemsize
_BLOCKS_PER_READ = 4096
_GOLDEN_RATIO = (1 + 5**0.5) / 2

tokenize_title = re.compile(r"\w+[+#]*").findall
"""Return the words under which a title is indexed. C, C++ and C# are distinct."""


class Field(IntEnum):
    """The type of record, and the part of it, in which a key occurs."""

    PARENT = 0
    TERM = 1
    TITLE_WORD = 2
    DEFINING_MENTION = 3
    DEFINITION = 4
    ABBREVIATION = 5
    CANDIDATE = 6
    CANDIDATE_HEAD = 7


_FIELD_MASK = 0b111


def hash_key(key: str, field: Field) -> int:
    """Return a 61-bit hash of `key`, followed by 3 bits of `field`. Collisions are negligible."""
    return xxh3_64_intdigest(key.encode(errors="replace")) & ~_FIELD_MASK | field


@cache
def hash_pattern(pattern: str) -> int:
    """Return the 32-bit hash of a pattern name."""
    return xxh32_intdigest(pattern.encode())


def sort_by_key(postings: Postings) -> Postings:
    """Return `postings` in table order."""
    return postings.take(postings["key"].argsort())


def deduplicate_postings(postings: Postings) -> Postings:
    """Return one posting per record, in corpus order."""
    order = postings["address"].argsort()
    unique: Postings = postings.take(order[np.diff(postings["address"][order], prepend=-1) > 0])
    return unique


def intersect_postings(posting_lists: Iterable[Postings]) -> Postings:
    """Return the records common to deduplicated lists, in time proportional to the shortest."""
    common, *longer = sorted(posting_lists, key=len)
    for other in longer:
        addresses = common["address"]
        rows = other["address"].searchsorted(addresses).clip(max=len(other) - 1)
        common = common[other["address"][rows] == addresses]
    return common


def concatenate_postings(posting_lists: Iterable[Postings]) -> Postings:
    """Concatenate the lists as bytes, which is far faster than NumPy's per-field copy."""
    buffers = (postings.view(np.uint8).data for postings in posting_lists)
    return np.frombuffer(b"".join(buffers), POSTING)


def sample_postings(
    postings: Postings, query_indexes: NDArray[np.intp], limit: int
) -> tuple[Postings, int | None]:
    """Select at most `limit` records deterministically.

    Each query in turn gets `MIN_SAMPLE_SIZE` records, spread evenly over the corpus. The rest
    of `limit` is assigned round-robin.

    Args:
        postings: The postings that the queries match.
        query_indexes: For each posting, the index of the query that matched it.
        limit: The maximum number of records.

    Returns:
        The deduplicated postings, and the index of the first query that got less than its
        minimum, or None.
    """
    if len(records := deduplicate_postings(postings)) <= limit:
        return records, None
    order = np.lexsort((postings["address"], query_indexes))
    query_indexes, match_counts = query_indexes[order], np.bincount(query_indexes)
    ranks = expand_ranges(np.zeros_like(match_counts), match_counts)
    # A low-discrepancy sequence permutes each query's records so that every prefix is spread out.
    order = order[np.argsort(query_indexes + ranks * _GOLDEN_RATIO % 1)]
    queue = np.maximum(ranks, MIN_SAMPLE_SIZE - 1).argsort(kind="stable")
    postings = postings.take(order[queue])
    stop = np.sort(np.unique(postings["address"], return_index=True)[1])[limit]
    is_incomplete = ranks[queue[stop]] < MIN_SAMPLE_SIZE
    first_unanswered = int(query_indexes[queue[stop]]) if is_incomplete else None
    return deduplicate_postings(postings[:stop]), first_unanswered


def expand_ranges(starts: NDArray[np.intp], stops: NDArray[np.intp]) -> NDArray[np.intp]:
    """Return the concatenation of `range(start, stop)` for each pair.

    >>> expand_ranges(np.array([2, 7]), np.array([4, 10])).tolist()
    [2, 3, 7, 8, 9]
    """
    lengths = stops - starts
    offsets: NDArray[np.intp] = np.repeat(stops - lengths.cumsum(), lengths)
    return offsets + np.arange(len(offsets), dtype=np.intp)


class BlockIndex(Struct, frozen=True):
    """The row count of a posting table, and the first key and checksum of each block."""

    row_count: int
    first_keys: bytes
    checksums: bytes


def write_posting_table(file: IO[bytes], batches: Iterable[Postings]) -> BlockIndex:
    """Write `batches`, which must be in key order, and return their block index."""
    row_count, first_keys, checksums = 0, bytearray(), bytearray()
    for batch in _align_to_blocks(batches):
        data = batch.view(np.uint8).data
        file.write(data)
        row_count += len(batch)
        first_keys += batch["key"][::_BLOCK_ROWS].tobytes()
        checksums += _compute_block_checksums(data).tobytes()
    return BlockIndex(row_count, bytes(first_keys), bytes(checksums))


def _align_to_blocks(batches: Iterable[Postings]) -> Iterator[Postings]:
    remainder: Postings = np.empty(0, POSTING)
    for batch in batches:
        rows = concatenate_postings([remainder, batch])
        aligned_count = len(rows) - len(rows) % _BLOCK_ROWS
        yield rows[:aligned_count]
        remainder = rows[aligned_count:]
    yield remainder


def _compute_block_checksums(data: memoryview) -> NDArray[np.uint64]:
    blocks = (data[start : start + _BLOCK_BYTES] for start in range(0, len(data), _BLOCK_BYTES))
    return np.array([xxh3_64_intdigest(block) for block in blocks], "<u8")


class PostingTable:
    """A table at the start of a file. A lookup reads only the blocks that contain its keys."""

    def __init__(self, file: IO[bytes], block_index: BlockIndex) -> None:
        self._file = file
        self._size = block_index.row_count * POSTING.itemsize
        self._first_keys = np.frombuffer(block_index.first_keys, "<u8")
        self._checksums = np.frombuffer(block_index.checksums, "<u8")

    def find_postings(self, key_hashes: Sequence[int]) -> Postings:
        """Return the postings of `key_hashes`, in key order."""
        keys = np.unique(np.array(key_hashes, np.uint64))
        first_blocks = (self._first_keys.searchsorted(keys) - 1).clip(min=0)
        stop_blocks = self._first_keys.searchsorted(keys, "right")
        batches = self._read_blocks(np.unique(expand_ranges(first_blocks, stop_blocks)))
        return concatenate_postings(_filter_by_keys(batch, keys) for batch in batches)

    def find_all_mentions(self) -> Postings:
        """Return one posting for every mention, in corpus order."""
        return deduplicate_postings(concatenate_postings(self.scan_field(Field.TERM)))

    def scan_field(self, field: Field) -> Iterator[Postings]:
        """Yield all postings of `field` in key order, in non-empty batches that split no key."""
        remainder: Postings = np.empty(0, POSTING)
        for batch in self._read_blocks(np.arange(len(self._first_keys))):
            matches = batch.compress(batch["key"] & _FIELD_MASK == field.value)
            rows = concatenate_postings([remainder, matches])
            last_key_row = rows["key"].searchsorted(rows["key"][-1]) if len(rows) else 0
            if last_key_row:
                yield rows[:last_key_row]
            remainder = rows[last_key_row:]
        if len(remainder):
            yield remainder

    def verify_checksums(self) -> None:
        """Read every block, and raise `CorruptIndexError` if one is corrupt."""
        for _ in self._read_blocks(np.arange(len(self._first_keys))):
            pass

    def _read_blocks(self, blocks: NDArray[np.intp]) -> Iterator[Postings]:
        for offset in range(0, len(blocks), _BLOCKS_PER_READ):
            batch = blocks[offset : offset + _BLOCKS_PER_READ]
            data = b"".join(
                read_range(self._file, start, min(_BLOCK_BYTES, self._size - start))
                for start in (batch * _BLOCK_BYTES).tolist()
            )
            if (_compute_block_checksums(memoryview(data)) != self._checksums[batch]).any():
                raise CorruptIndexError
            yield np.frombuffer(data, POSTING)


def _filter_by_keys(postings: Postings, keys: NDArray[np.uint64]) -> Postings:
    column = postings["key"]
    rows = expand_ranges(column.searchsorted(keys), column.searchsorted(keys, "right"))
    return postings.take(rows)
