"""Trace contradictions to the links of the project, and say how to resolve each."""

import shlex
from collections import Counter

from ontobuild.interchange.validation.consistency.axioms import (
    Axiom,
    allows_contradiction,
    extract_axioms,
)
from ontobuild.interchange.validation.consistency.contradictions import find_contradictions
from ontobuild.interchange.validation.consistency.hermit import ReasonerError
from ontobuild.interchange.validation.consistency.justifications import Contradiction
from ontobuild.interchange.validation.findings import Finding, Severity
from ontobuild.interchange.validation.graphs import ProjectGraphs
from ontobuild.interchange.validation.triple_index import expand_node, is_iri
from ontobuild.model.decisions import Action
from ontobuild.model.taxonomy import Link

_NEGATIONS = ("Disjoint", "(not ", "owl:Nothing")


def check_consistency(graphs: ProjectGraphs, timeout: float) -> tuple[list[Finding], str]:
    """Return the findings, and the value of `ValidationReport.consistency`."""
    if not allows_contradiction(graphs.export):
        return [], "trivial"
    axioms = list(dict.fromkeys(extract_axioms(graphs.export) + graphs.list_implied_links()))
    additions = _Additions(graphs, axioms)
    findings = []
    try:
        for contradiction in find_contradictions(graphs.export, axioms, additions.trust, timeout):
            findings.append(additions.create_finding(contradiction))
    except ReasonerError as error:
        message = f"Consistency was not fully checked. {error}"
        return [*findings, Finding(Severity.ERROR, "reasoner_failed", "", "", message)], "unknown"
    return findings, "checked"


class _Additions:
    """The links in the export that the imported file does not state."""

    def __init__(self, graphs: ProjectGraphs, axioms: list[Axiom]) -> None:
        taxonomy = graphs.taxonomy
        self._renderer = renderer = graphs.renderer
        links = {(link.term, link.parent): link for link in taxonomy.links}
        self._links: dict[Axiom, Link] = {}
        for axiom in axioms:
            if axiom.is_link and axiom.value not in graphs.source.get_values(*axiom[:2]):
                labels = renderer.get_label(axiom.subject), renderer.get_label(str(axiom.value))
                if labels in links:
                    self._links[axiom] = links[labels]
        self._parent_counts = Counter(link.term for link in taxonomy.links)
        labels_by_id = {term.id: term.label for term in taxonomy.terms}
        self._decision_numbers = {
            (labels_by_id.get(decision.term_id), labels_by_id.get(decision.other_id)): number
            for number, decision in enumerate(taxonomy.decisions, 1)
            if decision.action is Action.ACCEPT_LINK
        }
        self.trust = {axiom: self._compute_trust(link) for axiom, link in self._links.items()}

    def create_finding(self, contradiction: Contradiction) -> Finding:
        entity, justification, faulty_axiom, is_inconsistency = contradiction
        renderer = self._renderer
        added = sorted(filter(self._links.__contains__, justification), key=self.trust.__getitem__)
        axioms = [renderer.render_axiom(each) for each in justification if each not in self._links]
        axioms.sort(key=lambda text: not any(word in text for word in _NEGATIONS))
        if is_inconsistency:
            rule, effect = "inconsistent_ontology", "the ontology is inconsistent"
        else:
            rule, effect = "unsatisfiable_class", f"{renderer.render_node(entity)} is unsatisfiable"
        premises = f"axiom {axioms[0]}" + (f", given {'; '.join(axioms[1:])}" if axioms[1:] else "")
        links = [self._links[axiom] for axiom in added]
        if links:
            others = "".join(f", together with {self._describe_link(link)}" for link in links[1:])
            message = (
                f"The link {self._describe_link(links[0])}{others}{',' if others else ''} breaks "
                f"the imported {premises}: {effect}. "
                f"{self._describe_remedy(self._links[faulty_axiom])}"
            )
        else:
            message = f"By the imported {premises}, {effect}. Correct the file and import it again."
        return Finding(
            Severity.ERROR,
            rule,
            renderer.get_label(entity) if is_iri(entity) else "",
            expand_node(entity) if is_iri(entity) else "",
            message,
            imported=not links,
            links=tuple((link.term, link.parent) for link in links),
            axioms=tuple(axioms),
        )

    def _compute_trust(self, link: Link) -> float:
        """A learned link ranks by confidence, below any decision; a later decision ranks lower."""
        if link.curated or link.asserted:
            return 2 + 1 / (1 + self._decision_numbers.get((link.term, link.parent), 0))
        return link.confidence

    def _describe_link(self, link: Link) -> str:
        if number := self._decision_numbers.get((link.term, link.parent)):
            origin = f"decision {number}"
        elif link.curated or link.asserted:
            origin = "from a decision"
        else:
            origin = f"learned, confidence {link.confidence:.2f}"
        return f'"{link.term}" > "{link.parent}" ({origin})'

    def _describe_remedy(self, link: Link) -> str:
        command = f"`ontobuild reject {shlex.join((link.term, link.parent))}`"
        if self._parent_counts[link.term] == 1:
            return f'Give "{link.term}" another parent with `ontobuild add`, then run {command}.'
        return f"Remove the link with {command}."
