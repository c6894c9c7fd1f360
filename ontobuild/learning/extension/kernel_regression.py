"""Kernel ridge regression, as signed weights over examples, with any one example left out."""

import numpy as np

from ontobuild.learning.arrays import Ids, Matrix

_PENALTY = 0.5


class KernelRegression:
    """A prediction is the weighted sum of the examples' targets, whatever the targets are."""

    def __init__(self, kernel: Matrix) -> None:
        self._inverse = np.linalg.inv(kernel + _PENALTY * np.eye(len(kernel), dtype=np.float32))

    def compute_weights(self, kernel: Matrix, left_out: Ids) -> Matrix:
        """Return each query's weights, as if its example in `left_out`, unless -1, were absent."""
        weights = kernel @ self._inverse
        rows = np.flatnonzero(left_out >= 0)
        own = left_out[rows]
        scale = weights[rows, own] / self._inverse[own, own]
        weights[rows] -= scale[:, None] * self._inverse[own]
        return np.asarray(weights)
