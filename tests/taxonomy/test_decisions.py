"""What each decision does, and what is refused."""

import pytest

from ontobuild.api import curation
from ontobuild.model.errors import CycleError, InputError, UnknownTermError
from ontobuild.model.taxonomy import Family, Status, Term
from ontobuild.storage.project.persistence import load, save
from tests.support.projects import get_labels, get_link, get_parents, get_term, make_taxonomy
from tests.support.zoo import make_zoo


def test_an_accepted_link_is_curated_and_keeps_its_evidence(project):
    curation.accept(project, "House Cats", "PREDATORS")
    curation.accept(project, "cat", "predator")
    link = get_link(load(project), "cat", "predator")
    assert (link.curated, link.confidence, link.inferred) == (True, 1.0, "")
    assert link.evidence == get_link(make_zoo(), "cat", "predator").evidence
    assert len(curation.decisions(project)) == 1


def test_an_added_link_can_make_another_implied(project):
    outcome = curation.accept(project, "bird", "pet")
    assert get_link(load(project), "bird", "pet").inferred == "a person added it"
    assert not get_link(load(project), "bird", "animal").direct
    assert "bird: animal -> pet" in str(outcome)


@pytest.mark.parametrize("label", ["ascites", "SARS", "sars", "Caenorhabditis elegans", "CATS"])
def test_a_new_label_is_stored_as_typed(project, label):
    curation.add(project, f" {label.replace(' ', '  ')} ", "pet")
    assert get_term(load(project), label) == Term(
        label, curated=True, id=label.replace(" ", "_"), status=Status.ADDED
    )


@pytest.mark.parametrize(
    ("typed", "expected"),
    [("Eagles", "eagle"), ("house cats", "cat"), ("LION", "lion"), ("Species", "species")],
)
def test_an_added_label_is_resolved_against_the_project_first(project, typed, expected):
    assert curation.add(project, typed, "pet").decision.term == expected


def test_a_plural_is_resolved_to_a_left_out_term_but_a_name_is_not(project):
    curation.reject(project, "whale")
    assert curation.add(project, "whales", "pet").decision.term == "whale"
    curation.add(project, "Eagles", "pet", named=True)
    assert get_term(load(project), "Eagles").named


def test_a_left_out_term_can_be_accepted(project):
    curation.accept(project, "species", "animal")
    assert "species" in get_labels(load(project))
    assert not load(project).left_out


def test_a_left_out_parent_goes_under_the_root_unless_a_person_removed_it(project):
    curation.accept(project, "lion", "species")
    assert get_parents(load(project), "species") == {"animal"}
    curation.reject(project, "bird")
    curation.rename(project, "pet", "companion")
    for parent, message in (("bird", "decision removed bird"), ("pet", "renamed it to companion")):
        with pytest.raises(UnknownTermError, match=message):
            curation.accept(project, "eagle", parent)
    assert len(curation.decisions(project)) == 3


def test_a_rejected_link_falls_back_on_an_implied_one(project):
    outcome = curation.reject(project, "lion", "big cat")
    assert get_parents(load(project), "lion") == {"animal"}
    assert not outcome.changes.terms_lost


def test_losing_a_term_with_its_last_link_is_reported_and_can_be_corrected(project):
    assert "Terms lost: 2 (Dolly; sheep)" in str(curation.reject(project, "sheep", "mammal"))
    curation.add(project, "sheep", "pet")
    assert get_parents(load(project), "sheep") == {"pet"}
    assert get_parents(load(project), "Dolly") == {"sheep"}


def test_rejecting_a_link_that_a_chain_repeats_says_so(project):
    outcome = curation.reject(project, "lion", "animal")
    assert "still follows from lion > big cat > cat > mammal > animal" in str(outcome)


def test_a_rejected_category_takes_only_the_terms_with_no_other_parent(project):
    assert curation.reject(project, "mammal").changes.terms_lost == ("Dolly", "mammal", "sheep")
    after = load(project)
    assert get_parents(after, "cat") == {"pet", "predator"}
    assert after.families == (Family("animal", "lineage", ("bird", "fish")),)
    assert {entry.label: entry.reason for entry in after.left_out}[
        "mammal"
    ] == "a person rejected it"


def test_renaming_moves_links_evidence_and_families(project):
    curation.rename(project, "mammal", "Mammalia")
    curation.rename(project, "animal", "creature")
    after = load(project)
    assert after.root == "creature"
    assert (
        get_link(after, "cat", "Mammalia").evidence
        == get_link(make_zoo(), "cat", "mammal").evidence
    )
    assert after.families == (Family("creature", "lineage", ("bird", "fish", "Mammalia")),)


def test_an_alternative_label_can_become_the_label(project):
    curation.rename(project, "cat", "house cat")
    assert get_term(load(project), "house cat").alt_labels == ()


def test_the_label_of_a_rejected_term_is_free_and_brings_no_links(project):
    curation.reject(project, "whale")
    curation.rename(project, "eagle", "whale")
    assert get_parents(load(project), "whale") == {"bird", "predator"}


def test_merging_pools_links_and_counts_a_sentence_once(tmp_path):
    taxonomy = make_taxonomy(("cat", "animal", 0.9), ("puma", "cat", 0.8), ("cougar", "cat", 0.6))
    save(taxonomy, path := tmp_path / "cats.db")
    curation.merge(path, "puma", "cougar")
    link = get_link(load(path), "cougar", "cat")
    assert (link.confidence, link.weight, len(link.evidence)) == (0.8, 2, 2)
    assert get_term(load(path), "cougar").alt_labels == ("puma",)


def test_a_term_can_merge_into_its_parent(project):
    curation.merge(project, "big cat", "cat")
    assert get_parents(load(project), "lion") == {"cat"}


def test_merging_does_not_carry_a_rejection_over_to_the_target(project):
    curation.reject(project, "whale", "mammal")
    curation.merge(project, "whale", "sheep")
    assert get_parents(load(project), "sheep") == {"mammal", "fish"}


REFUSALS = [
    (["accept", "mammal", "lion"], CycleError, "mammal > lion > big cat > cat > mammal"),
    (["accept", "animal", "pet"], CycleError, "animal > pet > animal"),
    (["accept", "cats", "cat"], CycleError, "its own parent"),
    (["merge", "mammal", "big cat"], CycleError, "big cat > cat > mammal"),
    (["merge", "animal", "pet"], InputError, "is the root"),
    (["merge", "cat", "house cat"], InputError, "already the one term"),
    (["reject", "animals"], InputError, "is the root"),
    (["reject", "lion", "lions"], InputError, "name it alone"),
    (["reject", "species"], UnknownTermError, "broader than animal"),
    (["accept", "lino", "pet"], UnknownTermError, 'Did you mean "lion".*ontobuild add'),
    (["add", "dog", "pett"], UnknownTermError, 'Did you mean "pet"'),
    (["add", " ", "pet"], InputError, "cannot be a label"),
    (["add", "a\x1b[2J", "pet"], InputError, "cannot be a label"),
    (["rename", "cat", "x" * 201], InputError, "200 characters"),
    (["rename", "lion", "House-Cat"], InputError, "merge them"),
    (["define", "cat", "a\x1b[2J"], InputError, "control characters"),
    (["define", "cat", "x" * 10_001], InputError, "10,000 characters"),
    (["define", "cat", " "], InputError, "no definition"),
    (["add_synonym", "cat", "House Cat"], InputError, "already names"),
    (["add_synonym", "cat", "Lion"], InputError, "merge them"),
    (["remove_synonym", "cat", "kitty"], UnknownTermError, "synonyms are: house cat"),
    (["undo"], InputError, "nothing to undo"),
]


@pytest.mark.parametrize(("call", "error", "message"), REFUSALS)
def test_a_refused_decision_says_why_and_changes_nothing(project, call, error, message):
    before = project.read_bytes()
    with pytest.raises(error, match=message):
        getattr(curation, call[0])(project, *call[1:])
    assert project.read_bytes() == before


def test_undoing_an_earlier_rename_keeps_later_decisions_on_that_term(project):
    curation.rename(project, "whale", "cetacean")
    curation.reject(project, "cetacean", "fish")
    with pytest.raises(InputError, match="no such decision"):
        curation.undo(project, 3)
    curation.undo(project, 1)
    assert get_parents(load(project), "whale") == {"mammal"}
