"""Migrate an open project from format version 1, in which a term's identity was its label."""

import logging
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from sqlite3 import Connection

from msgspec.structs import replace

from ontobuild.model.decisions import Decision
from ontobuild.model.identifiers import encode_local_name, mint_identifier
from ontobuild.model.labels import normalize_label
from ontobuild.model.taxonomy import Term
from ontobuild.storage.project import read, registry, schema, write
from ontobuild.storage.project.replaying import read_affected_subgraph
from ontobuild.taxonomy.curation import apply_decisions, replay_decisions
from ontobuild.taxonomy.deprecation import deprecate_term

_ADDED_TABLES = ("deprecated_term", "retired_term", "exported", "imported_source")

_logger = logging.getLogger(__name__)


def migrate_schema(db: Connection) -> None:
    """Add the tables, columns and indexes of version 2."""
    for table in _ADDED_TABLES:
        db.execute(f"CREATE TABLE {table} {schema.TABLES[table]}")
    with closing(sqlite3.connect(":memory:")) as reference:
        reference.executescript(";".join(schema.STATEMENTS))
        for table in ("term", "link", "decision"):
            # Exactly the columns that version 2 added have a default.
            query = (
                f"SELECT name, type, dflt_value FROM pragma_table_info('{table}') "
                "WHERE dflt_value IS NOT NULL"
            )
            for name, column_type, default in read.fetch_rows(reference, query):
                db.execute(
                    f"ALTER TABLE {table} ADD {name} {column_type} NOT NULL DEFAULT {default}"
                )
    db.execute(f"PRAGMA user_version = {schema.FORMAT_VERSION}")


def migrate_content(db: Connection) -> None:
    """Give every concept the identifier under which version 1 exported it."""
    db.create_function("encode_local_name", 1, encode_local_name)
    db.create_function(
        "encode_lookup_keys",
        2,
        lambda label, alts: write.encode_lookup_keys((label, *read.decode_labels(alts))),
    )
    db.execute(
        "UPDATE term SET id = encode_local_name(label), "
        "lookup_keys = encode_lookup_keys(label, alt_labels)"
    )
    write.create_indexes(db)
    revision = read.read_property(db, "revision")
    # A file without an identifier is identified by its revision, which the next write changes.
    write.set_properties(db, id=read.find_property(db, "id") or revision)
    if decisions := read.read_decisions(db):
        query = "SELECT label FROM current_term"
        labels = set(read.fetch_rows(db, query))
        _migrate_decisions(db, decisions)
        # Version 1 could resolve the synonym of a rejected term to the wrong term.
        if changed := labels.symmetric_difference(read.fetch_rows(db, query)):
            _logger.warning(
                "The decisions of this version 1 project now give a different result for: %s. "
                "Check them with `ontobuild decisions`.",
                ", ".join(sorted(label for (label,) in changed)),
            )
        write.set_properties(db, revision=revision)  # `revert` and caches compare it
    # Version 1 did not record exports, so any of its identifiers may be in use elsewhere.
    db.execute("INSERT INTO exported SELECT id FROM term UNION SELECT id FROM retired_term")


def _migrate_decisions(db: Connection, decisions: Sequence[Decision]) -> None:
    """Bind `decisions` to identifiers, each derived from its concept's latest label."""
    learned = read_affected_subgraph(db, decisions)
    current = replay_decisions(learned, decisions, get_key=normalize_label).taxonomy
    history = [(term.id, term.label) for term in learned.terms]
    history += (pair for decision in current.decisions for pair in decision.labels)
    latest_labels = dict(history)
    ids = {term.id: encode_local_name(term.label) for term in current.terms}
    query = "SELECT id FROM current_term"
    taken = {*ids.values(), *(identifier for (identifier,) in read.fetch_rows(db, query))}
    removed = [key for key in latest_labels if key not in ids]
    for key in removed:
        ids[key] = mint_identifier(latest_labels[key], taken)
        taken.add(ids[key])
    # An export made before a rename has the IRI of the former label.
    former = {encode_local_name(label): (label, ids[key]) for key, label in history}
    deprecated = tuple(
        deprecate_term(Term(label, id=key), replacement)
        for key, (label, replacement) in sorted(former.items())
        if key not in taken
    )
    write.insert_terms(db, "deprecated_term", deprecated)
    db.executemany(
        f"UPDATE term SET id = ? WHERE label = ? AND {schema.get_state_condition(learned=True)}",
        [(ids[term.id], term.label) for term in learned.terms],
    )
    learned_ids = {term.id for term in learned.terms}
    registry.retire_terms(
        db, (Term(latest_labels[key], id=ids[key]) for key in removed if key not in learned_ids)
    )
    terms = tuple(replace(term, id=ids[term.id]) for term in learned.terms)
    learned = replace(learned, terms=terms, deprecated=deprecated)
    bound = [
        replace(decision, term_id=ids[decision.term_id], other_id=ids.get(decision.other_id, ""))
        for decision in current.decisions
    ]
    write.write_curation(db, learned, apply_decisions(learned, bound))
