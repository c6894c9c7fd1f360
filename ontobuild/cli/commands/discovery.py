"""The `discover` command."""

import click

from ontobuild.cli.display import print_json, print_table, print_text, show_progress
from ontobuild.cli.group import cli
from ontobuild.cli.options import embeddings_option, jobs_option, json_option, text_field_option
from ontobuild.model.inputs import Corpus


@cli.command()
@click.option(
    "--corpus",
    multiple=True,
    required=True,
    metavar="PATH",
    help="A file, directory, glob or URL. Repeats.",
)
@text_field_option
@jobs_option
@click.option(
    "--limit",
    type=click.IntRange(min=1),
    default=20,
    show_default=True,
    help="List at most this many roots.",
)
@embeddings_option
@json_option
def discover(
    corpus: tuple[str, ...],
    text_field: str | None,
    jobs: int | None,
    limit: int,
    embeddings: bool,
    as_json: bool,
) -> None:
    """List the roots that a corpus supports, with sizes and examples.

    \b
    Example:
      ontobuild discover --corpus docs/
    """
    from ontobuild.api.discovery import discover_roots

    with show_progress() as progress:
        roots = discover_roots(
            Corpus(corpus, text_field, jobs), limit=limit, embeddings=embeddings, progress=progress
        )
    if as_json:
        print_json(roots)
    elif roots:
        rows = ((root.label, f"{root.term_count:,}", ", ".join(root.examples)) for root in roots)
        print_table(("root", "terms", "examples"), rows)
    else:
        print_text("The text states fewer than three kinds of any concept. Add more text.")
