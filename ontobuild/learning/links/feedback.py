"""Adapt a build's link scores to the links that a person has accepted and rejected."""

from dataclasses import replace

import numpy as np
from scipy.special import expit, logit

from ontobuild.learning.arrays import (
    build_sparse,
    dot_pairs,
    get_cells,
    list_cells,
    replace_data,
)
from ontobuild.learning.links.fitting import fit_logistic
from ontobuild.learning.links.scoring import ScoredLinks
from ontobuild.model.decisions import CurationConstraints

_PENALTY = 0.5
_SHARED_WEIGHT = 0.1
"""Against 1 for the parent of a decision: one decision says little about all links of its kind."""
_MAX_DECISIONS = 2000


def adapt_to_decisions(scored: ScoredLinks, constraints: CurationConstraints) -> ScoredLinks:
    """Add a logistic correction, which is 0 without decisions, to each link's logit.

    A decision moves the other links to its parent, the more for children that resemble its own.
    Many decisions also move all links that are stated, worded or merely inferred.
    """
    evidence = scored.problem.evidence
    concepts, vectors = evidence.concepts, evidence.concepts.vectors
    child, parent = list_cells(scored.probability)
    verdict = np.zeros(len(child))
    for sign, links in ((1, constraints.accepted_links), (-1, constraints.rejected_links)):
        verdict += sign * get_cells(concepts.build_link_matrix(links), child, parent)
    examples = np.flatnonzero(verdict)[:_MAX_DECISIONS]
    if not len(examples):
        return scored
    is_stated, is_worded = (
        get_cells(x, child, parent) > 0 for x in (evidence.implied, evidence.wording)
    )
    kinds = _SHARED_WEIGHT * np.c_[is_stated, is_worded, ~(is_stated | is_worded)]
    by_parent = build_sparse(
        np.arange(len(child)), parent, np.ones(len(child)), (len(child), evidence.size)
    )
    pair, example = list_cells(by_parent @ by_parent[examples].T.tocsr())
    similarity = np.full(len(pair), 0.5)
    if vectors:
        similarity = dot_pairs(
            vectors.meaning, vectors.meaning, child[pair], child[examples[example]]
        )
    kernel = build_sparse(pair, example, similarity.clip(0), (len(child), len(examples)))
    logits = logit(scored.probability.data.clip(1e-4, 1 - 1e-4))
    inputs = np.c_[kinds[examples], kernel[examples].toarray()]
    weights = fit_logistic(
        inputs, verdict[examples] > 0, np.zeros(inputs.shape[1]), _PENALTY, logits[examples]
    )
    logits += kinds @ weights[: kinds.shape[1]] + kernel @ weights[kinds.shape[1] :]
    return replace(scored, probability=replace_data(scored.probability, expit(logits)))
