"""AsciiDoc: the line-oriented core of the language. No include or attribute is resolved."""

import re
from collections.abc import Iterator
from functools import partial

from ontobuild.ingest import limits
from ontobuild.ingest.diagnostics import Warn
from ontobuild.ingest.markup.builder import DocumentBuilder, Role
from ontobuild.ingest.markup.inline import mark_span
from ontobuild.ingest.streams import ParseChunk, Stream
from ontobuild.ingest.typography import normalize_typography
from ontobuild.model.documents import BlockKind, Document, Origin, SpanKind

_UNDERLINES = "=-~^+"
_HEADING = re.compile(r"(={1,6}) (\S.*)")
_VERBATIM_DELIMITER = re.compile(r"-{4,}|\.{4,}|/{4,}|\+{4,}|```\w*")
_BLOCK_DELIMITER = re.compile(r"={4,}|\*{4,}|_{4,}|--|'{3,}|\[.*\]|:!?[\w-]+!?:(?: .*)?|\.[^\s.].*")
_IGNORED_LINE = re.compile(r"//.*|\w+::[^\s\[]*\[.*\]")
_ITEM = re.compile(r" *+(?:(?P<bullet>-|\*{1,5})|(?P<number>\.{1,5}|\d{1,3}\.)) ++(?P<text>.*)")
_TERM = re.compile(r" *+(?P<term>\S.{0,200}?)(?P<marker>:{2,4}|;;)(?: ++(?P<text>.*))?")
_INLINE = re.compile(
    r"\[\[[^\[\]]*+\]\]|footnote:\w*+\[[^\[\]]*+\]"
    r"|`\+?(?P<code>[^`]++)`(?<!``)"
    r"|<<(?:[^<>,]*+, ?)?(?P<link>[^<>]++)>>"
    r"|\b(?:https?|link|xref):[^\s\[]{1,500}+\[(?P<label>[^\[\]]*+)\]"
    r"|\b[a-z]{3,20}:(?P<target>[^\s\[:]{1,100}+)\[[^\[\]]*+\]"
    r"|(?<![\w*])\*{1,2}(?P<strong>\w[^*]*+)\*{1,2}(?!\w)"
    r"|(?<![\w'])(?P<quote>[_'])(?P<emphasis>\w[^_']{0,80}+)(?P=quote)(?!\w)"
)
_SPAN_KINDS = {
    **{kind.value: kind for kind in SpanKind},
    **dict.fromkeys(("label", "target"), SpanKind.LINK),
}


def split_stream(stream: Stream) -> Iterator[ParseChunk]:
    """A file is one chunk."""
    yield partial(_parse_chunk, stream.read_text(limits.LINE_BYTES))


def _parse_chunk(text: str, origin: Origin, warn: Warn) -> Iterator[Document]:
    yield parse_asciidoc(text, origin)


def parse_asciidoc(text: str, origin: Origin) -> Document:
    """Return the document of AsciiDoc source."""
    reader = _LineReader()
    lines = _remove_verbatim_blocks(
        [line.rstrip() for line in normalize_typography(text).split("\n")]
    )
    for line in (*lines, ""):
        reader.add_line(line)
    return reader.builder.build(origin)


def _remove_verbatim_blocks(lines: list[str]) -> list[str]:
    """Remove listings and comments, and rewrite underlined headings with a prefix."""
    kept = [""]
    delimiter = ""
    for line in lines:
        title = kept[-1]
        if delimiter:
            delimiter = "" if line == delimiter else delimiter
        elif (
            len(line) > 1
            and line[0] in _UNDERLINES
            and not line.strip(line[0])
            and abs(len(line) - len(title)) <= 2
            and title[:1] not in "[.+ "
        ):
            kept[-1:] = ["", f"{'=' * (_UNDERLINES.index(line[0]) + 1)} {title}", ""]
        elif _VERBATIM_DELIMITER.fullmatch(line):
            delimiter = line[:3] if line[0] == "`" else line
            kept.append("")
        elif not _IGNORED_LINE.fullmatch(line):
            kept.append(line)
    return kept


def _mark_inline(text: str) -> str:
    def mark_match(match: re.Match[str]) -> str:
        marked = (mark_span(kind, match[name]) for name, kind in _SPAN_KINDS.items() if match[name])
        return next(marked, "")

    return _INLINE.sub(mark_match, text)


class _LineReader:
    """Groups lines into paragraphs, items and cells."""

    def __init__(self) -> None:
        self.builder = DocumentBuilder()
        self._lines: list[str] = []
        self._item: tuple[BlockKind, int] | None = None
        """The kind and depth of the item to which `_lines` belong."""
        self._continues_item = False
        self._table_lines: list[str] | None = None

    def add_line(self, line: str) -> None:
        if line.startswith("|==="):
            self._end_paragraph()
            if self._table_lines:
                self._add_table(self._table_lines)
            self._table_lines = [] if self._table_lines is None else None
        elif self._table_lines is not None:
            self._table_lines.append(line)
        elif line in ("", "+") or (not self._lines and _BLOCK_DELIMITER.fullmatch(line)):
            self._end_paragraph()
            self._continues_item |= line == "+"
        elif not self._lines and (heading := _HEADING.fullmatch(line)):
            self._item = None
            self.builder.add_element(Role.HEADING, _mark_inline(heading[2]), len(heading[1]))
        elif item := _ITEM.fullmatch(line):
            self._end_paragraph()
            kind = BlockKind.BULLET_ITEM if item["bullet"] else BlockKind.NUMBERED_ITEM
            # Items nest inside definitions, whose depth is under 10.
            self._item = (
                kind,
                10 + max(1, len((item["bullet"] or item["number"]).lstrip("0123456789"))),
            )
            self._lines = [item["text"]]
        elif term := _TERM.fullmatch(line):
            self._end_paragraph()
            depth = 5 if term["marker"] == ";;" else len(term["marker"])
            self.builder.add_flat_item(BlockKind.DEFINED_TERM, depth, _mark_inline(term["term"]))
            self._item = BlockKind.DEFINITION, depth
            self._lines = [term["text"]] if term["text"] else []
        elif not _BLOCK_DELIMITER.fullmatch(line) or line[0] in ".[:":
            self._lines.append(line)

    def _end_paragraph(self) -> None:
        if not self._lines:
            return
        text = _mark_inline(" ".join(map(str.strip, self._lines)))
        if self._item:
            self.builder.add_flat_item(*self._item, text)
        elif self._continues_item:
            self.builder.add_continuation(text)
        elif not self._lines[0].startswith(" "):  # An indented paragraph is literal.
            self.builder.add_element(Role.PARAGRAPH, text)
        self._lines, self._item, self._continues_item = [], None, False

    def _add_table(self, lines: list[str]) -> None:
        """The first line has one cell for each column. An empty line below makes it the header."""
        width = max(1, next((line for line in lines if line), "").count("|"))
        has_header = len(lines) > 1 and bool(lines[0]) and not lines[1]
        with self.builder.open_element(Role.TABLE):
            for index, cell in enumerate(" ".join(lines).split("|")[1:]):
                if index % width == 0:
                    self.builder.add_element(Role.ROW, "")
                role = Role.HEADER_CELL if has_header and index < width else Role.CELL
                self.builder.add_element(role, _mark_inline(cell))
