"""The labels and links of a gold ontology, reduced to what scoring needs."""

from collections.abc import Set

from msgspec import Struct


class Ontology(Struct, frozen=True):
    """Concepts and their is-a links, by identifier."""

    labels: dict[str, str]
    """The preferred label of each concept."""
    links: tuple[tuple[str, str], ...] = ()
    """Pairs of a child's identifier and a parent's."""
    synonyms: tuple[tuple[str, str], ...] = ()
    """Pairs of an identifier and an alternative label."""

    def select_concepts(self, concepts: Set[str]) -> Ontology:
        """Return the subgraph that the identifiers in `concepts` induce."""
        return Ontology(
            {concept: label for concept, label in self.labels.items() if concept in concepts},
            tuple(link for link in self.links if link[0] in concepts and link[1] in concepts),
            tuple(entry for entry in self.synonyms if entry[0] in concepts),
        )
