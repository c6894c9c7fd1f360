"""The `extend` and `suggest` commands."""

from collections import Counter
from pathlib import Path
from typing import Any

import click

from ontobuild.cli.display import print_csv, print_json, print_table, print_text, show_progress
from ontobuild.cli.group import cli
from ontobuild.cli.options import (
    embeddings_option,
    jobs_option,
    json_option,
    project_option,
    text_field_option,
)
from ontobuild.model.inputs import Corpus
from ontobuild.model.taxonomy import TextKind

_CORPUS_HELP = "A file, directory, glob or URL. Repeats."
_EXAMPLE_COUNT = 10


@cli.command()
@click.option("--corpus", multiple=True, required=True, metavar="PATH", help=_CORPUS_HELP)
@text_field_option
@jobs_option
@project_option
@click.option("--under", metavar="TERM", help="Extend only the branch below this term.")
@embeddings_option
def extend(
    corpus: tuple[str, ...],
    text_field: str | None,
    jobs: int | None,
    project: Path,
    under: str | None,
    embeddings: bool,
) -> None:
    """Propose concepts, links, synonyms and definitions for a project, from text.

    Nothing that the project has is changed or removed.

    \b
    Example:
      ontobuild extend --corpus papers/ -p cancer.db
    """
    from ontobuild.api.extension import extend_taxonomy

    with show_progress() as progress:
        proposals = extend_taxonomy(
            project,
            Corpus(corpus, text_field, jobs),
            under=under,
            embeddings=embeddings,
            progress=progress,
        ).proposals
    if surest := sorted(proposals.links, key=lambda link: -link.confidence)[:_EXAMPLE_COUNT]:
        rows = ((link.term, link.parent, link.confidence) for link in surest)
        print_table(("surest proposals", "parent", "confidence"), rows)
        print_text("")
    kinds = Counter(each.kind for texts in proposals.texts.values() for each in texts)
    print_text(
        f"The corpus names {proposals.matched_count:,} of the concepts, and states "
        f"{len(proposals.confirmed_links):,} of the links.\n"
        f"Proposed in {project}: concepts {len(proposals.terms):,}, "
        f"missing links {sum(link.term in proposals.ids for link in proposals.links):,}, "
        f"synonyms {kinds[TextKind.SYNONYM]:,}, definitions {kinds[TextKind.DEFINITION]:,}.\n"
        f"{proposals.accuracy}\n"
        "`ontobuild review` lists the proposals, and `ontobuild revert` undoes this run."
    )


@cli.command()
@click.argument("term", required=False)
@click.option(
    "--terms",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Place each term of this list instead, and print CSV.",
)
@click.option("--column", metavar="NAME", help="The column of a table that holds the terms.")
@click.option("--corpus", multiple=True, metavar="PATH", help=_CORPUS_HELP)
@text_field_option
@jobs_option
@project_option
@click.option(
    "--limit",
    type=click.IntRange(min=1),
    default=5,
    show_default=True,
    help="The number of parents for each term.",
)
@embeddings_option
@json_option
def suggest(
    term: str | None,
    terms: Path | None,
    corpus: tuple[str, ...],
    text_field: str | None,
    jobs: int | None,
    project: Path,
    as_json: bool,
    **options: Any,
) -> None:
    """Rank the parents of TERM, which may be new to the taxonomy.

    \b
    Examples:
      ontobuild suggest "uveal melanoma" -p cancer.db
      ontobuild suggest --terms new.txt --corpus papers/ -p cancer.db
    """
    from ontobuild.api.extension import suggest_parents

    if (term is None) == (terms is None):
        raise click.UsageError("Give either TERM or --terms FILE.")
    text = Corpus(corpus, text_field, jobs) if corpus else None
    with show_progress() as progress:
        result = suggest_parents(project, terms or [term or ""], text, progress=progress, **options)
    if as_json:
        print_json(result)
        return
    header = ("term", "parent", "confidence", "reason")
    rows = [(each.term, each.parent, each.confidence, each.reason) for each in result.parents]
    if terms:
        print_csv(header, rows)
    else:
        print_table(header[1:], (row[1:] for row in rows))
    click.echo(result.accuracy, err=True)
