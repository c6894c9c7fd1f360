"""reStructuredText, with Sphinx's directives and roles. No directive reads a file or a URL."""

import re
from collections.abc import Iterator
from functools import cache, partial
from optparse import Values

from docutils import frontend, nodes, utils
from docutils.parsers.rst import Parser

from ontobuild.ingest import limits
from ontobuild.ingest.diagnostics import Warn
from ontobuild.ingest.markup.builder import DocumentBuilder, Role
from ontobuild.ingest.markup.element_roles import index_roles
from ontobuild.ingest.markup.sphinx_names import (
    ADMONITION_DIRECTIVES,
    NON_PROSE_DIRECTIVES,
    resolve_role,
)
from ontobuild.ingest.streams import ParseChunk, Stream
from ontobuild.model.documents import Document, Origin
from ontobuild.model.errors import LimitError

_ROLES = index_roles(
    {
        Role.PARAGRAPH: "paragraph line block_quote note attribution",
        Role.SECTION: "section",
        Role.HEADING: "title",
        Role.BULLET_LIST: "bullet_list",
        Role.NUMBERED_LIST: "enumerated_list",
        Role.DEFINITION_LIST: "definition_list option_list",
        Role.ITEM: "list_item",
        Role.TERM: "term option_group",
        Role.DEFINITION: "definition description",
        Role.TABLE: "table",
        Role.TABLE_HEAD: "thead",
        Role.ROW: "row",
        Role.CELL: "entry",
        Role.EMPHASIS: "emphasis title_reference",
        Role.STRONG: "strong",
        Role.LINK: "reference",
        Role.CODE: "literal",
        Role.SUPERSCRIPT: "superscript",
    }
)
_SKIPPED_NODES = frozenset(
    """citation citation_reference classifier comment doctest_block field_list footnote_reference
    image label literal_block math math_block raw substitution_definition system_message
    """.split()  # noqa: SIM905
)
_TABLE_DIRECTIVES = ("table", "list-table", "csv-table")
# A directive's arguments and options are the more deeply indented lines that directly follow it.
_DIRECTIVE = re.compile(
    r"^(?P<indent> *+)\.\. +(?P<name>\w++(?:[-:.]\w++)*+)::(?= |$)"
    r"(?P<arguments>.*+(?:\n(?P=indent) ++\S.*+)*+)",
    re.MULTILINE,
)
_ROLE_TEXT = re.compile(r":([\w:.+-]+):`(.*)`", re.DOTALL)
_START_STRING = re.compile(r"(?<![\w*`|])(?:\*{1,2}+|`{1,2}+|\|)(?![\s*])")
_END_STRING = re.compile(r"(?<![\s*`|])[*`|]++(?![^\W_])")
_LONG_WORD = re.compile(r"\S{100,}")
_DATA_URI = re.compile(r"data:[\w/+-]+;base64,[\w+/=]+")
_MAX_SCANNED_CHARACTERS = 50_000_000


def split_stream(stream: Stream) -> Iterator[ParseChunk]:
    """A file is one chunk, since the ranks of its headings depend on all of it."""
    yield partial(_parse_chunk, stream.read_text(limits.RESTRUCTURED_TEXT_BYTES))


def _parse_chunk(text: str, origin: Origin, warn: Warn) -> Iterator[Document]:
    yield parse_restructured_text(text, origin)


def parse_restructured_text(text: str, origin: Origin) -> Document:
    """Return the document of reStructuredText source."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ").expandtabs()
    text = _DATA_URI.sub("data:", text)
    _check_complexity(text)
    tree = utils.new_document("", _get_settings())
    Parser().parse(_DIRECTIVE.sub(_rewrite_directive, text), tree)
    builder = DocumentBuilder()
    _add_children(builder, tree, tree)
    return builder.build(origin)


@cache
def _get_settings() -> Values:
    settings = frontend.get_default_settings(Parser)
    settings.file_insertion_enabled = settings.raw_enabled = False
    settings.report_level = settings.halt_level = 5  # Above every severity.
    settings.syntax_highlight = "none"
    settings.line_length_limit = limits.RESTRUCTURED_TEXT_BYTES
    return settings


def _check_complexity(text: str) -> None:
    """Refuse what takes docutils quadratic time.

    It copies the remaining lines for each list, scans the rest of a paragraph for each unclosed
    start-string, and tries to match a URL from each position of a word.
    """
    if text.count("\n") > limits.RESTRUCTURED_TEXT_LINES:
        raise LimitError(
            f"it has over {limits.RESTRUCTURED_TEXT_LINES:,} lines, the limit. Split it up."
        )
    scanned = sum(len(word) ** 2 for word in _LONG_WORD.findall(text) if word.strip("+-="))
    scanned += sum(
        len(block) * max(0, len(_START_STRING.findall(block)) - len(_END_STRING.findall(block)))
        for block in text.split("\n\n")
        if len(block) > 1000
    )
    if scanned > _MAX_SCANNED_CHARACTERS:
        raise LimitError(
            "it has too many very long words, or too much inline markup that is never closed. "
            "Save it as HTML."
        )


def _rewrite_directive(match: re.Match[str]) -> str:
    """Rewrite a directive as a comment or a note, since docutils lacks those of Sphinx."""
    indent, name = match["indent"], match["name"].lower()
    if name in _TABLE_DIRECTIVES:
        return match[0]
    if name in NON_PROSE_DIRECTIVES:
        return f"{indent}.. omitted"
    return f"{indent}.. note::{match['arguments'] if name in ADMONITION_DIRECTIVES else ''}"


def _add_children(builder: DocumentBuilder, parent: nodes.Element, tree: nodes.document) -> None:
    for node in parent.children:
        if not isinstance(node, nodes.Element):
            builder.add_text(node.astext().replace("\n", " "))
        elif node.tagname == "problematic":
            _add_unknown_markup(builder, node.astext().replace("\n", " "))
        elif node.tagname == "substitution_reference":
            definition = tree.substitution_defs.get(node["refname"])
            builder.add_text((definition or node).astext()[:200])
        elif node.tagname not in _SKIPPED_NODES:
            role = _ROLES.get(node.tagname, Role.INLINE)
            if role is Role.HEADING and parent.tagname == "table":
                role = Role.CAPTION
            builder.start_element(role, 0, node.get("morecols", 0) + 1, node.get("morerows", 0) + 1)
            _add_children(builder, node, tree)
            builder.end_element()


def _add_unknown_markup(builder: DocumentBuilder, source: str) -> None:
    if role := _ROLE_TEXT.fullmatch(source):
        builder.add_element(*resolve_role(role[1], role[2]))
    else:
        builder.add_text(source)
