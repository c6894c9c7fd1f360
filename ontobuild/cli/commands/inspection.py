"""`tree`, `explain` and `diff`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from ontobuild.cli.display import print_json, print_text
from ontobuild.cli.group import cli
from ontobuild.cli.options import json_option
from ontobuild.cli.taxonomy_options import taxonomy_options

if TYPE_CHECKING:
    from ontobuild.storage.project.persistence import TaxonomyLike

_MAX_SENTENCES_SHOWN = 3


@cli.command()
@click.argument("term", required=False)
@click.option("--depth", type=click.IntRange(min=0), help="Levels to show.  [default: all]")
@json_option
@taxonomy_options
def tree(taxonomy: TaxonomyLike, term: str | None, depth: int | None, as_json: bool) -> None:
    """Print the hierarchy, with each link's confidence.

    A term with several parents appears under each, and its children under one.

    \b
    Example:
      ontobuild tree mammal --depth 2 -p zoo.db
    """
    from ontobuild.api import inspection

    top = inspection.tree(taxonomy, term, depth=depth)
    if as_json:
        print_json(top)
    else:
        print_text(str(top))


@cli.command()
@click.argument("term")
@click.argument("parent", required=False)
@click.option("--all", "all_sentences", is_flag=True, help="Show every sentence of every link.")
@json_option
@taxonomy_options
def explain(
    taxonomy: TaxonomyLike, term: str, parent: str | None, all_sentences: bool, as_json: bool
) -> None:
    """Show a term's definition and evidence, or why it was left out.

    With PARENT, show only that link, with all its sentences.

    \b
    Example:
      ontobuild explain cat mammal -p zoo.db
    """
    from ontobuild.api import inspection

    explanation = inspection.explain(taxonomy, term, parent)
    if as_json:
        print_json(explanation)
    else:
        print_text(explanation.text(None if all_sentences or parent else _MAX_SENTENCES_SHOWN))


@cli.command()
@click.argument("old", type=click.Path(path_type=Path))
@click.argument("new", type=click.Path(path_type=Path))
@click.option("--summary", is_flag=True, help="Print only the counts, with a few examples.")
@json_option
def diff(old: Path, new: Path, summary: bool, as_json: bool) -> None:
    """Show the terms and links gained, lost, renamed and moved.

    \b
    Example:
      ontobuild diff last-year.db zoo.db
    """
    from ontobuild.api import inspection

    changes = inspection.diff(old, new)
    if as_json:
        print_json(changes)
    else:
        print_text(changes.summary() if summary else changes.summary(examples=None))
