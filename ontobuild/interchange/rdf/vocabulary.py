"""The classes and properties that the exports use."""

from enum import Flag, auto
from functools import cache
from typing import NamedTuple

from pyoxigraph import NamedNode

from ontobuild.model.errors import InputError

PREFIXES = {
    "dcterms": "http://purl.org/dc/terms/",
    "ob": "urn:ontobuild:vocabulary#",
    "obo": "http://purl.obolibrary.org/obo/",
    "oboInOwl": "http://www.geneontology.org/formats/oboInOwl#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "prov": "http://www.w3.org/ns/prov#",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
}
_SOURCE_PREFIXES = {
    "dc": "http://purl.org/dc/elements/1.1/",
    "iso": "http://purl.org/iso25964/skos-thes#",
    "xl": "http://www.w3.org/2008/05/skos-xl#",
}
LANGUAGE = "en"


class Vocabulary(Flag):
    """The vocabulary of the hierarchy. An export uses one, and SPARQL both."""

    SKOS = auto()
    OWL = auto()


QUERY_VOCABULARY = Vocabulary.SKOS | Vocabulary.OWL


def parse_vocabulary(name: str) -> Vocabulary:
    """Return the vocabulary called "skos" or "owl", or raise `InputError`."""
    if name.upper() not in Vocabulary.__members__:
        raise InputError(f'There is no vocabulary "{name}". Choose skos or owl.')
    return Vocabulary[name.upper()]


def expand_name(name: str) -> NamedNode:
    """Return the IRI of a prefixed name.

    >>> expand_name("owl:Class").value
    'http://www.w3.org/2002/07/owl#Class'
    """
    prefix, _, local = name.partition(":")
    return NamedNode((PREFIXES.get(prefix) or _SOURCE_PREFIXES[prefix]) + local)


@cache
def encode_name(name: str) -> str:
    """Return a prefixed name as an N-Triples term."""
    return str(expand_name(name))


def encode_names(*names: str) -> frozenset[str]:
    """Return prefixed names as a set of N-Triples terms."""
    return frozenset(map(encode_name, names))


class Declaration(NamedTuple):
    """The label, meaning and OWL type of a property or class. An external one keeps its own."""

    label: str
    comment: str
    type: str = "owl:AnnotationProperty"


def _declare_object_property(label: str, comment: str) -> Declaration:
    return Declaration(label, comment, "owl:ObjectProperty")


DECLARATIONS = {
    "ob:action": Declaration("has decision action", "What a decision does, such as rename."),
    "ob:attributedTo": Declaration("attributed to", "Who made a decision, a term or a link."),
    "ob:basis": Declaration(
        "has link basis", "Who answers for a link: the text, inference, an import or a person."
    ),
    "ob:confidence": Declaration(
        "has link confidence", "How likely a link is to be right, from 0 to 1."
    ),
    "ob:decidedAt": Declaration("decided at", "The time of a decision."),
    "ob:decision": Declaration("has decision", "A decision that a person made about the taxonomy."),
    "ob:definitionCitation": Declaration(
        "has definition citation", "The title and page of the source of a term's definition."
    ),
    "ob:definitionSource": Declaration(
        "has definition source", "The document that a term's definition is quoted from."
    ),
    "ob:derivedFrom": Declaration("derived from quotation", "A quotation that supports a link."),
    "ob:facet": Declaration(
        "has facet", "What a category groups its members by, such as feeding or habitat."
    ),
    "ob:family": Declaration(
        "in family", "The family of parallel categories that a category belongs to."
    ),
    "ob:impliedParent": Declaration(
        "has implied parent", "A parent that a chain of direct links already leads to."
    ),
    "ob:inferred": Declaration(
        "inferred because", "Why the model holds a link that no sentence states."
    ),
    "ob:iteration": Declaration(
        "learned in iteration", "The round that learned a term; 0 for the root and the seeds."
    ),
    "ob:other": Declaration(
        "has decision argument", "The parent, label, text or merge target that a decision names."
    ),
    "ob:page": Declaration("on page", "The page that a sentence is on."),
    "ob:passage": Declaration(
        "rests on passage", "The text that an inferred link rests on, with its source in brackets."
    ),
    "ob:pattern": Declaration(
        "stated by pattern", "A pattern, like 'such as', by which the text states a link."
    ),
    "ob:qualifier": Declaration(
        "has qualifier", "The words in parentheses that tell a term from its homonyms."
    ),
    "ob:quotedFrom": Declaration("quoted from", "The document that a quotation is from."),
    "ob:role": Declaration("has hierarchy role", "One of root, category, kind and individual."),
    "ob:sentence": Declaration("has sentence", "The text of a quotation."),
    "ob:snippet": Declaration(
        "stated in sentence", "A sentence that states a link, with its source in brackets."
    ),
    "ob:term": Declaration("has decision subject", "The term that a decision is about."),
    "ob:termConfidence": Declaration(
        "has term confidence", "How likely a term is to belong under the root, from 0 to 1."
    ),
    "ob:weight": Declaration(
        "has link weight", "The number of distinct sentences that state a link."
    ),
    "dcterms:creator": Declaration("Creator", "Who made the taxonomy."),
    "dcterms:description": Declaration("Description", "What the taxonomy covers."),
    "dcterms:isReplacedBy": Declaration("Is Replaced By", "The successor of a deprecated concept."),
    "dcterms:license": Declaration("License", "The terms under which the taxonomy may be used."),
    "dcterms:source": Declaration("Source", "A corpus or service that the taxonomy is based on."),
    "dcterms:title": Declaration("Title", "The name of the taxonomy or of a quoted document."),
    "obo:IAO_0000115": Declaration("definition", "What a class or individual means."),
    "obo:IAO_0100001": Declaration("term replaced by", "The successor of a deprecated class."),
    "oboInOwl:hasDbXref": Declaration("database_cross_reference", "An entry in another resource."),
    "oboInOwl:hasExactSynonym": Declaration("has_exact_synonym", "A label of the same meaning."),
    "skos:altLabel": Declaration("alternative label", "A synonym or abbreviation."),
    "skos:changeNote": Declaration("change note", "A decision that a person made on a concept."),
    "skos:definition": Declaration("definition", "What a concept means."),
    "skos:prefLabel": Declaration("preferred label", "The name of a concept in one language."),
    "skos:broadMatch": _declare_object_property("has broader match", "A broader external concept."),
    "skos:broader": _declare_object_property("has broader", "A direct parent."),
    "skos:closeMatch": _declare_object_property("has close match", "A similar external concept."),
    "skos:exactMatch": _declare_object_property("has exact match", "An equal external concept."),
    "skos:hasTopConcept": _declare_object_property("has top concept", "A concept with no parent."),
    "skos:inScheme": _declare_object_property("is in scheme", "The taxonomy of a concept."),
    "skos:member": _declare_object_property("has member", "A category of a family."),
    "skos:narrowMatch": _declare_object_property(
        "has narrower match", "A narrower external concept."
    ),
    "skos:narrower": _declare_object_property("has narrower", "A direct child."),
    "skos:relatedMatch": _declare_object_property(
        "has related match", "An associated external concept."
    ),
    "skos:topConceptOf": _declare_object_property(
        "is top concept in scheme", "The taxonomy in which a concept has no parent."
    ),
}
SKOS_CLASSES = {
    "skos:Collection": Declaration("Collection", "A family of categories.", "owl:Class"),
    "skos:Concept": Declaration("Concept", "A term of the taxonomy.", "owl:Class"),
    "skos:ConceptScheme": Declaration("Concept Scheme", "The taxonomy.", "owl:Class"),
}
PROV_EQUIVALENTS = {
    "ob:attributedTo": "prov:wasAttributedTo",
    "ob:decidedAt": "prov:generatedAtTime",
    "ob:derivedFrom": "prov:wasDerivedFrom",
    "ob:quotedFrom": "prov:wasQuotedFrom",
    "ob:sentence": "prov:value",
}
"""PROV-O types these as object or datatype properties, which cannot annotate an OWL axiom.
So files use the annotation properties, and only SPARQL sees both."""
METADATA_PROPERTIES = {
    "title": "dcterms:title",
    "description": "dcterms:description",
    "creator": "dcterms:creator",
    "license": "dcterms:license",
    "version": "owl:versionInfo",
}
_BUILT_IN_PROPERTIES = (
    *("rdf:type", "rdfs:comment", "rdfs:label", "rdfs:subClassOf"),
    *("owl:annotatedProperty", "owl:annotatedSource", "owl:annotatedTarget"),
    *("owl:deprecated", "owl:versionInfo"),
)
ALL_PROPERTIES = frozenset(
    expand_name(name).value
    for name in (*DECLARATIONS, *PROV_EQUIVALENTS.values(), *_BUILT_IN_PROPERTIES)
)
"""The IRIs of the properties that are generated. An imported file may have others."""
