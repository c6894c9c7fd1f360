"""Curation decisions."""

from enum import StrEnum

from msgspec import Struct


class Action(StrEnum):
    """What a decision does to its `term` and `other`."""

    ACCEPT_LINK = "accept link"  # term is an other; the link and the term are added if missing
    REJECT_LINK = "reject link"  # term is not an other
    REJECT_TERM = "reject term"
    RENAME = "rename"  # term is now called other
    MERGE = "merge"  # term becomes an alternative label of other
    DEFINE = "define"  # other is the definition of term; empty to remove it
    ADD_SYNONYM = "add synonym"  # other becomes an alternative label of term
    REMOVE_SYNONYM = "remove synonym"
    SET_NAMED = "set named"  # term becomes an individual if `named`, else a class

    @property
    def has_other_concept(self) -> bool:
        """Whether `other` is the label of a second concept, rather than text."""
        return self in (Action.ACCEPT_LINK, Action.REJECT_LINK, Action.MERGE)


class Decision(Struct, frozen=True):
    """One step of curation."""

    action: Action
    term: str
    other: str = ""
    made_at: str = ""
    """An ISO 8601 time in UTC."""
    named: bool = False
    """The term of an accepted link, or of `SET_NAMED`, is a named individual."""
    term_id: str = ""
    other_id: str = ""
    """The identifiers that the decision applies to. The labels are those that they had then."""
    qualifier: str = ""
    """The qualifier in the label of an accepted link's term, or in a new label."""

    @property
    def concepts(self) -> list[tuple[str, str]]:
        """The identifier and label of each concept that it names."""
        pairs = [(self.term_id, self.term), (self.other_id, self.other)]
        return pairs if self.other_id or self.action.has_other_concept else pairs[:1]

    @property
    def labels(self) -> list[tuple[str, str]]:
        """`concepts`, and the term under its new label if it is renamed."""
        return self.concepts + [(self.term_id, self.other)] * (self.action is Action.RENAME)


class CurationConstraints(Struct, frozen=True):
    """The constraints that decisions put on a rebuild. Terms are the keys of surface forms."""

    rejected_terms: frozenset[str] = frozenset()
    rejected_links: frozenset[tuple[str, str]] = frozenset()
    accepted_links: frozenset[tuple[str, str]] = frozenset()
