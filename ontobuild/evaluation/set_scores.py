"""Compare a taxonomy's sets of terms, links and ancestor pairs with gold ones, by label."""

import logging
from collections import Counter
from collections.abc import Iterable, Set
from functools import lru_cache

from msgspec import Struct

from ontobuild.evaluation.label_index import build_label_key
from ontobuild.evaluation.metrics import Pair, build_adjacency, collect_reachable, compute_ratio
from ontobuild.extraction.inflection import singularize_label
from ontobuild.ingest.typography import normalize_typography
from ontobuild.interchange.ontology_reader import Ontology
from ontobuild.model.labels import get_head_noun, normalize_label
from ontobuild.model.taxonomy import Status, Taxonomy, Term

logger = logging.getLogger(__name__)


class Overlap(Struct, frozen=True):
    """A learned set against a gold set. A ratio with a denominator of 0 is 0."""

    precision: float
    recall: float
    f1: float
    learned: int
    gold: int
    shared: int


class Accuracy(Struct, frozen=True):
    """The terms learned up to an iteration, and the fraction whose head noun is a gold term's."""

    iteration: int
    terms: int
    accuracy: float


def compute_overlap(learned: Set[object], gold: Set[object]) -> Overlap:
    """Return the precision, recall and F1 of `learned` against `gold`.

    >>> compute_overlap({1, 2, 3, 4}, {1})
    Overlap(precision=0.25, recall=1.0, f1=0.4, learned=4, gold=1, shared=1)
    """
    shared_count = len(learned & gold)
    return Overlap(
        compute_ratio(shared_count, len(learned)),
        compute_ratio(shared_count, len(gold)),
        compute_ratio(2 * shared_count, len(learned) + len(gold)),
        len(learned),
        len(gold),
        shared_count,
    )


class LabelAlignment:
    """A taxonomy and a gold ontology whose terms are reduced to comparable keys."""

    def __init__(self, taxonomy: Taxonomy, gold: Ontology, root_id: str | None = None) -> None:
        """Align the labels. If `root_id` is given, the taxonomy's root matches that concept."""
        self._taxonomy = taxonomy
        gold_keys = {concept: normalize_label(label) for concept, label in gold.labels.items()}
        self._gold_terms = set(gold_keys.values())
        self._gold_links = _remove_loops((gold_keys[a], gold_keys[b]) for a, b in gold.links)
        self._exact = {
            normalize_label(synonym): gold_keys[concept]
            for concept, synonym in sorted(gold.synonyms)
        } | {key: key for key in sorted(self._gold_terms)}
        self._singular = {_singularize_key(label): key for label, key in self._exact.items()}
        self._keys = {term.label: self._find_key(term) for term in taxonomy.terms}
        if root_id:
            self._keys[taxonomy.root] = gold_keys[root_id]

    def _find_key(self, term: Term) -> str:
        labels = (term.label, term.preferred_label, *term.alt_labels)
        keys = list(map(normalize_label, labels))
        matches = (
            self._exact.get(key) or self._singular.get(_singularize_key(key)) for key in keys
        )
        return next(filter(None, matches), keys[0])

    def compare_terms(self) -> Overlap:
        """Compare all terms but the taxonomy's root."""
        root = self._keys[self._taxonomy.root]
        return compute_overlap(set(self._keys.values()) - {root}, self._gold_terms - {root})

    def compare_links(self) -> tuple[Overlap, Overlap, Overlap] | tuple[()]:
        """Compare direct links, ancestor pairs, and ancestor pairs of shared terms, if any."""
        if not self._gold_links:
            return ()
        keys = self._keys
        virtual = {term.label for term in self._taxonomy.terms if term.status is Status.VIRTUAL}
        links = _remove_loops(
            (keys[link.term], keys[link.parent])
            for link in self._taxonomy.direct_links
            if link.parent not in virtual
        )
        learned, gold = _compute_closure(links), _compute_closure(self._gold_links)
        if sum((ancestor, term) in gold for term, ancestor in learned) > len(learned & gold):
            logger.warning(
                "The gold links match better when reversed. If the parent comes first in the "
                'file, add a header that names the columns "parent" and "term".'
            )
        shared = self._gold_terms & set(keys.values())
        return (
            compute_overlap(links, self._gold_links),
            compute_overlap(learned, gold),
            compute_overlap(*(set(filter(shared.issuperset, pairs)) for pairs in (learned, gold))),
        )

    def compute_head_noun_accuracy(self) -> tuple[Accuracy, ...]:
        """Return the cumulative accuracy after each iteration. Seeds count in iteration 1."""
        gold_heads = set(map(get_head_noun, self._singular))
        learned: Counter[int] = Counter()
        correct: Counter[int] = Counter()
        for term in self._taxonomy.terms:
            if term.label != self._taxonomy.root:
                iteration = max(term.iteration, 1)
                head = get_head_noun(_singularize_key(self._keys[term.label]))
                learned[iteration] += 1
                correct[iteration] += head in gold_heads
        rows, term_count, correct_count = [], 0, 0
        for iteration in range(min(learned, default=1), max(learned, default=0) + 1):
            term_count += learned[iteration]
            correct_count += correct[iteration]
            rows.append(Accuracy(iteration, term_count, correct_count / term_count))
        return tuple(rows)


def compare_exact_links(taxonomy: Taxonomy, gold_links: Iterable[Pair]) -> Overlap:
    """Return TExEval's edge score: direct links against gold ones, by lower-cased labels."""
    return compute_overlap(
        {(link.term.lower(), link.parent.lower()) for link in taxonomy.direct_links},
        {(term.lower(), parent.lower()) for term, parent in gold_links},
    )


def compute_glossary_recall(taxonomy: Taxonomy, glossary: Ontology) -> float:
    """Return the fraction of entries of which some spelling is a label in `taxonomy`.

    Labels match as in `build_label_key`, and spaces are ignored too, so that "PersistentVolume"
    matches "persistent volumes".
    """

    def build_compact_key(label: str) -> str:
        return "".join(build_label_key(label.replace(" ", "")))

    learned = {
        build_compact_key(label)
        for term in taxonomy.terms
        for label in (term.label, *term.alt_labels)
    }
    spellings = (*glossary.labels.items(), *glossary.synonyms)
    matched = {entry for entry, label in spellings if build_compact_key(label) in learned}
    return compute_ratio(len(matched), len(glossary.labels))


@lru_cache(maxsize=2**16)
def _singularize_key(key: str) -> str:
    return normalize_label(singularize_label(normalize_typography(key)))


def _remove_loops(links: Iterable[Pair]) -> set[Pair]:
    return {(term, parent) for term, parent in links if term != parent}


def _compute_closure(links: Iterable[Pair]) -> set[Pair]:
    parents = build_adjacency(links)
    return {(term, ancestor) for term in parents for ancestor in collect_reachable(parents, term)}
