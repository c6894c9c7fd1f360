"""The `hypernyms` command."""

from typing import TYPE_CHECKING

import click

from ontobuild.cli.display import print_json, print_table, print_text, show_progress
from ontobuild.cli.group import cli
from ontobuild.cli.options import json_option, text_options
from ontobuild.model.inputs import Corpus, Search

if TYPE_CHECKING:
    from ontobuild.learning.afonin.termness import Termness
    from ontobuild.learning.afonin.validity import Validity


@cli.command()
@click.argument("term")
@text_options
@click.option(
    "--top", type=click.IntRange(min=1), default=10, show_default=True, help="Rows to print."
)
@json_option
def hypernyms(
    term: str, corpus: Corpus | None, search: Search | None, top: int, as_json: bool
) -> None:
    """List a term's hypernyms, by Afonin's method.

    Validity says whether TERM is listed with the hypernym's known members, and termness whether
    the hypernym names a concept. The JSON holds every hypernym.

    \b
    Example:
      ontobuild hypernyms robbery --corpus docs/
    """
    from ontobuild.api.hypernyms import find_hypernyms

    with show_progress() as progress:
        result = find_hypernyms(term, corpus, search=search, progress=progress)
    if as_json:
        print_json(result)
        return
    rows = result.hypernyms[:top]
    print_table(
        ("hypernym", "sentences", "validity", "its parts"),
        (
            (
                row.hypernym,
                row.sentences,
                _format_optional(row.validity.score),
                describe_validity(row.validity),
            )
            for row in rows
        ),
    )
    print_text("")
    print_table(
        ("hypernym", "termness", "its parts"),
        (
            (row.hypernym, _format_optional(row.termness.score), describe_termness(row.termness))
            for row in rows
        ),
    )
    print_text(f"\nCandidates: {result.candidates:,}. Terms among them: {len(result.hypernyms):,}.")
    if result.qualifiers:
        print_text(f"Qualifiers excluded: {', '.join(result.qualifiers)}.")
    if result.untested:
        print_text(f"The queries ran out with {result.untested:,} untested. Raise --max-queries.")


def describe_validity(validity: Validity) -> str:
    """Format the components of a validity score as one line."""
    if validity.score is None:
        return "the queries ran out"
    if not validity.score:
        return "not listed with a known member"
    links = ", ".join(
        f"{link.term} (rank {link.rank:.1f}, lists {link.lists})" for link in validity.links
    )
    return f"rank {validity.rank:.1f} among {validity.neighbours:,}; to {links}"


def describe_termness(termness: Termness) -> str:
    """Format the four signals of a termness score as one line."""
    subject, predicate = (
        ("as a member", "as a parent") if termness.widened else ('"T is a *"', '"* is a T"')
    )
    components = [
        f"{subject} {_format_optional(termness.as_subject)}",
        f"{predicate} {_format_optional(termness.as_predicate)}",
        f"titles {_format_optional(termness.titles)}",
    ]
    if termness.nearest_title:
        components.append(f'nearest "{termness.nearest_title}" ({termness.title_match:.2f})')
    return ", ".join(components)


def _format_optional(number: float | None) -> float | str:
    return "?" if number is None else number
