"""Runs indexing tasks in this process or in a local process pool."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import contextmanager
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING, NamedTuple

from ontobuild.model.errors import OntobuildError
from ontobuild.sources.index.directory import IndexDirectory
from ontobuild.sources.index.tasks import SavedSegment, Task, run_task, save_segment

if TYPE_CHECKING:
    from multiprocessing.connection import Connection


RESUME_HINT = "Completed work is stored; run the same command again to resume."


class WorkerPool(NamedTuple):
    """Local processes or a cluster."""

    worker_count: int
    is_remote: bool
    run_tasks: Callable[[Iterator[Task]], Generator[SavedSegment]]


def map_unordered[T](
    submit: Callable[[Task], Future[T]], tasks: Iterator[Task], worker_count: int
) -> Iterator[T]:
    """Yield results in completion order. The number of pending tasks is bounded, as is memory."""
    max_pending = 2 * worker_count + 1
    pending: set[Future[T]] = set()
    while pending := pending | set(map(submit, islice(tasks, max_pending - len(pending)))):
        completed, pending = wait(pending, return_when=FIRST_COMPLETED)
        for future in completed:
            yield future.result()


@contextmanager
def open_local_pool(jobs: int | None, directory: IndexDirectory) -> Iterator[WorkerPool]:
    """Yield a pool of `jobs` processes, which are started only for two or more tasks."""
    import loky

    worker_count = jobs or loky.cpu_count()
    yield WorkerPool(worker_count, False, partial(_run_tasks_locally, worker_count, directory))


def _run_tasks_locally(
    max_workers: int, directory: IndexDirectory, tasks: Iterator[Task]
) -> Generator[SavedSegment]:
    first_tasks = list(islice(tasks, max_workers))
    worker_count, tasks = len(first_tasks), chain(first_tasks, tasks)
    if worker_count < 2:
        yield from (_run_and_save_task(directory, task) for task in tasks)
        return
    from multiprocessing import Pipe

    import loky  # Unlike the standard pool, it neither forks threads nor re-imports __main__.

    read_end, write_end = Pipe(duplex=False)
    executor = loky.ProcessPoolExecutor(
        worker_count,
        initializer=_start_parent_watchdog,
        initargs=(read_end,),
        env={"OPENBLAS_NUM_THREADS": "1"},
    )

    def submit_task(task: Task) -> Future[SavedSegment]:
        with _block_sigint():
            future: Future[SavedSegment] = executor.submit(_run_and_save_task, directory, task)
        return future

    with read_end, write_end:
        try:
            yield from map_unordered(submit_task, tasks, worker_count)
        except BrokenExecutor as error:
            message = f"A worker process died. If memory ran out, lower `jobs`. {RESUME_HINT}"
            raise OntobuildError(message) from error
        finally:
            executor.shutdown(kill_workers=True)


def _run_and_save_task(directory: IndexDirectory, task: Task) -> SavedSegment:
    return save_segment(directory, run_task(task))


@contextmanager
def _block_sigint() -> Iterator[None]:
    """Block SIGINT. Workers started in the block inherit the mask, from their first instruction."""
    if sys.platform == "win32":
        yield
        return
    from multiprocessing import resource_tracker

    resource_tracker.ensure_running()  # Starting it inside the block would unblock the signal.
    previous_mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous_mask)


def _start_parent_watchdog(parent_pipe: Connection) -> None:
    """Exit this worker when `parent_pipe` closes, which happens even if the parent is killed."""

    def wait_for_eof() -> None:
        try:
            parent_pipe.poll(None)
        finally:
            os._exit(1)

    threading.Thread(target=wait_for_eof, daemon=True).start()
