"""The `sparql` command."""

import re
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from ontobuild.cli.commands.exporting import base_iri_option
from ontobuild.cli.display import print_table
from ontobuild.cli.group import cli
from ontobuild.cli.taxonomy_options import taxonomy_options

if TYPE_CHECKING:
    from ontobuild.sparql.result import QueryResult
    from ontobuild.storage.project.persistence import TaxonomyLike

_FORMATS = ("table", "csv", "json", "tsv", "xml", "turtle", "rdfxml", "jsonld", "ntriples")
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


@cli.command()
@click.argument("query", required=False)
@click.argument("terms", nargs=-1)
@taxonomy_options
@click.option(
    "--format",
    type=click.Choice(_FORMATS, case_sensitive=False),
    help="[default: table; turtle for CONSTRUCT and DESCRIBE]",
)
@base_iri_option
def sparql(
    query: str | None,
    terms: tuple[str, ...],
    taxonomy: TaxonomyLike,
    format: str | None,
    base_iri: str | None,
) -> None:
    """Run a SPARQL query over the hierarchy and its evidence.

    QUERY is the text of a query, a file, - for standard input, or the name of a ready query;
    without it, the ready queries are listed. TERMS fill its parameters, in order or as NAME=TERM.

    \b
    Example:
      ontobuild sparql ancestors cat -p zoo.db
      ontobuild sparql evidence term=cat parent=pet -p zoo.db --format csv
      ontobuild sparql "SELECT ?term { ?term skos:broader+ :mammal }" -p zoo.db
    """
    if query is None:
        _print_ready_queries()
        return
    from ontobuild.api import querying
    from ontobuild.ingest.decoding import decode_text

    if query == "-":
        query = decode_text(sys.stdin.buffer.read()) + "\n"
    pairs = [re.fullmatch(r"(\w+)=(.*)", term) for term in terms]
    named = {pair[1]: pair[2] for pair in pairs if pair}
    with _use_default_sigint_handler():
        result = querying.sparql(taxonomy, query, named if all(pairs) else terms, base_iri=base_iri)
    format = format or ("turtle" if result.is_graph else "table")
    if format == "table":
        _print_rows(result)
        return
    document = result.serialize(format).decode().removesuffix("\n")
    click.echo(_escape_control_characters(document, format).encode())


def _escape_control_characters(document: str, format: str) -> str:
    """Keep terminal escape sequences out of the output, losslessly where `format` has escapes."""
    template = {"csv": " ", "xml": "&#x{:X};", "rdfxml": "&#x{:X};"}.get(format, "\\u{:04X}")
    return _CONTROL_CHARACTER.sub(lambda match: template.format(ord(match[0])), document)


def _print_ready_queries() -> None:
    from ontobuild.sparql.ready_queries import load_ready_queries

    rows = [
        (ready.name, " ".join(ready.parameters).upper(), ready.summary)
        for ready in load_ready_queries().values()
    ]
    print_table(("query", "terms", "finds"), rows)


def _print_rows(result: QueryResult) -> None:
    from ontobuild.sparql.result import format_cell

    rows = (
        [" ".join(value.split()) if isinstance(value, str) else format_cell(value) for value in row]
        for row in result
    )
    print_table(result.columns, rows)


@contextmanager
def _use_default_sigint_handler() -> Iterator[None]:
    """Let SIGINT end the process: Python's handler does not run during Oxigraph's native call."""
    handler = signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
