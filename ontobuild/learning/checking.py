"""Score given pairs with the link stage of a build."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from ontobuild.learning.arrays import Ids, Values, get_cells
from ontobuild.learning.concepts.records import choose_labels
from ontobuild.learning.context import LearningContext
from ontobuild.learning.given_terms import create_concepts, read_given_terms
from ontobuild.learning.hierarchy.evidence import LinkWriter
from ontobuild.learning.links.scoring import score_links
from ontobuild.model.taxonomy import Link


def check_links(context: LearningContext, pairs: Sequence[tuple[str, str]]) -> list[Link]:
    """Return a link for each (term, parent) of singular labels, whether or not it is stated.

    The terms' main parents and children are scored with them, as a build's other concepts are.
    """
    typed = [label for pair in pairs for label in pair]
    graph, given, neighbours = read_given_terms(context, typed, with_neighbours=True)
    nodes = np.union1d(given, neighbours)
    indices = np.searchsorted(nodes, given)
    children, parents = indices[::2], indices[1::2]
    scored = score_links(
        context, create_concepts(context, graph, nodes), np.stack([children, parents])
    )
    labels = [each[0] for each in choose_labels(graph, nodes, np.ones(graph.size))]
    for index, label in zip(indices.tolist(), typed, strict=True):
        labels[index] = label
    writer = LinkWriter(scored, labels)
    links = []
    for child, parent, confidence in zip(
        children.tolist(),
        parents.tolist(),
        _score_with_chains(scored.probability, children, parents),
        strict=True,
    ):
        if child == parent:
            links.append(
                Link(labels[child], labels[parent], 0, inferred="nothing is a kind of itself")
            )
            continue
        quotes = list(writer.collect_evidence(child).get(int(nodes[parent]), {}).values())
        reason = "" if quotes else writer.explain_inference(child, parent)
        links.append(writer.create_link(child, labels[parent], confidence, quotes, reason))
    return links


def _score_with_chains(probability: csr_array, children: Ids, parents: Ids) -> Values:
    """Return each pair's probability, or that of its best chain of two links if higher."""
    chains = probability[children].multiply(probability.T.tocsr()[parents])
    best_chain: Values = chains.max(axis=1).toarray().ravel()
    return np.maximum(get_cells(probability, children, parents), best_chain)
