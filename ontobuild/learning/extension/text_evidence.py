"""What the link stage of a build says about terms and an ontology's concepts."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array, vstack

from ontobuild.learning.arrays import Ids, build_sparse, normalize_rows
from ontobuild.learning.hierarchy.evidence import LinkWriter
from ontobuild.learning.links.scoring import ScoredLinks
from ontobuild.model.taxonomy import Evidence

ABSENT = -1
"""The row of a term that the text lacks, and the concept of a term that the ontology lacks."""


class TextEvidence:
    """A *row* is an index of the concepts of `scored`: a term of the text, known or new.

    Attributes:
        rows: The row of each of the ontology's concepts, or `ABSENT`.
        matrices: By row and concept. The last row is empty, so `ABSENT` selects no evidence.
    """

    def __init__(self, scored: ScoredLinks, rows: Ids, labels: Sequence[str]) -> None:
        evidence = scored.problem.evidence
        self.rows, self.labels, self.concepts = rows, labels, evidence.concepts
        self.writer = LinkWriter(scored, labels)
        matched = np.flatnonzero(rows != ABSENT)
        to_concept = build_sparse(
            rows[matched], matched, np.ones(len(matched)), (evidence.size, len(rows))
        )
        by_row = {
            "link_score": scored.probability,
            "stated": evidence.implied,
            "stated_exactly": evidence.statement_matrices["stated_exactly"],
            "cohyponyms": normalize_rows(evidence.listed_together, 1),
        }
        empty = csr_array((1, len(rows)), dtype=np.float32)
        self.matrices = {
            name: csr_array(vstack([matrix @ to_concept, empty])) for name, matrix in by_row.items()
        }

    def get_key(self, row: int) -> str:
        """Return the text's commonest name for a row's term."""
        return self.concepts.graph.keys[int(self.concepts.nodes[row])]

    def get_definition(self, row: int) -> str:
        """Return the text's definition of a row's term, from the term onwards, or ""."""
        if row == ABSENT:
            return ""
        definition = self.concepts.definitions.get(int(self.concepts.nodes[row]))
        return definition.text[definition.term.start :] if definition else ""

    def get_description(self, row: int) -> str:
        """Return all of the text's definitions of a row's term, and the passages that use it."""
        if row == ABSENT:
            return ""
        graph, node = self.concepts.graph, int(self.concepts.nodes[row])
        contexts = graph.candidates[node].contexts if node in graph.candidates else ()
        definitions = (each.text for each in graph.definitions.get(node, ()))
        return " ".join((*definitions, *(each.sentence for each in contexts)))

    def list_statements(self, row: int, parent: int) -> list[Evidence]:
        """Return the sentences that put a row's term under the concept `parent`."""
        if ABSENT in (row, self.rows[parent]):
            return []
        node = int(self.concepts.nodes[self.rows[parent]])
        return list(self.writer.collect_evidence(row).get(node, {}).values())
