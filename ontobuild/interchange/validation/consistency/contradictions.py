"""Find each independent contradiction with a justification: the axioms that it follows from.

After a contradiction is found, one link of its justification is set aside and the search goes
on. So a wrong link is reported once, however many descendants it makes unsatisfiable.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from ontobuild.interchange.validation.consistency.axioms import Axiom
from ontobuild.interchange.validation.consistency.hermit import Hermit
from ontobuild.interchange.validation.consistency.justifications import (
    Contradiction,
    compute_justification,
    select_faulty_axiom,
)
from ontobuild.interchange.validation.consistency.modules import prune_hierarchy
from ontobuild.interchange.validation.consistency.stated import find_stated_contradictions
from ontobuild.interchange.validation.triple_index import TripleIndex


def find_contradictions(
    graph: TripleIndex, axioms: Sequence[Axiom], additions: Mapping[Axiom, float], timeout: float
) -> Iterator[Contradiction]:
    """Yield the contradictions. One that holds without `additions` is justified without them.

    Args:
        graph: The graph that the axioms are from.
        axioms: Every logical axiom.
        additions: The axioms that the project added, each with its trust.
        timeout: The limit in seconds for all runs of the reasoner together.

    Raises:
        ReasonerError: The reasoner gave no answer. What was yielded before still holds.
    """
    remaining = dict.fromkeys(axioms)
    for excluded in (additions, {}) if additions else ({},):
        subset = [axiom for axiom in remaining if axiom not in excluded]
        for contradiction in find_stated_contradictions(graph, subset, additions):
            del remaining[contradiction.faulty_axiom]
            yield contradiction
    hermit = Hermit(graph, timeout)
    while True:
        relevant = prune_hierarchy(list(remaining))
        unsatisfiable = hermit.find_unsatisfiable_classes(relevant)
        if unsatisfiable == []:
            return
        for entity in _select_topmost_classes(unsatisfiable, relevant):
            if justification := compute_justification(graph, relevant, additions, entity, hermit):
                faulty_axiom = select_faulty_axiom(justification, additions, entity)
                del remaining[faulty_axiom]
                relevant.remove(faulty_axiom)
                individuals = (each.subject for each in justification if each.is_class_assertion)
                subject = entity or next(individuals, faulty_axiom.subject)
                yield Contradiction(subject, justification, faulty_axiom, entity is None)


def _select_topmost_classes(
    unsatisfiable: list[str] | None, axioms: Sequence[Axiom]
) -> Sequence[str | None]:
    """Return the classes without an unsatisfiable parent, or None alone for an inconsistency."""
    if unsatisfiable is None:
        return [None]
    parents = defaultdict(set)
    for axiom in axioms:
        if axiom.is_link:
            parents[axiom.subject].add(axiom.value)
    classes = set(unsatisfiable)
    topmost = [node for node in unsatisfiable if parents[node].isdisjoint(classes)]
    return topmost or unsatisfiable[:1]
