"""Open a project file for one transaction, and translate SQLite's errors.

The file uses SQLite's rollback journal: it is a single file between writes, can be read from a
read-only directory, and the next command rolls back a write that was killed.
"""

import logging
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from io import FileIO
from pathlib import Path

import msgspec

from ontobuild.model.commits import record_commit
from ontobuild.model.errors import ProjectError
from ontobuild.storage.project.checksum import open_raw_file, update_checksum, verify_checksum
from ontobuild.storage.project.schema import APPLICATION_ID, FORMAT_VERSION, STATEMENTS

LOCK_TIMEOUT_SECONDS = 600
_logger = logging.getLogger(__name__)


class UnusableFileError(ProjectError):
    """The file is not a project, is damaged, or has a newer format."""


class ReadOnlyError(ProjectError):
    """The file or its directory cannot be written."""


def expand_project_path(project: str | os.PathLike[str]) -> Path:
    """Return the path with a leading `~` expanded."""
    return Path(os.path.expanduser(project))  # noqa: PTH111, since Path raises on "~draft.db"


@contextmanager
def begin_read(project: str | os.PathLike[str]) -> Iterator[sqlite3.Connection]:
    """Open a read transaction, during which no other command changes the project.

    A file of an earlier format is migrated in memory and left unchanged.
    """
    path = expand_project_path(project)
    with _connect(path) as (db, file):
        _acquire_lock(db, path, "BEGIN")
        if _is_empty(db, path):
            raise _create_missing_error(path)
        has_checksum = verify_checksum(db, file)
        if _read_version(db) == FORMAT_VERSION:
            _prepare_content(db, has_checksum=has_checksum)
            yield db
            return
        with closing(sqlite3.connect(":memory:", isolation_level=None)) as copy:
            db.backup(copy)
            copy.execute("BEGIN")
            _prepare_content(copy, has_checksum=has_checksum)
            yield copy


@contextmanager
def begin_write(
    project: str | os.PathLike[str], *, create: bool = False
) -> Iterator[sqlite3.Connection]:
    """Open a write transaction, and commit it unless the block raises or rolls it back.

    A file of an earlier format is migrated in the same transaction.
    """
    path = expand_project_path(project)
    with _connect(path, create=create) as (db, file):
        # auto_vacuum and secure_delete keep deleted sentences out of a file that is shared.
        setup = "PRAGMA auto_vacuum = FULL;" if create and not path.stat().st_size else ""
        _acquire_lock(db, path, f"{setup} PRAGMA secure_delete = FAST; BEGIN IMMEDIATE")
        if not _is_empty(db, path):
            _prepare_content(db, has_checksum=verify_checksum(db, file))
        elif create:
            for statement in STATEMENTS:
                db.execute(statement)
        else:
            raise _create_missing_error(path)
        yield db
        if db.in_transaction:
            with record_commit(path):
                db.execute("COMMIT")
                with suppress(sqlite3.OperationalError):  # the change is stored either way
                    db.executescript("PRAGMA busy_timeout = 1000; BEGIN IMMEDIATE")
                    update_checksum(db, file)
                    db.execute("COMMIT")


@contextmanager
def _connect(path: Path, *, create: bool = False) -> Iterator[tuple[sqlite3.Connection, FileIO]]:
    if not path.exists():
        if not create:
            raise _create_missing_error(path)
    elif not path.is_file():
        raise ProjectError(f"{path} is not a file. Name a project file, such as zoo.db.")
    elif path.stat().st_size == 1:  # SQLite would treat it as an empty database
        raise _create_format_error(path)
    # "rw" falls back to reading a write-protected file; "ro" could not roll back a killed write.
    uri = f"{path.absolute().as_uri()}?mode={'rwc' if create else 'rw'}"
    try:
        db = sqlite3.connect(uri, uri=True, isolation_level=None, timeout=1)
        with open_raw_file(path) as file, closing(db):
            yield db, file
    except sqlite3.Error as error:
        raise _translate_error(error, path) from error
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise _create_damage_error(path, str(error)) from error


def _acquire_lock(db: sqlite3.Connection, path: Path, script: str) -> None:
    """Retry `script` with a one-second timeout, so that Ctrl-C works and the wait is logged."""
    for attempt in range(LOCK_TIMEOUT_SECONDS):
        try:
            db.executescript(f"{script}; PRAGMA schema_version")
            break
        except sqlite3.OperationalError as error:
            db.rollback()
            if _get_code(error) != sqlite3.SQLITE_BUSY or attempt + 1 == LOCK_TIMEOUT_SECONDS:
                raise
            if not attempt:
                _logger.info("Waiting for another command that is using %s.", path)
    db.execute(f"PRAGMA busy_timeout = {LOCK_TIMEOUT_SECONDS * 1000}")  # a commit waits for readers


def _read_version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _prepare_content(db: sqlite3.Connection, *, has_checksum: bool) -> None:
    """Migrate an earlier format, and validate content that another client may have written."""
    is_outdated = _read_version(db) < FORMAT_VERSION
    if is_outdated:
        from ontobuild.storage.project import migration

        migration.migrate_schema(db)
    if not has_checksum:
        from ontobuild.storage.project.validation import validate_project

        validate_project(db)
    if is_outdated:
        migration.migrate_content(db)


def _is_empty(db: sqlite3.Connection, path: Path) -> bool:
    """Return whether the file has no tables, as after a first build that was killed."""
    (application_id,) = db.execute("PRAGMA application_id").fetchone()
    if not application_id and not db.execute("SELECT 1 FROM sqlite_master").fetchone():
        return True
    if application_id != APPLICATION_ID:
        raise _create_format_error(path)
    if (version := _read_version(db)) > FORMAT_VERSION:
        raise UnusableFileError(
            f"{path} has format version {version}, and this ontobuild reads up to "
            f"{FORMAT_VERSION}. Upgrade to a newer ontobuild to open it."
        )
    return False


def _get_code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF


def _translate_error(error: sqlite3.Error, path: Path) -> ProjectError:
    match _get_code(error):
        case sqlite3.SQLITE_NOTADB:
            return _create_format_error(path)
        case sqlite3.SQLITE_BUSY:
            return ProjectError(f"Another program holds a lock on {path}. Close it and try again.")
        case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
            return ProjectError(
                f"Cannot use {path}: {error}. The project is unchanged. Free some disk space "
                "and try again."
            )
        case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_PERM:
            return ReadOnlyError(
                f"Cannot use {path}: {error}. Check that its directory exists, and the "
                "permissions of both."
            )
    return _create_damage_error(path, str(error))


def _create_missing_error(path: Path) -> ProjectError:
    return ProjectError(
        f"There is no project at {path}. Check the path, or create one with `ontobuild build`."
    )


def _create_format_error(path: Path) -> ProjectError:
    return UnusableFileError(f"{path} is not an ontobuild project. Name another file.")


def _create_damage_error(path: Path, detail: str) -> ProjectError:
    return UnusableFileError(
        f"{path} is damaged ({detail}) and was left unchanged. Restore it from a backup, or "
        "build into another file."
    )
