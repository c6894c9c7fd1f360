"""How the document uses a word, for decisions that the lexicon cannot make.

Only the document around the sentence is searched, so the result is independent of batching and
the time for each phrase is bounded.
"""

from collections.abc import Iterator

from ontobuild.extraction.inflection import (
    SINGULAR_HOMOGRAPHS,
    list_possible_singulars,
    singularize_word,
)
from ontobuild.extraction.lexicon import get_lexicon
from ontobuild.extraction.sentences import Sentence
from ontobuild.extraction.tagging import tag_token
from ontobuild.extraction.tagset import Tag, compile_rule

USAGE_RADIUS = 4000
"""The number of characters searched on each side of a sentence's start."""
_MAX_OCCURRENCES = 20
_CONTEXT_LENGTH = 40
_SINGULAR_VERBS = (" is ", " was ", " has ")
# The tags before a noun that cannot be the subject of the next verb, as in "a lack of lipids is".
_GOVERNED = compile_rule(r"[<ADPOSITION|AND_OR|GERUND>][^.,;]*+$")


def find_occurrences(sentence: Sentence, words: str) -> Iterator[int]:
    """Yield the document offsets near `sentence` at which `words` occur as whole words."""
    text, length = sentence.document.text, len(words)
    start, end = max(0, sentence.offset - USAGE_RADIUS), sentence.offset + USAGE_RADIUS
    for _ in range(_MAX_OCCURRENCES):
        start = text.find(words, start, end)
        if start < 0:
            return
        previous, following = text[start - 1 : start], text[start + length : start + length + 2]
        is_in_identifier = previous in (".", "/") or (
            following[1:].isalpha() and following[0] in "./"
        )
        if not (previous.isalnum() or following[:1].isalnum() or is_in_identifier):
            yield start
        start += length


def occurs_nearby(sentence: Sentence, words: str) -> bool:
    """Return whether `words` occur near `sentence`, in the same case."""
    return next(find_occurrences(sentence, words), None) is not None


def occurs_in_any_case(sentence: Sentence, words: str) -> bool:
    """Return whether `words` occur near `sentence`, possibly with an initial capital."""
    text, start = sentence.document.text, max(0, sentence.offset - USAGE_RADIUS)
    # One search for the common suffix of both spellings rejects most candidates.
    if text.find(words[1:], start, sentence.offset + USAGE_RADIUS) < 0:
        return False
    return occurs_nearby(sentence, words) or occurs_nearby(sentence, words[0].upper() + words[1:])


def is_capitalized_mid_sentence(sentence: Sentence, word: str) -> bool:
    """Return whether the capitalised `word` follows a lower-case word near `sentence`."""
    text = sentence.document.text
    return any(
        text[start - 2 : start - 1].islower() and text[start - 1] == " "
        for start in find_occurrences(sentence, word)
    )


def takes_singular_verb(sentence: Sentence, word: str) -> bool:
    """Return whether `word` is the subject of "is", "was" or "has" near `sentence`."""
    text = sentence.document.text
    # "Lions is a novel" says nothing about lions.
    for spelling in (word,) if word in get_lexicon().words else (word, word.capitalize()):
        for start in find_occurrences(sentence, spelling):
            if text.startswith(_SINGULAR_VERBS, start + len(word)):
                line = text[max(0, start - _CONTEXT_LENGTH) : start].rpartition("\n")[2]
                if not _GOVERNED.search(" ".join(map(tag_token, line.lower().split()))):
                    return True
    return False


def find_attested_singular(sentence: Sentence, word: str) -> str | None:
    """Return a possible singular of `word` that occurs near `sentence`."""
    for singular in list_possible_singulars(word):
        if tag_token(singular)[0] not in Tag.FUNCTION_WORD and occurs_nearby(sentence, singular):
            return singular
    return None


def singularize_by_usage(sentence: Sentence, word: str) -> str:
    """Return the singular of `word` by the lexicon, else by usage, else by suffix rules."""
    singular = singularize_word(word)
    if word in SINGULAR_HOMOGRAPHS:
        return find_attested_singular(sentence, word) or word
    if word.rpartition("-")[2] in get_lexicon().words:
        return singular
    if attested := find_attested_singular(sentence, word):
        return attested
    return word if singular == word or takes_singular_verb(sentence, word) else singular
