"""Directories, globs, URLs and other file systems."""

import base64
import gzip
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import fsspec
import pytest

from ontobuild.filesystem import get_cache_directory
from ontobuild.ingest.discovery import discover_files
from ontobuild.model.errors import InputError
from tests.support import documents
from tests.support.documents import PARAGRAPHS, read_documents, read_lines


def list_names(*paths):
    return [file.name for file in discover_files(list(map(str, paths)))]


def test_a_walk_skips_what_is_hidden_or_no_document_and_survives_links(save, tmp_path, caplog):
    for name in ("b.TXT", "in/a.md", "in/wiki_00", ".git/a.txt", "~$a.docx", "a.png", "zoo.db"):
        save(name, "Cats purr.")
    (tmp_path / "in/loop").symlink_to(tmp_path)
    (tmp_path / "again").symlink_to(tmp_path / "in")
    (tmp_path / "self.txt").symlink_to("self.txt")
    os.mkfifo(tmp_path / "pipe.txt")
    expected = ["b.TXT", "in/a.md", "in/wiki_00"]
    assert list_names(tmp_path) == expected
    assert [message.partition(":")[0] for message in caplog.messages[:2]] == [
        "pipe.txt",
        "self.txt",
    ]
    assert list_names(tmp_path / "**") == expected
    summary = "skipped 2 files of unsupported type: 1 .db, 1 .png."
    assert caplog.messages[2].endswith(summary)
    assert caplog.messages[-1].endswith(summary)


def test_globs_and_repeats(save, tmp_path):
    for name in ("a/x.txt", "a/y.log", "b/x.txt", "[c].txt"):
        save(name, "Cats purr.")
    assert list_names(tmp_path / "*/*.txt") == ["a/x.txt", "b/x.txt"]
    assert list_names(tmp_path / "a/*.log", tmp_path / "[c].txt") == ["y.log", "[c].txt"]
    assert list_names(tmp_path / "a", tmp_path / "a/x.txt") == ["x.txt"]
    assert list_names(tmp_path / "a", tmp_path / "b") == ["a/x.txt", "b/x.txt"]


@pytest.mark.parametrize(
    ("path", "cause"),
    [("nowhere", "no such file"), ("*.pdf", "no file matches"), ("pictures", "contains no text")],
)
def test_a_path_that_yields_nothing_is_an_error_even_among_good_ones(path, cause, save, tmp_path):
    save("pictures/a.png", b"\0")
    with pytest.raises(InputError, match=cause):
        list_names(tmp_path / path)
    with pytest.raises(InputError, match=cause):
        list_names(save("a.txt", "Cats purr."), tmp_path / path)


def test_the_stamp_follows_the_content(save):
    path = save("a.txt", "Cats purr.")
    before = discover_files([str(path)])
    assert discover_files([str(path)]) == before
    save("a.txt", "Dogs bark loudly.")
    assert discover_files([str(path)])[0].version != before[0].version


def test_any_fsspec_file_system(save):
    memory = fsspec.filesystem("memory")
    memory.pipe(
        {"/zoo/in/a.pdf": documents.build_pdf(PARAGRAPHS), "/zoo/.b.txt": b"x", "/zoo/c.png": b"x"}
    )
    try:
        for url in ("memory://zoo", "memory://zoo/", "memory://zoo/*/*.pdf"):
            assert list_names(url) == ["in/a.pdf"]
            assert read_lines(url) == PARAGRAPHS
        assert list_names("memory://zoo/in/a.pdf") == ["a.pdf"]
    finally:
        memory.rm("/zoo", recursive=True)
    archive = save("a.zip", documents.zipped({"in/a.txt": "Cats purr.", "b.txt": "Dogs bark."}))
    assert read_lines(f"zip://in::file://{archive}") == ["Cats purr."]
    assert read_lines(f"zip://::file://{archive}") == ["Dogs bark.", "Cats purr."]
    assert list_names(archive.as_uri()) == ["a.zip"]
    with pytest.raises(InputError, match="unheard://zoo: "):
        list_names("unheard://ann:hunter2@zoo")


PAPER = documents.build_pdf(PARAGRAPHS)


class SiteHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        path = self.path.partition("?")[0].partition(";")[0]
        body = PAPER if path == "/paper" else documents.build_html(PARAGRAPHS)
        allowed = (
            self.headers["Authorization"] == f"Basic {base64.b64encode(b'ann:hunter2').decode()}"
        )
        self.send_response(401 if not allowed else 404 if path == "/gone" else 200)
        body = gzip.compress(body)
        self.send_header("Content-Encoding", "gzip")
        self.send_header("Content-Length", str(len(body)))
        if path == "/paper":
            self.send_header("ETag", '"1"')
        self.end_headers()
        self.wfile.write(body[:50] if path == "/truncated" else body)

    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def host():
    with ThreadingHTTPServer(("127.0.0.1", 0), SiteHandler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize("path", ["paper", "wiki/Node.js", "README.md"])
def test_urls_are_read_and_their_credentials_go_no_further(host, path):
    url = f"http://ann:hunter2@{host}/{path}?page=2&ticket=hunter2"
    (document,) = read_documents(url)
    assert document.text.split("\n") == PARAGRAPHS
    assert document.origin.url == f"http://{host}/{path}"
    (file,) = discover_files([url])
    assert "hunter2" not in repr((document, file, file.uri, file.name, file.version))


def test_urls_that_differ_only_in_parameters_stay_distinct(host):
    urls = (f"http://ann:hunter2@{host}/page{parameters}" for parameters in ("?a=1", "?a=2", ";b"))
    assert len(set(list_names(*urls))) == 3


def test_a_page_without_a_version_is_always_read_again(host):
    paper, page = (f"http://ann:hunter2@{host}/{path}" for path in ("paper", "page"))
    assert discover_files([paper]) == discover_files([paper])
    assert discover_files([page]) != discover_files([page])


@pytest.mark.parametrize(("path", "cause"), [("gone", "responded 404"), ("truncated", "try again")])
def test_failed_downloads(host, path, cause):
    with pytest.raises(InputError, match=cause) as raised:
        read_documents(f"http://ann:hunter2@{host}/{path}?key=hunter2")
    assert "hunter2" not in str(raised.value)


def test_credentials_reach_neither_the_index_nor_the_output(host, run):
    url = f"http://ann:hunter2@{host}/paper;jsessionid=hunter2?hmac=hunter2&pw=hunter2"
    output = run("index", url).output + run("extract", url).output
    assert "snow leopard" in output
    assert "hunter2" not in output
    stored = [path for path in get_cache_directory().rglob("*") if path.is_file()]
    assert stored
    assert not any(b"hunter2" in path.read_bytes() for path in stored)
