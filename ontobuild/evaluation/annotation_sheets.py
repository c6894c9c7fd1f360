"""Write blank annotation sheets, and read and compare filled ones."""

import hashlib
import logging
import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path

from msgspec import Struct

from ontobuild.evaluation.agreement import Agreement, compute_agreement
from ontobuild.evaluation.annotation_schemes import (
    CONTEXT_COLUMNS,
    RESERVED_COLUMNS,
    get_default_scheme,
    load_scheme,
)
from ontobuild.ingest.table_headers import find_header, normalize_column_name
from ontobuild.interchange.tables.csv_writer import save_csv
from ontobuild.interchange.tables.list_files import Rows, read_list_sheets
from ontobuild.model.errors import InputError
from ontobuild.model.labels import normalize_label
from ontobuild.model.taxonomy import Evidence, Taxonomy

logger = logging.getLogger(__name__)

_MARKS = {"x", "×", "✓", "✔", "✔\ufe0f", "✅", "☑", "☒", "1", "1.0", "y", "yes", "true"}
_BLANKS = {"", "-", "☐", "0", "0.0", "n", "no", "false"}
_COMMENT_COLUMNS = {"note", "comment", "comments", "remark", "remarks"}


class FilledSheet(Struct, frozen=True):
    """One annotator's labels."""

    classes: dict[str, str]
    """Each class's heading, by normalised column name."""
    labels: dict[str, frozenset[str]]
    """The normalised names of the classes marked in each row, by row identifier."""


def compute_row_id(label: str) -> str:
    """Return an identifier that survives a spreadsheet's conversion of "May 1" to a date."""
    return "t" + hashlib.sha256(normalize_label(label).encode()).hexdigest()[:10]


def write_sheet(
    taxonomy: Taxonomy,
    path: str | PathLike[str],
    scheme: str | PathLike[str] | None,
    overwrite: bool,
) -> int:
    """Write a CSV row for each category below the root, and return the row count."""
    output_path = Path(os.path.expanduser(path))  # noqa: PTH111 - Path raises on "~draft.csv"
    if output_path.suffix.lower() != ".csv":
        raise InputError(f"An annotation sheet is a CSV file, so {path} must end in .csv.")
    if output_path.exists() and not overwrite:
        raise InputError(f"{path} exists and may hold labels. Pass `overwrite=True` to replace it.")
    classes = [entry.name for entry in load_scheme(scheme or get_default_scheme(taxonomy.root))]
    rows = [
        [label, *[""] * (len(classes) + 1), *contexts, compute_row_id(label)]
        for label, contexts in _list_category_contexts(taxonomy)
    ]
    if not rows:
        raise InputError(f'There is no category under "{taxonomy.root}" to classify.')
    save_csv(output_path, ["term", *classes, "notes", *CONTEXT_COLUMNS, "id"], rows)
    return len(rows)


def _list_category_contexts(taxonomy: Taxonomy) -> Iterator[tuple[str, list[str]]]:
    """Yield each category with one sentence or "" for each of `CONTEXT_COLUMNS`."""
    as_parent: dict[str, list[Evidence]] = defaultdict(list)
    as_term: dict[str, list[Evidence]] = defaultdict(list)
    for link in sorted(taxonomy.links, key=lambda link: -link.confidence):
        as_parent[link.parent] += link.evidence
        as_term[link.term] += link.evidence
    for label in sorted(as_parent.keys() - {taxonomy.root}):
        sentences = dict.fromkeys(each.sentence for each in as_parent[label] + as_term[label])
        yield label, [*sentences, *[""] * len(CONTEXT_COLUMNS)][: len(CONTEXT_COLUMNS)]


def compare_sheets(paths: Sequence[Path]) -> Agreement:
    """Return the agreement between filled sheets, or raise InputError."""
    if len({path.resolve() for path in paths}) < max(len(paths), 2):
        raise InputError("Agreement needs the sheets of two or more annotators, each named once.")
    sheets = list(map(read_filled_sheet, paths))
    for path, sheet in zip(paths, sheets, strict=True):
        if unshared := sheets[0].classes.keys() ^ sheet.classes.keys():
            raise InputError(
                f'Only one of {paths[0]} and {path} has the class "{min(unshared)}". Write all '
                "sheets with one scheme."
            )
    stems = [path.stem for path in paths]
    names = stems if len(set(stems)) == len(stems) else map(str, paths)
    labels = {name: sheet.labels for name, sheet in zip(names, sheets, strict=True)}
    agreement = compute_agreement(labels, sheets[0].classes)
    if not agreement.terms:
        raise InputError("No term is labelled in every sheet. Give each annotator the same sheet.")
    return agreement


def read_filled_sheet(path: Path) -> FilledSheet:
    """Read the marks in a CSV file, or in every worksheet that has a column "term"."""
    result = FilledSheet({}, {})
    has_header = False
    for rows in read_list_sheets(path).values():
        if header := find_header(rows, ["term"]):
            has_header = True
            _add_marks(result, path, rows[header.row], rows[header.row + 1 :])
    if not has_header:
        raise InputError(f'{path} has no column "term". Write it with `ontobuild annotate sheet`.')
    if not any(result.labels.values()):
        raise InputError(f'{path} has no marks. Put an "x" under each class that fits a term.')
    return result


def _add_marks(sheet: FilledSheet, path: Path, headings: list[str], rows: Rows) -> None:
    keys = list(map(normalize_column_name, headings))
    term_index = keys.index("term")
    rows = [row + [""] * (len(keys) - len(row)) for row in rows if any(row[term_index:][:1])]
    class_indexes = _find_class_columns(path, headings, rows)
    sheet.classes.update({keys[index]: headings[index] for index in class_indexes})
    for row in rows:
        term = row[term_index]
        for index in class_indexes:
            if (cell := row[index].casefold()) not in _MARKS and cell not in _BLANKS:
                raise InputError(
                    f'{path} has "{row[index]}" under {headings[index]} for "{term}". Mark a class '
                    'with "x" or leave it empty, and put comments under "notes".'
                )
        marked = frozenset(keys[i] for i in class_indexes if row[i].casefold() in _MARKS)
        row_id = row[keys.index("id")].casefold() if "id" in keys else ""
        if sheet.labels.setdefault(row_id or compute_row_id(term), marked) != marked:
            raise InputError(f'{path} has two rows for "{term}" with different marks. Keep one.')


def _find_class_columns(path: Path, headings: list[str], rows: Rows) -> list[int]:
    """Return the indexes of the class columns.

    A column between "term" and "notes" is a class whatever it holds, so that an unknown mark is
    an error. A column elsewhere is skipped, with a warning, if it has values but no known mark.
    """
    keys = list(map(normalize_column_name, headings))
    class_range = range(keys.index("term"), keys.index("notes") if "notes" in keys else len(keys))
    indexes = []
    for index, key in enumerate(keys):
        if not key or key in RESERVED_COLUMNS:
            continue
        values = {row[index].casefold() for row in rows} - _BLANKS
        if key in _COMMENT_COLUMNS and values.isdisjoint(_MARKS):
            continue
        if index not in class_range and values and values.isdisjoint(_MARKS):
            logger.warning('%s: skipped column "%s", which has no "x".', path, headings[index])
        else:
            indexes.append(index)
    return indexes
