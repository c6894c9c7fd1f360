"""The whole algorithm, on a source that holds the paper's examples."""

import pytest

from ontobuild.learning.kozareva.bootstrapping import KozarevaOptions, learn_kozareva
from ontobuild.learning.kozareva.positioning import PositionCounts, count_positions
from ontobuild.model.decisions import CurationConstraints
from ontobuild.model.errors import InputError, NothingLearnedError
from ontobuild.model.harvest import HypernymEdge, LinkageEdge
from tests.support.memory import MemorySource
from tests.support.projects import get_labels

PAGES = {
    "animals such as lions and tigers": 3,
    "animals such as lions and bears": 1,
    "animals such as tigers and eagles": 1,
    "animals such as bears and rocks": 1,
    "animals such as eagles and hawks": 2,
    "animals such as hawks and eagles": 1,
    "animals such as zebras and lions": 1,
    "animals such as lions, goats and sheep": 1,
    "animals including lions and yaks": 1,
    "species such as lions and tigers": 9,
    "species such as animals and plants": 60,
    "animals such as species and breeds": 2,
    "birds such as eagles and hawks": 5,
    "birds such as hawks and owls": 1,
    "birds such as owls and crows": 1,
    "animals such as birds and insects": 52,
    "birds such as animals and toys": 13,
    "mammals such as lions and tigers": 3,
    "mammals such as tigers and whales": 1,
    "mammals such as whales and seals": 1,
    "mammals such as felines and canines": 2,
    "animals such as mammals and reptiles": 50,
    "felines such as lions and tigers": 2,
    "animals such as felines and canines": 50,
    "predators such as lions and bears": 1,
    "animals such as predators and scavengers": 49,
}
WEB = [f"Page {n} shows {words}." for words, count in PAGES.items() for n in range(count)]


@pytest.fixture(scope="module")
def web():
    return MemorySource(WEB)


@pytest.fixture(scope="module")
def learned(web):
    return learn_kozareva(web, "animal", ["lion"])


def get_direct_pairs(taxonomy):
    return {(link.term, link.parent) for link in taxonomy.direct_links}


def get_exclusion_reasons(taxonomy):
    return {entry.label: entry.reason for entry in taxonomy.left_out}


def test_bird_passes_the_positioning_test_and_species_fails(web, learned):
    assert count_positions(web, "bird", "animal") == PositionCounts(52, 13)
    assert count_positions(web, "species", "animal") == PositionCounts(2, 60)
    assert "bird" in get_labels(learned)
    assert "2 below animal and 60 above" in get_exclusion_reasons(learned)["species"]
    assert "49 below animal and 0 above" in get_exclusion_reasons(learned)["predator"]


def test_each_iteration_expands_the_best_hypernym_that_passes(learned):
    expanded = [iteration.categories for iteration in learned.harvest.iterations]
    assert expanded == [("animal",), ("bird",), ("mammal",), ("feline",)]
    assert {term.label: term.iteration for term in learned.terms} == {
        **dict.fromkeys(["animal", "lion"], 0),
        **dict.fromkeys(["tiger", "bear", "eagle", "hawk"], 1),
        **dict.fromkeys(["bird", "mammal", "feline", "owl"], 2),
        "whale": 3,
    }


def test_only_terms_that_generate_others_are_trusted(learned):
    for label in ("rock", "crow", "seal"):
        assert "out-degree is 0" in get_exclusion_reasons(learned)[label]


def test_only_the_literal_pattern_harvests(learned):
    candidates = get_labels(learned) | get_exclusion_reasons(learned).keys()
    assert candidates.isdisjoint({"zebra", "goat", "sheep", "yak"})


def test_categories_are_ordered_among_themselves(learned):
    assert get_direct_pairs(learned) == {
        ("bird", "animal"),
        ("mammal", "animal"),
        ("bear", "animal"),
        ("feline", "mammal"),
        ("whale", "mammal"),
        ("lion", "feline"),
        ("tiger", "feline"),
        ("eagle", "bird"),
        ("hawk", "bird"),
        ("owl", "bird"),
    }


def test_the_harvest_graphs_weigh_edges_by_frequency(learned):
    assert LinkageEdge("lion", "bear", 1) in learned.harvest.generated
    assert LinkageEdge("eagle", "hawk", 2 + 5) in learned.harvest.generated
    assert HypernymEdge(("lion", "tiger"), "species", 9) in learned.harvest.found
    assert HypernymEdge(("lion", "tiger"), "feline", 2) in learned.harvest.found


def test_links_carry_their_sentences_and_a_confidence(learned):
    links = {(link.term, link.parent): link for link in learned.links}
    link = links["tiger", "feline"]
    assert (link.weight, link.confidence) == (2, 3 / 4)
    quote = link.evidence[0]
    assert quote.sentence[slice(*quote.term_span)] == "tigers"
    assert quote.sentence[slice(*quote.parent_span)] == "felines"
    assert links["bird", "animal"].confidence == 53 / 67
    assert not links["tiger", "animal"].direct
    owl = next(term for term in learned.terms if term.label == "owl")
    assert owl.confidence == pytest.approx(3 / 4 * 53 / 67, abs=1e-6)


def test_one_iteration_is_the_hyponym_harvest_alone(web):
    taxonomy = learn_kozareva(web, "animal", ["lion"], KozarevaOptions(iterations=1))
    assert get_labels(taxonomy) == {"animal", "lion", "tiger", "bear", "eagle", "hawk"}
    assert taxonomy.harvest.found == ()


def test_both_thresholds_can_be_set(web):
    assert "predator" in get_labels(
        learn_kozareva(web, "animal", ["lion"], KozarevaOptions(min_hits=49))
    )
    assert "bird" not in get_labels(
        learn_kozareva(web, "animal", ["lion"], KozarevaOptions(ratio=5))
    )
    with pytest.raises(InputError, match="min_hits"):
        KozarevaOptions(min_hits=0)


def test_seeds_may_repeat(web, learned):
    assert learn_kozareva(web, "animal", ["lion", "lion"]) == learned
    assert "zebra" in get_labels(learn_kozareva(web, "animal", ["lion", "zebra"]))


def test_without_a_seed_the_most_frequent_first_term_is_used():
    taxonomy = learn_kozareva(MemorySource(WEB[:9]), "animal")
    assert taxonomy.settings.seeds == ("lion",)
    assert "hawk" in get_labels(taxonomy)


def test_names_keep_their_capitals_and_are_individuals():
    source = MemorySource(
        ["He met people such as Picasso and Gandhi.", "We like people such as Gandhi and Moses."]
    )
    taxonomy = learn_kozareva(source, "person", ["picasso"])
    assert {term.label for term in taxonomy.terms if term.named} == {"Picasso", "Gandhi"}


@pytest.mark.parametrize(("root", "seeds"), [("animal", ["unicorn"]), ("mineral", [])])
def test_learning_nothing_is_an_error(web, root, seeds):
    with pytest.raises(NothingLearnedError, match="default method"):
        learn_kozareva(web, root, seeds)


@pytest.mark.parametrize(
    "constraints",
    [
        CurationConstraints(rejected_terms=frozenset({"bird"})),
        CurationConstraints(rejected_links=frozenset({("bird", "animal")})),
    ],
)
def test_a_rejected_category_brings_in_no_members(web, constraints):
    taxonomy = learn_kozareva(web, "animal", ["lion"], constraints=constraints)
    assert get_labels(taxonomy).isdisjoint({"bird", "owl"})
    assert get_exclusion_reasons(taxonomy)["bird"] == "a person rejected it"


def test_an_accepted_link_is_an_anchor_and_a_rejected_one_is_not(web):
    constraints = CurationConstraints(
        rejected_links=frozenset({("whale", "mammal")}),
        accepted_links=frozenset({("zebra", "animal")}),
    )
    taxonomy = learn_kozareva(web, "animal", ["lion"], constraints=constraints)
    assert "zebra" in get_labels(taxonomy)
    assert "whale" not in get_labels(taxonomy)


def test_an_ample_budget_changes_nothing(learned):
    assert learn_kozareva(MemorySource(WEB, budget=300), "animal", ["lion"]) == learned


@pytest.mark.parametrize("budget", [4, 8, 13, 21, 34])
def test_a_count_that_the_budget_denied_is_not_zero(learned, budget):
    taxonomy = learn_kozareva(MemorySource(WEB, budget=budget), "animal", ["lion"])
    assert {"lion", "tiger"} <= get_labels(taxonomy) <= get_labels(learned)
    for label in get_labels(learned) & get_exclusion_reasons(taxonomy).keys():
        assert "queries ran out" in get_exclusion_reasons(taxonomy)[label]


def test_root_and_seed_are_spelled_as_in_the_text(web, learned):
    uppercase = learn_kozareva(web, "ANIMAL", ["Lion"])
    assert (uppercase.root, uppercase.terms, uppercase.links) == (
        "animal",
        learned.terms,
        learned.links,
    )
