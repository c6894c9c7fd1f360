"""Termness: how likely a word sequence is to denote a concept."""

import math
import re
from collections.abc import Sequence
from statistics import fmean

from msgspec import Struct
from msgspec.structs import replace

from ontobuild.sources.protocol import Query, Source, TitleHits

THRESHOLD = 0.5

# A site name or disambiguator: "Robbery - Wikipedia", "Mercury (planet)".
_TITLE_SUFFIX = re.compile(r" [-–—|] .*| \(.*")


class Termness(Struct, frozen=True):
    """A score in [0, 1] and its four signals. A signal that the source cannot provide is None."""

    score: float | None
    nearest_title: str | None
    title_match: float | None
    """The length of the shorter of the term and its nearest title, over that of the longer."""
    titles: int | None
    """The number of titles that contain the term."""
    as_subject: int | None
    """Hits for "term is a *"."""
    as_predicate: int | None
    """Hits for "* is a term"."""
    widened: bool = False
    """Both counts are over all patterns, since "is a" had no hits."""


def compute_termness(
    term: str, as_subject: int | None, as_predicate: int | None, titles: TitleHits | None
) -> Termness:
    """Average the available signals with weights: title match 0.5, balance 0.4, title count 0.1.

    >>> round(compute_termness("bread", 20, 20, TitleHits(5, "Bread")).score, 2)
    0.96
    >>> compute_termness("bread baked", 0, 0, TitleHits(0, "")).score
    0.0
    """
    weighted: list[tuple[float, float]] = []
    nearest = match = None
    if titles is not None:
        nearest = _TITLE_SUFFIX.sub("", titles.nearest)
        match = min(len(term), len(nearest)) / max(len(term), len(nearest), 1)
        importance = math.log1p(titles.count)
        weighted += [(match**2, 0.5), (importance / (1 + importance), 0.1)]
    if as_subject is not None and as_predicate is not None:
        weighted.append((_compute_balance(math.log1p(as_predicate), math.log1p(as_subject)), 0.4))
    score = fmean(*zip(*weighted, strict=True)) if weighted else None
    return Termness(
        score, nearest, match, titles.count if titles else None, as_subject, as_predicate
    )


def _compute_balance(log_as_predicate: float, log_as_subject: float) -> float:
    """Return the ratio of the smaller log count to the larger, or 1 for a leaf concept."""
    if not log_as_predicate:
        return 1.0 if log_as_subject else 0.0
    # The floor keeps a category that a small corpus does not define above words it never uses.
    return max(min(log_as_predicate, log_as_subject) / max(log_as_predicate, log_as_subject), 0.25)


def measure_termness(source: Source, term: str) -> Termness:
    """Query the signals of a key. A corpus with no "is a" hits falls back to all patterns."""

    def count_hits(pattern: str) -> tuple[int | None, int | None]:
        subject, predicate = Query("", (term,), pattern), Query(term, (), pattern)
        return source.count(subject), source.count(predicate)

    counts = count_hits("is a")
    widened = counts == (0, 0) and source.requests_left is None
    measured = compute_termness(term, *(count_hits("") if widened else counts), source.titles(term))
    return replace(measured, widened=widened)


def classify_terms(scores: Sequence[float], ends_with_noun: Sequence[bool]) -> list[bool]:
    """Accept scores above `THRESHOLD`, and nouns with a positive score of at least the mean.

    >>> classify_terms([0.9, 0.45, 0.45, 0.1, 0.0], [False, True, False, True, True])
    [True, True, False, False, False]
    """
    average = fmean(scores) if scores else 0
    return [
        score > THRESHOLD or (noun and score > 0 and round(score - average, 9) >= 0)
        for score, noun in zip(scores, ends_with_noun, strict=True)
    ]
