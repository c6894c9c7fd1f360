"""Real Neo4j servers for tests, and a client that queries them directly."""

import os
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

import msgspec
import neo4j
import platformdirs

from ontobuild.storage.neo4j_server.jars import fetch_jars, read_coordinates
from ontobuild.storage.neo4j_server.lifecycle import ServerDirectory

# The jars persist between runs, unlike each test's cache directory.
_DOWNLOAD_DIRECTORY = platformdirs.user_cache_path("ontobuild-tests") / "neo4j"
# Tests are too short for the optimising JIT compiler to pay off, and mostly load classes.
_JVM_OPTIONS = (
    "-XX:TieredStopAtLevel=1",
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:-BytecodeVerificationRemote",
)

_NEO4J_5_CONF = """
server.bolt.enabled=true
server.bolt.listen_address=127.0.0.1:{port}
server.bolt.advertised_address=127.0.0.1:{port}
server.http.enabled=false
internal.dbms.bolt.netty_server_shutdown_quiet_period=0
server.memory.pagecache.size=256m
db.tx_log.preallocate=false
db.tx_log.rotation.retention_policy=keep_none
dbms.security.auth_enabled=true
dbms.usage_report.enabled=false
client.allow_telemetry=false
server.bolt.telemetry.enabled=false
"""


def start_server(data_directory, **options):
    """Start the private server of this data directory."""
    with mock.patch.dict(os.environ, JAVA_TOOL_OPTIONS=" ".join(_JVM_OPTIONS)):
        return ServerDirectory(data_directory / "neo4j").start(_DOWNLOAD_DIRECTORY, **options)


@contextmanager
def run_neo4j_5(home, password, jvm_options=("-Xmx512m", *_JVM_OPTIONS)):
    """Run Neo4j 5.26 with the directory layout and storage settings of release 0.1.0.

    Yields its Bolt URI, and shuts it down cleanly on exit.
    """
    coordinates = read_coordinates(Path(__file__).with_name("neo4j-5.26-jars.txt"))
    jars = fetch_jars(coordinates, _DOWNLOAD_DIRECTORY / "5.26.30")
    java = ["java", *jvm_options, "-cp", f"{jars / '*'}{os.pathsep}{home / 'plugins' / '*'}"]
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    (home / "conf").mkdir(parents=True)
    (home / "conf" / "neo4j.conf").write_text(_NEO4J_5_CONF.format(port=port))
    (home / "password").write_text(f"{password}\n")
    environment = os.environ | {"NEO4J_HOME": str(home), "NEO4J_CONF": str(home / "conf")}
    set_password = ["org.neo4j.cli.AdminTool", "dbms", "set-initial-password", password]
    subprocess.run([*java, *set_password], env=environment, check=True, capture_output=True)
    command = [*java, "org.neo4j.server.CommunityEntryPoint", "--console-mode"]
    command += [f"--home-dir={home}", f"--config-dir={home / 'conf'}"]
    log_path = home / "console.log"
    with (
        log_path.open("wb") as log_file,
        subprocess.Popen(command, env=environment, stdout=log_file, stderr=log_file) as process,
    ):
        try:
            state = {"bolt_port": port, "http_port": 0, "heap": "512m", "pid": process.pid}
            (home / "server.json").write_bytes(msgspec.json.encode(state))
            deadline = time.monotonic() + 300
            while "Started." not in (output := log_path.read_text()):
                assert process.poll() is None, output
                assert time.monotonic() < deadline, output
                time.sleep(0.1)
            yield f"bolt://127.0.0.1:{port}"
        finally:
            process.terminate()


class Database:
    """Runs Cypher on a `Neo4jServer`. `$name` defaults to "zoo"."""

    def __init__(self, server):
        self.driver = neo4j.GraphDatabase.driver(
            server.uri,
            auth=(server.username, server.password),
            notifications_min_severity="OFF",
            liveness_check_timeout=0,
        )

    def close(self):
        self.driver.close()

    def run_query(self, cypher, **parameters):
        result = self.driver.execute_query(cypher, {"name": "zoo", **parameters})
        return [tuple(record) for record in result.records]

    def fetch_value(self, cypher, **parameters):
        [[value]] = self.run_query(cypher, **parameters)
        return value

    def query_term(self, term, cypher):
        """Run Cypher with `t` bound to a term of the zoo."""
        match = "MATCH (t:Term {taxonomy: $name, name: $term})"
        return self.run_query(f"{match} {cypher}", term=term)

    def query_pair(self, term, parent, cypher):
        """Run Cypher with `t` and `p` bound to two terms of the zoo."""
        nodes = "(t:Term {taxonomy: $name, name: $term}), (p:Term {taxonomy: $name, name: $parent})"
        return self.run_query(f"MATCH {nodes} {cypher}", term=term, parent=parent)

    def create_link(self, term, parent):
        self.query_pair(term, parent, "CREATE (t)-[:IS_A]->(p)")

    def delete_link(self, term, parent):
        self.query_pair(term, parent, "MATCH (t)-[r:IS_A]->(p) DELETE r")

    def list_links(self, edge_type="IS_A"):
        query = "MATCH (t:Term {taxonomy: $name})-[r]->(p) WHERE type(r) = $edge_type"
        return sorted(self.run_query(f"{query} RETURN t.name, p.name", edge_type=edge_type))

    def dump_elements(self):
        """Return every node and relationship, by element id."""
        nodes = self.run_query("MATCH (n) RETURN elementId(n), labels(n), properties(n)")
        edges = self.run_query(
            "MATCH (a)-[r]->(b) "
            "RETURN elementId(r), type(r), elementId(a), elementId(b), properties(r)"
        )
        elements = {key: (set(labels), properties) for key, labels, properties in nodes}
        return elements | {edge[0]: edge[1:] for edge in edges}

    def load_elements(self, sample):
        """Create the "nodes" and "edges" of a frozen sample. An edge's ends are node indexes."""
        element_ids = [
            self.fetch_value(
                "CREATE (n:$($labels)) SET n = $properties RETURN elementId(n)",
                labels=labels,
                properties=properties,
            )
            for labels, properties in sample["nodes"]
        ]
        self.run_query(
            "UNWIND $rows AS row MATCH (a), (b) "
            "WHERE elementId(a) = $ids[row[0]] AND elementId(b) = $ids[row[2]] "
            "CREATE (a)-[r:$(row[1])]->(b) SET r = row[3]",
            rows=sample["edges"],
            ids=element_ids,
        )

    def dump_taxonomy(self, name):
        """Return a taxonomy's nodes and relationships, without its name or element ids."""
        nodes = self.run_query(
            "MATCH (n {taxonomy: $name}) WHERE NOT n:OntobuildTaxonomy "
            "RETURN n.ontobuild_id, labels(n), n {.*, taxonomy: null}",
            name=name,
        )
        edges = self.run_query(
            "MATCH (a {taxonomy: $name})-[r]->(b) "
            "RETURN a.ontobuild_id, b.ontobuild_id, type(r), properties(r)",
            name=name,
        )
        nodes_by_id = {key: (set(labels), properties) for key, labels, properties in nodes}
        return nodes_by_id, sorted(edges, key=lambda edge: edge[:3])
