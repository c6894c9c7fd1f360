"""Copies of what a build replaces, stored beside the project file."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from sqlite3 import Connection

from ontobuild.filesystem import replace_atomically
from ontobuild.model.errors import ProjectError


def get_previous_build_path(path: Path) -> Path:
    """Return the path of the copy that holds the project as it was before its last rebuild.

    It is a separate file, so that other commands never read it and a shared project contains no
    text of an earlier build.
    """
    target = path.resolve()
    return target.with_name(f"{target.name}-previous")


@contextmanager
def keep_previous_build(db: Connection, path: Path) -> Iterator[None]:
    """Copy the project as it is on entry; the copy becomes the previous build on success."""
    previous_path = get_previous_build_path(path)
    with (
        _translate_write_errors(previous_path, path),
        replace_atomically(previous_path) as temporary_path,
    ):
        temporary_path.touch(mode=0o600)
        temporary_path.write_bytes(db.serialize())
        shutil.copymode(path, temporary_path)
        yield


def copy_unusable_file(path: Path) -> Path:
    """Copy a file that is about to be replaced to an unused name, and return the copy's path."""
    candidates = (path.with_name(f"{path.name}-replaced-{number}") for number in count(1))
    copy_path = next(candidate for candidate in candidates if not candidate.exists())
    with _translate_write_errors(copy_path, path), replace_atomically(copy_path) as temporary_path:
        temporary_path.touch(mode=0o600)
        shutil.copy2(path, temporary_path)
    return copy_path


@contextmanager
def _translate_write_errors(copy_path: Path, path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ProjectError(
            f"Cannot copy {path} to {copy_path}: {error.strerror}. Free some disk space or check "
            "the permissions, and try again."
        ) from error
