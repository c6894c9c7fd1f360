"""Resolve a `server` argument to the private server or an external one."""

import logging
import os

from msgspec.structs import replace

from ontobuild.model.errors import ServiceError
from ontobuild.storage.neo4j.browser import get_default_browser_url
from ontobuild.storage.neo4j.connection import Neo4jServer
from ontobuild.storage.neo4j_server.lifecycle import get_server_directory

log = logging.getLogger(__name__)

type ServerLike = Neo4jServer | str | None
"""A server, its URI, or "local" for the private one. None means NEO4J_URI if set, else "local"."""


def resolve_server(server: ServerLike) -> Neo4jServer:
    """Return the URI and credentials that `server` denotes.

    Raises:
        ServiceError: It denotes the private server, which is not running.
    """
    if isinstance(server, Neo4jServer):
        return server
    uri = server or os.environ.get("NEO4J_URI") or "local"
    local_server = get_server_directory().get_running_server()
    if uri.lower() != "local":
        parsed = Neo4jServer.from_uri(uri)
        if local_server and parsed.password is None and local_server.matches_uri(parsed.uri):
            return replace(parsed, password=local_server.read_credentials().password)
        return parsed
    if local_server is None:
        raise ServiceError(
            "The private Neo4j server is not running. Run `ontobuild neo4j start`, "
            "or give another server's URI."
        )
    return local_server.read_credentials()


def resolve_browser_url(server: Neo4jServer) -> str:
    """Return the URL of the server's Browser. For the private server, log where its password is."""
    local_server = get_server_directory().get_running_server()
    if local_server and local_server.matches_uri(server.uri):
        log.info("The user is neo4j, and the password is in %s", local_server.password_file)
        return local_server.browser
    return os.environ.get("NEO4J_BROWSER") or get_default_browser_url(server)
