"""Open a corpus, search services or both as one source of mentions."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

from threadpoolctl import threadpool_limits

from ontobuild.api.indexing import CorpusLike, open_index, to_corpus
from ontobuild.learning.vectors import Embed
from ontobuild.model.errors import InputError
from ontobuild.model.garbage_collection import pause_garbage_collection
from ontobuild.model.inputs import Search
from ontobuild.model.progress import Progress, ignore_progress
from ontobuild.sources.combined import CombinedSource
from ontobuild.sources.embeddings import load_embedder
from ontobuild.sources.protocol import Source
from ontobuild.sources.source_names import get_corpus_name

type SearchLike = Search | str | Sequence[str]
"""A `Search`, or the names of services to query at their public URLs."""


def to_search(search: SearchLike) -> Search:
    """Convert one or more service names to a `Search`."""
    if isinstance(search, Search):
        return search
    return Search((search,) if isinstance(search, str) else tuple(search))


@contextmanager
def open_source(
    corpus: CorpusLike | None,
    search: SearchLike | None = None,
    progress: Progress = ignore_progress,
) -> Iterator[Source]:
    """Yield one source over `corpus` and `search`. Only `search` causes search requests.

    Raises:
        InputError: Both are None, or one is invalid.
    """
    with ExitStack() as stack:
        sources: list[Source] = []
        # Services first, so that invalid options are reported before the corpus is indexed.
        if search is not None:
            # Imported lazily: requests and the extractor are slow to load.
            from ontobuild.sources.search.factory import open_search_sources

            sources += stack.enter_context(open_search_sources(to_search(search), progress))
        if corpus is not None:
            sources.append(stack.enter_context(open_index(to_corpus(corpus), progress)))
        if not sources:
            raise InputError(
                "There is no text to learn from. Name files with `corpus`, "
                "or a search service such as wikipedia with `search`."
            )
        yield sources[0] if len(sources) == 1 else CombinedSource(sources)


@contextmanager
def open_learning_inputs(
    corpus: CorpusLike | None, search: SearchLike | None, embeddings: bool, progress: Progress
) -> Iterator[tuple[Source, Embed | None]]:
    """Yield the source and, if `embeddings` is true, the sentence encoder."""
    embedder = load_embedder() if embeddings else None
    # BLAS threads busy-wait between small products, and make rounding depend on the core count.
    with (
        open_source(corpus, search, progress) as source,
        threadpool_limits(1, "blas"),
        pause_garbage_collection(),
    ):
        yield source, embedder


def list_source_names(
    corpus: CorpusLike | None, search: SearchLike | None = None
) -> tuple[str, ...]:
    """Return the sources' names for `Settings`, without parent directories or credentials."""
    paths = () if corpus is None else to_corpus(corpus).paths
    services = () if search is None else to_search(search).services
    return (*map(get_corpus_name, paths), *services)
