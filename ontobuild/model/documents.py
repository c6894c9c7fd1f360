"""Documents: text, its structure and its origin. One model serves every file format."""

from enum import StrEnum

from msgspec import Struct


class Origin(Struct, frozen=True, array_like=True, gc=False):
    """Where a piece of text came from."""

    document: str
    """A service, or a file relative to its corpus, with `#id` for a record. Never absolute."""
    title: str = ""
    url: str = ""
    page: int | None = None

    @property
    def location(self) -> str:
        """The URL or document name, with the page number if there is one.

        >>> Origin("guide.pdf", page=3).location
        'guide.pdf, page 3'
        """
        location = self.url or self.document
        return location if self.page is None else f"{location}, page {self.page}"


class BlockKind(StrEnum):
    """The structural role of a line that is not a plain paragraph."""

    HEADING = "heading"
    BULLET_ITEM = "bullet item"
    NUMBERED_ITEM = "numbered item"
    DEFINED_TERM = "defined term"  # the term of a definition list's entry
    DEFINITION = "definition"  # the first paragraph that describes the preceding DEFINED_TERM
    HEADER_CELL = "header cell"
    CELL = "cell"
    CAPTION = "caption"  # of the table that follows


class Block(Struct, frozen=True, array_like=True, gc=False):
    """One line of `Document.text` with a structural role; `text[start:end]` is that line.

    List markers and heading marks are not part of the text. The lead-in of a list or table is
    the line before its first block. Later paragraphs of an item are plain lines.
    """

    kind: BlockKind
    start: int
    end: int
    level: int = 0
    """A heading's rank, or a list item's nesting depth; both count from 1."""
    container: int = 0
    """Numbers the document's lists, definition lists and tables from 1, nested ones included."""
    row: int = 0
    column: int = 0
    """A cell's position in its table, from 0. Empty cells have no block."""


class SpanKind(StrEnum):
    """Inline markup."""

    EMPHASIS = "emphasis"
    STRONG = "strong"  # also a defining instance, such as HTML's <dfn>
    LINK = "link"
    CODE = "code"


class Span(Struct, frozen=True, array_like=True, gc=False):
    """Marked words within one line; `text[start:end]` is those words."""

    kind: SpanKind
    start: int
    end: int


class Document(Struct, frozen=True, array_like=True, gc=False):
    """Text with one paragraph, heading, item or cell to a line. Its title is `origin.title`."""

    text: str
    origin: Origin
    clipped: bool = False
    """True for a search snippet, whose first and last phrases may be truncated."""
    blocks: tuple[Block, ...] = ()
    """Sorted by `start`. A line without a block is a paragraph."""
    spans: tuple[Span, ...] = ()
    """Sorted by `start`."""
