"""Counts in messages."""


def format_count(count: int, noun: str) -> str:
    """Return a number with its noun, whose plural must be regular.

    >>> format_count(1, "edit"), format_count(2000, "edit")
    ('1 edit', '2,000 edits')
    """
    return f"{count:,} {noun}{'s' * (count != 1)}"
