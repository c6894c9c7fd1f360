"""The subheadings of a heading that announces kinds, such as "Types of volumes"."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from ontobuild.extraction.structure.categories import parse_heading_category
from ontobuild.extraction.structure.entries import Category, Entry, join_entries, parse_label
from ontobuild.extraction.structure.generic_nouns import NON_CATEGORY_NOUNS
from ontobuild.extraction.structure.topics import USAGE_WINDOW, find_topic, restore_case
from ontobuild.extraction.tagging import tag_word
from ontobuild.extraction.tagset import Tag
from ontobuild.model.documents import Block, BlockKind, Document
from ontobuild.model.labels import get_head_noun
from ontobuild.model.mentions import Mention, PatternKind, Phrase


def extract_heading_mentions(document: Document, blocks: Sequence[Block]) -> Iterator[Mention]:
    """Yield the direct subheadings of each such heading, if most of them are terms."""
    text = document.text
    sections: list[tuple[Category, list[Block]]] = []
    open_sections: list[tuple[int, list[Block]]] = []
    if category := parse_heading_category(document.origin.title, text[:USAGE_WINDOW]):
        open_sections.append((0, []))
        sections.append((category, open_sections[0][1]))
    for block in blocks:
        if block.kind is not BlockKind.HEADING:
            continue
        while open_sections and open_sections[-1][0] >= block.level:
            open_sections.pop()
        if open_sections:
            open_sections[-1][1].append(block)
        open_sections.append((block.level, []))
        following_text = text[block.end : block.end + USAGE_WINDOW]
        if category := parse_heading_category(text[block.start : block.end], following_text):
            sections.append((category, open_sections[-1][1]))
    for category, subheadings in sections:
        entries = [_parse_subheading(document, block, category.parent) for block in subheadings]
        if 2 * sum(bool(entry.terms) for entry in entries) > max(len(entries), 2):
            yield from join_entries(document, PatternKind.HEADING, category, entries)


def _parse_subheading(document: Document, block: Block, parent: Phrase) -> Entry:
    heading = document.text[block.start : block.end]
    following_text = document.text[block.end : block.end + USAGE_WINDOW]
    topic = find_topic(heading, following_text)
    if topic is None:
        return Entry(heading, block.start, ())
    surface = heading[topic.start : topic.end]
    recased = restore_case(surface, following_text)[0]
    entry = parse_label(Document(recased, document.origin), 0, len(recased))
    parent_head = get_head_noun(parent.label.lower())
    terms = [
        _add_head_noun(term, parent_head, following_text)
        for term in entry.terms
        if len(recased) == len(surface) and _names_a_kind(term, parent_head)
    ]
    return Entry(surface, block.start, terms)


def _names_a_kind(term: Phrase, parent_head: str) -> bool:
    """Reject "Configuration example", and "Volume limits", where the parent is a modifier."""
    key = term.label.lower()
    head = get_head_noun(key)
    return head == parent_head or (
        head not in NON_CATEGORY_NOUNS and parent_head not in key.split()
    )


def _add_head_noun(term: Phrase, parent_head: str, following_text: str) -> Phrase:
    """Expand a modifier, such as "Local" under "Types of volumes", to "local volume"."""
    if " " in term.label or not term.label.islower():
        return term
    tag, label = tag_word(term.label), f"{term.label} {parent_head}"
    is_modifier = tag in (Tag.ADJECTIVE, Tag.PARTICIPLE) or (
        tag == Tag.ADJECTIVE_OR_NOUN and label in following_text
    )
    return replace(term, label=label) if is_modifier else term
