"""A cold `sparql` command, beside a process in which rdflib parses the export and queries it.

Each time is that of a whole process, and "cold" means an empty cache directory too. rdflib is left
out at the largest size, where it needs minutes and several gigabytes.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed.process import Run, run_ontobuild, run_python
from benchmarks.speed.row import Row, run_benchmarks
from benchmarks.speed.synthetic import generate_taxonomy
from ontobuild.api.exporting import export
from ontobuild.storage.project.persistence import save

COMPARED_LINKS = (5_000, 25_000)
LARGEST = 100_000
PATH_QUERY = """
PREFIX skos: <http://www.w3.org/2004/02/skos/core#>
SELECT DISTINCT ?name
WHERE { ?top skos:prefLabel "animal"@en . ?term skos:broader+ ?top . ?term skos:prefLabel ?name }
"""
PEER = """
import sys, rdflib
graph = rdflib.Graph().parse(sys.argv[1])
print("name", *(name for name, in graph.query(sys.argv[2])), sep="\\n")
"""


def run_benchmark(data: Path) -> list[Row]:
    """The path query asks for every descendant of the root."""
    with TemporaryDirectory() as directory:
        rows = [
            _compare_with_rdflib(links, Path(directory, str(links))) for links in COMPARED_LINKS
        ]
        return rows + _measure_largest(Path(directory, "largest"))


def _compare_with_rdflib(links: int, directory: Path) -> Row:
    project, turtle = directory / "project.db", directory / "export.ttl"
    export(generate_taxonomy(links), turtle)
    save(generate_taxonomy(links), project)
    ours = _run_query(project, PATH_QUERY)
    peer = run_python("-c", PEER, turtle, PATH_QUERY)
    if sorted(ours.output.splitlines()) != sorted(peer.output.splitlines()):
        raise RuntimeError("ontobuild and rdflib gave different answers")
    work = f"SPARQL path query over {links:,} links, cold command"
    return Row(work, str(ours), f"rdflib: {peer}", f"{peer.seconds / ours.seconds:.0f}×")


def _measure_largest(directory: Path) -> list[Row]:
    directory.mkdir()
    project = directory / "project.db"
    link = save(generate_taxonomy(LARGEST), project).taxonomy.links[-1]
    steps = {
        f"SPARQL path query over {LARGEST:,} links, cold command": (PATH_QUERY,),
        "Then the evidence for one link": ("evidence", link.term, link.parent),
        "The same again": ("evidence", link.term, link.parent),
        "Then a count of all triples": ("SELECT (COUNT(*) AS ?count) { ?s ?p ?o }",),
    }
    return [Row(work, str(_run_query(project, *query))) for work, query in steps.items()]


def _run_query(project: Path, *query: str) -> Run:
    arguments = "sparql", *query, "-p", project, "--format", "csv"
    return run_ontobuild(*arguments, cache=project.parent / "cache")


if __name__ == "__main__":
    run_benchmarks(run_benchmark)
