"""The term that a title or heading is about, in the spelling of running text."""

import re
from functools import lru_cache

from ontobuild.extraction.inflection import is_latin_genitive, singularize_word
from ontobuild.extraction.lexicon import get_lexicon
from ontobuild.extraction.structure.generic_nouns import SECTION_NOUNS
from ontobuild.extraction.tagging import tag_word
from ontobuild.extraction.tagset import Tag, compile_rule
from ontobuild.model.labels import get_head_noun, get_head_phrase
from ontobuild.model.mentions import Phrase

USAGE_WINDOW = 1500
"""The number of characters after a heading that are searched for its spelling in running text."""

_MAX_TOPIC_WORDS = 10
_MAX_TOPIC_LENGTH = 120
_NUMBERING = r"(?:(?:Chapter|Section|Part|Appendix) \w{1,5}[.:]? |\d{1,3}(?:\.\d{0,3})++ )"
_FRAME = (
    r"(?i:(?:what|who) (?:is|are)(?: \(are\))? |what .{0,30}?\babout |about |understanding "
    r"|(?:an? )?(?:introduction|guide) to |(?:an )?overview of "
    r"|(?:types|kinds|list) of )"
)
_PREFIX = re.compile(rf"{_NUMBERING}?{_FRAME}?(?i:(?:the|an?) (?=\w\w))?")
_SUFFIX = re.compile(
    r" (?:[(\[{]|[|—–] |- (?=[A-Z]))|: |—|, (?:an?|the|or) | ?[?¶]| (?i:overview|basics)$"
)
_WORD = re.compile(r"[^\W_][\w'+#./-]*+(?<![.-])|[^\W_]")
_LABEL = re.compile(r"[^\W_](?:[\w' +#/&–-]|[.,](?=\w)|, |(?<=\b[A-Z])\.|(?<=\bSt)\.)*+")
# One tag for each word. An instruction, a clause and a question are not topics.
_NOT_A_TOPIC = compile_rule(
    r"[<AUXILIARY|PRONOUN|SUBORDINATOR|CONJUNCTION|DEICTIC|NEGATION>]"
    r"|^[<VERB|ADPOSITION|QUANTIFIER|AND_OR|ADVERB|GERUND>]."
    r"|^[<NOUN_OR_VERB|NOUN_OR_PAST>][<ARTICLE|QUANTIFIER>]"
    r"|.[<ADPOSITION|ARTICLE|AND_OR>]$"
    r"|^<NUMBER|VERB|FUNCTION_WORD>$"
)
_CAPITALIZED_WORD = re.compile(r"\b[A-Z][a-z]+\b(?!'s)")
_SENTENCE_BOUNDARY = re.compile(r'(?<![A-Z])[.?!:\n"]')


def find_topic(heading: str, following_text: str) -> Phrase | None:
    """Return the term that `heading` names, or None if it is a clause or a generic heading.

    Args:
        heading: A title or heading, which the result's offsets index.
        following_text: The text under it, whose usage tells title case from a proper name.

    >>> find_topic("What Are Kidney Stones?", "").label
    'kidney stone'
    >>> find_topic("Red River (Texas)", "Barges used the Red River.").label
    'Red River'
    """
    start, end = _find_topic_range(heading)
    if end - start > _MAX_TOPIC_LENGTH or not _LABEL.fullmatch(heading, start, end):
        return None
    surface, is_name = restore_case(heading[start:end], following_text)
    subject = f"{heading[start:end]} is "
    if not (is_name or following_text.startswith((subject, f"\n{subject}")) or _is_topic(surface)):
        return None
    label = surface if is_name else singularize_term(surface)
    if label.lower() in SECTION_NOUNS or len(label) < 2 or label.isdigit():
        return None
    if label != surface and " and " in surface:  # "Neck injuries and disorders" is two topics.
        return None
    return Phrase(label, start, end, is_name, label != surface)


def _find_topic_range(heading: str) -> tuple[int, int]:
    """Return the range of `heading` without its numbering, question frame and subtitle."""
    prefix = _PREFIX.match(heading)
    start = prefix.end() if prefix else 0
    suffix = None if heading.isalpha() else _SUFFIX.search(heading, start)
    return start, suffix.start() if suffix else len(heading.rstrip(" .:"))


def restore_case(surface: str, following_text: str) -> tuple[str, bool]:
    """Return `surface` as running text would capitalize it, and whether it is a proper name."""
    if surface.islower():
        return surface, False
    if _is_name(surface, following_text):
        return surface, True
    recased = _CAPITALIZED_WORD.sub(
        lambda word: _lower_common_word(word[0], following_text), surface
    )
    return recased, False


def _is_name(surface: str, following_text: str) -> bool:
    if " " in surface:
        if surface.rpartition(" ")[2][:1].isupper() and surface in following_text:
            is_repeated_heading = f"\n{surface}\n" in following_text
            return not (is_repeated_heading or f" {surface.lower()}" in following_text)
        _, space, head = get_head_phrase(surface).rpartition(" ")
        return bool(space) and head.istitle() and _occurs_mid_sentence(head, following_text)
    if f" {surface.lower()}" in following_text:
        return False
    # A singular verb shows that a word in -s is not a plural.
    may_be_name = "-" in surface or singularize_term(surface) != surface
    if may_be_name and f"{surface} is " in following_text:
        return True
    return _occurs_mid_sentence(surface, following_text)


def _occurs_mid_sentence(word: str, text: str) -> bool:
    position = 0
    while (position := text.find(f" {word}", position + 1)) > 0:
        if not _SENTENCE_BOUNDARY.match(text, position - 1):
            return True
    return False


def _lower_common_word(word: str, following_text: str) -> str:
    lowercase = word.lower()
    if (
        f" {singularize_term(lowercase)}" in following_text
        or f" {lowercase}" in following_text
        or tag_word(lowercase) in Tag.ARTICLE + Tag.ADPOSITION + Tag.AND_OR
    ):
        return lowercase
    is_common = lowercase in get_lexicon().words and not _occurs_mid_sentence(word, following_text)
    return lowercase if is_common else word


def _is_topic(surface: str) -> bool:
    words = _WORD.findall(surface)
    if not 0 < len(words) <= _MAX_TOPIC_WORDS:
        return False
    if len(words) > 1 and get_head_noun(singularize_term(surface.lower())) in SECTION_NOUNS:
        return False
    return not _NOT_A_TOPIC.search("".join(map(tag_word, words)))


def singularize_term(surface: str) -> str:
    """Return `surface` with a singular head noun, even if the head is capitalized.

    >>> [singularize_term(term) for term in ("ConfigMaps", "open APIs", "AIDS", "birds of prey")]
    ['ConfigMap', 'open API', 'AIDS', 'bird of prey']
    """
    phrase = get_head_phrase(surface) if " " in surface else surface
    head = phrase[phrase.rfind(" ") + 1 :]
    singular = _singularize_head(head)
    if singular == head:
        return surface
    modifiers = phrase[: -len(head)]
    if modifiers and is_latin_genitive(modifiers[:-1].rpartition(" ")[2], head):
        return surface
    return modifiers + singular + surface[len(phrase) :]


@lru_cache(maxsize=50_000)
def _singularize_head(word: str) -> str:
    if word.islower():
        return singularize_word(word)
    if word.isupper() or len(word) < 3:
        return word
    if word[-1] == "s" and word[-3:-1].isupper():
        return word[:-1]
    lowercase = word.lower()
    singular = singularize_word(lowercase)
    if singular == lowercase:
        return word
    pairs = zip(word, singular, strict=False)
    return "".join(old if old.lower() == new else new for old, new in pairs) + singular[len(word) :]
