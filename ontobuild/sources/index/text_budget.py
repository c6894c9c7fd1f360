"""Bounds the text in which noun phrases are counted, which costs far more than finding mentions.

The bound depends only on file sizes, so that it is known before any file is read and does not
vary with the number of workers or with earlier runs.
"""

from ontobuild.ingest.limits import MB

_MAX_BUDGET = 64 * MB
"""The characters to count for files of up to this total size."""
_MIN_BUDGET = 8 * MB
"""Larger corpora get less, down to this, so that counting adds little to their indexing time."""
_MAX_COMPRESSION_RATIO = 8


def compute_sample_rate(corpus_size: int) -> float:
    """Return the characters to count per stored byte, for files of `corpus_size` bytes in all.

    The size is rounded up to a power of two, so that ordinary edits do not change the rate.
    """
    rounded_size = 1 << max(corpus_size - 1, 0).bit_length()
    budget = max(_MAX_BUDGET * min(1, _MAX_BUDGET / rounded_size) ** 2, _MIN_BUDGET)
    return budget / rounded_size


def compute_sample_fraction(sample_rate: float, stored_size: int, character_count: int) -> float:
    """Return the share of a chunk's text to count, from 0 to 1.

    A PDF has few characters per stored byte, and so is counted whole where plain text is not.
    """
    # A member of a compressed archive may have a stored size of 0: it was read ahead.
    bytes_per_character = max(stored_size / max(character_count, 1), 1 / _MAX_COMPRESSION_RATIO)
    return min(1.0, sample_rate * bytes_per_character)
