"""Neo4j 5.26: as an external server, and as the private store that release 0.1.0 left."""

import shutil
from contextlib import closing
from types import SimpleNamespace

import pytest

from ontobuild.api.neo4j import (
    list_in_neo4j,
    load_from_neo4j,
    push_to_neo4j,
    rank_in_neo4j,
    remove_from_neo4j,
    stop_neo4j,
)
from ontobuild.learning.ranking import compute_term_pagerank
from ontobuild.model.errors import ServiceError
from ontobuild.storage.neo4j.browser import load_ready_query
from ontobuild.storage.neo4j.connection import Neo4jServer
from tests.support.neo4j_server import Database, run_neo4j_5, start_server
from tests.support.programs import require_program
from tests.support.projects import get_parents, make_zoo_without
from tests.support.zoo import make_zoo

PASSWORD = "test-password"


@pytest.fixture(scope="module")
def neo4j_5(tmp_path_factory):
    """The results of a session on 5.26, and its store after a clean shutdown and after a crash."""
    require_program("java")
    directory = tmp_path_factory.mktemp("neo4j-5")
    with run_neo4j_5(directory / "clean" / "neo4j", PASSWORD) as uri:
        server = Neo4jServer(uri, password=PASSWORD)
        with closing(Database(server)) as database:
            push_to_neo4j(make_zoo_without("cat"), server, name="zoo")
            push_to_neo4j(make_zoo(), server, name="zoo")
            push_to_neo4j(make_zoo(), server, name="farm")
            remove_from_neo4j("farm", server)
            ranks = rank_in_neo4j("zoo", server)
            unedited = load_from_neo4j("zoo", server)
            database.delete_link("whale", "fish")
            database.query_term("cat", "CREATE (:Note {text: 'check', day: date()})-[:ABOUT]->(t)")
            results = SimpleNamespace(
                directory=directory,
                version=database.fetch_value(
                    "CALL dbms.components() YIELD versions RETURN versions"
                ),
                names=[summary.name for summary in list_in_neo4j(server)],
                ranks=ranks,
                found=database.run_query(load_ready_query("search"), text="cats", taxonomy="zoo"),
                unedited=unedited,
                edited=load_from_neo4j("zoo", server),
                elements=database.dump_elements(),
            )
        # A copy of the live store is what a reboot leaves: commits that are only in the log.
        shutil.copytree(directory / "clean", directory / "crashed")
    return results


def test_an_external_neo4j_5_stores_ranks_and_reads_back_edits(neo4j_5):
    assert neo4j_5.version == ["5.26.30"]
    assert neo4j_5.names == ["zoo"]
    assert {row[0] for row in neo4j_5.found} == {"cat", "big cat"}
    assert neo4j_5.unedited == make_zoo()
    pageranks = {term: ranks.pagerank for term, ranks in neo4j_5.ranks.items()}
    assert pageranks == pytest.approx(compute_term_pagerank(make_zoo()), abs=1e-9)
    assert get_parents(neo4j_5.edited, "whale") == {"mammal"}


@pytest.mark.parametrize("state", ["clean", "crashed"])
def test_the_private_server_opens_a_neo4j_5_store_whole(neo4j_5, state, monkeypatch, run):
    data_directory = neo4j_5.directory / state
    monkeypatch.setenv("ONTOBUILD_DATA", str(data_directory))
    server = start_server(data_directory, bolt_port=0)
    try:
        with closing(Database(server.read_credentials())) as database:
            assert database.dump_elements() == neo4j_5.elements
        assert load_from_neo4j("zoo") == neo4j_5.edited
        assert push_to_neo4j(make_zoo_without("eagle"), name="zoo").edits == 1
        assert "has stopped" in run("neo4j", "stop").stdout
        with pytest.raises(ServiceError, match="not running"):
            load_from_neo4j("zoo")
    finally:
        stop_neo4j()
    debug_log = (data_directory / "neo4j" / "logs" / "debug.log").read_text()
    assert ("Recovery required" in debug_log) == (state == "crashed")
