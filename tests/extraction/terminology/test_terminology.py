"""Abbreviations, definitions and candidate terms. The sample text is model-written."""

import json

import pytest

from ontobuild.api.extraction import extract_abbreviations, extract_definitions, extract_terms
from ontobuild.extraction.structure.topics import find_topic


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We fit a residual-current device (RCD) there.", [("RCD", "residual-current device")]),
        ("Heat pumps (HPs) are quiet.", [("HP", "heat pump")]),
        ("Use PTFE (polytetrafluoroethylene) tape.", [("PTFE", "polytetrafluoroethylene")]),
        ("Test a air admittance assembly (AAA) yearly.", [("AAA", "air admittance assembly")]),
        ("The Bureau of Weights (BW; see below) agrees.", [("BW", "Bureau of Weights")]),
        ("Pipes are made of copper (UK) or steel (see Fig. 2).", []),
        ("It contains iron (II) salts.", []),
        ("It was hot. Pumps (HP) failed.", []),
    ],
)
def test_abbreviation_pairs(save, text, expected):
    pairs = extract_abbreviations(save("page.txt", text))
    assert [(pair.short_form.label, pair.long_form.label) for pair in pairs] == expected
    for pair in pairs:
        assert text.startswith(pair.sentence, pair.offset)
        assert pair.sentence.startswith(pair.short_form.label, pair.short_form.start)


def test_definitions_with_and_without_a_genus(save):
    text = (
        "# Rivers\n\nA weir is a low dam. Scour is the removal of sediment by water.\n\n"
        "## Sluices\n\nA sluice controls the flow of water.\n\n**Levee**: an embankment.\n"
    )
    definitions = [
        (item.term.label, item.genus and item.genus.label, item.text)
        for item in extract_definitions(save("page.md", text))
    ]
    assert definitions == [
        ("weir", "low dam", "A weir is a low dam."),
        ("scour", "removal", "Scour is the removal of sediment by water."),
        ("sluice", None, "A sluice controls the flow of water."),
        ("levee", "embankment", "Levee: an embankment."),
    ]


@pytest.mark.parametrize(
    ("heading", "text", "expected"),
    [
        ("What is (are) Root Rot ?", "", "root rot"),
        ("Root Rot - Causes and Cures", "", "root rot"),
        ("3.2 Leaf Spots (fungal)", "", "leaf spot"),
        ("Introduction to Grafts | Garden Wiki", "", "graft"),
        ("Panama Disease", "Bananas die of Panama disease.", "Panama disease"),
        ("Black Hills", "It grows in the Black Hills.", "Black Hills"),
        ("Mosaic virus, type 2", "", "mosaic virus, type 2"),
        ("Robin Banks", "Robin T. Banks was a grower.", "Robin Banks"),
        ("Fourvilles", "Fourvilles is a village.", "Fourvilles"),
        ("Potting soil", "Potting soil is light.", "potting soil"),
        ("Overview", "", None),
        ("Prune a tree", "", None),
        ("Why leaves fall", "", None),
    ],
)
def test_topic_of_a_title(heading, text, expected):
    topic = find_topic(heading, text)
    assert (topic and topic.label) == expected


def extract_terms_by_label(save, *pages):
    records = [json.dumps({"title": title, "text": text}) for title, text in pages]
    return {term.label: term for term in extract_terms(save("pages.jsonl", "\n".join(records)))}


def test_counts_by_location(save):
    terms = extract_terms_by_label(
        save,
        ("Leaf Spot", "We saw leaf spot on a pear. Orange leaf spots are rarer."),
        ("Pears", "In June, leaf spot was common."),
    )
    term = terms["leaf spot"]
    assert (term.count, term.document_count, term.plural_count) == (4, 2, 1)
    assert (term.title_count, term.text_count, term.head_count) == (1, 2, 1)
    surfaces = [context.sentence[context.start : context.end] for context in term.contexts]
    assert surfaces == ["Leaf Spot", "leaf spot", "leaf spot"]
    assert "orange leaf spot" not in terms


def test_corpus_usage_decides_the_singular_of_a_capitalized_word(save):
    text = "We run Gradius on a CronTask. With Vesperas, there are no CronTasks. We like Vesperas."
    terms = extract_terms_by_label(save, ("", text))
    assert terms["CronTask"].plural_count == 1
    assert (terms["Vesperas"].name_count, terms["Vesperas"].plural_count) == (2, 0)


def test_identifier_is_not_a_plural(save):
    assert "retrySeconds" in extract_terms_by_label(save, ("retrySeconds", "It rained."))


def test_verbs_are_not_part_of_a_phrase(save):
    text = "The pump controls the flow. We use filters to stop leaks. " * 2
    assert set(extract_terms_by_label(save, ("", text))) == {"pump", "flow", "filter", "leak"}


def test_headings_and_marked_spans_count_when_seen_once(save):
    text = (
        "Notes on pipes.\n\n## Drain Traps\n\nFit a *vent stack*, run `flushctl`, and read "
        "[here](a.html) about `--force` and a bucket.\n"
    )
    terms = {term.label: term for term in extract_terms(save("page.md", text))}
    assert set(terms) == {"drain trap", "vent stack", "flushctl"}
    assert terms["drain trap"].heading_count == terms["vent stack"].marked_count == 1


@pytest.mark.parametrize(
    ("option", "expected"),
    [
        ("--definitions", "heat pump,machine,A heat pump (HP) is a machine.,page.txt"),
        ("--abbreviations", "HP,heat pump,1,A heat pump (HP) is a machine.,page.txt"),
        ("--terms", "heat pump,5,2,1,A heat pump (HP) is a machine.,page.txt"),
    ],
)
def test_extract_command_prints_csv(run, save, option, expected):
    path = save("page.txt", "A heat pump (HP) is a machine. We sell heat pumps.")
    assert run("extract", path, option).stdout.splitlines()[1:] == [expected]


@pytest.mark.parametrize(
    "options", [["--terms", "--definitions"], ["--limit", "3"], ["--terms", "--limit", "0"]]
)
def test_extract_command_rejects_invalid_options(run, save, options):
    assert options[-2] in run("extract", save("a.txt", "Text."), *options, status=2).output


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("We cut the levator ani.", "levator ani"),
        ("We cut the dens.", "dens"),
        ("We count the RBCs.", "RBC"),
        ("We run Vesperas, and like Vesperas, or vesperas.", "Vesperas"),
        ("It grows, called benign polyps.", "benign polyp"),
        ("They divide and form tumors.", "tumor"),
        ("It occurs with conduct disorders.", "conduct disorder"),
    ],
)
def test_the_best_candidate_is_a_singular_noun_phrase(save, sentence, expected):
    assert next(iter(extract_terms_by_label(save, ("", f"{sentence} " * 2)))) == expected
