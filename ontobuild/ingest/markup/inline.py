"""Inline markup, carried through text normalisation as marks and then resolved to offsets.

The marks are Unicode noncharacters, which are reserved for such internal use.
"""

import re

from ontobuild.model.documents import Span, SpanKind

SPAN_MARKS = {
    kind: (chr(0xFDD0 + 2 * index), chr(0xFDD1 + 2 * index)) for index, kind in enumerate(SpanKind)
}
SUPERSCRIPT_MARKS = ("\ufdde", "\ufddf")
MARKS = "[\ufdd0-\ufddf]"
"""A regular expression for any one mark."""

_MARK = re.compile(f"({MARKS})")
_KIND_BY_MARK = {mark: kind for kind, marks in SPAN_MARKS.items() for mark in marks}
_START_MARKS = frozenset(start for start, _ in SPAN_MARKS.values())
_ADJACENT_MARKS = re.compile(
    "|".join(end + start for start, end in (*SPAN_MARKS.values(), SUPERSCRIPT_MARKS))
)
_SUPERSCRIPT = re.compile("\ufdde([^\ufdde\ufddf]*+)\ufddf")
_CITATION = re.compile(
    r" *(?:\[[^\[\]]{1,30}\]|[(\[]?\d{1,3}[a-z]?(?: ?[,;–−-] ?\d{1,3}[a-z]?)*[)\],]?|[*†‡§¶,–]+) *"
)
# A power of a small number, of a variable or of a unit: 10^6, x2, cm3.
_POWER_BASE = re.compile(r"(?<![\w.-])(?:(?P<number>10|\d)|\d*[A-Za-zµμ]|\d*[kcmdnµμ]m|ft|sp)$")
_ISOTOPE_SYMBOL = re.compile(r"m?[A-Z][a-z]?(?![a-z])")


def mark_span(kind: SpanKind, text: str) -> str:
    """Return `text` between the marks of `kind`."""
    return text.join(SPAN_MARKS[kind])


def mark_superscript(text: str) -> str:
    """Return `text` between the marks that `remove_citations` resolves."""
    return text.join(SUPERSCRIPT_MARKS)


def strip_marks(text: str) -> str:
    """Return `text` without marks."""
    return text if text.isascii() else _MARK.sub("", text)


def join_adjacent_spans(text: str) -> str:
    """Merge touching spans of one kind, since a word processor splits a word into runs."""
    return text if text.isascii() else _ADJACENT_MARKS.sub("", text)


def remove_citations(text: str) -> str:
    """Remove the marked superscripts that cite a source; keep powers, charges and mass numbers.

    >>> remove_citations(f"aspirin{mark_superscript('7,8')} and Ca{mark_superscript('2+')}")
    'aspirin and Ca2+'
    """
    if SUPERSCRIPT_MARKS[0] not in text:
        return text

    def resolve_superscript(match: re.Match[str]) -> str:
        content = strip_marks(match[1])
        before = strip_marks(text[max(0, match.start() - 12) : match.start()])
        base = _POWER_BASE.search(before)
        if base and base["number"] and content.lstrip("-−–").isdecimal():
            return f"^{content}"
        if not _CITATION.fullmatch(content):
            return match[1]
        is_mass_number = before[-1:] in " ([" and _ISOTOPE_SYMBOL.match(text, match.end())
        if content.isdecimal() and (is_mass_number or (base and len(content) == 1)):
            return content
        return " " if content.endswith(" ") else ""

    return _SUPERSCRIPT.sub(resolve_superscript, text)


def extract_spans(line: str, offset: int, open_kinds: set[SpanKind], spans: list[Span]) -> str:
    """Return `line` stripped and without marks, and append its spans to `spans`.

    Args:
        line: One line with marks.
        offset: The position of the returned line in its document.
        open_kinds: The spans that continue from the previous line. It is updated for the next.
        spans: The list to append to.
    """
    if not open_kinds and line.isascii():
        return line.strip()
    starts = {kind: 0 for kind in SpanKind if kind in open_kinds} if open_kinds else {}
    ranges = []
    pieces: list[str] = []
    length = 0
    for index, piece in enumerate(_MARK.split(line)):
        if index % 2 == 0:
            if piece := piece.lstrip() if not pieces or pieces[-1][-1] == " " else piece:
                pieces.append(piece)
                length += len(piece)
        elif piece in _START_MARKS:
            starts.setdefault(_KIND_BY_MARK[piece], length)
        elif (kind := _KIND_BY_MARK.get(piece)) and kind in starts:
            ranges.append((kind, starts.pop(kind), length))
    open_kinds.clear()
    open_kinds.update(starts)
    ranges += [(kind, start, length) for kind, start in starts.items()]
    text = "".join(pieces).rstrip()
    for kind, start, end in ranges:
        words = text[start:end]
        if stripped := words.strip():
            start += offset + len(words) - len(words.lstrip())
            spans.append(Span(kind, start, start + len(stripped)))
    return text
