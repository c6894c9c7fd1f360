"""Recognise ontology syntaxes, the unsupported ones included."""

import re
from os import PathLike

from ontobuild.ingest.format_detection import suffix

_SYNTAX_BY_SUFFIX = {
    **dict.fromkeys(["owl", "rdf", "rdfs", "skos", "xml"], "RDF/XML"),
    **dict.fromkeys(["ttl", "nt", "trig"], "Turtle"),
    **dict.fromkeys(["jsonld", "json"], "JSON-LD"),
    "nq": "N-Quads",
    "n3": "Notation3",
    "obo": "OBO",
    "ofn": "OWL Functional Syntax",
    "omn": "OWL Manchester Syntax",
    "owx": "OWL/XML",
    "krss": "KRSS",
    "trix": "TriX",
}
_SIGNATURE_LENGTH = 65_536
_LEADING_COMMENTS = re.compile(r"(?:\s+|[#!;].*|(?s:<\?.*?\?>|<!--.*?-->))*+")
_XML_PROLOG = r"(?s:<!DOCTYPE[^\[>]*+(?:\[.*?\]\s*)?>|<!--.*?-->|\s)*+"
_IRI = r"(?:<[^\s<>]*+>|_:\S++)"
# How a document starts, after comments. The first match wins.
_SIGNATURES = {
    "OWL Functional Syntax": r"(?:Prefix|Ontology|Declaration|SubClassOf)\s*\(\s*(?:\w*+[:(]|<)",
    "OWL Manchester Syntax": r"Prefix:\s+\w*:|Ontology:\s+<|Class:.*\n\s*[A-Z]\w+:\s",
    "OBO": r"format-version:|(?:[\w-]++:.*\n\s*+)*+\[(?:Term|Typedef|Instance)\]\s+\w+:",
    "OBO Graphs JSON": r'\{\s*(?:"@context"\s*:\s*(?:"[^"]*"|\{[^{}]*\})\s*,\s*)?"graphs"\s*:',
    "KRSS": r"\((?:define-(?:primitive-)?concept|defprimconcept|implies) ",
    "OWL/XML": rf"{_XML_PROLOG}<(?:\w+:)?Ontology\s(?![^>]*:about=)",
    "TriX": rf"{_XML_PROLOG}<(?i:trix)\b",
    "RDF/XML": rf"{_XML_PROLOG}<(?:\w+:)?RDF\s",
    "N-Quads": rf'{_IRI}\s+{_IRI}\s+(?:{_IRI}|".*"\S*)[ \t]+{_IRI}\s*\.',
    "Turtle": rf"(?i:@?prefix\s+[\w.-]*:|@?base)\s*<|{_IRI}\s+(?:a\s+)?{_IRI}",
    "JSON-LD": r'\[?\s*\{\s*"@(?:context|graph|id)"',
}


def detect_ontology_syntax(path: str | PathLike[str], text: str) -> str | None:
    """Return the name of the file's ontology syntax, by its content and else by its suffix.

    >>> detect_ontology_syntax("zoo.owl", "Prefix(:=<https://example.org/zoo#>)")
    'OWL Functional Syntax'
    >>> detect_ontology_syntax("zoo.txt", "Ontology (philosophy)") is None
    True
    """
    by_suffix = _SYNTAX_BY_SUFFIX.get(suffix(str(path)))
    start = _LEADING_COMMENTS.sub("", text[:_SIGNATURE_LENGTH], count=1)
    by_content = next((name for name, regex in _SIGNATURES.items() if re.match(regex, start)), None)
    if by_content == "Turtle" and by_suffix in ("N-Quads", "Notation3"):
        return by_suffix  # Both can start with a Turtle statement.
    return by_content or by_suffix
