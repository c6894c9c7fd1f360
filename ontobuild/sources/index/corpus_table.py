"""A corpus's table file: the merged postings of its segments, followed by a manifest.

A record's address in the table is its offset in the concatenation of all chunks in file order.
The table is therefore independent of how the chunks were divided among segments.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from ontobuild.ingest.diagnostics import Diagnostic
from ontobuild.ingest.files import InputFile
from ontobuild.model.progress import Progress
from ontobuild.sources.index.directory import IndexDirectory
from ontobuild.sources.index.postings import (
    BlockIndex,
    Postings,
    PostingTable,
    concatenate_postings,
    sort_by_key,
    write_posting_table,
)
from ontobuild.sources.index.segments import Segment, StoredChunk
from ontobuild.sources.index.serialization import encode_footer, open_index_file, read_footer

MERGE_BATCH_ROWS = 1 << 19

type _AddressMap = dict[int, int]
"""Maps a chunk's offset in its segment to its address in the table."""


class Extent(Struct, frozen=True, array_like=True, gc=False):
    """A range of addresses whose records are contiguous in one segment."""

    address: int
    segment_index: int
    segment_offset: int
    rename: tuple[str, str] | None
    """The file name stored in the records and the file's name in this corpus, if they differ."""


class Manifest(Struct, frozen=True):
    """The footer of a table file."""

    block_index: BlockIndex
    segment_names: list[str]
    extents: list[Extent]
    file_count: int
    document_count: int
    character_count: int
    mention_count: int
    diagnostics: list[Diagnostic]


class CorpusTable:
    """An open table file."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._file = open_index_file(path, buffering=0)
        try:
            self.manifest = read_footer(self._file, Manifest)
        except BaseException:
            self.close()
            raise
        self.postings = PostingTable(self._file, self.manifest.block_index)

    def close(self) -> None:
        """Close the file."""
        self._file.close()


def write_corpus_table(
    directory: IndexDirectory,
    path: Path,
    files: Sequence[tuple[InputFile, Sequence[StoredChunk]]],
    progress: Progress,
) -> None:
    """Assign addresses to the chunks of `files` in order, and merge their postings into `path`."""
    segment_indexes: dict[str, int] = {}
    address_maps: dict[Segment, _AddressMap] = defaultdict(dict)
    extents: list[Extent] = []
    diagnostics = []
    address, previous_end = 0, None
    for file, stored_chunks in files:
        for segment, chunk in stored_chunks:
            for diagnostic in chunk.diagnostics:
                name = file.name + diagnostic.file.removeprefix(chunk.file_name)
                diagnostics.append(replace(diagnostic, file=name))
            if chunk.stop == chunk.start:
                continue
            segment_index = segment_indexes.setdefault(segment.path.name, len(segment_indexes))
            rename = (chunk.file_name, file.name) if chunk.file_name != file.name else None
            if (segment_index, chunk.start, rename) != previous_end:
                extents.append(Extent(address, segment_index, chunk.start, rename))
            previous_end = (segment_index, chunk.stop, rename)
            address_maps[segment][chunk.start] = address
            address += chunk.stop - chunk.start
    chunks = [chunk for _, stored_chunks in files for _, chunk in stored_chunks]
    with directory.create_file(path) as table_file:
        manifest = Manifest(
            write_posting_table(table_file, _merge_postings(address_maps, progress)),
            list(segment_indexes),
            extents,
            file_count=len(files),
            document_count=sum(chunk.document_count for chunk in chunks),
            character_count=sum(chunk.character_count for chunk in chunks),
            mention_count=sum(chunk.mention_count for chunk in chunks),
            diagnostics=diagnostics,
        )
        table_file.write(encode_footer(manifest))


def _merge_postings(
    address_maps: dict[Segment, _AddressMap], progress: Progress
) -> Iterator[Postings]:
    """Yield the postings of the mapped chunks in key order, one key range at a time."""
    # Hashes are uniform, so equal key ranges hold about equal numbers of postings.
    posting_count = sum(segment.footer.posting_count for segment in address_maps)
    range_count = 1 + posting_count // MERGE_BATCH_ROWS
    bounds = np.array([(index << 64) // range_count for index in range(range_count)], np.uint64)
    inputs = [_MergeInput(segment, mapping, bounds) for segment, mapping in address_maps.items()]
    for index in range(range_count):
        yield sort_by_key(concatenate_postings(source.read_key_range(index) for source in inputs))
        progress("Merging the index", index + 1, range_count)


class _MergeInput:
    """The postings that one segment contributes to a corpus, partitioned by key range."""

    def __init__(
        self, segment: Segment, address_map: _AddressMap, bounds: NDArray[np.uint64]
    ) -> None:
        chunks = [chunk for chunk in segment.footer.chunks if chunk.stop > chunk.start]
        self._segment = segment
        self._chunk_stops = np.array([chunk.stop for chunk in chunks])
        self._is_included = np.array([chunk.start in address_map for chunk in chunks])
        self._shifts = np.array([address_map.get(chunk.start, 0) - chunk.start for chunk in chunks])
        keys = segment.read_postings()["key"]
        self._row_bounds = np.append(keys.searchsorted(bounds), len(keys))

    def read_key_range(self, index: int) -> Postings:
        postings = self._segment.read_posting_rows(*self._row_bounds[index : index + 2].tolist())
        chunk_indexes = self._chunk_stops.searchsorted(postings["address"], "right")
        rows = self._is_included[chunk_indexes].nonzero()[0]
        postings = postings.take(rows)
        postings["address"] += self._shifts[chunk_indexes[rows]]
        return np.asarray(postings)
