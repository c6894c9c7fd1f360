"""Any set of links is normalised to a valid hierarchy."""

import networkx as nx
from hypothesis import given
from hypothesis import strategies as st

from ontobuild.model.taxonomy import Link, Taxonomy, Term
from ontobuild.taxonomy.normalization import normalize_taxonomy, prune_taxonomy
from tests.support.zoo import make_zoo

LABELS = "rabcdef"
links = st.lists(
    st.builds(Link, st.sampled_from(LABELS), st.sampled_from(LABELS), st.floats(0, 1)), max_size=25
)


def make_draft(*links):
    return Taxonomy("r", tuple(map(Term, LABELS)), tuple(links))


def get_pairs(links):
    return {(link.term, link.parent) for link in links}


@given(links)
def test_every_term_reaches_the_root_without_cycles(links):
    normalized = normalize_taxonomy(make_draft(*links))
    graph = nx.DiGraph(sorted(get_pairs(normalized.links)))
    graph.add_node("r")
    assert nx.is_directed_acyclic_graph(graph)
    assert (
        {term.label for term in normalized.terms} == nx.ancestors(graph, "r") | {"r"} == set(graph)
    )
    assert get_pairs(normalized.direct_links) == set(nx.transitive_reduction(graph).edges)
    assert {entry.label for entry in normalized.left_out} == set(LABELS) - set(graph)


@given(links)
def test_the_order_of_links_makes_no_difference(links):
    normalized = normalize_taxonomy(make_draft(*links))
    assert (
        normalize_taxonomy(make_draft(*reversed(links)))
        == normalized
        == normalize_taxonomy(normalized)
    )


def test_a_cycle_loses_its_weakest_link_unless_a_person_made_it():
    base = Link("a", "r", 1), Link("b", "r", 1), Link("a", "b", 0.9)
    assert ("b", "a") not in get_pairs(
        normalize_taxonomy(make_draft(*base, Link("b", "a", 0.5))).links
    )
    assert ("a", "b") not in get_pairs(
        normalize_taxonomy(make_draft(*base, Link("b", "a", 0.5, curated=True))).links
    )


def test_pruning_falls_back_on_an_implied_link():
    assert ("lion", "animal") not in get_pairs(make_zoo().direct_links)
    pruned = prune_taxonomy(make_zoo(), 0.7)
    assert ("lion", "animal") in get_pairs(pruned.direct_links)
    assert "Dolly" in {entry.label for entry in pruned.left_out}
