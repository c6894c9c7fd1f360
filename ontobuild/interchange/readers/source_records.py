"""An ontology as its file states it: labels may repeat, and links may form cycles."""

import re
from collections import defaultdict
from collections.abc import Iterable
from urllib.parse import unquote

from msgspec import Struct, field

from ontobuild.interchange.readers.namespaces import contract_obo_iri, get_local_name
from ontobuild.model.publication import ImportedSource, Metadata
from ontobuild.model.taxonomy import Mapping, Translation


class SourceConcept(Struct, gc=False):
    """A concept, class or individual. A reader fills it in statement by statement."""

    id: str
    """An IRI. A table's concept may have a local identifier."""
    label: str = ""
    parents: list[str] = field(default_factory=list)
    """Identifiers, each of a concept of the same ontology."""
    synonyms: list[str] = field(default_factory=list)
    definition: str = ""
    mappings: list[Mapping] = field(default_factory=list)
    translations: list[Translation] = field(default_factory=list)
    is_individual: bool = False
    is_obsolete: bool = False
    replaced_by: str = ""


class SourceOntology(Struct, frozen=True):
    """The concepts and the header of one file."""

    concepts: dict[str, SourceConcept]
    """By identifier. Each has a label."""
    source: ImportedSource
    metadata: Metadata = field(default_factory=Metadata)
    imports: tuple[str, ...] = ()
    """The ontologies that the file imports. They are never fetched."""

    def list_active_concepts(self) -> list[SourceConcept]:
        """Return the concepts that are not obsolete."""
        return [concept for concept in self.concepts.values() if not concept.is_obsolete]


def derive_label(iri: str) -> str:
    """Return a label for a concept that has none: its CURIE, or the words of its local name.

    >>> derive_label("http://example.org/zoo#BigCat"), derive_label("urn:zoo:sea_lion")
    ('Big Cat', 'sea lion')
    >>> derive_label("http://purl.obolibrary.org/obo/CL_0000000")
    'CL:0000000'
    """
    words = re.sub("_|(?<=[a-z])(?=[A-Z])", " ", unquote(get_local_name(iri)))
    return contract_obo_iri(iri) or " ".join(words.split()) or iri


def build_metadata(ontology_iri: str, annotations: Iterable[tuple[str, str]]) -> Metadata:
    """Return the metadata in the (property, value) pairs of an ontology's header.

    Properties match by local name, since Dublin Core has two namespaces and OBO its own spellings.

    >>> build_metadata("urn:zoo", [("dc-title", "Zoo"), ("http://purl.org/dc/terms/creator", "A")])
    Metadata(base_iri='urn:zoo#', title='Zoo', description='', creator='A', license='', version='')
    """
    values: dict[str, list[str]] = defaultdict(list)
    for name, value in annotations:
        if value := value.strip():
            values[get_local_name(name).rpartition("-")[2]].append(value)

    def get_first(*names: str) -> str:
        return next((value for name in names for value in values[name]), "")

    is_namespace = not ontology_iri or ontology_iri.endswith(("#", "/", ":"))
    return Metadata(
        base_iri=ontology_iri if is_namespace else f"{ontology_iri.partition('#')[0]}#",
        title=" ".join(get_first("title", "prefLabel", "label").split()),
        description=get_first("description", "abstract", "definition", "comment", "remark"),
        creator="; ".join(dict.fromkeys(values["creator"])),
        license=get_first("license", "rights"),
        version=get_first("versionInfo", "version", "versionIRI"),
    )
