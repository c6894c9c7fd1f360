"""Derive the two graphs of Kozareva, Hovy and Riloff (2009) from lists of accepted terms."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

from ontobuild.model.harvest import Harvest, HypernymEdge, Iteration, LinkageEdge

_MAX_CATEGORIES_PER_ITERATION = 8


def build_harvest(
    term_lists: Iterable[tuple[str, Sequence[str]]], explored_categories: Iterable[Sequence[str]]
) -> Harvest:
    """Build the linkage graph and the bipartite graph from adjacent list items.

    Args:
        term_lists: For each list in the text, its category and its terms in order.
        explored_categories: For each iteration, the categories searched, best first.

    >>> build_harvest([("cat", ["lion", "tiger"])], []).generated
    (LinkageEdge(anchor='lion', term='tiger', weight=1),)
    """
    hypernym_weights = Counter(
        ((first, second), category)
        for category, terms in term_lists
        for first, second in pairwise(terms)
        if first != second
    )
    linkage_weights: Counter[tuple[str, str]] = Counter()
    for (pair, _), weight in hypernym_weights.items():
        linkage_weights[pair] += weight
    return Harvest(
        tuple(LinkageEdge(*pair, weight) for pair, weight in sorted(linkage_weights.items())),
        tuple(HypernymEdge(*edge, weight) for edge, weight in sorted(hypernym_weights.items())),
        tuple(
            Iteration(number, tuple(categories[:_MAX_CATEGORIES_PER_ITERATION]))
            for number, categories in enumerate(explored_categories, 1)
        ),
    )
