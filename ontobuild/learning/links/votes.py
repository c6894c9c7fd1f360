"""What the stated links of related concepts say about a pair."""

import numpy as np
from scipy.sparse import csr_array

from ontobuild.learning.arrays import (
    Features,
    Ids,
    build_sparse,
    dot_pairs,
    drop_diagonal,
    find_nearest,
    get_cells,
    keep_row_maxima,
    list_cells,
    max_by_group,
    normalize_rows,
    normalize_vectors,
    replace_data,
)
from ontobuild.learning.links.evidence_matrices import EvidenceMatrices

_NEIGHBOUR_COUNT = 10
_CHILD_COUNT = 24
_MAX_STEM_FREQUENCY = 250
_MAX_VOTERS = 5000


class NeighbourVotes:
    """Predicts each link from the known parents of the child's neighbours.

    Attributes:
        neighbours: The weights of each concept's "cohyponyms", of the concepts with the
            "same_stem", and of the "nearest" ones by embedding.
        matrices: Each kind of vote, by child and parent.
    """

    def __init__(self, evidence: EvidenceMatrices) -> None:
        self._evidence, known = evidence, evidence.known_parents
        stems = evidence.stem_matrices["modifiers"]
        frequency = stems.sum(axis=0)[stems.indices]
        rare = replace_data(stems, (frequency < _MAX_STEM_FREQUENCY) / frequency)
        rare.eliminate_zeros()
        sharing = keep_row_maxima(drop_diagonal(stems @ rare.T), _NEIGHBOUR_COUNT)
        self.neighbours = {
            "cohyponyms": evidence.cohyponyms,
            "same_stem": normalize_rows(sharing, 0.02),
        }
        if vectors := evidence.concepts.vectors:
            self._centred = normalize_vectors(vectors.meaning - vectors.meaning.mean(axis=0))
            self._child_totals = known.T @ self._centred
            voters = np.argsort(-evidence.concept_features["term_count"], kind="stable")[
                :_MAX_VOTERS
            ]
            nearest = find_nearest(self._centred, self._centred[voters], _NEIGHBOUR_COUNT + 1)
            rows, columns = list_cells(nearest)
            weights = build_sparse(rows, voters[columns], nearest.data.clip(0) ** 2, evidence.size)
            self.neighbours["nearest"] = normalize_rows(drop_diagonal(weights), 0.1)
        children = normalize_rows(keep_row_maxima(csr_array(known.T), _CHILD_COUNT), 1)
        self.matrices = {f"votes_{name}": each @ known for name, each in self.neighbours.items()}
        self.matrices |= {"votes_children": children @ known, "chain": _multiply_max(known, known)}

    def compute_features(self, child: Ids, parent: Ids) -> Features:
        """Return the votes for each pair, and how it compares with the known links."""
        links = self._evidence.known_parents
        known = get_cells(links, child, parent)
        features: Features = {
            name: get_cells(each, child, parent) for name, each in self.matrices.items()
        }
        features |= {
            "known": known,
            "known_reversed": get_cells(links, parent, child),
            "other_ancestors": links.sum(axis=1)[child] - known,
            "child_descendants": np.log1p(links.sum(axis=0))[child],
            # If the parent's own parents do not fit the child, the parent has another sense.
            "inherited_agreement": normalize_rows(links, 0.2)[parent]
            .multiply(links[child])
            .sum(axis=1),
        }
        if self._evidence.concepts.vectors:
            # The cosine to the centroid of the parent's other children.
            products = dot_pairs(self._centred, self._child_totals, child, parent) - known
            squared = (self._child_totals**2).sum(axis=1)[parent] - 2 * known * products - known**2
            features["cosine_children"] = products / np.sqrt(squared.clip(0) + 0.25)
        return features


def _multiply_max(left: csr_array, right: csr_array) -> csr_array:
    """Return the best product over each path of two links, in place of their sum."""
    rows, middles = list_cells(left)
    second = right[middles]
    path, columns = list_cells(second)
    size = left.shape[0]
    cells, cell = np.unique(rows[path] * size + columns, return_inverse=True)
    best = max_by_group(cell, left.data[path] * second.data, len(cells))
    return build_sparse(cells // size, cells % size, best, size)
