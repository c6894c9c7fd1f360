"""Decide whether an export may replace an existing file.

Each export leaves a checksum in the cache directory, which detects any later edit. A file without
one (from release 0.1.0, another machine or a cleared cache) is recognised by its content: it must
have an export's structure, byte for byte in the layout that the writers here produce.
"""

import base64
import csv
import hashlib
import io
import os
import re
from collections.abc import Buffer, Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import IO, cast

from pyoxigraph import Quad, RdfFormat, parse, serialize

from ontobuild.filesystem import expand_path, get_cache_directory
from ontobuild.interchange.rdf.vocabulary import ALL_PROPERTIES, expand_name
from ontobuild.interchange.tables.csv_writer import check_not_database, unescape_formula, write_csv
from ontobuild.interchange.tables.link_table import HEADER, REQUIRED_COLUMNS
from ontobuild.model.errors import InputError
from ontobuild.model.taxonomy import Role

_SYNTAX_BY_SIGNATURE = {
    b"@prefix ": RdfFormat.TURTLE,
    b"<?xml ": RdfFormat.RDF_XML,
    b"<": RdfFormat.N_TRIPLES,
    b"[": RdfFormat.JSON_LD,
    b"{": RdfFormat.JSON_LD,
}
_PAGE = re.compile(
    rb"<!doctype html>\n(?>.*?style-src 'sha256-([^']+)'; script-src 'sha256-([^']+)')"
    rb'(?>.*?<style>(.*?)</style>)(?>.*?<script type="application/json" id="outline-data">)'
    rb'(?>.*?<script type="module">)(.*)</script>\n</body>\n</html>\n',
    re.DOTALL,
)


def check_replaceable(path: str | os.PathLike[str], *, overwrite: bool) -> None:
    """Check that writing `path` destroys nothing but an empty file or an unedited export.

    Raises:
        InputError: `path` is read-only or holds other content, and `overwrite` is false.
        ProjectError: `path` is a project file, whatever `overwrite` is.
    """
    check_not_database(path)
    target = expand_path(path)
    if not overwrite and os.path.isfile(target) and (reason := _find_objection(target)):  # noqa: PTH113
        raise InputError(
            f"{path} {reason}. Choose another name, or pass `overwrite=True` to replace it."
        )


def record_export(path: str | os.PathLike[str]) -> None:
    """Record the path and checksum of a new export, if the cache directory is writable."""
    target = expand_path(path)
    with suppress(OSError):
        if target.is_file():
            path_marker = _get_path_marker(target)
            path_marker.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            _get_content_marker(_compute_checksum(target)).touch()
            path_marker.touch()


def _find_objection(path: Path) -> str | None:
    try:
        status = path.stat()
        if not (status.st_mode & 0o222 and os.access(path, os.W_OK)):  # root passes `access`
            return "is read-only"
        if not status.st_size:
            return None
        checksum = _compute_checksum(path)
        if os.access(_get_content_marker(checksum), os.F_OK):
            return None
        if os.access(_get_path_marker(path), os.F_OK):
            return "has changed since it was exported"
        return None if _is_export(path, checksum) else "exists and is not an unedited export"
    except OSError as error:
        return f"exists and cannot be read ({error.strerror})"


def _compute_checksum(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _get_content_marker(checksum: str) -> Path:
    return get_cache_directory() / "exports" / f"content-{checksum}"


def _get_path_marker(path: Path) -> Path:
    digest = hashlib.sha256(bytes(path.resolve())).hexdigest()
    return get_cache_directory() / "exports" / f"path-{digest}"


class _ChecksumWriter(io.RawIOBase):
    """A binary stream that keeps only the SHA-256 of its content."""

    def __init__(self) -> None:
        self.checksum = hashlib.sha256()

    def writable(self) -> bool:
        return True

    def write(self, data: Buffer) -> int:
        self.checksum.update(data)
        return memoryview(data).nbytes


def _is_export(path: Path, checksum: str) -> bool:
    with path.open("rb") as stream:
        head = stream.read(256)
    if head.startswith(b"<!doctype html>\n"):
        return _is_explorer_page(path.read_bytes())
    syntaxes = (syntax for start, syntax in _SYNTAX_BY_SIGNATURE.items() if head.startswith(start))
    output = _ChecksumWriter()
    try:
        if head.startswith(",".join(REQUIRED_COLUMNS).encode()):
            _rewrite_link_table(path, output)
        elif syntax := next(syntaxes, None):
            _rewrite_rdf(path, syntax, output)
    except SyntaxError, ValueError, csv.Error:
        return False
    return output.checksum.hexdigest() == checksum


def _is_explorer_page(content: bytes) -> bool:
    """Return whether the page has embedded data, and the style and script that its policy names."""
    page = _PAGE.fullmatch(content)
    return page is not None and page.groups()[:2] == tuple(
        base64.b64encode(hashlib.sha256(source).digest()) for source in page.groups()[2:]
    )


def _rewrite_link_table(path: Path, output: _ChecksumWriter) -> None:
    def validate_row(row: list[str]) -> list[str]:
        cells = dict(zip(header, row, strict=True))
        if not (
            0 <= float(cells["confidence"]) <= 1
            and cells["weight"].isdigit()
            and cells["basis"] in ("text", "inference", "import", "person")
            and cells["role"] in Role
        ):
            raise ValueError(f"not an exported row: {row}")
        return row

    with (
        path.open(encoding="utf-8", newline="") as source,
        io.TextIOWrapper(io.BufferedWriter(output), encoding="utf-8", newline="") as stream,
    ):
        rows = (list(map(unescape_formula, row)) for row in csv.reader(source))
        if (header := tuple(next(rows))) not in (REQUIRED_COLUMNS, HEADER):
            raise ValueError(f"not an exported header: {header}")
        write_csv(stream, header, map(validate_row, rows))


def _rewrite_rdf(path: Path, syntax: RdfFormat, output: _ChecksumWriter) -> None:
    predicates: set[str] = set()

    def record_predicates(triples: Iterator[Quad]) -> Iterator[Quad]:
        for triple in triples:
            predicates.add(triple.predicate.value)
            yield triple

    parser = parse(path=path, format=syntax)
    header = list(islice(parser, 1))
    if not header or header[0].object != expand_name("owl:Ontology"):
        raise ValueError("no ontology header")
    triples = record_predicates(chain(header, parser))
    serialize(triples, cast("IO[bytes]", output), syntax, prefixes=parser.prefixes)
    if not {expand_name("ob:role").value} <= predicates <= ALL_PROPERTIES:
        raise ValueError("not the properties of an export")
