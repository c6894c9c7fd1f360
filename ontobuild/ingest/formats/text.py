"""Text files."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from ontobuild.ingest.batching import align_batches, iterate_line_batches
from ontobuild.ingest.decoding import decode_text
from ontobuild.ingest.diagnostics import Warn
from ontobuild.ingest.markup.plain_text import parse_plain_text
from ontobuild.ingest.streams import ParseChunk, Stream
from ontobuild.model.documents import Document, Origin
from ontobuild.model.errors import LimitError

_SEPARATORS = (b"\n\n", b"\n\r\n", b".\n", b".\r\n", b"\n", b"\r")
_RESTRUCTURED_TEXT_SYNTAX = re.compile(r"(?m)^ *\.\. (?:[\w:-]+::|_[\w .-]+:)|(?<!\S):[a-z:]+:`\S")
_ASCIIDOC_SYNTAX = re.compile(
    r"(?m)^\S.{0,80}::\r?\n\t|^(?:include|ifdef|ifndef|image)::\S*\[|<<[\w-]+,\s?\w"
    r"|^\[(?:source|verse|NOTE|TIP)\b.*\]\r?$|\blink\w*:[^\s\[]+\[|^\+\r?\n\w"
)
_SAMPLE_CHARACTERS = 50_000
_MAX_CHARACTERS_PER_MATCH = 5000


def split_stream(stream: Stream) -> Iterator[ParseChunk]:
    """Split between paragraphs, or failing that between sentences."""
    for batch in align_batches(iterate_line_batches(stream), _find_last_boundary):
        yield partial(_parse_chunk, batch)


def _find_last_boundary(batch: bytes) -> int:
    ends = (
        index + len(separator)
        for separator in _SEPARATORS
        if (index := batch.rfind(separator, len(batch) // 2)) >= 0
    )
    return next(ends, len(batch))


def _parse_chunk(batch: bytes, origin: Origin, warn: Warn) -> Iterator[Document]:
    yield _parse_text(decode_text(batch), origin)


def _parse_text(text: str, origin: Origin) -> Document:
    """Many manuals give their reStructuredText or AsciiDoc sources the suffix .txt."""
    sample = text[:_SAMPLE_CHARACTERS]
    min_count = len(sample) // _MAX_CHARACTERS_PER_MATCH + 1
    if len(_RESTRUCTURED_TEXT_SYNTAX.findall(sample)) >= min_count:
        from ontobuild.ingest.formats.restructured_text import parse_restructured_text

        with suppress(LimitError, RecursionError):
            return parse_restructured_text(text, origin)
    elif len(_ASCIIDOC_SYNTAX.findall(sample)) > min_count:
        from ontobuild.ingest.formats.asciidoc import parse_asciidoc

        return parse_asciidoc(text, origin)
    return parse_plain_text(text, origin)
