"""Rank a term's parents, with a model fitted and calibrated on the ontology's own leaves."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import diags_array
from scipy.special import expit, logit

from ontobuild.learning.arrays import (
    Ids,
    Mask,
    Matrix,
    Values,
    build_incidence,
    build_sparse,
    get_cells,
    get_row,
    select_top,
    sum_by_group,
)
from ontobuild.learning.context import LearningContext
from ontobuild.learning.extension.features import CandidateParents, ParentFeatures, ParentQuery
from ontobuild.learning.extension.names import get_variant_key
from ontobuild.learning.extension.ontology import Ontology
from ontobuild.learning.extension.text_evidence import ABSENT, TextEvidence
from ontobuild.learning.links.fitting import fit_logistic, fit_ranker, softmax_by_group
from ontobuild.model.extension import HeldOutAccuracy

_FOLD_COUNT = 4
_MIN_LEAVES, _SUFFICIENT_LEAVES, _MAX_LEAVES = 10, 400, 1500
_DECISION_WEIGHT = 3.0
"""Against 1 for a leaf of the ontology: a decision is about the very terms being proposed."""
_CALIBRATION_DEPTH = 15
_MAX_WITNESSES = 3
_PRIOR_WEIGHTS = {
    "wording": 2.0,
    "label_contains": 1.0,
    "description_contains": 0.5,
    "link_score": 2.0,
    "stated": 1.0,
    "stated_exactly": 0.5,
    "label_siblings": 1.0,
    "meaning_siblings": 1.0,
    "words_siblings": 0.5,
    "cohyponyms_siblings": 1.5,
    "link_score_branch": -1.0,
    "has_children": 1.0,
    "cosine": 0.5,
    "cosine_meaning": 0.5,
    "cosine_children": 0.5,
    "isa_label": 1.0,
    "isa_definition": 0.5,
}
"""The linear weights that an ontology without leaves would get. Every other weight starts at 0."""


@dataclass(frozen=True)
class RankedParent:
    """One candidate parent of a query."""

    concept: int
    parent_probability: float
    """That it is a direct parent."""
    ancestor_probability: float
    """That the term is a kind of it, directly or not."""
    signals: dict[str, float]
    neighbours: dict[int, float]


class ParentRanker:
    """An ensemble of one model for each fold of the leaves, each judged on the fold it left out.

    A leaf is described as a new term would be: by the text's label, without its own links, and
    without the ontology's definition, which usually names the parent.
    """

    def __init__(
        self, context: LearningContext, ontology: Ontology, text: TextEvidence | None
    ) -> None:
        self._ontology, self._text = ontology, text
        self._features = ParentFeatures(context, ontology, text)
        self._rejected: defaultdict[str, set[int]] = defaultdict(set)
        for term, parent in sorted(context.constraints.rejected_links):
            self._rejected[get_variant_key(term)].update(ontology.names.find_concepts(parent))
        self._fit_models(*self._select_examples(context))

    def create_query(self, label: str, concept: int = ABSENT, row: int = ABSENT) -> ParentQuery:
        """Return a query. A concept of the ontology brings its own row and definition."""
        if concept == ABSENT:
            return ParentQuery(label, concept, row)
        row = int(self._text.rows[concept]) if self._text else ABSENT
        return ParentQuery(label, concept, row, self._ontology.terms[concept].definition)

    def rank_parents(self, queries: Sequence[ParentQuery], count: int) -> list[list[RankedParent]]:
        """Return up to `count` parents for each query, best first, without rejected ones."""
        if not queries:
            return []
        candidates = self._features.collect_candidates(queries)
        inputs = _stack_features(candidates)
        scores = np.mean([model.compute_scores(inputs) for model in self._models], axis=0)
        is_allowed = ~self._find_rejected(queries, candidates)
        direct, indirect = self._describe_scores(candidates, inputs, scores - 20 * ~is_allowed)
        parent = expit(direct @ self._parent_calibration)
        ancestor = np.maximum(expit(indirect @ self._ancestor_calibration), parent)
        ranked: list[list[RankedParent]] = [[] for _ in queries]
        for index in _select_best(candidates.query, scores - 1e3 * ~is_allowed, count).tolist():
            if is_allowed[index]:
                query = candidates.query[index]
                ranked[query].append(
                    RankedParent(
                        int(candidates.parent[index]),
                        float(parent[index]),
                        float(ancestor[index]),
                        dict(zip(candidates.features, inputs[index].tolist(), strict=False)),
                        get_row(candidates.neighbours, query),
                    )
                )
        return ranked

    def explain_parent(self, ranked: RankedParent) -> str:
        """Return the signals that support a parent, other than sentences that state the link."""
        ontology, signals = self._ontology, ranked.signals
        name, reasons = ontology.labels[ranked.concept], []
        if signals["wording"]:
            reasons.append(f'its wording implies "{name}"')
        elif signals["label_contains"] or signals["description_contains"]:
            part = "label" if signals["label_contains"] else "definition"
            reasons.append(f'its {part} has the words of "{name}"')
        if signals.get("cohyponyms_siblings"):
            reasons.append(f'the text lists it with kinds of "{name}"')
        witnesses = [
            f'"{ontology.labels[other]}"'
            for other in sorted(ranked.neighbours, key=ranked.neighbours.__getitem__, reverse=True)
            if ranked.concept in get_row(ontology.ancestors, other)
        ][:_MAX_WITNESSES]
        if witnesses:
            verb = "fall" if witnesses[1:] else "falls"
            reasons.append(f'it resembles {", ".join(witnesses)}, which {verb} under "{name}"')
        elif not reasons and ranked.concept in ranked.neighbours:
            reasons.append(f'it resembles "{name}"')
        return "; ".join(reasons) or f'nothing links the two; its label is scored against "{name}"'

    def _select_examples(self, context: LearningContext) -> tuple[list[ParentQuery], Values, int]:
        """Return leaves and then the terms of rejected links, their weights, and the leaf count."""
        ontology, text, taxonomy = self._ontology, self._text, self._ontology.taxonomy
        is_leaf = (ontology.child_count == 0) & (np.diff(ontology.parents.indptr) > 0)
        if not taxonomy.settings.is_import:
            is_leaf &= np.diff(ontology.ancestors.indptr) > 1  # the others were never placed
        is_accepted = np.isin(ontology.labels, [x.term for x in taxonomy.links if x.curated])
        in_text = text.rows != ABSENT if text else np.ones(ontology.size, dtype=bool)
        count = min(
            max(int((is_leaf & (in_text | is_accepted)).sum()), _SUFFICIENT_LEAVES), _MAX_LEAVES
        )
        priority = np.random.default_rng(0).random(ontology.size) + in_text + 2 * is_accepted
        leaves = select_top(priority, count, is_leaf).tolist()
        labels = [
            text.get_key(text.rows[leaf])
            if text and in_text[leaf]
            else ontology.terms[leaf].preferred_label
            for leaf in leaves
        ]
        queries = [
            replace(each, definition="")
            for each in map(self.create_query, labels, leaves, strict=True)
        ]
        rows = {
            get_variant_key(label): row for row, label in enumerate(text.labels if text else ())
        }
        for label in sorted({term for term, _ in context.constraints.rejected_links}):
            [concept, *_] = ontology.names.find_concepts(label) or [ABSENT]
            queries.append(
                self.create_query(label, concept, rows.get(get_variant_key(label), ABSENT))
            )
        weights = np.full(len(queries), _DECISION_WEIGHT)
        weights[: len(leaves)][~is_accepted[leaves]] = 1
        return queries, weights, len(leaves)

    def _fit_models(self, queries: list[ParentQuery], weights: Values, leaf_count: int) -> None:
        ontology = self._ontology
        candidates = self._features.collect_candidates(queries)
        query, inputs = candidates.query, _stack_features(candidates)
        own = np.array([each.concept for each in queries], dtype=np.intp)[query]
        is_leaf, is_rejected = query < leaf_count, self._find_rejected(queries, candidates)
        is_parent = is_leaf & (get_cells(ontology.parents, own, candidates.parent) > 0)
        is_ancestor = is_leaf & (get_cells(ontology.ancestors, own, candidates.parent) > 0)
        # A rejection says only that some other candidate is the parent.
        is_positive = np.where(is_leaf, is_parent, ~is_rejected)
        is_usable = sum_by_group(query, is_positive, len(queries))[query] > 0
        prior = np.array([_PRIOR_WEIGHTS.get(name, 0.0) for name in (*candidates.features, "bias")])
        scores, self._models = np.zeros(len(query)), []
        for fold in range(_FOLD_COUNT):
            is_held_out = query % _FOLD_COUNT == fold
            rows = is_usable & ~is_held_out
            model = fit_ranker(inputs[rows], query[rows], is_positive[rows], weights, prior, fold)
            scores[is_held_out] = model.compute_scores(inputs[is_held_out])
            self._models.append(model)

        direct, indirect = self._describe_scores(candidates, inputs, scores)
        best = _select_best(query, scores, _CALIBRATION_DEPTH)
        best = best[is_leaf[best] | is_rejected[best]]
        self._parent_calibration = fit_logistic(direct[best], is_parent[best], np.eye(2)[0])
        self._ancestor_calibration = fit_logistic(
            indirect[best], is_ancestor[best], np.eye(indirect.shape[1])[0]
        )
        first = _select_best(query, scores, 1)
        is_informative = is_parent | is_ancestor & (candidates.parent != ontology.root)
        self.accuracy = HeldOutAccuracy()
        if leaf_count >= _MIN_LEAVES:
            shares = (
                round(float(x[first].sum()) / leaf_count, 3) for x in (is_parent, is_informative)
            )
            self.accuracy = HeldOutAccuracy(leaf_count, *shares)

    def _describe_scores(
        self, candidates: CandidateParents, inputs: Matrix, scores: Values
    ) -> tuple[Values, Values]:
        """Return the inputs of the calibrations, for a direct parent and for an ancestor."""
        query, parent = candidates.query, candidates.parent
        probability = softmax_by_group(query, scores)
        shape = candidates.neighbours.shape
        below = build_sparse(query, parent, probability, shape) @ self._ontology.ancestors
        own = logit(probability.clip(1e-6, 0.995))
        branch = logit((probability + get_cells(below, query, parent)).clip(1e-6, 0.995))
        return np.c_[own, np.ones(len(own))], np.c_[branch, own, inputs]

    def _find_rejected(self, queries: Sequence[ParentQuery], candidates: CandidateParents) -> Mask:
        """Return which candidates a person rejected."""
        ontology = self._ontology
        rejected = build_incidence(
            [self._rejected.get(get_variant_key(each.label), ()) for each in queries], ontology.size
        )
        # Nor is a new term a kind of anything below. An existing one may have been moved there.
        is_new = np.array([each.concept == ABSENT for each in queries])
        rejected += diags_array(is_new * 1.0) @ rejected @ ontology.descendants
        return get_cells(rejected, candidates.query, candidates.parent) > 0


def _stack_features(candidates: CandidateParents) -> Matrix:
    columns = [*candidates.features.values(), np.ones(len(candidates.query))]
    return np.stack(columns, axis=1, dtype=np.float32)


def _select_best(groups: Ids, scores: Values, count: int) -> Ids:
    """Return the indices of each group's `count` best scores. `groups` must be sorted."""
    order = np.lexsort((-scores, groups))
    return order[np.arange(len(order)) - np.searchsorted(groups, groups) < count]
