"""Label normalisation, and the head of a noun phrase."""

import re

MAX_LABEL_LENGTH = 200
"""The maximum length of a typed label, in characters."""
MAX_DEFINITION_LENGTH = 10_000

_MAX_SYMBOL_LENGTH = 3
_QUALIFIED_LABEL = re.compile(r".+ \(([^()]+)\)")
_PREPOSITIONS = frozenset({"of", "against", "for", "in", "on", "with", "to", "from", "by", "at"})
_PRIVATIVE_MODIFIERS = frozenset({"non", "anti", "pseudo", "false", "mock", "fake", "imitation"})


def normalize_label(label: str) -> str:
    """Return the key under which labels are compared, which ignores case and hyphens.

    >>> normalize_label("Guinea-Pig")
    'guinea pig'
    """
    return label.casefold().replace("-", " ")


def get_identity_key(label: str) -> str:
    """Like `normalize_label`, but a short symbol in capitals is a different name.

    >>> [get_identity_key(label) for label in ("CO", "Co", "AIDS", "Guinea-Pig")]
    ['CO', 'co', 'aids', 'guinea pig']
    """
    is_symbol = len(label) <= _MAX_SYMBOL_LENGTH and label.isupper()
    return label.replace("-", " ") if is_symbol else normalize_label(label)


def parse_qualifier(label: str) -> str:
    """Return the qualifier of a typed label, or "".

    >>> parse_qualifier("crane (machine)"), parse_qualifier("iron(III)")
    ('machine', '')
    """
    match = _QUALIFIED_LABEL.fullmatch(label)
    return match[1] if match else ""


def get_head_phrase(key: str) -> str:
    """Return the words up to the head noun.

    >>> get_head_phrase("war crime against humanity")
    'war crime'
    """
    words = key.split(" ")
    for index in range(1, len(words) - 1):
        if words[index] in _PREPOSITIONS:
            return " ".join(words[:index])
    return key


def get_head_noun(key: str) -> str:
    """Return the head noun.

    >>> get_head_noun("war crime against humanity")
    'crime'
    """
    return get_head_phrase(key).rpartition(" ")[2]


def list_generalizations(key: str) -> list[str]:
    """Return the key and each shorter phrase with the same head, longest first.

    >>> list_generalizations("large wild cat")
    ['large wild cat', 'wild cat', 'cat']
    >>> list_generalizations("non vascular plant")
    ['non vascular plant', 'plant']
    """
    if " " not in key:
        return [key]
    phrase = get_head_phrase(key)
    words = phrase.split(" ")
    shorter = [phrase] + [
        " ".join(words[start + 1 :])
        for start, word in enumerate(words[:-1])
        if word not in _PRIVATIVE_MODIFIERS
    ]
    return shorter if phrase == key else [key, *shorter]
