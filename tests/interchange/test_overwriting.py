"""Which existing files `export` replaces without `overwrite`."""

import pytest
from rdflib import Graph

from ontobuild.api.exporting import export
from ontobuild.interchange.tables.csv_writer import save_csv
from ontobuild.model.errors import InputError, ProjectError
from tests.support import edge_cases
from tests.support.zoo import make_zoo

SUFFIXES = ["owl", "ttl", "rdf", "jsonld", "nt", "csv", "html"]


@pytest.fixture
def clear_checksums(tmp_path, monkeypatch):
    """Make earlier exports look like those of release 0.1.0, which recorded no checksum."""
    return lambda: monkeypatch.setenv("ONTOBUILD_CACHE", str(tmp_path / "empty-cache"))


def assert_refused(path, message):
    content = path.read_bytes()
    with pytest.raises(InputError, match=message):
        export(make_zoo(), path)
    assert path.read_bytes() == content


@pytest.mark.parametrize("has_checksum", [True, False])
@pytest.mark.parametrize("suffix", SUFFIXES)
def test_an_empty_file_and_an_earlier_export_are_replaced(
    tmp_path, clear_checksums, suffix, has_checksum
):
    (path := tmp_path / f"zoo.{suffix}").touch()
    options = {"base_iri": "urn:odd:"} if suffix in ("ttl", "rdf") else {}
    export(edge_cases.make_flat_taxonomy(edge_cases.LABELS), path, **options)
    if not has_checksum:
        clear_checksums()
    export(make_zoo(), path)
    assert b"Dolly" in path.read_bytes()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("notes.csv", b"term,parent\ncat,pet\n"),
        ("notes.csv", b"\xff\xfe\x00"),
        ("mine.ttl", b"@prefix : <urn:a:> .\n:a :b :c .\n"),
        ("mine.owl", b'<?xml version="1.0"?>\n<Ontology/>'),
        ("package.json", b'{"name": "mine"}'),
        ("index.html", b"<!doctype html>\n<p>Mine</p>"),
    ],
)
def test_a_users_file_is_replaced_only_by_force(run, project, name, content):
    (path := project.with_name(name)).write_bytes(content)
    assert "--force" in run("export", path, "-p", project, status=2).stderr
    assert path.read_bytes() == content
    run("export", path, "-p", project, "--force")
    assert b"Dolly" in path.read_bytes()


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_the_checksum_detects_any_edit(tmp_path, suffix):
    export(make_zoo(), path := tmp_path / f"zoo.{suffix}")
    path.write_bytes(path.read_bytes().replace(b"Dolly", b"Molly"))
    assert_refused(path, "changed since it was exported")


@pytest.mark.parametrize(
    ("suffix", "edit"),
    [
        ("csv", lambda content: content.replace(b"\n", b"\r\n")),
        ("csv", lambda content: content + b"ask Ann about whales\n"),
        ("ttl", lambda content: content + b"# reviewed\n"),
        (
            "owl",
            lambda content: (
                Graph().parse(data=content, format="xml").serialize(format="xml").encode()
            ),
        ),
        ("html", lambda content: content.replace(b"<style>", b"<style>p{}")),
    ],
)
def test_a_resaved_export_is_detected_without_a_checksum(tmp_path, clear_checksums, suffix, edit):
    export(make_zoo(), path := tmp_path / f"zoo.{suffix}")
    path.write_bytes(edit(path.read_bytes()))
    clear_checksums()
    assert_refused(path, "not an unedited export")


def test_a_read_only_export_is_kept(tmp_path):
    export(make_zoo(), path := tmp_path / "zoo.csv")
    path.chmod(0o444)
    assert_refused(path, "read-only")


def test_the_home_directory_is_expanded_before_the_check(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "notes.csv").write_text("mine")
    with pytest.raises(InputError, match="overwrite=True"):
        export(make_zoo(), "~/notes.csv")


def test_a_sheet_never_replaces_a_project(project):
    with pytest.raises(ProjectError, match="is a project file"):
        save_csv(project, ["term"], [])
