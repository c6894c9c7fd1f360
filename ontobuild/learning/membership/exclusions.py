"""The reasons for which a candidate does not become a concept."""

from collections import Counter

import numpy as np

from ontobuild.extraction.tagging import tag_word
from ontobuild.extraction.tagset import Tag
from ontobuild.learning.arrays import Mask
from ontobuild.learning.config import LearningConfig
from ontobuild.learning.membership.classification import Membership, MembershipProblem

_MIN_REVERSE_LOGIT = 3.0
_MIN_BEARER_COUNT = 4
_MAX_AS_HEAD_SHARE = 0.8
_CLAUSE_TAGS = Tag.DETERMINER + Tag.PRONOUN + Tag.SUBORDINATOR + Tag.AUXILIARY
_VERB_TAGS = Tag.VERB + Tag.NOUN_OR_VERB + Tag.NOUN_OR_PAST + Tag.GERUND
_MODIFIER_TAGS = Tag.ADJECTIVE + Tag.PARTICIPLE + Tag.ADVERB


def find_exclusions(membership: Membership, config: LearningConfig) -> dict[str, Mask]:
    """Return the nodes of the pool that each reason excludes, the most telling reason first.

    A reason may have a field for the node's membership. The user's own terms are never excluded.
    """
    problem = membership.problem
    features, pool = problem.fixed_features, problem.pool
    threshold = config.get_min_membership(is_complete=problem.is_complete)
    is_likely = membership.probability[pool] >= threshold
    is_defined = (features["title_count"] + features["primary_definition_count"]) > 0
    is_stated = (features["term_count"] + features["as_parent_count"]) > 0
    min_termhood = np.where(
        is_defined | is_stated, config.min_termhood, config.min_unstated_termhood
    )
    is_relative = (
        features["is_relative"]
        & (features["word_count"] > 1)
        & (features["term_count"] < features["child_count"])
        & (features["definition_count"] == 0)
    )
    exclusions = {
        "it seems to belong to another sense of the root": np.isin(pool, problem.other_senses),
        f"its membership, {{:.2f}}, is below {threshold}": ~is_likely,
        "it is no noun phrase": _find_non_nouns(problem),
        "it occurs only as the end of longer phrases": (
            features["as_head_share"] > _MAX_AS_HEAD_SHARE
        )
        & (features["word_count"] > 1)
        & ~is_stated,
        'it is relative or empty, as "large animal" and "species" are': (
            is_relative | features["is_classifier"]
        )
        & ~is_defined
        & (membership.termhood < config.min_fixed_termhood),
        "the text uses it as a description, not as a term": membership.termhood < min_termhood,
        "it is as broad as the root": _find_vacuous_phrases(problem),
        "it is a part of several names, and no whole name": _find_partial_names(problem, is_likely),
    }
    is_given = np.isin(pool, problem.anchors.members)
    return {reason: mask & ~is_given for reason, mask in exclusions.items()}


def _find_non_nouns(problem: MembershipProblem) -> Mask:
    """Return the bare adjectives, and the titles that are instructions, such as "Delete Pods"."""
    graph, pool = problem.graph, problem.pool
    usage = graph.usage
    is_in_prose = (usage["text_count"][pool] + graph.term_count[pool]) > 0
    is_common = problem.fixed_features["named_share"] < 0.5
    found = np.zeros(len(pool), dtype=bool)
    for index, node in enumerate(pool.tolist()):
        first, *others = (tag_word(word) if word else "" for word in graph.keys[node].split(" "))
        if not others:
            found[index] = (
                first in _MODIFIER_TAGS
                and is_common[index]
                and graph.term_count[node] < usage["count"][node] / 10
            )
        elif not is_in_prose[index] and graph.child_count[node] == 0:
            found[index] = first in _VERB_TAGS or any(
                tag in _CLAUSE_TAGS for tag in (first, *others[:-1])
            )
    return found


def _find_partial_names(problem: MembershipProblem, is_member: Mask) -> Mask:
    """Return the first names and surnames that several members share."""
    features = problem.fixed_features
    is_name = (features["named_share"] > 0.5) & (features["plural_share"] == 0)
    words = [problem.graph.keys[node].split(" ") for node in problem.pool.tolist()]
    full_names = (words[index] for index in np.flatnonzero(is_name & is_member).tolist())
    bearers = Counter(word for name in full_names if name[1:] for word in {name[0], name[-1]})
    is_shared = [not name[1:] and bearers[name[0]] >= _MIN_BEARER_COUNT for name in words]
    prominence = (
        features["title_count"] + features["definition_count"] + features["as_parent_count"]
    )
    return np.asarray(is_name & np.array(is_shared, dtype=bool) & (prominence == 0))


def _find_vacuous_phrases(problem: MembershipProblem) -> Mask:
    """Return the phrases that only reword the root, as "medical condition" does "disease".

    The is-a scorer puts the root under such a phrase, and more surely than the reverse.
    """
    if (vectors := problem.vectors) is None:
        return np.zeros(len(problem.pool), dtype=bool)
    [root] = np.flatnonzero(problem.pool == problem.anchors.root)
    forward = vectors.label_as_child @ vectors.as_parent[root]
    is_broad = vectors.as_parent @ vectors.label_as_child[root] > forward.clip(_MIN_REVERSE_LOGIT)
    return np.asarray(is_broad & (problem.fixed_features["head_is_root"] > 0))
