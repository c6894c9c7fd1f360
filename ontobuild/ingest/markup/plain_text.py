"""Plain text, and the headings that it marks with underlines or with "#"."""

import re

from ontobuild.ingest.markup.builder import DocumentBuilder, Role
from ontobuild.ingest.markup.line_wrapping import is_possibly_wrapped, unwrap_lines
from ontobuild.ingest.typography import normalize_typography
from ontobuild.model.documents import Document, Origin

_UNDERLINED_HEADING = re.compile(
    r"^(?<![^\n]\n)(?:[=\-~^*#]{3,}\n)? *+(?P<title>[\w\"'`][^\n]{0,100})\n"
    r" *(?P<rule>([=\-~^+*])\3{2,}) *$",
    re.MULTILINE,
)
_PREFIXED_HEADING = re.compile(r"(#{1,6}|={2,6}) (\S.{0,200}?)(?: [#=]+)?")
_HEADING_HINT = re.compile(r"\n(?:[=\-~^+*]{3}|(?<=\n\n)(?:#{1,6}|={2,6}) \w)")


def parse_plain_text(text: str, origin: Origin) -> Document:
    """Return the document of a text file.

    Text without marked headings has no blocks and keeps its list markers and spacing, from which
    the extractor infers lists.
    """
    text = normalize_typography(text)
    if _HEADING_HINT.search(text) or text.startswith("# "):
        return parse_outline(unwrap_lines(_prefix_underlined_headings(text)), origin)
    return Document(unwrap_lines(text), origin)


def parse_record_text(text: str, origin: Origin) -> Document:
    """Like `parse_plain_text`, but fast for the usual record, which is not hard-wrapped."""
    text = normalize_typography(text)
    return (
        parse_plain_text(text, origin)
        if is_possibly_wrapped(text)
        else Document(text.strip(), origin)
    )


def parse_outline(text: str, origin: Origin) -> Document:
    """Return the document of unwrapped lines, which may start with "#" or with a list marker."""
    builder = DocumentBuilder()
    for line in text.split("\n"):
        if heading := _PREFIXED_HEADING.fullmatch(line):
            builder.add_element(Role.HEADING, heading[2], level=len(heading[1]))
        else:
            builder.add_line(line)
    return builder.build(origin)


def _prefix_underlined_headings(text: str) -> str:
    """Rank the underline characters in order of first use."""
    levels: dict[str, int] = {}

    def prefix_heading(match: re.Match[str]) -> str:
        if len(match["rule"]) < len(match["title"]) // 2:
            return match[0]
        level = levels.setdefault(match["rule"][0], len(levels) + 1)
        return f"{'#' * level} {match['title'].strip()}\n"

    return _UNDERLINED_HEADING.sub(prefix_heading, text)
