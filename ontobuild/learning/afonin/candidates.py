"""Generate candidate hypernyms from the word sequences that follow a term."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations

from ontobuild.extraction.tagging import tag_word
from ontobuild.learning.anchored_search import get_hypernym_phrases
from ontobuild.model.labels import normalize_label
from ontobuild.model.mentions import Mention, Phrase

_WINDOW_WORDS = 8
"""The number of words read after "is a"."""
_MAX_SUBSEQUENCE_WORDS = 3

_QUALIFIER_WINDOW_WORDS = 3
_MIN_QUALIFIER_FRACTION = 0.1
_WORD = re.compile(r"\w+(?:['’-]\w+)*")
_PUNCTUATION = re.compile(r"[.,;:!?()\[\]\"“”]")
_AFTER_IS_A = re.compile(r"\b(?:is|was) an? ([^.;:!?()\[\]]*)", re.IGNORECASE)


def is_noun(word: str) -> bool:
    """Return whether `word` can be a noun, out of context."""
    return tag_word(word) in "nsmvzhj"


def _is_function_word(word: str) -> bool:
    return tag_word(word) in "diqPuotp&cwx!"


def _find_term_phrase(mention: Mention, term: str) -> Phrase:
    return next(phrase for phrase in mention.terms if normalize_label(phrase.label) == term)


def get_preceding_words(mention: Mention, term: str) -> set[str]:
    """Return the words before `term` in its clause: "hotel" and "in" for "Hotel in Paris is a"."""
    clause = _PUNCTUATION.split(mention.sentence[: _find_term_phrase(mention, term).start])[-1]
    return set(_WORD.findall(clause.casefold())[-_QUALIFIER_WINDOW_WORDS:])


def find_qualifiers(definitions: Sequence[Mention], term: str) -> set[str]:
    """Return the nouns that precede `term` in at least two and at least 10% of `definitions`."""
    counts = Counter(word for mention in definitions for word in get_preceding_words(mention, term))
    min_count = max(2, _MIN_QUALIFIER_FRACTION * len(definitions))
    return {word for word, count in counts.items() if count >= min_count and is_noun(word)}


def _list_subsequences(words: Sequence[str]) -> set[str]:
    """Return the keys of the subsequences that neither start nor end with a function word."""
    return {
        normalize_label(" ".join(subsequence))
        for length in range(1, _MAX_SUBSEQUENCE_WORDS + 1)
        for subsequence in combinations(words[:_WINDOW_WORDS], length)
        if not any(map(_is_function_word, (subsequence[0], subsequence[-1])))
    }


def count_candidates(mentions: Iterable[Mention], term: str) -> dict[str, int]:
    """Return each candidate's sentence count, with the most frequent parents first.

    Every mention contributes its parent. A definition also contributes the subsequences
    after "is a".
    """
    sentence_counts: Counter[str] = Counter()
    parent_counts: Counter[str] = Counter()
    for mention in mentions:
        keys = set(get_hypernym_phrases(mention))
        parent_counts.update(keys)
        predicate = _AFTER_IS_A.search(mention.sentence, _find_term_phrase(mention, term).end)
        if predicate and mention.pattern == "is a":
            keys |= _list_subsequences(_WORD.findall(predicate[1].casefold()))
        sentence_counts.update(keys - {term})
    ranked = sorted(
        sentence_counts,
        key=lambda key: (-parent_counts[key], -sentence_counts[key], key.count(" "), key),
    )
    return {key: sentence_counts[key] for key in ranked}
