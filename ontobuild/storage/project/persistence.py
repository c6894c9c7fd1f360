"""Store a taxonomy in a project file, read it back, and revert a rebuild."""

import logging
import os
from contextlib import ExitStack
from pathlib import Path
from sqlite3 import Connection

from msgspec import Struct

from ontobuild.model.commits import record_commit
from ontobuild.model.decisions import CurationConstraints
from ontobuild.model.errors import ProjectError
from ontobuild.model.garbage_collection import pause_garbage_collection
from ontobuild.model.labels import normalize_label
from ontobuild.model.taxonomy import Taxonomy
from ontobuild.storage.project import read
from ontobuild.storage.project.file import (
    UnusableFileError,
    begin_read,
    begin_write,
    expand_project_path,
)
from ontobuild.taxonomy.diff import Changes

type ProjectPath = str | os.PathLike[str]
type TaxonomyLike = Taxonomy | ProjectPath

_logger = logging.getLogger(__name__)


class Saved(Struct, frozen=True):
    """The content of a project after `save` or `revert_build`."""

    taxonomy: Taxonomy
    """With the project's decisions applied."""
    changes: Changes | None
    """Relative to the build that was replaced; None if there was none of the same root."""
    backup: Path | None = None
    """The copy of the file that was replaced, if any."""


def load(project: ProjectPath, *, evidence: bool = True) -> Taxonomy:
    """Read the project's taxonomy, with its decisions applied."""
    with begin_read(project) as db:
        return read.read_taxonomy(db) if evidence else read.read_outline(db)


def to_taxonomy(taxonomy: TaxonomyLike, *, evidence: bool = True) -> Taxonomy:
    """Return a `Taxonomy` unchanged, or load the one in the project file at a path."""
    return taxonomy if isinstance(taxonomy, Taxonomy) else load(taxonomy, evidence=evidence)


def get_revision(project: ProjectPath) -> str:
    """Return a token, safe in a file name, that changes whenever the project's content does."""
    path = expand_project_path(project)
    with begin_read(path) as db:
        revision = read.read_property(db, "revision").encode().hex()[:48]
        # The modification time also detects a change made with another SQLite client.
        return f"{revision}-{path.stat().st_mtime_ns:x}"


def get_project_id(project: ProjectPath) -> str:
    """Return a random identifier that survives decisions, rebuilds, moves and copies."""
    with begin_read(project) as db:
        return read.read_project_id(db)


def check_destination(
    project: ProjectPath, root: str, method: str | None = None, *, overwrite: bool = False
) -> CurationConstraints:
    """Check that `save` will accept a result of `root` and `method`, without changing the file.

    Returns the constraints that the project's decisions put on the build.
    """
    from ontobuild.taxonomy.constraints import derive_constraints

    path = expand_project_path(project)
    if not path.parent.is_dir():
        raise ProjectError(f"Cannot write {path}: there is no directory {path.parent}. Create it.")
    if not os.access(path.parent, os.W_OK):
        raise ProjectError(f"Cannot write {path}: its directory is read-only. Name another file.")
    if not path.exists():
        return CurationConstraints()
    constraints = CurationConstraints()
    try:
        with begin_write(path, create=True) as db:
            if not read.is_new(db) and _check_replacement(db, path, root, method, overwrite):
                constraints = derive_constraints(read.read_outline(db))
            db.execute("DELETE FROM about")  # fails if the file is read-only
            db.rollback()
    except UnusableFileError as error:
        _require_overwrite(error, overwrite)
    return constraints


@pause_garbage_collection()
def save(taxonomy: Taxonomy, project: ProjectPath, *, overwrite: bool = False) -> Saved:
    """Store a result in one transaction, apply the project's decisions, and keep a backup."""
    from ontobuild.filesystem import replace_atomically
    from ontobuild.storage.project.backups import copy_unusable_file

    path = expand_project_path(project)
    try:
        return _store_result(taxonomy, path, overwrite)
    except UnusableFileError as error:
        _require_overwrite(error, overwrite)
    copy_path = copy_unusable_file(path)
    _logger.warning("%s is not a usable project. A copy of it is kept at %s.", path, copy_path)
    with record_commit(path), replace_atomically(path.resolve()) as temporary_path:
        temporary_path.touch(mode=path.stat().st_mode & 0o666 | 0o600)
        stored = _store_result(taxonomy, temporary_path, overwrite).taxonomy
    return Saved(stored, None, copy_path)


@pause_garbage_collection()
def revert_build(project: ProjectPath) -> Saved:
    """Exchange the project's build with the previous one."""
    from ontobuild.storage.project import rebuilding
    from ontobuild.storage.project.backups import get_previous_build_path, keep_previous_build

    path = expand_project_path(project)
    previous_path = get_previous_build_path(path)
    # The backup is the only copy of the build being restored, so it is replaced after the commit.
    with ExitStack() as after_commit, begin_write(path) as db:
        expected_revision = read.find_property(db, "previous_revision")
        if expected_revision is None:
            raise ProjectError(f"{path} has no previous build to revert to.")
        if not previous_path.exists():
            raise ProjectError(f"Cannot revert {path}: its backup {previous_path} is missing.")
        with begin_read(previous_path) as previous_db:
            if read.read_property(previous_db, "revision") != expected_revision:
                raise ProjectError(
                    f"Cannot revert {path}: {previous_path} is not the build that it replaced, "
                    "or has been changed since."
                )
            learned = read.read_taxonomy(previous_db, learned=True)
            after_commit.enter_context(record_commit(path))
            after_commit.enter_context(keep_previous_build(db, path))
            if read.read_project_id(previous_db) == read.read_project_id(db):
                current, changes = rebuilding.replace_build(db, learned)
            else:
                current, changes = rebuilding.restore_project(db, previous_db, learned), None
    return Saved(current, changes, previous_path)


def _store_result(learned: Taxonomy, path: Path, overwrite: bool) -> Saved:
    from ontobuild.storage.project import rebuilding
    from ontobuild.storage.project.backups import get_previous_build_path, keep_previous_build
    from ontobuild.taxonomy.proposals import carry_proposals, is_extended

    # Decisions are read under the write lock, so those made while the build ran are kept.
    with begin_write(path, create=True) as db:
        if read.is_new(db):
            return Saved(rebuilding.create_project(db, learned), None)
        is_rebuild = _is_later_release(db, learned) or _check_replacement(
            db, path, learned.root, learned.settings.method, overwrite
        )
        is_release = is_rebuild and learned.settings.is_import and not is_extended(learned.settings)
        if is_release and (settings := read.read_settings(db)).is_import and is_extended(settings):
            previous = read.read_taxonomy(db, learned=True)
            learned = carry_proposals(previous, learned, read.read_metadata(db).base_iri)
        # The backup is in place before the commit, so a killed process loses neither build.
        with keep_previous_build(db, path):
            if is_rebuild:
                current, changes = rebuilding.replace_build(db, learned)
            else:
                current, changes = rebuilding.create_project(db, learned), None
    if changes is None or changes:
        _logger.info("`ontobuild revert` restores the build that %s contained.", path)
    return Saved(current, changes, get_previous_build_path(path))


def _is_later_release(db: Connection, new: Taxonomy) -> bool:
    """Return whether `new` is an import that has most concepts of the project's import."""
    if not new.settings.is_import or not read.read_settings(db).is_import:
        return False
    stored = read.fetch_rows(
        db, "SELECT id FROM term WHERE status = 'imported' AND state != 'decided'"
    )
    ids = {term.id for term in (*new.terms, *new.deprecated)}
    return 2 * sum(identifier in ids for (identifier,) in stored) > len(stored)


def _check_replacement(
    db: Connection, path: Path, root: str, method: str | None, overwrite: bool
) -> bool:
    """Return whether the project has this root. Another root or method requires `overwrite`."""
    stored_root = read.read_property(db, "learned_root")
    root_keys = map(normalize_label, (stored_root, read.read_property(db, "root")))
    same_root = normalize_label(root) in root_keys
    if overwrite:
        return same_root
    if not same_root:
        raise ProjectError(
            f'{path} contains the taxonomy of "{stored_root}", not of "{root}". Name another '
            "file, or pass `overwrite=True` to replace it and its decisions."
        )
    stored_method = read.read_settings(db).method
    if method not in (None, stored_method):
        raise ProjectError(
            f'{path} was made by the method "{stored_method}", not by "{method}". Name another '
            "file, or pass `overwrite=True` to replace its terms and links."
        )
    return True


def _require_overwrite(error: UnusableFileError, overwrite: bool) -> None:
    if not overwrite:
        raise ProjectError(
            f"{error} To replace it and keep a copy, pass `overwrite=True`."
        ) from error
