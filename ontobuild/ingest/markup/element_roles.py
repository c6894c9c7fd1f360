"""The role of each element of HTML, JATS and PubMed XML, and of word processors' styles."""

import re
from functools import lru_cache

from ontobuild.ingest.markup.builder import Role

_NON_PROSE_STYLE = re.compile(
    r"\bcode|code\b|preformatted|macro|verbatim|source text|^(?:toc|index|contents)\b"
)
_HEADING_STYLE = re.compile(r"title|heading ?\d+")


def index_roles(tags_by_role: dict[Role, str]) -> dict[str, Role]:
    """Invert a table of space-separated tag names."""
    return {tag: role for role, tags in tags_by_role.items() for tag in tags.split()}


@lru_cache(maxsize=1024)
def classify_style(name: str) -> tuple[Role | None, int]:
    """Return the role of a word processor's style (None for code), and the level in its name.

    >>> classify_style("Heading 2") == (Role.HEADING, 2)
    True
    """
    name = name.lower()
    level = int(name[-1]) if name[-1:].isdecimal() else 1
    if _NON_PROSE_STYLE.search(name):
        return None, 0
    if _HEADING_STYLE.fullmatch(name):
        return Role.HEADING, level
    return Role.PARAGRAPH, level


def parse_cell_span(value: str | None) -> int:
    """Return the value of a `colspan` or `rowspan` attribute; 1 if it is absent or invalid."""
    return max(1, int(value)) if value and value.isdecimal() and len(value) < 6 else 1


_TABLE_TAGS = {
    Role.TABLE: "table",
    Role.TABLE_HEAD: "thead",
    Role.ROW: "tr",
    Role.CELL: "td",
    Role.HEADER_CELL: "th",
}
HTML_ROLES = index_roles(
    {
        **_TABLE_TAGS,
        Role.PARAGRAPH: "address article aside blockquote center details div fieldset figcaption "
        "figure footer form header hr legend main nav p pre section summary",
        Role.HEADING: "h1 h2 h3 h4 h5 h6",
        Role.BULLET_LIST: "ul",
        Role.NUMBERED_LIST: "ol",
        Role.DEFINITION_LIST: "dl",
        Role.ITEM: "li",
        Role.TERM: "dt",
        Role.DEFINITION: "dd",
        Role.CAPTION: "caption",
        Role.EMPHASIS: "em i",
        Role.STRONG: "strong b dfn",
        Role.LINK: "a",
        Role.CODE: "code tt kbd samp",
        Role.SUPERSCRIPT: "sup",
    }
)
JATS_ROLES = index_roles(
    {
        **_TABLE_TAGS,
        Role.PARAGRAPH: "p para AbstractText break caption disp-quote fig kwd Keyword statement "
        "table-wrap verse-line attrib",
        Role.SECTION: "sec section abstract app boxed-text glossary",
        Role.HEADING: "title",
        Role.BULLET_LIST: "list",
        Role.DEFINITION_LIST: "def-list",
        Role.ITEM: "list-item",
        Role.TERM: "term",
        Role.DEFINITION: "def",
        Role.EMPHASIS: "italic i",
        Role.STRONG: "bold b",
        Role.LINK: "ext-link uri",
        Role.CODE: "monospace",
        Role.SUPERSCRIPT: "sup",
    }
)
