"""Score how likely it is that one term is a kind of another."""

from collections.abc import Iterable
from os import PathLike
from os.path import expanduser

from msgspec import Struct
from msgspec.structs import replace

from ontobuild.api.indexing import CorpusLike
from ontobuild.api.sources import SearchLike, open_learning_inputs
from ontobuild.interchange.tables.pair_lists import read_pairs
from ontobuild.learning.afonin.termness import Termness
from ontobuild.learning.afonin.validity import Validity, measure_pair
from ontobuild.learning.checking import check_links
from ontobuild.learning.context import LearningContext
from ontobuild.model.progress import Progress, ignore_progress
from ontobuild.model.taxonomy import Evidence, Link
from ontobuild.sources.attestation import resolve_labels, validate_pair, zero_unattested_links


class Check(Struct, frozen=True):
    """The confidence in one pair, with the measures of Afonin's method."""

    term: str
    parent: str
    confidence: float
    weight: int
    """The number of distinct sentences that state the pair."""
    inferred: str
    """The reason for the confidence, when no sentence states the pair."""
    validity: Validity
    termness: Termness
    """The termness of `parent`."""
    evidence: tuple[Evidence, ...]


def check(
    term: str,
    parent: str,
    corpus: CorpusLike | None = None,
    *,
    search: SearchLike | None = None,
    embeddings: bool = True,
    progress: Progress = ignore_progress,
) -> Check:
    """Score how likely it is that `term` is a kind of `parent`.

    Args:
        term: The hyponym, in any case and number.
        parent: The hypernym, likewise.
        corpus: Files, directories, globs or URLs to read.
        search: Search services to query, instead of `corpus` or in addition.
        embeddings: Whether to use the sentence encoder, which is downloaded on first use.
        progress: Called with a stage name, the steps done and the total.

    Returns:
        The scores and the evidence. If no is-a statement in the text has `term` or `parent`,
        the confidence is 0 and `inferred` says so.

    Raises:
        InputError: An argument is invalid, or there is no source.
        ServiceError: A search service or the model download failed.
    """
    pair = validate_pair((term, parent))
    with open_learning_inputs(corpus, search, embeddings, progress) as (source, embed):
        resolved = resolve_labels(source, pair)
        labels = resolved[term].label, resolved[parent].label
        measures = measure_pair(source, *labels)
        links = check_links(LearningContext(source, embed), [labels])
        (link,) = zero_unattested_links(source, links, resolved.values())
    return Check(
        resolved[term].display_label,
        resolved[parent].display_label,
        link.confidence,
        link.weight,
        link.inferred,
        measures.validity,
        measures.termness,
        link.evidence,
    )


def check_pairs(
    pairs: Iterable[tuple[str, str]] | str | PathLike[str],
    corpus: CorpusLike | None = None,
    *,
    search: SearchLike | None = None,
    embeddings: bool = True,
    progress: Progress = ignore_progress,
) -> list[Link]:
    """Score many pairs, as `check` scores one.

    Args:
        pairs: (term, parent) tuples, or the path of a table with those columns.
        corpus: Files, directories, globs or URLs to read.
        search: Search services to query, instead of `corpus` or in addition.
        embeddings: Whether to use the sentence encoder, which is downloaded on first use.
        progress: Called with a stage name, the steps done and the total.

    Returns:
        One link per pair, in the order and spelling of the input.

    Raises:
        InputError: A pair or the table is invalid, or there is no source.
        ServiceError: A search service or the model download failed.
    """
    if isinstance(pairs, str | PathLike):
        pairs = read_pairs(expanduser(pairs))  # noqa: PTH111 (Path raises on "~draft.csv")
    typed_pairs = [validate_pair(pair) for pair in pairs]
    with open_learning_inputs(corpus, search, embeddings, progress) as (source, embed):
        resolved = resolve_labels(source, (label for pair in typed_pairs for label in pair))
        labels = [(resolved[term].label, resolved[parent].label) for term, parent in typed_pairs]
        links = check_links(LearningContext(source, embed), labels) if labels else []
        links = zero_unattested_links(source, links, resolved.values())
    return [
        replace(link, term=term, parent=parent)
        for link, (term, parent) in zip(links, typed_pairs, strict=True)
    ]
