"""The interface between the rules and the validator."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ontobuild.interchange.validation.triple_index import Node, TripleIndex


class Violation(NamedTuple):
    """Where a rule fails. It is independent of labels, so it can be compared between graphs."""

    entity: str
    template: str
    """The message, with `{}` for each of `values`."""
    values: tuple[Node, ...] = ()


type Rule = Callable[[TripleIndex], Iterator[Violation]]
