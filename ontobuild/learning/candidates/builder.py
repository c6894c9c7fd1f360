"""Accumulate mentions, candidate terms and definitions into a `TermGraph`."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from ontobuild.learning.arrays import build_sparse
from ontobuild.learning.candidates.graph import NO_NODE, StatementKind, Statements, TermGraph
from ontobuild.learning.wording import get_term_key, list_broader_phrases
from ontobuild.model.mentions import Mention, PatternKind
from ontobuild.model.terminology import CandidateTerm, Definition

USAGE_FIELDS = (
    "count",
    "document_count",
    "title_count",
    "definition_count",
    "heading_count",
    "marked_count",
    "text_count",
    "head_count",
    "name_count",
    "plural_count",
)
_STATEMENT_KINDS = {
    PatternKind.EXAMPLES: StatementKind.LIST,
    PatternKind.INCLUSION: StatementKind.LIST,
    PatternKind.LIKENESS: StatementKind.LIST,
    PatternKind.REMAINDER: StatementKind.LIST,
    PatternKind.COPULA: StatementKind.DEFINITION,
    PatternKind.KIND_OF: StatementKind.DEFINITION,
    PatternKind.GLOSSARY: StatementKind.DEFINITION,
    PatternKind.ANAPHORA: StatementKind.DEFINITION,
    PatternKind.APPOSITION: StatementKind.APPOSITION,
    PatternKind.SYNONYM: StatementKind.SYNONYM,
}
_COLUMN_COUNT = 10
_OPENING_LENGTH = 100
_CONTEXT_LENGTH = 16
_NON_LETTERS = re.compile(r"[\W\d]+")


class GraphBuilder:
    """Numbers each new term and its broader phrases, and counts near-duplicate sentences once."""

    def __init__(self) -> None:
        self._keys = [""]
        self._node_by_key = {"": NO_NODE}
        self._spellings: dict[str, int] = {}
        self._shorter = array("q", [NO_NODE])
        self._wording = array("q")
        self._rows = array("q")
        self._signatures: set[tuple[object, ...]] = set()
        self._candidates: dict[int, CandidateTerm] = {}
        self._definitions: defaultdict[int, list[Definition]] = defaultdict(list)
        self.mentions: list[Mention] = []

    def add_label(self, label: str) -> int:
        """Return the node of a label, which is added if it is new."""
        if (node := self._spellings.get(label)) is None:
            node = self._spellings[label] = self._add_key(get_term_key(label))
        return node

    def add_mentions(self, mentions: Iterable[Mention]) -> None:
        """Add a row for each term of each mention that does not repeat an earlier one."""
        for mention in mentions:
            parent = self.add_label(mention.parent.label)
            terms = [self.add_label(term.label) for term in mention.terms]
            signature = (parent, *terms, _get_surroundings(mention))
            if signature in self._signatures:
                continue
            self._signatures.add(signature)
            alternative = self.add_label(mention.rival.label) if mention.rival else NO_NODE
            kind = _STATEMENT_KINDS.get(mention.kind, StatementKind.STRUCTURE)
            opens = mention.offset < _OPENING_LENGTH
            for position, (node, term) in enumerate(zip(terms, mention.terms, strict=True)):
                self._rows.extend((len(self.mentions), position, node, parent, alternative, kind))
                self._rows.extend((len(terms), term.named, term.plural, opens))
            self.mentions.append(mention)

    def add_candidates(self, candidates: Iterable[CandidateTerm]) -> None:
        """Add the usage counts and contexts of terms."""
        for candidate in candidates:
            self._candidates.setdefault(self.add_label(candidate.label), candidate)

    def add_definitions(self, definitions: Iterable[Definition]) -> None:
        """Add definitions under the terms that they define."""
        for definition in definitions:
            self._definitions[self.add_label(definition.term.label)].append(definition)

    def build_graph(self) -> TermGraph:
        """Return a snapshot of all that has been added."""
        size = len(self._keys)
        columns = np.array(self._rows, dtype=np.intp).reshape(-1, _COLUMN_COUNT).T.copy()
        narrower, broader = np.array(self._wording, dtype=np.intp).reshape(-1, 2).T
        usage = {name: np.zeros(size) for name in USAGE_FIELDS}
        for name, counts in usage.items():
            counts[list(self._candidates)] = [getattr(c, name) for c in self._candidates.values()]
        return TermGraph(
            tuple(self._keys),
            dict(self._node_by_key),
            dict(self._spellings),
            np.array(self._shorter, dtype=np.intp),
            build_sparse(narrower, broader, np.ones(len(narrower)), size),
            tuple(self.mentions),
            Statements(*columns[:-3], *columns[-3:].astype(bool)),
            dict(self._candidates),
            usage,
            dict(self._definitions),
            np.arange(size),
        )

    def _add_key(self, key: str) -> int:
        if (node := self._node_by_key.get(key)) is None:
            broader = [self._add_key(phrase) for phrase in list_broader_phrases(key)]
            node = self._node_by_key[key] = len(self._keys)
            self._keys.append(key)
            self._shorter.append(broader[0] if broader else NO_NODE)
            for each in {node, *broader}:
                self._wording.extend((node, each))
        return node


def _get_surroundings(mention: Mention) -> str:
    """Return the letters around the statement. Copies of a sentence seldom differ there."""
    start = min(mention.parent.start, mention.terms[0].start)
    end = max(mention.parent.end, mention.terms[-1].end)
    before = mention.sentence[max(start - _CONTEXT_LENGTH, 0) : start]
    return _NON_LETTERS.sub("", before + mention.sentence[end : end + _CONTEXT_LENGTH]).lower()
