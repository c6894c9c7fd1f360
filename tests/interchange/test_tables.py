import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontobuild.interchange.tables.csv_writer import (
    escape_formula,
    save_csv,
    unescape_formula,
    write_csv,
)
from ontobuild.interchange.tables.link_table import write_links
from tests.support import edge_cases
from tests.support.zoo import make_zoo


def export_link_rows(taxonomy):
    stream = io.StringIO()
    write_links(taxonomy, stream)
    rows = csv.DictReader(io.StringIO(stream.getvalue(), newline=""))
    return {(row["term"], row["parent"]): row for row in rows}


@pytest.mark.parametrize("cell", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", "  =1", "\n=1", "＝1"])
def test_a_formula_becomes_text(cell):
    assert escape_formula(cell) == f"'{cell}"


def test_numbers_and_ordinary_text_are_left_alone():
    stream = io.StringIO()
    write_csv(stream, ["a", "b"], [[-0.5, "-3"], [None, "C++"], ["'tis", "a\rb"]])
    assert stream.getvalue() == "a,b\n-0.5,-3\n,C++\n'tis,a b\n"


@given(st.text("'=+-@ \t1.a"))
def test_escaping_is_reversible(cell):
    assert unescape_formula(escape_formula(cell)) == cell


def test_a_saved_sheet_has_a_byte_order_mark(tmp_path):
    save_csv(tmp_path / "sheet.csv", ["term"], [["café"]])
    assert (tmp_path / "sheet.csv").read_bytes() == "\ufeffterm\ncafé\n".encode()


def test_the_links_csv_has_no_byte_order_mark(run, project, tmp_path):
    run("export", tmp_path / "zoo.csv", "-p", project)
    assert (tmp_path / "zoo.csv").read_bytes().startswith(b"term,parent,confidence,")


def test_each_direct_link_has_one_row():
    rows = export_link_rows(make_zoo())
    assert list(rows) == [(link.term, link.parent) for link in make_zoo().direct_links]
    assert ("lion", "animal") not in rows
    assert rows["cat", "pet"]["evidence"] == "The cat is a pet, says entry 0."
    assert rows["cat", "pet"]["source"] == "https://example.org/guide"
    assert rows["big cat", "cat"]["basis"] == "inference"
    assert rows["Dolly", "sheep"]["role"] == "individual"


def test_every_decision_shows_once_as_a_persons():
    rows = export_link_rows(edge_cases.make_curated_zoo())
    assert (rows["sheep", "pet"]["basis"], rows["sheep", "mammal"]["basis"]) == ("person", "text")
    assert (
        "A person rejected the link from whale to fish." in rows["cetacean", "mammal"]["decisions"]
    )
    notes = " ".join(row["decisions"] for row in rows.values())
    assert "A person rejected the term eagle." in notes
    assert notes.count("A person") == 6


def test_odd_labels_survive_and_a_local_url_does_not():
    rows = export_link_rows(
        edge_cases.make_flat_taxonomy(edge_cases.LABELS, urls=["file:///home/someone/a.txt"])
    )
    assert {unescape_formula(term) for term, _ in rows} == set(edge_cases.LABELS)
    assert rows["'=SUM(A1)", "language"]["source"] == "my notes/0.txt#1"
