"""Create search sources from a `Search` configuration."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from ontobuild.filesystem import get_cache_directory
from ontobuild.model.errors import InputError
from ontobuild.model.inputs import Search
from ontobuild.model.progress import Progress
from ontobuild.sources.protocol import Source
from ontobuild.sources.search.infinigram import Infinigram
from ontobuild.sources.search.response_cache import RequestCounter, ResponseCache
from ontobuild.sources.search.search_source import SearchSource
from ontobuild.sources.search.searxng import Searxng
from ontobuild.sources.search.service import Service
from ontobuild.sources.search.service_url import parse_service_url
from ontobuild.sources.search.wikipedia import Wikipedia

_SERVICES: dict[str, type[Service]] = {cls.name: cls for cls in (Wikipedia, Infinigram, Searxng)}


@contextmanager
def open_search_sources(search: Search, progress: Progress) -> Iterator[list[Source]]:
    """Yield one source per service. They share one request budget and the response cache."""
    counter = RequestCounter(search.max_queries, progress)
    cache_directory = get_cache_directory() / "search"
    services = create_services(search)
    with ExitStack() as stack:
        for service in services:
            stack.callback(service.client.close)
        yield [SearchSource(ResponseCache(each, cache_directory, counter)) for each in services]


def create_services(search: Search) -> list[Service]:
    """Validate `search` and create its services, without sending a request.

    Raises:
        InputError: A service name, URL, contact or `max_queries` is invalid.
    """
    names = list(dict.fromkeys(name.lower() for name in search.services))
    if unknown := [name for name in names if name not in _SERVICES]:
        raise InputError(f'There is no service "{unknown[0]}". Choose from {", ".join(_SERVICES)}.')
    if search.max_queries < 1:
        raise InputError(f"`max_queries` must be at least 1, not {search.max_queries}.")
    urls = _map_urls_to_services(search.urls, names)
    services = []
    for name in names:
        url = urls.get(name, _SERVICES[name].public_url)
        if url is None:
            raise InputError(f"{name} has no public URL. Give your server's URL with `urls`.")
        services.append(_SERVICES[name](parse_service_url(url), search.contact))
    return services


def _map_urls_to_services(urls: tuple[str, ...], names: list[str]) -> dict[str, str]:
    """Refuse an ambiguous URL, since a wrong guess would send terms to a public host."""
    url_by_name: dict[str, str] = {}
    for entry in urls:
        name, _, url = entry.partition("=")
        if (name := name.lower()) not in _SERVICES:
            if len(names) != 1:
                raise InputError("With several services, write each of `urls` as SERVICE=URL.")
            name, url = names[0], entry
        if name not in names:
            raise InputError(f"`urls` names {name}, so add it with `search`.")
        if name in url_by_name:
            raise InputError(f"`urls` gives two URLs for {name}. Give one.")
        url_by_name[name] = url
    return url_by_name
