"""Service URLs, with credentials separated from the parts that may be stored or displayed."""

import ipaddress
from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, unquote, urlsplit

from ontobuild.model.errors import InputError


@dataclass(frozen=True)
class ServiceUrl:
    """A parsed URL. Only `base_url` and `path` may appear in messages or evidence."""

    base_url: str
    path: str
    host: str
    parameters: Mapping[str, str] = field(repr=False)
    credentials: tuple[bytes, bytes] | None = field(repr=False)

    @property
    def url(self) -> str:
        """The URL without credentials and query parameters."""
        return self.base_url + self.path

    @property
    def is_loopback(self) -> bool:
        """Whether the host is a loopback address."""
        try:
            return ipaddress.ip_address(self.host).is_loopback
        except ValueError:
            return self.host == "localhost"


def parse_service_url(url: str) -> ServiceUrl:
    """Parse an http or https URL, or raise InputError.

    >>> parse_service_url("https://ann:secret@wiki.example.org/w/api.php?token=1").url
    'https://wiki.example.org/w/api.php'
    """
    try:
        parts = urlsplit(url.strip())
        # An unescaped "/", "?" or "#" in a password ends the authority component early.
        credentials_intact = "@" not in parts.path + parts.query + parts.fragment
        is_valid = parts.scheme in ("http", "https") and parts.port != 0 and credentials_intact
    except ValueError:
        is_valid = False
    if not is_valid or not parts.hostname:
        raise InputError(
            "`urls` needs an absolute http or https URL, such as http://localhost:8888."
            " Percent-encode any of / ? # @ in a password or a parameter."
        )
    user, password = (unquote(part or "").encode() for part in (parts.username, parts.password))
    return ServiceUrl(
        f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}",
        parts.path,
        parts.hostname,
        dict(parse_qsl(parts.query)),
        (user, password) if user or password else None,
    )
