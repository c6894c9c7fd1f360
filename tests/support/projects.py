"""Small taxonomies and project files for the tests of storage, curation and the explorer."""

import pytest
from hypothesis import strategies as st
from msgspec.structs import replace

from ontobuild.model.taxonomy import Family, Taxonomy, Term
from ontobuild.storage.project.persistence import save
from ontobuild.taxonomy.normalization import normalize_taxonomy
from tests.support.zoo import GUIDE, NOTES, make_stated_link, make_zoo


@pytest.fixture
def project(tmp_path):
    """The path of a project file that holds the zoo."""
    save(make_zoo(), tmp_path / "zoo.db")
    return tmp_path / "zoo.db"


def make_taxonomy(*links, root="animal"):
    """A taxonomy of (term, parent, confidence) links."""
    labels = {root, *(label for link in links for label in link[:2])}
    return normalize_taxonomy(
        Taxonomy(root, tuple(map(Term, labels)), tuple(make_stated_link(*link) for link in links))
    )


def make_zoo_without(*missing):
    """The zoo as a rebuild that misses some terms, or some (term, parent) links, finds it."""
    zoo = make_zoo()
    terms = tuple(term for term in zoo.terms if term.label not in missing)
    links = tuple(link for link in zoo.links if (link.term, link.parent) not in missing)
    return replace(
        normalize_taxonomy(replace(zoo, terms=terms, links=links)), left_out=zoo.left_out
    )


def get_labels(taxonomy):
    return {term.label for term in taxonomy.terms}


def get_term(taxonomy, label):
    return next(term for term in taxonomy.terms if term.label == label)


def get_ids(taxonomy):
    return {term.label: term.id for term in taxonomy.terms}


def get_replacements(taxonomy):
    return {term.id: term.replaced_by for term in taxonomy.deprecated}


def get_parents(taxonomy, term):
    return {link.parent for link in taxonomy.direct_links if link.term == term}


def get_link(taxonomy, term, parent):
    (link,) = (link for link in taxonomy.links if (link.term, link.parent) == (term, parent))
    return link


NAMES = ["root", "a", "b", "c", "d", "e", "f", "g"]


@st.composite
def draw_hierarchies(draw):
    """Multi-parent taxonomies over `NAMES`, each in an order of its own."""
    order = ["root", *draw(st.permutations(NAMES[1:]))[: draw(st.integers(3, 7))]]
    links = [
        (
            term,
            parent,
            draw(st.sampled_from([0.3, 0.6, 0.9])),
            draw(st.sampled_from([GUIDE, NOTES])),
        )
        for index, term in enumerate(order[1:], 1)
        for parent in draw(st.lists(st.sampled_from(order[:index]), min_size=1, unique=True))
    ]
    families = draw(st.sampled_from([(), (Family("root", "role", tuple(order[1:3])),)]))
    return replace(make_taxonomy(*links, root="root"), families=families)
