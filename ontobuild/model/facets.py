"""Facets: domain-independent criteria by which a category groups its members.

They generalise the animal and people schemes of Kozareva, Hovy and Riloff (2009).
"""

from typing import NamedTuple


class Facet(NamedTuple):
    """A criterion by which a category groups its members."""

    name: str
    description: str
    glosses: str
    """Comma-separated paraphrases, compared by embedding and never matched literally."""


FACETS = (
    Facet(
        "lineage",
        "Grouped by common descent.",
        "taxonomic group, taxon, clade, phylum, genus, zoological class, botanical family",
    ),
    Facet(
        "feeding",
        "Grouped by what the members eat, how they get it, or what eats them.",
        "herbivory, carnivory, omnivory, predation, predatory, preying on others, grazing, "
        "scavenging, feeds on",
    ),
    Facet(
        "habitat",
        "Grouped by the surroundings in which the members live, grow or operate.",
        "habitat, in water, in the sea, aquatic, oceanic, on land, on the ground, terrestrial, in "
        "the air, in space, in the forest, in the desert, in the mountains, in the tropics, in a "
        "cold climate, in wetlands, underground, in towns",
    ),
    Facet(
        "origin",
        "Grouped by the country, region or people that the members come from.",
        "nationality, ethnic, from Europe, from Asia, from Africa, from America, native, local, "
        "foreign",
    ),
    Facet(
        "role",
        "Grouped by what the members are used for, or are to people.",
        "for a purpose, kept at home, kept as pets, kept on farms, domesticated, cultivated, for "
        "work, for sport, for leisure, for war, for transport, for medicine, for decoration, for "
        "trade, for eating, edible, for a meal, for ceremonies, for research, for the public, a "
        "nuisance to people, unwanted",
    ),
    Facet(
        "form",
        "Grouped by build, size or looks.",
        "shape, large, small, heavy, tall, colour, dark, pale, soft, hard, texture, having legs, "
        "having wings, having a shell, having wheels, having leaves",
    ),
    Facet(
        "behaviour",
        "Grouped by how the members move, act or live together.",
        "behaviour, flying, swimming, burrowing, migrating, active at night, living in groups, "
        "living alone",
    ),
    Facet(
        "material",
        "Grouped by what the members are made of or contain.",
        "made of, containing, rich in, ingredient, made of metal, made of wood, made of milk, "
        "made of grain, containing sugar, containing fat, chemical compound",
    ),
    Facet(
        "making",
        "Grouped by how the members are made or prepared.",
        "processed, manufactured, artificial, handmade, cooked, baked, dried, fermented, "
        "preserved, raw",
    ),
    Facet(
        "power",
        "Grouped by what drives the members.",
        "powered, fuel, electricity, engine",
    ),
    Facet(
        "cause",
        "Grouped by what brings the members about.",
        "caused by, induced, inherited, genetic, transmitted, caused by germs, caused by a lack, "
        "caused by the immune system",
    ),
    Facet(
        "effect",
        "Grouped by what the members bring about or act against.",
        "effect, harmful, lethal, poisonous, relieving pain, stimulating, calming, sedating, "
        "inhibiting, acting against, anti-, altering the mind",
    ),
    Facet(
        "anatomy",
        "Grouped by the part of the body concerned.",
        "body part, of the heart, of the lungs and airways, of the skin, of the nervous system, "
        "of the digestive system, of the bones, of the blood, of the eyes, of an organ",
    ),
    Facet(
        "period",
        "Grouped by when the members exist, or for how long.",
        "ancient, modern, early, of a century, yearly, seasonal, long-lasting, persistent, "
        "sudden, short-lived, young",
    ),
    Facet(
        "status",
        "Grouped by standing in law, in esteem or in numbers.",
        "legal, banned, regulated, protected, threatened, rare, famous, respected, expensive",
    ),
    Facet(
        "occupation",
        "Grouped by a job or a lasting pursuit.",
        "profession, occupation, works in the arts, works in science, works in government, plays "
        "a sport, makes music, writes books",
    ),
    Facet(
        "belief",
        "Grouped by faith or conviction.",
        "religious faith, religion, believer, ideology, political conviction, school of thought",
    ),
    Facet(
        "kinship",
        "Grouped by a tie of family.",
        "family relative, kin, by marriage, parent, child, sibling",
    ),
)
