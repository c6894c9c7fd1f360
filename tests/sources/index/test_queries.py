"""The index answers exactly as a scan with `Query.matches` would."""

import json
from itertools import compress, product
from string import ascii_lowercase

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontobuild.api.indexing import open_index
from ontobuild.sources.index import corpus_table
from ontobuild.sources.index.postings import Field, hash_key
from ontobuild.sources.protocol import MIN_SAMPLE_SIZE, Query, TitleHits
from tests.support.corpora import PARENTS, TERMS, extract_without_index, write_text_files

queries = st.builds(
    Query,
    parent=st.sampled_from(["", "", *PARENTS, "disease", "lion", "unheard of"]),
    terms=st.lists(st.sampled_from([*TERMS, "pig", "animal"]), max_size=2).map(tuple),
    pattern=st.sampled_from(["", "", "such as", "and other", "no such pattern"]),
    literal=st.sampled_from([False, False, True]),
)


@pytest.fixture(scope="module")
def index_and_mentions(tmp_path_factory):
    corpus = write_text_files(tmp_path_factory.mktemp("corpus"), 150)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ONTOBUILD_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setattr(corpus_table, "MERGE_BATCH_ROWS", 300)
        with open_index(corpus) as source:
            yield source, extract_without_index(corpus)


@given(st.lists(queries, max_size=6))
def test_mentions_are_those_of_a_scan_in_its_order(index_and_mentions, batch):
    source, all_mentions = index_and_mentions
    expected = [m for m in all_mentions if any(query.matches(m) for query in batch)]
    assert source.mentions(batch) == expected


@given(queries)
def test_counts_are_those_of_a_scan(index_and_mentions, query):
    source, all_mentions = index_and_mentions
    assert source.count(query) == sum(map(query.matches, all_mentions))


@given(st.lists(queries, max_size=6, unique=True), st.integers(1, 300))
def test_sample_reaches_the_limit_and_gives_answered_queries_their_minimum(
    index_and_mentions, batch, limit
):
    source, all_mentions = index_and_mentions
    matching = [m for m in all_mentions if any(query.matches(m) for query in batch)]
    sample = source.mentions(batch, limit=limit)
    answered = list(map(source.answered, batch))
    assert len(sample) == min(limit, len(matching))
    selected = set(sample)
    assert sample == [m for m in matching if m in selected]
    assert answered == sorted(answered, reverse=True)
    assert all(answered) or limit < MIN_SAMPLE_SIZE * len(batch)
    for query in compress(batch, answered):
        match_count = sum(map(query.matches, all_mentions))
        assert sum(map(query.matches, sample)) >= min(match_count, MIN_SAMPLE_SIZE)


def test_a_sample_is_spread_over_the_corpus(index_and_mentions):
    source, _ = index_and_mentions
    sample = source.mentions([Query("animal")], limit=MIN_SAMPLE_SIZE)
    files = [int(mention.origin.document[-7:-4]) for mention in sample]
    assert {number // 25 for number in files} == set(range(6))


def test_a_literal_query_is_narrower_than_its_postings(index_and_mentions):
    source, _ = index_and_mentions
    literal = source.count(Query("animal", ("lion",), "such as", literal=True))
    assert 0 < literal < source.count(Query("animal", ("lion",), "such as"))


def test_short_keys_do_not_collide_across_fields():
    keys = ["".join(word) for size in (1, 2, 3) for word in product(ascii_lowercase, repeat=size)]
    assert len({hash_key(key, field) for key in keys for field in Field}) == len(keys) * len(Field)


def test_index_has_no_request_budget(index_and_mentions):
    source, _ = index_and_mentions
    assert source.requests_left is None
    assert source.answered(Query("never asked"))
    assert source.mentions([Query("pet")], request_budget=0)


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        ("cat", TitleHits(4, "CATS")),
        ("big cat", TitleHits(1, "List of big cats")),
        ("mouse", TitleHits(1, "Of Mice")),
        ("guinea pig", TitleHits(1, "Guinea-Pig (pet)")),
        ("c++", TitleHits(1, "C++")),
        ("c", TitleHits(0, "")),
        ("?", TitleHits(0, "")),
        ("", TitleHits(0, "")),
    ],
)
def test_titles_contain_the_term_as_whole_words_in_any_case_and_number(tmp_path, term, expected):
    titles = ["List of big cats", "Cat food", "CATS", "Category", "The cat is big", "Cat food"]
    titles += ["Of Mice", "Guinea-Pig (pet)", "C++"]
    records = [json.dumps({"title": title, "text": "Nothing of note."}) for title in titles]
    (tmp_path / "pages.jsonl").write_text("\n".join(records))
    with open_index(tmp_path) as source:
        assert source.titles(term) == expected


def test_corpus_without_mentions_returns_empty_results(tmp_path):
    (tmp_path / "a.txt").write_text("It rained.")
    with open_index(tmp_path) as source:
        assert source.mentions([Query("animal"), Query()]) == []
        assert source.count(Query("animal", ("lion",))) == 0
