"""The items of a bulleted, numbered or definition list, under the category of its lead-in."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ontobuild.extraction.structure.categories import parse_heading_category, parse_lead_in
from ontobuild.extraction.structure.entries import Category, join_entries, parse_entry
from ontobuild.extraction.structure.outline import find_previous_line
from ontobuild.model.documents import Block, BlockKind, Document
from ontobuild.model.mentions import Mention, PatternKind

_ITEM_KINDS = (BlockKind.BULLET_ITEM, BlockKind.NUMBERED_ITEM, BlockKind.DEFINED_TERM)


def extract_list_mentions(document: Document, blocks: Sequence[Block]) -> Iterator[Mention]:
    """Yield the mentions of each list whose lead-in names a category and whose items are terms."""
    lists: dict[int, list[Block]] = defaultdict(list)
    headings_by_end = {block.end: block for block in blocks if block.kind is BlockKind.HEADING}
    for block in blocks:
        if block.kind in _ITEM_KINDS:
            lists[block.container].append(block)
    for items in lists.values():
        if category := find_category_before(document, items[0], headings_by_end):
            entries = [parse_entry(document, item) for item in items]
            term_count = sum(bool(entry.terms) for entry in entries)
            clause_count = sum(entry.is_clause for entry in entries)
            if term_count > clause_count and 3 * term_count >= len(entries):
                yield from join_entries(document, PatternKind.LIST, category, entries)


def find_category_before(
    document: Document, block: Block, headings_by_end: dict[int, Block]
) -> Category | None:
    """Return the category that the heading or paragraph before `block` announces."""
    start, end = find_previous_line(document.text, block)
    if end in headings_by_end:
        return parse_heading_category(document.text[start:end], "")
    return parse_lead_in(document, start, end)
