"""Abbreviation pairs, by the algorithm of Schwartz and Hearst (2003).

"A simple algorithm for identifying abbreviation definitions in biomedical text", Pacific
Symposium on Biocomputing 8: 451-462.
"""

import re
from collections.abc import Iterator

from ontobuild.extraction.lexicon import get_lexicon
from ontobuild.extraction.phrase_parser import find_sentence
from ontobuild.extraction.sentences import Sentence
from ontobuild.extraction.structure.topics import singularize_term
from ontobuild.extraction.tagging import tag_word
from ontobuild.extraction.tagset import Tag
from ontobuild.model.documents import Document
from ontobuild.model.labels import get_head_phrase
from ontobuild.model.mentions import Phrase
from ontobuild.model.terminology import Abbreviation

# A short form has a capital after its first character, or a capital and a digit: CJD, mRNA, T3.
_SHORT_FORM = r"(?=[\w/&-]{1,9}?[A-Z]|[A-Z][a-z]?\d)[^\W_][\w/&-]{1,9}+(?: [A-Z\d]{1,3}+\b)?"
_PARENTHESIS = re.compile(
    rf"\((?<= \()(?:(?:or |abbreviated (?:as )?)?\"?(?P<short>{_SHORT_FORM})\"?[),;]"
    r"|(?<=[A-Z\ds] \()(?P<long>[^\W\d_][\w' /-]{5,80}+)\))"
)
_SHORT_FORM_BEFORE = re.compile(rf"(?<![\w/&-])(?P<short>{_SHORT_FORM}) \($")
_LONG_FORM_BOUNDARY = re.compile(r'.*(?:[\n();:"\[\]—]|[.?!] )')
_NOT_A_SHORT_FORM = re.compile(r"I++|.*-[a-z]++(?:-.*)?|[a-z]++-[A-Z]++-.*")
"""A Roman numeral, or a pronunciation guide such as "AT-o-pe"."""
_CLAUSE_TAGS = Tag.AUXILIARY + Tag.SUBORDINATOR + Tag.PRONOUN
_FUNCTION_TAGS = (
    _CLAUSE_TAGS + Tag.ARTICLE + Tag.DEICTIC + Tag.ADPOSITION + Tag.AND_OR + Tag.CONJUNCTION
)
_MAX_LONG_FORM_LENGTH = 120
_MAX_SHORT_FORM_LENGTH = 16


def extract_abbreviations(document: Document, start: int, end: int) -> Iterator[Abbreviation]:
    """Yield each "long form (SHORT)" and "SHORT (long form)" of `document.text[start:end]`.

    >>> from ontobuild.model.documents import Origin
    >>> document = Document("We use heat pumps (HPs).", Origin("notes"))
    >>> [pair] = extract_abbreviations(document, 0, len(document.text))
    >>> pair.short_form.label, pair.long_form.label
    ('HP', 'heat pump')
    """
    text = document.text
    for match in _PARENTHESIS.finditer(text, start, end):
        if match["short"]:
            short_range, long_end = match.span("short"), match.start() - 1
            long_end -= text[long_end - 1 : long_end] == '"'
            window_start = max(0, long_end - _MAX_LONG_FORM_LENGTH)
            boundary = _LONG_FORM_BOUNDARY.match(text[window_start:long_end].replace("\n", ";"))
            window_start += boundary.end() if boundary else 0
        else:
            before = max(0, match.start() - _MAX_SHORT_FORM_LENGTH)
            if not (short := _SHORT_FORM_BEFORE.search(text, before, match.start() + 1)):
                continue
            short_range, (window_start, long_end) = short.span("short"), match.span("long")
        index = _align_short_form(text[slice(*short_range)], text[window_start:long_end])
        if index is None or (match["long"] and index):
            continue
        sentence = find_sentence(document, match.start())
        short_start, short_end = (offset - sentence.offset for offset in short_range)
        long_start, long_end = window_start + index - sentence.offset, long_end - sentence.offset
        if min(short_start, long_start) >= 0 and max(short_end, long_end) <= len(sentence.text):
            surface = sentence.text[short_start:short_end]
            label = singularize_term(surface) if surface[-2:-1].isupper() else surface
            short_form = Phrase(label, short_start, short_end, plural=label != surface)
            long_form = _make_long_form(sentence, long_start, long_end, short_form.plural)
            yield Abbreviation(
                short_form, long_form, sentence.text, sentence.offset, document.origin
            )


def _align_short_form(short_form: str, window: str) -> int | None:
    """Return the start of the shortest suffix of `window` that `short_form` abbreviates."""
    if _NOT_A_SHORT_FORM.fullmatch(short_form):
        return None
    characters = [
        character for character in singularize_term(short_form).lower() if character.isalnum()
    ]
    lowercase = window.lower()
    if len(lowercase) != len(window) or not characters:
        return None
    initials = list(re.finditer(r"(?<![\w'])[^\W_]", lowercase))[-len(characters) :]
    if [initial[0] for initial in initials] == characters:
        # The greedy search would start "ataxia and anemia (AAA)" inside its first word.
        index = initials[0].start()
    else:
        lowercase = lowercase.rpartition(", ")[2].rjust(len(window))
        index = len(window)
        for character in reversed(characters[1:]):
            if (index := lowercase.rfind(character, 0, index)) < 0:
                return None
        while (index := lowercase.rfind(characters[0], 0, index)) >= 0:
            starts_word = index == 0 or not lowercase[index - 1].isalnum()
            if starts_word and not _is_function_word(window[index:].partition(" ")[0]):
                break
        else:
            return None
    index = window.rfind(" ", 0, index + 1) + 1
    words = window[index:].split()
    size = len(characters)
    is_valid = (
        len(words) <= min(size + 5, 2 * size)
        and len(window) - index > len(short_form) + 2
        and short_form not in words
        and not _is_function_word(words[-1])
        and not any(
            word.islower() and tag_word(word) in _CLAUSE_TAGS for word in words if word.isalpha()
        )
    )
    return index if is_valid else None


def _is_function_word(word: str) -> bool:
    return word.islower() and word.isalpha() and tag_word(word) in _FUNCTION_TAGS


def _make_long_form(sentence: Sentence, start: int, end: int, is_plural: bool) -> Phrase:
    surface = sentence.text[start:end]
    first_word, _, rest = surface.partition(" ")
    if start == 0 and first_word.istitle() and sentence.tags[0].islower() and not rest.istitle():
        surface = surface[0].lower() + surface[1:]
    head = get_head_phrase(surface).rpartition(" ")[2]
    # With a singular short form, an unknown or capitalized word in -s is not a plural.
    label = singularize_term(surface) if is_plural or head in get_lexicon().singulars else surface
    return Phrase(
        label, start, end, head.istitle() and bool(rest) and not is_plural, label != surface
    )
