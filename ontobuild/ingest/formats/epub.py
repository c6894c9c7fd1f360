"""EPUB books, a chapter at a time in reading order."""

import posixpath
import zipfile
from collections.abc import Iterator
from functools import partial
from urllib.parse import unquote
from xml.etree import ElementTree

from msgspec.structs import replace

from ontobuild.ingest import limits
from ontobuild.ingest.decoding import decode_markup
from ontobuild.ingest.diagnostics import Warn
from ontobuild.ingest.markup.html import parse_page
from ontobuild.ingest.streams import ParseChunk, Stream
from ontobuild.ingest.typography import normalize_title
from ontobuild.model.documents import Document, Origin
from ontobuild.model.errors import InputError


def split_stream(stream: Stream) -> Iterator[ParseChunk]:
    """A chapter is one chunk."""
    with stream.open_seekable() as data, zipfile.ZipFile(data) as book:

        def read_member(name: str) -> bytes:
            if book.getinfo(name).file_size > limits.LINE_BYTES:
                raise limits.build_size_error("a chapter", limits.LINE_BYTES)
            content = book.read(name)
            stream.limiter.add_decompressed(len(content))
            return content

        container = ElementTree.fromstring(read_member("META-INF/container.xml"))
        path = container.findall(".//{*}rootfile")[0].attrib["full-path"]
        package = ElementTree.fromstring(read_member(path))
        title = normalize_title(package.findtext(".//{*}title", ""))
        items = {item.get("id"): item for item in package.findall(".//{*}item")}
        is_locked = "META-INF/encryption.xml" in book.namelist()
        encrypted = read_member("META-INF/encryption.xml") if is_locked else b""
        for number, reference in enumerate(package.findall(".//{*}itemref"), 1):
            item = items[reference.get("idref")]
            if item.attrib["href"].encode() in encrypted:
                raise InputError("the book is locked with DRM. Use a copy without it.")
            if "nav" not in item.get("properties", "").split():
                name = posixpath.join(posixpath.dirname(path), unquote(item.attrib["href"]))
                yield partial(_parse_chunk, read_member(posixpath.normpath(name)), number, title)


def _parse_chunk(
    page: bytes, number: int, title: str, origin: Origin, warn: Warn
) -> Iterator[Document]:
    chapter = replace(origin, document=f"{origin.document}#{number}", title=title)
    yield parse_page(decode_markup(page), chapter)
