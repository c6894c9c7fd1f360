"""Assign a facet to each category, and group sibling categories into families."""

import re
from collections import defaultdict
from collections.abc import Iterator, Set

import numpy as np
from msgspec.structs import replace

from ontobuild.learning.arrays import Matrix
from ontobuild.learning.vectors import Embed
from ontobuild.model.facets import FACETS
from ontobuild.model.labels import (
    get_head_noun,
    get_head_phrase,
    list_generalizations,
    normalize_label,
)
from ontobuild.model.taxonomy import Family, Link, Taxonomy

_FACET_NAMES = [facet.name for facet in FACETS]
_SAMPLED_TERMS = 200
_TERMS_PER_MEMBER = 500
"""A category needs one member for every so many terms of the taxonomy."""
_HINT_BONUS = 0.15
"""Added to a facet's score, a cosine similarity, for each textual hint."""
_MIN_SCORE_PLUS_MARGIN = 0.42
"""The threshold on the best score plus its margin over the second best."""
_NOISE_SCORE = 0.34
"""The approximate maximum score of an unrelated word."""
_MIN_BIOLOGY_SIMILARITY = 0.32
"""A domain with this cosine similarity to "genus and species" is treated as biological."""

_TAXONOMIC_RANK = re.compile(r"(?:species|genus|genera|phylum|clade) of (?:[\w-]+ ){0,2}$")
_AGENT_SUFFIX = re.compile(r"(?:er|or|ist|ian)$")


def assign_facets(taxonomy: Taxonomy, embed: Embed | None) -> Taxonomy:
    """Return `taxonomy` with facets on the categories that pass the threshold, and families.

    A family is two or more categories with the same facet and the same direct parent.
    If `embed` is None, no facet is assigned.
    """
    members: dict[str, list[Link]] = defaultdict(list)
    for link in taxonomy.links:
        if link.parent != taxonomy.root:
            members[link.parent].append(link)
    root = next(term for term in taxonomy.terms if term.label == taxonomy.root)
    heads = {get_head_noun(normalize_label(label)) for label in (root.label, *root.alt_labels)}
    heads |= {label for label in members if " " not in label and _AGENT_SUFFIX.search(label)}
    members = {
        label: links
        for label, links in members.items()
        if _can_have_facet(label, links, heads, len(taxonomy.terms))
    }
    facets = _classify_categories(taxonomy, members, embed) if embed and members else {}
    family_members = defaultdict(list)
    for link in taxonomy.direct_links:
        if link.term in facets:
            family_members[link.parent, facets[link.term]].append(link.term)
    families = (Family(*key, tuple(labels)) for key, labels in sorted(family_members.items()))
    return replace(
        taxonomy,
        terms=tuple(replace(term, facet=facets.get(term.label, "")) for term in taxonomy.terms),
        families=tuple(family for family in families if len(family.members) > 1),
    )


def _can_have_facet(label: str, links: list[Link], root_labels: Set[str], term_count: int) -> bool:
    """Whether a category is large enough to divide the taxonomy, and not a compound name.

    In "lung disease" the modifier is a criterion. In "spider angioma" it is only part of a name.
    """
    head = get_head_noun(normalize_label(label))
    is_name = " " in label and head not in root_labels
    return len(links) * _TERMS_PER_MEMBER >= term_count and not is_name


def extract_differentia(key: str, known: Set[str]) -> str:
    """Return the words that distinguish `key` from its longest generalization in `known`.

    >>> extract_differentia("chronic lung disease", {"lung disease"})
    'chronic'
    >>> extract_differentia("bird of prey", set())
    'of prey'
    """
    generalizations = list_generalizations(key)[1:]
    if not generalizations:
        return key
    if (phrase := get_head_phrase(key)) != key:
        return key.removeprefix(phrase).strip()
    return key.removesuffix(
        next((phrase for phrase in generalizations if phrase in known), generalizations[-1])
    ).strip()


def _classify_categories(
    taxonomy: Taxonomy, members: dict[str, list[Link]], embed: Embed
) -> dict[str, str]:
    labels = sorted(members)
    known = {normalize_label(term.label) for term in taxonomy.terms}
    leaves = [normalize_label(term.label) for term in taxonomy.terms if term.label not in members]
    domain_vector = embed(leaves[:: len(leaves) // _SAMPLED_TERMS + 1]).mean(axis=0)
    scores = _score_gloss_similarity(
        [extract_differentia(normalize_label(label), known) for label in labels],
        domain_vector,
        embed,
    )
    named = {term.label for term in taxonomy.terms if term.named}
    for row, label in enumerate(labels):
        for facet in _iter_hinted_facets(label, members[label], named):
            scores[row, _FACET_NAMES.index(facet)] += _HINT_BONUS
    scores = _smooth_over_cohyponyms(scores, labels, taxonomy)
    second, best = np.sort(scores, axis=1)[:, -2:].T
    # Alone, a modifier can mislead: "bacterial" is near "fermented". The whole label must agree.
    whole = _score_gloss_similarity(list(map(normalize_label, labels)), domain_vector, embed)
    agrees = (
        whole[np.arange(len(labels)), scores.argmax(axis=1)] >= whole.max(axis=1) - _HINT_BONUS / 2
    )
    facets = {
        labels[row]: _FACET_NAMES[scores[row].argmax()]
        for row in np.flatnonzero(agrees & (2 * best - second >= _MIN_SCORE_PLUS_MARGIN))
    }
    if embed(["genus and species"])[0] @ domain_vector >= _MIN_BIOLOGY_SIMILARITY * np.linalg.norm(
        domain_vector
    ):
        # In a biological domain, a single noun that matches no other facet is a taxon.
        best_other_score = np.delete(scores, _FACET_NAMES.index("lineage"), axis=1).max(axis=1)
        unassigned = (labels[row] for row in np.flatnonzero(best_other_score < _NOISE_SCORE))
        facets.update((label, "lineage") for label in unassigned if " " not in label)
    return facets


def _score_gloss_similarity(texts: list[str], domain_vector: Matrix, embed: Embed) -> Matrix:
    """Return, per text and facet, the mean cosine similarity to the two nearest glosses."""
    glosses = [facet.glosses.split(", ") for facet in FACETS]
    gloss_vectors = embed([gloss for group in glosses for gloss in group]).T
    distinct, rows = np.unique(texts, return_inverse=True)
    # Some glosses are near every term of a domain, as those of feeding are near any animal.
    cosines = (embed(distinct.tolist()) - domain_vector / 2) @ gloss_vectors
    blocks = np.split(cosines, np.cumsum([len(group) for group in glosses[:-1]]), axis=1)
    scores: Matrix = np.column_stack([np.sort(block)[:, -2:].mean(axis=1) for block in blocks])
    return scores[rows]


def _iter_hinted_facets(label: str, members: list[Link], named: Set[str]) -> Iterator[str]:
    """Yield the facets that a category's label, members and evidence indicate."""
    if " " in label:
        if label.split()[0].istitle():
            yield "origin"
        return
    evidence = [citation for link in members for citation in link.evidence]
    rank_count = sum(
        bool(
            _TAXONOMIC_RANK.search(
                citation.sentence, max(citation.parent_span[0] - 50, 0), citation.parent_span[0]
            )
        )
        for citation in evidence
    )
    if rank_count * 100 > len(evidence):
        yield "lineage"
    if _AGENT_SUFFIX.search(label) and sum(link.term in named for link in members) * 2 > len(
        members
    ):
        yield "occupation"


def _smooth_over_cohyponyms(scores: Matrix, labels: list[str], taxonomy: Taxonomy) -> Matrix:
    """Interpolate each category's scores, by 1/3, with the mean of those listed with it."""
    row_of = {label: row for row, label in enumerate(labels)}
    lists: dict[tuple[str, str], set[int]] = defaultdict(set)
    for link in taxonomy.links:
        for citation in link.evidence if link.term in row_of else ():
            lists[link.parent, citation.sentence].add(row_of[link.term])
    cohyponyms: dict[int, list[int]] = defaultdict(list)
    for rows in lists.values():
        for row in rows:
            cohyponyms[row] += sorted(rows - {row})
    smoothed = scores.copy()
    for row, others in cohyponyms.items():
        if others:
            smoothed[row] += (scores[others].mean(axis=0) - scores[row]) / 3
    return smoothed
