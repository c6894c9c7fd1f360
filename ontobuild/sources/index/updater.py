"""Brings a corpus's index up to date with its files, and repairs it when it is corrupt."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from operator import attrgetter
from pathlib import Path

from msgspec import Struct

from ontobuild.ingest.diagnostics import DiagnosticCollector
from ontobuild.ingest.discovery import discover_files
from ontobuild.ingest.files import InputFile
from ontobuild.model.inputs import Corpus
from ontobuild.model.progress import Progress
from ontobuild.sources.index.corpus_table import CorpusTable, write_corpus_table
from ontobuild.sources.index.directory import IndexDirectory, get_index_directory
from ontobuild.sources.index.registry import collect_garbage, register_corpus
from ontobuild.sources.index.segment_builder import SegmentBuilder
from ontobuild.sources.index.segments import Segment, open_segments
from ontobuild.sources.index.serialization import CorruptIndexError, compute_fingerprint
from ontobuild.sources.index.tasks import VERSION
from ontobuild.sources.index.text_budget import compute_sample_rate

logger = logging.getLogger(__name__)

_MAX_REPAIR_ATTEMPTS = 3


class IndexSummary(Struct, frozen=True):
    """The size of an index."""

    files: int
    files_read: int
    """The files that were new or modified. The stored data of the others was reused."""
    documents: int
    characters: int
    mentions: int


class IndexUpdater:
    """Maintains the index of a snapshot of `corpus`: its files at construction time."""

    def __init__(self, directory: IndexDirectory, corpus: Corpus, progress: Progress) -> None:
        self.directory, self._corpus, self._progress = directory, corpus, progress
        self._diagnostics = DiagnosticCollector()
        files = sorted(discover_files(corpus.paths, self._diagnostics), key=attrgetter("name"))
        self._files = {_compute_file_key(file, corpus.text_field): file for file in files}
        self._sample_rate = compute_sample_rate(sum(file.size for file in self._files.values()))
        self._table_path = self._get_table_path(self._files)
        self.read_file_count = 0
        self.has_written = False

    def open_table(self, *, verify: bool) -> CorpusTable:
        """Return the up-to-date table. With `verify`, check every checksum first."""
        try:
            path = self._ensure_table()
            if verify:
                self._verify_checksums(path)
            return self._open_and_report(path)
        except CorruptIndexError:
            return self.repair_table()

    def repair_table(self) -> CorpusTable:
        """Rebuild the corrupt segments and the table, and return the new table."""
        logger.warning("The index is corrupt. Rebuilding the affected files.")
        with self.directory.acquire_corpus_lock(self._table_path.name):
            # Files can also disappear during the repair, if the cache is being deleted.
            for _ in range(_MAX_REPAIR_ATTEMPTS - 1):
                with suppress(CorruptIndexError):
                    return self._rebuild_table()
            return self._rebuild_table()

    def _rebuild_table(self) -> CorpusTable:
        for segment in open_segments(self.directory.segments):
            if any(chunk.file_key in self._files for chunk in segment.footer.chunks):
                try:
                    segment.verify_checksums()
                except CorruptIndexError:
                    segment.path.unlink(missing_ok=True)
        return self._open_and_report(self._build_table(overwrite=True))

    def _open_and_report(self, path: Path) -> CorpusTable:
        table = CorpusTable(path)
        diagnostics, self._diagnostics = self._diagnostics, DiagnosticCollector()
        for diagnostic in table.manifest.diagnostics:
            diagnostics(diagnostic)
        if not table.manifest.document_count:
            table.close()
        diagnostics.log_or_raise(table.manifest.document_count)
        return table

    def _ensure_table(self) -> Path:
        if not self._table_path.exists():
            with self.directory.acquire_corpus_lock(self._table_path.name):
                if not self._table_path.exists():
                    return self._build_table(overwrite=False)
        return self._table_path

    def _build_table(self, *, overwrite: bool) -> Path:
        self.has_written = True
        register_corpus(self.directory, self._corpus, self._files, self._table_path.name)
        builder = SegmentBuilder(
            self.directory, self._corpus, self._files, self._sample_rate, self._progress
        )
        self.read_file_count += builder.build_missing_segments(self._diagnostics)
        stored = builder.get_complete_files()
        # An unreadable file is omitted from the table's name, so that the next run retries it.
        path = self._get_table_path({key: self._files[key] for key in stored})
        if path != self._table_path:
            register_corpus(self.directory, self._corpus, self._files, path.name)
        if overwrite or not path.exists():
            files = [(self._files[key], chunks) for key, chunks in stored.items()]
            write_corpus_table(self.directory, path, files, self._progress)
        return path

    def _verify_checksums(self, path: Path) -> None:
        with closing(CorpusTable(path)) as table:
            table.postings.verify_checksums()
            for name in table.manifest.segment_names:
                Segment(self.directory.segments / name).verify_checksums()

    def _get_table_path(self, files: Mapping[str, InputFile]) -> Path:
        file_names = [file.name for file in files.values()]
        return self.directory.tables / compute_fingerprint(
            list(files), file_names, self._sample_rate
        )


@contextmanager
def open_updater(corpus: Corpus, progress: Progress) -> Iterator[IndexUpdater]:
    """Yield an updater under the shared lock, and collect garbage afterwards if it wrote."""
    directory = get_index_directory()
    updater = IndexUpdater(directory, corpus, progress)
    with directory.acquire_shared_lock():
        yield updater
    if updater.has_written:
        collect_garbage(directory)


def update_index(corpus: Corpus, progress: Progress) -> IndexSummary:
    """Index the new and modified files of `corpus`, and verify the stored data of the others."""
    with (
        open_updater(corpus, progress) as updater,
        closing(updater.open_table(verify=True)) as table,
    ):
        return IndexSummary(
            files=table.manifest.file_count,
            files_read=updater.read_file_count,
            documents=table.manifest.document_count,
            characters=table.manifest.character_count,
            mentions=table.manifest.mention_count,
        )


def _compute_file_key(file: InputFile, text_field: str | None) -> str:
    # The base name selects the reader, and a symbolic link's may differ from its target's.
    base_name = file.name.rpartition("/")[2]
    return compute_fingerprint(VERSION, text_field, file.uri, file.version, base_name)
