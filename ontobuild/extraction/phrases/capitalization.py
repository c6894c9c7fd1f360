"""Decide whether capitals mark a name, or only the start of a sentence or title case."""

import re

from ontobuild.extraction.inflection import pluralize_word, singularize_word
from ontobuild.extraction.lexicon import get_lexicon
from ontobuild.extraction.phrases.usage import (
    find_occurrences,
    is_capitalized_mid_sentence,
    occurs_nearby,
)
from ontobuild.extraction.sentences import Sentence
from ontobuild.extraction.tagset import Tag
from ontobuild.extraction.word_classes import PREPOSITIONS
from ontobuild.model.mentions import Phrase

_MIN_STEM_LENGTH = 7
_COMMON_NOUN_ENDING = re.compile(
    r"...(?:tion|ism|ity|ness|ment|ogy|graphy|itis|sis|emia|oma|pathy|ase|[iy]de|[ao]te|ium"
    r"|philia|phobia|plasia|trophy|tomy|scopy|plasty|uria|penia|algia|[cfl]en|"
    r"[^e]ol|[mzpdt]ine|[cxlz]in|id|pod)$"
)
_ADJECTIVE_ENDINGS = ("ic", "ial", "nal", "ral", "mal", "cal", "tal", "ous", "lar", "ive", "ary")
_NAME_ENDINGS = ("cles", "des", "tes", "nes", "as", "os", "ms", "ings")
_GENERIC_PREDICATE = re.compile(
    r"[^.;]{0,80}? (?:used (?:to|for|as|in)|made (?:from|with|of)|(?:caused|characteri[sz]ed) by) "
)
_PLURAL_COPULA = re.compile(r"(?: \([^()]{1,80}\))? are ")
_LAST_CAMEL_CASE_PART = re.compile(r"(?<=[A-Za-z]{2})[A-Z][a-z]+s$")


def starts_with_common_word(sentence: Sentence, surface: str, start: int, as_parent: bool) -> bool:
    """Return whether `surface`, which starts a clause at `start`, is capitalised only for that."""
    word, _, rest = surface.partition(" ")
    lower, lexicon = word.lower(), get_lexicon()
    if word.endswith(")"):  # "Copper(II)"
        word, lower = word.partition("(")[0], lower.partition("(")[0]
    if word[1:] != lower[1:] or not word[1:2].isalpha() or word == lower:
        return False
    if sentence.tags[start] in Tag.NAME_POSSESSIVE + Tag.VERB:
        return False
    if rest and (word in lexicon.adjectives or _continues_name(rest)):
        return False
    is_common = lower.rpartition("-")[2] in lexicon.words or lower in lexicon.words
    if is_common and lower in PREPOSITIONS and sentence.tags[start] == Tag.CAPITALIZED:
        return False
    if is_common != (word in lexicon.words):
        return is_common
    return _infer_common_word(
        sentence, surface, start + len(surface), is_common or as_parent, as_parent
    )


def _continues_name(words: str) -> bool:
    starts_with_name = words[0].isupper() and words[1:2] not in ("", " ")  # unlike "Vitamin C"
    return starts_with_name or (words.rpartition(" ")[2].istitle() and words[-2:].islower())


def _infer_common_word(
    sentence: Sentence, surface: str, end: int, default: bool, as_parent: bool
) -> bool:
    """Decide by syntax, usage and suffix, for a word that the lexicon has in both cases or none."""
    word, _, rest = surface.partition(" ")
    text, lower = sentence.text, word.lower()
    singular = singularize_word(lower)
    is_plural = singular != lower and not rest
    if (is_plural and as_parent) or (not rest and _PLURAL_COPULA.match(text, end)):
        return True
    if occurs_nearby(sentence, lower) or (is_plural and occurs_nearby(sentence, singular)):
        return True
    if " was " in text[end : end + 60] or is_capitalized_mid_sentence(sentence, word):
        return False
    if is_plural and not text.startswith((" is ", " ("), end):
        return not lower.endswith(_NAME_ENDINGS)
    if default or _COMMON_NOUN_ENDING.search(lower) or _is_compound_of_common_word(lower):
        return True
    # An unknown word before a noun is an eponym, as in "Ohtahara syndrome", or an adjective.
    return lower.endswith(_ADJECTIVE_ENDINGS) if rest else bool(_GENERIC_PREDICATE.match(text, end))


def _is_compound_of_common_word(word: str) -> bool:
    """Return whether `word` ends with a long word of the lexicon, as "cryotherapy" does."""
    words = get_lexicon().words
    return any(word[start:] in words for start in range(2, len(word) - _MIN_STEM_LENGTH + 1))


def build_common_label(surface: str, *, plural: bool) -> str | None:
    """Return title-case `surface` as a common noun's label, or None if its head is no such noun.

    >>> [build_common_label(name, plural=True) for name in ("Bengal Tigers", "ConfigMaps", "Paris")]
    ['Bengal tiger', 'ConfigMap', None]
    """
    lexicon = get_lexicon()
    *modifiers, head = surface.split(" ")
    lower = head.lower()
    if not plural:
        noun = lower if lower in lexicon.plurals else head if head in lexicon.adjectives else None
    elif head in lexicon.plurals:
        return None
    elif lower in lexicon.singulars:
        noun = singularize_word(lower)
    elif (part := _LAST_CAMEL_CASE_PART.search(head)) and part[0].lower() in lexicon.singulars:
        noun = head[: part.start()] + singularize_word(part[0].lower()).capitalize()
    else:
        noun = lexicon.singulars.get(head)
    return noun and " ".join([*map(_lower_common_word, modifiers), noun])


def find_attested_common_label(sentence: Sentence, surface: str) -> str | None:
    """Return the singular of a title-case plural that is written as often in lower case."""
    if not surface.endswith(("s", "a", "i", "ae")):
        return None
    modifiers, space, head = surface.rpartition(" ")
    plural = head.lower()
    if not head.istitle() or (singular := singularize_word(plural)) == plural:
        return None
    prefix = " ".join(map(_lower_common_word, modifiers.split())) + space
    # The name "Kubernetes" is written in lower case too, but has no singular.
    is_known = plural in get_lexicon().singulars or not plural.endswith("s")
    count = len(list(find_occurrences(sentence, prefix + plural)))
    if not count or count < len(list(find_occurrences(sentence, surface))):
        return None
    return prefix + singular if is_known or occurs_nearby(sentence, singular) else None


def convert_to_common(phrase: Phrase) -> Phrase:
    """Convert a title-case phrase that its sentence uses as a class, as in "a Snow Leopard"."""
    has_digit = any(map(str.isdigit, phrase.label))
    label = None if has_digit else build_common_label(phrase.label, plural=False)
    return Phrase(label or phrase.label, phrase.start, phrase.end)


def convert_to_common_plural(phrase: Phrase) -> Phrase:
    """Convert a title-case plural, as in "Snow Leopards are". Any other phrase is returned."""
    is_candidate = phrase.named and phrase.label.endswith("s")
    label = build_common_label(phrase.label, plural=True) if is_candidate else None
    return Phrase(label, phrase.start, phrase.end, plural=True) if label else phrase


def convert_common_plurals(sentence: Sentence, terms: list[Phrase]) -> list[Phrase]:
    """Convert the names of a list if all of them are bare plurals: "Ospreys and Red Kites"."""
    converted = []
    for term in terms:
        if term.named:
            term = convert_to_common_plural(term)
            # "Bill Gates" alone is no gate.
            is_lone_name = len(terms) == 1 and " " in term.label
            if term.named or is_lone_name or sentence.text.endswith("he ", 0, term.start):
                return terms
        converted.append(term)
    return converted


def is_used_as_common_noun(sentence: Sentence, phrase: Phrase) -> bool:
    """Return whether the document also writes the name `phrase` in lower case or in the plural."""
    modifiers, _, head = phrase.label.rpartition(" ")
    if head.lower() not in get_lexicon().plurals:
        return False
    plural = f"{modifiers} {pluralize_word(head.lower()).capitalize()}"
    return occurs_nearby(sentence, phrase.label.lower()) or (
        bool(modifiers) and plural != phrase.label and occurs_nearby(sentence, plural)
    )


def _lower_common_word(word: str) -> str:
    lower = word.lower()
    is_common = (
        len(word) > 1 and word[:2].istitle() and lower.rpartition("-")[2] in get_lexicon().words
    )
    return lower if is_common else word
