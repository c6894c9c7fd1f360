"""Translate OBO Graphs JSON to the OWL triples that it abbreviates."""

import re
from collections.abc import Iterator

import msgspec
from msgspec import Struct, field
from pyoxigraph import BlankNode, Literal, NamedNode, Triple

from ontobuild.interchange.readers.namespaces import (
    OBO_DEFINITION,
    OBO_IN_OWL,
    OWL,
    RDF,
    RDFS,
    expand_obo_identifier,
)
from ontobuild.interchange.readers.rdf_syntaxes import build_syntax_error

SYNTAX = "OBO Graphs JSON"

_NODE_TYPES = {
    "CLASS": "Class",
    "INDIVIDUAL": "NamedIndividual",
    "OBJECT": "ObjectProperty",
    "ANNOTATION": "AnnotationProperty",
    "DATA": "DatatypeProperty",
}
_EDGE_PROPERTIES = {
    "is_a": f"{RDFS}subClassOf",
    "subClassOf": f"{RDFS}subClassOf",
    "rdfs:subClassOf": f"{RDFS}subClassOf",
    "type": f"{RDF}type",
    "rdf:type": f"{RDF}type",
    "subPropertyOf": f"{RDFS}subPropertyOf",
    "inverseOf": f"{OWL}inverseOf",
}
_WEB_IRI = re.compile(r"https?://\S+")

type _Resource = NamedNode | BlankNode


class _Value(Struct, gc=False):
    val: str = ""
    pred: str = ""
    xrefs: tuple[str, ...] = ()


class _Meta(Struct, gc=False, rename="camel"):
    definition: _Value | None = None
    comments: tuple[str, ...] = ()
    subsets: tuple[str, ...] = ()
    synonyms: tuple[_Value, ...] = ()
    xrefs: tuple[_Value, ...] = ()
    basic_property_values: tuple[_Value, ...] = ()
    version: str | None = None
    deprecated: bool = False


class _Node(Struct, gc=False, rename="camel"):
    id: str
    lbl: str | None = None
    type: str | None = None
    property_type: str = ""
    meta: _Meta | None = None


class _Edge(Struct, gc=False):
    sub: str
    pred: str
    obj: str


class _Restriction(Struct, rename="camel"):
    property_id: str
    filler_id: str


class _LogicalDefinition(Struct, rename="camel"):
    defined_class_id: str
    genus_ids: tuple[str, ...] = ()
    restrictions: tuple[_Restriction | None, ...] = ()


class _EquivalentNodes(Struct, rename="camel"):
    node_ids: tuple[str, ...] = ()


class _Graph(Struct, rename="camel"):
    id: str | None = None
    lbl: str | None = None
    meta: _Meta | None = None
    nodes: list[_Node] = field(default_factory=list)
    edges: list[_Edge] = field(default_factory=list)
    logical_definition_axioms: list[_LogicalDefinition] = field(default_factory=list)
    equivalent_nodes_sets: list[_EquivalentNodes] = field(default_factory=list)


class _Document(Struct):
    graphs: list[_Graph]


def generate_graph_triples(text: str, path: str) -> Iterator[Triple]:
    """Yield the triples of every graph, or raise InputError that names `path` and the fault."""
    data = text.encode()
    try:
        for graph in msgspec.json.decode(data, type=_Document).graphs:
            yield from _translate_graph(graph)
    except (ValueError, RecursionError) as error:  # Malformed JSON, or an invalid IRI.
        cause, _, offset = str(error).partition(" (byte ")
        end = int(offset.rstrip(")")) if offset else len(data) if "truncated" in cause else None
        line = None if end is None else data.count(b"\n", 0, end) + 1
        raise build_syntax_error(path, SYNTAX, line, cause) from None


def _create_node(identifier: str) -> NamedNode:
    return NamedNode(expand_obo_identifier(identifier, {}))


def _create_triple(subject: _Resource, predicate: str, value: _Resource | Literal) -> Triple:
    return Triple(subject, NamedNode(predicate), value)


def _declare_type(subject: _Resource, owl_name: str) -> Triple:
    return _create_triple(subject, f"{RDF}type", NamedNode(OWL + owl_name))


def _translate_graph(graph: _Graph) -> Iterator[Triple]:
    if graph.id:
        header = _Node(graph.id, graph.lbl, meta=graph.meta)
        yield _declare_type(_create_node(graph.id), "Ontology")
        yield from _translate_annotations(header)
    properties = {edge.pred for edge in graph.edges}
    individuals = {node.id for node in graph.nodes if node.type == "INDIVIDUAL"}
    is_untyped = not any(node.type for node in graph.nodes)
    for node in graph.nodes:
        kind = node.property_type or node.type or ""
        if node.id in properties and kind in ("", "PROPERTY"):
            kind = "OBJECT"
        elif not kind and (is_untyped or (node.meta and node.meta.deprecated)):
            kind = "CLASS"
        if kind in _NODE_TYPES:
            yield _declare_type(_create_node(node.id), _NODE_TYPES[kind])
        yield from _translate_annotations(node)
    for edge in graph.edges:
        subject = _create_node(edge.sub)
        if edge.pred in _EDGE_PROPERTIES or edge.sub in individuals:
            predicate = _EDGE_PROPERTIES.get(edge.pred) or _create_node(edge.pred).value
            yield _create_triple(subject, predicate, _create_node(edge.obj))
        else:
            yield _create_triple(subject, f"{RDFS}subClassOf", restriction := BlankNode())
            yield from _translate_restriction(restriction, _Restriction(edge.pred, edge.obj))
    for definition in graph.logical_definition_axioms:
        yield from _translate_definition(definition)
    for equivalents in graph.equivalent_nodes_sets:
        nodes = list(map(_create_node, equivalents.node_ids))
        yield from (_create_triple(nodes[0], f"{OWL}equivalentClass", other) for other in nodes[1:])


def _translate_annotations(node: _Node) -> Iterator[Triple]:
    subject, meta = _create_node(node.id), node.meta
    if node.lbl:
        yield _create_triple(subject, f"{RDFS}label", Literal(node.lbl))
    if meta is None:
        return
    if meta.deprecated:
        yield _create_triple(subject, f"{OWL}deprecated", Literal(True))
    if meta.version:
        name = "versionIRI" if _WEB_IRI.fullmatch(meta.version) else "versionInfo"
        yield _create_triple(subject, OWL + name, _create_value(meta.version))
    for subset in meta.subsets:
        yield _create_triple(subject, f"{OBO_IN_OWL}inSubset", _create_node(subset))
    for entry in meta.basic_property_values:
        yield Triple(subject, _create_node(entry.pred), _create_value(entry.val))
    for predicate, entry in (
        *([(OBO_DEFINITION, meta.definition)] if meta.definition else []),
        *((f"{RDFS}comment", _Value(comment)) for comment in meta.comments),
        *(
            (OBO_IN_OWL + (synonym.pred or "hasRelatedSynonym"), synonym)
            for synonym in meta.synonyms
        ),
        *((f"{OBO_IN_OWL}hasDbXref", xref) for xref in meta.xrefs),
    ):
        yield _create_triple(subject, predicate, Literal(entry.val))
        if entry.xrefs:
            yield _declare_type(axiom := BlankNode(), "Axiom")
            yield _create_triple(axiom, f"{OWL}annotatedSource", subject)
            yield _create_triple(axiom, f"{OWL}annotatedProperty", NamedNode(predicate))
            yield _create_triple(axiom, f"{OWL}annotatedTarget", Literal(entry.val))
            for xref in entry.xrefs:
                yield _create_triple(axiom, f"{OBO_IN_OWL}hasDbXref", Literal(xref))


def _create_value(text: str) -> NamedNode | Literal:
    """The format does not tell IRIs from strings, so a web address counts as an IRI."""
    return _create_node(text) if _WEB_IRI.fullmatch(text) and text.count("#") < 2 else Literal(text)


def _translate_restriction(node: BlankNode, restriction: _Restriction) -> Iterator[Triple]:
    yield _declare_type(node, "Restriction")
    yield _create_triple(node, f"{OWL}onProperty", _create_node(restriction.property_id))
    yield _create_triple(node, f"{OWL}someValuesFrom", _create_node(restriction.filler_id))


def _translate_definition(definition: _LogicalDefinition) -> Iterator[Triple]:
    operands: list[_Resource] = list(map(_create_node, definition.genus_ids))
    for restriction in filter(None, definition.restrictions):
        operands.append(node := BlankNode())
        yield from _translate_restriction(node, restriction)
    rest: _Resource = NamedNode(f"{RDF}nil")
    for operand in reversed(operands):
        yield _create_triple(cell := BlankNode(), f"{RDF}first", operand)
        yield _create_triple(cell, f"{RDF}rest", rest)
        rest = cell
    yield _declare_type(expression := BlankNode(), "Class")
    yield _create_triple(expression, f"{OWL}intersectionOf", rest)
    # A null restriction is one that the format cannot express: the rest is then only necessary.
    relation = f"{RDFS}subClassOf" if None in definition.restrictions else f"{OWL}equivalentClass"
    yield _create_triple(_create_node(definition.defined_class_id), relation, expression)
