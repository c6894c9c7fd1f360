"""Stream Zstandard-compressed text, such as `ImportedSource.content`."""

import io
from collections.abc import Iterator

_BLOCK_BYTES = 1 << 20


def iterate_blocks(content: bytes) -> Iterator[bytes]:
    """Decompress `content`, which may be empty, into blocks of whole lines."""
    from compression import zstd  # Few commands need it.

    if content:
        with zstd.open(io.BytesIO(content)) as source:
            while block := source.read(_BLOCK_BYTES):
                yield block + source.readline()
