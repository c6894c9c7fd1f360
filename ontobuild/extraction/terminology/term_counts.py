"""Additive statistics of candidate terms, and their merging into `CandidateTerm` records."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from enum import IntEnum
from functools import lru_cache
from operator import add

from msgspec import Struct

from ontobuild.extraction.inflection import SINGULAR_HOMOGRAPHS
from ontobuild.extraction.lexicon import get_lexicon
from ontobuild.extraction.structure.topics import singularize_term
from ontobuild.extraction.word_classes import (
    EMPTY_NOUNS,
    PREPOSITIONS,
    TRANSITIVE_VERBS,
    VERBAL_PARTICIPLES,
)
from ontobuild.model.documents import Origin
from ontobuild.model.labels import get_head_noun, list_generalizations, normalize_label
from ontobuild.model.terminology import CandidateTerm, TermContext

MAX_CONTEXTS = 3
_OWN_CASE_VOTES = 4
"""The weight of a mid-sentence spelling, against 1 for one that is capitalized by position."""


class Location(IntEnum):
    """Where a term occurs, from the most to the least informative."""

    TITLE = 0
    DEFINITION = 1
    HEADING = 2
    MARKED = 3
    TEXT = 4
    HEAD = 5


_HEAD = Location.HEAD.value
_LABEL_LOCATIONS = frozenset({Location.TITLE.value, Location.HEADING.value})
_DOCUMENT_SCORES = (40, 24, 16, 8, 4, 1)
"""By `Location`: the score for each document in which a term occurs there."""
_MAX_REPETITION_SCORE = 4
"""Repetitions in running text score 1 each, up to this number per document."""
MIN_SCORE = _DOCUMENT_SCORES[Location.TEXT] + 1
"""A phrase of running text must occur twice; a marked or more prominent one, once."""

_NON_MODIFIERS = VERBAL_PARTICIPLES | TRANSITIVE_VERBS | PREPOSITIONS | {"and", "or", "of", "the"}
_NUMBERED_NOUN = re.compile(r"(?i:\b(?:type|stage|class|group|grade|factor|phase|version))$")
_TRAILING_NUMBER = re.compile(r" \d[\d.,/–-]*+(?:st|nd|rd|th|s)?$")
_NOT_A_TERM = re.compile(r"'(?:ll|re|ve|[dtm])\b|\w\.\w++[./]|/\w++/")
"""A contraction, a host name or a path."""
_TRAILING_CODE = re.compile(r"(?: type)? (?:\d\w{0,3}|[A-Z]\d*+|[IVX]++[A-Za-z]?)$")


class Passage(Struct, frozen=True, array_like=True, gc=False):
    """A sentence, heading or title that serves as a context."""

    text: str
    offset: int
    origin: Origin


type Occurrence = tuple[int, int, int, int, int, int]
"""Location, document offset, document index, passage identifier, and the range in the passage."""


class TermCounts(Struct, array_like=True, gc=False):
    """The statistics of one term in a batch of documents. Sums over batches are exact."""

    key: str
    """The normalized label with a singular head noun, even if it is a name."""
    score: int
    document_count: int
    location_counts: list[int]
    name_count: int
    plural_count: int
    spellings: dict[str, int]
    """The votes for each surface form."""
    contexts: list[Occurrence]


class _Form(Struct, frozen=True, gc=False):
    key: str
    surface: str
    is_capitalized: bool
    is_identifier: bool
    """It has inner capitals, so it is a name even at the start of a sentence."""
    is_plural: bool


class TermCounter:
    """Accumulates the occurrences of terms in a batch of documents."""

    def __init__(self) -> None:
        self.passages: list[Passage] = []
        """Indexed by the passage identifier of an `Occurrence`."""
        self.occurrences: dict[str, list[Occurrence]] = defaultdict(list)
        """By surface form, for those whose capitalization is their own."""
        self.recased_occurrences: dict[str, list[Occurrence]] = defaultdict(list)
        """The same for those that are capitalized by position, and are not known to be names."""
        self.phrases_by_sentence: dict[str, list[tuple[list[Occurrence], int, int, int]]] = {}
        """Each phrase's occurrence list, location and range, since many sentences recur."""

    def add_passage(self, passage: Passage) -> int:
        """Store a context, and return its identifier."""
        self.passages.append(passage)
        return len(self.passages) - 1

    def compute_counts(self) -> list[TermCounts]:
        """Group the occurrences by term. A phrase also counts for its shorter forms."""
        counts_by_key: dict[str, TermCounts] = {}
        for by_surface in (self.occurrences, self.recased_occurrences):
            is_own_case = by_surface is self.occurrences
            vote = _OWN_CASE_VOTES if is_own_case else 1
            for surface, occurrences in by_surface.items():
                count = len(occurrences)
                for index, form in enumerate(_list_forms(surface) if count else ()):
                    contexts = (
                        occurrences.copy()
                        if form.surface == surface
                        else _narrow_occurrences(occurrences, surface, form, index > 0)
                    )
                    counts = counts_by_key.get(form.key)
                    if counts is None:
                        counts = counts_by_key[form.key] = TermCounts(
                            form.key, 0, 0, [], 0, 0, {form.surface: vote * count}, contexts
                        )
                    else:
                        spellings = counts.spellings
                        spellings[form.surface] = spellings.get(form.surface, 0) + vote * count
                        counts.contexts += contexts
                    if form.is_identifier or (form.is_capitalized and is_own_case):
                        counts.name_count += count
                    if form.is_plural:
                        counts.plural_count += count
        for counts in counts_by_key.values():
            _summarize_occurrences(counts)
        return list(counts_by_key.values())


def _narrow_occurrences(
    occurrences: list[Occurrence], surface: str, form: _Form, is_head: bool
) -> list[Occurrence]:
    start_shift = surface.rfind(form.surface)
    end_shift = start_shift + len(form.surface)
    return [
        (
            _HEAD if is_head else location,
            offset,
            document,
            passage,
            start + start_shift,
            end if end < start + end_shift else start + end_shift,
        )
        for location, offset, document, passage, start, end in occurrences
    ]


def _summarize_occurrences(counts: TermCounts) -> None:
    """Replace the full list in `counts.contexts` with statistics and the best contexts."""
    occurrences = counts.contexts
    location_counts = counts.location_counts = [0] * len(_DOCUMENT_SCORES)
    if len(occurrences) == 1:
        location = occurrences[0][0]
        location_counts[location], counts.document_count = 1, 1
        counts.score = _DOCUMENT_SCORES[location]
        return
    occurrences.sort()
    documents: set[int] = set()
    score = 0
    for location, _, document, _, _, _ in occurrences:
        location_counts[location] += 1
        if document not in documents:  # A document's first occurrence has its best location.
            documents.add(document)
            score += _DOCUMENT_SCORES[location]
    counts.document_count = document_count = len(documents)
    repetitions = len(occurrences) - location_counts[_HEAD] - document_count
    if repetitions > 0:
        score += min(repetitions, _MAX_REPETITION_SCORE * document_count)
    counts.score = score
    counts.contexts = select_contexts(occurrences)


def select_contexts(occurrences: Sequence[Occurrence]) -> list[Occurrence]:
    """Return the first of the sorted `occurrences`, with one title or heading at most."""
    by_passage: dict[int, Occurrence] = {}
    has_label = False
    for occurrence in occurrences:
        if occurrence[3] in by_passage:
            continue
        if occurrence[0] in _LABEL_LOCATIONS:
            if has_label:
                continue
            has_label = True
        by_passage[occurrence[3]] = occurrence
        if len(by_passage) == MAX_CONTEXTS:
            break
    return list(by_passage.values())


@lru_cache(maxsize=50_000)
def _list_forms(surface: str) -> list[_Form]:
    """Return the term that `surface` spells, then its shorter forms with the same head."""
    surface = surface.removeprefix("following ")
    if not surface.replace(" ", "").isalpha():
        if _NOT_A_TERM.search(surface):
            return []
        if number := _TRAILING_NUMBER.search(surface):
            stem = surface[: number.start()]
            is_numbered = _NUMBERED_NOUN.search(stem) or not stem.islower()
            surface = surface if is_numbered else stem
    form = _analyze_surface(surface)
    if len(surface) < 2 or form.key in EMPTY_NOUNS:
        return []
    # The end of a name, such as "Treaty Organization", is not a term.
    if " " not in surface or (form.is_capitalized and not form.is_plural):
        return [form]
    shorter = []
    if not surface[-1].islower() and (code := _TRAILING_CODE.search(surface)):
        shorter.append(surface := surface[: code.start()])
    shorter += list_generalizations(surface)[1:]
    forms = [
        _analyze_surface(phrase)
        for phrase in shorter
        if len(phrase) > 1 and not _starts_with_non_modifier(phrase)
    ]
    return [form, *[other for other in forms if other.key not in EMPTY_NOUNS]]


def _starts_with_non_modifier(phrase: str) -> bool:
    """Return whether the end of a longer phrase is a fragment, such as "form tumors"."""
    word, space, _ = phrase.partition(" ")
    return bool(space) and word in _NON_MODIFIERS


@lru_cache(maxsize=50_000)
def _analyze_surface(surface: str) -> _Form:
    singular = singularize_term(surface)
    head = get_head_noun(surface) if " " in surface else surface
    is_capitalized = head.istitle() and (len(head) > 2 or head == surface)
    is_identifier = len(head) > 1 and not head[1:].islower() and head.isalpha()
    key = normalize_label(singular)
    return _Form(key, surface, is_capitalized, is_identifier, singular != surface)


def list_group_keys(key: str) -> set[str]:
    """Return the values of `TermCounts.key` under which the candidate `key` may be counted."""
    return {key, normalize_label(singularize_term(key))}


def _is_false_plural(
    spellings: Iterable[str], count: int, name_count: int, plural_count: int
) -> bool:
    """Return whether the term, like "Kubernetes" or "dens", only resembles a plural."""
    if 20 * (count - plural_count) >= count:
        return False
    heads = list(map(get_head_noun, spellings))
    if 2 * name_count > count:
        # An acronym's "s" is a plural, as is a lexicon plural that also occurs in lower case.
        singulars = get_lexicon().singulars
        return not any(
            (head.islower() and head in singulars) or (head[-3:-1].isupper() and head[-1] == "s")
            for head in heads
        )
    return not SINGULAR_HOMOGRAPHS.isdisjoint(heads)


def merge_term_counts(
    batches: Sequence[TermCounts], contexts: Sequence[TermContext]
) -> CandidateTerm:
    """Sum the statistics of one term over `batches`."""
    first, *others = batches
    score, document_count = first.score, first.document_count
    name_count, plural_count = first.name_count, first.plural_count
    location_counts, spellings = first.location_counts, first.spellings.copy()
    for batch in others:
        score += batch.score
        document_count += batch.document_count
        name_count += batch.name_count
        plural_count += batch.plural_count
        location_counts = list(map(add, location_counts, batch.location_counts, strict=True))
        for surface, votes in batch.spellings.items():
            spellings[surface] = spellings.get(surface, 0) + votes
    count = sum(location_counts)
    if plural_count and _is_false_plural(spellings, count, name_count, plural_count):
        plural_count = 0
    elif plural_count:
        singular_spellings: dict[str, int] = defaultdict(int)
        for surface, votes in spellings.items():
            singular_spellings[singularize_term(surface)] += votes
        spellings = singular_spellings
    _, label = max(zip(spellings.values(), spellings, strict=True))
    title, definition, heading, marked, text, head = location_counts
    return CandidateTerm(
        label=label,
        score=score,
        count=count,
        document_count=document_count,
        title_count=title,
        definition_count=definition,
        heading_count=heading,
        marked_count=marked,
        text_count=text,
        head_count=head,
        name_count=name_count,
        plural_count=plural_count,
        contexts=tuple(contexts),
    )
