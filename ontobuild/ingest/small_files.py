"""Small files that are read whole: term lists, pairs, gold standards, annotation sheets."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

from ontobuild.ingest import limits
from ontobuild.ingest.diagnostics import describe_error
from ontobuild.ingest.formats import delimited
from ontobuild.ingest.streams import CompressionRatioLimiter, Stream, open_stream
from ontobuild.ingest.table_headers import find_header, normalize_column_name
from ontobuild.model.errors import InputError

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_text(path: str | PathLike[str]) -> str:
    """Return the text of a file, decompressed and decoded, with every line end as a line feed."""
    with _open_file(path) as stream:
        text = stream.read_text(limits.DOCUMENT_BYTES)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_named_sheets(path: str | PathLike[str]) -> dict[str, list[list[str]]]:
    """Return the non-empty rows of each visible sheet by name. CSV or TSV is one sheet, ""."""
    with _open_file(path) as stream:
        if not stream.head.startswith(_WORKBOOK_SIGNATURES):
            return {"": list(delimited.iterate_rows(stream, is_list=True))}
        from ontobuild.ingest.formats import workbook

        return workbook.load_sheets(stream) or {"": []}


def read_sheets(path: str | PathLike[str]) -> list[list[list[str]]]:
    """Return the sheets of `read_named_sheets`, without their names."""
    return list(read_named_sheets(path).values())


def read_records(path: str | PathLike[str], required: Iterable[str]) -> list[dict[str, str]]:
    """Return the rows below the header of every sheet that has the `required` columns.

    Every record has the columns of all those sheets, keyed by `normalize_column_name`.

    Raises:
        InputError: The file is unreadable, or no sheet has those columns.
    """
    keys = list(map(normalize_column_name, required))
    tables = [(header, rows) for rows in read_sheets(path) if (header := find_header(rows, keys))]
    if not tables:
        raise InputError(f"{path}: no row names the columns {', '.join(keys)}. Add that header.")
    empty_record = {key: "" for header, _ in tables for key in header.columns}
    return [
        empty_record
        | {key: row[index] for key, index in header.columns.items() if index < len(row)}
        for header, rows in tables
        for row in rows[header.row + 1 :]
    ]


@contextmanager
def _open_file(path: str | PathLike[str]) -> Iterator[Stream]:
    try:
        with Path(path).expanduser().open("rb") as source:
            yield open_stream(source, CompressionRatioLimiter(), None, in_archive=False)
    except Exception as error:  # Every parser has its own exceptions for a damaged file.
        if isinstance(error, OSError) and error.strerror:
            raise InputError(f"{path}: {error.strerror.lower()}. Check the path.") from None
        error_type = type(error) if isinstance(error, InputError) else InputError
        raise error_type(f"{path}: {describe_error(error)}") from None
