"""Word documents."""

import io
import re
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml.ns import qn
from msgspec.structs import replace

from ontobuild.ingest import limits
from ontobuild.ingest.archives import open_office_package
from ontobuild.ingest.diagnostics import Warn
from ontobuild.ingest.markup.builder import DocumentBuilder, Role
from ontobuild.ingest.markup.element_roles import classify_style, parse_cell_span
from ontobuild.ingest.markup.inline import mark_span, mark_superscript
from ontobuild.ingest.streams import ParseChunk, Stream
from ontobuild.ingest.typography import normalize_title
from ontobuild.ingest.urls import redact_title
from ontobuild.model.documents import BlockKind, Document, Origin, SpanKind
from ontobuild.model.errors import InputError

_VALUE, _PARAGRAPH, _RUN, _TEXT, _TABLE = map(qn, ("w:val", "w:p", "w:r", "w:t", "w:tbl"))
_SPECIAL_CHARACTERS = {
    qn("w:tab"): " ",
    qn("w:br"): "\n",
    qn("w:cr"): "\n",
    qn("w:noBreakHyphen"): "-",
}
_DELETED_XPATH = ".//w:del | .//w:moveFrom | .//*[local-name()='Fallback']"
_FALSE_VALUES = ("0", "false", "off")
_MONOSPACE_FONT = re.compile("courier|consolas|mono|menlo", re.IGNORECASE)
_MAX_STYLE_DEPTH = 10
_BODY_TEXT_OUTLINE_LEVEL = 9


class _Style(NamedTuple):
    name: str
    properties: dict[str, Any]
    """The paragraph and run property elements by tag, inherited ones included."""


def split_stream(stream: Stream) -> Iterator[ParseChunk]:
    """A document is one chunk."""
    if stream.head.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("it has a password or is an old .doc file. Save it as a plain DOCX.")
    yield partial(_parse_chunk, stream.read_bytes(limits.DOCUMENT_BYTES))


def _parse_chunk(data: bytes, origin: Origin, warn: Warn) -> Iterator[Document]:
    open_office_package(data)
    document = docx.Document(io.BytesIO(data))
    body = document.element.body
    for element in body.xpath(_DELETED_XPATH):
        element.getparent().remove(element)
    reader = _BodyReader(document)
    reader.add_blocks(body)
    # python-docx invents this title for a package that has no properties.
    title = normalize_title(document.core_properties.title or "").removeprefix("Word Document")
    yield reader.builder.build(replace(origin, title=reader.title or redact_title(title)))


def _get_properties(element: Any, *tags: str) -> dict[str, Any]:
    groups = (element.find(qn(tag)) for tag in tags)
    return {child.tag: child for group in groups if group is not None for child in group}


def _get_value(properties: dict[str, Any], tag: str) -> str:
    """Return a property's value: "" if it is absent or off, "true" if it has no value."""
    element = properties.get(qn(tag))
    value = "" if element is None else element.get(_VALUE, "true")
    return "" if value in _FALSE_VALUES else value


def _find_value(element: Any, tag: str) -> str:
    child = None if element is None else element.find(qn(tag))
    return "" if child is None else child.get(_VALUE, "")


def _load_styles(document: Any) -> dict[str, _Style]:
    elements = {
        style.get(qn("w:styleId")): style for style in document.styles.element.iter(qn("w:style"))
    }
    styles = {}
    for style_id, element in elements.items():
        name, properties = _find_value(element, "w:name"), dict[str, Any]()
        for _ in range(_MAX_STYLE_DEPTH):
            if element is not None:
                properties = _get_properties(element, "w:pPr", "w:rPr") | properties
                element = elements.get(_find_value(element, "w:basedOn"))
        styles[style_id] = _Style(name, properties)
    return styles


def _load_list_formats(document: Any) -> dict[str, dict[str, str]]:
    """Return the number format of each list by level."""
    try:
        numbering = document.part.part_related_by(RELATIONSHIP_TYPE.NUMBERING).element
    except KeyError:
        return {}
    formats = {
        definition.get(qn("w:abstractNumId")): {
            level.get(qn("w:ilvl")): _find_value(level, "w:numFmt")
            for level in definition.iter(qn("w:lvl"))
        }
        for definition in numbering.iter(qn("w:abstractNum"))
    }
    return {
        instance.get(qn("w:numId")): formats.get(_find_value(instance, "w:abstractNumId"), {})
        for instance in numbering.iter(qn("w:num"))
    }


class _BodyReader:
    """Maps paragraphs and tables, including those in text boxes and content controls."""

    def __init__(self, document: Any) -> None:
        self.builder = DocumentBuilder()
        self.title = ""
        self._styles = _load_styles(document)
        self._list_formats = _load_list_formats(document)

    def add_blocks(self, parent: Any) -> None:
        for child in parent:
            if child.tag == _PARAGRAPH:
                self._add_paragraph(child)
            elif child.tag == _TABLE:
                self._add_table(child)
            else:
                self.add_blocks(child)

    def _add_table(self, table: Any) -> None:
        look = table.find(f"{qn('w:tblPr')}/{qn('w:tblLook')}")
        has_header = look is None or look.get(qn("w:firstRow")) not in _FALSE_VALUES
        with self.builder.open_element(Role.TABLE):
            for index, row in enumerate(_iterate_children(table, "w:tr")):
                is_header = _get_value(_get_properties(row, "w:trPr"), "w:tblHeader")
                role = Role.HEADER_CELL if is_header or (has_header and not index) else Role.CELL
                with self.builder.open_element(Role.ROW):
                    for cell in _iterate_children(row, "w:tc"):
                        span = parse_cell_span(_find_value(cell.find(qn("w:tcPr")), "w:gridSpan"))
                        with self.builder.open_element(role, column_span=span):
                            self.add_blocks(cell)

    def _apply_style(self, direct: dict[str, Any], style_tag: str) -> _Style:
        style = self._styles.get(_get_value(direct, style_tag), _Style("", {}))
        return _Style(style.name, style.properties | direct)

    def _add_paragraph(self, paragraph: Any) -> None:
        text_boxes: list[Any] = []
        name, properties = self._apply_style(_get_properties(paragraph, "w:pPr"), "w:pStyle")
        text = self._format_runs(paragraph, text_boxes)
        role, level = classify_style(name)
        outline = properties.get(qn("w:outlineLvl"))
        outline_level = "" if outline is None else outline.get(_VALUE, "")
        if outline_level.isdecimal() and int(outline_level) < _BODY_TEXT_OUTLINE_LEVEL:
            role, level = Role.HEADING, int(outline_level) + 1
        numbering = properties.get(qn("w:numPr"))
        formats = self._list_formats.get(_find_value(numbering, "w:numId"))
        if name.lower() == "title":
            self.title = self.title or normalize_title(paragraph.text)
        if role is Role.PARAGRAPH and formats is not None:
            depth = _find_value(numbering, "w:ilvl") or "0"
            is_bullet = formats.get(depth) in ("bullet", "none")
            kind = BlockKind.BULLET_ITEM if is_bullet else BlockKind.NUMBERED_ITEM
            # "List Bullet 2" is a list of its own, which only its name shows to be nested.
            self.builder.add_flat_item(kind, int(depth) + max(0, level - 1), text)
        elif role is Role.PARAGRAPH and name.lower().startswith("list"):
            self.builder.add_continuation(text)
        elif role is not None:
            self.builder.add_element(role, text, level)
        for text_box in text_boxes:
            self.add_blocks(text_box)

    def _format_runs(self, parent: Any, text_boxes: list[Any]) -> str:
        pieces = []
        for child in parent:
            if child.tag == _RUN:
                pieces.append(self._format_run(child, text_boxes))
            elif child.tag == qn("w:hyperlink"):
                pieces.append(mark_span(SpanKind.LINK, self._format_runs(child, text_boxes)))
            elif len(child):
                pieces.append(self._format_runs(child, text_boxes))
        return "".join(pieces)

    def _format_run(self, run: Any, text_boxes: list[Any]) -> str:
        text = ""
        for child in run:
            if child.tag == _TEXT:
                text += child.text or ""
            else:
                text += _SPECIAL_CHARACTERS.get(child.tag, "")
                text_boxes += _iterate_children(child, "w:txbxContent")
        if not (direct := _get_properties(run, "w:rPr")):
            return text
        name, properties = self._apply_style(direct, "w:rStyle")
        if _get_value(properties, "w:vanish"):
            return ""
        if _get_value(properties, "w:vertAlign") == "superscript":
            return mark_superscript(text)
        fonts = properties.get(qn("w:rFonts"))
        font = "" if fonts is None else fonts.get(qn("w:ascii"), "")
        if classify_style(name)[0] is None or _MONOSPACE_FONT.search(font):
            return mark_span(SpanKind.CODE, text)
        if _get_value(properties, "w:b"):
            return mark_span(SpanKind.STRONG, text)
        return mark_span(SpanKind.EMPHASIS, text) if _get_value(properties, "w:i") else text


def _iterate_children(parent: Any, tag: str) -> Iterator[Any]:
    """Yield the outermost descendants with `tag`, through wrappers such as content controls."""
    for child in parent:
        if child.tag == qn(tag):
            yield child
        else:
            yield from _iterate_children(child, tag)
