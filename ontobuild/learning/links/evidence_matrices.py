"""What the text and the wording say about pairs of concepts, as sparse matrices."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from ontobuild.learning.arrays import (
    Features,
    Ids,
    Mask,
    Values,
    build_incidence,
    build_sparse,
    drop_diagonal,
    keep_row_maxima,
    list_cells,
    normalize_rows,
    replace_data,
)
from ontobuild.learning.candidates.graph import StatementKind
from ontobuild.learning.candidates.usage import compute_usage_features
from ontobuild.learning.concepts.records import Concepts
from ontobuild.learning.wording import list_stems
from ontobuild.model.labels import get_head_phrase

_MAX_COHYPONYMS = 20
_MAX_STATED_PARENTS = 8
_MIN_ENDING, _MIN_STEM = 4, 3


class EvidenceMatrices:
    """Square matrices have a row for the child and a column for the parent."""

    def __init__(self, concepts: Concepts) -> None:
        self.concepts, self._graph, self._nodes = concepts, concepts.graph, concepts.nodes
        self.size = len(concepts.nodes)
        self.keys = [self._graph.keys[node] for node in concepts.nodes.tolist()]
        self._to_concept = self._graph.wording[:, self._nodes]
        self._stem_numbers: dict[str, int] = {}

    def count_statements(self, weights: Values | Mask) -> csr_array:
        """Return the weighted statements under each concept or a phrase that implies it."""
        counts = self._graph.build_statement_matrix(weights)[self._nodes] @ self._to_concept
        return drop_diagonal(replace_data(counts, np.log2(1 + counts.data)))

    @cached_property
    def implied(self) -> csr_array:
        """All statements."""
        return self.count_statements(self._graph.statements.is_link)

    @cached_property
    def statement_matrices(self) -> dict[str, csr_array]:
        """The statements, divided in ways that bear on their reliability."""
        graph, rows = self._graph, self._graph.statements
        alternative = build_sparse(rows.term, rows.alternative_parent, rows.is_link, graph.size)
        by_kind = {
            f"stated_{kind.name.lower()}": self.count_statements(rows.kind == kind)
            for kind in StatementKind
            if kind != StatementKind.SYNONYM
        }
        return by_kind | {
            "stated": self.implied,
            "stated_exactly": graph.stated[self._nodes][:, self._nodes],
            "stated_in_opening": self.count_statements(rows.opens_document),
            "stated_unambiguously": self.count_statements(rows.alternative_parent == 0),
            "stated_as_alternative": alternative[self._nodes] @ self._to_concept,
        }

    @cached_property
    def wording(self) -> csr_array:
        """1 where the child's label implies the parent's."""
        return drop_diagonal(self._to_concept[self._nodes])

    @cached_property
    def ending(self) -> csr_array:
        """1 where the parent's label ends the child's last word, as in "sailboat"."""
        index = {key: number for number, key in enumerate(self.keys)}
        heads = (key.rpartition(" ")[2] for key in self.keys)
        endings = (
            [head[at:] for at in range(_MIN_STEM, len(head) - _MIN_ENDING + 1)] for head in heads
        )
        return build_incidence(
            [[index[e] for e in each if e in index] for each in endings], self.size
        )

    @cached_property
    def known_parents(self) -> csr_array:
        """A rough probability of each link, from its statements and wording alone."""
        stated = replace_data(self.implied, self.implied.data / (self.implied.data + 1))
        return keep_row_maxima(csr_array(stated.maximum(0.8 * self.wording)), _MAX_STATED_PARENTS)

    @cached_property
    def listed_together(self) -> csr_array:
        """The number of lists that hold both concepts."""
        listings = self._graph.listings[self._nodes]
        return drop_diagonal(listings @ listings.T)

    @cached_property
    def cohyponyms(self) -> csr_array:
        """Each concept's commonest cohyponyms, with weights that add up to less than 1."""
        return normalize_rows(keep_row_maxima(self.listed_together, _MAX_COHYPONYMS), 1)

    @cached_property
    def stem_matrices(self) -> dict[str, csr_array]:
        """Which stems each concept's label, modifiers, definition, parents and contexts have."""
        graph, concepts = self._graph, self.concepts
        labels = [list_stems(key) for key in self.keys]
        modifiers = [
            [stem for stem in stems if stem not in concepts.generic_stems] or stems
            for stems in labels
        ]
        for stem in (stem for stems in labels for stem in stems):
            self._stem_numbers.setdefault(stem, len(self._stem_numbers))
        definitions = [concepts.definitions.get(node) for node in self._nodes.tolist()]
        candidates = [graph.candidates.get(node) for node in self._nodes.tolist()]
        parents = keep_row_maxima(graph.stated[self._nodes], _MAX_STATED_PARENTS)
        phrases = np.unique(parents.indices)
        matrices = {
            "label": self._index_stems(labels),
            "modifiers": self._index_stems(modifiers),
            "definition": self._index_stems(list_stems(d.text) if d else () for d in definitions),
            "contexts": self._index_stems(
                list_stems(" ".join(context.sentence for context in c.contexts)) if c else ()
                for c in candidates
            ),
            "parents": (
                parents[:, phrases]
                @ self._index_stems(list_stems(graph.keys[p]) for p in phrases.tolist())
            ).sign(),
        }
        described = matrices["label"] + matrices["definition"] + matrices["parents"]
        return matrices | {"described": described.sign()}

    @cached_property
    def described(self) -> csr_array:
        """1 where the parent is "X root", and the child's label, definition or parents have X."""
        stems = self.stem_matrices
        categories = np.flatnonzero(self.concept_features["has_generic_head"])
        overlap = csr_array(stems["described"] @ normalize_rows(stems["modifiers"])[categories].T)
        rows, columns = list_cells(overlap)
        return build_sparse(rows, categories[columns], overlap.data > 0.99, self.size)

    @cached_property
    def shorter(self) -> Ids:
        """The nearest concept that each one's wording implies, or -1."""
        index = np.full(self._graph.size, -1)
        index[self._nodes] = np.arange(self.size)
        nearest = self._graph.find_nearest_phrase(index >= 0)
        shorter: Ids = index[nearest[self._graph.shorter[self._nodes]]]
        return shorter

    @cached_property
    def own_modifiers(self) -> csr_array:
        """The stems that set a phrase apart from its head noun, with weights that add up to 1."""
        return normalize_rows(
            self._index_stems(
                list_stems(get_head_phrase(key))[:-1]
                + list_stems(key.removeprefix(get_head_phrase(key)))
                for key in self.keys
            )
        )

    @cached_property
    def concept_features(self) -> Features:
        """How general each concept is, and how the text uses it."""
        stems = self.stem_matrices
        return compute_usage_features(self._graph, self._nodes) | {
            "member_child_count": np.log1p(np.bincount(self.implied.indices, minlength=self.size)),
            "member_phrase_count": np.log1p(self.wording.sum(axis=0)),
            "stated_parent_count": np.log1p(np.diff(self.implied.indptr)),
            "modifier_count": stems["modifiers"].sum(axis=1),
            "has_generic_head": stems["label"].sum(axis=1) > stems["modifiers"].sum(axis=1),
            "has_definition": np.isin(self._nodes, list(self.concepts.definitions)),
            "modifier_frequency": np.log1p(
                normalize_rows(stems["modifiers"]) @ stems["definition"].sum(axis=0)
            )
            / np.log(2 + len(self.concepts.definitions)),
        }

    @cached_property
    def generality(self) -> Values:
        """A rough measure of how likely each concept is to be anything's parent."""
        features = self.concept_features
        return np.asarray(
            features["member_child_count"]
            + features["member_phrase_count"]
            + features["has_generic_head"]
            + features["plural_share"]
            + 0.3 * features["count"]
        )

    def _index_stems(self, rows: Iterable[Sequence[str]]) -> csr_array:
        numbers = self._stem_numbers
        return build_incidence(
            [[numbers[s] for s in row if s in numbers] for row in rows], len(numbers)
        )
