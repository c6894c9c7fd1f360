"""Replay decisions on only the part of a project's learned result that they affect."""

from collections.abc import Sequence
from functools import partial
from sqlite3 import Connection

from msgspec.structs import replace

from ontobuild.model.decisions import Action, Decision
from ontobuild.model.labels import normalize_label
from ontobuild.model.taxonomy import Taxonomy, Term
from ontobuild.storage.project import read
from ontobuild.storage.project.registry import mint_unused_identifier
from ontobuild.storage.project.subgraph import SubgraphReader
from ontobuild.taxonomy.curation import Replay, replay_decisions
from ontobuild.taxonomy.deprecation import follow_replacements


def replay_on_subgraph(db: Connection, *logs: Sequence[Decision]) -> tuple[Taxonomy, list[Replay]]:
    """Return a learned subgraph on which each log has its full effect, and each log's result."""
    mint = partial(mint_unused_identifier, db)
    learned = read_affected_subgraph(db, [decision for log in logs for decision in log])
    replays = [replay_decisions(learned, log, mint) for log in logs]
    # Only the descendants of a term that was removed can be removed with it.
    removed: set[str] = set()
    for replay in replays:
        kept = {term.id for term in replay.taxonomy.terms}
        kept.update(term.id for term in replay.taxonomy.deprecated if term.replaced_by)
        removed.update(term.label for term in learned.terms if term.id not in kept)
    reader = SubgraphReader(db, learned=True)
    labels = {term.label for term in learned.terms}
    if missing := reader.find_descendants(removed) - labels:
        extended = reader.read_ancestors(labels | missing)
        learned = replace(learned, terms=extended.terms, links=extended.links)
        replays = [replay_decisions(learned, log, mint) for log in logs]
    return learned, replays


def read_affected_subgraph(db: Connection, decisions: Sequence[Decision]) -> Taxonomy:
    """Return the learned terms whose rows `decisions` may change, with their ancestors.

    It omits the descendants that are only affected if an ancestor is removed and all links are
    asserted.
    """
    reader = SubgraphReader(db, learned=True)
    ids = {key for decision in decisions for key, _ in decision.concepts}
    deprecated = _read_replacement_chains(reader, ids)
    replacements = {term.id: term.replaced_by for term in deprecated if term.replaced_by}
    resolved = {key: follow_replacements(replacements, key) for key in ids}
    found = {term.id: term.label for term in reader.read_terms("id", {*ids, *resolved.values()})}
    # These may be bound to a term, or collide with one, by label.
    keys = {
        normalize_label(label)
        for decision in decisions
        for key, label in decision.labels
        if key not in found or (decision.action is Action.RENAME and label == decision.other)
    }
    homonyms = reader.find_labels(keys)
    referenced = {read.read_property(db, "learned_root"), *found.values(), *homonyms}
    subgraph = reader.read_ancestors(referenced)
    existing_links = {(link.term, link.parent) for link in subgraph.links}
    relabelled, moved = set(homonyms), set(homonyms)
    for decision in decisions:
        term, other = (
            found.get(resolved.get(key, ""), "") for key in (decision.term_id, decision.other_id)
        )
        match decision.action:
            case Action.RENAME | Action.MERGE | Action.SET_NAMED:
                relabelled |= {term, other}
                moved |= {term, other} if decision.other_id else set()
            case Action.REJECT_TERM | Action.REJECT_LINK:
                moved.add(term)
            case Action.ACCEPT_LINK if (term, other) not in existing_links:
                moved.add(term)
    affected = referenced | reader.find_children(relabelled)
    affected.update(label for f in subgraph.families for label in (f.parent, *f.members))
    if reader.has_unasserted_links():  # whether those are direct depends on every ancestor
        affected |= reader.find_descendants(moved | (relabelled if homonyms else set()))
    excluded_keys = {normalize_label(label) for item in decisions for _, label in item.labels}
    subgraph = reader.read_ancestors(affected, reader.find_excluded_terms(excluded_keys))
    return replace(subgraph, deprecated=deprecated)


def _read_replacement_chains(reader: SubgraphReader, ids: set[str]) -> tuple[Term, ...]:
    deprecated: dict[str, Term] = {}
    while terms := reader.read_terms("id", ids - deprecated.keys(), table="deprecated_term"):
        deprecated |= {term.id: term for term in terms}
        ids = {term.replaced_by for term in terms}
    return tuple(deprecated[key] for key in sorted(deprecated))
