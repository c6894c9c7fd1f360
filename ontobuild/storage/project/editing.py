"""Store and undo decisions. `api/curation.py` documents the operations."""

from bisect import insort
from collections.abc import Callable, Collection, Sequence
from datetime import UTC, datetime
from functools import partial
from sqlite3 import Connection

from msgspec.structs import replace

from ontobuild.model.decisions import Decision
from ontobuild.model.errors import InputError
from ontobuild.model.taxonomy import Taxonomy
from ontobuild.storage.project.file import begin_read, begin_write
from ontobuild.storage.project.persistence import ProjectPath, TaxonomyLike, to_taxonomy
from ontobuild.storage.project.read import read_decisions
from ontobuild.storage.project.registry import retire_terms
from ontobuild.storage.project.replaying import replay_on_subgraph
from ontobuild.storage.project.subgraph import query_neighbourhood
from ontobuild.storage.project.write import write_curation
from ontobuild.taxonomy import decision_requests
from ontobuild.taxonomy.curation import find_conflict, find_decision_index
from ontobuild.taxonomy.diff import Changes, diff_taxonomies
from ontobuild.taxonomy.outcome import (
    Outcome,
    create_decision_outcome,
    create_undo_outcome,
    is_same_hierarchy,
)
from ontobuild.taxonomy.review import ReviewItem, build_review_queue


def accept_link(project: ProjectPath, term: str, parent: str) -> Outcome:
    """Store the acceptance of a link."""
    return _store_decision(project, decision_requests.resolve_accept_request, term, parent)


def add_term(project: ProjectPath, term: str, parent: str, *, named: bool = False) -> Outcome:
    """Store the acceptance of a link whose `term` may be new."""
    resolve = partial(decision_requests.resolve_add_request, named=named)
    return _store_decision(project, resolve, term, parent)


def reject_term_or_link(project: ProjectPath, term: str, parent: str | None = None) -> Outcome:
    """Store the rejection of a link or, without `parent`, of a term."""
    return _store_decision(project, decision_requests.resolve_reject_request, term, parent)


def rename_term(project: ProjectPath, term: str, label: str) -> Outcome:
    """Store a new label for a term."""
    resolve = partial(decision_requests.resolve_rename_request, typed_label=label)
    return _store_decision(project, resolve, term, new_label=label)


def merge_terms(project: ProjectPath, term: str, into: str) -> Outcome:
    """Store the merge of `term` into another term."""
    return _store_decision(project, decision_requests.resolve_merge_request, term, into)


def define_term(project: ProjectPath, term: str, definition: str) -> Outcome:
    """Store a term's definition. An empty one removes it."""
    resolve = partial(decision_requests.resolve_define_request, text=definition)
    return _store_decision(project, resolve, term)


def add_synonym(project: ProjectPath, term: str, synonym: str) -> Outcome:
    """Store a new alternative label of a term."""
    resolve = partial(decision_requests.resolve_add_synonym_request, typed_synonym=synonym)
    return _store_decision(project, resolve, term, new_label=synonym)


def remove_synonym(project: ProjectPath, term: str, synonym: str) -> Outcome:
    """Store the removal of an alternative label of a term."""
    resolve = partial(decision_requests.resolve_remove_synonym_request, typed_synonym=synonym)
    return _store_decision(project, resolve, term)


def set_named(project: ProjectPath, term: str, *, named: bool) -> Outcome:
    """Store that a term is a named individual or, if not `named`, a class."""
    resolve = partial(decision_requests.resolve_named_request, named=named)
    return _store_decision(project, resolve, term)


def revise_decisions(
    db: Connection, added: Sequence[Decision], removed: Collection[Decision] = ()
) -> tuple[list[Decision | InputError], Changes]:
    """Merge decisions made elsewhere into the log, in the caller's write transaction.

    Args:
        db: A connection from `begin_write`.
        added: Each is inserted by its `made_at`, or dated now, so that the later of two decisions
            on one subject prevails. A label without an identifier means the term that has it.
        removed: Stored decisions to undo first.

    Returns:
        For each of `added`, the decision as stored or the error that refused it; and the changes.
    """
    stored = read_decisions(db)
    now = _format_current_time()
    pending = [replace(decision, made_at=decision.made_at or now) for decision in added]
    kept = [decision for decision in stored if decision not in removed]
    log, results = _insert_consistent_decisions(db, kept, pending)
    return results, diff_taxonomies(*_replace_decisions(db, stored, log))


def undo_decision(project: ProjectPath, decision: int | Decision | None = None) -> Outcome:
    """Delete the last decision, or the given one. Numbers start at 1."""
    with begin_write(project) as db:
        stored = read_decisions(db)
        index = find_decision_index(stored, decision)
        before, after = _replace_decisions(db, stored, stored[:index] + stored[index + 1 :])
    return create_undo_outcome(stored[index], before, after)


def list_decisions(project: ProjectPath) -> tuple[Decision, ...]:
    """Read the project's decisions, oldest first."""
    with begin_read(project) as db:
        return read_decisions(db)


def read_review_queue(taxonomy: TaxonomyLike, *, below: float = 0.9) -> list[ReviewItem]:
    """Build the review queue of a taxonomy or project."""
    return build_review_queue(to_taxonomy(taxonomy, evidence=False), below)


def _store_decision(
    project: ProjectPath,
    resolve: Callable[..., Decision],
    *typed_labels: str | None,
    new_label: str | None = None,
) -> Outcome:
    # The decision is validated under the write lock, against the data it will be stored with.
    with begin_write(project) as db:
        decision = query_neighbourhood(
            db, typed_labels, lambda part: resolve(part, *typed_labels), new_label
        )
        stored = read_decisions(db)
        decision = replace(decision, made_at=_format_current_time())
        before, after = _replace_decisions(db, stored, (*stored, decision))
        decision = after.decisions[-1]
        outcome = create_decision_outcome(decision, before, after)
        others = [old for old in stored if replace(old, made_at=decision.made_at) != decision]
        if len(others) < len(stored) and is_same_hierarchy(before, after):
            # A repeated decision replaces its earlier entry, unless others depend on that one.
            _, (repeated, moved) = replay_on_subgraph(db, after.decisions, (*others, decision))
            if is_same_hierarchy(repeated.taxonomy, moved.taxonomy):
                _replace_decisions(db, after.decisions, (*others, decision))
    return outcome


def _replace_decisions(
    db: Connection, old: Sequence[Decision], new: Sequence[Decision]
) -> tuple[Taxonomy, Taxonomy]:
    """Store `new`. Returns the subgraph that either sequence affects, before and after."""
    learned, (before, after) = replay_on_subgraph(db, old, new)
    if collisions := after.collisions - before.collisions:
        raise InputError(
            f'Two different terms would then be called "{min(collisions)}". Rename the one that '
            "has this label now, and try again."
        )
    write_curation(db, learned, after.taxonomy)
    kept = {term.id for term in after.taxonomy.terms}
    # The row of an unchanged term stays in the table, as overruled.
    retire_terms(db, (t for t in before.taxonomy.terms if t.curated and t.id not in kept))
    return before.taxonomy, after.taxonomy


def _insert_consistent_decisions(
    db: Connection, log: Sequence[Decision], pending: Sequence[Decision]
) -> tuple[Sequence[Decision], list[Decision | InputError]]:
    """Return `log` with `pending` inserted by time, and each result. Conflicts are bisected."""
    entries: list[tuple[int | None, Decision]] = [(None, decision) for decision in log]
    for numbered in enumerate(pending):
        insort(entries, numbered, key=lambda entry: _parse_time(entry[1]))
    _, (before, after) = replay_on_subgraph(db, log, [decision for _, decision in entries])
    conflict = find_conflict(before, after)
    if conflict is None:
        bound = after.taxonomy.decisions
        by_index = dict(zip((index for index, _ in entries), bound, strict=True))
        return bound, [by_index[index] for index in range(len(pending))]
    if len(pending) == 1:
        return log, [InputError(conflict)]
    middle = len(pending) // 2
    log, first_results = _insert_consistent_decisions(db, log, pending[:middle])
    log, last_results = _insert_consistent_decisions(db, log, pending[middle:])
    return log, first_results + last_results


def _parse_time(decision: Decision) -> datetime:
    time = datetime.fromisoformat(decision.made_at or "1970-01-01")
    return time if time.tzinfo else time.replace(tzinfo=UTC)


def _format_current_time() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
