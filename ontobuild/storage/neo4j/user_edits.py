"""The edits that users made in Neo4j, and their precedence relative to a project's decisions.

Neo4j does not record when an edit was made. An edit is later than every decision that existed at
the last push or pull, and counts as earlier than any made since.
"""

import logging
from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from ontobuild.model.decisions import Action, Decision
from ontobuild.model.labels import normalize_label
from ontobuild.model.taxonomy import Taxonomy
from ontobuild.storage.neo4j.graph_model import Endpoints
from ontobuild.storage.neo4j.snapshot import Edit
from ontobuild.taxonomy.explanation import describe_decision

log = logging.getLogger(__name__)

_LINK_ACTIONS = (Action.ACCEPT_LINK, Action.REJECT_LINK)
_REJECTIONS = (Action.REJECT_LINK, Action.REJECT_TERM)

type DecisionKey = tuple[str, str, str, str]
type _Subject = tuple[str, str, str]


class ScoreEdit(Struct, frozen=True):
    """The "confidence" or "weight" that a user set on a link. No decision can express it."""

    element_id: str
    names: Endpoints
    """The current names of the relationship's nodes."""
    link: Decision
    """The acceptance of the link, which identifies it among decisions."""
    values: dict[str, float]


class UserEdits(Struct, frozen=True):
    """All edits of a graph. `edits` is in the order in which they apply."""

    edits: tuple[Edit, ...] = ()
    scores: tuple[ScoreEdit, ...] = ()

    def __len__(self) -> int:
        return len(self.edits) + len(self.scores)

    def select_additions(self) -> UserEdits:
        """Return only the edits that create a link or a term."""
        return UserEdits(
            tuple(
                edit
                for edit in self.edits
                if edit.decision.action is Action.ACCEPT_LINK or not edit.decision.term_id
            )
        )


class LaterDecisions:
    """The decisions that were made since the last push or pull."""

    def __init__(self, decisions: Iterable[Decision], known: Iterable[DecisionKey]) -> None:
        known_keys = set(known)
        self.decisions = [item for item in decisions if get_decision_key(item) not in known_keys]
        self._identifiers = {
            label: identifier for item in self.decisions for identifier, label in item.concepts
        }
        self._by_subject = {self._get_subject(decision): decision for decision in self.decisions}
        self._removals: dict[str, Decision] = {}
        self._uses: dict[str, Decision] = {}
        for decision in self.decisions:
            terms = self._list_terms(decision)
            if decision.action not in _REJECTIONS:
                self._uses |= dict.fromkeys(terms, decision)
                self._removals.pop(terms[0], None)
            if decision.action in (Action.REJECT_TERM, Action.MERGE):
                self._removals[terms[0]] = decision

    def find_conflict(self, edit: Decision) -> Decision | None:
        """Return the decision that takes precedence over `edit`, if there is one."""
        terms = self._list_terms(edit)
        conflicts = [self._by_subject.get(self._get_subject(edit))]
        if edit.action is Action.REJECT_TERM:
            conflicts.append(self._uses.get(terms[0]))
        elif edit.action is not Action.REJECT_LINK:
            conflicts += map(self._removals.get, terms)
        return next(filter(None, conflicts), None)

    def _list_terms(self, decision: Decision) -> list[str]:
        return [
            identifier or self._identifiers.get(label) or label
            for identifier, label in decision.concepts
        ]

    def _get_subject(self, decision: Decision) -> _Subject:
        """Return what a decision determines. Of two with one subject, only the later holds."""
        terms = self._list_terms(decision)
        if decision.action in _LINK_ACTIONS:
            return "link", terms[0], terms[1]
        if decision.action in (Action.ADD_SYNONYM, Action.REMOVE_SYNONYM):
            return "synonym", terms[0], normalize_label(decision.other)
        return decision.action, terms[0], ""


def get_decision_key(decision: Decision) -> DecisionKey:
    """Return a key that identifies a decision with or without its identifiers."""
    return decision.action.value, decision.term, decision.other, decision.made_at


def is_equivalent(edit: Decision, decision: Decision) -> bool:
    """Return whether a decision that conflicts with an edit has the same effect as it."""
    if edit.action is not decision.action:
        return False
    if edit.action is Action.SET_NAMED:
        return edit.named == decision.named
    return edit.action in (*_LINK_ACTIONS, Action.REJECT_TERM) or edit.other == decision.other


def warn_of_ignored_edit(edit: Decision, reason: object) -> None:
    """Log why an edit has no effect."""
    log.warning("Ignored an edit in Neo4j (%s): %s", describe_decision(edit), reason)


def warn_of_conflict(edit: Decision, decision: Decision) -> None:
    """Log that a later decision overrules an edit."""
    reason = f"since the last push or pull, the project {describe_decision(decision)}."
    warn_of_ignored_edit(edit, reason)


def select_valid_scores(scores: Iterable[ScoreEdit], later: LaterDecisions) -> list[ScoreEdit]:
    """Return the scores of the links that no later decision is about."""
    valid = []
    for score in scores:
        if later.find_conflict(score.link):
            log.warning(
                "Ignored the score of %s > %s in Neo4j: a later decision sets it.", *score.names
            )
        else:
            valid.append(score)
    return valid


def keep_edits(
    taxonomy: Taxonomy, edits: Sequence[Edit], later: LaterDecisions
) -> tuple[Taxonomy, tuple[Edit, ...]]:
    """Apply edits to a taxonomy that has no project file. Returns it, and the edits that hold."""
    decided = LaterDecisions(taxonomy.decisions, ())
    labels = {term.label for term in taxonomy.terms}
    kept, applied = [], []
    for edit in edits:
        decision = edit.decision
        if (same := decided.find_conflict(decision)) and is_equivalent(decision, same):
            kept.append(edit)
        elif conflict := later.find_conflict(decision):
            warn_of_conflict(decision, conflict)
        elif decision.action is Action.RENAME and decision.other in labels:
            log.warning(
                "Reverted the rename of %r: %r is now another term.", decision.term, decision.other
            )
        else:
            if decision.action in (Action.RENAME, Action.REJECT_TERM):
                labels.discard(decision.term)
            kept.append(edit)
            applied.append(decision)
    return apply_edits(taxonomy, applied), tuple(kept)


def apply_edits(taxonomy: Taxonomy, decisions: Sequence[Decision]) -> Taxonomy:
    """Return the taxonomy with `decisions` applied, and appended to its own."""
    if not decisions:
        return taxonomy
    from ontobuild.taxonomy.curation import apply_decisions  # imports networkx, which is slow

    edited = apply_decisions(replace(taxonomy, decisions=()), decisions)
    return replace(edited, decisions=taxonomy.decisions + edited.decisions)


def apply_scores(taxonomy: Taxonomy, scores: Sequence[ScoreEdit]) -> Taxonomy:
    """Return the taxonomy, whose terms are already renamed, with the scores that users set."""
    if not scores:
        return taxonomy
    values = {score.names: score.values for score in scores}
    links = (replace(link, **values.get((link.term, link.parent), {})) for link in taxonomy.links)
    return replace(taxonomy, links=tuple(links))
