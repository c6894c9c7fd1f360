"""Cache triple stores on disk between commands, for taxonomies that are slow to load."""

import shutil
from collections.abc import Callable
from contextlib import suppress
from hashlib import blake2b
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock

from ontobuild.filesystem import get_cache_directory, open_atomic
from ontobuild.model.errors import OntobuildError
from ontobuild.sparql.store import TripleStore

MAX_CACHED_STORES = 3


def run_with_cached_store[Result](key: str, callback: Callable[[TripleStore], Result]) -> Result:
    """Call `callback` with the store cached under `key`, and return its result.

    If that store is corrupt, its disk is full or another process holds the cache's lock,
    `callback` receives an empty in-memory store instead.
    """
    cache_directory = get_cache_directory() / "sparql"
    versioned_key = "\n".join((key, version("ontobuild"), version("pyoxigraph")))
    directory = cache_directory / blake2b(versioned_key.encode(), digest_size=12).hexdigest()
    with suppress(OSError), FileLock(cache_directory / "lock", blocking=False):
        try:
            return _run_in_directory(directory, callback)
        except OSError, RuntimeError, OntobuildError:  # an error in the query recurs below
            shutil.rmtree(directory, ignore_errors=True)
    return callback(TripleStore())


def _run_in_directory[Result](directory: Path, callback: Callable[[TripleStore], Result]) -> Result:
    # Written last, so a killed process leaves only triples that the next one adds again.
    manifest = directory / "loaded"
    properties = manifest.read_text(errors="replace").split() if manifest.exists() else []
    if not properties:
        _reset_directory(directory)
    store = TripleStore(str(directory / "triples"), properties)
    if properties and not store.triples.query("ASK { ?s ?p ?o }"):
        raise OSError("the cached store is empty")
    result = callback(store)
    store.triples.flush()
    with open_atomic(manifest) as stream:
        stream.write("\n".join(sorted(store.loaded_properties)))
    return result


def _reset_directory(directory: Path) -> None:
    """Create `directory` empty, and evict the least recently used stores."""
    shutil.rmtree(directory, ignore_errors=True)
    others = sorted(directory.parent.glob("*/"), key=lambda other: -other.stat().st_mtime_ns)
    for evicted in others[MAX_CACHED_STORES - 1 :]:
        shutil.rmtree(evicted, ignore_errors=True)
    directory.mkdir(mode=0o700)
