"""Render entities by their labels, and axioms in Manchester syntax."""

from collections.abc import Mapping

from pyoxigraph import Literal

from ontobuild.interchange.validation.consistency.axioms import CARDINALITIES, Axiom
from ontobuild.interchange.validation.triple_index import (
    Node,
    TripleIndex,
    expand_node,
    is_blank,
    is_builtin,
)

_MAX_DEPTH = 8  # also ends a circular expression
_RESTRICTIONS = {
    "owl:someValuesFrom": "some",
    "owl:allValuesFrom": "only",
    "owl:hasValue": "value",
    "owl:hasSelf": "Self",
    **CARDINALITIES,
}
_OPERATORS = {"owl:intersectionOf": " and ", "owl:unionOf": " or "}
_PREFIX_OPERATORS = {
    "owl:complementOf": "not",
    "owl:datatypeComplementOf": "not",
    "owl:inverseOf": "inverse",
}
_KEYWORDS = {
    "owl:equivalentClass": "EquivalentTo",
    "owl:equivalentProperty": "EquivalentTo",
    "owl:propertyDisjointWith": "DisjointWith",
    "owl:propertyChainAxiom": "SubPropertyChain",
}


class Renderer:
    """Renders the nodes of one graph. `labels` has the labels of the taxonomy's concepts."""

    def __init__(self, graph: TripleIndex, labels: Mapping[str, str]) -> None:
        self._graph = graph
        self._labels = labels

    def get_label(self, entity: str) -> str:
        """Return the concept's label, else a label in the graph, else the IRI."""
        if entity in self._labels:
            return self._labels[entity]
        labels = [
            value
            for predicate in ("rdfs:label", "skos:prefLabel")
            for value in self._graph.get_values(entity, predicate)
            if isinstance(value, Literal) and value.value
        ]
        labels.sort(key=lambda label: not (label.language or "en").startswith("en"))
        return labels[0].value if labels else entity if is_builtin(entity) else expand_node(entity)

    def render_node(self, node: Node, depth: int = _MAX_DEPTH) -> str:
        """Return a quoted label, a literal, or an expression in parentheses."""
        if isinstance(node, Literal):
            if node.language or node.datatype.value.endswith("#string"):
                return str(node)
            return node.value
        if is_blank(node):
            return f"({self._render_expression(node, depth - 1) if depth else '...'})"
        return node if is_builtin(node) else f'"{self.get_label(node)}"'

    def render_axiom(self, axiom: Axiom) -> str:
        """Return the axiom as one line, such as `"cat" DisjointWith "dog"`."""
        subject, predicate, value, nested = axiom
        if is_blank(subject) and predicate == "rdf:type" and is_builtin(value):
            operands = (
                self.render_node(operand)
                for node, name, operand in nested
                if node == subject and name != "rdf:type"
            )
            return f"{str(value).removeprefix('owl:').removeprefix('All')}: {' '.join(operands)}"
        if is_builtin(predicate):
            name = predicate.partition(":")[2]
            keyword = _KEYWORDS.get(predicate, name[0].upper() + name[1:])
        else:
            keyword = self.render_node(predicate)
        return f"{self.render_node(subject)} {keyword} {self.render_node(value)}"

    def _render_expression(self, node: str, depth: int) -> str:
        graph = self._graph

        def render_values(*predicates: str) -> list[str]:
            values = (value for name in predicates for value in graph.get_values(node, name))
            return [self.render_node(value, depth) for value in values]

        def render_items(head: Node) -> list[str]:
            return [self.render_node(item, depth) for item in graph.get_list_items(head)]

        if items := render_items(node):
            return ", ".join(items)
        for predicate, separator in _OPERATORS.items():
            for head in graph.get_values(node, predicate):
                return separator.join(render_items(head))
        for head in graph.get_values(node, "owl:oneOf"):
            return f"{{{', '.join(render_items(head))}}}"
        for predicate, keyword in (_PREFIX_OPERATORS | _RESTRICTIONS).items():
            if render_values(predicate):
                operands = render_values(predicate, "owl:onClass", "owl:onDataRange")
                return " ".join((*render_values("owl:onProperty"), keyword, *operands))
        if datatypes := render_values("owl:onDatatype"):
            return f"{datatypes[0]} restricted by {' '.join(render_values('owl:withRestrictions'))}"
        facets = (name for name in graph.predicates if name.startswith("xsd:"))
        bounds = [f"{name} {value}" for name in facets for value in render_values(name)]
        return " ".join(bounds) or "an anonymous resource"
