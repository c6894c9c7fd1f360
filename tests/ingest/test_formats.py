"""Every format gives the same prose, however it is compressed, and large files split."""

import bz2
import gzip
import io
import lzma
import pickle
import random
import subprocess
import sys
import tarfile
from compression import zstd

import pytest

from ontobuild.ingest.chunks import split_into_chunks
from ontobuild.ingest.discovery import discover_files
from ontobuild.model.errors import InputError
from tests.support import documents
from tests.support.documents import (
    PARAGRAPHS,
    TITLE,
    URL,
    WRITERS,
    read_documents,
    read_lines,
    zipped,
)


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_the_same_prose_plain_compressed_or_zipped(name, save, caplog):
    data = WRITERS[name](PARAGRAPHS)
    assert read_lines(save(name, data)) == PARAGRAPHS
    assert read_lines(save(f"{name.upper()}.GZ", gzip.compress(data))) == PARAGRAPHS
    assert read_lines(save("all.zip", zipped({f"in/{name}": data}))) == PARAGRAPHS
    assert not caplog.records


@pytest.mark.parametrize("name", WRITERS)
def test_evidence_carries_the_title_and_the_url(name, save):
    origin = read_documents(save(name, WRITERS[name](PARAGRAPHS)))[0].origin
    assert origin.document.partition("#")[0] == name
    assert origin.title == ("" if name == "notes.txt" else TITLE)
    if name.startswith("enwiki"):
        assert origin.url == "https://en.wikipedia.org/wiki/Field_notes"
    elif name.endswith(("jsonl", "json", "sv", "xlsx", "parquet", "warc", "wet")):
        assert origin.url == URL


@pytest.mark.parametrize(
    "writer", ["text", "html", "json_lines", "pdf", "warc", "wiki_dump", "parquet", "docx", "epub"]
)
def test_a_file_without_a_suffix_is_known_by_its_content(writer, save):
    assert (
        read_lines(save("download", getattr(documents, f"build_{writer}")(PARAGRAPHS)))
        == PARAGRAPHS
    )


@pytest.mark.parametrize("suffix", ["gz", "bz2", "xz", "zst"])
def test_compressed_streams_may_be_joined_end_to_end(suffix, tmp_path):
    path = tmp_path / f"notes.jsonl.{suffix}"
    codec = {"gz": gzip, "bz2": bz2, "xz": lzma, "zst": zstd}[suffix]
    path.write_bytes(b"".join(codec.compress(documents.build_json_lines([p])) for p in PARAGRAPHS))
    assert read_lines(path) == PARAGRAPHS


@pytest.mark.parametrize(
    "name", ["notes.txt", "notes.md", "notes.html", "notes.jsonl", "notes.csv"]
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_encodings_line_ends_and_typography_change_nothing(name, encoding, line_end, save):
    typeset = [p.replace("'", "’").replace("snow l", "snow\xa0l") for p in PARAGRAPHS]
    text = WRITERS[name](typeset).decode().replace("\r\n", "\n").replace("\n", line_end)
    assert read_lines(save(name, text.encode(encoding))) == PARAGRAPHS


@pytest.mark.parametrize("text", ["A naïve guess.", "It costs £5.", "Pâté is a food."])
def test_short_undeclared_text_is_windows_1252(text, save):
    assert read_lines(save("a.txt", text.encode("cp1252"))) == [text]


def test_a_declared_charset_is_honoured(save):
    text = "Cities such as Łódź grew."
    body = f"<p>{text}</p>".encode("iso-8859-2")
    assert read_lines(save("a.html", b'<meta charset="iso-8859-2">' + body)) == [text]
    quotation = f"<meta charset=latin1> is a tag. {text}"
    assert read_lines(save("a.txt", quotation)) == [quotation]
    archive = documents.build_web_archive("resource", "text/html; charset=iso-8859-2", [body])
    assert read_lines(save("a.warc", archive)) == [text]


def test_archives_nest_and_their_bad_members_are_reported(save, caplog):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        data = documents.build_pdf(PARAGRAPHS)
        entry = tarfile.TarInfo("/../b.pdf")
        entry.size = len(data)
        archive.addfile(entry, io.BytesIO(data))
    members = {
        "a.pdf": b"%PDF-1.4 truncated",
        "inner.tar.xz": lzma.compress(buffer.getvalue()),
        "photo.jpg": b"\0",
        "__MACOSX/._a.txt": b"\0",
    }
    (document,) = read_documents(save("all.zip", zipped(members)))
    assert document.origin.document == "all.zip/inner.tar.xz/b.pdf"
    assert [message.partition(" (")[0] for message in caplog.messages] == [
        "all.zip/a.pdf: it is damaged or truncated",
        "all.zip: skipped 1 file of unsupported type: 1 .jpg.",
    ]


@pytest.fixture(scope="module")
def long_paragraphs():
    words = PARAGRAPHS[0].replace(".", "").lower().split()
    choose = random.Random(0).choices
    return [f"Note {number} says {' '.join(choose(words, k=200))} end." for number in range(2200)]


@pytest.mark.parametrize(
    "name", [name for name in WRITERS if not name.endswith(("html", "docx", "pdf", "tsv"))]
)
def test_a_large_file_splits_into_chunks_that_lose_nothing(name, long_paragraphs, save):
    path = save(name, WRITERS[name](long_paragraphs))
    (file,) = discover_files([str(path)])
    pickles = [pickle.dumps(chunk) for chunk in split_into_chunks(file)]
    found = [
        document for pickled in pickles for document in pickle.loads(pickled).parse_documents()
    ]
    assert len(pickles) > 1
    assert max(map(len, pickles)) < 4 << 20
    assert "\n".join(document.text for document in found).split("\n") == long_paragraphs


def test_the_sizes_of_chunks_add_up_to_the_stored_file(long_paragraphs, save):
    (file,) = discover_files(
        [str(save("a.jsonl.gz", gzip.compress(documents.build_json_lines(long_paragraphs), 1)))]
    )
    assert sum(chunk.size for chunk in split_into_chunks(file)) == file.size


@pytest.mark.parametrize("name", ["a.txt", "a.jsonl", "a.csv", "a.warc", "a.xml"])
def test_a_download_that_is_truncated_is_read_up_to_that_point(name, long_paragraphs, save, caplog):
    writer = WRITERS.get(name.replace("a.", "notes."), documents.build_wiki_dump)
    data = bz2.compress(writer(long_paragraphs[:600]), 1)
    found = read_lines(save(f"{name}.bz2", data[: len(data) * 3 // 4]))
    assert found[:100] == long_paragraphs[:100]
    assert "truncated" in caplog.text


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", b"", "the file is empty"),
        ("a.pdf", b" \n", "the file is empty"),
        ("a.txt", random.Random(0).randbytes(5000), "binary file"),
        ("a.csv", b"SQLite format 3\0" + bytes(500), "binary file"),
        ("a.txt", bytes(5000), "binary file"),
        ("a.docx", b"Plain words.", "damaged"),
        ("a.doc", b"\xd0\xcf\x11\xe0", "Save it as DOCX"),
        ("a.xml", b"<rss/>", "MediaWiki"),
        ("a.html", b"<script>let cats = 1</script>", "no prose"),
        ("a.json", b'[{"text": "a"', "not valid JSON"),
        ("a.jsonl", b"words\n", "line 1 is not a JSON record"),
        ("a.zip", zipped({"a.png": b"\0"}), "contains no text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_an_error_alone_and_a_warning_among_good_ones(
    name, content, cause, save, caplog
):
    bad = save(name, content)
    with pytest.raises(InputError, match=f"^{name}: .*{cause}"):
        read_documents(bad)
    assert read_lines(bad, save("good.txt", "Cats are pets.")) == ["Cats are pets."]
    assert len(caplog.messages) == 1
    assert cause in caplog.text


@pytest.mark.parametrize(
    "text",
    [
        "Tiere wie Löwen und Tiger leben in Afrika und in Asien, wo sie am Tag im Schatten ruhen.",
        "Los animales como el león y el tigre viven en África y en Asia, a la sombra de un árbol.",
        "狮子和老虎等动物生活在非洲和亚洲，白天在树荫下休息。" * 6,
    ],
)
def test_text_in_another_language_is_named(text, save, caplog):
    read_documents(save("a.txt", text))
    assert "a.txt: the text does not look like English" in caplog.text


def test_a_missing_extra_names_its_install_command(save, monkeypatch):
    path = save("a.parquet", documents.build_parquet(PARAGRAPHS))
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    with pytest.raises(InputError, match="pip install pyarrow"):
        read_documents(path)


def test_plain_files_load_no_heavy_library(save):
    paths = (str(save("a.txt", "Cats purr.")), str(save("a.jsonl", '{"text": "Cats purr."}')))
    program = (
        "import sys; from ontobuild.ingest.chunks import Corpus, read_corpus;"
        f"list(read_corpus(Corpus({paths}))); print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True).stdout
    assert not {b"pypdfium2", b"selectolax", b"fsspec", b"requests", b"numpy"} & set(loaded.split())
