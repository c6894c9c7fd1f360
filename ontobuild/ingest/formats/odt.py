"""OpenDocument text."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from ontobuild.ingest import limits
from ontobuild.ingest.archives import open_office_package
from ontobuild.ingest.diagnostics import Warn
from ontobuild.ingest.markup.builder import DocumentBuilder, Role
from ontobuild.ingest.markup.element_roles import classify_style, index_roles, parse_cell_span
from ontobuild.ingest.markup.xml_trees import Element, add_content, get_local_name, parse_xml
from ontobuild.ingest.streams import ParseChunk, Stream
from ontobuild.ingest.typography import normalize_title
from ontobuild.ingest.urls import redact_title
from ontobuild.model.documents import Document, Origin
from ontobuild.model.errors import InputError

_ROLES = index_roles(
    {
        Role.ITEM: "list-item",
        Role.TABLE: "table",
        Role.TABLE_HEAD: "table-header-rows",
        Role.ROW: "table-row",
        Role.CELL: "table-cell covered-table-cell",
        Role.LINK: "a",
    }
)
_SKIPPED_TAGS = frozenset(
    """alphabetical-index annotation bibliography bibliography-mark binary-data desc forms
    hidden-text illustration-index note number object ruby-text script table-of-content title
    tracked-changes""".split()  # noqa: SIM905
)
_ROW_TAGS = ("{*}table-row", "{*}table-header-rows")
_MAX_STYLE_DEPTH = 10


def split_stream(stream: Stream) -> Iterator[ParseChunk]:
    """A document is one chunk."""
    yield partial(_parse_chunk, stream.read_bytes(limits.DOCUMENT_BYTES))


def _parse_chunk(data: bytes, origin: Origin, warn: Warn) -> Iterator[Document]:
    package = open_office_package(data)
    names = package.namelist()
    if "META-INF/manifest.xml" in names and b"encryption-data" in package.read(
        "META-INF/manifest.xml"
    ):
        raise InputError("it has a password. Save a copy without one.")
    parts = {
        name: parse_xml(package.read(name), limits.PACKAGE_TAGS)
        for name in ("meta.xml", "styles.xml", "content.xml")
        if name in names or name == "content.xml"
    }
    title = parts["meta.xml"].findtext(".//{*}title", "") if "meta.xml" in parts else ""
    reader = _BodyReader(list(parts.values()))
    for body in parts["content.xml"].iterfind("{*}body"):
        add_content(reader.builder, body, reader.start_element)
    yield reader.builder.build(replace(origin, title=redact_title(normalize_title(title))))


def _get_attributes(element: Element) -> dict[str, str]:
    return {str(name).rpartition("}")[2]: str(value) for name, value in element.items()}


class _BodyReader:
    """Maps the elements of the body, whose roles often depend on their styles."""

    def __init__(self, parts: list[Element]) -> None:
        self.builder = DocumentBuilder()
        self._styles: dict[str, dict[str, str]] = {}
        self._numbered_lists: set[str] = set()
        for part in parts:
            for style in part.iter("{*}style", "{*}list-style"):
                attributes = _get_attributes(style)
                name = attributes.get("name", "")
                if len(style) and get_local_name(style[0]) == "list-level-style-number":
                    self._numbered_lists.add(name)
                for properties in style.iterfind("{*}text-properties"):
                    attributes |= _get_attributes(properties)
                self._styles[name] = attributes

    def start_element(self, element: Element) -> bool:
        tag, attributes = get_local_name(element), _get_attributes(element)
        if tag in ("s", "tab"):
            self.builder.add_text(" ")
        elif tag == "line-break":
            self.builder.add_line_break()
        role, level = self._get_role(element, tag, attributes)
        if role is not None:
            self.builder.start_element(role, level)
        return role is not None

    def _get_role(
        self, element: Element, tag: str, attributes: dict[str, str]
    ) -> tuple[Role | None, int]:
        style_name = attributes.get("style-name", "")
        names, properties = self._resolve_style(style_name)
        if tag in _SKIPPED_TAGS or (properties | attributes).get("display") == "none":
            return None, 0
        if tag == "h":
            return Role.HEADING, parse_cell_span(attributes.get("outline-level"))
        if tag == "p":
            roles = (
                result
                for name in names
                if (result := classify_style(name))[0] is not Role.PARAGRAPH
            )
            return next(roles, (Role.PARAGRAPH, 0))
        if tag == "list":
            return Role.NUMBERED_LIST if style_name in self._numbered_lists else Role.BULLET_LIST, 0
        if tag == "span":
            return _get_span_role(names, properties), 0
        if tag == "table-cell" and _is_in_first_row(element):
            return Role.HEADER_CELL, 0
        return _ROLES.get(tag, Role.INLINE), 0

    def _resolve_style(self, name: str) -> tuple[list[str], dict[str, str]]:
        """Return the names of a style and of its ancestors, and their merged properties."""
        names: list[str] = []
        properties: dict[str, str] = {}
        while name and len(names) < _MAX_STYLE_DEPTH:
            names.append(name.replace("_20_", " "))
            style = self._styles.get(name, {})
            properties = style | properties
            name = style.get("parent-style-name", "")
        return names, properties


def _is_in_first_row(cell: Element) -> bool:
    row = cell.getparent()
    rows = () if row is None else row.itersiblings(*_ROW_TAGS, preceding=True)
    return next(iter(rows), None) is None


def _get_span_role(style_names: list[str], properties: dict[str, str]) -> Role:
    if not properties.get("text-position", "0").startswith(("sub", "0", "-")):
        return Role.SUPERSCRIPT
    if any(classify_style(name)[0] is None for name in style_names):
        return Role.CODE
    if properties.get("font-weight") == "bold" or "Strong Emphasis" in style_names:
        return Role.STRONG
    is_italic = properties.get("font-style") == "italic" or "Emphasis" in style_names
    return Role.EMPHASIS if is_italic else Role.INLINE
