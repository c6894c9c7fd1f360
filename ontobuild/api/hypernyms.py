"""Find the hypernyms of a term."""

from msgspec.structs import replace

from ontobuild.api.indexing import CorpusLike
from ontobuild.api.sources import SearchLike, open_source
from ontobuild.learning.afonin.hypernyms import Hypernyms, learn_hypernyms
from ontobuild.model.progress import Progress, ignore_progress
from ontobuild.sources.attestation import resolve_labels, validate_label


def find_hypernyms(
    term: str,
    corpus: CorpusLike | None = None,
    *,
    search: SearchLike | None = None,
    progress: Progress = ignore_progress,
) -> Hypernyms:
    """Find a term's hypernyms by Afonin's method.

    Args:
        term: A noun phrase, in any case and number.
        corpus: Files, directories, globs or URLs to read.
        search: Search services to query, instead of `corpus` or in addition.
        progress: Called with a stage name, the steps done and the total.

    Returns:
        The hypernyms in descending order of validity, with the components of each score.

    Raises:
        InputError: An argument is invalid, or there is no source.
        NothingLearnedError: No statement gives `term` a parent.
        ServiceError: A search service failed.
    """
    validate_label(term)
    with open_source(corpus, search, progress) as source:
        resolved = resolve_labels(source, [term])[term]
        hypernyms = learn_hypernyms(source, resolved.label, progress)
    return replace(hypernyms, term=resolved.display_label)
