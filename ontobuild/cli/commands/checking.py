"""The `check` command."""

from pathlib import Path

import click

from ontobuild.cli.commands.hypernyms import describe_termness, describe_validity
from ontobuild.cli.display import print_csv, print_json, print_text, show_progress
from ontobuild.cli.group import cli
from ontobuild.cli.options import embeddings_option, json_option, text_options
from ontobuild.model.inputs import Corpus, Search

_MAX_SENTENCES = 3


@cli.command()
@click.argument("term", required=False)
@click.argument("parent", required=False)
@click.option(
    "--pairs",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Score each term and parent of this table instead, and print CSV.",
)
@text_options
@embeddings_option
@json_option
def check(
    term: str | None,
    parent: str | None,
    pairs: Path | None,
    corpus: Corpus | None,
    search: Search | None,
    embeddings: bool,
    as_json: bool,
) -> None:
    """Say how likely it is that TERM is a kind of PARENT.

    \b
    Examples:
      ontobuild check robbery crime --corpus docs/
      ontobuild check --pairs pairs.csv --corpus docs/
    """
    from ontobuild.api import checking

    if pairs and term is None:
        with show_progress() as progress:
            links = checking.check_pairs(
                pairs, corpus, search=search, embeddings=embeddings, progress=progress
            )
        header = ("term", "parent", "confidence", "weight", "inferred")
        rows = [{name: getattr(link, name) for name in header} for link in links]
        if as_json:
            print_json(rows)
        else:
            print_csv(header, (list(row.values()) for row in rows))
        return
    if pairs or term is None or parent is None:
        raise click.UsageError("Give either TERM and PARENT, or --pairs FILE.")
    with show_progress() as progress:
        result = checking.check(
            term, parent, corpus, search=search, embeddings=embeddings, progress=progress
        )
    if as_json:
        print_json(result)
        return
    print_text(f"{result.term} is a kind of {result.parent}: confidence {result.confidence:.2f}")
    if result.inferred:
        print_text(
            f"  inferred: {result.inferred}" if result.confidence else f"  {result.inferred}"
        )
    else:
        print_text(f"  sentences: {result.weight}")
    for evidence in result.evidence[:_MAX_SENTENCES]:
        print_text(
            f'    "{evidence.sentence}" ({evidence.origin.title or evidence.origin.document})'
        )
    for name, score, components in (
        ("validity", result.validity.score, describe_validity(result.validity)),
        (f"termness of {result.parent}", result.termness.score, describe_termness(result.termness)),
    ):
        print_text(f"  {name}: {'?' if score is None else f'{score:.2f}'} ({components})")
