"""Which line breaks end a sentence."""

import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontobuild.ingest.markup.line_wrapping import unwrap_lines
from ontobuild.ingest.markup.plain_text import parse_record_text
from ontobuild.ingest.typography import normalize_typography
from ontobuild.model.documents import Origin
from tests.support.documents import PARAGRAPHS


def clean_plain_text(text):
    return parse_record_text(text, Origin("a.txt")).text


@pytest.mark.parametrize("width", range(24, 120, 3))
def test_wrapping_at_any_width_is_undone(width):
    wrapped = "\n\n".join(textwrap.fill(paragraph, width) for paragraph in PARAGRAPHS)
    actual = clean_plain_text(wrapped).replace(".\n", ". ")
    assert actual == " ".join(PARAGRAPHS)


@pytest.mark.parametrize(
    "text",
    [
        "Cats are pets.\nDogs are pets.\nOaks are trees.",
        "Lions are wild animals of the plains\nTigers are wild animals of the woods",
        "lions are wild animals of the plains\ntigers are wild animals of the woods",
        "lions are wild animals of the plains.\ntigers are wild animals of the woods.",
        "Big cats\nLions are animals that hunt at night on the plains.",
        "The Big Cats of Eastern Africa\nLions are animals.",
        "Genes\nmRNA is a molecule that carries the code to the ribosome.",
        "snow leopard\nsea otter\nred fox\nAll of them are hunters.",
        "1. Feed pets such as cats and small dogs\nHorses are animals that need hay.",
    ],
)
def test_headings_items_and_sentences_stay_apart(text):
    assert unwrap_lines(text) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We saw painters such as Pablo\nPicasso.", "We saw painters such as Pablo Picasso."),
        (
            "They keep large dogs like the St.\nBernard.",
            "They keep large dogs like the St. Bernard.",
        ),
        ("Pets such as\nHamsters", "Pets such as Hamsters"),
        ("Cats\n====\nlions roar.", "Cats\nlions roar."),
        ("- pets such as tabby\n  cats.\n- trees", "- pets such as tabby cats.\n- trees"),
        (
            "Animals like ele-\nphants and hippopo-\ntamuses.",
            "Animals like elephants and hippopotamuses.",
        ),
        ("Animals like pan-\ngolins.", "Animals like pangolins."),
        ("Warm-\nblooded three-\ntoed sloths.", "Warm-blooded three-toed sloths."),
        ("The Anglo-\nSaxons saw X-\nrays.", "The Anglo-Saxons saw X-rays."),
        ("A dik-dik. The dik-\ndik is small.", "A dik-dik. The dik-dik is small."),
        ("Both land-\nand sea-based.", "Both land- and sea-based."),
        ("Ele\xad\nphants and ﬂat\u200bﬁsh.", "Elephants and flatfish."),
        ("Cafe\u0301\tlatte\x1b.", "Café latte."),
    ],
)
def test_broken_lines_and_words_are_joined(text, expected):
    assert clean_plain_text(text) == expected


@given(st.text(st.sampled_from("ab AB.,-\n\r\t•#1)é’\0\xad\ud800"), max_size=200))
def test_no_letter_is_lost_and_the_result_can_be_stored(text):
    actual = unwrap_lines(normalize_typography(text))
    assert list(filter(str.isalpha, actual)) == list(filter(str.isalpha, text))
    assert b"\0" not in actual.encode()
