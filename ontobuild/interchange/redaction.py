"""Remove everything that quotes or names the corpus, for taxonomies of confidential text."""

import re
from collections.abc import Iterable, Iterator
from compression import zstd

from msgspec.structs import replace

from ontobuild.interchange.import_delta import iterate_source_lines
from ontobuild.interchange.iris import get_identifier
from ontobuild.interchange.obo.stanzas import OboScan, iterate_stanzas
from ontobuild.interchange.rdf.source_scan import iterate_source_triples
from ontobuild.interchange.rdf.vocabulary import encode_name, encode_names
from ontobuild.model.harvest import Harvest
from ontobuild.model.identifiers import is_absolute
from ontobuild.model.publication import ImportedSource
from ontobuild.model.taxonomy import Link, Settings, Taxonomy, Term, TextKind

_GENERIC_REASON = "the model inferred it from the corpus"
_QUOTING_PROPERTIES = encode_names(
    *("ob:snippet", "ob:pattern", "ob:passage", "ob:inferred", "ob:decision", "skos:changeNote"),
    *("ob:definitionSource", "ob:definitionCitation"),
    *("ob:derivedFrom", "prov:wasDerivedFrom", "dcterms:source"),
)
_DEFINITION_PROPERTIES = encode_names("skos:definition", "obo:IAO_0000115")
_QUOTING_QUALIFIER = re.compile(r', (?:snippet|passage|inferred)="(?:[^"\\]|\\.)*+"')
_EXPORT_MARKER = re.compile(r'<urn:ontobuild:vocabulary#|, basis="|\{definitionCitation="')


def remove_evidence(taxonomy: Taxonomy) -> Taxonomy:
    """Return the taxonomy without sentences, passages, corpus definitions and source names.

    The reason for an inferred link, and a decision, can name a phrase of the corpus that is no
    term. So reasons become generic, and only decisions between imported concepts stay.
    """
    source, quoted_concepts = _redact_source(taxonomy)

    def redact_term(term: Term) -> Term:
        if term.proposals:
            synonyms = (each for each in term.proposals if each.kind is TextKind.SYNONYM)
            term = replace(term, proposals=tuple(replace(x, evidence=None) for x in synonyms))
        if term.definition_source or get_identifier(term) in quoted_concepts:
            return replace(term, definition="", definition_source=None)
        return term

    return replace(
        taxonomy,
        terms=tuple(map(redact_term, taxonomy.terms)),
        deprecated=tuple(map(redact_term, taxonomy.deprecated)),
        links=tuple(map(_redact_link, taxonomy.links)),
        decisions=tuple(
            decision
            for decision in taxonomy.decisions
            if is_absolute(decision.term_id)
            and (not decision.other_id or is_absolute(decision.other_id))
        ),
        left_out=(),
        harvest=Harvest(),
        settings=Settings(taxonomy.settings.method),
        imported=source,
    )


def _redact_link(link: Link) -> Link:
    if not (link.evidence or link.passage or link.inferred):
        return link
    reason = "a person added it" if link.curated else _GENERIC_REASON
    return replace(link, evidence=(), passage=None, inferred=link.inferred and reason)


def _redact_source(taxonomy: Taxonomy) -> tuple[ImportedSource | None, set[str]]:
    """Redact an imported file that is itself an export with evidence.

    Returns the file, and the concepts whose definitions it had quoted from a corpus.
    """
    source = taxonomy.imported
    quoted_concepts: set[str] = set()
    if source is None or not any(map(_EXPORT_MARKER.search, iterate_source_lines(source))):
        return source, quoted_concepts
    lines: Iterable[str]
    if source.vocabulary == "obo":
        lines = _redact_stanzas(taxonomy, source, quoted_concepts)
    else:
        lines = _redact_triples(source, quoted_concepts)
    content = zstd.compress("".join(f"{line}\n" for line in lines).encode())
    return replace(source, content=content), quoted_concepts


def _redact_triples(source: ImportedSource, quoted_concepts: set[str]) -> Iterator[str]:
    quoting_nodes = set()
    node_properties = encode_names("ob:sentence", "prov:value", "ob:action")
    for subject, predicate, _ in iterate_source_triples(source):
        if predicate in node_properties:
            quoting_nodes.add(subject)
        elif predicate == encode_name("ob:definitionSource"):
            quoted_concepts.add(subject[1:-1])
    for subject, predicate, value in iterate_source_triples(source):
        is_quoted = predicate in _DEFINITION_PROPERTIES and subject[1:-1] in quoted_concepts
        if not (is_quoted or subject in quoting_nodes or predicate in _QUOTING_PROPERTIES):
            yield f"{subject} {predicate} {value} ."


def _redact_stanzas(
    taxonomy: Taxonomy, source: ImportedSource, quoted_concepts: set[str]
) -> Iterator[str]:
    scan = OboScan(taxonomy, source)
    for stanza in iterate_stanzas(source):
        for line in stanza:
            if line.startswith("def:") and '{definitionCitation="' in line:
                quoted_concepts.add(scan.find_identifier(stanza) or "")
            else:
                yield _QUOTING_QUALIFIER.sub("", line)
