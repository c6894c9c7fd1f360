"""The one entry point for reading an ontology, in whichever syntax."""

from collections.abc import Iterable
from compression import zstd
from itertools import batched
from os import PathLike
from pathlib import Path

from pyoxigraph import Quad, RdfFormat, Triple, serialize

from ontobuild.ingest.format_detection import suffix
from ontobuild.interchange.readers import obo_graphs
from ontobuild.interchange.readers.compressed_text import decompress_text, read_compressed_text
from ontobuild.interchange.readers.namespaces import OBO, OBO_IN_OWL, OWL
from ontobuild.interchange.readers.obo_terms import OboDocument
from ontobuild.interchange.readers.rdf_concepts import (
    TripleIndex,
    extract_concepts,
    extract_metadata,
)
from ontobuild.interchange.readers.rdf_syntaxes import RDF_FORMATS, RdfDocument
from ontobuild.interchange.readers.source_records import SourceOntology
from ontobuild.interchange.readers.syntax_detection import detect_ontology_syntax
from ontobuild.model.blocks import iterate_blocks
from ontobuild.model.errors import InputError
from ontobuild.model.garbage_collection import pause_garbage_collection
from ontobuild.model.publication import ImportedSource

WORKBOOK_SUFFIXES = ("xlsx", "xlsm", "xls", "ods")

_BATCH_SIZE = 10_000


def read_ontology_file(
    path: str | PathLike[str], *, keep_source: bool = False
) -> SourceOntology | None:
    """Read a file in an RDF syntax, OBO or OBO Graphs JSON. Nothing is fetched.

    Args:
        path: The file, which may be compressed.
        keep_source: Fill in `source.content`. Its triples must be exportable, so an invalid IRI
            or language tag is then a syntax error.

    Returns:
        The ontology, or None if the file is not one, as a table or a list is not.

    Raises:
        InputError: The file is unreadable, malformed or in an unsupported syntax.
    """
    if suffix(str(path)) in WORKBOOK_SUFFIXES:
        return None
    text = read_compressed_text(path)
    syntax = detect_ontology_syntax(path, next(iterate_blocks(text), b"").decode())
    if syntax is None:
        return None
    with pause_garbage_collection():
        return _parse_ontology(text, syntax, str(path), keep_source)


def _parse_ontology(text: bytes, syntax: str, path: str, keep_source: bool) -> SourceOntology:
    """Parse the compressed `text` of the file at `path`."""
    name = Path(path).name.encode(errors="replace").decode()
    if syntax == "OBO":
        obo = OboDocument(text, path)
        source = ImportedSource(name, "obo", text if keep_source else b"", obo.prefixes)
        return SourceOntology(obo.concepts, source, obo.metadata, tuple(obo.imports))
    index = TripleIndex()
    if syntax == obo_graphs.SYNTAX:
        triples = obo_graphs.generate_graph_triples(decompress_text(text, path), path)
        content = _index_triples(triples, index, keep_source)
        prefixes = {"obo": OBO, "oboInOwl": OBO_IN_OWL}
    elif syntax in RDF_FORMATS:
        document = RdfDocument(text, syntax, path, lenient=not keep_source)
        content = _index_triples(document, index, keep_source)
        prefixes = document.prefixes
    else:
        raise InputError(
            f"{path} is in {syntax}, which is not supported. Convert it to Turtle or RDF/XML, for "
            "example with Protégé or `robot convert`."
        )
    if not index.triple_count:
        raise InputError(f"{path} has no RDF statements when parsed as {syntax}.")
    vocabulary, concepts = extract_concepts(index)
    imports = tuple(target for _, target in index.get_values(f"{OWL}imports"))
    source = ImportedSource(name, vocabulary, content, prefixes)
    return SourceOntology(concepts, source, extract_metadata(index), imports)


def _index_triples(
    statements: Iterable[Quad | Triple], index: TripleIndex, keep_source: bool
) -> bytes:
    """Add `statements` to `index`, and return them as compressed N-Triples if `keep_source`."""
    if not keep_source:
        index.add_triples(statements)
        return b""
    compressor, pieces = zstd.ZstdCompressor(), []
    for batch in batched(statements, _BATCH_SIZE, strict=False):
        index.add_triples(batch)
        triples = [entry.triple if isinstance(entry, Quad) else entry for entry in batch]
        pieces.append(compressor.compress(serialize(triples, format=RdfFormat.N_TRIPLES) or b""))
    return b"".join((*pieces, compressor.flush()))
