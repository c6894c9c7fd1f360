"""Load, save and revert a project file. A leading `~` in a path is expanded."""

from ontobuild.model.taxonomy import Taxonomy
from ontobuild.storage.project import persistence
from ontobuild.storage.project.persistence import ProjectPath, Saved


def load(project: ProjectPath, *, evidence: bool = True) -> Taxonomy:
    """Read a project's taxonomy.

    Args:
        project: The path of the project file.
        evidence: False is faster: it omits sentences, `left_out`, `harvest` and the content of
            an imported file.

    Returns:
        The taxonomy, with the project's decisions applied.

    Raises:
        ProjectError: The file is missing, damaged, not a project, or has a newer format.
    """
    return persistence.load(project, evidence=evidence)


def save(taxonomy: Taxonomy, project: ProjectPath, *, overwrite: bool = False) -> Saved:
    """Store a taxonomy as a project's build, in one transaction.

    In a project of the same root, concepts keep their identifiers, and the decisions are applied.
    The replaced build is kept for `revert_build`.

    Args:
        taxonomy: The result to store.
        project: The path of the project file, which is created if it does not exist.
        overwrite: Replace a project of another root or method, or a file that is not a usable
            project. A copy of the file is kept.

    Returns:
        The stored `taxonomy`, its `changes` from the previous build, and the `backup` path.

    Raises:
        ProjectError: The file cannot be written, or replacing it requires `overwrite`.
    """
    return persistence.save(taxonomy, project, overwrite=overwrite)


def revert_build(project: ProjectPath) -> Saved:
    """Restore the build that the last rebuild replaced. A second call reverses the first.

    The current decisions are kept. If the rebuild replaced a project of another root, that
    project is restored with its own decisions.

    Args:
        project: The path of the project file.

    Returns:
        The restored `taxonomy`, its `changes` from the build it replaces, and the `backup` path.

    Raises:
        ProjectError: The project has no previous build, or it or its backup cannot be used.
    """
    return persistence.revert_build(project)
