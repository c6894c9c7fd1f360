"""Options that select a taxonomy: in a project file, or in Neo4j."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from ontobuild.cli.options import project_option

name_option = click.option(
    "--name", help="The taxonomy's name in Neo4j.  [default: the project file's stem]"
)
_source_server_option = click.option(
    "--neo4j", metavar="URI", help='Read from this Neo4j server; "local" is the private one.'
)


def resolve_graph_name(project: Path, name: str | None) -> str:
    """Return the value of `--name`, or its default."""
    return project.stem if name is None else name


def taxonomy_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add `-p`, `--neo4j` and `--name`; the command gets `taxonomy`, a path or a `Taxonomy`."""

    @functools.wraps(command)
    def invoke_command(project: Path, neo4j: str | None, name: str | None, **options: Any) -> None:
        if neo4j is None and name is None:
            command(taxonomy=project, **options)
            return
        from ontobuild.api.neo4j import load_from_neo4j

        command(taxonomy=load_from_neo4j(resolve_graph_name(project, name), neo4j), **options)

    return project_option(_source_server_option(name_option(invoke_command)))
