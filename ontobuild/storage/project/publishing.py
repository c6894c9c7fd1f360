"""Store what publishing needs: the project's metadata, and the identifiers that were exported."""

import logging
from collections.abc import Iterable
from itertools import filterfalse

from ontobuild.model.identifiers import is_absolute
from ontobuild.model.publication import Metadata
from ontobuild.storage.project import read, write
from ontobuild.storage.project.file import ReadOnlyError, begin_read, begin_write
from ontobuild.storage.project.persistence import ProjectPath

_UNRECORDED_IDS = "SELECT value FROM json_each(:values) WHERE value NOT IN exported"

_logger = logging.getLogger(__name__)


def load_metadata(project: ProjectPath) -> Metadata:
    """Read the project's metadata alone."""
    with begin_read(project) as db:
        return read.read_metadata(db)


def update_metadata(project: ProjectPath, metadata: Metadata) -> None:
    """Replace the project's metadata. The changed fields outlast rebuilds and later imports.

    Raises:
        ReadOnlyError: The metadata differs, and the file cannot be written.
    """
    if load_metadata(project) != metadata:
        with begin_write(project) as db:
            write.write_metadata(db, metadata)


def mark_exported(project: ProjectPath, ids: Iterable[str]) -> None:
    """Record that `ids` were exported, so that each is deprecated if its concept is removed.

    A read-only project is left unchanged, with a notice.
    """
    local_ids = filterfalse(is_absolute, ids)  # an imported concept always counts as published
    with begin_read(project) as db:
        unrecorded = [row[0] for row in read.fetch_rows(db, _UNRECORDED_IDS, local_ids)]
    if not unrecorded:
        return
    try:
        with begin_write(project) as db:
            write.write_exported_ids(db, unrecorded)
    except ReadOnlyError:
        _logger.info("%s is read-only, so this export is not recorded in it.", project)
