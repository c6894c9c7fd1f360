"""Store a taxonomy in Neo4j: push it, rank it, browse it, and pull its edits."""

from collections.abc import Sequence

from ontobuild.filesystem import get_cache_directory
from ontobuild.model.progress import Progress, ignore_progress
from ontobuild.model.taxonomy import Taxonomy
from ontobuild.storage.neo4j import transactions
from ontobuild.storage.neo4j.browser import (
    build_command_url,
    build_query_command,
    build_style_command,
)
from ontobuild.storage.neo4j.connection import open_session
from ontobuild.storage.neo4j.metadata_node import TaxonomySummary, list_taxonomies
from ontobuild.storage.neo4j.pulling import PullResult
from ontobuild.storage.neo4j.pushing import PushResult
from ontobuild.storage.neo4j.ranks import Ranks
from ontobuild.storage.neo4j_server.lifecycle import LocalServer, get_server_directory
from ontobuild.storage.neo4j_server.resolution import (
    ServerLike,
    resolve_browser_url,
    resolve_server,
)
from ontobuild.storage.project.persistence import ProjectPath, TaxonomyLike


def start_neo4j(
    *,
    bolt_port: int | None = None,
    http_port: int | None = None,
    heap: str | None = None,
    progress: Progress = ignore_progress,
) -> LocalServer:
    """Start the private server, downloading it on first use. It runs until `stop_neo4j`.

    A setting of None keeps its value from the last start.

    Args:
        bolt_port: The port for drivers, initially 7687; 0 takes any free port.
        http_port: The port for Browser, initially 7474; 0 takes any free port.
        heap: The JVM heap size, such as "4g"; initially "auto".
        progress: Called during the download and the start.

    Returns:
        The running server, with its `uri`, `browser` URL and `password_file`.

    Raises:
        InputError: `heap` is malformed.
        ServiceError: Java is missing or too old, a port is in use, the download or the start
            failed, or the server is running with other settings.
    """
    download_directory = get_cache_directory() / "neo4j"
    return get_server_directory().start(download_directory, bolt_port, http_port, heap, progress)


def stop_neo4j() -> bool:
    """Stop the private server, which keeps its data.

    Returns:
        False if it was not running.

    Raises:
        ServiceError: It did not exit within five minutes.
    """
    return get_server_directory().stop()


def check_neo4j(
    server: ServerLike = None,
    *,
    name: str | None = None,
    root: str | None = None,
    project: ProjectPath | None = None,
) -> None:
    """Check that a server is usable and, given `name` and `root`, that a push may use the name.

    Args:
        server: A `Neo4jServer`, a URI or "local". None means NEO4J_URI if set, else "local".
        name: The name that a taxonomy will be pushed under.
        root: That taxonomy's root.
        project: The project file that it will be built in, which need not exist yet.

    Raises:
        ServiceError: The server is unreachable, or rejects the credentials or the database.
        ProjectError: `name` holds the taxonomy of another root or another project.
    """
    with open_session(resolve_server(server)) as session:
        if name is not None and root is not None:
            transactions.check_push_target(session, name, root, project)


def push_to_neo4j(
    taxonomy: TaxonomyLike,
    server: ServerLike = None,
    *,
    name: str | None = None,
    overwrite: bool = False,
    restore: bool = False,
    progress: Progress = ignore_progress,
) -> PushResult:
    """Write a taxonomy to Neo4j in one transaction.

    A project file first takes in the edits made there, as `pull_from_neo4j` does. For a
    `Taxonomy` they stay in the graph, until a project file pulls them.

    Args:
        taxonomy: A `Taxonomy`, or the path of a project file.
        server: As for `check_neo4j`.
        name: Its name in Neo4j; by default the project file's stem, or a `Taxonomy`'s root.
        overwrite: Replace another root's or project's taxonomy of that name, or a corrupt one.
        restore: Discard the deletions and changes made in Neo4j. Additions are taken in.
        progress: Called after each batch.

    Returns:
        The name, the numbers of terms, links and edits, whether anything changed, and the pull.

    Raises:
        ProjectError: The project cannot be read or cannot store the edits, a newer ontobuild
            wrote `name`, or replacing it needs `overwrite`.
        ServiceError: The server failed. The previous taxonomy is unchanged.
    """
    with open_session(resolve_server(server)) as session:
        return transactions.push_taxonomy(
            session, taxonomy, name, overwrite=overwrite, restore=restore, progress=progress
        )


def pull_from_neo4j(
    project: ProjectPath,
    server: ServerLike = None,
    *,
    name: str | None = None,
    missing_ok: bool = False,
) -> PullResult:
    """Turn the edits made in Neo4j into decisions of a project. The graph does not change.

    Each edit is taken once, even if its decision is undone. An edit that contradicts a decision
    made since the last push or pull is ignored, with a warning.

    Args:
        project: The path of the project file.
        server: As for `check_neo4j`.
        name: The taxonomy's name in Neo4j; by default the project file's stem.
        missing_ok: Do nothing if the file does not exist or `name` does not hold its taxonomy.

    Returns:
        The `decisions` that were added, those `withdrawn` and `ignored`, and the `changes`.

    Raises:
        ProjectError: The project cannot be written, or `name` is unknown, corrupt, of a newer
            format or another project's.
        ServiceError: The server failed. The project is unchanged.
    """
    with open_session(resolve_server(server)) as session:
        return transactions.pull_taxonomy(session, project, name, missing_ok=missing_ok)


def load_from_neo4j(name: str, server: ServerLike = None) -> Taxonomy:
    """Read a taxonomy from Neo4j.

    Args:
        name: Its name in Neo4j.
        server: As for `check_neo4j`.

    Returns:
        The taxonomy that was pushed, with the edits made in Neo4j applied as decisions.

    Raises:
        ProjectError: `name` is unknown, corrupt or of a newer format.
        ServiceError: The server failed.
    """
    with open_session(resolve_server(server)) as session:
        return transactions.read_taxonomy(session, name)


def rank_in_neo4j(
    name: str, server: ServerLike = None, *, progress: Progress = ignore_progress
) -> dict[str, Ranks]:
    """Compute each term's ranks in Cypher, and store them on its node.

    Args:
        name: The taxonomy's name in Neo4j.
        server: As for `check_neo4j`.
        progress: Called before each step.

    Returns:
        `pagerank`, `out_degree` and `in_degree` by term, highest PageRank first.

    Raises:
        ProjectError: `name` is unknown or of a newer format.
        ServiceError: The server failed.
    """
    with open_session(resolve_server(server)) as session:
        return transactions.rank_taxonomy(session, name, progress)


def list_in_neo4j(server: ServerLike = None) -> list[TaxonomySummary]:
    """List the taxonomies in the database.

    Args:
        server: As for `check_neo4j`.

    Returns:
        Each one's `name`, `root` and numbers of `terms` and `links`, sorted by name.

    Raises:
        ServiceError: The server failed.
    """
    with open_session(resolve_server(server)) as session:
        return list_taxonomies(session)


def remove_from_neo4j(name: str, server: ServerLike = None) -> None:
    """Remove a taxonomy, leaving whatever users created or attached.

    Args:
        name: Its name in Neo4j.
        server: As for `check_neo4j`.

    Raises:
        ProjectError: `name` is unknown or of a newer format.
        ServiceError: The server failed.
    """
    with open_session(resolve_server(server)) as session:
        transactions.remove_taxonomy(session, name)


def neo4j_browser_link(
    name: str, terms: Sequence[str] = (), server: ServerLike = None, *, query: str | None = None
) -> str:
    """Build a URL that opens Neo4j Browser with a ready query filled in.

    Args:
        name: The taxonomy's name in Neo4j.
        terms: One term for each parameter of the query; for "search", any text.
        server: As for `check_neo4j`.
        query: A ready query; by default "neighbourhood" if there are terms, else "overview".

    Returns:
        The URL, which does not contain the password.

    Raises:
        InputError: `query` is unknown, or takes another number of terms.
        UnknownTermError: The taxonomy lacks one of `terms`.
        ProjectError: `name` is unknown, corrupt or of a newer format.
        ServiceError: The server failed.
    """
    command = build_query_command(name, terms, query, lambda: load_from_neo4j(name, server))
    resolved = resolve_server(server)
    return build_command_url(resolve_browser_url(resolved), resolved, command)


def neo4j_style_link(server: ServerLike = None) -> str:
    """Build a URL that opens Neo4j Browser with the command that loads ontobuild's style.

    Args:
        server: As for `check_neo4j`.

    Returns:
        The URL, which does not contain the password.

    Raises:
        ServiceError: `server` denotes the private server, which is not running.
    """
    resolved = resolve_server(server)
    return build_command_url(resolve_browser_url(resolved), resolved, build_style_command())
