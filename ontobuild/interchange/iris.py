"""The IRIs of a taxonomy's concepts. They depend on identifiers, never on labels."""

import re
from collections.abc import Iterable
from itertools import chain

from msgspec.structs import replace
from pyoxigraph import NamedNode

from ontobuild.model.errors import InputError
from ontobuild.model.identifiers import (
    encode_local_name,
    is_absolute,
    mint_identifier,
    percent_encode,
)
from ontobuild.model.taxonomy import Status, Taxonomy, Term

_NOT_IN_IRI = re.compile(r'[\x00-\x20<>"{}|^`\\]')


def get_identifier(term: Term) -> str:
    """Return the term's identifier, or the one that its label would mint."""
    return term.id or mint_identifier(term.label)


def get_root_name(taxonomy: Taxonomy) -> str:
    """Return the root's identifier, or its last segment if it is an IRI. A rename keeps it."""
    roots = (term for term in taxonomy.terms if term.label == taxonomy.root)
    identifier = get_identifier(next(roots, Term(taxonomy.root)))
    if is_absolute(identifier):
        return encode_local_name(re.split("[#/:]", identifier.rstrip("#/:"))[-1].replace("_", " "))
    return identifier


def get_base_iri(taxonomy: Taxonomy) -> str:
    """Return the namespace of local identifiers: the stored one, or a placeholder."""
    if base_iri := taxonomy.metadata.base_iri:
        return normalize_base_iri(base_iri)
    return f"https://example.org/taxonomy/{get_root_name(taxonomy)}#"


def make_iri(base_iri: str, identifier: str) -> str:
    """Return the IRI of a local or imported identifier.

    >>> make_iri("urn:zoo:", "big_cat"), make_iri("urn:zoo:", "https://example.org/c1")
    ('urn:zoo:big_cat', 'https://example.org/c1')
    """
    if is_absolute(identifier):
        return _NOT_IN_IRI.sub(percent_encode, identifier)
    return base_iri + identifier


def check_distinct_iris(taxonomy: Taxonomy, other_iris: Iterable[str] = ()) -> None:
    """Check that no local identifier expands to an imported concept's IRI or to `other_iris`.

    Raises:
        InputError: One does, since the base IRI is a namespace of the imported file.
    """
    base_iri, terms = get_base_iri(taxonomy), (*taxonomy.terms, *taxonomy.deprecated)
    local_terms = {
        base_iri + term.id: term
        for term in terms
        if not is_absolute(term.id) and term.status is not Status.VIRTUAL
    }
    for iri in chain((term.id for term in terms), other_iris):
        if iri in local_terms:
            raise InputError(
                f'"{local_terms[iri].label}" would have the IRI {iri}, which the imported file '
                "already uses. Set `base_iri` to another namespace."
            )


def normalize_base_iri(base_iri: str) -> str:
    """Return `base_iri` with a `#` appended if it has no separator at its end.

    Raises:
        InputError: `base_iri` is not an absolute IRI.
    """
    base = base_iri if base_iri.endswith(("#", "/", ":")) or "#" in base_iri else f"{base_iri}#"
    try:
        NamedNode(f"{base}term")
    except ValueError as error:
        raise InputError(
            f'"{base_iri}" is not an absolute IRI ({error}). '
            "Set `base_iri` to one such as https://example.org/zoo#."
        ) from error
    return base


def override_base_iri(taxonomy: Taxonomy, base_iri: str | None) -> Taxonomy:
    """Return the taxonomy with `base_iri` in its metadata, or unchanged if that is None."""
    if base_iri is None:
        return taxonomy
    metadata = replace(taxonomy.metadata, base_iri=normalize_base_iri(base_iri))
    return replace(taxonomy, metadata=metadata)
