"""Apply a project's edits to the triples of the file that it imported, and keep all others."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from ontobuild.interchange.annotations import format_obsolete_label
from ontobuild.interchange.import_delta import Edits, collapse_whitespace
from ontobuild.interchange.iris import make_iri
from ontobuild.interchange.rdf.concepts import Conventions
from ontobuild.interchange.rdf.nodes import Triple, decode_literal, encode_string
from ontobuild.interchange.rdf.source_scan import (
    BROADER_PROPERTIES,
    LITERAL_FORM,
    METADATA_FIELDS,
    NARROWER_PROPERTIES,
    SUBCLASS,
    TYPE,
    SourceScan,
    is_standard_term,
    iterate_source_triples,
)
from ontobuild.interchange.rdf.vocabulary import LANGUAGE, encode_name, encode_names
from ontobuild.model.publication import ImportedSource

_LABEL = encode_name("rdfs:label")
_LABEL_PROPERTIES = encode_names("rdfs:label", "skos:prefLabel")
_SYNONYM_PROPERTIES = _LABEL_PROPERTIES | encode_names(
    *("skos:altLabel", "skos:hiddenLabel", "obo:IAO_0000118"),
    *(f"oboInOwl:has{scope}Synonym" for scope in ("Exact", "Broad", "Narrow", "Related")),
)
_LIST_PROPERTIES = encode_names("owl:intersectionOf", "rdf:first", "rdf:rest")
_TOP_OF, _HAS_TOP = encode_name("skos:topConceptOf"), encode_name("skos:hasTopConcept")
_DEFINING_PROPERTIES = encode_names(
    "owl:equivalentClass", "owl:intersectionOf", "owl:disjointUnionOf"
)
_RELATIONS = encode_names("owl:disjointWith", "owl:equivalentClass", "skos:related")
_CLASS_TYPES = encode_names("owl:Class", "rdfs:Class")
_INDIVIDUAL, _DEPRECATED = encode_name("owl:NamedIndividual"), encode_name("owl:deprecated")
_AXIOM_PARTS = tuple(
    encode_name(f"owl:annotated{part}") for part in ("Source", "Property", "Target")
)


class SourceEditor:
    """The triples of an imported file after `edits`."""

    def __init__(
        self,
        source: ImportedSource,
        scan: SourceScan,
        edits: Edits,
        conventions: Conventions,
        base_iri: str,
    ) -> None:
        self._source, self._scan, self._edits = source, scan, edits
        self._conventions = conventions
        self._definition_properties = encode_names(
            "skos:definition", "obo:IAO_0000115", conventions.definition
        )
        self._replacements = {
            f"<{identifier}>": term.replaced_by and f"<{make_iri(base_iri, term.replaced_by)}>"
            for identifier, term in edits.deprecated.items()
        }
        concepts = {f"<{identifier}>" for identifier in edits.concepts | edits.attached}
        label_nodes = {node for node, (owner, _) in scan.label_nodes.items() if owner in concepts}
        self._affected = concepts.union(label_nodes, scan.headers if edits.metadata else ())
        self._contradicted = self._find_contradicted_expressions()
        self._affected.update(expression for _, expression in self._contradicted)

    def generate_triples(self) -> Iterator[Triple]:
        """Yield the edited triples. An `owl:Axiom` follows the triple that it annotates."""
        removed_nodes, axioms = (
            self._edit_dependent_nodes() if self._edits.concepts else (set(), {})
        )
        for triple in iterate_source_triples(self._source):
            subject, predicate, value = triple
            if subject in removed_nodes or value in removed_nodes:
                continue
            if subject in axioms and predicate in _AXIOM_PARTS:
                yield subject, predicate, axioms[subject][_AXIOM_PARTS.index(predicate)]
            elif edited := self._edit_triple(triple):
                yield edited

    def _find_contradicted_expressions(self) -> set[tuple[str, str]]:
        """Return each (class, intersection) that would entail a link which has been removed."""
        rejected = {node for node, replacement in self._replacements.items() if not replacement}
        if not (rejected or self._edits.removed_links):
            return set()
        members: dict[str, list[str]] = defaultdict(list)
        expressions = []
        for subject, predicate, value in iterate_source_triples(self._source):
            if predicate in _LIST_PROPERTIES:
                members[subject].append(value)
            if value.startswith("_:") and (
                predicate == SUBCLASS or predicate in _DEFINING_PROPERTIES
            ):
                expressions.append((subject, value))

        def is_contradicted(subject: str, expression: str) -> bool:
            operands, pending = set(), [expression]
            while pending:
                if (node := pending.pop()) not in operands:
                    operands.add(node)
                    pending += members.get(node, ())
            links = ((subject[1:-1], node[1:-1]) for node in operands)
            return not (
                rejected.isdisjoint(operands) and self._edits.removed_links.isdisjoint(links)
            )

        return {pair for pair in expressions if is_contradicted(*pair)}

    def _edit_dependent_nodes(self) -> tuple[set[str], dict[str, Triple]]:
        """Return the nodes that only removed triples need, and each other axiom's new triple."""
        axiom_parts: dict[str, list[str]] = defaultdict(lambda: ["", "", ""])
        children: dict[str, list[str]] = defaultdict(list)
        reference_counts: Counter[str] = Counter()
        pending: list[str] = []
        for triple in iterate_source_triples(self._source):
            subject, predicate, value = triple
            if predicate in _AXIOM_PARTS:
                axiom_parts[subject][_AXIOM_PARTS.index(predicate)] = value
            if predicate in _AXIOM_PARTS or self._edit_triple(triple):
                if value.startswith("_:"):
                    children[subject].append(value)
                    reference_counts[value] += 1
            elif predicate == LITERAL_FORM:
                pending.append(subject)
            elif value.startswith("_:"):
                children[""].append(value)
        axioms, annotations = {}, defaultdict(list)
        for node, (subject, predicate, value) in axiom_parts.items():
            annotations[subject].append(node)
            if edited := self._edit_triple((subject, predicate, value)):
                axioms[node] = edited
            else:
                pending.append(node)
        pending += (node for node in children[""] if not reference_counts[node])
        removed: set[str] = set()
        while pending:
            if (node := pending.pop()) not in removed:
                removed.add(node)
                reference_counts.subtract(children[node])
                pending += (child for child in children[node] if not reference_counts[child])
                pending += annotations[node]
        return removed, axioms

    def _edit_triple(self, triple: Triple) -> Triple | None:
        subject, predicate, value = triple
        if subject not in self._affected and value not in self._affected:
            return triple
        if subject in self._scan.headers and METADATA_FIELDS.get(predicate) in self._edits.metadata:
            return None
        if not value.startswith('"'):
            return self._edit_relation(subject, predicate, value)
        owner, role = subject, predicate
        if predicate == LITERAL_FORM and subject in self._scan.label_nodes:
            owner, role = self._scan.label_nodes[subject]
        literal = self._edit_literal(owner[1:-1], role, value)
        return None if literal is None else (subject, predicate, literal)

    def _edit_literal(self, identifier: str, predicate: str, literal: str) -> str | None:
        edits = self._edits
        value, language = decode_literal(literal)
        text, suffix = collapse_whitespace(value), literal.rpartition('"')[2]
        if identifier in edits.deprecated:
            if predicate == _LABEL and self._source.vocabulary == "owl":
                return encode_string(format_obsolete_label(value)) + suffix
            return None if predicate == _DEPRECATED else literal
        own_languages = ("", LANGUAGE, self._conventions.get_language(identifier).partition("-")[0])
        if language.partition("-")[0] not in own_languages:
            return literal
        old_label, new_label = edits.labels.get(identifier, (None, ""))
        if predicate in _LABEL_PROPERTIES and text == old_label:
            return encode_string(new_label) + suffix
        if predicate in _SYNONYM_PROPERTIES and (identifier, text) in edits.removed_synonyms:
            return None
        is_definition = predicate in self._definition_properties
        return (
            None if is_definition and edits.definitions.get(identifier, text) != text else literal
        )

    def _edit_relation(self, subject: str, predicate: str, value: str) -> Triple | None:
        edits, replacements = self._edits, self._replacements
        if (subject, value) in self._contradicted:
            return None
        child, parent = subject, value
        if predicate in NARROWER_PROPERTIES or predicate == _HAS_TOP:
            child, parent = value, subject
        if predicate in (_TOP_OF, _HAS_TOP):
            is_top = child not in replacements and child[1:-1] not in edits.attached
            return (subject, predicate, value) if is_top else None
        is_link = predicate in BROADER_PROPERTIES or predicate in NARROWER_PROPERTIES
        is_link |= predicate == TYPE and not is_standard_term(value)
        if is_link and not value.startswith("_:"):
            is_rejected = (child[1:-1], parent[1:-1]) in edits.removed_links
            if is_rejected or child in replacements or parent in replacements:
                return None
        elif subject in replacements and predicate in _DEFINING_PROPERTIES:
            return None
        elif is_link or predicate in _RELATIONS:  # these pass to the replacement, if there is one
            ends = replacements.get(subject, subject), replacements.get(value, value)
            if not all(ends) or (ends[0] == ends[1] and subject != value):
                return None
            subject, value = ends
        else:
            value = replacements.get(value) or value
        return self._change_type(subject, predicate, value, is_link=is_link)

    def _change_type(self, subject: str, predicate: str, value: str, *, is_link: bool) -> Triple:
        is_individual = self._edits.is_individual.get(subject[1:-1])
        if is_individual is not None and self._source.vocabulary == "owl":
            if is_link:
                predicate = TYPE if is_individual else SUBCLASS
            elif predicate == TYPE and (value in _CLASS_TYPES or value == _INDIVIDUAL):
                value = _INDIVIDUAL if is_individual else encode_name("owl:Class")
        return subject, predicate, value
