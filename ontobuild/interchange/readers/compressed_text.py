"""The text of an ontology file, held compressed so that parsers can stream it more than once."""

import io
from collections.abc import Iterable
from compression import zstd
from os import PathLike
from typing import TYPE_CHECKING

from ontobuild.ingest.decoding import decode_text
from ontobuild.ingest.limits import DOCUMENT_BYTES, MB, build_size_error
from ontobuild.ingest.small_files import _open_file
from ontobuild.model.blocks import iterate_blocks

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

MAX_ONTOLOGY_BYTES = 1024 * MB
"""The decompressed size of a file whose syntax is parsed as a stream."""

_DECODING_BLOCK_BYTES = 16 * MB


class BlockReader(io.RawIOBase):
    """A binary stream over `blocks`. One read returns bytes of one block at most."""

    def __init__(self, blocks: Iterable[bytes]) -> None:
        self._blocks = filter(None, blocks)
        self._pending = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: WriteableBuffer) -> int:
        self._pending = self._pending or memoryview(next(self._blocks, b""))
        view = memoryview(buffer)
        size = min(len(view), len(self._pending))
        view[:size], self._pending = self._pending[:size], self._pending[size:]
        return size


def read_compressed_text(path: str | PathLike[str]) -> bytes:
    """Return a file's text as Zstandard-compressed UTF-8, with every line end as a line feed.

    Raises:
        InputError: The file is unreadable, or is larger than `MAX_ONTOLOGY_BYTES`.
    """
    compressor, pieces, size = zstd.ZstdCompressor(), [], 0
    with _open_file(path) as stream:
        source = io.BufferedReader(BlockReader(stream.iterate_text_bytes()))
        while block := source.read(_DECODING_BLOCK_BYTES) + source.readline(DOCUMENT_BYTES):
            if len(block) == _DECODING_BLOCK_BYTES + DOCUMENT_BYTES:
                raise build_size_error("one of its lines", DOCUMENT_BYTES)
            if (size := size + len(block)) > MAX_ONTOLOGY_BYTES:
                raise build_size_error("it", MAX_ONTOLOGY_BYTES)
            text = decode_text(block).replace("\r\n", "\n").replace("\r", "\n")
            pieces.append(compressor.compress(text.encode()))
    return b"".join((*pieces, compressor.flush()))


def decompress_text(content: bytes, path: str) -> str:
    """Return all of `content`, for a syntax that is parsed whole.

    Raises:
        LimitError: It is larger than `DOCUMENT_BYTES`.
    """
    if sum(map(len, iterate_blocks(content))) > DOCUMENT_BYTES:
        raise build_size_error(path, DOCUMENT_BYTES)
    return zstd.decompress(content).decode()
