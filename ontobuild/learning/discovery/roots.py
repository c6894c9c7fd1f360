"""Find the roots that a corpus supports, and suggest them in place of one that it does not."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from difflib import get_close_matches
from itertools import chain

import numpy as np
from msgspec import Struct, structs
from scipy.sparse import csr_array

from ontobuild.learning.arrays import Ids, Values, drop_diagonal, get_cells, get_row, select_top
from ontobuild.learning.building import learn_taxonomy
from ontobuild.learning.candidates.bootstrapping import Domain
from ontobuild.learning.candidates.graph import TermGraph
from ontobuild.learning.candidates.source_reader import SourceReader
from ontobuild.learning.concepts.records import choose_labels
from ontobuild.learning.context import LearningContext
from ontobuild.learning.discovery.reading import build_merged_graph
from ontobuild.learning.discovery.termhood import VACUOUS_NOUNS, score_specificity, score_termhood
from ontobuild.learning.given_terms import create_concepts
from ontobuild.learning.links.scoring import score_links
from ontobuild.model.errors import NothingLearnedError
from ontobuild.model.labels import get_head_noun, normalize_label
from ontobuild.model.taxonomy import Taxonomy
from ontobuild.sources.protocol import Query, get_terminology

_CANDIDATE_COUNT = 20_000
_CATEGORY_COUNT = 300
_SHORTLIST_SIZE = 30
_EXAMPLE_COUNT = 5
_SUGGESTION_COUNT = 5
_MIN_SIZE = 3
_MIN_PLURAL_SHARE = 0.05
_MIN_SIZE_RATIO = 10


class DiscoveredRoot(Struct, frozen=True):
    """A concept of which the corpus names several kinds or instances."""

    label: str
    term_count: int
    """The terms that the text states directly under it; an estimate for a large corpus."""
    examples: tuple[str, ...]
    """The clearest of those terms. The first is a suitable seed."""


@dataclass(frozen=True)
class _Survey:
    graph: TermGraph
    termhood: Values
    children: csr_array
    """Damped statement counts, by parent and term."""
    sizes: dict[int, int]
    """The number of terms under each root's node, the best root first."""

    def get_labels(self, nodes: Iterable[int]) -> dict[int, str]:
        distinct = np.array(list(dict.fromkeys(nodes)), dtype=np.intp)
        names = choose_labels(self.graph, distinct, np.zeros(self.graph.size))
        return {node: each[0] for node, each in zip(distinct.tolist(), names, strict=True)}


def find_roots(context: LearningContext, limit: int) -> list[DiscoveredRoot]:
    """Return up to `limit` roots, best first, with one for each head noun."""
    survey = _survey_corpus(context, max(limit, _CATEGORY_COUNT))
    if not survey.sizes:
        return []
    examples = _select_examples(context, survey, list(survey.sizes)[:limit])
    labels = survey.get_labels(chain(examples, *examples.values()))
    return [
        DiscoveredRoot(labels[node], survey.sizes[node], tuple(labels[each] for each in group))
        for node, group in examples.items()
    ]


def learn_or_suggest_roots(context: LearningContext, domain: Domain) -> Taxonomy:
    """Learn the taxonomy under `domain.root`, unless the corpus has far more to say of other roots.

    Raises:
        NothingLearnedError: The root yields next to nothing. The message names better roots.
    """
    if context.source.requests_left is not None:  # a search service cannot be surveyed
        return learn_taxonomy(context, domain)
    try:
        taxonomy = learn_taxonomy(context, domain)
    except NothingLearnedError as error:
        if sizes := _list_root_sizes(context):
            raise NothingLearnedError(f"{error} {_format_advice(domain.root, sizes)}") from error
        raise
    if (size := _count_supported_terms(context, taxonomy)) < _MIN_SIZE:
        sizes = _list_root_sizes(context)
        if max(sizes.values(), default=0) >= _MIN_SIZE_RATIO * max(size, 1):
            raise NothingLearnedError(
                f'The text states next to no kinds of "{domain.root}" ({size} found). '
                + _format_advice(domain.root, sizes)
            )
    return taxonomy


def _list_root_sizes(context: LearningContext) -> dict[str, int]:
    survey = _survey_corpus(context, _CATEGORY_COUNT)
    return {label: survey.sizes[node] for node, label in survey.get_labels(survey.sizes).items()}


def _survey_corpus(context: LearningContext, count: int) -> _Survey:
    """Rank the `count` largest categories by their size, termhood and specificity."""
    graph, is_complete = _read_categories(context, count)
    termhood = score_termhood(graph)
    children = csr_array(drop_diagonal(graph.implied).multiply(termhood[:, None] > 0).T)
    children.eliminate_zeros()
    sizes = np.diff(children.indptr).astype(np.float64)
    is_category = (sizes >= _MIN_SIZE) & (termhood > 0) & (graph.stated.sum(axis=0) > 0)
    is_category[graph.find_nodes(sorted(VACUOUS_NOUNS))] = False
    nodes = select_top(sizes, count, is_category)
    if not len(nodes):
        return _Survey(graph, termhood, children, {})
    if not is_complete:
        sizes[nodes] *= _estimate_sampling_ratios(context, graph, nodes)
    terms = np.union1d(nodes, select_top(termhood, _CATEGORY_COUNT, termhood > 0))
    specificity = score_specificity(graph, terms, termhood[terms], context.embed)
    ranks = sizes[nodes] * np.sqrt(termhood[nodes]) * specificity[np.searchsorted(terms, nodes)]
    node_by_head: dict[int, int] = {}
    for node in nodes[select_top(ranks, count)].tolist():
        node_by_head.setdefault(graph.head[node], node)
    return _Survey(graph, termhood, children, {n: round(sizes[n]) for n in node_by_head.values()})


def _read_categories(context: LearningContext, count: int) -> tuple[TermGraph, bool]:
    """Return the graph, and whether it has every mention or a sample for the largest categories."""
    config = structs.replace(context.config, candidate_count=_CANDIDATE_COUNT)
    reader = SourceReader(replace(context, config=config), [])
    is_complete = reader.read_all_mentions()
    reader.read_frequent_terms()
    if not is_complete:
        graph = reader.builder.build_graph()
        is_noun = (graph.head == np.arange(graph.size)) & (graph.usage["plural_count"] > 0)
        is_noun[graph.find_nodes(sorted(VACUOUS_NOUNS))] = False
        nouns = select_top(graph.usage["count"], 5 * count, is_noun)
        reader.read_children(
            graph, nouns[select_top(_count_mentions(context, graph, nouns), count)], 0
        )
    return build_merged_graph(reader), is_complete


def _count_mentions(context: LearningContext, graph: TermGraph, nodes: Ids) -> Values:
    queries = (Query(normalize_label(graph.keys[node])) for node in nodes.tolist())
    return np.array([context.source.count(query) or 0 for query in queries], dtype=np.float64)


def _estimate_sampling_ratios(context: LearningContext, graph: TermGraph, nodes: Ids) -> Values:
    """Return the corpus's mentions under each node for each one that was read."""
    read_counts = graph.build_statement_matrix(graph.statements.position == 0).sum(axis=0)
    read_counts = (read_counts @ graph.wording)[nodes]
    ratios: Values = _count_mentions(context, graph, nodes) / np.maximum(read_counts, 1)
    return np.maximum(ratios, 1)


def _select_examples(
    context: LearningContext, survey: _Survey, roots: list[int]
) -> dict[int, list[int]]:
    """Return each root's prominent terms of which the link model is surest."""
    prominence = np.log1p(survey.termhood)
    shortlists: dict[int, dict[int, float]] = {}
    for root in roots:
        row = get_row(survey.children, root)
        weights = {term: weight * prominence[term] for term, weight in row.items()}
        shortlists[root] = dict(Counter(weights).most_common(_SHORTLIST_SIZE))
    nodes = np.unique([*chain(roots, *shortlists.values())])
    scored = score_links(context, create_concepts(context, survey.graph, nodes))
    examples = {}
    for root, weights in shortlists.items():
        terms = list(weights)
        pairs = np.searchsorted(nodes, [terms, [root] * len(terms)])
        scores = get_cells(scored.probability, *pairs) ** 3 * np.array([*weights.values()])
        # "Red cell" says less about what "cell" means than "neuron" does.
        scores /= 1 + 2 * (survey.graph.head[terms] == survey.graph.head[root])
        examples[root] = [terms[index] for index in select_top(scores, _EXAMPLE_COUNT)]
    return examples


def _count_supported_terms(context: LearningContext, taxonomy: Taxonomy) -> int:
    """Count the terms that a sentence states, and the phrases that end in a countable root.

    A phrase that ends in a name, such as "installing Linux", is no kind of it.
    """
    key = normalize_label(taxonomy.root)
    terms = {link.term for link in taxonomy.links if link.evidence}
    usage = get_terminology(context.source).get_candidates_by_key([key]).get(key)
    if usage and usage.plural_count >= _MIN_PLURAL_SHARE * usage.count:
        terms.update(
            link.term
            for link in taxonomy.links
            if get_head_noun(normalize_label(link.term)) == get_head_noun(key)
        )
    return len(terms)


def _format_advice(typed_root: str, sizes: dict[str, int]) -> str:
    is_known = typed_root.lower() in map(str.lower, sizes)
    close = [] if is_known else get_close_matches(typed_root, sizes, n=1, cutoff=0.8)
    best = ", ".join(f"{label} ({sizes[label]:,})" for label in list(sizes)[:_SUGGESTION_COUNT])
    return "".join(f'Did you mean "{label}"? ' for label in close) + (
        f"The corpus supports these roots (with numbers of terms): {best}. `ontobuild discover` "
        "lists more, and `ontobuild build` with no root learns its whole domain."
    )
