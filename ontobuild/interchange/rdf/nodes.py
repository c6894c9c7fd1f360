"""Encode IRIs and literals as N-Triples terms that are valid in every RDF syntax, for any text.

Strings are several times faster to create than Oxigraph's objects.
"""

import re
from functools import lru_cache
from hashlib import blake2b
from json.encoder import encode_basestring
from urllib.parse import quote

from pyoxigraph import Literal, NamedNode, RdfFormat, parse

from ontobuild.interchange.iris import get_base_iri, get_identifier, get_root_name, make_iri
from ontobuild.interchange.rdf.vocabulary import LANGUAGE, PREFIXES, encode_name
from ontobuild.model.documents import Origin
from ontobuild.model.identifiers import encode_local_name, is_absolute, percent_encode
from ontobuild.model.taxonomy import Evidence, Family, Link, Taxonomy

type Triple = tuple[str, str, str]

TRUE = f'"true"^^{encode_name("xsd:boolean")}'

# XML 1.0 cannot hold these, and turns a carriage return into a line feed.
_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
_NOT_IN_URL = re.compile(r"[^\w\-.~:/?@!$&'()*+,;=%]|%(?![0-9A-Fa-f]{2})")
_WEB_URL = re.compile(r"((?:https?|ftp)://)(?:[^/?#]*@)?([^/?#]+)([^#]*)", re.IGNORECASE)


def encode_string(value: str) -> str:
    """Return a plain literal, with a space for each character that XML cannot hold."""
    if value.isprintable():  # then JSON and N-Triples have the same escapes
        return encode_basestring(value)
    return str(Literal(_NOT_XML.sub(" ", value)))


def encode_text(value: str, language: str = LANGUAGE) -> str:
    """Return a literal like `encode_string`, tagged with `language` unless that is empty."""
    return f"{encode_string(value)}@{language}" if language else encode_string(value)


def encode_typed(value: object, datatype: str) -> str:
    """Return a literal whose datatype has the prefixed name `datatype`."""
    return f"{encode_string(str(value))}^^{encode_name(datatype)}"


@lru_cache(maxsize=16384)
def encode_decimal(value: float) -> str:
    """Return an `xsd:decimal` rounded to four decimal places."""
    return encode_typed(round(float(value), 4), "xsd:decimal")


@lru_cache(maxsize=1024)
def encode_integer(value: int) -> str:
    """Return an `xsd:integer`."""
    return encode_typed(value, "xsd:integer")


def encode_reference(value: str) -> str:
    """Return `value` as an IRI if it is a valid URL or URN, and else as a plain literal."""
    try:
        if value.startswith(("http://", "https://", "urn:", "mailto:")):
            return str(NamedNode(value))
    except ValueError:
        pass
    return encode_string(value)


def decode_literal(node: str) -> tuple[str, str]:
    r"""Return the value and the language tag of an encoded literal.

    >>> decode_literal('"Wal"@de'), decode_literal(r'"a\n"^^<urn:type>')
    (('Wal', 'de'), ('a\n', ''))
    """
    value, _, suffix = node[1:].rpartition('"')
    if "\\" in value:
        (quad,) = parse(f'<a:> <a:> "{value}" .', RdfFormat.N_TRIPLES, lenient=True)
        value = quad.object.value
    return value, suffix[1:] if suffix.startswith("@") else ""


def create_web_iri(url: str) -> str | None:
    """Return `url` without credentials or fragment, or None if it is invalid or local.

    >>> create_web_iri("https://me:secret@example.org/a b#top"), create_web_iri("file:///home/me/a.txt")
    ('https://example.org/a%20b', None)
    """
    if not (parts := _WEB_URL.match(url.strip())):
        return None
    scheme, host, path = parts.groups()
    if any(map(str.isspace, host)):  # an IRI may hold U+00A0, but N-Triples parsers split at it
        return None
    try:
        return NamedNode(scheme + host + _NOT_IN_URL.sub(percent_encode, path)).value
    except ValueError:
        return None


class IriFactory:
    """The encoded IRIs of one taxonomy."""

    def __init__(self, taxonomy: Taxonomy) -> None:
        self.base = get_base_iri(taxonomy)
        self.ontology = f"<{self.base.rstrip('#/')}>"
        self.scheme = f"<{self.base}scheme/{get_root_name(taxonomy)}>"
        self.identifiers = {term.label: get_identifier(term) for term in taxonomy.terms}
        self.terms = {label: self.encode_id(value) for label, value in self.identifiers.items()}
        self._sources: dict[Origin, str] = {}
        self._quotations: dict[Evidence, str] = {}

    def get_iri(self, identifier: str) -> str:
        return make_iri(self.base, identifier)

    def encode_id(self, identifier: str) -> str:
        return f"<{self.get_iri(identifier)}>"

    def encode_axiom(self, link: Link) -> str:
        """Return a blank node that depends only on the link's ends, so that diffs stay small."""
        return f"_:l{_compute_digest(self.identifiers[link.term], self.identifiers[link.parent])}"

    def encode_family(self, family: Family) -> str:
        parent, member = (
            encode_local_name(identifier) if is_absolute(identifier) else identifier
            for identifier in (self.identifiers[family.parent], self.identifiers[family.members[0]])
        )
        return f"<{self.base}family/{parent}/{encode_local_name(family.facet)}/{member}>"

    def encode_decision(self, number: int) -> str:
        return f"<{self.base}decision/{number}>"

    def encode_source(self, origin: Origin) -> str:
        """Return the document's URL or, without one, an IRI derived from its name."""
        if (node := self._sources.get(origin)) is None:
            iri = create_web_iri(origin.url)
            iri = iri or f"{self.base}source/{quote(origin.document, errors='replace')}"
            node = self._sources[origin] = f"<{iri}>"
        return node

    def encode_quotation(self, evidence: Evidence) -> str:
        """Return the source's IRI with a fragment that identifies the sentence."""
        if (node := self._quotations.get(evidence)) is None:
            origin = evidence.origin
            source = self.encode_source(origin)[:-1]
            digest = _compute_digest(evidence.sentence, origin.title, str(origin.page))
            node = f"{source}{'/' if '#' in source else '#'}quote-{digest}>"
            self._quotations[evidence] = node
        return node


def collect_prefixes(taxonomy: Taxonomy) -> dict[str, str]:
    """Return the standard prefixes, `:` for the base IRI, and those of an imported file."""
    imported = taxonomy.imported.prefixes if taxonomy.imported else {}
    usable = {
        prefix: namespace
        for prefix, namespace in imported.items()
        if re.fullmatch(r"(?!xml)[A-Za-z][\w-]*", prefix, re.ASCII)
        and encode_reference(namespace).startswith("<")
    }
    return {"": get_base_iri(taxonomy), **usable, **PREFIXES}


def _compute_digest(*parts: str) -> str:
    return blake2b("\0".join(parts).encode(errors="replace"), digest_size=7).hexdigest()
