"""The graphs that bootstrapping produces. They also contain excluded candidates."""

from msgspec import Struct


class LinkageEdge(Struct, frozen=True):
    """An edge of the linkage graph: a query anchored on `anchor` found `term`, `weight` times."""

    anchor: str
    term: str
    weight: int


class HypernymEdge(Struct, frozen=True):
    """An edge of the bipartite graph: a pair of terms found `hypernym`, `weight` times."""

    pair: tuple[str, str]
    hypernym: str
    weight: int


class Iteration(Struct, frozen=True):
    """One round of bootstrapping. `Term.iteration` says which terms it learned."""

    number: int
    categories: tuple[str, ...]
    """The categories whose members it searched for."""


class Harvest(Struct, frozen=True):
    """Both graphs, sorted and without repeated edges, and the iterations that produced them."""

    generated: tuple[LinkageEdge, ...] = ()
    found: tuple[HypernymEdge, ...] = ()
    iterations: tuple[Iteration, ...] = ()
