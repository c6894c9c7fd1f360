"""Finding a table's header row below any title rows."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

_SEARCHED_ROWS = 100
_SENTENCE = re.compile(r"(?:\S+ ){6}|\S+ \S+ .*[.!]$")


class Header(NamedTuple):
    """The position of a table's header."""

    row: int
    columns: dict[str, int]
    """Each column's index, by its `normalize_column_name`."""


def normalize_column_name(name: str) -> str:
    """Return a column's name in lower case, with underscores between its words.

    >>> normalize_column_name(" Full-text ")
    'full_text'
    """
    return re.sub(r"[\s_-]+", "_", name.strip().lower())


def find_header(rows: Sequence[Sequence[str]], required: Iterable[str]) -> Header | None:
    """Return the first row that contains all the `required` column names.

    >>> find_header([["My links"], ["Term", "Parent"], ["cat", "pet"]], ["term", "parent"])
    Header(row=1, columns={'term': 0, 'parent': 1})
    """
    keys = set(map(normalize_column_name, required))
    for row_index, row in enumerate(rows[:_SEARCHED_ROWS]):
        columns: dict[str, int] = {}
        for column_index, cell in enumerate(row):
            if cell:
                columns.setdefault(normalize_column_name(cell), column_index)
        if keys <= columns.keys():
            return Header(row_index, columns)
    return None


def guess_header(rows: Sequence[Sequence[str]], expected: Iterable[str]) -> tuple[list[str], int]:
    """Return a distinct name for each column, and the index of the first data row.

    The header is the first row with an `expected` name, else the first row of full width, unless
    that contains a sentence. Columns without a name are numbered from 1.
    """
    rows = rows[:_SEARCHED_ROWS]
    widths = [max((end for end, cell in enumerate(row, 1) if cell), default=0) for row in rows]
    if not widths:
        return [], 0
    modal_width = max(Counter(widths).items(), key=lambda item: item[::-1])[0]
    first_full = next(index for index, width in enumerate(widths) if width >= modal_width)
    # Below the first full row, an expected name is data; but in one column, titles are full rows.
    top_rows = rows[: first_full + 1 if modal_width > 1 else first_full + 6]
    matches = [header.row for name in expected if (header := find_header(top_rows, [name]))]
    header_index = max(matches, default=first_full)
    if not matches and any(_SENTENCE.match(cell) for cell in rows[header_index]):
        return [str(index + 1) for index in range(max(widths))], header_index
    names: list[str] = []
    for number, name in enumerate(rows[header_index], 1):
        names.append(name if name and name not in names else str(number))
    return names, header_index + 1
