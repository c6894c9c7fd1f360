"""The cells of a table column, under the category of its header."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from ontobuild.extraction.structure.categories import parse_bare_category, parse_heading_category
from ontobuild.extraction.structure.entries import Category, join_entries, parse_entry
from ontobuild.extraction.structure.list_items import find_category_before
from ontobuild.extraction.word_classes import RELATIONAL_NOUNS
from ontobuild.model.documents import Block, BlockKind, Document
from ontobuild.model.labels import get_head_noun
from ontobuild.model.mentions import Mention, PatternKind

_UNIT = re.compile(r" ?\(.*")
_NAME_SUFFIX = re.compile(r" (?:name|type|kind)s?$", re.IGNORECASE)
_TYPE_PREFIX = re.compile(r"(?:type|kind|name) of ", re.IGNORECASE)
_SUBJECT_HEADER = re.compile(r"(?:built-?in )?(?:name|type|kind)s?", re.IGNORECASE)
_EXAMPLES_HEADER = re.compile(r"examples?", re.IGNORECASE)
_WORDS = re.compile(r"[^\W\d_]++(?:[ -][^\W\d_]++)*+")
_MIN_TERM_SHARE = 0.7


def extract_table_mentions(document: Document, blocks: Sequence[Block]) -> Iterator[Mention]:
    """Yield the first column of each table under its header, and each row's examples.

    The other columns hold properties of the row's subject, or compare subjects, so their cells
    are not reliably kinds of their header.
    """
    tables: dict[int, list[Block]] = defaultdict(list)
    for block in blocks:
        if block.kind in (BlockKind.HEADER_CELL, BlockKind.CELL):
            tables[block.container].append(block)
    if not tables:
        return
    titles_by_end = {
        block.end: block for block in blocks if block.kind in (BlockKind.HEADING, BlockKind.CAPTION)
    }
    for cells in tables.values():
        header = cells[0]
        if header.kind is not BlockKind.HEADER_CELL or header.column:
            continue
        subjects = [cell for cell in cells if cell.column == 0 and cell.row > header.row]
        header_text = _UNIT.sub("", document.text[header.start : header.end])
        if _SUBJECT_HEADER.fullmatch(header_text):
            category = find_category_before(document, header, titles_by_end)
        else:
            category = _parse_column_header(header_text)
        if category:
            entries = [parse_entry(document, cell) for cell in subjects]
            if sum(bool(entry.terms) for entry in entries) >= _MIN_TERM_SHARE * len(entries):
                yield from join_entries(document, PatternKind.TABLE, category, entries)
        yield from _extract_examples(document, cells, subjects)


def _parse_column_header(text: str) -> Category | None:
    if not _WORDS.fullmatch(text):
        return None
    prefix = _TYPE_PREFIX.match(text)
    category = parse_heading_category(text, "") or parse_bare_category(
        _NAME_SUFFIX.sub("", text), "", prefix.end() if prefix else 0
    )
    if category is None or get_head_noun(category.parent.label.lower()) in RELATIONAL_NOUNS:
        return None
    return category._replace(text=text)


def _extract_examples(
    document: Document, cells: Sequence[Block], subjects: Sequence[Block]
) -> Iterator[Mention]:
    """Put the cell of an "Examples" column under the first cell of its row."""
    example_columns = {
        cell.column
        for cell in cells
        if cell.row == cells[0].row
        and cell.column
        and _EXAMPLES_HEADER.fullmatch(document.text, cell.start, cell.end)
    }
    subjects_by_row = {cell.row: cell for cell in subjects}
    for cell in cells:
        if cell.column in example_columns and (subject := subjects_by_row.get(cell.row)):
            category = parse_bare_category(document.text[subject.start : subject.end], "")
            entry = parse_entry(document, cell)
            if category and (category.parent.plural or len(entry.terms) > 1):
                yield from join_entries(document, PatternKind.TABLE, category, [entry])
