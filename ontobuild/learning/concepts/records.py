"""The concepts of one taxonomy, with their labels."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ontobuild.learning.arrays import Ids, Values, build_sparse
from ontobuild.learning.candidates.graph import TermGraph
from ontobuild.learning.vectors import TermVectors
from ontobuild.model.labels import normalize_label
from ontobuild.model.terminology import Definition


@dataclass(frozen=True)
class Concepts:
    """The concepts to link, the root excluded. Later stages refer to them by index in `nodes`."""

    graph: TermGraph
    nodes: Ids
    definitions: Mapping[int, Definition]
    """By node."""
    vectors: TermVectors | None
    generic_stems: frozenset[str] = frozenset()
    """The stems of the root's labels, which tell no category from another."""

    def build_link_matrix(self, links: Collection[tuple[str, str]]) -> csr_array:
        """Return a 1 for each (term key, parent key) of `links`, by index of concept."""
        ends = self.graph.find_nodes([key for link in links for key in link])
        by_node = build_sparse(ends[::2], ends[1::2], np.ones(len(links)), self.graph.size)
        return csr_array(by_node[self.nodes][:, self.nodes].sign())


def choose_labels(graph: TermGraph, nodes: Ids, membership: Values) -> list[Sequence[str]]:
    """Return each node's labels, the preferred one first, each in its usual spelling.

    A statement under a member counts most, so that a bird is "turkey" and a country "Turkey".
    """
    is_selected = np.zeros(graph.size, dtype=bool)
    is_selected[nodes] = True
    is_selected = is_selected[graph.representative]
    votes: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for label, node in graph.spellings.items():
        if is_selected[node]:
            candidate = graph.candidates.get(node)
            count = candidate.count if candidate and candidate.label == label else 0
            votes[node][label] = 1 + int(3 * np.log1p(count))
    rows = graph.statements
    is_relevant = is_selected[rows.term] & (graph.inherit_maximum(membership)[rows.parent] > 0.5)
    for mention, position in zip(
        rows.mention[is_relevant].tolist(), rows.position[is_relevant].tolist(), strict=True
    ):
        label = graph.mentions[mention].terms[position].label
        votes[graph.spellings[label]][label] += 4
    labels: dict[int, dict[str, str]] = {node: {} for node in nodes.tolist()}
    variants = np.flatnonzero(is_selected & (graph.representative != np.arange(graph.size)))
    for node in [*nodes.tolist(), *variants.tolist()]:
        label = max(votes[node], key=votes[node].__getitem__, default=graph.keys[node])
        if (
            label.endswith("s")
            and graph.keys[graph.head[node]] == label.rpartition(" ")[2][:-1].lower()
        ):
            label = label[:-1]  # "static Pods", which the extractor took for a name
        # A plural is no other name of the concept.
        labels[graph.representative[node]].setdefault(
            normalize_label(label).removesuffix("s"), label
        )
    return [tuple(each.values()) for each in labels.values()]
