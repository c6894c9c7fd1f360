"""Input past a limit is refused, under a cap on memory."""

import gzip
import json
import random
import re
import subprocess
import sys

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ontobuild.ingest import limits
from ontobuild.model.errors import InputError
from tests.support import documents
from tests.support.documents import PARAGRAPHS, WRITERS, read_documents, zipped

MEMORY_LIMITED_PROGRAM = """
import resource, sys
from ontobuild.ingest.chunks import Corpus, read_corpus
resource.setrlimit(resource.RLIMIT_DATA, (600 << 20, 600 << 20))
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
print(sum(1 for _ in read_corpus(Corpus((sys.argv[1],)))))
"""
SENTENCES = b"Animals such as lions and tigers roar.\n" * 27_000


def build_nested_zip():
    data = b"Cats purr."
    for name in ("a.txt", "b.zip", "c.zip", "d.zip"):
        data = zipped({name: data})
    return data


BOMBS = {
    "huge.txt.gz": (lambda: gzip.compress(SENTENCES) * 4000, "200 times its size"),
    "huge.zip": (
        lambda: zipped({f"{n}.txt.gz": gzip.compress(SENTENCES) * 40 for n in range(50)}),
        "200 times its size",
    ),
    "line.jsonl": (lambda: json.dumps({"text": "a " * (17 << 20)}), "line is larger .* 32 MB"),
    "line.txt.gz": (lambda: gzip.compress(b"a" * (1 << 20)) * 4000, "line is larger|200 times"),
    "deep.zip": (build_nested_zip, "nested over 3 deep"),
    "deep.html": (lambda: "<div>" * 200_000, "nested over 2,000 deep"),
    "deep.md": (lambda: ">" * 200_000 + " a", "nested over 2,000 deep"),
    "wide.html": (lambda: "<p>a" * 2_000_000, "over 1,000,000 tags"),
    "deep.nxml": (lambda: "<article>" + "<sec>" * 200_000, "nested over 256 deep"),
    "deep.odt": (lambda: documents.build_odt_package("<p>" * 9999), "nested over 256 deep"),
    "long.rst": (lambda: SENTENCES * 3, "larger than the limit of 2 MB"),
    "open.rst": (lambda: "*a " * 100_000, "never closed"),
    "wide.eml": (lambda: "Content-Type: message/rfc822\n\n" * 9999, "over 200 MIME parts"),
    "deep.json": (lambda: "[" * 200_000, "not valid JSON"),
    "open.xml": (lambda: documents.build_wiki_dump(["{{a|[[b|" * 50_000]), "never closed"),
    "huge.docx": (lambda: zipped({"word/document.xml": bytes(70 << 20)}), "200 times its size"),
}


@pytest.mark.parametrize("name", BOMBS)
def test_a_bomb_is_refused_before_any_of_it_is_used(name, save):
    make, cause = BOMBS[name]
    result = subprocess.run(
        [sys.executable, "-c", MEMORY_LIMITED_PROGRAM, save(name, make())],
        capture_output=True,
        text=True,
    )
    assert re.search(f"InputError: {name}.*(?:{cause})", result.stderr), result.stderr


def test_a_distant_cell_is_refused(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["ZZ40000"] = "text"
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(InputError, match="20,000,000 cells"):
        read_documents(tmp_path / "a.xlsx")


def test_a_small_file_may_be_very_compressible(save):
    assert read_documents(save("a.txt.gz", gzip.compress(SENTENCES)))[0].text.count("\n") == 26_999


def test_a_file_that_is_parsed_whole_has_a_size_limit(save, monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENT_BYTES", limits.MB)
    with pytest.raises(InputError, match="larger than the limit of 1 MB"):
        read_documents(save("a.json", documents.build_json_array(PARAGRAPHS * 4000)))


@pytest.fixture(scope="module")
def samples():
    return {name: writer(PARAGRAPHS) for name, writer in WRITERS.items()}


@settings(max_examples=200, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from(sorted(WRITERS)), st.integers(0, 1 << 30))
def test_a_damaged_file_gives_clean_text_or_a_message(save, samples, name, seed):
    generator = random.Random(seed)
    data = bytearray(samples[name])
    for _ in range(3):
        start = generator.randrange(len(data))
        data[start : start + generator.randrange(9)] = generator.randbytes(generator.randrange(9))
    try:
        found = read_documents(save(name, bytes(data)))
    except InputError as error:
        assert name in str(error) or "no prose" in str(error)
    else:
        assert all(character >= " " for d in found for character in d.text.replace("\n", ""))
