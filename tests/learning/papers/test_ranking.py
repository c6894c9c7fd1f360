"""Each formula on a graph small enough to solve manually."""

import pytest

from ontobuild.learning.kozareva.positioning import PositionCounts
from ontobuild.learning.ranking import (
    compute_in_degrees,
    compute_out_degrees,
    compute_term_pagerank,
)
from ontobuild.model.harvest import HypernymEdge, LinkageEdge
from ontobuild.model.taxonomy import Link, Taxonomy, Term
from ontobuild.taxonomy.normalization import normalize_taxonomy


def compute_ranks(*links):
    labels = {label for link in links for label in (link.term, link.parent)}
    return compute_term_pagerank(
        normalize_taxonomy(Taxonomy("animal", tuple(map(Term, labels)), links))
    )


def test_out_degree_is_the_weight_leaving_a_term_over_the_other_terms():
    edges = [
        LinkageEdge("lion", "tiger", 4),
        LinkageEdge("lion", "bear", 2),
        LinkageEdge("tiger", "lion", 1),
        LinkageEdge("bear", "rock", 3),
    ]
    assert compute_out_degrees(edges) == {"lion": 6 / 3, "tiger": 1 / 3, "bear": 3 / 3, "rock": 0}


def test_in_degree_counts_both_kinds_of_vertex_and_both_orders_of_a_pair():
    edges = [
        HypernymEdge(("lion", "tiger"), "mammal", 3),
        HypernymEdge(("lion", "tiger"), "feline", 2),
        HypernymEdge(("tiger", "lion"), "mammal", 1),
        HypernymEdge(("cat", "dog"), "mammal", 4),
    ]
    assert compute_in_degrees(edges) == {"mammal": 8 / 4, "feline": 2 / 4}


def test_empty_graphs_rank_nothing():
    assert compute_out_degrees([]) == compute_in_degrees([]) == {}


def test_pagerank_follows_weights_and_ignores_implied_links():
    # In units of a leaf's rank: pet = 1 + 0.85 * 1/4, mammal = 1 + 0.85 * 3/4, and
    # animal = 1 + 0.85 * (pet + mammal).
    units = {"cat": 1, "pet": 1.2125, "mammal": 1.6375, "animal": 3.4225}
    found = compute_ranks(
        Link("cat", "pet", 1, 1),
        Link("cat", "mammal", 1, 3),
        Link("cat", "animal", 1, 50),
        Link("pet", "animal", 1, 2),
        Link("mammal", "animal", 1, 9),
    )
    assert found == pytest.approx({label: u / 7.2725 for label, u in units.items()}, abs=1e-9)


def test_an_inferred_link_counts_as_one_sentence():
    found = compute_ranks(Link("wild animal", "animal", 1, inferred="its head"))
    assert found == pytest.approx({"wild animal": 1 / 2.85, "animal": 1.85 / 2.85}, abs=1e-9)


@pytest.mark.parametrize(
    ("below", "above", "passes"),
    [(50, 0, True), (49, 0, False), (52, 13, True), (52, 14, False), (0, 0, False)],
)
def test_the_positioning_test_needs_both_the_ratio_and_the_hits(below, above, passes):
    assert PositionCounts(below, above).passes_test(4, 50) is passes
