"""Find the concepts that a label names, however it is spelled."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import permutations

from ontobuild.learning.concepts.variants import get_spelling_key
from ontobuild.learning.wording import get_term_key, list_words

_INVERSION = re.compile(r", | of (?:the )?")
_ORTHOGRAPHY = re.compile(r"(?<=\w)[ao](?=e\w)|^o(?=e\w)|(?<=\w\wo)u(?=r)|(?<=\w\w\w)(?:ies|s|y)$")
_CONTENT_WORD = re.compile(r"(?!(?:and|for|with|without)$)[^\W\d]{3,}")
_NUMERALS = {
    numeral: str(value)
    for value, numeral in enumerate(("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"), 1)
}
_MIN_SUBSTITUTION_COUNT = 5
_MIN_AGREEMENT = 0.85
_MIN_COVERAGE = 0.25
_MAX_NAMES_COMPARED = 30

type _Words = tuple[str, ...]
type _Owners = dict[int, bool]
"""The concepts that have a name, and whether it is their preferred label."""


def get_variant_key(label: str) -> str:
    """Return a key that also ignores inversion, British spelling and the form of a number.

    >>> {get_variant_key(x) for x in ("Tumour of the lung", "tumor, lung", "lung tumors")}
    {'lungtumor'}
    >>> get_variant_key("type II diabetes") == get_variant_key("diabetes type 2")
    True
    """
    return _join_words(_normalize_words(get_term_key(label)))


class NameIndex:
    """Matches by spelling, then by variant, then by one word that the ontology treats as another.

    "Renal" may replace "kidney" if many names have both forms, and the two are nearly always
    synonyms of one concept.
    """

    def __init__(self, names: Iterable[Sequence[str]]) -> None:
        """Index the names of each concept, the preferred label first."""
        self._spellings: defaultdict[str, _Owners] = defaultdict(dict)
        self._variants: defaultdict[str, _Owners] = defaultdict(dict)
        phrases: list[list[_Words]] = []
        for concept, own_names in enumerate(names):
            phrases.append([])
            for position, name in enumerate(own_names):
                self._spellings[key := get_term_key(name)].setdefault(concept, not position)
                if " " not in key or " " in name or not name.isupper():  # "B-ALL" is not "ball"
                    self._spellings[get_spelling_key(key)].setdefault(concept, not position)
                    phrases[-1].append(words := _normalize_words(key))
                    self._variants[_join_words(words)].setdefault(concept, not position)
        self._substitutes = self._learn_substitutes(phrases)

    def find_concepts(self, label: str) -> list[int]:
        """Return the concepts that `label` names. A preferred label beats a synonym."""
        key = get_term_key(label)
        owners = self._spellings.get(key) or self._spellings.get(get_spelling_key(key))
        if not owners:
            words = _normalize_words(key)
            owners = self._variants.get(_join_words(words)) or {
                concept: is_label
                for *_, found in self._substitute_words(words, self._substitutes)
                for concept, is_label in found.items()
            }
        return [concept for concept, is_label in owners.items() if is_label] or list(owners)

    def are_interchangeable(self, word: str, other: str) -> bool:
        """Whether the ontology's synonyms show that `other` may replace `word`."""
        return get_variant_key(other) in self._substitutes.get(get_variant_key(word), ())

    def _learn_substitutes(self, phrases: Sequence[Sequence[_Words]]) -> dict[str, list[str]]:
        observed: Counter[tuple[str, str]] = Counter()
        for own in phrases:
            differences = (
                [pair for pair in zip(one, other, strict=True) if pair[0] != pair[1]]
                for one, other in permutations(own[:_MAX_NAMES_COMPARED], 2)
                if len(one) == len(other) > 1
            )
            observed.update({each[0] for each in differences if len(each) == 1})
        suspected = _group_pairs(
            pair
            for pair, count in observed.items()
            if count >= _MIN_SUBSTITUTION_COUNT and all(map(_CONTENT_WORD.fullmatch, pair))
        )
        agreements: defaultdict[tuple[str, str], list[bool]] = defaultdict(list)
        for concept, own in enumerate(phrases):
            for words in own:
                for word, substitute, owners in self._substitute_words(words, suspected):
                    agreements[word, substitute].append(concept in owners)
        # "Neuron" replaces "cell" in a few names without conflict, and still means something else.
        frequency = Counter(word for own in phrases for words in own for word in words)
        return _group_pairs(
            pair
            for pair, each in agreements.items()
            if sum(each) >= max(_MIN_AGREEMENT * len(each), _MIN_COVERAGE * frequency[pair[0]])
        )

    def _substitute_words(
        self, words: _Words, substitutes: dict[str, list[str]]
    ) -> Iterator[tuple[str, str, _Owners]]:
        """Yield each replacement of one word of a phrase that gives a name, with its owners."""
        for index, word in enumerate(words if words[1:] else ()):
            for substitute in substitutes.get(word, ()):
                key = _join_words((*words[:index], substitute, *words[index + 1 :]))
                if owners := self._variants.get(key):
                    yield word, substitute, owners


def _group_pairs(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for word, substitute in sorted(pairs):
        groups[word].append(substitute)
    return dict(groups)


def _normalize_words(key: str) -> _Words:
    if key.isupper():
        return (key,)
    words = list_words(" ".join(reversed(_INVERSION.split(key))))
    words = [_NUMERALS.get(word) or _ORTHOGRAPHY.sub("", word) for word in words]
    if any(map(str.isdecimal, words)):
        words = sorted((word for word in words if word != "type"), key=str.isdecimal)
    return tuple(words) or (key,)


def _join_words(words: _Words) -> str:
    return "".join([f"{word} " if word.isdecimal() else word for word in words])
