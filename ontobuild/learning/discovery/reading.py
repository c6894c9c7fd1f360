"""Read a corpus's most prominent terms and what it says of them, with no root to start from."""

from collections.abc import Sequence

import numpy as np

from ontobuild.learning.arrays import Ids
from ontobuild.learning.candidates.graph import TermGraph
from ontobuild.learning.candidates.source_reader import SourceReader
from ontobuild.learning.concepts.synonyms import merge_case_variants
from ontobuild.learning.concepts.variants import merge_variants


def build_merged_graph(reader: SourceReader, given: Sequence[int] = ()) -> TermGraph:
    """Return what has been read, with spelling variants, abbreviations and case variants merged."""
    nodes = np.array(given, dtype=np.intp)
    graph = merge_variants(reader.builder.build_graph(), reader.read_abbreviations(), nodes)
    return graph.merge_nodes(merge_case_variants(graph, np.unique(graph.representative)))


def list_variants(graph: TermGraph, nodes: Ids) -> Ids:
    """Return `nodes`, then the nodes that were merged into them. A source knows each by its key."""
    variants = np.flatnonzero(np.isin(graph.representative, nodes))
    return np.append(nodes, np.setdiff1d(variants, nodes))
