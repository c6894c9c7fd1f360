"""Run SPARQL in a child process, since only terminating a process stops a running query."""

import faulthandler
import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import loky
from loky.process_executor import ShutdownExecutorError
from werkzeug.datastructures import MIMEAccept
from werkzeug.http import parse_accept_header

from ontobuild.interchange.iris import override_base_iri
from ontobuild.interchange.rdf.nodes import collect_prefixes
from ontobuild.model.errors import QueryError
from ontobuild.model.taxonomy import Taxonomy
from ontobuild.sparql.result import QueryResult
from ontobuild.sparql.store import TripleStore
from ontobuild.storage.project.persistence import get_revision, load

MEMORY_LIMIT_GB = 2
_IDLE_TIMEOUT_SECONDS = 300


class QueryAbortedError(QueryError):
    """A query was stopped by the timeout, the memory limit or the server's shutdown."""


class QueryResponse(NamedTuple):
    """The body of a SPARQL 1.1 Protocol response."""

    media_type: str
    body: bytes


class QueryRunner:
    """Runs one query at a time, against the project's current revision."""

    def __init__(self, project: Path, timeout: float, base_iri: str | None) -> None:
        self._project = project
        self._timeout = timeout
        self._base_iri = base_iri
        self._lock = threading.Lock()
        self._pool = _create_pool()
        self._closed = False

    def run_query(self, query: str, accept: str) -> QueryResponse:
        """Return the result of `query` in the format that the Accept header `accept` prefers.

        Raises:
            QueryAbortedError: The query exceeded the timeout or the memory limit.
            QueryError: The query is malformed, too large or not allowed.
        """
        with self._lock:
            if self._closed:
                raise QueryAbortedError("The server is stopping.")
            arguments = self._project, self._base_iri, self._timeout, query, accept
            try:
                response: QueryResponse = self._pool.submit(_run_in_worker, *arguments).result()
            except BrokenProcessPool, ShutdownExecutorError, MemoryError:
                self._pool.shutdown(kill_workers=True)
                self._pool = _create_pool()
                raise QueryAbortedError(
                    f"The query was stopped at the limit of {self._timeout:g} seconds or "
                    f"{MEMORY_LIMIT_GB} GB. Narrow it, add a LIMIT, or restart the server with "
                    "a longer query timeout."
                ) from None
            return response

    def close(self) -> None:
        """Terminate the child process, and with it any running query."""
        self._closed = True
        self._pool.shutdown(kill_workers=True)


def _create_pool() -> loky.ProcessPoolExecutor:
    return loky.ProcessPoolExecutor(
        max_workers=1, timeout=_IDLE_TIMEOUT_SECONDS, initializer=_initialize_worker
    )


def _initialize_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the server handles Ctrl-C, and ends the worker
    # A timeout dumps the stack to stderr. Other errors still reach the server, as exceptions.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    if sys.platform == "linux":
        import resource

        _, hard_limit = resource.getrlimit(resource.RLIMIT_DATA)
        limit = MEMORY_LIMIT_GB << 30
        if hard_limit == resource.RLIM_INFINITY or hard_limit > limit:
            resource.setrlimit(resource.RLIMIT_DATA, (limit, hard_limit))


@lru_cache(maxsize=1)
def _load_project(
    project: Path, revision: str, base_iri: str | None
) -> tuple[Taxonomy, dict[str, str], TripleStore]:
    """`revision` is only part of the cache key. The store keeps what earlier queries loaded."""
    taxonomy = override_base_iri(load(project), base_iri)
    return taxonomy, collect_prefixes(taxonomy), TripleStore()


@contextmanager
def _enforce_timeout(seconds: float) -> Iterator[None]:
    """Exit this process after `seconds`, even in native code and even if the server is gone."""
    faulthandler.dump_traceback_later(seconds, exit=True)
    try:
        yield
    finally:
        faulthandler.cancel_dump_traceback_later()


def _run_in_worker(
    project: Path, base_iri: str | None, timeout: float, text: str, accept: str
) -> QueryResponse:
    from ontobuild.sparql.engine import ValidatedQuery  # only the worker needs the parser

    taxonomy, prefixes, store = _load_project(project, get_revision(project), base_iri)
    with _enforce_timeout(timeout):
        query = ValidatedQuery(text, prefixes)  # validation evaluates it on an empty store
    store.load_properties(taxonomy, query.properties)  # the timeout excludes loading
    with _enforce_timeout(timeout):
        return _serialize_result(query.run(store, {}), accept)


def _serialize_result(result: QueryResult, accept: str) -> QueryResponse:
    formats = {media.partition(";")[0]: name for name, media in result.media_types.items()}
    preferred = parse_accept_header(accept, MIMEAccept).best_match(formats)
    name = formats[preferred or next(iter(formats))]
    return QueryResponse(result.media_types[name], result.serialize(name, line_end="\r\n"))
