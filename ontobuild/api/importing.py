"""Import an existing ontology."""

from collections.abc import Sequence
from os import PathLike

from ontobuild.interchange.importing import import_file
from ontobuild.model.garbage_collection import pause_garbage_collection
from ontobuild.model.taxonomy import Taxonomy
from ontobuild.storage.project.persistence import ProjectPath, save


def import_ontology(
    file: str | PathLike[str],
    project: ProjectPath | None = None,
    *,
    levels: Sequence[str] = (),
    overwrite: bool = False,
) -> Taxonomy:
    """Read an ontology, a thesaurus or a table as a taxonomy. Nothing is fetched.

    Args:
        file: SKOS, OWL or RDFS in an RDF syntax, OBO, OBO Graphs JSON, or a table with a column of
            parents or one column for each level. It may be compressed.
        project: Where to store the result. An import of an earlier release is updated, and its
            decisions are applied to the new one.
        levels: The headings of a table's level columns, from the top down, if they are not
            recognised.
        overwrite: Replace a built project, an import of another ontology, or any other file. A copy
            is kept.

    Returns:
        The taxonomy, whose links are asserted. Obsolete concepts are in `deprecated`, and links
        that close a cycle in `left_out`.

    Raises:
        InputError: `file` is unreadable, malformed or in an unsupported syntax, or has no concepts.
        LimitError: `file` exceeds a limit of size, compression or entity expansion.
        ProjectError: `project` cannot be written, or replacing it requires `overwrite`.
    """
    with pause_garbage_collection():
        taxonomy = import_file(file, levels)
        return save(taxonomy, project, overwrite=overwrite).taxonomy if project else taxonomy
