"""The default method's budgets and decision thresholds. Everything else is trained."""

from msgspec import Struct

from ontobuild.model.inputs import MAX_TERMS


class LearningConfig(Struct, frozen=True):
    """One configuration serves every root and corpus."""

    max_terms: int = MAX_TERMS

    rounds: int = 3
    """Rounds of bootstrapping, where the source is too large to read whole."""
    mentions_per_term: int = 10
    """Times `max_terms`, or its default if that is larger, the mentions held in memory."""
    candidate_count: int = 60_000
    """The most frequent noun phrases to consider, beside the terms that mentions name."""
    pool_size: int = 12_000
    """The candidates that are embedded and scored, unless more are likely members."""
    definition_count: int = 2_000
    """The definitions that are embedded. One costs as much as six labels."""
    category_count: int = 2_500
    """The concepts that may be the parent of a concept that no sentence links to them."""

    min_membership: float = 0.35
    min_bootstrapped_membership: float = 0.55
    """In a source too large to read whole, doubtful terms would outnumber the sure ones."""
    min_termhood: float = 0.2
    """The least probability that a vocabulary would list a member's label."""
    min_unstated_termhood: float = 0.35
    """The same, for a phrase that no statement, title or definition has."""
    min_fixed_termhood: float = 0.6
    """The same, for a phrase with a relative word to be a fixed expression, as "big cat" is."""
    min_synonymy: float = 0.4
    min_link_probability: float = 0.66
    """A link must entail ancestors whose mean probability is at least this."""
    min_category_probability: float = 0.8
    """The same, for a concept with many descendants."""
    min_fallback_probability: float = 0.4
    """The same, for a leaf that would otherwise hang from the root."""
    stated_link_bonus: float = 0.2
    """Added, in the choice of links, for each doubling of the sentences that state one."""
    min_inherited_probability: float = 0.3
    """A parent is penalised for each ancestor that it would bring below this probability."""
    min_listed_probability: float = 0.1
    """The same, for such a leaf that the user listed."""

    def get_min_membership(self, *, is_complete: bool) -> float:
        """Return the threshold for a source that was read whole, or bootstrapped."""
        return self.min_membership if is_complete else self.min_bootstrapped_membership

    @property
    def mention_budget(self) -> int:
        """The number of mentions to hold in memory."""
        return self.mentions_per_term * max(self.max_terms, MAX_TERMS)
