"""Lines to paragraphs: undoes hard wrapping and hyphenation, and keeps other line breaks."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby

_MAX_WRAP_WIDTH = 200
_MIN_WRAP_WIDTH = 20
_CONTINUATION_LINE = re.compile(r"\n(?<!\n\n)(?: *[a-z]|(?<=[,-]\n)\w)")
_HORIZONTAL_RULE = re.compile(r"[-=*_~^#+•◦▪ ]*")
LIST_MARKER = re.compile(
    r"(?P<indent> *+)(?:(?P<bullet>[-*+•◦▪‣·–●○■])|(?P<number>\d{1,3}[.)]|\(?[a-z]\)|\(\d{1,2}\)"
    r"|\([ivx]{2,4}\))) ++"
)
_HEADING_PREFIX = re.compile("(?:#{1,6}|={2,6}) ")
_FINAL_PUNCTUATION = re.compile(r"""[.!?]["')\]]*$""")
_SENTENCE_END = re.compile(r"""[.!?]["')\]]*(?: |$)|:$""")
_ABBREVIATION = re.compile(r"\b(?:[A-Z]|St|Mt|Dr|Mrs?|Ms|Jr|vs|etc|spp?|var|approx|al)\.$")
_NON_FINAL_WORD = re.compile(
    r"(?:[,(]|\b(?:a|an|and|are|as|at|by|e\.g\.|especially|for|from|i\.e\.|in|include|including|is"
    r"|its|like|of|on|or|other|such|than|that|the|their|to|was|were|with))$"
)
_SENTENCE_STARTER = re.compile(
    r"(?:A|An|The|This|These|That|It|They|There|In|Some|Many|Most|Such|We)\b"
)

_HYPHEN_BREAK = "\0"
"""Follows a hyphen that ended a line."""
_MAX_WORD_LENGTH = 40
_CONTEXT_CHARACTERS = 20_000
_HYPHENATED_PREFIX = re.compile(r"non|self|one|two|three|four|five|six|seven|eight|nine")
_LETTERS = re.compile(r"[^\W\d_]*")


def is_possibly_wrapped(text: str) -> bool:
    """Return False for a long text in which no line starts in lower case, which is not wrapped."""
    is_short = len(text) < 5 * _MAX_WRAP_WIDTH
    return "\n" in text and (is_short or _CONTINUATION_LINE.search(text) is not None)


def unwrap_lines(text: str, *, soft: bool = False, get_visible: Callable[[str], str] = str) -> str:
    r"""Return one paragraph to a line. A list item keeps its indentation and marker.

    Args:
        text: Text with normalised typography.
        soft: The format defines a line break as a space, so line lengths are ignored.
        get_visible: Removes from a line what must not affect the decisions.

    >>> print(unwrap_lines("Cats\nBig cats such as lions\nand tigers roar.\n- purring"))
    Cats
    Big cats such as lions and tigers roar.
    - purring
    """
    is_wrapped = soft or _CONTINUATION_LINE.search(text) is not None
    lines = [(line, get_visible(line).strip()) for line in text.split("\n")]
    paragraphs: list[str] = []
    for is_blank, block in groupby(lines, lambda line: bool(_HORIZONTAL_RULE.fullmatch(line[1]))):
        if not is_blank:
            originals, visible = zip(*block, strict=True)
            paragraphs += _iterate_paragraphs(originals, visible, is_wrapped, soft)
        elif paragraphs and get_visible is not str:
            paragraphs[-1] += "".join(line.strip() for line, visible in block if not visible)
    return _dehyphenate_text("\n".join(paragraphs))


def _iterate_paragraphs(
    originals: Sequence[str], lines: Sequence[str], is_wrapped: bool, soft: bool
) -> Iterator[str]:
    pieces: list[str] = []
    in_item = in_heading = False
    for index, (original, line) in enumerate(zip(originals, lines, strict=True)):
        is_item = LIST_MARKER.match(line) is not None
        is_heading = _HEADING_PREFIX.match(line) is not None
        if pieces and not (is_item or is_heading or in_heading):
            previous = lines[index - 1]
            if previous[-1] == "-" and previous[-2:-1].isalnum() and pieces[-1][-1] == "-":
                pieces += (_HYPHEN_BREAK, _collapse_spaces(original))
                continue
            in_sentence = len(pieces) > 1 and not _FINAL_PUNCTUATION.search(lines[index - 2][-4:])
            is_indented = original[0] == " "
            if (in_item and is_indented and line[0].islower()) or (
                (not in_item or is_indented or line[0].islower())
                and _is_continuation(lines, index, is_wrapped, soft, in_sentence)
            ):
                pieces += (" ", _collapse_spaces(original))
                continue
        if pieces:
            yield "".join(pieces)
        in_item, in_heading = is_item, is_heading
        indent = original[: len(original) - len(original.lstrip(" "))] if is_item else ""
        pieces = [indent + _collapse_spaces(original)]
    yield "".join(pieces)


def _collapse_spaces(line: str) -> str:
    """Strip a line. Runs of spaces stay only where they delimit the items of a run-in list."""
    line = line.strip()
    return re.sub("  +", " ", line) if "  " in line and "  - " not in line else line


def _is_continuation(
    lines: Sequence[str], index: int, is_wrapped: bool, soft: bool, in_sentence: bool
) -> bool:
    """Return whether line `index` continues the previous line."""
    previous, line = lines[index - 1], lines[index]
    tail_start = max(0, len(previous) - 12)
    if _NON_FINAL_WORD.search(previous, tail_start):
        return True
    first = line.partition(" ")[0]
    starts_lower = first.islower()
    if len(previous) > _MAX_WRAP_WIDTH and not starts_lower:
        return False
    width = max(map(len, lines[max(0, index - 3) : index + 3]))
    is_full = soft or len(previous) + len(first) >= max(0.7 * width, _MIN_WRAP_WIDTH)
    if _FINAL_PUNCTUATION.search(previous, tail_start):
        return is_full and bool(
            _ABBREVIATION.search(previous, tail_start) or (is_wrapped and not starts_lower)
        )
    if (
        starts_lower
        and _NON_FINAL_WORD.fullmatch(first)
        and not _SENTENCE_STARTER.fullmatch(first.title())
    ):
        return True
    has_sentence = in_sentence or _SENTENCE_END.search(previous) is not None
    if starts_lower and is_full and previous[0].isupper():
        return True
    # Lines without any sentence end are a list, a menu or unpunctuated sentences.
    if not has_sentence and not any(map(_SENTENCE_END.search, lines[index : index + 30])):
        return False
    if starts_lower:
        return is_full or previous.count(" ") >= 3
    if _SENTENCE_STARTER.match(line) or (_is_heading(previous) and not in_sentence):
        return False
    return is_full and (is_wrapped or has_sentence or previous.rpartition(" ")[2][0].isupper())


def _is_heading(line: str) -> bool:
    return not any(word.islower() for word in line.split() if len(word) > 3) and "," not in line


def _dehyphenate_text(text: str) -> str:
    r"""Remove each `_HYPHEN_BREAK`, and its hyphen unless the word is a hyphenated compound.

    >>> _dehyphenate_text("warm-\0blooded ele-\0phants")
    'warm-blooded elephants'
    """
    if _HYPHEN_BREAK not in text:
        return text

    def resolve_hyphen(hyphen: re.Match[str]) -> str:
        start, end = hyphen.span()
        left = _get_leading_letters(text[max(0, start - _MAX_WORD_LENGTH) : start][::-1])[::-1]
        right = _get_leading_letters(text[end : end + _MAX_WORD_LENGTH])
        if right in ("and", "or") and _is_word(left) and not _is_word(left + right):
            return "- "  # "land- and sea-based"
        context = text[max(0, start - _CONTEXT_CHARACTERS) : end + _CONTEXT_CHARACTERS]
        return "-" if _keeps_hyphen(left, right, context) else ""

    return re.sub(f"-{_HYPHEN_BREAK}", resolve_hyphen, text)


def _get_leading_letters(text: str) -> str:
    return next(_LETTERS.finditer(text))[0]


def _keeps_hyphen(left: str, right: str, context: str) -> bool:
    if len(left) < 2 or len(right) < 2 or (right[0].isupper() and not left.isupper()):
        return True
    if f"{left}-{right}" in context:
        return True
    if left + right in context or _is_word(left + right):
        return False
    if _HYPHENATED_PREFIX.fullmatch(left.lower()):
        return _is_word(right)
    # Syllables are often short words by chance, as in "pan-golin" and "car-tel".
    return min(len(left), len(right)) > 2 and _is_word(left) and _is_word(right)


@lru_cache(maxsize=1 << 16)
def _is_word(letters: str) -> bool:
    from lemminflect import getAllLemmas

    return bool(getAllLemmas(letters.lower()))
