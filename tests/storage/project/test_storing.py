"""What a project file keeps, and what it refuses to replace."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from ontobuild.model.decisions import CurationConstraints
from ontobuild.model.documents import Origin
from ontobuild.model.errors import ProjectError
from ontobuild.model.publication import ImportedSource, Metadata
from ontobuild.model.taxonomy import (
    Evidence,
    ExcludedTerm,
    Link,
    Mapping,
    Settings,
    Status,
    Taxonomy,
    Term,
    Translation,
)
from ontobuild.storage.project import editing
from ontobuild.storage.project.persistence import (
    check_destination,
    get_project_id,
    get_revision,
    load,
    save,
)
from tests.support.projects import make_taxonomy, make_zoo_without
from tests.support.zoo import make_zoo

FIXTURE_DIRECTORY = Path(__file__).parent
PLANTS = make_taxonomy(("rose", "plant", 0.9), root="plant")


def execute_sql(path, statement):
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(statement).fetchall()


def test_a_taxonomy_round_trips_through_one_file(tmp_path):
    saved = save(make_zoo(), str(tmp_path / "a?b #1 100%.db"))
    (path,) = tmp_path.iterdir()
    assert path.name == "a?b #1 100%.db"
    assert load(path) == saved.taxonomy == make_zoo()
    assert saved.changes is None


@given(label=st.text(min_size=1), text=st.text(), confidence=st.floats(0, 1))
def test_any_text_stays_text(tmp_path_factory, label, text, confidence):
    evidence = Evidence(text, text, Origin(text, text, text, 0), 7, (0, 1), (2, 3))
    taxonomy = Taxonomy(
        label,
        (
            Term(
                label,
                alt_labels=(text,),
                facet=text,
                id="a",
                qualifier=text,
                definition=text,
                definition_source=evidence.origin,
            ),
            Term(
                label + "x",
                confidence,
                id="urn:b",
                mappings=(Mapping("xref", text),),
                translations=(Translation("de", text, is_preferred=False),),
                status=Status.IMPORTED,
            ),
        ),
        (
            Link(
                label + "x",
                label,
                confidence,
                2,
                (evidence, evidence),
                text,
                asserted=True,
                passage=evidence,
            ),
        ),
        (ExcludedTerm(text, text),),
        settings=Settings(text, (text,), (text,), {text: text, "on": True, "ratio": 4.0}),
        deprecated=(Term(text, id="urn:c", status=Status.DEPRECATED, replaced_by="urn:d"),),
        metadata=Metadata(title=text),
        imported=ImportedSource(text, "obo", text.encode(), {text: text}),
    )
    path = tmp_path_factory.mktemp("text") / "text.db"
    save(taxonomy, path)
    assert load(path) == taxonomy


def test_loading_without_evidence_keeps_the_hierarchy(project):
    outline = load(project, evidence=False)
    assert outline.links == tuple(replace(link, evidence=()) for link in make_zoo().links)
    assert (outline.terms, outline.families) == (make_zoo().terms, make_zoo().families)


def test_other_programs_can_read_the_current_links(project):
    editing.reject_term_or_link(project, "whale", "fish")
    assert execute_sql(project, "SELECT parent FROM current_link WHERE term = 'whale'") == [
        ("mammal",)
    ]
    assert execute_sql(project, "PRAGMA application_id") == [(0x6F6E746F,)]
    assert execute_sql(project, "PRAGMA user_version") == [(2,)]


def test_a_rebuild_reports_its_changes_and_leaves_no_old_text(project):
    assert b"The Dolly is" in project.read_bytes()
    changes = save(make_zoo_without("Dolly"), project).changes
    assert changes.terms_lost == ("Dolly",)
    assert b"The Dolly is" not in project.read_bytes()


def test_the_revision_changes_with_the_content_only(project):
    first = get_revision(project)
    load(project)
    check_destination(project, "Animal")
    assert get_revision(project) == first
    editing.accept_link(project, "cat", "pet")
    second = get_revision(project)
    save(make_zoo_without("Dolly"), project)
    assert len({first, second, get_revision(project)}) == 3


def test_saving_a_curated_taxonomy_elsewhere_keeps_its_decisions(project, tmp_path):
    editing.merge_terms(project, "big cat", "cat")
    editing.reject_term_or_link(project, "whale", "fish")
    save(load(project), tmp_path / "copy.db")
    assert load(tmp_path / "copy.db") == load(project)


def test_preparing_a_new_project_writes_nothing(tmp_path):
    assert check_destination(tmp_path / "new.db", "animal") == CurationConstraints()
    assert not list(tmp_path.iterdir())
    with pytest.raises(ProjectError, match="no directory"):
        check_destination(tmp_path / "nowhere" / "new.db", "animal")


def replace_with_other_database(path):
    path.unlink()
    execute_sql(path, "CREATE TABLE invoice (total)")


def truncate_file(path):
    path.write_bytes(path.read_bytes()[:20000])


def overwrite_pages(path):
    content = path.read_bytes()
    path.write_bytes(content[:12288] + b"\xff" * (len(content) - 12288))


def corrupt_schema(path):
    path.write_bytes(path.read_bytes().replace(b"CREATE TABLE link", b"CREATE T\xffBLE link"))


CORRUPTIONS = {
    "text": (lambda path: path.write_text("My thesis\n" * 99), "not an ontobuild project"),
    "one byte": (lambda path: path.write_text("1"), "not an ontobuild project"),
    "another database": (replace_with_other_database, "not an ontobuild project"),
    "newer": (
        lambda path: execute_sql(path, "PRAGMA user_version = 3"),
        "format version 3.*Upgrade",
    ),
    "truncated": (truncate_file, "damaged"),
    "overwritten": (overwrite_pages, "damaged"),
    "garbled": (corrupt_schema, "damaged"),
    "table dropped": (lambda path: execute_sql(path, "DROP TABLE decision"), "damaged"),
}


@pytest.mark.parametrize(("corrupt", "message"), CORRUPTIONS.values(), ids=CORRUPTIONS)
def test_an_unusable_file_is_named_and_replaced_only_when_asked(project, caplog, corrupt, message):
    corrupt(project)
    before = project.read_bytes()
    for attempt in (
        lambda: load(project),
        lambda: editing.accept_link(project, "cat", "pet"),
        lambda: check_destination(project, "animal"),
        lambda: save(make_zoo(), project),
    ):
        with pytest.raises(ProjectError, match=message):
            attempt()
    assert check_destination(project, "animal", overwrite=True) == CurationConstraints()
    assert project.read_bytes() == before
    backup = save(make_zoo(), project, overwrite=True).backup
    assert load(project) == make_zoo()
    assert backup.read_bytes() == before
    assert str(backup) in caplog.text
    assert sorted(project.parent.iterdir()) == [project, backup]


def test_a_link_to_a_missing_term_is_damage(project):
    execute_sql(project, "DELETE FROM term WHERE label = 'pet'")
    for attempt in (lambda: load(project), lambda: check_destination(project, "animal")):
        with pytest.raises(ProjectError, match="damaged"):
            attempt()


def test_another_root_needs_force_and_starts_without_decisions(project):
    editing.reject_term_or_link(project, "whale")
    for attempt in (lambda: check_destination(project, "plant"), lambda: save(PLANTS, project)):
        with pytest.raises(ProjectError, match=r'"animal", not of "plant".*overwrite=True'):
            attempt()
    assert check_destination(project, "plant", overwrite=True) == CurationConstraints()
    assert save(PLANTS, project, overwrite=True).changes is None
    assert load(project) == PLANTS


def test_force_keeps_the_decisions_of_the_same_root(project):
    editing.reject_term_or_link(project, "whale")
    assert len(save(make_zoo(), project, overwrite=True).taxonomy.decisions) == 1


def test_reading_never_creates_a_file(tmp_path, run):
    for command in (["tree"], ["accept", "cat", "pet"], ["decisions"], ["serve"]):
        result = run(*command, "-p", tmp_path / "typo.db", status=2)
        assert "There is no project at" in result.output
    assert "is not a file" in run("diff", tmp_path, tmp_path, status=2).output
    assert not list(tmp_path.iterdir())


def test_another_method_needs_overwrite_and_keeps_the_decisions(project):
    editing.reject_term_or_link(project, "whale")
    organized = replace(make_zoo(), settings=Settings("organize"))
    before = project.read_bytes()
    with pytest.raises(ProjectError, match=r'"default", not by "organize".*overwrite=True'):
        check_destination(project, "animal", "organize")
    with pytest.raises(ProjectError, match='"default", not by "organize"'):
        save(organized, project)
    assert project.read_bytes() == before
    assert len(save(organized, project, overwrite=True).taxonomy.decisions) == 1
    with pytest.raises(ProjectError, match='"organize", not by "default"'):
        save(make_zoo(), project)


def test_the_identifier_of_a_version_1_file_survives_writes_and_moves(project, tmp_path):
    path = Path(shutil.copy(FIXTURE_DIRECTORY / "version1.db", tmp_path))
    project_id = get_project_id(path)
    assert project_id != get_project_id(project)
    editing.undo_decision(path)
    save(load(path), path)
    path = path.rename(tmp_path / "moved.db")
    assert get_project_id(path) == project_id
    save(PLANTS, path, overwrite=True)
    assert get_project_id(path) != project_id


def test_a_home_directory_prefix_is_expanded(tmp_path, monkeypatch, run):
    monkeypatch.setenv("HOME", str(tmp_path))
    check_destination("~/zoo.db", "animal")
    save(make_zoo(), "~/zoo.db")
    save(make_zoo_without("Dolly"), "~/zoo.db")
    for command in (["reject", "whale"], ["undo"], ["revert"], ["tree"], ["explain", "cat"]):
        run(*command, "--project=~/zoo.db")
    assert get_revision("~/zoo.db") == get_revision(tmp_path / "zoo.db")
    assert load(tmp_path / "zoo.db") == make_zoo()


INVALID_EDITS = {
    "UPDATE link SET confidence = 'high'": "link.confidence has the invalid value 'high'",
    "UPDATE term SET confidence = 9e999": "term.confidence",
    "UPDATE link SET weight = -1": "link.weight",
    "UPDATE term SET label = x'00' WHERE label = 'cat'": "term.label",
    "UPDATE evidence SET term_start = 'first'": "evidence.term_start",
    "UPDATE sentence SET page = 'iv'": "sentence.page",
    "UPDATE term SET alt_labels = '[1]'": "Expected `str`",
    "DELETE FROM sentence": "missing sentence",
    "ALTER TABLE generated ADD COLUMN note": "table generated",
    "UPDATE link SET parent = 'lion' WHERE term = 'mammal'": "cycle: ",
    "UPDATE link SET parent = 'pet' WHERE term = 'pet'": "cycle: pet > pet",
    "DELETE FROM link WHERE term = 'pet'": '"pet" has no direct link',
    "INSERT INTO term SELECT * FROM term WHERE label = 'cat'": '"cat" is stored 2 times',
    "INSERT INTO decision VALUES (1, 'approve', 'cat', '', '', 0, '', '', '')": "approve",
}


@pytest.mark.parametrize(("statement", "message"), INVALID_EDITS.items())
def test_an_invalid_value_from_another_client_is_named(project, run, statement, message):
    execute_sql(project, statement)
    for command in (
        ["tree"],
        ["explain", "cat"],
        ["review"],
        ["accept", "cat", "pet"],
        ["export", project.with_suffix(".ttl")],
    ):
        assert message in run(*command, "-p", project, status=2).output


def test_a_valid_link_from_another_client_is_read(project, run):
    execute_sql(
        project, "INSERT INTO link VALUES (NULL, 'eagle', 'pet', 0.5, 0, '', 1, 0, 'learned', 0)"
    )
    assert "eagle > pet" in run("explain", "eagle", "-p", project).output
