"""Read a list of terms from a text file or a table."""

import re
from os import PathLike

from ontobuild.ingest.format_detection import suffix
from ontobuild.ingest.small_files import read_text
from ontobuild.ingest.table_headers import guess_header, normalize_column_name
from ontobuild.interchange.readers.ontology_files import WORKBOOK_SUFFIXES, read_ontology_file
from ontobuild.interchange.readers.source_records import SourceOntology
from ontobuild.interchange.tables.concept_tables import parse_concept_table
from ontobuild.interchange.tables.hierarchy_headers import find_level_header
from ontobuild.interchange.tables.list_files import (
    Rows,
    clean_label,
    read_list_sheets,
    select_data_sheets,
)
from ontobuild.model.errors import InputError

_TABLE_SUFFIXES = ("csv", "tsv", *WORKBOOK_SUFFIXES)
_SINGULAR_NAMES = ("term", "label", "preflabel", "pref_label", "concept", "keyword", "name", "word")
_COLUMN_NAMES = (*_SINGULAR_NAMES, *(f"{name}s" for name in _SINGULAR_NAMES))
_UNAMBIGUOUS_NAMES = ("term", "terms")
_TOTALS_ROW = re.compile(r"(?i)(?:grand )?totals?:?\s+\d[\d\s.,%]*")
_IDENTIFIER = re.compile(r"[^\W\d]{0,8}[\W_]*\d[\W\d_]*|https?://\S+")


def read_terms(path: str | PathLike[str], column: str | None = None) -> list[str]:
    """Return the distinct terms of a list, as spelled in the file.

    Args:
        path: A text file with one term a line, a CSV or TSV file, a workbook, of which every
            visible sheet is read, or an ontology, whose preferred labels are the terms.
        column: The name or 1-based number of the column of terms, if it cannot be inferred.

    Raises:
        InputError: The file is unreadable, malformed or empty, or the column is ambiguous.
    """
    ontology = None if column else read_ontology_file(path)
    cells = _list_labels(ontology) if ontology else _read_cells(path, column)
    terms = dict.fromkeys(filter(None, map(clean_label, cells)))
    if not terms or (len(cells) > 2 and all(map(str.isdecimal, cells[1:]))):
        raise InputError(f"{path}: it has no terms. Write one term on each line.")
    return list(terms)


def _list_labels(ontology: SourceOntology) -> list[str]:
    return [concept.label for concept in ontology.list_active_concepts()]


def _read_cells(path: str | PathLike[str], column: str | None) -> list[str]:
    if not column and suffix(str(path)) not in _TABLE_SUFFIXES:
        lines = [[line] for line in map(str.strip, read_text(path).split("\n")) if line]
        if not any("\t" in line for (line,) in lines):
            return _extract_column(str(path), lines, None, allow_titles=False)
    sheets = read_list_sheets(path)
    has_levels = not column and any(
        find_level_header(rows) and not _has_header(rows, None) for rows in sheets.values()
    )
    if has_levels and (table := parse_concept_table(path, sheets)):
        return _list_labels(table)
    sheets = select_data_sheets(
        path, sheets, lambda rows: _has_header(rows, column), column or "term"
    )
    return [
        cell
        for location, rows in sheets.items()
        for cell in _extract_column(location, rows, column, allow_titles=True)
    ]


def _find_named_column(rows: Rows, column: str | None, *, allow_titles: bool) -> int | None:
    """Return the index of the column whose heading is `column` or a usual name for terms."""
    expected = [normalize_column_name(column)] if column else _COLUMN_NAMES
    headings, start = guess_header(rows, expected)
    keys = list(map(normalize_column_name, headings))
    index = next((keys.index(key) for key in expected if key in keys and not key.isdecimal()), None)
    # Below the first row of a single column, "word" or "concept" is a term and not a heading.
    if index is not None and (
        len(keys) > 1 or start == 1 or column or (allow_titles and keys[0] in _UNAMBIGUOUS_NAMES)
    ):
        return index
    return None


def _has_header(rows: Rows, column: str | None) -> bool:
    return _find_named_column(rows, column, allow_titles=True) is not None


def _are_identifiers(values: list[str]) -> bool:
    return all(map(_IDENTIFIER.fullmatch, values))


def _extract_column(
    location: str, rows: Rows, column: str | None, *, allow_titles: bool
) -> list[str]:
    expected = [normalize_column_name(column)] if column else _COLUMN_NAMES
    headings, start = guess_header(rows, expected)

    if len(headings) > 1 and _TOTALS_ROW.fullmatch(" ".join(rows[-1]).strip()):
        rows = rows[:-1]

    def get_cells(index: int, first_row: int) -> list[str]:
        if len(headings) == 1:  # Any further cells come from commas in a term.
            return [", ".join(filter(None, row)) for row in rows[first_row:]]
        return [row[index] for row in rows[first_row:] if index < len(row) and row[index]]

    if (named := _find_named_column(rows, column, allow_titles=allow_titles)) is not None:
        return get_cells(named, start)
    indexes = list(range(len(headings)))
    if column:
        candidates = [index for index in indexes if column == str(index + 1)]
    else:
        candidates = [i for i in indexes if not _are_identifiers(get_cells(i, start))] or indexes
    if rows and len(candidates) != 1:
        cause = f"it has no column {column!r}" if column else "the column of terms is ambiguous"
        choices = ", ".join(heading[:40] for heading in headings[:20])
        raise InputError(f"{location}: {cause}. Set `column` to a number or to one of: {choices}.")
    if len(headings) <= 1:
        return get_cells(0, 0)
    # A word above a column of identifiers shows that the first row is a header.
    has_header = any(
        (cells := get_cells(index, start))
        and _are_identifiers(cells)
        and not _are_identifiers([cell])
        for index, cell in enumerate(rows[start - 1][: len(headings)])
    )
    return get_cells(candidates[0], start if has_header or not start else start - 1)
