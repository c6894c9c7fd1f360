"""The provenance triples: each link's confidence and sentences, and the curation decisions."""

from collections.abc import Iterable, Iterator

from ontobuild.interchange.annotations import format_change_note, format_snippet, get_basis
from ontobuild.interchange.rdf.nodes import (
    IriFactory,
    encode_decimal,
    encode_integer,
    encode_string,
    encode_typed,
)
from ontobuild.interchange.rdf.rules import Rules, create_constant_rule, encode_strings
from ontobuild.interchange.rdf.vocabulary import encode_name, expand_name
from ontobuild.model.decisions import Decision
from ontobuild.model.taxonomy import Evidence, Link, Term

EVIDENCE_PROPERTIES = frozenset(
    expand_name(name).value
    for name in (
        *("ob:snippet", "ob:pattern", "ob:passage", "ob:derivedFrom", "prov:wasDerivedFrom"),
        *("ob:sentence", "prov:value", "ob:quotedFrom", "prov:wasQuotedFrom"),
        *("dcterms:title", "ob:page"),
    )
)
"""The properties that cannot be made from a taxonomy loaded without its evidence."""

_PERSON = encode_name("ob:person")


def build_annotation_rules(iris: IriFactory) -> Rules[Link]:
    """Return the rules for the annotations of a link's `owl:Axiom`."""
    return [
        ("ob:confidence", lambda link: [encode_decimal(link.confidence)]),
        ("ob:weight", lambda link: [encode_integer(link.weight)]),
        ("ob:basis", lambda link: [f'"{get_basis(link)}"']),
        (
            "ob:inferred",
            lambda link: (
                [encode_string(link.inferred)] if link.inferred and not link.curated else ()
            ),
        ),
        ("ob:attributedTo", get_attribution),
        ("ob:pattern", lambda link: encode_strings(*[quote.pattern for quote in link.evidence])),
        ("ob:snippet", lambda link: encode_strings(*map(format_snippet, link.evidence))),
        (
            "ob:passage",
            lambda link: [encode_string(format_snippet(link.passage))] if link.passage else (),
        ),
        (
            "ob:derivedFrom",
            lambda link: dict.fromkeys(map(iris.encode_quotation, _list_quotations(link))),
        ),
    ]


def iterate_quotations(links: Iterable[Link], iris: IriFactory) -> Iterator[tuple[str, Evidence]]:
    """Yield each sentence once, even if it supports several links."""
    seen: set[str] = set()
    for link in links:
        for evidence in _list_quotations(link):
            if (node := iris.encode_quotation(evidence)) not in seen:
                seen.add(node)
                yield node, evidence


def build_quotation_rules(iris: IriFactory, *, labelled: bool) -> Rules[Evidence]:
    """Return the rules for a sentence and its source. If `labelled`, each has a unique label."""
    label: Rules[Evidence] = [
        ("rdfs:label", lambda quote: [f'"Quotation {iris.encode_quotation(quote)[1:-1]}"'])
    ]
    return [
        *(label if labelled else []),
        ("ob:sentence", lambda quote: [encode_string(quote.sentence)]),
        ("ob:quotedFrom", lambda quote: [iris.encode_source(quote.origin)]),
        (
            "dcterms:title",
            lambda quote: [encode_string(quote.origin.title or quote.origin.document)],
        ),
        ("ob:page", lambda quote: [encode_integer(page)] if (page := quote.origin.page) else ()),
    ]


def build_decision_rules() -> Rules[Decision]:
    """Return the rules for a decision. Terms are strings, since a rejected term may have no IRI."""
    return [
        ("rdfs:comment", lambda decision: [encode_string(format_change_note(decision))]),
        ("ob:action", lambda decision: [encode_string(decision.action.value)]),
        ("ob:term", lambda decision: encode_strings(decision.term)),
        ("ob:other", lambda decision: encode_strings(decision.other)),
        ("ob:attributedTo", create_constant_rule(_PERSON)),
        (
            "ob:decidedAt",
            lambda decision: (
                [encode_typed(decision.made_at, "xsd:dateTime")] if decision.made_at else ()
            ),
        ),
    ]


def get_attribution(record: Term | Link) -> tuple[str, ...]:
    """Return `ob:person` for a curated record, and nothing for a learned one."""
    return (_PERSON,) if record.curated else ()


def _list_quotations(link: Link) -> tuple[Evidence, ...]:
    return (*link.evidence, link.passage) if link.passage else link.evidence
