"""The axioms that a contradiction follows from, and the one of them to blame."""

from collections.abc import Mapping, Sequence
from itertools import compress
from typing import NamedTuple

from ontobuild.interchange.validation.consistency.axioms import Axiom
from ontobuild.interchange.validation.consistency.hermit import Hermit
from ontobuild.interchange.validation.consistency.modules import extract_module
from ontobuild.interchange.validation.triple_index import TripleIndex

_PROBES_PER_RUN = 24
_MAX_LEAVE_ONE_OUT_COUNT = 150


class Contradiction(NamedTuple):
    """An unsatisfiable class or an impossible individual, and why."""

    entity: str
    justification: list[Axiom]
    faulty_axiom: Axiom
    """The axiom of the justification that is the least trusted."""
    is_inconsistency: bool
    """The axioms have no model at all. Otherwise, `entity` is a class that has no instance."""


def select_faulty_axiom(
    justification: Sequence[Axiom], additions: Mapping[Axiom, float], entity: str | None
) -> Axiom:
    """Prefer the least trusted addition, then a link, since others may break the same axiom."""
    return min(
        justification,
        key=lambda axiom: (
            additions.get(axiom, float("inf")),
            not axiom.is_link,
            axiom.subject != entity,
        ),
    )


def compute_justification(
    graph: TripleIndex,
    axioms: Sequence[Axiom],
    additions: Mapping[Axiom, float],
    entity: str | None,
    hermit: Hermit,
) -> list[Axiom]:
    """Return a minimal set of axioms under which `entity` has no instance; empty if it can.

    The last axiom of the shortest inconsistent prefix is necessary, and those after it are not.
    Additions come last, so they are used only if the imported axioms do not suffice.
    """
    premise = [Axiom("instance", "rdf:type", entity)] if entity else []
    module = extract_module(graph, axioms, [entity] if entity else [])
    candidates = sorted(module, key=additions.__contains__)
    necessary: list[Axiom] = []
    if entity and len(candidates) <= _MAX_LEAVE_ONE_OUT_COUNT:
        # One run finds the axioms that every justification has, which usually are all of one.
        subsets = [[other for other in candidates if other != axiom] for axiom in candidates]
        is_satisfiable, *is_necessary = hermit.check_satisfiability(entity, [candidates, *subsets])
        if is_satisfiable:
            return []
        necessary += compress(candidates, is_necessary)
        candidates = [axiom for axiom in candidates if axiom not in necessary]
    while length := _find_inconsistent_prefix([*premise, *necessary], candidates, hermit):
        necessary.append(candidates[length - 1])
        del candidates[length - 1 :]
    return necessary


def _find_inconsistent_prefix(
    background: list[Axiom], candidates: list[Axiom], hermit: Hermit
) -> int | None:
    """Return the fewest leading candidates that are inconsistent with `background`, if any are."""
    low, high = 0, len(candidates) + 1  # the answer is in [low, high]; the initial high means none
    while low < high:
        lengths = range(low, high, -(-(high - low) // _PROBES_PER_RUN))
        count = hermit.count_consistent_sets([background + candidates[:n] for n in lengths])
        low = lengths[count - 1] + 1 if count else low
        high = lengths[count] if count < len(lengths) else high
    return high if high <= len(candidates) else None
