"""Decisions survive rebuilds."""

from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from ontobuild.api import curation
from ontobuild.model.decisions import CurationConstraints
from ontobuild.model.errors import CycleError, InputError, UnknownTermError
from ontobuild.model.labels import get_identity_key
from ontobuild.storage.project import editing
from ontobuild.storage.project.file import begin_read
from ontobuild.storage.project.persistence import check_destination, load, save
from ontobuild.storage.project.read import read_taxonomy
from ontobuild.taxonomy.curation import apply_decisions
from ontobuild.taxonomy.normalization import normalize_taxonomy
from tests.support.projects import (
    NAMES,
    draw_hierarchies,
    get_labels,
    get_link,
    get_parents,
    make_taxonomy,
    make_zoo_without,
)
from tests.support.zoo import make_zoo


def test_decisions_wait_for_terms_that_a_rebuild_lacks(project):
    editing.reject_term_or_link(project, "whale", "fish")
    editing.rename_term(project, "eagle", "raptor")
    curated = load(project)
    assert get_labels(save(make_zoo_without("whale", "eagle"), project).taxonomy).isdisjoint(
        {"raptor"}
    )
    assert save(make_zoo(), project).taxonomy == curated


def test_a_link_can_be_rejected_before_a_build_finds_it(project):
    save(make_zoo_without(("whale", "fish")), project)
    for _ in range(2):
        assert "no rebuild will add it" in str(
            editing.reject_term_or_link(project, "whale", "fish")
        )
    rebuilt = save(make_zoo(), project).taxonomy
    assert (get_parents(rebuilt, "whale"), len(rebuilt.decisions)) == ({"mammal"}, 1)


def test_an_accepted_link_survives_without_the_link_the_term_or_the_parent(project):
    editing.accept_link(project, "Dolly", "sheep")
    for missing in (("Dolly", "sheep"), "Dolly", "sheep"):
        rebuilt = save(make_zoo_without(missing), project).taxonomy
        assert get_link(rebuilt, "Dolly", "sheep").curated
        assert next(term for term in rebuilt.terms if term.label == "Dolly").named
    assert get_link(rebuilt, "sheep", "animal").inferred == 'a person put "Dolly" under it'


def test_an_accepted_link_outranks_a_rebuild_that_reverses_it(project):
    editing.accept_link(project, "cat", "pet")
    rebuilt = save(make_taxonomy(("cat", "animal", 0.9), ("pet", "cat", 0.99)), project).taxonomy
    assert (get_parents(rebuilt, "cat"), get_parents(rebuilt, "pet")) == ({"pet"}, {"animal"})


def test_a_merge_holds_when_a_rebuild_finds_only_the_merged_name(project):
    editing.merge_terms(project, "eagle", "whale")
    assert get_parents(save(make_zoo_without("whale"), project).taxonomy, "whale") == {
        "bird",
        "predator",
    }


def test_rejecting_a_term_that_became_an_alternative_label_keeps_the_owning_term(tmp_path):
    save(make_taxonomy(("house cat", "animal", 0.9)), path := tmp_path / "zoo.db")
    editing.reject_term_or_link(path, "house cat")
    cat = next(term for term in save(make_zoo(), path).taxonomy.terms if term.label == "cat")
    assert cat.alt_labels == ()


def test_constraints_use_surface_forms_and_the_latest_decision(project):
    editing.rename_term(project, "fish", "Pisces")
    editing.reject_term_or_link(project, "whale", "Pisces")
    editing.merge_terms(project, "eagle", "bird")
    editing.reject_term_or_link(project, "bird")
    editing.reject_term_or_link(project, "cat", "pet")
    editing.accept_link(project, "cat", "pet")
    assert check_destination(project, "animal") == CurationConstraints(
        rejected_terms={"bird", "eagle"},
        rejected_links={("whale", "fish"), ("whale", "pisces")},
        accepted_links={("cat", "pet")},
    )


def test_undoing_a_rejection_that_constrained_the_last_build_says_to_build_again(project):
    editing.reject_term_or_link(project, "whale")
    rebuilt = save(make_zoo_without("whale"), project).taxonomy
    assert ("whale", "a person rejected it") in {(e.label, e.reason) for e in rebuilt.left_out}
    assert "build again" in str(editing.undo_decision(project))


NAME = st.sampled_from([*NAMES, "X", "A"])
STEPS = st.one_of(
    st.tuples(
        st.sampled_from(["accept", "add", "reject", "rename", "merge", "define", "add_synonym"]),
        NAME,
        NAME,
    ),
    st.tuples(st.just("reject"), NAME),
    st.tuples(st.just("undo"), st.integers(1, 3)),
    st.tuples(st.just("rebuild"), draw_hierarchies()),
)


@given(learned=draw_hierarchies(), steps=st.lists(STEPS, min_size=6, max_size=16))
def test_any_history_is_stored_as_replayed_and_undoes_exactly(tmp_path_factory, learned, steps):
    save(learned, path := tmp_path_factory.mktemp("history") / "any.db")
    for command, *arguments in steps:
        before = load(path)
        if command == "rebuild":
            save(arguments[0], path)
            with begin_read(path) as db:
                learned = read_taxonomy(db, learned=True)
            assert get_labels(learned) == get_labels(arguments[0])
        else:
            with suppress(CycleError, InputError, UnknownTermError):
                decision = getattr(curation, command)(path, *arguments).decision
                if command in ("accept", "add"):
                    assert get_link(load(path), decision.term, decision.other).curated
        current = load(path)
        replayed = apply_decisions(learned, current.decisions)
        assert current == replace(replayed, deprecated=current.deprecated)
        ids = [term.id for term in (*current.terms, *current.deprecated)]
        assert len(set(ids)) == len(ids)
        if command in ("rename", "define", "add_synonym"):
            assert {term.id for term in current.terms} == {term.id for term in before.terms}
        assert normalize_taxonomy(current) == current
        assert len({get_identity_key(label) for label in get_labels(current)}) == len(current.terms)
    for _ in current.decisions:
        editing.undo_decision(path)
    assert load(path) == learned
