"""Propose concepts, links, synonyms and definitions for an existing taxonomy."""

from collections.abc import Iterator

import numpy as np
from msgspec import structs

from ontobuild.learning.arrays import get_cells, get_row, list_cells
from ontobuild.learning.concepts.records import choose_labels
from ontobuild.learning.context import LearningContext
from ontobuild.learning.extension.discovery import (
    Discovery,
    create_no_overlap_error,
    discover_members,
)
from ontobuild.learning.extension.names import get_variant_key
from ontobuild.learning.extension.ontology import Ontology
from ontobuild.learning.extension.placement import ParentRanker, RankedParent
from ontobuild.learning.extension.text_evidence import ABSENT, TextEvidence
from ontobuild.learning.extension.texts import propose_texts
from ontobuild.learning.hierarchy.terms import create_terms
from ontobuild.learning.links.scoring import score_links
from ontobuild.model.extension import Proposals
from ontobuild.model.taxonomy import Link, Status, Taxonomy, Term

_STAGE_COUNT = 3
_PARENTS_CONSIDERED = 15
_MIN_CONFIDENCE = 0.15
_ANCESTOR_CREDIT = 0.4
_MIN_FURTHER_PARENT, _MIN_FURTHER_ANCESTOR = 0.05, 0.6
_MIN_MISSING_LINK_PROBABILITY = 0.6
_MIN_MATCHED_SHARE = 0.1
"""Below this share of matched concepts and without a stated link, the matches are homonyms."""


def propose_extension(context: LearningContext, taxonomy: Taxonomy, under: str) -> Proposals:
    """Return what the corpus adds to the branch of `taxonomy` below the label `under`.

    Raises:
        NothingLearnedError: The corpus shares nothing with the branch.
    """
    ontology = Ontology(taxonomy)
    top = ontology.index[under]
    discovery = discover_members(context, ontology, top)
    context.progress("Learning", 1, _STAGE_COUNT)
    proposer = _Proposer(context, ontology, discovery, top)
    confirmed_links = tuple(proposer.confirm_links())
    matched = np.flatnonzero(proposer.in_branch & (proposer.text.rows != ABSENT)).tolist()
    if not confirmed_links and len(matched) < _MIN_MATCHED_SHARE * proposer.in_branch.sum():
        raise create_no_overlap_error(under)
    context.progress("Learning", 2, _STAGE_COUNT)
    ranker = ParentRanker(context, ontology, proposer.text)
    new = list(proposer.propose_concepts(ranker))
    proposals = Proposals(
        tuple(term for term, _ in new),
        (*(link for _, links in new for link in links), *proposer.propose_missing_links(ranker)),
        propose_texts(ontology, discovery, proposer.text, proposer.names, matched),
        confirmed_links,
        {term.label: term.id for term in taxonomy.terms},
        len(matched),
        ranker.accuracy,
    )
    context.progress("Learning", _STAGE_COUNT, _STAGE_COUNT)
    return proposals


class _Proposer:
    def __init__(
        self, context: LearningContext, ontology: Ontology, discovery: Discovery, top: int
    ) -> None:
        self._context, self._ontology, self._discovery = context, ontology, discovery
        concepts = discovery.concepts
        self.in_branch = ontology.select_branch(top)
        self.names = choose_labels(concepts.graph, concepts.nodes, discovery.membership)
        rows, labels = np.full(ontology.size, ABSENT), [each[0] for each in self.names]
        for row, matches in enumerate(discovery.matches):
            # Of several, only a concept that has the text's usual name is surely meant.
            meant = matches if len(matches) < 2 else ontology.names.find_concepts(labels[row])
            if len(meant) == 1:
                rows[min(meant)], labels[row] = row, ontology.labels[min(meant)]
        self.text = TextEvidence(score_links(context, concepts), rows, labels)

    def confirm_links(self) -> Iterator[Link]:
        """Yield the branch's links that the text states, with their sentences."""
        index = self._ontology.index
        for link in self._ontology.taxonomy.links:
            child, parent = index[link.term], index[link.parent]
            if self.in_branch[child] and (
                evidence := self.text.list_statements(self.text.rows[child], parent)
            ):
                yield Link(link.term, link.parent, link.confidence, len(evidence), tuple(evidence))

    def propose_concepts(self, ranker: ParentRanker) -> Iterator[tuple[Term, list[Link]]]:
        """Yield each member that the ontology lacks, with its links, the best first."""
        discovery, taxonomy = self._discovery, self._ontology.taxonomy
        membership = discovery.membership[discovery.concepts.nodes]
        terms = create_terms(
            self._context,
            discovery.concepts,
            self.names,
            membership,
            np.zeros_like(discovery.concepts.nodes),
        )
        retired = (term.label.removeprefix("obsolete ") for term in taxonomy.deprecated)
        barred = set(map(get_variant_key, (*self._context.constraints.rejected_terms, *retired)))
        rows = [
            row
            for row, names in enumerate(self.names[:-1])  # the last is the membership's root
            if not discovery.matches[row]
            and not self._ontology.names.find_concepts(names[0])
            and barred.isdisjoint(map(get_variant_key, names))
        ]
        queries = [ranker.create_query(terms[row].label, row=row) for row in rows]
        for row, ranking in zip(
            rows, ranker.rank_parents(queries, _PARENTS_CONSIDERED), strict=True
        ):
            # A concept that a decision added is not in the stored result, which links must end in.
            parents = [x for x in ranking if taxonomy.terms[x.concept].status is not Status.ADDED]
            best = max(parents, key=self._compute_utility, default=None)
            if (
                not best
                or best.concept == self._ontology.virtual_root
                or not self.in_branch[best.concept]
            ):
                continue
            confidence = membership[row] * best.ancestor_probability
            if confidence >= _MIN_CONFIDENCE:
                synonyms = (
                    x for x in terms[row].alt_labels if not self._ontology.names.find_concepts(x)
                )
                term = structs.replace(
                    terms[row], alt_labels=tuple(synonyms), status=Status.PROPOSED
                )
                yield (
                    term,
                    [
                        self._create_link(
                            ranker, row, each, membership[row] * each.ancestor_probability
                        )
                        for each in self._select_parents(best, parents)
                    ],
                )

    def propose_missing_links(self, ranker: ParentRanker) -> Iterator[Link]:
        """Yield the stated links between concepts that the hierarchy does not entail."""
        ontology, text = self._ontology, self.text
        scores = text.matrices["link_score"][text.rows]
        child, parent = list_cells(text.matrices["stated"][text.rows])
        config = self._context.config
        is_missing = self.in_branch[child] & (
            get_cells(scores, child, parent) + config.stated_link_bonus
            >= config.min_link_probability
        )
        is_missing &= get_cells(ontology.ancestors, child, parent) == 0
        children = np.unique(child[is_missing]).tolist()
        missing = set(zip(child[is_missing].tolist(), parent[is_missing].tolist(), strict=True))
        queries = [ranker.create_query(ontology.labels[each], each) for each in children]
        for query, parents in zip(
            queries, ranker.rank_parents(queries, _PARENTS_CONSIDERED), strict=True
        ):
            for ranked in parents:
                # The ranker learned the ontology's omissions as errors, so it has half the say.
                score = get_row(scores, query.concept).get(ranked.concept, 0)
                confidence = (score + ranked.ancestor_probability) / 2
                pair = query.concept, ranked.concept
                if pair in missing and confidence >= _MIN_MISSING_LINK_PROBABILITY:
                    yield self._create_link(ranker, query.row, ranked, confidence)

    def _select_parents(
        self, best: RankedParent, parents: list[RankedParent]
    ) -> list[RankedParent]:
        """Return `best`, and the sure parents that classify the term in another respect."""
        ancestors, chosen = self._ontology.ancestors, [best]
        for other in sorted(parents, key=self._compute_utility, reverse=True):
            if (
                other.parent_probability >= _MIN_FURTHER_PARENT
                and other.ancestor_probability >= _MIN_FURTHER_ANCESTOR
                and not any(
                    each is other
                    or each.concept in get_row(ancestors, other.concept)
                    or other.concept in get_row(ancestors, each.concept)
                    for each in chosen
                )
            ):
                chosen.append(other)
        return chosen

    def _compute_utility(self, ranked: RankedParent) -> float:
        """Credit a direct parent, and in part an ancestor. The root says nothing as an ancestor."""
        is_root = ranked.concept == self._ontology.root
        return ranked.parent_probability + _ANCESTOR_CREDIT * ranked.ancestor_probability * (
            not is_root
        )

    def _create_link(
        self, ranker: ParentRanker, row: int, ranked: RankedParent, confidence: float
    ) -> Link:
        return self.text.writer.create_link(
            row,
            self._ontology.labels[ranked.concept],
            min(confidence, 0.99),
            self.text.list_statements(row, ranked.concept),
            ranker.explain_parent(ranked),
        )
