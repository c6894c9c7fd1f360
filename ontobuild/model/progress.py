"""The progress callback of long-running functions. Warnings go through `logging` instead."""

from collections.abc import Callable

type Progress = Callable[[str, int, int | None], None]
"""Called with a task's name, the amount done, and the total if it is known."""


def ignore_progress(task: str, done: int, total: int | None) -> None:
    """Report nothing."""
