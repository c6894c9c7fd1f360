"""The private server, authentication, concurrency and crash recovery."""

import logging
import socket
import stat
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from ontobuild.api.neo4j import check_neo4j, load_from_neo4j, push_to_neo4j, remove_from_neo4j
from ontobuild.model.errors import ServiceError
from ontobuild.storage.neo4j.metadata_node import MetadataNode
from ontobuild.storage.project.persistence import load
from tests.support.neo4j_server import start_server
from tests.support.programs import require_program
from tests.support.projects import make_zoo_without
from tests.support.zoo import make_zoo

REBUILT = make_zoo_without("cat", "whale")


@pytest.fixture
def unresponsive_port():
    """A port that accepts connections and never responds."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener.getsockname()[1]


def test_it_listens_on_loopback_only_and_sends_no_telemetry(server, database):
    sockets = psutil.Process(server.pid).net_connections()
    assert all(item.type == socket.SOCK_STREAM for item in sockets)  # fleet discovery uses UDP
    listening = {item.laddr for item in sockets if item.status == psutil.CONN_LISTEN}
    assert {address.port for address in listening} == {server.bolt_port, server.http_port}
    assert {address.ip.removeprefix("::ffff:") for address in listening} == {"127.0.0.1"}
    values = database.run_query(
        "SHOW SETTINGS YIELD name, value WHERE value IN ['true', 'false'] "
        "AND name =~ '.*(telemetry|usage_report|fleet).*' RETURN value"
    )
    assert values == [("false",)] * 5


def test_the_password_is_in_one_file_that_only_its_owner_reads(server, graph, run, data_directory):
    password, file = server.read_credentials().password, Path(server.password_file)
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert stat.S_IMODE(file.parent.stat().st_mode) == 0o700
    files = [path for path in data_directory.rglob("*") if path.is_file()]
    assert [path for path in files if password.encode() in path.read_bytes()] == [file]
    started = run("neo4j", "start").output
    assert server.uri in started
    link = run("neo4j", "browse", "--name", "zoo", "--no-open").output
    outputs = (
        started,
        link,
        repr(server),
        repr(server.read_credentials()),
        psutil.Process(server.pid).cmdline(),
    )
    assert password not in str(outputs)


def test_a_running_server_is_not_silently_left_with_other_settings(server, run):
    assert "neo4j stop" in run("neo4j", "start", "--heap", "1g", status=2).stderr


def test_any_server_is_reached_through_the_environment(server, graph, monkeypatch, tmp_path):
    password = server.read_credentials().password
    assert load_from_neo4j("zoo", server.uri) == make_zoo()  # with the private server's password
    monkeypatch.setenv("ONTOBUILD_DATA", str(tmp_path))
    with pytest.raises(ServiceError, match="needs a password"):
        check_neo4j(server.uri)
    check_neo4j(server.uri.replace("://", f"://neo4j:{password}@"))
    monkeypatch.setenv("NEO4J_URI", server.uri.replace("bolt", "neo4j"))
    monkeypatch.setenv("NEO4J_PASSWORD", password)
    monkeypatch.setenv("NEO4J_DATABASE", "neo4j")
    assert load_from_neo4j("zoo") == make_zoo()


@pytest.mark.parametrize(
    ("variable", "cause"),
    [
        ("NEO4J_PASSWORD", "rejected the password of user 'neo4j'"),
        ("NEO4J_USERNAME", "rejected the password of user 'wrong'"),
        ("NEO4J_DATABASE", "has no database 'wrong'"),
    ],
)
def test_wrong_credentials_are_reported(server, run, project, monkeypatch, variable, cause):
    monkeypatch.setenv(variable, "wrong")
    assert cause in run("neo4j", "push", "-p", project, "--neo4j", server.uri, status=2).stderr
    assert load(project) == make_zoo()


def test_the_http_port_is_refused_with_a_hint(server):
    with pytest.raises(ServiceError, match="Bolt port"):
        check_neo4j(f"bolt://127.0.0.1:{server.http_port}")


def test_an_unreachable_server_is_reported_without_the_password(run):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        message = run("neo4j", "list", "--neo4j", f"bolt://ann:s3/c@t@{address}", status=2).stderr
    assert f"Cannot reach Neo4j at bolt://{address}" in message
    assert "s3" not in message


def test_an_unresponsive_server_times_out(unresponsive_port, monkeypatch):
    monkeypatch.setattr("ontobuild.storage.neo4j.connection._TIMEOUT_SECONDS", 0.2)
    with pytest.raises(ServiceError, match="Cannot reach"):
        check_neo4j(f"bolt://127.0.0.1:{unresponsive_port}")


@pytest.mark.parametrize("uri", ["http://127.0.0.1:0", "bolt://", "bolt://127.0.0.1:port"])
def test_a_malformed_uri_gets_an_example(run, uri):
    assert "bolt://HOST:7687" in run("neo4j", "list", "--neo4j", uri, status=2).stderr


def test_a_private_server_that_was_never_started_is_reported(run):
    assert "ontobuild neo4j start" in run("neo4j", "list", status=2).stderr
    assert "not running" in run("neo4j", "stop").stdout


def test_missing_java_is_reported(run, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("JAVA_HOME", raising=False)
    assert "Install Java 21" in run("neo4j", "start", status=2).stderr


@pytest.mark.parametrize(
    ("banner", "message"),
    [
        ('java version "1.8.0_402"', "Java 8, too old"),
        ('openjdk version "17.0.9"', "Java 17, too old for Neo4j. Install Java 21"),
        ("Bad option.", "does not run: Bad option."),
    ],
)
def test_old_or_broken_java_is_reported(run, monkeypatch, tmp_path, banner, message):
    java = tmp_path / "bin" / "java"
    java.parent.mkdir()
    java.write_text(f"#!/bin/sh\necho '{banner}' >&2\n")
    java.chmod(0o755)
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))
    assert message in run("neo4j", "start", status=2).stderr


def test_a_port_in_use_is_reported(run, unresponsive_port):
    require_program("java")
    result = run("neo4j", "start", "--bolt-port", 0, "--http-port", unresponsive_port, status=2)
    assert f"Cannot listen on port {unresponsive_port}" in result.stderr
    assert "--http-port" in result.stderr


def test_a_second_push_and_a_reader_wait_for_the_lock(graph, caplog, monkeypatch):
    monkeypatch.setattr("ontobuild.storage.neo4j.metadata_node._LOCK_NOTICE_DELAY_SECONDS", 0.1)
    caplog.set_level(logging.INFO, "ontobuild")
    writing, release = threading.Event(), threading.Event()

    def pause_push(*_):
        writing.set()
        release.wait(60)

    with ThreadPoolExecutor() as pool:
        first = pool.submit(push_to_neo4j, REBUILT, name="zoo", progress=pause_push)
        writing.wait(60)
        caplog.clear()
        second = pool.submit(push_to_neo4j, make_zoo_without("bird"), name="zoo")
        reader = pool.submit(load_from_neo4j, "zoo")
        while caplog.text.count("Waiting for another") < 2 and not (second.done() or reader.done()):
            time.sleep(0.05)
        waited = not (second.done() or reader.done())
        release.set()
    assert waited
    assert first.result().changed
    assert second.result().edits == 0
    assert reader.result() in (REBUILT, make_zoo_without("bird"))
    assert load_from_neo4j("zoo") == make_zoo_without("bird")


def test_a_push_that_waited_for_a_removal_recreates_the_graph(server, graph, caplog, monkeypatch):
    monkeypatch.setattr("ontobuild.storage.neo4j.metadata_node._LOCK_NOTICE_DELAY_SECONDS", 0.5)
    caplog.set_level(logging.INFO, "ontobuild")
    delete, pushes = MetadataNode.delete, []

    def delete_when_a_push_waits(metadata):
        caplog.clear()
        pushes.append(pool.submit(push_to_neo4j, REBUILT, name="zoo"))
        while "Waiting for another" not in caplog.text and not pushes[0].done():
            time.sleep(0.05)
        delete(metadata)

    monkeypatch.setattr(MetadataNode, "delete", delete_when_a_push_waits)
    with ThreadPoolExecutor() as pool:
        remove_from_neo4j("zoo")
    assert pushes[0].result().changed
    assert load_from_neo4j("zoo") == REBUILT


def test_concurrent_first_pushes_create_the_schema_once(database):
    for kind in ("CONSTRAINT", "INDEX"):
        for [name] in database.run_query(
            f"SHOW {kind} YIELD name WHERE name STARTS WITH 'ontobuild'"
        ):
            database.run_query(f"DROP {kind} {name}")
    with ThreadPoolExecutor() as pool:
        pushes = list(
            pool.map(lambda name: push_to_neo4j(make_zoo(), name=name), ["zoo", "zoo", "farm"])
        )
    assert sorted(pushed.changed for pushed in pushes) == [False, True, True]
    assert database.dump_taxonomy("zoo") == database.dump_taxonomy("farm")


def test_a_killed_push_leaves_the_previous_taxonomy(graph):
    before = graph.dump_elements()
    script = """
import psutil
from ontobuild.api.neo4j import push_to_neo4j
from tests.support.projects import make_zoo_without

def kill_halfway(task, done, total):
    if done > total / 2:
        psutil.Process().kill()

push_to_neo4j(make_zoo_without("cat", "whale"), name="zoo", progress=kill_halfway)
"""
    killed = subprocess.run([sys.executable, "-c", script], cwd=Path(__file__).parents[3])
    assert killed.returncode == -9
    assert load_from_neo4j("zoo") == make_zoo()
    assert graph.dump_elements() == before


def test_a_server_that_crashes_in_a_push_restarts_with_the_previous_taxonomy(
    server, graph, data_directory
):
    before = graph.dump_elements()

    def kill_server(*_):
        process = psutil.Process(server.pid)
        process.kill()
        process.wait()

    with pytest.raises(ServiceError, match="Lost the connection"):
        push_to_neo4j(REBUILT, name="zoo", progress=kill_server)
    assert start_server(data_directory).uri == server.uri
    assert load_from_neo4j("zoo") == make_zoo()
    assert graph.dump_elements() == before
