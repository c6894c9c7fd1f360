"""Select an export's format and content, and write the file."""

import logging
from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from ontobuild.filesystem import open_atomic
from ontobuild.interchange.annotations import list_exported_links, list_exported_terms
from ontobuild.interchange.import_delta import Additions, SourceFacts, compute_delta
from ontobuild.interchange.iris import check_distinct_iris, override_base_iri
from ontobuild.interchange.obo.stanzas import OboScan
from ontobuild.interchange.obo.writer import write_obo
from ontobuild.interchange.overwriting import check_replaceable, record_export
from ontobuild.interchange.rdf.source_scan import SourceScan
from ontobuild.interchange.rdf.vocabulary import Vocabulary, parse_vocabulary
from ontobuild.interchange.rdf.writer import SYNTAXES, write_rdf
from ontobuild.interchange.redaction import remove_evidence
from ontobuild.interchange.tables.link_table import write_links
from ontobuild.model.errors import InputError
from ontobuild.model.garbage_collection import pause_garbage_collection
from ontobuild.model.taxonomy import Taxonomy

_logger = logging.getLogger(__name__)

_SYNTAX_BY_SUFFIX = {
    ".owl": "rdfxml",
    ".ttl": "turtle",
    ".rdf": "rdfxml",
    ".xml": "rdfxml",
    ".jsonld": "jsonld",
    ".json": "jsonld",
    ".nt": "ntriples",
    ".obo": "obo",
    ".csv": "csv",
    ".html": "html",
    ".htm": "html",
}


class ExportFormat(NamedTuple):
    """A syntax, the requested vocabulary if it is an RDF syntax, and the part to write."""

    syntax: str
    vocabulary: str | None
    additions_only: bool


def select_format(
    path: str | PathLike[str], vocabulary: str | None, syntax: str | None, *, additions_only: bool
) -> ExportFormat:
    """Return the format that the suffix of `path` implies, with the given overrides.

    Raises:
        InputError: A name is unknown, or an option does not apply to the syntax.
    """
    syntax = _select_syntax(path, syntax)
    if vocabulary:
        parse_vocabulary(vocabulary)
        if syntax not in SYNTAXES:
            raise InputError(
                f"`vocabulary` can only apply to RDF, not to {syntax}. "
                "Omit it, or export to .owl or .ttl."
            )
    if additions_only and syntax == "html":
        raise InputError("The page shows the whole hierarchy. Omit `additions_only=True`.")
    suffixes = [suffix.lower() for suffix in Path(path).suffixes[-2:]]
    named = (name for name in ("owl", "skos") if f".{name}" in suffixes)
    return ExportFormat(syntax, vocabulary or next(named, None), additions_only)


def select_vocabulary(taxonomy: Taxonomy, name: str | None) -> Vocabulary:
    """Return the vocabulary called `name`; by default OWL for an imported OWL file, else SKOS."""
    is_owl = taxonomy.imported is not None and taxonomy.imported.vocabulary == "owl"
    return parse_vocabulary(name or ("owl" if is_owl else "skos"))


def select_content(
    taxonomy: Taxonomy, base_iri: str | None, min_confidence: float, *, evidence: bool
) -> Taxonomy:
    """Return the taxonomy to write.

    Raises:
        InputError: `base_iri` or `min_confidence` is invalid.
    """
    taxonomy = filter_by_confidence(override_base_iri(taxonomy, base_iri), min_confidence)
    check_distinct_iris(taxonomy)
    return taxonomy if evidence else remove_evidence(taxonomy)


def _select_syntax(path: str | PathLike[str], requested: str | None) -> str:
    supported = list(dict.fromkeys(_SYNTAX_BY_SUFFIX.values()))
    syntax = requested.lower() if requested else _SYNTAX_BY_SUFFIX.get(Path(path).suffix.lower())
    if syntax is None:
        raise InputError(
            f"The suffix of {path} names no export format. End it in "
            f"{', '.join(_SYNTAX_BY_SUFFIX)}, or set `syntax`."
        )
    if syntax not in supported:
        raise InputError(f'There is no syntax "{requested}". Choose from {", ".join(supported)}.')
    return syntax


def filter_by_confidence(taxonomy: Taxonomy, min_confidence: float) -> Taxonomy:
    """Return the links of at least `min_confidence`, and the terms that still reach the root.

    Raises:
        InputError: `min_confidence` is outside [0, 1], or no link would remain.
    """
    if not 0 <= min_confidence <= 1:
        raise InputError(f"`min_confidence` must be between 0 and 1, not {min_confidence}.")
    if not min_confidence:
        return taxonomy
    from ontobuild.taxonomy.normalization import prune_taxonomy

    pruned = prune_taxonomy(taxonomy, min_confidence)
    if not pruned.links and taxonomy.links:
        highest = max(link.confidence for link in taxonomy.links if link.parent == taxonomy.root)
        raise InputError(
            f'No link to "{taxonomy.root}" has a confidence of {min_confidence} or more, so the '
            f"result would be empty. The strongest has {highest:.4g}: lower `min_confidence`."
        )
    return pruned


def write_export(
    taxonomy: Taxonomy,
    path: str | PathLike[str],
    export_format: ExportFormat,
    render_page: Callable[[Taxonomy], str],
    *,
    overwrite: bool,
) -> Taxonomy:
    """Write `taxonomy` to `path` atomically. `render_page` produces the HTML syntax.

    Returns:
        The taxonomy, with only the terms and links that were written.

    Raises:
        InputError: `path` cannot be written or may not be replaced without `overwrite`, or
            additions are requested of a taxonomy that was not imported.
        ProjectError: `path` is a project file.
    """
    check_replaceable(path, overwrite=overwrite)
    syntax = export_format.syntax
    with pause_garbage_collection():
        additions = _find_additions(taxonomy) if export_format.additions_only else None
        terms = additions.terms if additions else list_exported_terms(taxonomy)
        links = additions.links if additions else list_exported_links(taxonomy)
        with open_atomic(path, record=True) as stream:
            if syntax == "csv":
                write_links(taxonomy, stream, additions)
            elif syntax == "html":
                stream.write(render_page(taxonomy))
            elif syntax == "obo":
                write_obo(taxonomy, stream, additions)
            else:
                vocabulary = select_vocabulary(taxonomy, export_format.vocabulary)
                write_rdf(taxonomy, stream.buffer, vocabulary, syntax, additions)
    record_export(path)
    return replace(taxonomy, terms=tuple(terms), links=tuple(links))


def _find_additions(taxonomy: Taxonomy) -> Additions:
    source = taxonomy.imported
    if source is None:
        raise InputError(
            "This taxonomy was not imported, so all of it is an addition. "
            "Omit `additions_only=True`."
        )
    if source.vocabulary == "table":  # a table is not kept, but what the corpus gave has a source
        facts = SourceFacts.assume_stated(taxonomy)
    else:
        facts = (OboScan if source.vocabulary == "obo" else SourceScan)(taxonomy, source).facts
    additions, edits = compute_delta(taxonomy, facts)
    if edits.concepts:
        _logger.warning(
            "The additions omit what decisions renamed, replaced or removed in %s imported "
            "concept(s). A whole export has those changes.",
            f"{len(edits.concepts):,}",
        )
    return additions
