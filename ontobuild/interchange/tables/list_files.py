"""What term lists and pair lists share: which files and which sheets hold a list."""

import logging
import re
import unicodedata
from collections.abc import Callable
from os import PathLike

from ontobuild.ingest.small_files import read_named_sheets
from ontobuild.ingest.typography import as_typed
from ontobuild.interchange.readers.syntax_detection import detect_ontology_syntax
from ontobuild.model.errors import InputError

logger = logging.getLogger(__name__)

type Rows = list[list[str]]

_NOTES_SHEET_NAME = re.compile(
    r"(?i)\W*(?:notes?|comments?|read ?me|about|info(?:rmation)?|instructions?|guidelines?|help"
    r"|cover|legend|meta ?data|change ?log|licen[cs]e)\W*"
)
_PROSE = re.compile(r"(?:\S+\s+){7}|\S+\s.*[.!?:]$")
_SAMPLED_ROW_COUNT = 100


def clean_label(cell: str) -> str:
    """Return a cell's text with composed accents and without invisible characters."""
    return unicodedata.normalize("NFC", as_typed(cell))


def get_cell(row: list[str], index: int) -> str:
    """Return the cleaned cell at `index`, or "" if the row is shorter."""
    return clean_label(row[index]) if index < len(row) else ""


def reject_ontology(path: str | PathLike[str], text: str) -> None:
    """Raise InputError if the file at `path`, which starts with `text`, is an ontology."""
    if syntax := detect_ontology_syntax(path, text):
        raise InputError(
            f"{path}: the file looks like {syntax}, not a list. Use a text file, a CSV file or a "
            "spreadsheet."
        )


def read_list_sheets(path: str | PathLike[str]) -> dict[str, Rows]:
    """Return the rows of each visible sheet, by name. A CSV or TSV file is one sheet."""
    sheets = read_named_sheets(path)
    if len(sheets) == 1:
        (rows,) = sheets.values()
        reject_ontology(path, "\n".join(map(" ".join, rows[:_SAMPLED_ROW_COUNT])))
    return sheets


def select_data_sheets(
    path: str | PathLike[str],
    sheets: dict[str, Rows],
    has_header: Callable[[Rows], bool],
    header: str,
) -> dict[str, Rows]:
    """Return the sheets that hold list entries, keyed by their location for error messages.

    A sheet of notes is skipped with a warning. If several sheets remain, either all or none must
    have a header; with none, a warning names the sheets that are read.

    Args:
        path: The file, for messages.
        sheets: The rows of each sheet, by name.
        has_header: Tests whether a sheet has a header that names the list's columns.
        header: An example of such a header, for messages.

    Raises:
        InputError: Only some of the sheets that are not notes have a header, or all are notes.
    """
    if len(sheets) == 1:
        return dict.fromkeys([str(path)], *sheets.values())
    with_header = [name for name, rows in sheets.items() if has_header(rows)]
    without_header = [name for name in sheets if name not in with_header]
    notes = [name for name in without_header if _is_notes_sheet(name, sheets[name], with_header)]
    ambiguous = [name for name in without_header if name not in notes]
    if (with_header and ambiguous) or not (with_header or ambiguous):
        raise InputError(
            f"{path}: sheet {(ambiguous or notes)[0]!r} has no header such as {header!r}. Add the "
            "header to read the sheet, or hide the sheet to skip it."
        )
    for name in notes:
        logger.warning("%s: skipped sheet %r as notes. It has no header %r.", path, name, header)
    if len(ambiguous) > 1:
        names = ", ".join(map(repr, ambiguous))
        logger.warning("%s: no sheet has a header, so all of %s are read as data.", path, names)
    return {f"{path}, sheet {name!r}": sheets[name] for name in with_header or ambiguous}


def _is_notes_sheet(name: str, rows: Rows, sheets_with_header: list[str]) -> bool:
    if _NOTES_SHEET_NAME.fullmatch(name) or (sheets_with_header and len(rows) == 1):
        return True
    first_cells = [next(filter(None, row), "") for row in rows[:_SAMPLED_ROW_COUNT]]
    return 2 * sum(bool(_PROSE.match(cell)) for cell in first_cells) >= len(first_cells)
