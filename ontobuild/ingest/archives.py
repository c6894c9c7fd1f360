"""The members of zip and tar archives, and zip-based document packages."""

import io
import tarfile
import zipfile
from collections import Counter
from collections.abc import Iterator
from typing import IO

from ontobuild.ingest import limits
from ontobuild.ingest.format_detection import accept_file, is_hidden
from ontobuild.ingest.streams import CompressionRatioLimiter, Stream
from ontobuild.model.errors import InputError, LimitError

_ENCRYPTED_FLAG = 0x1


def iterate_members(
    stream: Stream, format_name: str, skipped_suffixes: Counter[str]
) -> Iterator[tuple[str, IO[bytes]]]:
    """Yield the name and content of each document, and count others in `skipped_suffixes`."""
    iterate = _iterate_zip_members if format_name == "zip" else _iterate_tar_members
    is_empty = True
    for member in iterate(stream, skipped_suffixes):
        is_empty = False
        yield member
    if is_empty:
        raise InputError("the archive contains no text, PDF, DOCX, HTML, table or other document.")


def open_package(data: bytes) -> zipfile.ZipFile:
    """Open an office document, or raise `LimitError` if it is too large to load whole."""
    package = zipfile.ZipFile(io.BytesIO(data))
    size = sum(entry.file_size for entry in package.infolist())
    CompressionRatioLimiter(stored_bytes=len(data)).add_decompressed(size)
    if size > limits.DOCUMENT_BYTES:
        raise limits.build_size_error("decompressed, it", limits.DOCUMENT_BYTES)
    return package


def open_office_package(data: bytes) -> zipfile.ZipFile:
    """Like `open_package`, for a format whose XML parts are parsed into trees."""
    package = open_package(data)
    names = [name for name in package.namelist() if name.endswith((".xml", ".rels"))]
    if sum(package.read(name).count(b"<") for name in names) > limits.PACKAGE_TAGS:
        raise LimitError(f"it has over {limits.PACKAGE_TAGS:,} tags, the limit. Split it up.")
    return package


def _iterate_zip_members(stream: Stream, skipped: Counter[str]) -> Iterator[tuple[str, IO[bytes]]]:
    with stream.open_seekable() as data, zipfile.ZipFile(data) as archive:
        for entry in sorted(archive.infolist(), key=lambda entry: entry.filename):
            if not entry.is_dir() and (name := _select_member(entry.filename, skipped)):
                if entry.flag_bits & _ENCRYPTED_FLAG:
                    raise InputError("the archive needs a password. Extract it first.")
                with archive.open(entry) as member:
                    yield name, member


def _iterate_tar_members(stream: Stream, skipped: Counter[str]) -> Iterator[tuple[str, IO[bytes]]]:
    with tarfile.open(fileobj=stream.data, mode="r|") as archive:
        for entry in archive:
            name = entry.isfile() and _select_member(entry.name, skipped)
            if name and (member := archive.extractfile(entry)):
                yield name, member


def _select_member(path: str, skipped: Counter[str]) -> str:
    """Return a member's relative name, or "" if it is hidden or has no reader."""
    path = path.encode(errors="replace").decode().replace("\\", "/")
    parts = [part for part in path.split("/") if part not in ("", ".", "..")]
    return "/".join(parts) if not any(map(is_hidden, parts)) and accept_file(path, skipped) else ""
