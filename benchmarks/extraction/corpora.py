"""Load five corpora of technical text as plain paragraphs.

`ontobuild.ingest` is not used, so that the labels' offsets do not depend on the release measured.
"""

import json
import re
import tarfile
from collections.abc import Iterator
from compression import zstd
from pathlib import Path

import pyromark
from selectolax.lexbor import LexborHTMLParser

CORPORA = ("kubernetes", "medical", "textbooks", "python", "git")
_RECORD_FILES = {"medical": "medquad.jsonl.zst", "textbooks": "openstax.jsonl.zst"}
_MANUAL_DIRECTORIES = {"python": "python3.11/html", "git": "git-doc"}
_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.DOTALL)
_SHORTCODE = re.compile(r'\{\{[<%](?:[^}]*?\b(?:text|term_id)="([^"]*)")?[^}]*\}\}')


def load_documents(
    corpus: str, data_directory: Path, manuals_directory: Path
) -> Iterator[tuple[str, str]]:
    """Yield the name and text of each document of `corpus`, with one paragraph to a line."""
    if corpus in _RECORD_FILES:
        path = data_directory / "corpus" / corpus / _RECORD_FILES[corpus]
        with zstd.open(path, "rt", encoding="utf-8") as lines:
            for record in map(json.loads, lines):
                yield record["id"], record["text"]
    elif corpus in _MANUAL_DIRECTORIES:
        root = manuals_directory / _MANUAL_DIRECTORIES[corpus]
        for path in sorted(root.rglob("*.html")):
            yield path.relative_to(root).as_posix(), _extract_paragraphs(path.read_text("utf-8"))
    else:
        with tarfile.open(data_directory / "corpus" / corpus / "docs.tar.zst", "r|zst") as archive:
            for member in archive:
                if member.name.endswith(".md") and (file := archive.extractfile(member)):
                    markdown = _SHORTCODE.sub(r"\1", _FRONT_MATTER.sub("", file.read().decode()))
                    yield member.name, _extract_paragraphs(pyromark.html(markdown))


def _extract_paragraphs(html: str) -> str:
    return "\n".join(" ".join(node.text().split()) for node in LexborHTMLParser(html).css("p"))
