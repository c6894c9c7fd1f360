"""The on-disk cache of result pages, and the request count that they are charged to."""

import hashlib
import zlib
from collections.abc import Sequence
from pathlib import Path

import msgspec

from ontobuild.filesystem import replace_atomically
from ontobuild.model.errors import InputError, ServiceError
from ontobuild.model.progress import Progress
from ontobuild.sources.search.client import RetriesExhaustedError
from ontobuild.sources.search.service import Page, Service

_FORMAT_VERSION = 1


class RequestCounter:
    """Counts the requests of one run against `limit`, across all its services.

    A cache hit counts like a request and a retry does not count, so the sequence of
    requests does not depend on the state of the cache.
    """

    def __init__(self, limit: int, progress: Progress) -> None:
        self._limit = limit
        self._progress = progress
        self.request_count = 0
        self.cached_count = 0
        """The number of requests whose response is now in the cache."""

    @property
    def remaining(self) -> int:
        """The number of requests left."""
        return self._limit - self.request_count

    def record_request(self, *, cached: bool) -> None:
        """Count one request and report progress."""
        self.request_count += 1
        self.cached_count += cached
        self._progress("Queries", self.request_count, self._limit)


class ResponseCache:
    """A read-through cache of one service's pages. Partial pages are not stored."""

    def __init__(self, service: Service, cache_directory: Path, counter: RequestCounter) -> None:
        self.service = service
        self.counter = counter
        self._directory = cache_directory / service.name

    def fetch_page(self, phrase: str, previous_pages: Sequence[Page]) -> Page:
        """Return the page after `previous_pages`, and count one request."""
        endpoint = self.service.endpoint
        parameters = sorted(endpoint.parameters.items())
        key = _FORMAT_VERSION, endpoint.url, parameters, phrase, len(previous_pages)
        path = self._directory / hashlib.sha256(msgspec.json.encode(key)).hexdigest()
        cached = True
        try:
            page = msgspec.json.decode(zlib.decompress(path.read_bytes()), type=Page)
        except OSError, zlib.error, msgspec.DecodeError:
            page = self._request_page(phrase, previous_pages)
            if cached := not any(each.partial for each in (*previous_pages, page)):
                self._store_page(page, path)
        self.counter.record_request(cached=cached)
        return page

    def _request_page(self, phrase: str, previous_pages: Sequence[Page]) -> Page:
        try:
            return self.service.fetch_page(phrase, previous_pages)
        except RetriesExhaustedError as error:
            if not self.counter.cached_count:
                raise
            raise ServiceError(
                f"{error} Cached so far, and not requested again: {self.counter.cached_count:,} "
                f"of {self.counter.request_count:,} responses."
            ) from None

    def _store_page(self, page: Page, path: Path) -> None:
        try:
            self._directory.mkdir(parents=True, exist_ok=True, mode=0o700)
            with replace_atomically(path) as temporary_path:
                temporary_path.write_bytes(zlib.compress(msgspec.json.encode(page), 3))
        except OSError as error:
            raise InputError(
                f"Cannot cache search responses in {self._directory}: {error.strerror}."
                " Free disk space, or set ONTOBUILD_CACHE to another directory."
            ) from None
