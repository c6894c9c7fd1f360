"""Keep a project's publication metadata valid, and in step with its exports."""

import logging

from msgspec.structs import replace

from ontobuild.interchange.iris import normalize_base_iri
from ontobuild.model.publication import Metadata
from ontobuild.model.taxonomy import Taxonomy
from ontobuild.storage.project.file import ReadOnlyError
from ontobuild.storage.project.persistence import ProjectPath
from ontobuild.storage.project.publishing import load_metadata, mark_exported, update_metadata

_logger = logging.getLogger(__name__)


def change_metadata(project: ProjectPath, **fields: str | None) -> Metadata:
    """Store those `fields` that are not None, and return all of the project's.

    Raises:
        InputError: `base_iri` is not an absolute IRI.
    """
    changes = {name: value.strip() for name, value in fields.items() if value is not None}
    if base_iri := changes.get("base_iri"):
        changes["base_iri"] = normalize_base_iri(base_iri)
    stored = load_metadata(project)
    metadata = replace(stored, **changes)
    if metadata != stored:
        update_metadata(project, metadata)
    if stored.base_iri and stored.base_iri != metadata.base_iri:
        _logger.warning("The base IRI was %s. Every IRI under it has changed.", stored.base_iri)
    return metadata


def record_publication(project: ProjectPath, written: Taxonomy, *, has_iris: bool) -> None:
    """Store the base IRI of an export and, if it `has_iris`, the identifiers in `written`."""
    if has_iris:
        mark_exported(project, [term.id for term in written.terms])
    base_iri = written.metadata.base_iri
    if base_iri != load_metadata(project).base_iri:
        try:
            change_metadata(project, base_iri=base_iri)
        except ReadOnlyError:
            _logger.warning("The project is read-only, so it does not remember the base IRI.")
        else:
            _logger.info("The project now has the base IRI %s.", base_iri)
