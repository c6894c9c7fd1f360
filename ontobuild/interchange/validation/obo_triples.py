"""Translate the OBO clauses that validation reads into triples, by the OBO 1.4 mapping to OWL."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import count
from typing import Any

import fastobo
from pyoxigraph import Literal

from ontobuild.interchange.readers.namespaces import expand_obo_identifier
from ontobuild.interchange.readers.obo_terms import INSTANCE_OF, open_frames, unescape
from ontobuild.interchange.validation.triple_index import Node, Triple, compact_iri

_CLASS_PREDICATES = {
    "is_a": "rdfs:subClassOf",
    "equivalent_to": "owl:equivalentClass",
    "disjoint_from": "owl:disjointWith",
    "replaced_by": "IAO:0100001",
}
_PROPERTY_PREDICATES = {
    "is_a": "rdfs:subPropertyOf",
    "equivalent_to": "owl:equivalentProperty",
    "disjoint_from": "owl:propertyDisjointWith",
    "inverse_of": "owl:inverseOf",
    "domain": "rdfs:domain",
    "range": "rdfs:range",
    "replaced_by": "IAO:0100001",
}
_FLAGS: dict[str, tuple[str, Node]] = {
    "is_obsolete": ("owl:deprecated", Literal(True)),
    "is_transitive": ("rdf:type", "owl:TransitiveProperty"),
    "is_symmetric": ("rdf:type", "owl:SymmetricProperty"),
    "is_asymmetric": ("rdf:type", "owl:AsymmetricProperty"),
    "is_reflexive": ("rdf:type", "owl:ReflexiveProperty"),
    "is_functional": ("rdf:type", "owl:FunctionalProperty"),
    "is_inverse_functional": ("rdf:type", "owl:InverseFunctionalProperty"),
}
_RESTRICTION_QUALIFIERS = {
    "cardinality": "owl:qualifiedCardinality",
    "minCardinality": "owl:minQualifiedCardinality",
    "maxCardinality": "owl:maxQualifiedCardinality",
}
_IDENTIFIER = re.compile(r"(?:\\.|\S)+")
_ONTOLOGY = "_:ontology"
UNTRANSLATED_AXIOMS = "oboInOwl:owl-axioms"
"""The ontology has this predicate if its header has axioms in OWL's functional syntax."""


def translate_obo(text: str) -> Iterator[Triple]:
    """Yield the triples of an OBO document."""
    frames = open_frames([text.encode()])
    return _Translator(list(frames.header())).generate_triples(frames)


class _Translator:
    def __init__(self, header: Sequence[Any]) -> None:
        prefixes = {
            str(each.prefix): str(each.url) for each in header if each.raw_tag() == "idspace"
        }
        name = next((each.ontology.strip() for each in header if each.raw_tag() == "ontology"), "")
        self._header = header
        self._resolve_id = cache(
            lambda identifier: compact_iri(
                expand_obo_identifier(unescape(identifier), prefixes, name)
            )
        )
        self._blank_numbers = count()
        self._pending: list[Triple] = []
        self._annotation_properties: set[str] = set()
        self._shorthands: dict[str, str] = {}
        self._restricted_properties: set[str] = set()

    def generate_triples(self, frames: Iterable[Any]) -> Iterator[Triple]:
        relationships = []  # deferred, since Typedef frames follow the terms that use them
        for frame in frames:
            entity = self._resolve_id(str(frame.id))
            clauses: dict[str, list[Any]] = {}
            for clause in frame:
                clauses.setdefault(clause.raw_tag(), []).append(clause)
            yield from self._translate_annotations(entity, clauses)
            relations = clauses.get("relationship", ())
            if not isinstance(frame, fastobo.term.TermFrame):
                yield from self._translate_property_axioms(entity, clauses)
            elif types := [each.term for each in relations if str(each.typedef) == INSTANCE_OF]:
                yield from ((entity, "rdf:type", self._resolve_id(str(each))) for each in types)
            else:
                yield entity, "rdf:type", "owl:Class"
                yield from self._translate_class_axioms(entity, clauses)
                relationships += [(entity, clause) for clause in relations]
        for entity, clause in relationships:
            if self._resolve_ids(clause)[0] not in self._annotation_properties:
                subject = self._create_subject(entity, clause)
                yield subject, "rdfs:subClassOf", self._create_expression(clause)
        for relation in sorted(self._restricted_properties):  # a Typedef frame is optional
            yield relation, "rdf:type", "owl:ObjectProperty"
        yield from self._translate_header()
        yield from self._pending

    def _translate_header(self) -> Iterator[Triple]:
        yield _ONTOLOGY, "rdf:type", "owl:Ontology"
        for clause in self._header:
            match clause.raw_tag():
                case "property_value":
                    yield self._translate_property_value(_ONTOLOGY, clause)
                case "import":
                    yield _ONTOLOGY, "owl:imports", clause.raw_value()
                case "owl-axioms":
                    yield _ONTOLOGY, UNTRANSLATED_AXIOMS, Literal(True)

    def _translate_annotations(
        self, entity: str, clauses: dict[str, list[Any]]
    ) -> Iterator[Triple]:
        for tag, group in clauses.items():
            for clause in group:
                if tag == "name":
                    yield entity, "rdfs:label", Literal(clause.name)
                elif tag == "def":
                    yield entity, "IAO:0000115", Literal(clause.definition)
                elif tag == "property_value":
                    yield self._translate_property_value(entity, clause)
                elif tag in _FLAGS and clause.raw_value() == "true":
                    yield entity, *_FLAGS[tag]

    def _translate_property_value(self, entity: str, clause: Any) -> Triple:
        relation, value = clause.property_value.relation, clause.property_value.value
        node = Literal(value) if isinstance(value, str) else self._resolve_id(str(value))
        predicate = self._resolve_id(str(relation))
        return entity, self._shorthands.get(predicate, predicate), node

    def _translate_class_axioms(
        self, entity: str, clauses: dict[str, list[Any]]
    ) -> Iterator[Triple]:
        for tag, group in clauses.items():
            if predicate := _CLASS_PREDICATES.get(tag):
                for clause in group:
                    yield (
                        self._create_subject(entity, clause),
                        predicate,
                        self._resolve_ids(clause)[0],
                    )
            elif tag in ("intersection_of", "union_of") and len(group) > 1:
                operands = self._create_list([self._create_expression(clause) for clause in group])
                operator = "owl:unionOf" if tag == "union_of" else "owl:intersectionOf"
                expression = self._create_node(("rdf:type", "owl:Class"), (operator, operands))
                yield entity, "owl:equivalentClass", expression

    def _translate_property_axioms(
        self, entity: str, clauses: dict[str, list[Any]]
    ) -> Iterator[Triple]:
        flags = (*clauses.get("is_metadata_tag", ()), *clauses.get("is_class_level", ()))
        if any(clause.raw_value() == "true" for clause in flags):
            self._annotation_properties.add(entity)
            for clause in clauses.get("xref", ())[:1]:  # as for `id: dc-title`
                self._shorthands[entity] = self._resolve_id(str(clause.xref.id))
            yield entity, "rdf:type", "owl:AnnotationProperty"
            return
        yield entity, "rdf:type", "owl:ObjectProperty"
        for tag, group in clauses.items():
            for clause in group:
                if predicate := _PROPERTY_PREDICATES.get(tag):
                    yield entity, predicate, self._resolve_ids(clause)[0]
                elif tag in ("holds_over_chain", "equivalent_to_chain", "transitive_over"):
                    chain = [entity, *self._resolve_ids(clause)][-2:]
                    yield entity, "owl:propertyChainAxiom", self._create_list(chain)

    def _resolve_ids(self, clause: Any) -> list[str]:
        return list(map(self._resolve_id, _IDENTIFIER.findall(clause.raw_value())))

    def _create_subject(self, entity: str, clause: Any) -> str:
        """Return the entity, or the left side of the general class inclusion that is qualified."""
        qualifiers = _get_qualifiers(clause)
        if "gci_relation" not in qualifiers or "gci_filler" not in qualifiers:
            return entity
        relation, filler = (
            self._resolve_id(qualifiers[key]) for key in ("gci_relation", "gci_filler")
        )
        restriction = self._create_restriction(relation, ("owl:someValuesFrom", filler))
        operands = self._create_list([entity, restriction])
        return self._create_node(("rdf:type", "owl:Class"), ("owl:intersectionOf", operands))

    def _create_expression(self, clause: Any) -> str:
        """Return the class that a clause names, or the restriction if it names a relation too."""
        *relations, filler = self._resolve_ids(clause)
        if not relations:
            return filler
        qualifiers = _get_qualifiers(clause)
        for key, predicate in _RESTRICTION_QUALIFIERS.items():
            if qualifiers.get(key, "").isdecimal():
                bound = Literal(int(qualifiers[key]))
                return self._create_restriction(
                    relations[0], (predicate, bound), ("owl:onClass", filler)
                )
        is_universal = qualifiers.get("all_only") == "true"
        quantifier = "owl:allValuesFrom" if is_universal else "owl:someValuesFrom"
        return self._create_restriction(relations[0], (quantifier, filler))

    def _create_restriction(self, relation: str, *pairs: tuple[str, Node]) -> str:
        self._restricted_properties.add(relation)
        return self._create_node(
            ("rdf:type", "owl:Restriction"), ("owl:onProperty", relation), *pairs
        )

    def _create_list(self, items: Sequence[str]) -> str:
        head = "rdf:nil"
        for item in reversed(items):
            head = self._create_node(("rdf:first", item), ("rdf:rest", head))
        return head

    def _create_node(self, *pairs: tuple[str, Node]) -> str:
        node = f"_:{next(self._blank_numbers)}"
        self._pending += [(node, predicate, value) for predicate, value in pairs]
        return node


def _get_qualifiers(clause: Any) -> dict[str, str]:
    return {str(qualifier.key): qualifier.value for qualifier in clause.qualifiers or ()}
