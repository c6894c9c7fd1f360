"""Store the edits made in Neo4j as a project's decisions.

A pull does not write to Neo4j. The project records which edits it has taken, in the transaction
that stores their decisions, so no failure can lose an edit or take one twice.
"""

import logging
from collections.abc import Sequence
from sqlite3 import Connection

import msgspec
from msgspec import Struct

from ontobuild.model.counts import format_count
from ontobuild.model.decisions import Action, Decision
from ontobuild.storage.neo4j.snapshot import Edit, Snapshot
from ontobuild.storage.neo4j.user_edits import (
    DecisionKey,
    LaterDecisions,
    ScoreEdit,
    UserEdits,
    get_decision_key,
    is_equivalent,
    select_valid_scores,
    warn_of_conflict,
    warn_of_ignored_edit,
)
from ontobuild.storage.project import read, write
from ontobuild.storage.project.file import begin_read, begin_write
from ontobuild.storage.project.persistence import ProjectPath
from ontobuild.taxonomy.diff import Changes
from ontobuild.taxonomy.explanation import describe_decision

log = logging.getLogger(__name__)

_RECEIPT_PROPERTY = "neo4j_receipt"
_MAX_LISTED_DECISIONS = 20


class PullResult(Struct, frozen=True):
    """The outcome of a pull. False if it left the project's decisions unchanged.

    Attributes:
        name: The taxonomy's name in Neo4j.
        decisions: The decisions that it added to the project.
        withdrawn: The decisions of earlier pulls that it removed, as their edits were reverted.
        ignored: The edits that a later decision overrules, or that are invalid. Each is logged.
        scores: The number of links whose confidence or weight was set. Those stay in Neo4j.
        changes: The terms and links that the project gained and lost.
    """

    name: str
    decisions: tuple[Decision, ...] = ()
    withdrawn: tuple[Decision, ...] = ()
    ignored: tuple[Decision, ...] = ()
    scores: int = 0
    changes: Changes = Changes()

    def __bool__(self) -> bool:
        return bool(self.decisions or self.withdrawn)

    def __str__(self) -> str:
        lines = self.format_changes() or [f"No new edits to pull from {self.name!r} in Neo4j."]
        if self.scores:
            lines.append(
                f"The scores set on {format_count(self.scores, 'link')} stay in Neo4j: "
                "a project records only that a link is accepted or rejected."
            )
        return "\n".join(lines)

    def format_changes(self) -> list[str]:
        """Return the lines that describe what changed in the project; none if nothing did."""
        lines = []
        if self.decisions:
            count = format_count(len(self.decisions), "edit")
            lines.append(f"Pulled {count} from {self.name!r} in Neo4j into the project:")
            lines += _list_decisions(self.decisions)
        if self.withdrawn:
            count = format_count(len(self.withdrawn), "pulled decision")
            lines.append(f"Removed {count}, since reverted in Neo4j:")
            lines += _list_decisions(self.withdrawn)
        return [*lines, self.changes.summary()] if self.changes else lines


class _Receipt(Struct, frozen=True):
    """What a project has pulled. Field names are serialised."""

    edits: tuple[tuple[Edit, Decision | None], ...] = ()
    """Each edit, with the decision that it became."""
    revision: str = ""
    known_decisions: tuple[DecisionKey, ...] = ()
    """The decisions that the snapshot of `revision` lacks, but that existed at the last pull."""


class _PendingEdits:
    """A graph's edits compared with the receipt and the decisions of a project."""

    def __init__(
        self, db: Connection, snapshot: Snapshot, edits: UserEdits, selected: UserEdits
    ) -> None:
        text = read.find_property(db, _RECEIPT_PROPERTY)
        receipt = msgspec.json.decode(text, type=_Receipt) if text else _Receipt()
        self.pulled = dict(receipt.edits)
        current = set(edits.edits)
        self.new = [edit for edit in selected.edits if edit not in self.pulled]
        self.reverted = [
            edit
            for edit in self.pulled
            if edit.revision == snapshot.revision and edit not in current
        ]
        self.decisions = read.read_decisions(db)
        self.pushed_keys = set(map(get_decision_key, snapshot.taxonomy.decisions))
        known = receipt.known_decisions if receipt.revision == snapshot.revision else ()
        self.later = LaterDecisions(self.decisions, self.pushed_keys.union(known))


def pull_edits(
    project: ProjectPath,
    name: str,
    snapshot: Snapshot,
    edits: UserEdits,
    *,
    additions_only: bool = False,
    is_push: bool = False,
) -> tuple[PullResult, list[ScoreEdit]]:
    """Store the edits that the project has not taken yet. Also returns the scores that hold."""
    selected = edits.select_additions() if additions_only else edits
    with begin_read(project) as db:
        pending = _PendingEdits(db, snapshot, edits, selected)
    scores = select_valid_scores(selected.scores, pending.later)
    result = PullResult(name, scores=len(scores))
    # Edits made after this pull are later than the present decisions. A push records that itself.
    if pending.new or pending.reverted or (pending.later.decisions and not is_push):
        with begin_write(project) as db:
            pending = _PendingEdits(db, snapshot, edits, selected)
            result = _store_edits(db, pending, snapshot.revision, result)
    return result, scores


def _store_edits(
    db: Connection, pending: _PendingEdits, revision: str, result: PullResult
) -> PullResult:
    from ontobuild.storage.project.editing import revise_decisions  # slow import

    pulled, accepted, ignored = pending.pulled, [], []
    reverted = {pulled.pop(edit) for edit in pending.reverted}
    withdrawn = tuple(decision for decision in pending.decisions if decision in reverted)
    for edit in pending.new:
        pulled[edit] = None
        conflict = pending.later.find_conflict(edit.decision)
        if conflict is None:
            accepted.append(edit)
        elif not is_equivalent(edit.decision, conflict):
            warn_of_conflict(edit.decision, conflict)
            ignored.append(edit.decision)
    stored: list[Decision] = []
    changes = Changes()
    if accepted or withdrawn:
        outcomes, changes = revise_decisions(db, [edit.decision for edit in accepted], withdrawn)
        for edit, outcome in zip(accepted, outcomes, strict=True):
            if isinstance(outcome, Decision):
                pulled[edit] = outcome
                stored.append(outcome)
            else:
                warn_of_ignored_edit(edit.decision, outcome)
                ignored.append(edit.decision)
    _warn_of_lost_terms(pending.later.decisions, changes)
    keys = map(get_decision_key, read.read_decisions(db))
    known = tuple(key for key in keys if key not in pending.pushed_keys)
    receipt = msgspec.json.encode(_Receipt(tuple(pulled.items()), revision, known)).decode()
    write.set_properties(db, **{_RECEIPT_PROPERTY: receipt})
    return PullResult(result.name, tuple(stored), withdrawn, tuple(ignored), result.scores, changes)


def _warn_of_lost_terms(later: Sequence[Decision], changes: Changes) -> None:
    lost = set(changes.terms_lost)
    for decision in later:
        if decision.action is Action.ACCEPT_LINK and decision.term in lost:
            log.warning(
                "The project %s, but a deletion in Neo4j leaves %r without a path to the root. "
                "Give it a parent, or undo the pulled rejection.",
                describe_decision(decision),
                decision.other,
            )


def _list_decisions(decisions: Sequence[Decision]) -> list[str]:
    lines = [f"  {describe_decision(item)}" for item in decisions[:_MAX_LISTED_DECISIONS]]
    remainder = len(decisions) - len(lines)
    return [*lines, f"  and {remainder:,} more"] if remainder else lines
