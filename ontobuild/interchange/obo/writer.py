"""Assemble an OBO file from a taxonomy and the file that it imported."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import TextIO

from msgspec.structs import asdict

from ontobuild.interchange.annotations import get_title, list_exported_links, list_exported_terms
from ontobuild.interchange.import_delta import Additions, Edits, compute_delta
from ontobuild.interchange.iris import get_base_iri
from ontobuild.interchange.obo.clauses import (
    StanzaFormatter,
    escape_text,
    format_metadata,
    format_metadata_typedefs,
)
from ontobuild.interchange.obo.stanzas import (
    OboScan,
    Stanza,
    StanzaEditor,
    is_metadata_clause,
    iterate_stanzas,
)
from ontobuild.interchange.rdf.vocabulary import PREFIXES
from ontobuild.model.publication import ImportedSource
from ontobuild.model.taxonomy import Taxonomy


def write_obo(taxonomy: Taxonomy, stream: TextIO, additions: Additions | None = None) -> None:
    """Write the taxonomy, or `additions` alone. An imported OBO file keeps its other clauses."""
    source = taxonomy.imported
    scan = OboScan(taxonomy, source) if source and source.vocabulary == "obo" else None
    if source and scan and additions is None:
        sections = _generate_edited_source(taxonomy, source, scan)
    else:
        sections = _generate_document(taxonomy, additions, scan)
    stream.writelines(sections)


def _create_formatter(
    taxonomy: Taxonomy, content: Additions, scan: OboScan | None
) -> StanzaFormatter:
    source_ids = {iri: obo_id for obo_id, iri in scan.identifiers.items()} if scan else {}
    return StanzaFormatter(taxonomy, content.links, source_ids)


def _join_lines(lines: list[str]) -> str:
    return "\n".join([*lines, ""])


def _format_new_stanzas(
    formatter: StanzaFormatter, content: Additions, typedefs: list[Stanza]
) -> list[str]:
    stanzas = [
        *map(formatter.format_term, content.terms),
        *map(formatter.format_deprecated_term, content.deprecated),
        *typedefs,
    ]
    # The OWL API stops reading at the first instance.
    stanzas.sort(key=lambda stanza: stanza[0] == "[Instance]")
    return [_join_lines(["", *stanza]) for stanza in stanzas]


def _format_idspaces(idspaces: dict[str, str]) -> list[str]:
    return [f"idspace: {prefix} {namespace}" for prefix, namespace in sorted(idspaces.items())]


def _generate_document(
    taxonomy: Taxonomy, additions: Additions | None, scan: OboScan | None
) -> Iterator[str]:
    content = additions or Additions(
        list_exported_terms(taxonomy), [*taxonomy.deprecated], list_exported_links(taxonomy), []
    )
    formatter = _create_formatter(taxonomy, content, scan)
    stanzas = [
        _join_lines(["", *formatter.format_header(term), *formatter.format_extension(term)])
        for term in content.extended_terms
    ]
    title, ontology = get_title(taxonomy), get_base_iri(taxonomy).rstrip("#/")
    if additions:
        title, ontology = f"Additions to {title}", f"{ontology}/additions"
    metadata = asdict(taxonomy.metadata) | {"title": title}
    stanzas += _format_new_stanzas(formatter, content, format_metadata_typedefs(metadata, ()))
    idspaces = {"dcterms": PREFIXES["dcterms"], **(scan.idspaces if scan else {})}
    yield _join_lines(
        [
            "format-version: 1.4",
            *_format_idspaces(idspaces | formatter.idspaces),
            f"ontology: {escape_text(ontology)}",
            *format_metadata(metadata),
        ]
    )
    yield from stanzas


def _generate_edited_source(
    taxonomy: Taxonomy, source: ImportedSource, scan: OboScan
) -> Iterator[str]:
    additions, edits = compute_delta(taxonomy, scan.facts)
    formatter = _create_formatter(taxonomy, additions, scan)
    editor = StanzaEditor(scan, edits, formatter)
    new_clauses: dict[str, list[str]] = defaultdict(list)
    for identifier, (old_label, new_label) in edits.labels.items():
        if old_label is None:
            new_clauses[identifier].append(f"name: {escape_text(new_label)}")
    for term in additions.extended_terms:
        new_clauses[term.id] += formatter.format_extension(term)
    for identifier, term in edits.deprecated.items():
        new_clauses[identifier] += formatter.format_deprecation(term)
    transferred = _collect_transferred_clauses(source, scan, edits, editor)
    typedefs = format_metadata_typedefs(edits.metadata, scan.relations)
    new_stanzas = _format_new_stanzas(formatter, additions, typedefs)

    stanzas = iterate_stanzas(source)
    header = [line for line in next(stanzas) if not is_metadata_clause(line, edits.metadata)]
    idspaces = formatter.idspaces | (
        {"dcterms": PREFIXES["dcterms"]} if edits.metadata.keys() - {"version"} else {}
    )
    undeclared = {prefix: idspaces[prefix] for prefix in idspaces.keys() - scan.idspaces.keys()}
    yield _append_clauses(header, [*_format_idspaces(undeclared), *format_metadata(edits.metadata)])
    instances = []
    for stanza in stanzas:
        concept = scan.find_identifier(stanza)
        if concept is None:
            yield _join_lines(stanza)
            continue
        clauses = new_clauses.pop(concept, []) + transferred.pop(concept, [])
        text = _append_clauses(editor.edit_stanza(concept, stanza), clauses)
        if edits.is_individual.get(concept):
            instances.append(f"\n{text}")
        else:
            yield text
    for identifier, clauses in new_clauses.items():  # parents that had no stanza
        if clauses:
            yield _join_lines(["", "[Term]", f"id: {formatter.format_id(identifier)}", *clauses])
    yield from new_stanzas
    yield from instances


def _collect_transferred_clauses(
    source: ImportedSource, scan: OboScan, edits: Edits, editor: StanzaEditor
) -> dict[str, list[str]]:
    """Return the clauses of merged concepts, by the identifier of their replacement."""
    clauses: dict[str, list[str]] = defaultdict(list)
    if any(term.replaced_by for term in edits.deprecated.values()):
        for stanza in islice(iterate_stanzas(source), 1, None):
            term = edits.deprecated.get(scan.find_identifier(stanza) or "")
            if term and term.replaced_by:
                clauses[term.replaced_by] += editor.list_transferred_clauses(term.id, stanza)
    return clauses


def _append_clauses(stanza: Stanza, clauses: list[str]) -> str:
    """Return the text of `stanza`, with those `clauses` that it lacks before its blank lines."""
    end = len(stanza)
    while end and not stanza[end - 1].strip():
        end -= 1
    new_clauses = [clause for clause in dict.fromkeys(clauses) if clause not in stanza]
    return _join_lines([*stanza[:end], *new_clauses, *stanza[end:]])
