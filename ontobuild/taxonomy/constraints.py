"""Derive the constraints that decisions put on a rebuild, which sees only surface forms."""

from collections import defaultdict
from itertools import product

from ontobuild.model.decisions import Action, CurationConstraints
from ontobuild.model.labels import normalize_label
from ontobuild.model.taxonomy import Taxonomy
from ontobuild.taxonomy.deprecation import follow_replacements


def derive_constraints(current: Taxonomy) -> CurationConstraints:
    """Return the latest decision on each concept and link, under all of its surface forms."""
    # A surface form belongs to the learned term that has it, or else to its first concept.
    owners = {normalize_label(term.label): term.id for term in current.terms if not term.curated}
    replacements: dict[str, str] = {}
    rejected: set[str] = set()
    accepted: dict[tuple[str, str], bool] = {}
    for decision in current.decisions:
        for identifier, label in decision.labels:
            owners.setdefault(normalize_label(label), identifier)
        term, other = decision.term_id, decision.other_id
        match decision.action:
            case Action.RENAME | Action.MERGE if other and other != term:
                replacements[term] = other
            case Action.REJECT_TERM:
                rejected.add(term)
            case Action.REJECT_LINK | Action.ACCEPT_LINK:
                accepted.pop((term, other), None)  # so that the order is that of the latest
                accepted[term, other] = decision.action is Action.ACCEPT_LINK
                if decision.action is Action.ACCEPT_LINK:
                    rejected -= {term, other}
    for concept in current.terms:  # a rebuild may have changed the label
        owners.setdefault(normalize_label(concept.label), concept.id)
    forms = defaultdict(list)
    for key, identifier in owners.items():
        forms[follow_replacements(replacements, identifier)].append(key)
    rejected_keys = frozenset(key for identifier in rejected for key in forms[identifier])
    links = {
        link: is_accepted
        for pair, is_accepted in accepted.items()
        for link in product(*(forms[follow_replacements(replacements, end)] for end in pair))
    }
    return CurationConstraints(
        rejected_keys,
        frozenset((term, parent) for (term, parent), kept in links.items() if not kept),
        frozenset(
            (term, parent)
            for (term, parent), kept in links.items()
            if kept and rejected_keys.isdisjoint((term, parent))
        ),
    )
