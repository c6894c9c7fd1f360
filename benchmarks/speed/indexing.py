"""Index the Wikipedia corpus beside scispaCy, then again, as one large file and as small files.

Our times are those of the whole command. The peer reads a sample of the same articles, in one
process for each core. It needs micromamba, and is installed at the first run.
"""

import json
import os
import shutil
import subprocess
from compression import zstd
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import loky

from benchmarks.speed.process import Run, run_ontobuild
from benchmarks.speed.row import Row, run_benchmarks
from ontobuild.filesystem import get_cache_directory
from ontobuild.ingest.chunks import read_corpus
from ontobuild.model.inputs import Corpus

PEER = "scispacy==0.6.2"
PEER_SAMPLES = {"all": 500_000, "cue": 3_000_000}
"""Characters for each core."""
SMALL_FILE_COUNT = 100_000


class IndexingRun(NamedTuple):
    """One `ontobuild index` command, and what it read."""

    run: Run
    text_mb: float
    files: int
    mentions: int

    def __str__(self) -> str:
        return f"{self.run.seconds:.1f} s, {self.rate:.1f} MB/s"

    @property
    def rate(self) -> float:
        """MB of text a second."""
        return self.text_mb / self.run.seconds


def measure_indexing(corpus: Path, cache: Path) -> IndexingRun:
    """Run `ontobuild index` on `corpus`, and return its usage and summary."""
    run = run_ontobuild("index", corpus, "--json", cache=cache)
    summary = json.loads(run.output)
    return IndexingRun(run, summary["characters"] / 1e6, summary["files"], summary["mentions"])


def decompress_file(file: Path) -> bytes:
    """Return the JSON Lines of one corpus file."""
    with zstd.open(file) as stream:
        return stream.read()


def run_benchmark(data: Path) -> list[Row]:
    """Every row starts from an empty cache, but for those that say "again"."""
    with TemporaryDirectory() as directory:
        work_directory = Path(directory)
        corpus = work_directory / "wikipedia"
        corpus.mkdir()
        originals = sorted((data / "corpus" / "wikipedia").iterdir())
        files = [shutil.copyfile(file, corpus / file.name) for file in originals]
        return [
            *_measure_corpus(corpus, files, work_directory),
            _measure_large_file(files, work_directory),
            *_measure_small_files(files, work_directory),
        ]


def _measure_corpus(corpus: Path, files: list[Path], work_directory: Path) -> list[Row]:
    first = measure_indexing(corpus, work_directory / "cache")
    size = sum(path.stat().st_size for path in (work_directory / "cache").rglob("*"))
    unchanged = measure_indexing(corpus, work_directory / "cache")
    with max(files, key=lambda file: file.stat().st_size).open("ab") as largest:
        largest.write(zstd.compress(b'{"text": "We saw animals such as okapis."}\n'))
    changed = measure_indexing(corpus, work_directory / "cache")
    rate = first.rate
    full_rate, cue_rate = (
        _measure_peer_throughput(files, sentences, work_directory) for sentences in PEER_SAMPLES
    )
    work = f"Index {first.text_mb:,.0f} MB of Wikipedia"
    ratio = f"{changed.run.seconds / first.run.seconds:.2f}"
    return [
        Row(work, str(first), f"scispaCy: {full_rate:.2f} MB/s", f"{rate / full_rate:.1f}×"),
        Row(work, str(first), f"on cue sentences: {cue_rate:.2f} MB/s", f"{rate / cue_rate:.1f}×"),
        Row("Its peak memory, all processes", f"{first.run.peak_mb:,.0f} MB"),
        Row("Its index", f"{first.mentions:,} mentions, {size / 1e6:,.0f} MB"),
        Row("Index again, nothing changed", f"{unchanged.run.seconds:.1f} s"),
        Row(
            f"Index again, the largest of {len(files)} files changed",
            f"{changed.run.seconds:.1f} s",
            f"the first indexing: {first.run.seconds:.1f} s",
            ratio,
        ),
    ]


def _measure_large_file(files: list[Path], work_directory: Path) -> Row:
    large = work_directory / "large.jsonl"
    large.write_bytes(b"".join(map(decompress_file, files[:3])))
    read = measure_indexing(large, work_directory / "cache-large")
    cores = f"{read.run.cores:.1f} of {loky.cpu_count()} cores busy"
    return Row(f"Index one file of {read.text_mb:,.0f} MB", f"{read}, {cores}")


def _measure_small_files(files: list[Path], work_directory: Path) -> list[Row]:
    documents = read_corpus(Corpus(tuple(map(str, files))))
    lines = (line for document in documents for line in document.text.splitlines())
    for number, paragraph in enumerate(
        islice((x for x in lines if len(x) > 200), SMALL_FILE_COUNT)
    ):
        path = work_directory / "small" / str(number // 1000) / f"{number}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(paragraph, encoding="utf-8")
    first, again = (
        measure_indexing(work_directory / "small", work_directory / "cache-small") for _ in range(2)
    )
    ours = f"{first}, {first.run.peak_mb:,.0f} MB"
    return [
        Row(f"Index {first.files:,} files of one paragraph", ours),
        Row("Index them again, nothing changed", f"{again.run.seconds:.1f} s"),
    ]


def _measure_peer_throughput(files: list[Path], sentences: str, work_directory: Path) -> float:
    """Return the peer's throughput in MB/s, summed over one process for each core."""
    python, script = _install_peer(), Path(__file__).with_name("scispacy_peer.py")
    documents = chain.from_iterable(
        zip(*(read_corpus(Corpus((str(file),))) for file in files), strict=False)
    )
    sizes = {}
    for core in range(loky.cpu_count()):
        texts, size = [], 0
        while size < PEER_SAMPLES[sentences]:
            texts.append(next(documents).text)
            size += len(texts[-1])
        sample = work_directory / f"sample-{core}.json"
        sample.write_text(json.dumps(texts))
        sizes[sample] = size
    one_thread = {**os.environ, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    runs = {
        subprocess.Popen(
            [python, "-P", script, sample, sentences], stdout=subprocess.PIPE, env=one_thread
        ): size
        for sample, size in sizes.items()
    }
    return sum(size / 1e6 / float(run.communicate()[0]) for run, size in runs.items())


def _install_peer() -> Path:
    prefix = get_cache_directory() / "peers" / PEER.replace("==", "-")
    python = prefix / "bin" / "python"
    if not any(prefix.glob("lib/*/site-packages/scispacy")):
        conda = ["micromamba", "create", "-qy", "-p", prefix, "-c", "conda-forge"]
        subprocess.run([*conda, "python=3.11", "spacy-model-en_core_web_sm", "click"], check=True)
        # The detector needs only spaCy; scispaCy's other requirements serve its entity linker.
        pip = ["uv", "pip", "install", "--quiet", "--python", python, "--no-deps"]
        subprocess.run([*pip, PEER], check=True)
    return python


if __name__ == "__main__":
    run_benchmarks(run_benchmark, datasets=["corpus/wikipedia"])
