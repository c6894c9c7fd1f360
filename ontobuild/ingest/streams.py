"""An open file, decompressed as it is read and held to the limits on size and compression."""

import codecs
import importlib
import io
import json
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import IO, TYPE_CHECKING, Any

from ontobuild.ingest import limits
from ontobuild.ingest.decoding import decode_markup, decode_text, require_text
from ontobuild.ingest.diagnostics import Warn, build_unavailable_error
from ontobuild.model.documents import Document, Origin
from ontobuild.model.errors import LimitError

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

CHUNK_BYTES = 2 * limits.MB
HEAD_BYTES = 4096
COMPRESSION_RATIO_MESSAGE = (
    f"it decompresses to over {limits.COMPRESSION_RATIO} times its size, the limit. "
    "If you trust it, decompress it first."
)
_READ_AHEAD_BYTES = 2 * io.DEFAULT_BUFFER_SIZE
"""Stored bytes that a decompressor may have read but not yet decompressed."""
_CODECS = {b"\x1f\x8b": "gzip", b"BZh": "bz2", b"\xfd7zXZ": "lzma", b"\x28\xb5\x2f\xfd": "zstd"}

type ParseChunk = Callable[[Origin, Warn], Iterator[Document]]
"""The expensive half of reading one chunk of a file. It is pickled, so it is a `partial`."""


@dataclass
class CompressionRatioLimiter:
    """Counts one file's stored and decompressed bytes, to stop a decompression bomb early."""

    stored_bytes: int = 0
    decompressed_bytes: int = 0

    @property
    def is_exceeded(self) -> bool:
        """Whether the file has exceeded the limit."""
        allowed = limits.COMPRESSION_RATIO * self.stored_bytes
        return self.decompressed_bytes > max(allowed, limits.COMPRESSION_RATIO_MIN_BYTES)

    @property
    def is_at_risk(self) -> bool:
        """Whether the file has exceeded the limit, or will if its ratio so far continues."""
        allowed = limits.COMPRESSION_RATIO * max(0, self.stored_bytes - _READ_AHEAD_BYTES)
        return (
            self.is_exceeded
            or allowed < self.decompressed_bytes <= 2 * limits.COMPRESSION_RATIO_MIN_BYTES
        )

    def add_stored(self, size: int) -> None:
        """Count `size` bytes read from storage."""
        self.stored_bytes += size

    def add_decompressed(self, size: int) -> None:
        """Count `size` decompressed bytes, and raise `LimitError` past the limit."""
        self.decompressed_bytes += size
        if self.is_exceeded:
            raise LimitError(COMPRESSION_RATIO_MESSAGE)


class _CountingReader(io.RawIOBase):
    """Passes bytes through, and calls `on_read` with their number."""

    def __init__(self, source: IO[bytes], on_read: Callable[[int], None], is_stored: bool) -> None:
        self._source = source
        self._on_read = on_read
        self._is_stored = is_stored

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: WriteableBuffer) -> int:
        view = memoryview(buffer)
        try:
            data = self._source.read(len(view))
        except Exception as error:
            if self._is_stored:
                raise build_unavailable_error(error) from None
            raise
        view[: len(data)] = data
        self._on_read(len(data))
        return len(data)

    def seekable(self) -> bool:
        # Seeking backwards in compressed data would decompress it again from the start.
        return self._is_stored and self._source.seekable()

    def seek(self, offset: int, whence: int = 0) -> int:
        return self._source.seek(offset, whence)


@dataclass
class Stream:
    """The input of a format's `split_stream` function."""

    data: io.BufferedReader[_CountingReader]
    head: bytes
    """The first bytes, which `data` has not consumed."""
    limiter: CompressionRatioLimiter
    text_field: str | None

    @cached_property
    def head_text(self) -> str:
        """The first characters, to detect the format. Those beyond ASCII may be replaced."""
        return self.head.decode(json.detect_encoding(self.head), "replace")

    def read_bytes(self, limit: int) -> bytes:
        """Return all the bytes, or raise `LimitError` if there are more than `limit`."""
        return _join_pieces(iter(lambda: self.data.read(CHUNK_BYTES), b""), limit)

    def read_text_bytes(self, limit: int) -> bytes:
        """Like `read_bytes`, for a text file; see `iterate_text_bytes`."""
        return _join_pieces(self.iterate_text_bytes(), limit)

    def read_text(self, limit: int) -> str:
        """Return all the text, or raise `LimitError` if it has more than `limit` bytes."""
        return decode_text(self.read_text_bytes(limit))

    def read_markup(self, limit: int) -> str:
        """Like `read_text`, for HTML and XML, which may declare their charset."""
        is_transcoded = json.detect_encoding(self.head) != "utf-8"
        data = self.read_text_bytes(limit)
        return decode_markup(data, "text/html; charset=utf-8" if is_transcoded else None)

    def iterate_text_bytes(self) -> Iterator[bytes]:
        """Iterate over a text file in an ASCII superset, which can be split without decoding."""
        require_text(self.head_text)
        encoding = json.detect_encoding(self.head)
        # A read that reaches damaged data returns nothing, so reads are small.
        pieces = iter(lambda: self.data.read(64 << 10), b"")
        if encoding == "utf-8":
            return pieces
        return (text.encode() for text in codecs.iterdecode(pieces, encoding, "replace"))

    @contextmanager
    def open_seekable(self) -> Iterator[IO[bytes]]:
        """Open the file for random access, through a temporary copy if it is not seekable."""
        if self.data.seekable():
            yield self.data
            return
        with tempfile.TemporaryFile() as copy:
            while piece := self.data.read(CHUNK_BYTES):
                copy.write(piece)
                if copy.tell() > limits.SPOOLED_BYTES:
                    raise limits.build_size_error("it", limits.SPOOLED_BYTES)
            copy.seek(0)
            yield copy


def open_stream(
    source: IO[bytes], limiter: CompressionRatioLimiter, text_field: str | None, in_archive: bool
) -> Stream:
    """Wrap `source`, decompressing it if its first bytes are a codec's signature."""
    on_read = limiter.add_decompressed if in_archive else limiter.add_stored
    data = io.BufferedReader(_CountingReader(source, on_read, not in_archive), HEAD_BYTES)
    head = data.peek()
    if name := next((name for magic, name in _CODECS.items() if head.startswith(magic)), None):
        codec = importlib.import_module(f"compression.{name}")
        arguments: dict[str, Any] = {}
        if name == "zstd":  # Large dumps are written with `zstd --long=31`.
            window = codec.DecompressionParameter.window_log_max
            arguments["options"] = {window: window.bounds()[1]}
        decompressed = codec.open(data, "rb", **arguments)
        reader = _CountingReader(decompressed, limiter.add_decompressed, is_stored=False)
        data = io.BufferedReader(reader, HEAD_BYTES)
    return Stream(data, data.peek(), limiter, text_field)


def _join_pieces(pieces: Iterator[bytes], limit: int) -> bytes:
    buffer = io.BytesIO()
    for piece in pieces:
        buffer.write(piece)
        if buffer.tell() > limit:
            raise limits.build_size_error("it", limit)
    return buffer.getvalue()
