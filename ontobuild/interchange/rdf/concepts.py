"""The rules that describe concepts: their labels, definitions, mappings and parents."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial

from ontobuild.interchange.annotations import (
    format_citation,
    format_obsolete_label,
    group_change_notes,
)
from ontobuild.interchange.import_delta import is_imported
from ontobuild.interchange.rdf.nodes import (
    TRUE,
    IriFactory,
    encode_decimal,
    encode_integer,
    encode_reference,
    encode_string,
    encode_text,
)
from ontobuild.interchange.rdf.provenance import get_attribution
from ontobuild.interchange.rdf.rules import (
    Rules,
    create_constant_rule,
    create_type_rule,
    encode_strings,
)
from ontobuild.interchange.rdf.vocabulary import (
    LANGUAGE,
    QUERY_VOCABULARY,
    Vocabulary,
    encode_name,
)
from ontobuild.model.taxonomy import Family, Link, Role, Taxonomy, Term

_CLASS, _INDIVIDUAL = encode_name("owl:Class"), encode_name("owl:NamedIndividual")
_MATCH_RELATIONS = ("exact", "close", "broad", "narrow", "related")


@dataclass(frozen=True)
class Conventions:
    """The choices in which additions follow an imported file. Properties are prefixed names."""

    synonym: str = "skos:altLabel"
    definition: str = "skos:definition"
    has_narrower: bool = True
    schemes: tuple[str, ...] | None = None
    """The encoded concept schemes of new concepts; None for the taxonomy's own."""
    language: str = LANGUAGE
    languages: Mapping[str, str] = field(default_factory=dict)
    """By identifier, the language of each label that is not in `language`."""

    def get_language(self, identifier: str) -> str:
        return self.languages.get(identifier, self.language)


OBO_CONVENTIONS = Conventions("oboInOwl:hasExactSynonym", "obo:IAO_0000115")


class ConceptRules:
    """The rule tables for the concepts of a taxonomy, of whose links `links` are stated."""

    def __init__(
        self,
        taxonomy: Taxonomy,
        links: Sequence[Link],
        vocabulary: Vocabulary,
        iris: IriFactory,
        conventions: Conventions,
    ) -> None:
        self._taxonomy, self._links, self._iris = taxonomy, links, iris
        self._vocabulary, self._conventions = vocabulary, conventions
        self.schemes = (iris.scheme,) if conventions.schemes is None else conventions.schemes

    def build_description_rules(self) -> Rules[Term]:
        """Return the rules for what the import already states of an imported concept."""
        skos: Rules[Term] = [
            create_type_rule("skos:Concept"),
            ("skos:prefLabel", self._encode_label),
            ("skos:inScheme", create_constant_rule(*self.schemes)),
            ("skos:topConceptOf", lambda term: () if term.label in self._parents else self.schemes),
        ]
        owl: Rules[Term] = [
            ("rdf:type", lambda term: [self.get_owl_type(term)]),
            ("rdfs:label", self._encode_label),
        ]
        learned: Rules[Term] = [
            ("ob:role", lambda term: [f'"{self._roles[term.label].value}"']),
            ("ob:termConfidence", lambda term: [encode_decimal(term.confidence)]),
            ("ob:iteration", lambda term: [encode_integer(term.iteration)]),
        ]
        if self._vocabulary is not QUERY_VOCABULARY and self._taxonomy.imported:
            learned = [(name, partial(_skip_imported, rule)) for name, rule in learned]
        return [
            *self._select(skos, owl),
            # In OWL too, since OBO tools allow one rdfs:label.
            ("skos:prefLabel", partial(self._encode_translations, is_preferred=True)),
            ("skos:altLabel", partial(self._encode_translations, is_preferred=False)),
            (
                "ob:qualifier",
                lambda term: [encode_string(term.qualifier)] if term.qualifier else (),
            ),
            *[(f"skos:{name}Match", partial(_encode_matches, name)) for name in _MATCH_RELATIONS],
            ("oboInOwl:hasDbXref", _encode_cross_references),
            *learned,
            ("ob:facet", lambda term: [encode_string(term.facet)] if term.facet else ()),
            ("ob:attributedTo", get_attribution),
        ]

    def build_extension_rules(self) -> Rules[Term]:
        """Return the rules for what any concept can gain: links, synonyms, a definition, notes."""
        skos: Rules[Term] = [("skos:broader", lambda term: self._parents.get(term.label, ()))]
        if self._conventions.has_narrower:
            skos.append(("skos:narrower", lambda term: self._children.get(term.label, ())))
        owl: Rules[Term] = [
            ("rdf:type", partial(self._get_owl_parents, is_individual=True)),
            ("rdfs:subClassOf", partial(self._get_owl_parents, is_individual=False)),
        ]
        return [
            *self._select(skos, owl),
            (self._conventions.synonym, self._encode_synonyms),
            *self._build_definition_rules(),
            ("ob:impliedParent", lambda term: self._implied_parents.get(term.label, ())),
            ("ob:family", lambda term: self._families.get(term.label, ())),
            ("skos:changeNote", self._encode_notes),
        ]

    def build_deprecated_rules(self) -> Rules[Term]:
        """Return the rules for a deprecated concept, apart from `build_deprecation_rules`."""
        skos: Rules[Term] = [
            create_type_rule("skos:Concept"),
            ("skos:prefLabel", self._encode_label),
            ("skos:inScheme", create_constant_rule(*self.schemes)),
        ]
        owl: Rules[Term] = [
            ("rdf:type", lambda term: [_INDIVIDUAL if term.named else _CLASS]),
            (
                "rdfs:label",
                lambda term: [self.encode_text(term, format_obsolete_label(term.label))],
            ),
        ]
        return [*self._select(skos, owl), *self._build_definition_rules()]

    def build_deprecation_rules(self) -> Rules[Term]:
        """Return the rules that mark a concept as deprecated, and name its replacement."""

        def get_replacement(term: Term) -> list[str]:
            return [self._iris.encode_id(term.replaced_by)] if term.replaced_by else []

        return [
            ("owl:deprecated", create_constant_rule(TRUE)),
            ("dcterms:isReplacedBy", get_replacement),
            *self._select([], [("obo:IAO_0100001", get_replacement)]),
            ("skos:changeNote", lambda term: self._notes.get(term.id, ())),
        ]

    def get_owl_type(self, term: Term) -> str:
        """Return `owl:NamedIndividual` or `owl:Class`."""
        return _INDIVIDUAL if self.is_individual(term.label) else _CLASS

    def is_individual(self, label: str) -> bool:
        return self._roles[label] is Role.INDIVIDUAL

    def list_top_concepts(self, terms: Iterable[Term]) -> list[str]:
        """Return the IRIs of those `terms` that have no parent."""
        return [self._iris.terms[term.label] for term in terms if term.label not in self._parents]

    def encode_text(self, term: Term, text: str) -> str:
        """Return `text` as a literal in the language of the term's label."""
        return encode_text(text, self._conventions.get_language(term.id))

    def _select(self, skos: Rules[Term], owl: Rules[Term]) -> Rules[Term]:
        return [
            *(skos if Vocabulary.SKOS in self._vocabulary else []),
            *(owl if Vocabulary.OWL in self._vocabulary else []),
        ]

    def _build_definition_rules(self) -> Rules[Term]:
        def encode_source(term: Term) -> list[str]:
            origin = term.definition_source
            return [self._iris.encode_source(origin)] if origin and term.definition else []

        def encode_citation(term: Term) -> list[str]:
            origin = term.definition_source
            return [encode_string(format_citation(origin))] if origin and term.definition else []

        return [
            (
                self._conventions.definition,
                lambda term: [self.encode_text(term, term.definition)] if term.definition else (),
            ),
            ("ob:definitionSource", encode_source),
            ("ob:definitionCitation", encode_citation),
        ]

    def _encode_label(self, term: Term) -> list[str]:
        return [self.encode_text(term, term.label)]

    def _encode_synonyms(self, term: Term) -> Iterable[str]:
        if not term.alt_labels:
            return ()
        synonyms = dict.fromkeys(self.encode_text(term, label) for label in term.alt_labels)
        synonyms.pop(self.encode_text(term, term.label), None)
        return synonyms

    def _encode_translations(self, term: Term, *, is_preferred: bool) -> Iterable[str]:
        if not term.translations:
            return ()
        # SKOS allows one preferred label in each language, which is no alternative label.
        preferred = {self._conventions.get_language(term.id): term.label}
        for translation in term.translations:
            if translation.is_preferred:
                preferred.setdefault(translation.language, translation.label)
        literals = dict.fromkeys(
            encode_text(translation.label, translation.language)
            for translation in term.translations
            if (preferred.get(translation.language) == translation.label) == is_preferred
        )
        literals.pop(self.encode_text(term, term.label), None)
        return literals

    def _encode_notes(self, term: Term) -> list[str]:
        notes = self._notes.get(self._iris.identifiers[term.label], [])
        is_own_root = term.label == self._taxonomy.root and not is_imported(term)
        return notes + self._notes.get("", []) if is_own_root else notes

    def _get_owl_parents(self, term: Term, *, is_individual: bool) -> Sequence[str]:
        matches = self.is_individual(term.label) == is_individual
        return self._parents.get(term.label, ()) if matches else ()

    @cached_property
    def _roles(self) -> dict[str, Role]:
        return self._taxonomy.roles()

    @cached_property
    def _notes(self) -> dict[str, list[str]]:
        notes = group_change_notes(self._taxonomy)
        return {identifier: encode_strings(*texts) for identifier, texts in notes.items()}

    @cached_property
    def _families(self) -> dict[str, list[str]]:
        pairs = dict.fromkeys(
            (member, encode_string(format_family_label(family)))
            for family in self._taxonomy.families
            for member in family.members
        )
        return _group_pairs(pairs)

    @cached_property
    def _parents(self) -> dict[str, list[str]]:
        iris = self._iris.terms
        return _group_pairs((link.term, iris[link.parent]) for link in self._links if link.direct)

    @cached_property
    def _children(self) -> dict[str, list[str]]:
        iris = self._iris.terms
        return _group_pairs((link.parent, iris[link.term]) for link in self._links if link.direct)

    @cached_property
    def _implied_parents(self) -> dict[str, list[str]]:
        links = (link for link in self._links if not link.direct)
        return _group_pairs((link.term, self._iris.terms[link.parent]) for link in links)


def format_family_label(family: Family) -> str:
    """Return a label such as "animal by feeding"."""
    return f"{family.parent} by {family.facet}"


def _skip_imported(rule: Callable[[Term], Iterable[str]], term: Term) -> Iterable[str]:
    return () if is_imported(term) else rule(term)


def _encode_matches(relation: str, term: Term) -> Iterable[str]:
    if not term.mappings:
        return ()
    targets = (mapping.target for mapping in term.mappings if mapping.relation == relation)
    return dict.fromkeys(filter(None, map(_encode_match_target, targets)))


def _encode_match_target(target: str) -> str | None:
    """Return an IRI, or None for a compact identifier: a SKOS match cannot have a literal."""
    node = encode_reference(target)
    return node if node.startswith("<") else None


def _encode_cross_references(term: Term) -> Iterable[str]:
    if not term.mappings:
        return ()
    targets = (
        mapping.target
        for mapping in term.mappings
        if mapping.relation == "xref" or not _encode_match_target(mapping.target)
    )
    return encode_strings(*targets)


def _group_pairs(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for key, value in pairs:
        groups[key].append(value)
    return groups
