"""Query results stay correct after any corruption of the index files."""

import shutil

import pytest

from ontobuild.api.indexing import index_corpus, open_index
from ontobuild.sources.index.directory import get_index_directory
from ontobuild.sources.protocol import Query
from tests.support.corpora import (
    extract_without_index,
    read_indexed_mentions,
    read_terminology,
    write_text_files,
)


def flip_bit(path, relative_offset):
    data = bytearray(path.read_bytes())
    data[int((len(data) - 1) * relative_offset)] ^= 1
    path.write_bytes(data)


CORRUPTIONS = {
    "first byte": lambda path: flip_bit(path, 0),
    "middle byte": lambda path: flip_bit(path, 0.5),
    "late byte": lambda path: flip_bit(path, 0.8),
    "last byte": lambda path: flip_bit(path, 1),
    "truncated": lambda path: path.write_bytes(path.read_bytes()[:1000]),
    "emptied": lambda path: path.write_bytes(b""),
    "zeroed": lambda path: path.write_bytes(bytes(path.stat().st_size)),
    "deleted": lambda path: path.unlink(),
}


@pytest.fixture
def docs(tmp_path):
    docs = write_text_files(tmp_path / "docs", 20)
    index_corpus(docs)
    return docs


@pytest.mark.parametrize("corruption", CORRUPTIONS)
@pytest.mark.parametrize("kind", ["segments", "tables", "registrations"])
def test_results_are_correct_after_corruption(docs, kind, corruption):
    [path] = getattr(get_index_directory(), kind).iterdir()
    CORRUPTIONS[corruption](path)
    assert read_indexed_mentions(docs) == extract_without_index(docs)
    (docs / "000.txt").unlink()
    assert read_indexed_mentions(docs) == extract_without_index(docs)


@pytest.mark.parametrize("corruption", CORRUPTIONS)
def test_reindexing_detects_and_repairs_corruption(docs, corruption, caplog):
    [path] = get_index_directory().segments.iterdir()
    CORRUPTIONS[corruption](path)
    assert index_corpus(docs).files_read == 20
    assert "corrupt" in caplog.text
    caplog.clear()
    assert index_corpus(docs).files_read == 0
    assert not caplog.text


@pytest.mark.parametrize("kind", ["segments", "tables"])
def test_corruption_detected_by_a_query_is_repaired(docs, kind, caplog):
    with open_index(docs) as source:
        [path] = getattr(get_index_directory(), kind).iterdir()
        flip_bit(path, 0)
        assert source.mentions([Query()]) == extract_without_index(docs)
    assert "corrupt" in caplog.text


def test_only_the_corrupt_segment_is_rebuilt(docs):
    [first] = get_index_directory().segments.iterdir()
    (docs / "new.txt").write_text("We saw animals such as tapirs.")
    index_corpus(docs)
    [second] = set(get_index_directory().segments.iterdir()) - {first}
    flip_bit(second, 0)
    assert index_corpus(docs).files_read == 1


def test_index_is_rebuilt_after_every_file_is_overwritten(docs):
    for path in get_index_directory().path.rglob("*"):
        if path.is_file():
            path.write_bytes(b"garbage" * 1000)
    assert read_indexed_mentions(docs) == extract_without_index(docs)


def test_segments_deleted_during_a_repair_are_rebuilt(docs):
    expected = read_terminology(docs)
    deletions = [True]

    def delete_segments(task, done, total):
        if done and deletions and deletions.pop():
            shutil.rmtree(get_index_directory().segments)

    shutil.rmtree(get_index_directory().segments)
    with open_index(docs, delete_segments) as index:
        assert index.get_candidates(1000) == expected[0]
    assert not deletions


def test_data_of_another_format_is_deleted_only_by_garbage_collection(docs):
    path = get_index_directory().path / "segments" / ("a" * 32)
    path.parent.mkdir()
    path.write_bytes(b"another format")
    with open_index(docs):
        (docs / "new.txt").write_text("We saw animals such as tapirs.")
        index_corpus(docs)
        assert path.exists()
    (docs / "new.txt").unlink()
    (docs / "000.txt").unlink()
    index_corpus(docs)
    assert not path.parent.exists()
