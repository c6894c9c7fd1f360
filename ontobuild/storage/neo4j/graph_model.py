"""The graph model: the nodes and relationships that represent a taxonomy."""

from collections import defaultdict
from collections.abc import Container, Iterator
from typing import Any

import msgspec
from msgspec import Struct, field

from ontobuild.interchange.iris import get_base_iri, make_iri
from ontobuild.model.documents import Origin
from ontobuild.model.harvest import Harvest
from ontobuild.model.labels import normalize_label
from ontobuild.model.taxonomy import Link, Role, Status, Taxonomy, Term

ID_PROPERTY = "ontobuild_id"
"""Marks a node as managed by ontobuild, and identifies it even after it is renamed."""

ROLE_LABELS = {role: role.title() for role in Role}
HARVEST_LABELS = ("Candidate", "Pair")
PRIMARY_LABELS = ("Term", *HARVEST_LABELS, "Former")
RESERVED_LABELS = (*PRIMARY_LABELS, *ROLE_LABELS.values(), "Curated")
KEY_PROPERTIES = ("name", "taxonomy", ID_PROPERTY)
VERSION_2_NODE_PROPERTIES = ("iri", "status", "qualifier", "definition_source")
NODE_PROPERTIES = (
    *("confidence", "iteration", "alt_labels", "definition", "facet", "families", "left_out"),
    *VERSION_2_NODE_PROPERTIES,
)
RANK_PROPERTIES = ("pagerank", "out_degree", "in_degree")
VERSION_2_EDGE_PROPERTIES = ("asserted", "passage", "passage_source")
EDGE_PROPERTIES = (
    *("weight", "confidence", "curated", "snippets", "sources", "inferred"),
    *VERSION_2_EDGE_PROPERTIES,
)

type Endpoints = tuple[str, str]


class Node(Struct, gc=False):
    """A node to write."""

    labels: tuple[str, ...]
    properties: dict[str, Any]


class Edge(Struct, frozen=True, gc=False):
    """A relationship to write."""

    type: str
    content: Link | dict[str, Any]

    @property
    def properties(self) -> dict[str, Any]:
        """A link's are built lazily, while the server processes the previous batch."""
        if isinstance(self.content, Link):
            return _build_link_properties(self.content)
        return self.content


class Graph(Struct):
    """Nodes by node id (the value of `ID_PROPERTY`), and relationships by their endpoints' ids."""

    nodes: dict[str, Node] = field(default_factory=dict)
    edges: dict[Endpoints, Edge] = field(default_factory=dict)


class Scope(Struct, frozen=True):
    """The part of a graph that has to be compared. The remainder is known to be up to date.

    Attributes:
        terms: The labels of the terms whose nodes are in scope.
        children: The subset of `terms` whose outgoing links are in scope too.
        has_harvest: Whether the harvest is in scope. Then every term's node is.
    """

    terms: set[str]
    children: set[str]
    has_harvest: bool


def make_node_id(term: Term) -> str:
    """Return the node id of a term."""
    return f"term:{term.id}"


def get_edge_type(link: Link) -> str:
    """Return the type of a link's relationship."""
    return "IS_A" if link.direct else "IMPLIED"


def build_graph(name: str, taxonomy: Taxonomy, scope: Scope | None = None) -> Graph:
    """Return the graph of `taxonomy`, or only the part that is in `scope`."""
    graph, roles, base_iri = Graph(), taxonomy.roles(), get_base_iri(taxonomy)
    node_ids: dict[str, str] = {}
    for term in taxonomy.terms:
        if scope is None or term.label in scope.terms:
            labels = ("Term", ROLE_LABELS[roles[term.label]], *["Curated"] * term.curated)
            node_id = node_ids[term.label] = make_node_id(term)
            graph.nodes[node_id] = Node(labels, _build_term_properties(term, base_iri))
    for family in taxonomy.families:
        for member in family.members:
            if member in node_ids:
                node = graph.nodes[node_ids[member]]
                node.properties.setdefault("families", []).append(family.parent)
    children: Container[str] = node_ids if scope is None else scope.children
    for link in taxonomy.links:
        if link.term in children:
            endpoints = node_ids[link.term], node_ids[link.parent]
            graph.edges[endpoints] = Edge(get_edge_type(link), link)
    if scope is None or scope.has_harvest:
        _add_harvest(graph, taxonomy, node_ids)
    for node_id, node in graph.nodes.items():
        node.properties["taxonomy"], node.properties[ID_PROPERTY] = name, node_id
    return graph


class LabelIndex[Value]:
    """Look a label up by its exact spelling or, if that is unambiguous, by its normalised key."""

    def __init__(self, values: dict[str, Value]) -> None:
        self._values = values
        self._values_by_key: defaultdict[str, list[Value]] = defaultdict(list)

    def find_value(self, label: str) -> Value | None:
        """Return the value of `label`, or None."""
        if label in self._values:
            return self._values[label]
        if not self._values_by_key:
            for known, value in self._values.items():
                self._values_by_key[normalize_label(known)].append(value)
        matches = self._values_by_key.get(normalize_label(label), [])
        return matches[0] if len(matches) == 1 else None


def _build_term_properties(term: Term, base_iri: str) -> dict[str, Any]:
    properties: dict[str, Any] = {
        "name": term.label,
        "status": term.status.value,
        "confidence": term.confidence,
        "iteration": term.iteration,
    }
    if term.status is not Status.VIRTUAL:
        properties["iri"] = make_iri(base_iri, term.id)
    if term.alt_labels:
        properties["alt_labels"] = list(term.alt_labels)
    if term.qualifier:
        properties["qualifier"] = term.qualifier
    if term.definition:
        properties["definition"] = term.definition
    if term.definition_source:
        properties["definition_source"] = _format_citation(term.definition_source)
    if term.facet:
        properties["facet"] = term.facet
    return properties


def _build_link_properties(link: Link) -> dict[str, Any]:
    properties: dict[str, Any] = {
        "weight": link.weight,
        "confidence": link.confidence,
        "curated": link.curated,
        "asserted": link.asserted,
    }
    if link.evidence:
        properties["snippets"] = [evidence.sentence for evidence in link.evidence]
        properties["sources"] = [_format_citation(evidence.origin) for evidence in link.evidence]
    if link.inferred:
        properties["inferred"] = link.inferred
    if link.passage:
        properties["passage"] = link.passage.sentence
        properties["passage_source"] = _format_citation(link.passage.origin)
    return properties


def _format_citation(origin: Origin) -> str:
    return f"{origin.title} ({origin.location})" if origin.title else origin.location


def _add_harvest(graph: Graph, taxonomy: Taxonomy, term_node_ids: dict[str, str]) -> None:
    """Add the harvest on separate nodes, so Browser does not draw it across the hierarchy."""
    harvest, terms = taxonomy.harvest, LabelIndex(term_node_ids)
    reasons = LabelIndex({entry.label: entry.reason for entry in taxonomy.left_out})
    node_ids = {label: f"candidate:{label}" for label in _iter_candidate_labels(harvest)}
    for label, node_id in node_ids.items():
        node = graph.nodes[node_id] = Node(("Candidate",), {"name": label})
        if term_node_id := terms.find_value(label):
            graph.edges[node_id, term_node_id] = Edge("BECAME", {})
        elif reason := reasons.find_value(label):
            node.properties["left_out"] = reason
    for generated in harvest.generated:
        edge = Edge("GENERATED", {"weight": generated.weight})
        graph.edges[node_ids[generated.anchor], node_ids[generated.term]] = edge
    for found in harvest.found:
        pair_id = f"pair:{msgspec.json.encode(found.pair).decode()}"
        graph.nodes[pair_id] = Node(("Pair",), {"name": " + ".join(found.pair)})
        graph.edges[pair_id, node_ids[found.hypernym]] = Edge("FOUND", {"weight": found.weight})
        for member in found.pair:
            graph.edges[node_ids[member], pair_id] = Edge("IN_PAIR", {})


def _iter_candidate_labels(harvest: Harvest) -> Iterator[str]:
    for generated in harvest.generated:
        yield from (generated.anchor, generated.term)
    for found in harvest.found:
        yield from (*found.pair, found.hypernym)
