"""Scan the triples of an imported file for what it states, and for its conventions."""

from collections import Counter
from collections.abc import Iterator

from pyoxigraph import RdfFormat, parse

from ontobuild.interchange.import_delta import (
    SourceFacts,
    collapse_whitespace,
    collect_known_texts,
    iterate_source_lines,
)
from ontobuild.interchange.rdf.concepts import OBO_CONVENTIONS, Conventions
from ontobuild.interchange.rdf.nodes import Triple, decode_literal
from ontobuild.interchange.rdf.vocabulary import (
    LANGUAGE,
    METADATA_PROPERTIES,
    encode_name,
    encode_names,
)
from ontobuild.interchange.readers.namespaces import OWL, RDF, RDFS, SKOS, SKOS_XL
from ontobuild.interchange.readers.rdf_concepts import TripleIndex, extract_metadata
from ontobuild.model.publication import ImportedSource
from ontobuild.model.taxonomy import Taxonomy

TYPE, SUBCLASS = encode_name("rdf:type"), encode_name("rdfs:subClassOf")
LITERAL_FORM = encode_name("xl:literalForm")
BROADER_PROPERTIES = encode_names(
    *("rdfs:subClassOf", "skos:broader", "skos:broaderTransitive"),
    *("iso:broaderGeneric", "iso:broaderInstantial"),
)
NARROWER_PROPERTIES = encode_names(
    "skos:narrower", "skos:narrowerTransitive", "iso:narrowerGeneric", "iso:narrowerInstantial"
)
METADATA_FIELDS = {
    **{encode_name(name): field for field, name in METADATA_PROPERTIES.items()},
    **{encode_name(f"dc:{field}"): field for field in ("title", "description", "creator")},
    encode_name("owl:versionIRI"): "version",
}
_XL_PROPERTIES = {
    encode_name(f"xl:{name}"): encode_name(f"skos:{name}")
    for name in ("prefLabel", "altLabel", "hiddenLabel")
}
_ONTOLOGY, _SCHEME = encode_name("owl:Ontology"), encode_name("skos:ConceptScheme")
_DEPRECATED = encode_name("owl:deprecated")


def iterate_source_triples(source: ImportedSource) -> Iterator[Triple]:
    """Yield the encoded triples of an imported RDF file."""
    for line in iterate_source_lines(source):
        if line:
            subject, predicate, rest = line.split(" ", 2)
            yield subject, predicate, rest[:-2]


def is_standard_term(node: str) -> bool:
    """Return whether `node` is built in, as `owl:Class` is, and so no concept."""
    return node.startswith((RDF, RDFS, OWL, SKOS, SKOS_XL), 1)


class SourceScan:
    """The result of one pass over the RDF file that `taxonomy` was imported from.

    Attributes:
        facts: What the file states.
        headers: The file's `owl:Ontology` and only `skos:ConceptScheme`, those that it has.
        label_nodes: For each SKOS-XL label, its concept and the equivalent SKOS property.
        declared: The IRIs that have a W3C type.
        property_counts: The number of triples of each property.
    """

    def __init__(self, taxonomy: Taxonomy, source: ImportedSource) -> None:
        self._taxonomy = taxonomy
        self.facts = SourceFacts()
        self.label_nodes: dict[str, tuple[str, str]] = {}
        self.declared: set[str] = set()
        self.property_counts: Counter[str] = Counter()
        self._headers: dict[str, list[str]] = {_ONTOLOGY: [], _SCHEME: []}
        self._known_texts = collect_known_texts(taxonomy)
        forms: list[tuple[str, str]] = []
        for triple in iterate_source_triples(source):
            subject, predicate, value = triple
            self.property_counts[predicate] += 1
            if predicate == LITERAL_FORM:
                forms.append((subject, value))
            elif subject.startswith("<"):
                self._record_triple(*triple)
        for node, literal in forms:
            if node in self.label_nodes:
                self._record_text(self.label_nodes[node][0], literal)
        ontologies, schemes = (list(dict.fromkeys(nodes)) for nodes in self._headers.values())
        self.headers = ontologies[:1] + (schemes if len(schemes) == 1 else [])
        if prefixes := tuple(f"{node} " for node in (*ontologies, *schemes)):
            lines = (line for line in iterate_source_lines(source) if line.startswith(prefixes))
            index = TripleIndex()
            index.add_triples(parse("\n".join(lines), RdfFormat.N_TRIPLES, lenient=True))
            self.facts.metadata = extract_metadata(index)

    def derive_conventions(self) -> Conventions:
        """Return the properties, scheme and languages that the file uses most."""

        def select_commonest(*names: str) -> str:
            return max(names, key=lambda name: self.property_counts[encode_name(name)])

        languages = {}
        old_labels = {
            decision.term_id: decision.term for decision in self._taxonomy.decisions[::-1]
        }
        for term in (*self._taxonomy.terms, *self._taxonomy.deprecated):
            if label := self.facts.find_label(term.id, old_labels.get(term.id, term.label)):
                languages[term.id] = self.facts.languages[term.id, label]
        ((language, _),) = Counter(languages.values() or [LANGUAGE]).most_common(1)
        definition = select_commonest("skos:definition", OBO_CONVENTIONS.definition)
        if encode_name(definition) not in self.property_counts and any(
            (term.id, term.definition) in self.facts.languages
            for term in self._taxonomy.terms
            if term.definition
        ):
            definition = select_commonest("dcterms:description", "rdfs:comment")
        return Conventions(
            select_commonest("skos:altLabel", OBO_CONVENTIONS.synonym),
            definition,
            has_narrower=encode_name("skos:narrower") in self.property_counts,
            schemes=tuple(self._headers[_SCHEME][:1]),
            language=language,
            languages={key: tag for key, tag in languages.items() if tag != language},
        )

    def _record_triple(self, subject: str, predicate: str, value: str) -> None:
        facts = self.facts
        if predicate == _DEPRECATED:
            if value.lower().startswith(('"true"', '"1"')):
                facts.deprecated.add(subject[1:-1])
        elif value.startswith('"'):
            self._record_text(subject, value)
        elif predicate in _XL_PROPERTIES:
            self.label_nodes[value] = subject, _XL_PROPERTIES[predicate]
        elif predicate == SUBCLASS and value == encode_name("oboInOwl:ObsoleteClass"):
            facts.deprecated.add(subject[1:-1])
        elif predicate in BROADER_PROPERTIES:
            facts.links.add((subject[1:-1], value[1:-1]))
        elif predicate in NARROWER_PROPERTIES:
            facts.links.add((value[1:-1], subject[1:-1]))
        elif predicate == TYPE and is_standard_term(value):
            self.declared.add(subject)
            if value in self._headers:
                self._headers[value].append(subject)
            elif value == encode_name("owl:DeprecatedClass"):
                facts.deprecated.add(subject[1:-1])
            elif value == encode_name("owl:NamedIndividual"):
                facts.individuals.add(subject[1:-1])
        elif predicate == TYPE:
            facts.links.add((subject[1:-1], value[1:-1]))
            facts.individuals.add(subject[1:-1])

    def _record_text(self, subject: str, literal: str) -> None:
        value, language = decode_literal(literal)
        if (text := collapse_whitespace(value)) in self._known_texts:
            key = subject[1:-1], text
            stated = self.facts.languages.get(key, language)
            self.facts.languages[key] = min(stated, language, key=_rank_language)


def _rank_language(tag: str) -> tuple[bool, bool, bool]:
    """Order the tags of one text as the reader prefers them: English, then none, then others."""
    return tag != LANGUAGE, not tag.startswith(f"{LANGUAGE}-"), bool(tag)
