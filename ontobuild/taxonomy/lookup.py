"""Resolve a typed label to a term."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from ontobuild.model.errors import InputError, UnknownTermError
from ontobuild.model.identifiers import OBO_NAMESPACE, is_absolute
from ontobuild.model.labels import get_identity_key, normalize_label
from ontobuild.model.taxonomy import Taxonomy, Term

type LabelIndex = dict[str, list[Term]]
"""The terms that have each key as a label, an alternative label or an IRI."""

_MAX_TERMS_NAMED = 5
_OBO_ID = re.compile(r"([A-Za-z]\w*)[:_](\w+)")


def index_labels_by_key(taxonomy: Taxonomy) -> LabelIndex:
    """Index the terms of a taxonomy."""
    return index_terms(taxonomy.terms)


def index_terms(terms: Iterable[Term]) -> LabelIndex:
    """Index `terms` by the keys of their names."""
    index = defaultdict(list)
    for term in terms:
        for key in set(map(normalize_label, _list_names(term))):
            index[key].append(term)
    return dict(index)


def list_denoted_iris(typed: str) -> list[str]:
    """Return the IRIs that `typed` may stand for: itself, and its expansion as an OBO id.

    >>> list_denoted_iris("CL_0000540"), list_denoted_iris("neuron")
    (['http://purl.obolibrary.org/obo/CL_0000540'], [])
    """
    typed = typed.strip()
    obo_id = _OBO_ID.fullmatch(typed)
    expansions = [f"{OBO_NAMESPACE}{obo_id[1]}_{obo_id[2]}"] if obo_id else []
    return [typed] * is_absolute(typed) + expansions


def iter_lookup_keys(typed: str) -> Iterator[str]:
    """Yield the keys of `typed`, its IRIs and its singular. Only the last loads the lexicon."""
    typed = " ".join(typed.split())
    yield from dict.fromkeys(map(normalize_label, (typed, *list_denoted_iris(typed))))
    from ontobuild.extraction.inflection import singularize_label

    yield normalize_label(singularize_label(typed.lower()))


def is_same_name(typed: str, name: str) -> bool:
    """Return whether `typed` spells `name`. Capitals in a symbol count, if `typed` has any.

    >>> is_same_name("dna", "DNA"), is_same_name("LION", "lion"), is_same_name("CO", "Co")
    (True, True, False)
    """
    get_key = normalize_label if typed.islower() else get_identity_key
    return get_key(typed) == get_key(name)


def match_key(index: LabelIndex, key: str, typed: str) -> Term | None:
    """Return the best term under `key`: a label beats a synonym, then an exact spelling wins.

    Raises:
        InputError: Several terms match `typed` equally well.
    """
    typed = " ".join(typed.split())

    def rank_term(term: Term) -> tuple[bool, int, bool]:
        return min(
            (not is_same_name(typed, name), min(position, 2), name != typed)
            for position, name in enumerate(_list_names(term))
            if normalize_label(name) == key
        )

    if key not in index:
        return None
    best_rank = min(map(rank_term, index[key]))
    best, *others = (term for term in index[key] if rank_term(term) == best_rank)
    if others:
        raise InputError(f'"{typed}" is ambiguous. Name one of {_format_labels((best, *others))}.')
    return best


def find_term(index: LabelIndex, typed: str) -> Term | None:
    """Return the term that matches `typed` in any case, in the plural, or by a synonym."""
    return next(
        filter(None, (match_key(index, key, typed) for key in iter_lookup_keys(typed))), None
    )


def require_label(index: LabelIndex, typed: str) -> str:
    """Return the label of `find_term`. An unknown term is an error that names the nearest ones."""
    term = find_term(index, typed)
    if term is None:
        raise create_unknown_term_error(index, typed)
    return term.label


def resolve_term(taxonomy: Taxonomy, typed: str) -> Term:
    """Like `find_term`, but raise for an unknown term, with the reason if it was left out."""
    index = index_labels_by_key(taxonomy)
    if term := find_term(index, typed):
        return term
    reasons = {normalize_label(entry.label): entry.reason for entry in taxonomy.left_out}
    for key in iter_lookup_keys(typed):
        if key in reasons:
            raise UnknownTermError(f'"{typed}" was left out of the taxonomy: {reasons[key]}.')
    raise create_unknown_term_error(index, typed)


def require_term(taxonomy: Taxonomy, typed: str) -> str:
    """Return the label of `resolve_term`."""
    return resolve_term(taxonomy, typed).label


def create_unknown_term_error(index: LabelIndex, typed: str) -> UnknownTermError:
    """Return the error for an unknown term, with up to five close matches."""
    from difflib import get_close_matches

    typed_key = normalize_label(typed.strip())
    keys = get_close_matches(typed_key, index, cutoff=0.75)
    keys += sorted((key for key in index if f" {typed_key} " in f" {key} "), key=len)
    names = _format_labels(term for key in keys for term in index[key])
    advice = f"Did you mean {names}?" if keys else "`ontobuild tree` lists the terms."
    return UnknownTermError(f'The taxonomy has no term "{typed}". {advice}')


def _list_names(term: Term) -> tuple[str, ...]:
    return term.label, term.preferred_label, *term.alt_labels, *[term.id] * is_absolute(term.id)


def _format_labels(terms: Iterable[Term]) -> str:
    labels = list(dict.fromkeys(term.label for term in terms))
    return ", ".join(f'"{label}"' for label in labels[:_MAX_TERMS_NAMED])
