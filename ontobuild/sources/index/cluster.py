"""Runs indexing tasks on a Dask cluster. Its workers need no access to the cache directory."""

import importlib
import logging
import threading
from collections.abc import Generator, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from functools import partial

from ontobuild.model.errors import InputError, OntobuildError, ServiceError
from ontobuild.sources.index.directory import IndexDirectory
from ontobuild.sources.index.tasks import SavedSegment, Task, TaskResult, run_task, save_segment
from ontobuild.sources.index.workers import RESUME_HINT, WorkerPool, map_unordered

logger = logging.getLogger(__name__)

CONNECT_TIMEOUT_SECONDS = 5
_task_lock = threading.Lock()


@contextmanager
def open_cluster_pool(address: str, directory: IndexDirectory) -> Iterator[WorkerPool]:
    """Yield the workers of the Dask scheduler at `address`."""
    try:
        distributed = importlib.import_module("distributed")
    except ImportError:
        raise InputError("`scheduler` requires Dask. Install it: pip install distributed") from None
    # Allocate before connecting: a client that fails to connect and stays open blocks exit.
    client = distributed.Client.__new__(distributed.Client)
    try:
        client.__init__(address, timeout=CONNECT_TIMEOUT_SECONDS, set_as_default=False)
    except (OSError, ValueError, RuntimeError, TypeError) as error:
        client.close()
        raise ServiceError(
            f"Cannot connect to a Dask scheduler at {address}. Check the address that "
            "`dask scheduler` prints, or omit `scheduler` to index on this machine."
        ) from error
    with client:
        if not client.nthreads():
            logger.info("Waiting for a Dask worker to join %s.", address)
            client.wait_for_workers(1)
        thread_counts = client.nthreads().values()
        if (worker_count := len(thread_counts)) < sum(thread_counts):
            logger.info("Indexing uses one thread per Dask worker. Start one worker per core.")
        executor = client.get_executor(pure=False)
        yield WorkerPool(worker_count, True, partial(_run_tasks, executor, worker_count, directory))


def _run_tasks(
    executor: Executor, worker_count: int, directory: IndexDirectory, tasks: Iterator[Task]
) -> Generator[SavedSegment]:
    for result in _collect_results(executor, worker_count, tasks):
        yield save_segment(directory, result)


def _run_task_exclusively(task: Task) -> TaskResult:
    # The PDF library is not thread-safe, and the GIL leaves nothing to gain from threads.
    with _task_lock:
        return run_task(task)


def _collect_results(
    executor: Executor, worker_count: int, tasks: Iterator[Task]
) -> Iterator[TaskResult]:
    def submit_task(task: Task) -> Future[TaskResult]:
        return executor.submit(_run_task_exclusively, task)

    try:
        yield from map_unordered(submit_task, tasks, worker_count)
    except OntobuildError:
        raise
    except Exception as error:  # Dask re-raises arbitrary exceptions from its machines.
        cause = f"{type(error).__name__}: {error}".splitlines()[0][:200].rstrip(": ")
        raise ServiceError(
            f"The Dask cluster failed ({cause}). Check that its scheduler and workers are "
            f"running and have this release of ontobuild. {RESUME_HINT}"
        ) from error
