"""Merge spelling variants and abbreviations, before anything is scored."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from ontobuild.learning.arrays import Ids, select_top
from ontobuild.learning.candidates.graph import NO_NODE, TermGraph
from ontobuild.learning.wording import ARABIC_NUMERALS, get_term_key, list_words
from ontobuild.model.terminology import Abbreviation

_BRITISH = re.compile(r"(?<=.)[ao](?=e[^aeiou].)|^o(?=e)|(?<=..o)u(?=r$)")
"""The letters that American spelling drops: haemoglobin, oedema, tumour."""
_MIN_EXPANSION_SHARE = 0.6
"""An abbreviation is ambiguous unless one long form has this share of its expansions."""


def merge_variants(
    graph: TermGraph, abbreviations: Sequence[Abbreviation], given: Ids
) -> TermGraph:
    """Merge each variant into its commonest spelling, and each abbreviation into its long form.

    The `given` nodes are the user's own labels. They absorb their variants, and are never merged.
    """
    node_by_spelling: dict[str, int] = {}
    for node in given.tolist():
        node_by_spelling.setdefault(get_spelling_key(graph.keys[node]), node)
    for node in given[~graph.is_attested[given]].tolist():
        key = graph.keys[node]
        node_by_spelling.setdefault(key.upper() if key.islower() else key.lower(), node)
    target = np.arange(graph.size)
    for node in select_top(graph.frequency, graph.size, graph.is_attested).tolist():
        target[node] = node_by_spelling.setdefault(get_spelling_key(graph.keys[node]), node)
    target[given] = given
    expansion, is_given = np.arange(graph.size), set(given.tolist())
    for short, long in _expand_abbreviations(abbreviations, node_by_spelling).items():
        if short not in is_given:
            expansion[short] = long
        elif long not in is_given:
            expansion[long] = short
    return graph.merge_nodes(expansion[expansion][target])


def get_spelling_key(key: str) -> str:
    """Return a key that ignores spaces, accents, punctuation, possessives, plurals and dialect.

    >>> {get_spelling_key(key) for key in ("crohn's disease", "crohns disease", "crohn disease")}
    {'crohndisease'}
    """
    if key.isupper():
        return key
    words = (ARABIC_NUMERALS.get(word, word) for word in list_words(key) or [key])
    return "".join(map(_normalize_word, words))


def _normalize_word(word: str) -> str:
    if len(word) <= 3:
        return word
    word = _BRITISH.sub("", word.removesuffix("s"))
    return word.replace("k", "c") if len(word) > 6 else word  # mollusk, leukocyte


def _expand_abbreviations(
    abbreviations: Sequence[Abbreviation], node_by_spelling: dict[str, int]
) -> dict[int, int]:
    expansions: defaultdict[int, Counter[int]] = defaultdict(Counter)
    for abbreviation in abbreviations:
        short, long = (
            node_by_spelling.get(get_spelling_key(get_term_key(phrase.label)), NO_NODE)
            for phrase in (abbreviation.short_form, abbreviation.long_form)
        )
        expansions[short][long] += abbreviation.count
    return {
        short: long
        for short, counts in expansions.items()
        for long, count in counts.most_common(1)
        if count >= _MIN_EXPANSION_SHARE * counts.total()
        and NO_NODE not in (short, long)
        and long not in expansions
    }
