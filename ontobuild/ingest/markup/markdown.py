"""Markdown, with the extensions of documentation generators rewritten as CommonMark.

Those are Hugo shortcodes, Liquid tags, MDX components, MkDocs blocks and MyST directives and roles.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import pyromark
from pyromark import Options

from ontobuild.ingest.markup.builder import Role
from ontobuild.ingest.markup.html import parse_fragment
from ontobuild.ingest.markup.sphinx_names import (
    ADMONITION_DIRECTIVES,
    NON_PROSE_DIRECTIVES,
    resolve_role,
)
from ontobuild.ingest.typography import normalize_title, normalize_typography
from ontobuild.model.documents import Document, Origin

_DIALECT = (
    Options.ENABLE_TABLES
    | Options.ENABLE_OLD_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
    | Options.ENABLE_HEADING_ATTRIBUTES
    | Options.ENABLE_WIKILINKS
    | Options.ENABLE_DEFINITION_LIST
    | Options.ENABLE_GFM
)
_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+) *\n(?=\s*[\w#\"-]+ *[:= ]).*?\n\1 *$", re.S | re.M)
_TITLE = re.compile(r"""^title *[:=] *(?:[>|]-?\s+)?["']?(.{0,500}?)["']? *$""", re.M)

# Each pattern stops at the next opening delimiter, so that unclosed ones take linear time.
_TEMPLATE_TAG = re.compile(
    r"(?:\{\{[<%]|\{%-?)\s*+(?P<closing>/|end)?\s*+(?P<name>\w[\w/.-]*+)"
    r"(?P<arguments>(?:(?!\{[{%]).){0,10000}?)(?:[>%]\}\}|%\})",
    re.DOTALL,
)
_TEXT_ARGUMENT = re.compile(r"""\b(?:text|label|title)=(?:"([^"]*)"|'([^']*)')""")
_SOLE_ARGUMENT = re.compile(r'\s*(?:\w+=)?"([A-Za-z][\w -]*)"\s*/?')
_CODE_ARGUMENT = re.compile(r"\b(?:code)?lang(?:uage)?=")
_COMPONENT_NAME = r"[A-Z][A-Z\d]*+[a-z][\w.]*+"
_INLINE_EXTENSION = re.compile(
    r"\{(?P<role>[a-z][\w:-]{0,40})\}`(?P<target>[^`]{1,500})`"
    r"|(?P<code>`[^`\n]{1,500}`)"
    rf"|<(?P<component>/?{_COMPONENT_NAME})"
    r"""(?:[^<>{}"`]++|"[^"]{0,2000}+"|\{(?:[^{}]++|\{[^{}]*+\}){0,50}+\}){0,100}+>"""
    r"|\{/\*(?s:(?!\{/\*).)*?\*/\}"
    r"|\{ ?[:#.][\w .#=\"-]{1,100}\}"
)
_FENCE = re.compile(
    r"(?P<prefix>(?:[-*+] |\d+\. )? *)(?P<fence>`{3,}+(?![^`]*`)|~{3,}+|:{3,}+) *"
    r"(?:\{(?P<directive>[\w:-]+)\} *)?(?P<argument>.*)"
)
_INDENTED_BLOCK = re.compile(r"(?:!!!|\?\?\?\+?) *[\w-]|===[!+]? +\"")
_COMPONENT_TAG = re.compile(f"<(/?)({_COMPONENT_NAME})(/?)>")
_DIRECTIVE_OPTION = re.compile(r":[\w-]+:(?: |$)")
_MODULE_STATEMENT = re.compile(
    r"""import (?:['"]|\{|\* as |\w+(?:, .*)? from ['"])|export (?:const|default|function|\{)"""
)
_NON_PROSE_LINE = re.compile(
    r"\([\w.:/-]+\)=$|\[TOC\]$|\*\[[^\]]+\]:|--8<--|/// *[\w-]*(?: \|.*)?$"
)
_MAX_OPEN_BLOCKS = 100
_ROLE_TEMPLATES = {
    Role.INLINE: "{}",
    Role.CODE: "`{}`",
    Role.LINK: "<a>{}</a>",
    Role.STRONG: "**{}**",
}


def split_front_matter(text: str) -> tuple[str, str]:
    """Return the title that YAML or TOML front matter gives, and the text after it."""
    front_matter = _FRONT_MATTER.match(text)
    if not front_matter:
        return "", text
    title = _TITLE.search(front_matter[0])
    return normalize_title(title[1]) if title else "", text[front_matter.end() :]


def parse_markdown(text: str, origin: Origin) -> Document:
    """Return the document of Markdown that has no front matter."""
    # A tab indents code, so it must not become one space.
    text = normalize_typography(text.replace("\t", "    "))
    if "{{" in text or "{%" in text:
        text = "".join(_expand_template_tags(text))
    text = _INLINE_EXTENSION.sub(_rewrite_inline_extension, text)
    text = "\n".join(_BlockRewriter(text).rewrite_lines())
    return parse_fragment(pyromark.html(text, options=_DIALECT), origin, soft_breaks=True)


def _expand_template_tags(text: str) -> Iterator[str]:
    """Replace each shortcode or Liquid tag with its visible text, and drop those around code."""
    tags = list(_TEMPLATE_TAG.finditer(text))
    last_closing = {tag["name"]: tag.start() for tag in tags if tag["closing"]}
    position, code_name = 0, ""
    for tag in tags:
        if not code_name:
            yield text[position : tag.start()]
        position = tag.end()
        name, arguments = tag["name"], tag["arguments"]
        if tag["closing"]:
            code_name = "" if name == code_name else code_name
        elif code_name:
            continue
        elif last_closing.get(name, 0) > position and not arguments.rstrip().endswith("/"):
            if name in NON_PROSE_DIRECTIVES or _CODE_ARGUMENT.search(arguments):
                code_name = name
        else:
            yield _get_visible_text(tag, text)
    yield text[position:]


def _get_visible_text(tag: re.Match[str], text: str) -> str:
    """Return a tag's `text`, `label` or `title` or, within a line, its only argument."""
    before = text[max(0, tag.start() - 40) : tag.start()].rpartition("\n")[2]
    if before.endswith(("](", '="', "]: ")):
        return "#"  # A link target.
    if argument := _TEXT_ARGUMENT.search(tag["arguments"]):
        return f"<a>{argument[1] or argument[2] or ''}</a>"
    # The argument of a tag that is a whole line or heading is an identifier, and not its text.
    is_alone = (
        not before.strip(" #") and not text[tag.end() : tag.end() + 40].partition("\n")[0].strip()
    )
    argument = _SOLE_ARGUMENT.fullmatch(tag["arguments"])
    return argument[1].replace("-", " ") if argument and not is_alone else ""


def _rewrite_inline_extension(match: re.Match[str]) -> str:
    if match["role"]:
        role, words = resolve_role(match["role"], match["target"])
        return _ROLE_TEMPLATES[role].format(words)
    if match["component"]:
        return f"<{match['component']}{'/' if match[0].endswith('/>') else ''}>"
    return match["code"] or ""


@dataclass
class _OpenBlock:
    """An extension block whose content is Markdown, and may be indented."""

    closer: str
    """A component's name or a directive's fence; "" if the block ends with its indentation."""
    indent: int
    outer_shift: int
    shift: int | None = None
    """The spaces to remove from each line. The first line of content determines it."""
    is_glossary: bool = False


class _BlockRewriter:
    """Removes the delimiters of extension blocks, and the indentation that would make code."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._closed_components = set(re.findall(f"</({_COMPONENT_NAME})>", text))
        self._blocks: list[_OpenBlock] = []
        self._code_fence = ""
        self._expects_options = False

    def rewrite_lines(self) -> Iterator[str]:
        in_statement, previous = False, ""
        for line in self._text.split("\n"):
            content = line.lstrip(" ")
            if not (previous or self._code_fence) and _MODULE_STATEMENT.match(line):
                in_statement = True
            in_statement, previous = in_statement and bool(content), content
            if not content or in_statement:
                self._expects_options = False
                yield ""
                continue
            indent = len(line) - len(content)
            margin = (
                " " * max(0, indent - self._get_shift(indent)) if self._blocks else line[:indent]
            )
            if self._code_fence:
                if content.startswith(self._code_fence) and not content.strip(" `~:"):
                    content = content.replace(":", "`")
                    self._code_fence = ""
                yield margin + content
            elif not (self._expects_options and _DIRECTIVE_OPTION.match(content)):
                self._expects_options = False
                yield self._rewrite_line(content, indent, margin)

    def _get_shift(self, indent: int) -> int:
        blocks = self._blocks
        while (
            blocks and not (blocks[-1].closer or self._code_fence) and indent <= blocks[-1].indent
        ):
            blocks.pop()
        if not blocks:
            return 0
        if blocks[-1].shift is None:
            blocks[-1].shift = blocks[-1].outer_shift + max(0, indent - blocks[-1].indent)
        return blocks[-1].shift

    def _open_block(self, closer: str, indent: int, is_glossary: bool = False) -> None:
        if len(self._blocks) < _MAX_OPEN_BLOCKS:
            outer_shift = (self._blocks[-1].shift or 0) if self._blocks else 0
            self._blocks.append(_OpenBlock(closer, indent, outer_shift, is_glossary=is_glossary))

    def _close_block(self, closer: str) -> bool:
        for index in range(len(self._blocks) - 1, -1, -1):
            if self._blocks[index].closer == closer:
                del self._blocks[index:]
                return True
        return False

    def _rewrite_line(self, content: str, indent: int, margin: str) -> str:
        if self._blocks and self._blocks[-1].is_glossary and not _FENCE.match(content):
            return f": {content}" if margin else content
        if content[0].isalpha() and "<" not in content:
            return margin + content
        if fence := _FENCE.match(content):
            return margin + self._rewrite_fence(fence, indent, margin)
        if _INDENTED_BLOCK.match(content):
            self._open_block("", indent)
            return ""
        if _NON_PROSE_LINE.match(content):
            return ""
        if "`" in content and content[0] != "<":
            return margin + content
        for closing, name, self_closing in _COMPONENT_TAG.findall(content):
            if closing:
                self._close_block(name)
            elif not self_closing and name in self._closed_components:
                self._open_block(name, indent)
        text = _COMPONENT_TAG.sub("", content).lstrip()
        is_element = content[0] == "<" and content.rstrip()[-1] == ">" and text != content
        return f"\n{margin}{text}\n" if is_element else margin + text

    def _rewrite_fence(self, match: re.Match[str], indent: int, margin: str) -> str:
        fence, directive, argument = match["fence"], match["directive"], match["argument"]
        if not (directive or argument) and self._close_block(fence):
            return ""
        if directive in NON_PROSE_DIRECTIVES or (not directive and fence[0] != ":"):
            self._code_fence = fence
            return match["prefix"] + fence.replace(":", "`")
        self._open_block(fence, indent, is_glossary=directive == "glossary")
        self._expects_options = True
        return f"\n{margin}{argument}" if directive in ADMONITION_DIRECTIVES else ""
