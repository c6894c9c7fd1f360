"""The annotations that all export formats share: titles, bases, citations and change notes."""

from collections import defaultdict

from ontobuild.interchange.iris import get_identifier
from ontobuild.model.decisions import Action, Decision
from ontobuild.model.documents import Origin
from ontobuild.model.taxonomy import Evidence, Link, Status, Taxonomy, Term, TextKind

_NOTE_TEMPLATES = {
    Action.ACCEPT_LINK: "A person accepted the link from {term} to {other}.",
    Action.REJECT_LINK: "A person rejected the link from {term} to {other}.",
    Action.REJECT_TERM: "A person rejected the term {term}.",
    Action.RENAME: "A person renamed {term} to {other}.",
    Action.MERGE: "A person merged {term} into {other}.",
    Action.DEFINE: "A person changed the definition of {term}.",
    Action.ADD_SYNONYM: "A person added the synonym {other} to {term}.",
    Action.REMOVE_SYNONYM: "A person removed the synonym {other} from {term}.",
    Action.SET_NAMED: "A person made {term} {kind}.",
}


def get_title(taxonomy: Taxonomy) -> str:
    """Return the stored title, or one that names the root."""
    return taxonomy.metadata.title or f"Taxonomy of {taxonomy.root}"


def get_basis(link: Link) -> str:
    """Return the origin of the link: a "person", an "import", the "text", or "inference"."""
    if link.curated:
        return "person"
    if link.asserted:
        return "import"
    return "inference" if link.inferred else "text"


def get_virtual_root(taxonomy: Taxonomy) -> str | None:
    """Return the root's label if the root only joins several top concepts."""
    return next((term.label for term in taxonomy.terms if term.status is Status.VIRTUAL), None)


def list_exported_terms(taxonomy: Taxonomy) -> list[Term]:
    """Return the terms without a virtual root."""
    return [term for term in taxonomy.terms if term.status is not Status.VIRTUAL]


def list_exported_links(taxonomy: Taxonomy) -> list[Link]:
    """Return the links without those to a virtual root."""
    virtual_root = get_virtual_root(taxonomy)
    return [link for link in taxonomy.links if link.parent != virtual_root]


def format_obsolete_label(label: str) -> str:
    """Return the label of a deprecated class, by the OBO Foundry's convention.

    >>> format_obsolete_label("whale"), format_obsolete_label("obsolete whale")
    ('obsolete whale', 'obsolete whale')
    """
    return label if label.lower().startswith("obsolete") else f"obsolete {label}"


def format_citation(origin: Origin) -> str:
    """Return the title or name of a source, with the page if there is one."""
    return (origin.title or origin.document) + (f", p. {origin.page}" if origin.page else "")


def format_snippet(evidence: Evidence) -> str:
    """Return a sentence with its source in brackets, for tools that list annotations flat."""
    return f"{evidence.sentence} [{format_citation(evidence.origin)}]"


def format_change_note(decision: Decision) -> str:
    """Return the decision as a sentence."""
    kind = "an individual" if decision.named else "a class"
    template = _NOTE_TEMPLATES[decision.action]
    return template.format(term=decision.term, other=decision.other, kind=kind)


def list_proposal_notes(term: Term) -> list[str]:
    """Return a sentence for the concept, and for each of its texts, that the model proposed."""
    parts = [("this concept", term.confidence)] * (term.status is Status.PROPOSED)
    for each in term.proposals:
        text = f" {each.text}" * (each.kind is TextKind.SYNONYM)
        parts.append((f"the {each.kind}{text}", each.confidence))
    return [f"The model proposed {part}, with confidence {value:.2f}." for part, value in parts]


def group_change_notes(taxonomy: Taxonomy) -> dict[str, list[str]]:
    """Return the notes on proposals and decisions by identifier.

    The notes of a merged concept are under its replacement. Those of a removed concept are under
    its own identifier if it is deprecated, and else under "".
    """
    notes: dict[str, dict[str, None]] = defaultdict(dict)
    for term in taxonomy.terms:
        if term.proposals or term.status is Status.PROPOSED:
            notes[get_identifier(term)] = dict.fromkeys(list_proposal_notes(term))
    if not taxonomy.decisions and not notes:
        return {}
    owners = {term.id: term.replaced_by or term.id for term in taxonomy.deprecated}
    owners |= {identifier: identifier for identifier in map(get_identifier, taxonomy.terms)}
    for decision in taxonomy.decisions:
        notes[owners.get(decision.term_id, "")][format_change_note(decision)] = None
    return {identifier: list(term_notes) for identifier, term_notes in notes.items()}
