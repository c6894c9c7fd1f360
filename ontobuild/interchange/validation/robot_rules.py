"""The rules at level ERROR in the default profile of ROBOT's report, under ROBOT's names."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from pyoxigraph import Literal

from ontobuild.interchange.validation.triple_index import (
    Node,
    TripleIndex,
    compact_iri,
    is_blank,
    is_iri,
)
from ontobuild.interchange.validation.violations import Rule, Violation

_DEFINITIONS = ("IAO:0000115", "IAO:0000600")
_CLASS_AXIOMS = ("rdfs:subClassOf", "owl:equivalentClass", "owl:disjointWith")
_OBSOLETE_PARENTS = ("oboInOwl:ObsoleteClass", "owl:Thing")
# An entity that is the subject of these alone may be defined, and labelled, in another ontology.
_REFERENCE_PREDICATES = frozenset(
    {
        *("rdf:type", "owl:equivalentClass", "owl:disjointWith", "owl:equivalentProperty"),
        *("owl:sameAs", "owl:differentFrom", "owl:inverseOf"),
    }
)
_WHITESPACE = " \t\n\r\f\v"


def _find_non_boolean_deprecations(graph: TripleIndex) -> Iterator[Violation]:
    for entity, value in graph.iterate_literals("owl:deprecated"):
        if compact_iri(value.datatype.value) != "xsd:boolean":
            yield Violation(entity, "Its owl:deprecated is {}. Use an xsd:boolean.", (value,))


def _find_deprecated_class_references(graph: TripleIndex) -> Iterator[Violation]:
    classes = graph.deprecated and graph.deprecated & graph.get_instances("owl:Class")
    if not classes:
        return
    for subject, predicate, value in graph.iterate_triples(*_CLASS_AXIOMS):
        is_allowed = predicate == "rdfs:subClassOf" and value in _OBSOLETE_PARENTS
        if subject in classes and not is_allowed:
            template = f"It is deprecated, but has {predicate} {{}}. Remove that axiom."
            yield Violation(subject, template, (_anonymize_node(value),))
        if isinstance(value, str) and value in classes:
            template = f"It is deprecated, but {{}} has it as {predicate}. Use its replacement."
            yield Violation(value, template, (_anonymize_node(subject),))
    restrictions = graph.iterate_triples("owl:someValuesFrom", "owl:allValuesFrom")
    for restriction, _, value in restrictions:
        if isinstance(value, str) and value in classes:
            yield Violation(
                value,
                "It is deprecated, but a restriction on {} uses it. Put another class there, "
                "as merging it into that class does.",
                (_anonymize_node(graph.find_owner(restriction)),),
            )


def _find_deprecated_property_references(graph: TripleIndex) -> Iterator[Violation]:
    if not graph.deprecated:
        return
    properties = graph.get_instances("owl:ObjectProperty", "owl:DatatypeProperty")
    axioms = graph.iterate_triples("owl:equivalentProperty", "rdfs:subPropertyOf", "owl:inverseOf")
    used: set[Node] = {value for _, _, value in axioms if value in properties}
    used.update(value for _, _, value in graph.iterate_triples("owl:onProperty"))
    for entity in graph.deprecated & used.union(graph.predicates):
        yield Violation(entity, "This property is deprecated, but still used. Use its replacement.")


def _find_duplicate_definitions(graph: TripleIndex) -> Iterator[Violation]:
    template = "It has the same definition as {}. Define them differently, or merge them."
    for predicate in (*_DEFINITIONS, "skos:definition"):  # the OBO export writes it as IAO:0000115
        for entities in _group_entities_by_value(graph, predicate):
            current = [entity for entity in entities if entity not in graph.deprecated]
            for entity in current if len(current) > 1 else ():
                yield Violation(entity, template, (current[entity == current[0]],))


def _find_duplicate_labels(graph: TripleIndex) -> Iterator[Violation]:
    template = "It has the same label as {}. Rename one of them, or merge them."
    for entities in _group_entities_by_value(graph, "rdfs:label"):
        entities.sort(key=graph.deprecated.__contains__)
        # Deprecated entities may share a label, if no current one has it.
        for entity in entities if entities[0] not in graph.deprecated else ():
            yield Violation(entity, template, (entities[entity == entities[0]],))


def _find_redefined_vocabulary(graph: TripleIndex) -> Iterator[Violation]:
    if any(graph.get_values("rdf:type", predicate) for predicate in graph.predicates):
        yield Violation("rdf:type", "The ontology makes statements about it. Remove them.")


def _find_formatted_labels(graph: TripleIndex) -> Iterator[Violation]:
    for entity, label in graph.iterate_literals("rdfs:label"):
        if "\n" in label.value or "\t" in label.value:
            yield Violation(entity, "The label {} has a line break or a tab. Remove it.", (label,))


def _find_padded_labels(graph: TripleIndex) -> Iterator[Violation]:
    for entity, label in graph.iterate_literals("rdfs:label"):
        if label.value != label.value.strip(_WHITESPACE):
            template = "The label {} has leading or trailing whitespace. Remove it."
            yield Violation(entity, template, (label,))


def _find_missing_labels(graph: TripleIndex) -> Iterator[Violation]:
    described: set[str] = set().union(
        *map(graph.get_values_by_subject, set(graph.predicates) - _REFERENCE_PREDICATES)
    )
    labelled = {entity for entity, label in graph.iterate_literals("rdfs:label") if label.value}
    for entity in described - labelled - graph.deprecated - graph.get_instances("owl:Ontology"):
        is_subset = "oboInOwl:SubsetProperty" in graph.get_values(entity, "rdfs:subPropertyOf")
        if is_iri(entity) and not is_subset:
            yield Violation(entity, "It has no rdfs:label. Add one.")


def _find_obsolete_labels(graph: TripleIndex) -> Iterator[Violation]:
    for entity, label in graph.iterate_literals("rdfs:label"):
        is_exempt = entity in graph.deprecated or entity == "oboInOwl:ObsoleteClass"
        if not is_exempt and label.value[:8].lower() == "obsolete":
            template = 'Its label starts with "obsolete", but it is not deprecated. Rename it.'
            yield Violation(entity, template)


def _find_misused_replacements(graph: TripleIndex) -> Iterator[Violation]:
    for entity in graph.get_values_by_subject("IAO:0100001").keys() - graph.deprecated:
        if is_iri(entity):
            template = "It has a replacement, but is not deprecated. Deprecate it, or remove that."
            yield Violation(entity, template)


def _find_multiple_values(
    predicates: tuple[str, ...], noun: str, graph: TripleIndex
) -> Iterator[Violation]:
    """Unlike ROBOT, allow one value for each language, so that translations are not errors."""
    for predicate in predicates:
        for entity, values in graph.get_values_by_subject(predicate).items():
            if len(values) > 1 and is_iri(entity) and entity not in graph.deprecated:
                literals = {value for value in values if isinstance(value, Literal)}
                if len({literal.language for literal in literals}) < len(literals):
                    yield Violation(entity, f"It has several {noun} in one language. Keep one.")


def _find_multiple_logical_definitions(graph: TripleIndex) -> Iterator[Violation]:
    for entity, values in graph.get_values_by_subject("owl:equivalentClass").items():
        intersections = {value for value in values if graph.get_values(value, "owl:intersectionOf")}
        if len(intersections) > 1 and is_iri(entity):
            yield Violation(entity, "It is equivalent to several intersections. Combine them.")


def _find_missing_metadata(
    name: str, prefixes: tuple[str, ...], graph: TripleIndex
) -> Iterator[Violation]:
    headers = graph.get_instances("owl:Ontology")
    if not any(
        graph.get_values(each, f"{prefix}:{name}") for each in headers for prefix in prefixes
    ):
        yield Violation(
            "",
            f"The ontology has no {name}, which ROBOT's report requires for publication. "
            f"Set it with `ontobuild metadata --{name}`.",
        )


def _group_entities_by_value(graph: TripleIndex, predicate: str) -> Iterator[list[str]]:
    """Yield each sorted group of two or more entities that share a literal."""
    groups = defaultdict(list)
    for entity, value in graph.iterate_literals(predicate):
        groups[value].append(entity)
    for entities in groups.values():
        if len(entities) > 1 and len(distinct := set(entities)) > 1:
            yield sorted(distinct)


def _anonymize_node(node: Node) -> Node:
    """Drop a blank node's identifier, which may differ between the graphs that are compared."""
    return "_:" if is_blank(node) else node


ROBOT_RULES: dict[str, Rule] = {
    "deprecated_boolean_datatype": _find_non_boolean_deprecations,
    "deprecated_class_reference": _find_deprecated_class_references,
    "deprecated_property_reference": _find_deprecated_property_references,
    "duplicate_definition": _find_duplicate_definitions,
    "duplicate_label": _find_duplicate_labels,
    "illegal_use_of_built_in_vocabulary": _find_redefined_vocabulary,
    "label_formatting": _find_formatted_labels,
    "label_whitespace": _find_padded_labels,
    "missing_label": _find_missing_labels,
    "misused_obsolete_label": _find_obsolete_labels,
    "misused_replaced_by": _find_misused_replacements,
    "multiple_definitions": partial(_find_multiple_values, _DEFINITIONS, "definitions"),
    "multiple_equivalent_class_definitions": _find_multiple_logical_definitions,
    "multiple_labels": partial(_find_multiple_values, ("rdfs:label",), "labels"),
}
METADATA_RULES: dict[str, Rule] = {
    "missing_ontology_description": partial(
        _find_missing_metadata, "description", ("dc", "dcterms")
    ),
    "missing_ontology_license": partial(_find_missing_metadata, "license", ("dcterms",)),
    "missing_ontology_title": partial(_find_missing_metadata, "title", ("dc", "dcterms")),
}
"""These are warnings: a taxonomy that is not published needs no licence."""
