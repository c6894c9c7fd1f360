"""What `extend` proposes, and what `suggest` ranks."""

from msgspec import Struct

from ontobuild.model.taxonomy import Evidence, Link, Taxonomy, Term, TextProposal


class HeldOutAccuracy(Struct, frozen=True):
    """How well the parent ranker places the taxonomy's own leaves when their links are hidden."""

    leaf_count: int = 0
    """0 if the taxonomy has too few leaves to adapt the ranker."""
    parent: float = 0.0
    """The share whose first suggestion is a direct parent."""
    ancestor: float = 0.0
    """The share whose first suggestion is a direct parent, or an ancestor below the root."""

    def __str__(self) -> str:
        if not self.leaf_count:
            return "The taxonomy has too few leaves to measure accuracy; confidences are rough."
        return (
            f"Held-out accuracy on {self.leaf_count:,} of the taxonomy's own leaves: "
            f"the first suggestion is a parent for {self.parent:.0%}, "
            f"and an ancestor for {self.ancestor:.0%}."
        )


class Suggestion(Struct, frozen=True):
    """A possible parent of a term."""

    term: str
    parent: str
    confidence: float
    """The probability that the taxonomy's authors would make it a direct parent."""
    reason: str
    evidence: tuple[Evidence, ...] = ()


class Suggestions(Struct, frozen=True):
    """The result of `suggest_parents`."""

    parents: tuple[Suggestion, ...]
    """By term in the order given, then best first."""
    accuracy: HeldOutAccuracy


class Proposals(Struct, frozen=True):
    """What one run found. Links name `terms` and the keys of `ids` by label."""

    terms: tuple[Term, ...]
    links: tuple[Link, ...]
    """The links of `terms`, and the missing links between existing concepts."""
    texts: dict[str, tuple[TextProposal, ...]]
    """Synonyms and definitions, by the label of an existing concept."""
    confirmed_links: tuple[Link, ...]
    """Existing links, with the sentences that state them."""
    ids: dict[str, str]
    """The identifier of each existing concept, which outlasts a rename made during the run."""
    matched_count: int
    """The number of existing concepts that the corpus names."""
    accuracy: HeldOutAccuracy


class Extension(Struct, frozen=True):
    """The result of `extend_taxonomy`."""

    taxonomy: Taxonomy
    """With the proposals of this and earlier runs, and the project's decisions applied."""
    proposals: Proposals
