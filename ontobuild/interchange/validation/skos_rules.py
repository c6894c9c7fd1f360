"""The integrity conditions of the SKOS Reference, by their numbers there."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

import networkx as nx
from pyoxigraph import Literal

from ontobuild.interchange.validation.triple_index import Node, TripleIndex
from ontobuild.interchange.validation.violations import Rule, Violation

_LABEL_KINDS = ("prefLabel", "altLabel", "hiddenLabel")
_ISO_25964 = "http://purl.org/iso25964/skos-thes#"
_ISO_KINDS = ("Generic", "Instantial", "Partitive")
_BROADER = (
    *("skos:broader", "skos:broaderTransitive", "skos:broadMatch"),
    *(f"{_ISO_25964}broader{kind}" for kind in _ISO_KINDS),
)
_NARROWER = (
    *("skos:narrower", "skos:narrowerTransitive", "skos:narrowMatch"),
    *(f"{_ISO_25964}narrower{kind}" for kind in _ISO_KINDS),
)
_RELATED = ("skos:related", "skos:relatedMatch")
_SEMANTIC_RELATIONS = (*_BROADER, *_NARROWER, *_RELATED, "skos:exactMatch", "skos:closeMatch")


def find_class_overlaps(graph: TripleIndex) -> Iterator[Violation]:
    """S9, S37: concepts, concept schemes and collections are pairwise disjoint."""
    instances = {
        "skos:Concept": _infer_instances(
            graph,
            ("skos:Concept",),
            domain_of=(*_SEMANTIC_RELATIONS, "skos:topConceptOf"),
            range_of=(*_SEMANTIC_RELATIONS, "skos:hasTopConcept"),
        ),
        "skos:ConceptScheme": _infer_instances(
            graph,
            ("skos:ConceptScheme",),
            domain_of=("skos:hasTopConcept",),
            range_of=("skos:inScheme", "skos:topConceptOf"),
        ),
        "skos:Collection": _infer_instances(
            graph,
            ("skos:Collection", "skos:OrderedCollection"),
            domain_of=("skos:member", "skos:memberList"),
        ),
    }
    for first, second in combinations(instances, 2):
        for entity in instances[first] & instances[second]:
            yield Violation(
                entity,
                f"It is used both as a {first} and as a {second}, which are disjoint. "
                "Use a separate resource for each.",
            )


def find_label_overlaps(graph: TripleIndex) -> Iterator[Violation]:
    """S13: preferred, alternative and hidden labels are pairwise disjoint."""
    labels = {kind: set(_iterate_labels(graph, kind)) for kind in _LABEL_KINDS}
    for first, second in combinations(_LABEL_KINDS, 2):
        for entity, label in labels[first] & labels[second]:
            template = f"{{}} is both its skos:{first} and its skos:{second}. Remove one of them."
            yield Violation(entity, template, (label,))


def find_multiple_preferred_labels(graph: TripleIndex) -> Iterator[Violation]:
    """S14: a resource has at most one preferred label for each language tag."""
    labels = defaultdict(set)
    for entity, label in _iterate_labels(graph, "prefLabel"):
        labels[entity, label.language].add(label)
    for (entity, _), values in labels.items():
        if len(values) > 1:
            yield Violation(
                entity,
                "It has several values of skos:prefLabel in one language, such as {} and {}. "
                "Keep one, and make the others alternative labels.",
                tuple(sorted(values, key=str)[:2]),
            )


def find_related_ancestors(graph: TripleIndex) -> Iterator[Violation]:
    """S27: skos:related is disjoint with skos:broaderTransitive."""
    related = _build_undirected_graph(graph, *_RELATED)
    if not related:
        return
    hierarchy: nx.DiGraph[Node] = nx.DiGraph()
    hierarchy.add_edges_from((term, parent) for term, _, parent in graph.iterate_triples(*_BROADER))
    hierarchy.add_edges_from(
        (term, parent) for parent, _, term in graph.iterate_triples(*_NARROWER)
    )
    for entity in related:
        if isinstance(entity, str) and entity in hierarchy:
            for ancestor in nx.descendants(hierarchy, entity).intersection(related[entity]):
                yield Violation(
                    entity,
                    "{} is both a related concept and an ancestor of it. "
                    "Remove skos:related, or reject a link between the two.",
                    (ancestor,),
                )


def find_mapping_conflicts(graph: TripleIndex) -> Iterator[Violation]:
    """S46: skos:exactMatch, which is symmetric and transitive, is disjoint with other mappings."""
    components = nx.connected_components(_build_undirected_graph(graph, "skos:exactMatch"))
    component = {node: index for index, nodes in enumerate(components) for node in nodes}
    mappings = graph.iterate_triples("skos:broadMatch", "skos:narrowMatch", "skos:relatedMatch")
    for entity, predicate, target in mappings:
        if entity in component and component[entity] == component.get(target):
            template = f"{{}} is both its skos:exactMatch and its {predicate}. Remove one of them."
            yield Violation(entity, template, (target,))


def _infer_instances(
    graph: TripleIndex,
    types: tuple[str, ...],
    domain_of: tuple[str, ...],
    range_of: tuple[str, ...] = (),
) -> set[str]:
    return graph.get_instances(*types).union(
        *map(graph.get_values_by_subject, domain_of),
        (value for _, _, value in graph.iterate_triples(*range_of) if isinstance(value, str)),
    )


def _iterate_labels(graph: TripleIndex, kind: str) -> Iterator[tuple[str, Literal]]:
    """Yield the plain labels, and those that SKOS-XL labels entail (S55 to S57)."""
    yield from graph.iterate_literals(f"skos:{kind}")
    for entity, _, label in graph.iterate_triples(f"skosxl:{kind}"):
        for value in graph.get_values(label, "skosxl:literalForm"):
            if isinstance(value, Literal):
                yield entity, value


def _build_undirected_graph(graph: TripleIndex, *predicates: str) -> nx.Graph[Node]:
    undirected: nx.Graph[Node] = nx.Graph()
    undirected.add_edges_from(
        (subject, value) for subject, _, value in graph.iterate_triples(*predicates)
    )
    return undirected


SKOS_RULES: dict[str, Rule] = {
    "skos_class_overlap": find_class_overlaps,
    "skos_label_overlap": find_label_overlaps,
    "skos_multiple_preferred_labels": find_multiple_preferred_labels,
    "skos_related_ancestor": find_related_ancestors,
    "skos_mapping_conflict": find_mapping_conflicts,
}
