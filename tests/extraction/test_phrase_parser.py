"""The noun phrase grammar's interface."""

import pytest

from ontobuild.extraction import phrase_parser
from ontobuild.model.documents import Document, Origin


def make_document(text):
    return Document(text, Origin("notes.txt"))


def make_sentence(text):
    return phrase_parser.make_sentence(make_document(text), 0, len(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Torque wrenches", ["torque wrench"]),
        ("(b) tractors; and", ["tractor"]),
        ("Computed tomography (CT)", ["computed tomography"]),
        ("Bolts, washers and rivets.", ["bolt", "washer", "rivet"]),
        ("Acute and chronic pain", ["acute pain", "chronic pain"]),
        ("PostgreSQL 16", ["PostgreSQL 16"]),
        ("Remove the cover.", []),
        ("The valve is closed.", []),
        ("How to begin", []),
        ("Optional", []),
        ("", []),
    ],
)
def test_parse_terms_accepts_only_noun_phrases(text, expected):
    assert [term.label for term in phrase_parser.parse_terms(make_sentence(text))] == expected


def test_a_category_is_parsed_through_its_classifier():
    sentence = make_sentence("It has several kinds of relief valves: spring and pilot valves.")
    start = sentence.text.index("several")
    assert phrase_parser.parse_phrase_after(sentence, start).label == "kind"
    category = phrase_parser.parse_category_after(sentence, start)
    assert (category.label, category.plural) == ("relief valve", True)
    assert sentence.text[category.start : category.end] == "relief valves"


def test_parse_genera_omits_relational_nouns():
    genera = phrase_parser.parse_genera(make_sentence("A painter and poet who travels."), 0)
    assert [genus.label for genus in genera] == ["painter", "poet"]
    assert phrase_parser.parse_genera(make_sentence("A part of the engine."), 0) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A bool indicating whether it ran.", "bool"),
        ("A flag controlling how it runs.", "flag"),
        ("A dictionary containing variable annotations.", "dictionary"),
    ],
)
def test_a_genus_ends_before_a_participle_clause(text, expected):
    [genus] = phrase_parser.parse_genera(make_sentence(text), 0)
    assert genus.label == expected


def test_iterating_and_locating_find_the_same_sentences():
    expected = [
        "Dr. Lee (see Fig. 2. It is old) takes vitamin C.",
        "Patients do not.",
        "max_size is ignored.",
        "Heading",
        "The poet T. Hardy agrees.",
        "Last line",
    ]
    document = make_document("{} {}\n\n{}\n{}    {}\n{}".format(*expected))
    sentences = list(phrase_parser.iterate_sentences(document))
    assert [sentence.text for sentence in sentences] == expected
    for sentence in sentences:
        located = phrase_parser.find_sentence(document, sentence.offset + len(sentence.text) - 3)
        assert (located.offset, located.text) == (sentence.offset, sentence.text)
