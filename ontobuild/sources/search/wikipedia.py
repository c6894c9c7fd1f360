"""Client for the MediaWiki Action API, with or without CirrusSearch."""

import html
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any
from urllib.parse import quote, urljoin

from msgspec import Struct, field

from ontobuild.ingest.typography import normalize_typography
from ontobuild.ingest.wikitext import extract_wikitext_prose
from ontobuild.model.documents import Document, Origin
from ontobuild.model.errors import InputError
from ontobuild.sources.search.client import PermanentError, TransientError
from ontobuild.sources.search.service import Page, Service, create_snippet, quote_phrase
from ontobuild.sources.search.service_url import ServiceUrl

_MAX_DEPTH = 999
"""From offset + limit >= 1000, CirrusSearch uses a small worker pool that all clients share."""
_MAX_QUERY_LENGTH = 300
_ARTICLES_PER_REQUEST = 50
_MAX_ARTICLES = 200
_COMMON_PARAMETERS = {"action": "query", "format": "json", "formatversion": 2, "maxlag": 5}
_SEARCH_PARAMETERS = {
    "list": "search",
    "srwhat": "text",
    "srnamespace": 0,
    "srprop": "snippet",
    "srinfo": "totalhits",
    "cirrusFragmentSize": 400,
}
_ARTICLE_PARAMETERS = {"prop": "revisions", "rvprop": "content", "rvslots": "main"}
_TRANSIENT_ERROR_CODES = {
    "maxlag",
    "ratelimited",
    "cirrussearch-too-busy-error",
    "cirrussearch-backend-error",
}
_STATUS_HINTS = {
    401: "give the credentials in `urls`, as https://USER:PASSWORD@HOST/w/api.php",
    403: "check `contact` and the wiki's access rules",
    404: "`urls` must name the wiki's api.php, which its page Special:Version lists",
}
_TAG = re.compile(r"<[^<>]*>")


class _Hit(Struct):
    title: str
    pageid: int = 0
    snippet: str = ""


class _Revision(Struct):
    slots: dict[str, dict[str, Any]]


class _Article(Struct):
    pageid: int = 0
    title: str = ""
    missing: bool = False
    revisions: tuple[_Revision, ...] = ()


class _Info(Struct):
    totalhits: int | None = None


class _Results(Struct):
    search: list[_Hit] | None = None
    pages: list[_Article] | None = None
    searchinfo: _Info = field(default_factory=_Info)


class _Error(Struct):
    code: str
    info: str = ""


class _Response(Struct):
    query: _Results = field(default_factory=_Results)
    error: _Error | None = None
    warnings: dict[str, Any] = field(default_factory=dict)
    continuation: dict[str, str | int] | None = field(default=None, name="continue")


class Wikipedia(Service):
    """Phrases match whatever the case and punctuation. Counts are of pages."""

    name = "wikipedia"
    public_url = "https://en.wikipedia.org/w/api.php"
    page_size = 500

    def __init__(self, endpoint: ServiceUrl, contact: str | None) -> None:
        if not endpoint.is_loopback and not (contact and contact.strip()):
            raise InputError(
                "Wikipedia requires a contact in the User-Agent. Give your own e-mail"
                " address or URL with `contact`, or in ONTOBUILD_CONTACT."
            )
        super().__init__(replace(endpoint, path=_derive_api_path(endpoint.path)), contact)

    @staticmethod
    def get_request_delay(response_seconds: float) -> float:
        """Stay within 200 requests per minute, and wait 5 s after a slow one (robot policy)."""
        return 5.0 if response_seconds > 1 else 0.3

    def fetch_page(self, phrase: str, previous_pages: Sequence[Page]) -> Page:
        """Fetch up to 500 snippets or, without CirrusSearch, the full text of the articles."""
        cursor = previous_pages[-1].cursor if previous_pages else {}
        if isinstance(cursor, list):
            return self._fetch_articles(cursor)
        search = quote_phrase(phrase)
        if len(search) > _MAX_QUERY_LENGTH:
            raise InputError(f'"{phrase[:40]}..." is too long a term to search Wikipedia for.')
        offset = int(cursor.get("sroffset", 0))
        limit = min(self.page_size, _MAX_DEPTH - offset)
        request = {**_SEARCH_PARAMETERS, "srsearch": search, "srlimit": limit, **cursor}
        results, continuation = self._send_query(request)
        hits, total = results.search or [], results.searchinfo.totalhits
        if _is_wikitext(hits):
            titles = tuple(Document("", self._create_origin(hit.title)) for hit in hits)
            return Page(titles, total, [hit.pageid for hit in hits[:_MAX_ARTICLES]])
        snippet_count = tuple(
            create_snippet(html.unescape(_TAG.sub("", hit.snippet)), self._create_origin(hit.title))
            for hit in hits
        )
        has_next_page = continuation and int(continuation.get("sroffset", 0)) < _MAX_DEPTH
        return Page(
            snippet_count, total, continuation if has_next_page and not previous_pages else None
        )

    def _fetch_articles(self, pending_ids: list[int]) -> Page:
        page_ids = "|".join(map(str, pending_ids[:_ARTICLES_PER_REQUEST]))
        results, continuation = self._send_query({**_ARTICLE_PARAMETERS, "pageids": page_ids})
        documents, deferred = [], []
        for page in results.pages or ():
            if page.revisions:
                text = extract_wikitext_prose(
                    page.revisions[0].slots.get("main", {}).get("content", "")
                )
                documents.append(
                    Document(normalize_typography(text), self._create_origin(page.title))
                )
            elif continuation and not page.missing:  # The response hit its size limit.
                deferred.append(page.pageid)
        return Page(
            tuple(documents), None, [*deferred, *pending_ids[_ARTICLES_PER_REQUEST:]] or None
        )

    def _send_query(self, request: dict[str, Any]) -> tuple[_Results, dict[str, str | int] | None]:
        parameters = {**self.endpoint.parameters, **_COMMON_PARAMETERS, **request}
        response = self.client.send_request(
            _Response, _validate_response, _STATUS_HINTS, params=parameters
        )
        return response.query, response.continuation

    def _create_origin(self, title: str) -> Origin:
        url = urljoin(self.endpoint.url, f"index.php?title={quote(title.replace(' ', '_'))}")
        return Origin(f"{self.name}#{title}", title, url)


def _is_wikitext(hits: list[_Hit]) -> bool:
    """Return whether the snippets come from MediaWiki's built-in search, not CirrusSearch.

    Its snippet is a line of markup, and is empty if a link or a bold word is in the phrase.
    """
    return not any('class="searchmatch"' in hit.snippet for hit in hits) and any(
        not hit.snippet or hit.snippet.endswith("\n") for hit in hits
    )


def _derive_api_path(path: str) -> str:
    """Return the path of api.php, given the path of the site or of one of its pages.

    >>> [_derive_api_path(path) for path in ("/wiki/Main_Page", "/mw/index.php/Help", "/api.php")]
    ['/w/api.php', '/mw/api.php', '/api.php']
    """
    if "/index.php" in path:
        return path.partition("/index.php")[0] + "/api.php"
    if path.endswith("api.php"):
        return path
    return "/w/api.php" if path in ("", "/") or path.startswith("/wiki/") else path


def _validate_response(response: _Response) -> None:
    if response.error:
        error_type = (
            TransientError if response.error.code in _TRANSIENT_ERROR_CODES else PermanentError
        )
        raise error_type(f"{response.error.code} ({response.error.info[:200].rstrip('.')})")
    if response.query.search is None and response.query.pages is None:
        raise PermanentError(f"the response has no search results ({_STATUS_HINTS[404]})")
    # The main module's warnings are about parameters; a search that ran out of time warns too.
    if "search" in response.warnings or re.search("timed? ?out|partial", str(response.warnings)):
        raise TransientError("the wiki warned that its results are partial")
