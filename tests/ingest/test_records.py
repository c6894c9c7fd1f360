"""Finding the text in tables and JSON."""

import json

import pytest

from ontobuild.ingest.small_files import read_records, read_sheets
from ontobuild.model.errors import InputError
from tests.support.documents import build_workbook_sheets, read_documents, read_lines

CATS = "Cats, such as lions, are animals."
OAKS = "Oaks are a kind of tree."


@pytest.mark.parametrize(
    "table",
    [
        f'id,Text\n1,"{CATS}"\n2,{OAKS}\n',
        f"id;notes;price\n1;{CATS};1,5\n;;\n\n2;{OAKS};2,5\n",
        f"sep=|\nid|body\n1|{CATS}\n2|{OAKS}",
        f'Notes from the field in the spring of this year\n\nid,notes\n1,"{CATS}"\n2,{OAKS}\n',
        f'Field notes,,\n,,\n,title,text\n0,The cats of the plains,"{CATS}"\n1,Oaks,{OAKS}\n',
        f"text\n{CATS}\n{OAKS}\n",
        f'text\n"{CATS}"\n{OAKS}\n',
        f"id,text\n1,{CATS}\n2,{OAKS}\n",
        f"1\t{CATS}\n2\t{OAKS}\n",
        f"{CATS}\n{OAKS}\n",
        f'text\n"\x1b[32mCats\x1b[0m, such as <b>lions</b>,&nbsp;are animals.<br>"\n{OAKS}',
        f'id,text\n1,"<p>{CATS}</p><script>x</script>"\n2,Oaks are a **kind** of tree.\n',
        'id,text\n1,"Cats, such as\nlions, are animals."\n2,' + OAKS,
    ],
)
def test_the_text_column_is_found(table, save):
    assert read_lines(save("a.csv", table)) == [CATS, OAKS]


@pytest.mark.parametrize(
    "content",
    [
        f'{{"Content": "{CATS}"}}\n\n{{"Content": null}}\n{{"Content": "{OAKS}", "x": NaN}}',
        f'{{"n": 1, "story": {{"words": "{CATS}"}}}}\n{{"n": 2, "story": {{"words": "{OAKS}"}}}}',
        json.dumps({"text": [CATS, OAKS]}, indent=1),
        json.dumps([CATS, OAKS]),
        json.dumps({"count": 2, "data": [{"text": CATS}, {"text": OAKS}]}, indent=2),
    ],
)
def test_the_text_field_is_found(content, save, caplog):
    assert read_lines(save("a.json", content)) == [CATS, OAKS]
    assert not caplog.records


def test_an_ambiguous_text_column_is_an_error(save):
    path = save("a.csv", f"Asked;Answered\n{CATS};{OAKS}\n")
    with pytest.raises(InputError, match=r"ambiguous.*`text_field` to one of: Asked, Answered"):
        read_documents(path)
    with pytest.raises(InputError, match=r"no field 'reply'.*Asked, Answered"):
        read_documents(path, text_field="reply")
    assert read_lines(path, text_field="answered") == [OAKS]


def test_an_export_beside_the_corpus_is_not_taken_as_evidence(save):
    with pytest.raises(InputError, match="table of links"):
        read_documents(save("zoo.csv", f"term,parent,sentence\noak,tree,{OAKS}\n"))


def test_broken_lines_are_reported_by_number_and_the_rest_are_used(save, caplog):
    good = json.dumps({"text": OAKS, "padding": "x" * 1000}) + "\n"
    path = save(
        "a.jsonl", good * 3000 + '{"text": "truncated\n{"other": 1}\n' + good + "[[[[" * 9999
    )
    found = read_documents(path)
    assert (len(found), found[-1].origin.document) == (3001, "a.jsonl#3003")
    assert caplog.messages == [
        "a.jsonl: skipped 2 lines, first line 3001: not a JSON record.",
        "a.jsonl: skipped line 3002: no 'text' field.",
    ]


def test_skipped_lines_are_counted_by_cause_across_chunks(save, caplog):
    other = json.dumps({"body": "x" * 1000}) + "\n"
    read_documents(save("a.jsonl", json.dumps({"text": OAKS}) + "\n" + (other + "{\n") * 5000))
    assert caplog.messages == [
        "a.jsonl: skipped 5,000 lines, first line 2: no 'text' field.",
        "a.jsonl: skipped 5,000 lines, first line 3: not a JSON record.",
    ]


def test_problems_beyond_those_listed_are_counted_by_cause(save, tmp_path, caplog):
    for number in range(30):
        save(f"{number}.txt", "")
        save(f"z{number}.jsonl", json.dumps({"text": OAKS}) + "\n{\n{\n")
    read_documents(tmp_path)
    assert caplog.messages[20:] == [
        "60 more lines: not a JSON record.",
        "10 more files: the file is empty.",
    ]


def build_rows(changes):
    texts = [changes.get(number, f"Owls hunt in wood {number}.") for number in range(1, 31)]
    return texts, "id,text\n" + "".join(f"{n},{text}\n" for n, text in enumerate(texts, 1))


@pytest.mark.parametrize("changes", [{5: '"Big zoo.', 25: 'A 5" owl.'}, {5: '"Big zoo.'}])
def test_stray_quotes_are_read_as_text(changes, save, caplog):
    texts, table = build_rows(changes)
    path = save("a.csv", table)
    assert read_lines(path) == texts
    assert [record["text"] for record in read_records(path, ["text"])] == texts
    assert not caplog.records


def test_stray_quotes_that_make_valid_csv_are_refused(save, caplog):
    path = save("a.csv", build_rows({5: '"Big zoo.', 25: 'The owl is 5"'})[1])
    with pytest.raises(InputError, match=r"a\.csv: a quote on line 6 merges lines 6 to 26"):
        read_sheets(path)
    assert len(read_documents(path)) == 4
    assert "merges lines 6 to 26" in caplog.text
    with pytest.raises(InputError, match="merges lines 2 to 4"):
        read_sheets(save("terms.csv", 'term\n"oak\nelm\nash"\nyew\n'))


@pytest.mark.parametrize(
    ("record", "expected"),
    [
        ({"id": "faq:1/2"}, "a.jsonl#faq:1/2"),
        *(
            ({"id": location, "title": location}, "a.jsonl#1")
            for location in ("/srv/SECRET/a.txt", "C:\\SECRET\\a", "~/SECRET/a", "s3://SECRET/a")
        ),
        ({"id": "chunk 3 of /SECRET/a"}, "a.jsonl#1"),
        ({"url": "file:///SECRET/a.txt"}, "a.jsonl#1"),
        ({"url": "https://a.org/wiki?curid=7&pw=SECRET"}, "https://a.org/wiki?curid=7"),
        ({"url": "https://me:SEC/RET@a.org/b;jsessionid=SECRET#top"}, "https://a.org/b#top"),
        ({"url": "https://a.org:81/@b#state=SECRET"}, "https://a.org:81/@b"),
        ({"url": "https://a.org/view?unheard_of=SECRET"}, "https://a.org/view#a.jsonl:1"),
    ],
)
def test_an_origin_is_traceable_and_has_no_path_or_parameter(record, expected, save):
    (document,) = read_documents(save("a.jsonl", json.dumps({"text": OAKS, **record})))
    assert document.origin.location == expected
    assert "SEC" not in repr(document.origin)


def test_records_of_a_small_table_come_from_every_sheet(save):
    sheets = [["term"], ["oak"]], [["Read me"]], [["Note", "Term"], ["soft", "fir"]]
    assert read_records(save("a.xlsx", build_workbook_sheets(*sheets)), ["term"]) == [
        {"term": "oak", "note": ""},
        {"term": "fir", "note": "soft"},
    ]


def test_an_unclosed_quote_is_reported_and_earlier_rows_are_used(save, caplog):
    assert read_lines(save("a.csv", f'id,text\n1,{OAKS}\n2,{OAKS}\n3,"Cut\noff\n')) == [OAKS] * 2
    assert "quote on line 4 is never closed" in caplog.text


def test_a_tsv_may_hold_bare_quotes(save):
    assert read_lines(save("a.tsv", f'id\ttext\n1\t"{CATS}\n2\t{OAKS}\n')) == [f'"{CATS}', OAKS]


def test_every_sheet_is_read(save):
    path = save(
        "a.xlsx",
        build_workbook_sheets([["text"], [CATS]], [["Trees"], [], ["id", "text"], [7, OAKS]]),
    )
    assert [(document.origin.document, document.text) for document in read_documents(path)] == [
        ("a.xlsx/Sheet#1", CATS),
        ("a.xlsx/Sheet1#7", OAKS),
    ]
