"""One real server for the whole session, with an empty database for each test."""

from contextlib import closing

import pytest

from ontobuild.api.neo4j import push_to_neo4j
from ontobuild.storage.neo4j_server.lifecycle import ServerDirectory
from tests.support.neo4j_server import Database, start_server
from tests.support.programs import require_program
from tests.support.projects import project  # noqa: F401
from tests.support.zoo import make_zoo


@pytest.fixture(scope="session")
def data_directory(tmp_path_factory):
    """The data directory of a running private server."""
    require_program("java")
    directory = tmp_path_factory.mktemp("neo4j")
    start_server(directory, bolt_port=0, http_port=0, heap="512m")
    yield directory
    ServerDirectory(directory / "neo4j").stop()


@pytest.fixture
def server(data_directory, monkeypatch):
    """The running server, which "local" resolves to."""
    monkeypatch.setenv("ONTOBUILD_DATA", str(data_directory))
    return start_server(data_directory)


@pytest.fixture
def database(server):
    """The server's database, emptied."""
    with closing(Database(server.read_credentials())) as client:
        client.run_query("MATCH (n) DETACH DELETE n")
        yield client


@pytest.fixture
def graph(database):
    """The database, holding the zoo."""
    push_to_neo4j(make_zoo(), name="zoo")
    return database
