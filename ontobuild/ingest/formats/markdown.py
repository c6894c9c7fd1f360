"""Markdown files."""

import re
from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from ontobuild.ingest.batching import align_batches, iterate_line_batches
from ontobuild.ingest.decoding import decode_text
from ontobuild.ingest.diagnostics import Warn
from ontobuild.ingest.markup.markdown import parse_markdown, split_front_matter
from ontobuild.ingest.streams import CHUNK_BYTES, ParseChunk, Stream
from ontobuild.model.documents import Document, Origin

_FENCE_OR_GAP = re.compile(rb"^ {0,3}(`{3,}|~{3,})(?![^\n]*`)|^\r?\n(?=\S)", re.MULTILINE)
_TITLE_SEARCH_CHARACTERS = 2000


def split_stream(stream: Stream) -> Iterator[ParseChunk]:
    """Split at an empty line outside code fences. Every chunk has the file's title."""
    title = head = ""
    batches = align_batches(iterate_line_batches(stream, CHUNK_BYTES // 2), _find_last_boundary)
    for index, text in enumerate(map(decode_text, batches)):
        if index == 0:
            title, text = split_front_matter(text.replace("\r\n", "\n").replace("\r", "\n"))
            head = text[:_TITLE_SEARCH_CHARACTERS]
        elif index == 1 and not title:
            title = parse_markdown(head, Origin("")).origin.title
        yield partial(_parse_chunk, text, title)


def _find_last_boundary(batch: bytes) -> int:
    boundary, fence = 0, b""
    for match in _FENCE_OR_GAP.finditer(batch):
        if not fence:
            fence = match[1]
            boundary = match.start() if fence else match.end()
        elif match[1] and match[1].startswith(fence):
            fence = b""
    return boundary if boundary or fence else len(batch)


def _parse_chunk(text: str, title: str, origin: Origin, warn: Warn) -> Iterator[Document]:
    yield parse_markdown(text, replace(origin, title=title))
