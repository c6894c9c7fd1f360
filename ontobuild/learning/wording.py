"""What the words of a label say about it, in any domain."""

import re
import unicodedata

from ontobuild.model.labels import get_head_phrase, list_generalizations, normalize_label

RELATIVE_MODIFIERS = frozenset(
    """
    other many most more several some various certain few numerous different similar same such
    related additional further remaining specific particular typical usual unusual ordinary normal
    regular standard general common uncommon rare basic simple complex main major minor chief
    principal key leading top prominent notable famous popular important significant known lesser
    familiar favourite favorite good better best bad worse worst great greater large larger largest
    big bigger biggest huge small smaller smallest little tiny high higher highest low lower long
    longer short shorter heavy light fast faster slow slower strong stronger weak new newer old
    older oldest young younger early earlier late later recent modern current former future first
    last second third next following previous local nearby possible potential real true actual
    serious severe mild dangerous harmful useful unique special single individual whole entire
    very highly relatively less given underlying associated affected resulting original final
    """.split()  # noqa: SIM905
)
"""Modifiers that compare, count, judge or refer back, and so mean nothing out of context."""

CLASSIFIER_NOUNS = frozenset(
    """
    kind type sort variety form species subspecies genus family order class group category member
    example instance one other thing item number range part name term word subtype variant case
    """.split()  # noqa: SIM905
)
"""Nouns for a position in a classification, not for a thing."""

ARABIC_NUMERALS = {"i": "1", "ii": "2", "iii": "3", "iv": "4", "vi": "6", "vii": "7", "viii": "8"}

_FUNCTION_WORDS = frozenset("of the a an and or in on with to for from by at".split())  # noqa: SIM905
_STEM_LENGTH = 5
_WORD = re.compile(r"[^\W_]+[+#]*")
_POSSESSIVE = re.compile(r"'s?(?= |$)")
_ACCENT = re.compile("[\u0300-\u036f]")


def get_term_key(label: str) -> str:
    """Return the key of a candidate. A word in capitals keeps them: "ALL" is not "all".

    >>> get_term_key("Guinea-Pig"), get_term_key("AIDS")
    ('guinea pig', 'AIDS')
    """
    letters = label.removesuffix("s")
    return (
        letters
        if letters.isupper() and letters.isalpha() and letters[1:]
        else normalize_label(label)
    )


def list_words(text: str) -> list[str]:
    """Return the words in lower case, without accents, punctuation or possessive endings.

    >>> list_words("Sjögren's syndrome, type II")
    ['sjogren', 'syndrome', 'type', 'ii']
    """
    if not text.isascii():
        text = _ACCENT.sub("", unicodedata.normalize("NFKD", text))
    return _WORD.findall(_POSSESSIVE.sub("", text).casefold())


def list_content_words(text: str) -> list[str]:
    """Return `list_words` without articles, prepositions and conjunctions."""
    return [word for word in list_words(text) if word not in _FUNCTION_WORDS]


def list_stems(text: str) -> list[str]:
    """Return the prefixes of the content words, which "retina" and "retinal" share.

    >>> list_stems("disorders of the retina")
    ['disor', 'retin']
    """
    return [word[:_STEM_LENGTH].removesuffix("s") or word for word in list_content_words(text)]


def list_broader_phrases(key: str) -> list[str]:
    """Return the shorter phrases that the key's wording implies, the nearest first.

    >>> list_broader_phrases("rare inherited eye disorder")[2:]
    ['disorder', 'rare disorder', 'inherited disorder']
    >>> list_broader_phrases("hepatitis b"), list_broader_phrases("ataxia type 2")
    (['hepatitis'], ['ataxia'])
    """
    if " " not in key:
        return []
    if (subtype := _SUBTYPE.search(key)) and subtype.start():
        base = key[: subtype.start()].rstrip(",")
        return [base, *list_broader_phrases(base)]
    *modifiers, head = get_head_phrase(key).split(" ")
    paired = (
        f"{word} {head}"
        for previous, word in zip(["", *modifiers], modifiers[:-1], strict=False)
        if previous != "non" and word != "non"
    )
    return [*list_generalizations(key)[1:], *paired]


_SUBTYPE = re.compile(r"(?: (?:type|class|group|stage))? (?:\d+[a-z]?|[a-z]\d*|[ivx]+[ab]?)$")
