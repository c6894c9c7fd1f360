"""The directory that holds all indexes, and the locks that let processes share it."""

import errno
import logging
import os
import re
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from itertools import count
from pathlib import Path
from typing import IO

from filelock import FileLock, ReadWriteLock, Timeout

from ontobuild.filesystem import get_cache_directory, replace_atomically
from ontobuild.model.errors import OntobuildError

logger = logging.getLogger(__name__)

FORMAT_VERSION = 4
"""Part of the directory names, so that no release takes another's files for corrupt ones."""
_DATA_DIRECTORY = re.compile(r"(?:segments|tables|registrations)(?:-\d+)?|claims|scratch")

# A long timeout would block inside SQLite, where SIGINT is not handled.
_LOCK_POLL_SECONDS = 0.2


class IndexDirectory:
    """The layout of the directory. Writes are atomic, so readers need no lock against writers."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.segments = path / f"segments-{FORMAT_VERSION}"
        self.tables = path / f"tables-{FORMAT_VERSION}"
        self.registrations = path / f"registrations-{FORMAT_VERSION}"
        self.corpus_locks = path / "locks"

    def list_other_formats(self) -> list[Path]:
        """Return the directories that releases with another `FORMAT_VERSION` created."""
        current = self.segments, self.tables, self.registrations
        paths = (path for path in self.path.iterdir() if _DATA_DIRECTORY.fullmatch(path.name))
        return [path for path in paths if path not in current]

    @contextmanager
    def create_file(self, path: Path) -> Iterator[IO[bytes]]:
        """Write `path` atomically, with mode 0600 because it holds corpus text."""
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with replace_atomically(path) as temporary_path:
                temporary_path.touch(0o600)
                with temporary_path.open("wb") as file:
                    yield file
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
                raise
            raise OntobuildError(
                f"Not enough disk space for the index in {self.path} ({error.strerror}). Free "
                "some space and run the command again to resume, or set ONTOBUILD_CACHE to a "
                "directory on another disk."
            ) from error

    def acquire_shared_lock(self) -> AbstractContextManager[None]:
        """Prevent other processes from deleting index files."""
        return _wait_for_lock(self._open_lock().read_lock, "cleaning the cache")

    def acquire_exclusive_lock(self) -> AbstractContextManager[None]:
        """Wait until no process uses any index, and block new users."""
        return _wait_for_lock(self._open_lock().write_lock, "using an index")

    def try_exclusive_lock(self) -> AbstractContextManager[None]:
        """Acquire the exclusive lock without waiting, or raise `filelock.Timeout`."""
        return self._open_lock().write_lock(blocking=False)

    def acquire_corpus_lock(self, table_name: str) -> AbstractContextManager[None]:
        """Prevent a second process from building the table named `table_name`."""
        lock = FileLock(self.corpus_locks / f"{table_name}.lock")
        return _wait_for_lock(lock.acquire, "indexing this corpus")

    def _open_lock(self) -> ReadWriteLock:
        lock_path = self.path / "lock"
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            if lock_path.exists() and lock_path.stat().st_size:  # A valid lock file is empty.
                os.truncate(lock_path, 0)
            return ReadWriteLock(lock_path, is_singleton=False)
        except (OSError, sqlite3.Error) as error:
            raise OntobuildError(
                f"Cannot store the index in {self.path} ({error}). "
                "Set ONTOBUILD_CACHE to a writable directory."
            ) from error


def get_index_directory() -> IndexDirectory:
    """Return the index directory inside the user's cache directory."""
    return IndexDirectory(get_cache_directory().absolute() / "indexes")


def list_committed_files(directory: Path) -> list[Path]:
    """Return the files in `directory`, sorted, without the temporary files of active writers."""
    return sorted(directory.glob("[!.]*"))


@contextmanager
def _wait_for_lock(
    acquire: Callable[..., AbstractContextManager[object]], holder_activity: str
) -> Iterator[None]:
    with ExitStack() as stack:
        for attempt in count():
            try:
                stack.enter_context(acquire(timeout=_LOCK_POLL_SECONDS))
                break
            except Timeout:
                if not attempt:
                    logger.info(
                        "Waiting for another ontobuild command, which is %s.", holder_activity
                    )
        yield
