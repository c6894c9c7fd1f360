"""Selecting a file's reader by its signature, suffix and first characters."""

import re
from collections import Counter

from ontobuild.model.errors import InputError

_SUFFIXES = {
    "text": "txt text",
    "restructured_text": "rst rest",
    "asciidoc": "adoc asciidoc",
    "notebook": "ipynb",
    "mail": "eml mbox",
    "markdown": "md markdown mdx qmd rmd",
    "html": "html htm xhtml",
    "json_records": "jsonl ndjson json",
    "delimited": "csv tsv",
    "workbook": "xlsx xlsm xls ods",
    "parquet": "parquet pq",
    "pdf": "pdf",
    "docx": "docx",
    "pptx": "pptx",
    "odt": "odt",
    "epub": "epub",
    "warc": "warc wet",
    "xml": "xml nxml",
    "zip": "zip",
    "tar": "tar tgz",
}
_FORMAT_BY_SUFFIX = {
    suffix: format_name
    for format_name, suffixes in _SUFFIXES.items()
    for suffix in suffixes.split()
}
_COMPRESSION_SUFFIX = re.compile(r"\.(?:gz|bz2|xz|zstd?)$")
_SIGNATURES = {b"%PDF-": "pdf", b"WARC/": "warc", b"PAR1": "parquet"}
_OFFICE_OPEN_XML = rb"(?s).{30}(?:\[Content_Types|_rels/|docProps/|%b/).*?(?<!/)%b/"
_PACKAGE_SIGNATURES = {
    "odt": re.compile(rb"(?s).{30}mimetype.{0,40}application/vnd\.oasis\.opendocument\.text"),
    "epub": re.compile(rb"(?s).{30}mimetype.*META-INF/container"),
    "docx": re.compile(_OFFICE_OPEN_XML % (b"word", b"word")),
    "pptx": re.compile(_OFFICE_OPEN_XML % (b"ppt", b"ppt")),
    "workbook": re.compile(_OFFICE_OPEN_XML % (b"xl", b"xl")),
}
_XML_ROOT = re.compile(
    r"(?s)(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*+(?:\[.*?\]\s*)?>)*+<(?P<name>[\w-]+)"
)
_FORMAT_BY_XML_ROOT = {
    "mediawiki": "mediawiki",
    **dict.fromkeys(
        (
            "article",
            "articles",
            "book-part-wrapper",
            "pmc-articleset",
            "OAI-PMH",
            "PubmedArticle",
            "PubmedArticleSet",
            "PubmedBookArticleSet",
        ),
        "articles",
    ),
}
_TEXT_SIGNATURES = {
    "html": re.compile(r"(?is)\s*(?:<[?!][^>]*>\s*)*<(?:!doctype html|html|head|body|div|p|h1)\b"),
    "notebook": re.compile(r'\s*\{\s*"cells": ?\['),
    "json_records": re.compile(r'\s*(?:\[\s*)?\{\s*"'),
    "mail": re.compile(
        r"(?i)(?:From \S+ .*\n)?(?:[\w-]+:.*\n(?:[ \t].*\n)*+)*?"
        r"(?:Message-ID|MIME-Version|Received):"
    ),
}
_UNSUPPORTED_DOCUMENT_SUFFIXES = frozenset(
    {"doc", "rtf", "ppt", "odp", "msg", "pages", "mobi", "7z", "rar"}
)


def suffix(name: str) -> str:
    """Return the suffix before any compression suffix, in lower case.

    >>> suffix("a/Notes.TXT.gz"), suffix("enwiki.xml-p1p41242.bz2"), suffix("wiki_00")
    ('txt', 'xml', '')
    """
    _, dot, last = _COMPRESSION_SUFFIX.sub("", name.rpartition("/")[2].lower()).rpartition(".")
    return last.partition("-")[0] if dot else ""


def accept_file(name: str, skipped_suffixes: Counter[str]) -> bool:
    """Return whether to open a file of a directory or archive; count it by suffix if not."""
    file_suffix = suffix(name)
    if (
        file_suffix
        and file_suffix not in _FORMAT_BY_SUFFIX
        and file_suffix not in _UNSUPPORTED_DOCUMENT_SUFFIXES
    ):
        skipped_suffixes[file_suffix] += 1
        return False
    return True


def is_hidden(name: str) -> bool:
    """Return whether a file or directory is hidden, temporary or a tool's cache."""
    return name.startswith((".", "~$")) or name in ("__MACOSX", "__pycache__", "node_modules")


def detect_format(name: str, head: bytes, head_text: str) -> str:
    """Return the reader's name, by the file's signature, else its suffix, else its first text."""
    file_suffix = suffix(name)
    if file_suffix in _UNSUPPORTED_DOCUMENT_SUFFIXES:
        raise InputError(f".{file_suffix} files are not read. Save it as DOCX, PDF, text or zip.")
    # Sphinx publishes its sources as NAME.rst.txt.
    if file_suffix == "txt" and (inner := suffix(name.lower().rpartition(".txt")[0])) in (
        "rst",
        "md",
    ):
        file_suffix = inner
    format_name = _FORMAT_BY_SUFFIX.get(file_suffix)
    for signature, signed_format in _SIGNATURES.items():
        if head.startswith(signature):
            return signed_format
    if head.startswith(b"PK\x03\x04") and format_name not in _PACKAGE_SIGNATURES:
        matches = (name for name, pattern in _PACKAGE_SIGNATURES.items() if pattern.match(head))
        return next(matches, "zip")
    if head[257:263] in (b"ustar\0", b"ustar "):
        return "tar"
    if head_text.lstrip()[:14].lower() == "<!doctype html":  # As a site serves for /README.md.
        return "html"
    if format_name and format_name != "xml":
        return format_name
    root = _XML_ROOT.match(head_text)
    if (
        root
        and root["name"] in _FORMAT_BY_XML_ROOT
        and (format_name or root["name"] != "article" or "<front" in head_text)
    ):
        return _FORMAT_BY_XML_ROOT[root["name"]]
    matches = (name for name, pattern in _TEXT_SIGNATURES.items() if pattern.match(head_text))
    if (sniffed_format := next(matches, None)) or not format_name:
        return sniffed_format or "text"
    raise InputError("XML is read only as JATS, PubMed or a MediaWiki dump. Convert it to text.")
