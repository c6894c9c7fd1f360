"""Split files into chunks cheaply, so that any process can do the expensive parsing of each.

A format is a module in `formats` with a function `split_stream(stream) -> Iterator[ParseChunk]`.
"""

import hashlib
import importlib
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import IO

from msgspec import Struct
from msgspec.structs import replace

from ontobuild.ingest import limits
from ontobuild.ingest.diagnostics import (
    Diagnostic,
    DiagnosticCollector,
    ReportDiagnostic,
    SkippedItems,
    UnavailableError,
    Warn,
    build_unavailable_error,
    describe_error,
    describe_unsupported_files,
)
from ontobuild.ingest.discovery import discover_files
from ontobuild.ingest.files import InputFile, open_input_file
from ontobuild.ingest.format_detection import detect_format
from ontobuild.ingest.streams import (
    COMPRESSION_RATIO_MESSAGE,
    HEAD_BYTES,
    CompressionRatioLimiter,
    ParseChunk,
    open_stream,
)
from ontobuild.ingest.urls import is_web_url
from ontobuild.model.documents import Document, Origin
from ontobuild.model.errors import InputError, LimitError
from ontobuild.model.inputs import Corpus

VERSION = hashlib.sha256(
    b"".join(file.read_bytes() for file in sorted(Path(__file__).parent.rglob("*.py")))
).hexdigest()[:16]
"""A digest of this package: it changes whenever a file may be split or read differently."""

_SAMPLE_CHARACTERS = 400
_SAMPLED_DOCUMENTS = 40
_MIN_SAMPLE_WORDS = 12
_WORD = re.compile(r"[^\W\d_]{1,12}")
# Without the words that related languages share: "a", "in", "is", "was", "of".
_ENGLISH_FUNCTION_WORDS = frozenset(
    """the and that with for are from this which such other have has were they their it its by to
    be or not can been but you she his including like these there when what""".split()  # noqa: SIM905
)


class Chunk(Struct, frozen=True):
    """A self-contained, picklable part of a file, typically of at most a few MB."""

    origin: Origin
    size: int
    """The stored bytes that were read to make it, for a progress bar."""
    parse: ParseChunk

    def parse_documents(self, report: ReportDiagnostic = lambda _: None) -> Iterator[Document]:
        """Parse the chunk. Every problem goes to `report`; none is raised."""
        skipped: dict[str, SkippedItems] = {}

        def warn(message: str | SkippedItems) -> None:
            if isinstance(message, str):
                report(Diagnostic(self.origin.document, message))
            elif earlier := skipped.get(message.cause):
                skipped[message.cause] = replace(earlier, count=earlier.count + message.count)
            else:
                skipped[message.cause] = message

        samples: list[str] = []
        try:
            for document in self.parse(self.origin, warn):
                if not document.text:
                    continue
                if len(samples) < _SAMPLED_DOCUMENTS:
                    start = max(0, len(document.text) - _SAMPLE_CHARACTERS) // 3
                    samples.append(document.text[start : start + _SAMPLE_CHARACTERS])
                yield document
        except Exception as error:  # Every parser has its own exceptions for a damaged file.
            warn(describe_error(error))
        for items in skipped.values():
            report(Diagnostic(self.origin.document, items))
        if _is_non_english(" ".join(samples)) and _is_non_english(document.text[:20_000]):
            warn("the text does not look like English prose, and only English is supported.")


def split_into_chunks(file: InputFile, text_field: str | None = None) -> Iterator[Chunk]:
    """Split a file into chunks, deterministically.

    Args:
        file: The file to read.
        text_field: The field that holds the text of a record; detected if None.

    Yields:
        The chunks in order. If the file cannot be read to its end, the last one reports why.

    Raises:
        InputError: The failure may be transient (a permission, a network). The message does not
            name the file.
    """
    limiter = CompressionRatioLimiter()
    origin = Origin(file.name, url=file.uri.partition("#")[0] if is_web_url(file.uri) else "")
    pending: list[Chunk] = []
    counted_bytes = 0
    try:
        with open_input_file(file) as source:
            for member, parse in _split_source(source, origin, limiter, text_field, depth=0):
                size = min(limiter.stored_bytes, file.size) - counted_bytes
                counted_bytes += size
                pending.append(Chunk(member, size, parse))
                # Defer the parsing of what may be the start of a decompression bomb.
                if not limiter.is_at_risk:
                    yield from pending
                    pending.clear()
    except UnavailableError:
        raise
    except Exception as error:  # Each file system has its own exceptions.
        if not limiter.is_exceeded:
            raise build_unavailable_error(error) from None
        refusal = partial(_report_message, COMPRESSION_RATIO_MESSAGE)
        pending = [Chunk(origin, file.size - counted_bytes, refusal)]
    yield from pending


def read_corpus(corpus: Corpus) -> Iterator[Document]:
    """Yield every document of `corpus` in order, and then log the problems as warnings.

    Raises:
        InputError: A named path yields no file, or no document could be read.
    """
    collector = DiagnosticCollector()
    document_count = 0
    for file in discover_files(corpus.paths, collector):
        try:
            for chunk in split_into_chunks(file, corpus.text_field):
                for document in chunk.parse_documents(collector):
                    document_count += 1
                    yield document
        except InputError as error:
            collector(Diagnostic(file.name, str(error)))
    collector.log_or_raise(document_count)


def _split_source(
    source: IO[bytes],
    origin: Origin,
    limiter: CompressionRatioLimiter,
    text_field: str | None,
    depth: int,
) -> Iterator[tuple[Origin, ParseChunk]]:
    try:
        stream = open_stream(source, limiter, text_field, in_archive=depth > 0)
        if not stream.head.strip() and len(stream.head) < HEAD_BYTES:
            raise InputError("the file is empty.")
        format_name = detect_format(origin.document, stream.head, stream.head_text)
        if format_name not in ("zip", "tar"):
            reader = importlib.import_module(f"ontobuild.ingest.formats.{format_name}")
            for parse in reader.split_stream(stream):
                yield origin, parse
            return
        if depth >= limits.ARCHIVE_DEPTH:
            raise LimitError(f"archives are nested over {depth} deep, the limit. Extract it first.")
        from ontobuild.ingest.archives import iterate_members

        skipped_suffixes: Counter[str] = Counter()
        for name, member in iterate_members(stream, format_name, skipped_suffixes):
            member_origin = Origin(f"{origin.document}/{name}", url=origin.url)
            yield from _split_source(member, member_origin, limiter, text_field, depth + 1)
        if skipped_suffixes:
            yield origin, partial(_report_message, describe_unsupported_files(skipped_suffixes))
    except Exception as error:  # Every parser has its own exceptions for a damaged file.
        if isinstance(error, UnavailableError) or limiter.is_exceeded:
            raise
        yield origin, partial(_report_message, describe_error(error))


def _report_message(message: str, origin: Origin, warn: Warn) -> Iterator[Document]:
    warn(message)
    return iter(())


def _is_non_english(sample: str) -> bool:
    """Return whether `sample` is long enough to classify and under 2% English function words."""
    words = _WORD.findall(sample.lower())
    english_count = sum(map(_ENGLISH_FUNCTION_WORDS.__contains__, words))
    return len(words) >= _MIN_SAMPLE_WORDS and english_count < len(words) / 50
