"""Concepts that are no longer in use, and their replacements."""

from collections.abc import Iterable, Mapping, Sequence

from msgspec.structs import replace

from ontobuild.model.identifiers import is_absolute
from ontobuild.model.taxonomy import Status, Term


def deprecate_term(term: Term, replaced_by: str = "") -> Term:
    """Return what exports keep of a concept that was removed or merged: no text of the corpus."""
    return Term(
        term.label,
        named=term.named,
        id=term.id,
        qualifier=term.qualifier,
        status=Status.DEPRECATED,
        replaced_by=replaced_by,
    )


def follow_replacements(replacements: Mapping[str, str], identifier: str) -> str:
    """Return the last identifier of the chain of `replacements` that starts at `identifier`."""
    visited = set()
    while identifier in replacements and identifier not in visited:
        visited.add(identifier)
        identifier = replacements[identifier]
    return identifier


def collect_deprecated_terms(
    terms: Iterable[Term], deprecated: Sequence[Term], exported: Sequence[Term], base_iri: str
) -> tuple[Term, ...]:
    """Return `deprecated`, and those of `exported` that `terms` lacks, sorted by id.

    Each replacement is one of `terms`, or none, unless an imported ontology named it. A local
    identifier is omitted once the import has its IRI under `base_iri`.
    """
    if not deprecated and not exported:
        return ()
    current = {term.id for term in terms}
    by_id = {term.id: deprecate_term(term) for term in exported}
    by_id |= {term.id: term for term in deprecated}
    replacements = {term.id: term.replaced_by for term in deprecated if term.id not in current}

    def resolve_replacement(term: Term) -> Term:
        if is_absolute(term.id) and not term.curated:
            return term
        target = follow_replacements(replacements, term.id)
        return replace(term, replaced_by=target if target in current else "")

    def is_adopted(key: str) -> bool:
        return is_absolute(base_iri) and (base_iri + key in current or base_iri + key in by_id)

    keys = sorted(by_id.keys() - current)
    return tuple(resolve_replacement(by_id[key]) for key in keys if not is_adopted(key))
