"""Find the contradictions that the stated hierarchy shows, which needs no reasoner."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

import networkx as nx

from ontobuild.interchange.validation.consistency.axioms import Axiom
from ontobuild.interchange.validation.consistency.justifications import (
    Contradiction,
    select_faulty_axiom,
)
from ontobuild.interchange.validation.triple_index import Node, TripleIndex


def find_stated_contradictions(
    graph: TripleIndex, axioms: Sequence[Axiom], additions: Mapping[Axiom, float]
) -> Iterator[Contradiction]:
    """Yield the entities whose links alone lead to two disjoint classes."""
    hierarchy: nx.DiGraph[Node] = nx.DiGraph()
    for axiom in sorted(axioms, key=lambda axiom: axiom not in additions):  # an imported one wins
        hierarchy.add_edges_from(_get_edges(graph, axiom), axiom=axiom)
    for axiom in axioms:
        classes = [node for node in _get_disjoint_classes(graph, axiom) if node in hierarchy]
        while paths := _find_converging_paths(hierarchy, classes):
            links = [hierarchy.edges[edge]["axiom"] for path in paths for edge in pairwise(path)]
            entity = str(paths[0][-1])
            faulty_axiom = select_faulty_axiom(links, additions, entity)
            hierarchy.remove_edges_from(_get_edges(graph, faulty_axiom))
            justification = [axiom, *dict.fromkeys(reversed(links))]
            yield Contradiction(entity, justification, faulty_axiom, links[-1].is_class_assertion)


def _get_edges(graph: TripleIndex, axiom: Axiom) -> list[tuple[Node, Node]]:
    """Return the pairs of parent and child that a link, or a definition's conjuncts, state."""
    if axiom.is_link:
        return [(axiom.value, axiom.subject)]
    if axiom.predicate not in ("owl:equivalentClass", "rdfs:subClassOf"):
        return []
    heads = graph.get_values(axiom.value, "owl:intersectionOf")
    return [(item, axiom.subject) for head in heads for item in graph.get_list_items(head)]


def _get_disjoint_classes(graph: TripleIndex, axiom: Axiom) -> list[Node]:
    if axiom.predicate == "owl:disjointWith":
        return list(dict.fromkeys((axiom.subject, axiom.value)))
    heads = [axiom.value] if axiom.predicate == "owl:disjointUnionOf" else []
    if axiom.value == "owl:AllDisjointClasses":
        heads += graph.get_values(axiom.subject, "owl:members")
    return list(dict.fromkeys(item for head in heads for item in graph.get_list_items(head)))


def _find_converging_paths(hierarchy: nx.DiGraph[Node], classes: list[Node]) -> list[list[Node]]:
    """Return paths from two of `classes` down to their first common descendant, if there is one."""
    paths = {node: [node] for node in classes}
    queue = list(classes) if len(classes) > 1 else []
    for node in queue:
        for child, edge in hierarchy.succ[node].items():
            path = [*paths[node], child]
            if child not in paths:
                paths[child] = path
                if not edge["axiom"].is_class_assertion:  # instance-of is not transitive
                    queue.append(child)
            elif paths[child][0] != path[0] and _have_same_kind(hierarchy, paths[child], path):
                return [paths[child], path]
    return []


def _have_same_kind(hierarchy: nx.DiGraph[Node], *paths: list[Node]) -> bool:
    """Whether both paths end in a class, or both in an individual. One IRI may name both."""
    kinds = {
        len(path) > 1 and hierarchy.edges[path[-2], path[-1]]["axiom"].is_class_assertion
        for path in paths
    }
    return len(kinds) == 1
