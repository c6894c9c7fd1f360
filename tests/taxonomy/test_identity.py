"""Identifiers survive decisions and rebuilds, and are never reused."""

import pytest
from msgspec.structs import replace

import ontobuild
from ontobuild import Action, Decision, InputError, Link, Taxonomy, Term, load, save
from ontobuild.storage.project.editing import revise_decisions
from ontobuild.storage.project.file import begin_write
from ontobuild.storage.project.persistence import check_destination
from ontobuild.storage.project.publishing import mark_exported
from ontobuild.taxonomy.normalization import normalize_taxonomy
from tests.support.projects import (
    get_ids,
    get_parents,
    get_replacements,
    get_term,
    make_zoo_without,
)
from tests.support.zoo import make_zoo


def make_build(*specifications, **parents):
    """A taxonomy of terms given as "label|synonym|...", each under the root unless in `parents`."""
    terms = [Term("root")]
    for specification in specifications:
        label, *alt_labels = specification.split("|")
        qualifier = label.partition(" (")[2].removesuffix(")")
        terms.append(Term(label, alt_labels=tuple(alt_labels), qualifier=qualifier))
    parent_of = {child: parent for parent, child in parents.items()}
    links = (Link(term.label, parent_of.get(term.label, "root"), 0.9) for term in terms[1:])
    return normalize_taxonomy(Taxonomy("root", tuple(terms), tuple(links)))


@pytest.mark.parametrize(
    ("builds", "expected_ids", "expected_replacements"),
    [
        ([["puma|cougar"], ["cougar|puma"]], {"cougar": "puma"}, {}),
        ([["puma|cougar"], ["cougar"]], {"cougar": "puma"}, {}),
        ([["puma|cougar"], ["lynx"], ["cougar"]], {"cougar": "puma"}, {}),
        ([["Guinea-Pig"], ["guinea pig"]], {"guinea pig": "Guinea-Pig"}, {}),
        ([["puma", "cougar"], ["cougar|puma"]], {"cougar": "cougar"}, {"puma": "cougar"}),
        ([["a", "b", "c"], ["b|a", "c"], ["c|b"]], {"c": "c"}, {"a": "c", "b": "c"}),
        ([["a", "b"], ["b|a"], ["a", "b"]], {"a": "a", "b": "b"}, {}),
        ([["a|b"], ["b|a"], ["a", "b"]], {"a": "a_2", "b": "a"}, {}),
        ([["Co"], ["CO"]], {"CO": "CO"}, {}),
        (
            [["multiple sclerosis|MS"], ["mitral stenosis|MS"]],
            {"mitral stenosis": "mitral_stenosis"},
            {},
        ),
        ([["crane (bird)"], ["crane (machine)"]], {"crane (machine)": "crane_%28machine%29"}, {}),
    ],
)
def test_a_rebuild_matches_concepts_by_their_labels(
    tmp_path, builds, expected_ids, expected_replacements
):
    for specifications in builds:
        saved = save(make_build(*specifications), path := tmp_path / "any.db").taxonomy
    assert load(path) == saved
    assert get_ids(saved) == {"root": "root", **expected_ids}
    assert get_replacements(saved) == expected_replacements


def test_of_two_senses_the_one_with_the_same_parent_keeps_the_identifier(tmp_path):
    save(make_build("crane", "bird", "machine", machine="crane"), path := tmp_path / "any.db")
    senses = {"bird": "crane (bird)", "machine": "crane (machine)"}
    saved = save(make_build(*senses, *senses.values(), **senses), path)
    assert get_ids(saved.taxonomy)["crane (machine)"] == "crane"
    assert saved.changes.renamed == (("crane", "crane (machine)"),)


def test_decisions_follow_a_concept_whose_preferred_label_changes(tmp_path):
    save(make_build("puma|cougar", "cat"), path := tmp_path / "any.db")
    ontobuild.accept(path, "puma", "cat")
    ontobuild.define(path, "puma", "A large cat.")
    rebuilt = save(make_build("cougar|puma", "cat"), path).taxonomy
    assert (get_parents(rebuilt, "cougar"), get_term(rebuilt, "cougar").definition) == (
        {"cat"},
        "A large cat.",
    )
    assert check_destination(path, "root").accepted_links == {("cougar", "cat"), ("puma", "cat")}


@pytest.mark.parametrize("rebuild", [["a"], ["b"], ["a|b"], ["b|a"], ["a", "b"]])
def test_the_target_of_a_merge_keeps_its_identifier_in_any_rebuild(tmp_path, rebuild):
    save(make_build("a", "b"), path := tmp_path / "any.db")
    ontobuild.merge(path, "a", "b")
    rebuilt = save(make_build(*rebuild), path).taxonomy
    assert (get_ids(rebuilt), get_replacements(rebuilt)) == ({"root": "root", "b": "b"}, {"a": "b"})


@pytest.mark.parametrize("rebuilds", [[["b"]], [["a", "b"]], [["b"], ["a", "b"]], [["c"], ["a"]]])
def test_a_renamed_concept_keeps_its_identifier_under_either_label(tmp_path, rebuilds):
    save(make_build("a"), path := tmp_path / "any.db")
    ontobuild.rename(path, "a", "b")
    for specifications in rebuilds:
        save(make_build(*specifications), path)
    assert get_ids(load(path)) == {"root": "root", "b": "a"}


def test_the_identifier_of_a_renamed_or_undone_term_is_not_reused(project):
    ontobuild.rename(project, "whale", "cetacean")
    assert ontobuild.add(project, "whale", "pet").decision.term_id == "whale_2"
    ontobuild.add(project, "newt", "pet")
    mark_exported(project, ["newt"])
    ontobuild.undo(project)
    assert get_replacements(load(project)) == {"newt": ""}
    assert ontobuild.add(project, "newt", "animal").decision.term_id == "newt"
    assert not load(project).deprecated


def test_undoing_the_first_of_two_renames_never_merges_the_terms(project):
    ontobuild.rename(project, "whale", "cetacean")
    ontobuild.rename(project, "eagle", "whale")
    before = load(project)
    with pytest.raises(InputError, match='would then be called "whale"'):
        ontobuild.undo(project, 1)
    assert save(make_zoo(), project).taxonomy == before
    ontobuild.rename(project, "whale", "raptor")
    ontobuild.undo(project, 1)
    assert {"whale": "whale", "raptor": "eagle"}.items() <= get_ids(load(project)).items()


def test_only_a_removed_concept_that_was_exported_is_deprecated(project):
    mark_exported(project, ["sheep", "Dolly", "eagle"])
    ontobuild.reject(project, "whale")
    ontobuild.reject(project, "sheep")
    ontobuild.merge(project, "big cat", "cat")
    expected = {"sheep": "", "Dolly": "", "eagle": "", "big_cat": "cat"}
    assert get_replacements(save(make_zoo_without("eagle"), project).taxonomy) == expected
    assert get_replacements(load(project, evidence=False)) == expected
    del expected["eagle"]
    assert get_replacements(ontobuild.revert_build(project).taxonomy) == expected


def test_homonyms_and_symbols_are_separate_concepts(project, run):
    for label, parent in (
        ("crane (bird)", "bird"),
        ("crane (machine)", "pet"),
        ("Co", "pet"),
        ("CO", "fish"),
    ):
        run("add", label, parent, "-p", project)
    crane = get_term(load(project), "crane (machine)")
    assert (crane.preferred_label, crane.qualifier) == ("crane", "machine")
    assert ontobuild.explain(project, "CO").path == ("CO", "fish", "animal")
    for typed, expected in (("cranes", '"crane (bird)", "crane (machine)"'), ("co", '"CO", "Co"')):
        assert (
            f"ambiguous. Name one of {expected}"
            in run("reject", typed, "-p", project, status=2).output
        )
    ontobuild.reject(project, "CO")
    assert "Co" in get_ids(save(make_zoo(), project).taxonomy)


def test_definitions_synonyms_and_types_are_undoable_decisions(project, run):
    for command in (
        ["define", "cats", "A small\n feline."],
        ["synonym", "cat", "kitty"],
        ["synonym", "kitty", "House Cats", "--remove"],
        ["retype", "Dolly", "class"],
        ["retype", "whale", "individual"],
    ):
        run(*command, "-p", project)
    rebuilt = save(make_zoo(), project).taxonomy
    cat = get_term(rebuilt, "cat")
    assert (cat.definition, cat.alt_labels) == ("A small feline.", ("kitty",))
    assert [term.label for term in rebuilt.terms if term.named] == ["whale"]
    assert "Definition: A small feline." in run("explain", "cat", "-p", project).output
    assert "has children" in run("retype", "cat", "individual", "-p", project, status=2).output
    assert 'removed the synonym "house cat" of cat' in run("decisions", "-p", project).output
    for _ in rebuilt.decisions:
        ontobuild.undo(project)
    assert load(project) == make_zoo()


def test_a_diff_matches_concepts_by_identifier(project):
    ontobuild.rename(project, "cat", "feline")
    changes = ontobuild.diff(make_zoo(), project)
    assert changes.summary() == "Terms renamed: 1 (cat -> feline)"


def test_the_later_of_two_decisions_wins_and_a_conflict_spoils_no_batch(project):
    ontobuild.accept(project, "cat", "pet")
    ontobuild.accept(project, "whale", "fish")
    earlier = Decision(Action.REJECT_LINK, "cat", "pet", "2001-01-01T00:00:00Z")
    batch = [
        replace(earlier, term="whale", other="fish", made_at=""),
        earlier,
        Decision(Action.ACCEPT_LINK, "mammal", "lion"),
        Decision(Action.RENAME, "eagle", "sheep", term_id="eagle"),
        Decision(Action.ACCEPT_LINK, "newt", "pet"),
        Decision(Action.DEFINE, "newt", "An amphibian."),
    ]
    with begin_write(project) as db:
        results, changes = revise_decisions(db, batch)
    assert [isinstance(result, InputError) for result in results] == [0, 0, 1, 1, 0, 0]
    assert changes.links_lost == (("whale", "fish"),)
    assert get_term(load(project), "newt").definition == "An amphibian."
    assert ontobuild.decisions(project)[0] == results[1]
