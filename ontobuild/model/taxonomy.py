"""A learned taxonomy: terms, links, evidence, and the settings that produced it."""

from enum import StrEnum

from msgspec import Struct, field

from ontobuild.model.decisions import Decision
from ontobuild.model.documents import Origin
from ontobuild.model.harvest import Harvest
from ontobuild.model.mentions import Mention, Phrase
from ontobuild.model.publication import ImportedSource, Metadata


class Evidence(Struct, frozen=True, array_like=True, gc=False):
    """A sentence that states a link. The spans index the sentence."""

    sentence: str
    pattern: str
    origin: Origin
    offset: int
    """The offset of the sentence in the document's text."""
    term_span: tuple[int, int]
    parent_span: tuple[int, int]

    @classmethod
    def quote(cls, mention: Mention, term: Phrase, parent: Phrase) -> Evidence:
        """Return the evidence that a mention gives for one of its terms."""
        return cls(
            mention.sentence,
            mention.pattern,
            mention.origin,
            mention.offset,
            (term.start, term.end),
            (parent.start, parent.end),
        )


class Status(StrEnum):
    """Where a concept came from, or that it is no longer in use."""

    LEARNED = "learned"
    ADDED = "added"  # by a decision
    IMPORTED = "imported"
    PROPOSED = "proposed"  # by the model, as an extension of an existing taxonomy
    DEPRECATED = "deprecated"
    VIRTUAL = "virtual"  # the root above an import's several top concepts; it is not exported


class Mapping(Struct, frozen=True, array_like=True, gc=False):
    """A reference to a concept of another vocabulary."""

    relation: str
    """One of "exact", "close", "broad", "narrow", "related" and "xref"."""
    target: str
    """An IRI, or a compact identifier such as "MESH:D003920"."""


class Translation(Struct, frozen=True, array_like=True, gc=False):
    """A label in a language other than that of the taxonomy's own labels."""

    language: str
    label: str
    is_preferred: bool = True


class TextKind(StrEnum):
    """What a proposed text is to its concept."""

    SYNONYM = "synonym"
    DEFINITION = "definition"


class TextProposal(Struct, frozen=True, array_like=True, gc=False):
    """A synonym or definition that the model added to an existing concept."""

    kind: TextKind
    text: str
    confidence: float
    evidence: Evidence | None
    """None in a taxonomy whose evidence was removed."""


class Term(Struct, frozen=True, omit_defaults=True):
    """A concept."""

    label: str
    """Unique within the taxonomy: the preferred label, then any qualifier in parentheses."""
    confidence: float = 1.0
    """How likely it is that the term belongs under the root."""
    named: bool = False
    """A named individual, such as Picasso. An individual is never a parent."""
    alt_labels: tuple[str, ...] = ()
    iteration: int = 0
    """The bootstrapping round that learned it; 0 for the root and the seeds."""
    facet: str = ""
    """What a category groups its members by, such as "feeding" or "habitat"."""
    curated: bool = False
    """A decision added or changed it."""
    id: str = ""
    """Stable: a name under the base IRI, or an imported IRI. Empty until it is minted."""
    qualifier: str = ""
    """Tells homonyms apart, as "bird" does in the label "crane (bird)"."""
    definition: str = ""
    definition_source: Origin | None = None
    """Where the corpus has the definition; None for one that was imported or typed."""
    mappings: tuple[Mapping, ...] = ()
    translations: tuple[Translation, ...] = ()
    status: Status = Status.LEARNED
    replaced_by: str = ""
    """The identifier of the concept that takes a deprecated one's place, if any does."""
    proposals: tuple[TextProposal, ...] = ()
    """Which of `alt_labels` and `definition` are the model's, until a person decides on them."""

    @property
    def preferred_label(self) -> str:
        """The label without its qualifier."""
        return self.label.removesuffix(f" ({self.qualifier})") if self.qualifier else self.label


class Link(Struct, frozen=True, omit_defaults=True):
    """`term` is a `parent`; both are labels of terms."""

    term: str
    parent: str
    confidence: float
    weight: int = 0
    """The number of distinct sentences that state it."""
    evidence: tuple[Evidence, ...] = ()
    inferred: str = ""
    """Why the link holds, when no sentence states it."""
    direct: bool = True
    """False when a chain of other links implies it."""
    curated: bool = False
    """A decision accepted or added it."""
    asserted: bool = False
    """An imported ontology states it. It stays direct even if other links imply it."""
    passage: Evidence | None = None
    """The text that an inferred link rests on, such as the term's definition."""


class ExcludedTerm(Struct, frozen=True):
    """A candidate term that was excluded, and the reason."""

    label: str
    reason: str


class Family(Struct, frozen=True):
    """Parallel categories that divide a parent in one way: carnivore, herbivore, omnivore."""

    parent: str
    facet: str
    members: tuple[str, ...]


class Settings(Struct, frozen=True):
    """The parameters of a build."""

    method: str = "default"
    seeds: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()
    """Names of the corpora and services. Never absolute paths or credentials."""
    options: dict[str, str | int | float | bool] = field(default_factory=dict)

    @property
    def is_import(self) -> bool:
        """Whether the taxonomy was read from an ontology, rather than learned."""
        return self.method == "import"


class Taxonomy(Struct, frozen=True):
    """A hierarchy without cycles in which every term reaches the root.

    Terms are sorted by label and include the root; links are sorted by term, then parent.
    """

    root: str
    terms: tuple[Term, ...]
    links: tuple[Link, ...]
    left_out: tuple[ExcludedTerm, ...] = ()
    families: tuple[Family, ...] = ()
    decisions: tuple[Decision, ...] = ()
    """The decisions in force, oldest first. The terms and links already reflect them."""
    harvest: Harvest = field(default_factory=Harvest)
    settings: Settings = field(default_factory=Settings)
    deprecated: tuple[Term, ...] = ()
    """Merged, removed and obsolete concepts whose identifiers others may use, sorted by id."""
    metadata: Metadata = field(default_factory=Metadata)
    imported: ImportedSource | None = None

    def __repr__(self) -> str:
        return f"<Taxonomy of {self.root!r}: {len(self.terms)} terms, {len(self.links)} links>"

    @property
    def direct_links(self) -> list[Link]:
        """The links that no chain of other links implies."""
        return [link for link in self.links if link.direct]

    def roles(self) -> dict[str, Role]:
        """Return each term's role, by label."""
        parents = {link.parent for link in self.links}
        roles = {
            term.label: Role.CATEGORY
            if term.label in parents
            else (Role.INDIVIDUAL if term.named else Role.KIND)
            for term in self.terms
        }
        roles[self.root] = Role.ROOT
        return roles


class Role(StrEnum):
    """A term's position in the hierarchy."""

    ROOT = "root"
    CATEGORY = "category"
    KIND = "kind"
    INDIVIDUAL = "individual"
