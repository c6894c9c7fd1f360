"""`ontobuild extract`."""

import csv
import io
import json
import subprocess
import sys


def parse_rows(result):
    return list(csv.reader(io.StringIO(result.stdout)))


def test_each_term_gets_a_row(run, tmp_path):
    sentence = "Pastries such as éclairs, tarts and buns sell well."
    (tmp_path / "notes.txt").write_text(f"It opens at six. {sentence}\n", encoding="utf-8")
    assert parse_rows(run("extract", tmp_path / "notes.txt")) == [
        ["term", "parent", "pattern", "sentence", "source"],
        *([term, "pastry", "such as", sentence, "notes.txt"] for term in ("éclair", "tart", "bun")),
    ]


def test_a_record_is_cited_by_its_url_and_a_formula_stays_text(run, tmp_path):
    record = {"url": "https://example.org/a", "text": "=1+1 puzzles animals such as crows."}
    (tmp_path / "pages.jsonl").write_text(json.dumps(record))
    assert parse_rows(run("extract", tmp_path))[1][3:] == ["'" + record["text"], record["url"]]


def test_text_without_a_statement_gives_a_header_and_a_notice(run, tmp_path, caplog):
    (tmp_path / "notes.txt").write_text("It rained all day, and the road was closed.")
    assert len(parse_rows(run("extract", tmp_path))) == 1
    assert "no statement" in caplog.text


def test_a_missing_file_is_refused_before_any_output(run, tmp_path):
    result = run("extract", tmp_path / "absent.txt", status=2)
    assert "absent.txt" in result.stderr
    assert result.stdout == ""


def test_extraction_imports_no_heavy_library():
    code = (
        "import sys; from ontobuild.extraction import extractor, inflection;"
        "inflection.pluralize_label('ox');"
        "print(sorted({'lemminflect', 'numpy', 'spacy'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
