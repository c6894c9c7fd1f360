"""Small models that are fitted at run time, and that fall back on a prior where data is scarce."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from ontobuild.learning.arrays import Ids, Mask, Matrix, Values, max_by_group, sum_by_group

_HIDDEN_SIZE = 12
_LINEAR_PENALTY, _HIDDEN_PENALTY = 0.5, 4.0
_MAX_ITERATIONS = 60


def softmax_by_group(groups: Ids, scores: Values) -> Values:
    """Return probabilities that add up to 1 in each group."""
    size = int(groups.max(initial=0)) + 1
    exponentials = np.exp(np.subtract(scores, max_by_group(groups, scores, size, -np.inf)[groups]))
    return np.asarray(exponentials / sum_by_group(groups, exponentials, size)[groups])


@dataclass(frozen=True)
class ListwiseRanker:
    """A linear score plus one hidden layer of rectifiers."""

    linear: Matrix
    hidden: Matrix
    output: Matrix

    def compute_scores(self, inputs: Matrix) -> Values:
        """Return the score of each row. Only differences within a group mean anything."""
        return np.asarray(inputs @ self.linear + np.maximum(inputs @ self.hidden, 0) @ self.output)


def fit_ranker(
    inputs: Matrix, groups: Ids, is_positive: Mask, weights: Values, prior: Values, seed: int
) -> ListwiseRanker:
    """Maximise the softmax probability of each group's positive rows, of which it must have one.

    `weights` is by group, and the linear part is penalised for its distance from `prior`.
    """
    width = inputs.shape[1]
    hidden_count = (width + 1) * _HIDDEN_SIZE
    centre = np.append(prior, np.zeros(hidden_count))
    penalty = np.repeat([_LINEAR_PENALTY, _HIDDEN_PENALTY], [width, hidden_count])

    def unpack(parameters: Values) -> ListwiseRanker:
        linear, hidden, output = np.split(parameters.astype(np.float32), [width, -_HIDDEN_SIZE])
        return ListwiseRanker(linear, hidden.reshape(width, _HIDDEN_SIZE), output)

    def compute_loss(parameters: Values) -> tuple[float, Values]:
        model = unpack(parameters)
        activations = np.maximum(inputs @ model.hidden, 0)
        probability = softmax_by_group(groups, inputs @ model.linear + activations @ model.output)
        mass = sum_by_group(groups, probability * is_positive, len(weights))[groups] + 1e-30
        target = probability * is_positive / mass
        error = ((probability - target) * weights[groups]).astype(np.float32)
        hidden_gradient = inputs.T @ ((activations > 0) * error[:, None]) * model.output
        gradient = np.concatenate([error @ inputs, hidden_gradient.ravel(), error @ activations])
        shift = parameters - centre
        loss = penalty @ shift**2 / 2 - (probability * weights[groups]) @ np.log(mass)
        return float(loss), gradient + penalty * shift

    noise = np.random.default_rng(seed).normal(0, 0.15, hidden_count)
    start, options = np.append(prior, noise), {"maxiter": _MAX_ITERATIONS}
    return unpack(minimize(compute_loss, start, jac=True, method="L-BFGS-B", options=options).x)  # type: ignore[call-overload]


def fit_logistic(
    inputs: Values,
    is_positive: Mask,
    prior: Values,
    penalty: float = 2.0,
    offset: Values | float = 0.0,
) -> Values:
    """Return the coefficients of a logistic regression, penalised for distance from `prior`.

    `offset` is added to the logits.
    """

    def compute_loss(coefficients: Values) -> tuple[float, Values]:
        logits, shift = inputs @ coefficients + offset, coefficients - prior
        loss = np.logaddexp(0, logits).sum() - logits @ is_positive + penalty * shift @ shift / 2
        return float(loss), (expit(logits) - is_positive) @ inputs + penalty * shift

    return np.asarray(minimize(compute_loss, prior, jac=True, method="L-BFGS-B").x)
