"""Scan and edit the stanzas of an imported OBO file as text, so that other clauses are kept."""

import re
from collections.abc import Iterable, Iterator

from ontobuild.interchange.annotations import format_obsolete_label
from ontobuild.interchange.import_delta import (
    Edits,
    SourceFacts,
    collapse_whitespace,
    collect_known_texts,
    iterate_source_lines,
)
from ontobuild.interchange.obo.clauses import StanzaFormatter, escape_text, unescape_text
from ontobuild.interchange.readers.namespaces import expand_obo_identifier
from ontobuild.interchange.readers.source_records import build_metadata
from ontobuild.model.publication import ImportedSource
from ontobuild.model.taxonomy import Taxonomy

_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*+)"')
_UNQUOTED = re.compile(r"(?:[^\\!{]|\\.|\{(?![^{}]*=))*+")
_LINK_TAGS = ("is_a", "instance_of")
_DEFINING_TAGS = ("intersection_of", "union_of", "equivalent_to")
_REFERENCE_TAGS = (*_DEFINING_TAGS, "relationship", "disjoint_from", "replaced_by", "consider")
_TRANSFERRED_TAGS = ("relationship", "disjoint_from")

type Stanza = list[str]


def iterate_stanzas(source: ImportedSource) -> Iterator[Stanza]:
    """Yield the lines of the header, then those of each stanza."""
    stanza: Stanza = []
    for line in iterate_source_lines(source):
        if line.lstrip().startswith("["):
            yield stanza
            stanza = []
        stanza.append(line)
    yield stanza


def split_clause(line: str) -> tuple[str, str]:
    """Return the tag of a clause, and the rest of its line."""
    tag, _, value = line.partition(":")
    return tag.strip(), value.strip()


def parse_annotation(line: str) -> tuple[str, str]:
    """Return the property and value of a header clause, or its tag and text."""
    tag, value = split_clause(line)
    if tag != "property_value":
        return tag, unescape_text(value)
    name, _, value = value.partition(" ")
    quoted = _QUOTED.match(value.strip())
    return name, unescape_text(quoted[1] if quoted else _parse_id(value))


def is_metadata_clause(line: str, fields: Iterable[str]) -> bool:
    """Return whether a header clause states one of these fields of `Metadata`."""
    name, value = parse_annotation(line)
    metadata = build_metadata("", [(name, value)])
    is_metadata = split_clause(line)[0] in ("data-version", "property_value")
    return is_metadata and any(getattr(metadata, field) for field in fields)


def _parse_text(value: str) -> str:
    match = _UNQUOTED.match(value)
    return collapse_whitespace(unescape_text(match[0] if match else value))


def _parse_quoted(value: str) -> str:
    match = _QUOTED.match(value)
    return collapse_whitespace(unescape_text(match[1])) if match else ""


def _parse_id(value: str) -> str:
    return value.split(maxsplit=1)[0] if value else ""


class OboScan:
    """The result of one pass over the OBO file that `taxonomy` was imported from.

    Attributes:
        facts: What the file states.
        identifiers: The IRI of each OBO id that has a stanza or is a parent.
        idspaces: The namespace of each declared prefix.
        relations: The OBO id and the IRI of each `[Typedef]`.
    """

    def __init__(self, taxonomy: Taxonomy, source: ImportedSource) -> None:
        self.facts = facts = SourceFacts()
        self.identifiers: dict[str, str] = {}
        self.idspaces = source.prefixes
        self.relations: set[str] = set()
        known_texts = collect_known_texts(taxonomy)
        stanzas = iterate_stanzas(source)
        header = next(stanzas)
        self._ontology = _parse_id(dict(map(split_clause, header)).get("ontology", ""))
        tags = ("data-version", "remark", "property_value")
        facts.metadata = build_metadata(
            "", (parse_annotation(line) for line in header if split_clause(line)[0] in tags)
        )
        for stanza in stanzas:
            if not (identifier := self.find_identifier(stanza)):
                obo_id = _parse_id(dict(map(split_clause, stanza)).get("id", ""))
                self.relations |= {obo_id, self._expand_obo_id(obo_id)}
                continue
            if stanza[0].strip().startswith("[Instance]"):
                facts.individuals.add(identifier)
            for tag, value in map(split_clause, stanza):
                if tag in _LINK_TAGS or (
                    tag == "intersection_of" and len(_parse_text(value).split()) == 1
                ):
                    facts.links.add((identifier, self.expand_id(_parse_id(value))))
                elif tag == "is_obsolete" and value.startswith("true"):
                    facts.deprecated.add(identifier)
                elif tag == "name" or value.startswith('"'):
                    text = _parse_text(value) if tag == "name" else _parse_quoted(value)
                    if text in known_texts:
                        facts.languages[identifier, text] = ""

    def find_identifier(self, stanza: Stanza) -> str | None:
        """Return the IRI of the concept that a stanza describes; None for a relation."""
        if stanza[0].strip().startswith(("[Term]", "[Instance]")):
            for tag, value in map(split_clause, stanza):
                if tag == "id":
                    return self.expand_id(_parse_id(value))
        return None

    def expand_id(self, obo_id: str) -> str:
        """Return the IRI of an OBO id."""
        if (iri := self.identifiers.get(obo_id)) is None:
            iri = self.identifiers[obo_id] = self._expand_obo_id(obo_id)
        return iri

    def _expand_obo_id(self, obo_id: str) -> str:
        return expand_obo_identifier(unescape_text(obo_id), self.idspaces, self._ontology)


class StanzaEditor:
    """Applies `edits` to the stanzas of an imported file."""

    def __init__(self, scan: OboScan, edits: Edits, formatter: StanzaFormatter) -> None:
        self._scan, self._edits, self._formatter = scan, edits, formatter
        self._concepts = edits.concepts

    def edit_stanza(self, identifier: str, stanza: Stanza) -> Stanza:
        """Return the lines of the concept's stanza, changed or not."""
        edits = self._edits
        if not self._concepts:
            return stanza
        if any(self._is_removed_genus(identifier, line) for line in stanza):
            stanza = [line for line in stanza if split_clause(line)[0] != "intersection_of"]
        lines = [self._edit_clause(identifier, line) for line in stanza[1:]]
        frame = stanza[0]
        if identifier in edits.is_individual:
            frame = "[Instance]" if edits.is_individual[identifier] else "[Term]"
        return [frame, *(line for line in lines if line is not None)]

    def list_transferred_clauses(self, identifier: str, stanza: Stanza) -> list[str]:
        """Return the clauses of a merged concept that pass to its replacement."""
        replacement = self._edits.deprecated[identifier].replaced_by
        lines = (line for line in stanza if split_clause(line)[0] in _TRANSFERRED_TAGS)
        edited = (self._edit_reference(replacement, line) for line in lines)
        own_id = self._formatter.format_id(replacement)
        return [line for line in edited if line and own_id not in line.split()]

    def _is_removed_genus(self, identifier: str, line: str) -> bool:
        """Return whether `line` is part of a logical definition that entails a removed link."""
        tag, value = split_clause(line)
        if tag != "intersection_of":
            return False
        genus = self._scan.identifiers.get(_parse_id(value), "")
        is_rejected = (
            genus in self._edits.deprecated and not self._edits.deprecated[genus].replaced_by
        )
        return is_rejected or (identifier, genus) in self._edits.removed_links

    def _edit_clause(self, identifier: str, line: str) -> str | None:
        edits = self._edits
        tag, value = split_clause(line)
        if identifier in edits.deprecated:
            if tag == "name":
                return f"name: {format_obsolete_label(value)}"
            is_logical = tag in (*_LINK_TAGS, *_DEFINING_TAGS, *_TRANSFERRED_TAGS)
            return None if is_logical or tag == "is_obsolete" else line
        if tag in _LINK_TAGS:
            return self._edit_link(identifier, line)
        if tag in _REFERENCE_TAGS:
            return self._edit_reference(identifier, line)
        if identifier not in self._concepts:
            return line
        old_label, new_label = edits.labels.get(identifier, (None, ""))
        if tag == "name" and _parse_text(value) == old_label:
            return f"name: {escape_text(new_label)}"
        text = _parse_quoted(value)
        if tag.endswith("synonym") and (identifier, text) in edits.removed_synonyms:
            return None
        return None if tag == "def" and edits.definitions.get(identifier, text) != text else line

    def _edit_link(self, identifier: str, line: str) -> str | None:
        edits = self._edits
        tag, value = split_clause(line)
        parent = self._scan.expand_id(_parse_id(value))
        if parent in edits.deprecated or (identifier, parent) in edits.removed_links:
            return None
        if identifier in edits.is_individual:
            line = line.replace(
                tag, "instance_of" if edits.is_individual[identifier] else "is_a", 1
            )
        old_label, new_label = edits.labels.get(parent, (None, ""))
        if line.endswith(comment := f" ! {old_label}"):
            return f"{line.removesuffix(comment)} ! {new_label}"
        return line

    def _edit_reference(self, identifier: str, line: str) -> str | None:
        tag, value = split_clause(line)
        for obo_id in value.split()[:2]:
            term = self._edits.deprecated.get(self._scan.identifiers.get(obo_id, ""))
            if term is None:
                continue
            if tag in ("disjoint_from", "equivalent_to") and term.replaced_by in ("", identifier):
                return None
            if term.replaced_by:
                line = line.replace(obo_id, self._formatter.format_id(term.replaced_by), 1)
                return line.removesuffix(f" ! {term.label}")
        return line
