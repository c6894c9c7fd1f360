"""Read what a source says about terms that the user names, and make concepts of them."""

from collections.abc import Sequence

import numpy as np

from ontobuild.learning.arrays import Ids, keep_row_maxima, select_top
from ontobuild.learning.candidates.graph import TermGraph
from ontobuild.learning.candidates.source_reader import SourceReader
from ontobuild.learning.concepts.definitions import choose_definitions, embed_nodes
from ontobuild.learning.concepts.records import Concepts
from ontobuild.learning.concepts.variants import merge_variants
from ontobuild.learning.context import LearningContext
from ontobuild.learning.wording import list_stems

_PARENTS_PER_TERM = 4
_CHILDREN_PER_TERM = 30


def read_given_terms(
    context: LearningContext, labels: Sequence[str], *, with_neighbours: bool = False
) -> tuple[TermGraph, Ids, Ids]:
    """Read the parents and children of each label.

    Returns:
        The graph, the node of each label, and `with_neighbours` the nodes of the labels' main
        parents and children, whose own parents have then been read too.
    """
    reader = SourceReader(context, labels)
    given = np.array([reader.builder.add_label(label) for label in labels], dtype=np.intp)
    if not (is_complete := reader.read_all_mentions()):
        graph = reader.builder.build_graph()
        reader.read_parents(graph, given, 1 / 2)
        reader.read_children(graph, given, 1)
    graph = reader.builder.build_graph()
    neighbours = _select_neighbours(
        graph, np.unique(given), context.config.pool_size * with_neighbours
    )
    if not is_complete:
        reader.read_parents(graph, neighbours)
    reader.read_terminology(graph, np.append(given, neighbours))
    graph = merge_variants(reader.builder.build_graph(), reader.read_abbreviations(), given)
    return graph, given, np.setdiff1d(graph.representative[neighbours], given)


def create_concepts(
    context: LearningContext, graph: TermGraph, nodes: Ids, root: str = ""
) -> Concepts:
    """Return the nodes as concepts, each with the definition that puts it under another of them."""
    membership = np.zeros(graph.size)
    membership[nodes] = 1
    definitions = choose_definitions(graph, nodes, membership)
    vectors = embed_nodes(context, graph, nodes, definitions, membership[nodes])
    return Concepts(graph, nodes, definitions, vectors, frozenset(list_stems(root)[-1:]))


def _select_neighbours(graph: TermGraph, nodes: Ids, count: int) -> Ids:
    parents = keep_row_maxima(graph.implied[nodes], _PARENTS_PER_TERM).sum(axis=0)
    children = keep_row_maxima(graph.implied[:, nodes].T.tocsr(), _CHILDREN_PER_TERM).sum(axis=0)
    weights = 2 * parents + children
    return select_top(weights, count, weights > 0)
