"""`ontobuild extract`."""

import logging
from collections.abc import Iterator, Sequence
from itertools import chain

import click

from ontobuild.cli.display import print_csv, show_progress
from ontobuild.cli.group import cli
from ontobuild.cli.options import text_field_option
from ontobuild.model.inputs import Corpus

logger = logging.getLogger(__name__)

type _Row = Sequence[object]


@cli.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option("--definitions", is_flag=True, help="Print definitions instead.")
@click.option("--abbreviations", is_flag=True, help="Print abbreviations instead.")
@click.option("--terms", is_flag=True, help="Print candidate terms instead, best first.")
@click.option("--limit", type=int, metavar="N", help="With --terms: at most N.  [default: 10000]")
@text_field_option
def extract(
    paths: tuple[str, ...],
    definitions: bool,
    abbreviations: bool,
    terms: bool,
    limit: int | None,
    text_field: str | None,
) -> None:
    """Print each is-a statement in files, directories, globs or URLs, as CSV.

    The columns are term, parent, pattern, sentence and source. These are raw statements: `build`
    weighs them against each other.

    \b
    Example:
      ontobuild extract notes.pdf > statements.csv
      ontobuild extract docs/ --terms --limit 500
    """
    if definitions + abbreviations + terms > 1:
        raise click.UsageError("Give only one of --definitions, --abbreviations and --terms.")
    if limit is not None and not terms:
        raise click.UsageError("--limit applies only to --terms.")
    corpus = Corpus(paths, text_field)
    if definitions:
        _print_definitions(corpus)
    elif abbreviations:
        _print_abbreviations(corpus)
    elif terms:
        _print_terms(corpus, limit)
    else:
        _print_statements(corpus)


def _print_statements(corpus: Corpus) -> None:
    from ontobuild.api import extraction

    rows = (
        (term.label, item.parent.label, item.pattern, item.sentence, item.origin.location)
        for item in extraction.extract(corpus)
        for term in item.terms
    )
    header = "term", "parent", "pattern", "sentence", "source"
    _print_rows(header, rows, 'statement such as "lions and other animals"')


def _print_definitions(corpus: Corpus) -> None:
    from ontobuild.api.extraction import extract_definitions

    rows = (
        (item.term.label, item.genus.label if item.genus else "", item.text, item.origin.location)
        for item in extract_definitions(corpus)
    )
    header = "term", "genus", "definition", "source"
    _print_rows(header, rows, 'definition such as "A lion is a large cat"')


def _print_abbreviations(corpus: Corpus) -> None:
    from ontobuild.api.extraction import extract_abbreviations

    with show_progress() as progress:
        pairs = extract_abbreviations(corpus, progress)
    rows = (
        (
            pair.short_form.label,
            pair.long_form.label,
            pair.count,
            pair.sentence,
            pair.origin.location,
        )
        for pair in pairs
    )
    header = "abbreviation", "term", "count", "sentence", "source"
    _print_rows(header, rows, 'abbreviation such as "heat pump (HP)"')


def _print_terms(corpus: Corpus, limit: int | None) -> None:
    from ontobuild.api.extraction import DEFAULT_TERM_LIMIT, extract_terms

    with show_progress() as progress:
        terms = extract_terms(corpus, DEFAULT_TERM_LIMIT if limit is None else limit, progress)
    rows = (
        (
            term.label,
            term.score,
            term.count,
            term.document_count,
            term.contexts[0].sentence,
            term.contexts[0].origin.location,
        )
        for term in terms
    )
    header = "term", "score", "count", "documents", "context", "source"
    _print_rows(header, rows, "title, heading or recurring noun phrase")


def _print_rows(header: Sequence[str], rows: Iterator[_Row], description: str) -> None:
    # Unreadable input must fail before the header is printed.
    first_row = next(rows, None)
    if first_row is None:
        logger.warning("The text contains no %s.", description)
    print_csv(header, chain([first_row] if first_row else [], rows))
