"""Schemes, sheets, and agreement, against manually computed values."""

import csv
import json

import openpyxl
import pytest

from ontobuild.api.annotation import annotation_scheme, annotator_agreement, write_annotation_sheet
from ontobuild.evaluation.agreement import ClassAgreement, compute_agreement, compute_fleiss_kappa
from ontobuild.model.errors import InputError
from ontobuild.model.taxonomy import Taxonomy, Term
from ontobuild.storage.project.persistence import save
from ontobuild.taxonomy.normalization import normalize_taxonomy
from tests.support.zoo import make_stated_link, make_zoo


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def fill_sheet(path, marks, taxonomy=None):
    write_annotation_sheet(taxonomy or make_zoo(), path, "facets")
    rows = [row | dict.fromkeys(marks.get(row["term"], "").split(), "x") for row in read_csv(path)]
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([rows[0].keys(), *(row.values() for row in rows)])
    return path


@pytest.fixture
def sheets(tmp_path):
    return [
        fill_sheet(tmp_path / "a.csv", {"pet": "role", "bird": "lineage form", "fish": "lineage"}),
        fill_sheet(tmp_path / "b.csv", {"pet": "role", "bird": "lineage", "cat": "form"}),
    ]


def test_kappa_matches_the_textbook_formula():
    # Three raters. The items agree by 1, 1/3, 1/3, 1 and 1, a mean of 11/15. Six of the 15
    # ratings are yes, so chance agreement is 0.4 ** 2 + 0.6 ** 2 = 0.52.
    assert compute_fleiss_kappa([3, 2, 1, 0, 0], 3) == pytest.approx((11 / 15 - 0.52) / (1 - 0.52))


def test_the_table_counts_exact_and_partial_matches():
    ratings = {
        "a": ["F", "F", "FR", "R", "R"],
        "b": ["F", "F", "F", "F", ""],
        "c": ["F", "R", "F", "R", "R"],
    }
    labels = {name: dict(enumerate(map(frozenset, answers))) for name, answers in ratings.items()}
    table = compute_agreement(labels, {"F": "feeding", "R": "role", "H": "habitat"})
    # Feeding has the votes 3, 2, 3, 1: agreement 2/3, chance 5/8. Role has 0, 1, 1, 2: 1/2 and 5/9.
    assert table.classes == (
        ClassAgreement("feeding", (3, 4, 2), 1, 2, pytest.approx(1 / 9)),
        ClassAgreement("role", (2, 0, 2), 0, 1, pytest.approx(-1 / 8)),
        ClassAgreement("habitat", (0, 0, 0), 0, 0, None),
    )
    assert table.totals == ClassAgreement("Totals", (5, 4, 4), 1, 3, pytest.approx(-1 / 144))
    assert (table.terms, table.skipped) == (4, 1)


@pytest.mark.parametrize("name", ["animal", "people"])
def test_the_papers_schemes_have_fourteen_described_classes(name):
    assert len({entry.name for entry in annotation_scheme(name) if entry.description}) == 14


def test_a_sheet_has_each_category_with_three_contexts(tmp_path):
    assert write_annotation_sheet(make_zoo(), tmp_path / "sheet.csv") == 8
    rows = {row["term"]: row for row in read_csv(tmp_path / "sheet.csv")}
    assert rows.keys() == {"big cat", "bird", "cat", "fish", "mammal", "pet", "predator", "sheep"}
    contexts = {rows["mammal"][f"context_{n}"] for n in (1, 2, 3)}
    assert len(contexts) == 3
    assert all("is a mammal" in sentence for sentence in contexts)
    assert rows["mammal"]["BehavioralByFeeding"] == ""


def test_a_sheet_is_not_overwritten_by_default(sheets):
    before = sheets[0].read_bytes()
    with pytest.raises(InputError, match="overwrite=True"):
        write_annotation_sheet(make_zoo(), sheets[0])
    assert sheets[0].read_bytes() == before


def test_a_users_own_scheme_gives_the_columns(tmp_path):
    (tmp_path / "mine.csv").write_text("Our scheme;\nClass;Description\ntame;Kept\nwild;Not kept\n")
    write_annotation_sheet(make_zoo(), tmp_path / "sheet.csv", tmp_path / "mine.csv")
    assert list(read_csv(tmp_path / "sheet.csv")[0])[:4] == ["term", "tame", "wild", "notes"]


@pytest.mark.parametrize("text", ["class\ntame\nTame\n", "class\nnotes\n", "class\n", "kind\na\n"])
def test_a_bad_scheme_is_refused(tmp_path, text):
    (tmp_path / "mine.csv").write_text(text)
    with pytest.raises(InputError, match=r"mine\.csv"):
        annotation_scheme(tmp_path / "mine.csv")


def test_filled_sheets_read_back_with_several_labels_to_a_term(sheets):
    table = annotator_agreement(sheets)
    rows = {row.name: (row.counts, row.exact, row.partial) for row in table.classes}
    assert rows["role"] == ((1, 1), 1, 0)
    assert rows["lineage"] == ((1, 1), 0, 1)
    assert rows["form"] == ((1, 0), 0, 0)
    assert (table.annotators, table.terms, table.skipped) == (("a", "b"), 2, 6)


def test_a_sheet_saved_again_by_a_spreadsheet_reads_the_same(tmp_path):
    labels = ["=1+1", "May 1", "café"]
    links = [
        *(make_stated_link(label, "animal", 0.9) for label in labels),
        *(make_stated_link("x", label, 0.9) for label in labels),
    ]
    taxonomy = normalize_taxonomy(
        Taxonomy("animal", tuple(map(Term, ["animal", "x", *labels])), tuple(links))
    )
    marks = {"'=1+1": "role", "May 1": "form role", "café": "habitat"}
    first, second = (fill_sheet(tmp_path / name, marks, taxonomy) for name in ("a.csv", "b.csv"))
    expected = annotator_agreement([first, second])
    assert expected.terms == 3

    records = read_csv(second)
    saved = [list(records[0])] + [
        [cell.replace("May 1", "01-May") for cell in row.values()] for row in reversed(records)
    ]
    with second.open("w", encoding="cp1252", newline="") as file:
        csv.writer(file, delimiter=";").writerows(saved)
    workbook = openpyxl.Workbook()
    for row in saved:
        workbook.active.append([1 if cell == "x" else cell or None for cell in row])
    workbook.save(tmp_path / "b.xlsx")
    assert annotator_agreement([first, second]) == expected
    assert annotator_agreement([first, tmp_path / "b.xlsx"]) == expected


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("fish,,", "fish,maybe,", '"maybe" under lineage for "fish"'),
        ("bird,x,", "bird,maybe,", '"maybe" under lineage for "bird"'),
        (",x,", ",,", "no marks"),
        ("habitat", "home", 'class "habitat"'),
        ("term,", "word,", 'no column "term"'),
    ],
)
def test_a_sheet_that_cannot_be_understood_is_refused(sheets, old, new, message):
    sheets[1].write_text(sheets[1].read_text().replace(old, new))
    with pytest.raises(InputError, match=message):
        annotator_agreement(sheets)


@pytest.mark.parametrize("mark", ["o", "ja", "✗", "not sure"])
def test_an_unknown_mark_used_by_every_annotator_does_not_drop_its_class(sheets, mark):
    for path in sheets:
        rows = [row | {"role": mark if row["role"] else ""} for row in read_csv(path)]
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([rows[0].keys(), *(row.values() for row in rows)])
    with pytest.raises(InputError, match=f'"{mark}" under role for "pet"'):
        annotator_agreement(sheets)


def test_rows_on_several_worksheets_are_all_read(sheets, tmp_path):
    records = read_csv(sheets[1])
    workbook = openpyxl.Workbook()
    for part in (records[:3], records[3:]):
        worksheet = workbook.create_sheet()
        for row in (records[0].keys(), *(record.values() for record in part)):
            worksheet.append(list(row))
    workbook.save(tmp_path / "b.xlsx")
    assert annotator_agreement([sheets[0], tmp_path / "b.xlsx"]) == annotator_agreement(sheets)


def test_an_appended_column_of_comments_is_skipped_with_a_warning(sheets, caplog):
    expected = annotator_agreement(sheets)
    sheets[1].write_text(sheets[1].read_text().replace("\n", ",looks right\n"))
    assert annotator_agreement(sheets) == expected
    assert 'skipped column "looks right"' in caplog.text


def test_the_annotate_commands(run, sheets, tmp_path):
    save(make_zoo(), tmp_path / "zoo.db")
    assert "FamilyRelation" in run("annotate", "scheme", "people").stdout
    assert "8" in run("annotate", "sheet", tmp_path / "c.csv", "-p", tmp_path / "zoo.db").stdout
    table = [line.split() for line in run("annotate", "agreement", *sheets).stdout.splitlines()]
    assert ["role", "1", "1", "1", "0", "1.000"] in table
    assert json.loads(run("annotate", "agreement", *sheets, "--json").stdout)["terms"] == 2
    assert "two or more" in run("annotate", "agreement", sheets[0], sheets[0], status=2).stderr
