"""Index the same articles in each format, and real Wikipedia markup and pages.

Times are those of the whole `ontobuild index` command. Rates count the prose that was extracted.
"""

import bz2
import gzip
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed.indexing import measure_indexing
from benchmarks.speed.row import Row, run_benchmarks
from ontobuild.ingest.chunks import read_corpus
from ontobuild.model.inputs import Corpus
from tests.support import documents

ARTICLES = 1000
PDF_ARTICLES = 300
DUMP_COPIES = 4
PAGE_COPIES = 100
CODECS = {".gz": gzip, ".bz2": bz2}


def run_benchmark(data: Path) -> list[Row]:
    """One row for each format, beside the rate for JSON Lines."""
    rows = []
    with TemporaryDirectory() as scratch:
        plain_rate = None
        for number, (description, files) in enumerate(_iterate_corpora(data)):
            directory = Path(scratch, str(number))
            directory.mkdir()
            for name, content in files.items():
                codec = CODECS.get(Path(name).suffix)
                (directory / name).write_bytes(codec.compress(content, 1) if codec else content)
            read = measure_indexing(directory, Path(scratch, "cache"))
            plain_rate = plain_rate or read.rate
            result = f"{read}, {read.run.cores:.1f} cores, {read.run.peak_mb:.0f} MB of memory"
            share = f"{read.rate / plain_rate:.2f} of JSON Lines"
            rows.append(
                Row(f"Index {description} ({read.text_mb:.0f} MB of prose)", result, ratio=share)
            )
    return rows


def _iterate_corpora(data: Path):
    corpus = read_corpus(Corpus((str(data / "corpus" / "wikipedia"),)))
    articles = [document.text.replace("\n", " ") for document in islice(corpus, ARTICLES)]
    for description, name, write in (
        ("one JSON Lines file", "a.jsonl", documents.build_json_lines),
        ("one hard-wrapped text file", "a.txt", documents.build_text),
        ("one Markdown file", "a.md", documents.build_markdown),
        ("one CSV file", "a.csv", documents.build_table),
        ("one Parquet file", "a.parquet", documents.build_parquet),
        ("one WARC file", "a.warc.gz", documents.build_warc),
    ):
        yield description, {name: write(articles)}

    pdf_articles = articles[:PDF_ARTICLES]
    yield "one long PDF", {"a.pdf": documents.build_pdf(pdf_articles)}
    for description, suffix, write in (
        ("PDFs", "pdf", documents.build_pdf),
        ("DOCX", "docx", documents.build_docx),
    ):
        starts = range(0, len(pdf_articles), 4)
        yield (
            f"{len(starts)} {description}",
            {f"{n}.{suffix}": write(pdf_articles[n : n + 4]) for n in starts},
        )

    formats = data / "formats"
    with bz2.open(formats / "enwiki-articles-shortened.xml.bz2") as file:
        header, first_tag, rest = file.read().partition(b"<page>")
    pages = first_tag + rest.rpartition(b"</mediawiki>")[0]
    yield "a Wikipedia XML dump", {"a.xml.bz2": header + pages * DUMP_COPIES + b"</mediawiki>"}

    saved = {path.name: path.read_bytes() for path in formats.glob("*.html")}
    copies = {f"{n}-{name}": page for name, page in saved.items() for n in range(PAGE_COPIES)}
    yield f"{len(copies)} saved Wikipedia pages", copies


if __name__ == "__main__":
    run_benchmarks(run_benchmark, datasets=["corpus/wikipedia", "formats"])
