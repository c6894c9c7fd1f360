"""PowerPoint presentations, a document to a slide."""

import io
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

import pptx
from msgspec.structs import replace
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.oxml.ns import qn
from pptx.shapes.group import GroupShape

from ontobuild.ingest import limits
from ontobuild.ingest.archives import open_office_package
from ontobuild.ingest.diagnostics import Warn
from ontobuild.ingest.markup.builder import DocumentBuilder, Role
from ontobuild.ingest.markup.inline import mark_span, mark_superscript
from ontobuild.ingest.streams import ParseChunk, Stream
from ontobuild.model.documents import BlockKind, Document, Origin, SpanKind
from ontobuild.model.errors import InputError

_TITLES = (PP_PLACEHOLDER.TITLE, PP_PLACEHOLDER.CENTER_TITLE, PP_PLACEHOLDER.VERTICAL_TITLE)
_BULLETED = (PP_PLACEHOLDER.BODY, PP_PLACEHOLDER.OBJECT, PP_PLACEHOLDER.VERTICAL_BODY)
_BOILERPLATE = (
    PP_PLACEHOLDER.DATE,
    PP_PLACEHOLDER.FOOTER,
    PP_PLACEHOLDER.HEADER,
    PP_PLACEHOLDER.SLIDE_NUMBER,
)
_KIND_BY_BULLET = {
    qn("a:buNone"): None,
    qn("a:buChar"): BlockKind.BULLET_ITEM,
    qn("a:buBlip"): BlockKind.BULLET_ITEM,
    qn("a:buAutoNum"): BlockKind.NUMBERED_ITEM,
}
_TRUE_VALUES = ("1", "true")


def split_stream(stream: Stream) -> Iterator[ParseChunk]:
    """A presentation is one chunk."""
    if stream.head.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("it has a password or is an old .ppt file. Save it as a plain PPTX.")
    yield partial(_parse_chunk, stream.read_bytes(limits.DOCUMENT_BYTES))


def _parse_chunk(data: bytes, origin: Origin, warn: Warn) -> Iterator[Document]:
    open_office_package(data)
    for number, slide in enumerate(pptx.Presentation(io.BytesIO(data)).slides, 1):
        if slide.element.get("show") in ("0", "false"):
            continue
        builder = DocumentBuilder()
        _add_shapes(builder, slide.shapes)
        if slide.has_notes_slide and (notes := slide.notes_slide.notes_text_frame):
            _add_paragraphs(builder, notes, None)
        yield builder.build(replace(origin, page=number))


def _get_placeholder_type(shape: Any) -> object:
    return shape.placeholder_format.type if shape.is_placeholder else None


def _add_shapes(builder: DocumentBuilder, shapes: Iterable[Any]) -> None:
    for shape in sorted(shapes, key=lambda shape: _get_placeholder_type(shape) not in _TITLES):
        placeholder = _get_placeholder_type(shape)
        if isinstance(shape, GroupShape):
            _add_shapes(builder, shape.shapes)
        elif getattr(shape, "has_table", False):
            _add_table(builder, shape.table)
        elif not shape.has_text_frame or placeholder in _BOILERPLATE:
            continue
        elif placeholder in _TITLES:
            text = " ".join(map(_format_runs, shape.text_frame.paragraphs))
            builder.add_element(Role.HEADING, text, level=1)
        else:
            default_kind = BlockKind.BULLET_ITEM if placeholder in _BULLETED else None
            _add_paragraphs(builder, shape.text_frame, default_kind)
        builder.end_flat_lists()


def _add_table(builder: DocumentBuilder, table: Any) -> None:
    with builder.open_element(Role.TABLE):
        for index, row in enumerate(table.rows):
            role = Role.HEADER_CELL if table.first_row and not index else Role.CELL
            with builder.open_element(Role.ROW):
                for cell in row.cells:
                    with builder.open_element(role):
                        _add_paragraphs(builder, cell.text_frame, None)


def _add_paragraphs(builder: DocumentBuilder, frame: Any, default_kind: BlockKind | None) -> None:
    for paragraph in frame.paragraphs:
        bullet = next(paragraph._p.iter(*_KIND_BY_BULLET), None)
        kind = default_kind if bullet is None else _KIND_BY_BULLET[bullet.tag]
        text = _format_runs(paragraph)
        # Authors put a list's lead-in in the same placeholder, at the level of its items.
        if kind and not (paragraph.level == 0 and paragraph.text.rstrip().endswith(":")):
            builder.add_flat_item(kind, paragraph.level, text)
        else:
            builder.add_element(Role.PARAGRAPH, text)


def _format_runs(paragraph: Any) -> str:
    return "".join(map(_format_run, paragraph._p.content_children))


def _format_run(run: Any) -> str:
    text: str = run.text
    properties = run.find(qn("a:rPr"))
    if properties is None:
        return text
    if properties.get("baseline", "0")[:1] not in "0-":
        return mark_superscript(text)
    if properties.find(qn("a:hlinkClick")) is not None:
        return mark_span(SpanKind.LINK, text)
    if properties.get("b") in _TRUE_VALUES:
        return mark_span(SpanKind.STRONG, text)
    return mark_span(SpanKind.EMPHASIS, text) if properties.get("i") in _TRUE_VALUES else text
