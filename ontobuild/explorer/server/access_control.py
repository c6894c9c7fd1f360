"""Deny access to other local users, and to other sites' pages in the same browser."""

import re
import secrets
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Flask, Response, abort, request

from ontobuild.model.errors import InputError

_SECURITY_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
_MISSING_TOKEN = "The access token is missing or wrong. Use the URL that `ontobuild serve` printed."


def resolve_token(token: str | None) -> str:
    """Return `token`, or a random 192-bit token if it is None.

    Raises:
        InputError: `token` is not usable as a URL path segment.
    """
    if token is None:
        return secrets.token_hex(24)
    if not re.fullmatch(r"[A-Za-z0-9_-]+", token):
        raise InputError('`token` must consist of ASCII letters, digits, "-" and "_".')
    return token


def require_token(app: WSGIApplication, token: str) -> WSGIApplication:
    """Mount `app` at /`token`/, and respond to any other path with HTTP 403.

    The token is in the path, not in a cookie: a browser sends a host's cookies to all of its
    ports, including other users' servers. It moves to SCRIPT_NAME, which Flask does not log.
    """

    def dispatch_request(environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        segment, slash, path = environ["PATH_INFO"].removeprefix("/").partition("/")
        if not secrets.compare_digest(segment.encode(), token.encode()):
            denial = Response(_MISSING_TOKEN, 403, _SECURITY_HEADERS, mimetype="text/plain")
            return denial(environ, start)
        return app(environ | {"SCRIPT_NAME": f"/{token}", "PATH_INFO": slash + path}, start)

    return dispatch_request


def restrict_to_same_origin(app: Flask) -> None:
    """Make `app` respond only to its own page, and to clients that are not browsers."""
    # With DNS rebinding, a site's requests reach 127.0.0.1 but still name that site as the host.
    app.config["TRUSTED_HOSTS"] = ["127.0.0.1", "localhost"]
    app.before_request(_reject_cross_origin_request)
    app.after_request(_add_security_headers)


def _reject_cross_origin_request() -> None:
    if request.endpoint == "page":  # it holds no data, so a link from anywhere may open it
        return
    own_origin = request.host_url.rstrip("/")
    origin = request.headers.get("Origin", own_origin)
    fetch_site = request.headers.get("Sec-Fetch-Site", "none")
    if origin != own_origin or fetch_site not in ("none", "same-origin"):
        abort(403, "Cross-origin requests are not allowed.")


def _add_security_headers(response: Response) -> Response:
    response.headers.update(_SECURITY_HEADERS)
    return response
