"""What a project has added to the ontology that it imported, and what it has changed there.

Edits follow from the decisions, and additions from what the imported file does not state. So
whatever the reader ignored or normalised is never mistaken for a change.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from msgspec.structs import asdict, replace

from ontobuild.interchange.annotations import (
    group_change_notes,
    list_exported_links,
    list_exported_terms,
)
from ontobuild.interchange.iris import get_identifier
from ontobuild.model.blocks import iterate_blocks
from ontobuild.model.decisions import Action
from ontobuild.model.identifiers import is_absolute
from ontobuild.model.publication import ImportedSource, Metadata
from ontobuild.model.taxonomy import Link, Status, Taxonomy, Term


def iterate_source_lines(source: ImportedSource) -> Iterator[str]:
    """Yield the lines of the imported file without their ends, decompressing as it goes."""
    for block in iterate_blocks(source.content):
        yield from block.decode().removesuffix("\n").split("\n")


def collapse_whitespace(text: str) -> str:
    """Return the form in which texts of the file and of the taxonomy are compared."""
    return " ".join(text.split())


def is_imported(term: Term) -> bool:
    """Return whether the concept came from the imported file."""
    return term.status is Status.IMPORTED or is_absolute(term.id)


@dataclass
class SourceFacts:
    """What the imported file states, by concept identifier."""

    languages: dict[tuple[str, str], str] = field(default_factory=dict)
    """The language tag of each (identifier, text) whose text the taxonomy knows."""
    links: set[tuple[str, str]] = field(default_factory=set)
    deprecated: set[str] = field(default_factory=set)
    individuals: set[str] = field(default_factory=set)
    metadata: Metadata = field(default_factory=Metadata)

    @classmethod
    def assume_stated(cls, taxonomy: Taxonomy) -> SourceFacts:
        """Return facts with each text of a concept that neither the corpus nor a decision gave."""
        decided = {(decision.term_id, decision.other) for decision in taxonomy.decisions}
        decided |= {(term.id, each.text) for term in taxonomy.terms for each in term.proposals}
        pairs = (
            (term.id, text)
            for term in taxonomy.terms
            for text in (*term.alt_labels, "" if term.definition_source else term.definition)
        )
        return cls({(key, collapse_whitespace(text)): "" for key, text in set(pairs) - decided})

    def find_label(self, identifier: str, label: str) -> str | None:
        """Return `label` as the file has it, which may be without its qualifier."""
        forms = _list_label_forms(label)
        return next((form for form in forms if (identifier, form) in self.languages), None)


def collect_known_texts(taxonomy: Taxonomy) -> set[str]:
    """Return the texts that a scan of the imported file must look for."""
    texts = {collapse_whitespace(decision.other) for decision in taxonomy.decisions}
    for decision in taxonomy.decisions:
        texts.update(_list_label_forms(decision.term))
    for term in (*taxonomy.terms, *taxonomy.deprecated):
        texts.update(_list_label_forms(term.label))
        texts.update(map(collapse_whitespace, (term.definition, *term.alt_labels)))
    return texts


def _list_label_forms(label: str) -> list[str]:
    """Return the label, then each prefix of it that a qualifier may follow."""
    parts = collapse_whitespace(label).split(" (")
    return [" (".join(parts[:count]) for count in range(len(parts), 0, -1)]


@dataclass
class Additions:
    """Statements that the imported file lacks."""

    terms: list[Term]
    deprecated: list[Term]
    """Deprecated concepts that were not imported."""
    links: list[Link]
    extended_terms: list[Term]
    """Imported concepts that gain statements, with only their new synonyms and definition."""


@dataclass
class Edits:
    """Changes to statements of the imported file, by concept identifier."""

    labels: dict[str, tuple[str | None, str]] = field(default_factory=dict)
    """The label in the file, if it has one, and the new label."""
    definitions: dict[str, str] = field(default_factory=dict)
    """The one definition that a redefined concept may keep."""
    removed_synonyms: set[tuple[str, str]] = field(default_factory=set)
    removed_links: set[tuple[str, str]] = field(default_factory=set)
    deprecated: dict[str, Term] = field(default_factory=dict)
    is_individual: dict[str, bool] = field(default_factory=dict)
    """The classes that became individuals, and the reverse."""
    attached: set[str] = field(default_factory=set)
    """The concepts that gained a parent, and so are not top concepts."""
    metadata: dict[str, str] = field(default_factory=dict)

    @property
    def concepts(self) -> set[str]:
        """The identifiers of the concepts whose statements change."""
        pairs = (*self.removed_synonyms, *self.removed_links)
        singles = (self.labels, self.definitions, self.deprecated, self.is_individual)
        return {identifier for identifier, _ in pairs}.union(*singles)


def compute_delta(taxonomy: Taxonomy, facts: SourceFacts) -> tuple[Additions, Edits]:
    """Compare an imported taxonomy with the `facts` of its file."""
    terms = {get_identifier(term): term for term in list_exported_terms(taxonomy)}
    identifiers = {term.label: identifier for identifier, term in terms.items()}
    links = {
        (identifiers[link.term], identifiers[link.parent]): link
        for link in list_exported_links(taxonomy)
    }
    edits, added_synonyms = _collect_edits(taxonomy, terms, facts)
    edits.removed_links -= links.keys()
    replacements = {term.replaced_by for term in edits.deprecated.values()}
    new_links = {
        ends: link
        for ends, link in links.items()
        # A merge moves asserted links to the replacement.
        if ends not in facts.links and not (link.asserted and replacements.isdisjoint(ends))
    }
    edits.attached = {child for child, _ in new_links}
    for _, parent in new_links:
        if parent in facts.individuals:
            edits.is_individual[parent] = False
    changed = set(group_change_notes(taxonomy)).union(*new_links)
    extended_terms = []
    for identifier, term in terms.items():
        if is_imported(term):
            extension = _select_new_texts(term, facts, added_synonyms)
            if identifier in changed or extension.alt_labels or extension.definition:
                extended_terms.append(extension)
    additions = Additions(
        [term for term in terms.values() if not is_imported(term)],
        [term for term in taxonomy.deprecated if not is_absolute(term.id)],
        list(new_links.values()),
        extended_terms,
    )
    return additions, edits


def _collect_edits(
    taxonomy: Taxonomy, terms: dict[str, Term], facts: SourceFacts
) -> tuple[Edits, set[tuple[str, str]]]:
    """Return the edits, and the synonyms to add even if the file has their text in another role."""
    edits = Edits()
    edits.deprecated = {
        term.id: term
        for term in taxonomy.deprecated
        if is_absolute(term.id) and term.id not in facts.deprecated
    }
    edits.metadata = {
        name: value
        for name, value in asdict(taxonomy.metadata).items()
        if name != "base_iri" and value != getattr(facts.metadata, name)
    }
    added_synonyms: set[tuple[str, str]] = set()
    for decision in taxonomy.decisions:
        identifier, term = decision.term_id, terms.get(decision.term_id)
        if term is None or not is_imported(term):
            continue
        synonym = identifier, collapse_whitespace(decision.other)
        match decision.action:
            case Action.REJECT_LINK:
                edits.removed_links.add((identifier, decision.other_id))
            case Action.RENAME if identifier not in edits.labels:
                old_label = facts.find_label(identifier, decision.term)
                edits.labels[identifier] = old_label, term.label
                edits.removed_synonyms.add((identifier, term.label))
                added_synonyms.add((identifier, old_label or ""))
            case Action.DEFINE:
                edits.definitions[identifier] = collapse_whitespace(term.definition)
            case Action.ADD_SYNONYM if synonym in edits.removed_synonyms:
                edits.removed_synonyms.remove(synonym)
            case Action.ADD_SYNONYM:
                added_synonyms.add(synonym)
            case Action.REMOVE_SYNONYM:
                edits.removed_synonyms.add(synonym)
            case Action.SET_NAMED if term.named != (identifier in facts.individuals):
                edits.is_individual[identifier] = term.named
    return edits, added_synonyms


def _select_new_texts(term: Term, facts: SourceFacts, added_synonyms: set[tuple[str, str]]) -> Term:
    def is_new(text: str) -> bool:
        key = term.id, collapse_whitespace(text)
        return key in added_synonyms or key not in facts.languages

    if not (term.alt_labels or term.definition):
        return term
    term = replace(term, alt_labels=tuple(filter(is_new, term.alt_labels)))
    return term if is_new(term.definition) else replace(term, definition="", definition_source=None)
