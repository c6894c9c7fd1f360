"""Reads the records that postings refer to."""

import mmap
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np
from msgspec.msgpack import Decoder
from msgspec.structs import replace
from numpy.typing import NDArray

from ontobuild.extraction.terminology.term_counts import Passage
from ontobuild.model.mentions import Mention
from ontobuild.model.terminology import Abbreviation, Definition
from ontobuild.sources.index.corpus_table import Manifest
from ontobuild.sources.index.postings import Postings
from ontobuild.sources.index.segments import StoredTermCounts
from ontobuild.sources.index.serialization import CorruptIndexError, open_index_file, verify_record

_MENTION_DECODER = Decoder(Mention)
_TITLE_DECODER = Decoder(str)
_DEFINITION_DECODER = Decoder(Definition)
_ABBREVIATION_DECODER = Decoder(Abbreviation)
_PASSAGE_DECODER = Decoder(Passage)
_TERM_COUNTS_DECODER: Decoder[StoredTermCounts] = Decoder(StoredTermCounts)


class RecordReader:
    """Decodes the records of one corpus from its segments, in the order of the postings."""

    def __init__(self, segment_directory: Path, manifest: Manifest) -> None:
        self._paths = [segment_directory / name for name in manifest.segment_names]
        self._extents = extents = manifest.extents
        self._addresses = np.array([extent.address for extent in extents], np.int64)
        offsets = np.array([extent.segment_offset for extent in extents], np.int64)
        self._shifts = offsets - self._addresses
        self._segment_indexes = np.array([extent.segment_index for extent in extents], np.int64)
        self._is_renamed = np.array([extent.rename is not None for extent in extents], np.bool_)

    def read_titles(self, postings: Postings) -> list[str]:
        """Return the title of each posting."""
        return self._decode_records(postings, _TITLE_DECODER)

    def read_mentions(self, postings: Postings) -> list[Mention]:
        """Return the mention of each posting."""
        return self._read_with_origins(postings, _MENTION_DECODER)

    def read_definitions(self, postings: Postings) -> list[Definition]:
        """Return the definition of each posting."""
        return self._read_with_origins(postings, _DEFINITION_DECODER)

    def read_abbreviations(self, postings: Postings) -> list[Abbreviation]:
        """Return the abbreviation of each posting."""
        return self._read_with_origins(postings, _ABBREVIATION_DECODER)

    def read_passages(self, postings: Postings) -> list[Passage]:
        """Return the passage of each posting."""
        return self._read_with_origins(postings, _PASSAGE_DECODER)

    def read_term_counts(self, postings: Postings) -> list[StoredTermCounts]:
        """Return the term counts of each posting."""
        return self._decode_records(postings, _TERM_COUNTS_DECODER)

    def _read_with_origins[T: (Mention, Definition, Abbreviation, Passage)](
        self, postings: Postings, decoder: Decoder[T]
    ) -> list[T]:
        """Decode records, and give each origin the name that its file has in this corpus."""
        records = self._decode_records(postings, decoder)
        extent_indexes = self._find_extents(postings)
        for row in self._is_renamed[extent_indexes].nonzero()[0].tolist():
            record = records[row]
            stored_name, name = self._extents[extent_indexes[row]].rename
            document = name + record.origin.document.removeprefix(stored_name)
            records[row] = replace(record, origin=replace(record.origin, document=document))
        return records

    def _find_extents(self, postings: Postings) -> NDArray[np.intp]:
        return np.asarray(self._addresses.searchsorted(postings["address"], "right") - 1)

    def _decode_records[T](self, postings: Postings, decoder: Decoder[T]) -> list[T]:
        extent_indexes = self._find_extents(postings)
        segment_indexes = self._segment_indexes[extent_indexes]
        starts = postings["address"] + self._shifts[extent_indexes]
        rows = segment_indexes.argsort(kind="stable")
        columns = segment_indexes[rows], rows, starts[rows], (starts + postings["size"])[rows]
        locations = zip(*(column.tolist() for column in columns), strict=True)
        records: list[Any] = [None] * len(rows)
        decode = decoder.decode
        for segment_index, group in groupby(locations, itemgetter(0)):
            with _map_file(self._paths[segment_index]) as data:
                for _, row, start, stop in group:
                    records[row] = decode(verify_record(data[start:stop]))
        return records


def _map_file(path: Path) -> mmap.mmap:
    with open_index_file(path, buffering=0) as file:
        try:
            return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        except ValueError:  # The file is empty.
            raise CorruptIndexError from None
