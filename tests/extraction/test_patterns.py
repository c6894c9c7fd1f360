"""The links extracted from single sentences, which are stored as data."""

from pathlib import Path

import pytest

from ontobuild.extraction.extractor import extract_mentions
from ontobuild.extraction.patterns.catalogue import PATTERNS
from ontobuild.model.documents import Document, Origin
from ontobuild.model.mentions import PatternKind

CASES = [
    line.partition("\t")[::2]
    for path in sorted(Path(__file__).parent.glob("*sentences.tsv"))
    for line in path.read_text(encoding="utf-8").splitlines()
    if not line.startswith("#")
]
for_each_pattern = pytest.mark.parametrize("pattern", PATTERNS, ids=lambda pattern: pattern.name)


def extract_text(text):
    return list(extract_mentions(Document(text, Origin("notes.txt"))))


def format_mention(mention):
    terms = ", ".join(term.label + "*" * term.named for term in mention.terms)
    return f"{terms} {'=' if mention.kind is PatternKind.SYNONYM else '>'} {mention.parent.label}"


@pytest.mark.parametrize(("sentence", "expected"), CASES)
def test_sentence_yields_exactly_the_expected_links(sentence, expected):
    assert "; ".join(map(format_mention, extract_text(sentence))) == expected


@for_each_pattern
def test_pattern_matches_its_examples(pattern):
    assert pattern.examples
    for sentence, expected in pattern.examples.items():
        mentions = [
            mention for mention in extract_text(sentence) if mention.pattern == pattern.name
        ]
        assert {mention.kind for mention in mentions} == {pattern.kind}
        actual = "; ".join(map(format_mention, mentions))
        assert actual.replace("*", "").replace("=", ">") == expected


@for_each_pattern
def test_counter_examples_yield_no_mention(pattern):
    assert pattern.counter_examples
    for sentence in pattern.counter_examples:
        assert extract_text(sentence) == []


def test_no_surface_form_belongs_to_two_cues():
    forms = [
        form for pattern in PATTERNS for cue in pattern.cues for form in set(cue.surface_forms)
    ]
    assert len(forms) == len(set(forms))


@for_each_pattern
def test_documentation_lists_the_pattern_with_its_kind(pattern):
    page = (Path(__file__).parents[2] / "docs" / "patterns.md").read_text(encoding="utf-8")
    assert f"| {pattern.name} | {pattern.kind} |" in page
