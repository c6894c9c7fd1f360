"""The encoding of stored values: MessagePack with a checksum that is verified on every read."""

import os
from pathlib import Path
from typing import IO

import msgspec
from xxhash import xxh3_64_digest, xxh3_128_hexdigest

from ontobuild.model.errors import OntobuildError

_CHECKSUM_BYTES = 8
_LENGTH_BYTES = 8
_encode = msgspec.msgpack.Encoder().encode


class CorruptIndexError(OntobuildError):
    """An index file is missing, truncated or modified.

    The first occurrence triggers a repair, so users see the message only if the repair fails.
    """

    def __init__(self) -> None:
        super().__init__(
            "The index is corrupt immediately after being rebuilt. "
            "Check the disk, or set ONTOBUILD_CACHE to a directory on another disk."
        )


def compute_fingerprint(*values: object) -> str:
    """Return a 128-bit hexadecimal digest of the `repr` of `values`."""
    return xxh3_128_hexdigest(ascii(values).encode())


def encode_record(value: object) -> bytes:
    """Return `value` as MessagePack, followed by its checksum."""
    payload = _encode(value)
    return payload + xxh3_64_digest(payload)


def verify_record(record: bytes) -> bytes:
    """Return the MessagePack payload of `record`, or raise if its checksum does not match."""
    payload = record[:-_CHECKSUM_BYTES]
    if xxh3_64_digest(payload) != record[-_CHECKSUM_BYTES:]:
        raise CorruptIndexError
    return payload


def encode_footer(value: object) -> bytes:
    """Return a record followed by its length, so that it can be read from the end of a file."""
    record = encode_record(value)
    return record + len(record).to_bytes(_LENGTH_BYTES, "little")


def read_footer[T](file: IO[bytes], footer_type: type[T]) -> T:
    """Decode the value that `encode_footer` wrote at the end of `file`."""
    end = file.seek(0, os.SEEK_END) - _LENGTH_BYTES
    size = int.from_bytes(read_range(file, end, _LENGTH_BYTES), "little")
    payload = verify_record(read_range(file, end - size, size))
    try:
        return msgspec.msgpack.decode(payload, type=footer_type)
    except msgspec.DecodeError as error:
        raise CorruptIndexError from error


def open_index_file(path: Path, buffering: int = -1) -> IO[bytes]:
    """Open `path` for reading. A missing file counts as corruption."""
    try:
        return path.open("rb", buffering)
    except FileNotFoundError:
        raise CorruptIndexError from None


def read_range(file: IO[bytes], start: int, size: int) -> bytes:
    """Read `size` bytes at offset `start`. A short read counts as corruption."""
    if start >= 0:
        file.seek(start)
        if len(data := file.read(size)) == size:
            return data
    raise CorruptIndexError
