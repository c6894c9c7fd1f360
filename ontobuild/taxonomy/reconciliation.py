"""Match the concepts of a new build to the project's earlier ones, so that they keep their ids."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import IntEnum
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from ontobuild.model.decisions import Action, Decision
from ontobuild.model.identifiers import collect_reserved_identifiers, is_absolute, mint_identifier
from ontobuild.model.labels import get_identity_key
from ontobuild.model.taxonomy import Taxonomy, Term
from ontobuild.taxonomy.deprecation import deprecate_term


class _Priority(IntEnum):
    """The strength of an earlier concept's claim to a name; the lowest value wins."""

    LEARNED = 0  # its label in the previous build
    ORIGINAL = 1  # its label when a build last had it, or at its first decision
    LATER = 2  # a label that a decision gave it, or that it had before it was merged
    ALTERNATIVE = 3


class _Concept(Struct):
    """What is known of an earlier concept. `names` maps identity keys to priorities."""

    term: Term
    names: dict[str, _Priority]
    is_rejected: bool = False

    def add_name(self, label: str, priority: _Priority) -> None:
        key = get_identity_key(label)
        self.names[key] = min(priority, self.names.get(key, priority))


def reconcile_identifiers(
    new: Taxonomy, previous: Taxonomy, retired: Sequence[Term], decisions: Sequence[Decision]
) -> Taxonomy:
    """Return `new` with the local identifiers of the earlier concepts that its terms match.

    An earlier concept that became an alternative label is deprecated, with its replacement. No
    other earlier identifier is used. Imported IRIs are never changed.

    Args:
        new: A build whose terms all have ids, which are kept where they are unused.
        previous: The build that it replaces, before decisions, with the current metadata.
        retired: The concepts that were in the project before, and left it.
        decisions: The project's decisions.
    """
    concepts = _collect_concepts(previous, retired, decisions)
    ids = _match_terms(new, previous, concepts)
    all_ids = [term.id for term in (*new.terms, *new.deprecated)]
    imported_names = collect_reserved_identifiers(filter(is_absolute, all_ids))
    taken = {*concepts, *all_ids, *imported_names}
    terms = []
    for term in new.terms:
        is_reserved = not is_absolute(term.id) and term.id in imported_names
        if term.label not in ids and (term.id in concepts or is_reserved):
            ids[term.label] = mint_identifier(term.label, taken)
            taken.add(ids[term.label])
        terms.append(replace(term, id=ids[term.label]) if term.label in ids else term)
    matched = set(ids.values())
    unmatched = [concept for key, concept in concepts.items() if key not in matched]
    deprecated = {term.id: term for term in new.deprecated if term.id not in matched}
    merged = _find_merged_terms(unmatched, terms, concepts, previous.metadata.base_iri)
    deprecated |= {term.id: term for term in merged}
    return replace(
        new, terms=tuple(terms), deprecated=tuple(sorted(deprecated.values(), key=attrgetter("id")))
    )


def _collect_concepts(
    previous: Taxonomy, retired: Sequence[Term], decisions: Sequence[Decision]
) -> dict[str, _Concept]:
    """Return every concept that ever had a local identifier, by that identifier."""
    concepts: dict[str, _Concept] = {}
    new_labels = {(d.term_id, d.other) for d in decisions if d.action is Action.RENAME}
    for terms, priority in (
        (previous.terms, _Priority.LEARNED),
        (previous.deprecated, _Priority.LATER),
        (retired, _Priority.ORIGINAL),
    ):
        for term in terms:
            if not is_absolute(term.id):
                concept = concepts.setdefault(term.id, _Concept(term, {}))
                is_later = concept.term.replaced_by or (term.id, term.label) in new_labels
                concept.add_name(term.label, _Priority.LATER if is_later else priority)
                for label in (term.preferred_label, *term.alt_labels):
                    concept.add_name(label, _Priority.ALTERNATIVE)
    decided = set()
    for decision in decisions:
        for key, label in decision.labels:
            if not is_absolute(key):
                concept = concepts.setdefault(key, _Concept(Term(label, id=key), {}))
                concept.add_name(label, _Priority.LATER if key in decided else _Priority.ORIGINAL)
                decided.add(key)
        if subject := concepts.get(decision.term_id):
            if decision.action is Action.ADD_SYNONYM:
                subject.add_name(decision.other, _Priority.ALTERNATIVE)
            elif decision.action in (Action.REJECT_TERM, Action.ACCEPT_LINK):
                subject.is_rejected = decision.action is Action.REJECT_TERM
    return concepts


def _match_terms(
    new: Taxonomy, previous: Taxonomy, concepts: dict[str, _Concept]
) -> dict[str, str]:
    """Return the earlier identifier of each matched term, by label. The best pairs match first."""
    local = [term for term in new.terms if not is_absolute(term.id)]
    ids = {}
    root_id = next(term.id for term in previous.terms if term.label == previous.root)
    if root_id in concepts and any(term.label == new.root for term in local):
        ids[new.root] = root_id
    by_name = defaultdict(list)
    for concept in concepts.values():
        for name in concept.names:
            by_name[name].append(concept)
    old_neighbours, new_neighbours = _index_neighbours(previous), _index_neighbours(new)
    pairs = []
    for term in local:
        names = set(map(get_identity_key, (term.label, term.preferred_label, *term.alt_labels)))
        for concept in {c.term.id: c for name in names for c in by_name.get(name, ())}.values():
            shared_count = len(new_neighbours[term.label] & old_neighbours[concept.term.label])
            if rank := _rank_match(term, names, concept, shared_count):
                pairs.append((rank, term.label, concept.term.id))
    matched = set(ids.values())
    for _, label, identifier in sorted(pairs):
        if label not in ids and identifier not in matched:
            ids[label] = identifier
            matched.add(identifier)
    return ids


def _rank_match(
    term: Term, names: set[str], concept: _Concept, shared_neighbour_count: int
) -> tuple[int, ...] | None:
    """Return a sort key, lowest for the best match, or None if the two are different concepts."""
    shared = names & concept.names.keys()
    priority = concept.names.get(get_identity_key(term.label), _Priority.ALTERNATIVE)
    if priority < _Priority.ALTERNATIVE:
        return 0, priority, term.label != concept.term.label, -shared_neighbour_count
    if concept.is_rejected:  # a rejection must not spread to a term that merely shares a synonym
        return None
    bare_label = get_identity_key(concept.term.preferred_label)
    if concept.term.qualifier and shared == {bare_label} and not shared_neighbour_count:
        return None  # it may be any of the homonyms
    shares_label = get_identity_key(term.preferred_label) in shared or any(
        concept.names[name] < _Priority.ALTERNATIVE for name in shared
    )
    if not shares_label and not shared_neighbour_count and len(shared) < 2:
        return None  # one shared synonym is often an ambiguous abbreviation
    return 1, not shares_label, -len(shared), -shared_neighbour_count


def _index_neighbours(taxonomy: Taxonomy) -> defaultdict[str, set[str]]:
    """Map the labels of terms with local ids to their parents and children, except the root."""
    local = {term.label for term in taxonomy.terms if not is_absolute(term.id)}
    neighbours = defaultdict(set)
    for link in taxonomy.links:
        if link.term in local and link.parent != taxonomy.root:
            neighbours[link.term].add(link.parent)
        if link.parent in local:
            neighbours[link.parent].add(link.term)
    return neighbours


def _find_merged_terms(
    unmatched: Sequence[_Concept],
    terms: Sequence[Term],
    concepts: dict[str, _Concept],
    base_iri: str,
) -> Iterator[Term]:
    """Yield the concepts whose IRI or label one of `terms` has gained, and those merged before."""
    if not unmatched:
        return
    owners = defaultdict(set)
    for term in terms:
        earlier_names = concepts[term.id].names if term.id in concepts else {}
        labels = (term.label, *term.alt_labels) if is_absolute(term.id) else term.alt_labels
        for name in map(get_identity_key, labels):
            if earlier_names.get(name) is not _Priority.ALTERNATIVE:
                owners[name].add(term.id)
    iris = {term.id for term in terms if is_absolute(term.id)}
    for concept in unmatched:
        name = min(concept.names, key=concept.names.__getitem__)
        candidates = iris & {base_iri + concept.term.id} or owners[name]
        if concept.term.replaced_by:
            yield concept.term
        elif len(candidates) == 1 and not concept.is_rejected:
            yield deprecate_term(concept.term, *candidates)
