"""Start and stop the server, and open its page in a browser."""

import html
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from cheroot.wsgi import Server

from ontobuild.explorer.server.access_control import require_token, resolve_token
from ontobuild.explorer.server.app import MAX_REQUEST_BYTES, create_app
from ontobuild.explorer.server.query_runner import QueryRunner
from ontobuild.filesystem import expand_path
from ontobuild.interchange.iris import override_base_iri
from ontobuild.model.errors import InputError
from ontobuild.storage.project.persistence import ProjectPath, load


@contextmanager
def serve(
    project: ProjectPath,
    port: int = 0,
    query_timeout: float = 30,
    base_iri: str | None = None,
    token: str | None = None,
    *,
    open_browser: bool = False,
) -> Iterator[str]:
    """Serve `project` on loopback in a thread, and yield the page's URL. See `ontobuild.serve`."""
    path = expand_path(project).absolute()
    override_base_iri(load(path, evidence=False), base_iri)  # fails early on a bad project or IRI
    if not query_timeout > 0:
        raise InputError(f"`query_timeout` must be above 0 seconds, not {query_timeout}.")
    token = resolve_token(token)
    with ExitStack() as cleanup:
        query_runner = QueryRunner(path, query_timeout, base_iri)
        app = require_token(create_app(path, query_runner), token)
        server = Server(("127.0.0.1", port), app, request_queue_size=128)
        server.max_request_header_size = MAX_REQUEST_BYTES
        server.expiration_interval = 0.1  # also the interval at which it checks for shutdown
        try:
            server.prepare()
        except OSError as error:
            raise InputError(
                f"Port {port} is in use or not permitted. Set `port` to another, or to 0 for any."
            ) from error
        thread = threading.Thread(target=server.serve, daemon=True)
        thread.start()
        cleanup.callback(thread.join)
        cleanup.callback(server.stop)
        cleanup.callback(query_runner.close)
        url = f"http://127.0.0.1:{server.bind_addr[1]}/{token}/"
        if open_browser:
            _open_in_browser(url, Path(cleanup.enter_context(TemporaryDirectory())))
        yield url


def _open_in_browser(url: str, private_directory: Path) -> None:
    """Open `url` through a redirect file, since every user can read a browser's command line."""
    redirect = private_directory / "ontobuild.html"
    redirect.touch(mode=0o600)
    redirect.write_text(
        f'<!doctype html><meta http-equiv="refresh" content="0;url={html.escape(url)}">',
        encoding="utf-8",
    )
    # `webbrowser.open` blocks until some browsers exit.
    threading.Thread(target=webbrowser.open, args=[redirect.as_uri()], daemon=True).start()
