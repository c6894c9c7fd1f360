"""Compare terms with an ontology's concepts, by their words and their embeddings."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ontobuild.learning.arrays import (
    Ids,
    Mask,
    Matrix,
    build_sparse,
    find_nearest,
    normalize_vectors,
    select_top,
)
from ontobuild.learning.context import LearningContext
from ontobuild.learning.extension.kernel_regression import KernelRegression
from ontobuild.learning.extension.lexical_index import LexicalIndex
from ontobuild.learning.vectors import TermVectors, embed_terms
from ontobuild.learning.wording import list_content_words

NEIGHBOUR_COUNT = 20
_EXAMPLE_COUNT = 3000
_MIN_REGRESSION_WEIGHT = 0.001
_WORD_LENGTH, _FRAGMENT_LENGTH = 9, 5


@dataclass(frozen=True)
class TermTexts:
    """What is known of some terms. A missing definition or passage is empty."""

    keys: Sequence[str]
    definitions: Sequence[str]
    passages: Sequence[str]

    def prefix_keys(self, texts: Sequence[str]) -> list[str]:
        """Return each of `texts` after its term's key."""
        return [f"{key} {text}" for key, text in zip(self.keys, texts, strict=True)]


@dataclass(frozen=True)
class EncodedTerms:
    """TF-IDF rows of the labels' fragments, the definitions and the passages, and embeddings."""

    fragments: csr_array
    words: csr_array
    passages: csr_array
    vectors: TermVectors | None


class ConceptSimilarity:
    """Matrices have a row for each term and a column for each concept."""

    def __init__(
        self, context: LearningContext, texts: TermTexts, is_attested: Mask, child_count: Ids
    ) -> None:
        self._context, self._size = context, len(texts.keys)
        self.words = LexicalIndex(_list_word_forms, texts.keys, texts.definitions)
        self.fragments = LexicalIndex(_list_fragments, texts.keys, [""] * self._size)
        self.passages = LexicalIndex(_list_word_forms, texts.keys, texts.passages)
        is_defined = np.array([*map(bool, texts.definitions)])
        priority = np.log1p(child_count) + 2 * is_attested
        embedded = set(select_top(priority, context.config.definition_count, is_defined).tolist())
        self.vectors = self._embed_terms(
            texts.keys, [text * (i in embedded) for i, text in enumerate(texts.definitions)]
        )
        if self.vectors:
            self._mean_child = self.vectors.as_child.mean(axis=0)
            self._profiles = self._compute_profiles(self.vectors)
        shuffle = np.random.default_rng(0).random(self._size)
        examples = self._example_concepts = select_top(shuffle + is_attested, _EXAMPLE_COUNT)
        self._example_index = np.full(self._size + 1, -1)
        self._example_index[examples] = np.arange(len(examples))
        self._examples = EncodedTerms(
            self.fragments.labels[examples],
            self.words.descriptions[examples],
            self.passages.descriptions[examples],
            self.vectors and self.vectors.select_rows(examples),
        )
        self._regression = KernelRegression(self._compute_kernel(self._examples))

    def encode_terms(self, texts: TermTexts) -> EncodedTerms:
        """Return the terms in the concepts' vector spaces."""
        return EncodedTerms(
            self.fragments.weigh_texts(texts.keys),
            self.words.weigh_texts(texts.prefix_keys(texts.definitions)),
            self.passages.weigh_texts(texts.prefix_keys(texts.passages)),
            self._embed_terms(texts.keys, texts.definitions),
        )

    def compute_similarities(self, terms: EncodedTerms) -> dict[str, csr_array]:
        """Return each kind of cosine. For embeddings, only the nearest concepts have one."""
        cosines = {
            "words": csr_array(terms.fragments @ self.fragments.labels.T),
            "description": csr_array(terms.words @ self.words.descriptions.T),
        }
        if terms.vectors and self.vectors:
            for name, queries, targets in (
                ("label", terms.vectors.label, self.vectors.label),
                ("meaning", terms.vectors.meaning, self.vectors.meaning),
                ("profile", self._compute_profiles(terms.vectors), self._profiles),
            ):
                cosines[name] = find_nearest(queries, targets, NEIGHBOUR_COUNT + 1)
        return cosines

    def compute_regression_weights(self, terms: EncodedTerms, own: Ids) -> csr_array:
        """Return the concepts' weights in a regression without each term's `own` concept, or -1."""
        weights = self._regression.compute_weights(
            self._compute_kernel(terms), self._example_index[own]
        )
        rows, columns = np.nonzero(abs(weights) > _MIN_REGRESSION_WEIGHT)
        concepts = self._example_concepts[columns]
        return build_sparse(rows, concepts, weights[rows, columns], (len(own), self._size))

    def _compute_kernel(self, terms: EncodedTerms) -> Matrix:
        examples = self._examples
        lexical = terms.fragments @ examples.fragments.T + terms.words @ examples.words.T
        lexical += 1.5 * terms.passages @ examples.passages.T
        kernel: Matrix = 0.25 * lexical.astype(np.float32).toarray()
        if terms.vectors and examples.vectors:
            for name in ("label", "meaning"):
                cosine = getattr(terms.vectors, name) @ getattr(examples.vectors, name).T
                kernel += 0.35 * np.exp(2 * (cosine - 1))
        return kernel

    def _compute_profiles(self, vectors: TermVectors) -> Matrix:
        """Return the is-a scorer's child vectors, which are alike for terms with like ancestors."""
        return normalize_vectors(vectors.as_child - self._mean_child)

    def _embed_terms(self, keys: Sequence[str], definitions: Sequence[str]) -> TermVectors | None:
        embed, scorer = self._context.embed, self._context.models.isa_scorer
        return None if embed is None else embed_terms(embed, scorer, keys, definitions)


def _list_word_forms(text: str) -> list[str]:
    return [word.removesuffix("s")[:_WORD_LENGTH] for word in list_content_words(text)]


def _list_fragments(text: str) -> list[str]:
    """Return each word's start and end, which "neurology" shares with "neuron" and "biology"."""
    words = [word.removesuffix("s") for word in list_content_words(text)]
    return [x for word in words for x in (word[:_FRAGMENT_LENGTH], f"-{word[-_FRAGMENT_LENGTH:]}")]
