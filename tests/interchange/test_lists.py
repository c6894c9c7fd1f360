"""Term lists, pair lists and small tables."""

import csv
import io
import unicodedata

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ontobuild.ingest.small_files import read_records, read_sheets, read_text
from ontobuild.interchange.tables.list_files import read_list_sheets
from ontobuild.interchange.tables.pair_lists import parse_pair_rows, read_pairs
from ontobuild.interchange.tables.term_lists import read_terms
from ontobuild.model.errors import InputError
from tests.support.documents import zipped

TERMS = ["Crème brûlée", "salt, pepper and herbs", "'nduja"]


def read_pair_rows(path):
    return parse_pair_rows(path, read_list_sheets(path))


def make_workbook(**sheets):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    workbook.save(buffer := io.BytesIO())
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "Crème brûlée\n\n  salt, pepper and herbs \n'nduja\nCrème brûlée\n"),
        ("a.txt", "\r\n".join(TERMS).encode("utf-16")),
        ("a.txt", "\r".join(["Terms", *TERMS]).encode("cp1252")),
        ("a.terms", "".join(f"{number}\t{term}\n" for number, term in enumerate(TERMS))),
        ("a.csv", "\n".join(TERMS)),
        ("a.txt", unicodedata.normalize("NFD", "\n".join(TERMS))),
        ("a.csv", "term;count\n" + "".join(f"{term};2\n" for term in TERMS) + "Total;6\n"),
        ("a.csv", 'Crème brûlée\n"salt, pepper and herbs"\n\'nduja'),
        ("a.csv", "My foods\n\nnote;Term\n" + "".join(f"good to eat;{term}\n" for term in TERMS)),
        ("a.csv", "no;dish\n" + "".join(f"F{n};{term}\n" for n, term in enumerate(TERMS))),
        ("a.xlsx", make_workbook(A=[["About"]], B=[["Foods"], [], ["Term"], *zip(TERMS)])),
    ],
    ids=lambda value: str(value)[:12] if isinstance(value, str) else "bytes",
)
def test_terms_keep_their_spelling(name, content, save):
    assert read_terms(save(name, content)) == TERMS


def test_a_term_that_looks_like_a_header_is_kept(save):
    terms = ["letter", "word", "concept", "term", "sentence"]
    assert read_terms(save("a.txt", "\n".join(terms))) == terms


def test_an_ambiguous_column_is_an_error(save):
    path = save("a.csv", "dish,origin\npaella,Spain\nsushi,Japan\n")
    with pytest.raises(InputError, match=r"`column` .* one of: dish, origin"):
        read_terms(path)
    with pytest.raises(InputError, match="no column 'food'"):
        read_terms(path, "food")
    assert read_terms(path, "Dish") == ["paella", "sushi"]


@pytest.mark.parametrize(
    "content",
    [
        "cat,pet\noak,tree\ncat,pet\n",
        "```csv\ncat\u200b,pet\noak,\xa0tree\ncat,pet\n```\n",
        "1\tcat\tpet\n2\toak\ttree\n3\tcat\tpet\n",
        "My pairs\n\nParent;note;Term\npet;x;cat\ntree;y;oak\npet;z;cat\n",
        "word1\tword2\tlabel\ncat\tpet\tTrue\noak\ttree\tTrue\ncat\tpet\tTrue\n",
    ],
)
def test_pairs_are_read_in_every_layout(content, save):
    assert read_pairs(save("a.csv", content)) == [("cat", "pet"), ("oak", "tree"), ("cat", "pet")]


@pytest.mark.parametrize(
    ("reader", "content", "cause"),
    [
        (read_pairs, "a,b,c\nd,e,f\n", "2 columns of text, found 3"),
        (read_pairs, "term,parent\noak,tree\ncat,\n", "'cat' lacks a term or a parent"),
        (read_pairs, "", "no pairs"),
        (read_terms, "\n\n", "no terms"),
        (read_terms, b"\x89PNG\r\n\x1a\n\0\0\0\0", "binary"),
        (read_sheets, b"PK\x03\x04 torn", "damaged"),
        (read_text, None, "no such file"),
    ],
)
def test_bad_lists_name_the_file_and_the_cause(reader, content, cause, save, tmp_path):
    with pytest.raises(InputError, match=f"a.csv: .*{cause}"):
        reader(tmp_path / "a.csv" if content is None else save("a.csv", content))


def test_records_follow_the_header_and_formula_escapes_are_removed(save):
    path = save("a.csv", "Sheet 1\n\nTerm;Facet Label\n'=cat;'-x\n;\n'nduja\n")
    assert read_records(path, ["term"]) == [
        {"term": "=cat", "facet_label": "-x"},
        {"term": "'nduja", "facet_label": ""},
    ]
    with pytest.raises(InputError, match="no row names the columns term, parent"):
        read_records(path, ["term", "parent"])


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.lists(st.text('a,; "\n', max_size=8).map("é{}b".format), min_size=3, max_size=3)),
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_any_table_round_trips(save, rows, separator, encoding):
    rows = [["term", "parent", "note"], *rows]
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator).writerows(rows)
    assert read_sheets(save("a.csv", buffer.getvalue().encode(encoding))) == [rows]


def test_pairs_are_distinguished_from_a_term_list(save):
    assert read_pair_rows(save("a.csv", "cat,pet\npet,\noak,tree\n"))[1] == ("pet", "", None)
    assert read_pair_rows(save("a.csv", "term,note\ncat,purrs\n")) is None
    assert read_pair_rows(save("a.txt", "\n".join(TERMS))) is None
    assert read_pair_rows(save("a.txt", "1\tcat\n2\toak\n")) is None


def test_an_opendocument_spreadsheet_is_read(save):
    namespace = "urn:oasis:names:tc:opendocument:xmlns"
    rows = "".join(
        '<table:table-row><table:table-cell office:value-type="string">'
        f"<text:p>{term}</text:p></table:table-cell></table:table-row>"
        for term in TERMS
    )
    names = " ".join(
        f'xmlns:{name}="{namespace}:{name}:1.0"' for name in ("office", "table", "text")
    )
    members = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest/>",
        "content.xml": f"<office:document-content {names}><office:body><office:spreadsheet>"
        f'<table:table table:name="Foods">{rows}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>",
    }
    assert read_terms(save("a.ods", zipped(members))) == TERMS


NOTES = [["Compiled from the spring survey."], ["Ask the curator before editing this list."]]
FISH, TREES = [["term"], ["pike"], ["carp"]], [["Our trees"], ["Term"], ["oak"], ["elm"]]
PAIRS = [["term", "parent"], ["pike", "fish"]]


def test_every_sheet_of_terms_is_read_and_notes_are_skipped_with_a_warning(save, caplog):
    path = save("a.xlsx", make_workbook(Fish=FISH, Remarks=NOTES, Trees=TREES))
    assert read_terms(path) == ["pike", "carp", "oak", "elm"]
    assert "skipped sheet 'Remarks'" in caplog.text
    assert read_pair_rows(path) is None


@pytest.mark.parametrize("has_header", [True, False])
def test_a_sheet_named_like_notes_is_skipped_even_if_it_looks_like_terms(save, has_header):
    sheets = {"Read me": [["spring survey"], ["draft"]], "Fish": FISH if has_header else FISH[1:]}
    assert read_terms(save("a.xlsx", make_workbook(**sheets))) == ["pike", "carp"]


def test_sheets_without_any_header_are_all_read_with_a_warning(save, caplog):
    path = save("a.xlsx", make_workbook(Fish=FISH[1:], Remarks=NOTES, Trees=TREES[2:]))
    assert read_terms(path) == ["pike", "carp", "oak", "elm"]
    assert "no sheet has a header" in caplog.text


def test_every_sheet_of_pairs_is_read_by_its_own_header(save):
    trees = [["Broader term", "Term"], ["tree", "oak"]]
    path = save("a.xlsx", make_workbook(Remarks=NOTES, Fish=PAIRS, Trees=trees))
    assert read_pairs(path) == [("pike", "fish"), ("oak", "tree")]


@pytest.mark.parametrize(
    ("reader", "first", "second"),
    [
        (read_terms, FISH, [["spring survey"], ["draft"]]),
        (read_pairs, PAIRS, [["oak", "tree"], ["elm", "tree"]]),
        (read_pairs, PAIRS, TREES),
    ],
)
def test_a_sheet_that_may_be_data_or_notes_is_refused(save, reader, first, second):
    with pytest.raises(InputError, match="sheet 'Second' has no header"):
        reader(save("a.xlsx", make_workbook(First=first, Second=second)))


@pytest.mark.parametrize(
    "content",
    [
        "Term,BT\nfish,\npet,\ncarp,fish; pet\n",
        "Term,Parent 1,Parent 2\nfish,,\npet,,\ncarp,fish,pet\n",
        "ID,Label,Parent ID\nZ:1,fish,\nZ:2,pet,\nZ:3,carp,Z:1|Z:2\n",
    ],
)
def test_a_row_may_name_several_parents_by_label_or_identifier(save, content):
    pairs = [row[:2] for row in read_pair_rows(save("a.csv", content))]
    assert pairs == [("fish", ""), ("pet", ""), ("carp", "fish"), ("carp", "pet")]


@pytest.mark.parametrize("name", ["a.obo", "a.txt", "a.csv"])
def test_an_ontology_gives_its_labels_as_terms_and_is_refused_as_pairs(save, name):
    path = save(name, "[Term]\nid: Z:1\nname: heron\n[Term]\nid: Z:2\nis_obsolete: true\n")
    assert read_terms(path) == ["heron"]
    with pytest.raises(InputError, match="looks like OBO"):
        read_pairs(path)


def test_a_table_of_levels_gives_every_level_as_terms(save):
    path = save("a.csv", "Level 1,Level 2\nbird,heron\nbird,owl\n")
    assert read_terms(path) == ["bird", "heron", "owl"]
