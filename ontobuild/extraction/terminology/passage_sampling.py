"""Selects a deterministic sample of a document's text."""

from zlib import crc32

_PASSAGE_LENGTH = 4000
_HASHED_LENGTH = 48


def sample_passages(text: str, fraction: float) -> list[tuple[int, int]]:
    """Return ranges of whole lines, chosen by content hash, that cover `fraction` of `text`."""
    if fraction >= 1:
        return [(0, len(text))]
    threshold = fraction * (1 << 32)
    passages = []
    start = 0
    while start < len(text):
        end = text.find("\n", start + _PASSAGE_LENGTH) + 1 or len(text)
        # The end offset is the seed, so that passages with the same boilerplate opening differ.
        if crc32(text[start : start + _HASHED_LENGTH].encode(errors="replace"), end) < threshold:
            passages.append((start, end))
        start = end
    return passages
