"""Layout analysis of positioned lines: columns, margins, headings, lists and page breaks."""

import re
from bisect import bisect_right
from collections import Counter
from itertools import chain, pairwise
from statistics import median_low
from typing import NamedTuple

from ontobuild.ingest.markup.inline import mark_superscript, remove_citations
from ontobuild.ingest.markup.line_wrapping import LIST_MARKER, unwrap_lines
from ontobuild.ingest.typography import normalize_typography

_TOLERANCE = 6  # Lengths are in points.
_MIN_COLUMN_WIDTH = 80
_MAX_HEADING_LENGTH = 90
_HEADING_RATIOS = (1.65, 1.35, 1.15)
"""The least type size of each rank of heading, relative to the body text."""
_HEADING_TEXT = re.compile(r"(?=.*[A-Za-z]{2})[\dA-Z].*[^.,;]")
_LINE_NUMBER = re.compile(r"\d{1,5}(?: |$)")
_PAGE_NUMBER = re.compile(r"\W*(?:page )?(?:\d+|[ivxlc]+)(?: ?(?:of|/) ?\d+)?\W*", re.IGNORECASE)
_REST_OF_SENTENCE = re.compile(r"""(?s).*?(?:[.!?]["')\]]*(?=\s+[A-Z]|\s*$)|(?=\n\n)|$)""")


class Line(NamedTuple):
    """A line of text on a page. `bottom` grows upwards."""

    text: str
    left: float
    right: float
    bottom: float
    height: float
    is_bold: bool = False


def extract_page_texts(pages: list[list[Line]]) -> list[str]:
    """Return each page's text for `parse_outline`. A sentence belongs to the page it starts on."""
    pages = _remove_running_heads([_merge_fragments(_remove_line_numbers(page)) for page in pages])
    body_height = _find_body_height(pages)
    texts = [
        remove_citations(normalize_typography(_join_lines(_sort_by_column(lines), body_height)))
        for lines in pages
    ]
    for number in range(1, len(texts)):
        last = texts[number - 1].rpartition("\n\n")[2]
        rest = next(_REST_OF_SENTENCE.finditer(texts[number]))[0]
        if last and rest and not last.rstrip("\"')]").endswith((".", "!", "?")):
            apart = unwrap_lines(f"{last}\n\n{rest}").count("\n")
            if unwrap_lines(f"{last}\n{rest}").count("\n") < apart:
                texts[number - 1] += f"\n{rest}"
                texts[number] = texts[number][len(rest) :]
    return list(map(unwrap_lines, texts))


def _remove_running_heads(pages: list[list[Line]]) -> list[list[Line]]:
    """Drop page numbers, and what recurs at the top or the foot of several pages."""

    def strip_digits(line: Line) -> str:
        return re.sub(r"\d+", "", line.text)

    margins = []
    for lines in pages:
        levels = [line.bottom for line in lines]
        top, foot = max(levels, default=0), min(levels, default=0)
        outer = {line for line in lines if min(top - line.bottom, line.bottom - foot) < _TOLERANCE}
        margins.append({line for line in outer if _is_isolated(line, levels)})
    counts = Counter(text for margin in margins for text in set(map(strip_digits, margin)))
    return [
        [
            line
            for line in lines
            if line not in margin
            or not (counts[strip_digits(line)] > 1 or _PAGE_NUMBER.fullmatch(line.text))
        ]
        for lines, margin in zip(pages, margins, strict=True)
    ]


def _is_isolated(line: Line, levels: list[float]) -> bool:
    gaps = [gap for level in levels if (gap := abs(level - line.bottom)) >= _TOLERANCE]
    is_sentence = line.text.endswith(".") and len(levels) < 6
    return min(gaps, default=0) > 1.6 * line.height and not is_sentence


def _sort_by_column(lines: list[Line]) -> list[Line]:
    """Order each band between full-width lines by column, however the file draws it."""
    starts = Counter(round(line.left) for line in lines if line.text.count(" ") >= 2)
    gutters: list[float] = []
    for start in sorted(start for start, count in starts.items() if count >= 2):
        edge = start - _TOLERANCE / 2
        beside = sum(line.left + _MIN_COLUMN_WIDTH < line.right <= edge for line in lines)
        across = sum(line.left < edge < line.right for line in lines)
        if beside >= max(2, across / 2) and (not gutters or edge > gutters[-1] + _MIN_COLUMN_WIDTH):
            gutters.append(edge)
    band = 0
    positions = []
    for line in lines:
        column = bisect_right(gutters, line.left)
        spans = column != bisect_right(gutters, line.right)
        positions.append((band + spans, column, line))
        band += 2 * spans
    return [line for *_, line in sorted(positions, key=lambda position: position[:2])]


def _merge_fragments(lines: list[Line]) -> list[Line]:
    """Join what PDFium splits within a row: at a superscript, or after a list marker."""
    merged: list[Line] = []
    for line in lines:
        last = merged[-1] if merged else None
        if last and abs(line.bottom - last.bottom) < 0.6 * max(line.height, last.height):
            gap, height = line.left - last.right, max(line.height, last.height)
            is_marker = LIST_MARKER.fullmatch(f"{last.text} ") is not None
            if -0.3 * height < gap < (4 if is_marker else 0.6) * height and len(last.text) < 1000:
                is_raised = line.bottom - last.bottom > 0.2 * height > line.height - 0.7 * height
                text = (
                    mark_superscript(line.text) if is_raised and " " not in line.text else line.text
                )
                text = last.text + " " * (is_marker or gap > 0.12 * height) + text
                is_bold = line.is_bold and (last.is_bold or is_marker)
                merged[-1] = last._replace(
                    text=text, right=line.right, height=height, is_bold=is_bold
                )
                continue
        merged.append(line)
    return merged


def _remove_line_numbers(lines: list[Line]) -> list[Line]:
    """Remove a manuscript's line numbers: an increasing sequence in a margin."""
    text_lines = [line for line in lines if line.text.count(" ") >= 3]
    left = min((line.left for line in text_lines), default=0)
    right = max((line.right for line in text_lines), default=float("inf"))
    in_margin = [
        line
        for line in lines
        if _LINE_NUMBER.fullmatch(line.text) and (line.right < left or line.left > right)
    ]
    numbers = [int(line.text) for line in sorted(in_margin, key=lambda line: -line.bottom)]
    if sum(0 < later - earlier <= 10 for earlier, later in pairwise(numbers)) >= max(
        1, len(numbers) / 2
    ):
        removed = set(in_margin)
        return [line for line in lines if line not in removed]
    # A number that is close to its line is part of it.
    prefixes = [_LINE_NUMBER.match(line.text) for line in lines]
    numbers = [int(prefix[0]) for prefix in prefixes if prefix]
    if sum(later == earlier + 1 for earlier, later in pairwise(numbers)) < max(2, 0.6 * len(lines)):
        return lines
    texts = (
        line.text[prefix.end() if prefix else 0 :]
        for line, prefix in zip(lines, prefixes, strict=True)
    )
    return [line._replace(text=text) for line, text in zip(lines, texts, strict=True) if text]


def _find_body_height(pages: list[list[Line]]) -> float:
    character_counts: Counter[float] = Counter()
    for line in chain.from_iterable(pages):
        character_counts[round(line.height, 1)] += len(line.text)
    return max(character_counts, key=character_counts.__getitem__, default=0)


def _get_heading_level(line: Line, body_height: float) -> int:
    """Rank a short line by its type size, and bold body text last; 0 if it is no heading."""
    if len(line.text) > _MAX_HEADING_LENGTH or not _HEADING_TEXT.fullmatch(line.text):
        return 0
    ratio = line.height / (body_height or 1)
    level = 1 + sum(ratio < threshold for threshold in _HEADING_RATIOS)
    return level if level <= len(_HEADING_RATIOS) or (line.is_bold and ratio > 0.95) else 0


def _join_lines(lines: list[Line], body_height: float) -> str:
    """Return the lines as text, with an empty line at each gap or change of type size.

    A heading starts with "#", and the lines of a list item are indented.
    """
    steps = [above.bottom - below.bottom for above, below in pairwise(lines)]
    leading = median_low([step for step in steps if step > _TOLERANCE / 2] or [0])
    pieces: list[str] = []
    level = 0
    item_lefts: list[float] = []
    for index, line in enumerate(lines):
        above, step = lines[index - 1], steps[index - 1] if index else float("inf")
        is_resized = abs(above.height - line.height) > 0.15 * above.height
        is_spaced = step > 1.3 * leading or (abs(step) < 1 and line.left > above.right)
        previous_level, level = level, _get_heading_level(line, body_height)
        if (
            previous_level
            and not is_resized
            and above.is_bold == line.is_bold
            and 0 < step < 1.4 * line.height
        ):
            level = previous_level
            pieces.append(f" {line.text}")
            continue
        following = lines[index + 1].text if index + 1 < len(lines) else ""
        if (
            level > len(_HEADING_RATIOS)
            and following[:1].islower()
            and not lines[index + 1].is_bold
        ):
            level = 0
        is_apart = (is_resized or is_spaced) and not line.text[0].islower()
        is_item = not level and LIST_MARKER.match(line.text) is not None
        while item_lefts and line.left < item_lefts[-1] + _TOLERANCE / 2:
            item_lefts.pop()
        prefix = "#" * level + " " if level else "  " * len(item_lefts)
        if is_item:
            item_lefts.append(line.left)
        pieces += ("\n\n" if is_apart or level or previous_level else "\n", prefix, line.text)
    return "".join(pieces).lstrip("\n")
