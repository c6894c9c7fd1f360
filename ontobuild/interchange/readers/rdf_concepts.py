"""Find the concepts of SKOS, OWL or RDFS in a stream of triples."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from msgspec import Struct
from pyoxigraph import BlankNode, Literal, NamedNode, Quad, Triple

from ontobuild.interchange.readers.namespaces import (
    DCTERMS,
    ISO_25964,
    MAPPING_RELATIONS,
    OBO,
    OBO_DEFINITION,
    OBO_IN_OWL,
    OBO_REPLACED_BY,
    OWL,
    RDF,
    RDFS,
    SKOS,
    SKOS_XL,
    W3,
    expand_obo_identifier,
)
from ontobuild.interchange.readers.source_records import SourceConcept, build_metadata, derive_label
from ontobuild.model.publication import Metadata
from ontobuild.model.taxonomy import Mapping, Translation

# Each tuple is in order of precedence.
_LABEL_PROPERTIES = (f"{SKOS}prefLabel", f"{RDFS}label")
_SYNONYM_PROPERTIES = (f"{SKOS}altLabel", f"{OBO_IN_OWL}hasExactSynonym", f"{OBO}IAO_0000118")
_DEFINITION_PROPERTIES = (f"{SKOS}definition", OBO_DEFINITION)
_FALLBACK_DEFINITION_PROPERTIES = (f"{DCTERMS}description", f"{RDFS}comment")
_BROADER_PROPERTIES = (f"{SKOS}broader", f"{ISO_25964}broaderGeneric")
_INSTANTIAL_PROPERTY = f"{ISO_25964}broaderInstantial"
_HEADER_TYPES = (f"{OWL}Ontology", f"{SKOS}ConceptScheme")
_CLASS_TYPES = (f"{OWL}Class", f"{RDFS}Class", f"{OWL}DeprecatedClass")
_OBSOLETE_CLASS = f"{OBO_IN_OWL}ObsoleteClass"
# Axiom annotations and restrictions are most of a large ontology's triples, and state no concept.
_SKIPPED_PROPERTIES = frozenset(
    OWL + name
    for name in (
        *("annotatedSource", "annotatedProperty", "annotatedTarget"),
        *("onProperty", "someValuesFrom"),
    )
)
_BLANK_NODE_PROPERTIES = frozenset(
    {f"{RDF}first", f"{RDF}rest", f"{RDF}value"}
    | {f"{OWL}intersectionOf", f"{OWL}equivalentClass", f"{SKOS_XL}literalForm"}
)

type _Edge = tuple[str, str]


class _Text(Struct, frozen=True, order=True, gc=False):
    value: str
    language: str

    @property
    def is_english(self) -> bool:
        """Whether the text is tagged as English, or untagged."""
        return self.language.partition("-")[0] in ("en", "")


class TripleIndex:
    """Triples by predicate. A node is its IRI, or "_:" and a blank node's identifier."""

    def __init__(self) -> None:
        self.triple_count = 0
        self._edges: dict[str, list[_Edge]] = defaultdict(list)
        self._texts: dict[str, list[tuple[str, _Text]]] = defaultdict(list)
        self._strings: dict[str, str] = {}

    def add_triples(self, triples: Iterable[Quad | Triple]) -> None:
        """Index the triples that may describe a concept or the header."""
        intern = self._strings.setdefault
        for triple in triples:
            self.triple_count += 1
            predicate = triple.predicate.value
            if predicate in _SKIPPED_PROPERTIES:
                continue
            node = triple.subject
            if type(node) is NamedNode:
                subject = node.value
            elif type(node) is BlankNode and predicate in _BLANK_NODE_PROPERTIES:
                subject = str(node)
            else:
                continue
            subject, value = intern(subject, subject), triple.object
            if type(value) is Literal:
                language = (value.language or "").lower()
                text = _Text(value.value, intern(language, language))
                self._texts[predicate].append((subject, text))
            else:
                target = value.value if type(value) is NamedNode else str(value)
                self._edges[predicate].append((subject, intern(target, target)))

    def get_edges(self, *predicates: str) -> list[_Edge]:
        """Return the (subject, object) pairs whose object is a resource."""
        return [edge for predicate in predicates for edge in self._edges.get(predicate, ())]

    def get_texts(self, *predicates: str) -> list[tuple[str, _Text]]:
        """Return the (subject, text) pairs, those of SKOS-XL labels and structured notes too."""
        pairs: list[tuple[str, _Text]] = []
        for predicate in predicates:
            pairs += self._texts.get(predicate, ())
            if edges := self.get_edges(predicate, predicate.replace(SKOS, SKOS_XL)):
                forms = defaultdict(list)
                for name in (f"{SKOS_XL}literalForm", f"{RDF}value"):
                    for node, text in self._texts.get(name, ()):
                        forms[node].append(text)
                pairs += [(subject, text) for subject, node in edges for text in forms[node]]
        return pairs

    def get_values(self, *predicates: str) -> list[_Edge]:
        """Return the (subject, value) pairs, where a value is an IRI or a literal's text."""
        return [
            *(edge for edge in self.get_edges(*predicates) if not _is_blank(edge[1])),
            *(
                (subject, text.value.strip())
                for predicate in predicates
                for subject, text in self._texts.get(predicate, ())
            ),
        ]

    def get_instances(self, *types: str) -> list[str]:
        """Return the subjects that have one of `types`."""
        expected = frozenset(types)
        return [node for node, name in self._edges.get(f"{RDF}type", ()) if name in expected]

    def describe_subject(self, subject: str) -> list[_Edge]:
        """Return the (predicate, value) pairs of `subject`, English texts first."""
        texts = [
            (not text.is_english, predicate, text.value)
            for predicate, pairs in self._texts.items()
            for node, text in pairs
            if node == subject
        ]
        return [entry[1:] for entry in sorted(texts)] + sorted(
            (predicate, target)
            for predicate, edges in self._edges.items()
            for node, target in edges
            if node == subject and not _is_blank(target)
        )


def extract_concepts(index: TripleIndex) -> tuple[str, dict[str, SourceConcept]]:
    """Return the document's vocabulary, "skos" or "owl", and its concepts by IRI.

    In a SKOS document, classes are its schema and not concepts.
    """
    subclass_links = [
        (child, parent)
        for child, parent in _list_superclasses(index)
        if _is_concept(child) and _is_concept(parent)
    ]
    classes = {*filter(_is_concept, index.get_instances(*_CLASS_TYPES))}
    classes.update(*subclass_links)
    classes.update(filter(_is_concept, dict(index.get_edges(f"{RDFS}subClassOf"))))
    instantial_links = _list_broader_links(index, _INSTANTIAL_PROPERTY)
    links = _list_broader_links(index, *_BROADER_PROPERTIES) + instantial_links
    concept_types = [
        child
        for child, parent in index.get_edges(f"{RDFS}subClassOf")
        if parent == f"{SKOS}Concept"
    ]
    iris = {
        *filter(_is_concept, index.get_instances(f"{SKOS}Concept", *concept_types)),
        *(iri for iri, _ in index.get_edges(f"{SKOS}topConceptOf")),
        *(iri for _, iri in index.get_edges(f"{SKOS}hasTopConcept") if _is_concept(iri)),
    }.union(*links)
    individuals = {child for child, _ in instantial_links}

    is_skos = bool(iris) and len(iris) + len(links) >= len(classes) + len(subclass_links)
    if is_skos:
        links += [link for link in subclass_links if iris.issuperset(link)]
    else:
        type_links = _list_type_links(index, classes)
        individuals.update(child for child, _ in type_links)
        links += subclass_links + type_links
        iris.update(classes, *type_links)

    concepts = {iri: SourceConcept(iri, is_individual=iri in individuals) for iri in sorted(iris)}
    for child, parent in links:
        concepts[child].parents.append(parent)
    _add_labels(index, concepts)
    _add_definitions(index, concepts)
    _add_references(index, concepts)
    return "skos" if is_skos else "owl", concepts


def extract_metadata(index: TripleIndex) -> Metadata:
    """Return the header: that of the ontology, completed by that of the only concept scheme."""
    imported = {target for _, target in index.get_edges(f"{OWL}imports")}
    ontologies, schemes = (
        [node for node in dict.fromkeys(index.get_instances(name)) if node not in imported]
        for name in _HEADER_TYPES
    )
    nodes = ontologies[:1] + (schemes if len(schemes) == 1 else [])
    annotations = [pair for node in nodes for pair in index.describe_subject(node)]
    return build_metadata(nodes[0] if nodes else "", annotations)


def _is_blank(node: str) -> bool:
    return node.startswith(("_:", "<<"))


def _is_concept(node: str) -> bool:
    """Whether a node is named, and is not built in, as owl:Thing is."""
    is_built_in = node.startswith((RDF, RDFS, OWL, SKOS, SKOS_XL, f"{W3}2001/", OBO_IN_OWL))
    return not (is_built_in or _is_blank(node))


def _list_broader_links(index: TripleIndex, *properties: str) -> list[_Edge]:
    inverses = (name.replace("broader", "narrower") for name in properties)
    links = index.get_edges(*properties) + [edge[::-1] for edge in index.get_edges(*inverses)]
    return [link for link in links if all(map(_is_concept, link))]


def _list_superclasses(index: TripleIndex) -> Iterator[_Edge]:
    """Yield each class with its superclasses, and with the operands of those that intersect."""
    operands = dict(index.get_edges(f"{OWL}intersectionOf"))
    first, rest = dict(index.get_edges(f"{RDF}first")), dict(index.get_edges(f"{RDF}rest"))
    equivalences = index.get_edges(f"{OWL}equivalentClass")
    equivalences += [edge[::-1] for edge in equivalences]
    for child, expression in (
        *index.get_edges(f"{RDFS}subClassOf"),
        *(edge for edge in equivalences if _is_blank(edge[1])),
        *operands.items(),
    ):
        if _is_blank(child):
            continue
        pending, visited = [expression], set()
        while pending:
            node = pending.pop()
            if not _is_blank(node):
                yield child, node
            elif node not in visited:  # A malformed list can be circular.
                visited.add(node)
                pending += (table[node] for table in (operands, rest, first) if node in table)


def _list_type_links(index: TripleIndex, classes: set[str]) -> list[_Edge]:
    """Return each individual with its classes. A punned class is not below its metaclass."""
    declared = set(index.get_instances(f"{OWL}NamedIndividual"))
    excluded = classes.union(index.get_instances(*_HEADER_TYPES))
    return [
        (node, name)
        for node, name in index.get_edges(f"{RDF}type")
        if (name in classes or (node in declared and _is_concept(name)))
        and node not in excluded
        and _is_concept(node)
    ]


def _group_texts(
    index: TripleIndex, concepts: dict[str, SourceConcept], properties: Iterable[str]
) -> dict[str, list[_Text]]:
    """Return each concept's texts with collapsed whitespace, by property and then sorted."""
    groups = defaultdict(list)
    for name in properties:
        for iri, text in sorted(index.get_texts(name)):
            if iri in concepts and (value := " ".join(text.value.split())):
                groups[iri].append(_Text(value, text.language))
    return groups


def _add_labels(index: TripleIndex, concepts: dict[str, SourceConcept]) -> None:
    """Prefer an English label, and else one in the language that the document uses most."""
    labels = _group_texts(index, concepts, _LABEL_PROPERTIES)
    synonyms = _group_texts(index, concepts, _SYNONYM_PROPERTIES)
    frequencies = Counter(text.language for texts in labels.values() for text in texts)

    def rank_text(text: _Text) -> tuple[int, str]:
        return (
            (0, "")
            if text.is_english
            else (1 + frequencies.total() - frequencies[text.language], text.language)
        )

    for iri, concept in concepts.items():
        texts = labels.get(iri, [])
        preferred = min(texts, key=rank_text) if texts else _Text(derive_label(iri), "")
        concept.label = preferred.value
        languages = set()
        for position, text in enumerate(dict.fromkeys(texts + synonyms.get(iri, []))):
            if text.is_english or text.language == preferred.language:
                concept.synonyms.append(text.value)
            if not text.is_english:
                is_preferred = (
                    position < len(texts) and text in texts and text.language not in languages
                )
                concept.translations.append(Translation(text.language, text.value, is_preferred))
                languages.add(text.language)


def _add_definitions(index: TripleIndex, concepts: dict[str, SourceConcept]) -> None:
    """Use comments only if the document has no definitions: beside those, they are remarks."""
    definitions = _group_texts(index, concepts, _DEFINITION_PROPERTIES) or _group_texts(
        index, concepts, _FALLBACK_DEFINITION_PROPERTIES
    )
    for iri, texts in definitions.items():
        concepts[iri].definition = min(texts, key=lambda text: not text.is_english).value


def _add_references(index: TripleIndex, concepts: dict[str, SourceConcept]) -> None:
    """Add mappings, obsoletion and replacements."""
    for name, relation in MAPPING_RELATIONS.items():
        for iri, target in index.get_values(name):
            if iri in concepts and target:
                concepts[iri].mappings.append(Mapping(relation, target))
    obsolete = {
        *(
            iri
            for iri, value in index.get_values(f"{OWL}deprecated")
            if value.lower() in ("true", "1")
        ),
        *(iri for iri, parent in index.get_edges(f"{RDFS}subClassOf") if parent == _OBSOLETE_CLASS),
        *index.get_instances(f"{OWL}DeprecatedClass"),
    }
    replacements = index.get_values(OBO_REPLACED_BY, f"{DCTERMS}isReplacedBy")
    replacements += [edge[::-1] for edge in index.get_values(f"{DCTERMS}replaces")]
    replacement_by_iri = dict(sorted(replacements, reverse=True))
    for iri in obsolete & concepts.keys():
        concepts[iri].is_obsolete = True
        if ":" in (target := replacement_by_iri.get(iri, "")):  # OBO Foundry files use CURIEs too.
            concepts[iri].replaced_by = (
                target if target in concepts else expand_obo_identifier(target, {})
            )
