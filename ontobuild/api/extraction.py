"""The is-a statements and the terminology of a text, before any taxonomy is learned from them."""

from collections.abc import Iterator

from ontobuild.api.indexing import CorpusLike, open_index, to_corpus
from ontobuild.extraction.document_extractor import (
    extract_document_definitions,
    extract_document_mentions,
)
from ontobuild.ingest.batching import batch_by_size
from ontobuild.ingest.chunks import read_corpus
from ontobuild.model.documents import Document, Origin
from ontobuild.model.errors import InputError
from ontobuild.model.mentions import Mention
from ontobuild.model.progress import Progress, ignore_progress
from ontobuild.model.terminology import Abbreviation, CandidateTerm, Definition

DEFAULT_TERM_LIMIT = 10_000


def extract(corpus: CorpusLike) -> Iterator[Mention]:
    """Yield every is-a statement of a corpus, document by document, without storing an index.

    Args:
        corpus: A file, directory, glob or URL, several of them, or a `Corpus`.

    Raises:
        InputError: A path does not exist, or no file has readable text.
    """
    for documents in _read_batches(corpus):
        yield from extract_document_mentions(documents)


def extract_from_text(text: str) -> list[Mention]:
    """Return every is-a statement in `text`. A line break ends a sentence.

    >>> [mention] = extract_from_text("Otters are carnivorous mammals.")
    >>> mention.terms[0].label, mention.parent.label
    ('otter', 'carnivorous mammal')
    """
    return extract_document_mentions([Document(text, Origin("text"))])


def extract_definitions(corpus: CorpusLike) -> Iterator[Definition]:
    """Yield every glossary entry and defining sentence of a corpus, without storing an index.

    Args:
        corpus: A file, directory, glob or URL, several of them, or a `Corpus`.

    Raises:
        InputError: A path does not exist, or no file has readable text.
    """
    for documents in _read_batches(corpus):
        yield from extract_document_definitions(documents)


def extract_abbreviations(
    corpus: CorpusLike, progress: Progress = ignore_progress
) -> list[Abbreviation]:
    """Index a corpus, and return its abbreviations.

    Args:
        corpus: A file, directory, glob or URL, several of them, or a `Corpus`.
        progress: Called with a task name, the amount done and the total.

    Returns:
        Each pair of short and long form once, most frequent first.

    Raises:
        OntobuildError: As for `index_corpus`.
    """
    with open_index(corpus, progress) as index:
        return index.get_abbreviations()


def extract_terms(
    corpus: CorpusLike, limit: int = DEFAULT_TERM_LIMIT, progress: Progress = ignore_progress
) -> list[CandidateTerm]:
    """Index a corpus, and return its candidate terms.

    Args:
        corpus: A file, directory, glob or URL, several of them, or a `Corpus`.
        limit: The maximum number of terms.
        progress: Called with a task name, the amount done and the total.

    Returns:
        The terms with their counts and contexts, highest score first.

    Raises:
        InputError: `limit` is less than 1.
        OntobuildError: As for `index_corpus`.
    """
    if limit < 1:
        raise InputError(f"`limit` must be 1 or more, not {limit}.")
    with open_index(corpus, progress) as index:
        return index.get_candidates(limit)


def _read_batches(corpus: CorpusLike) -> Iterator[list[Document]]:
    # Batching by size bounds memory even if long documents contain few cues.
    return batch_by_size(read_corpus(to_corpus(corpus)), lambda document: len(document.text))
