"""URLs, record ids and titles in the form that may be shown, stored and exported.

Nothing here tries to recognise a secret. Each function keeps only what is known to be public.
"""

import re
from urllib.parse import quote

_MAX_URL_LENGTH = 2000
# The second branch is a password with an unescaped "/", "?" or "#"; digits there are a port.
_USER_INFO = re.compile(r"(?<=://)(?:[^/?#]*|[^/?#:\[]*:(?![:\d]\d*(?:[/?#]|$)|:)[^@]*)@")
_PATH_PARAMETERS = re.compile(r"(?:;|%3[bB](?=\w+%3[dD])|&(?=\w+=))[^/]*")
_PAGE_SELECTOR = re.compile(r"(?:curid|oldid|page_?id|pmid|id|p|page)=\d{1,10}|title=[^&;]+")
_ANCHOR = re.compile(r"[\w.:()%-]+")
_PLAIN_ID = re.compile(r"\w[\w .,:()+#-]*+(?:(?<=\w)/\w[\w .,:()+#-]*+)*+")
_LOCATION = re.compile(r"~?/\S+/|[A-Za-z]:[\\/]|\\\\|\w+://")


def is_web_url(url: str) -> bool:
    """Return whether `url` has the scheme http or https."""
    return url.lower().startswith(("http://", "https://"))


def redact_url(url: str) -> str:
    """Return the scheme, host and path of `url`, without credentials or any parameter.

    >>> redact_url("https://ann:hunter2@example.org/a;jsessionid=1/b?hmac=xyz#key=2")
    'https://example.org/a/b'
    """
    url = url[:_MAX_URL_LENGTH]
    if "@" in url:
        url = _USER_INFO.sub("", url)
    return _PATH_PARAMETERS.sub("", url.partition("?")[0].partition("#")[0])


def redact_page_url(url: str, document: str = "") -> str:
    """Redact a URL that a record, web archive or page gives for itself; "" unless it is http(s).

    An anchor and the usual page selectors (a numeric `id`, a wiki's `curid`) are kept. Another
    parameter may be what selects the page, so `document` then becomes the anchor.

    >>> redact_page_url("https://example.org/wiki?curid=12")
    'https://example.org/wiki?curid=12'
    >>> redact_page_url("https://example.org/view?ticket=xyz", "pages.jsonl#7")
    'https://example.org/view#pages.jsonl:7'
    """
    url = url.strip().strip("<>")[:_MAX_URL_LENGTH]
    if not is_web_url(url):
        return ""
    rest, _, anchor = (_USER_INFO.sub("", url) if "@" in url else url).partition("#")
    parameters = [pair for pair in rest.partition("?")[2].split("&") if pair]
    selectors = [pair for pair in parameters if _PAGE_SELECTOR.fullmatch(pair)]
    if parameters and not selectors:
        anchor = quote(document.replace("#", ":"), safe="/:", errors="replace")
    elif not _ANCHOR.fullmatch(anchor):
        anchor = ""
    query = "?" + "&".join(selectors) if selectors else ""
    return redact_url(rest) + query + (f"#{anchor}" if anchor else "")


def redact_record_id(record_id: object, number: int) -> str:
    """Return `record_id` if it is a plain identifier or relative path, else the record's `number`.

    >>> redact_record_id("faq:2024/17", 3), redact_record_id("/srv/hr/a.txt", 3)
    ('faq:2024/17', '3')
    """
    text = "" if record_id is None else str(record_id)[:200]
    return text if _PLAIN_ID.fullmatch(text) else str(number)


def redact_title(title: str) -> str:
    """Return "" for a metadata title that is an absolute path or a URL, as converters write."""
    return "" if _LOCATION.match(title) else title


def build_article_url(site: str, title: str) -> str:
    """Return the URL of a wiki's page.

    >>> build_article_url("https://en.wikipedia.org/wiki/", "Jaguar (car)")
    'https://en.wikipedia.org/wiki/Jaguar_(car)'
    """
    return site + quote(title.replace(" ", "_"), safe="/:(),!", errors="replace")
