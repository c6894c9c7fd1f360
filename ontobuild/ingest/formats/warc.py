"""Web archives: the pages of a WARC file, and the extracted text of a WET file."""

from collections.abc import Iterator
from compression import zstd
from functools import partial
from typing import NamedTuple

import brotli
from warcio.archiveiterator import ArchiveIterator
from warcio.bufferedreaders import BufferedReader

from ontobuild.ingest import limits
from ontobuild.ingest.batching import batch_by_size
from ontobuild.ingest.decoding import decode_markup
from ontobuild.ingest.diagnostics import SkippedItems, Warn
from ontobuild.ingest.markup.html import parse_page
from ontobuild.ingest.markup.plain_text import parse_record_text
from ontobuild.ingest.streams import ParseChunk, Stream
from ontobuild.ingest.typography import normalize_title, normalize_typography
from ontobuild.ingest.urls import redact_page_url
from ontobuild.model.documents import Document, Origin
from ontobuild.model.errors import InputError, LimitError

_MAX_MENU_WORDS = 8


class _Page(NamedTuple):
    number: int
    url: str
    kind: str
    content_type: str
    body: bytes


def split_stream(stream: Stream) -> Iterator[ParseChunk]:
    """Split between records."""
    for batch in batch_by_size(_iterate_pages(stream), lambda page: len(page.body)):
        yield partial(_parse_chunk, batch)


def _iterate_pages(stream: Stream) -> Iterator[_Page]:
    for number, record in enumerate(ArchiveIterator(stream.data), 1):
        headers = record.http_headers or record.rec_headers
        if record.http_headers and record.http_headers.get_statuscode() != "200":
            continue
        content_type = headers.get_header("Content-Type", "").lower()
        kind = (
            "html"
            if "html" in content_type
            else "text"
            if content_type.startswith("text/plain")
            else ""
        )
        if not kind or record.rec_type not in ("response", "resource", "conversion"):
            continue
        body = record.content_stream().read(limits.LINE_BYTES + 1)
        encoding = headers.get_header("Content-Encoding", "").strip().lower()
        if encoding in ("br", "zstd") and encoding not in BufferedReader.DECOMPRESSORS:
            body = _decompress_body(body, encoding)
        # A body may have been compressed for transfer, inside the file's own compression.
        stream.limiter.add_decompressed(max(0, len(body) - (record.length or 0)))
        url = record.rec_headers.get_header("WARC-Target-URI", "")
        is_extract = record.rec_type == "conversion" and kind == "text"
        yield _Page(number, url, "extract" if is_extract else kind, content_type, body)
        while record.raw_stream.read(limits.MB):
            pass
        if getattr(record.raw_stream, "limit", 0):
            raise InputError(f"it is truncated in record {number}. Download it again.")


def _decompress_body(body: bytes, encoding: str) -> bytes:
    """Undo an HTTP content coding that warcio leaves, up to just over the size limit."""
    limit = limits.LINE_BYTES + 1
    try:
        if encoding == "zstd":
            return zstd.ZstdDecompressor().decompress(body, limit)
        return bytes(brotli.Decompressor().process(body, output_buffer_limit=limit))
    except brotli.error, zstd.ZstdError:  # Some crawlers decompress a body and keep its header.
        return body


def _parse_chunk(pages: list[_Page], file: Origin, warn: Warn) -> Iterator[Document]:
    for page in pages:
        name = f"{file.document}#{page.number}"
        origin = Origin(name, url=redact_page_url(page.url, name))
        try:
            if len(page.body) > limits.LINE_BYTES:
                raise limits.build_size_error("the page", limits.LINE_BYTES)
            text = decode_markup(page.body, page.content_type)
            if page.kind == "html":
                yield parse_page(text, origin)
            elif page.kind == "text":
                yield parse_record_text(text, origin)
            else:
                yield _parse_wet_text(text, origin)
        except LimitError as error:
            warn(SkippedItems("record", str(page.number), str(error)))


def _parse_wet_text(text: str, origin: Origin) -> Document:
    """WET text starts with the title, and keeps menus as short lines with no full stop."""
    lines = normalize_typography(text).strip().split("\n")
    kept = [line for line in lines if "." in line[-3:] or line.count(" ") >= _MAX_MENU_WORDS]
    title = "" if lines[0].endswith(".") else normalize_title(lines[0])
    return Document("\n".join(kept), Origin(origin.document, title, origin.url))
