"""Group the triples of a graph into logical axioms. Annotations and `owl:imports` are dropped."""

from collections.abc import Iterator
from typing import NamedTuple

from ontobuild.interchange.validation.triple_index import (
    Node,
    Triple,
    TripleIndex,
    is_blank,
    is_builtin,
    is_iri,
)

CLASS_PREDICATES = ("rdfs:subClassOf", "owl:equivalentClass", "owl:disjointWith")
_PROPERTY_PREDICATES = (
    *("rdfs:subPropertyOf", "owl:equivalentProperty", "owl:propertyDisjointWith"),
    *("rdfs:domain", "rdfs:range", "owl:propertyChainAxiom"),
)
_OTHER_PREDICATES = ("owl:disjointUnionOf", "owl:hasKey", "owl:sameAs", "owl:differentFrom")
# On a blank node these build an expression; on an IRI they are an axiom.
_CONSTRUCTORS = (
    *("owl:intersectionOf", "owl:unionOf", "owl:complementOf"),
    *("owl:oneOf", "owl:inverseOf"),
)
CARDINALITIES = {
    "owl:minCardinality": "min",
    "owl:minQualifiedCardinality": "min",
    "owl:maxCardinality": "max",
    "owl:maxQualifiedCardinality": "max",
    "owl:cardinality": "exactly",
    "owl:qualifiedCardinality": "exactly",
}
_FACETS = (
    *("xsd:minInclusive", "xsd:minExclusive", "xsd:maxInclusive", "xsd:maxExclusive"),
    *("xsd:length", "xsd:minLength", "xsd:maxLength", "xsd:pattern", "rdf:langRange"),
)
_STRUCTURE_PREDICATES = (
    *("rdf:type", "rdf:first", "rdf:rest", "owl:onProperty", "owl:onClass", "owl:onDataRange"),
    *("owl:someValuesFrom", "owl:allValuesFrom", "owl:hasValue", "owl:hasSelf"),
    *("owl:onDatatype", "owl:withRestrictions", "owl:datatypeComplementOf"),
    *("owl:members", "owl:distinctMembers", "owl:sourceIndividual", "owl:assertionProperty"),
    *("owl:targetIndividual", "owl:targetValue", *_CONSTRUCTORS, *CARDINALITIES, *_FACETS),
)
_NARY_TYPES = (
    *("owl:AllDisjointClasses", "owl:AllDisjointProperties"),
    *("owl:AllDifferent", "owl:NegativePropertyAssertion"),
)
_CHARACTERISTICS = tuple(
    f"owl:{name}Property"
    for name in (
        *("Functional", "InverseFunctional", "Transitive", "Symmetric", "Asymmetric"),
        *("Reflexive", "Irreflexive"),
    )
)
# Axioms that use none of these have a model with one element, which is in every class.
_NEGATIVE_PREDICATES = (
    *("owl:disjointWith", "owl:disjointUnionOf", "owl:complementOf", "owl:propertyDisjointWith"),
    *("owl:differentFrom", *CARDINALITIES),
)
_NEGATIVE_TYPES = (*_NARY_TYPES, "owl:AsymmetricProperty", "owl:IrreflexiveProperty")
_EMPTY_ENTITIES = frozenset({"owl:Nothing", "owl:bottomObjectProperty", "owl:bottomDataProperty"})


class Axiom(NamedTuple):
    """A main triple, and the triples of the blank nodes that it reaches."""

    subject: str
    predicate: str
    value: Node
    nested: tuple[Triple, ...] = ()

    @property
    def triples(self) -> tuple[Triple, ...]:
        return (self.subject, self.predicate, self.value), *self.nested

    @property
    def signature(self) -> set[str]:
        """The classes, properties and individuals that the axiom names."""
        return {
            node
            for triple in self.triples
            for node in triple
            if isinstance(node, str) and is_iri(node) and not is_builtin(node)
        }

    @property
    def is_class_assertion(self) -> bool:
        """Whether it makes an individual an instance of a class."""
        return self.predicate == "rdf:type" and not is_builtin(self.value)

    @property
    def is_link(self) -> bool:
        """Whether it makes a named class or individual a subclass or instance of a named class."""
        return self.predicate in ("rdfs:subClassOf", "rdf:type") and all(
            is_iri(node) and not is_builtin(node) for node in (self.subject, self.value)
        )


def allows_contradiction(graph: TripleIndex) -> bool:
    """Whether any axiom could make a class unsatisfiable or the ontology inconsistent."""
    if any(map(graph.get_values_by_subject, _NEGATIVE_PREDICATES)):
        return True
    if graph.get_instances(*_NEGATIVE_TYPES, "owl:DatatypeProperty", "owl:Nothing"):
        return True
    triples = graph.iterate_triples(
        *CLASS_PREDICATES, *_PROPERTY_PREDICATES, *_STRUCTURE_PREDICATES
    )
    return any(value in _EMPTY_ENTITIES for _, _, value in triples)


def extract_axioms(graph: TripleIndex) -> list[Axiom]:
    """Return the logical axioms, without duplicates, in the graph's order."""
    return [
        Axiom(*triple, _collect_nested_triples(graph, triple))
        for triple in dict.fromkeys(_iterate_main_triples(graph))
    ]


def _iterate_main_triples(graph: TripleIndex) -> Iterator[Triple]:
    annotation_properties = graph.get_instances("owl:AnnotationProperty")
    properties = graph.get_instances("owl:ObjectProperty", "owl:DatatypeProperty")
    yield from graph.iterate_triples(*CLASS_PREDICATES, *_OTHER_PREDICATES, *sorted(properties))
    for triple in graph.iterate_triples(*_PROPERTY_PREDICATES):
        if triple[0] not in annotation_properties:
            yield triple
    yield from (triple for triple in graph.iterate_triples(*_CONSTRUCTORS) if is_iri(triple[0]))
    for subject, predicate, value in graph.iterate_triples("rdf:type"):
        if not is_builtin(value) or value in (*_NARY_TYPES, *_CHARACTERISTICS, "owl:Nothing"):
            yield subject, predicate, value


def _collect_nested_triples(graph: TripleIndex, main_triple: Triple) -> tuple[Triple, ...]:
    nested = []
    queue = [node for node in main_triple if isinstance(node, str) and is_blank(node)]
    visited = set(queue)
    for node in queue:
        for predicate in _STRUCTURE_PREDICATES:
            for value in graph.get_values(node, predicate):
                # The class of an anonymous individual is an axiom of its own.
                if predicate == "rdf:type" and not is_builtin(value):
                    continue
                nested.append((node, predicate, value))
                if isinstance(value, str) and is_blank(value) and value not in visited:
                    visited.add(value)
                    queue.append(value)
    return tuple(nested)
