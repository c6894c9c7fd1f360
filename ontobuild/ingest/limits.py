"""The limits on input. Each is well above real use, and docs/corpus.md states them."""

from ontobuild.model.errors import LimitError

MB = 1 << 20

LINE_BYTES = 32 * MB
"""One line of text, one record or row, or one web page, wiki page, article or e-mail."""
DOCUMENT_BYTES = 256 * MB
"""A file that is parsed whole: JSON, a notebook, or an office document, decompressed."""
SPOOLED_BYTES = 8192 * MB
"""A PDF, Parquet or zip file that is copied to disk from a URL or from an archive."""
COMPRESSION_RATIO = 200
"""Uncompressed size over stored size, once the former exceeds `COMPRESSION_RATIO_MIN_BYTES`."""
COMPRESSION_RATIO_MIN_BYTES = 64 * MB
ARCHIVE_DEPTH = 3
"""Archives within archives."""
MARKUP_TAGS = 1_000_000
"""Tags in one web page, chapter or article."""
PACKAGE_TAGS = 5_000_000
"""Tags in a DOCX, ODT or PPTX file."""
RESTRUCTURED_TEXT_BYTES = 2 * MB
"""One reStructuredText file, which docutils parses whole and slowly."""
RESTRUCTURED_TEXT_LINES = 60_000
MIME_HEADER_BYTES = 10_000
MESSAGE_PARTS = 200
"""MIME parts of one e-mail."""
MARKUP_DEPTH = 2000
"""Elements within elements."""
SHEET_CELLS = 20_000_000
"""Rows times columns of a worksheet."""
UNCLOSED_DELIMITERS = 200
"""Brackets and tags of one wiki page that are never closed."""


def build_size_error(subject: str, limit: int) -> LimitError:
    """Return the error for a `subject` that exceeds `limit` bytes."""
    return LimitError(f"{subject} is larger than the limit of {limit // MB} MB. Split it up.")
