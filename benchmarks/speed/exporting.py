"""Export 100,000 links with evidence, beside filling and serialising an rdflib memory graph.

Both start from the same taxonomy in memory and write the same triples to a file. The time that
it takes to work those triples out counts against us and is taken off rdflib's.
"""

import time
from collections import deque
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed.row import Row, run_benchmarks
from benchmarks.speed.synthetic import generate_taxonomy
from ontobuild.api.conversions import to_rdflib
from ontobuild.api.exporting import export
from ontobuild.interchange.rdf.vocabulary import Vocabulary
from ontobuild.interchange.rdf.writer import generate_quads

LINKS = 100_000
# rdflib's two fastest writers; its Turtle writer alone takes minutes at this size.
SYNTAXES = {"N-Triples": ("nt", "nt"), "RDF/XML": ("rdf", "xml")}


def run_benchmark(data: Path) -> list[Row]:
    """Times are CPU seconds; both sides use one core."""
    taxonomy = generate_taxonomy(LINKS)
    quads = generate_quads(taxonomy, Vocabulary.SKOS)
    generation_seconds = _measure_cpu_seconds(lambda: deque(quads, maxlen=0))
    with TemporaryDirectory() as directory:
        ours = {
            name: _measure_cpu_seconds(partial(export, taxonomy, Path(directory, f"ours.{suffix}")))
            for name, (suffix, _) in SYNTAXES.items()
        }
        start = time.process_time()
        graph = to_rdflib(taxonomy)
        insertion_seconds = time.process_time() - start - generation_seconds
        rows = []
        for name, (_, syntax) in SYNTAXES.items():
            write = partial(graph.serialize, Path(directory, "peer"), syntax, encoding="utf-8")
            peer = insertion_seconds + _measure_cpu_seconds(write)
            work = f"Export {LINKS:,} links with evidence ({len(graph):,} triples) as {name}"
            ratio = f"{peer / ours[name]:.1f}×"
            rows.append(Row(work, f"{ours[name]:.1f} s", f"rdflib: {peer:.1f} s", ratio))
    return rows


def _measure_cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


if __name__ == "__main__":
    run_benchmarks(run_benchmark)
