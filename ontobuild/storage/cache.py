"""The entries of the cache directory: their sizes, and their deletion."""

import logging
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from datetime import datetime
from pathlib import Path

from filelock import FileLock
from msgspec import Struct

from ontobuild.filesystem import get_cache_directory
from ontobuild.model.errors import InputError
from ontobuild.sources.index.directory import get_index_directory
from ontobuild.sources.index.registry import list_registrations

logger = logging.getLogger(__name__)

_HEX_DIGIT = "[0-9a-f]"
# ONTOBUILD_CACHE may hold unrelated files, so entries are identified by their name format.
_ENTRY_GLOBS = {
    "indexes": (f"indexes/*/{_HEX_DIGIT * 32}*", "indexes/*/.ontobuild-*.tmp"),
    "embeddings": (f"embeddings/{_HEX_DIGIT * 40}.sqlite*",),
    "exports": (f"exports/content-{_HEX_DIGIT * 64}", f"exports/path-{_HEX_DIGIT * 64}"),
    "search": (f"search/*/{_HEX_DIGIT * 64}",),
    "sparql": (f"sparql/{_HEX_DIGIT * 24}",),
    "neo4j": ("neo4j/*/org.neo4j.neo4j-kernel-*.jar",),
}


class IndexedCorpus(Struct, frozen=True):
    """A corpus that has an index."""

    paths: list[str]
    files: int
    indexed: datetime


class CacheContents(Struct, frozen=True):
    """A description of the cache directory."""

    folder: str
    sizes: dict[str, int]
    """Bytes per kind: "indexes", "embeddings", "exports", "search", "sparql", "neo4j"."""
    corpora: list[IndexedCorpus]


def inspect_cache() -> CacheContents:
    """Return the cache directory, the size of each kind of entry, and the indexed corpora."""
    corpora = [
        IndexedCorpus(
            registration.paths,
            len(registration.file_keys),
            datetime.fromtimestamp(registration.timestamp).astimezone(),
        )
        for registration in list_registrations(get_index_directory())
    ]
    sizes = {kind: sum(map(_measure_size, _find_entries(kind))) for kind in _ENTRY_GLOBS}
    return CacheContents(str(get_cache_directory().absolute()), sizes, corpora)


def delete_cache_entries(kinds: Sequence[str]) -> int:
    """Delete the entries of `kinds`, or all if it is empty, and return the bytes freed."""
    if unknown := [kind for kind in kinds if kind not in _ENTRY_GLOBS]:
        raise InputError(
            f'Unknown cache kind "{unknown[0]}". The kinds are {", ".join(_ENTRY_GLOBS)}.'
        )
    freed_bytes = 0
    for kind in kinds or _ENTRY_GLOBS:
        if not any(_find_entries(kind)):
            continue
        if kind == "neo4j" and _is_neo4j_running():
            logger.warning("Neo4j's files are kept while it runs. Stop it: ontobuild neo4j stop")
            continue
        with _acquire_lock(kind):
            freed_bytes += _delete_paths(_find_entries(kind))
    return freed_bytes


def _find_entries(kind: str) -> Iterator[Path]:
    for pattern in _ENTRY_GLOBS[kind]:
        for path in get_cache_directory().glob(pattern):
            yield path.parent if kind == "neo4j" else path


def _measure_size(entry: Path) -> int:
    size = 0
    for path in entry.rglob("*") if entry.is_dir() else [entry]:
        with suppress(FileNotFoundError):  # Another process may delete it concurrently.
            size += path.stat().st_size if path.is_file() else 0
    return size


def _delete_paths(entries: Iterable[Path]) -> int:
    freed_bytes = 0
    # Reverse order deletes an index's tables before the segments that they reference.
    for entry in sorted(set(entries), reverse=True):
        freed_bytes += _measure_size(entry)
        if entry.is_dir():
            shutil.rmtree(entry)
        else:
            entry.unlink(missing_ok=True)
    return freed_bytes


def _acquire_lock(kind: str) -> AbstractContextManager[object]:
    if kind == "indexes":
        return get_index_directory().acquire_exclusive_lock()
    if kind == "sparql":
        return FileLock(get_cache_directory() / "sparql" / "lock")
    return nullcontext()


def _is_neo4j_running() -> bool:
    from ontobuild.storage.neo4j_server.lifecycle import get_server_directory  # Slow to import.

    return get_server_directory().get_running_server() is not None
