"""Afonin's pipeline: candidate generation, termness filtering and validity scoring."""

from msgspec import Struct

from ontobuild.learning.afonin.candidates import (
    count_candidates,
    find_qualifiers,
    get_preceding_words,
    is_noun,
)
from ontobuild.learning.afonin.termness import Termness, classify_terms, measure_termness
from ontobuild.learning.afonin.validity import Validity, measure_validity
from ontobuild.learning.budgets import RequestBudget
from ontobuild.model.errors import NothingLearnedError
from ontobuild.model.labels import get_head_noun, normalize_label
from ontobuild.model.mentions import Mention, PatternKind
from ontobuild.model.progress import Progress, ignore_progress
from ontobuild.sources.protocol import Query, Source


class Hypernym(Struct, frozen=True):
    """A candidate that passed the termness filter, with both scores."""

    hypernym: str
    validity: Validity
    termness: Termness
    sentences: int
    """The number of sentences that contributed it as a candidate."""


class Hypernyms(Struct, frozen=True):
    """The scored hypernyms of one term."""

    term: str
    hypernyms: tuple[Hypernym, ...]
    """In descending order of validity."""
    qualifiers: tuple[str, ...]
    """Words whose definitions were excluded, such as "hotel" for "Hotel in Paris is a"."""
    candidates: int
    untested: int
    """The number of candidates left unscored when the request budget ran out."""


def learn_hypernyms(source: Source, term: str, progress: Progress = ignore_progress) -> Hypernyms:
    """Find and score the hypernyms of the singular label `term`.

    Raises:
        NothingLearnedError: No statement gives `term` a parent.
    """
    key = normalize_label(term)
    mentions, excluded = _fetch_statements(source, key)
    sentence_counts = count_candidates(mentions, key)
    if not sentence_counts:
        raise NothingLearnedError(
            f'No sentence says what "{term}" is, as in "{term} is a ..." or "... such as {term}". '
            "Check its spelling, or add more text."
        )
    termness_by_candidate: dict[str, Termness] = {}
    budget = RequestBudget(source, 1 / 3)
    for candidate in sentence_counts:
        if budget.remaining == 0:
            break
        if (measured := measure_termness(source, candidate)).score is not None:
            termness_by_candidate[candidate] = measured
        progress("Termness", len(termness_by_candidate), len(sentence_counts))
    scores = [measured.score or 0.0 for measured in termness_by_candidate.values()]
    is_term = classify_terms(
        scores, [is_noun(get_head_noun(candidate)) for candidate in termness_by_candidate]
    )
    terms = [
        candidate
        for candidate, passed in zip(termness_by_candidate, is_term, strict=True)
        if passed
    ]
    labels = {normalize_label(mention.parent.label): mention.parent.label for mention in mentions}
    found: list[Hypernym] = []
    for parent in terms:
        validity = measure_validity(source, key, parent)
        found.append(
            Hypernym(
                labels.get(parent, parent),
                validity,
                termness_by_candidate[parent],
                sentence_counts[parent],
            )
        )
        progress("Validity", len(found), len(terms))
    found.sort(key=lambda entry: -(entry.validity.score or 0.0))
    untested = len(sentence_counts) - len(termness_by_candidate)
    return Hypernyms(term, tuple(found), tuple(sorted(excluded)), len(sentence_counts), untested)


def _fetch_statements(source: Source, term: str) -> tuple[list[Mention], set[str]]:
    """Return one mention per sentence and parent of `term`, and the excluded qualifiers."""
    definition_query, term_query = Query("", (term,), "is a"), Query("", (term,))
    found = source.mentions(
        [definition_query, term_query], request_budget=RequestBudget(source, 1 / 10).remaining
    )
    distinct_mentions = {
        (mention.sentence, mention.parent.label): mention
        for mention in found
        if term_query.matches(mention) and mention.kind != PatternKind.SYNONYM
    }.values()
    excluded = find_qualifiers(
        [mention for mention in distinct_mentions if definition_query.matches(mention)], term
    )
    return [
        mention
        for mention in distinct_mentions
        if not (definition_query.matches(mention) and excluded & get_preceding_words(mention, term))
    ], excluded
