"""Embeddings of terms, and the is-a scorer's view of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from ontobuild.learning.arrays import Ids, Mask, Matrix, normalize_vectors
from ontobuild.learning.isa_scorer import IsaScorer

type Embed = Callable[[Sequence[str]], Matrix]
"""Returns one row of unit length for each text."""


@dataclass(frozen=True)
class TermVectors:
    """One row for each term. A term without a definition is represented by its label alone."""

    label: Matrix
    meaning: Matrix
    """The mean of the embeddings of label and definition."""
    has_definition: Mask
    label_as_child: Matrix
    definition_as_child: Matrix
    as_parent: Matrix
    """A child vector times a parent vector is the is-a scorer's logit."""

    def select_rows(self, indices: Ids) -> TermVectors:
        """Return the vectors of some of the terms."""
        return TermVectors(*(getattr(self, each.name)[indices] for each in fields(self)))

    @cached_property
    def as_child(self) -> Matrix:
        """The mean of both child vectors."""
        return (self.label_as_child + self.definition_as_child) / 2


def embed_terms(
    embed: Embed, scorer: IsaScorer, labels: Sequence[str], definitions: Sequence[str]
) -> TermVectors:
    """Embed each label, and each definition that is not empty."""
    label = embed([text.lower() for text in labels])
    has_definition = np.array([bool(text) for text in definitions], dtype=bool)
    defined = embed([text for text in definitions if text])
    label_as_child = scorer.encode_children(label)
    meaning, definition_as_child = label.copy(), label_as_child.copy()
    meaning[has_definition] = normalize_vectors(label[has_definition] + defined)
    definition_as_child[has_definition] = scorer.encode_children(defined)
    as_parent = scorer.encode_parents(label)
    return TermVectors(
        label, meaning, has_definition, label_as_child, definition_as_child, as_parent
    )
