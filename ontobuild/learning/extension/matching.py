"""Find an ontology's concepts in a corpus."""

from collections import defaultdict

import numpy as np

from ontobuild.extraction.inflection import singularize_label
from ontobuild.learning.candidates.graph import TermGraph
from ontobuild.learning.extension.ontology import Ontology
from ontobuild.model.labels import normalize_label
from ontobuild.sources.protocol import Source, get_terminology


def find_attested_names(source: Source, ontology: Ontology) -> dict[int, str]:
    """Return the commonest name, as the corpus writes it, of each concept that the corpus has."""
    keys = set()
    for concept in range(ontology.size):
        for name in ontology.list_names(concept):
            keys.add(normalize_label(name))
            if name.endswith("s"):
                keys.add(normalize_label(singularize_label(name)))
    candidates = get_terminology(source).get_candidates_by_key(keys).values()
    names: dict[int, str] = {}
    for candidate in sorted(candidates, key=lambda each: (-each.count, each.label)):
        if len(concepts := ontology.names.find_concepts(candidate.label)) == 1:
            names.setdefault(concepts[0], candidate.label)
    return names


def match_nodes(graph: TermGraph, ontology: Ontology, nodes: list[int]) -> dict[int, set[int]]:
    """Return the concepts that each representative may be, by those of `nodes` that it has.

    An abbreviation that the text expands is matched by its long form, unless it is a concept's
    preferred label: the ontology may use the same letters for something else.
    """
    matches: defaultdict[int, set[int]] = defaultdict(set)
    for node in nodes:
        key, representative = graph.keys[node], int(graph.representative[node])
        for concept in ontology.names.find_concepts(key):
            if not key.isupper() or representative == node or ontology.labels[concept] == key:
                matches[representative].add(concept)
    return dict(matches)


def merge_matched_nodes(graph: TermGraph, matches: dict[int, set[int]]) -> TermGraph:
    """Merge the nodes that name one concept into the commonest of them."""
    target, node_by_concept = np.arange(graph.size), dict[int, int]()
    for node in sorted(
        matches, key=lambda each: (graph.keys[each].isupper(), -graph.frequency[each])
    ):
        if len(matches[node]) == 1:
            target[node] = node_by_concept.setdefault(min(matches[node]), node)
    return graph.merge_nodes(target)
