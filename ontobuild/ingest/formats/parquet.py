"""Parquet tables, of which only the needed columns are read."""

from collections.abc import Iterator, Sequence
from typing import Any

from ontobuild.ingest import limits
from ontobuild.ingest.diagnostics import UnavailableError
from ontobuild.ingest.formats.records import choose_fields, split_records
from ontobuild.ingest.streams import CHUNK_BYTES, CompressionRatioLimiter, ParseChunk, Stream
from ontobuild.model.errors import InputError

# Few, since a column can repeat one long value at no cost in the file.
_BATCH_ROWS = 16


def split_stream(stream: Stream) -> Iterator[ParseChunk]:
    """Split between rows."""
    try:
        from pyarrow.parquet import ParquetFile
    except ImportError:
        raise UnavailableError("reading Parquet needs pyarrow. Run: pip install pyarrow") from None

    with stream.open_seekable() as data:
        table = ParquetFile(data, buffer_size=CHUNK_BYTES, pre_buffer=False)
        if not table.metadata.num_rows:
            raise InputError("the table has no rows of text.")
        _check_size(table.metadata)
        sample = next(table.iter_batches(_BATCH_ROWS, use_threads=False)).to_pylist()
        names = choose_fields(sample, stream.text_field).names
        yield from split_records(_iterate_values(table, names, stream.limiter))


def _check_size(metadata: Any) -> None:
    groups = [metadata.row_group(number) for number in range(metadata.num_row_groups)]
    if any(group.total_byte_size > limits.LINE_BYTES * max(1, group.num_rows) for group in groups):
        raise limits.build_size_error("a row", limits.LINE_BYTES)


def _iterate_values(
    table: Any, names: Sequence[str], limiter: CompressionRatioLimiter
) -> Iterator[Sequence[object]]:
    columns = [name for name in names if name]
    for batch in table.iter_batches(_BATCH_ROWS, columns=columns, use_threads=False):
        limiter.add_decompressed(batch.get_total_buffer_size())
        for row in batch.to_pylist():
            yield [row[name] if name else None for name in names]
