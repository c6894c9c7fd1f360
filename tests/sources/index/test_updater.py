"""Incremental updates: the index reflects its files, and reads each version once."""

import gzip
import json
import shutil
import subprocess
import sys

import pytest

from ontobuild.api.indexing import index_corpus, open_index
from ontobuild.ingest import chunks
from ontobuild.model.errors import InputError
from ontobuild.model.inputs import Corpus
from ontobuild.sources.index import tasks, updater
from ontobuild.sources.index.directory import get_index_directory
from ontobuild.sources.protocol import Query
from tests.support.corpora import (
    extract_without_index,
    generate_text,
    read_indexed_mentions,
    write_large_jsonl,
    write_text_files,
)


@pytest.fixture
def docs(tmp_path):
    return write_text_files(tmp_path / "docs", 10)


def read_segment_bytes():
    return b"".join(path.read_bytes() for path in get_index_directory().segments.iterdir())


def test_only_new_and_changed_files_are_read(docs):
    assert index_corpus(docs).files_read == 10
    assert index_corpus(docs).files_read == 0
    (docs / "003.txt").write_text(generate_text("edited"))
    (docs / "000a.txt").write_text(generate_text("added"))
    (docs / "007.txt").unlink()
    summary = index_corpus(docs)
    assert (summary.files, summary.files_read) == (10, 2)
    assert read_indexed_mentions(docs) == extract_without_index(docs)
    assert summary.mentions == len(extract_without_index(docs))


def test_segments_are_reused_for_any_path_to_the_same_files(docs, tmp_path, caplog):
    (docs / "empty.txt").touch()
    (docs / "rows.jsonl").write_text(json.dumps({"id": 7, "text": generate_text("row")}))
    index_corpus(docs)
    assert index_corpus(f"{docs}/*.txt").files_read == 0
    caplog.clear()
    assert index_corpus(tmp_path).files_read == 0
    assert "docs/empty.txt" in caplog.text
    assert read_indexed_mentions(tmp_path) == extract_without_index(tmp_path)
    assert read_indexed_mentions(tmp_path)[-1].origin.document == "docs/rows.jsonl#7"
    more = write_text_files(tmp_path / "more", 2)
    assert index_corpus([docs, more]).files_read == 2
    assert read_indexed_mentions([docs, more]) == read_indexed_mentions([more, docs])


def test_a_file_named_twice_counts_once(docs):
    assert read_indexed_mentions(
        [docs, docs / "001.txt", f"{docs}/00*.txt"]
    ) == extract_without_index(docs)


def test_results_do_not_depend_on_the_corpus_location(docs, tmp_path):
    assert read_indexed_mentions(
        shutil.copytree(docs, tmp_path / "far" / "away")
    ) == read_indexed_mentions(docs)


def test_version_change_rebuilds_the_index(docs, monkeypatch):
    index_corpus(docs)
    before = set(get_index_directory().tables.iterdir())
    monkeypatch.setattr(updater, "VERSION", "another")
    assert index_corpus(docs).files_read == 10
    assert before.isdisjoint(get_index_directory().tables.iterdir())


def test_each_text_field_has_its_own_index(tmp_path):
    path = tmp_path / "rows.jsonl"
    path.write_text(json.dumps({"first": generate_text(1), "second": generate_text(2)}))
    first, second = (Corpus((str(path),), field) for field in ("first", "second"))
    assert (
        read_indexed_mentions(first)
        == extract_without_index(first)
        != extract_without_index(second)
        == read_indexed_mentions(second)
    )
    assert index_corpus(first).files_read == 0


def test_segments_of_a_modified_file_are_garbage_collected(tmp_path):
    path = tmp_path / "a.txt"
    path.write_text("We saw animals such as okapis.")
    index_corpus(tmp_path)
    index_corpus(path)
    assert b"okapis" in read_segment_bytes()
    path.write_text("We saw animals such as tapirs.")
    index_corpus(tmp_path)
    assert b"okapis" not in read_segment_bytes()
    assert len(list(get_index_directory().tables.iterdir())) == 1


def test_an_open_index_outlives_an_update_by_another_command(docs, caplog):
    before = extract_without_index(docs)
    with open_index(docs) as source:
        for path in docs.iterdir():
            path.write_text(generate_text(path.name))
        assert index_corpus(docs).files_read == 10
        assert source.mentions([Query()]) == before
    assert "corrupt" not in caplog.text


def test_diagnostics_are_reported_on_every_run(docs, caplog):
    (docs / "rows.jsonl").write_text(json.dumps({"text": generate_text(0)}) + "\n{broken\n")
    (docs / "picture.png").write_bytes(b"\x89PNG")
    for expected in (11, 0):
        caplog.clear()
        assert index_corpus(docs).files_read == expected
        assert "rows.jsonl" in caplog.text
        assert "unsupported type" in caplog.text


def test_a_file_that_cannot_be_opened_is_retried(docs, monkeypatch, caplog):
    def fail_on_one_file(file):
        if file.name == "004.txt":
            raise PermissionError(13, "Permission denied")
        return open_input_file(file)

    open_input_file = chunks.open_input_file
    with monkeypatch.context() as patch:
        patch.setattr(chunks, "open_input_file", fail_on_one_file)
        for _ in range(2):
            caplog.clear()
            assert index_corpus(docs).files == 9
            assert "004.txt: it cannot be read (Permission denied)" in caplog.text
    assert index_corpus(docs).files_read == 1
    assert read_indexed_mentions(docs) == extract_without_index(docs)


def test_a_corpus_with_nothing_readable_is_an_error_every_time(tmp_path):
    (tmp_path / "empty.txt").touch()
    for _ in range(2):
        with pytest.raises(InputError, match=r"empty\.txt"):
            index_corpus(tmp_path)


def test_highly_compressed_file_is_completed_in_chunks(tmp_path, monkeypatch):
    compressed = tmp_path / "docs" / "a.jsonl.gz"
    compressed.parent.mkdir()
    compressed.write_bytes(gzip.compress(write_large_jsonl(tmp_path / "a", 5, 150).read_bytes()))
    monkeypatch.setattr(tasks, "_MAX_SEGMENT_BYTES", 0)
    assert read_indexed_mentions(Corpus((str(compressed),), jobs=1)) == extract_without_index(
        compressed
    )
    assert len(list(get_index_directory().segments.iterdir())) > 1


def test_a_small_corpus_starts_no_pool_and_an_unchanged_one_loads_no_lexicon(docs):
    script = (
        "import sys\n"
        "from ontobuild.api.indexing import open_index\n"
        "from ontobuild.extraction.lexicon import get_lexicon\n"
        "with open_index(sys.argv[1]): pass\n"
        "print('loky.backend.popen_loky_posix' in sys.modules)\n"
        "print(get_lexicon.cache_info().misses > 0)\n"
    )
    command = [sys.executable, "-c", script, docs]
    assert subprocess.check_output(command, text=True).split() == ["False", "True"]
    assert subprocess.check_output(command, text=True).split() == ["False", "False"]
