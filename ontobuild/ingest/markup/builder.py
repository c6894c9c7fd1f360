"""Assembles a `Document` from the elements and text that a parser reports in reading order."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import Enum, auto

from msgspec.structs import replace

from ontobuild.ingest.markup.inline import (
    MARKS,
    SPAN_MARKS,
    SUPERSCRIPT_MARKS,
    extract_spans,
    join_adjacent_spans,
    remove_citations,
    strip_marks,
)
from ontobuild.ingest.markup.line_wrapping import LIST_MARKER, unwrap_lines
from ontobuild.ingest.typography import normalize_title, normalize_typography
from ontobuild.model.documents import Block, BlockKind, Document, Origin, Span, SpanKind

_MAX_CELL_SPAN = 100
_SECTION_NUMBER = re.compile(rf"^{MARKS}*\d{{1,2}}(?:\.|(?:\.\d{{1,2}})+\.?) (?={MARKS}*[A-Z])")
_SPACES = re.compile("  +")
# After punctuation, or before a lower-case word in a paragraph that ends a sentence, a soft line
# break is certainly a space. Other breaks need the slower heuristics.
_DOUBTFUL_BREAK = re.compile(rf"\n(?:(?<=-\n)|(?<![.,;]\n)(?! *{MARKS}*[a-z(]))")


class Role(Enum):
    """What an element of any markup language means in the document model."""

    INLINE = auto()  # Only its text matters.
    PARAGRAPH = auto()  # Any element that starts and ends a line.
    SECTION = auto()  # Its depth is the rank of a HEADING that has no level.
    HEADING = auto()
    BULLET_LIST = auto()
    NUMBERED_LIST = auto()
    DEFINITION_LIST = auto()
    ITEM = auto()
    TERM = auto()
    DEFINITION = auto()
    TABLE = auto()
    TABLE_HEAD = auto()
    ROW = auto()
    CELL = auto()
    HEADER_CELL = auto()
    CAPTION = auto()
    EMPHASIS = auto()
    STRONG = auto()
    LINK = auto()
    CODE = auto()
    SUPERSCRIPT = auto()


_INLINE_MARKS = {
    Role.INLINE: ("", ""),
    Role.EMPHASIS: SPAN_MARKS[SpanKind.EMPHASIS],
    Role.STRONG: SPAN_MARKS[SpanKind.STRONG],
    Role.LINK: SPAN_MARKS[SpanKind.LINK],
    Role.CODE: SPAN_MARKS[SpanKind.CODE],
    Role.SUPERSCRIPT: SUPERSCRIPT_MARKS,
}
_LIST_ROLES = (Role.BULLET_LIST, Role.NUMBERED_LIST, Role.DEFINITION_LIST)
_ENTRY_KINDS = {Role.TERM: BlockKind.DEFINED_TERM, Role.DEFINITION: BlockKind.DEFINITION}


@dataclass
class _Table:
    container: int
    row: int = -1
    next_column: int = 0
    in_head: bool = False
    last_spanned_row: dict[int, int] = field(default_factory=dict)
    """By column, the last row that a cell above covers."""

    def allocate_cell(self, column_span: int, row_span: int) -> int:
        while self.last_spanned_row.get(self.next_column, -2) >= self.row:
            self.next_column += 1
        column = self.next_column
        self.next_column += min(column_span, _MAX_CELL_SPAN)
        if row_span > 1 and column < _MAX_CELL_SPAN:
            for spanned in range(column, self.next_column):
                self.last_spanned_row[spanned] = self.row + row_span - 1
        return column


class DocumentBuilder:
    """Receives `start_element`, `add_text` and `end_element` calls, and builds one document.

    A paragraph that starts with a typed list marker, such as "• " or "1. ", becomes a list item.

    Args:
        soft_breaks: The format defines a line feed in the text as a space, as Markdown does.

    >>> builder = DocumentBuilder()
    >>> builder.add_element(Role.HEADING, "Trees", level=1)
    >>> builder.add_element(Role.PARAGRAPH, "• oak")
    >>> document = builder.build(Origin("a.html"))
    >>> document.text, [block.kind.value for block in document.blocks], document.origin.title
    ('Trees\\noak', ['heading', 'bullet item'], 'Trees')
    """

    def __init__(self, *, soft_breaks: bool = False) -> None:
        self._soft_breaks = soft_breaks
        self._lines: list[str] = []
        self._offset = 0
        self._blocks: list[Block] = []
        self._spans: list[Span] = []
        self._open_spans: set[SpanKind] = set()
        self._pieces: list[str] = []
        self._roles: list[Role] = []
        self._next_block: Block | None = None
        """The role of the next line that has text; its offsets are not yet set."""
        self._section_depth = 0
        self._container_count = 0
        self._lists: list[tuple[Role, int]] = []
        self._flat_lists: list[tuple[tuple[int, str], int]] = []
        self._tables: list[_Table] = []
        self._title = ""

    def add_text(self, text: str) -> None:
        """Append to the current line. `text` may contain the marks of the `inline` module."""
        self._pieces.append(text)

    def add_line_break(self) -> None:
        """Add an explicit break, which in a paragraph may still be hard wrapping."""
        if self._next_block and self._next_block.kind is not BlockKind.HEADING:
            self._end_line()
        else:
            self._pieces.append("\n")

    def start_element(
        self, role: Role, level: int = 0, column_span: int = 1, row_span: int = 1
    ) -> None:
        """Open an element. `level` is a heading's rank, and the spans are a cell's."""
        self._roles.append(role)
        if marks := _INLINE_MARKS.get(role):
            self._pieces.append(marks[0])
            return
        self._end_line()
        if role is Role.PARAGRAPH:
            return
        if role is Role.SECTION:
            self._section_depth += 1
        elif role is Role.HEADING:
            self._next_block = Block(BlockKind.HEADING, 0, 0, level or max(1, self._section_depth))
        elif role in _LIST_ROLES:
            self._lists.append((role, self._create_container()))
        elif role is Role.ITEM or role in _ENTRY_KINDS:
            list_role, container = self._lists[-1] if self._lists else (Role.BULLET_LIST, 0)
            is_numbered = list_role is Role.NUMBERED_LIST
            kind = BlockKind.NUMBERED_ITEM if is_numbered else BlockKind.BULLET_ITEM
            depth = max(1, len(self._lists))
            self._next_block = Block(_ENTRY_KINDS.get(role, kind), 0, 0, depth, container)
        else:
            self._start_table_part(role, column_span, row_span)

    def end_element(self) -> None:
        """Close the innermost open element."""
        role = self._roles.pop()
        if marks := _INLINE_MARKS.get(role):
            self._pieces.append(marks[1])
            return
        self._end_line()
        if role is Role.PARAGRAPH:
            return
        self._next_block = None
        if role is Role.SECTION:
            self._section_depth -= 1
        elif role in _LIST_ROLES:
            self._lists.pop()
        elif role is Role.TABLE:
            self._tables.pop()
        elif role is Role.TABLE_HEAD and self._tables:
            self._tables[-1].in_head = False

    @contextmanager
    def open_element(self, role: Role, level: int = 0, column_span: int = 1) -> Iterator[None]:
        """Keep an element open for the duration of a `with` block."""
        self.start_element(role, level, column_span)
        yield
        self.end_element()

    def add_element(self, role: Role, text: str, level: int = 0, column_span: int = 1) -> None:
        """Add an element that contains only `text`."""
        self.start_element(role, level, column_span)
        self._pieces.append(text)
        self.end_element()

    def add_flat_item(self, kind: BlockKind, indent: int, text: str) -> None:
        """Add an item of a format without list elements. Consecutive items nest by `indent`."""
        self._end_line()
        style = BlockKind.DEFINED_TERM if kind is BlockKind.DEFINITION else kind
        if not strip_marks(text).strip():
            return
        self._next_block = self._nest_flat_item(kind, (indent, style))
        self._pieces.append(text)
        self._end_line()
        self._next_block = None

    def add_continuation(self, text: str) -> None:
        """Add a later paragraph of the last flat item, which does not end its list."""
        lists, self._flat_lists = self._flat_lists, []
        self.add_element(Role.PARAGRAPH, text)
        self._flat_lists = lists

    def end_flat_lists(self) -> None:
        """Make the next flat item start a new list."""
        self._flat_lists.clear()

    def add_line(self, line: str) -> None:
        """Add a paragraph that is already normalised and unwrapped; its indentation counts."""
        block = pending_block = self._next_block
        self._next_block = None
        if block is None and (marker := LIST_MARKER.match(line)):
            kind = BlockKind.BULLET_ITEM if marker["bullet"] else BlockKind.NUMBERED_ITEM
            style = marker["bullet"] or str(any(map(str.isdigit, marker["number"])))
            block = self._nest_flat_item(kind, (len(marker["indent"]), style))
            line = line[marker.end() :]
        elif (block is None or not block.container) and line:
            self._flat_lists.clear()
        if block and block.kind is BlockKind.HEADING:
            line = _SECTION_NUMBER.sub("", line.lstrip())
        if "  " in line:
            line = _SPACES.sub(" ", line)
        line = extract_spans(line, self._offset, self._open_spans, self._spans)
        if not line:
            self._next_block = pending_block
            return
        if block:
            self._blocks.append(replace(block, start=self._offset, end=self._offset + len(line)))
            if block.kind is BlockKind.HEADING and block.level == 1 and not self._title:
                self._title = normalize_title(line)
        self._lines.append(line)
        self._offset += len(line) + 1

    def build(self, origin: Origin) -> Document:
        """Return the document. If `origin` has no title, the first rank-1 heading is the title."""
        self._end_line()
        return Document(
            "\n".join(self._lines),
            origin if origin.title else replace(origin, title=self._title),
            blocks=tuple(self._blocks),
            spans=tuple(sorted(self._spans, key=lambda span: (span.start, -span.end))),
        )

    def _create_container(self) -> int:
        self._container_count += 1
        return self._container_count

    def _start_table_part(self, role: Role, column_span: int, row_span: int) -> None:
        if role is Role.TABLE:
            self._tables.append(_Table(self._create_container()))
        elif role is Role.CAPTION:
            container = self._tables[-1].container if self._tables else self._container_count + 1
            self._next_block = Block(BlockKind.CAPTION, 0, 0, 0, container)
        elif self._tables:
            table = self._tables[-1]
            if role is Role.TABLE_HEAD:
                table.in_head = True
            elif role is Role.ROW:
                table.row, table.next_column = table.row + 1, 0
            else:
                is_header = table.in_head or role is Role.HEADER_CELL
                kind = BlockKind.HEADER_CELL if is_header else BlockKind.CELL
                table.row = max(0, table.row)  # Wikitext may omit the first row's marker.
                column = table.allocate_cell(column_span, row_span)
                self._next_block = Block(kind, 0, 0, 0, table.container, table.row, column)

    def _nest_flat_item(self, kind: BlockKind, key: tuple[int, str]) -> Block:
        """Continue the open list that has this indentation and style, or nest a new one."""
        lists = self._flat_lists
        while lists and lists[-1][0][0] > key[0]:
            lists.pop()
        for index in range(len(lists) - 1, -1, -1):
            if lists[index][0] == key:
                del lists[index + 1 :]
                return Block(kind, 0, 0, len(lists), lists[-1][1])
            if lists[index][0][0] < key[0]:
                break
        lists.append((key, self._create_container()))
        return Block(kind, 0, 0, len(lists), lists[-1][1])

    def _end_line(self) -> None:
        if not self._pieces:
            return
        text = "".join(self._pieces).strip()
        self._pieces.clear()
        if not text:
            return
        text = remove_citations(join_adjacent_spans(normalize_typography(text)))
        if "\n" in text:
            is_prose = self._soft_breaks and text[-1] in ".:?!"
            if self._next_block or (is_prose and not _DOUBTFUL_BREAK.search(text)):
                text = text.replace("\n", " ")
            else:
                text = unwrap_lines(text, soft=self._soft_breaks, get_visible=strip_marks)
        for line in text.split("\n"):
            self.add_line(line)
