"""Import Mondo as OBO beside pronto loading it, and ChEBI for its memory.

Each time is the best of several whole processes, start-up included. Ours includes saving.
"""

import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.data.loaders import read_ontology
from benchmarks.data.store import DataStore
from benchmarks.speed.process import run_ontobuild, run_python
from benchmarks.speed.row import Row, run_benchmarks
from ontobuild.filesystem import get_cache_directory

DATASETS = ("gold/ontologies/mondo", "gold/ontologies/chebi")
PEER = "pronto"
RUN_COUNT = 3
_PEER_PROGRAM = "import sys, pronto; pronto.Ontology(sys.argv[1])"
_OBO_ESCAPES = str.maketrans({character: f"\\{character}" for character in '\\"!{}'})


def run_benchmark(data: Path) -> list[Row]:
    """Times are wall-clock seconds."""
    peer_directory = get_cache_directory() / "peers" / PEER
    if not (peer_directory / PEER).exists():
        pip = ["uv", "pip", "install", "--quiet", "--python", sys.executable]
        subprocess.run([*pip, "--target", peer_directory, PEER], check=True)
    with TemporaryDirectory() as name:
        directory = Path(name)
        mondo, chebi = (_write_obo(DataStore(data), key, directory) for key in ("mondo", "chebi"))
        ours = min(
            run_ontobuild("import", mondo, "-p", directory / f"{number}.db", cache=directory)
            for number in range(RUN_COUNT)
        )
        peer = min(
            run_python("-Wignore", "-c", _PEER_PROGRAM, mondo, PYTHONPATH=str(peer_directory))
            for _ in range(RUN_COUNT)
        )
        large = run_ontobuild("import", chebi, "-p", directory / "chebi.db", cache=directory)
    ratio = f"{peer.seconds / ours.seconds:.1f}×"
    return [
        Row("Import Mondo as OBO, and save it", str(ours), f"pronto: {peer}", ratio),
        Row("Import ChEBI as OBO, and save it", str(large)),
    ]


def _write_obo(store: DataStore, name: str, directory: Path) -> Path:
    """Write the labels, exact synonyms and is-a links of the ontology `name`."""
    ontology, clauses = read_ontology(store, name), defaultdict(list)
    for concept, synonym in ontology.synonyms:
        clauses[concept].append(f'synonym: "{synonym.translate(_OBO_ESCAPES)}" EXACT []\n')
    for concept, parent in ontology.links:
        clauses[concept].append(f"is_a: {parent}\n")
    path = directory / f"{name}.obo"
    with path.open("w", encoding="utf-8") as file:
        file.write(f"format-version: 1.2\nontology: {name}\n")
        for concept, label in ontology.labels.items():
            file.write(f"\n[Term]\nid: {concept}\nname: {label.translate(_OBO_ESCAPES)}\n")
            file.writelines(clauses[concept])
    return path


if __name__ == "__main__":
    run_benchmarks(run_benchmark, datasets=DATASETS)
