"""Build the `Phrase` for a span of a sentence: its label, number and capitalisation."""

import re

from ontobuild.extraction.inflection import SINGULAR_HOMOGRAPHS, is_latin_genitive, singularize_word
from ontobuild.extraction.lexicon import get_lexicon
from ontobuild.extraction.phrases.capitalization import (
    build_common_label,
    find_attested_common_label,
    starts_with_common_word,
)
from ontobuild.extraction.phrases.usage import singularize_by_usage
from ontobuild.extraction.sentences import Sentence
from ontobuild.extraction.tagging import tag_token
from ontobuild.extraction.tagset import Tag
from ontobuild.extraction.word_classes import (
    DEGREE_ADVERBS,
    EVALUATIVE_ADJECTIVES,
    NAMING_PARTICIPLES,
    VERBAL_PARTICIPLES,
)
from ontobuild.model.mentions import Phrase

_MAX_WORD_COUNT = 10
_MAX_UNIT_LENGTH = 3
_WORD_OUTSIDE_ASIDES = re.compile(r"[^ _]+")
_PLAIN_NAME_TAGS = Tag.CAPITALIZED + " "
_OMISSIBLE_TAGS = Tag.NUMBER + Tag.NAME_PARTICLE
_IDENTIFIER_TAGS = Tag.CODE + Tag.NUMBER
_COMPLEMENT_TAGS = Tag.OF + Tag.PREPOSITION
_COMMON_HEAD_TAGS = Tag.POSSIBLE_NOUN + Tag.ADJECTIVE
_NAME_START_TAGS = Tag.NAME_WORD + Tag.NAME_POSSESSIVE + Tag.THE

_PLURAL_ENDINGS = {Tag.NOUN: ("a", "i"), Tag.CAPITALIZED: ("s", "a", "i", "ae")}
_EPITHET_ENDINGS = ("as", "es", "is", "os", "us", "ans", "ens", "ps")

type _Analysis = tuple[tuple[str, ...], str, int, int]
"""A label's words, their tags, the index of the head, and the length of the omitted prefix."""


def build_phrase(
    sentence: Sentence, tags: str, start: int, end: int, as_parent: bool = False
) -> Phrase | None:
    """Return the phrase for `sentence.text[start:end]`, or None if that text is no term.

    With `as_parent`, modifiers that do not restrict a category are omitted.
    """
    surface = sentence.text[start:end]
    if tags[start] in Tag.NONFINITE and " " in surface:
        start = _adjust_participle_start(sentence, tags, start, end)
        surface = sentence.text[start:end]
    if start == sentence.first_word_start and starts_with_common_word(
        sentence, surface, start, as_parent
    ):
        surface = surface[0].lower() + surface[1:]
    # Most phrases are one plain word, or a name of plain words.
    if surface.isalpha():
        tag = tag_token(surface)[0]
        if tag in Tag.PLURAL:
            if surface in get_lexicon().singulars and surface not in SINGULAR_HOMOGRAPHS:
                return Phrase(singularize_word(surface), start, end, False, True)
        elif not surface.endswith(_PLURAL_ENDINGS.get(tag, "s")):
            is_term = tag == Tag.CODE or end - start > 1
            return Phrase(surface, start, end, tag in Tag.NAME_WORD) if is_term else None
        return _inflect_phrase(sentence, (surface,), tag, 0, start, end, as_parent)
    span_tags = tags[start:end]
    if not span_tags.strip(_PLAIN_NAME_TAGS) and surface[-1] not in "s " and surface[0].isupper():
        return Phrase(" ".join(surface.split()), start, end, True)
    if span_tags[0] == "_":  # an enumerator such as "(a)"
        start = end - len(span_tags.lstrip("_ "))
        return build_phrase(sentence, tags, start, end, as_parent) if start < end else None
    analysis = _analyze_words(surface, span_tags, as_parent)
    if analysis is None:
        return None
    words, word_tags, head, omitted_length = analysis
    return _inflect_phrase(sentence, words, word_tags, head, start + omitted_length, end, as_parent)


def get_last_word(phrase: Phrase) -> str:
    """Return the last word of the label, which is the head noun unless a complement follows it."""
    return phrase.label.rpartition(" ")[2]


def has_noun_modifier(phrase: Phrase) -> bool:
    """Return whether `phrase` is a noun compound, such as "data type"."""
    words = phrase.label.rsplit(" ", 2)
    return len(words) > 1 and tag_token(words[-2])[0] in Tag.SINGULAR + Tag.NOUN_OR_PAST


def _analyze_words(surface: str, tags: str, as_parent: bool) -> _Analysis | None:
    """Split `surface` into the words of its label."""
    words, word_tags = _split_words(surface, tags)
    # A span may end at a space within the brackets of "poly(vinyl chloride)".
    if not 0 < len(words) <= _MAX_WORD_COUNT or surface != surface.strip():
        return None
    if Tag.PARTICIPLE in word_tags and not NAMING_PARTICIPLES.isdisjoint(words[1:-1]):
        return None
    head, omitted_length = _find_head(surface, word_tags), 0
    may_omit = as_parent or word_tags[0] in _OMISSIBLE_TAGS or head > 2 or words[0] == "multiple"
    first = _count_omitted_words(words, word_tags, head, as_parent) if may_omit else 0
    if first:
        omitted_length = surface.find(words[first].partition(" ")[0], len(" ".join(words[:first])))
    return tuple(words[first:]), word_tags[first:], head - first, omitted_length


def _split_words(surface: str, tags: str) -> tuple[list[str], str]:
    """Return the words of `surface` outside asides, and one tag for each, out of context."""
    if "(" in surface or "[" in surface:
        spans = [word.span() for word in _WORD_OUTSIDE_ASIDES.finditer(tags)]
        words = [" ".join(surface[start:end].split()) for start, end in spans]
        return words, "".join(
            tags[start] if "(" in word or not word else tag_token(word)[0]
            for word, (start, _) in zip(words, spans, strict=True)
        )
    words = surface.split()
    return words, "".join([tag_token(word)[0] for word in words])


def _find_head(surface: str, word_tags: str) -> int:
    """Return the index of the head noun: "crimes" in "crimes against humanity"."""
    head = len(word_tags) - 1
    if head > 1 and surface[0].islower():
        for index in range(1, head):
            if word_tags[index] in _COMPLEMENT_TAGS:
                return index - 1
    has_identifier = head and word_tags[head] in _IDENTIFIER_TAGS
    return head - 1 if has_identifier and word_tags[head - 1] in Tag.PLURAL else head


def _count_omitted_words(words: list[str], word_tags: str, head: int, as_parent: bool) -> int:
    """Return how many leading words are quantities, possessors or evaluations."""
    count, graded = 0, get_lexicon().graded
    for index in range(head):
        tag, word = word_tags[index], words[index]
        if tag == Tag.NUMBER:
            # The number in "type 2" or "Apollo 11" is part of the term.
            is_omitted = index == count or (as_parent and word_tags[index - 1] not in Tag.SINGULAR)
        elif word == "multiple":  # a quantifier, except in a singular such as "multiple sclerosis"
            is_omitted = word_tags[head] in Tag.PLURAL
        elif not as_parent:
            is_particle = tag == Tag.NAME_PARTICLE and index == count
            is_omitted = is_particle or (tag == Tag.POSSESSIVE and head - index > 2)
        else:
            follows_quantity = index == count > 0 and word_tags[index - 1] == Tag.NUMBER
            is_omitted = (
                tag in Tag.GENITIVE
                or word in EVALUATIVE_ADJECTIVES
                or word.rpartition("-")[2] in graded
                or word.endswith("-most")
                or (follows_quantity and index < head - 1 and is_unit(word))
                or ("-" in word and index < head - 1 and _is_measurement(word))
            )
        if is_omitted:
            count = index + 1
    return count


def is_unit(word: str) -> bool:
    """Return whether `word`, after a number, has the form of a unit symbol."""
    return len(word) <= _MAX_UNIT_LENGTH and not (word.islower() and word in get_lexicon().words)


def _is_measurement(compound: str) -> bool:
    """Return whether `compound` starts with a number, as in "four-door saloon car"."""
    return tag_token(compound.partition("-")[0])[:1] in (Tag.NUMBER, Tag.QUANTIFIER)


def _inflect_phrase(
    sentence: Sentence,
    words: tuple[str, ...],
    word_tags: str,
    head: int,
    start: int,
    end: int,
    as_parent: bool,
) -> Phrase | None:
    """Join `words` into a label, with the word at index `head` in the singular."""
    word, tag = words[head], word_tags[head]
    may_be_plural = tag in Tag.PLURAL or (tag == Tag.NOUN and word.endswith(("a", "i")))
    if may_be_plural and not _is_latin_name(words, head):
        is_known = word in get_lexicon().words and word not in SINGULAR_HOMOGRAPHS
        singular = singularize_word(word) if is_known else singularize_by_usage(sentence, word)
        is_plural = singular != word or (is_known and tag in Tag.PLURAL)
        if is_plural or len(words) == 1:
            label = " ".join((*words[:head], singular, *words[head + 1 :]))
            return Phrase(label, start, end, False, is_plural)
    label = " ".join(words)
    if word_tags[0] in _NAME_START_TAGS:
        if head > 1 and tag in _IDENTIFIER_TAGS:  # "Usher syndrome type 2" is no name
            tag = word_tags[head - 1]
        is_name = tag not in _COMMON_HEAD_TAGS or Tag.THE in word_tags or Tag.OF in word_tags
    else:  # "messenger RNA" is no name
        is_name = tag in Tag.PROPER and not word.isupper()
    if is_name and Tag.OF not in word_tags and Tag.NAME_PARTICLE not in word_tags:
        has_final_s = word[-1] == "s"
        if has_final_s and len(word) > 2 and word[:-1].isupper():
            return Phrase(label[:-1], start, end, False, True)
        common_label = build_common_label(label, plural=True) if as_parent and has_final_s else None
        if common_label := common_label or find_attested_common_label(sentence, label):
            return Phrase(common_label, start, end, False, True)
    return Phrase(label, start, end, is_name) if is_name or len(label) > 1 else None


def _is_latin_name(words: tuple[str, ...], head: int) -> bool:
    """Return whether `words` resemble "Takifugu rubripes" or "levator ani", which are singular."""
    if not head:
        return False
    previous, word, known_words = words[head - 1], words[head], get_lexicon().words
    is_genus = (
        head == 1 and len(previous) > 1 and previous.istitle() and previous not in known_words
    )
    is_epithet = word[-1] != "s" or (word not in known_words and word.endswith(_EPITHET_ENDINGS))
    return (is_genus and is_epithet) or is_latin_genitive(previous, word)


def _adjust_participle_start(sentence: Sentence, tags: str, start: int, end: int) -> int:
    """Return the start of a phrase whose first word is a participle.

    "Sexually transmitted infection" includes its adverb, and "causing infection" omits its verb.
    """
    text = sentence.text
    second_word_start = text.find(" ", start, end) + 1
    adverb = text[: max(0, start - 1)].rpartition(" ")[2]
    word = text[start : second_word_start - 1].lower()
    is_modified = adverb.endswith("ly") and adverb.isalpha() and tags[start] == Tag.PARTICIPLE
    if is_modified and word not in NAMING_PARTICIPLES:
        return second_word_start if adverb.lower() in DEGREE_ADVERBS else start - len(adverb) - 1
    # After an article, as in "the carrying capacity", the participle is no verb.
    follows_article = tags[:start].rstrip().endswith((Tag.THE, Tag.INDEFINITE))
    is_verb = word in VERBAL_PARTICIPLES and (word in EVALUATIVE_ADJECTIVES or not follows_article)
    return second_word_start if is_verb and tags[second_word_start] not in " _" else start
