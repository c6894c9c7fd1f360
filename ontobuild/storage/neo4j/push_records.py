"""Remember on this computer where a project was pushed, so that an export needs no server to warn.

The record is not in the project file, which may be read-only or be given to others.
"""

import logging
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import msgspec
from msgspec import Struct

from ontobuild.filesystem import get_data_directory, replace_atomically
from ontobuild.storage.project.persistence import ProjectPath, get_project_id

log = logging.getLogger(__name__)


class _PushRecord(Struct, frozen=True):
    name: str
    synchronized_at: datetime


def record_synchronization(project_id: str, name: str) -> None:
    """Record that the project has just taken in the edits of the graph `name`."""
    path = _get_record_path(project_id)
    with suppress(OSError):  # the push or pull has succeeded either way
        path.parent.mkdir(parents=True, exist_ok=True)
        with replace_atomically(path) as temporary_path:
            record = _PushRecord(name, datetime.now().astimezone())
            temporary_path.write_bytes(msgspec.json.encode(record))


def delete_push_record(project_id: str, name: str) -> None:
    """Forget that the project was pushed as `name`."""
    if (record := _read_record(project_id)) and record.name == name:
        with suppress(OSError):
            _get_record_path(project_id).unlink()


def warn_of_unpulled_edits(project: ProjectPath) -> None:
    """If the project has a graph in Neo4j, log since when its edits have not been pulled."""
    if _get_record_directory().is_dir() and (record := _read_record(get_project_id(project))):
        log.warning(
            "Any edits made to %r in Neo4j since %s are not in this export. "
            "`ontobuild neo4j pull` takes them in.",
            record.name,
            f"{record.synchronized_at:%Y-%m-%d %H:%M}",
        )


def _read_record(project_id: str) -> _PushRecord | None:
    try:
        return msgspec.json.decode(_get_record_path(project_id).read_bytes(), type=_PushRecord)
    except OSError, msgspec.DecodeError:
        return None


def _get_record_directory() -> Path:
    return get_data_directory() / "pushes"


def _get_record_path(project_id: str) -> Path:
    return _get_record_directory() / f"{project_id.encode().hex()[:96]}.json"
