"""A jar directory is either complete or absent. The Maven repository is served on loopback."""

import hashlib
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from ontobuild.model.errors import ServiceError
from ontobuild.storage.neo4j_server import jars

COORDINATES = ["org.example:cat:1.0", "org.example:dog:jar:linux:1.0"]
JAR_PATHS = {"cat": "cat/1.0/cat-1.0.jar", "dog": "dog/1.0/dog-1.0-linux.jar"}
EXPECTED_FILES = {"org.example.cat-1.0.jar": b"cat", "org.example.dog-1.0-linux.jar": b"dog"}


def get_served_jar(name, tmp_path):
    return tmp_path / "repository" / "org" / "example" / JAR_PATHS[name]


def read_files(directory):
    return {path.name: path.read_bytes() for path in directory.iterdir()}


def list_subdirectories(directory):
    return [path.name for path in directory.iterdir() if path.is_dir()]


@pytest.fixture(autouse=True)
def repository_url(tmp_path, monkeypatch):
    """The URL of a repository that replaces Maven Central."""
    for name in JAR_PATHS:
        jar = get_served_jar(name, tmp_path)
        jar.parent.mkdir(parents=True)
        jar.write_text(name)
        jar.with_suffix(".jar.sha1").write_text(hashlib.sha1(name.encode()).hexdigest())
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "repository")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,)).start()
        url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(jars, "_REPOSITORY_URL", url)
        yield url
        server.shutdown()


def test_a_checksum_mismatch_is_refused_and_nothing_is_kept(tmp_path):
    directory = tmp_path / "cache" / "pets"
    get_served_jar("dog", tmp_path).write_text("corrupt")
    with pytest.raises(ServiceError, match=r"linux\.jar does not match its published checksum"):
        jars.fetch_jars(COORDINATES, directory)
    assert list_subdirectories(directory.parent) == []
    get_served_jar("dog", tmp_path).write_text("dog")
    assert read_files(jars.fetch_jars(COORDINATES, directory)) == EXPECTED_FILES


def test_a_missing_artifact_is_named(tmp_path):
    with pytest.raises(ServiceError, match=r"404.*emu-1\.0\.jar"):
        jars.fetch_jars(["org.example:emu:1.0"], tmp_path / "cache" / "pets")


def test_the_next_download_removes_the_files_of_a_killed_one(tmp_path, repository_url):
    directory = tmp_path / "cache" / "pets"
    script = f"""
import pathlib, psutil
from ontobuild.storage.neo4j_server import jars

def kill_after_first_jar(task, count, total):
    if count:
        psutil.Process().kill()

jars._REPOSITORY_URL = {repository_url!r}
jars.fetch_jars({COORDINATES!r}, pathlib.Path({str(directory)!r}), kill_after_first_jar)
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == -9
    assert list_subdirectories(directory.parent) == ["pets.partial"]
    assert read_files(jars.fetch_jars(COORDINATES, directory)) == EXPECTED_FILES
    assert list_subdirectories(directory.parent) == ["pets"]
