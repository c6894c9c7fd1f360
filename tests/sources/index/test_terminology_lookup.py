"""The index merges terminology over its files, identically however it was built."""

import json

import pytest

from ontobuild.api.indexing import index_corpus, open_index
from ontobuild.model.inputs import Corpus
from ontobuild.sources.combined import CombinedSource
from ontobuild.sources.index import postings, text_budget
from ontobuild.sources.index.directory import get_index_directory
from ontobuild.sources.protocol import get_terminology
from tests.support.corpora import generate_text, read_terminology, write_text_files


@pytest.fixture
def docs(save):
    save("docs/a.txt", "We sold a heat pump (HP). A heat pump is a machine.")
    save("docs/b.txt", "An air heat pump failed. We fixed the heat pumps (HPs) with a wrench.")
    page = {"title": "Heat Pumps", "text": "A heat pump moves heat. We like the sump pump."}
    return save("docs/c.jsonl", json.dumps(page)).parent


def test_candidates_are_merged_over_files(docs):
    with open_index(docs) as index:
        [best] = index.get_candidates(1)
        assert (best.label, best.count, best.document_count) == ("heat pump", 6, 3)
        assert [context.sentence for context in best.contexts][:2] == [
            "Heat Pumps",
            "A heat pump moves heat.",
        ]
        assert index.get_candidates_by_head(["pump", "valve"]) == [best]
        by_key = index.get_candidates_by_key(["heat pump", "wrench", "valve"])
        assert (by_key["heat pump"], list(by_key)) == (best, ["heat pump", "wrench"])
        assert "wrench" not in [candidate.label for candidate in index.get_candidates(100)]


def test_definitions_are_ranked_and_abbreviations_are_counted(docs):
    with open_index(docs) as index:
        definitions = index.get_definitions(["heat pump", "valve"])
        [pair] = index.get_abbreviations()
    assert [(item.origin.document[:1], item.is_primary) for item in definitions["heat pump"]] == [
        ("c", True),
        ("a", False),
    ]
    assert list(definitions) == ["heat pump"]
    assert (pair.long_form.label, pair.count, pair.origin.document) == ("heat pump", 2, "a.txt")


def test_origins_name_the_file_as_in_this_corpus(docs):
    index_corpus(docs)
    candidates, definitions, abbreviations = read_terminology(docs.parent)
    records = [*candidates[0].contexts, *definitions["heat pump"], *abbreviations]
    assert all(record.origin.document.startswith("docs/") for record in records)


def test_limit_returns_a_prefix_of_the_scores_across_read_batches(tmp_path, monkeypatch):
    corpus = write_text_files(tmp_path, 60)
    expected = read_terminology(corpus)[0]
    monkeypatch.setattr(postings, "_BLOCKS_PER_READ", 1)
    with open_index(corpus) as index:
        assert index.get_candidates(1000) == expected
        assert [term.score for term in index.get_candidates(5)] == [t.score for t in expected[:5]]


def test_corruption_is_repaired_during_a_lookup(docs):
    expected = read_terminology(docs)
    [path] = get_index_directory().segments.iterdir()
    path.write_bytes(path.read_bytes().replace(b"Heat Pumps", b"Heat Lumps"))
    assert read_terminology(docs) == expected


def test_combined_source_exposes_its_corpus_and_a_service_has_nothing(docs):
    with open_index(docs) as index:
        assert get_terminology(CombinedSource([index])) is get_terminology(index) is index
    assert get_terminology(CombinedSource([])).get_candidates(10) == []


def write_pages(directory, numbers):
    for number in numbers:
        text = "\n".join(generate_text(f"{number} {line}", 40) for line in range(12))
        page = {"title": f"Zone {number}", "text": f"A z{number} is a zone.\n{text}"}
        (directory / f"{number}.jsonl").write_text(json.dumps(page))


def test_sample_is_bounded_keeps_titles_and_ignores_history(tmp_path, monkeypatch):
    corpus = tmp_path / "docs"
    corpus.mkdir()
    write_pages(corpus, range(14))
    full_counts = {term.label: term.count for term in read_terminology(corpus)[0]}
    monkeypatch.setattr(text_budget, "_MAX_BUDGET", 0)
    monkeypatch.setattr(text_budget, "_MIN_BUDGET", 60_000)
    assert index_corpus(corpus).files_read == 14
    write_pages(corpus, [14])
    assert index_corpus(corpus).files_read == 1
    incremental = candidates, definitions, _ = read_terminology(corpus)
    counts = {term.label: term.count for term in candidates}
    assert 0 < counts["lion"] < full_counts["lion"] / 2
    assert sum(term.title_count for term in candidates) == 15
    with open_index(corpus) as index:
        assert len(index.get_definitions([f"z{number}" for number in range(15)])) == 15
    monkeypatch.setenv("ONTOBUILD_CACHE", str(tmp_path / "fresh"))
    assert read_terminology(Corpus((str(corpus),), jobs=1)) == incremental
    assert definitions


@pytest.mark.parametrize(
    ("corpus_size", "characters_per_byte", "expected"),
    [(3e6, 7.5, 1), (60e6, 1, 1), (200e6, 0.03, 1), (1e9, 1, 1 / 128), (1e9, 4, 1 / 512)],
)
def test_sample_fraction(corpus_size, characters_per_byte, expected):
    rate = text_budget.compute_sample_rate(int(corpus_size))
    fraction = text_budget.compute_sample_fraction(rate, 10**6, int(characters_per_byte * 10**6))
    assert fraction == pytest.approx(expected)
