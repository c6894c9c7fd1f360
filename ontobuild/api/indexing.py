"""Index a corpus, and query its index."""

import os
from collections.abc import Iterable
from contextlib import AbstractContextManager

from msgspec.structs import replace

from ontobuild.model.errors import InputError
from ontobuild.model.inputs import Corpus
from ontobuild.model.progress import Progress, ignore_progress
from ontobuild.sources.index.corpus_index import CorpusIndex, open_corpus_index
from ontobuild.sources.index.updater import IndexSummary, update_index

type CorpusLike = Corpus | str | os.PathLike[str] | Iterable[str | os.PathLike[str]]
"""A file, directory, glob or URL, several of them, or a `Corpus`."""


def to_corpus(corpus: CorpusLike) -> Corpus:
    """Convert a `corpus` argument to a validated `Corpus`."""
    if isinstance(corpus, Corpus):
        if corpus.jobs is not None and corpus.jobs < 1:
            raise InputError(f"`jobs` must be 1 or more, not {corpus.jobs}.")
        return replace(corpus, paths=to_corpus(corpus.paths).paths)
    paths = [corpus] if isinstance(corpus, str | os.PathLike) else corpus
    return Corpus(tuple(os.fspath(path) for path in paths))


def index_corpus(corpus: CorpusLike, progress: Progress = ignore_progress) -> IndexSummary:
    """Index the new and modified files of a corpus, and verify the stored data of the others.

    Args:
        corpus: A file, directory, glob or URL, several of them, or a `Corpus`.
        progress: Called with a task name, the amount done and the total.

    Returns:
        The size of the index, and the number of files that were read.

    Raises:
        InputError: A path does not exist, or no file has readable text.
        ServiceError: The Dask cluster is unreachable or fails.
        OntobuildError: The cache directory is not writable, or the disk is full.
    """
    return update_index(to_corpus(corpus), progress)


def open_index(
    corpus: CorpusLike, progress: Progress = ignore_progress
) -> AbstractContextManager[CorpusIndex]:
    """Update the index of a corpus, and open it for queries.

    Args:
        corpus: A file, directory, glob or URL, several of them, or a `Corpus`.
        progress: Called with a task name, the amount done and the total.

    Returns:
        A context manager for the index. Later changes to the files do not affect it.

    Raises:
        OntobuildError: As for `index_corpus`.
    """
    return open_corpus_index(to_corpus(corpus), progress)
