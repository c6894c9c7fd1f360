"""Concept identifiers. One is minted from a concept's first label, and never changes."""

import re
from collections.abc import Container, Iterable
from itertools import count

OBO_NAMESPACE = "http://purl.obolibrary.org/obo/"

_NOT_IN_NAME = re.compile(r"[^\w +.\-]|[_\ufff0-\uffff\U000e0000-\U0010ffff]|^\.|\.\Z")


def encode_local_name(name: str) -> str:
    """Encode `name` as the local part of an IRI. The encoding is injective and has no slash.

    >>> [encode_local_name(name) for name in ("big cat", "C++", "C#", "a_b", "café")]
    ['big_cat', 'C++', 'C%23', 'a%5Fb', 'café']
    """
    return _NOT_IN_NAME.sub(percent_encode, name).replace(" ", "_")


def percent_encode(match: re.Match[str]) -> str:
    """Return the matched text with every UTF-8 byte percent-encoded."""
    return "".join(f"%{byte:02X}" for byte in match[0].encode(errors="surrogatepass"))


def mint_identifier(label: str, taken: Container[str] = ()) -> str:
    """Return a local identifier for a new concept, with a number if another concept has had it.

    >>> mint_identifier("big cat"), mint_identifier("crane", {"crane"})
    ('big_cat', 'crane_2')
    """
    name = encode_local_name(label)
    candidates = (name if number == 1 else f"{name}_{number}" for number in count(1))
    return next(candidate for candidate in candidates if candidate not in taken)


def collect_reserved_identifiers(identifiers: Iterable[str]) -> set[str]:
    """Return `identifiers` and the local names of the IRIs among them, none of which may be minted.

    The base IRI can be set to the namespace of any imported IRI.

    >>> sorted(collect_reserved_identifiers(["yacht", "https://example.org/fleet#boat"]))
    ['boat', 'https://example.org/fleet#boat', 'yacht']
    """
    reserved = set(identifiers)
    return reserved | {key[max(map(key.rfind, "#/:")) + 1 :] for key in reserved if ":" in key}


def is_absolute(identifier: str) -> bool:
    """Whether an identifier is an imported IRI. A local one has no colon."""
    return ":" in identifier
