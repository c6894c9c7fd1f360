"""PDF files, a document to a page."""

import ctypes
import io
import re
from collections.abc import Iterator
from functools import partial
from itertools import pairwise

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from msgspec.structs import replace

from ontobuild.ingest.diagnostics import Warn
from ontobuild.ingest.formats.pdf_layout import Line, extract_page_texts
from ontobuild.ingest.markup.inline import mark_superscript
from ontobuild.ingest.markup.plain_text import parse_outline
from ontobuild.ingest.streams import CHUNK_BYTES, ParseChunk, Stream
from ontobuild.ingest.typography import normalize_title
from ontobuild.ingest.urls import redact_title
from ontobuild.model.documents import Document, Origin
from ontobuild.model.errors import InputError

_PAGES_PER_CHUNK = 60
# PDFium puts U+FFFE or U+0002 for a hyphen at a line's end, and no line break after it.
_LINE = re.compile(r"[^\s\x02\ufffe](?:[^\r\n\x02\ufffe]*[^\s\x02\ufffe])?[\x02\ufffe]?")
_REPLACEMENTS = {0x02: "-", 0xFFFE: "-", 0xF0B7: "•", 0xF0A7: "▪", 0x7F: "•"}
_ATTACHED_NUMBER = re.compile(r"\[?\d[\d,–−+\]-]{0,30}")
_BOLD_FONT = re.compile(rb"(?i)bold|black|-medi|cmbx|sfbx")
_PLACEHOLDERS = ("untitled", "(anonymous)")


def split_stream(stream: Stream) -> Iterator[ParseChunk]:
    """Copy runs of pages into small PDFs, with a page more at each end for sentences that cross."""
    with stream.open_seekable() as data, _open_pdf(data) as pdf:
        title = redact_title(normalize_title(pdf.get_metadata_value("Title")))
        title = "" if title.lower() in _PLACEHOLDERS else title
        size = data.seek(0, io.SEEK_END)
        step = max(8, min(_PAGES_PER_CHUNK, len(pdf) * 4 * CHUNK_BYTES // size))
        for start in range(0, len(pdf), step):
            own_pages = range(start, min(start + step, len(pdf)))
            copied_pages = range(max(0, start - 1), min(own_pages.stop + 1, len(pdf)))
            if len(copied_pages) == len(pdf):
                data.seek(0)
                yield partial(_parse_chunk, data.read(), copied_pages, own_pages, title)
            else:
                yield partial(
                    _parse_chunk, _copy_pages(pdf, copied_pages), copied_pages, own_pages, title
                )


def _open_pdf(source: object) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(source)
    except pdfium.PdfiumError as error:
        if error.err_code == raw.FPDF_ERR_PASSWORD:
            raise InputError("the PDF needs a password. Save a copy without one.") from None
        raise


def _copy_pages(pdf: pdfium.PdfDocument, pages: range) -> bytes:
    saved = io.BytesIO()
    with pdfium.PdfDocument.new() as excerpt:
        excerpt.import_pages(pdf, list(pages))
        excerpt.save(saved)
    return saved.getvalue()


def _parse_chunk(
    data: bytes, copied_pages: range, own_pages: range, title: str, origin: Origin, warn: Warn
) -> Iterator[Document]:
    pages = []
    with _open_pdf(data) as pdf:
        for page in pdf:
            pages.append(list(_iterate_lines(page.get_textpage())))
            page.close()
    blank = [number + 1 for number in own_pages if not pages[number - copied_pages.start]]
    if len(blank) == len(own_pages):
        warn(
            "it is a scan, with pages that contain no text. Run OCR on it first, as with ocrmypdf."
        )
    elif 3 * len(blank) >= len(own_pages):
        listed = ", ".join(map(str, blank))
        warn(f"these pages are blank or scans, with no text: {listed}. OCR would read a scan.")
    for number, text in zip(copied_pages, extract_page_texts(pages), strict=True):
        if number in own_pages:
            yield parse_outline(text, replace(origin, title=title, page=number + 1))


def _iterate_lines(page: pdfium.PdfTextPage) -> Iterator[Line]:
    """Yield the page's lines in drawing order, split at gutters."""
    count = page.count_chars()
    text = page.get_text_range()
    if len(text) != count:  # Positions in the text must be those of the characters.
        text = "".join(
            chr(min(raw.FPDFText_GetUnicode(page, index), 0x10FFFF)) for index in range(count)
        )
    edges = sorted({0, *_find_gap_indexes(page), count})
    for start, stop in pairwise(edges):
        for line in _LINE.finditer(text, start, stop):
            first, last = _get_box(page, line.start()), _get_box(page, line.end() - 1)
            height = max(first.top - first.bottom, last.top - last.bottom)
            is_bold = _is_bold(page, line.start()) and _is_bold(page, line.end() - 1)
            marked = _mark_superscripts(page, text, *line.span()).translate(_REPLACEMENTS)
            yield Line(marked, first.left, last.right, first.bottom, height, is_bold)


def _get_box(page: pdfium.PdfTextPage, index: int) -> raw.FS_RECTF:
    box = raw.FS_RECTF()
    raw.FPDFText_GetLooseCharBox(page, index, box)
    return box


def _is_bold(page: pdfium.PdfTextPage, index: int) -> bool:
    name = ctypes.create_string_buffer(128)
    raw.FPDFText_GetFontInfo(page, index, name, len(name), None)
    return _BOLD_FONT.search(name.value) is not None


def _mark_superscripts(page: pdfium.PdfTextPage, text: str, start: int, stop: int) -> str:
    """Return `text[start:stop]`, with marks around each number that is raised above its word."""
    pieces: list[str] = []
    for number in _ATTACHED_NUMBER.finditer(text, start + 1, stop):
        base = _get_box(page, number.start() - 1 - (text[number.start() - 1] == " "))
        threshold = base.bottom + 0.2 * (base.top - base.bottom)
        end = number.start()
        while end < number.end() and threshold < _get_box(page, end).bottom < base.top:
            end += 1
        if end > number.start():
            pieces += (text[start : number.start()], mark_superscript(text[number.start() : end]))
            start = end
    return "".join(pieces) + text[start:stop]


def _find_gap_indexes(page: pdfium.PdfTextPage) -> Iterator[int]:
    runs = [page.get_rect(number) for number in range(page.count_rects())]
    for (start, low, end, high), (left, bottom, right, top) in pairwise(runs):
        height = max(high - low, top - bottom)
        apart = left - end > 1.5 * height or right < start
        if apart and bottom < high and low < top:
            index = page.get_index(left, (bottom + top) / 2, height, height / 2)
            if index is not None:
                yield index
