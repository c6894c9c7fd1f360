"""Validate the content of a project file that another SQLite client may have changed."""

import sqlite3
from collections import Counter, defaultdict
from contextlib import closing
from graphlib import CycleError, TopologicalSorter
from sqlite3 import Connection, DatabaseError

from ontobuild.model.taxonomy import Taxonomy
from ontobuild.storage.project.read import fetch_rows, read_outline
from ontobuild.storage.project.schema import STATEMENTS, TABLES

_VALUE_CONDITIONS = {
    "confidence": "BETWEEN 0 AND 1",
    "weight": ">= 0",
    "named": "IN (0, 1)",
    "direct": "IN (0, 1)",
    "asserted": "IN (0, 1)",
    "curated": "IN (0, 1)",
    "state": "IN ('learned', 'overruled', 'decided')",
}


def validate_project(db: Connection) -> None:
    """Raise a `DatabaseError` that names the first invalid value or broken invariant."""
    if fetch_rows(db, "PRAGMA quick_check(1)") != [("ok",)]:
        raise DatabaseError("it fails SQLite's integrity check")
    with closing(sqlite3.connect(":memory:")) as reference:
        reference.executescript(";".join(STATEMENTS))
        for table in TABLES:
            _validate_table(db, reference, table)
    if fetch_rows(db, "SELECT 1 FROM evidence WHERE sentence NOT IN (SELECT id FROM sentence)"):
        raise DatabaseError("table evidence refers to a missing sentence")
    for learned in (False, True):
        _validate_hierarchy(read_outline(db, learned=learned))


def _validate_table(db: Connection, reference: Connection, table: str) -> None:
    query = f"SELECT name, lower(type), \"notnull\" FROM pragma_table_info('{table}')"
    columns = fetch_rows(reference, query)
    if [row[0] for row in fetch_rows(db, query)] != [row[0] for row in columns]:
        raise DatabaseError(f"table {table} is missing or has other columns")
    for name, column_type, required in columns:
        condition = f"typeof({name}) = '{column_type}'"
        if name in _VALUE_CONDITIONS:
            condition += f" AND {name} {_VALUE_CONDITIONS[name]}"
        if not required:
            condition += f" OR {name} IS NULL"
        query = f"SELECT substr(quote({name}), 1, 60) FROM {table} WHERE NOT ({condition}) LIMIT 1"
        for (value,) in fetch_rows(db, query):
            raise DatabaseError(f"column {table}.{name} has the invalid value {value}")


def _validate_hierarchy(taxonomy: Taxonomy) -> None:
    labels = Counter(term.label for term in taxonomy.terms)
    links = Counter(f"{link.term} > {link.parent}" for link in taxonomy.links)
    ids = Counter(term.id for term in taxonomy.terms if term.id)
    for name, count in (*labels.most_common(1), *ids.most_common(1), *links.most_common(1)):
        if count > 1:
            raise DatabaseError(f'"{name}" is stored {count} times')
    parents = defaultdict(list)
    for link in taxonomy.links:
        parents[link.term].append(link.parent)
    try:
        TopologicalSorter(parents).prepare()
    except CycleError as error:
        raise DatabaseError(f"its links form a cycle: {' > '.join(error.args[1][::-1])}") from None
    # In an acyclic graph, every term reaches the root if only the root has no parent.
    if orphans := labels.keys() - {taxonomy.root, *(link.term for link in taxonomy.direct_links)}:
        raise DatabaseError(f'the term "{min(orphans)}" has no direct link to a parent')
