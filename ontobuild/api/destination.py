"""The destination of a build: a project file and, optionally, Neo4j."""

import logging
from dataclasses import dataclass, field
from pathlib import Path

from ontobuild.model.decisions import CurationConstraints
from ontobuild.model.progress import Progress
from ontobuild.model.taxonomy import Taxonomy
from ontobuild.storage.project.persistence import ProjectPath, check_destination, save

_logger = logging.getLogger(__name__)


@dataclass
class Destination:
    """A project file, with options for storing a build in it."""

    project: ProjectPath
    overwrite: bool = False
    """Replace a project of another root or method, or any other file. A copy is kept."""
    neo4j: str | None = None
    """A server's URI, or "local", in which to write and rank the taxonomy too."""
    name: str | None = None
    """The taxonomy's name in Neo4j; by default the project file's stem."""
    report: list[str] = field(default_factory=list, init=False)
    """After a build: what changed since the one before, and what was pushed."""

    def prepare(self, root: str, method: str | None = None) -> CurationConstraints:
        """Check, before a build starts, that its result can be stored.

        With `neo4j`, the edits made there are pulled first, so that they constrain the build.

        Args:
            root: The root of the result.
            method: The result's `settings.method`. None leaves that check to `store`.

        Returns:
            The constraints that the project's decisions put on the build.

        Raises:
            ProjectError: The file cannot be written, or replacing it requires `overwrite`.
            ServiceError: Neo4j cannot be reached.
        """
        constraints = check_destination(self.project, root, method, overwrite=self.overwrite)
        if self.neo4j:
            from ontobuild.api.neo4j import check_neo4j, pull_from_neo4j

            name = None if self.overwrite else self._name
            check_neo4j(self.neo4j, name=name, root=root, project=self.project)
            # With `overwrite` the file or the graph may be damaged, so only the push pulls.
            if name is not None and (
                pull := pull_from_neo4j(self.project, self.neo4j, name=name, missing_ok=True)
            ):
                _logger.info("%s", pull)
                return check_destination(self.project, root, method)
        return constraints

    def store(self, learned: Taxonomy, progress: Progress) -> Taxonomy:
        """Save a result, push it to Neo4j if requested, and fill in `report`.

        Args:
            learned: The result of a build.
            progress: Receives the progress of the push.

        Returns:
            The result with the project's decisions applied.

        Raises:
            ProjectError: The file cannot be written, or replacing it requires `overwrite`.
            ServiceError: The push failed; the project was saved.
        """
        saved = save(learned, self.project, overwrite=self.overwrite)
        self.report = [] if saved.changes is None else [saved.changes.summary()]
        if self.neo4j:
            from ontobuild.api.neo4j import push_to_neo4j, rank_in_neo4j

            push_result = push_to_neo4j(
                self.project,
                self.neo4j,
                name=self._name,
                overwrite=self.overwrite,
                progress=progress,
            )
            rank_in_neo4j(self._name, self.neo4j, progress=progress)
            self.report.append(str(push_result))
        return saved.taxonomy

    @property
    def _name(self) -> str:
        return Path(self.project).stem if self.name is None else self.name
