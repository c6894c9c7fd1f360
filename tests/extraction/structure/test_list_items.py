"""List items under the category of their lead-in. The sample text is model-written."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontobuild.extraction.document_extractor import extract_documents
from ontobuild.model.documents import Document, Origin

EXPECTED = ["chisel>tool", "spokeshave>tool"]


@pytest.mark.parametrize("name", ["page.md", "page.txt"])
@pytest.mark.parametrize(
    "lead_in",
    [
        "The kit comes with the following tools:",
        "The following tools are sharpened at the factory.",
        "Tools include:",
        "Tools for green wood include, but are not limited to:",
        "Bring sharp blades and tools such as:",
        "There are two types of tool:",
        "We stock several kinds of tools. These include:",
        "Tools:",
    ],
)
def test_lead_in_names_the_parent(extract_links, lead_in, name):
    assert extract_links(f"{lead_in}\n\n- Chisels\n- spokeshave\n", name) == EXPECTED


@pytest.mark.parametrize(
    "items",
    [
        "\n1. Chisel\n2. spokeshave",
        "\n(a) chisels; and\n(b) spokeshaves.",
        "\n• chisel\n• spokeshave",
        "\n\nchisel\n\nspokeshave\n\nThe rest of the kit is sold separately, at any of our shops.",
        "     - Chisels    - spokeshaves      The rest is sold separately.",
        "\n- Chisel: cuts joints\n- spokeshave - shapes curved edges",
    ],
)
def test_plain_text_markers(extract_links, items):
    record = json.dumps({"text": f"Buy the following tools:{items}"})
    assert extract_links(record, "pages.jsonl") == EXPECTED


def test_marked_span_is_the_term_of_an_item_that_is_a_sentence(extract_links):
    text = "There are two kinds of tool:\n\n- **Chisels** are pushed.\n- `spokeshave` is pulled.\n"
    assert extract_links(text) == EXPECTED


def test_nested_items_belong_to_their_own_lead_in(extract_links):
    text = "Buy the following tools:\n\n- Chisel\n  - Wooden handle\n  - Ferrule\n- spokeshave\n"
    assert extract_links(text) == extract_links(text, "page.txt") == EXPECTED


def test_identifiers_and_names_keep_their_spelling(extract_structural_mentions):
    text = "Use the following modes:\n\n- `nftables`\n\nCountries:\n\n- Peru\n- Ecuador\n- Turkey\n"
    labels = [term.label for item in extract_structural_mentions(text) for term in item.terms]
    assert labels == ["nftables", "Peru", "Ecuador", "Turkey"]


def test_heading_can_be_the_lead_in(extract_links):
    assert extract_links("## Supported tools\n\n- Chisel\n- spokeshave\n") == EXPECTED


@pytest.mark.parametrize(
    "text",
    [
        "Take the following steps:\n\n1. Surface preparation\n2. Glue application",
        "With the following tools:\n\n1. Clamp the board.\n2. Mark the line.\n3. Chisel",
        "For details, see the following resources:\n\n- Chisels\n- Saws",
        "See the following pages:\n\n- Chisels\n- Saws",
        "## Tools\n\n- [Sharpening](a.html)\n- [Storage](b.html)",
        "A blunt chisel can cause:\n\n- splinters\n- injuries",
        "Hazards of these types of tool:\n\n- splinters\n- injuries",
        "The toolbox includes:\n\n- a lid\n- a handle",
        "These tools have:\n\n- a blade\n- a handle",
    ],
)
def test_steps_navigation_effects_and_parts_are_not_kinds(extract_links, text):
    assert extract_links(text) == []


def test_list_of_symptoms_is_not_under_the_disease(extract_links):
    text = "Symptoms of some types of blight include:\n\n- brown spots\n- leaf drop\n"
    assert extract_links(text) == ["brown spot>symptom", "leaf drop>symptom"]


def test_evidence_points_at_the_words(extract_structural_mentions):
    items = "".join(f"\n- grit{number}" for number in range(30))
    text = f"It rained. Order the following abrasives:{items}"
    mentions = extract_structural_mentions(json.dumps({"text": text}), "pages.jsonl")
    assert sum(len(mention.terms) for mention in mentions) == 30
    for mention in mentions:
        assert len(mention.sentence) < 200
        assert mention.sentence[mention.parent.start : mention.parent.end] == "abrasives"
        assert all(mention.sentence[term.start : term.end] == term.label for term in mention.terms)
        assert text.startswith(mention.terms[0].label, mention.offset)


FRAGMENTS = st.sampled_from(
    [
        *("the following tools", "Types of saws", "Saws include", "It is a tool.", "Saw", "İ"),
        *("hand saws", " (HS)", "HS (hand saw)", "A saw", "a tool", " is the edge of ", "type 2"),
        *(":", ": ", "\n", "\n- ", "\n1. ", "   - ", "—", ". ", " ", ", ", "(", ")", '"'),
    ]
)


@given(st.lists(FRAGMENTS, max_size=25), st.lists(FRAGMENTS, max_size=3))
def test_every_span_lies_within_its_sentence(fragments, title):
    document = Document("".join(fragments), Origin("notes", "".join(title)))
    extraction = extract_documents([document])
    ranges = [
        *[(m.sentence, p) for m in extraction.mentions for p in (m.parent, *m.terms)],
        *[(d.text, p) for d in extraction.definitions for p in (d.term, d.genus) if p],
        *[(a.sentence, p) for a in extraction.abbreviations for p in (a.short_form, a.long_form)],
    ]
    assert all(0 <= phrase.start < phrase.end <= len(text) for text, phrase in ranges)
    for counts in extraction.term_counts:
        spellings = {surface.lower() for surface in counts.spellings}
        for *_, passage_id, start, end in counts.contexts:
            assert extraction.passages[passage_id].text[start:end].lower() in spellings
