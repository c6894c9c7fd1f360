"""The candidate parents of a term in an ontology, and their features."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array, vstack

from ontobuild.learning.arrays import (
    Features,
    Ids,
    Matrix,
    build_incidence,
    build_sparse,
    dot_pairs,
    find_nearest,
    get_cells,
    keep_row_maxima,
    list_cells,
    max_by_group,
    normalize_rows,
    replace_data,
    select_top,
)
from ontobuild.learning.context import LearningContext
from ontobuild.learning.extension.ontology import Ontology
from ontobuild.learning.extension.similarity import (
    NEIGHBOUR_COUNT,
    ConceptSimilarity,
    EncodedTerms,
    TermTexts,
)
from ontobuild.learning.extension.text_evidence import ABSENT, TextEvidence
from ontobuild.learning.vectors import TermVectors
from ontobuild.learning.wording import get_term_key, list_broader_phrases
from ontobuild.model.labels import get_head_noun

_CANDIDATES_PER_SOURCE = 14
_TEMPERATURE = 0.07
"""A neighbour whose cosine is lower by this much has 1/e of the vote."""
_BLOCK_SIZE = 256


@dataclass(frozen=True)
class ParentQuery:
    """A term whose parents are to be ranked."""

    label: str
    concept: int = ABSENT
    """The ontology's concept of that name. Its own links are hidden from the features."""
    row: int = ABSENT
    """Its row of the `TextEvidence`."""
    definition: str = ""
    """Used if the text has none."""


@dataclass(frozen=True)
class CandidateParents:
    """Pairs of a query's index and a concept, sorted by query."""

    query: Ids
    parent: Ids
    features: Features
    neighbours: csr_array
    """The weight of each query's most similar concepts."""


class ParentFeatures:
    """Compares terms with the concepts of an ontology, and with their children."""

    def __init__(
        self, context: LearningContext, ontology: Ontology, text: TextEvidence | None
    ) -> None:
        self._ontology, self._text = ontology, text
        rows = text.rows if text else np.full(ontology.size, ABSENT)
        texts = self._collect_texts(
            [
                ParentQuery(term.preferred_label, row=row, definition=term.definition)
                for term, row in zip(ontology.terms, rows.tolist(), strict=True)
            ]
        )
        self._similarity = ConceptSimilarity(context, texts, rows != ABSENT, ontology.child_count)
        self._heads = _list_head_words(texts.keys)
        self._is_like_new = (ontology.child_count == 0) & ((rows != ABSENT) | (text is None))
        """The leaves, and of those the ones in the text if there is one."""
        self._new_child_count = ontology.parents.T @ self._is_like_new.astype(np.float32)

    def collect_candidates(self, queries: Sequence[ParentQuery]) -> CandidateParents:
        """Return the parents that any one signal suggests for each query."""
        starts = range(0, max(len(queries), 1), _BLOCK_SIZE)
        blocks = [self._collect_block(queries[start : start + _BLOCK_SIZE]) for start in starts]
        return CandidateParents(
            np.concatenate([each.query + at for at, each in zip(starts, blocks, strict=True)]),
            np.concatenate([each.parent for each in blocks]),
            {
                name: np.concatenate([each.features[name] for each in blocks], dtype=np.float32)
                for name in blocks[0].features
            },
            csr_array(vstack([each.neighbours for each in blocks])),
        )

    def _collect_block(self, queries: Sequence[ParentQuery]) -> CandidateParents:
        ontology, count = self._ontology, len(queries)
        own = np.array([query.concept for query in queries], dtype=np.intp)
        inside = np.flatnonzero(own != ABSENT)
        is_own = build_sparse(inside, own[inside], np.ones(len(inside)), (count, ontology.size))
        hidden = csr_array(is_own + is_own @ ontology.descendants)
        texts = self._collect_texts(queries)
        terms = self._similarity.encode_terms(texts)
        signals = self._compute_signals(queries, texts, terms, own, hidden)

        proposed = [keep_row_maxima(each, _CANDIDATES_PER_SOURCE) for each in signals.values()]
        if terms.vectors and (targets := self._similarity.vectors):
            as_child = terms.vectors.as_child
            proposed.append(find_nearest(as_child, targets.as_parent, _CANDIDATES_PER_SOURCE))
        broadest = [*select_top(self._new_child_count, _CANDIDATES_PER_SOURCE), ontology.root]
        union = sum(map(abs, proposed), build_incidence([broadest] * count, ontology.size))
        allowed = csr_array(_remove_cells(union.sign(), hidden).multiply(ontology.is_class))
        allowed.eliminate_zeros()
        query, parent = list_cells(allowed)

        features: Features = {
            name: np.sqrt(get_cells(each, query, parent).clip(0)) for name, each in signals.items()
        }
        features["regression"] = 3 * features["regression_branch"] ** 2
        # The most specific of the supported parents is the likeliest.
        for name in ("wording", "label_contains", "stated", "link_score"):
            if name in signals:
                below = get_cells(signals[name] @ ontology.ancestors, query, parent)
                above = signals[name][query].multiply(ontology.ancestors[parent]).sum(axis=1)
                features |= {f"{name}_below": np.tanh(below), f"{name}_above": np.tanh(above)}
        features |= self._compare_words(texts, terms, query, parent)
        features |= self._describe_parents(terms.vectors, own[query], query, parent)
        nearest = signals.get("meaning_neighbour", signals["description_neighbour"])
        return CandidateParents(query, parent, features, nearest)

    def _collect_texts(self, queries: Sequence[ParentQuery]) -> TermTexts:
        text = self._text
        return TermTexts(
            [get_term_key(each.label) for each in queries],
            [(text and text.get_definition(each.row)) or each.definition for each in queries],
            [text.get_description(each.row) if text else "" for each in queries],
        )

    def _compute_signals(
        self,
        queries: Sequence[ParentQuery],
        texts: TermTexts,
        terms: EncodedTerms,
        own: Ids,
        hidden: csr_array,
    ) -> dict[str, csr_array]:
        """Return the support for each concept: direct, and through the concepts below it."""
        similarity, words = self._similarity, self._similarity.words
        signals = {"wording": _remove_cells(self._match_broader_phrases(texts.keys), hidden)}
        described = texts.prefix_keys(texts.definitions)
        for name, phrases in (("label", texts.keys), ("description", described)):
            contained = _keep_complete(_remove_cells(words.compute_shares(phrases), hidden))
            signals[f"{name}_contains"] = normalize_rows(contained @ diags_array(words.specificity))
        voters = {
            name: _weigh_neighbours(_remove_cells(cosines, hidden))
            for name, cosines in similarity.compute_similarities(terms).items()
        }
        signals |= {f"{name}_neighbour": weights for name, weights in voters.items()}
        regression = similarity.compute_regression_weights(terms, own)
        voters |= {"regression": _remove_cells(regression, hidden), "wording": signals["wording"]}
        if self._text:
            rows = np.array([query.row for query in queries], dtype=np.intp)
            for name, matrix in self._text.matrices.items():
                signals[name] = _remove_cells(matrix[rows], hidden)
            voters["cohyponyms"] = signals.pop("cohyponyms")
            voters["link_score"] = normalize_rows(signals["link_score"].power(2), 0.5)
        for name, weights in voters.items():
            signals[f"{name}_siblings"] = weights @ self._ontology.parents
            signals[f"{name}_branch"] = weights @ self._ontology.ancestors
        return signals

    def _compare_words(
        self, texts: TermTexts, terms: EncodedTerms, query: Ids, parent: Ids
    ) -> Features:
        similarity, words = self._similarity, self._similarity.words
        shares = {
            "share_in_label": words.compute_shares(texts.keys),
            "share_in_description": words.compute_shares(texts.prefix_keys(texts.definitions)),
            "share_in_passages": similarity.passages.compute_shares(
                texts.prefix_keys(texts.passages)
            ),
            "fragment_share": similarity.fragments.compute_shares(texts.keys),
        }
        lengths = np.diff(words.index_texts(texts.keys).indptr)
        features: Features = {name: get_cells(each, query, parent) for name, each in shares.items()}
        return features | {
            "overlap": terms.fragments[query]
            .multiply(similarity.fragments.labels[parent])
            .sum(axis=1),
            "same_head": _list_head_words(texts.keys)[query] == self._heads[parent],
            "is_shorter": words.lengths[parent] < lengths[query],
            "has_definition": np.array([*map(bool, texts.definitions)])[query],
        }

    def _describe_parents(
        self, vectors: TermVectors | None, own: Ids, query: Ids, parent: Ids
    ) -> Features:
        """Return each parent's size and fit, as they would be without the `own` concept."""
        ontology = self._ontology
        is_own_parent, is_own_ancestor = (
            get_cells(links, own, parent) * (own != ABSENT)
            for links in (ontology.parents, ontology.ancestors)
        )
        child_count = ontology.child_count[parent] - is_own_parent
        new_child_count = self._new_child_count[parent] - is_own_parent * self._is_like_new[own]
        descendant_count = np.diff(ontology.descendants.indptr)[parent] - is_own_ancestor
        features: Features = {
            "has_children": child_count > 0,
            "child_count": np.log1p(child_count) / 3,
            "new_child_count": np.log1p(new_child_count) / 3,
            "descendant_count": np.log1p(descendant_count) / 3,
            "is_root": parent == ontology.root,
        }
        if self._text:
            features["parent_in_text"] = self._text.rows[parent] != ABSENT
        if vectors and (targets := self._similarity.vectors):
            features |= _compare_vectors(vectors, targets, query, parent)
            distinct, indices = np.unique_inverse(parent)
            totals: Matrix = csr_array(ontology.parents.T)[distinct] @ targets.label
            products = dot_pairs(vectors.label, totals, query, indices)
            products -= is_own_parent * dot_pairs(vectors.label, targets.label, query, own)
            features["cosine_children"] = (3 * products + features["cosine"]) / (child_count + 1)
        return features

    def _match_broader_phrases(self, keys: Sequence[str]) -> csr_array:
        """Return the concepts that each key's wording implies, the nearest with most weight."""
        cells = []
        for index, key in enumerate(keys):
            found = (
                c for p in list_broader_phrases(key) for c in self._ontology.names.find_concepts(p)
            )
            cells += [(index, each, rank) for rank, each in enumerate(dict.fromkeys(found))]
        query, concept, rank = np.array(cells, dtype=np.intp).reshape(-1, 3).T
        return build_sparse(query, concept, 0.25**rank, (len(keys), self._ontology.size))


def _list_head_words(keys: Sequence[str]) -> NDArray[np.str_]:
    return np.array([get_head_noun(key).removesuffix("s") for key in keys], dtype=str)


def _remove_cells(matrix: csr_array, cells: csr_array) -> csr_array:
    return csr_array(matrix - matrix.multiply(cells))


def _keep_complete(shares: csr_array) -> csr_array:
    rows, columns = list_cells(shares)
    return build_sparse(rows, columns, shares.data > 0.99, shares.shape)


def _weigh_neighbours(similarity: csr_array) -> csr_array:
    """Return a softmax over each row's best cells, shrunk where even the best is dissimilar."""
    nearest = keep_row_maxima(similarity, NEIGHBOUR_COUNT)
    rows = list_cells(nearest)[0]
    best = max_by_group(rows, nearest.data, nearest.shape[0])[rows]
    weights = normalize_rows(replace_data(nearest, np.exp((nearest.data - best) / _TEMPERATURE)))
    return replace_data(weights, weights.data * best)


def _compare_vectors(terms: TermVectors, targets: TermVectors, query: Ids, parent: Ids) -> Features:
    """Return cosines and is-a logits, scaled so that one penalty suits every feature."""
    return {
        "cosine": 3 * dot_pairs(terms.label, targets.label, query, parent),
        "cosine_meaning": 3 * dot_pairs(terms.meaning, targets.meaning, query, parent),
        "isa_label": dot_pairs(terms.label_as_child, targets.as_parent, query, parent) / 5,
        "isa_definition": dot_pairs(terms.definition_as_child, targets.as_parent, query, parent)
        / 5,
        "isa_reversed": dot_pairs(terms.as_parent, targets.label_as_child, query, parent) / 5,
    }
