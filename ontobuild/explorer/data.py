"""The JSON that the page reads. Records are arrays, since there may be a million of them."""

from collections.abc import Iterable

import msgspec

from ontobuild.model.documents import Origin
from ontobuild.model.identifiers import is_absolute
from ontobuild.model.taxonomy import Link, Status, Taxonomy, Term
from ontobuild.taxonomy.explanation import describe_decision


def encode_outline(taxonomy: Taxonomy) -> bytes:
    """Encode the hierarchy and the decisions. Links and families refer to terms by index."""
    indexes = {term.label: index for index, term in enumerate(taxonomy.terms)}
    imported_name = taxonomy.imported.name if taxonomy.imported else ""
    return msgspec.json.encode(
        {
            "root": indexes[taxonomy.root],
            "is_root_virtual": taxonomy.terms[indexes[taxonomy.root]].status is Status.VIRTUAL,
            "sources": [name for name in taxonomy.settings.sources if name != imported_name],
            "imported": imported_name,
            "metadata": taxonomy.metadata,
            "terms": [
                (
                    term.label,
                    round(term.confidence, 4),
                    +term.named,
                    +term.curated,
                    term.facet,
                    term.alt_labels,
                )
                for term in taxonomy.terms
            ],
            "links": [
                (
                    indexes[link.term],
                    indexes[link.parent],
                    round(link.confidence, 4),
                    link.weight,
                    +link.direct,
                    +link.curated,
                    link.inferred,
                    +link.asserted,
                )
                for link in taxonomy.links
            ],
            "families": [
                (indexes[family.parent], family.facet, [indexes[label] for label in family.members])
                for family in taxonomy.families
            ],
            "decisions": [
                (describe_decision(decision), decision) for decision in taxonomy.decisions
            ],
        }
    )


def encode_details(terms: Iterable[Term], links: Iterable[Link]) -> bytes:
    """Encode what only a term's own pane shows, by label, with each sentence and source once."""
    origins: dict[Origin, int] = {}
    sentences: dict[str, int] = {}
    quotes: dict[str, dict[str, list[tuple[object, ...]]]] = {}
    for link in links:
        if link.evidence or link.passage:
            quotes.setdefault(link.term, {})[link.parent] = [
                (
                    sentences.setdefault(quote.sentence, len(sentences)),
                    origins.setdefault(quote.origin, len(origins)),
                    quote.pattern,
                    quote.term_span,
                    quote.parent_span,
                    +(quote is link.passage),
                )
                for quote in (*link.evidence, link.passage)
                if quote
            ]
    descriptions = {
        term.label: (
            term.definition,
            term.definition_source,
            term.id if is_absolute(term.id) else "",
            term.mappings,
            term.translations,
        )
        for term in terms
        if term.definition or term.mappings or term.translations or is_absolute(term.id)
    }
    return msgspec.json.encode(
        {
            "sentences": list(sentences),
            "origins": list(origins),
            "quotes": quotes,
            "descriptions": descriptions,
        }
    )
