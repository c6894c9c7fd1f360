"""Detect user edits by comparing the stored graph with the snapshot of the last push."""

import logging
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from ontobuild.model.decisions import Action, Decision
from ontobuild.model.labels import MAX_LABEL_LENGTH, parse_qualifier
from ontobuild.model.taxonomy import Link, Term
from ontobuild.storage.neo4j.graph_model import Endpoints, LabelIndex, make_node_id
from ontobuild.storage.neo4j.snapshot import Edit, Snapshot
from ontobuild.storage.neo4j.stored_graph import StoredEdge, StoredGraph, StoredNode
from ontobuild.storage.neo4j.user_edits import ScoreEdit, UserEdits, warn_of_ignored_edit

log = logging.getLogger(__name__)


class GraphComparison:
    """A stored graph matched against a snapshot. Without one, nothing counts as an edit.

    Attributes:
        stored: The graph in the database.
        pushed_terms: The pushed term that each node represents, by element id.
        managed_edges: The relationships that ontobuild wrote.
        user_edges: The `IS_A` relationships that users created and that count as edits.
    """

    def __init__(self, stored: StoredGraph, snapshot: Snapshot | None) -> None:
        self.stored, self._snapshot = stored, snapshot
        scope = stored.scope
        terms, links = (snapshot.taxonomy.terms, snapshot.taxonomy.links) if snapshot else ((), ())
        self._terms = {term.label: term for term in terms if term.label in scope.terms}
        self._links = {
            (link.term, link.parent): link for link in links if link.term in scope.children
        }
        self.pushed_terms = self._match_terms()
        self.managed_edges: list[StoredEdge] = []
        user_edges = []
        for edge in stored.edges:
            # A user who moves a link by copying its properties copies the mark too.
            was_pushed = edge.has_writer_mark and (not snapshot or self._find_link(edge))
            joins_terms = stored.nodes[edge.start].is_term and stored.nodes[edge.end].is_term
            if edge.type == "IS_A" and joins_terms and not was_pushed:
                user_edges.append(edge)
            elif edge.has_writer_mark:
                self.managed_edges.append(edge)
        self.user_edges = self._sort_connected_edges(user_edges) if snapshot else []

    @property
    def has_root(self) -> bool:
        """Whether the snapshot's root has a node."""
        root = self._snapshot and self._snapshot.taxonomy.root
        return any(term.label == root for term in self.pushed_terms.values())

    def detect_edits(self) -> UserEdits:
        """Return the snapshot's kept edits, then the difference between it and the graph."""
        snapshot = self._snapshot
        if snapshot is None:
            return UserEdits()
        decisions = (
            *self._find_deletions(snapshot),
            *self._find_renames(),
            *self._find_accepted_links(),
            *self._find_property_edits(),
        )
        edits = (
            Edit(snapshot.revision, decision)
            for decision in dict.fromkeys(decisions)
            if _check_decision(decision)
        )
        return UserEdits((*snapshot.kept_edits, *edits), tuple(self._find_score_edits()))

    def _match_terms(self) -> dict[str, Term]:
        """Match nodes by node id, then by name: a user may have recreated a deleted term."""
        old_node_ids = self._snapshot and self._snapshot.version_1_node_ids
        nodes_by_id: defaultdict[str | None, list[StoredNode]] = defaultdict(list)
        for node in self.stored.nodes.values():
            if node.is_term:
                nodes_by_id[node.node_id].append(node)
        matched: dict[str, Term] = {}
        unmatched: dict[str, Term] = {}
        for label, term in self._terms.items():
            if nodes := nodes_by_id.get(
                old_node_ids[label] if old_node_ids else make_node_id(term)
            ):
                # A user's copy of a node has its id too, under another name.
                original = min(nodes, key=lambda node: (node.name != term.label, node.name))
                matched[original.element_id] = term
            else:
                unmatched[label] = term
        index = LabelIndex(dict(unmatched))
        for node in sorted(nodes_by_id[None], key=lambda node: node.name not in unmatched):
            if (found := index.find_value(node.name)) and unmatched.pop(found.label, None):
                matched[node.element_id] = found
        return matched

    def _find_link(self, edge: StoredEdge) -> Link | None:
        term, parent = self.pushed_terms.get(edge.start), self.pushed_terms.get(edge.end)
        return self._links.get((term.label, parent.label)) if term and parent else None

    def _sort_connected_edges(self, edges: list[StoredEdge]) -> list[StoredEdge]:
        """Return the edges that connect to a pushed term, each new parent's own edges first."""
        if not edges:
            return []
        import networkx as nx  # slow import

        edges.sort(key=self._get_names)
        graph: nx.DiGraph[str] = nx.DiGraph((edge.start, edge.end) for edge in edges)
        connected = {
            element_id
            for component in nx.weakly_connected_components(graph)
            if not component.isdisjoint(self.pushed_terms)
            for element_id in component
        }
        order = {node: index for index, node in enumerate(nx.dfs_postorder_nodes(graph))}
        return sorted(
            (edge for edge in edges if edge.start in connected), key=lambda edge: order[edge.start]
        )

    def _find_deletions(self, snapshot: Snapshot) -> Iterator[Decision]:
        present = {term.label for term in self.pushed_terms.values()}
        for label, term in self._terms.items():
            if label not in present and label != snapshot.taxonomy.root:
                yield Decision(Action.REJECT_TERM, label, term_id=term.id)
        stored_links = {
            (link.term, link.parent)
            for edge in self._list_link_edges()
            if (link := self._find_link(edge))
        }
        for labels in self._links:
            if labels not in stored_links and present.issuperset(labels):
                term_id, parent_id = (self._terms[label].id for label in labels)
                yield Decision(Action.REJECT_LINK, *labels, term_id=term_id, other_id=parent_id)

    def _find_renames(self) -> Iterator[Decision]:
        """Yield the renames, each after the one that frees its new label."""
        pending = {
            term.label: Decision(
                Action.RENAME,
                term.label,
                node.name,
                term_id=term.id,
                qualifier=parse_qualifier(node.name),
            )
            for node, term in self._list_term_nodes()
            if term and node.node_id and node.name != term.label
        }
        for label in sorted(pending):
            chain: list[Decision] = []
            while rename := pending.pop(chain[-1].other if chain else label, None):
                chain.append(rename)
            if len(chain) > 1 and chain[-1].other == label:  # a swap needs a temporary label
                first, temporary = chain[0], f"{label} (renamed)"
                yield Decision(Action.RENAME, label, temporary, term_id=first.term_id)
                chain[0] = replace(first, term=temporary)
            yield from reversed(chain)

    def _find_accepted_links(self) -> Iterator[Decision]:
        marked_as_curated = (
            edge
            for edge in self.managed_edges
            if edge.properties.get("curated") is True
            and (link := self._find_link(edge))
            and not link.curated
        )
        for edge in (*self.user_edges, *marked_as_curated):
            (term, term_id), (parent, parent_id) = map(self._get_reference, (edge.start, edge.end))
            named = "Individual" in self.stored.nodes[edge.start].labels
            yield Decision(
                Action.ACCEPT_LINK,
                term,
                parent,
                named=named,
                term_id=term_id,
                other_id=parent_id,
                qualifier="" if term_id else parse_qualifier(term),
            )

    def _find_property_edits(self) -> Iterator[Decision]:
        linked = {element_id for edge in self.user_edges for element_id in (edge.start, edge.end)}
        for node, term in self._list_term_nodes():
            if term or node.element_id in linked:
                label, term_id = self._get_reference(node.element_id)
                for action, other, named in _diff_properties(node, term):
                    yield Decision(action, label, other, named=named, term_id=term_id)
            else:
                log.warning(
                    "The term %r is ignored until an IS_A links it to the others.", node.name
                )

    def _find_score_edits(self) -> Iterator[ScoreEdit]:
        user_edge_ids = {edge.element_id for edge in self.user_edges}
        for edge in self._list_link_edges():
            pushed = None if edge.element_id in user_edge_ids else self._find_link(edge)
            if (pushed or edge.element_id in user_edge_ids) and (
                values := _diff_scores(edge.properties, pushed)
            ):
                (term, term_id), (parent, parent_id) = map(
                    self._get_reference, (edge.start, edge.end)
                )
                link = Decision(
                    Action.ACCEPT_LINK, term, parent, term_id=term_id, other_id=parent_id
                )
                yield ScoreEdit(edge.element_id, self._get_names(edge), link, values)

    def _list_term_nodes(self) -> list[tuple[StoredNode, Term | None]]:
        nodes = (node for node in self.stored.nodes.values() if node.is_term)
        return [
            (node, self.pushed_terms.get(node.element_id))
            for node in sorted(nodes, key=lambda node: node.name)
        ]

    def _list_link_edges(self) -> list[StoredEdge]:
        edges = (*self.managed_edges, *self.user_edges)
        return [edge for edge in edges if edge.type in ("IS_A", "IMPLIED")]

    def _get_reference(self, element_id: str) -> tuple[str, str]:
        """Return the label as pushed and the identifier; for a new term, its name and ""."""
        term = self.pushed_terms.get(element_id)
        return (term.label, term.id) if term else (self.stored.nodes[element_id].name, "")

    def _get_names(self, edge: StoredEdge) -> Endpoints:
        return self.stored.nodes[edge.start].name, self.stored.nodes[edge.end].name


def _check_decision(decision: Decision) -> bool:
    """Return whether a curation command could have made `decision`, and log why not."""
    labels = [label for identifier, label in decision.concepts if not identifier]
    if decision.action in (Action.RENAME, Action.ADD_SYNONYM):
        labels.append(decision.other)
    if not all(label.strip() and label.isprintable() for label in labels):
        reason = "a label must be printable text."
    elif any(len(label) > MAX_LABEL_LENGTH for label in labels):
        reason = f"a label may have {MAX_LABEL_LENGTH} characters."
    elif decision.action is Action.ACCEPT_LINK and decision.term == decision.other:
        reason = "a term cannot be its own parent."
    else:
        return True
    warn_of_ignored_edit(decision, reason)
    return False


def _diff_properties(node: StoredNode, term: Term | None) -> Iterator[tuple[Action, str, bool]]:
    """Yield the action, `other` and `named` of each change to a term's own properties."""
    pushed = term or Term(node.name)
    # On a node that a user created, a missing property is not a removal.
    is_complete = term is not None and node.node_id is not None
    definition = node.properties.get("definition", "" if is_complete else pushed.definition)
    if not isinstance(definition, str):
        log.warning("The `definition` of %r is ignored: it is not a string.", node.name)
    elif definition != pushed.definition:
        yield Action.DEFINE, " ".join(definition.split()), False
    synonyms = node.properties.get("alt_labels", [])
    synonyms = synonyms if isinstance(synonyms, list) else [synonyms]
    if not all(isinstance(synonym, str) for synonym in synonyms):
        log.warning("The `alt_labels` of %r are ignored: they are not strings.", node.name)
    else:
        for synonym in pushed.alt_labels if is_complete else ():
            if synonym not in synonyms:
                yield Action.REMOVE_SYNONYM, synonym, False
        for synonym in synonyms:
            if synonym not in pushed.alt_labels:
                yield Action.ADD_SYNONYM, synonym, False
    is_individual = "Individual" in node.labels
    if term and is_individual != term.named and (is_complete or is_individual):
        yield Action.SET_NAMED, "", is_individual


def _diff_scores(properties: dict[str, Any], pushed: Link | None) -> dict[str, float]:
    """Return the relationship's confidence and weight if they are valid and not as pushed."""
    scores = {}
    confidence, weight = properties.get("confidence"), properties.get("weight")
    if (type(confidence) is float or type(confidence) is int) and 0 <= confidence <= 1:
        scores["confidence"] = float(confidence)
    if type(weight) is int and weight >= 0:
        scores["weight"] = weight
    return {key: value for key, value in scores.items() if value != getattr(pushed, key, None)}
