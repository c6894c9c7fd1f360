"""Sentence boundaries, found from any offset without reading the rest of the document."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby

from ontobuild.extraction.lexicon import get_lexicon
from ontobuild.extraction.tagging import tag_text, tag_word
from ontobuild.extraction.tagset import Tag, compile_rule
from ontobuild.extraction.word_classes import ABBREVIATIONS, AGENT_NOUN
from ontobuild.model.documents import Document
from ontobuild.model.mentions import Phrase

MAX_CONTEXT_LENGTH = 500
"""The maximum number of characters read on each side of a cue."""

_MAX_BRACKET_DEPTH = 2
_LAYOUT_GAP = "   "
"""Separates a run-in heading or an item from the next text, where line breaks were lost."""
_NO_ABBREVIATION = "".join(
    rf"(?<!\b(?:{'|'.join(map(re.escape, same_length))})\.)"
    for _, same_length in groupby(sorted(sorted(ABBREVIATIONS), key=len), key=len)
)
_SENTENCE_OPENER = (
    r"(?:The|It|He|She|They|This|These|His|Her|Its|In|An?|Some|Many|Most|There|However)\b[ ,]"
)
_CLOSING_MARKS = r"""["”’')\]]*+(?>\[\w{1,3}\])*+"""
_STOP = (
    rf"[.!?](?:(?={_CLOSING_MARKS} ++[^a-z(]|(?<=[a-z]{{2}}\.){_SENTENCE_OPENER})"
    # After an initial or "e.g.", only a typical first word starts a new sentence.
    rf"(?:(?<!\b[A-Za-z]\.){_NO_ABBREVIATION}|(?<![ge]\.)(?= {_SENTENCE_OPENER})"
    r"|(?<=[a-z]{2} [A-Z]\.)(?= [A-Z][a-z])(?P<after_letter>))"
    r"|(?<=[a-z]{4}\.)(?= [a-z])(?P<before_lower_case>))"
    rf"{_CLOSING_MARKS}"
)
_BLANK_SENTENCES = re.compile(rf"(?:\n|{_LAYOUT_GAP})++")
_NEXT_STOP = re.compile(_STOP)
_LAST_STOP = re.compile(rf".*{_STOP}")
_FIRST_WORD = compile_rule(
    r'[ "*;]*+(?:_++ ++"?)?(?P<word><NAME_WORD>?)'
    r"(?: <NAME_PARTICLE>? ?[<NAME_WORD>])?"  # the next word of a name
)
_SUBJECT_CONTINUES = compile_rule(r" <NOUN>(?: _++)? <AUXILIARY> [<ARTICLE>]")


class Sentence:
    """A sentence and, after `assign_tags`, its tags. A very long one is truncated at a space."""

    __slots__ = (
        "aliases",
        "document",
        "first_word_start",
        "is_end_truncated",
        "is_start_truncated",
        "offset",
        "tags",
        "text",
    )

    def __init__(
        self,
        document: Document,
        start: int,
        end: int,
        is_start_truncated: bool = False,
        is_end_truncated: bool = False,
    ) -> None:
        text = document.text[start:end].lstrip(" \t-•")
        self.document = document
        self.offset = end - len(text)
        self.text = text.rstrip()
        self.is_start_truncated = is_start_truncated
        self.is_end_truncated = is_end_truncated
        self.aliases: dict[int, list[Phrase]] = {}
        """The synonyms that the sentence gives a phrase, by the end index of that phrase."""
        self.tags = ""
        self.first_word_start = 0

    def assign_tags(self) -> None:
        """Tag the words out of context, then correct the first and the last."""
        text = self.text
        tags = tag_text(text)
        if text[-3:-2] == " " and text[-1] == "." and tags[-1] == Tag.CAPITALIZED:
            tags = f"{tags[:-2]}{Tag.CODE}."  # "vitamin C." does not end with an initial
        match = _FIRST_WORD.match(tags)
        assert match is not None
        start, end = match.span("word")
        self.first_word_start = start
        if start < end:
            tag = _tag_first_word(text[start:end], tags[start], match.end() > end)
            # A quoted word is mentioned as a term, whatever else it can be.
            if tags[end : end + 1] == '"' and tag not in Tag.POSSIBLE_NOUN + Tag.NAME_WORD:
                tag = Tag.NOUN
            elif tag == Tag.PREPOSITION and _SUBJECT_CONTINUES.match(tags, end):
                tag = Tag.CAPITALIZED  # "Down syndrome is"
            tags = tags[:start] + tag * (end - start) + tags[end:]
        self.tags = tags

    def expand_aside(self, index: int) -> str:
        """Return the tags, with the words of the asides that contain `index` tagged as well."""
        text, tags = self.text, self.tags
        for _ in range(_MAX_BRACKET_DEPTH):
            start = len(tags[:index].rstrip("_"))
            end = len(tags) - len(tags[index:].lstrip("_"))
            if tags[index] != "_" or end - start < 2:
                break
            tags = f"{tags[:start]}({tag_text(text[start + 1 : end - 1])}){tags[end:]}"
        return tags


def locate_sentence(document: Document, start: int, end: int) -> Sentence:
    """Return the untagged sentence that contains `document.text[start:end]`."""
    start, is_start_truncated = _find_start(document.text, start)
    end, is_end_truncated = _find_end(document.text, end)
    return Sentence(document, start, end, is_start_truncated, is_end_truncated)


def split_sentences(document: Document, start: int, end: int) -> Iterator[Sentence]:
    """Yield the untagged, non-empty sentences of `document.text[start:end]`."""
    is_start_truncated = False
    while start < end:
        if document.text[start] in "\n " and (gap := _BLANK_SENTENCES.match(document.text, start)):
            start, is_start_truncated = gap.end(), False
            continue
        stop, is_end_truncated = _find_end(document.text, start)
        stop = min(stop, end)
        sentence = Sentence(document, start, stop, is_start_truncated, is_end_truncated)
        if sentence.text:
            yield sentence
        start = stop + (stop == start or document.text.startswith("\n", stop))
        is_start_truncated = is_end_truncated


def _find_start(text: str, offset: int) -> tuple[int, bool]:
    """Return the start of the sentence at `offset`, and whether the sentence is truncated there."""
    limit = offset - MAX_CONTEXT_LENGTH if offset > MAX_CONTEXT_LENGTH else 0
    start = text.rfind("\n", limit, offset + 1) + 1
    search_start, search_end = start or limit, offset + 2
    while stop := _LAST_STOP.match(text, search_start, search_end):
        stop_end = min(stop.end(), offset)
        if stop.lastgroup and not _is_boundary(text, stop):
            search_end = stop.end() - 1
            continue
        # A full stop within brackets ends no sentence.
        closing = text.find(")", stop_end, offset)
        search_end = text.rfind("(", search_start, closing) if closing > 0 else -1
        if not 0 <= search_end < stop_end or ")" in text[search_end:stop_end]:
            start = stop_end
            break
    start = text.rfind(_LAYOUT_GAP, start or limit, offset) + 1 or start
    if start or not limit:
        return start, False
    return text.find(" ", limit, offset) + 1 or offset, True


def _find_end(text: str, offset: int) -> tuple[int, bool]:
    """Return the end of the sentence at `offset`, and whether the sentence is truncated there."""
    limit = offset + MAX_CONTEXT_LENGTH
    line_end = text.find("\n", offset, limit)
    search_start, search_end = offset, limit if line_end < 0 else line_end
    while stop := _NEXT_STOP.search(text, search_start, search_end):
        search_start = stop.end()
        opening = text.rfind("(", offset, search_start)
        is_bracketed = opening >= 0 and text.find(")", opening, search_end) >= search_start
        if not is_bracketed and (not stop.lastgroup or _is_boundary(text, stop)):
            line_end = search_end = search_start
            break
    if (gap := text.find(_LAYOUT_GAP, offset, search_end)) >= 0:
        return gap + len(_LAYOUT_GAP), False
    if line_end >= 0:
        return line_end, False
    if limit >= len(text):
        return len(text), False
    return max(offset, text.rfind(" ", offset, limit)), True


def _is_boundary(text: str, stop: re.Match[str]) -> bool:
    """Decide an ambiguous full stop by the words beside it."""
    end = stop.end()
    previous_words = text[max(0, end - 40) : end - 1].split()
    if stop.lastgroup == "before_lower_case":  # "... is used. ssl_context is ..."
        return previous_words[-1] in get_lexicon().words and text[end + 1 : end + 5] != "and "
    # "vitamin C. Patients were", but "the poet T. Hardy" and "by J. Smith".
    noun = previous_words[-2]
    if tag_word(noun) not in Tag.SINGULAR:
        return False
    next_word = text[end : end + 40].split()[0].lower()
    return not AGENT_NOUN.search(noun) or next_word in get_lexicon().singulars


@lru_cache(maxsize=10_000)
def _tag_first_word(word: str, tag: str, precedes_name: bool) -> str:
    """Return the tag of a sentence's first word, whose capital carries no information."""
    lower = word.lower()
    if word[1:] != lower[1:]:
        return tag
    words, lower_tag = get_lexicon().words, tag_word(lower)
    if lower_tag in Tag.FUNCTION_WORD:
        return lower_tag if lower_tag != Tag.ADVERB or lower in get_lexicon().adverbs else tag
    if precedes_name or tag == Tag.CODE:
        return tag
    if lower_tag in Tag.FINITE_VERB:
        return tag if word in words else lower_tag
    return lower_tag if lower in words or "-" in word else tag
