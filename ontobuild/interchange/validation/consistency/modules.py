"""Reduce a set of axioms to those that a contradiction can depend on."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import networkx as nx

from ontobuild.interchange.validation.consistency.axioms import CLASS_PREDICATES, Axiom
from ontobuild.interchange.validation.triple_index import Node, TripleIndex, is_builtin, is_iri


def prune_hierarchy(axioms: Sequence[Axiom]) -> list[Axiom]:
    """Drop the subclass links of classes that are satisfiable whenever a retained class is.

    A class is *constrained* if an axiom other than a subclass link names it. Any other class is
    satisfiable exactly if the intersection of its nearest constrained ancestors is. So it matters
    only if that set differs from the set of each parent, or if a descendant that matters needs it.
    """
    hierarchy: nx.DiGraph[Node] = nx.DiGraph()
    constrained: set[Node] = set()
    for axiom in axioms:
        if _is_subclass_link(axiom):
            hierarchy.add_edge(axiom.value, axiom.subject)
        else:
            constrained.update(axiom.signature)
    if not nx.is_directed_acyclic_graph(hierarchy):
        components = nx.strongly_connected_components(hierarchy)
        constrained.update(*(component for component in components if len(component) > 1))
    unconstrained = hierarchy.copy()
    unconstrained.remove_edges_from(
        [*hierarchy.in_edges(constrained), *nx.selfloop_edges(hierarchy)]
    )
    nearest: dict[Node, frozenset[Node]] = {}
    retained = list(constrained.intersection(hierarchy))
    for node in nx.topological_sort(unconstrained):
        inherited = [nearest[parent] for parent in unconstrained.pred[node]]
        own = frozenset([node] if node in constrained else ())
        nearest[node] = union = own.union(*inherited)
        if union in inherited:
            nearest[node] = inherited[inherited.index(union)]  # shared, to save memory
        elif inherited:
            retained.append(node)
    needed = set(retained)
    for node in retained:
        for parent in hierarchy.pred[node]:
            if nearest[parent] and parent not in needed:
                needed.add(parent)
                retained.append(parent)
    return [
        axiom
        for axiom in axioms
        if not _is_subclass_link(axiom) or (axiom.subject in needed and axiom.value in needed)
    ]


def extract_module(
    graph: TripleIndex, axioms: Sequence[Axiom], seeds: Iterable[str]
) -> list[Axiom]:
    """Return the axioms that can constrain `seeds`, nearest first.

    The result includes the syntactic bottom-locality module (Cuenca Grau et al., 2008), so it
    has every justification for an unsatisfiable seed and for an inconsistency.
    """
    axioms_by_entity = defaultdict(list)
    for axiom in axioms:
        for entity in axiom.signature:
            axioms_by_entity[entity].append(axiom)
    module: dict[Axiom, None] = {}
    signature = set(seeds)
    queue = [axiom for seed in sorted(signature) for axiom in axioms_by_entity[seed]] + [*axioms]
    for axiom in queue:
        if axiom not in module and not _is_local(graph, axiom, signature):
            module[axiom] = None
            for entity in sorted(axiom.signature - signature):
                signature.add(entity)
                queue += axioms_by_entity[entity]
    return list(module)


def _is_subclass_link(axiom: Axiom) -> bool:
    return axiom.predicate == "rdfs:subClassOf" and axiom.is_link


def _is_local(graph: TripleIndex, axiom: Axiom, signature: set[str]) -> bool:
    """Whether the axiom is certain to hold when every entity outside `signature` is empty."""
    subject, predicate, value, _ = axiom
    if predicate in CLASS_PREDICATES:
        left, right = (_is_empty(graph, side, signature) for side in (subject, value))
        if predicate == "owl:equivalentClass":
            return left and right
        return left or (right and predicate == "owl:disjointWith")
    if predicate in ("rdfs:subPropertyOf", "rdfs:domain", "rdfs:range"):
        return _is_empty(graph, subject, signature)
    if (
        predicate in ("owl:inverseOf", "owl:propertyChainAxiom")
        or value == "owl:TransitiveProperty"
    ):
        return signature.isdisjoint(axiom.signature)
    if value == "owl:AllDisjointClasses":
        heads = graph.get_values(subject, "owl:members")
        members = [member for head in heads for member in graph.get_list_items(head)]
        return sum(not _is_empty(graph, member, signature) for member in members) < 2
    return False


def _is_empty(graph: TripleIndex, node: Node, signature: set[str], depth: int = 20) -> bool:
    if is_iri(node):
        return node not in signature and not is_builtin(node)
    for predicate, combine in (("owl:intersectionOf", any), ("owl:unionOf", all)):
        for head in graph.get_values(node, predicate) if depth else ():
            operands = graph.get_list_items(head)
            return combine(_is_empty(graph, each, signature, depth - 1) for each in operands)
    if depth and (fillers := graph.get_values(node, "owl:someValuesFrom")):
        operands = [*fillers, *graph.get_values(node, "owl:onProperty")]
        return any(_is_empty(graph, each, signature, depth - 1) for each in operands)
    return False
