"""The list structure of plain text, which has item markers in place of `Document.blocks`."""

import re
from collections.abc import Iterator

from ontobuild.model.documents import Block, BlockKind, Document

_BULLET = r"[-*+•◦▪‣–]"
_NUMBER = r"\(?(?:\d{1,3}|[a-z]|[ivx]{2,4})\)|\d{1,3}\.|[a-z]\."
_LIST_START = re.compile(rf"\n(?:(?<=:\n)|(?![A-Z\n]) *+(?:{_BULLET}|{_NUMBER}) )")
_MARKER = re.compile(
    rf"\n++(?P<indent> *+)(?:(?P<bullet>{_BULLET})|(?P<number>{_NUMBER})) ++(?P<item>[^\n]++)"
)
# Without markers, an item is a short line, or a short label before a dash or a colon.
_UNMARKED_ITEM = re.compile(r"\n++(?P<item>\w[^\n:—]{1,50}(?:(?:—|: )[^\n]++|(?<![.?])(?=\n|$)))")
# Text stripped of its HTML keeps each item's dash and some of its whitespace, on one line.
_FLATTENED_START = re.compile(r"- (?<= - ) *+")
_FLATTENED_ITEM = re.compile(r" ++- ++(?P<item>\S++(?: (?!- )\S++| - (?=[a-z]++ ))*+)")
_REVERSED_MARKER = re.compile(rf" *+(?:{_BULLET}(?=\s)|[^\n ]{{1,6}} *+\n)?\s*+")
_MIN_UNMARKED_ITEMS = 2
_MAX_LEAD_IN_LENGTH = 600


def get_blocks(document: Document) -> tuple[Block, ...]:
    """Return the blocks of `document`, or the list items that its plain text implies."""
    if document.blocks:
        return document.blocks
    text = document.text
    blocks: list[Block] = []
    if "  - " in text:
        blocks += _find_flattened_items(text)
    blocks += _find_item_lines(text)
    return tuple(sorted(blocks, key=lambda block: block.start)) if blocks else ()


def _find_item_lines(text: str) -> Iterator[Block]:
    position = 0
    while list_start := _LIST_START.search(text, position):
        start = position = list_start.start()
        if _MARKER.match(text, position):
            # Each open list has an indentation and a marker style; a new pair nests.
            open_lists: list[tuple[tuple[int, str], int]] = []
            while match := _MARKER.match(text, position):
                style = len(match["indent"]), match["bullet"] or str(match["number"][-2].isdigit())
                styles = [open_style for open_style, _ in open_lists]
                if style in styles:
                    del open_lists[styles.index(style) + 1 :]
                else:
                    open_lists.append((style, match.start("item")))
                kind = BlockKind.BULLET_ITEM if match["bullet"] else BlockKind.NUMBERED_ITEM
                yield Block(kind, *match.span("item"), len(open_lists), open_lists[-1][1])
                position = match.end()
        else:
            items = []
            while match := _UNMARKED_ITEM.match(text, position):
                items.append(Block(BlockKind.BULLET_ITEM, *match.span("item"), 1, start))
                position = match.end()
            if len(items) >= _MIN_UNMARKED_ITEMS:
                yield from items
        position = max(position, start + 1)


def _find_flattened_items(text: str) -> Iterator[Block]:
    position = 0
    while first := _FLATTENED_START.search(text, position):
        start = first.start() - 1
        while start > position and text[start - 1] == " ":
            start -= 1
        if not text[start - 1 : start].strip():
            position = first.end()
            continue
        position, items = start, []
        while match := _FLATTENED_ITEM.match(text, position):
            items.append(Block(BlockKind.BULLET_ITEM, *match.span("item"), 1, first.end()))
            position = match.end()
        # A single space on each side of every dash is punctuation.
        if text.find("  - ", start, position) >= 0:
            yield from items
        position = max(position, first.end())


def find_previous_line(text: str, block: Block) -> tuple[int, int]:
    """Return the range of the text before `block`, from the start of its line, without markers."""
    window_start = max(0, block.start - _MAX_LEAD_IN_LENGTH)
    marker = _REVERSED_MARKER.match(text[window_start : block.start][::-1])
    end = block.start - (marker.end() if marker else 0)
    return max(window_start, text.rfind("\n", window_start, end) + 1), end
