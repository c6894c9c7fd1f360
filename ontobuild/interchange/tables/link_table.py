"""The links CSV: one accepted direct link a row."""

from collections.abc import Iterator
from typing import TextIO

from msgspec.structs import replace

from ontobuild.interchange.annotations import get_basis, get_virtual_root, group_change_notes
from ontobuild.interchange.import_delta import Additions
from ontobuild.interchange.iris import get_base_iri, get_identifier, make_iri
from ontobuild.interchange.rdf.nodes import create_web_iri
from ontobuild.interchange.tables.csv_writer import write_csv
from ontobuild.model.documents import Origin
from ontobuild.model.taxonomy import Link, Taxonomy

REQUIRED_COLUMNS = (
    *("term", "parent", "confidence", "weight", "basis"),
    *("role", "facet", "evidence", "source", "decisions"),
)
"""The columns with which the table of every release starts."""
HEADER = (*REQUIRED_COLUMNS, "iri", "parent_iri", "definition", "definition_source", "passage")


def write_links(taxonomy: Taxonomy, stream: TextIO, additions: Additions | None = None) -> None:
    """Write each direct link, or each of `additions`, with its first sentence or its reason."""
    links = additions.links if additions else taxonomy.links
    write_csv(stream, HEADER, _generate_rows(taxonomy, [link for link in links if link.direct]))


def _generate_rows(taxonomy: Taxonomy, links: list[Link]) -> Iterator[tuple[object, ...]]:
    roles, base_iri = taxonomy.roles(), get_base_iri(taxonomy)
    terms = {term.label: term for term in taxonomy.terms}
    notes = group_change_notes(taxonomy)
    # The root and removed terms have no row, so their notes go in the first row under the root.
    with_rows = {get_identifier(terms[link.term]) for link in taxonomy.links}
    other_notes = [note for key in notes if key not in with_rows for note in notes[key]]
    virtual_root = get_virtual_root(taxonomy)
    for link in links:
        term, is_top = terms[link.term], link.parent == virtual_root
        decisions = notes.pop(get_identifier(term), [])
        if link.parent == taxonomy.root:
            decisions, other_notes = decisions + other_notes, []
        quotation = link.evidence[0] if link.evidence else link.passage
        yield (
            link.term,
            "" if is_top else link.parent,
            round(link.confidence, 4),
            link.weight,
            get_basis(link),
            roles[link.term],
            term.facet,
            link.evidence[0].sentence if link.evidence else link.inferred,
            _format_source(quotation.origin if quotation else None),
            " ".join(decisions),
            make_iri(base_iri, get_identifier(term)),
            "" if is_top else make_iri(base_iri, get_identifier(terms[link.parent])),
            term.definition,
            _format_source(term.definition_source),
            link.passage.sentence if link.passage else "",
        )


def _format_source(origin: Origin | None) -> str:
    return replace(origin, url=create_web_iri(origin.url) or "").location if origin else ""
