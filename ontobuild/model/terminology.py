"""The terminology found in documents: definitions, abbreviations and candidate terms."""

from msgspec import Struct

from ontobuild.model.documents import Origin
from ontobuild.model.labels import normalize_label
from ontobuild.model.mentions import Phrase


class Definition(Struct, frozen=True, array_like=True, gc=False):
    """A sentence or glossary entry that says what a term is. Phrases index `text`."""

    term: Phrase
    text: str
    """The sentence, or "term: first sentence of the entry"."""
    offset: int
    """The offset in `Document.text` at which the sentence or entry starts."""
    origin: Origin
    genus: Phrase | None = None
    """The category that the definition puts the term in, if it names one."""
    is_primary: bool = False
    """It is a glossary entry, or opens the document or section that is about the term."""


class Abbreviation(Struct, frozen=True, array_like=True, gc=False):
    """A short form and its expansion, as in "Creutzfeldt-Jakob disease (CJD)"."""

    short_form: Phrase
    long_form: Phrase
    sentence: str
    """The first sentence that introduces the pair. Both phrases index it."""
    offset: int
    """The offset of `sentence` in `Document.text`."""
    origin: Origin
    count: int = 1
    """How often the text introduces the pair."""


class TermContext(Struct, frozen=True, array_like=True, gc=False):
    """An occurrence of a candidate term; `sentence[start:end]` is its surface form."""

    sentence: str
    """A sentence, a heading or the document's title."""
    start: int
    end: int
    offset: int
    """The offset of `sentence` in `Document.text`; 0 for a title."""
    origin: Origin


class CandidateTerm(Struct, frozen=True, gc=False):
    """A phrase that may name a concept, with its statistics over a corpus.

    The six counts from `title_count` to `head_count` are disjoint, and sum to `count`.
    """

    label: str
    """Singular, in the spelling that the corpus uses most."""
    score: int
    """The ranking weight: a sum over documents, larger for titles, definitions and markup."""
    count: int
    document_count: int
    title_count: int
    definition_count: int
    """As the term of a glossary entry, or the subject of another primary definition."""
    heading_count: int
    marked_count: int
    """As emphasis, a link or inline code."""
    text_count: int
    """As a whole noun phrase of running text."""
    head_count: int
    """At the end of a longer phrase: "heart failure" in "congestive heart failure"."""
    name_count: int
    """The occurrences that are capitalized as a proper name."""
    plural_count: int
    contexts: tuple[TermContext, ...]
    """Up to three: a title or heading first, then definitions and early occurrences."""

    @property
    def key(self) -> str:
        """The normalized label."""
        return normalize_label(self.label)
