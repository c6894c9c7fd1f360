"""MediaWiki markup, without templates, references and images.

The parser removes nested markup. What remains is line-oriented: headings, lists and tables.
"""

import re
from collections import Counter
from collections.abc import Iterator

import mwparserfromhell
from mwparserfromhell import nodes
from mwparserfromhell.wikicode import Wikicode

from ontobuild.ingest import limits
from ontobuild.ingest.markup.builder import DocumentBuilder, Role
from ontobuild.ingest.markup.element_roles import parse_cell_span
from ontobuild.ingest.markup.inline import mark_span, mark_superscript
from ontobuild.model.documents import BlockKind, Document, Origin, SpanKind
from ontobuild.model.errors import LimitError

_NON_PROSE_TAG = re.compile(
    "ref|references|table|gallery|imagemap|timeline|math|chem|ce|score|pre|source|syntaxhighlight"
    "|graph|mapframe|templatedata|script|style"
)
_BLOCK_TAGS = frozenset({"br", "p", "div", "li", "dd", "dt", "hr", "blockquote"})
_SPAN_TAGS = {
    "code": SpanKind.CODE,
    "tt": SpanKind.CODE,
    "b": SpanKind.STRONG,
    "i": SpanKind.EMPHASIS,
}
# Templates that stand for words of a sentence, and the parameters that contain those words.
_INLINE_TEMPLATES = {
    **dict.fromkeys(
        (
            "nowrap",
            "nobr",
            "small",
            "ill",
            "nihongo",
            "abbr",
            "linktext",
            "sic",
            "em",
            "code",
            "sub",
        ),
        slice(1, 2),
    ),
    **dict.fromkeys(("lang", "transl", "transliteration"), slice(-1, None)),
    **dict.fromkeys(("convert", "cvt"), slice(1, 3)),
}
_CHARACTER_TEMPLATES = {
    **dict.fromkeys(
        ("nbsp", "sp", "space", "spaces", "thinsp", "hsp", "hair space", "ensp", "emsp", "nnbsp"),
        " ",
    ),
    **dict.fromkeys(("snd", "snds", "spnd", "sndash", "spaced ndash", "spaced en dash"), " – "),
    **dict.fromkeys(("ndash", "en dash"), "–"),
    **dict.fromkeys(("mdash", "em dash"), "—"),
    **dict.fromkeys(("nbh", "nbhyph", "hyphen"), "-"),
    **dict.fromkeys(("·", "dot", "•"), " · "),
    **dict.fromkeys(("br", "break"), "<br>"),
    "'": "&#39;",
    "'s": "&#39;s",
}
_NON_ARTICLE_LINK = re.compile(r"\s*(?:file|image|media|category|[a-z]{2,3}(?:-[a-z]+)*):", re.I)
_FLAT_TEMPLATE = re.compile(r"\{\{([^{}]*+)\}\}")
_FLAT_REFERENCE = re.compile(r"<ref\b[^<>]*+(?:(?<=/)>|>[^<]*+</ref>)")
_FLAT_LINK = re.compile(r"\[\[(?:[^\[\]|:]*+\|)?([^\[\]|:]*+)\]\]([a-z]*+)")
_PLACEHOLDER = "\u200b"
"""Replaces removed markup, so that the line does not start with a space, which marks code."""
_PLACEHOLDER_RUN = re.compile(f"\n{_PLACEHOLDER}[ {_PLACEHOLDER}]*|{_PLACEHOLDER}")
_LINE_PREFIX = "\ufdee"
"""Hides the syntax of lists and tables from the parser, which is slow to build them."""
_STRUCTURE_LINE = re.compile(r"\n(?:(?=[*#;:!]|\|(?!\}\})|\{\|)|:*+ ++(?=\{\||\|\}(?!\})))")
_DELIMITER = re.compile(
    r"\{\{|\}\}|[\[\]]|<!--|-->|<(/?)(?!(?:br|hr|li|p|t[dhr])\b)(\w++)(?![^<>]*+(?<=/)>)"
)
_OPENER_BY_CLOSER = {"}}": "{{", "]": "[", "-->": "<!--"}
_BOLD = re.compile(r"'''((?:'')?+(?:[^'\n]|'(?!''))++(?:''(?='''))?)'''")
_ITALIC = re.compile(r"''((?:[^'\n]|'(?!'))++)''")
_RESIDUE = re.compile(r"''+|__[A-Z]+__")
_LEFTOVER_PUNCTUATION = re.compile(r" \([ ,;]*+\)|(?<=\()[ ,;]+|(?<=\S) ++(?=[,.])")
_HEADING = re.compile(r"(={1,6})(.+)\1 *")
_LIST_PREFIX = re.compile(r"[*#;:]+")
_ITEM_KINDS = {
    "*": BlockKind.BULLET_ITEM,
    "#": BlockKind.NUMBERED_ITEM,
    ";": BlockKind.DEFINED_TERM,
    ":": BlockKind.DEFINITION,
}
_CELL_SEPARATOR = re.compile(r"\|\||!!")
_CELL_SPANS = [re.compile(rf"{name} ?= ?[\"']?(\d+)") for name in ("colspan", "rowspan")]


def extract_wikitext_prose(markup: str) -> str:
    """Return an article's text, without templates, references, tables and images.

    >>> extract_wikitext_prose("'''Lions''' are [[Felidae|cats]].<ref>Roar</ref>{{fact}}")
    'Lions are cats.'
    """
    return parse_wikitext(markup, Origin(""), with_tables=False).text


def parse_wikitext(markup: str, origin: Origin, *, with_tables: bool = True) -> Document:
    """Return an article's document, which is empty for a redirect."""
    builder = DocumentBuilder()
    if markup[:9].upper() == "#REDIRECT":
        return builder.build(origin)
    table_depth = 0
    in_definition_list = False
    for line in _remove_nested_markup(markup).split("\n"):
        if line.lstrip(":").startswith("{|"):
            table_depth += 1
            if table_depth == 1:
                builder.start_element(Role.TABLE)
        elif table_depth and line.startswith("|}"):
            table_depth -= 1
            if not table_depth:
                builder.end_element()
        elif table_depth and not with_tables:
            continue
        elif line.startswith(("|", "!")):
            if table_depth == 1:
                _add_table_line(builder, line)
        elif heading := line.startswith("=") and _HEADING.fullmatch(line):
            builder.add_element(Role.HEADING, heading[2], level=len(heading[1]))
        elif prefix := _LIST_PREFIX.match(line):
            in_definition_list = ";" in prefix[0] or (in_definition_list and ":" in prefix[0])
            _add_list_line(builder, prefix[0], line[prefix.end() :], in_definition_list)
        elif line and not line.startswith((" ", "{")):
            in_definition_list = False
            for paragraph in line.split("\u2029"):
                builder.add_element(Role.PARAGRAPH, paragraph)
    return builder.build(origin)


def _add_list_line(builder: DocumentBuilder, prefix: str, text: str, has_term: bool) -> None:
    kind = _ITEM_KINDS[prefix[-1]]
    if kind is BlockKind.DEFINED_TERM:
        term, _, definition = text.partition(":")
        builder.add_flat_item(kind, len(prefix), term)
        builder.add_flat_item(BlockKind.DEFINITION, len(prefix), definition)
    elif kind is BlockKind.DEFINITION and not has_term:  # A colon alone only indents.
        builder.add_element(Role.PARAGRAPH, text)
    else:
        builder.add_flat_item(kind, len(prefix), text)


def _add_table_line(builder: DocumentBuilder, line: str) -> None:
    if line.startswith("|-"):
        builder.add_element(Role.ROW, "")
    elif line.startswith("|+"):
        builder.add_element(Role.CAPTION, line[2:].rpartition("|")[2])
    else:
        for cell in _CELL_SEPARATOR.split(line[1:]):
            attributes, _, text = cell.rpartition("|")
            matches = (pattern.search(attributes) for pattern in _CELL_SPANS)
            spans = (parse_cell_span(match[1] if match else None) for match in matches)
            builder.start_element(Role.HEADER_CELL if line[0] == "!" else Role.CELL, 0, *spans)
            builder.add_text(text)
            builder.end_element()


def _remove_nested_markup(markup: str) -> str:
    # Most of a page is markup with nothing nested in it, which the parser is slow to build.
    for _ in range(3):
        markup = _FLAT_TEMPLATE.sub(lambda match: _expand_template(match[1].split("|")), markup)
    markup = _FLAT_REFERENCE.sub(_PLACEHOLDER, markup)
    markup = _FLAT_LINK.sub(lambda match: mark_span(SpanKind.LINK, match[1] + match[2]), markup)
    markup = _STRUCTURE_LINE.sub(f"\n{_LINE_PREFIX}", f"\n{markup}")
    _check_nesting(markup)
    text = "".join(_iterate_visible_text(mwparserfromhell.parse(markup, skip_style_tags=True)))
    text = _BOLD.sub(lambda match: mark_span(SpanKind.STRONG, match[1]), text)
    text = _ITALIC.sub(lambda match: mark_span(SpanKind.EMPHASIS, match[1]), text)
    text = _RESIDUE.sub("", text).replace(_LINE_PREFIX, "").replace("\xa0", " ")
    return _LEFTOVER_PUNCTUATION.sub("", _PLACEHOLDER_RUN.sub(_remove_placeholders, text))


def _remove_placeholders(match: re.Match[str]) -> str:
    return "\n" if match[0][0] == "\n" else ""


def _check_nesting(markup: str) -> None:
    """Limit unclosed delimiters, since the parser backtracks to each one."""
    unclosed: Counter[str] = Counter()
    for delimiter in _DELIMITER.finditer(markup):
        opener = _OPENER_BY_CLOSER.get(delimiter[0]) or (delimiter[2] or delimiter[0]).lower()
        step = -1 if delimiter[1] or delimiter[0] in _OPENER_BY_CLOSER else 1
        unclosed[opener] = max(0, unclosed[opener] + step)
    if unclosed.total() > limits.UNCLOSED_DELIMITERS:
        raise LimitError(
            f"over {limits.UNCLOSED_DELIMITERS} brackets or tags are never closed, the limit."
        )


def _expand_template(fields: list[str]) -> str:
    name = fields[0].strip().lower()
    words = _INLINE_TEMPLATES.get(name)
    if not words:
        return _CHARACTER_TEMPLATES.get(name, _PLACEHOLDER)
    if "[" in "".join(fields):
        return "|".join(fields[1:]) if words == slice(1, 2) else _PLACEHOLDER
    return " ".join([field for field in fields if "=" not in field][words]) or _PLACEHOLDER


def _iterate_visible_text(code: Wikicode) -> Iterator[str]:
    for node in code.nodes:
        if isinstance(node, nodes.Text):
            yield node.value
        elif isinstance(node, nodes.HTMLEntity):
            yield node.normalize()
        elif isinstance(node, nodes.Heading):
            yield from ("=" * node.level, *_iterate_visible_text(node.title), "=" * node.level)
        elif isinstance(node, nodes.Wikilink) and not _NON_ARTICLE_LINK.match(str(node.title)):
            yield mark_span(SpanKind.LINK, "".join(_iterate_visible_text(node.text or node.title)))
        elif isinstance(node, nodes.ExternalLink) and node.title:
            yield from _iterate_visible_text(node.title)
        elif isinstance(node, nodes.Tag) and not _NON_PROSE_TAG.fullmatch(
            name := str(node.tag).lower()
        ):
            yield _format_tag(name, "".join(_iterate_visible_text(node.contents)))
        else:
            yield _PLACEHOLDER


def _format_tag(name: str, text: str) -> str:
    if name in _BLOCK_TAGS:
        return f"\u2029{text}\u2029"
    if name == "sup":
        return mark_superscript(text)
    return mark_span(_SPAN_TAGS[name], text) if name in _SPAN_TAGS else text
