"""Split a query into tokens, in linear time, for the checks that must precede parsing."""

import re
from typing import NamedTuple

MAX_LENGTH = 1_000_000
"""The most characters that a query may have."""

_LETTER = r"(?:\w|[^\x00-\x7f])"
# Closing quotes are optional and prefixes bounded, which keeps the scan linear on broken input.
_TOKEN = re.compile(
    rf"""
      (?P<comment>\#[^\r\n]*)
    | (?P<string>
          (?P<long>'{{3}}|"{{3}}) (?>\\.|(?!(?P=long)).)*+ (?P=long)?
        | (?P<short>['"]) (?>\\.|(?!(?P=short))[^\r\n])*+ (?P=short)? )
    | (?P<language>@[A-Za-z][\w-]*)
    | (?P<iri><[^<>"{{}}|^`\x00-\x20]*>)
    | (?P<variable>[?$]{_LETTER}++)
    | (?P<number>[+-]?\d*\.?\d+(?:[eE][+-]?\d+)?)
    | (?P<name>(?:{_LETTER}(?:{_LETTER}|[.-]){{0,99}})?:(?>\.*+(?:{_LETTER}|[:%-]|\\.))*+)
    | (?P<word>{_LETTER}++)
    | (?P<punctuation>[!<>]=|&&|\|\||\^\^|\S)
    """,
    re.VERBOSE | re.DOTALL | re.ASCII,
)


class Token(NamedTuple):
    """A token's kind (a group name of the lexer's pattern), text and end offset."""

    kind: str
    text: str
    end: int

    @property
    def keyword(self) -> str:
        """The upper-case text of a keyword or function name, or "" for any other token."""
        return self.text.upper() if self.kind == "word" else ""


def tokenize_query(text: str) -> list[Token]:
    """Return the tokens of `text`, without comments. Malformed input raises no error."""
    return [
        Token(match.lastgroup or "", match[0], match.end())
        for match in _TOKEN.finditer(text)
        if match.lastgroup != "comment"
    ]
