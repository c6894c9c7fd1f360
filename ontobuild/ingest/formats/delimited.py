"""CSV and TSV, with any common delimiter."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from ontobuild.ingest import limits
from ontobuild.ingest.batching import iterate_line_batches
from ontobuild.ingest.decoding import decode_text
from ontobuild.ingest.formats.records import SAMPLED_RECORDS, split_rows
from ontobuild.ingest.streams import ParseChunk, Stream
from ontobuild.model.errors import InputError

_DECLARED_DELIMITER = re.compile(r'"?sep=(.)"?\s*$')
_ESCAPED_FORMULA = re.compile(r"'+\s*[-=+@]")
_MIN_ROW_LIKE_LINES = 4

csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_BYTES))


class _Dialect(NamedTuple):
    delimiter: str
    quote: str | None = '"'

    def parse_lines(self, lines: Iterable[str], strict: bool = False) -> Iterator[list[str]]:
        return csv.reader(
            lines,
            delimiter=self.delimiter,
            quotechar=self.quote,
            skipinitialspace=True,
            strict=strict,
        )


# Among dialects with equal scores, the first is the likeliest.
_DIALECTS = (_Dialect("\t"), _Dialect("\t", None), _Dialect(";"), _Dialect(","), _Dialect("|"))


def split_stream(stream: Stream) -> Iterator[ParseChunk]:
    """Split between rows."""
    return split_rows(iterate_rows(stream), stream.text_field)


def iterate_rows(stream: Stream, *, is_list: bool = False) -> Iterator[list[str]]:
    """Iterate over the non-empty rows. With `is_list`, a single column has one value to a line."""
    batches = (
        io.StringIO(decode_text(batch), newline=None) for batch in iterate_line_batches(stream)
    )
    first_batch = next(batches, io.StringIO())
    sample = list(islice(first_batch, 10 * SAMPLED_RECORDS))
    if sample and (declared := _DECLARED_DELIMITER.match(sample[0])):
        sample[0] = "\n"
        dialect = _Dialect(declared[1])
    else:
        dialect = max(_DIALECTS, key=lambda dialect: _score_dialect(sample, dialect))
        if not _score_dialect(sample, dialect):
            dialect = _Dialect("\t")  # One column, in which a comma is part of the text.
    lines = chain(sample, first_batch, chain.from_iterable(batches))
    return clean_rows(_parse_rows(lines, dialect, is_list))


def clean_rows(table: Iterable[Iterable[str]]) -> Iterator[list[str]]:
    """Strip cells, remove the apostrophe that escapes a formula, and drop empty rows."""
    for row in table:
        cells = [(cell[1:] if _ESCAPED_FORMULA.match(cell) else cell).strip() for cell in row]
        if any(cells) and not (len(cells) == 1 and cells[0].startswith("```")):
            yield cells


def _score_dialect(sample: list[str], dialect: _Dialect) -> float:
    """Score how consistently `dialect` gives rows of equal width; 0 if it splits under half."""
    table = [row for row in islice(dialect.parse_lines(sample), SAMPLED_RECORDS) if any(row)]
    widths = Counter(len(row) for row in table if len(row) > 1)
    if not widths:
        return 0
    width, row_count = widths.most_common(1)[0]
    body = table[next(index for index, row in enumerate(table) if len(row) == width) :]
    if sum(len(row) == 1 for row in body) >= row_count or (row_count == 1 and len(table) > 2):
        return 0
    # The wrong delimiter splits quoted cells, which leaves unbalanced quotes.
    unbalanced_count = sum(cell.count('"') % 2 for row in table for cell in row)
    return row_count * row_count / len(table) + 0.01 / (1 + unbalanced_count)


def _parse_rows(lines: Iterator[str], dialect: _Dialect, is_list: bool) -> Iterator[list[str]]:
    """Parse rows, without letting a stray quote merge the rows below it into one cell.

    If the merged lines are invalid CSV and each is a complete row, the quote is read as text.
    If they are valid CSV too, or neither, the file is ambiguous and is refused.
    """
    pushed_back: deque[str] = deque()
    row_lines: list[str] = []

    def get_next_line() -> str:
        row_lines.append(pushed_back.popleft() if pushed_back else next(lines, ""))
        return row_lines[-1]

    line_number, width = 1, 0
    try:
        while row := _read_row(dialect, iter(get_next_line, "")):
            if len(row_lines) > 1:
                width = width or len(row)
                is_valid = _is_valid_csv(row_lines, dialect)
                if not is_valid and _are_complete_rows(row_lines[1:], dialect, width):
                    pushed_back.extendleft(filter(None, reversed(row_lines[1:])))
                    del row_lines[1:]
                    row = _parse_with_literal_quote(row_lines[0], dialect)
                elif not is_valid or _could_be_rows(row_lines, dialect, width, is_list):
                    raise _build_quote_error(line_number, row_lines)
            yield row
            width = len(row) if any(row) else width
            line_number += len(row_lines)
            row_lines.clear()
    except csv.Error:
        subject = f"the cell on line {line_number}"
        raise limits.build_size_error(subject, limits.LINE_BYTES) from None


def _read_row(dialect: _Dialect, lines: Iterator[str]) -> list[str] | None:
    """Return the next row, [""] for an empty line, or None at the end of the file."""
    row = next(dialect.parse_lines(lines), None)
    return [""] if row == [] else row


def _is_valid_csv(lines: list[str], dialect: _Dialect) -> bool:
    # Spaces after a closing quote are harmless, though the strict parser rejects them.
    padding = re.compile(f'(?<=") +(?={re.escape(dialect.delimiter)}|$)')
    try:
        list(dialect.parse_lines((padding.sub("", line) for line in lines), strict=True))
    except csv.Error:
        return False
    return True


def _are_complete_rows(lines: list[str], dialect: _Dialect, width: int) -> bool:
    return all(line.count(dialect.delimiter) + 1 >= width for line in lines if line.strip())


def _could_be_rows(lines: list[str], dialect: _Dialect, width: int, is_list: bool) -> bool:
    """Return whether the lines of a valid multi-line row are as plausible as separate rows."""
    if width == 1:
        return is_list
    rows = [line.split(dialect.delimiter) for line in lines if line.strip()]
    if all(len(row) >= width and row[0].isdecimal() for row in rows):
        return True
    exact_count = sum(len(row) == width for row in rows)
    return len(rows) >= _MIN_ROW_LIKE_LINES and exact_count >= 0.9 * len(rows)


def _parse_with_literal_quote(line: str, dialect: _Dialect) -> list[str]:
    *cells, quoted_text = next(dialect.parse_lines([line.rstrip("\n")]))
    return [*cells, *f'"{quoted_text}'.split(dialect.delimiter)]


def _build_quote_error(line_number: int, lines: list[str]) -> InputError:
    if not lines[-1]:
        return InputError(f"the quote on line {line_number} is never closed. Close or remove it.")
    return InputError(
        f"a quote on line {line_number} merges lines {line_number} to "
        f"{line_number + len(lines) - 1} into one cell. Remove the stray quotes, or save the "
        "table as .xlsx."
    )
