"""Validate a curation request, and resolve its typed labels to the concepts of the taxonomy."""

from msgspec.structs import replace

from ontobuild.model.decisions import Action, Decision
from ontobuild.model.errors import CycleError, InputError, LimitError, UnknownTermError
from ontobuild.model.labels import (
    MAX_DEFINITION_LENGTH,
    MAX_LABEL_LENGTH,
    normalize_label,
    parse_qualifier,
)
from ontobuild.model.taxonomy import Status, Taxonomy, Term
from ontobuild.taxonomy.lookup import (
    find_term,
    index_labels_by_key,
    index_terms,
    is_same_name,
    iter_lookup_keys,
    list_denoted_iris,
    match_key,
    resolve_term,
)
from ontobuild.taxonomy.traversal import find_path


def resolve_accept_request(taxonomy: Taxonomy, typed: str, parent: str) -> Decision:
    """Resolve a link between known or excluded terms. An unknown term is probably a typo."""
    try:
        term = _find_known_term(taxonomy, typed) or resolve_term(taxonomy, typed)
    except UnknownTermError as error:
        raise UnknownTermError(f"{error} `ontobuild add` takes a new term.") from None
    return _create_link_decision(taxonomy, term, parent)


def resolve_add_request(taxonomy: Taxonomy, typed: str, parent: str, *, named: bool) -> Decision:
    """Resolve `typed` to a term or excluded term of the taxonomy, or else keep it as typed."""
    label = _validate_new_label(typed)
    term = None
    known = (*taxonomy.terms, *_list_excluded_terms(taxonomy))
    # A name or an acronym is not a plural: "Mars" is not "mar", and "AIDS" is not "aid".
    may_be_plural = not named and not label.rpartition(" ")[2].isupper()
    if any(_has_name(candidate, label) for candidate in known) or (
        may_be_plural and normalize_label(label) not in index_terms(known)
    ):
        term = _find_known_term(taxonomy, label)
    if term is None or not term.id:
        label = term.label if term else label
        term = Term(label, named=named, qualifier=parse_qualifier(label))
    return _create_link_decision(taxonomy, term, parent)


def resolve_reject_request(taxonomy: Taxonomy, typed: str, typed_parent: str | None) -> Decision:
    """Resolve the rejection of a link, which need not exist yet, or of a term."""
    term = resolve_term(taxonomy, typed)
    if typed_parent is None:
        if term.label == taxonomy.root:
            raise InputError(
                f"{term.label} is the root and cannot be rejected. Build another root."
            )
        return _create_decision(Action.REJECT_TERM, term)
    parent = resolve_term(taxonomy, typed_parent)
    if parent == term:
        raise InputError(
            f"No term is its own parent. To reject the term {term.label}, name it alone."
        )
    return _create_decision(Action.REJECT_LINK, term, parent)


def resolve_rename_request(taxonomy: Taxonomy, typed: str, typed_label: str) -> Decision:
    """Resolve a rename. The new label is kept as typed, and must not be another term's."""
    term, label = resolve_term(taxonomy, typed), _validate_new_label(typed_label)
    if label == term.label:
        raise InputError(f'The term is already called "{label}". Give another label.')
    for other in taxonomy.terms:
        names = (other.label,) if _has_name(term, label) else (other.label, *other.alt_labels)
        if other is not term and any(is_same_name(label, name) for name in names):
            raise InputError(
                f'"{label}" already names the term {other.label}. If the two mean the same, merge '
                f'them. If not, add a qualifier: "{label} (...)".'
            )
    return replace(_create_decision(Action.RENAME, term, label), qualifier=parse_qualifier(label))


def resolve_merge_request(taxonomy: Taxonomy, typed: str, typed_target: str) -> Decision:
    """Resolve a merge. A term may merge with a direct parent or child, but no further ancestor."""
    term, into = _require_concept(taxonomy, typed), _require_concept(taxonomy, typed_target)
    if term == into:
        raise InputError(f'"{typed}" and "{typed_target}" are already the one term {term.label}.')
    if term.label == taxonomy.root:
        raise InputError(
            f"{term.label} is the root. Merge {into.label} into it instead, or rename it."
        )
    # An asserted link may be a shortcut, so the longest chain counts, not the shortest.
    for lower, upper in ((term.label, into.label), (into.label, term.label)):
        links = tuple(x for x in taxonomy.links if (x.term, x.parent) != (lower, upper))
        if path := find_path(replace(taxonomy, links=links), lower, upper):
            raise _create_cycle_error(f"Merging {term.label} into {into.label}", path)
    return _create_decision(Action.MERGE, term, into)


def resolve_define_request(taxonomy: Taxonomy, typed: str, text: str) -> Decision:
    """Resolve a new definition. Runs of white space become one space."""
    term, definition = _require_concept(taxonomy, typed), " ".join(text.split())
    if not definition.replace("\u00ad", "").isprintable():
        raise InputError("A definition cannot contain control characters. Remove them.")
    if len(definition) > MAX_DEFINITION_LENGTH:
        raise LimitError(
            f"A definition may have {MAX_DEFINITION_LENGTH:,} characters. Give a shorter one."
        )
    if not definition and not term.definition:
        raise InputError(f"{term.label} has no definition to remove.")
    return _create_decision(Action.DEFINE, term, definition)


def resolve_add_synonym_request(taxonomy: Taxonomy, typed: str, typed_synonym: str) -> Decision:
    """Resolve a new alternative label, which must not be another term's label."""
    term, synonym = _require_concept(taxonomy, typed), _validate_new_label(typed_synonym)
    is_proposed = any(is_same_name(synonym, each.text) for each in term.proposals)
    if _has_name(term, synonym) and not is_proposed:
        raise InputError(f'"{synonym}" already names the term {term.label}.')
    for other in taxonomy.terms:
        if is_same_name(synonym, other.label):
            raise InputError(
                f'"{synonym}" is the label of another term. If the two mean the same, merge them. '
                f'If not, rename that one with a qualifier: "{other.label} (...)".'
            )
    return _create_decision(Action.ADD_SYNONYM, term, synonym)


def resolve_remove_synonym_request(taxonomy: Taxonomy, typed: str, typed_synonym: str) -> Decision:
    """Resolve the removal of one of a term's alternative labels."""
    term = _require_concept(taxonomy, typed)
    synonym = find_term(index_terms(map(Term, dict.fromkeys(term.alt_labels))), typed_synonym)
    if synonym is None:
        raise UnknownTermError(
            f'{term.label} has no synonym "{typed_synonym}". '
            f"Its synonyms are: {', '.join(term.alt_labels) or 'none'}."
        )
    return _create_decision(Action.REMOVE_SYNONYM, term, synonym.label)


def resolve_named_request(taxonomy: Taxonomy, typed: str, *, named: bool) -> Decision:
    """Resolve the change of a class into a named individual, or the reverse."""
    term = _require_concept(taxonomy, typed)
    if named and term.label == taxonomy.root:
        raise InputError(f"{term.label} is the root, which must be a class.")
    return replace(_create_decision(Action.SET_NAMED, term), named=named)


def _create_decision(action: Action, term: Term, other: Term | str = "") -> Decision:
    if isinstance(other, str):
        return Decision(action, term.label, other, term_id=term.id)
    return Decision(action, term.label, other.label, term_id=term.id, other_id=other.id)


def _create_link_decision(taxonomy: Taxonomy, term: Term, typed_parent: str) -> Decision:
    parent = _find_known_term(taxonomy, typed_parent) or resolve_term(taxonomy, typed_parent)
    if term.label == parent.label:
        raise CycleError(f"{term.label} cannot be its own parent. Name two different terms.")
    if path := find_path(taxonomy, parent.label, term.label):
        raise _create_cycle_error(f"{term.label} > {parent.label}", (term.label, *path))
    decision = _create_decision(Action.ACCEPT_LINK, term, parent)
    return replace(decision, named=term.named, qualifier=term.qualifier)


def _create_cycle_error(cause: str, path: tuple[str, ...]) -> CycleError:
    return CycleError(
        f"{cause} would make a cycle: {' > '.join(path)}. Reject one of the links on it first."
    )


def _require_concept(taxonomy: Taxonomy, typed: str) -> Term:
    term = resolve_term(taxonomy, typed)
    if term.status is Status.VIRTUAL:
        raise InputError(f"{term.label} is a heading above the top concepts, not a concept.")
    return term


def _has_name(term: Term, typed: str) -> bool:
    names = term.label, term.preferred_label, *term.alt_labels
    return any(is_same_name(typed, name) for name in names) or term.id in list_denoted_iris(typed)


def _find_known_term(taxonomy: Taxonomy, typed: str) -> Term | None:
    """Return a term of the taxonomy or, without an id, an excluded one."""
    indexes = index_labels_by_key(taxonomy), index_terms(_list_excluded_terms(taxonomy))
    matches = (match_key(index, key, typed) for key in iter_lookup_keys(typed) for index in indexes)
    return next(filter(None, matches), None)


def _list_excluded_terms(taxonomy: Taxonomy) -> list[Term]:
    """Return the excluded terms, except the former labels of renamed ones."""
    renamed = {item.term for item in taxonomy.decisions if item.action is Action.RENAME}
    labels = dict.fromkeys(entry.label for entry in taxonomy.left_out)
    return [Term(label) for label in labels if label not in renamed]


def _validate_new_label(typed: str) -> str:
    label = " ".join(typed.split())
    if not normalize_label(label).strip() or not label.isprintable():
        raise InputError(f"{typed!r} cannot be a label. Give some printable words.")
    if len(label) > MAX_LABEL_LENGTH:
        raise LimitError(f"A label may have {MAX_LABEL_LENGTH} characters. Give a shorter one.")
    return label
