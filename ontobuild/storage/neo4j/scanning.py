"""Find the part of the graph that differs from a taxonomy, without reading the rest in detail."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from neo4j import Transaction

from ontobuild.interchange.iris import get_base_iri
from ontobuild.model.harvest import Harvest
from ontobuild.model.taxonomy import Taxonomy
from ontobuild.storage.neo4j.graph_model import (
    Endpoints,
    Scope,
    get_edge_type,
    make_node_id,
)
from ontobuild.storage.neo4j.snapshot import Snapshot
from ontobuild.storage.neo4j.stored_graph import StoredGraph

# The scan reads what users may edit. It returns two lists in one record, which the driver reads
# many times faster than a record per row. `name IS NOT NULL` lets the planner use the index.
_SCAN = """
MATCH (n:Term) WHERE n.taxonomy = $name AND n.name IS NOT NULL
WITH collect([toStringOrNull(n.name), n.ontobuild_id, n.definition, n.alt_labels, n:Individual,
              n:Category]) AS nodes
RETURN nodes, COLLECT {
  MATCH (n:Term)-[r]->(p) WHERE n.taxonomy = $name AND n.name IS NOT NULL
    AND (r:IS_A OR r.writer = 'ontobuild')
  RETURN [toStringOrNull(n.name), toStringOrNull(p.name), type(r), r.writer, r.confidence,
          r.weight, r.curated]
}
"""

type _Row = list[Any]


class ExpectedRows:
    """The rows that scanning the unedited graph of a taxonomy returns."""

    def __init__(self, taxonomy: Taxonomy) -> None:
        self.taxonomy = taxonomy
        categories = {link.parent for link in taxonomy.links} - {taxonomy.root}
        self.nodes: dict[str, _Row] = {
            term.label: [
                term.label,
                make_node_id(term),
                term.definition or None,
                list(term.alt_labels) or None,
                term.named and term.label not in categories and term.label != taxonomy.root,
                term.label in categories,
            ]
            for term in taxonomy.terms
        }
        self.edges: dict[Endpoints, _Row] = {
            (link.term, link.parent): [
                link.term,
                link.parent,
                get_edge_type(link),
                "ontobuild",
                link.confidence,
                link.weight,
                link.curated,
            ]
            for link in taxonomy.links
        }


class GraphScan:
    """A scan of a taxonomy's terms and links. The server runs it while the caller continues."""

    def __init__(self, tx: Transaction, name: str) -> None:
        self._tx, self._name = tx, name
        self._result = tx.run(_SCAN, name=name)

    @cached_property
    def _rows(self) -> tuple[list[_Row], list[_Row]]:
        nodes, edges = self._result.values()[0]
        return nodes, edges

    @cached_property
    def labels(self) -> set[str]:
        """The names of the `Term` nodes."""
        return {row[0] for row in self._rows[0]}

    def read_graph(self, scope: Scope) -> StoredGraph:
        """Read the nodes and relationships in `scope`, with all their properties."""
        return StoredGraph(self._tx, self._name, scope, self.labels)

    def find_full_scope(self, *taxonomies: Taxonomy) -> Scope:
        """Return the scope that has every stored term, and every term of `taxonomies`."""
        labels = self.labels | {term.label for taxonomy in taxonomies for term in taxonomy.terms}
        return Scope(labels, labels, has_harvest=True)

    def find_scope(self, previous: Snapshot, expected: ExpectedRows) -> Scope:
        """Return the terms for which the graph, the snapshot and `expected` do not all agree."""
        old, new = previous.taxonomy, expected.taxonomy
        if previous.version_1_node_ids is not None or get_base_iri(old) != get_base_iri(new):
            return self.find_full_scope(old, new)
        node_rows, edge_rows = self._rows
        nodes, edges = expected.nodes.copy(), expected.edges.copy()
        children = {row[0] for row in node_rows if nodes.pop(row[0], None) != row}
        has_new_labels = bool(nodes) or not children <= expected.nodes.keys()
        children.update(row[0] for row in edge_rows if edges.pop((row[0], row[1]), None) != row)
        children.update(nodes, (term for term, _ in edges))
        children.update(term.label for term in _diff_records(old.terms, new.terms))
        children.update(link.term for link in _diff_records(old.links, new.links))
        if old.families != new.families:
            children.update(
                member for family in (*old.families, *new.families) for member in family.members
            )
        has_candidates = old.harvest != Harvest() or new.harvest != Harvest()
        if has_candidates and (
            has_new_labels
            or (old.harvest, old.left_out) != (new.harvest, new.left_out)
            or any(row[1] != expected.nodes[row[0]][1] for row in node_rows if row[0] in children)
        ):
            return Scope(self.find_full_scope(old, new).terms, children, has_harvest=True)
        parents = {row[1] for row in edge_rows if row[0] in children}
        parents.update(link.parent for link in (*old.links, *new.links) if link.term in children)
        return Scope(children | parents | {old.root}, children, has_harvest=False)


def _diff_records[Record](old: Sequence[Record], new: Sequence[Record]) -> set[Record]:
    """Return the symmetric difference. Most records are shared, and need no hashing."""
    shared = set(map(id, old)).intersection(map(id, new))
    return {record for record in old if id(record) not in shared}.symmetric_difference(
        record for record in new if id(record) not in shared
    )
