"""Learn the taxonomy of a corpus's own domain, under several top concepts."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from ontobuild.extraction.lexicon import get_lexicon
from ontobuild.learning.arrays import (
    Ids,
    Mask,
    Values,
    build_incidence,
    get_cells,
    list_cells,
    replace_data,
    select_top,
)
from ontobuild.learning.candidates.graph import TermGraph
from ontobuild.learning.candidates.source_reader import SourceReader
from ontobuild.learning.concepts.records import Concepts, choose_labels
from ontobuild.learning.context import LearningContext
from ontobuild.learning.discovery.reading import build_merged_graph, list_variants
from ontobuild.learning.discovery.termhood import find_defined, score_specificity, score_termhood
from ontobuild.learning.given_terms import create_concepts
from ontobuild.learning.hierarchy.assembly import create_links
from ontobuild.learning.hierarchy.selection import select_links
from ontobuild.learning.hierarchy.terms import create_terms
from ontobuild.learning.links.scoring import ScoredLinks, score_links
from ontobuild.model.errors import NothingLearnedError
from ontobuild.model.taxonomy import ExcludedTerm, Settings, Taxonomy, Term
from ontobuild.taxonomy.normalization import normalize_taxonomy

DOMAIN_ROOT = "entity"
"""The same for every corpus, so that no change of the text can move a project to another root."""
DOMAIN_METHOD = "domain"

_MIN_SCORE = 0.6
_MIN_LINKED_SCORE = 0.2
"""A link is evidence of termhood too, so a term that has one needs less of the other kinds."""
_SPECIFICITY_EXPONENTS = 0.5, 3.0
"""For a term that the text defines, and for a general English word that it does not."""
_HALF_CONFIDENCE_SCORE = 0.1
_MAX_DEPTH = 4
_MIN_SUBCOMMAND_COUNT = 3
_STAGE_COUNT = 3
_AT_TOP = "it is a term of the corpus, and no broader term is found for it"


def learn_domain(context: LearningContext) -> Taxonomy:
    """Learn the terms that the corpus is about, and their hierarchy under `DOMAIN_ROOT`.

    Raises:
        NothingLearnedError: The text has no two terms of which one is a kind of the other.
    """
    context.progress("Learning", 0, _STAGE_COUNT)
    graph, root = _read_domain(context)
    pool, scores = _score_pool(context, graph, root)
    context.progress("Learning", 1, _STAGE_COUNT)
    is_term = _find_linked(context, graph, pool)
    if not is_term.any():
        raise NothingLearnedError(
            'The text names no kinds of anything: it has no sentence such as "... is a ..." '
            "about a recurring term. Add more text."
        )
    is_term |= scores[pool] >= _MIN_SCORE
    nodes = pool[select_top(scores[pool], context.config.max_terms - 1, is_term)]
    context.progress("Learning", 2, _STAGE_COUNT)

    concepts = create_concepts(context, graph, nodes)
    names = choose_labels(graph, nodes, np.zeros(graph.size))
    confidence = scores[nodes] / (scores[nodes] + _HALF_CONFIDENCE_SCORE)
    links = create_links(
        context,
        _score_supported_links(context, concepts),
        [each[0] for each in names],
        (root, DOMAIN_ROOT),
        confidence,
        [_AT_TOP] * len(nodes),
    )
    terms = create_terms(context, concepts, names, confidence, np.ones(len(nodes), dtype=np.intp))
    is_excluded = ~np.isin(pool, nodes)
    excluded = (
        ExcludedTerm(
            labels[0],
            f"other terms are surer, and `max_terms` is {context.config.max_terms:,}"
            if is_cut_off
            else "the text neither singles it out nor links it to another term",
        )
        for labels, is_cut_off in zip(
            choose_labels(graph, pool[is_excluded], np.zeros(graph.size)),
            is_term[is_excluded],
            strict=True,
        )
    )
    options = {"embeddings": context.embed is not None, "max_terms": context.config.max_terms}
    draft = Taxonomy(
        DOMAIN_ROOT,
        (*terms, Term(DOMAIN_ROOT)),
        tuple(links),
        tuple(excluded),
        settings=Settings(DOMAIN_METHOD, options={**options}),
    )
    context.progress("Learning", _STAGE_COUNT, _STAGE_COUNT)
    return normalize_taxonomy(draft)


def _read_domain(context: LearningContext) -> tuple[TermGraph, int]:
    """Return the graph and the root's node. Of a large corpus, only the best terms are read."""
    reader = SourceReader(context, [])
    root = reader.builder.add_label(DOMAIN_ROOT)
    is_complete = reader.read_all_mentions()
    reader.read_frequent_terms()
    graph = build_merged_graph(reader, [root])
    scores = score_termhood(graph)
    best = list_variants(graph, select_top(scores, context.config.pool_size, scores > 0))
    if not is_complete:
        reader.read_parents(graph, best, 1)
    reader.read_terminology(graph, best)
    graph = build_merged_graph(reader, [root])
    return graph, int(graph.representative[root])


def _score_pool(context: LearningContext, graph: TermGraph, root: int) -> tuple[Ids, Values]:
    """Return the nodes that may be terms, and every node's score. Decisions override the text."""
    constraints, scores = context.constraints, score_termhood(graph)
    pool = select_top(scores, context.config.pool_size, scores >= _MIN_LINKED_SCORE)
    specificity = np.zeros(graph.size)
    specificity[pool] = score_specificity(graph, pool, scores[pool], context.embed)
    # A general word is a term only in a special sense, for which the text has a definition.
    is_general = np.array([key in get_lexicon().words for key in graph.keys])
    scores *= specificity ** np.select([find_defined(graph), is_general], _SPECIFICITY_EXPONENTS, 1)
    accepted = graph.find_nodes([key for link in constraints.accepted_links for key in link])
    scores[accepted] = np.maximum(scores[accepted], _MIN_SCORE) * graph.is_attested[accepted]
    scores[[root, *graph.find_nodes(list(constraints.rejected_terms))]] = 0
    return select_top(scores, graph.size, scores >= _MIN_LINKED_SCORE), scores


def _find_linked(context: LearningContext, graph: TermGraph, pool: Ids) -> Mask:
    """Return which nodes of `pool` have a parent or a child in it."""
    is_linked = np.zeros(len(pool), dtype=bool)
    if len(pool) > 1:
        scored = _score_supported_links(context, create_concepts(context, graph, pool))
        for child, parents in enumerate(select_links(scored.probability, context.config).parents):
            is_linked[[child, *parents]] |= bool(parents)
    return is_linked


def _score_supported_links(context: LearningContext, concepts: Concepts) -> ScoredLinks:
    """Score the likely links that a statement or the wording supports, and those that they entail.

    The link model assumes that its concepts share a root. Where they do not, its guesses from
    similarity alone collect unrelated terms under the vaguest noun.
    """
    scored = score_links(context, concepts)
    evidence = scored.problem.evidence
    is_phrase = ~_find_subcommands(concepts)
    supported = evidence.implied + (evidence.wording + evidence.ending).multiply(is_phrase[:, None])
    likely = csr_array(scored.probability.multiply(supported > 0))
    config = context.config
    is_worded = get_cells(evidence.wording, *list_cells(likely)) > 0
    thresholds = np.where(is_worded, config.min_fallback_probability, config.min_link_probability)
    entailed = likely = replace_data(likely, likely.data >= thresholds)
    for _ in range(_MAX_DEPTH - 1):
        entailed = likely + entailed @ likely
    probability = csr_array(scored.probability.multiply(entailed > 0))
    # An ancestor that is only entailed must not stand in for a parent that was not chosen.
    parents = select_links(probability, config).parents
    is_guess = build_incidence(parents, len(parents)) > likely
    return replace(scored, probability=csr_array(probability - probability.multiply(is_guess)))


def _find_subcommands(concepts: Concepts) -> Mask:
    """Return which concepts are like "tool add-file", whose last word is not their head.

    They start with a program's name: a word that starts several terms that are marked up in the
    text, and that have a page whose title is in lower case.
    """
    graph, counts = concepts.graph, Counter[str]()
    for term in graph.candidates.values():
        titles = (each.origin.title.replace("-", " ") for each in term.contexts)
        if term.marked_count and any(title.startswith(term.key) for title in titles):
            program, _, rest = term.key.partition(" ")
            counts[program] += bool(rest)
    programs = {word for word, count in counts.items() if count >= _MIN_SUBCOMMAND_COUNT}
    labels = choose_labels(graph, concepts.nodes, np.zeros(graph.size))
    return np.array([re.split("[- ]", each[0])[0] in programs for each in labels], dtype=bool)
