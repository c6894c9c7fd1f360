"""An asymmetric is-a scorer: a child head and a parent head over a frozen sentence encoder."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from ontobuild.learning.arrays import Matrix, Values

INDIVIDUAL = "named individual"
"""The parent label that the scorer is trained to give to instances, such as Picasso."""
INPUT_SCALE = 14.0
"""Brings the components of a unit embedding near unit variance."""
COSINE_WEIGHT, BIAS = 6.0, -6.0
_PLAUSIBLE_LOGIT = -2.0
_AGREEMENT_RANGE = 0.25, 0.5


def estimate_trust(logits: Values) -> float:
    """Return how far to rely on the scorer, from 0 to 1, given its logits for stated links.

    It agrees with most statements about animals or diseases, and with few about a product's parts.
    """
    agreement = (expit(logits - _PLAUSIBLE_LOGIT).sum() + 1) / (len(logits) + 2)
    return float(np.interp(agreement, _AGREEMENT_RANGE, (0, 1)))


@dataclass(frozen=True)
class IsaScorer:
    """The logit of "child is a parent" is the dot product of the two heads' outputs.

    Each head is a perceptron with one hidden layer. Its output ends in the embedding itself, so
    that the logit includes the cosine, which carries over to words that training never saw.
    """

    weights: Mapping[str, Matrix]

    def encode_children(self, embeddings: Matrix) -> Matrix:
        """Return the child vector of each row."""
        outputs = self.apply_head("child", embeddings)[1]
        bias = np.full((len(embeddings), 1), BIAS, dtype=np.float32)
        return np.hstack([outputs, COSINE_WEIGHT * embeddings, bias])

    def encode_parents(self, embeddings: Matrix) -> Matrix:
        """Return the parent vector of each row."""
        outputs = self.apply_head("parent", embeddings)[1]
        return np.hstack([outputs, embeddings, np.ones((len(embeddings), 1), dtype=np.float32)])

    def apply_head(self, head: str, embeddings: Matrix) -> tuple[Matrix, Matrix]:
        """Return the hidden activations and the outputs of the "child" or "parent" head."""
        hidden = (INPUT_SCALE * embeddings) @ self.weights[f"{head}_hidden"]
        hidden = np.maximum(hidden + self.weights[f"{head}_hidden_bias"], 0)
        return hidden, hidden @ self.weights[f"{head}_output"] + self.weights[f"{head}_output_bias"]
