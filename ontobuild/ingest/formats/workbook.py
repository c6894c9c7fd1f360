"""Excel and OpenDocument spreadsheets."""

import io
import re
import zipfile
from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace
from python_calamine import CalamineWorkbook, SheetVisibleEnum

from ontobuild.ingest import limits
from ontobuild.ingest.archives import open_package
from ontobuild.ingest.diagnostics import Warn
from ontobuild.ingest.formats.delimited import clean_rows
from ontobuild.ingest.formats.records import split_rows
from ontobuild.ingest.streams import ParseChunk, Stream
from ontobuild.model.documents import Document, Origin
from ontobuild.model.errors import InputError, LimitError

_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,9})"[^<>/]*>')


def split_stream(stream: Stream) -> Iterator[ParseChunk]:
    """Split between the rows of each sheet that has a column of text."""
    failures = []
    tables = load_sheets(stream)
    for name, rows in tables.items():
        try:
            for parse in split_rows(rows, stream.text_field):
                yield partial(_parse_sheet, parse, name) if len(tables) > 1 else parse
        except InputError as error:
            failures.append(f"in sheet {name!r}, {error}" if len(tables) > 1 else str(error))
    if failures:
        raise InputError(" ".join(failures[:5]))


def load_sheets(stream: Stream) -> dict[str, list[list[str]]]:
    """Return the rows of each visible, non-empty sheet, by its name."""
    data = stream.read_bytes(limits.DOCUMENT_BYTES)
    if zipfile.is_zipfile(io.BytesIO(data)):
        _check_grid_size(open_package(data))
    with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
        tables = {
            sheet.name: book.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python()
            for sheet in book.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible
        }
    return {
        name: rows
        for name, table in tables.items()
        if (rows := list(clean_rows(map(_format_cell, row) for row in table)))
    }


def _format_cell(value: object) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _check_grid_size(package: zipfile.ZipFile) -> None:
    """A sheet is loaded as a full grid, which one distant cell would make enormous."""
    for name in package.namelist():
        if name.startswith("xl/worksheets/"):
            rows = columns = 0
            for cell in _FILLED_CELL.finditer(package.read(name)):
                column = sum(
                    (letter - 64) * 26**power for power, letter in enumerate(cell[1][::-1])
                )
                rows, columns = max(rows, int(cell[2])), max(columns, column)
            if rows * columns > limits.SHEET_CELLS:
                raise LimitError(
                    f"a sheet spans over {limits.SHEET_CELLS:,} cells, the limit. Save it as CSV."
                )


def _parse_sheet(parse: ParseChunk, sheet: str, origin: Origin, warn: Warn) -> Iterator[Document]:
    return parse(replace(origin, document=f"{origin.document}/{sheet}"), warn)
