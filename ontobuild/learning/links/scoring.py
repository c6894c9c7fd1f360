"""Propose the possible ancestors of each concept, and score them."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ontobuild.learning.arrays import (
    Features,
    Ids,
    Values,
    build_sparse,
    dot_pairs,
    find_nearest,
    get_cells,
    keep_row_maxima,
    list_cells,
    normalize_rows,
    replace_data,
    select_top,
    sum_by_group,
)
from ontobuild.learning.concepts.records import Concepts
from ontobuild.learning.context import LearningContext
from ontobuild.learning.isa_scorer import estimate_trust
from ontobuild.learning.links.evidence_matrices import EvidenceMatrices
from ontobuild.learning.links.features import compute_pair_features
from ontobuild.learning.links.votes import NeighbourVotes

_PROPOSALS_PER_SOURCE = 8
_MIN_VOTE = 0.12
_MAX_DEPTH = 5
_INFERENCE_RATIO = 3
"""The unsupported links that a parent may have, undiscounted, for each supported one."""
_BLOCK_SIZE = 100_000

type Pairs = Ids
"""Two rows: children and parents, as indices of concepts."""


class LinkProblem:
    """The evidence about one set of concepts."""

    def __init__(self, concepts: Concepts) -> None:
        self.evidence = EvidenceMatrices(concepts)
        self.votes = NeighbourVotes(self.evidence)

    def propose_pairs(self, category_count: int) -> Pairs:
        """Return the pairs that any one kind of evidence suggests."""
        evidence = self.evidence
        matrices = [
            keep_row_maxima(evidence.implied, 3 * _PROPOSALS_PER_SOURCE),
            keep_row_maxima(evidence.statement_matrices["stated_as_alternative"], 2),
            evidence.wording,
            evidence.ending,
        ]
        for votes in self.votes.matrices.values():
            strong = replace_data(votes, votes.data * (votes.data >= _MIN_VOTE))
            matrices.append(keep_row_maxima(strong, _PROPOSALS_PER_SOURCE))
        categories = select_top(evidence.generality, category_count)
        suggested = map(list_cells, _suggest_categories(evidence, categories))
        return _merge_pairs(
            *(np.stack(list_cells(matrix)) for matrix in matrices),
            *(np.stack([children, categories[columns]]) for children, columns in suggested),
        )

    def compute_features(self, pairs: Pairs) -> Features:
        """Return the features of each pair."""
        return compute_pair_features(self.evidence, *pairs) | self.votes.compute_features(*pairs)

    def estimate_trust(self) -> float:
        """Return the weight of the classifier that reads embeddings, against the text-only one."""
        if (vectors := self.evidence.concepts.vectors) is None:
            return 0
        stated = self.evidence.implied
        children, parents = list_cells(csr_array(stated - stated.multiply(self.evidence.wording)))
        return estimate_trust(dot_pairs(vectors.as_child, vectors.as_parent, children, parents))

    def discount_unsupported(self, pairs: Pairs, probabilities: Values) -> Values:
        """Lower the links to a parent that far outnumber those that the text or wording supports.

        To the encoder, a vague word such as "piece" resembles a parent of everything.
        """
        evidence, parent = self.evidence, pairs[1]
        supported = (
            evidence.implied + evidence.wording + evidence.described + self.votes.matrices["chain"]
        )
        is_supported = get_cells(supported, *pairs) > 0
        support = sum_by_group(parent, probabilities * is_supported, evidence.size)
        order = np.lexsort((-probabilities, is_supported, parent))
        rank = np.empty(len(order))
        rank[order] = np.arange(1, len(order) + 1) - np.searchsorted(parent[order], parent[order])
        discount = np.sqrt(np.minimum((_INFERENCE_RATIO * support[parent] + 1) / rank, 1))
        return np.where(is_supported, probabilities, probabilities * discount)


@dataclass(frozen=True)
class ScoredLinks:
    """The result of stage 4."""

    problem: LinkProblem
    probability: csr_array
    """That the row's concept is a kind of the column's, directly or not."""


def score_links(
    context: LearningContext, concepts: Concepts, required: Pairs | None = None
) -> ScoredLinks:
    """Score each concept against its possible ancestors, and also the `required` pairs.

    The pairs that likely links entail are scored too, since choosing a link means choosing those.
    """
    problem = LinkProblem(concepts)
    trust = problem.estimate_trust()

    def to_matrix(pairs: Pairs, values: Values) -> csr_array:
        return build_sparse(pairs[0], pairs[1], values, len(concepts.nodes))

    def predict(pairs: Pairs) -> Values:
        probabilities = []
        for block in np.array_split(pairs, pairs.shape[1] // _BLOCK_SIZE + 1, axis=1):
            features = problem.compute_features(block)
            weighted = (
                weight * context.models.predict("link", features, embeddings=embeddings)
                for embeddings, weight in ((True, trust), (False, 1 - trust))
                if weight
            )
            probabilities.append(np.sum(list(weighted), axis=0))
        return np.concatenate(probabilities)

    pairs = problem.propose_pairs(context.config.category_count)
    pairs = pairs if required is None else _merge_pairs(pairs, required)
    probabilities = predict(pairs)
    is_likely = (
        problem.discount_unsupported(pairs, probabilities) >= context.config.min_link_probability
    )
    entailed = likely = keep_row_maxima(
        to_matrix(pairs, probabilities * is_likely), _PROPOSALS_PER_SOURCE
    )
    for _ in range(_MAX_DEPTH - 1):
        entailed = keep_row_maxima(csr_array(likely + entailed @ likely), 3 * _PROPOSALS_PER_SOURCE)
    further = _merge_pairs(np.stack(list_cells(entailed)))
    further = further[:, get_cells(to_matrix(pairs, np.ones(len(probabilities))), *further) == 0]
    pairs, probabilities = np.hstack([pairs, further]), np.append(probabilities, predict(further))
    return ScoredLinks(
        problem, to_matrix(pairs, problem.discount_unsupported(pairs, probabilities))
    )


def _merge_pairs(*groups: Pairs) -> Pairs:
    """Return the distinct pairs of two different concepts, sorted."""
    child, parent = np.hstack(groups)
    size = parent.max(initial=0) + 1
    return np.stack(np.divmod(np.unique((child * size + parent)[child != parent]), size))


def _suggest_categories(evidence: EvidenceMatrices, categories: Ids) -> list[csr_array]:
    """Return, for each concept, the categories that its words or its embedding point to."""
    stems = evidence.stem_matrices
    modifiers = normalize_rows(stems["modifiers"])[categories]
    suggestions = []
    for words in (stems["label"], stems["described"]):
        overlap = csr_array(words @ modifiers.T)
        ranked = (overlap.data > 0.99) * (1 + evidence.generality[categories][overlap.indices])
        suggestions.append(keep_row_maxima(replace_data(overlap, ranked), _PROPOSALS_PER_SOURCE))
    if vectors := evidence.concepts.vectors:
        as_parent = vectors.as_parent[categories]
        suggestions.append(find_nearest(vectors.as_child, as_parent, _PROPOSALS_PER_SOURCE + 4))
        broad = vectors.label[categories[: max(len(categories) // 5, 100)]]
        centred = vectors.meaning - vectors.meaning.mean(axis=0)
        suggestions.append(find_nearest(centred, broad, _PROPOSALS_PER_SOURCE))
    return suggestions
