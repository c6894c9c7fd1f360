"""Match labels and running text to the concepts of a gold ontology."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache

type LabelKey = tuple[str, ...]

MAX_ACRONYM_LENGTH = 4
"""An upper-case label up to this length is not counted in text: "ALL" would match "all"."""

_POSSESSIVE = re.compile(r"['’]s\b")
_COMBINING_MARK = re.compile("[\u0300-\u036f]")
_WORD = re.compile("[a-z0-9]+")


def build_label_key(text: str) -> LabelKey:
    """Return the words of `text` without case, accents, punctuation, possessives and plural -s.

    The stemmer is a fixed suffix rule, so that a change to the extractor cannot move a score.

    >>> build_label_key("Ménière's Diseases"), build_label_key("B-cell neuropathies")
    (('meniere', 'disease'), ('b', 'cell', 'neuropathy'))
    """
    decomposed = unicodedata.normalize("NFKD", _POSSESSIVE.sub("", text))
    return tuple(map(_strip_plural, _WORD.findall(_COMBINING_MARK.sub("", decomposed.casefold()))))


@lru_cache(maxsize=2**17)
def _strip_plural(word: str) -> str:
    if len(word) < 4 or word[-1] != "s":
        return word
    return f"{word[:-3]}y" if len(word) >= 5 and word.endswith("ies") else word[:-1]


class LabelIndex:
    """Maps labels to concept identifiers.

    A preferred label takes precedence over a synonym. An ambiguous label maps to no concept.
    """

    def __init__(
        self, preferred_labels: Iterable[tuple[str, str]], synonyms: Iterable[tuple[str, str]]
    ) -> None:
        """Index two collections of (concept identifier, label) pairs."""
        self._concepts: dict[LabelKey, str | None] = {}
        self._acronyms: set[LabelKey] = set()
        for entries in (synonyms, preferred_labels):
            concepts: dict[LabelKey, str | None] = {}
            for concept, label in entries:
                key = build_label_key(label)
                if concepts.setdefault(key, concept) != concept:
                    concepts[key] = None
                if label.isupper() and len(label) <= MAX_ACRONYM_LENGTH:
                    self._acronyms.add(key)
            self._concepts.update(concepts)
        self._concepts.pop((), None)

    def find_concept(self, label: str) -> str | None:
        """Return the identifier of the concept that has `label`, if exactly one does."""
        return self._concepts.get(build_label_key(label))

    def find_concepts(self, labels: Iterable[str]) -> list[str]:
        """Return the concept of each matching label, in order. Labels with one key count once."""
        keys = dict.fromkeys(map(build_label_key, labels))
        return [concept for key in keys if (concept := self._concepts.get(key))]

    def count_occurrences(self, texts: Iterable[str]) -> Counter[str]:
        """Count each concept's leftmost-longest, non-overlapping label matches in `texts`."""
        concepts = {
            key: concept
            for key, concept in self._concepts.items()
            if concept and key not in self._acronyms
        }
        lengths_by_bigram: dict[LabelKey, list[int]] = defaultdict(list)
        for bigram, length in sorted({(key[:2], len(key)) for key in concepts}, reverse=True):
            lengths_by_bigram[bigram].append(length)
        first_words = {key[0] for key in concepts}
        counts: Counter[str] = Counter()
        for words in map(build_label_key, texts):
            match_end = 0
            for start, word in enumerate(words):
                if word not in first_words or start < match_end:
                    continue
                for length in (*lengths_by_bigram.get(words[start : start + 2], ()), 1):
                    if concept := concepts.get(words[start : start + length]):
                        counts[concept] += 1
                        match_end = start + length
                        break
        return counts
