"""The candidate terms and the statements between them, as arrays over numbered nodes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from ontobuild.learning.arrays import (
    Ids,
    Mask,
    Values,
    build_sparse,
    list_cells,
    replace_data,
    sum_by_group,
)
from ontobuild.model.mentions import Mention
from ontobuild.model.terminology import CandidateTerm, Definition

NO_NODE = 0
"""Stands for a missing parent or head word. Nothing is ever stated about it."""


class StatementKind(IntEnum):
    """Groups of patterns that fail in the same ways."""

    LIST = 0
    DEFINITION = 1
    APPOSITION = 2
    STRUCTURE = 3
    SYNONYM = 4


@dataclass(frozen=True)
class Statements:
    """One row for each term of each mention."""

    mention: Ids
    position: Ids
    term: Ids
    parent: Ids
    alternative_parent: Ids
    kind: Ids
    list_size: Ids
    is_named: Mask
    is_plural: Mask
    opens_document: Mask

    @cached_property
    def is_link(self) -> Mask:
        """Whether the row says that the term is a kind of another term."""
        return np.asarray((self.kind != StatementKind.SYNONYM) & (self.term != self.parent))


@dataclass(frozen=True)
class TermGraph:
    """Everything that has been read about the candidates. Arrays are indexed by node."""

    keys: Sequence[str]
    node_by_key: Mapping[str, int]
    spellings: Mapping[str, int]
    """The node of every label that the text uses."""
    shorter: Ids
    """The nearest broader phrase, such as "wild cat" for "large wild cat"; else `NO_NODE`."""
    wording: csr_array
    """1 from each node to itself and to every broader phrase."""
    mentions: Sequence[Mention]
    statements: Statements
    candidates: Mapping[int, CandidateTerm]
    usage: Mapping[str, Values]
    """Counts of occurrences, by the names of the fields of `CandidateTerm`."""
    definitions: Mapping[int, Sequence[Definition]]
    representative: Ids
    """The node that each node has been merged into, or itself."""

    @property
    def size(self) -> int:
        """The number of nodes."""
        return len(self.shorter)

    def find_nodes(self, keys: Sequence[str]) -> Ids:
        """Return the representative of each key, or `NO_NODE` for one that was never seen."""
        nodes = [self.node_by_key.get(key, NO_NODE) for key in keys]
        return self.representative[np.array(nodes, dtype=np.intp)]

    def get_children(self, node: int) -> Values:
        """Return the weight of each node's statements under `node`."""
        return np.asarray(self.implied[:, [node]].toarray().ravel())

    def get_phrases(self, node: int) -> Mask:
        """Return which nodes imply `node` by their wording, itself included."""
        return np.asarray(self.wording[:, [node]].toarray().ravel() > 0)

    def count_by_term(self, weights: Values | Mask) -> Values:
        """Return the sum of `weights` over each node's is-a statements."""
        return sum_by_group(self.statements.term, weights * self.statements.is_link, self.size)

    def build_statement_matrix(self, weights: Values | Mask) -> csr_array:
        """Return the sum of `weights` over the is-a statements of each (term, parent)."""
        rows = self.statements
        return build_sparse(rows.term, rows.parent, weights * rows.is_link, self.size)

    @cached_property
    def stated(self) -> csr_array:
        """Log-damped counts of statements, by term and parent as the sentence words it."""
        counts = self.build_statement_matrix(self.statements.is_link)
        return replace_data(counts, np.log2(1 + counts.data))

    @cached_property
    def implied(self) -> csr_array:
        """`stated`, with each statement also counted for its parent's broader phrases."""
        counts = self.build_statement_matrix(self.statements.is_link) @ self.wording
        return replace_data(counts, np.log2(1 + counts.data))

    @cached_property
    def listings(self) -> csr_array:
        """1 from each term to each mention that lists it beside others."""
        rows = self.statements
        listed = rows.is_link & (rows.list_size > 1)
        return build_sparse(rows.term, rows.mention, listed, (self.size, len(self.mentions)))

    @cached_property
    def head(self) -> Ids:
        """Each node's head noun."""
        head = np.arange(self.size)
        for _ in range(_MAX_PHRASE_DEPTH):
            head = np.where(self.shorter[head] == NO_NODE, head, self.shorter[head])
        return head

    @cached_property
    def term_count(self) -> Values:
        """How often each node is said to be a kind of something."""
        return self.count_by_term(self.statements.is_link)

    @cached_property
    def child_count(self) -> Values:
        """The distinct terms stated under each node or under a longer phrase that implies it."""
        return np.bincount(self.implied.indices, minlength=self.size).astype(np.float64)

    @cached_property
    def frequency(self) -> Values:
        """Occurrences as a phrase, as a term and as a parent, for choosing among variants."""
        return self.usage["count"] + self.term_count + self.child_count

    @cached_property
    def is_attested(self) -> Mask:
        """Whether the text has the node's words as a phrase, or as the end of a parent's."""
        rows = self.statements
        attested = self.usage["count"] > 0
        attested[rows.term] = True
        parents = rows.parent
        for _ in range(_MAX_PHRASE_DEPTH):
            attested[parents] = True
            parents = self.shorter[parents]
        attested[NO_NODE] = False
        return attested

    def inherit_maximum(self, values: Values) -> Values:
        """Return the maximum of each node's value and those of its shorter phrases."""
        for _ in range(_MAX_PHRASE_DEPTH):
            values = np.maximum(values, values[self.shorter])
        return values

    def find_nearest_phrase(self, mask: Mask) -> Ids:
        """Return each node or its nearest shorter phrase within `mask`; else `NO_NODE`."""
        nearest = np.arange(self.size)
        for _ in range(_MAX_PHRASE_DEPTH):
            nearest = np.where(mask[nearest], nearest, self.shorter[nearest])
        return np.where(mask[nearest], nearest, NO_NODE)

    def merge_nodes(self, target: Ids) -> TermGraph:
        """Return the graph with all that concerns each node moved to `target[node]`."""
        rows = self.statements
        statements = replace(
            rows,
            term=target[rows.term],
            parent=target[rows.parent],
            alternative_parent=target[rows.alternative_parent],
        )
        narrower, broader = list_cells(self.wording)
        wording = build_sparse(target[narrower], target[broader], self.wording.data, self.size)
        shorter = target[self.shorter]
        definitions: dict[int, list[Definition]] = {}
        for node, held in self.definitions.items():
            definitions.setdefault(int(target[node]), []).extend(held)
        return replace(
            self,
            shorter=np.where(shorter == np.arange(self.size), NO_NODE, shorter),
            wording=replace_data(wording, wording.data > 0),
            statements=statements,
            usage={
                name: sum_by_group(target, each, self.size) for name, each in self.usage.items()
            },
            definitions=definitions,
            representative=target[self.representative],
        )


_MAX_PHRASE_DEPTH = 5
