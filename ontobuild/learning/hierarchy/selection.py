"""Choose a DAG for the expected correctness of everything that it entails."""

from dataclasses import dataclass

import networkx as nx
import numpy as np
from scipy.sparse import csr_array

from ontobuild.learning.arrays import get_cells, get_row, list_cells, replace_data
from ontobuild.learning.config import LearningConfig

_HALF_MARGIN_SIZE = 3
_ERROR_COST = 2
_MIN_WITNESS_COUNT = 2


@dataclass(frozen=True)
class Hierarchy:
    """The result of stage 5, by index of concept. One without parents hangs from the root."""

    parents: list[list[int]]
    ancestors: list[frozenset[int]]


def select_links(probability: csr_array, config: LearningConfig) -> Hierarchy:
    """Give each concept, the general ones first, the parents that add the most correct ancestors.

    A parent brings all of its own ancestors. Each likely one gains and each unlikely one
    costs, so a lion is not put under a cat that is a pet. A category's descendants inherit
    its errors, so its threshold rises with their number. A leaf that would hang from the root
    takes its best parent at a lower threshold.
    """
    size, floor = probability.shape[0], config.min_inherited_probability
    probability = _drop_partial_links(probability, config)
    descendants = np.bincount(
        probability.indices[probability.data >= config.min_link_probability], minlength=size
    )
    margin = config.min_category_probability - config.min_link_probability
    thresholds = config.min_link_probability + margin * descendants / (
        descendants + _HALF_MARGIN_SIZE
    )
    parents: list[list[int]] = [[] for _ in range(size)]
    ancestors: list[frozenset[int]] = [frozenset()] * size
    closure: dict[int, frozenset[int]] = {}
    for concept in _sort_general_first(probability, config.min_fallback_probability):
        row = get_row(probability, concept)
        options = [p for p in row if p in closure and row[p] >= config.min_fallback_probability]
        entailed: frozenset[int] = frozenset()
        while True:
            choice = _choose_parent(row, options, closure, entailed, thresholds[concept], floor)
            if choice is None and not entailed and not descendants[concept]:
                choice = _choose_parent(
                    row, options, closure, entailed, config.min_fallback_probability, floor
                )
            if choice is None:
                break
            parents[concept] = [p for p in parents[concept] if p not in closure[choice]] + [choice]
            entailed |= closure[choice]
        ancestors[concept], closure[concept] = entailed, entailed | {concept}
    return Hierarchy(parents, ancestors)


def _drop_partial_links(probability: csr_array, config: LearningConfig) -> csr_array:
    """Remove a category's links that do not hold for its descendants: only some cats are pets."""
    cells = list_cells(probability)
    below = replace_data(probability, probability.data >= config.min_link_probability).T.tocsr()
    total, count = (get_cells(below @ each, *cells) for each in (probability, probability.sign()))
    is_partial = (count >= _MIN_WITNESS_COUNT) & (total < config.min_inherited_probability * count)
    return replace_data(probability, probability.data * ~is_partial)


def _choose_parent(
    row: dict[int, float],
    options: list[int],
    closure: dict[int, frozenset[int]],
    entailed: frozenset[int],
    threshold: float,
    floor: float,
) -> int | None:
    def get_gain(ancestor: int) -> float:
        # In between, the parent's own link is better evidence than the ancestor's doubtful score.
        probability = row.get(ancestor, 0)
        return max(probability - threshold, 0) + _ERROR_COST * min(probability - floor, 0)

    gains = {
        parent: sum(map(get_gain, closure[parent] - entailed))
        for parent in options
        if parent not in entailed and row[parent] >= threshold
    }
    best = max(gains, key=gains.__getitem__, default=None)
    return best if best is not None and gains[best] >= 0 else None


def _sort_general_first(probability: csr_array, threshold: float) -> list[int]:
    """Order likely parents before their children, and in a cycle the larger concept first."""
    child, parent = list_cells(probability)
    is_likely = (probability.data >= threshold) & (
        probability.data > get_cells(probability, parent, child)
    )
    graph: nx.DiGraph[int] = nx.empty_graph(probability.shape[0], nx.DiGraph)
    graph.add_edges_from(np.c_[parent, child][is_likely].tolist())
    components = nx.condensation(graph)
    descendants = probability.sum(axis=0).tolist()
    return [
        concept
        for component in nx.topological_sort(components)
        for concept in sorted(
            components.nodes[component]["members"], key=lambda c: (-descendants[c], c)
        )
    ]
