"""The commands that learn, on each service."""

import json

import pytest

from ontobuild.sources.search.client import MAX_ATTEMPTS
from ontobuild.storage.project.persistence import load
from tests.support.standin import Response

METHODS = {"default": ["--no-embeddings"], "kozareva": ["--method", "kozareva"]}


@pytest.fixture
def run_with_service(run, service, server):
    def command(*arguments, **expected):
        return run(*arguments, "--source", service, "--url", server.url, **expected)

    return command


@pytest.mark.parametrize("method", METHODS)
def test_a_build_repeats_without_a_request_and_resumes_to_the_same_result(
    run_with_service, server, method, tmp_path, monkeypatch, clock
):
    def build(name, **expected):
        options = "--seed", "lion", "--max-queries", 60, "-p", tmp_path / name, *METHODS[method]
        return run_with_service("build", "animal", *options, **expected)

    build("first.db")
    first, request_count = load(tmp_path / "first.db"), len(server.requests)
    assert {"lion", "zebra"} <= {term.label for term in first.terms}
    assert request_count <= 60

    build("again.db")
    assert (load(tmp_path / "again.db"), len(server.requests)) == (first, request_count)

    monkeypatch.setenv("ONTOBUILD_CACHE", str(tmp_path / "another cache"))
    server.faults.extend([None] * 5 + [Response("Down", 503)] * MAX_ATTEMPTS)
    assert "HTTP 503" in build("resumed.db", status=2).output
    assert not (tmp_path / "resumed.db").exists()
    build("resumed.db")
    assert (load(tmp_path / "resumed.db"), len(server.requests)) == (
        first,
        2 * request_count + MAX_ATTEMPTS,
    )


def test_hypernyms(run_with_service):
    best = json.loads(run_with_service("hypernyms", "otter", "--json").stdout)["hypernyms"][0]
    assert best["hypernym"] == "mammal"
    assert best["validity"]["score"] > 0


def test_check(run_with_service):
    def get_confidence(term, parent):
        result = run_with_service("check", term, parent, "--json", "--no-embeddings")
        return json.loads(result.stdout)["confidence"]

    assert get_confidence("zebra", "mammal") > get_confidence("mammal", "zebra")
    assert get_confidence("Zebras", "mammals") == pytest.approx(
        get_confidence("zebra", "mammal"), abs=0.1
    )
    assert get_confidence("banana", "mammal") == 0
