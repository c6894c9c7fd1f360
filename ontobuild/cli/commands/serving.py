"""The `serve` command."""

import signal
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from ontobuild.cli.commands.exporting import base_iri_option
from ontobuild.cli.display import print_text
from ontobuild.cli.group import cli
from ontobuild.cli.options import project_option


@cli.command()
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8642,
    show_default=True,
    help="0 selects a free port.",
)
@click.option("--open", "open_browser", is_flag=True, help="Open the page in a browser.")
@click.option(
    "--query-timeout",
    type=click.FloatRange(0, 86400, min_open=True),
    default=30,
    show_default=True,
    metavar="SECONDS",
    help="Stop a SPARQL query after this long.",
)
@click.option(
    "--token",
    metavar="TEXT",
    envvar="ONTOBUILD_TOKEN",
    show_envvar=True,
    help="The secret in the URL, for SPARQL clients that need a fixed one. Prefer the "
    "environment variable: other users can see a command line.  [default: random]",
)
@base_iri_option
@project_option
def serve(project: Path, **options: Any) -> None:
    """Explore, review and query a project in the browser.

    Only this machine can connect, and only with the token in the printed URL.
    That URL followed by `sparql` is a read-only SPARQL 1.1 endpoint.

    \b
    Example:
      ontobuild serve --open -p zoo.db
    """
    from ontobuild.api import serving

    with serving.serve(project, **options) as url, suppress(KeyboardInterrupt):
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # `kill` acts as Ctrl-C does
        print_text(f"Explorer: {url}\nSPARQL:   {url}sparql\nPress Ctrl-C to stop.")
        while True:
            time.sleep(3600)
