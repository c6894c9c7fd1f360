"""Convert a taxonomy to the objects of other Python libraries."""

from typing import TYPE_CHECKING

from ontobuild.interchange import conversions
from ontobuild.interchange.exporting import filter_by_confidence, select_content, select_vocabulary
from ontobuild.storage.project.persistence import TaxonomyLike, to_taxonomy

if TYPE_CHECKING:
    import networkx as nx
    import owlready2
    import rdflib


def to_networkx(
    taxonomy: TaxonomyLike, *, implied: bool = False, min_confidence: float = 0.0
) -> nx.DiGraph[str]:
    """Convert a taxonomy to a directed graph with an edge from each term to each direct parent.

    Args:
        taxonomy: A `Taxonomy`, or the path of a project file.
        implied: Also add the links that a chain of others implies.
        min_confidence: Omit weaker links, and the terms that then no longer reach the root.

    Returns:
        A graph of labels. Nodes carry the fields of `Term`, a `role` and an `iri`, and edges the
        fields of `Link`. The heading above an import's several top concepts is no node.

    Raises:
        InputError: `min_confidence` is outside [0, 1], or would leave no link.
        ProjectError: The project cannot be read.
    """
    filtered = filter_by_confidence(to_taxonomy(taxonomy), min_confidence)
    return conversions.build_networkx_graph(filtered, implied=implied)


def to_rdflib(
    taxonomy: TaxonomyLike,
    *,
    vocabulary: str | None = None,
    base_iri: str | None = None,
    min_confidence: float = 0.0,
    evidence: bool = True,
) -> rdflib.Graph:
    """Convert a taxonomy to an rdflib graph.

    Args:
        taxonomy: A `Taxonomy`, or the path of a project file.
        vocabulary: "skos" or "owl". By default SKOS, or OWL for an imported OWL file.
        base_iri: The namespace of the terms' IRIs. By default, the project's.
        min_confidence: Omit weaker links, and the terms that then no longer reach the root.
        evidence: False omits every sentence, definition and source name of the corpus.

    Returns:
        The triples that `export` writes, with its prefixes bound.

    Raises:
        InputError: `vocabulary`, `base_iri` or `min_confidence` is invalid.
        ProjectError: The project cannot be read.
    """
    content = select_content(to_taxonomy(taxonomy), base_iri, min_confidence, evidence=evidence)
    return conversions.build_rdflib_graph(content, select_vocabulary(content, vocabulary))


def to_owlready2(
    taxonomy: TaxonomyLike,
    *,
    world: owlready2.World | None = None,
    base_iri: str | None = None,
    min_confidence: float = 0.0,
    evidence: bool = True,
) -> owlready2.Ontology:
    """Convert a taxonomy to an owlready2 ontology.

    Args:
        taxonomy: A `Taxonomy`, or the path of a project file.
        world: The world to load it into. By default, a new one.
        base_iri: The namespace of the terms' IRIs. By default, the project's.
        min_confidence: Omit weaker links, and the terms that then no longer reach the root.
        evidence: False omits every sentence, definition and source name of the corpus.

    Returns:
        The loaded OWL export. An imported file's `owl:imports` are not followed.

    Raises:
        InputError: `base_iri` or `min_confidence` is invalid.
        ProjectError: The project cannot be read.
    """
    content = select_content(to_taxonomy(taxonomy), base_iri, min_confidence, evidence=evidence)
    return conversions.build_owlready2_ontology(content, world)
