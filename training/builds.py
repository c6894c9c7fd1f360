"""The builds that the classifiers learn from: builds.tsv lists them."""

import csv
import json
import random
from collections.abc import Sequence
from pathlib import Path

import msgspec
from msgspec import Struct

from benchmarks.data.loaders import read_corpus_records
from benchmarks.data.store import DataStore
from ontobuild.learning.candidates.bootstrapping import Domain

BUILDS_PATH = Path(__file__).with_name("builds.tsv")


class BuildSpecification(Struct, frozen=True):
    """One row of builds.tsv."""

    corpus: str
    root: str
    seed: str
    wordnet_senses: str
    ontology: str
    root_id: str
    fold: str
    """The field of the root. A held-out model is trained without any build of its fold."""
    document_count: int = 0
    """Use only this many documents that mention the root, as a small corpus; 0 for all."""

    @property
    def domain(self) -> Domain:
        return Domain(self.root, [self.seed] if self.seed else [])


def read_builds(path: Path = BUILDS_PATH) -> list[BuildSpecification]:
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    return msgspec.convert(rows, list[BuildSpecification], strict=False)


def prepare_corpus(store: DataStore, build: BuildSpecification, directory: Path) -> Sequence[Path]:
    """Return the files of a build's corpus. A small corpus is written into `directory`."""
    if not build.document_count:
        return store.get_files(f"corpus/{build.corpus}")
    path = directory / f"{build.corpus}-{build.root}-{build.document_count}.jsonl"
    if not path.exists():
        cues = (f" {build.root}s such as ", f" {build.root}s, ", f" other {build.root}s")
        records = read_corpus_records(store, build.corpus)
        relevant = [record for record in records if any(cue in record["text"] for cue in cues)]
        drawn = random.Random(path.name).sample(relevant, min(build.document_count, len(relevant)))
        directory.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(f"{json.dumps(record)}\n" for record in drawn), encoding="utf-8")
    return [path]
