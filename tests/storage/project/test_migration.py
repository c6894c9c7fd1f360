"""Files of earlier releases open whole. Never regenerate the samples: users have such files."""

import json
import shutil
import sqlite3
from compression import zstd
from contextlib import closing
from pathlib import Path

import msgspec
import pytest
from msgspec.structs import replace

import ontobuild
from ontobuild import Status, Taxonomy, load, save
from ontobuild.model.identifiers import encode_local_name
from ontobuild.storage.project.persistence import get_revision
from ontobuild.storage.project.publishing import mark_exported
from tests.support.projects import get_ids, get_replacements, make_zoo_without

SAMPLE_DIRECTORY = Path(__file__).parent
# Release 0.1.0 wrote these projects, with random decisions and rebuilds. Each has the SQL of its
# file and of its backup, and the taxonomy that the release loaded from it.
HISTORIES = {
    history["seed"]: history
    for history in json.loads(
        zstd.decompress((SAMPLE_DIRECTORY / "version1-histories.json.zst").read_bytes())
    )
}
MISAPPLIED_SEED = "69"


@pytest.fixture
def old_project(tmp_path):
    return Path(shutil.copy(SAMPLE_DIRECTORY / "version1.db", tmp_path))


def strip_identity(taxonomy):
    """Return the part of a taxonomy that version 1 had."""
    return replace(
        taxonomy,
        terms=tuple(replace(term, id="", status=Status.LEARNED) for term in taxonomy.terms),
        decisions=tuple(replace(item, term_id="", other_id="") for item in taxonomy.decisions),
        deprecated=(),
    )


def test_a_version_1_file_opens_whole_and_undoes_exactly(old_project):
    expected = msgspec.json.decode(
        (SAMPLE_DIRECTORY / "version1.json").read_bytes(), type=dict[str, Taxonomy]
    )
    assert strip_identity(load(old_project)) == expected["curated"]
    for _ in expected["curated"].decisions:
        ontobuild.undo(old_project)
    assert strip_identity(load(old_project)) == expected["learned"]
    assert get_ids(load(old_project))["sheep"] == "ewe"


def test_every_iri_that_version_1_may_have_exported_stays_defined(old_project):
    assert get_replacements(load(old_project)) == {"big_cat": "cat", "bird": "", "sheep": "ewe"}
    rebuilt = save(make_zoo_without("whale"), old_project).taxonomy
    assert get_ids(rebuilt)["ewe"] == "ewe"
    assert get_replacements(rebuilt).keys() == {"big_cat", "bird", "sheep", "whale"}


def test_reading_and_exporting_leave_a_version_1_file_unchanged(old_project):
    content, revision = old_project.read_bytes(), get_revision(old_project)
    mark_exported(old_project, get_ids(load(old_project)).values())
    assert ontobuild.explain(old_project, "ewe").term.id == "ewe"
    assert (old_project.read_bytes(), get_revision(old_project)) == (content, revision)


def test_a_rebuild_of_a_version_1_file_can_be_reverted(old_project):
    before = load(old_project)
    save(make_zoo_without("whale"), old_project)
    assert ontobuild.revert_build(old_project).taxonomy == before


def restore_history(history, directory):
    path = directory / "old.db"
    for suffix, script in history["files"].items():
        with closing(sqlite3.connect(f"{path}{suffix}")) as db:
            db.executescript(f"PRAGMA synchronous = OFF; {script}")
    return path


def test_a_history_that_version_1_misapplied_is_reported(tmp_path, caplog):
    """Version 1 renamed this root to "C", a rejected term's label, where the user typed "b"."""
    assert load(restore_history(HISTORIES[MISAPPLIED_SEED], tmp_path)).root == "b"
    assert "give a different result for" in caplog.text


@pytest.mark.parametrize("seed", sorted(HISTORIES.keys() - {MISAPPLIED_SEED}))
def test_any_version_1_history_keeps_its_terms_links_and_iris(tmp_path, seed):
    history = HISTORIES[seed]
    path = restore_history(history, tmp_path)
    expected, migrated = msgspec.convert(history["taxonomy"], Taxonomy), load(path)
    assert replace(strip_identity(migrated), left_out=expected.left_out) == expected
    assert get_ids(migrated) == {
        term.label: encode_local_name(term.label) for term in expected.terms
    }
    ontobuild.define(path, migrated.root, "The root.")
    ontobuild.undo(path)
    assert load(path) == migrated
    if "-previous" in history["files"]:
        ontobuild.revert_build(path)
        assert get_ids(ontobuild.revert_build(path).taxonomy) == get_ids(migrated)


def test_a_version_2_file_opens_whole(tmp_path):
    path = tmp_path / "version2.db"
    path.write_bytes(zstd.decompress((SAMPLE_DIRECTORY / "version2.db.zst").read_bytes()))
    expected = msgspec.json.decode((SAMPLE_DIRECTORY / "version2.json").read_bytes(), type=Taxonomy)
    assert load(path) == expected
    ontobuild.define(path, "pet", "An animal kept for company.")
    ontobuild.undo(path)
    assert load(path) == expected
