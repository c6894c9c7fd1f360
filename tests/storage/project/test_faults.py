"""Kills, full disks, read-only directories and concurrent commands."""

import logging
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

import pytest

from ontobuild.model.errors import ProjectError
from ontobuild.storage.project import editing
from ontobuild.storage.project.file import begin_write
from ontobuild.storage.project.persistence import check_destination, load, save
from tests.support.projects import get_labels, make_zoo_without
from tests.support.zoo import make_zoo

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX signals and limits")

PRELUDE = """
import os, resource, signal, sys
from ontobuild.storage.project import editing as curation, persistence as project
from ontobuild.model.errors import ProjectError
from ontobuild.storage.project import write
from tests.support.projects import make_taxonomy
path = sys.argv[1]
# More than SQLite's cache holds, so pages reach the file before the commit.
large = lambda: make_taxonomy(*((f"kind {n} " * 40, "animal", 0.5) for n in range(3000)))
"""


def run_python(code, path):
    command = [sys.executable, "-c", PRELUDE + code, path]
    return subprocess.run(command, cwd=Path(__file__).parents[3], capture_output=True, text=True)


def interrupt_save(signal_name, path):
    setup = f"""
step = write.write_result
write.write_result = lambda *args: (step(*args), signal.raise_signal(signal.{signal_name}))
"""
    return run_python(f"{setup}\nproject.save(large(), path)", path).returncode


@pytest.mark.parametrize("name", ["SIGKILL", "SIGINT"])
def test_a_build_stopped_while_saving_leaves_the_previous_one(project, name):
    editing.reject_term_or_link(project, "whale", "fish")
    before, size = load(project), project.stat().st_size
    assert interrupt_save(name, project) == -getattr(signal, name)
    assert (project.stat().st_size > size) == (name == "SIGKILL")  # really stopped mid-write
    assert load(project) == before
    assert list(project.parent.glob("zoo.db*")) == [project]


def test_a_first_build_that_was_killed_does_not_block_the_next(tmp_path):
    path = tmp_path / "new.db"
    assert interrupt_save("SIGKILL", path) == -signal.SIGKILL
    with pytest.raises(ProjectError, match="no project"):
        load(path)
    check_destination(path, "animal")
    assert save(make_zoo(), path).changes is None
    assert load(path) == make_zoo()


def test_a_full_disk_is_named_and_loses_nothing(project):
    code = """
resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000))
try:
    project.save(large(), path)
except ProjectError as error:
    print(error)
"""
    assert "Free some disk space" in run_python(code, project).stdout
    assert load(project) == make_zoo()


@pytest.mark.parametrize("version", [1, 2])
def test_a_read_only_directory_can_be_read_and_refuses_changes(project, version):
    if version == 1:
        shutil.copy(Path(__file__).with_name("version1.db"), project)
    code = """
from ontobuild.storage.project import migration, publishing, validation
import ontobuild.taxonomy.constraints
import urllib.request  # Path.as_uri imports it lazily, and the other user may be unable to.
if os.geteuid() == 0:
    os.setuid(65534)
publishing.mark_exported(path, ["cat"])
print(len(project.load(path).terms))
changes = (curation.accept_link, "cat", "pet"), (project.check_destination, "animal")
for change, *arguments in changes:
    try:
        change(path, *arguments)
    except ProjectError as error:
        print(error)
"""
    with tempfile.TemporaryDirectory() as directory:
        path = Path(shutil.copy(project, directory))
        path.chmod(0o444)
        path.parent.chmod(0o555)
        terms, accept_result, check_result = run_python(code, path).stdout.splitlines()
    assert int(terms) == len(load(project).terms)
    assert "permissions" in accept_result
    assert "read-only" in check_result


def test_a_second_writer_waits_and_says_so(project, caplog):
    caplog.set_level(logging.INFO, "ontobuild")
    with ThreadPoolExecutor() as pool, closing(sqlite3.connect(project)) as other:
        other.execute("BEGIN IMMEDIATE")
        accept_result = pool.submit(editing.accept_link, project, "cat", "pet")
        while "Waiting for another command" not in caplog.text and not accept_result.done():
            time.sleep(0.05)
        assert not accept_result.done()
        assert load(project) == make_zoo()
        other.rollback()
        accept_result.result()
    assert len(editing.list_decisions(project)) == 1


def test_two_first_builds_at_once_both_end_correctly(tmp_path):
    with ThreadPoolExecutor(2) as pool:
        saved = list(pool.map(save, [make_zoo()] * 2, [tmp_path / "new.db"] * 2))
    assert sorted(result.changes is None for result in saved) == [False, True]
    assert load(tmp_path / "new.db") == make_zoo()


def test_a_decision_made_during_a_build_is_applied_to_it(project):
    check_destination(project, "animal")
    editing.reject_term_or_link(project, "whale")
    assert get_labels(save(make_zoo_without("Dolly"), project).taxonomy).isdisjoint(
        {"whale", "Dolly"}
    )


def test_reviews_and_rebuilds_at_once_lose_nothing(project):
    added = [f"pet {letter}" for letter in "abcdefghijklmnopqrst"]
    rebuild = """
from tests.support.zoo import make_zoo
for _ in range(30):
    project.save(make_zoo(), path)
"""
    with ThreadPoolExecutor(4) as pool:
        rebuilding = pool.submit(run_python, rebuild, project)
        first = project.stat().st_mtime_ns
        while project.stat().st_mtime_ns == first and not rebuilding.done():
            time.sleep(0.01)
        list(pool.map(lambda label: editing.add_term(project, label, "pet"), added))
    assert rebuilding.result().returncode == 0
    assert get_labels(load(project)) == get_labels(make_zoo()) | set(added)
    assert len(editing.list_decisions(project)) == len(added)


def test_an_error_that_is_kept_holds_no_lock(project):
    with closing(sqlite3.connect(project, timeout=0, isolation_level=None)) as db:
        db.execute("UPDATE term SET alt_labels = 'not JSON' WHERE label = 'bird'")
        with pytest.raises(ProjectError) as raised:
            load(project)
        db.execute("BEGIN EXCLUSIVE")
    assert "damaged" in str(raised.value)


def test_a_changed_byte_is_noticed_or_changes_nothing(project):
    editing.reject_term_or_link(project, "whale", "fish")
    original, expected = project.read_bytes(), load(project)
    quoted = original.index(expected.links[0].evidence[0].sentence.encode())
    unnoticed = []
    for offset in (quoted, *range(100), *range(100, len(original), 499)):
        damaged = original[:offset] + bytes([original[offset] ^ 0x21]) + original[offset + 1 :]
        project.write_bytes(damaged)
        with suppress(ProjectError):
            assert load(project) == expected
            unnoticed.append(offset)
        assert project.read_bytes() == damaged
    assert quoted not in unnoticed


def test_a_damaged_project_gets_no_new_checksum_and_vacuum_salvages_it(project):
    editing.reject_term_or_link(project, "whale", "fish")
    project.write_bytes(project.read_bytes().replace(b"says entry", b"pays entry", 1))
    with pytest.raises(ProjectError, match="checksum does not match"):
        editing.undo_decision(project)
    with closing(sqlite3.connect(project)) as db:
        db.execute("VACUUM")
    assert len(load(project).decisions) == 1


@pytest.mark.parametrize("statement", ["VACUUM", "PRAGMA journal_mode = WAL", "ANALYZE"])
def test_another_client_s_work_is_not_taken_for_damage(project, statement):
    with closing(sqlite3.connect(project)) as db:
        db.execute(statement)
    editing.reject_term_or_link(project, "whale")
    editing.undo_decision(project)
    assert load(project) == make_zoo()


def test_a_kill_before_the_checksum_update_keeps_the_change(project):
    code = """
from ontobuild.storage.project import file
file.update_checksum = lambda *_: signal.raise_signal(signal.SIGKILL)
curation.reject_term_or_link(path, "whale")
"""
    assert run_python(code, project).returncode == -signal.SIGKILL
    assert "whale" not in get_labels(load(project))


def test_a_reader_that_ends_leaves_the_lock_of_a_writer_in_its_process(project):
    code = "import sqlite3; sqlite3.connect(path, timeout=0).execute('BEGIN IMMEDIATE')"
    with begin_write(project):
        load(project)
        assert "database is locked" in run_python(code, project).stderr


def test_a_killed_migration_loses_nothing(tmp_path):
    path = Path(shutil.copy(Path(__file__).with_name("version1.db"), tmp_path))
    content, expected = path.read_bytes(), load(path)
    assert interrupt_save("SIGKILL", path) == -signal.SIGKILL
    assert path.read_bytes() != content  # really stopped mid-write
    assert load(path) == expected
    assert path.read_bytes() == content
