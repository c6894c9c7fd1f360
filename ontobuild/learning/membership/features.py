"""Features of "this term falls under the root", given the current estimate for all terms."""

import re

import numpy as np

from ontobuild.learning.arrays import (
    Features,
    Ids,
    Mask,
    Matrix,
    Values,
    average_others_in_group,
    drop_diagonal,
    max_by_group,
    normalize_vectors,
    select_top,
    sum_by_group,
)
from ontobuild.learning.candidates.graph import NO_NODE, StatementKind, TermGraph
from ontobuild.learning.candidates.propagation import (
    LIKELY,
    Anchors,
    Propagation,
    average_cohyponyms,
    compute_purity,
    walk_from_seeds,
)
from ontobuild.learning.candidates.usage import compute_usage_features
from ontobuild.learning.vectors import TermVectors
from ontobuild.model.mentions import Mention, PatternKind

_REFERENCE_CATEGORIES = 20
_RIDGE_PENALTY = 3.0
_GROUP = re.compile(r"(?:genus|family|order|tribe|group|class) of ")


def compute_propagation_features(
    graph: TermGraph, pool: Ids, estimate: Propagation, name: str
) -> Features:
    """Return each node's propagated membership, and the strength of its categories."""
    rows, strength = graph.statements, estimate.strength
    total = graph.stated.sum(axis=1)
    best = max_by_group(rows.term, strength[rows.parent] * rows.is_link, graph.size)
    by_node = {
        "membership": estimate.membership,
        "strength": strength,
        "parents": np.where(total > 0, graph.stated @ strength / (total + 1e-6), np.nan),
        "best_parent": np.where(total > 0, best, np.nan),
    }
    return {f"propagated_{name}_{part}": values[pool] for part, values in by_node.items()}


def compute_fixed_features(
    graph: TermGraph, pool: Ids, anchors: Anchors, vectors: TermVectors | None
) -> Features:
    """Return the features that depend on the root and seeds but not on the current estimate."""
    rows = graph.statements
    is_root = np.zeros(graph.size)
    is_root[anchors.root] = 1
    names_group = np.array(list(map(_names_group, graph.mentions)), dtype=bool)
    under_root = graph.implied @ is_root
    walk = walk_from_seeds(graph, anchors)
    reference = np.median(walk[walk > 0]) if walk.any() else 1
    first_words = np.unique(
        [graph.keys[node].partition(" ")[0] for node in pool], return_inverse=True
    )[1]
    counts = graph.usage["count"][pool] + graph.term_count[pool] + 1
    features = compute_usage_features(graph, pool) | {
        "under_root": under_root[pool],
        "under_root_share": (under_root / (graph.stated.sum(axis=1) + 0.5))[pool],
        "root_under_term": (graph.implied.T @ is_root)[pool],
        "listed_with_root": np.log1p(average_cohyponyms(graph, is_root)[0][pool].clip(0)),
        "children_under_root": compute_purity(graph, np.minimum(under_root, 1))[pool],
        "head_is_root": (graph.wording @ is_root)[pool],
        "seed_walk": np.log(walk[pool] / reference + 1e-3),
        "seed_walk_rank": np.log1p(np.searchsorted(np.sort(-walk), -walk[pool])),
        "definition_count": np.log1p(
            graph.count_by_term(rows.kind == StatementKind.DEFINITION)[pool]
        ),
        "group_share": graph.count_by_term(names_group[rows.mention])[pool]
        / (graph.term_count[pool] + 0.5),
        "as_parent_count": np.log1p(graph.stated.sum(axis=0)[pool]),
        "first_word_spread": np.log1p(np.bincount(first_words)[first_words]),
        "first_word_share": counts / sum_by_group(first_words, counts, len(pool))[first_words],
        "share_of_shorter": counts / (counts + graph.usage["count"][graph.shorter[pool]]),
    }
    root_likeness = _compare_with_root(graph, pool, anchors.root, vectors)
    total = graph.stated.sum(axis=1)[pool]
    for name, values in root_likeness.items():
        inherited = graph.inherit_maximum(values)
        best = max_by_group(rows.term, inherited[rows.parent] * rows.is_link, graph.size)
        features |= {
            f"likeness_{name}_head": np.where(
                graph.head[pool] != pool, values[graph.head[pool]], np.nan
            ),
            f"likeness_{name}_parents": np.where(
                total > 0, (graph.stated @ inherited)[pool] / (total + 1e-6), np.nan
            ),
            f"likeness_{name}_best": np.where(total > 0, best[pool], np.nan),
        }
    if vectors is None:
        return features
    index = _index_pool(graph, pool)
    seeds = index[anchors.seeds if len(anchors.seeds) else [anchors.root]]
    profile = _get_ancestor_profiles(vectors)
    head = index[graph.head[pool]]
    return features | {
        "cosine_seed": (vectors.meaning @ vectors.meaning[seeds].T).max(axis=1),
        "profile_seed": (profile @ profile[seeds].T).max(axis=1),
        "cosine_head": np.where(
            head < 0, np.nan, (vectors.label * vectors.label[head]).sum(axis=1)
        ),
    }


def _compare_with_root(
    graph: TermGraph, pool: Ids, root: int, vectors: TermVectors | None
) -> dict[str, Values]:
    """Return how much each node, as a category, resembles the root: in the children that they
    share, and in what their children mean. "Disorder" is then nearly as telling as "disease"."""
    children = (graph.implied + drop_diagonal(graph.wording))[pool].sign()
    stated = graph.implied.sign()
    sizes = stated.sum(axis=0)
    shared = stated.T @ stated[:, [root]].toarray().ravel()
    likeness = {"overlap": shared / np.sqrt((sizes + 2) * (sizes[root] + 2))}
    if vectors:
        categories = np.flatnonzero(children.sum(axis=0) > 2)
        categories = np.append(categories, root)
        profile = np.hstack(
            [vectors.meaning - vectors.meaning.mean(axis=0), _get_ancestor_profiles(vectors)]
        )
        centroids = normalize_vectors(children[:, categories].T @ profile)
        likeness["meaning"] = np.zeros(graph.size)
        likeness["meaning"][categories] = centroids @ centroids[-1]
    return likeness


def compute_graph_features(graph: TermGraph, pool: Ids, membership: Values) -> Features:
    """Return what each node's parents, cohyponyms, children and wording say of it."""
    rows = graph.statements
    purity = compute_purity(graph, membership)
    inherited = graph.inherit_maximum(membership)
    parent_purity = graph.inherit_maximum(purity)
    total = graph.stated.sum(axis=1)
    cohyponyms, list_count = average_cohyponyms(graph, membership)
    strength = np.maximum(inherited, parent_purity)[rows.parent] * rows.is_link
    is_definition = rows.kind == StatementKind.DEFINITION
    synonyms = rows.kind == StatementKind.SYNONYM
    ends = np.append(rows.term[synonyms], rows.parent[synonyms])
    other_ends = np.append(rows.parent[synonyms], rows.term[synonyms])

    def get_best(values: Values, mask: Mask) -> Values:
        return max_by_group(rows.term[mask], values[mask], graph.size, -1)

    def get_mean(values: Values) -> Values:
        means: Values = np.where(total > 0, graph.stated @ values / (total + 1e-6), np.nan)
        return means

    has_head = graph.shorter != NO_NODE
    by_node = {
        "previous": membership,
        "support": np.log1p(graph.stated @ inherited),
        "opposition": np.log1p(graph.stated @ (1 - np.maximum(inherited, parent_purity))),
        "parent_membership": get_mean(inherited),
        "exact_parent_membership": get_mean(membership),
        "parent_purity": get_mean(parent_purity),
        "best_parent": get_best(inherited[rows.parent], rows.is_link),
        "best_purity": get_best(purity[rows.parent], rows.is_link),
        "best_definition": get_best(strength, is_definition),
        "best_opening": get_best(strength, rows.opens_document & rows.is_link),
        "best_structure": get_best(strength, rows.kind == StatementKind.STRUCTURE),
        "best_alternative": get_best(
            inherited[rows.alternative_parent], rows.alternative_parent > 0
        ),
        "best_synonym": max_by_group(ends, membership[other_ends], graph.size, -1),
        "cohyponym_membership": np.where(list_count > 0, cohyponyms / (list_count + 1e-6), np.nan),
        "cohyponym_support": np.log1p(cohyponyms.clip(0)),
        "purity": np.where(graph.child_count > 0, purity, np.nan),
        "shorter_membership": np.where(has_head, membership[graph.shorter], np.nan),
        "head_membership": np.where(has_head, membership[graph.head], np.nan),
        "head_purity": np.where(has_head, purity[graph.head], np.nan),
    }
    own, is_stated = membership[pool], graph.term_count[pool] > 0
    stated_estimate = np.nan_to_num(get_mean(np.maximum(inherited, parent_purity))[pool])
    endings = np.unique([graph.keys[head][-4:] for head in graph.head[pool]], return_inverse=True)[
        1
    ]
    is_word = graph.shorter[pool] == NO_NODE
    return {name: values[pool] for name, values in by_node.items()} | {
        "same_head_membership": average_others_in_group(graph.head[pool], own, np.ones(len(pool))),
        "same_head_stated": average_others_in_group(graph.head[pool], stated_estimate, is_stated),
        "same_ending_membership": average_others_in_group(endings, own, is_word),
    }


def compute_probe_features(
    graph: TermGraph, pool: Ids, membership: Values, vectors: TermVectors
) -> Features:
    """Return what a classifier that is fitted to this build's sure members says of each node."""
    own = membership[pool]
    # A head word's many phrases are one piece of evidence, and statements make a label surer.
    weights = (1 + 2 * (graph.term_count[pool] > 0)) / np.sqrt(
        np.bincount(graph.head[pool])[graph.head[pool]]
    )
    profile = _get_ancestor_profiles(vectors)
    member_weights = (weights * own**3).astype(np.float32)
    coverage = own * np.log1p(graph.implied.T @ membership)[pool]
    categories = select_top(coverage, _REFERENCE_CATEGORIES, own > LIKELY)
    under_categories = vectors.as_child @ vectors.as_parent[categories].T
    under_categories[categories, np.arange(len(categories))] = -10
    return {
        "probe": _predict_leave_one_out(np.hstack([vectors.meaning, profile]), own, weights),
        "cosine_members": vectors.meaning @ normalize_vectors(member_weights @ vectors.meaning),
        "profile_members": profile @ normalize_vectors(member_weights @ profile),
        "isa_best_category": under_categories.max(axis=1, initial=-10),
    }


def _predict_leave_one_out(inputs: Matrix, targets: Values, weights: Values) -> Values:
    """Fit weighted ridge regression, and predict each row as if it had been left out."""
    scaled = inputs * np.sqrt(weights, dtype=np.float32)[:, None]
    gram = scaled.T @ scaled + _RIDGE_PENALTY * np.eye(inputs.shape[1], dtype=np.float32)
    projected = inputs @ np.linalg.inv(gram)
    predictions = projected @ (inputs.T @ (targets * weights).astype(np.float32))
    leverage = weights * np.einsum("ij,ij->i", projected, inputs)
    return np.asarray((predictions - leverage * targets) / (1 - leverage))


def _get_ancestor_profiles(vectors: TermVectors) -> Matrix:
    """Return the child head's outputs, which are alike for terms with the same ancestors."""
    outputs = vectors.as_child[:, : -vectors.label.shape[1] - 1]
    return normalize_vectors(outputs - outputs.mean(axis=0))


def _names_group(mention: Mention) -> bool:
    """Whether the term is a group of its parent's kinds, as in "X is a family of plants"."""
    start, end = mention.terms[-1].end, mention.parent.start
    return mention.kind is PatternKind.KIND_OF and bool(_GROUP.search(mention.sentence, start, end))


def _index_pool(graph: TermGraph, pool: Ids) -> Ids:
    index = np.full(graph.size, -1)
    index[pool] = np.arange(len(pool))
    return index
