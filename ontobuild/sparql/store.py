"""An Oxigraph store that holds only the properties that queries have needed so far."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, islice

from pyoxigraph import Store

from ontobuild.interchange.rdf.provenance import EVIDENCE_PROPERTIES
from ontobuild.interchange.rdf.writer import convert_to_quads, generate_query_view, get_rdf_source
from ontobuild.model.garbage_collection import pause_garbage_collection
from ontobuild.model.taxonomy import Taxonomy

ANY_PROPERTY = "*"
"""In a set of properties, stands for all: an imported file may use any."""
_BATCH_SIZE = 250_000  # by default, Oxigraph buffers a million triples for each of its threads


class TripleStore:
    """The SKOS and OWL triples of one taxonomy.

    Args:
        directory: Where the store is on disk, or None for a store in memory.
        loaded_properties: The IRIs of the properties that `directory` already holds.
    """

    def __init__(self, directory: str | None = None, loaded_properties: Iterable[str] = ()) -> None:
        self.triples = Store(directory)
        self.loaded_properties = frozenset(loaded_properties)

    def needs_full_load(self, outline: Taxonomy, properties: frozenset[str]) -> bool:
        """Return whether loading `properties` needs sentences or an imported file's triples."""
        missing = _MissingProperties(properties, self.loaded_properties)
        needed = properties if get_rdf_source(outline) else EVIDENCE_PROPERTIES
        return any(iri in missing for iri in needed)

    def load_properties(self, taxonomy: Taxonomy, properties: frozenset[str]) -> None:
        """Add the triples of those `properties` that are not loaded yet."""
        missing = _MissingProperties(properties, self.loaded_properties)
        if any(iri in missing for iri in properties):
            quads = convert_to_quads(generate_query_view(taxonomy, missing))
            with pause_garbage_collection():
                for first in quads:
                    self.triples.bulk_extend(chain([first], islice(quads, _BATCH_SIZE)))
            self.loaded_properties |= properties


@dataclass(frozen=True)
class _MissingProperties:
    requested: frozenset[str]
    loaded: frozenset[str]

    def __contains__(self, iri: object) -> bool:
        is_requested = iri in self.requested or ANY_PROPERTY in self.requested
        return is_requested and iri not in self.loaded and ANY_PROPERTY not in self.loaded
