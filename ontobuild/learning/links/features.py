"""Features of "this concept is a kind of that one"."""

import numpy as np
from scipy.sparse import csr_array

from ontobuild.learning.arrays import (
    Features,
    Ids,
    dot_pairs,
    get_cells,
    normalize_rows,
)
from ontobuild.learning.links.evidence_matrices import EvidenceMatrices
from ontobuild.learning.vectors import TermVectors

_CHILD_FEATURES = (
    "member_child_count",
    "stated_parent_count",
    "word_count",
    "has_definition",
)
_PARENT_FEATURES = (
    "word_count",
    "is_relative",
    "member_child_count",
    "member_phrase_count",
    "modifier_count",
    "modifier_frequency",
    "has_generic_head",
)


def compute_pair_features(evidence: EvidenceMatrices, child: Ids, parent: Ids) -> Features:
    """Return what the text, the wording and the encoder say of each pair by itself."""
    known, stems = evidence.known_parents, evidence.stem_matrices
    matrices = evidence.statement_matrices | {
        "stated_share": normalize_rows(evidence.implied, 0.5),
        "wording": evidence.wording,
        "ending": evidence.ending,
        "listed_together": evidence.listed_together,
    }
    features: Features = {name: get_cells(each, child, parent) for name, each in matrices.items()}
    features |= {
        "stated_reversed": get_cells(evidence.implied, parent, child),
        "wording_reversed": get_cells(evidence.wording, parent, child),
        "same_head": np.equal(
            *evidence.concepts.graph.head[evidence.concepts.nodes[[child, parent]]]
        ),
    }
    modifiers = normalize_rows(stems["modifiers"])[parent]
    for name in ("label", "definition", "parents", "contexts"):
        features[f"modifiers_in_{name}"] = modifiers.multiply(stems[name][child]).sum(axis=1)
    features["label_in_parent"] = (
        normalize_rows(stems["modifiers"])[child].multiply(stems["label"][parent]).sum(axis=1)
    )
    usage = evidence.concept_features
    features |= {f"child_{name}": usage[name][child] for name in _CHILD_FEATURES}
    features |= {f"parent_{name}": usage[name][parent] for name in _PARENT_FEATURES}
    if vectors := evidence.concepts.vectors:
        features |= _compute_encoder_features(vectors, known, child, parent)
        # A narrow parent must fit better than its own head word does: "red blood cell", not "cell".
        shorter = evidence.shorter[parent]
        for name, left, right in (
            ("isa", vectors.as_child, vectors.as_parent),
            ("cosine", vectors.meaning, vectors.label),
        ):
            margin = dot_pairs(left, right, child, parent) - dot_pairs(left, right, child, shorter)
            features[f"{name}_over_head"] = np.where(shorter < 0, np.nan, margin)
    evidenced = np.maximum.reduce(
        [features[f"modifiers_in_{name}"] for name in ("label", "definition", "parents")]
    )
    features["modifiers_in_any"] = evidenced
    own = evidence.own_modifiers[parent]
    described = stems["described"][child]
    features["own_modifiers_in_any"] = np.where(
        np.diff(own.indptr) > 0, own.multiply(described).sum(axis=1), np.nan
    )
    return features


def _compute_encoder_features(
    vectors: TermVectors, known: csr_array, child: Ids, parent: Ids
) -> Features:
    label_isa = dot_pairs(vectors.label_as_child, vectors.as_parent, child, parent)
    definition_isa = dot_pairs(vectors.definition_as_child, vectors.as_parent, child, parent)
    cosine = dot_pairs(vectors.meaning, vectors.label, child, parent)
    # Against the mean concept, so that a parent that is near everything gains nothing by that.
    mean_isa = vectors.as_parent @ vectors.as_child.mean(axis=0)
    mean_cosine = vectors.label @ vectors.meaning.mean(axis=0)
    isa = (label_isa + definition_isa) / 2
    weights = normalize_rows(known)
    has_parents = np.diff(known.indptr)[child] > 0
    stated_children = normalize_rows(csr_array(known.T))
    children_isa = (stated_children @ vectors.as_child * vectors.as_parent).sum(axis=1)
    return {
        "isa_label": label_isa,
        "isa_definition": np.where(vectors.has_definition[child], definition_isa, np.nan),
        "isa_centred": isa - mean_isa[parent],
        "isa_reversed": dot_pairs(vectors.label_as_child, vectors.as_parent, parent, child),
        "isa_parent_children": np.where(np.diff(stated_children.indptr) > 0, children_isa, np.nan)[
            parent
        ],
        "isa_stated_parents": np.where(
            has_parents,
            dot_pairs(weights @ vectors.as_child, vectors.as_parent, child, parent),
            np.nan,
        ),
        "cosine_label": dot_pairs(vectors.label, vectors.label, child, parent),
        "cosine_meaning": cosine,
        "cosine_centred": cosine - mean_cosine[parent],
        "cosine_stated_parents": np.where(
            has_parents, dot_pairs(weights @ vectors.label, vectors.label, child, parent), np.nan
        ),
    }
