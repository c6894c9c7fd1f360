"""Write to the database: create the schema, and apply a changeset in batches."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import islice
from typing import Any

from neo4j import ManagedTransaction, Session, Transaction
from neo4j.exceptions import ClientError

from ontobuild.model.progress import Progress
from ontobuild.storage.neo4j.changeset import Changeset
from ontobuild.storage.neo4j.graph_model import (
    EDGE_PROPERTIES,
    ID_PROPERTY,
    KEY_PROPERTIES,
    NODE_PROPERTIES,
    PRIMARY_LABELS,
    RANK_PROPERTIES,
    RESERVED_LABELS,
)

BATCH_SIZE = 2_500

_SCHEMA = {
    "ontobuild_taxonomy": "CONSTRAINT {} FOR (n:OntobuildTaxonomy) REQUIRE n.name IS UNIQUE",
    "ontobuild_term": "CONSTRAINT {} FOR (n:Term) REQUIRE (n.taxonomy, n.name) IS UNIQUE",
    **{
        f"ontobuild_{label.lower()}": f"INDEX {{}} FOR (n:{label}) ON (n.taxonomy, n.name)"
        for label in PRIMARY_LABELS
        if label != "Term"
    },
    "ontobuild_search": (
        "FULLTEXT INDEX {} FOR (n:Term) ON EACH [n.name, n.alt_labels, n.definition] "
        "OPTIONS {{indexConfig: {{`fulltext.analyzer`: 'english'}}}}"
    ),
}

# Only the graph model's labels and types are formatted into these queries; data is a parameter.
# Each returns one list, even if empty: the driver blocks on a query that has no RETURN.
_RETURN_EMPTY = "WITH count(*) AS rows RETURN []"
_MATCH_NODE = "UNWIND $rows AS row MATCH (n) WHERE elementId(n) = row[0]"
_CREATE_NODE = "UNWIND $rows AS row CREATE (n:{} {}) RETURN collect(elementId(n))"
_UPDATE_NODE = f"""{_MATCH_NODE}
REMOVE n:{":".join(RESERVED_LABELS)} SET n:{{}} SET n += row[1] {_RETURN_EMPTY}"""
_SET_NODE_PROPERTIES = f"{_MATCH_NODE} SET n += row[1] {_RETURN_EMPTY}"
_DELETE_NODE = f"""{_MATCH_NODE} AND NOT (n)--()
  AND all(label IN labels(n) WHERE label IN {list(RESERVED_LABELS)})
  AND all(key IN keys(n) WHERE key IN {[*KEY_PROPERTIES, *NODE_PROPERTIES, *RANK_PROPERTIES]})
DELETE n RETURN collect(row[0])"""

_MATCH_EDGE = "UNWIND $rows AS row MATCH (a)-[r]->(b) WHERE elementId(r) = row[0]"
_CREATE_EDGE = f"""UNWIND $rows AS row
MATCH (a) WHERE elementId(a) = row[-2] MATCH (b) WHERE elementId(b) = row[-1]
CREATE (a)-[:{{}} {{}}]->(b) {_RETURN_EMPTY}"""
_UPDATE_EDGE = f"{_MATCH_EDGE} SET r += row[1] {_RETURN_EMPTY}"
_RETYPE_EDGE = f"""{_MATCH_EDGE}
CREATE (a)-[s:{{}}]->(b) SET s = properties(r) SET s += row[1] DELETE r {_RETURN_EMPTY}"""
_DELETE_EDGE = f"""{_MATCH_EDGE}
  AND all(key IN keys(r) WHERE key IN {["writer", *EDGE_PROPERTIES]})
DELETE r RETURN collect(row[0])"""

_NODE_COLUMNS = (*KEY_PROPERTIES, *NODE_PROPERTIES)

# Setting a property to null removes it.
_NULL_NODE_PROPERTIES = dict.fromkeys(NODE_PROPERTIES)
_NULL_EDGE_PROPERTIES = dict.fromkeys(EDGE_PROPERTIES) | {"writer": "ontobuild"}


def ensure_schema(session: Session) -> None:
    """Create the constraints and indexes that are missing."""
    if _SCHEMA.keys() <= set(session.run("SHOW INDEXES YIELD name").value()):
        return
    for name, definition in _SCHEMA.items():
        try:
            session.execute_write(
                _run_query, "CREATE " + definition.format(f"{name} IF NOT EXISTS")
            )
        except ClientError as error:
            if not error.code.endswith("AlreadyExists"):  # a concurrent push created it
                raise


def apply_changeset(tx: Transaction, changeset: Changeset, progress: Progress) -> bool:
    """Write `changeset` in `tx`, and return whether that changed the database."""
    writer = _BatchWriter(tx, changeset, progress)
    writer.move_user_properties()
    writer.remove_stale_elements()
    writer.update_changed_elements()
    writer.create_new_elements()
    return writer.has_updates


class _Batch(list[Any]):
    """A list with a cheap repr: the driver formats every parameter even when logging is off."""

    def __repr__(self) -> str:
        return f"<{len(self)} rows>"


class _BatchWriter:
    def __init__(self, tx: Transaction, changeset: Changeset, progress: Progress) -> None:
        self._tx, self._changeset, self._progress = tx, changeset, progress
        self._row_count = 0
        self.has_updates = False

    def move_user_properties(self) -> None:
        self._run_batches(_SET_NODE_PROPERTIES, self._changeset.moved_node_properties.items())
        self._run_batches(_UPDATE_EDGE, self._changeset.moved_edge_properties.items())

    def remove_stale_elements(self) -> None:
        """Delete stale elements; those with user data become `FORMER` or `Former` instead."""
        edges, nodes = self._changeset.stale_edges, self._changeset.stale_nodes
        deleted = set(self._run_batches(_DELETE_EDGE, ([edge.element_id] for edge in edges)))
        self._run_batches(
            _RETYPE_EDGE.format("FORMER"),
            (
                [edge.element_id, _NULL_EDGE_PROPERTIES]
                for edge in edges
                if edge.element_id not in deleted and edge.type != "FORMER"
            ),
        )
        deleted = set(self._run_batches(_DELETE_NODE, ([node.element_id] for node in nodes)))
        null_properties = _NULL_NODE_PROPERTIES | dict.fromkeys(RANK_PROPERTIES)
        self._run_batches(
            _UPDATE_NODE.format("Former"),
            (
                [node.element_id, null_properties | {ID_PROPERTY: node.node_id or "term:"}]
                for node in nodes
                if node.element_id not in deleted and "Former" not in node.labels
            ),
        )

    def update_changed_elements(self) -> None:
        # Uniqueness is checked at each write, so a name is freed before another term takes it.
        self._run_batches(
            _SET_NODE_PROPERTIES,
            (
                [stored.element_id, {"name": None}]
                for stored, node in self._changeset.changed_nodes
                if stored.name != node.properties["name"]
            ),
        )
        node_rows = _group_by_key(
            (node.labels, [stored.element_id, _NULL_NODE_PROPERTIES | node.properties])
            for stored, node in self._changeset.changed_nodes
        )
        for labels, rows in node_rows.items():
            self._run_batches(_UPDATE_NODE.format(":".join(labels)), rows)
        edge_rows = _group_by_key(
            (
                _UPDATE_EDGE if stored.type == edge.type else _RETYPE_EDGE.format(edge.type),
                [stored.element_id, _NULL_EDGE_PROPERTIES | edge.properties],
            )
            for stored, edge in self._changeset.changed_edges
        )
        for query, rows in edge_rows.items():
            self._run_batches(query, rows)

    def create_new_elements(self) -> None:
        node_map = _format_property_map(_NODE_COLUMNS)
        edge_map = _format_property_map(EDGE_PROPERTIES, "writer: 'ontobuild'")
        nodes, edges = self._changeset.new_nodes, self._changeset.new_edges
        element_ids = {
            node_id: node.element_id for node_id, node in self._changeset.matched_nodes.items()
        }
        ids_by_labels = _group_by_key((node.labels, node_id) for node_id, node in nodes.items())
        for labels, node_ids in ids_by_labels.items():
            rows = ([*map(nodes[node_id].properties.get, _NODE_COLUMNS)] for node_id in node_ids)
            created = self._run_batches(_CREATE_NODE.format(":".join(labels), node_map), rows)
            element_ids.update(zip(node_ids, created, strict=True))
        endpoints_by_type = _group_by_key((edge.type, ids) for ids, edge in edges.items())
        for edge_type, endpoints in endpoints_by_type.items():
            rows = (
                [
                    *map(edges[start, end].properties.get, EDGE_PROPERTIES),
                    element_ids[start],
                    element_ids[end],
                ]
                for start, end in endpoints
            )
            self._run_batches(_CREATE_EDGE.format(edge_type, edge_map), rows)

    def _run_batches(self, query: str, rows: Iterable[Any]) -> list[str]:
        """Run `query` over `rows`, and return the element ids that it returns.

        Batches are pipelined: each is built and sent while the server processes the previous one.
        """
        results = []
        rows = iter(rows)
        while batch := _Batch(islice(rows, BATCH_SIZE)):
            results.append(self._tx.run(query, rows=batch))
            self._row_count += len(batch)
            batch.clear()  # the driver keeps a reference until the transaction ends
            total = max(self._row_count, len(self._changeset))
            self._progress("Writing to Neo4j", self._row_count, total)
        element_ids: list[str] = []
        for result in results:
            element_ids += result.value()[0]
            self.has_updates |= result.consume().counters.contains_updates
        return element_ids


def _run_query(tx: ManagedTransaction, query: str) -> None:
    tx.run(query).consume()


def _format_property_map(columns: Iterable[str], *constants: str) -> str:
    """Return a Cypher map over the list `row`: the server reads lists faster than maps."""
    entries = (f"{key}: row[{index}]" for index, key in enumerate(columns))
    return "{" + ", ".join((*entries, *constants)) + "}"


def _group_by_key[K, V](pairs: Iterable[tuple[K, V]]) -> dict[K, list[V]]:
    groups = defaultdict(list)
    for key, value in pairs:
        groups[key].append(value)
    return groups
