"""Give each link its sentences, or the reason why it is inferred and the passage behind that."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from ontobuild.learning.arrays import Ids, build_sparse, get_row
from ontobuild.learning.candidates.graph import StatementKind
from ontobuild.learning.links.scoring import ScoredLinks
from ontobuild.model.taxonomy import Evidence, Link

_MAX_WITNESSES = 3
_MIN_WITNESS_PROBABILITY = 0.5
_NEIGHBOUR_REASONS = {
    "cohyponyms": "it is listed with {}",
    "nearest": "it is described like {}",
    "same_stem": "it shares a word with {}",
}


class LinkWriter:
    """Makes `Link` records between concepts, and from a concept to any node of the graph."""

    def __init__(self, scored: ScoredLinks, labels: Sequence[str]) -> None:
        self._scored, self._labels = scored, labels
        self._evidence = scored.problem.evidence
        self._concepts = self._evidence.concepts
        self._graph = self._concepts.graph
        rows = self._graph.statements
        # Definitions first, then short lists: the sentences that a reader finds clearest.
        order = np.lexsort((rows.list_size, rows.kind != StatementKind.DEFINITION, rows.term))
        self._rows = order[rows.is_link[order]]
        self._starts = np.searchsorted(rows.term[self._rows], np.arange(self._graph.size + 1))

    def collect_evidence(self, child: int) -> dict[int, dict[str, Evidence]]:
        """Return a concept's statements, by the node that they put it under and by sentence."""
        graph, rows = self._graph, self._graph.statements
        found: dict[int, dict[str, Evidence]] = {}
        span = self._get_statement_rows(child)
        for is_alternative, parents in enumerate(
            (rows.parent[span], rows.alternative_parent[span])
        ):
            for row, parent in zip(span.tolist(), parents.tolist(), strict=True):
                mention = graph.mentions[rows.mention[row]]
                if phrase := (mention.rival if is_alternative else mention.parent):
                    evidence = Evidence.quote(mention, mention.terms[rows.position[row]], phrase)
                    for node in get_row(graph.wording, parent):
                        found.setdefault(node, {}).setdefault(mention.sentence, evidence)
        return found

    def create_link(
        self,
        child: int,
        parent_label: str,
        confidence: float,
        evidence: Sequence[Evidence],
        reason: str,
    ) -> Link:
        """Return a stated link if there is `evidence`, else one that is inferred for `reason`."""
        label, confidence = self._labels[child], round(float(confidence), 3)
        if evidence:
            return Link(label, parent_label, confidence, len(evidence), tuple(evidence))
        return Link(
            label, parent_label, confidence, inferred=reason, passage=self._find_passage(child)
        )

    def explain_inference(self, child: int, parent: int) -> str:
        """Return the plainest of the signals that put one concept under another."""
        evidence, name = self._evidence, self._labels[parent]
        if parent in get_row(evidence.wording, child):
            is_head = evidence.keys[child].endswith(evidence.keys[parent])
            return f'its head word is "{name}"' if is_head else f'its wording implies "{name}"'
        if parent in get_row(evidence.ending, child):
            return f'its head word ends in "{name}"'
        if witnesses := self._name_witnesses(get_row(evidence.implied, child), parent):
            return f"the text puts it under {witnesses}"
        stems = evidence.stem_matrices
        modifiers = get_row(stems["modifiers"], parent).keys()
        for part in ("label", "definition"):
            if modifiers and modifiers <= get_row(stems[part], child).keys():
                return f'its {part} has the distinguishing words of "{name}"'
        for kind, reason in _NEIGHBOUR_REASONS.items():
            neighbours = self._scored.problem.votes.neighbours.get(kind)
            if neighbours is not None and (
                witnesses := self._name_witnesses(get_row(neighbours, child), parent)
            ):
                return reason.format(witnesses)
        part = (
            "definition" if self._concepts.nodes[child] in self._concepts.definitions else "label"
        )
        return f'no sentence links the two; its {part} is scored against "{name}"'

    def _name_witnesses(self, weights: dict[int, float], parent: int) -> str:
        support = {
            other: weight * probability
            for other, weight in weights.items()
            if (probability := get_row(self._scored.probability, other).get(parent, 0))
            >= _MIN_WITNESS_PROBABILITY
        }
        best = sorted(support, key=support.__getitem__, reverse=True)[:_MAX_WITNESSES]
        names = ", ".join(f'"{self._labels[other]}"' for other in best)
        return (
            names
            and f'{names}, which {"fall" if best[1:] else "falls"} under "{self._labels[parent]}"'
        )

    def _get_statement_rows(self, child: int) -> Ids:
        node = self._concepts.nodes[child]
        return self._rows[self._starts[node] : self._starts[node + 1]]

    def _find_passage(self, child: int) -> Evidence | None:
        """Return the concept's definition, or else any passage that shows the concept."""
        graph, rows, node = self._graph, self._graph.statements, int(self._concepts.nodes[child])
        if definition := self._concepts.definitions.get(node):
            span = definition.term.start, definition.term.end
            return Evidence(
                definition.text, "definition", definition.origin, definition.offset, span, (0, 0)
            )
        if (candidate := graph.candidates.get(node)) and candidate.contexts:
            context = max(candidate.contexts, key=lambda each: len(each.sentence))
            span = context.start, context.end
            return Evidence(
                context.sentence, "context", context.origin, context.offset, span, (0, 0)
            )
        for row in self._get_statement_rows(child)[:1].tolist():
            mention = graph.mentions[rows.mention[row]]
            return Evidence.quote(mention, mention.terms[rows.position[row]], mention.parent)
        if children := get_row(self._statements_under, node):
            mention = graph.mentions[min(children)]
            span = mention.parent.start, mention.parent.end
            return Evidence(
                mention.sentence, "context", mention.origin, mention.offset, span, (0, 0)
            )
        return None

    @cached_property
    def _statements_under(self) -> csr_array:
        graph, rows = self._graph, self._graph.statements
        mentions = build_sparse(
            rows.parent, rows.mention, rows.position == 0, (graph.size, len(graph.mentions))
        )
        return csr_array(graph.wording.T @ mentions)
