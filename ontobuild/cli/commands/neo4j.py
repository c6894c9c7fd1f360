"""`ontobuild neo4j ...`: run a private server, and keep taxonomies in it or in any other."""

from collections.abc import Callable
from pathlib import Path

import click

from ontobuild.cli.display import print_table, print_text, show_progress
from ontobuild.cli.group import cli
from ontobuild.cli.options import project_option
from ontobuild.cli.taxonomy_options import name_option, resolve_graph_name

_PORT = click.IntRange(0, 65535)
_server_option = click.option(
    "--neo4j",
    "server",
    metavar="URI",
    help='The server; "local" is the private one.  [default: NEO4J_URI, else local]',
)


def _add_graph_options(command: Callable[..., None]) -> Callable[..., None]:
    return project_option(_server_option(name_option(command)))


@cli.group("neo4j")
def neo4j() -> None:
    """Keep, rank and browse taxonomies in Neo4j.

    For a server of your own, set NEO4J_URI, NEO4J_USERNAME, NEO4J_PASSWORD and NEO4J_DATABASE.

    \b
    Example:
      ontobuild neo4j start
      ontobuild neo4j push -p zoo.db
      ontobuild neo4j browse -p zoo.db
      ontobuild neo4j pull -p zoo.db
    """


@neo4j.command("start")
@click.option("--bolt-port", type=_PORT, help="For drivers; 0 is any free one.  [default: 7687]")
@click.option("--http-port", type=_PORT, help="For Browser; 0 is any free one.  [default: 7474]")
@click.option("--heap", metavar="SIZE", help="The server's memory, such as 4g.  [default: auto]")
def start_server(bolt_port: int | None, http_port: int | None, heap: str | None) -> None:
    """Start a private server, which needs only Java 21 or later.

    The first start downloads Neo4j Community (GPL-3.0). Options are remembered for later starts.

    \b
    Example:
      ontobuild neo4j start --bolt-port 7688 --http-port 7475
    """
    from ontobuild.api.neo4j import start_neo4j

    with show_progress() as progress:
        server = start_neo4j(bolt_port=bolt_port, http_port=http_port, heap=heap, progress=progress)
    print_text(
        f"Neo4j runs at {server.uri}, with Browser at {server.browser}\n"
        f"The user is neo4j, and the password is in {server.password_file}"
    )


@neo4j.command("stop")
def stop_server() -> None:
    """Stop the private server, which keeps its data.

    \b
    Example:
      ontobuild neo4j stop
    """
    from ontobuild.api.neo4j import stop_neo4j

    print_text("Neo4j has stopped." if stop_neo4j() else "The private Neo4j server is not running.")


@neo4j.command("push")
@_add_graph_options
@click.option(
    "--force",
    "overwrite",
    is_flag=True,
    help="Replace another project's taxonomy of the same name.",
)
@click.option("--restore", is_flag=True, help="Discard the deletions and changes made in Neo4j.")
def push_project(
    project: Path, server: str | None, name: str | None, overwrite: bool, restore: bool
) -> None:
    """Write a project's taxonomy to Neo4j, after pulling the edits made there.

    \b
    Example:
      ontobuild neo4j push -p zoo.db
    """
    from ontobuild.api.neo4j import push_to_neo4j

    with show_progress() as progress:
        result = push_to_neo4j(
            project, server, name=name, overwrite=overwrite, restore=restore, progress=progress
        )
    print_text(str(result))


@neo4j.command("pull")
@_add_graph_options
def pull_edits(project: Path, server: str | None, name: str | None) -> None:
    """Turn the edits made in Neo4j into the project's decisions, which you can undo.

    \b
    Example:
      ontobuild neo4j pull -p zoo.db
    """
    from ontobuild.api.neo4j import pull_from_neo4j

    print_text(str(pull_from_neo4j(project, server, name=name)))


@neo4j.command("rank")
@_add_graph_options
@click.option(
    "--top", type=click.IntRange(min=0), default=15, show_default=True, help="Terms to print."
)
def rank_terms(project: Path, server: str | None, name: str | None, top: int) -> None:
    """Store PageRank, out-degree and in-degree on the nodes, computed in plain Cypher.

    \b
    Example:
      ontobuild neo4j rank -p zoo.db
    """
    from ontobuild.api.neo4j import rank_in_neo4j

    with show_progress() as progress:
        ranks = rank_in_neo4j(resolve_graph_name(project, name), server, progress=progress)
    rows = [
        (term, *(f"{value:.6f}" for value in (rank.pagerank, rank.out_degree, rank.in_degree)))
        for term, rank in list(ranks.items())[:top]
    ]
    print_table(("term", "pagerank", "out-degree", "in-degree"), rows)


@neo4j.command("browse")
@click.argument("terms", nargs=-1, metavar="[TERM]...")
@_add_graph_options
@click.option("--query", metavar="NAME", help="A ready query, such as search or evidence.")
@click.option("--style", is_flag=True, help="Fill in the command that loads ontobuild's colours.")
@click.option("--open/--no-open", "launch", default=True, help="Open the URL, or only print it.")
def open_browser(
    terms: tuple[str, ...],
    project: Path,
    server: str | None,
    name: str | None,
    query: str | None,
    style: bool,
    launch: bool,
) -> None:
    """Open Neo4j Browser on the top of a taxonomy, on a term, or on a ready query.

    \b
    Example:
      ontobuild neo4j browse --style
      ontobuild neo4j browse cat -p zoo.db
      ontobuild neo4j browse cat mammal --query evidence -p zoo.db
    """
    import webbrowser

    from ontobuild.api.neo4j import neo4j_browser_link, neo4j_style_link

    if style:
        url = neo4j_style_link(server)
    else:
        url = neo4j_browser_link(resolve_graph_name(project, name), terms, server, query=query)
    print_text(url)
    advice = "Browser keeps the style." if style else "For colours by role, use --style once."
    click.echo(f"Log in and run what is filled in. {advice}", err=True)
    if launch:
        webbrowser.open(url)


@neo4j.command("list")
@_server_option
def list_taxonomies(server: str | None) -> None:
    """List the taxonomies in Neo4j, as they were last pushed.

    \b
    Example:
      ontobuild neo4j list
    """
    from ontobuild.api.neo4j import list_in_neo4j

    rows = [(item.name, item.root, item.terms, item.links) for item in list_in_neo4j(server)]
    print_table(("name", "root", "terms", "links"), rows)


@neo4j.command("remove")
@click.argument("name")
@_server_option
def remove_taxonomy(name: str, server: str | None) -> None:
    """Remove a taxonomy from Neo4j, leaving whatever users created or attached.

    \b
    Example:
      ontobuild neo4j remove zoo
    """
    from ontobuild.api.neo4j import remove_from_neo4j

    remove_from_neo4j(name, server)
    print_text(f"Removed {name!r} from Neo4j.")
