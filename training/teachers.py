"""Label a build's examples from WordNet or an expert ontology. NaN means that it cannot tell."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ontobuild.evaluation.concept_scores import GoldOntology
from ontobuild.evaluation.wordnet import WordNet
from ontobuild.learning.arrays import get_cells
from ontobuild.learning.candidates.graph import TermGraph
from ontobuild.learning.links.evidence_matrices import EvidenceMatrices
from ontobuild.learning.membership.classification import MembershipProblem

_ROLES = frozenset(
    {
        *("pet", "predator", "prey", "pest", "herbivore", "carnivore", "omnivore", "insectivore"),
        *("scavenger", "parasite", "pollinator", "livestock", "game", "farm animal", "pathogen"),
        *("wild animal", "domestic animal", "crop", "weed", "ornamental", "houseplant"),
        *("perennial", "annual", "evergreen", "staple", "snack", "delicacy", "ingredient"),
    }
)
"""Proper parents under which WordNet files almost nothing. The text is taken at its word there."""
_COMMON_SENSE_COUNT = 2


@dataclass(frozen=True)
class Teacher:
    """WordNet under `root_senses`, and an expert ontology that overrules it if there is one."""

    wordnet: WordNet
    root_senses: frozenset[str]
    ontology: GoldOntology | None = None

    def find_concepts(self, graph: TermGraph, nodes: np.ndarray) -> list[frozenset[str]]:
        """Return the gold concepts under the root that each node or its variants can name."""
        find: Callable[[str], Sequence[str]] = (
            self._find_in_ontology if self.ontology else self._find_senses
        )
        found = {node: find(graph.keys[node]) for node in nodes.tolist()}
        for variant in np.flatnonzero(graph.representative != np.arange(graph.size)).tolist():
            if (node := int(graph.representative[variant])) in found and not found[node]:
                found[node] = find(graph.keys[variant])
        return [frozenset(found[node]) for node in nodes.tolist()]

    def label_members(self, problem: MembershipProblem) -> tuple[np.ndarray, np.ndarray]:
        """Return the pool's labels for membership and for termhood.

        A phrase that no teacher lists takes the membership of its head noun, and is a negative
        example of termhood. Labelling only the negative ones would teach that phrases are rare.
        """
        graph, pool = problem.graph, problem.pool
        is_listed = np.array(list(map(bool, self.find_concepts(graph, pool))))
        heads = graph.head[pool]
        totals, listed = Counter(heads.tolist()), Counter(heads[is_listed].tolist())
        member_heads = {problem.anchors.root, *pool[is_listed].tolist()}
        if self.ontology:
            member_heads |= {head for head, count in listed.items() if count >= 0.3 * totals[head]}
        named = problem.fixed_features["named_share"] > 0.5
        is_always_listed = problem.fixed_features["under_root_share"] > 0.6
        is_always_listed &= problem.is_complete
        members, terms = np.full((2, len(pool)), np.nan)
        for index, node in enumerate(pool.tolist()):
            key, head = graph.keys[node].lower(), graph.keys[heads[index]].lower()
            is_meant = problem.prior[node] > 0.5 and graph.term_count[node] > 0
            if is_listed[index]:
                # A rare sense is seldom the one that the text means.
                if self.ontology or is_meant or self._find_senses(key, 1):
                    members[index] = terms[index] = 1
            elif key in self.wordnet.senses:
                # A word that is listed only under the root may have a sense that WordNet lacks.
                if not self._find_senses(key, _COMMON_SENSE_COUNT) and not is_always_listed[index]:
                    members[index] = 0
            elif key == head or named[index] or head not in self.wordnet.senses:
                # An expert ontology lists nearly every name and word of its domain.
                if self.ontology and heads[index] not in member_heads:
                    members[index] = np.nan if self._find_senses(head) else 0
                elif self.ontology:
                    members[index], terms[index] = 1, 0
            elif heads[index] in member_heads and (
                self.ontology or heads[index] == problem.anchors.root or self._find_senses(head, 1)
            ):
                members[index], terms[index] = 1, 0
            elif not self._find_senses(head, _COMMON_SENSE_COUNT) and not listed[heads[index]]:
                members[index] = 0
        is_given = np.isin(pool, [*problem.anchors.members, *problem.anchors.outsiders])
        return np.where(is_given, np.nan, members), terms

    def label_synonyms(self, graph: TermGraph, nodes: np.ndarray, pairs) -> np.ndarray:
        """Return 1 for each pair of indices into `nodes` that names one gold concept."""
        concepts = self.find_concepts(graph, nodes)
        return np.array(
            [
                bool(concepts[a] & concepts[b]) if concepts[a] and concepts[b] else np.nan
                for a, b in zip(*pairs, strict=True)
            ],
            dtype=float,
        )

    def label_links(self, evidence: EvidenceMatrices, pairs) -> np.ndarray:
        """Return 1 for each (child, parent) that the gold hierarchy entails."""
        concepts = self.find_concepts(evidence.concepts.graph, evidence.concepts.nodes)
        get_ancestors = (self.ontology or self.wordnet).get_ancestors
        ancestors = [frozenset().union(*map(get_ancestors, each)) for each in concepts]
        labels = np.array(
            [
                not concepts[parent].isdisjoint(ancestors[child])
                if concepts[child]
                and concepts[parent]
                and concepts[child].isdisjoint(concepts[parent])
                else np.nan
                for child, parent in zip(pairs[0].tolist(), pairs[1].tolist(), strict=True)
            ],
            dtype=float,
        )
        is_role = np.array([key in _ROLES for key in evidence.keys])[pairs[1]] & (labels == 0)
        statements = get_cells(evidence.implied, *pairs)
        return np.where(is_role & (statements > 0), np.where(statements > 1, 1, np.nan), labels)

    def _find_in_ontology(self, key: str) -> list[str]:
        # An ontology's abbreviations collide with those of other fields.
        return [] if key.isupper() or len(key) < 3 else self.ontology.index.find_concepts([key])

    def _find_senses(self, key: str, count: int | None = None) -> list[str]:
        senses = self.wordnet.senses.get(key.lower(), [])[:count]
        return [s for s in senses if not self.root_senses.isdisjoint(self.wordnet.get_ancestors(s))]
