"""Assemble scored concepts into a `Taxonomy`."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.sparse import csr_array

from ontobuild.learning.arrays import (
    Values,
    get_cells,
    get_row,
    list_cells,
    max_by_group,
    replace_data,
)
from ontobuild.learning.concepts.records import Concepts
from ontobuild.learning.config import LearningConfig
from ontobuild.learning.context import LearningContext
from ontobuild.learning.hierarchy.evidence import LinkWriter
from ontobuild.learning.hierarchy.selection import select_links
from ontobuild.learning.links.scoring import ScoredLinks
from ontobuild.model.decisions import CurationConstraints
from ontobuild.model.taxonomy import Link

_MAX_DOUBLINGS = 2.5


def create_links(
    context: LearningContext,
    scored: ScoredLinks,
    labels: Sequence[str],
    root: tuple[int, str],
    membership: Values,
    root_reasons: Sequence[str],
) -> Iterator[Link]:
    """Yield the chosen links, and the stated ones that they imply.

    Args:
        context: Supplies the thresholds and the user's decisions.
        scored: The link probabilities.
        labels: Each concept's label.
        root: The root's node and label.
        membership: Each concept's probability under the root.
        root_reasons: Why each concept is under the root, if no sentence says so.
    """
    config, writer = context.config, LinkWriter(scored, labels)
    concepts = scored.problem.evidence.concepts
    probability = _apply_constraints(
        _favour_stated_links(scored, config), concepts, context.constraints
    )
    hierarchy = select_links(probability, config)
    nodes = concepts.nodes.tolist()
    for child, parents in enumerate(hierarchy.parents):
        evidence, row = writer.collect_evidence(child), get_row(scored.probability, child)
        for parent in sorted(hierarchy.ancestors[child]):
            quotes = list(evidence.get(nodes[parent], {}).values())
            if parent in parents or (
                quotes and row.get(parent, 0) >= config.min_listed_probability
            ):
                reason = "" if quotes else writer.explain_inference(child, parent)
                yield writer.create_link(child, labels[parent], row.get(parent, 0), quotes, reason)
        quotes = list(evidence.get(root[0], {}).values())
        if quotes or not parents:
            yield writer.create_link(child, root[1], membership[child], quotes, root_reasons[child])


def _favour_stated_links(scored: ScoredLinks, config: LearningConfig) -> csr_array:
    """Add a bonus for statements and wording, since gold hierarchies omit many true links.

    A pair gets none if the text as often states the reverse, or lists the two side by side.
    Wording gets none against a likelier stated parent: a guinea pig is a rodent and no pig.
    """
    evidence, (child, parent) = scored.problem.evidence, list_cells(scored.probability)
    stated = get_cells(evidence.statement_matrices["stated_exactly"], child, parent)
    opposed = get_cells(evidence.implied.T.tocsr(), child, parent) + np.log2(
        1 + get_cells(evidence.listed_together, child, parent)
    )
    stated, probabilities = stated * (stated > opposed), scored.probability.data
    best_stated = max_by_group(child, probabilities * (stated > 0), evidence.size)
    wording = get_cells(evidence.wording.maximum(evidence.ending), child, parent)
    strength = np.minimum(stated + wording * (probabilities >= best_stated[child]), _MAX_DOUBLINGS)
    bonus = config.stated_link_bonus * strength * (probabilities > config.min_listed_probability)
    return replace_data(
        scored.probability, np.minimum(probabilities + bonus, 1 + probabilities / 10)
    )


def _apply_constraints(
    links: csr_array, concepts: Concepts, constraints: CurationConstraints
) -> csr_array:
    """Remove rejected links from the choice, so that the next best parent takes their place."""
    rejected = concepts.build_link_matrix(constraints.rejected_links)
    return csr_array(links - links.multiply(rejected))
