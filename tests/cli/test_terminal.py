"""Output encodings, control characters and interrupts."""

import json
import os
import signal
import subprocess
import sys

import pytest

from ontobuild import add, decisions, load, save
from ontobuild.storage.project import editing, file
from tests.support.projects import make_taxonomy, make_zoo_without
from tests.support.zoo import make_zoo


def test_characters_that_the_output_encoding_lacks_are_substituted(project):
    add(project, "émeu 鳥", "bird")
    command = [sys.executable, "-m", "ontobuild", "tree", "bird", "-p", project]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    output = subprocess.run(command, env=environment, capture_output=True, check=True).stdout
    assert output.decode("cp1252").splitlines() == [
        "bird",
        "|-- eagle  0.95",
        "`-- émeu \\u9ce5  accepted",
    ]


TITLE_SEQUENCE = "\x1b]0;title\x07\x9b2J"


@pytest.mark.parametrize(
    "arguments",
    [
        [TITLE_SEQUENCE],
        [f"--{TITLE_SEQUENCE}"],
        ["tree", "cat", TITLE_SEQUENCE],
        ["tree", "--depth", TITLE_SEQUENCE],
        ["tree", "-p", TITLE_SEQUENCE],
        ["neo4j", "stop", TITLE_SEQUENCE],
    ],
)
def test_error_messages_contain_no_control_characters(run, arguments):
    output = run(*arguments, status=2).output
    assert "title" in output
    assert output.replace("\n", "").isprintable()


def test_json_escapes_control_characters_without_loss(project, run):
    save(make_taxonomy((TITLE_SEQUENCE, "animal", 0.9)), project)
    output = run("tree", "--json", "-p", project).output
    assert output.replace("\n", "").isprintable()
    assert json.loads(output)["branches"][0]["term"] == TITLE_SEQUENCE


def send_interrupt(*_):
    signal.raise_signal(signal.SIGINT)


def test_an_interrupt_before_the_commit_aborts(project, run, monkeypatch):
    monkeypatch.setattr(editing, "create_decision_outcome", send_interrupt)
    assert "Aborted!" in run("reject", "whale", "-p", project, status=1).output
    assert not decisions(project)


def test_an_interrupt_after_the_commit_reports_the_saved_file(project, run, monkeypatch):
    monkeypatch.setattr(file, "update_checksum", send_interrupt)
    output = run("reject", "whale", "-p", project, status=1).output
    assert output.strip() == f"Interrupted after saving {project}."
    assert len(decisions(project)) == 1


def test_an_interrupted_revert_remains_reversible(project, run, monkeypatch):
    save(make_zoo_without("Dolly"), project)
    monkeypatch.setattr(file, "update_checksum", send_interrupt)
    for expected in (make_zoo(), make_zoo_without("Dolly")):
        assert "after saving" in run("revert", "-p", project, status=1).output
        assert load(project) == expected


def test_an_interrupt_after_an_export_is_renamed_reports_the_saved_file(project, run, monkeypatch):
    rename_file = os.replace
    monkeypatch.setattr(os, "replace", lambda *paths: send_interrupt(rename_file(*paths)))
    path = project.with_suffix(".csv")
    output = run("export", path, "-p", project, status=1).output
    assert output.strip() == f"Interrupted after saving {path}."
    assert "whale" in path.read_text("utf-8")
