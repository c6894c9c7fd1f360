"""Paths along direct links. Written without networkx, whose import alone would slow `explain`."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from operator import attrgetter

from ontobuild.model.taxonomy import Link, Taxonomy

_get_term = attrgetter("term")


def get_outgoing_links(taxonomy: Taxonomy, term: str) -> list[Link]:
    """Return a term's links: direct before implied, each in descending confidence."""
    links = taxonomy.links
    outgoing = links[
        bisect_left(links, term, key=_get_term) : bisect_right(links, term, key=_get_term)
    ]
    return sorted(outgoing, key=lambda link: (not link.direct, -link.confidence))


def find_descendants(pairs: Iterable[tuple[str, str]], top: str) -> set[str]:
    """Return `top` and every term from which a chain of (term, parent) `pairs` leads to it."""
    children = defaultdict(list)
    for term, parent in pairs:
        children[parent].append(term)
    reached = [top]
    for parent in reached:
        reached += children.pop(parent, ())
    return set(reached)


def find_shortest_chain(taxonomy: Taxonomy, term: str, ancestor: str) -> list[Link]:
    """Return the fewest direct links from `term` to `ancestor`; empty if it is no ancestor."""
    reached_by: dict[str, Link] = {}
    queue = [term]
    for label in queue:
        for link in get_outgoing_links(taxonomy, label):
            if link.direct and link.parent not in reached_by:
                reached_by[link.parent] = link
                queue.append(link.parent)
    chain = []
    while ancestor in reached_by:
        chain.append(reached_by.pop(ancestor))
        ancestor = chain[-1].term
    return chain[::-1]


def find_path(taxonomy: Taxonomy, term: str, ancestor: str) -> tuple[str, ...]:
    """Return the labels along `find_shortest_chain`, both ends included."""
    chain = find_shortest_chain(taxonomy, term, ancestor)
    return (term, *(link.parent for link in chain)) if chain else ()


def find_path_to_root(taxonomy: Taxonomy, term: str) -> tuple[str, ...]:
    """Return the labels from `term` to the root, following the most confident direct links."""
    labels = [term]
    while (links := get_outgoing_links(taxonomy, labels[-1])) and links[0].parent not in labels:
        labels.append(links[0].parent)
    return tuple(labels)
