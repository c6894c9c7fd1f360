"""`ontobuild index` and `ontobuild cache`."""

import json
import threading

import pytest

from ontobuild.api.cache import cache_contents, clear_cache
from ontobuild.api.indexing import index_corpus, open_index, to_corpus
from ontobuild.filesystem import get_cache_directory
from ontobuild.model.errors import InputError
from ontobuild.model.inputs import Corpus
from ontobuild.sources.protocol import Query
from ontobuild.storage.neo4j_server.lifecycle import ServerDirectory
from tests.support.corpora import write_large_jsonl, write_text_files

CACHE_ENTRIES = {
    "embeddings": f"embeddings/{'c3' * 20}.sqlite",
    "exports": f"exports/content-{'d4' * 32}",
    "search": f"search/wikipedia/{'a1' * 32}",
    "sparql": f"sparql/{'b2' * 12}/triples/CURRENT",
    "neo4j": "neo4j/5.26.0/org.neo4j.neo4j-kernel-5.26.0.jar",
}
UNRELATED_FILES = [
    "notes.txt",
    "search/old/notes.txt",
    "sparql/mine.rq",
    "neo4j/a/b.jar",
    "indexes/a/b",
]


@pytest.fixture
def docs(tmp_path):
    return write_text_files(tmp_path / "docs", 3)


def create_cache_files(names):
    for name in names:
        (get_cache_directory() / name).parent.mkdir(parents=True, exist_ok=True)
        (get_cache_directory() / name).write_text("12345")


def test_index_reports_read_and_reused_file_counts(run, docs):
    assert "from 3 documents in 3 files (3 read now, 0 reused)" in run("index", docs).output
    summary = json.loads(run("index", docs, "--json").stdout)
    assert (summary["files"], summary["files_read"]) == (3, 0)


def test_a_missing_path_is_one_message(run, tmp_path):
    assert "no such file" in run("index", tmp_path / "nowhere", status=2).output


def test_unwritable_cache_directory_is_reported(run, docs, monkeypatch):
    monkeypatch.setenv("ONTOBUILD_CACHE", str(docs / "000.txt"))
    assert "Set ONTOBUILD_CACHE" in run("index", docs, status=2).output


def test_progress_rises_to_the_size_of_the_files(tmp_path):
    calls = []
    path = write_large_jsonl(tmp_path / "a.jsonl", 7)
    index_corpus(Corpus((str(path),), jobs=1), lambda *call: calls.append(call))
    done = [done for task, done, total in calls if (task, total) == ("Indexing (MB)", 7)]
    assert done == sorted(done)
    assert done[0] == 0 < done[1] < done[-1] == 7


def test_a_corpus_is_one_path_or_several(docs):
    assert to_corpus(docs) == to_corpus([docs]) == to_corpus(Corpus(str(docs)))
    with pytest.raises(InputError, match="`jobs`"):
        to_corpus(Corpus(("docs",), jobs=0))


def test_cache_lists_sizes_and_corpora(run, docs):
    create_cache_files([*CACHE_ENTRIES.values(), *UNRELATED_FILES])
    index_corpus(docs)
    contents = json.loads(run("cache", "--json").stdout)
    assert contents["sizes"].pop("indexes") > 1000
    assert contents["sizes"] == dict.fromkeys(CACHE_ENTRIES, 5)
    assert [(c["paths"], c["files"]) for c in contents["corpora"]] == [([str(docs)], 3)]
    assert str(docs) in run("cache").output


def test_clear_deletes_only_cache_entries(run, docs):
    create_cache_files([*CACHE_ENTRIES.values(), *UNRELATED_FILES])
    index_corpus(docs)
    assert run("cache", "clear", "search").output == "Freed 5 bytes.\n"
    assert index_corpus(docs).files_read == 0
    run("cache", "clear")
    assert not any(cache_contents().sizes.values())
    assert all((get_cache_directory() / name).exists() for name in UNRELATED_FILES)
    assert index_corpus(docs).files_read == 3


def test_unknown_kind_is_rejected_before_any_deletion(run):
    create_cache_files(CACHE_ENTRIES.values())
    assert "The kinds are indexes, " in run("cache", "clear", "search", "index", status=2).output
    assert cache_contents().sizes["search"] == 5


def test_clear_skips_the_files_of_a_running_neo4j(monkeypatch):
    create_cache_files(CACHE_ENTRIES.values())
    monkeypatch.setattr(ServerDirectory, "get_running_server", lambda home: object())
    assert clear_cache() == 5 * (len(CACHE_ENTRIES) - 1)
    assert cache_contents().sizes["neo4j"] == 5


def test_clear_waits_for_a_command_that_uses_an_index(docs):
    clearing_thread = threading.Thread(target=clear_cache)
    with open_index(docs) as source:
        clearing_thread.start()
        clearing_thread.join(0.5)
        assert clearing_thread.is_alive()
        assert source.mentions([Query()])
    clearing_thread.join()
    assert cache_contents().sizes["indexes"] == 0
