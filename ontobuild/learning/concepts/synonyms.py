"""Find the members that are one concept under two names."""

import re
from collections import defaultdict
from difflib import SequenceMatcher
from itertools import combinations
from os.path import commonprefix

import numpy as np
from scipy.sparse import csr_array

from ontobuild.learning.arrays import (
    Features,
    Ids,
    Mask,
    Values,
    build_sparse,
    dot_pairs,
    find_nearest,
    get_cells,
    get_row,
    list_cells,
    normalize_rows,
    select_top,
)
from ontobuild.learning.candidates.graph import StatementKind, TermGraph
from ontobuild.learning.vectors import TermVectors
from ontobuild.learning.wording import ARABIC_NUMERALS, list_content_words, list_stems
from ontobuild.model.labels import normalize_label

_NEIGHBOUR_COUNT = 4
_MIN_COSINE = 0.75
_MAX_GROUP_SIZE = 6
_PATTERN_WEIGHTS = {"gloss": 0.4, "or": 0.4}
"""Brackets and "or" also introduce examples and alternatives."""
_ENUMERATOR = re.compile(r"\d.*|.*\d|[a-z]|[ivx]+[ab]?")


def find_synonym_pairs(
    graph: TermGraph, nodes: Ids, is_member: Mask, vectors: TermVectors | None
) -> tuple[Ids, Ids]:
    """Return pairs of indices into `nodes` that may be synonyms, of which one is a member.

    They are stated to be, or have the same stems, or the same modifiers, or like embeddings.
    """
    pairs = [np.stack(list_cells(_count_synonym_statements(graph)[nodes][:, nodes]))]
    members = np.flatnonzero(is_member)
    groups: defaultdict[object, list[int]] = defaultdict(list)
    for index in members.tolist():
        key = graph.keys[nodes[index]]
        groups[frozenset(list_stems(key))].append(index)
        groups[key.rpartition(" ")[0] or key].append(index)
    alike = [pair for group in groups.values() for pair in combinations(group[:_MAX_GROUP_SIZE], 2)]
    pairs.append(np.array(alike, dtype=np.intp).reshape(-1, 2).T)
    if vectors:
        nearest = find_nearest(vectors.label[members], vectors.label[members], _NEIGHBOUR_COUNT)
        pairs.append(members[np.stack(list_cells(nearest))[:, nearest.data > _MIN_COSINE]])
    first, second = np.unique(np.sort(np.hstack(pairs), axis=0), axis=1)
    kept = (first != second) & (is_member[first] | is_member[second])
    return first[kept], second[kept]


def compute_synonym_features(
    graph: TermGraph,
    nodes: Ids,
    pairs: tuple[Ids, Ids],
    membership: Values,
    vectors: TermVectors | None,
) -> Features:
    """Return features that are symmetric in the two terms of each pair."""
    first, second = nodes[pairs[0]], nodes[pairs[1]]

    def sort_pair(name: str, one: Values, other: Values) -> Features:
        return {f"{name}_min": np.minimum(one, other), f"{name}_max": np.maximum(one, other)}

    stated = _count_synonym_statements(graph)
    parents = normalize_rows(graph.stated, 1)
    wordings = [
        _compare_wordings(graph.keys[a], graph.keys[b]) for a, b in zip(first, second, strict=True)
    ]
    features: Features = {
        "stated_synonym": get_cells(stated, first, second),
        "listed_together": graph.listings[first].multiply(graph.listings[second]).sum(axis=1),
        "shared_parents": parents[first].multiply(parents[second]).sum(axis=1),
        "same_head": graph.head[first] == graph.head[second],
        "one_implies_other": get_cells(graph.wording + graph.wording.T, first, second),
        **sort_pair(
            "stated_link",
            get_cells(graph.implied, first, second),
            get_cells(graph.implied, second, first),
        ),
        **dict(
            zip(
                _WORDING_FEATURES,
                np.array(wordings).reshape(-1, len(_WORDING_FEATURES)).T,
                strict=True,
            )
        ),
    }
    for name, values in {
        "membership": membership,
        "synonym_count": stated.sum(axis=1),
        "count": np.log1p(graph.usage["count"]),
        "has_title": np.minimum(graph.usage["title_count"], 1),
        "child_count": np.log1p(graph.child_count),
        "head_child_count": np.log1p(graph.child_count[graph.head])
        / np.log(2 + graph.child_count.max()),
    }.items():
        features |= sort_pair(name, values[first], values[second])
    if vectors:
        index = np.zeros(graph.size, dtype=np.intp)
        index[nodes] = np.arange(len(nodes))
        as_child, as_parent = vectors.label_as_child, vectors.as_parent
        heads = index[graph.head[first]], index[graph.head[second]]
        features |= {
            "cosine_label": dot_pairs(vectors.label, vectors.label, *pairs),
            "cosine_meaning": dot_pairs(vectors.meaning, vectors.meaning, *pairs),
            "cosine_head": dot_pairs(vectors.label, vectors.label, *heads),
            **sort_pair(
                "isa",
                dot_pairs(as_child, as_parent, *pairs),
                dot_pairs(as_child, as_parent, *pairs[::-1]),
            ),
        }
    return features


def cluster_synonyms(
    graph: TermGraph, nodes: Ids, pairs: tuple[Ids, Ids], probabilities: Values, threshold: float
) -> Ids:
    """Return the node that each node merges into: the most used of its cluster.

    Pairs are taken from the surest down. Two clusters stay apart if most scored pairs between
    them are refused, so that one wrong pair cannot chain unrelated terms.
    """
    first, second = nodes[pairs[0]].tolist(), nodes[pairs[1]].tolist()
    probability = dict(
        zip(map(frozenset, zip(first, second, strict=True)), probabilities.tolist(), strict=True)
    )
    statements = _count_synonym_statements(graph)

    def is_contrast(one: int, other: int) -> bool:
        stated_count = get_row(statements, one).get(other, 0)
        listed_count = len(get_row(graph.listings, one).keys() & get_row(graph.listings, other))
        # Two pages, as on Cushing disease and on Cushing syndrome, suggest two concepts.
        has_pages = (
            graph.usage["title_count"][[one, other]].all() and graph.head[one] != graph.head[other]
        )
        return (
            listed_count > stated_count
            or (bool(has_pages) and not stated_count)
            or are_contrasting(graph.keys[one], graph.keys[other], is_stated=stated_count > 0)
        )

    clusters: dict[int, list[int]] = {}
    for index in select_top(probabilities, len(first), probabilities >= threshold).tolist():
        one, other = (clusters.get(node, [node]) for node in (first[index], second[index]))
        # A pair that was never proposed is weak evidence against.
        between = [probability.get(frozenset((a, b)), threshold / 2) for a in one for b in other]
        if (
            one is not other
            and np.mean(between) >= 0.75 * threshold
            and not any(is_contrast(a, b) for a in one for b in other)
        ):
            merged = one + other
            clusters.update(dict.fromkeys(merged, merged))
    target = np.arange(graph.size)
    for node, cluster in clusters.items():
        target[node] = max(cluster, key=lambda each: (graph.frequency[each], -each))
    return target


def are_contrasting(one: str, other: str, *, is_stated: bool = False) -> bool:
    """Whether two keys differ in a number or letter or, unless `is_stated`, in one modifier alone.

    >>> are_contrasting("hepatitis b", "hepatitis c")
    True
    >>> are_contrasting("male gamete", "female gamete")
    True
    >>> are_contrasting("type 4 ataxia", "ataxia type iv")
    False
    >>> are_contrasting("lymph duct", "lymphatic duct")
    False
    """
    words, other_words = (
        [ARABIC_NUMERALS.get(word, word) for word in list_content_words(key)]
        for key in (one, other)
    )
    own, other_own = (
        [w for w in words if w not in other_words],
        [w for w in other_words if w not in words],
    )
    if len(own) == len(words) or len(other_own) == len(other_words):
        return False
    has_enumerator = [any(map(_ENUMERATOR.fullmatch, each)) for each in (own, other_own)]
    if all(has_enumerator) or (any(has_enumerator) and not is_stated):
        return True
    is_modifier = len(own) == len(other_own) == 1 and words[-1] == other_words[-1]
    return is_modifier and not is_stated and not _are_forms_of_one_word(own[0], other_own[0])


def _are_forms_of_one_word(one: str, other: str) -> bool:
    shared = len(commonprefix([one, other]))  # noqa: RUF071 - words, not paths
    return (
        shared >= max(min(len(one), len(other)) - 3, 4)
        or SequenceMatcher(None, one, other).ratio() > 0.9
    )


def merge_case_variants(graph: TermGraph, nodes: Ids) -> Ids:
    """Return the node that each node merges into, where two of `nodes` differ only in case."""
    target, node_by_key = np.arange(graph.size), dict[str, int]()
    for node in nodes[np.argsort(-graph.usage["count"][nodes], kind="stable")].tolist():
        target[node] = node_by_key.setdefault(normalize_label(graph.keys[node]), node)
    return target


def _count_synonym_statements(graph: TermGraph) -> csr_array:
    rows = graph.statements
    is_synonym = (rows.kind == StatementKind.SYNONYM) & (rows.term != rows.parent)
    weights = is_synonym.astype(float)
    weights[is_synonym] = [
        _PATTERN_WEIGHTS.get(graph.mentions[m].pattern, 1)
        for m in rows.mention[is_synonym].tolist()
    ]
    counts = build_sparse(rows.term, rows.parent, weights, graph.size)
    return counts + counts.T


_WORDING_FEATURES = (
    "shared_word_count",
    "own_word_count_min",
    "own_word_count_max",
    "same_stems",
    "same_modifiers",
    "difference_similarity",
    "difference_same_start",
    "differs_in_enumerator",
    "is_acronym",
)


def _compare_wordings(one: str, other: str) -> tuple[float, ...]:
    words, other_words = (
        [ARABIC_NUMERALS.get(word, word) for word in list_content_words(key)]
        for key in (one, other)
    )
    own = [word for word in words if word not in other_words]
    other_own = [word for word in other_words if word not in words]
    left, right = "".join(own), "".join(other_own)
    initials = ("".join(word[0] for word in each) for each in (own, other_own))
    return (
        len(words) - len(own),
        min(len(own), len(other_own)),
        max(len(own), len(other_own)),
        {w[:5] for w in words} == {w[:5] for w in other_words},
        len(words) > 1 and words[:-1] == other_words[:-1],
        SequenceMatcher(None, min(left, right), max(left, right)).ratio(),
        left[:4] == right[:4],
        any(map(_ENUMERATOR.fullmatch, own + other_own)),
        any(len(a) > 1 and a == b for a, b in zip(initials, (right, left), strict=True)),
    )
