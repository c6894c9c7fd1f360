"""Rank terms by their centrality in the harvest graphs and in the hierarchy.

The two degrees are those of Kozareva, Hovy and Riloff (2009), "Learning and Evaluating the Content
and Structure of a Term Taxonomy".
"""

from collections.abc import Hashable, Iterable

import networkx as nx

from ontobuild.model.harvest import HypernymEdge, LinkageEdge
from ontobuild.model.taxonomy import Taxonomy

DAMPING = 0.85


def compute_out_degrees(edges: Iterable[LinkageEdge]) -> dict[str, float]:
    """Return each term's productivity: the total weight of its outgoing edges, over |V| - 1.

    V holds every term at either end of an edge.

    >>> compute_out_degrees([LinkageEdge("lion", "tiger", 3), LinkageEdge("tiger", "bear", 1)])
    {'lion': 1.5, 'tiger': 0.5, 'bear': 0.0}
    """
    graph: nx.DiGraph[str] = nx.DiGraph()
    graph.add_weighted_edges_from((edge.anchor, edge.term, edge.weight) for edge in edges)
    other_node_count = max(len(graph) - 1, 1)
    return {term: weight / other_node_count for term, weight in graph.out_degree(weight="weight")}


def compute_in_degrees(edges: Iterable[HypernymEdge]) -> dict[str, float]:
    """Return each hypernym's popularity: the total weight of its incoming edges, over |V'| - 1.

    V' holds the hypernyms and the pairs. A pair is ordered, as its query is.

    >>> pair = "lion", "tiger"
    >>> compute_in_degrees([HypernymEdge(pair, "mammal", 2), HypernymEdge(pair, "feline", 1)])
    {'mammal': 1.0, 'feline': 0.5}
    """
    graph: nx.DiGraph[str | tuple[str, str]] = nx.DiGraph()
    graph.add_weighted_edges_from((edge.pair, edge.hypernym, edge.weight) for edge in edges)
    return {
        node: weight / (len(graph) - 1)
        for node, weight in graph.in_degree(weight="weight")
        if isinstance(node, str)
    }


def compute_term_pagerank(taxonomy: Taxonomy) -> dict[str, float]:
    """Return each term's PageRank over the direct links, directed from term to parent.

    An edge has its link's weight, or 1 for an inferred link. With weight 0, a term whose only
    link is inferred would be a dangling node and pass no rank to its parent.
    """
    graph: nx.DiGraph[str] = nx.DiGraph()
    graph.add_nodes_from(term.label for term in taxonomy.terms)
    graph.add_weighted_edges_from(
        (link.term, link.parent, max(link.weight, 1)) for link in taxonomy.direct_links
    )
    return compute_pagerank(graph)


def compute_pagerank[Node: Hashable](graph: nx.DiGraph[Node]) -> dict[Node, float]:
    """Return PageRank values that sum to 1. Dangling nodes distribute their rank uniformly."""
    # networkx multiplies the tolerance by the number of nodes.
    return nx.pagerank(graph, alpha=DAMPING, tol=1e-11 / max(len(graph), 1), max_iter=1000)
