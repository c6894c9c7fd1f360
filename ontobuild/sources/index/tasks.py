"""Indexing tasks. Each converts a few MB of text into one segment, in any process."""

import pickle
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct
from xxhash import xxh3_128_hexdigest

from ontobuild.extraction import extractor
from ontobuild.extraction.document_extractor import extract_documents
from ontobuild.ingest import chunks
from ontobuild.ingest.diagnostics import Diagnostic
from ontobuild.ingest.discovery import discover_files
from ontobuild.ingest.files import InputFile
from ontobuild.model import documents, labels, mentions, terminology
from ontobuild.model.errors import InputError, ServiceError
from ontobuild.model.garbage_collection import pause_garbage_collection
from ontobuild.sources.index.directory import IndexDirectory
from ontobuild.sources.index.segments import ChunkEntry, SegmentWriter
from ontobuild.sources.index.serialization import compute_fingerprint
from ontobuild.sources.index.text_budget import compute_sample_fraction

VERSION = compute_fingerprint(
    chunks.VERSION,
    extractor.VERSION,
    [
        Path(module.__file__ or "").read_bytes()
        for module in (documents, labels, mentions, terminology)
    ],
)
"""Identifies the code that fills the index. Other versions' data is not reused."""

_JOB_OVERHEAD_BYTES = 1024
"""The amount of text that takes as long to process as opening a file."""
_MAX_SEGMENT_BYTES = 32 << 20
_MAX_EXPANSION_RATIO = 8


class FileJob(Struct, frozen=True):
    """A file that the worker opens and splits itself."""

    file_key: str
    file: InputFile
    is_remote: bool
    """The worker may be on another machine, where the same path can be a different file."""


class ChunkJob(Struct, frozen=True):
    """A chunk that the coordinating process split from a file."""

    entry: ChunkEntry
    pickled_chunk: bytes
    """Pickled, so that its size is known regardless of the file's compression."""


type Job = FileJob | ChunkJob
type _EntryAndChunk = tuple[ChunkEntry, chunks.Chunk | None]


class Task(Struct, frozen=True):
    """The jobs that produce one segment."""

    jobs: list[Job]
    text_field: str | None
    sample_rate: float
    version: str


class TaskResult(Struct, frozen=True):
    """The contents of a segment file, and the number of input bytes that it covers."""

    segment: bytes
    input_size: int


class SavedSegment(NamedTuple):
    """A `TaskResult` whose segment is on disk."""

    path: Path
    input_size: int


def enumerate_chunks(
    file_key: str, file: InputFile, text_field: str | None
) -> Iterator[_EntryAndChunk]:
    """Yield each chunk of `file` with an empty entry. A file without chunks yields one entry."""
    index, previous = 0, None
    for chunk in chunks.split_into_chunks(file, text_field):
        if previous:
            yield ChunkEntry(file_key, file.name, index, is_last=False), previous
            index += 1
        previous = chunk
    yield ChunkEntry(file_key, file.name, index, is_last=True), previous


def batch_jobs(
    jobs: Iterable[Job], min_size: int, text_field: str | None, sample_rate: float
) -> Iterator[Task]:
    """Group `jobs` into tasks of at least `min_size` bytes; the last may be smaller."""
    batch: list[Job] = []
    size = 0
    for job in jobs:
        batch.append(job)
        size += _estimate_size(job)
        if size >= min_size:
            yield Task(batch, text_field, sample_rate, VERSION)
            batch, size = [], 0
    if batch:
        yield Task(batch, text_field, sample_rate, VERSION)


def _estimate_size(job: Job) -> int:
    size = job.file.size if isinstance(job, FileJob) else len(job.pickled_chunk)
    return _JOB_OVERHEAD_BYTES + size


def run_task(task: Task) -> TaskResult:
    """Extract the records of the task's text and serialize them as a segment."""
    if task.version != VERSION:
        raise ServiceError(
            "A worker runs another release of ontobuild. Install the same release on every worker."
        )
    writer, entries, input_size = SegmentWriter(), [], 0
    # A compressed file can expand far beyond its size. Its remainder is resubmitted in chunks.
    size_limit = max(_MAX_SEGMENT_BYTES, _MAX_EXPANSION_RATIO * sum(map(_estimate_size, task.jobs)))
    for job in task.jobs:
        for entry, chunk in _load_chunks(job, task.text_field):
            if len(writer.records) > size_limit and isinstance(job, FileJob):
                break
            if chunk:
                _index_chunk(chunk, entry, task.sample_rate, writer)
                input_size += chunk.size
            entries.append(entry)
    return TaskResult(writer.serialize_segment(entries), input_size)


def save_segment(directory: IndexDirectory, result: TaskResult) -> SavedSegment:
    """Write the segment of `result`, named by its content hash."""
    path = directory.segments / xxh3_128_hexdigest(result.segment)
    with directory.create_file(path) as file:
        file.write(result.segment)
    return SavedSegment(path, result.input_size)


def _load_chunks(job: Job, text_field: str | None) -> Iterator[_EntryAndChunk]:
    if isinstance(job, ChunkJob):
        yield job.entry, pickle.loads(job.pickled_chunk)
        return
    file = job.file
    try:
        if job.is_remote and not file.url and discover_files([file.uri])[0].version != file.version:
            return
        yield from enumerate_chunks(job.file_key, file, text_field)
    except InputError:
        return  # The coordinating process retries the file, and reports a second failure.


def _index_chunk(
    chunk: chunks.Chunk, entry: ChunkEntry, sample_rate: float, writer: SegmentWriter
) -> None:
    diagnostics: list[Diagnostic] = []
    documents = list(chunk.parse_documents(diagnostics.append))
    entry.document_count = len(documents)
    entry.character_count = sum(len(document.text) for document in documents)
    entry.stored_size = chunk.size
    entry.sample_fraction = compute_sample_fraction(sample_rate, chunk.size, entry.character_count)
    entry.start = len(writer.records)
    entry.mention_count = _write_records(documents, entry.sample_fraction, writer)
    entry.stop = len(writer.records)
    entry.diagnostics = tuple(diagnostics)


# The records are freed on return, before the collector resumes and would scan them.
@pause_garbage_collection()
def _write_records(
    batch: list[documents.Document], sample_fraction: float, writer: SegmentWriter
) -> int:
    """Add the records of `batch` to `writer`, and return the number of mentions."""
    extraction = extract_documents(batch, sample_fraction)
    titles = filter(None, (document.origin.title for document in batch))
    writer.add_titles(title for title, _ in groupby(titles))
    writer.add_mentions(extraction.mentions)
    writer.add_definitions(extraction.definitions)
    writer.add_abbreviations(extraction.abbreviations)
    writer.add_term_counts(extraction.term_counts, extraction.passages)
    return len(extraction.mentions)
