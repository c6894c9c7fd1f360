"""Read the nodes and relationships that the database holds for a part of one taxonomy."""

import logging
from typing import Any

from msgspec import Struct
from neo4j import Transaction

from ontobuild.storage.neo4j.graph_model import HARVEST_LABELS, ID_PROPERTY, RESERVED_LABELS, Scope

log = logging.getLogger(__name__)

# Each query returns one list: the driver reads that many times faster than a record per row.
_MATCH_ALL = "MATCH (n:{}) WHERE n.taxonomy = $name AND n.name IS NOT NULL"
_MATCH_TERMS = "UNWIND $labels AS label MATCH (n:Term {taxonomy: $name, name: label})"
_RETURN_NODES = "RETURN collect([elementId(n), labels(n), properties(n)])"
_RETURN_EDGES = """
MATCH (n)-[r]->(target) WHERE r:IS_A OR r.writer = 'ontobuild'
RETURN collect([elementId(r), type(r), elementId(n), elementId(target), properties(r)]),
       collect(DISTINCT CASE WHEN target:Term THEN target.name END)
"""
_LIST_UNSCOPED_TERMS = """
MATCH (unscoped:Term) WHERE unscoped.taxonomy IS NULL AND
  EXISTS { (unscoped)-[:IS_A]-(:Term {taxonomy: $name}) }
RETURN DISTINCT unscoped.name LIMIT 5
"""


class StoredNode(Struct, gc=False):
    """A node in the database."""

    element_id: str
    labels: list[str]
    properties: dict[str, Any]

    @property
    def name(self) -> str:
        """The `name` property."""
        return str(self.properties["name"])

    @property
    def node_id(self) -> str | None:
        """None for a node that a user created."""
        node_id = self.properties.get(ID_PROPERTY)
        return node_id if isinstance(node_id, str) else None

    @property
    def is_term(self) -> bool:
        """False for the harvest's nodes, and for a term that has been removed."""
        return "Term" in self.labels

    def has_labels(self, labels: tuple[str, ...]) -> bool:
        """Return whether its reserved labels are exactly `labels`."""
        return set(self.labels).intersection(RESERVED_LABELS) == set(labels)


class StoredEdge(Struct, gc=False):
    """A relationship in the database. `start` and `end` are element ids."""

    element_id: str
    type: str
    start: str
    end: str
    properties: dict[str, Any]

    @property
    def has_writer_mark(self) -> bool:
        """Whether ontobuild wrote it, or a user copied the properties of one that it wrote."""
        return bool(self.properties.get("writer") == "ontobuild")


class StoredGraph:
    """The nodes of one taxonomy that are in a scope, and its `Former` nodes.

    Attributes:
        scope: The scope, extended by the terms that a `Former` node's relationships end at.
        nodes: The nodes, by element id.
        edges: The relationships among them that are `IS_A` or have the `writer` mark.
    """

    def __init__(self, tx: Transaction, name: str, scope: Scope, stored_labels: set[str]) -> None:
        self._tx, self._name = tx, name
        nodes: list[StoredNode] = []
        edges: list[StoredEdge] = []
        terms = set(scope.terms)
        for label in ("Former", *HARVEST_LABELS * scope.has_harvest):
            if found := self._read_nodes(_MATCH_ALL.format(label)):
                nodes += found
                edges += self._read_edges(_MATCH_ALL.format(label), terms)
        # Planning a query is slow even if it matches nothing.
        if children := scope.children & stored_labels:
            edges += self._read_edges(_MATCH_TERMS, terms, labels=list(children))
        if labels := terms & stored_labels:
            nodes += self._read_nodes(_MATCH_TERMS, labels=list(labels))
        self.scope = Scope(terms, scope.children, scope.has_harvest)
        self.nodes = {
            node.element_id: node
            for node in nodes
            if isinstance(node.properties["name"], str)
            and node.name.strip()
            and (node.is_term or node.node_id)
        }
        self.edges = [edge for edge in edges if edge.start in self.nodes and edge.end in self.nodes]

    def _read_nodes(self, match: str, **parameters: Any) -> list[StoredNode]:
        result = self._tx.run(f"{match} {_RETURN_NODES}", parameters, name=self._name)
        return [StoredNode(*row) for row in result.value()[0]]

    def _read_edges(self, match: str, terms: set[str], **parameters: Any) -> list[StoredEdge]:
        """Return the relationships from the nodes of `match`, and add their ends to `terms`."""
        result = self._tx.run(f"{match} {_RETURN_EDGES}", parameters, name=self._name)
        rows, end_names = result.values()[0]
        terms.update(name for name in end_names if isinstance(name, str))
        return [StoredEdge(*row) for row in rows]


def warn_of_unscoped_terms(tx: Transaction, name: str) -> None:
    """Log the linked `Term` nodes that lack the `taxonomy` property."""
    for [label] in tx.run(_LIST_UNSCOPED_TERMS, name=name):
        log.warning("The term %r is ignored until it has the property taxonomy: %r", label, name)
