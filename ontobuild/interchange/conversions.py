"""Convert a taxonomy to the objects of networkx, rdflib and owlready2."""

import io
from functools import cache
from typing import TYPE_CHECKING, Any

from msgspec.structs import asdict
from pyoxigraph import BlankNode, NamedNode, RdfFormat, serialize

from ontobuild.interchange.annotations import list_exported_links, list_exported_terms
from ontobuild.interchange.iris import get_base_iri, get_identifier, make_iri
from ontobuild.interchange.rdf.nodes import collect_prefixes
from ontobuild.interchange.rdf.vocabulary import Vocabulary, encode_name, expand_name
from ontobuild.interchange.rdf.writer import convert_to_quads, generate_export, generate_quads
from ontobuild.model.taxonomy import Taxonomy

if TYPE_CHECKING:
    import networkx as nx
    import owlready2
    import rdflib

_XSD_STRING = expand_name("xsd:string")


def build_networkx_graph(taxonomy: Taxonomy, *, implied: bool) -> nx.DiGraph[str]:
    """Return a graph with an edge for each direct link, or for every link if `implied`."""
    import networkx as nx

    roles, base_iri = taxonomy.roles(), get_base_iri(taxonomy)
    graph: nx.DiGraph[str] = nx.DiGraph()
    for term in list_exported_terms(taxonomy):
        iri = make_iri(base_iri, get_identifier(term))
        graph.add_node(term.label, **asdict(term), role=roles[term.label].value, iri=iri)
    graph.graph["root"] = taxonomy.root if taxonomy.root in graph else None
    graph.add_edges_from(
        (link.term, link.parent, asdict(link))
        for link in list_exported_links(taxonomy)
        if link.direct or implied
    )
    return graph


def build_rdflib_graph(taxonomy: Taxonomy, vocabulary: Vocabulary) -> rdflib.Graph:
    """Return the triples of an export, with its prefixes bound."""
    import rdflib

    @cache
    def convert_node(node: Any) -> rdflib.term.Node:
        if isinstance(node, NamedNode):
            return rdflib.URIRef(node.value)
        if isinstance(node, BlankNode):
            return rdflib.BNode()  # a new identifier, so that graphs can be merged
        is_plain = node.language or node.datatype == _XSD_STRING
        return rdflib.Literal(node.value, node.language, None if is_plain else node.datatype.value)

    graph = rdflib.Graph(bind_namespaces="core")
    for prefix, namespace in collect_prefixes(taxonomy).items():
        graph.bind(prefix, namespace)
    for quad in generate_quads(taxonomy, vocabulary):
        graph.add(
            (convert_node(quad.subject), convert_node(quad.predicate), convert_node(quad.object))
        )
    return graph


def build_owlready2_ontology(
    taxonomy: Taxonomy, world: owlready2.World | None
) -> owlready2.Ontology:
    """Load the OWL export into `world`, or into a new world if that is None.

    `owl:imports` is omitted, since owlready2 would download what it names.
    """
    import owlready2

    imports = encode_name("owl:imports")
    triples = (
        triple for triple in generate_export(taxonomy, Vocabulary.OWL) if triple[1] != imports
    )
    document = io.BytesIO(serialize(convert_to_quads(triples), format=RdfFormat.RDF_XML) or b"")
    ontology = (world or owlready2.World()).get_ontology(get_base_iri(taxonomy))
    return ontology.load(fileobj=document, reload=True, format="rdfxml")
