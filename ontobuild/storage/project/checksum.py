"""A checksum of the whole project file, since SQLite keeps none.

The checksum covers every byte but SQLite's header and the one page that stores it. It applies only
while the header shows that nothing was committed since, so that a change by another SQLite client,
or a kill between a commit and the checksum update, is not reported as damage.
"""

import struct
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from io import FileIO
from pathlib import Path
from sqlite3 import Connection, DatabaseError

from xxhash import xxh3_128

# The journal mode, the number of commits and the number of schema changes, in SQLite's header.
_HEADER = struct.Struct(">18xB5xI12xI56x")
_ROLLBACK_JOURNAL = 1
_CHUNK_SIZE = 1 << 18

_lock = threading.Lock()
_open_files: set[FileIO] = set()
_files_to_close: list[FileIO] = []


@contextmanager
def open_raw_file(path: Path) -> Iterator[FileIO]:
    """Open the file for reading bytes. It must stay open as long as its SQLite connection."""
    file = FileIO(path)
    with _lock:
        _open_files.add(file)
    try:
        yield file
    finally:
        # On POSIX, closing any descriptor of a file drops the locks of every thread on it.
        with _lock:
            _open_files.remove(file)
            _files_to_close.append(file)
            while _files_to_close and not _open_files:
                _files_to_close.pop().close()


def verify_checksum(db: Connection, file: FileIO) -> bool:
    """Return whether the file has a current checksum. Raises if that checksum does not match."""
    page = _get_checksum_page(db)
    if page is None:
        return False
    query = "SELECT checksum FROM seal WHERE (?, commits, schema_changes) = (?, ?, ?)"
    stored = db.execute(query, (_ROLLBACK_JOURNAL, *_read_counters(file))).fetchall()
    if stored and stored != [(_compute_checksum(file, page),)]:
        raise DatabaseError("its checksum does not match")
    return bool(stored)


def update_checksum(db: Connection, file: FileIO) -> None:
    """Store the checksum of the file on disk, as the only change of the open transaction."""
    if page := _get_checksum_page(db):
        _, commits, schema_changes = _read_counters(file)
        row = commits + 1, schema_changes, _compute_checksum(file, page)
        db.execute("REPLACE INTO seal VALUES (1, ?, ?, ?)", row)


def _get_checksum_page(db: Connection) -> range | None:
    """Return the byte range of the page that stores the checksum."""
    query = "SELECT rootpage, page_size FROM sqlite_master, pragma_page_size WHERE name = 'seal'"
    for number, size in db.execute(query).fetchall():
        return range((number - 1) * size, number * size)
    return None


def _read_counters(file: FileIO) -> tuple[int, ...]:
    file.seek(0)
    return _HEADER.unpack(file.read(_HEADER.size))


def _compute_checksum(file: FileIO, skipped: range) -> bytes:
    file.seek(_HEADER.size)
    checksum = xxh3_128()
    while chunk := file.read(min(_CHUNK_SIZE, skipped.start - file.tell())):
        checksum.update(chunk)
    file.seek(skipped.stop)
    while chunk := file.read(_CHUNK_SIZE):
        checksum.update(chunk)
    return checksum.digest()
