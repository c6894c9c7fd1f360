"""A push replaces only an earlier version of its own project, unless told to overwrite."""

import shutil

import pytest
from msgspec.structs import replace

from ontobuild.api.neo4j import check_neo4j, load_from_neo4j, push_to_neo4j
from ontobuild.model.errors import ProjectError
from ontobuild.storage.project.editing import reject_term_or_link
from ontobuild.storage.project.persistence import load, save
from tests.support.projects import make_taxonomy, make_zoo_without
from tests.support.zoo import make_zoo

UNRELATED = make_taxonomy(("ant", "insect", 0.9), ("insect", "animal", 0.8))
CONFLICT = "holds another project's taxonomy"


def create_project(directory, taxonomy):
    directory.mkdir()
    save(taxonomy, directory / "zoo.db")
    return directory / "zoo.db"


@pytest.mark.parametrize("taxonomy", [UNRELATED, make_zoo_without("cat")])
def test_another_project_with_the_same_name_and_root_needs_force(
    database, run, project, tmp_path, taxonomy
):
    other = create_project(tmp_path / "other", taxonomy)
    run("neo4j", "push", "-p", project)
    before = database.dump_elements()
    message = run("neo4j", "push", "-p", other, status=2).stderr
    assert "Set --name to another name, or pass --force" in message
    assert database.dump_elements() == before
    run("neo4j", "push", "-p", other, "--force")
    assert load_from_neo4j("zoo") == load(other)
    assert CONFLICT in run("neo4j", "push", "-p", project, status=2).stderr


def test_a_project_is_recognised_after_a_move_and_a_rebuild_from_other_text(
    database, project, tmp_path
):
    push_to_neo4j(project)
    (tmp_path / "moved").mkdir()
    moved = shutil.move(project, tmp_path / "moved")
    save(UNRELATED, moved)
    check_neo4j(name="zoo", root="animal", project=moved)
    push_to_neo4j(moved)
    assert load_from_neo4j("zoo") == load(moved)


def test_a_project_recreated_with_the_same_content_takes_over_the_name(database, project):
    push_to_neo4j(project)
    project.unlink()
    save(make_zoo(), project)
    assert not push_to_neo4j(project).changed
    reject_term_or_link(project, "whale")
    assert push_to_neo4j(project).changed


def test_the_check_before_a_build_refuses_another_project(database, project, tmp_path):
    push_to_neo4j(project)
    for other in (create_project(tmp_path / "other", UNRELATED), tmp_path / "missing.db"):
        with pytest.raises(ProjectError, match=CONFLICT):
            check_neo4j(name="zoo", root="animal", project=other)


def test_a_graph_without_a_project_id_is_claimed_only_by_a_project_of_the_same_text(
    graph, project, tmp_path
):
    with pytest.raises(ProjectError, match=CONFLICT):
        push_to_neo4j(create_project(tmp_path / "unrelated", UNRELATED))
    reject_term_or_link(project, "whale")
    assert push_to_neo4j(project).changed
    with pytest.raises(ProjectError, match=CONFLICT):
        push_to_neo4j(create_project(tmp_path / "same text", make_zoo()))


def test_a_taxonomy_object_updates_its_project_and_leaves_it_the_owner(database, project, tmp_path):
    push_to_neo4j(project)
    with pytest.raises(ProjectError, match=CONFLICT):
        push_to_neo4j(UNRELATED, name="zoo")
    assert push_to_neo4j(make_zoo_without("cat"), name="zoo").changed
    with pytest.raises(ProjectError, match=CONFLICT):
        push_to_neo4j(create_project(tmp_path / "other", make_zoo()))
    assert push_to_neo4j(project).changed


def remove_evidence(taxonomy):
    return replace(taxonomy, links=tuple(replace(link, evidence=()) for link in taxonomy.links))


@pytest.mark.parametrize("transform", [replace, remove_evidence])
def test_an_unrelated_taxonomy_object_replaces_another_only_by_explicit_name(database, transform):
    push_to_neo4j(make_zoo())
    push_to_neo4j(transform(make_zoo_without("cat")))
    with pytest.raises(ProjectError, match=CONFLICT):
        push_to_neo4j(transform(UNRELATED))
    push_to_neo4j(UNRELATED, name="animal")
    assert load_from_neo4j("animal") == UNRELATED
