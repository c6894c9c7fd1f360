"""CSV in which text stays text when a spreadsheet opens it."""

import csv
import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import chain
from typing import TextIO

from ontobuild.filesystem import expand_path, open_atomic
from ontobuild.model.errors import ProjectError

# Leading apostrophes count as part of a formula, so that escaping is reversible.
_FORMULA = re.compile(r"(?![+-]?\d+\.?\d*\Z)'*(?:[\t\r]|\s*[=+\-@＝＋－＠])")
_SQLITE_HEADER = b"SQLite format 3\0"


def escape_formula(cell: str) -> str:
    """Prefix `cell` with an apostrophe if a spreadsheet would run it as a formula.

    >>> escape_formula("=1+1"), escape_formula("C++"), escape_formula("-0.5")
    ("'=1+1", 'C++', '-0.5')
    """
    return f"'{cell}" if _FORMULA.match(cell) else cell


def unescape_formula(cell: str) -> str:
    """Reverse `escape_formula`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell, 1) else cell


def write_csv(
    stream: TextIO, header: Sequence[str], rows: Iterable[Sequence[object]], line_end: str = "\n"
) -> None:
    """Stream `header` and `rows`, with formulas escaped. None is an empty cell."""
    csv.writer(stream, lineterminator=line_end).writerows(
        # The csv module quotes a carriage return only if the line terminator holds one.
        [escape_formula(cell).replace("\r", " ") if isinstance(cell, str) else cell for cell in row]
        for row in chain([header], rows)
    )


def check_not_database(path: str | os.PathLike[str]) -> None:
    """Raise `ProjectError` if `path` is a SQLite database, which no output may replace."""
    target = expand_path(path)
    with suppress(OSError):  # the write that follows reports it
        if target.is_file():
            with target.open("rb") as stream:
                if stream.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER:
                    raise ProjectError(
                        f"{path} is a project file or another database. Choose another name."
                    )


def save_csv(
    path: str | os.PathLike[str], header: Sequence[str], rows: Iterable[Sequence[object]]
) -> None:
    """Write a CSV file with the byte order mark by which Excel recognises UTF-8.

    Raises:
        InputError: `path` cannot be written.
        ProjectError: `path` is a project file.
    """
    check_not_database(path)
    with open_atomic(path, encoding="utf-8-sig", record=True) as stream:
        write_csv(stream, header, rows)
