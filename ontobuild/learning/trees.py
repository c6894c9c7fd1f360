"""Gradient-boosted decision trees, as stored and as applied."""

import numpy as np
from msgspec import Struct
from scipy.special import expit

from ontobuild.learning.arrays import Features, Values

_BLOCK_SIZE = 32_768


class Split(Struct, frozen=True, array_like=True):
    """An inner node. A leaf is the number that it adds to the logit."""

    feature: str
    threshold: float
    missing_goes_left: bool
    left: Split | float
    right: Split | float


class TreeEnsemble(Struct, frozen=True):
    """A binary classifier whose logit is the sum of its trees."""

    trees: tuple[Split | float, ...]

    def predict(self, features: Features) -> Values:
        """Return the probability of each row."""
        logits = np.zeros(len(next(iter(features.values()))), np.float32)
        for start in range(0, len(logits), _BLOCK_SIZE):
            rows = slice(start, start + _BLOCK_SIZE)
            block = {name: column[rows].astype(np.float32) for name, column in features.items()}
            for tree in self.trees:
                logits[rows] += _evaluate_node(tree, block)
        return np.asarray(expit(logits), dtype=np.float64)


def _evaluate_node(node: Split | float, features: Features) -> Values | np.float32:
    if not isinstance(node, Split):
        return np.float32(node)
    column = features[node.feature]
    goes_left = ~(column > node.threshold) if node.missing_goes_left else column <= node.threshold
    left, right = _evaluate_node(node.left, features), _evaluate_node(node.right, features)
    return np.asarray(right + goes_left * (left - right))
