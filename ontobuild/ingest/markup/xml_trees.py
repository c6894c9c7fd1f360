"""Parsing XML without loading any DTD or entity, and mapping its elements to a builder."""

from collections.abc import Callable
from html import unescape
from typing import Any

from lxml import etree

from ontobuild.ingest import limits
from ontobuild.ingest.markup.builder import DocumentBuilder
from ontobuild.model.errors import InputError, LimitError

type Element = etree._Element
type StartElement = Callable[[Element], bool]
"""Opens one element of a builder and returns True, or returns False to skip the subtree."""

PARSER_OPTIONS: dict[str, Any] = {
    "resolve_entities": False,
    "load_dtd": False,
    "no_network": True,
    "remove_comments": True,
    "remove_pis": True,
}


def parse_xml(data: bytes, max_tags: int = limits.MARKUP_TAGS) -> Element:
    """Return the root element, or raise `InputError` if `data` is invalid or exceeds a limit."""
    if data.count(b"<") > max_tags:
        raise LimitError(f"it has over {max_tags:,} tags, the limit. Split it up.")
    try:
        return etree.fromstring(data, etree.XMLParser(**PARSER_OPTIONS))
    except etree.XMLSyntaxError as error:
        raise build_xml_error(error) from None


def build_xml_error(error: Exception) -> InputError:
    """Return the user's error for one of the XML parser's."""
    cause = str(error).removesuffix(")").partition(" (<string>")[0][:200]
    if "depth" in cause:
        return LimitError("XML is nested over 256 deep, the limit. Save it as text.")
    return InputError(f"it is not valid XML, or is truncated ({cause}). Save it again.")


def get_local_name(element: Element) -> str:
    """Return the tag without its namespace; "" for an entity reference."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def add_content(builder: DocumentBuilder, parent: Element, start_element: StartElement) -> None:
    """Add the text and children of `parent`. The parser's depth limit bounds the recursion."""
    builder.add_text((parent.text or "").replace("\n", " "))
    for child in parent:
        if not isinstance(child.tag, str):
            # Publishers' DTDs define HTML's character entities. Any other stays unresolved.
            character = unescape(child.text or "")
            builder.add_text(character if character != child.text else "")
        elif start_element(child):
            add_content(builder, child, start_element)
            builder.end_element()
        if child.tail:
            builder.add_text(child.tail.replace("\n", " "))
