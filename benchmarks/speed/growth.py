"""Index the Wikipedia corpus and ten times as much text, and build on both.

The nine further copies each respell some common syllables in their own way, so each brings new
words. At full size this takes several minutes and 6 GB of disk; `--scale 0.05` uses a twentieth
of each file.
"""

import argparse
import os
import sys
import time
from collections import defaultdict
from collections.abc import Sequence
from compression import zstd
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from unittest.mock import patch

from benchmarks.speed.indexing import decompress_file, measure_indexing
from benchmarks.speed.process import run_ontobuild
from benchmarks.speed.row import Row, run_benchmarks
from ontobuild.api.indexing import open_index
from ontobuild.model.labels import normalize_label
from ontobuild.sources.protocol import Query, Source

SYLLABLES = ("ist", "ent", "ter", "ian", "ard", "ell")
"""Found in many nouns and names, and in hardly any cue."""
INFIXES = "bdgkmnpvz"
ROOTS = ("animal", "plant", "person", "food", "disease", "city", "company", "band", "village")
SEEDS = {"disease": "malaria", "animal": "lion", "person": "Picasso"}


class LookupTiming(NamedTuple):
    """One batch of queries."""

    seconds: float
    mentions: int
    terms: list[str]

    def __str__(self) -> str:
        return f"{self.seconds:.3f} s for {self.mentions:,} mentions"


def run_benchmark(data: Path, scale: float = 1.0) -> list[Row]:
    """Compare each measurement on ten times the text with that on the original corpus."""
    with TemporaryDirectory() as directory:
        work_directory = Path(directory)
        corpora = work_directory / "text" / "original", work_directory / "text"
        _write_copies(data / "corpus" / "wikipedia", work_directory / "text", scale)
        caches = work_directory / "cache-once", work_directory / "cache-tenfold"
        small, large = map(measure_indexing, corpora, caches, strict=False)
        roots, unchanged, builds = [], [], defaultdict(list)
        for corpus, cache in zip(corpora, caches, strict=True):
            with patch.dict(os.environ, ONTOBUILD_CACHE=str(cache)), open_index(corpus) as source:
                roots.append(_time_lookup(source, [Query(root) for root in ROOTS]))
                # No copy keeps these words, so the answer is the same in both indexes.
                respelt = [t for t in roots[0].terms if any(part in t for part in SYLLABLES)]
                unchanged.append(
                    min(_time_lookup(source, _build_queries(respelt)) for _ in range(3))
                )
            for root, seed in SEEDS.items():
                options = "--seed", seed, "--corpus", corpus, "-p", f"{root}.db"
                run = run_ontobuild("build", root, *options, cache=cache, cwd=cache)
                builds[root].append(run)

    def make_row(work: str, scaled: object, baseline: object, ratio: float) -> Row:
        return Row(work, str(scaled), f"at {small.text_mb:,.0f} MB: {baseline}", f"{ratio:.1f}×")

    peaks = (f"{each.run.peak_mb:,.0f} MB" for each in (large, small))
    time_ratio = large.run.seconds / small.run.seconds
    memory_ratio = large.run.peak_mb / small.run.peak_mb
    small_term_count, large_term_count = (len(found.terms) for found in roots)
    return [
        make_row(f"Index {large.text_mb:,.0f} MB", large, small, time_ratio),
        make_row("Its peak memory, all processes", *peaks, memory_ratio),
        make_row(
            f"Distinct terms under {len(ROOTS)} roots",
            f"{large_term_count:,}",
            f"{small_term_count:,}",
            large_term_count / small_term_count,
        ),
        *(
            make_row(work, scaled, baseline, scaled.seconds / baseline.seconds)
            for work, (baseline, scaled) in [
                ("Look up terms that the added text lacks", unchanged),
                *((f"`build {root}`", runs) for root, runs in builds.items()),
            ]
        ),
    ]


def _write_copies(wikipedia: Path, directory: Path, scale: float) -> None:
    for file in sorted(wikipedia.iterdir()):
        whole = decompress_file(file)
        original = whole[: whole.rfind(b"\n", 0, int(len(whole) * scale)) + 1]
        for infix in ("", *INFIXES):
            text = original
            for syllable in SYLLABLES if infix else ():
                text = text.replace(syllable.encode(), _respell_syllable(syllable, infix).encode())
            path = directory / (infix or "original") / file.name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(zstd.compress(text, 1))


def _respell_syllable(syllable: str, infix: str) -> str:
    """As long as the syllable, so that every copy is the same size."""
    return syllable[0] + (infix if infix != syllable[1] else "f") + syllable[2]


def _build_queries(terms: Sequence[str]) -> list[Query]:
    return [query for term in terms for query in (Query(term), Query(terms=(term,)))]


def _time_lookup(source: Source, queries: Sequence[Query]) -> LookupTiming:
    start = time.perf_counter()
    mentions = source.mentions(queries)
    seconds = time.perf_counter() - start
    terms = {normalize_label(term.label) for mention in mentions for term in mention.terms}
    return LookupTiming(seconds, len(mentions), sorted(terms))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(add_help=False)
    parser.add_argument("--scale", type=float, default=1.0)
    options, sys.argv[1:] = parser.parse_known_args()
    run_benchmarks(partial(run_benchmark, scale=options.scale), datasets=["corpus/wikipedia"])
