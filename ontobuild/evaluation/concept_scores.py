"""Score a taxonomy's concepts and hierarchy against an ontology, by concept identifier."""

from collections.abc import Iterable, Set

from msgspec import Struct

from ontobuild.evaluation.label_index import LabelIndex
from ontobuild.evaluation.metrics import (
    build_adjacency,
    collect_reachable,
    compute_calibration_gap,
    compute_f1,
    compute_ratio,
)
from ontobuild.interchange.ontology_reader import Ontology
from ontobuild.model.taxonomy import Taxonomy

MIN_OCCURRENCE_COUNT = 3
"""A corpus attests a gold concept if its labels occur at least this many times."""


class ConceptScores(Struct, frozen=True):
    """A taxonomy against a gold ontology. The roots are excluded from every measure."""

    concept_count: int
    """Learned concepts."""
    attested_count: int
    """Gold concepts that the corpus attests; all of them if no corpus is given."""
    matched_count: int
    """Distinct gold concepts that a learned concept matches."""
    match_rate: float
    """Fraction of learned concepts that match a gold concept: a lower bound on precision."""
    recall: float
    """Fraction of attested concepts that are matched."""
    duplicate_rate: float
    """Fraction of matching learned concepts that repeat another one's gold concept."""
    wrong_merge_rate: float
    """Of the learned concepts with several gold labels, the fraction whose labels disagree."""
    unplaced_rate: float
    """Fraction of learned concepts that are leaves with the root as their only parent."""
    ancestor_precision: float
    """Fraction of entailed pairs of matched concepts that the gold ontology also entails."""
    ancestor_recall: float
    """Fraction of the gold ontology's entailed pairs of attested concepts that are learned."""
    ancestor_f1: float
    correct_ancestors: int
    """The numerator of `ancestor_precision`."""
    calibration_gap: float
    """Expected calibration error of the confidences of the links between matched concepts."""


class GoldOntology:
    """The concepts of an ontology below a root, indexed for repeated scoring."""

    def __init__(self, ontology: Ontology, root_id: str | None = None) -> None:
        """Index the proper descendants of `root_id`, or all concepts if it is None."""
        self.has_links = bool(ontology.links)
        if root_id is None:
            self.concepts = frozenset(ontology.labels)
        else:
            children = build_adjacency((parent, child) for child, parent in ontology.links)
            self.concepts = frozenset(collect_reachable(children, root_id))
        subtree = ontology.select_concepts(self.concepts)
        self.labels = subtree.labels
        self.parents = build_adjacency(subtree.links)
        self.index = LabelIndex(subtree.labels.items(), subtree.synonyms)
        self._ancestors: dict[str, frozenset[str]] = {}

    def get_ancestors(self, concept: str) -> frozenset[str]:
        """Return the proper ancestors of `concept` below the root."""
        if concept not in self._ancestors:
            self._ancestors[concept] = frozenset(collect_reachable(self.parents, concept))
        return self._ancestors[concept]

    def find_attested(self, texts: Iterable[str]) -> frozenset[str]:
        """Return the concepts whose labels occur `MIN_OCCURRENCE_COUNT` times in `texts`."""
        counts = self.index.count_occurrences(texts)
        return frozenset(key for key, count in counts.items() if count >= MIN_OCCURRENCE_COUNT)


def score_concepts(
    taxonomy: Taxonomy, gold: GoldOntology, attested: Set[str] | None = None
) -> ConceptScores:
    """Score `taxonomy` against `gold`.

    Args:
        taxonomy: The learned taxonomy. A term matches the concept of its first matching label.
        gold: The gold ontology.
        attested: The concepts that recall is measured on, from `GoldOntology.find_attested`.
            Defaults to all of `gold.concepts`.

    Returns:
        The scores, unrounded. A ratio with a denominator of 0 is 0.
    """
    attested = gold.concepts if attested is None else attested
    candidates = {
        term.label: gold.index.find_concepts((term.label, *term.alt_labels))
        for term in taxonomy.terms
        if term.label != taxonomy.root
    }
    concept_of = {label: concepts[0] for label, concepts in candidates.items() if concepts}
    matched = set(concept_of.values())
    is_wrong_merge = [len(set(ids)) > 1 for ids in candidates.values() if len(ids) > 1]

    parents = build_adjacency((link.term, link.parent) for link in taxonomy.direct_links)
    entailed = {
        (concept, concept_of[ancestor])
        for label, concept in concept_of.items()
        for ancestor in collect_reachable(parents, label) & concept_of.keys()
        if concept_of[ancestor] != concept
    }
    correct = [pair for pair in entailed if pair[1] in gold.get_ancestors(pair[0])]
    precision = compute_ratio(len(correct), len(entailed))
    recall = compute_ratio(
        sum(child in attested and ancestor in attested for child, ancestor in correct),
        sum(len(gold.get_ancestors(concept) & attested) for concept in attested),
    )
    predictions = (
        (link.confidence, parent in gold.get_ancestors(child))
        for link in taxonomy.links
        if gold.has_links
        and (child := concept_of.get(link.term))
        and (parent := concept_of.get(link.parent))
        and child != parent
    )
    return ConceptScores(
        concept_count=len(candidates),
        attested_count=len(attested),
        matched_count=len(matched),
        match_rate=compute_ratio(len(concept_of), len(candidates)),
        recall=compute_ratio(len(matched & attested), len(attested)),
        duplicate_rate=compute_ratio(len(concept_of) - len(matched), len(concept_of)),
        wrong_merge_rate=compute_ratio(sum(is_wrong_merge), len(is_wrong_merge)),
        unplaced_rate=compute_unplaced_rate(taxonomy),
        ancestor_precision=precision,
        ancestor_recall=recall,
        ancestor_f1=compute_f1(precision, recall),
        correct_ancestors=len(correct),
        calibration_gap=compute_calibration_gap(predictions),
    )


def compute_unplaced_rate(taxonomy: Taxonomy) -> float:
    """Return the fraction of non-root terms that have no link to or from another non-root term."""
    placed = {
        label
        for link in taxonomy.links
        if link.parent != taxonomy.root
        for label in (link.term, link.parent)
    }
    term_count = len(taxonomy.terms) - 1
    return compute_ratio(term_count - len(placed), term_count)
