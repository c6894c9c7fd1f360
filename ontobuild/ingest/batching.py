"""Grouping a stream's lines or records into chunks."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from ontobuild.ingest import limits
from ontobuild.ingest.streams import CHUNK_BYTES, Stream

_MIN_ITEM_BYTES = 200
"""The overhead that is charged for even an empty record."""


def iterate_line_batches(stream: Stream, size: int = CHUNK_BYTES) -> Iterator[bytes]:
    """Iterate over about `size` bytes of whole lines at a time, in an ASCII superset."""
    remainder = b""
    for data in map(b"".join, batch_by_size(stream.iterate_text_bytes(), len, size)):
        # A final CR may be half of a CRLF.
        end = (data.rfind(b"\n") + 1) or (data.rfind(b"\r", 0, -1) + 1)
        if len(remainder) + (data.find(b"\n") if end else len(data)) > limits.LINE_BYTES:
            raise limits.build_size_error("a line", limits.LINE_BYTES)
        if len(data) < size - _MIN_ITEM_BYTES:
            end = len(data)
        if end:
            yield b"".join((remainder, memoryview(data)[:end]))
            remainder = b""
        remainder += data[end:]
    if remainder:
        yield remainder


def align_batches(
    batches: Iterable[bytes], find_last_boundary: Callable[[bytes], int]
) -> Iterator[bytes]:
    """Move the end of each batch but the last back to a boundary, whose offset is 0 if absent."""
    pending = b""
    with defer_errors(batches) as readable:
        for batch in readable:
            if end := find_last_boundary(pending):
                yield pending[:end]
            elif len(pending) > limits.LINE_BYTES:
                raise limits.build_size_error("a page or block", limits.LINE_BYTES)
            pending = pending[end:] + batch
        if pending:
            yield pending


def batch_by_size[T](
    items: Iterable[T], get_size: Callable[[T], int], batch_bytes: int = CHUNK_BYTES
) -> Iterator[list[T]]:
    """Group `items` into lists whose sizes add up to at least `batch_bytes`, but for the last."""
    batch: list[T] = []
    size = 0
    with defer_errors(items) as readable:
        for item in readable:
            batch.append(item)
            size += max(get_size(item), _MIN_ITEM_BYTES)
            if size >= batch_bytes:
                yield batch
                batch, size = [], 0
        if batch:
            yield batch


@contextmanager
def defer_errors[T](items: Iterable[T]) -> Iterator[Iterator[T]]:
    """End the iteration at an exception from `items`, and raise it after the `with` block."""
    errors: list[Exception] = []

    def iterate_until_error() -> Iterator[T]:
        try:
            yield from items
        except Exception as error:
            errors.append(error)

    yield iterate_until_error()
    if errors:
        raise errors[0]
