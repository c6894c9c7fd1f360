"""Make the `Term` records of a taxonomy."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from ontobuild.learning.arrays import Ids, Mask, Values
from ontobuild.learning.candidates.usage import compute_usage_features
from ontobuild.learning.concepts.records import Concepts
from ontobuild.learning.context import LearningContext
from ontobuild.learning.isa_scorer import INDIVIDUAL
from ontobuild.model.taxonomy import Term

_MAX_PLURAL_SHARE = 0.2


def create_terms(
    context: LearningContext,
    concepts: Concepts,
    labels: Sequence[Sequence[str]],
    confidence: Values,
    iteration: Ids,
) -> list[Term]:
    """Return a term for each concept. `labels` has each one's labels, the preferred one first."""
    is_individual = _find_individuals(context, concepts)
    terms = []
    for index, (label, *alt_labels) in enumerate(labels):
        definition = concepts.definitions.get(int(concepts.nodes[index]))
        terms.append(
            Term(
                label,
                round(float(confidence[index]), 3),
                bool(is_individual[index]) and not label.islower(),
                tuple(alt_labels),
                int(iteration[index]),
                definition=definition.text if definition else "",
                definition_source=definition.origin if definition else None,
            )
        )
    return terms


def _find_individuals(context: LearningContext, concepts: Concepts) -> Mask:
    """Return which concepts are single things: Picasso, but neither AIDS nor Streptococcus.

    Capitals alone cannot tell them apart, so the taxonomy's names are also judged together.
    """
    usage = compute_usage_features(concepts.graph, concepts.nodes)
    is_name = (usage["named_share"] > 0.4) & (usage["plural_share"] < _MAX_PLURAL_SHARE)
    if not is_name.any():
        return np.asarray(is_name)
    if context.embed is None or concepts.vectors is None:
        return np.asarray(is_name & ~usage["is_abbreviation"] & (is_name.mean() > 0.5))
    [parent] = context.models.isa_scorer.encode_parents(context.embed([INDIVIDUAL]))
    probability = expit(concepts.vectors.as_child @ parent)
    return np.asarray(is_name & (probability + probability[is_name].mean() > 1))
