"""Write records to an open project file."""

import os
from collections.abc import Iterable, Sequence
from itertools import chain
from sqlite3 import Connection

import msgspec
from msgspec.structs import asdict, astuple

from ontobuild.model.documents import Origin
from ontobuild.model.labels import normalize_label
from ontobuild.model.publication import Metadata
from ontobuild.model.taxonomy import Link, Taxonomy, Term
from ontobuild.storage.project.read import find_property, read_metadata
from ontobuild.storage.project.schema import CHANGED, INDEXES, PASSAGE_POSITION, RESULT_TABLES


def reset_project(db: Connection) -> None:
    """Delete all that outlasts a rebuild, and give the project a new identifier."""
    db.execute("DELETE FROM about WHERE name != 'revision'")
    for table in ("retired_term", "exported"):
        db.execute(f"DELETE FROM {table}")
    set_properties(db, id=_create_token())


def write_result(db: Connection, learned: Taxonomy) -> None:
    """Replace the learned result. `write_curation` must follow in the same transaction."""
    for name in INDEXES:  # sorting once is faster than updating an index for each row
        db.execute(f"DROP INDEX IF EXISTS {name}")
    for table in RESULT_TABLES:
        db.execute(f"DELETE FROM {table}")
    _insert_hierarchy(db, learned, "learned")
    create_indexes(db)
    harvest = learned.harvest
    _insert_rows(db, "generated", [astuple(edge) for edge in harvest.generated])
    _insert_rows(db, "found", [(*edge.pair, edge.hypernym, edge.weight) for edge in harvest.found])
    _insert_rows(
        db,
        "iteration",
        [(step.number, _encode_json(step.categories)) for step in harvest.iterations],
    )
    if source := learned.imported:
        row = source.name, source.vocabulary, _encode_json(source.prefixes), source.content
        _insert_rows(db, "imported_source", [row])
    set_properties(
        db,
        learned_root=learned.root,
        settings=_encode_json(learned.settings),
        metadata=_encode_json(learned.metadata),
    )
    if (revision := find_property(db, "revision")) is not None:
        set_properties(db, previous_revision=revision)


def create_indexes(db: Connection) -> None:
    """Create the indexes that the file lacks."""
    for name, definition in INDEXES.items():
        db.execute(f"CREATE INDEX IF NOT EXISTS {name} ON {definition}")


def write_metadata(db: Connection, metadata: Metadata) -> None:
    """Store the fields in which `metadata` differs from that of the build."""
    changes = asdict(metadata).items() - asdict(read_metadata(db, learned=True)).items()
    set_properties(db, metadata_changes=_encode_json(dict(sorted(changes))))
    _update_revision(db)


def write_exported_ids(db: Connection, ids: Iterable[str]) -> None:
    """Add `ids` to the identifiers that were exported."""
    db.executemany("INSERT OR IGNORE INTO exported VALUES (?)", zip(sorted(ids)))


def insert_terms(db: Connection, table: str, terms: Iterable[Term], state: str = "learned") -> None:
    """Append `terms` to a table that has the columns of `term`."""
    rows = (
        (
            term.label,
            term.confidence,
            +term.named,
            _encode_json(term.alt_labels) if term.alt_labels else "[]",
            term.iteration,
            term.facet,
            +term.curated,
            state,
            term.id,
            encode_lookup_keys((term.label, term.preferred_label, *term.alt_labels)),
            term.qualifier,
            term.definition,
            _encode_json(term.definition_source) if term.definition_source else "null",
            _encode_json(term.mappings) if term.mappings else "[]",
            _encode_json(term.translations) if term.translations else "[]",
            str(term.status),
            term.replaced_by,
            _encode_json(term.proposals) if term.proposals else "[]",
        )
        for term in terms
    )
    _insert_rows(db, table, rows)


def encode_lookup_keys(labels: Iterable[str]) -> str:
    """Return the value of the column `lookup_keys`, in which one scan finds any key."""
    return normalize_label("\n".join(("", *dict.fromkeys(labels), "")))


def write_curation(db: Connection, learned: Taxonomy, current: Taxonomy) -> None:
    """Store the decisions, and the rows in which their outcome differs from the learned result.

    Readers therefore need not replay the decisions. Both taxonomies may be restricted to the
    subgraph that the decisions affect.
    """
    decided = f"{CHANGED} AND state = 'decided'"
    db.execute(f"DELETE FROM evidence WHERE link IN (SELECT id FROM link WHERE {decided})")
    for table in ("term", "deprecated_term", "link", "sentence", "left_out", "family"):
        db.execute(f"DELETE FROM {table} WHERE {decided}")
        db.execute(f"UPDATE {table} SET state = 'learned' WHERE {CHANGED}")
    old_deprecated, deprecated = _diff_records(learned.deprecated, current.deprecated)
    _mark_overruled(db, "deprecated_term", ["id"], [(term.id,) for term in old_deprecated])
    old_terms, terms = _diff_records(learned.terms, current.terms)
    old_links, links = _diff_records(learned.links, current.links)
    old_left_out, left_out = _diff_records(learned.left_out, current.left_out)
    _mark_overruled(db, "term", ["label"], [(term.label,) for term in old_terms])
    _mark_overruled(
        db, "link", ["term", "parent"], [(link.term, link.parent) for link in old_links]
    )
    _mark_overruled(db, "left_out", ["label"], [(entry.label,) for entry in old_left_out])
    families = current.families
    if families == learned.families:
        families = ()
    else:  # their order matters, so they are replaced together
        db.execute("UPDATE family SET state = 'overruled'")
    _insert_hierarchy(
        db,
        Taxonomy(current.root, terms, links, left_out, families, deprecated=deprecated),
        "decided",
    )
    db.execute("DELETE FROM decision")
    _insert_rows(db, "decision", [(None, *astuple(decision)) for decision in current.decisions])
    set_properties(db, root=current.root)
    _update_revision(db)


def _diff_records[Record](
    old: Sequence[Record], new: Sequence[Record]
) -> tuple[tuple[Record, ...], tuple[Record, ...]]:
    """Return the records only in `old`, and those only in `new`."""
    if old is new:
        return (), ()
    shared = set(old).intersection(new)
    return (
        tuple(record for record in old if record not in shared),
        tuple(record for record in new if record not in shared),
    )


def _mark_overruled(
    db: Connection, table: str, key: list[str], rows: Sequence[tuple[str, ...]]
) -> None:
    if rows:
        columns = ", ".join(key)
        db.execute(f"CREATE TEMP TABLE overruled_key ({columns})")
        _insert_rows(db, "overruled_key", rows)
        db.execute(f"UPDATE {table} SET state = 'overruled' WHERE ({columns}) IN overruled_key")
        db.execute("DROP TABLE overruled_key")


def _insert_hierarchy(db: Connection, taxonomy: Taxonomy, state: str) -> None:
    insert_terms(db, "term", taxonomy.terms, state)
    insert_terms(db, "deprecated_term", taxonomy.deprecated, state)
    _insert_links(db, taxonomy.links, state)
    _insert_rows(
        db, "left_out", [(entry.label, entry.reason, state) for entry in taxonomy.left_out]
    )
    _insert_rows(
        db,
        "family",
        [(f.parent, f.facet, _encode_json(f.members), state) for f in taxonomy.families],
    )


def _insert_links(db: Connection, links: Iterable[Link], state: str) -> None:
    first_sentence = _get_next_id(db, "sentence")
    sentences: dict[tuple[str, int, Origin], int] = {}
    rows = []
    evidence = []
    for key, link in enumerate(links, _get_next_id(db, "link")):
        properties = link.confidence, link.weight, link.inferred, +link.direct, +link.curated
        rows.append((key, link.term, link.parent, *properties, state, +link.asserted))
        passage = [(PASSAGE_POSITION, link.passage)] if link.passage else []
        for position, item in (*passage, *enumerate(link.evidence)):
            sentence = sentences.setdefault(
                (item.sentence, item.offset, item.origin), first_sentence + len(sentences)
            )
            evidence.append(
                (key, position, sentence, item.pattern, *item.term_span, *item.parent_span)
            )
    _insert_rows(db, "link", rows)
    _insert_rows(db, "evidence", evidence)
    _insert_rows(
        db,
        "sentence",
        [
            (key, text, offset, *astuple(origin), state)
            for (text, offset, origin), key in sentences.items()
        ],
    )


def _get_next_id(db: Connection, table: str) -> int:
    return int(db.execute(f"SELECT coalesce(max(id), 0) + 1 FROM {table}").fetchone()[0])


def _insert_rows(db: Connection, table: str, rows: Iterable[tuple[object, ...]]) -> None:
    remaining = iter(rows)
    if first := next(remaining, None):
        statement = f"INSERT INTO {table} VALUES ({', '.join('?' * len(first))})"
        db.executemany(statement, chain([first], remaining))


def set_properties(db: Connection, **properties: str) -> None:
    """Set values of the `about` table."""
    db.executemany("REPLACE INTO about VALUES (?, ?)", properties.items())


def _update_revision(db: Connection) -> None:
    set_properties(db, revision=_create_token())


def _encode_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _create_token() -> str:
    return os.urandom(12).hex()
