"""Format the stanzas and clauses of an OBO file."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping

from ontobuild.interchange.annotations import (
    format_citation,
    format_obsolete_label,
    format_snippet,
    get_basis,
    list_proposal_notes,
)
from ontobuild.interchange.iris import get_base_iri, get_identifier, get_root_name
from ontobuild.interchange.rdf.nodes import create_web_iri, encode_reference
from ontobuild.interchange.rdf.vocabulary import DECLARATIONS, METADATA_PROPERTIES, expand_name
from ontobuild.interchange.readers.namespaces import contract_obo_iri
from ontobuild.model.identifiers import is_absolute
from ontobuild.model.taxonomy import Link, Role, Taxonomy, Term

_NOTE = "http://www.w3.org/2004/02/skos/core#changeNote"
_CONTROL = re.compile("[\x00-\x1f\x85\u2028\u2029\ud800-\udfff\ufffe\uffff]")
_ESCAPES = {"n": "\n", "t": "\t", "W": " "}


def _escape(text: str, special_characters: str) -> str:
    return re.sub(rf"[\\{special_characters}]", r"\\\g<0>", _CONTROL.sub(" ", text))


def escape_text(text: str) -> str:
    r"""Return an unquoted value, in which no character starts a comment or a qualifier.

    >>> print(escape_text("Yahoo! {sic}"))
    Yahoo\! \{sic\}
    """
    return _escape(text, "!{}").strip()


def quote_text(text: str) -> str:
    """Return a quoted value on one line."""
    return f'"{_escape(text, '"')}"'


def unescape_text(text: str) -> str:
    """Return the value that an escaped string stands for."""
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), text)


def format_metadata(values: Mapping[str, str]) -> Iterator[str]:
    """Yield the header clauses for `values`, which are by field of `Metadata`."""
    if values.get("version"):
        yield f"data-version: {escape_text(values['version'])}"
    for field, name in METADATA_PROPERTIES.items():
        if field != "version" and (value := values.get(field)):
            is_url = value.startswith("http") and encode_reference(value).startswith("<")
            yield f"property_value: {name} {value if is_url else f'{quote_text(value)} xsd:string'}"


def format_metadata_typedefs(
    values: Mapping[str, str], declared: Container[str]
) -> list[list[str]]:
    """Return the stanzas that declare the properties of `format_metadata`, but for `declared`."""
    return [
        ["[Typedef]", f"id: {name}", f"name: {DECLARATIONS[name].label}", "is_metadata_tag: true"]
        for field, name in METADATA_PROPERTIES.items()
        if field != "version"
        and values.get(field)
        and name not in declared
        and expand_name(name).value not in declared
    ]


class StanzaFormatter:
    """The stanzas of a taxonomy's concepts, which state `links`.

    Args:
        taxonomy: The concepts.
        links: The links to state.
        source_ids: The OBO id of each IRI in an imported OBO file.

    Attributes:
        idspaces: The namespace of each prefix that the formatted ids have needed so far.
    """

    def __init__(
        self, taxonomy: Taxonomy, links: Iterable[Link], source_ids: Mapping[str, str]
    ) -> None:
        self._base_iri, self._source_ids = get_base_iri(taxonomy), source_ids
        self._identifiers = {term.label: get_identifier(term) for term in taxonomy.terms}
        self._roles = taxonomy.roles()
        self._links = defaultdict(list)
        for link in links:
            if link.direct:
                self._links[link.term].append(link)
        self.idspaces: dict[str, str] = {}
        # A prefix that imported ids have would move those to the base IRI.
        obo_ids = (*source_ids.values(), *map(contract_obo_iri, self._identifiers.values()))
        taken = {obo_id.partition(":")[0] for obo_id in obo_ids if obo_id}
        self._prefix = re.sub(r"^[^A-Z]+|[^A-Z0-9]", "", get_root_name(taxonomy).upper()) or "LOCAL"
        while self._prefix in taken:
            self._prefix += "X"

    def format_id(self, identifier: str) -> str:
        """Return the OBO id that expands to the concept's IRI."""
        if source_id := self._source_ids.get(identifier):
            return source_id
        if not is_absolute(identifier):
            self.idspaces[self._prefix] = self._base_iri
            return f"{self._prefix}:{identifier}"
        return contract_obo_iri(identifier) or _escape(identifier, " !{}")

    def format_header(self, term: Term) -> list[str]:
        """Return the first two lines of a concept's stanza."""
        frame = "[Instance]" if self.is_individual(term) else "[Term]"
        return [frame, f"id: {self.format_id(get_identifier(term))}"]

    def format_term(self, term: Term) -> list[str]:
        """Return the stanza of a concept."""
        lines = [*self.format_header(term), f"name: {escape_text(term.label)}"]
        lines += (
            f'synonym: {quote_text(entry.label)} EXACT [] {{language="{entry.language}"}}'
            for entry in term.translations
        )
        for mapping in term.mappings:
            target = _escape(mapping.target, ' ",!{}\\[\\]')
            if mapping.relation == "xref":
                lines.append(f"xref: {target}")
            else:  # an annotation with skos:exactMatch would pun that object property
                lines.append(f'xref: {target} {{match="{mapping.relation}"}}')
        return lines + self.format_extension(term)

    def format_extension(self, term: Term) -> list[str]:
        """Return the clauses that any concept can gain: a definition, synonyms and links."""
        tag = "instance_of" if self.is_individual(term) else "is_a"
        synonyms = (label for label in dict.fromkeys(term.alt_labels) if label != term.label)
        return [
            *_format_definition(term),
            *(
                f"property_value: {_NOTE} {quote_text(x)} xsd:string"
                for x in list_proposal_notes(term)
            ),
            *(f"synonym: {quote_text(label)} EXACT []" for label in synonyms),
            *(f"{tag}: {self._format_link(link)}" for link in self._links.get(term.label, ())),
        ]

    def format_deprecated_term(self, term: Term) -> list[str]:
        """Return the stanza of a deprecated concept."""
        return [
            "[Instance]" if term.named else "[Term]",
            f"id: {self.format_id(term.id)}",
            f"name: {escape_text(format_obsolete_label(term.label))}",
            *_format_definition(term),
            *self.format_deprecation(term),
        ]

    def format_deprecation(self, term: Term) -> list[str]:
        """Return the clauses that mark a concept as obsolete, and name its replacement."""
        if term.replaced_by:
            return ["is_obsolete: true", f"replaced_by: {self.format_id(term.replaced_by)}"]
        return ["is_obsolete: true"]

    def is_individual(self, term: Term) -> bool:
        return self._roles[term.label] is Role.INDIVIDUAL

    def _format_link(self, link: Link) -> str:
        parts = [self.format_id(self._identifiers[link.parent])]
        if not link.asserted or link.evidence or link.curated:
            qualifiers = [
                ("confidence", str(round(link.confidence, 4))),
                ("weight", str(link.weight)),
                ("basis", get_basis(link)),
                ("inferred", "" if link.curated else link.inferred),
                *(("snippet", format_snippet(evidence)) for evidence in link.evidence),
                ("passage", format_snippet(link.passage) if link.passage else ""),
            ]
            pairs = (f"{name}={quote_text(value)}" for name, value in qualifiers if value)
            parts.append(f"{{{', '.join(pairs)}}}")
        return " ".join([*parts, "!", _CONTROL.sub(" ", link.parent)])


def _format_definition(term: Term) -> list[str]:
    if not term.definition:
        return []
    if not (origin := term.definition_source):
        return [f"def: {quote_text(term.definition)} []"]
    url = _escape(create_web_iri(origin.url) or "", ",!")
    citation = quote_text(format_citation(origin))
    return [f"def: {quote_text(term.definition)} [{url}] {{definitionCitation={citation}}}"]
