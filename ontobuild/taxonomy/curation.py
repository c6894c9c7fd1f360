"""Apply a log of decisions to a learned taxonomy.

Decisions are applied oldest first, by identifier. A decision about a concept that the result lacks
has no effect until a rebuild finds that concept again.
"""

from collections.abc import Callable, Container, Sequence

from msgspec import Struct
from msgspec.structs import replace

from ontobuild.model.decisions import Action, Decision
from ontobuild.model.errors import InputError
from ontobuild.model.garbage_collection import pause_garbage_collection
from ontobuild.model.identifiers import collect_reserved_identifiers, mint_identifier
from ontobuild.model.labels import get_identity_key
from ontobuild.model.taxonomy import Taxonomy
from ontobuild.taxonomy.editor import TaxonomyEditor, create_anchor_link
from ontobuild.taxonomy.normalization import mint_missing_identifiers, normalize_taxonomy

type Minter = Callable[[str, Container[str]], str]
"""Returns an identifier for a label, other than those in the container."""


class Replay(Struct, frozen=True):
    """The result of a log of decisions."""

    taxonomy: Taxonomy
    collisions: frozenset[str] = frozenset()
    """The labels that the log gave to several terms, which were merged or qualified."""
    cyclic_links: frozenset[tuple[str, str]] = frozenset()
    """The links that were dropped to break a cycle, as pairs of identifiers."""


def apply_decisions(learned: Taxonomy, decisions: Sequence[Decision]) -> Taxonomy:
    """Return the taxonomy that results from applying `decisions` to `learned`."""
    return replay_decisions(learned, decisions).taxonomy


@pause_garbage_collection()
def replay_decisions(
    learned: Taxonomy,
    decisions: Sequence[Decision],
    mint: Minter = mint_identifier,
    get_key: Callable[[str], str] = get_identity_key,
) -> Replay:
    """Apply `decisions`, and fill in the identifiers of those that only name labels.

    Such a label means the concept that has it, by `get_key`, after the decisions before it.
    """
    if not decisions:
        return Replay(learned)
    learned = mint_missing_identifiers(learned)
    editor = TaxonomyEditor(learned)
    taken = {term.id for term in (*learned.terms, *learned.deprecated)}
    taken.update(key for decision in decisions for key, _ in decision.concepts)
    if not all(key for decision in decisions for key, _ in decision.concepts):
        taken = collect_reserved_identifiers(taken)
    binder = _LabelBinder(editor, taken, mint, get_key)
    bound = []
    for decision in decisions:
        bound.append(binder.bind_decision(decision))
        editor.apply_decision(bound[-1])
    collisions = editor.resolve_label_collisions()
    draft = replace(editor.create_draft(), decisions=tuple(bound))
    normalized = normalize_taxonomy(draft)
    # A curated link that reverses a learned one may have removed its parent's only path.
    kept = {term.label for term in normalized.terms}
    if anchors := tuple(
        create_anchor_link(link.term, link.parent, draft.root)
        for link in draft.links
        if link.curated and link.parent not in kept
    ):
        normalized = normalize_taxonomy(replace(draft, links=draft.links + anchors))
    ids = {term.label: term.id for term in draft.terms}
    dropped = {(link.term, link.parent) for link in draft.links if link.term != link.parent}
    dropped.difference_update((link.term, link.parent) for link in normalized.links)
    cyclic_links = frozenset((ids[term], ids[parent]) for term, parent in dropped)
    return Replay(normalized, frozenset(collisions), cyclic_links)


def find_conflict(before: Replay, after: Replay) -> str | None:
    """Return why the log of `after` is inconsistent where that of `before` is not, or None."""
    if collisions := after.collisions - before.collisions:
        return f'Two different terms would then be called "{min(collisions)}".'
    if after.cyclic_links - before.cyclic_links:
        return "It would make a cycle."
    return None


def find_decision_index(decisions: Sequence[Decision], decision: int | Decision | None) -> int:
    """Return the index of a decision given by value or by 1-based number; by default the last."""
    if not decisions:
        raise InputError("The project has no decisions, so there is nothing to undo.")
    if isinstance(decision, Decision):
        number = max((n for n, stored in enumerate(decisions, 1) if stored == decision), default=0)
    else:
        number = len(decisions) if decision is None else decision
    if not 1 <= number <= len(decisions):
        raise InputError(
            f"The project has no such decision. `ontobuild decisions` lists its {len(decisions)}."
        )
    return number - 1


class _LabelBinder:
    """Resolves the labels of a decision to identifiers, in the editor's current state."""

    def __init__(
        self, editor: TaxonomyEditor, taken: set[str], mint: Minter, get_key: Callable[[str], str]
    ) -> None:
        self._editor = editor
        self._taken = taken
        self._mint = mint
        self._get_key = get_key
        self._ids_by_key: dict[str, str] = {}
        """The concept that a decision last gave each label. It may be absent from the result."""

    def bind_decision(self, decision: Decision) -> Decision:
        if not decision.term_id:
            decision = self._bind_term(decision)
        if decision.action.has_other_concept and not decision.other_id:
            decision = replace(decision, other_id=self._find_or_mint_id(decision.other))
        self._ids_by_key |= {self._get_key(label): key for key, label in decision.concepts}
        if decision.action is Action.RENAME:
            del self._ids_by_key[self._get_key(decision.term)]
            self._ids_by_key[self._get_key(decision.other)] = decision.term_id
        return decision

    def _bind_term(self, decision: Decision) -> Decision:
        term = self._editor.find_term(decision.term, self._get_key)
        if term is None or (
            # Rejecting an alternative label does not reject the term that has it.
            decision.action is Action.REJECT_TERM
            and self._get_key(term.label) != self._get_key(decision.term)
        ):
            return replace(decision, term_id=self._find_or_mint_absent_id(decision.term))
        if decision.action is Action.RENAME:
            owner = self._editor.find_term(decision.other, self._get_key)
            # As in format version 1, whose logs must replay unchanged, a name in use means a merge.
            is_free = (
                owner and owner.id in self._editor.rejected_terms and owner.label == decision.other
            )
            if owner and owner is not term and not is_free:
                return replace(decision, term_id=term.id, other_id=owner.id)
        return replace(decision, term_id=term.id)

    def _find_or_mint_id(self, label: str) -> str:
        term = self._editor.find_term(label, self._get_key)
        return term.id if term else self._find_or_mint_absent_id(label)

    def _find_or_mint_absent_id(self, label: str) -> str:
        known = self._ids_by_key.get(self._get_key(label))
        if known and known not in self._editor.terms and known not in self._editor.replacements:
            return known
        identifier = self._mint(label, self._taken)
        self._taken.add(identifier)
        return identifier
