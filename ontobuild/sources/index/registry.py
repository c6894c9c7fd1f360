"""Records which index files each corpus references, and deletes the unreferenced ones."""

import os
import shutil
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from filelock import Timeout
from msgspec import Struct

from ontobuild.ingest.files import InputFile
from ontobuild.ingest.urls import redact_url
from ontobuild.model.inputs import Corpus
from ontobuild.sources.index.directory import IndexDirectory, list_committed_files
from ontobuild.sources.index.segments import open_segments
from ontobuild.sources.index.serialization import (
    CorruptIndexError,
    compute_fingerprint,
    encode_footer,
    open_index_file,
    read_footer,
)


class Registration(Struct, frozen=True):
    """The state of a corpus when it was last indexed."""

    paths: list[str]
    text_field: str | None
    timestamp: float
    table_name: str
    file_keys: dict[bytes, str]
    """Maps each file's URI to its `ChunkEntry.file_key`."""


def register_corpus(
    directory: IndexDirectory, corpus: Corpus, files: Mapping[str, InputFile], table_name: str
) -> None:
    """Create or replace the registration of `corpus`. `files` is indexed by file key."""
    paths = sorted(set(map(_format_corpus_path, corpus.paths)))
    file_keys = {os.fsencode(file.uri): key for key, file in files.items()}
    registration = Registration(paths, corpus.text_field, time.time(), table_name, file_keys)
    path = directory.registrations / compute_fingerprint(paths, corpus.text_field)
    with directory.create_file(path) as file:
        file.write(encode_footer(registration))


def _format_corpus_path(path: str) -> str:
    if "://" in path:
        return redact_url(path)
    return os.fsencode(Path(path).expanduser().resolve()).decode(errors="replace")


def list_registrations(directory: IndexDirectory) -> list[Registration]:
    """Return every readable registration, oldest first."""
    registrations = []
    for path in list_committed_files(directory.registrations):
        with suppress(CorruptIndexError), open_index_file(path) as file:
            registrations.append(read_footer(file, Registration))
    return sorted(registrations, key=lambda registration: registration.timestamp)


def collect_garbage(directory: IndexDirectory) -> None:
    """Delete the data of modified and removed files, unless another process uses an index."""
    with suppress(Timeout), directory.try_exclusive_lock():
        latest_keys: dict[tuple[str | None, bytes], str] = {}
        live_tables = set()
        for registration in reversed(list_registrations(directory)):
            stale = [
                latest_keys.setdefault((registration.text_field, uri), key) != key
                for uri, key in registration.file_keys.items()
            ]
            if not any(stale):
                live_tables.add(registration.table_name)
        # Delete tables first, so that an interruption leaves no table with a missing segment.
        for path in directory.tables.glob("*"):
            if path.name not in live_tables:
                path.unlink()
        live_keys = set(latest_keys.values())
        for segment in open_segments(directory.segments):
            if not any(chunk.file_key in live_keys for chunk in segment.footer.chunks):
                segment.path.unlink()
        for path in (directory.corpus_locks, *directory.list_other_formats()):
            shutil.rmtree(path, ignore_errors=True)
