"""Scholarly articles as XML: JATS full text, and PubMed citations with their abstracts."""

import re
from collections.abc import Iterator
from functools import partial
from typing import cast

from lxml import etree

from ontobuild.ingest import limits
from ontobuild.ingest.batching import batch_by_size
from ontobuild.ingest.diagnostics import SkippedItems, Warn
from ontobuild.ingest.markup.builder import DocumentBuilder, Role
from ontobuild.ingest.markup.element_roles import JATS_ROLES, parse_cell_span
from ontobuild.ingest.markup.xml_trees import (
    PARSER_OPTIONS,
    Element,
    add_content,
    build_xml_error,
    get_local_name,
    parse_xml,
)
from ontobuild.ingest.streams import ParseChunk, Stream
from ontobuild.ingest.typography import normalize_title
from ontobuild.ingest.urls import redact_page_url
from ontobuild.model.documents import Document, Origin
from ontobuild.model.errors import InputError, LimitError

_RECORD_TAGS = ("{*}article", "{*}book-part-wrapper", "{*}PubmedArticle", "{*}PubmedBookArticle")
_TITLE_PATHS = (
    ".//{*}ArticleTitle",
    ".//{*}BookTitle",
    "{*}front//{*}article-title",
    ".//{*}book-part-meta//{*}title",
    "{*}title",
)
_URL_TEMPLATES = {
    ".//{*}PMID": "https://pubmed.ncbi.nlm.nih.gov/{}/",
    "{*}front//{*}article-id[@pub-id-type='doi']": "https://doi.org/{}",
}
_METADATA_TAGS = frozenset(
    {"front", "front-stub", "book-meta", "book-part-meta", "MedlineCitation", "BookDocument"}
)
_ABSTRACT_TAGS = ("{*}abstract", "{*}Abstract")
_SKIPPED_TAGS = frozenset(
    """ack alt-text code collection-meta disp-formula fn fn-group graphic index-term label math
    media object-id permissions preformat processing-meta programlisting ref-list screen tex-math
    supplementary-material CopyrightInformation PubmedData PubmedBookData""".split()  # noqa: SIM905
)
_UNORDERED_LIST_TYPES = (None, "bullet", "simple")
_CITATION_TYPES = (None, "bibr", "fn", "table-fn", "aff", "author-notes")
_CITATION_MARK = "\ufdef"
_CITATION_TAG = "removed-citation"
_CITATION_LABEL = re.compile(r"[\W\d]*[a-z]?\W*")
_CITATION_GROUP = re.compile(
    rf"\s?(?:[\[(]\s?{_CITATION_MARK}[{_CITATION_MARK},;–\-\s]*+[\])]"
    rf"|{_CITATION_MARK}(?:[,;–\-\s]{{0,3}}{_CITATION_MARK})*+)"
)
# With an external subset that is never loaded, an undeclared entity is not an error.
_DOCTYPE = b'<!DOCTYPE record SYSTEM "none">'


def split_stream(stream: Stream) -> Iterator[ParseChunk]:
    """Split between articles. A set of any size is streamed."""
    first_number = 1
    for batch in batch_by_size(_iterate_records(stream), len):
        yield partial(_parse_chunk, batch, first_number)
        first_number += len(batch)
    if first_number == 1:
        raise InputError("it contains no JATS or PubMed article.")


def _iterate_records(stream: Stream) -> Iterator[bytes]:
    parser = etree.XMLPullParser(events=("end",), tag=_RECORD_TAGS, **PARSER_OPTIONS)
    pending_bytes = pending_tags = 0
    data = stream.data.read(64 << 10).lstrip()
    try:
        while data:
            pending_bytes, pending_tags = pending_bytes + len(data), pending_tags + data.count(b"<")
            if pending_bytes > limits.LINE_BYTES:
                raise limits.build_size_error("an article", limits.LINE_BYTES)
            if pending_tags > limits.MARKUP_TAGS:
                raise LimitError(f"an article has over {limits.MARKUP_TAGS:,} tags, the limit.")
            parser.feed(data)
            for _, record in cast(Iterator[tuple[str, Element]], parser.read_events()):
                yield _DOCTYPE + etree.tostring(record, encoding=str, with_tail=False).encode()
                record.clear()
                if (parent := record.getparent()) is not None:
                    del parent[: parent.index(record)]
                pending_bytes = pending_tags = 0
            data = stream.data.read(64 << 10)
        parser.close()
    except etree.XMLSyntaxError as error:
        raise build_xml_error(error) from None


def _parse_chunk(
    records: list[bytes], first_number: int, file: Origin, warn: Warn
) -> Iterator[Document]:
    for number, data in enumerate(records, first_number):
        try:
            yield _parse_article(parse_xml(data), number, file)
        except InputError as error:
            warn(SkippedItems("article", str(number), str(error)))


def _parse_article(article: Element, number: int, file: Origin) -> Document:
    name = f"{file.document}#{number}"
    urls = (
        template.format(identifier.strip())
        for path, template in _URL_TEMPLATES.items()
        if (identifier := article.findtext(path))
    )
    url = redact_page_url(next(urls, ""), name) or file.url
    _remove_citations(article)
    builder = DocumentBuilder()

    def start_element(element: Element) -> bool:
        tag = get_local_name(element)
        if tag in _METADATA_TAGS:
            for abstract in element.iter(*_ABSTRACT_TAGS):
                with builder.open_element(Role.SECTION):
                    add_content(builder, abstract, start_element)
            return False
        if tag in _SKIPPED_TAGS:
            return False
        spans = (parse_cell_span(element.get(name)) for name in ("colspan", "rowspan"))
        builder.start_element(_get_role(element, tag), 0, *spans)
        return True

    with builder.open_element(Role.SECTION):
        titles = (title for path in _TITLE_PATHS if (title := article.find(path)) is not None)
        if (title := next(titles, None)) is not None:
            with builder.open_element(Role.HEADING):
                add_content(builder, title, start_element)
            title.clear()
        add_content(builder, article, start_element)
    return builder.build(Origin(name, url=url))


def _get_role(element: Element, tag: str) -> Role:
    parent = element.getparent()
    parent_tag = "" if parent is None else get_local_name(parent)
    if tag == "title" and JATS_ROLES.get(parent_tag) is not Role.SECTION:
        return Role.PARAGRAPH
    if tag == "caption" and parent_tag == "table-wrap":
        return Role.CAPTION
    if tag == "list" and element.get("list-type") not in _UNORDERED_LIST_TYPES:
        return Role.NUMBERED_LIST
    return JATS_ROLES.get(tag, Role.INLINE)


def _remove_citations(article: Element) -> None:
    """Remove references to the bibliography, with the brackets and separators around them."""
    for reference in article.iter("{*}xref"):
        label = normalize_title("".join(map(str, reference.itertext())))
        is_cited = reference.get("ref-type") in _CITATION_TYPES
        if is_cited and _CITATION_LABEL.fullmatch(label):
            del reference[:]
            reference.tag, reference.text = _CITATION_TAG, _CITATION_MARK
    etree.strip_tags(article, _CITATION_TAG)
    for element in article.iter():
        if element.text and _CITATION_MARK in element.text:
            element.text = _CITATION_GROUP.sub("", element.text)
        if element.tail and _CITATION_MARK in element.tail:
            element.tail = _CITATION_GROUP.sub("", element.tail)
