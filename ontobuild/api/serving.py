"""Serve a project's explorer page and SPARQL endpoint."""

from contextlib import AbstractContextManager

from ontobuild.explorer.server import serving
from ontobuild.storage.project.persistence import ProjectPath


def serve(
    project: ProjectPath,
    *,
    port: int = 0,
    query_timeout: float = 30,
    base_iri: str | None = None,
    token: str | None = None,
    open_browser: bool = False,
) -> AbstractContextManager[str]:
    """Serve the explorer on 127.0.0.1 while the `with` block runs.

    Args:
        project: The path of the project file.
        port: The TCP port. 0 selects a free one.
        query_timeout: The number of seconds after which a SPARQL query is stopped.
        base_iri: The namespace of the terms' IRIs. By default, the project's.
        token: The secret first segment of every URL path: letters, digits, `-` and `_`.
            By default, a random one.
        open_browser: Open the page in the default browser.

    Returns:
        A context manager that yields the page's URL, which contains the token. The SPARQL
        endpoint is that URL followed by `sparql`.

    Raises:
        InputError: An argument is invalid, or the port is unavailable.
        ProjectError: The project cannot be read.
    """
    return serving.serve(project, port, query_timeout, base_iri, token, open_browser=open_browser)
