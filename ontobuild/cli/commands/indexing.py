"""`ontobuild index` and `ontobuild cache`."""

import click

from ontobuild.cli.display import print_json, print_table, print_text, show_progress
from ontobuild.cli.group import cli
from ontobuild.cli.options import jobs_option, json_option, text_field_option
from ontobuild.model.counts import format_count
from ontobuild.model.inputs import Corpus


@cli.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@jobs_option
@click.option("--scheduler", metavar="ADDRESS", help="Index on this Dask scheduler's workers.")
@text_field_option
@json_option
def index(
    paths: tuple[str, ...],
    jobs: int | None,
    scheduler: str | None,
    text_field: str | None,
    as_json: bool,
) -> None:
    """Read files, directories, globs or URLs into the index that builds use.

    Only new and modified files are read, and an interrupted run resumes where it stopped.

    \b
    Example:
      ontobuild index docs/
      ontobuild index 's3://bucket/crawl/*.wet.gz' --scheduler tcp://10.0.0.5:8786
    """
    from ontobuild.api.indexing import index_corpus

    with show_progress() as progress:
        summary = index_corpus(Corpus(paths, text_field, jobs, scheduler), progress)
    if as_json:
        print_json(summary)
        return
    print_text(
        f"The index holds {format_count(summary.mentions, 'mention')} from "
        f"{format_count(summary.documents, 'document')} in {format_count(summary.files, 'file')} "
        f"({summary.files_read:,} read now, {summary.files - summary.files_read:,} reused)."
    )


@cli.group(invoke_without_command=True)
@json_option
@click.pass_context
def cache(context: click.Context, as_json: bool) -> None:
    """Show the contents of the cache. ONTOBUILD_CACHE sets its directory.

    \b
    Example:
      ontobuild cache
      ontobuild cache clear
    """
    if context.invoked_subcommand:
        return
    from ontobuild.api.cache import cache_contents

    contents = cache_contents()
    if as_json:
        print_json(contents)
        return
    print_text(f"The cache is in {contents.folder}\n")
    sizes = [(kind, _format_size(size)) for kind, size in contents.sizes.items()]
    print_table(("kind", "size"), sizes)
    if contents.corpora:
        print_text("")
        rows = [
            (f"{corpus.indexed:%Y-%m-%d %H:%M}", f"{corpus.files:,}", " ".join(corpus.paths))
            for corpus in contents.corpora
        ]
        print_table(("indexed", "files", "corpus"), rows)


@cache.command()
@click.argument("kinds", metavar="[KIND]...", nargs=-1)
def clear(kinds: tuple[str, ...]) -> None:
    """Empty the cache, or only the kinds named. `ontobuild cache` lists them.

    Entries are rebuilt or downloaded on demand. Projects and Neo4j's data are not affected.

    \b
    Example:
      ontobuild cache clear
      ontobuild cache clear indexes
    """
    from ontobuild.api.cache import clear_cache

    print_text(f"Freed {_format_size(clear_cache(*kinds))}.")


def _format_size(size: int) -> str:
    from rich.filesize import decimal

    return decimal(size)
