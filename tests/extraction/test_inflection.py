"""Singular and plural labels."""

import pytest

from ontobuild.extraction.inflection import pluralize_label, singularize_label

PAIRS = """
    mouse mice, dormouse dormice, goose geese, ox oxen, cactus cacti, bacterium bacteria,
    person people, fungus fungi, leaf leaves, cookie cookies, curry curries, midwife midwives,
    fisherman fishermen, alga algae, larva larvae, virus viruses, walrus walruses, disease diseases,
    dhole dholes, archbishop archbishops, seagrass seagrasses, quokka quokkas, tomato tomatoes,
    mother-in-law mothers-in-law, American Americans, loris lorises, Lion Lions,
    villus villi, glomerulus glomeruli, sporangium sporangia, mitochondrion mitochondria,
    diaphysis diaphyses
"""


@pytest.mark.parametrize(("singular", "plural"), [pair.split() for pair in PAIRS.split(",")])
def test_singular_and_plural_match(singular, plural):
    assert (singularize_label(plural), singularize_label(singular)) == (singular, singular)
    assert (pluralize_label(singular), pluralize_label(plural)) == (plural, plural)


@pytest.mark.parametrize(
    "label",
    [
        "species",
        "measles",
        "psycholinguistics",
        "rabies",
        "prediabetes",
        "proteomics",
        "series",
        "data",
        "physics",
        "sheep",
        "aircraft",
        "fish",
    ],
)
def test_some_nouns_never_change(label):
    assert singularize_label(label) == pluralize_label(label) == label


@pytest.mark.parametrize(
    "label", ["Charles Dickens", "Paris", "C++", "couscous", "arthritis", "fungoides", "sushi"]
)
def test_a_final_s_is_not_always_a_plural(label):
    assert singularize_label(label) == label


def test_only_the_head_noun_changes():
    assert singularize_label("  crimes against  children ") == "crime against children"
    assert pluralize_label("sports car") == "sports cars"
