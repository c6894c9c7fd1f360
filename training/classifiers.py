"""Fit gradient-boosted trees to the examples of many builds."""

from collections.abc import Sequence
from dataclasses import dataclass

import lightgbm
import numpy as np

from ontobuild.learning.arrays import Features
from ontobuild.learning.trees import Split, TreeEnsemble
from training.config import TreeConfig

_INCREASING = tuple(
    """
    previous known isa_root isa_label isa_definition isa_centred isa_best isa_stated isa_over
    cosine_over cosine_members cosine_children cosine_seed cosine_stated profile_ probe
    propagated_ likeness_
    support best_ under_root parent_membership parent_purity exact_parent cohyponym_ same_head_
    same_ending shorter_membership head_membership votes_ chain modifiers_in own_modifiers stated
    wording title_count primary_definition marked_count
    """.split()  # noqa: SIM905
)
"""Prefixes of the features that can only raise a probability, in any domain."""


@dataclass(frozen=True)
class Examples:
    """The labelled rows of one build."""

    names: list[str]
    rows: np.ndarray
    labels: np.ndarray
    weights: np.ndarray


def select_examples(
    features: Features,
    labels: np.ndarray,
    groups: np.ndarray,
    weight: float,
    config: TreeConfig,
    seed: int,
) -> Examples:
    """Keep the labelled rows, but only a weighted sample of those that are plainly negative."""
    names = sorted(features)
    previous = features.get("previous", features.get("known", np.ones(len(labels))))
    is_easy = (labels == 0) & (previous < config.easy_probability)
    share = min(config.max_easy_rows / max(is_easy.sum(), 1), 1)
    is_drawn = np.random.default_rng(seed).random(len(labels)) < share
    kept = ~np.isnan(labels) & (~is_easy | is_drawn)
    weights = np.bincount(groups)[groups] ** -float(config.group_damping)
    # A build's weight grows with the root of its positives, so that no domain is learned by heart.
    weights *= (
        weight * 20 / np.sqrt(np.nansum(labels * weights) + 100) / np.where(is_easy, share, 1)
    )
    rows = np.stack([features[name][kept] for name in names], axis=1, dtype=np.float32)
    return Examples(names, rows, labels[kept], weights[kept])


def fit_trees(
    examples: Sequence[Examples], config: TreeConfig, seed: int, omitted: tuple[str, ...]
) -> TreeEnsemble:
    """Fit one classifier, without the features whose names start with one of `omitted`."""
    columns = [i for i, name in enumerate(examples[0].names) if not name.startswith(omitted)]
    names = [examples[0].names[index] for index in columns]
    dataset = lightgbm.Dataset(
        np.vstack([each.rows[:, columns] for each in examples]),
        np.concatenate([each.labels for each in examples]),
        weight=np.concatenate([each.weights for each in examples]),
    )
    parameters = {
        "objective": "binary",
        "learning_rate": config.learning_rate,
        "num_leaves": config.leaf_count,
        "min_sum_hessian_in_leaf": config.min_leaf_weight,
        "min_data_in_leaf": config.min_leaf_rows,
        "lambda_l2": config.l2_penalty,
        "feature_fraction": config.feature_fraction,
        "monotone_constraints": [
            int(n.startswith(_INCREASING) and "reversed" not in n and "stated_link" not in n)
            for n in names
        ],
        "max_bin": 31,
        "seed": seed,
        "deterministic": True,
        "force_col_wise": True,
        "num_threads": 1,
        "verbosity": -1,
    }
    trees = lightgbm.train(parameters, dataset, config.tree_count).dump_model()["tree_info"]
    return TreeEnsemble(tuple(_convert_node(tree["tree_structure"], names) for tree in trees))


def _convert_node(node: dict, names: list[str]) -> Split | float:
    if "leaf_value" in node:
        return round(float(node["leaf_value"]), 5)
    threshold = float(f"{np.clip(node['threshold'], -1e30, 1e30):.6g}")
    # LightGBM reads a missing value as 0 if the feature had none in training.
    missing_goes_left = node["default_left"] if node["missing_type"] == "NaN" else threshold >= 0
    children = (_convert_node(node[side], names) for side in ("left_child", "right_child"))
    return Split(names[node["split_feature"]], threshold, missing_goes_left, *children)
