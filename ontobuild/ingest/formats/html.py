"""Web pages."""

from collections.abc import Iterator
from functools import partial

from ontobuild.ingest import limits
from ontobuild.ingest.diagnostics import Warn
from ontobuild.ingest.markup.html import parse_page
from ontobuild.ingest.streams import ParseChunk, Stream
from ontobuild.model.documents import Document, Origin


def split_stream(stream: Stream) -> Iterator[ParseChunk]:
    """A page is one chunk."""
    yield partial(_parse_chunk, stream.read_markup(limits.LINE_BYTES))


def _parse_chunk(markup: str, origin: Origin, warn: Warn) -> Iterator[Document]:
    page = parse_page(markup, origin)
    if not page.text:
        warn("the page has no prose. If a script writes it, save the page from a browser.")
    yield page
