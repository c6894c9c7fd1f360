"""Facets and families, with the real embedding model."""

import pytest

from ontobuild.learning.facets import assign_facets
from ontobuild.model.taxonomy import Family, Taxonomy, Term
from ontobuild.sources.embeddings import load_embedder
from ontobuild.taxonomy.normalization import normalize_taxonomy
from tests.support.zoo import make_stated_link, make_zoo

ANIMALS = {
    "carnivore": "lion wolf",
    "herbivore": "zebra deer",
    "omnivore": "bear pig",
    "marine animal": "seal squid",
    "desert animal": "camel gecko",
    "amphibian": "frog newt",
    "mollusc": "squid snail",
    "farm animal": "pig goat",
}


def make_taxonomy(root, members):
    links = [make_stated_link(category, root, 0.9) for category in members]
    links += [
        make_stated_link(term, category, 0.9)
        for category in members
        for term in members[category].split()
    ]
    labels = {root, *(link.term for link in links)}
    terms = (Term(label, named=label.istitle()) for label in labels)
    return normalize_taxonomy(Taxonomy(root, tuple(terms), tuple(links)))


def get_facets(taxonomy):
    return {term.label: term.facet for term in taxonomy.terms if term.facet}


def test_parallel_categories_form_families():
    taxonomy = assign_facets(make_taxonomy("animal", ANIMALS), load_embedder())
    assert taxonomy.families == (
        Family("animal", "feeding", ("carnivore", "herbivore", "omnivore")),
        Family("animal", "habitat", ("desert animal", "marine animal")),
        Family("animal", "lineage", ("amphibian", "mollusc")),
    )
    assert get_facets(taxonomy)["farm animal"] == "role"
    assert get_facets(taxonomy).keys() == ANIMALS.keys()


@pytest.mark.parametrize(
    ("root", "members", "expected"),
    [
        (
            "person",
            {"painter": "Picasso Monet", "Spanish painter": "Goya", "sibling": "brother"},
            {"painter": "occupation", "Spanish painter": "origin", "sibling": "kinship"},
        ),
        (
            "disease",
            {"lung disease": "asthma", "hereditary disease": "haemophilia", "typhus": "scrub"},
            {"lung disease": "anatomy", "hereditary disease": "cause"},
        ),
        (
            "tool",
            {"electric tool": "drill", "wooden tool": "mallet", "chisel": "gouge"},
            {"electric tool": "power", "wooden tool": "material"},
        ),
    ],
)
def test_other_roots_get_their_own_facets_and_none_when_unsure(root, members, expected):
    assert get_facets(assign_facets(make_taxonomy(root, members), load_embedder())) == expected


def test_without_embeddings_nothing_is_suggested():
    taxonomy = assign_facets(make_zoo(), None)
    assert (get_facets(taxonomy), taxonomy.families, taxonomy.links) == ({}, (), make_zoo().links)
