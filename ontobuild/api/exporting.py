"""Write a taxonomy to a file for other programs, and describe it for publication."""

from os import PathLike

from ontobuild.interchange.exporting import select_content, select_format, write_export
from ontobuild.model.publication import Metadata
from ontobuild.model.taxonomy import Taxonomy
from ontobuild.storage.neo4j.push_records import warn_of_unpulled_edits
from ontobuild.storage.project import export_records, publishing
from ontobuild.storage.project.persistence import ProjectPath, TaxonomyLike, to_taxonomy


def export(
    taxonomy: TaxonomyLike,
    path: str | PathLike[str],
    *,
    vocabulary: str | None = None,
    syntax: str | None = None,
    base_iri: str | None = None,
    min_confidence: float = 0.0,
    evidence: bool = True,
    additions_only: bool = False,
    overwrite: bool = False,
) -> Taxonomy:
    """Write a taxonomy in the format that the file's suffix names.

    An import that is written in its own vocabulary keeps every statement that no decision changed.
    A project records the exported concepts, and keeps them as deprecated if they are removed.

    Args:
        taxonomy: A `Taxonomy`, or the path of a project file.
        path: The output file. `.owl` is OWL; `.ttl`, `.rdf`, `.jsonld` and `.nt` are SKOS, or OWL
            for an imported OWL file; `.obo` is OBO; `.csv` lists the direct links; `.html` is the
            explorer page.
        vocabulary: "skos" or "owl". Overrides the suffix.
        syntax: "turtle", "rdfxml", "jsonld", "ntriples", "obo", "csv" or "html". Overrides the
            suffix.
        base_iri: The namespace of the terms' IRIs. A project remembers it.
        min_confidence: Omit weaker links, and the terms that then no longer reach the root.
        evidence: False omits every sentence, definition and source name of the corpus.
        additions_only: Write only what was added to an imported ontology.
        overwrite: Replace any file but a project file. By default, only a writable file that is
            empty or an unedited export is replaced.

    Returns:
        The taxonomy, with only the terms and links that were written.

    Raises:
        InputError: An argument is invalid, or `path` cannot be written or may not be replaced.
        ProjectError: The project cannot be read, or `path` is a project file.
    """
    export_format = select_format(path, vocabulary, syntax, additions_only=additions_only)
    content = select_content(to_taxonomy(taxonomy), base_iri, min_confidence, evidence=evidence)
    written = write_export(content, path, export_format, _render_page, overwrite=overwrite)
    if not isinstance(taxonomy, Taxonomy):
        export_records.record_publication(
            taxonomy, written, has_iris=export_format.syntax != "html"
        )
        warn_of_unpulled_edits(taxonomy)
    return written


def get_metadata(project: ProjectPath) -> Metadata:
    """Read what a project's exports say about themselves.

    Args:
        project: The path of the project file.

    Returns:
        The stored fields. One that is empty is omitted from exports, or takes its default.

    Raises:
        ProjectError: The project cannot be read.
    """
    return publishing.load_metadata(project)


def set_metadata(
    project: ProjectPath,
    *,
    base_iri: str | None = None,
    title: str | None = None,
    description: str | None = None,
    creator: str | None = None,
    license: str | None = None,
    version: str | None = None,
) -> Metadata:
    """Change what a project's exports say about themselves. None keeps a field; "" clears it.

    Args:
        project: The path of the project file.
        base_iri: The namespace of the IRIs of the terms that were not imported.
        title: The name of the taxonomy.
        description: What it covers.
        creator: A name, or an IRI such as an ORCID.
        license: Preferably the URL of the licence.
        version: Any text, such as "1.2" or a date.

    Returns:
        The stored fields.

    Raises:
        InputError: `base_iri` is not an absolute IRI.
        ProjectError: The project cannot be read or written.
    """
    return export_records.change_metadata(
        project,
        base_iri=base_iri,
        title=title,
        description=description,
        creator=creator,
        license=license,
        version=version,
    )


def _render_page(taxonomy: Taxonomy) -> str:
    from ontobuild.explorer.page import render_page  # only the HTML format pays for the import

    return render_page(taxonomy)
