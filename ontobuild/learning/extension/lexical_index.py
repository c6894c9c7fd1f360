"""The tokens of an ontology's labels and definitions, weighted by inverse document frequency."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
from scipy.sparse import csr_array, diags_array

from ontobuild.learning.arrays import build_incidence, normalize_rows


class LexicalIndex:
    """Matrices have a row for each text and a column for each token.

    Attributes:
        labels: The labels' TF-IDF rows, of unit length.
        descriptions: The same, for each label with its definition.
        lengths: The number of distinct tokens in each label.
        specificity: The total weight of those tokens.
    """

    def __init__(
        self,
        tokenize: Callable[[str], list[str]],
        labels: Sequence[str],
        definitions: Sequence[str],
    ) -> None:
        self._tokenize = tokenize
        tokens = dict.fromkeys(each for text in (*labels, *definitions) for each in tokenize(text))
        self._numbers = {token: number for number, token in enumerate(tokens)}
        in_label = self.index_texts(labels)
        described = csr_array((in_label + self.index_texts(definitions)).sign())
        self._idf = diags_array(np.log((len(labels) + 2) / (1 + described.sum(axis=0))))
        weighted = csr_array(in_label @ self._idf)
        self._shares = csr_array(normalize_rows(weighted).T)
        self.labels, self.descriptions = self._weigh_rows(in_label), self._weigh_rows(described)
        self.lengths, self.specificity = np.diff(in_label.indptr), weighted.sum(axis=1)

    def index_texts(self, texts: Iterable[str]) -> csr_array:
        """Return a 1 for each known token of each text."""
        numbers = self._numbers
        rows = [[numbers[t] for t in self._tokenize(text) if t in numbers] for text in texts]
        return build_incidence(rows, len(numbers))

    def weigh_texts(self, texts: Iterable[str]) -> csr_array:
        """Return TF-IDF rows of unit length."""
        return self._weigh_rows(self.index_texts(texts))

    def compute_shares(self, texts: Iterable[str]) -> csr_array:
        """Return the share of each label's weight that each text contains, by text and label."""
        return csr_array(self.index_texts(texts) @ self._shares)

    def _weigh_rows(self, tokens: csr_array) -> csr_array:
        return csr_array(normalize_rows(csr_array(tokens @ self._idf).power(2)).sqrt())
