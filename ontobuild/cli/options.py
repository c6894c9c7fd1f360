"""Options that several commands share."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from ontobuild.model.inputs import Corpus, Search

project_option = click.option(
    "-p",
    "--project",
    type=click.Path(dir_okay=False, path_type=Path),
    default="taxonomy.db",
    show_default=True,
    help="The project file.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
embeddings_option = click.option(
    "--no-embeddings",
    "embeddings",
    is_flag=True,
    flag_value=False,
    default=True,
    help="Download no model. Word senses are distinguished less well.",
)
text_field_option = click.option(
    "--text-field", metavar="NAME", help="The column or field that contains the text."
)
jobs_option = click.option(
    "--jobs",
    type=click.IntRange(min=1),
    help="The number of indexing processes.  [default: all cores]",
)

_TEXT_OPTIONS = (
    click.option(
        "--corpus", multiple=True, metavar="PATH", help="A file, directory, glob or URL. Repeats."
    ),
    text_field_option,
    jobs_option,
    click.option(
        "--source",
        "search",
        multiple=True,
        type=click.Choice(["wikipedia", "infinigram", "searxng"], case_sensitive=False),
        help="A live search service. Repeats.",
    ),
    click.option(
        "--url",
        "urls",
        multiple=True,
        help="A service's URL; with several, SERVICE=URL. Repeats.",
    ),
    click.option(
        "--contact",
        envvar="ONTOBUILD_CONTACT",
        show_envvar=True,
        help="Your e-mail address or URL, which services ask for.",
    ),
    click.option(
        "--max-queries",
        type=click.IntRange(min=1),
        default=Search(()).max_queries,
        show_default=True,
        help="The maximum number of requests to live services.",
    ),
)


def text_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options that select the text; the command gets `corpus` and `search`."""

    @functools.wraps(command)
    def invoke_with_sources(**arguments: Any) -> None:
        corpus = Corpus(arguments.pop("corpus"), arguments.pop("text_field"), arguments.pop("jobs"))
        search = Search(
            arguments.pop("search"),
            arguments.pop("urls"),
            arguments.pop("contact"),
            arguments.pop("max_queries"),
        )
        if search.urls and not search.services:
            raise click.UsageError("--url needs --source. To read one page or file, use --corpus.")
        command(
            corpus=corpus if corpus.paths else None,
            search=search if search.services else None,
            **arguments,
        )

    for option in reversed(_TEXT_OPTIONS):
        invoke_with_sources = option(invoke_with_sources)
    return invoke_with_sources
