"""Push 100,000 links to Neo4j, beside neo4j-graphrag's writer on the same server and driver.

Both get the same terms, links and properties, in three rounds; each side's best time counts.
Ours also covers turning the taxonomy into rows, and storing its snapshot and full-text index; the
peer's graph is made beforehand. The server is Neo4j 5.26, with the private server's JVM options:
the peer needs APOC, and Maven Central has none for later releases.
"""

import asyncio
import random
import secrets
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import neo4j
from msgspec.structs import replace

from benchmarks.speed.row import Row, run_benchmarks
from benchmarks.speed.synthetic import generate_taxonomy
from ontobuild.api.neo4j import load_from_neo4j, push_to_neo4j, rank_in_neo4j
from ontobuild.filesystem import get_cache_directory
from ontobuild.model.harvest import Harvest
from ontobuild.model.taxonomy import Taxonomy
from ontobuild.storage.neo4j.connection import Neo4jServer
from ontobuild.storage.neo4j.graph_model import build_graph
from ontobuild.storage.neo4j_server.jars import fetch_jars
from ontobuild.storage.neo4j_server.java import build_jvm_options
from tests.support.neo4j_server import run_neo4j_5

LINKS = 100_000
CHANGED_LINKS = 10
PEER = "neo4j-graphrag==1.22.0"
APOC = "org.neo4j.procedure:apoc-core:jar:core:5.26.0"  # only the peer needs it


def run_benchmark(data: Path) -> list[Row]:
    """Time both writers on a fresh server, then our other commands."""
    peer_directory = get_cache_directory() / "peer_directory"
    _install_peer(peer_directory / PEER.replace("==", "-"))
    with TemporaryDirectory() as directory:
        plugins = Path(directory, "plugins")
        plugins.mkdir()
        shutil.copy(next(fetch_jars([APOC], peer_directory / "apoc").glob("*apoc-core*")), plugins)
        password = secrets.token_hex(16)
        with run_neo4j_5(Path(directory), password, build_jvm_options("auto")) as uri:
            server = Neo4jServer(uri, password=password)
            taxonomy = replace(generate_taxonomy(LINKS), harvest=Harvest())
            rounds = [
                _time_writers(server, name, taxonomy) for name in ("cold", "warm", "measured")
            ]
            ours, peer = map(min, zip(*rounds, strict=True))
            repeat_seconds = min(
                _time_call(partial(push_to_neo4j, version, server, name="measured"))
                for version in _generate_versions(taxonomy)
            )
            rank_seconds = _time_call(lambda: rank_in_neo4j("measured", server))
            read_seconds = _time_call(lambda: load_from_neo4j("measured", server))
    work = f"Push {LINKS:,} links to Neo4j"
    return [
        Row(work, f"{ours:.1f} s", f"neo4j-graphrag: {peer:.1f} s", f"{peer / ours:.1f}×"),
        Row(
            f"Push them again, with {CHANGED_LINKS} links changed",
            f"{repeat_seconds:.1f} s",
            f"the first push: {ours:.1f} s",
            f"{repeat_seconds / ours:.2f}×",
        ),
        Row("Rank them in Cypher", f"{rank_seconds:.1f} s"),
        Row("Read them back from Neo4j", f"{read_seconds:.1f} s"),
    ]


def _install_peer(directory: Path) -> None:
    if not directory.exists():
        install = ["uv", "pip", "install", "--quiet", "--python", sys.executable]
        subprocess.run([*install, "--target", directory, PEER], check=True)
    sys.path.append(str(directory))  # last, so that it uses our driver


def _generate_versions(taxonomy: Taxonomy) -> Iterator[Taxonomy]:
    """Yield three versions, each with other links rescored than in the one before."""
    rng, links = random.Random(0), list(taxonomy.links)
    for _ in range(3):
        for index in rng.sample(range(len(links)), CHANGED_LINKS):
            links[index] = replace(links[index], confidence=1.0, curated=True)
        yield replace(taxonomy, links=tuple(links))


def _time_call(function: Callable[[], object]) -> float:
    start = time.perf_counter()
    function()
    return time.perf_counter() - start


def _time_writers(server: Neo4jServer, name: str, taxonomy: Taxonomy) -> tuple[float, float]:
    from neo4j_graphrag.components.kg_writer import Neo4jWriter
    from neo4j_graphrag.components.types import Neo4jGraph, Neo4jNode, Neo4jRelationship

    ours = _time_call(lambda: push_to_neo4j(taxonomy, server, name=name))
    rows = build_graph(name, taxonomy)
    # A separate label exempts the peer from our uniqueness constraint.
    graph = Neo4jGraph(
        nodes=[
            Neo4jNode(id=node_id, label="PeerTerm", properties=node.properties)
            for node_id, node in rows.nodes.items()
        ],
        relationships=[
            Neo4jRelationship(
                start_node_id=start, end_node_id=end, type=edge.type, properties=edge.properties
            )
            for (start, end), edge in rows.edges.items()
        ],
    )
    with neo4j.GraphDatabase.driver(server.uri, auth=(server.username, server.password)) as driver:
        peer = _time_call(lambda: asyncio.run(Neo4jWriter(driver).run(graph)))
        # The peer reports a failure without raising, so count what each side wrote.
        for label in ("Term", "PeerTerm"):
            query = f"MATCH (:{label} {{taxonomy: $name}})-[r]->() RETURN count(r)"
            [[written]] = driver.execute_query(query, name=name).records
            if written != len(taxonomy.links):
                raise RuntimeError(f"{written} of {len(taxonomy.links)} {label} links were written")
    return ours, peer


if __name__ == "__main__":
    run_benchmarks(run_benchmark)
