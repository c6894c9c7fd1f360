"""The base class of search services."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

from msgspec import Struct

from ontobuild.ingest.typography import normalize_typography
from ontobuild.model.documents import Document, Origin
from ontobuild.sources.search.client import Client
from ontobuild.sources.search.service_url import ServiceUrl

_WORD = re.compile(r"\w+(?:['’.&-]\w+)*")


class Page(Struct, frozen=True):
    """The result of one request."""

    documents: tuple[Document, ...]
    total: int | None
    """On a first page, the hits for the whole phrase, where the service counts them."""
    cursor: Any = None
    """The service's continuation token; None on the last page."""
    partial: bool = False
    """Some backend failed, so hits may be missing."""


class Service(ABC):
    """An adapter from an exact phrase to pages of snippets."""

    name: ClassVar[str]
    public_url: ClassVar[str | None] = None
    page_size: ClassVar[int]
    """The approximate number of snippets in a full page."""
    case_sensitive: ClassVar[bool] = False
    has_counts: ClassVar[bool] = True
    has_titles: ClassVar[bool] = True
    forwards_requests: ClassVar[bool] = False
    """The server queries other hosts, so it is rate-limited even on loopback."""

    def __init__(self, endpoint: ServiceUrl, contact: str | None) -> None:
        self.endpoint = endpoint
        is_local = endpoint.is_loopback and not self.forwards_requests
        self.client = Client(endpoint, contact, None if is_local else self.get_request_delay)

    @abstractmethod
    def fetch_page(self, phrase: str, previous_pages: Sequence[Page]) -> Page:
        """Fetch the page after `previous_pages` with one request, or raise ServiceError."""

    @staticmethod
    @abstractmethod
    def get_request_delay(response_seconds: float) -> float:
        """Return the seconds to wait after a request that took `response_seconds`."""


def quote_phrase(phrase: str) -> str:
    """Return the words of `phrase` in double quotes, without search operators.

    >>> quote_phrase('!cats, "such as" :li*on~2')
    '"cats such as li on 2"'
    """
    return f'"{" ".join(_WORD.findall(phrase))}"'


def create_snippet(text: str, origin: Origin) -> Document:
    """Return a document that may be truncated at both ends."""
    return Document(normalize_typography(text).strip(), origin, clipped=True)
