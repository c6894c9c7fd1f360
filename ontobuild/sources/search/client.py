"""An HTTP client with a User-Agent, rate limiting, a response size limit and retries."""

import logging
import re
import time
from collections.abc import Callable, Mapping
from http import HTTPStatus
from importlib.metadata import version
from typing import Any
from urllib.parse import quote

import msgspec
import requests
import tenacity
import urllib3

from ontobuild.model.errors import InputError, LimitError, ServiceError
from ontobuild.sources.search.service_url import ServiceUrl

MAX_ATTEMPTS = 5
TIMEOUT = 10.0, 60.0
"""Connect and read timeouts in seconds. Wikimedia's gateway times out after 53."""
MAX_RETRY_AFTER = 600
MAX_RESPONSE_BYTES = 32 * 2**20
INITIAL_BACKOFF = 5.0
"""Seconds, doubled per attempt. The total exceeds infini-gram's one-minute block."""
LOOPBACK_BACKOFF = 0.25

_CONTACT = re.compile(
    r"(?<![^\s<(;,])(?:https?://[\w-]+(?:\.[\w-]+)+(?::\d+)?(?:/[^\s<>();,]*)?"
    r"|(?:mailto:)?[\w.%+'-]+@[\w-]+(?:\.[\w-]+)+)(?![^\s>);,])"
)
_log = logging.getLogger(__name__)


class PermanentError(Exception):
    """A failure that a retry cannot fix."""


class TransientError(Exception):
    """A failure that a retry may fix."""


class RetriesExhaustedError(ServiceError):
    """A transient failure persisted through every attempt."""


class Client:
    """Sends one request at a time.

    `get_request_delay` maps a response time to the delay before the next request, in seconds.
    None disables rate limiting and shortens the backoff.
    """

    def __init__(
        self,
        endpoint: ServiceUrl,
        contact: str | None,
        get_request_delay: Callable[[float], float] | None,
    ) -> None:
        self._endpoint = endpoint
        self._get_request_delay = get_request_delay or (lambda _: 0.0)
        self._backoff = tenacity.wait_exponential(
            INITIAL_BACKOFF if get_request_delay else LOOPBACK_BACKOFF
        )
        self._next_request_time = 0.0
        self._retry_after = 0.0
        self._has_connected = False
        self._session = requests.Session()
        self._session.auth = endpoint.credentials  # type: ignore[assignment]  # bytes keep it UTF-8
        self._session.trust_env = not endpoint.is_loopback  # A proxy would leak the terms.
        self._session.headers["User-Agent"] = _build_user_agent(contact)

    def close(self) -> None:
        """Close the connection pool."""
        self._session.close()

    def send_request[ResponseT](
        self,
        response_type: type[ResponseT],
        validate: Callable[[ResponseT], None],
        status_hints: Mapping[int, str],
        throttling_status: int = HTTPStatus.TOO_MANY_REQUESTS,
        **request: Any,
    ) -> ResponseT:
        """Send `params` by GET or `json` by POST, with retries, and decode the response.

        Args:
            response_type: The type to decode the JSON body as.
            validate: Raises TransientError or PermanentError for an error in a 200 response.
            status_hints: Advice to append to the error message, by HTTP status.
            throttling_status: An additional HTTP status to retry.
            **request: Passed to `requests`.

        Raises:
            RetriesExhaustedError: A transient failure persisted.
            ServiceError: The failure is permanent.
        """

        def send_once() -> ResponseT:
            status, body = self._send_http_request(request)
            if status != HTTPStatus.OK:
                is_transient = status in (408, 429, throttling_status) or status >= 500
                reason = f"HTTP {status}" + (
                    f" ({status_hints[status]})" if status in status_hints else ""
                )
                raise TransientError(reason) if is_transient else PermanentError(reason)
            response = _decode_response(body, response_type, status_hints)
            validate(response)
            return response

        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(TransientError),
            wait=lambda state: max(self._retry_after, self._backoff(state)),
            stop=tenacity.stop_after_attempt(MAX_ATTEMPTS)
            | (lambda _: self._retry_after > MAX_RETRY_AFTER),  # type: ignore[operator]
            sleep=time.sleep,
            before_sleep=self._log_retry,
            reraise=True,
        )
        try:
            return retrying(send_once)
        except PermanentError as error:
            raise ServiceError(f"The search at {self._endpoint.url} failed: {error}.") from None
        except TransientError as error:
            when = f"in {self._retry_after:.0f} s" if self._retry_after else "later"
            raise RetriesExhaustedError(
                f"The search at {self._endpoint.url} failed: {error}. Try again {when}."
            ) from None

    def _send_http_request(self, request: dict[str, Any]) -> tuple[int, bytes]:
        time.sleep(max(0.0, self._next_request_time - time.monotonic()))
        started, self._retry_after = time.monotonic(), 0.0
        method = "POST" if "json" in request else "GET"
        try:
            with self._session.request(
                method, self._endpoint.url, timeout=TIMEOUT, stream=True, **request
            ) as response:
                self._has_connected = True
                self._retry_after = _parse_retry_after(response.headers.get("Retry-After", "0"))
                body = response.raw.read(MAX_RESPONSE_BYTES + 1, decode_content=True)
        except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
            raise self._classify_error(error) from None
        finally:
            finished = time.monotonic()
            self._next_request_time = finished + self._get_request_delay(finished - started)
        if len(body) > MAX_RESPONSE_BYTES:
            raise LimitError(
                f"{self._endpoint.url} sent a response of over {MAX_RESPONSE_BYTES >> 20} MB,"
                " the limit. Check that `urls` names a search service."
            )
        return response.status_code, body

    def _classify_error(self, error: Exception) -> Exception:
        # The libraries' own messages hold the whole URL, whose parameters may be secret.
        if isinstance(error, requests.exceptions.SSLError):
            return PermanentError("its certificate or TLS configuration is not trusted")
        if isinstance(error, requests.TooManyRedirects | ValueError):
            return PermanentError("the URL is malformed or has a redirect loop")
        if not self._has_connected and isinstance(error.args[0], urllib3.exceptions.MaxRetryError):
            return PermanentError("no connection could be made. Check the URL and the network")
        if isinstance(error, requests.Timeout | urllib3.exceptions.TimeoutError):
            return TransientError("it timed out")
        return TransientError("the connection was interrupted")

    def _log_retry(self, state: tenacity.RetryCallState) -> None:
        reason = state.outcome and state.outcome.exception()
        _log.info(
            "%s: %s; trying again in %.3g s.", self._endpoint.url, reason, state.upcoming_sleep
        )


def _decode_response[ResponseT](
    body: bytes, response_type: type[ResponseT], status_hints: Mapping[int, str]
) -> ResponseT:
    try:
        return msgspec.json.decode(body, type=response_type)
    except msgspec.ValidationError:
        hint = status_hints.get(HTTPStatus.NOT_FOUND, "check `urls`")
        raise PermanentError(f"the response is not in this service's format ({hint})") from None
    except msgspec.DecodeError, UnicodeDecodeError:
        raise TransientError("the response is truncated or is not JSON") from None


def _parse_retry_after(retry_after: str) -> float:
    try:
        return urllib3.Retry().parse_retry_after(retry_after)
    except urllib3.exceptions.InvalidHeader:
        return 0.0


def _build_user_agent(contact: str | None) -> str:
    operator = ""
    if contact and contact.strip():
        # Wikimedia limits a client to 10 requests a minute unless it recognises the contact.
        match = _CONTACT.search(contact)
        if match is None:
            raise InputError(
                "`contact` (or ONTOBUILD_CONTACT) must contain an e-mail address or an http(s) "
                "URL without credentials, such as you@example.org."
            )
        operator = f" ({quote(match[0], safe="@:/?=&%+#'")})"
    return f"ontobuild/{version('ontobuild')}{operator} requests/{requests.__version__}"
