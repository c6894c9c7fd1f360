"""The interface through which learning algorithms query a corpus or a search service."""

from collections.abc import Collection, Sequence
from typing import Protocol, runtime_checkable

from msgspec import Struct

from ontobuild.model.labels import list_generalizations, normalize_label
from ontobuild.model.mentions import Mention
from ontobuild.model.terminology import Abbreviation, CandidateTerm, Definition

MIN_SAMPLE_SIZE = 30
"""A corpus counts a query as answered once it returns this many mentions, or all that match."""


class Query(Struct, frozen=True):
    """A pattern with wildcards. Terms are keys (`normalize_label`); an empty field matches all.

    `Query("animal", ("lion",), "such as", literal=True)` is "animals such as lions and *".
    """

    parent: str = ""
    """Also matches a longer phrase with this head: "animal" matches "wild animals"."""
    terms: tuple[str, ...] = ()
    pattern: str = ""
    literal: bool = False
    """`terms` must start the list in this order, and "and" must follow the first."""

    def matches(self, mention: Mention) -> bool:
        """Return whether `mention` satisfies this query."""
        if self.pattern and mention.pattern != self.pattern:
            return False
        if self.parent and not any(
            phrase and self.parent in list_generalizations(normalize_label(phrase.label))
            for phrase in (mention.parent, mention.rival)
        ):
            return False
        keys = [normalize_label(term.label) for term in mention.terms]
        if not self.literal:
            return all(term in keys for term in self.terms)
        return (
            len(keys) > 1
            and tuple(keys[: len(self.terms)]) == self.terms
            and "and" in mention.sentence[mention.terms[0].end : mention.terms[1].start].split()
        )


class TitleHits(Struct, frozen=True):
    """The document titles that contain a term."""

    count: int
    nearest: str
    """The shortest such title, or "" if there is none."""


class Source(Protocol):
    """Text that can be searched by pattern. A failure raises; it is never an empty result."""

    def mentions(
        self,
        queries: Sequence[Query],
        *,
        request_budget: int | None = None,
        limit: int | None = None,
    ) -> list[Mention]:
        """Return the mentions that match any query, without duplicates, in a deterministic order.

        Args:
            queries: In descending priority. A source may stop early; `answered` then reports
                which queries it completed.
            request_budget: The maximum number of HTTP requests that a search service sends. It
                may also return non-matching mentions that its responses contain.
            limit: The maximum number of mentions that a corpus returns. It samples frequent
                queries evenly, and stops early rather than return fewer than `MIN_SAMPLE_SIZE`
                for a query.
        """

    def answered(self, query: Query) -> bool:
        """Return whether `mentions` has completed `query`, or could without a request."""

    def count(self, query: Query) -> int | None:
        """Return the number of matches, or None if the request budget is exhausted."""

    def titles(self, term: str) -> TitleHits | None:
        """Return the titles that contain `term`, or None if the source cannot search titles."""

    @property
    def requests_left(self) -> int | None:
        """The remaining request budget, or None for a local source."""


@runtime_checkable
class Terminology(Protocol):
    """The terms of a corpus. Keys are singular and normalized, and results are deterministic."""

    def get_candidates(self, limit: int) -> list[CandidateTerm]:
        """Return the `limit` candidate terms with the highest score, best first.

        A phrase that occurs only once, in running text, is not a candidate.
        """

    def get_candidates_by_key(self, keys: Collection[str]) -> dict[str, CandidateTerm]:
        """Return the candidate term of each of `keys` that occurs, even only once."""

    def get_candidates_by_head(self, head_nouns: Collection[str]) -> list[CandidateTerm]:
        """Return the multiword candidate terms whose head is one of `head_nouns`, best first."""

    def get_definitions(self, keys: Collection[str]) -> dict[str, list[Definition]]:
        """Return up to five definitions for each of `keys` that has any.

        Primary definitions come first, then those with a genus, then those early in a document.
        """

    def get_abbreviations(self) -> list[Abbreviation]:
        """Return each pair of short and long form once, most frequent first."""


class EmptyTerminology:
    """The `Terminology` of a search service, which cannot enumerate its text."""

    def get_candidates(self, limit: int) -> list[CandidateTerm]:
        """Return no candidates."""
        return []

    def get_candidates_by_key(self, keys: Collection[str]) -> dict[str, CandidateTerm]:
        """Return no candidates."""
        return {}

    def get_candidates_by_head(self, head_nouns: Collection[str]) -> list[CandidateTerm]:
        """Return no candidates."""
        return []

    def get_definitions(self, keys: Collection[str]) -> dict[str, list[Definition]]:
        """Return no definitions."""
        return {}

    def get_abbreviations(self) -> list[Abbreviation]:
        """Return no abbreviations."""
        return []


def get_terminology(source: Source) -> Terminology:
    """Return the terminology of the corpus in `source`, or an empty one if it has no corpus."""
    for member in getattr(source, "local_sources", [source]):
        if isinstance(member, Terminology):
            return member
    return EmptyTerminology()
