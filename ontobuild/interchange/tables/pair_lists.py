"""Read a table of (term, parent) pairs."""

import re
from collections.abc import Container, Iterable, Iterator
from os import PathLike
from typing import NamedTuple

from ontobuild.ingest.table_headers import find_header
from ontobuild.interchange.tables.hierarchy_headers import (
    IDENTIFIER_NAMES,
    PairHeader,
    find_pair_header,
)
from ontobuild.interchange.tables.list_files import (
    Rows,
    get_cell,
    read_list_sheets,
    select_data_sheets,
)
from ontobuild.model.errors import InputError

_VALUE_SEPARATOR = re.compile(r"[|;]")
_TRUTH_VALUES = {"true": True, "1": True, "yes": True, "false": False, "0": False, "no": False}


class PairRow(NamedTuple):
    """One pair of a table. Either label is empty if its cell is."""

    term: str
    parent: str
    is_true: bool | None = None
    """The value in the boolean column `label`, if the table has one."""


def read_pairs(path: str | PathLike[str]) -> list[tuple[str, str]]:
    """Return the (term, parent) of each row of each sheet, in file order and with duplicates.

    Raises:
        InputError: The file is unreadable or has no pairs, or a row lacks a term or a parent.
    """
    rows = parse_pair_rows(path, read_list_sheets(path))
    if not rows:
        raise InputError(f"{path}: it has no pairs. Use two columns under the header term,parent.")
    for term, parent, _ in rows:
        if not term or not parent:
            raise InputError(f"{path}: the row {(term or parent)[:80]!r} lacks a term or a parent.")
    return [(row.term, row.parent) for row in rows]


def parse_pair_rows(path: str | PathLike[str], sheets: dict[str, Rows]) -> list[PairRow] | None:
    """Return the pairs of each sheet, or None if the file is a term list.

    The two columns are those that a header names, or else the only two that contain letters.

    Raises:
        InputError: The columns are ambiguous, or only some sheets have pairs.
    """
    if not any(map(find_pair_header, sheets.values())) and (
        any(map(_has_term_list_header, sheets.values()))
        or all(_find_first_pair_row(rows) is None for rows in sheets.values())
    ):
        return None
    selected = select_data_sheets(
        path, sheets, lambda rows: find_pair_header(rows) is not None, "term,parent"
    )
    if len(sheets) > 1 and not any(
        find_pair_header(rows) or _find_first_pair_row(rows) is not None
        for rows in selected.values()
    ):
        return None  # Only a sheet of notes has two columns.
    return [pair for location, rows in selected.items() for pair in _parse_sheet(location, rows)]


def _has_term_list_header(rows: Rows) -> bool:
    return bool(
        find_header(rows[:5], ["term"])
        or any(find_header(rows[:1], [name]) for name in ("label", "name"))
    )


def _list_text_columns(row: list[str]) -> list[int]:
    return [index for index, cell in enumerate(row) if any(map(str.isalpha, cell))]


def _find_first_pair_row(rows: Rows) -> int | None:
    """Return the index of the first row below any titles, if most rows have two text cells."""
    is_pair = [len(_list_text_columns(row)) > 1 for row in rows]
    start = is_pair.index(True) if any(is_pair[:4]) else 0
    return start if 2 * sum(is_pair) > len(rows) - start else None


def _parse_sheet(location: str, rows: Rows) -> list[PairRow]:
    if header := find_pair_header(rows):
        return list(_parse_named_columns(rows[header.row_index + 1 :], header))
    rows = rows[_find_first_pair_row(rows) or 0 :]
    columns = sorted({index for row in rows for index in _list_text_columns(row)})
    if len(columns) != 2:
        raise InputError(
            f"{location}: expected 2 columns of text, found {len(columns)}. "
            'Add a header that names the columns "term" and "parent".'
        )
    return [PairRow(get_cell(row, columns[0]), get_cell(row, columns[1])) for row in rows]


def _parse_named_columns(rows: Rows, header: PairHeader) -> Iterator[PairRow]:
    subjects = [get_cell(row, header.subject_column) for row in rows]
    identifier_columns = [i for i, name in enumerate(header.headings) if name in IDENTIFIER_NAMES]
    labels = {
        identifier: subject
        for index in (*identifier_columns, header.subject_column)
        for row, subject in zip(rows, subjects, strict=True)
        if (identifier := get_cell(row, index))
    }
    unlabelled: list[bool | None] = [None] * len(rows)
    truth_values = parse_truth_values(rows, header) or unlabelled
    for row, subject, is_true in zip(rows, subjects, truth_values, strict=True):
        values = split_references(row, header.object_columns, labels)
        for label in [labels.get(value, value) for value in values] or [""]:
            term, parent = (label, subject) if header.subject_is_parent else (subject, label)
            yield PairRow(term, parent, is_true)


def parse_truth_values(rows: Rows, header: PairHeader) -> list[bool] | None:
    """Return the column `label` of the `rows` below `header`, if it has only truth values."""
    if "label" not in header.headings:
        return None
    cells = [get_cell(row, header.headings.index("label")).casefold() for row in rows]
    return [_TRUTH_VALUES[cell] for cell in cells] if _TRUTH_VALUES.keys() >= set(cells) else None


def split_references(
    row: list[str], columns: Iterable[int], known: Container[str] = ()
) -> list[str]:
    """Return the values in `columns`. A cell may list several, unless it is itself in `known`."""
    cells = (get_cell(row, index) for index in columns)
    values = (
        value.strip()
        for cell in cells
        for value in ([cell] if cell in known else _VALUE_SEPARATOR.split(cell))
    )
    return list(filter(None, values))
