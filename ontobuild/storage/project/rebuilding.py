"""Store a build in an open project file, with the identifiers and decisions that outlast it."""

from collections.abc import Sequence
from functools import partial
from sqlite3 import Connection

from msgspec.structs import replace

from ontobuild.model.decisions import Decision
from ontobuild.model.identifiers import is_absolute
from ontobuild.model.taxonomy import Taxonomy
from ontobuild.storage.project import read, registry, write
from ontobuild.storage.project.read import VALUES
from ontobuild.taxonomy.curation import replay_decisions
from ontobuild.taxonomy.diff import Changes, diff_taxonomies
from ontobuild.taxonomy.normalization import mint_missing_identifiers
from ontobuild.taxonomy.reconciliation import reconcile_identifiers


def create_project(db: Connection, learned: Taxonomy) -> Taxonomy:
    """Replace the file's content with a new project. Returns its taxonomy."""
    write.reset_project(db)
    return _write_build(db, mint_missing_identifiers(learned), learned.decisions)


def replace_build(db: Connection, learned: Taxonomy) -> tuple[Taxonomy, Changes]:
    """Replace the project's build. Returns the new taxonomy, and its changes from the old one."""
    replaced = read.read_outline(db)
    if replaced.decisions:
        previous = replace(read.read_outline(db, learned=True), metadata=replaced.metadata)
    else:
        previous = replace(replaced, deprecated=read.read_deprecated_terms(db, (), learned=True))
    learned = mint_missing_identifiers(learned)
    # A taxonomy that was loaded from this project, decisions and all, already has its ids.
    stored = set(replaced.decisions)
    is_own = not stored.isdisjoint(learned.decisions)
    if not is_own:
        retired = registry.read_retired_terms(db)
        learned = reconcile_identifiers(learned, previous, retired, replaced.decisions)
    ids = {term.id for term in learned.terms}
    read.fetch_rows(db, f"DELETE FROM retired_term WHERE id IN {VALUES}", ids)
    # An imported IRI that a release has dropped is not this project's to deprecate.
    former_terms = (*previous.terms, *replaced.terms)
    registry.retire_terms(
        db, (t for t in former_terms if t.id not in ids and not is_absolute(t.id))
    )
    # In a decision from another project, an id may mean another concept.
    new_decisions = (
        decision if is_own else replace(decision, term_id="", other_id="")
        for decision in learned.decisions
        if decision not in stored
    )
    current = _write_build(db, learned, (*replaced.decisions, *new_decisions))
    return current, diff_taxonomies(replaced, current)


def restore_project(db: Connection, backup: Connection, learned: Taxonomy) -> Taxonomy:
    """Replace the file's content with the project in `backup`, whose result is `learned`."""
    write.reset_project(db)
    write.set_properties(
        db,
        id=read.read_project_id(backup),
        metadata_changes=read.find_property(backup, "metadata_changes") or "{}",
    )
    registry.retire_terms(db, registry.read_retired_terms(backup))
    write.write_exported_ids(
        db, (key for (key,) in read.fetch_rows(backup, "SELECT id FROM exported"))
    )
    return _write_build(db, learned, read.read_decisions(backup))


def _write_build(db: Connection, learned: Taxonomy, decisions: Sequence[Decision]) -> Taxonomy:
    """Store a result and its decisions, and return the result with the decisions applied."""
    write.write_result(db, learned)
    mint = partial(registry.mint_unused_identifier, db)
    current = replay_decisions(learned, decisions, mint).taxonomy
    write.write_curation(db, learned, current)
    return replace(
        current,
        deprecated=read.read_deprecated_terms(db, current.terms),
        metadata=read.read_metadata(db),
    )
