"""Page layouts."""

import textwrap

import pytest
from reportlab.pdfbase.pdfmetrics import stringWidth

from ontobuild.ingest.chunks import split_into_chunks
from ontobuild.ingest.discovery import discover_files
from ontobuild.model.errors import InputError
from tests.support.documents import (
    PARAGRAPHS,
    build_pdf_pages,
    position_lines,
    read_documents,
    read_lines,
)


@pytest.mark.parametrize("order", ["by column", "by row", "right first", "staggered"])
def test_two_columns_read_in_order_however_they_are_drawn(order, save):
    rows = textwrap.wrap(" ".join(PARAGRAPHS), 44)
    left, right = position_lines(rows[:5]), position_lines(rows[5:], x=310)
    if order == "staggered":
        right = [(x, y - 6, row) for x, y, row in right]
    drawn = right + left if order == "right first" else left + right
    if order in ("by row", "staggered"):
        drawn.sort(key=lambda line: -line[1])
    heading = "Notes on some animals that we met on a long walk"
    found = read_lines(save("a.pdf", build_pdf_pages([[(50, 790, heading, 18), *drawn]])))
    assert found[0] == heading
    assert " ".join(found[1:]) == " ".join(PARAGRAPHS)
    assert all(line.endswith(".") for line in found[1:])


def test_hyphens_at_line_ends(save):
    rows = ["We saw large animals such as ele-", "phants, and some other warm-", "blooded ones."]
    assert read_lines(save("a.pdf", build_pdf_pages([position_lines(rows)]))) == [
        "We saw large animals such as elephants, and some other warm-blooded ones."
    ]


def test_a_long_file_splits_and_sentences_cross_pages_and_running_heads(save):
    def page(number):
        rows = ["leopards and pumas." if number > 1 else "", f"Page {number} has cats such as snow"]
        return [(50, 810, f"Zoo news {number}"), *position_lines(rows), (300, 30, str(number))]

    path = save("a.pdf", build_pdf_pages(page(number) for number in range(1, 131)))
    assert len(list(split_into_chunks(*discover_files([str(path)])))) == 3
    assert [(document.origin.page, document.text) for document in read_documents(path)[:-1]] == [
        (number, f"Page {number} has cats such as snow leopards and pumas.")
        for number in range(1, 130)
    ]


def test_scans_and_passwords_are_named(save, caplog):
    with pytest.raises(InputError, match=r"is a scan.*OCR"):
        read_documents(save("scan.pdf", build_pdf_pages([[], []])))
    with pytest.raises(InputError, match="password"):
        read_documents(
            save("locked.pdf", build_pdf_pages([position_lines(["Cats purr."])], encrypt="secret"))
        )
    (document,) = read_documents(
        save("half.pdf", build_pdf_pages([[], position_lines(["Cats purr."])]))
    )
    assert document.origin.page == 2
    assert "blank or scans, with no text: 1." in caplog.text


@pytest.mark.parametrize("number_x", [20, 38, 560])
def test_margin_line_numbers_are_removed(number_x, save):
    rows = position_lines(textwrap.wrap(PARAGRAPHS[0], 40))
    page = [item for n, row in enumerate(rows, 7) for item in ((number_x, row[1], str(n), 8), row)]
    assert " ".join(read_lines(save("a.pdf", build_pdf_pages([page])))) == PARAGRAPHS[0]


def test_raised_numbers_are_citations_and_lowered_ones_are_not(save):
    page, x = [], 50
    for text, rise in [
        ("Drugs such as codeine", 0),
        ("3,4", 4),
        (" bind CO", 0),
        ("2", -2),
        (" well.", 0),
        ("5", 4),
        (" It hurts.", 0),
    ]:
        page.append((x, 700 + rise, text, 7 if rise else 10))
        x += stringWidth(text, "Helvetica", page[-1][3])
    assert read_lines(save("a.pdf", build_pdf_pages([page]))) == [
        "Drugs such as codeine bind CO2 well. It hurts."
    ]


def test_headings_and_lists_follow_from_the_layout(save):
    page = [
        (50, 780, "Trees", 18),
        (50, 750, "The wood has old conifers of these kinds:"),
        *((60, 738, "•"), (84, 738, "pine, which grows on the higher"), (84, 726, "slopes")),
        *((84, 714, "- stone pine"), (60, 702, "•"), (84, 702, "fir")),
        (50, 680, "They are all very tall."),
    ]
    (document,) = read_documents(save("a.pdf", build_pdf_pages([page])))
    assert [(b.kind, b.level, document.text[b.start : b.end]) for b in document.blocks] == [
        ("heading", 1, "Trees"),
        ("bullet item", 1, "pine, which grows on the higher slopes"),
        ("bullet item", 2, "stone pine"),
        ("bullet item", 1, "fir"),
    ]
