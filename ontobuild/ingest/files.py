"""A local or remote file of a corpus, and how to open it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING, cast

from msgspec import Struct

from ontobuild.ingest.diagnostics import UnavailableError
from ontobuild.ingest.urls import is_web_url

if TYPE_CHECKING:
    import requests

_TIMEOUT_SECONDS = (10, 60)


class InputFile(Struct, frozen=True):
    """One file of a corpus."""

    uri: str
    """An absolute path, or a URL without credentials or parameters. It identifies the file."""
    name: str
    """The file's name in evidence and messages. Never absolute."""
    size: int
    """Stored bytes; 0 if a server sends no length."""
    version: str
    """Changes when the file does."""
    url: str = ""
    """The URL of a remote file as the user gave it. It may contain credentials: never store it."""

    def __repr__(self) -> str:
        return f"InputFile({self.uri!r})"


@contextmanager
def open_input_file(file: InputFile) -> Iterator[IO[bytes]]:
    """Open the file's stored bytes, without decompressing them."""
    if not file.url:
        with Path(file.uri).open("rb", buffering=0) as local:
            yield local
    elif is_web_url(file.url):
        with start_download(file.url) as response:
            response.raw.decode_content = True
            yield cast(IO[bytes], response.raw)
    else:
        import fsspec

        with fsspec.open(file.url) as remote:
            yield remote


def start_download(url: str) -> requests.Response:
    """Send a streaming GET request. Errors omit the URL, which may contain credentials."""
    from importlib.metadata import version

    import requests

    agent = f"ontobuild/{version('ontobuild')}"
    try:
        response = requests.get(
            url, headers={"User-Agent": agent}, stream=True, timeout=_TIMEOUT_SECONDS
        )
    except (requests.RequestException, ValueError) as error:
        raise UnavailableError(
            f"the download failed ({type(error).__name__}). Check the URL and your connection."
        ) from None
    if not response.ok:
        response.close()
        raise UnavailableError(
            f"the server responded {response.status_code} {response.reason}. "
            "Check the URL, or download the file yourself."
        )
    return response
