"""A line such as "Other names: ..." under a title, which lists synonyms of the title's term."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from ontobuild.extraction.structure.entries import Category, join_entries, parse_label
from ontobuild.model.documents import BlockKind, Document
from ontobuild.model.mentions import Mention, PatternKind, Phrase

_WINDOW = 600
_LABEL = r"(?:(?:Other|Alternative|Alternate|Common) [Nn]ames?|Synonyms?|Also (?:called|known as))"
_NAMES_LINE = re.compile(rf"^{_LABEL}(?:\(s\))?:[ \n]++(?P<names>[^\n]{{2,400}}+)$", re.MULTILINE)
_NAME = re.compile(r" *+(?:or |and )?(?P<name>(?:(?! or )[^,;])++)")
_PATTERN_NAME = "other names"


def extract_other_names(document: Document, topic: Phrase, body_start: int) -> Iterator[Mention]:
    """Yield the synonyms of `topic` that a line before the first subheading lists."""
    text = document.text
    if (colon := text.find(":", body_start, body_start + _WINDOW)) < 0:
        return
    line_start = text.rfind("\n", 0, colon) + 1
    line = _NAMES_LINE.search(text, line_start, body_start + 2 * _WINDOW)
    if line is None or any(
        block.kind is BlockKind.HEADING and body_start <= block.start < line.start()
        for block in document.blocks
    ):
        return
    entries = [
        parse_label(document, *name.span("name"))
        for name in _NAME.finditer(text, *line.span("names"))
    ]
    category = Category(document.origin.title, topic)
    for mention in join_entries(document, PatternKind.SYNONYM, category, entries):
        yield replace(mention, pattern=_PATTERN_NAME)
