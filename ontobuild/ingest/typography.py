"""Normalisation of typographic characters."""

import re
import unicodedata

_SPACES = "\t\xa0\u1680\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
_INVISIBLE = "\xad\u200b\u200e\u200f\u2060\ufeff\x7f" + "".join(map(chr, range(32)))
_REPLACEMENTS = {
    **dict.fromkeys(_INVISIBLE, ""),
    **dict.fromkeys(_SPACES, " "),
    **dict.fromkeys("\r\v\f\x85\u2028\u2029", "\n"),
    **dict.fromkeys("‘’‚‛ʼ", "'"),
    **dict.fromkeys("“”„‟", '"'),
    **dict.fromkeys("\u2010\u2011", "-"),
    **{ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄﬅﬆ"},
}
del _REPLACEMENTS["\n"]
_PRINTABLE_ASCII = bytes([ord("\n"), *range(32, 127)])
_ANSI_ESCAPE = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
_DELETE_INVISIBLE = str.maketrans(dict.fromkeys(_INVISIBLE))
_SOFT_HYPHEN_BREAK = re.compile("\xad *\r?\n *")


def normalize_typography(text: str) -> str:
    r"""Straighten quotes, expand ligatures, and use one kind of space and of line end.

    >>> normalize_typography("ﬁsh\xa0such as Kemp’s ele\xadphant\r\n")
    "fish such as Kemp's elephant\n"
    """
    # Filtering bytes is many times faster than a regular expression or str.translate.
    other_bytes = text.encode(errors="surrogatepass").translate(None, _PRINTABLE_ASCII)
    if not other_bytes:
        return text
    characters = set(other_bytes.decode(errors="surrogatepass"))
    if b"\xed" in other_bytes:  # A lone surrogate cannot be encoded.
        text = text.encode(errors="ignore").decode()
    if "\x1b" in characters:
        text = _ANSI_ESCAPE.sub("", text)
    if "\xad" in characters:
        text = _SOFT_HYPHEN_BREAK.sub("", text)
    if "\r" in characters:
        text = text.replace("\r\n", "\n")
    for character in _REPLACEMENTS.keys() & characters:
        text = text.replace(character, _REPLACEMENTS[character])
    if any(map(unicodedata.combining, characters)):
        text = unicodedata.normalize("NFC", text)
    return text


def normalize_title(text: str) -> str:
    """Return `text` normalised, on one line and truncated to 500 characters."""
    return " ".join(normalize_typography(text[:500]).split())


def as_typed(term: str) -> str:
    """Return `term` as spelled, with normalised spaces and no invisible characters."""
    return " ".join(_ANSI_ESCAPE.sub("", term).split()).translate(_DELETE_INVISIBLE).strip()
