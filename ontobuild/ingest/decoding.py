"""Bytes to text."""

from w3lib.encoding import html_encoding, html_to_unicode

from ontobuild.model.errors import InputError

# The detector takes its prior from a top-level domain. This one selects Windows-1252.
_WESTERN_LOCALE_HINT = "https://example.uk"
_CONTROL_CODES = dict.fromkeys([*range(9), *range(14, 26)])


def decode_markup(data: bytes, content_type: str | None = None) -> str:
    """Decode as a browser does: by BOM, `content_type`, declared charset, then content."""
    return html_to_unicode(content_type, data, url=_WESTERN_LOCALE_HINT)[1]


def decode_text(data: bytes) -> str:
    """Decode plain text, in which a `<meta charset>` tag is a quotation and declares nothing.

    >>> decode_text("cafés".encode("utf-16")), decode_text("cafés".encode("cp1252"))
    ('cafés', 'cafés')
    """
    charset = html_encoding(None, data.replace(b"<", b" "), url=_WESTERN_LOCALE_HINT)
    return decode_markup(data, f"text/plain; charset={charset}")


def require_text(head: str) -> None:
    """Raise `InputError` if over 2% of a file's first characters are control codes."""
    if len(head) - len(head.translate(_CONTROL_CODES)) > len(head) // 50:
        raise InputError("it is a binary file, not text. Use text, PDF, DOCX, HTML or a table.")
