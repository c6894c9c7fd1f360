"""List the roots that a corpus supports."""

from ontobuild.api.indexing import CorpusLike
from ontobuild.api.sources import open_learning_inputs
from ontobuild.learning.context import LearningContext
from ontobuild.learning.discovery.roots import DiscoveredRoot, find_roots
from ontobuild.model.errors import InputError
from ontobuild.model.progress import Progress, ignore_progress


def discover_roots(
    corpus: CorpusLike,
    *,
    limit: int = 20,
    embeddings: bool = True,
    progress: Progress = ignore_progress,
) -> list[DiscoveredRoot]:
    """List the concepts that are worth giving to `build` as a root.

    Args:
        corpus: Files, directories, globs or URLs to read.
        limit: The maximum number of roots.
        embeddings: Whether to use the sentence encoder, which ranks general words lower.
        progress: Called with a stage name, the steps done and the total.

    Returns:
        The roots, best first. The list is empty if the text names three kinds of nothing.

    Raises:
        InputError: `corpus` cannot be read, or `limit` is less than 1.
        ServiceError: The model download failed.
    """
    if limit < 1:
        raise InputError(f"`limit` must be at least 1, not {limit}.")
    with open_learning_inputs(corpus, None, embeddings, progress) as (source, embed):
        return find_roots(LearningContext(source, embed, progress=progress), limit)
