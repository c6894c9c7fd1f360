from concurrent.futures import ThreadPoolExecutor

import pytest

from ontobuild.api.querying import sparql
from ontobuild.filesystem import get_cache_directory
from ontobuild.interchange.rdf.triples import TripleGenerator
from ontobuild.sparql import execution
from ontobuild.sparql.store_cache import MAX_CACHED_STORES
from ontobuild.storage.project.persistence import save
from tests.support import edge_cases

EVIDENCE = ("evidence", ["cat", "mammal"])


@pytest.fixture(autouse=True)
def cache_every_project(monkeypatch):
    monkeypatch.setattr(execution, "MIN_CACHED_LINKS", 0)


def list_stores():
    return list((get_cache_directory() / "sparql").glob("*/"))


def test_a_store_grows_and_then_serves_without_loading(project, monkeypatch):
    assert len(sparql(project, "ancestors", "cat")) == 4
    first = sparql(project, *EVIDENCE).rows
    assert [row[-1] for row in first] == [f"The cat is a mammal, says entry {n}." for n in (0, 1)]
    monkeypatch.delattr(TripleGenerator, "generate_triples")
    assert sparql(project, *EVIDENCE).rows == first


def test_a_changed_project_is_never_answered_from_the_old_store(project):
    assert sparql(project, "ASK { :whale skos:broader :fish }")
    save(edge_cases.make_curated_zoo(), project)
    assert not sparql(project, "ASK { :whale skos:broader :fish }")


def test_least_recently_used_stores_are_evicted(project):
    for number in range(MAX_CACHED_STORES + 2):
        assert sparql(project, "ASK { :cat skos:broader :pet }", base_iri=f"urn:zoo{number}:")
    assert len(list_stores()) == MAX_CACHED_STORES


@pytest.mark.parametrize("pattern", ["triples/*.sst", "triples/*", "loaded"])
@pytest.mark.parametrize("deleted", [False, True])
def test_a_damaged_store_changes_no_result(project, pattern, deleted):
    expected = sparql(project, *EVIDENCE).rows
    damaged = list(list_stores()[0].glob(pattern))
    assert damaged
    for file in damaged:
        if deleted:
            file.unlink()
        else:
            file.write_bytes(b"\xff" * file.stat().st_size)
    assert sparql(project, *EVIDENCE).rows == expected


def test_concurrent_queries_all_succeed(project):
    with ThreadPoolExecutor(4) as pool:
        row_counts = list(pool.map(lambda _: len(sparql(project, *EVIDENCE)), range(8)))
    assert row_counts == [2] * 8


def test_an_unusable_cache_directory_falls_back_to_memory(project, monkeypatch):
    monkeypatch.setenv("ONTOBUILD_CACHE", str(project / "cache"))
    assert len(sparql(project, *EVIDENCE)) == 2
