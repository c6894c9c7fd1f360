"""Atomic file writes, and the per-user cache and data directories."""

import os
import platform
import secrets
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import TextIO

import platformdirs

from ontobuild.model.commits import record_commit
from ontobuild.model.errors import InputError

_ENTRIES_SCANNED_PER_WRITE = 64
_writes_until_scan: dict[Path, int] = {}


def expand_path(path: str | os.PathLike[str]) -> Path:
    """Return `path` with a leading `~` or `~user` expanded, if that user exists."""
    return Path(os.path.expanduser(path))  # noqa: PTH111, since Path raises on "~draft.csv"


@contextmanager
def open_atomic(
    path: str | os.PathLike[str], encoding: str = "utf-8", *, record: bool = False
) -> Iterator[TextIO]:
    """Open a stream whose content replaces `path` only once all of it is on disk.

    Missing directories are created. A replaced file keeps its permissions and symbolic links.
    A pipe or device is written directly.

    Args:
        path: The file to write. `~` is expanded.
        encoding: The text encoding. Line endings are not translated.
        record: As for `replace_atomically`.

    Yields:
        The text stream. Write bytes to its `buffer`.

    Raises:
        InputError: The file cannot be written. An existing file is unchanged.
    """
    try:
        with _open_replacement(expand_path(path), encoding, record=record) as stream:
            yield stream
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(
            f"Cannot write {path}: {error.strerror or error}. Any existing file is unchanged."
        ) from error


@contextmanager
def _open_replacement(path: Path, encoding: str, *, record: bool) -> Iterator[TextIO]:
    if path.exists() and not path.is_file():
        with path.open("w", encoding=encoding, newline="") as stream:
            yield stream
        return
    target = path.resolve()  # a symbolic link keeps pointing at its file
    target.parent.mkdir(parents=True, exist_ok=True)
    with (
        replace_atomically(target, record=record) as temporary_path,
        temporary_path.open("x", encoding=encoding, newline="") as stream,
    ):
        with suppress(FileNotFoundError):
            shutil.copymode(target, temporary_path)
        yield stream
        stream.flush()
        os.fsync(stream.fileno())


@contextmanager
def replace_atomically(target: Path, *, record: bool = False) -> Iterator[Path]:
    """Yield an unused path beside `target`, and rename it to `target` if the block succeeds.

    The name holds the host and process id, so that a later write can remove the temporary
    files of killed processes. Set `record` for a command's output, so that an interrupt after the
    rename reports the file as saved.

    Raises:
        OSError: The rename failed.
    """
    prefix = f".ontobuild-{zlib.crc32(platform.node().encode()):x}-"
    _remove_stale_files(target.parent, prefix)
    temporary_path = target.with_name(f"{prefix}{os.getpid()}-{secrets.token_hex(4)}.tmp")
    try:
        yield temporary_path
        with record_commit(target) if record else nullcontext():
            temporary_path.replace(target)
    finally:
        temporary_path.unlink(missing_ok=True)


def _remove_stale_files(directory: Path, prefix: str) -> None:
    # Large directories are scanned less often, so that the amortised cost of a write is constant.
    if remaining_writes := _writes_until_scan.pop(directory, 0):
        _writes_until_scan[directory] = remaining_writes - 1
        return
    try:
        names = os.listdir(directory)  # noqa: PTH208, since Path objects cost several times more
    except OSError:
        return
    if skipped_writes := len(names) // _ENTRIES_SCANNED_PER_WRITE:
        _writes_until_scan[directory] = skipped_writes
    for name in names:
        if name.startswith(prefix):
            with suppress(OSError, ValueError):  # another user's file, or no process id
                if not _is_running(int(name.split("-")[2])):
                    (directory / name).unlink()


def _is_running(process_id: int) -> bool:
    import psutil  # slow to import, and seldom needed

    return psutil.pid_exists(process_id)


def get_cache_directory() -> Path:
    """Return the directory for reproducible data: indexes, search responses and downloads."""
    return expand_path(
        os.environ.get("ONTOBUILD_CACHE") or platformdirs.user_cache_dir("ontobuild")
    )


def get_data_directory() -> Path:
    """Return the directory for persistent data: the private Neo4j database and its password."""
    return expand_path(os.environ.get("ONTOBUILD_DATA") or platformdirs.user_data_dir("ontobuild"))


def find_java_executable() -> str | None:
    """Return the path of `java` in JAVA_HOME, or else on PATH, or None."""
    home = os.environ.get("JAVA_HOME")
    return (home and shutil.which("java", path=Path(home, "bin"))) or shutil.which("java")
