"""Jupyter notebooks: the Markdown cells, without code and outputs."""

from collections.abc import Iterator
from functools import partial

import msgspec

from ontobuild.ingest import limits
from ontobuild.ingest.diagnostics import Warn
from ontobuild.ingest.markup.markdown import parse_markdown, split_front_matter
from ontobuild.ingest.streams import ParseChunk, Stream
from ontobuild.model.documents import Document, Origin
from ontobuild.model.errors import InputError

# An empty element ends a list, so that the next cell cannot continue it.
_CELL_SEPARATOR = "\n\n<div></div>\n\n"


class _Cell(msgspec.Struct):
    cell_type: str
    source: str | list[str] = ""
    level: int = 1
    """The rank of a heading cell, which nbformat 3 has."""


class _Notebook(msgspec.Struct):
    cells: list[_Cell] = []
    worksheets: list[_Notebook] = []
    """Where nbformat 3 has its cells."""


def split_stream(stream: Stream) -> Iterator[ParseChunk]:
    """A notebook is one chunk. The decoder skips outputs without building them."""
    try:
        notebook = msgspec.json.decode(stream.read_text(limits.DOCUMENT_BYTES), type=_Notebook)
    except msgspec.DecodeError as error:
        raise InputError(f"it is not a valid notebook ({error}). Save it again.") from None
    sources = [
        ("#" * min(cell.level, 6) + " ") * (cell.cell_type == "heading") + "".join(cell.source)
        for sheet in (notebook, *notebook.worksheets)
        for cell in sheet.cells
        if cell.cell_type in ("markdown", "heading")
    ]
    if not sources:
        raise InputError("the notebook has no Markdown cell.")
    text = _CELL_SEPARATOR.join(sources)
    if len(text) > limits.LINE_BYTES:
        raise limits.build_size_error("its Markdown", limits.LINE_BYTES)
    yield partial(_parse_chunk, text)


def _parse_chunk(text: str, origin: Origin, warn: Warn) -> Iterator[Document]:
    title, text = split_front_matter(text)
    yield parse_markdown(text, msgspec.structs.replace(origin, title=title))
