"""Record which files a command has changed, so that an interrupt can be reported correctly."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

_committed_paths: ContextVar[list[Path] | None] = ContextVar("committed_paths", default=None)


@contextmanager
def track_commits() -> Iterator[list[Path]]:
    """Yield a list to which each `record_commit` block that completes appends its path.

    >>> with track_commits() as paths, record_commit(Path("zoo.db")):
    ...     pass
    >>> [path.name for path in paths]
    ['zoo.db']
    """
    paths: list[Path] = []
    with _committed_paths.set(paths):
        yield paths


@contextmanager
def record_commit(path: Path) -> Iterator[None]:
    """Run the step that makes a change to `path` permanent, with SIGINT deferred until its end.

    Of nested blocks, only the outermost is recorded.
    """
    with _defer_interrupt():
        with _committed_paths.set(None):
            yield
        if (paths := _committed_paths.get()) is not None:
            paths.append(path)


@contextmanager
def _defer_interrupt() -> Iterator[None]:
    handler = signal.getsignal(signal.SIGINT)
    # Python runs signal handlers in the main thread only.
    if not callable(handler) or threading.current_thread() is not threading.main_thread():
        yield
        return
    interrupted = threading.Event()
    signal.signal(signal.SIGINT, lambda *_: interrupted.set())
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if interrupted.is_set():
            signal.raise_signal(signal.SIGINT)
