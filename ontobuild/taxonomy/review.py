"""Rank uncertain links for review."""

from collections import defaultdict
from graphlib import TopologicalSorter

from msgspec import Struct

from ontobuild.model.taxonomy import Status, Taxonomy


class ReviewItem(Struct, frozen=True):
    """An uncurated direct link of low confidence."""

    term: str
    parent: str
    confidence: float
    affected: int
    """The number of terms that depend on the link: its term and that term's descendants."""


def build_review_queue(taxonomy: Taxonomy, below: float) -> list[ReviewItem]:
    """Return the links with a confidence under `below`, by expected number of misplaced terms.

    A proposal is listed however confident it is, since it changes what the user has approved.
    """
    is_import = taxonomy.settings.is_import
    proposed = {term.label for term in taxonomy.terms if term.status is Status.PROPOSED}
    links = taxonomy.direct_links
    children = defaultdict(list)
    for link in links:
        children[link.parent].append(link.term)
    descendants: dict[str, set[str]] = {}
    categories = {
        label: filter(children.get, child_labels) for label, child_labels in children.items()
    }
    for label in TopologicalSorter(categories).static_order():
        child_labels = children[label]
        descendants[label] = set(child_labels).union(
            *(descendants.get(child, ()) for child in child_labels)
        )
    items = [
        ReviewItem(link.term, link.parent, link.confidence, 1 + len(descendants.get(link.term, ())))
        for link in links
        if not (link.curated or link.asserted)
        and (
            link.confidence < below
            or (link.confidence < 1 and (is_import or link.term in proposed))
        )
    ]
    return sorted(items, key=lambda item: (item.confidence - 1) * item.affected)
