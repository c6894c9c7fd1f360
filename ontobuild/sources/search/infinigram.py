"""Client for the infini-gram API: exact counts, and one passage per request."""

import math
import re
from bisect import bisect_right
from collections.abc import Sequence
from http import HTTPStatus
from itertools import accumulate
from typing import Any

from msgspec import Struct

from ontobuild.model.documents import Origin
from ontobuild.sources.search.client import PermanentError
from ontobuild.sources.search.service import Page, Service, create_snippet

_DEFAULT_INDEX = "v4_dclm-baseline_llama"
_CONTEXT_TOKENS = 100
"""Tokens around a match. Longer passages bring lists on other subjects, which mislead."""
_STATUS_HINTS = {
    400: "check the name after ?index= in `urls`",
    403: "the client is rate-limited",
    404: "`urls` must name an infini-gram API",
}
_OPERATOR = re.compile(r" (AND|OR)(?= )")
# Metadata is JSON in some corpora and a Python literal in others, nested in several ways.
_URL = re.compile(r"""["'](?:url|WARC-Target-URI)\\?["']:\s*\\?["'](https?://[^"'\\\s]+)""")


class _Response(Struct):
    error: str = ""
    segment_by_shard: list[tuple[int, int]] | None = None
    doc_ix: int = 0
    blocked: bool = False
    metadata: Any = ""
    spans: list[tuple[str, Any]] | None = None


class Infinigram(Service):
    """Phrases match in their exact case and punctuation. Counts are of occurrences."""

    name = "infinigram"
    public_url = "https://api.infini-gram.io/"
    page_size = 1
    case_sensitive = True
    has_titles = False

    @staticmethod
    def get_request_delay(response_seconds: float) -> float:
        """Limit the rate to two requests per second."""
        return max(0.0, 0.5 - response_seconds)

    def fetch_page(self, phrase: str, previous_pages: Sequence[Page]) -> Page:
        """Fetch the count and the rank ranges as the first page, then one passage per page."""
        if not previous_pages:
            words = _OPERATOR.sub(lambda match: match[0].lower(), phrase)
            segments = self._send_query("find", words).segment_by_shard or []
            total = sum(end - start for start, end in segments)
            return Page((), total, segments if total else None)
        segments, total = previous_pages[0].cursor, previous_pages[0].total or 0
        shard, rank = _locate_occurrence(
            segments, get_sample_position(len(previous_pages) - 1, total)
        )
        # With the phrase as the query, the text would come in pieces that lose their spaces.
        response = self._send_query(
            "get_doc_by_rank", "", s=shard, rank=rank, max_disp_len=_CONTEXT_TOKENS
        )
        text = "" if response.blocked else "".join(text for text, _ in response.spans or ())
        url = _URL.search(str(response.metadata))
        origin = Origin(f"{self.name}#{response.doc_ix}", url=url[1] if url else "")
        return Page((create_snippet(text, origin),), total, len(previous_pages) < total or None)

    def _send_query(self, query_type: str, query: str, **fields: int) -> _Response:
        def validate(response: _Response) -> None:
            if response.error:
                raise PermanentError(response.error[:200].rstrip("."))
            payload = response.segment_by_shard if query_type == "find" else response.spans
            if payload is None and not response.blocked:
                raise PermanentError(f"the response has no results ({_STATUS_HINTS[404]})")

        parameters = dict(self.endpoint.parameters)
        body = {
            "index": parameters.pop("index", _DEFAULT_INDEX),
            "query_type": query_type,
            "query": query,
        }
        return self.client.send_request(
            _Response,
            validate,
            _STATUS_HINTS,
            HTTPStatus.FORBIDDEN,
            params=parameters,
            json=body | fields,
        )


def get_sample_position(sample_index: int, total: int) -> int:
    """Return a position in range(total), such that every prefix of the sample is evenly spread.

    Occurrences are sorted by the text after them, so neighbours are alike.

    >>> [get_sample_position(number, 10) for number in range(10)]
    [5, 2, 9, 6, 3, 0, 7, 4, 1, 8]
    """
    step = round(total * (math.sqrt(5) - 1) / 2)
    while math.gcd(step, total) != 1:
        step += 1
    return (total // 2 + sample_index * step) % total


def _locate_occurrence(segments: Sequence[Sequence[int]], position: int) -> tuple[int, int]:
    """Return the shard and rank of `position` in the concatenated ranges of all shards."""
    ends = list(accumulate(end - start for start, end in segments))
    shard = bisect_right(ends, position)
    return shard, segments[shard][1] - (ends[shard] - position)
