"""The Concept Positioning Test, which orders two concepts by directional hit counts."""

from msgspec import Struct

from ontobuild.learning.anchored_search import build_anchored_query
from ontobuild.sources.protocol import Source


class PositionCounts(Struct, frozen=True):
    """The hit counts of a concept and a root, in both directions."""

    below: int
    """Hits for "roots such as concepts and *"."""
    above: int
    """Hits for "concepts such as roots and *"."""

    def passes_test(self, ratio: float, min_hits: int) -> bool:
        """Return whether `below` is at least `min_hits` and at least `ratio` times `above`.

        >>> [PositionCounts(60, above).passes_test(4, 50) for above in (15, 16)]
        [True, False]
        """
        return self.below >= min_hits and self.below >= ratio * self.above


def count_positions(source: Source, concept: str, root: str) -> PositionCounts | None:
    """Count both orders of two keys. Return None if the request budget is exhausted."""
    below = source.count(build_anchored_query(root, concept))
    above = None if below is None else source.count(build_anchored_query(concept, root))
    return None if below is None or above is None else PositionCounts(below, above)
