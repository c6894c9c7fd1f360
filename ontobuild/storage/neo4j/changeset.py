"""Compute the minimal changes that turn the stored graph into the graph being pushed."""

import logging
from collections.abc import Iterable
from typing import Any

from ontobuild.storage.neo4j.edit_detection import GraphComparison
from ontobuild.storage.neo4j.graph_model import (
    EDGE_PROPERTIES,
    KEY_PROPERTIES,
    NODE_PROPERTIES,
    VERSION_2_EDGE_PROPERTIES,
    VERSION_2_NODE_PROPERTIES,
    Edge,
    Endpoints,
    Graph,
    LabelIndex,
    Node,
    make_node_id,
)
from ontobuild.storage.neo4j.stored_graph import StoredEdge, StoredNode
from ontobuild.storage.neo4j.user_edits import ScoreEdit

log = logging.getLogger(__name__)

_EDITABLE_PROPERTIES = ("definition", "alt_labels")


class Changeset:
    """The nodes and relationships to create, update and remove.

    A user's term or link is included once it counts as an edit: the taxonomy then determines it.

    Attributes:
        matched_nodes: The stored nodes that are reused, by their node id in the new graph.
        moved_node_properties: Updates, by element id, that move users' values off reserved keys.
        moved_edge_properties: The same for relationships.
    """

    def __init__(
        self,
        comparison: GraphComparison,
        new: Graph,
        scores: Iterable[ScoreEdit] = (),
        *,
        is_version_1: bool,
    ) -> None:
        self._comparison, self._stored, self._new = comparison, comparison.stored, new
        self._linked_nodes = {
            element_id for edge in comparison.user_edges for element_id in (edge.start, edge.end)
        }
        self.matched_nodes = self._match_nodes()
        self.new_nodes: dict[str, Node] = {}
        self.changed_nodes: list[tuple[StoredNode, Node]] = []
        self.stale_nodes: list[StoredNode] = []
        self.new_edges: dict[Endpoints, Edge] = dict(new.edges)
        self.changed_edges: list[tuple[StoredEdge, Edge]] = []
        self.stale_edges: list[StoredEdge] = []
        self._diff_nodes()
        self._diff_edges({score.element_id: score.values for score in scores})
        self.moved_node_properties = _move_user_properties(
            (node, self._list_user_keys(node, is_version_1))
            for node in (*self.matched_nodes.values(), *self.stale_nodes)
        )
        self.moved_edge_properties = _move_user_properties(
            (edge, VERSION_2_EDGE_PROPERTIES)
            for edge in (*comparison.managed_edges, *comparison.user_edges)
            if is_version_1 or not edge.has_writer_mark
        )

    def __len__(self) -> int:
        nodes = self.new_nodes, self.changed_nodes, self.stale_nodes
        return sum(map(len, (*nodes, self.new_edges, self.changed_edges, self.stale_edges)))

    def _match_nodes(self) -> dict[str, StoredNode]:
        """Match by the pushed term's identifier, else by name, else by node id."""
        new_nodes, pushed_terms = self._new.nodes, self._comparison.pushed_terms
        matched: dict[str, StoredNode] = {}
        if not self._stored.nodes:
            return matched

        def match_nodes(pairs: Iterable[tuple[str | None, StoredNode]]) -> None:
            used = {node.element_id for node in matched.values()}
            for node_id, node in pairs:
                if node_id in new_nodes and node.element_id not in used:
                    matched.setdefault(node_id, node)

        nodes = [node for key, node in self._stored.nodes.items() if key not in pushed_terms]
        nodes.sort(key=lambda node: "Former" in node.labels)
        match_nodes(
            (make_node_id(term), self._stored.nodes[key]) for key, term in pushed_terms.items()
        )
        index = LabelIndex(
            {
                node.properties["name"]: node_id
                for node_id, node in new_nodes.items()
                if node_id not in matched and "Term" in node.labels
            }
        )
        match_nodes(
            (index.find_value(node.name), node) for node in nodes if not _is_candidate(node)
        )
        match_nodes((node.node_id, node) for node in nodes)
        return matched

    def _diff_nodes(self) -> None:
        for node_id, node in self._new.nodes.items():
            stored = self.matched_nodes.get(node_id)
            if stored is None:
                self.new_nodes[node_id] = node
                continue
            properties = node.properties
            if not stored.node_id and not self._was_compared(stored):
                # These become edits now that the user's term is in the taxonomy.
                properties = properties | _select(stored.properties, _EDITABLE_PROPERTIES)
            current = _select(stored.properties, (*KEY_PROPERTIES, *NODE_PROPERTIES))
            if current != properties or not stored.has_labels(node.labels):
                self.changed_nodes.append((stored, Node(node.labels, properties)))
        if self._stored.nodes:
            matched = {node.element_id for node in self.matched_nodes.values()}
            names = {
                node.properties["name"]
                for node in self._new.nodes.values()
                if "Term" in node.labels
            }
            self.stale_nodes = [
                node
                for element_id, node in self._stored.nodes.items()
                if element_id not in matched
                and (node.node_id or self._was_compared(node) or node.name in names)
                and (self._stored.scope.has_harvest or not _is_candidate(node))
            ]

    def _list_user_keys(self, node: StoredNode, is_version_1: bool) -> tuple[str, ...]:
        """Return the reserved keys whose values on `node` are a user's, and are not edits."""
        if not node.node_id:
            return VERSION_2_NODE_PROPERTIES
        if not is_version_1:
            return ()
        return (*VERSION_2_NODE_PROPERTIES, *["definition"] * (not self._was_compared(node)))

    def _was_compared(self, node: StoredNode) -> bool:
        """Return whether the node's properties were compared for edits."""
        element_id = node.element_id
        return element_id in self._linked_nodes or element_id in self._comparison.pushed_terms

    def _diff_edges(self, scores: dict[str, dict[str, float]]) -> None:
        node_ids = {node.element_id: node_id for node_id, node in self.matched_nodes.items()}
        edges = (*self._comparison.managed_edges, *self._comparison.user_edges)
        for stored in sorted(edges, key=lambda edge: edge.type == "FORMER"):
            endpoints = node_ids.get(stored.start, ""), node_ids.get(stored.end, "")
            edge = self.new_edges.pop(endpoints, None)
            if edge is None:
                self.stale_edges.append(stored)
                continue
            properties = edge.properties | scores.get(stored.element_id, {})
            if (
                stored.type != edge.type
                or not stored.has_writer_mark
                or _select(stored.properties, EDGE_PROPERTIES) != properties
            ):
                self.changed_edges.append((stored, Edge(edge.type, properties)))


def _is_candidate(node: StoredNode) -> bool:
    return not node.is_term and str(node.node_id).startswith(("candidate:", "pair:"))


def _select(properties: dict[str, Any], keys: Iterable[str]) -> dict[str, Any]:
    return {key: properties[key] for key in keys if key in properties}


def _move_user_properties(
    elements: Iterable[tuple[StoredNode | StoredEdge, tuple[str, ...]]],
) -> dict[str, dict[str, Any]]:
    """Return the updates that give each element's listed keys the prefix "user_"."""
    updates = {}
    moved_keys: set[str] = set()
    for element, keys in elements:
        if values := _select(element.properties, keys):
            moved = {f"user_{key}": value for key, value in values.items()}
            updates[element.element_id] = dict.fromkeys(values) | moved
            moved_keys.update(values)
    for key in sorted(moved_keys):
        log.warning(
            "The property %r is reserved. Your values of it are now in 'user_%s'.", key, key
        )
    return updates
