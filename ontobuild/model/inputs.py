"""The sources of text for a build, and their limits."""

from msgspec import Struct

MAX_TERMS = 20_000
"""The default number of terms that a build keeps, which bounds its time and memory."""


class Corpus(Struct, frozen=True):
    """Files, directories, globs and URLs to read, and how to read them."""

    paths: tuple[str, ...]
    text_field: str | None = None
    """The column or field that contains the text, if it cannot be detected."""
    jobs: int | None = None
    """The number of indexing processes; all cores by default."""
    scheduler: str | None = None
    """The URL of a Dask scheduler whose workers index it instead."""


class Search(Struct, frozen=True):
    """Live search services to query."""

    services: tuple[str, ...]
    """Any of "wikipedia", "infinigram" and "searxng"."""
    urls: tuple[str, ...] = ()
    """URLs to use instead of the services' public ones."""
    contact: str | None = None
    """The operator's e-mail address or URL, sent in the User-Agent."""
    max_queries: int = 300
