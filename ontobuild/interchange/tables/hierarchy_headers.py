"""Recognise the header of a table that holds a hierarchy."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ontobuild.interchange.tables.list_files import Rows

# Column names as `normalize_heading` returns them, in order of precedence.
_GENERIC_NAMES = ("term", "concept", "class", "label", "name", "pref", "preferred", "descriptor")
_CHILD_NAMES = ("child", "hyponym", "narrower", "nt", "sub", "subcategory", "subtype", "children")
_PARENT_NAMES = (
    *("parent", "hypernym", "broader", "bt", "super", "supercategory", "supertype"),
    *("isa", "subclassof", "kindof", "typeof"),
)
_COLUMN_NAME_PAIRS = (
    *((child, parent) for child in ("term", *_CHILD_NAMES) for parent in _PARENT_NAMES),
    *((child, parent) for child in _GENERIC_NAMES for parent in _PARENT_NAMES),
    *((child, "category") for child in ("term", *_CHILD_NAMES, "concept")),
    *((child, parent) for child in _CHILD_NAMES for parent in _GENERIC_NAMES),
    ("word1", "word2"),
)
IDENTIFIER_NAMES = ("id", "iri", "uri", "code", "termid", "termiri", "conceptid", "classid")
_HEADING = re.compile(r"(?:has)?(.+?)(?:term|concept|class|classe|label|name)?s?")
_NUMBERED_HEADING = re.compile(r"(?<!word)\d+$")
_IDENTIFIER_HEADING = re.compile(
    r"(parent|broader|super)(?:term|concept|class)?(?:id|[iu]ri|code)s?"
)
_LEVEL_HEADING = re.compile(
    r"(?:l|lvl|level|tier|rank|depth|(?:sub)?category|cat)(?:level)?(\d+)(?:name|label|term)?"
)
_RANK_HEADING = re.compile(
    r"(?:top|main|sub|super)*(?:category|group|type|class|domain|section|division|segment"
    r"|department|topic|kingdom|phylum|order|family|genus|species)"
)
_LEAF_NAMES = ("term", "concept", "item", "product")
_HEADER_SEARCH_ROW_COUNT = 20


class PairHeader(NamedTuple):
    """The header of a table in which each row links a subject to its parents or children."""

    row_index: int
    headings: list[str]
    """As `normalize_heading` returns them."""
    subject_column: int
    object_columns: list[int]
    subject_is_parent: bool
    """True for a table such as "Term, Narrower term"."""
    object_identifier_columns: Sequence[int] = ()
    """In a table such as "Term, Parent, Parent ID", the identifiers of the objects' labels."""


class LevelHeader(NamedTuple):
    """The header of a table with one column for each level."""

    row_index: int
    headings: list[str]
    """As `normalize_heading` returns them."""
    level_columns: list[int]
    """From the top level down."""


def normalize_heading(cell: str) -> str:
    """Reduce a column heading to its distinguishing word.

    >>> [normalize_heading(cell) for cell in ("Broader term(s)", "skos:broader", "Parent 2")]
    ['broader', 'broader', 'parent']
    """
    name = re.sub(r"^(?:skos|rdfs|owl):|\(.*?\)|[\W_]", "", cell.casefold())
    name = _NUMBERED_HEADING.sub("", name)
    if (generic := re.sub("(?<=ss)es$|(?<!s)s$", "", name)) in _GENERIC_NAMES:
        return generic
    match = _IDENTIFIER_HEADING.fullmatch(name) or _HEADING.fullmatch(name)
    return match[1] if match else ""


def find_pair_header(rows: Rows) -> PairHeader | None:
    """Return the first row that names a column of terms and a column of parents or children."""
    for row_index, row in enumerate(rows[:_HEADER_SEARCH_ROW_COUNT]):
        headings = list(map(normalize_heading, row))
        present = set(headings)
        for child, parent in _COLUMN_NAME_PAIRS:
            if child in present and parent in present:
                is_inverse = parent in _GENERIC_NAMES
                subject, target = (parent, child) if is_inverse else (child, parent)
                columns = [index for index, name in enumerate(headings) if name == target]
                identifier_columns = [
                    index
                    for index in columns
                    if _IDENTIFIER_HEADING.match(_compact_heading(row[index]))
                ]
                label_columns = [index for index in columns if index not in identifier_columns]
                return PairHeader(
                    row_index,
                    headings,
                    headings.index(subject),
                    label_columns or identifier_columns,
                    is_inverse,
                    identifier_columns if label_columns else (),
                )
    return None


def find_level_header(rows: Rows, levels: Sequence[str] = ()) -> LevelHeader | None:
    """Return the first row that has the headings `levels`, or else numbered levels or ranks.

    >>> find_level_header([["Level 2", "Level 1", "Notes"]]).level_columns
    [1, 0]
    >>> find_level_header([["ID", "Category", "Sub-category", "Item"]]).level_columns
    [1, 2, 3]
    """
    pair_header = None if levels else find_pair_header(rows)
    for row_index, row in enumerate(rows[:_HEADER_SEARCH_ROW_COUNT]):
        keys, headings = list(map(_compact_heading, row)), list(map(normalize_heading, row))
        if levels:
            expected = list(map(_compact_heading, levels))
            if set(expected) <= set(keys):
                return LevelHeader(row_index, headings, list(map(keys.index, expected)))
            continue
        numbered = sorted(
            (int(match[1]), index)
            for index, key in enumerate(keys)
            if (match := _LEVEL_HEADING.fullmatch(key))
        )
        columns = [index for _, index in numbered] or [
            index for index, key in enumerate(keys) if _RANK_HEADING.fullmatch(key)
        ]
        is_pair_header = pair_header is not None and pair_header.row_index == row_index
        if len(columns) > 1 and not (is_pair_header and _names_parent(headings)):
            columns += [index for index, key in enumerate(keys) if key in _LEAF_NAMES][:1]
            if numbered or len(columns) > 2 or not is_pair_header:
                return LevelHeader(row_index, headings, columns)
        if is_pair_header:
            break
    return None


def _compact_heading(cell: str) -> str:
    return re.sub(r"[\W_]", "", cell.casefold())


def _names_parent(headings: list[str]) -> bool:
    return any(name in _PARENT_NAMES for name in headings)
