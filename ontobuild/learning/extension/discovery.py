"""Find the terms of a corpus that belong in an ontology, with the stages of a build."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from msgspec import structs

from ontobuild.extraction.inflection import singularize_label
from ontobuild.learning.arrays import Ids, Values, max_by_group
from ontobuild.learning.candidates.bootstrapping import Domain, collect_candidates
from ontobuild.learning.candidates.graph import TermGraph
from ontobuild.learning.concepts.definitions import choose_definitions, embed_nodes
from ontobuild.learning.concepts.records import Concepts
from ontobuild.learning.concepts.root_synonyms import merge_root_phrases
from ontobuild.learning.concepts.variants import merge_variants
from ontobuild.learning.context import LearningContext
from ontobuild.learning.extension.matching import (
    find_attested_names,
    match_nodes,
    merge_matched_nodes,
)
from ontobuild.learning.extension.ontology import Ontology
from ontobuild.learning.membership.classification import (
    Membership,
    classify_members,
    prepare_membership,
)
from ontobuild.learning.membership.selection import merge_members, propose_synonyms, select_members
from ontobuild.learning.wording import get_term_key
from ontobuild.model.errors import NothingLearnedError
from ontobuild.model.labels import list_generalizations, normalize_label
from ontobuild.sources.protocol import Query, Source

_MIN_COVERAGE = 0.75
"""The share of the attested concepts that the root of the membership stage must subsume."""
_STATEMENTS_PER_CONCEPT = 0.1
_SEED_COUNT = 5
_ROOT_CANDIDATE_COUNT = 30
_MIN_KNOWN_SYNONYMY = 0.6
"""Higher than a build's: a wrong merge with an existing concept hides a new one."""


@dataclass(frozen=True)
class Discovery:
    """The members that a corpus has, known or new. Arrays are by index in `concepts.nodes`."""

    concepts: Concepts
    matches: list[set[int]]
    """The ontology's concepts that each member may be; empty for a new one."""
    membership: Values
    """By node."""
    synonymy: Values
    """By node, the probability of the merge that the synonym classifier made; else 0."""


def discover_members(context: LearningContext, ontology: Ontology, top: int) -> Discovery:
    """Run the stages up to membership, with the ontology's concepts as the sure members.

    Raises:
        NothingLearnedError: The corpus has no category of the branch under `top`.
    """
    names = find_attested_names(context.source, ontology)
    domain = _choose_domain(context.source, ontology, names, top)
    candidates = collect_candidates(_add_members(context, list(names.values())), domain)
    root = candidates.graph.find_nodes([get_term_key(domain.root)])
    attested = np.flatnonzero(candidates.graph.is_attested).tolist()
    named_nodes = [n for n in attested if ontology.names.find_concepts(candidates.graph.keys[n])]
    graph = merge_variants(candidates.graph, candidates.abbreviations, root)
    graph = merge_matched_nodes(graph, match_nodes(graph, ontology, named_nodes))
    members = [graph.keys[node] for node in match_nodes(graph, ontology, named_nodes)]
    context = _add_members(context, members)
    problem = prepare_membership(
        context, replace(candidates, graph=graph, abbreviations=()), domain
    )
    membership = _restore_root_phrases(context, ontology, classify_members(context, problem), graph)
    problem = membership.problem
    config = structs.replace(context.config, max_terms=context.config.max_terms + len(members))
    is_member = select_members(membership, config)

    pairs, features = propose_synonyms(membership, is_member)
    synonymy = context.models.predict("synonym", features, embeddings=context.embed is not None)
    ends: Ids = problem.pool[np.stack(pairs)]
    known_count = np.isin(ends, problem.anchors.members).sum(axis=0)
    synonymy *= (known_count == 0) | (known_count == 1) & (synonymy >= _MIN_KNOWN_SYNONYMY)
    concepts, probability = merge_members(membership, is_member, pairs, synonymy, config)
    graph = concepts.graph
    # A build leaves its root out of the link stage, but here it is a parent like any other.
    nodes = np.append(concepts.nodes, problem.anchors.root)
    vectors = problem.vectors and problem.vectors.select_rows(_find_indices(problem.pool, nodes))
    matches = match_nodes(graph, ontology, named_nodes)
    return Discovery(
        replace(concepts, nodes=nodes, vectors=vectors),
        [matches.get(node, set()) for node in nodes.tolist()],
        probability,
        max_by_group(ends.ravel(), np.tile(synonymy, 2), graph.size),
    )


def create_no_overlap_error(label: str) -> NothingLearnedError:
    """Return the error for a corpus that is about something other than the concept `label`."""
    return NothingLearnedError(
        f'The corpus shares nothing with the taxonomy under "{label}": it states none of its '
        "links, and has few or none of its labels. Check that both are about one subject, and "
        "in English."
    )


def _restore_root_phrases(
    context: LearningContext, ontology: Ontology, membership: Membership, unmerged: TermGraph
) -> Membership:
    """Undo the merges of the root with words that the ontology does not treat as its synonyms.

    A text may use "tumor" much as it does "cancer", and an ontology still tell the two apart.
    """
    problem = membership.problem
    merged, root = problem.graph.representative, problem.anchors.root
    is_distinct = unmerged.is_attested & (unmerged.representative == np.arange(unmerged.size))
    words = [n for n in np.flatnonzero(is_distinct & (merged == root)).tolist() if n != root]
    kept = [
        n
        for n in words
        if ontology.names.are_interchangeable(unmerged.keys[root], unmerged.keys[n])
    ]
    if kept == words:
        return membership
    target = merge_root_phrases(unmerged, problem.pool, root, np.array(kept, dtype=np.intp))
    graph = unmerged.merge_nodes(target)
    is_split = (
        is_distinct & (target == np.arange(graph.size)) & (merged != target) & (merged != root)
    )
    split = np.flatnonzero(is_split & np.isin(merged, problem.pool))
    rows = _find_indices(problem.pool, np.append(problem.pool, merged[split]))
    members = graph.find_nodes([key for key, _ in context.constraints.accepted_links])
    pool, probability = np.append(problem.pool, split), membership.probability[merged]
    definitions = choose_definitions(graph, pool, probability)
    restored = replace(
        problem,
        graph=graph,
        pool=pool,
        anchors=replace(problem.anchors, members=np.union1d(root, members)),
        vectors=embed_nodes(context, graph, pool, definitions, probability[pool]),
        fixed_features={name: column[rows] for name, column in problem.fixed_features.items()},
    )
    return Membership(restored, probability, membership.termhood[rows])


def _find_indices(pool: Ids, nodes: Ids) -> Ids:
    order = np.argsort(pool)
    return order[np.searchsorted(pool, nodes, sorter=order)]


def _add_members(context: LearningContext, labels: list[str]) -> LearningContext:
    """Return the context with `labels` as sure members, which the ends of accepted links are."""
    links = frozenset((key, key) for key in map(get_term_key, labels))
    return replace(context, constraints=structs.replace(context.constraints, accepted_links=links))


def _choose_domain(
    source: Source, ontology: Ontology, names: Mapping[int, str], top: int
) -> Domain:
    """Return the narrowest category that covers most attested concepts, as the text words it.

    An ontology of cancers may have "disease" at its top, and must not attract every disease.
    """
    in_branch = ontology.select_branch(top)
    is_attested = np.isin(np.arange(ontology.size), list(names)) & in_branch
    coverage = ontology.descendants @ is_attested.astype(np.float32) * in_branch
    is_covering = in_branch & (coverage >= _MIN_COVERAGE * coverage[top])
    depth = np.diff(ontology.ancestors.indptr)
    is_covering[top] = True
    order = np.lexsort((-coverage, -depth * is_covering * (coverage > 0), ~is_covering))
    for concept in order[:_ROOT_CANDIDATE_COUNT].tolist():
        if not (coverage[concept] or concept == top) or not ontology.list_names(concept):
            continue
        keys = [normalize_label(singularize_label(name)) for name in ontology.list_names(concept)]
        for options in (keys, list_generalizations(keys[0])[1:] if coverage[concept] else []):
            counts = {key: source.count(Query(parent=key)) or 0 for key in options}
            root = max(counts, key=counts.__getitem__, default="")
            if root and counts[root] > _STATEMENTS_PER_CONCEPT * coverage[concept]:
                below = ontology.select_branch(concept)
                seeds = [n for c, n in names.items() if below[c] and not ontology.child_count[c]]
                return Domain(root, seeds[:_SEED_COUNT])
    raise create_no_overlap_error(ontology.labels[top])
