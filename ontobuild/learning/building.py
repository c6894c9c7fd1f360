"""The default method: candidates, concepts, membership, scored links, hierarchy."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ontobuild.learning.arrays import Mask, Values, select_top
from ontobuild.learning.candidates.bootstrapping import Domain, collect_candidates
from ontobuild.learning.concepts.records import Concepts, choose_labels
from ontobuild.learning.context import LearningContext
from ontobuild.learning.harvest_graphs import build_harvest
from ontobuild.learning.hierarchy.assembly import create_links
from ontobuild.learning.hierarchy.terms import create_terms
from ontobuild.learning.links.feedback import adapt_to_decisions
from ontobuild.learning.links.scoring import ScoredLinks, score_links
from ontobuild.learning.membership.classification import (
    Membership,
    classify_members,
    prepare_membership,
)
from ontobuild.learning.membership.exclusions import find_exclusions
from ontobuild.learning.membership.selection import (
    merge_members,
    propose_synonyms,
    select_members,
)
from ontobuild.learning.wording import get_term_key
from ontobuild.model.errors import NothingLearnedError
from ontobuild.model.harvest import Harvest
from ontobuild.model.taxonomy import ExcludedTerm, Settings, Taxonomy, Term
from ontobuild.taxonomy.normalization import normalize_taxonomy

_log = logging.getLogger(__name__)
_STAGE_COUNT = 3
_MIN_EXPLAINED_MEMBERSHIP = 0.05


def learn_taxonomy(context: LearningContext, domain: Domain) -> Taxonomy:
    """Learn the taxonomy under `domain.root`.

    Raises:
        NothingLearnedError: The text names no kind of the root.
    """
    candidates = collect_candidates(context, domain)
    if candidates.is_sample:
        _log.info("Only a sample was read of the commonest terms; raise `max_terms` to read more.")
    context.progress("Learning", 0, _STAGE_COUNT)
    problem = prepare_membership(context, candidates, domain)
    graph, root = problem.graph, problem.anchors.root
    if not graph.child_count[root] and graph.wording[:, [root]].nnz < 2:
        raise NothingLearnedError(
            f'The text names no kinds of "{domain.root}": it has no sentence such as "... is a '
            f'{domain.root}". Check the spelling, or try a commoner word or more text.'
        )
    for seed, node in zip(
        domain.seeds, graph.find_nodes([*map(get_term_key, domain.seeds)]), strict=True
    ):
        if not graph.is_attested[node]:
            _log.warning('The text never lists the seed "%s".', seed)
    if not domain.seeds and len(problem.anchors.seeds):
        _log.info('With no seed, "%s" picked the sense.', graph.keys[problem.anchors.seeds[0]])
    membership = classify_members(context, problem)
    context.progress("Learning", 1, _STAGE_COUNT)
    is_member = select_members(membership, context.config)
    if not (is_member & graph.is_attested[problem.pool]).any():
        raise NothingLearnedError(
            f'The text names kinds of "{domain.root}", but none with enough support to keep. '
            "Give `seeds` that it lists, or add more text."
        )
    pairs, features = propose_synonyms(membership, is_member)
    synonymy = context.models.predict("synonym", features, embeddings=context.embed is not None)
    concepts, probability = merge_members(membership, is_member, pairs, synonymy, context.config)
    context.progress("Learning", 2, _STAGE_COUNT)
    scored = adapt_to_decisions(score_links(context, concepts), context.constraints)
    taxonomy = assemble_taxonomy(context, domain, membership, probability, scored)
    context.progress("Learning", _STAGE_COUNT, _STAGE_COUNT)
    return taxonomy


def assemble_taxonomy(
    context: LearningContext,
    domain: Domain,
    membership: Membership,
    probability: Values,
    scored: ScoredLinks,
) -> Taxonomy:
    """Choose the hierarchy, and return it with its evidence and the terms that were left out.

    `probability` is each node's membership once synonyms are merged.
    """
    concepts, problem = scored.problem.evidence.concepts, membership.problem
    graph, nodes, root = concepts.graph, concepts.nodes, problem.anchors.root
    *names, root_names = choose_labels(graph, np.append(nodes, root), probability)
    labels = [each[0] for each in names]
    domain = replace(domain, root=root_names[0])
    seeds = graph.find_nodes([*map(get_term_key, domain.seeds)]).tolist()
    reasons = [
        _explain_membership(node in seeds, graph.head[node] == root, domain.root)
        for node in nodes.tolist()
    ]
    links = create_links(context, scored, labels, (root, domain.root), probability[nodes], reasons)
    terms = create_terms(context, concepts, names, probability[nodes], problem.iteration[nodes])
    label_by_node = dict(zip([*nodes.tolist(), root], [*labels, domain.root], strict=True))
    options: dict[str, str | int | float | bool] = {
        "embeddings": context.embed is not None,
        "max_terms": context.config.max_terms,
    }
    if domain.synonyms:
        options["synonyms"] = "; ".join(domain.synonyms)
    draft = Taxonomy(
        domain.root,
        (*terms, Term(domain.root, alt_labels=tuple(root_names[1:]))),
        tuple(links),
        tuple(_list_excluded_terms(context, membership, concepts)),
        harvest=_record_harvest(concepts, label_by_node, problem.iteration.tolist()),
        settings=Settings(
            "default",
            tuple(
                label_by_node[n] for n in dict.fromkeys(seeds) if n in label_by_node and n != root
            ),
            options=options,
        ),
    )
    return normalize_taxonomy(draft)


def _explain_membership(is_seed: bool, has_root_as_head: bool, root: str) -> str:
    if is_seed:
        return "it was given as an example"
    if has_root_as_head:
        return f'its head word is "{root}" or a synonym of that'
    return f'the text uses it as it does the known kinds of "{root}"'


def _list_excluded_terms(
    context: LearningContext, membership: Membership, concepts: Concepts
) -> Iterator[ExcludedTerm]:
    """Yield the candidates that came close, or that the text puts under the root."""
    config, graph, problem = context.config, concepts.graph, membership.problem
    pool, probability = problem.pool, membership.probability[problem.pool]
    is_excluded: Mask = ~np.isin(
        graph.representative[pool], [*concepts.nodes, problem.anchors.root]
    )
    is_excluded &= graph.representative[pool] == pool
    is_excluded &= (probability >= _MIN_EXPLAINED_MEMBERSHIP) | (
        problem.fixed_features["under_root"] > 0
    )
    is_rejected = np.isin(pool, np.setdiff1d(problem.anchors.outsiders, problem.other_senses))
    indices = np.flatnonzero(is_excluded & ~is_rejected)
    exclusions = find_exclusions(membership, config)
    over_limit = f"other terms are surer, and `max_terms` is {config.max_terms:,}"
    reasons = np.select(list(exclusions.values()), list(exclusions), over_limit)
    names = choose_labels(graph, pool[indices], membership.probability)
    for index, labels in zip(indices, names, strict=True):
        yield ExcludedTerm(labels[0], str(reasons[index]).format(probability[index]))


def _record_harvest(
    concepts: Concepts, labels: dict[int, str], iteration: Sequence[int]
) -> Harvest:
    """Return the first paper's graphs, from every list that names concepts under a concept."""
    graph, rows = concepts.graph, concepts.graph.statements
    is_kept = np.isin(np.arange(graph.size), list(labels))
    parent = graph.find_nearest_phrase(is_kept)[rows.parent]
    listed = rows.is_link & (rows.list_size > 1) & is_kept[rows.term] & is_kept[parent]
    lists: defaultdict[tuple[int, int], list[str]] = defaultdict(list)
    for mention, category, term in np.c_[rows.mention, parent, rows.term][listed].tolist():
        lists[mention, category].append(labels[term])
    categories: list[list[str]] = [[] for _ in range(max(iteration[n] for n in labels) or 1)]
    for node in select_top(
        graph.child_count, graph.size, is_kept & (graph.child_count > 0)
    ).tolist():
        if iteration[node] < len(categories):
            categories[iteration[node]].append(labels[node])
    return build_harvest(
        ((labels[category], terms) for (_, category), terms in lists.items()), categories
    )
