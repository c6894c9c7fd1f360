"""The articles of a MediaWiki XML dump."""

import re
from collections.abc import Iterator
from functools import partial
from xml.etree import ElementTree

from ontobuild.ingest.batching import align_batches, iterate_line_batches
from ontobuild.ingest.decoding import decode_text
from ontobuild.ingest.diagnostics import SkippedItems, Warn
from ontobuild.ingest.streams import ParseChunk, Stream
from ontobuild.ingest.typography import normalize_title
from ontobuild.ingest.urls import build_article_url, redact_url
from ontobuild.ingest.wikitext import parse_wikitext
from ontobuild.model.documents import Document, Origin
from ontobuild.model.errors import InputError, LimitError

_SITE = re.compile(r"<base>(?:([^<?]*)(\?title=)|([^<?]*/))[^<]*</base>")
_END = b"</page>"


def split_stream(stream: Stream) -> Iterator[ParseChunk]:
    """Split between pages. Text is escaped, so a page's tags can be found without parsing."""
    base = _SITE.search(stream.head_text)
    site = redact_url(base[1] or base[3]) + (base[2] or "") if base else ""
    batch = b""
    for batch in align_batches(iterate_line_batches(stream), _find_last_boundary):
        yield partial(_parse_chunk, batch, site)
    if b"</mediawiki>" not in batch:
        raise InputError("the dump is truncated, and was read up to that point.")


def _find_last_boundary(batch: bytes) -> int:
    return batch.rfind(_END) + len(_END) if _END in batch else 0


def _parse_chunk(batch: bytes, site: str, file: Origin, warn: Warn) -> Iterator[Document]:
    for piece in decode_text(batch).split("</page>")[:-1]:
        try:
            page = ElementTree.fromstring(f"<page>{piece.rpartition('<page>')[2]}</page>")
        except ElementTree.ParseError:
            title = piece.partition("<title>")[2].partition("<")[0]
            warn(SkippedItems("page", repr(normalize_title(title)), "not valid XML."))
            continue
        revisions = page.findall("revision/text")
        if page.findtext("ns", "0") != "0" or page.find("redirect") is not None or not revisions:
            continue
        title = normalize_title(page.findtext("title", ""))
        name = f"{file.document}#{normalize_title(page.findtext('id', title))}"
        origin = Origin(name, title, site and build_article_url(site, title))
        try:
            yield parse_wikitext(revisions[-1].text or "", origin)
        except LimitError as error:
            warn(SkippedItems("page", repr(title), str(error)))
