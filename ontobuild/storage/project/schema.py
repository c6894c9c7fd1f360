"""Format version 2 of the project file. docs/project-file.md describes it for users."""

APPLICATION_ID = int.from_bytes(b"onto")
FORMAT_VERSION = 2

# A row's `state` separates the learned result from the effect of the decisions.
_LEARNED = "state != 'decided'"
_CURRENT = "state != 'overruled'"
_STATE = "state TEXT NOT NULL CHECK (state = 'learned' OR state = 'overruled' OR state = 'decided')"

PASSAGE_POSITION = -1
CHANGED = "state != 'learned'"
"""The condition of the partial indexes. SQLite uses them only for a query that repeats it."""

_TERM_COLUMNS = f"""(
    label TEXT NOT NULL,
    confidence REAL NOT NULL,
    named INTEGER NOT NULL,
    alt_labels TEXT NOT NULL, -- a JSON array
    iteration INTEGER NOT NULL,
    facet TEXT NOT NULL,
    curated INTEGER NOT NULL,
    {_STATE},
    id TEXT NOT NULL DEFAULT '',
    lookup_keys TEXT NOT NULL DEFAULT '', -- the normalised labels, between line feeds
    qualifier TEXT NOT NULL DEFAULT '',
    definition TEXT NOT NULL DEFAULT '',
    definition_source TEXT NOT NULL DEFAULT 'null', -- JSON
    mappings TEXT NOT NULL DEFAULT '[]',
    translations TEXT NOT NULL DEFAULT '[]',
    status TEXT NOT NULL DEFAULT 'learned',
    replaced_by TEXT NOT NULL DEFAULT '',
    proposals TEXT NOT NULL DEFAULT '[]'
)"""

# A build replaces the content of these tables.
RESULT_TABLES = {
    "term": _TERM_COLUMNS,
    "deprecated_term": _TERM_COLUMNS,
    "link": f"""(
    id INTEGER PRIMARY KEY,
    term TEXT NOT NULL,
    parent TEXT NOT NULL,
    confidence REAL NOT NULL,
    weight INTEGER NOT NULL,
    inferred TEXT NOT NULL,
    direct INTEGER NOT NULL,
    curated INTEGER NOT NULL,
    {_STATE},
    asserted INTEGER NOT NULL DEFAULT 0
)""",
    "sentence": f"""(
    id INTEGER PRIMARY KEY,
    text TEXT NOT NULL,
    start INTEGER NOT NULL, -- in the document's text
    document TEXT NOT NULL,
    title TEXT NOT NULL,
    url TEXT NOT NULL,
    page INTEGER,
    {_STATE}
)""",
    "evidence": f"""(
    link INTEGER NOT NULL REFERENCES link,
    position INTEGER NOT NULL, -- {PASSAGE_POSITION} for the passage of an inferred link
    sentence INTEGER NOT NULL REFERENCES sentence,
    pattern TEXT NOT NULL,
    term_start INTEGER NOT NULL,
    term_end INTEGER NOT NULL,
    parent_start INTEGER NOT NULL,
    parent_end INTEGER NOT NULL,
    PRIMARY KEY (link, position)
) WITHOUT ROWID""",
    "left_out": f"(label TEXT NOT NULL, reason TEXT NOT NULL, {_STATE})",
    "family": f"(parent TEXT NOT NULL, facet TEXT NOT NULL, members TEXT NOT NULL, {_STATE})",
    "generated": "(anchor TEXT NOT NULL, term TEXT NOT NULL, weight INTEGER NOT NULL)",
    "found": """(
    term1 TEXT NOT NULL, term2 TEXT NOT NULL, hypernym TEXT NOT NULL, weight INTEGER NOT NULL
)""",
    "iteration": "(number INTEGER NOT NULL, categories TEXT NOT NULL)",
    "imported_source": """(
    name TEXT NOT NULL, vocabulary TEXT NOT NULL, prefixes TEXT NOT NULL, content BLOB NOT NULL
)""",
}

TABLES = {
    "about": "(name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID",
    "decision": """(
    number INTEGER PRIMARY KEY,
    action TEXT NOT NULL,
    term TEXT NOT NULL,
    other TEXT NOT NULL,
    made_at TEXT NOT NULL,
    named INTEGER NOT NULL,
    term_id TEXT NOT NULL DEFAULT '',
    other_id TEXT NOT NULL DEFAULT '',
    qualifier TEXT NOT NULL DEFAULT ''
)""",
    "retired_term": _TERM_COLUMNS,
    "exported": "(id TEXT PRIMARY KEY) WITHOUT ROWID",
    **RESULT_TABLES,
}

INDEXES = {
    "term_id": "term (id)",
    "term_label": "term (label)",
    "link_term": "link (term)",
    "link_parent": "link (parent)",
    **{
        f"{table}_state": f"{table} (state) WHERE {CHANGED}"
        for table in ("term", "link", "sentence")
    },
}

STATEMENTS = (
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT_VERSION}",
    """CREATE TABLE seal (
    id INTEGER PRIMARY KEY, -- always 1
    commits INTEGER NOT NULL,
    schema_changes INTEGER NOT NULL,
    checksum BLOB NOT NULL
)""",
    *(f"CREATE TABLE {name} {columns}" for name, columns in TABLES.items()),
    f"CREATE VIEW current_term AS SELECT * FROM term WHERE {_CURRENT}",
    f"CREATE VIEW current_link AS SELECT * FROM link WHERE {_CURRENT}",
)


def get_state_condition(*, learned: bool) -> str:
    """Return the SQL condition for the rows of the learned result, or of the current taxonomy."""
    return _LEARNED if learned else _CURRENT
