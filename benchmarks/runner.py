"""The command line and the table output that the benchmarks share."""

import argparse
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from ontobuild.model.errors import OntobuildError


def create_parser(description: str | None) -> argparse.ArgumentParser:
    """Return a parser that prints `description` as written."""
    return argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )


@contextmanager
def exit_on_error() -> Iterator[None]:
    """Turn an expected error, such as missing data, into one message and exit status 2."""
    try:
        yield
    except OntobuildError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)


def print_markdown_table(header: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    """Print each row as soon as it is computed."""
    names = list(header)
    print(f"\n| {' | '.join(names)} |\n{'|---' * len(names)}|", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(_format_cell, row))} |", flush=True)


def _format_cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.3f}"
    return f"{value:,}" if isinstance(value, int) else str(value)
