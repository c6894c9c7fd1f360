"""Builds segments for the files, and chunks of files, that no stored segment covers."""

import math
import pickle
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, closing

from ontobuild.ingest.diagnostics import Diagnostic, ReportDiagnostic
from ontobuild.ingest.files import InputFile
from ontobuild.ingest.limits import MB
from ontobuild.model.errors import InputError
from ontobuild.model.inputs import Corpus
from ontobuild.model.progress import Progress
from ontobuild.sources.index.cluster import open_cluster_pool
from ontobuild.sources.index.directory import IndexDirectory
from ontobuild.sources.index.segments import ChunkEntry, Segment, StoredChunk, open_segments
from ontobuild.sources.index.tasks import ChunkJob, FileJob, Job, batch_jobs, enumerate_chunks
from ontobuild.sources.index.text_budget import compute_sample_fraction
from ontobuild.sources.index.workers import WorkerPool, open_local_pool

_MIN_TASK_BYTES = MB // 4
"""Indexing this much text takes about as long as starting a worker process."""
_MAX_TASK_BYTES = 3 * MB
_MAX_LOCAL_FILE_JOB_BYTES = MB // 4
_MAX_REMOTE_FILE_JOB_BYTES = 256 * MB


class SegmentBuilder:
    """Tracks which chunks of `files`, indexed by file key, are stored, and builds the rest."""

    def __init__(
        self,
        directory: IndexDirectory,
        corpus: Corpus,
        files: Mapping[str, InputFile],
        sample_rate: float,
        progress: Progress,
    ) -> None:
        self._directory, self._corpus, self._sample_rate = directory, corpus, sample_rate
        self._files, self._progress = files, progress
        self._pending_files = dict(files)
        self._partial_files: dict[str, dict[int, StoredChunk]] = {}
        self._chunk_counts: dict[str, int] = {}
        self._complete_files: dict[str, tuple[StoredChunk, ...]] = {}
        self._processed_bytes = self._total_bytes = 0
        for segment in open_segments(directory.segments):
            self._register_segment(segment)

    def get_complete_files(self) -> dict[str, tuple[StoredChunk, ...]]:
        """Return the chunks of each fully stored file, by file key, in corpus order."""
        complete = self._complete_files
        return {key: complete[key] for key in self._files if key in complete}

    def build_missing_segments(self, report: ReportDiagnostic) -> int:
        """Index the pending files, `report` the unreadable ones, and return the number read."""
        pending_count = len(self._pending_files)
        if not pending_count:
            return 0
        self._total_bytes = sum(file.size for file in self._pending_files.values())
        self._advance_progress(0)
        errors: dict[str, str] = {}
        with self._open_pool() as pool:
            # Splitting a large file here parallelizes it. On a cluster this machine's network
            # would be the bottleneck, so workers get whole files when there are enough of them.
            max_file_size = _MAX_LOCAL_FILE_JOB_BYTES
            if pool.is_remote:
                half_share = self._total_bytes // (2 * pool.worker_count)
                max_file_size = max(min(half_share, _MAX_REMOTE_FILE_JOB_BYTES), max_file_size)
            self._run_jobs(pool, self._generate_jobs(pool, max_file_size, errors))
            # The second pass submits, in chunks, whatever the workers could not finish.
            self._run_jobs(pool, self._generate_jobs(pool, 0, errors))
        for key, file in self._pending_files.items():
            report(Diagnostic(file.name, errors.get(key, "it changed while it was read.")))
        return pending_count - len(self._pending_files)

    def _open_pool(self) -> AbstractContextManager[WorkerPool]:
        if self._corpus.scheduler:
            return open_cluster_pool(self._corpus.scheduler, self._directory)
        return open_local_pool(self._corpus.jobs, self._directory)

    def _generate_jobs(
        self, pool: WorkerPool, max_file_size: int, errors: dict[str, str]
    ) -> Iterator[Job]:
        for key, file in list(self._pending_files.items()):
            if 0 < file.size <= max_file_size and key not in self._partial_files:
                yield FileJob(key, file, pool.is_remote)
            elif key not in errors:
                try:
                    yield from self._generate_chunk_jobs(key, file)
                except InputError as error:
                    errors[key] = str(error)

    def _generate_chunk_jobs(self, key: str, file: InputFile) -> Iterator[Job]:
        stored_indexes = set(self._partial_files.get(key, ()))
        for entry, chunk in enumerate_chunks(key, file, self._corpus.text_field):
            if entry.chunk_index not in stored_indexes:
                yield ChunkJob(entry, pickle.dumps(chunk))
            elif chunk:
                self._advance_progress(chunk.size)

    def _run_jobs(self, pool: WorkerPool, jobs: Iterator[Job]) -> None:
        task_size = self._total_bytes // (4 * pool.worker_count)
        task_size = min(max(task_size, _MIN_TASK_BYTES), _MAX_TASK_BYTES)
        tasks = batch_jobs(jobs, task_size, self._corpus.text_field, self._sample_rate)
        with closing(pool.run_tasks(tasks)) as saved_segments:
            for path, input_size in saved_segments:
                self._register_segment(Segment(path))
                self._advance_progress(input_size)

    def _register_segment(self, segment: Segment) -> None:
        for entry in segment.footer.chunks:
            if (key := entry.file_key) not in self._pending_files or not self._is_reusable(entry):
                continue
            stored = self._partial_files.setdefault(key, {})
            stored[entry.chunk_index] = segment, entry
            if entry.is_last:
                self._chunk_counts[key] = entry.chunk_index + 1
            if len(stored) == self._chunk_counts.get(key):
                self._complete_files[key] = tuple(stored[index] for index in sorted(stored))
                del self._pending_files[key], self._partial_files[key], self._chunk_counts[key]

    def _is_reusable(self, entry: ChunkEntry) -> bool:
        """A chunk that was sampled for a corpus of another size has other term counts."""
        return not entry.character_count or entry.sample_fraction == compute_sample_fraction(
            self._sample_rate, entry.stored_size, entry.character_count
        )

    def _advance_progress(self, byte_count: int) -> None:
        self._processed_bytes = min(self._processed_bytes + byte_count, self._total_bytes)
        processed, total = math.ceil(self._processed_bytes / MB), math.ceil(self._total_bytes / MB)
        self._progress("Indexing (MB)", processed, total or None)
