"""Connect to a Neo4j server, and translate driver exceptions into `ServiceError`."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import unquote, urlsplit

import neo4j
from msgspec import Struct
from neo4j import exceptions

from ontobuild.model.errors import InputError, ServiceError

_SCHEMES = ("bolt", "bolt+s", "bolt+ssc", "neo4j", "neo4j+s", "neo4j+ssc")
_TIMEOUT_SECONDS = 5

# The driver logs each failure that it also raises; report it once.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


class Neo4jServer(Struct, frozen=True):
    """A server's URI and credentials.

    Attributes:
        uri: A `bolt://` or `neo4j://` URI, or one of their TLS variants, without credentials.
        username: The user to log in as.
        password: The user's password; None for a server without authentication.
        database: The database to use; None for the user's home database.

    Raises:
        InputError: `uri` contains credentials.
    """

    uri: str
    username: str = "neo4j"
    password: str | None = None
    database: str | None = None

    def __post_init__(self) -> None:
        if "@" in self.uri:  # messages quote the URI
            raise InputError("`uri` must not contain credentials. Set `username` and `password`.")

    def __repr__(self) -> str:
        return f"<Neo4jServer at {self.uri}>"

    @classmethod
    def from_uri(cls, uri: str) -> Neo4jServer:
        """Parse `uri`. Credentials that it lacks come from the `NEO4J_*` variables.

        >>> server = Neo4jServer.from_uri("bolt://ann:secret@db.example.org")
        >>> server.uri, server.username
        ('bolt://db.example.org', 'ann')
        """
        scheme, rest = uri.strip().split("://", 1) if "://" in uri else ("bolt", uri.strip())
        credentials, _, authority = rest.rpartition("@")
        username, _, password = credentials.partition(":")
        return cls(
            f"{scheme.lower()}://{authority}",
            unquote(username) or os.environ.get("NEO4J_USERNAME") or "neo4j",
            unquote(password) or os.environ.get("NEO4J_PASSWORD"),
            os.environ.get("NEO4J_DATABASE") or None,
        )


@contextmanager
def open_session(server: Neo4jServer) -> Iterator[neo4j.Session]:
    """Yield a session whose connection is verified. Server failures raise `ServiceError`."""
    with _create_driver(server) as driver, driver.session(database=server.database) as session:
        try:
            session.run("RETURN 1").consume()
        except (exceptions.GqlError, ValueError) as error:
            raise ServiceError(_format_connection_error(server, error)) from error
        try:
            yield session
        except exceptions.GqlError as error:
            raise ServiceError(_format_query_error(server, error)) from error


def _create_driver(server: Neo4jServer) -> neo4j.Driver:
    try:
        parts = urlsplit(server.uri)
        if parts.scheme not in _SCHEMES or not parts.hostname or parts.port == 0:
            raise ValueError("it is not a Bolt URI")
        return neo4j.GraphDatabase.driver(
            server.uri,
            auth=None if server.password is None else (server.username, server.password),
            connection_timeout=_TIMEOUT_SECONDS,
            connection_acquisition_timeout=_TIMEOUT_SECONDS * 1.5,
            max_transaction_retry_time=_TIMEOUT_SECONDS,
            notifications_min_severity="OFF",
            telemetry_disabled=True,
        )
    except (exceptions.ConfigurationError, ValueError) as error:
        raise InputError(
            f"Cannot use {server.uri}: {error}. Write it like bolt://HOST:7687 or neo4j+s://HOST."
        ) from error


def _format_connection_error(server: Neo4jServer, error: Exception) -> str:
    if isinstance(error, exceptions.AuthError):
        cause = (
            "needs a password"
            if server.password is None
            else f"rejected the password of user {server.username!r}"
        )
        return f"Neo4j at {server.uri} {cause}. Set NEO4J_USERNAME and NEO4J_PASSWORD."
    if isinstance(error, exceptions.Neo4jError):
        if error.code.endswith("DatabaseNotFound"):
            return (
                f"Neo4j at {server.uri} has no database {server.database!r}. "
                "Correct NEO4J_DATABASE, or unset it to use the default one."
            )
        return _format_query_error(server, error)
    return (
        f"Cannot reach Neo4j at {server.uri}: {str(error).splitlines()[0].rstrip(':.')}. "
        "Check that it is running and that this is its Bolt port, "
        'or run `ontobuild neo4j start` and use the server "local".'
    )


def _format_query_error(server: Neo4jServer, error: Exception) -> str:
    if not isinstance(error, exceptions.Neo4jError):
        return (
            f"Lost the connection to Neo4j at {server.uri}. The transaction is rolled back. "
            "Check that the server is running, then repeat the command."
        )
    if "OutOfMemory" in error.code:
        return (
            f"Neo4j at {server.uri} ran out of memory, and changed nothing. Give it a larger "
            "heap; for the private server, stop it and set the size in `ontobuild neo4j start`."
        )
    return f"Neo4j at {server.uri} rejected a query: {error.message}"
