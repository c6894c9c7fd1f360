"""Finds the occurrences of candidate terms in titles, headings, markup and running text."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from ontobuild.extraction.lexicon import get_lexicon
from ontobuild.extraction.sentences import Sentence, split_sentences
from ontobuild.extraction.structure.generic_nouns import SECTION_NOUNS
from ontobuild.extraction.structure.topics import USAGE_WINDOW, find_topic
from ontobuild.extraction.tagset import compile_rule
from ontobuild.extraction.terminology.noun_chunks import find_noun_chunks
from ontobuild.extraction.terminology.term_counts import Location, Occurrence, Passage, TermCounter
from ontobuild.model.documents import BlockKind, Document, Span, SpanKind
from ontobuild.model.mentions import Phrase
from ontobuild.model.terminology import Definition

_PLAIN_HEADING = re.compile(r"[A-Z](?<![^\n].)[^\n.:;!=]{1,80}+(?<=[\w)?])(?=\n++[A-Z][^\n]{80})")
_CODE_TERM = re.compile(r"[A-Za-z][A-Za-z\d]++(?:[-_][A-Za-z\d]++){0,3}")
_LITERALS = frozenset({"true", "false", "null", "none", "nil", "foo", "bar", "baz"})
_MARKED_WORDS = compile_rule(
    r"(?:<ARTICLE> )?"
    r"(?P<term>(?:<CONTENT_WORD|NUMBER> ){0,5}<POSSIBLE_NOUN|CAPITALIZED|CODE>)"
)
_MAX_SPAN_LENGTH = 80
_ITEM_MARKS = "-:•"
_TEXT, _MARKED = Location.TEXT.value, Location.MARKED.value
_get_start = attrgetter("start")


class Heading(NamedTuple):
    """A heading at document offset `start`, and the term of it, if any."""

    text: str
    start: int
    topic: Phrase | None
    body_start: int


def find_headings(document: Document, start: int, end: int) -> list[Heading]:
    """Return the headings of `document.text[start:end]`.

    In plain text, a heading is a short unpunctuated line before a paragraph.
    """
    text, blocks = document.text, document.blocks
    if blocks:
        first, last = (bisect_left(blocks, offset, key=_get_start) for offset in (start, end))
        ranges = [(b.start, b.end) for b in blocks[first:last] if b.kind is BlockKind.HEADING]
    else:
        ranges = [match.span() for match in _PLAIN_HEADING.finditer(text, start, end)]
    headings = []
    for heading_start, heading_end in ranges:
        heading = text[heading_start:heading_end]
        following_text = text[heading_end : heading_end + USAGE_WINDOW]
        body_start = heading_end + len(following_text) - len(following_text.lstrip("\n"))
        headings.append(
            Heading(heading, heading_start, find_topic(heading, following_text), body_start)
        )
    return headings


def count_title(
    counter: TermCounter, document: Document, document_index: int, topic: Phrase
) -> None:
    """Add `topic`, the term of the document's title, to `counter`."""
    passage = Passage(document.origin.title, 0, document.origin)
    _count_label(counter, Location.TITLE, document_index, passage, topic)


def count_terms(
    counter: TermCounter,
    document: Document,
    document_index: int,
    definitions: Sequence[Definition],
    headings: Sequence[Heading],
    text_ranges: Sequence[tuple[int, int]],
) -> None:
    """Add to `counter` the defined terms, the headings and the phrases of `text_ranges`."""
    primary = [definition for definition in definitions if definition.is_primary]
    for definition in primary:
        passage = Passage(definition.text, definition.offset, document.origin)
        _count_label(counter, Location.DEFINITION, document_index, passage, definition.term)
    for heading in headings:
        if heading.topic:
            passage = Passage(heading.text, heading.start, document.origin)
            _count_label(counter, Location.HEADING, document_index, passage, heading.topic)
    heading_ranges = iter([(item.start, item.start + len(item.text)) for item in headings])
    heading_range = next(heading_ranges, None)
    defined_offsets = {definition.offset + definition.term.start for definition in primary}
    for start, end in text_ranges:
        while heading_range and heading_range[0] < end:
            _count_text(counter, document, document_index, start, heading_range[0], defined_offsets)
            start, heading_range = heading_range[1], next(heading_ranges, None)
        _count_text(counter, document, document_index, start, end, defined_offsets)


def _count_label(
    counter: TermCounter, location: Location, document_index: int, passage: Passage, term: Phrase
) -> None:
    occurrences = counter.occurrences if term.named else counter.recased_occurrences
    occurrences[_apply_case(term.label, passage.text[term.start : term.end])].append(
        (
            int(location),
            passage.offset,
            document_index,
            counter.add_passage(passage),
            term.start,
            term.end,
        )
    )


def _apply_case(label: str, surface: str) -> str:
    """Return `surface`, which may be plural, with the capitalization of `label`."""
    if label == surface:
        return surface
    word_pairs = zip(surface.split(" "), label.split(" "), strict=False)
    recased = " ".join(word.lower() if model.islower() else word for word, model in word_pairs)
    return recased if len(recased) == len(surface) else surface


def _count_text(
    counter: TermCounter,
    document: Document,
    document_index: int,
    start: int,
    end: int,
    defined_offsets: set[int],
) -> None:
    """Count the marked spans and noun chunks of a range, except those at `defined_offsets`."""
    spans = document.spans
    span_index = bisect_left(spans, start, key=_get_start)
    for sentence in split_sentences(document, start, end):
        text, offset = sentence.text, sentence.offset
        passage_id = counter.add_passage(Passage(text, offset, document.origin))
        phrases = counter.phrases_by_sentence.get(text)
        if phrases is None:
            sentence.assign_tags()
            phrases = counter.phrases_by_sentence[text] = [
                (_get_occurrences(counter, text, first, last), _TEXT, first, last)
                for first, last in find_noun_chunks(sentence)
            ]
        while span_index < len(spans) and spans[span_index].start < offset + len(text):
            if marked := _find_marked_term(sentence, spans[span_index]):
                phrases = [phrase for phrase in phrases if phrase[2:] != marked]
                phrases.append((_get_occurrences(counter, text, *marked), _MARKED, *marked))
            span_index += 1
        for occurrences, location, first, last in phrases:
            if offset + first not in defined_offsets:
                occurrences.append(
                    (location, offset + first, document_index, passage_id, first, last)
                )


def _get_occurrences(counter: TermCounter, sentence: str, start: int, end: int) -> list[Occurrence]:
    """Return the list that collects the occurrences of the phrase `sentence[start:end]`."""
    surface = sentence[start:end]
    if surface[0].islower() or (start > 1 and sentence[start - 2] not in _ITEM_MARKS):
        return counter.occurrences[surface]
    return counter.recased_occurrences[_lower_first_word(surface)]


@lru_cache(maxsize=20_000)
def _lower_first_word(surface: str) -> str:
    """Undo the capital that starts a sentence or an item, if the word is a common one."""
    word, space, rest = surface.partition(" ")
    is_common = word.istitle() and word.lower() in get_lexicon().words and not rest[:1].isupper()
    return word.lower() + space + rest if is_common else surface


def _find_marked_term(sentence: Sentence, span: Span) -> tuple[int, int] | None:
    start, end = span.start - sentence.offset, span.end - sentence.offset
    if start < 0 or end > len(sentence.text) or end - start > _MAX_SPAN_LENGTH:
        return None
    if span.kind is SpanKind.CODE:
        match = _CODE_TERM.fullmatch(sentence.text, start, end)
        return (start, end) if match and match[0].lower() not in _LITERALS else None
    if not sentence.tags:
        sentence.assign_tags()
    match = _MARKED_WORDS.fullmatch(sentence.tags, start, end)
    # A label such as "Note:" is marked for layout.
    is_label = start == 0 and sentence.text[start:end].lower().removesuffix("s") in SECTION_NOUNS
    return match.span("term") if match and not is_label else None
