"""Generate the triples of a taxonomy's records, for every RDF syntax and for SPARQL."""

from collections.abc import Container, Iterable, Iterator, Mapping

from msgspec.structs import asdict

from ontobuild.interchange.annotations import get_title, list_exported_links, list_exported_terms
from ontobuild.interchange.import_delta import Additions
from ontobuild.interchange.rdf.concepts import ConceptRules, Conventions, format_family_label
from ontobuild.interchange.rdf.nodes import (
    IriFactory,
    Triple,
    encode_reference,
    encode_string,
    encode_text,
)
from ontobuild.interchange.rdf.provenance import (
    build_annotation_rules,
    build_decision_rules,
    build_quotation_rules,
    iterate_quotations,
)
from ontobuild.interchange.rdf.rules import (
    Rules,
    add_prov_rules,
    apply_rules,
    create_constant_rule,
    create_type_rule,
    encode_strings,
)
from ontobuild.interchange.rdf.vocabulary import (
    DECLARATIONS,
    METADATA_PROPERTIES,
    QUERY_VOCABULARY,
    SKOS_CLASSES,
    Vocabulary,
    encode_name,
)
from ontobuild.model.taxonomy import Family, Link, Taxonomy, Term

_TYPE, _SUBCLASS = encode_name("rdf:type"), encode_name("rdfs:subClassOf")
_BROADER, _IMPLIED_PARENT = encode_name("skos:broader"), encode_name("ob:impliedParent")


class TripleGenerator:
    """The triples of a taxonomy, always in the same order.

    Args:
        taxonomy: The records to describe.
        vocabulary: The vocabulary of an export, or `QUERY_VOCABULARY`.
        conventions: The properties and languages to use; by default, those of a learned taxonomy.
        additions: Describe only these, not the whole taxonomy.
        properties: Yield only the triples whose predicate IRI is in here.
    """

    def __init__(
        self,
        taxonomy: Taxonomy,
        vocabulary: Vocabulary,
        conventions: Conventions | None = None,
        additions: Additions | None = None,
        properties: Container[str] | None = None,
    ) -> None:
        self._taxonomy, self._vocabulary, self._properties = taxonomy, vocabulary, properties
        self._content = additions or Additions(
            list_exported_terms(taxonomy), [*taxonomy.deprecated], list_exported_links(taxonomy), []
        )
        self.iris = IriFactory(taxonomy)
        self.concepts = ConceptRules(
            taxonomy, self._content.links, vocabulary, self.iris, conventions or Conventions()
        )

    def generate_triples(self) -> Iterator[Triple]:
        """Yield a whole document, apart from its declarations."""
        iris, decisions = self.iris, self._taxonomy.decisions
        numbers = {iris.encode_decision(number): number for number in range(1, len(decisions) + 1)}
        yield from self.generate_header(iris.ontology)
        yield from self.apply([("ob:decision", lambda _: numbers)], [(iris.ontology, None)])
        if Vocabulary.SKOS in self._vocabulary:
            yield from self._generate_scheme()
        yield from self.generate_content()
        yield from self.apply(build_decision_rules(), zip(numbers, decisions, strict=True))
        if self._vocabulary is Vocabulary.OWL:
            labels: Rules[int] = [("rdfs:label", lambda number: [f'"Decision {number}"'])]
            yield from self.apply(labels, numbers.items())

    def generate_header(self, ontology: str, title: str = "") -> Iterator[Triple]:
        """Yield the description of the `owl:Ontology`, with `title` in place of the stored one."""
        title = title or get_title(self._taxonomy)
        rules: Rules[None] = [
            create_type_rule("owl:Ontology"),
            ("rdfs:label", create_constant_rule(encode_text(title))),
            *build_metadata_rules(asdict(self._taxonomy.metadata) | {"title": title}),
            ("dcterms:source", lambda _: encode_strings(*self._taxonomy.settings.sources)),
        ]
        return self.apply(rules, [(ontology, None)])

    def generate_content(self) -> Iterator[Triple]:
        """Yield the concepts, families, links and quotations."""
        iris, concepts, content = self.iris, self.concepts, self._content
        extension_rules = concepts.build_extension_rules()
        term_rules = concepts.build_description_rules() + extension_rules
        yield from self.apply(term_rules, self.pair_with_iris(content.terms))
        yield from self.apply(extension_rules, self.pair_with_iris(content.extended_terms))
        yield from self.apply(
            concepts.build_deprecated_rules() + concepts.build_deprecation_rules(),
            ((iris.encode_id(term.id), term) for term in content.deprecated),
        )
        if Vocabulary.SKOS in self._vocabulary:
            families = ((iris.encode_family(family), family) for family in self._taxonomy.families)
            yield from self.apply(self._build_family_rules(), families)
        links = content.links
        if self._vocabulary is not QUERY_VOCABULARY:  # an imported link has nothing to annotate
            links = [link for link in links if not link.asserted or link.evidence or link.curated]
        axioms = ((iris.encode_axiom(link), link) for link in links)
        yield from self.apply(self._build_link_rules(), axioms)
        quotation_rules = build_quotation_rules(iris, labelled=self._vocabulary is Vocabulary.OWL)
        yield from self.apply(quotation_rules, iterate_quotations(links, iris))

    def generate_declarations(self, used: Container[str]) -> Iterator[Triple]:
        """Yield the type, label and meaning of the properties and classes encoded in `used`."""
        for name, declaration in (DECLARATIONS | SKOS_CLASSES).items():
            if encode_name(name) not in used:
                continue
            rules: Rules[None] = [create_type_rule(declaration.type)]
            if declaration.label not in self.iris.terms:  # ROBOT forbids a shared label
                rules += [
                    ("rdfs:label", create_constant_rule(encode_text(declaration.label))),
                    ("rdfs:comment", create_constant_rule(encode_string(declaration.comment))),
                ]
            yield from self.apply(rules, [(encode_name(name), None)])

    def apply[Record](
        self, rules: Rules[Record], records: Iterable[tuple[str, Record]]
    ) -> Iterator[Triple]:
        """Yield the triples that `rules` give for pairs of a subject and a record."""
        if self._vocabulary is QUERY_VOCABULARY:
            rules = add_prov_rules(rules)
        return apply_rules(rules, records, self._properties)

    def pair_with_iris(self, terms: Iterable[Term]) -> Iterator[tuple[str, Term]]:
        """Yield each term with its encoded IRI."""
        return ((self.iris.terms[term.label], term) for term in terms)

    def _generate_scheme(self) -> Iterator[Triple]:
        title = get_title(self._taxonomy)
        rules: Rules[None] = [
            create_type_rule("skos:ConceptScheme"),
            ("rdfs:label", create_constant_rule(encode_text(title))),
            *build_metadata_rules(asdict(self._taxonomy.metadata) | {"title": title}),
            ("skos:hasTopConcept", lambda _: self.concepts.list_top_concepts(self._content.terms)),
        ]
        return self.apply(rules, [(self.iris.scheme, None)])

    def _build_family_rules(self) -> Rules[Family]:
        return [
            create_type_rule("skos:Collection"),
            ("skos:prefLabel", lambda family: [encode_text(format_family_label(family))]),
            ("skos:inScheme", create_constant_rule(*self.concepts.schemes)),
            ("skos:member", lambda family: [self.iris.terms[label] for label in family.members]),
            ("ob:facet", lambda family: encode_strings(family.facet)),
        ]

    def _build_link_rules(self) -> Rules[Link]:
        iris, is_individual = self.iris, self.concepts.is_individual
        skos = [_BROADER] if Vocabulary.SKOS in self._vocabulary else []
        has_owl = Vocabulary.OWL in self._vocabulary

        def list_properties(link: Link) -> list[str]:
            if not link.direct:
                return [_IMPLIED_PARENT]
            return [*skos, _TYPE if is_individual(link.term) else _SUBCLASS] if has_owl else skos

        return [
            create_type_rule("owl:Axiom"),
            ("owl:annotatedSource", lambda link: [iris.terms[link.term]]),
            ("owl:annotatedProperty", list_properties),
            ("owl:annotatedTarget", lambda link: [iris.terms[link.parent]]),
            *build_annotation_rules(iris),
        ]


def build_metadata_rules(values: Mapping[str, str]) -> Rules[None]:
    """Return the rules for `values`, which are by field of `Metadata`."""
    encoders = {"title": encode_text, "description": encode_text, "version": encode_string}
    return [
        (name, create_constant_rule(encoders.get(field, encode_reference)(values[field])))
        for field, name in METADATA_PROPERTIES.items()
        if values.get(field)
    ]
