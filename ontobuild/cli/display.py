"""Notices, progress bars, tables and JSON on the terminal."""

import codecs
import io
import logging
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TextIO, cast

import click
import msgspec

from ontobuild.cli.messages import (
    escape_json_control_characters,
    format_message,
    strip_control_characters,
)
from ontobuild.model.progress import Progress

_ASCII_TREE_CHARACTERS = str.maketrans("├└│─", "|`|-")


def configure_output_streams() -> None:
    """Make stdout and stderr substitute the characters that their encoding lacks."""
    codecs.register_error("ontobuild", _substitute_unencodable)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="ontobuild")


def _substitute_unencodable(error: UnicodeError) -> tuple[str, int]:
    """Replace tree connectors with ASCII, and other characters with backslash escapes."""
    if not isinstance(error, UnicodeEncodeError):
        raise error
    text = error.object[error.start : error.end].translate(_ASCII_TREE_CHARACTERS)
    return text.encode("ascii", "backslashreplace").decode(), error.end


def print_text(text: str) -> None:
    """Print text that may come from a corpus."""
    click.echo(strip_control_characters(text))


def print_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Stream rows as UTF-8 CSV, without control characters or spreadsheet formulas."""
    from ontobuild.interchange.tables.csv_writer import write_csv

    cleaned = (
        [strip_control_characters(cell) if isinstance(cell, str) else cell for cell in row]
        for row in rows
    )
    write_csv(cast(TextIO, click.open_file("-", "w", encoding="utf-8")), header, cleaned)


def print_json(value: object) -> None:
    """Print records as indented UTF-8 JSON, with every control character escaped."""
    document = msgspec.json.format(msgspec.json.encode(value)).decode()
    click.echo(escape_json_control_characters(document).encode())


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print rows in aligned columns, with floats to three decimals."""
    cells = [
        [f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row]
        for row in (header, *rows)
    ]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    print_text(
        "\n".join("  ".join(map(str.ljust, row, widths, strict=False)).rstrip() for row in cells)
    )


class StderrHandler(logging.Handler):
    """Writes to the current standard error, which a progress bar replaces while it runs."""

    def emit(self, record: logging.LogRecord) -> None:
        prefix = "Warning: " if record.levelno >= logging.WARNING else ""
        context = click.get_current_context(silent=True)
        message = format_message(record.getMessage(), context.command if context else None)
        print(prefix + message, file=sys.stderr)


@contextmanager
def show_progress() -> Iterator[Progress]:
    """Yield a `Progress` that draws one bar for each task, if standard error is a terminal."""
    from rich import progress as rich
    from rich.console import Console

    console = Console(stderr=True)
    columns = (
        rich.TextColumn("{task.description}", markup=False),
        rich.BarColumn(),
        rich.MofNCompleteColumn(),
        rich.TimeElapsedColumn(),
    )
    tasks: dict[str, rich.TaskID] = {}
    with rich.Progress(
        *columns,
        console=console,
        transient=True,
        redirect_stdout=False,
        disable=not console.is_terminal,
    ) as bars:

        def report_progress(task: str, done: int, total: int | None) -> None:
            if task not in tasks:
                tasks[task] = bars.add_task(strip_control_characters(task), total=total)
            bars.update(tasks[task], completed=done, total=total)

        yield report_progress
