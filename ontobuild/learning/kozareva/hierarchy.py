"""Build a taxonomy from the result of doubly-anchored bootstrapping."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import networkx as nx
from msgspec import Struct
from msgspec.structs import replace

from ontobuild.learning.anchored_search import Pair, get_hypernym_phrases
from ontobuild.learning.kozareva.positioning import PositionCounts
from ontobuild.model.decisions import CurationConstraints
from ontobuild.model.harvest import Harvest, HypernymEdge, Iteration, LinkageEdge
from ontobuild.model.labels import list_generalizations, normalize_label
from ontobuild.model.mentions import Mention
from ontobuild.model.taxonomy import Evidence, ExcludedTerm, Link, Taxonomy, Term
from ontobuild.taxonomy.normalization import normalize_taxonomy


class BootstrapResult(Struct, frozen=True):
    """The result of bootstrapping. All terms are keys."""

    iterations: dict[str, int]
    """The iteration that learned each trusted term and each category."""
    categories: dict[str, PositionCounts]
    """The hypernyms that passed the Concept Positioning Test."""
    reasons: dict[str, str]
    """Each candidate's exclusion reason, which applies unless it is in `iterations`."""
    mentions: list[Mention]
    harvest: Harvest


class _LabelsByKey(dict[str, str]):
    """Maps a key to its most frequent label, defaulting to the key itself."""

    def __missing__(self, key: str) -> str:
        return key


def build_hierarchy(
    result: BootstrapResult,
    root: str,
    seeds: Sequence[str],
    ratio: float,
    constraints: CurationConstraints,
) -> Taxonomy:
    """Link the learned terms, label them as the text does, and normalize the taxonomy."""
    root_key = normalize_label(root)
    seed_keys = [
        key for seed in seeds if (key := normalize_label(seed)) not in constraints.rejected_terms
    ]
    iterations = result.iterations | dict.fromkeys([root_key, *seed_keys], 0)
    labels, named_keys = _select_labels(result.mentions, [root, *seeds])
    root = labels[root_key]
    links = [
        replace(link, term=labels[link.term], parent=labels[link.parent])
        for link in _generate_links(result, root_key, seed_keys, ratio)
        if (link.term, link.parent) not in constraints.rejected_links
    ]
    terms = [
        Term(labels[key], named=key in named_keys and key != root_key, iteration=number)
        for key, number in iterations.items()
    ]
    excluded_terms = [ExcludedTerm(labels[key], reason) for key, reason in result.reasons.items()]
    harvest = _relabel_harvest(result.harvest, labels)
    draft = Taxonomy(root, tuple(terms), tuple(links), tuple(excluded_terms), harvest=harvest)
    return _assign_term_confidences(normalize_taxonomy(draft))


def _estimate_confidence(supporting: int, opposing: int = 0) -> float:
    """Apply Laplace's rule of succession to the supporting and opposing hit counts."""
    return (supporting + 1) / (supporting + opposing + 2)


def _generate_links(
    result: BootstrapResult, root: str, seeds: list[str], ratio: float
) -> Iterator[Link]:
    parents = {root, *result.categories}
    evidence_by_pair: dict[Pair, dict[str, Evidence]] = defaultdict(dict)
    for mention in result.mentions:
        for parent, phrase in get_hypernym_phrases(mention).items():
            for term in mention.terms[:2] if parent in parents else ():
                sentences = evidence_by_pair[normalize_label(term.label), parent]
                sentences.setdefault(mention.sentence, Evidence.quote(mention, term, phrase))

    def create_link(key: str, parent: str, confidence: float, reason: str = "") -> Link:
        evidence = tuple(evidence_by_pair.pop((key, parent), {}).values())
        return Link(key, parent, confidence, len(evidence), evidence, "" if evidence else reason)

    weights = Counter({pair: len(sentences) for pair, sentences in evidence_by_pair.items()})
    for seed in dict.fromkeys(seeds):
        yield create_link(seed, root, 1.0, "it was given as a seed")
    for key, counts in result.categories.items():
        if key not in seeds:
            reason = f"it passes the Concept Positioning Test, {counts.below} to {counts.above}"
            yield create_link(key, root, _estimate_confidence(counts.below, counts.above), reason)
        for head in list_generalizations(key)[1:]:
            if head in result.categories and (key, head) not in evidence_by_pair:
                yield create_link(key, head, _estimate_confidence(1), f'its head is "{head}"')
    for key, parent in list(evidence_by_pair):
        if weights[key, parent] >= ratio * weights[parent, key]:
            yield create_link(
                key, parent, _estimate_confidence(weights[key, parent], weights[parent, key])
            )


def _select_labels(
    mentions: list[Mention], input_labels: Sequence[str]
) -> tuple[_LabelsByKey, set[str]]:
    """Return each key's most frequent label, and the keys whose label is a proper name."""
    phrases = [phrase for mention in mentions for phrase in (mention.parent, *mention.terms[:2])]
    label_counts = Counter((phrase.label, phrase.named) for phrase in phrases)
    ascending = sorted(label_counts, key=lambda spelling: (label_counts[spelling], spelling))
    most_frequent = {normalize_label(label): (label, is_named) for label, is_named in ascending}
    labels = _LabelsByKey({normalize_label(label): label for label in input_labels})
    labels.update((key, label) for key, (label, _) in most_frequent.items())
    return labels, {key for key, (_, is_named) in most_frequent.items() if is_named}


def _relabel_harvest(harvest: Harvest, labels: _LabelsByKey) -> Harvest:
    generated = sorted(
        (labels[edge.anchor], labels[edge.term], edge.weight) for edge in harvest.generated
    )
    found = sorted(
        ((labels[edge.pair[0]], labels[edge.pair[1]]), labels[edge.hypernym], edge.weight)
        for edge in harvest.found
    )
    return Harvest(
        tuple(LinkageEdge(*edge) for edge in generated),
        tuple(HypernymEdge(*edge) for edge in found),
        tuple(
            Iteration(iteration.number, tuple(labels[key] for key in iteration.categories))
            for iteration in harvest.iterations
        ),
    )


def _assign_term_confidences(taxonomy: Taxonomy) -> Taxonomy:
    """Set each term's confidence to the maximum product of link confidences to the root."""
    graph: nx.DiGraph[str] = nx.DiGraph()
    graph.add_node(taxonomy.root)
    graph.add_weighted_edges_from(
        (link.parent, link.term, -math.log(link.confidence)) for link in taxonomy.links
    )
    distances = nx.single_source_dijkstra_path_length(graph, taxonomy.root)
    terms = (replace(t, confidence=round(math.exp(-distances[t.label]), 6)) for t in taxonomy.terms)
    return replace(taxonomy, terms=tuple(terms))
