"""Reverting a rebuild."""

import pytest

from ontobuild import load, reject, revert_build, save, undo
from ontobuild.model.errors import ProjectError
from ontobuild.storage.project.persistence import get_project_id
from tests.support.projects import get_labels, make_taxonomy, make_zoo_without
from tests.support.zoo import make_zoo


def test_a_revert_restores_the_previous_build_and_is_reversible(project, run):
    save(make_zoo_without("Dolly"), project)
    assert "Terms gained: 1 (Dolly)" in run("revert", "-p", project).output
    assert load(project) == make_zoo()
    assert revert_build(project).changes.terms_lost == ("Dolly",)
    assert load(project) == make_zoo_without("Dolly")


def test_decisions_from_before_and_after_the_rebuild_are_kept_and_can_be_undone(project):
    reject(project, "whale")
    save(make_zoo_without("Dolly"), project)
    reject(project, "eagle")
    assert get_labels(revert_build(project).taxonomy) == get_labels(make_zoo()) - {"whale", "eagle"}
    undo(project)
    undo(project)
    assert load(project) == make_zoo()


def test_a_replaced_project_is_restored_with_its_decisions_and_identifier(project):
    reject(project, "whale")
    animals = load(project), get_project_id(project)
    save(make_taxonomy(("rose", "plant", 0.9), root="plant"), project, overwrite=True)
    reject(project, "rose")
    plants = load(project), get_project_id(project)
    for expected in (animals, plants):
        revert_build(project)
        assert (load(project), get_project_id(project)) == expected


def test_a_backup_that_is_missing_or_belongs_to_another_project_is_not_restored(project):
    backup = save(make_zoo_without("Dolly"), project).backup
    unrelated = backup.read_bytes()
    project.unlink()
    save(make_zoo(), project)
    with pytest.raises(ProjectError, match="no previous build"):
        revert_build(project)
    save(make_zoo(), project)
    backup.write_bytes(unrelated)
    with pytest.raises(ProjectError, match="not the build that it replaced"):
        revert_build(project)
    backup.unlink()
    with pytest.raises(ProjectError, match="is missing"):
        revert_build(project)


def test_copies_of_a_private_project_are_private_and_never_overwritten(project):
    project.chmod(0o600)
    save(make_zoo(), project)
    for content in ("first", "second"):
        project.write_text(content)
        save(make_zoo(), project, overwrite=True)
    assert [path.stat().st_mode & 0o777 for path in project.parent.iterdir()] == [0o600] * 4
    copies = sorted(project.parent.glob("*-replaced-*"))
    assert [path.read_text() for path in copies] == ["first", "second"]
