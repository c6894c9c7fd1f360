"""Per-step budgets for search requests and for mentions held in memory."""

from ontobuild.sources.protocol import Source


class RequestBudget:
    """A fraction of a source's remaining requests. The rest is reserved for later steps."""

    def __init__(self, source: Source, fraction: float) -> None:
        self._source = source
        self._reserved = int((source.requests_left or 0) * (1 - fraction))

    @property
    def remaining(self) -> int | None:
        """The number of requests that the step may still send; None for a local source."""
        requests_left = self._source.requests_left
        return None if requests_left is None else max(requests_left - self._reserved, 0)


class MentionBudget:
    """A cap on the mentions read. Each step may use `step_fraction` of the remainder."""

    def __init__(self, max_mentions: int, step_fraction: float = 1.0) -> None:
        self._remaining, self._step_fraction = max_mentions, step_fraction
        self.sampled = False
        """Whether any step reached its limit, and so read only a sample."""

    @property
    def limit(self) -> int:
        """The maximum number of mentions for the next step."""
        return max(int(self._remaining * self._step_fraction), 1)

    def record_usage(self, returned_count: int, new_count: int) -> None:
        """Record one step. Only mentions that were not in memory already use up the budget."""
        self.sampled |= returned_count >= self.limit
        self._remaining -= new_count
