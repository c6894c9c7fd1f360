"""Runs the real readers, so that the tests cover the structure that users' files produce."""

import pytest

from ontobuild.api.extraction import extract
from ontobuild.model.mentions import PatternKind

STRUCTURAL_KINDS = {
    PatternKind.LIST,
    PatternKind.HEADING,
    PatternKind.TABLE,
    PatternKind.GLOSSARY,
    PatternKind.ANAPHORA,
}


@pytest.fixture
def extract_structural_mentions(save):
    """Return the structural mentions of a file with the given content."""

    def extract_mentions(content, name="page.md"):
        mentions = extract(save(name, content))
        return [mention for mention in mentions if mention.kind in STRUCTURAL_KINDS]

    return extract_mentions


@pytest.fixture
def extract_links(extract_structural_mentions):
    """Return the structural links of a file as lowercase "term>parent" strings."""

    def extract_pairs(content, name="page.md"):
        return [
            f"{term.label}>{mention.parent.label}".lower()
            for mention in extract_structural_mentions(content, name)
            for term in mention.terms
        ]

    return extract_pairs
