"""Decide whether a taxonomy in Neo4j is an earlier version of the one being pushed."""

from ontobuild.model.errors import ProjectError
from ontobuild.model.labels import normalize_label
from ontobuild.model.taxonomy import Taxonomy
from ontobuild.storage.neo4j.snapshot import Snapshot

_CONFLICT_ADVICE = "Set `name` to another name, or pass `overwrite=True` to replace it."


class OtherProjectError(ProjectError):
    """A name in Neo4j holds the taxonomy of another project."""

    def __init__(self, name: str, advice: str = _CONFLICT_ADVICE) -> None:
        super().__init__(f"In Neo4j, {name!r} holds another project's taxonomy. {advice}")


class OtherRootError(ProjectError):
    """A name in Neo4j holds the taxonomy of another root."""

    def __init__(self, name: str, stored_root: str, root: str) -> None:
        super().__init__(
            f"In Neo4j, {name!r} is a taxonomy of {stored_root!r}, not of {root!r}. "
            f"{_CONFLICT_ADVICE}"
        )


def has_same_root(old: Taxonomy, new: Taxonomy) -> bool:
    """Return whether both roots have the same label or the same identifier."""
    if normalize_label(old.root) == normalize_label(new.root):
        return True
    return _get_root_id(old) == _get_root_id(new)


def is_same_project(previous: Snapshot, taxonomy: Taxonomy, project_id: str | None) -> bool:
    """Return whether `taxonomy` is a later version of the one in `previous`.

    Project ids decide if both sides have one. A `Taxonomy` object has none, nor has a graph
    written by release 0.1.0; then the two must share half of the smaller one's evidence
    sentences, which identify a corpus, or of its terms if either has no evidence.
    """
    if project_id and previous.project_id:
        return project_id == previous.project_id or taxonomy == previous.taxonomy
    old, new = _collect_sentences(previous.taxonomy), _collect_sentences(taxonomy)
    if not (old and new):
        old, new = _collect_identifiers(previous.taxonomy), _collect_identifiers(taxonomy)
    return 2 * len(old & new) >= min(len(old), len(new))


def _collect_sentences(taxonomy: Taxonomy) -> set[str]:
    return {evidence.sentence for link in taxonomy.links for evidence in link.evidence}


def _collect_identifiers(taxonomy: Taxonomy) -> set[str]:
    """Return the identifiers of all terms but the root, which any two candidates share."""
    return {term.id for term in taxonomy.terms if term.label != taxonomy.root}


def _get_root_id(taxonomy: Taxonomy) -> str:
    return next(term.id for term in taxonomy.terms if term.label == taxonomy.root)
