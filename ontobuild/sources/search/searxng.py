"""Client for the JSON API of SearXNG and its predecessor searx."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from msgspec import Struct, field

from ontobuild.ingest.urls import redact_page_url
from ontobuild.model.documents import Origin
from ontobuild.sources.search.client import TransientError
from ontobuild.sources.search.service import Page, Service, create_snippet, quote_phrase
from ontobuild.sources.search.service_url import ServiceUrl

_MAX_PAGES = 5
_PROBE_PHRASE = "such as"
"""A phrase for which every working engine has results."""
_STATUS_HINTS = {
    401: "give the credentials in `urls`, as https://USER:PASSWORD@HOST",
    403: "add json to search.formats in the server's settings.yml",
    404: "`urls` must name a SearXNG server",
    429: "its rate limiter allows few API requests per client, so use your own server",
}
_log = logging.getLogger(__name__)


class _Result(Struct):
    url: str | None = None
    title: str | None = None
    content: str | None = None


class _Response(Struct):
    results: list[_Result]
    unresponsive_engines: list[Any] = field(default_factory=list)
    number_of_results: float | None = None
    """Present only in searx and older SearXNG, and unreliable as a count."""

    @property
    def failed_engines(self) -> str:
        names = (item[0] if isinstance(item, list) else item for item in self.unresponsive_engines)
        return ", ".join(sorted(map(str, names)))


class Searxng(Service):
    """Merged results of the engines that the server's operator enabled. It reports no counts."""

    name = "searxng"
    page_size = 20
    has_counts = False
    forwards_requests = True

    def __init__(self, endpoint: ServiceUrl, contact: str | None) -> None:
        path = endpoint.path.rstrip("/").removesuffix("/search") + "/search"
        super().__init__(replace(endpoint, path=path), contact)
        self._warned = False
        self._tolerated_failures: str | None = None
        """The failed engines of the last response with results, despite which others work."""

    @staticmethod
    def get_request_delay(response_seconds: float) -> float:
        """Return 1 s: the upstream engines block clients with a high request rate."""
        return 1.0

    def fetch_page(self, phrase: str, previous_pages: Sequence[Page]) -> Page:
        """Return the results whose URL is new. A page without any is the last."""
        page_number = len(previous_pages) + 1
        response = self._send_query(phrase, page_number, self._validate_response)
        if response.failed_engines and not self._warned:
            self._warned = True
            _log.warning(
                "No response from %s; continuing with the other engines. Incomplete results are "
                "not cached. To exclude an engine, append ?engines=NAME,NAME to `urls`.",
                response.failed_engines,
            )
        snippets = (
            create_snippet(hit.content or "", Origin(f"{self.name}#{url}", hit.title or "", url))
            for hit in response.results
            if (url := redact_page_url(hit.url or ""))
        )
        # Pages that differ only in their query share a redacted URL, so the text is compared too.
        seen = {document for page in previous_pages for document in page.documents}
        documents = tuple(snippet for snippet in snippets if snippet not in seen)
        next_page = page_number + 1 if documents and page_number < _MAX_PAGES else None
        return Page(documents, None, next_page, partial=bool(response.failed_engines))

    def _send_query(
        self, phrase: str, page_number: int, validate: Callable[[_Response], None]
    ) -> _Response:
        query = {"q": quote_phrase(phrase), "format": "json", "pageno": page_number}
        parameters = {"language": "en", **self.endpoint.parameters, **query}
        return self.client.send_request(_Response, validate, _STATUS_HINTS, params=parameters)

    def _validate_response(self, response: _Response) -> None:
        """Accept an empty response as zero hits only if at least one engine is working."""
        failed = response.failed_engines
        # searx does not report suspended engines.
        may_be_outage = bool(failed) or response.number_of_results is not None
        if not response.results:
            if not may_be_outage or failed == self._tolerated_failures:
                return
            self._tolerated_failures = None
            if not self._send_query(_PROBE_PHRASE, 1, lambda _: None).results:
                raise TransientError(
                    f'no engine has results even for "{_PROBE_PHRASE}", so all seem suspended'
                    + (f" (no response from {failed})" if failed else "")
                )
        self._tolerated_failures = failed
