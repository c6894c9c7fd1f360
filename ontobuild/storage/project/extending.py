"""Add the model's proposals to a project."""

from collections.abc import Sequence

from ontobuild.model.extension import Proposals
from ontobuild.model.garbage_collection import pause_garbage_collection
from ontobuild.model.taxonomy import Taxonomy
from ontobuild.storage.project import read, rebuilding
from ontobuild.storage.project.backups import keep_previous_build
from ontobuild.storage.project.file import begin_write, expand_project_path
from ontobuild.storage.project.persistence import ProjectPath
from ontobuild.taxonomy.proposals import apply_proposals


@pause_garbage_collection()
def store_proposals(project: ProjectPath, proposals: Proposals, sources: Sequence[str]) -> Taxonomy:
    """Store `proposals` in one transaction, keep a backup, and return the project's taxonomy."""
    path = expand_project_path(project)
    # The result is read under the write lock, so changes made during the run are kept.
    with begin_write(path) as db, keep_previous_build(db, path):
        extended = apply_proposals(read.read_taxonomy(db, learned=True), proposals, sources)
        return rebuilding.replace_build(db, extended)[0]
