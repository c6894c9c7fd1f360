"""Subheadings, tables, glossaries and title anaphora. The sample text is model-written."""

import json

import pytest

from ontobuild.api.extraction import extract


@pytest.mark.parametrize(
    "heading", ["Types of valves", "Valve Types", "2.1 Common kinds of valve", "Supported valves"]
)
def test_subheadings_of_a_kinds_heading(extract_links, heading):
    text = (
        f"# Plumbing\n\n## {heading}\n\n### Ball Valves\n\nText.\n\n#### Handles\n\nText.\n\n"
        "### stopcock (obsolete)\n\nText.\n\n### Motorized\n\nText.\n\n### Examples\n\nText.\n\n"
        "## Repairs\n\n### Leaks\n\nText.\n\n### Noises\n\nText.\n"
    )
    assert extract_links(text) == ["ball valve>valve", "stopcock>valve", "motorized valve>valve"]


def test_subheadings_that_are_mostly_tasks_are_not_kinds(extract_links):
    text = "## Valve types\n\n### Choosing a valve\n\n### Fit the valve\n\n### Pressure\n\nText.\n"
    assert extract_links(text) == []


def test_uncountable_noun_keeps_the_word_type(extract_links):
    text = "## Data types\n\n### Integer\n\nText.\n\n### Tuple\n\nText.\n"
    assert extract_links(text) == ["integer>data type", "tuple>data type"]


def format_table(*rows):
    header, *body = ["| " + " | ".join(row) + " |" for row in rows]
    return "\n".join([header, "|---" * len(rows[0]) + "|", *body, ""])


@pytest.mark.parametrize(
    ("before", "header"),
    [("", "Valve"), ("", "Valve type"), ("", "Type of valve"), ("## Types of valves\n\n", "Name")],
)
def test_first_column_is_under_its_header(extract_links, before, header):
    table = format_table([header, "Body"], ["Stopcock", "Brass"], ["Gate valve", "Iron"])
    assert extract_links(before + table) == ["stopcock>valve", "gate valve>valve"]


def test_examples_column_is_under_the_subject_of_its_row(extract_links):
    table = format_table(["Name", "Examples"], ["Alloys", "brass, bronze"], ["Polymers", "nylon"])
    assert extract_links(table) == ["brass>alloy", "bronze>alloy", "nylon>polymer"]


@pytest.mark.parametrize("header", ["Feature", "Step", " "])
def test_comparison_table_has_no_kinds(extract_links, header):
    table = format_table([header, "Tap"], ["Cost", "low"], ["Weight", "high"])
    assert extract_links(table) == []


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("page.html", "<dl><dt>Weir</dt><dd>A low dam across a river. It is old.</dd></dl>"),
        ("page.md", "**Weir**: a low dam across a river.\n"),
        ("page.md", "**Weir:** A kind of low dam.\n"),
        ("page.md", "- Weir - a low dam that raises a river\n"),
        ("page.md", "# Glossary\n\n**weir**: low dam across a river\n"),
        ("page.txt", "Words\nWeir—A low dam across a river.\n"),
    ],
)
def test_glossary_entry_has_a_genus(extract_structural_mentions, name, text):
    [mention] = extract_structural_mentions(text, name)
    [term] = mention.terms
    assert (term.label, mention.parent.label) == ("weir", "low dam")
    assert mention.sentence[term.start : term.end].lower() == "weir"
    assert mention.sentence[mention.parent.start : mention.parent.end] == "low dam"


@pytest.mark.parametrize(
    "text",
    [
        "Words\nNote: A small dam.\n",
        "Words\nFlooding: The river bank is closed.\n",
        "Words\nSpillway: A part of a dam.\n",
        "Words\nThe works—the dam and the lock—were sold.\n",
    ],
)
def test_labelled_sentence_is_not_a_glossary_entry(extract_links, text):
    assert extract_links(text, "page.txt") == []


@pytest.mark.parametrize(
    "text",
    [
        "- `outfall`: The pipe to drain into.\n",
        "- drain.depth: The maximum depth of a drain.\n",
        "- Spill: The pump runs if it rains.\n",
    ],
)
def test_description_of_a_setting_has_no_genus(extract_links, text):
    assert extract_links(text) == []


def test_title_can_announce_the_kinds(extract_links):
    text = "---\ntitle: Types of valves\n---\n\n## Stopcock\n\nText.\n\n## Bibcock\n\nText.\n"
    assert extract_links(text) == ["stopcock>valve", "bibcock>valve"]


@pytest.mark.parametrize(
    ("title", "text", "expected"),
    [
        ("Numbat", "The numbat eats termites. It is a marsupial.", ["numbat>marsupial"]),
        ("Numbat", "It is a marsupial.", ["numbat>marsupial"]),
        ("What Are Aphids?", "Aphids attack wheat. They are insects.", ["aphid>insect"]),
        ("Ergot", "Ergot spoils rye. This disease is a form of mycosis.", ["ergot>mycosis"]),
        ("Ergot", "Ergot is spread by a fly. This fly is an insect.", []),
        ("Numbat", "The numbat eats termites. The fox hunts it. It is a canid.", []),
        ("Numbat", "The forest is dry. It is a reserve.", []),
        ("Backups", "Backups fail often. It is a good habit to test them.", []),
        ("Ergot", "Ergot spoils rye. This page is a short summary.", []),
    ],
)
def test_anaphor_refers_to_the_title(extract_links, title, text, expected):
    assert extract_links(json.dumps({"title": title, "text": text}), "pages.jsonl") == expected


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (
            "Other names: crown rot; collar rot, or foot rot",
            ["crown rot", "collar rot", "foot rot"],
        ),
        ("**Synonyms:** crown rot or foot rot", ["crown rot", "foot rot"]),
        ("## Blight\n\nOther names: leaf scorch", []),
    ],
)
def test_other_names_under_a_title_are_its_synonyms(save, line, expected):
    mentions = list(extract(save("page.md", f"# Stem Rot\n\n{line}\n\nIt spreads in wet soil.\n")))
    assert [term.label for mention in mentions for term in mention.terms] == expected
    assert all((each.kind, each.parent.label) == ("synonym", "stem rot") for each in mentions)
