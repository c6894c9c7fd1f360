import csv
import signal
import subprocess
import sys

import pytest
from rdflib import OWL, RDF, SKOS, Graph

from ontobuild.api.exporting import export
from ontobuild.filesystem import open_atomic
from ontobuild.model.errors import InputError
from ontobuild.storage.project.persistence import load
from tests.support.zoo import make_zoo

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and links")


@pytest.mark.parametrize(
    ("arguments", "syntax", "is_skos"),
    [
        (["zoo.owl"], "xml", False),
        (["ZOO.TTL"], "turtle", True),
        (["zoo.owl.ttl"], "turtle", False),
        (["zoo.ttl", "--vocabulary", "OWL"], "turtle", False),
        (["zoo.owl", "--syntax", "turtle"], "turtle", False),
        (["new/directory/zoo", "--syntax", "ntriples"], "nt", True),
    ],
)
def test_the_suffix_or_an_option_chooses_the_format(run, project, arguments, syntax, is_skos):
    file = project.parent / arguments[0]
    assert (
        "13 terms and 16 direct links" in run("export", file, *arguments[1:], "-p", project).stderr
    )
    graph = Graph().parse(file, format=syntax)
    assert len(set(graph.subjects(RDF.type, SKOS.Concept))) == (13 if is_skos else 0)
    assert len(set(graph.subjects(RDF.type, OWL.NamedIndividual))) == (0 if is_skos else 1)


def test_html_is_the_explorer_page(run, project, tmp_path):
    run("export", tmp_path / "zoo.html", "-p", project)
    assert (tmp_path / "zoo.html").read_text("utf-8").lower().startswith("<!doctype html>")


def test_min_confidence_keeps_the_result_connected(run, project, tmp_path):
    run("export", tmp_path / "zoo.csv", "-p", project, "--min-confidence", "0.82")
    with (tmp_path / "zoo.csv").open() as stream:
        links = {(row["term"], row["parent"]) for row in csv.DictReader(stream)}
    assert ("lion", "animal") in links  # implied before, and direct now that its chain is cut
    assert ("lion", "big cat") not in links
    assert {parent for _, parent in links} - {term for term, _ in links} == {"animal"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["zoo.docx"], "End it in .owl"),
        (["zoo.ttl", "--base-iri", "my zoo"], "not an absolute IRI"),
        (["zoo.csv", "--vocabulary", "owl"], "apply to RDF"),
        (["zoo.ttl", "--min-confidence", "1"], "The strongest has 0.99"),
        (["zoo.ttl", "--min-confidence", "nan"], "between 0 and 1"),
        (["zoo.db/inside.ttl"], "Cannot write"),
    ],
)
def test_a_mistake_gets_a_message_and_writes_nothing(run, project, arguments, message):
    result = run("export", project.parent / arguments[0], *arguments[1:], "-p", project, status=2)
    assert message in result.stderr
    assert list(project.parent.iterdir()) == [project]


@pytest.mark.parametrize("option", ["vocabulary", "syntax"])
def test_the_api_names_the_choices(tmp_path, option):
    with pytest.raises(InputError, match=f'no {option} "krss". Choose'):
        export(make_zoo(), tmp_path / "zoo.ttl", **{option: "krss"})


@posix_only
def test_a_project_is_never_overwritten(run, project):
    disguised = project.with_suffix(".owl")
    disguised.symlink_to(project)
    for target in ([disguised], [project, "--syntax", "csv", "--force"]):
        assert "is a project file" in run("export", *target, "-p", project, status=2).stderr
    assert load(project) == make_zoo()


@posix_only
def test_a_replaced_file_keeps_its_links_and_permissions(tmp_path):
    file, link = tmp_path / "private.txt", tmp_path / "link.txt"
    file.touch(mode=0o600)
    link.symlink_to(file)
    with open_atomic(link) as stream:
        stream.write("new")
    assert (file.read_text(), file.stat().st_mode & 0o777) == ("new", 0o600)


@posix_only
@pytest.mark.parametrize("killed", [False, True])
def test_a_write_that_stops_midway_leaves_the_earlier_file(project, killed):
    """A limit on file size stands for a full disk, or kills the process when its signal is on."""
    file = project.with_suffix(".owl")
    export(project, file, min_confidence=0.9)
    earlier = file.read_bytes()
    script = (
        "import resource, signal; from ontobuild.cli.main import main\n"
        "import ontobuild.api.exporting\n"
        f"signal.signal(signal.SIGXFSZ, signal.{'SIG_DFL' if killed else 'SIG_IGN'})\n"
        "resource.setrlimit(resource.RLIMIT_CORE, (0, 0))\n"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000)); main()"
    )
    command = [sys.executable, "-B", "-c", script, "export", file, "-p", project]
    process = subprocess.run(command, capture_output=True, text=True)
    assert file.read_bytes() == earlier
    assert process.returncode == (-signal.SIGXFSZ if killed else 2), process.stderr
    if killed:
        assert len(list(project.parent.glob(".ontobuild-*"))) == 1
        export(project, file)  # the next export removes the temporary file
    else:
        assert process.stderr.startswith(f"Error: Cannot write {file}: File too large.")
    assert set(project.parent.iterdir()) == {project, file}


def test_a_dash_does_not_become_a_file(project, run, monkeypatch):
    monkeypatch.chdir(project.parent)
    assert "/dev/stdout" in run("export", "-", "--syntax", "csv", "-p", project, status=2).stderr
    assert list(project.parent.iterdir()) == [project]
