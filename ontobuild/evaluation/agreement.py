"""Inter-annotator agreement, as in Tables 4 and 5 of Kozareva, Hovy and Riloff (2009)."""

from collections.abc import Mapping, Sequence
from statistics import fmean

from msgspec import Struct

type Labels = Mapping[str, frozenset[str]]
"""One annotator's classes for each term."""


class ClassAgreement(Struct, frozen=True):
    """The agreement on one class."""

    name: str
    counts: tuple[int, ...]
    """For each annotator, the number of terms assigned to the class."""
    exact: int
    """The number of terms to which every annotator assigned this class and no other."""
    partial: int
    """The number of other terms to which at least two annotators assigned it."""
    kappa: float | None
    """Fleiss' kappa of class membership; None if all ratings are equal."""


class Agreement(Struct, frozen=True):
    """The agreement on each class, over the terms that every annotator labelled."""

    annotators: tuple[str, ...]
    classes: tuple[ClassAgreement, ...]
    totals: ClassAgreement
    """The sums of the counts, and the mean of the classes' kappas."""
    terms: int
    skipped: int
    """The number of terms that some annotator left blank."""


def compute_fleiss_kappa(votes: Sequence[int], rater_count: int) -> float | None:
    """Return Fleiss' kappa of a binary rating, from each item's number of positive `votes`.

    >>> [compute_fleiss_kappa(votes, 2) for votes in ([2, 2, 0, 0], [1, 1], [0, 0])]
    [1.0, -1.0, None]
    """
    rating_count, positive_count = len(votes) * rater_count, sum(votes)
    if positive_count in (0, rating_count):
        return None
    disagreement_count = sum(count * (rater_count - count) for count in votes)
    expected = (rater_count - 1) * positive_count * (rating_count - positive_count)
    return 1 - disagreement_count * rating_count / expected


def compute_agreement(sheets: Mapping[str, Labels], classes: Mapping[str, str]) -> Agreement:
    """Compare the labels of two or more annotators. `classes` maps keys to display names."""
    terms = set().union(*sheets.values())
    ratings = [[labels.get(term, frozenset()) for labels in sheets.values()] for term in terms]
    complete = [item for item in ratings if all(item)]

    def compare_class(key: str) -> ClassAgreement:
        votes = [sum(key in labels for labels in item) for item in complete]
        exact = sum(all(labels == {key} for labels in item) for item in complete)
        counts = tuple(sum(key in item[i] for item in complete) for i in range(len(sheets)))
        partial = sum(count > 1 for count in votes) - exact
        kappa = compute_fleiss_kappa(votes, len(sheets))
        return ClassAgreement(classes[key], counts, exact, partial, kappa)

    rows = tuple(map(compare_class, classes))
    kappas = [row.kappa for row in rows if row.kappa is not None]
    totals = ClassAgreement(
        "Totals",
        tuple(map(sum, zip(*(row.counts for row in rows), strict=True))),
        sum(row.exact for row in rows),
        sum(row.partial for row in rows),
        fmean(kappas) if kappas else None,
    )
    return Agreement(tuple(sheets), rows, totals, len(complete), len(ratings) - len(complete))
