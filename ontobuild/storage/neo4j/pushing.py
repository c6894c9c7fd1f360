"""The steps of a push: check the ownership, take in the edits, and write the difference."""

import logging
import secrets
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from msgspec import Struct

from ontobuild.interchange.iris import check_distinct_iris
from ontobuild.model.counts import format_count
from ontobuild.model.progress import Progress
from ontobuild.model.taxonomy import Taxonomy
from ontobuild.storage.neo4j.batch_writer import apply_changeset
from ontobuild.storage.neo4j.changeset import Changeset
from ontobuild.storage.neo4j.edit_detection import GraphComparison
from ontobuild.storage.neo4j.graph_model import Scope, build_graph
from ontobuild.storage.neo4j.metadata_node import (
    CorruptSnapshotError,
    MetadataNode,
)
from ontobuild.storage.neo4j.ownership import (
    OtherProjectError,
    OtherRootError,
    has_same_root,
    is_same_project,
)
from ontobuild.storage.neo4j.pulling import PullResult, pull_edits
from ontobuild.storage.neo4j.ranks import update_ranks
from ontobuild.storage.neo4j.scanning import ExpectedRows, GraphScan
from ontobuild.storage.neo4j.snapshot import Chunk, Snapshot, split_into_chunks
from ontobuild.storage.neo4j.stored_graph import warn_of_unscoped_terms
from ontobuild.storage.neo4j.user_edits import (
    LaterDecisions,
    ScoreEdit,
    UserEdits,
    get_decision_key,
    keep_edits,
    select_valid_scores,
)
from ontobuild.storage.project.persistence import (
    TaxonomyLike,
    load,
    to_taxonomy,
)
from ontobuild.taxonomy.normalization import mint_missing_identifiers

log = logging.getLogger(__name__)


class PushResult(Struct, frozen=True):
    """The outcome of a push.

    Attributes:
        name: The taxonomy's name in Neo4j.
        terms: The number of terms, the root included.
        links: The number of direct links.
        changed: False if the database already held exactly this taxonomy.
        edits: The number of edits made in Neo4j that the push pulled or kept.
        pulled: What a project file took in before it was written; None if there was no pull.
    """

    name: str
    terms: int
    links: int
    changed: bool
    edits: int
    pulled: PullResult | None = None

    def __str__(self) -> str:
        size = f"{format_count(self.terms, 'term')} and {format_count(self.links, 'link')}"
        action = f"Pushed {size} to Neo4j" if self.changed else f"Neo4j already holds these {size}"
        lines, kept_count = [], self.edits
        if self.pulled is not None:
            lines, kept_count = self.pulled.format_changes(), self.pulled.scores
        kept = f" Kept {format_count(kept_count, 'edit')} made there." if kept_count else ""
        return "\n".join([*lines, f"{action} as {self.name!r}.{kept}"])


class Push:
    """The steps of one push, which holds the taxonomy's lock."""

    def __init__(
        self,
        metadata: MetadataNode,
        source: TaxonomyLike,
        project_id: str | None,
        *,
        overwrite: bool,
    ) -> None:
        self._metadata, self._source, self._project_id = metadata, source, project_id
        self._scan = GraphScan(metadata.tx, metadata.name)  # runs during the next statements
        self._taxonomy = mint_missing_identifiers(to_taxonomy(source))
        check_distinct_iris(self._taxonomy)
        self._chunks: Sequence[Chunk] = ()
        self._expected: ExpectedRows | None = None
        self._previous: Snapshot | None = None
        self._scope = Scope(set(), set(), has_harvest=False)
        if metadata.has_snapshot:
            self._chunks = split_into_chunks(self._taxonomy)
            self._expected = ExpectedRows(self._taxonomy)
            # `overwrite` repairs a corrupt snapshot, so it has to decode every chunk.
            with suppress(*[CorruptSnapshotError] * overwrite):
                self._previous = metadata.read_snapshot(
                    self._taxonomy, () if overwrite else self._chunks
                )

    def check_ownership(self, *, is_named: bool) -> None:
        """Raise `ProjectError` unless the graph is an earlier version of the taxonomy."""
        name, previous, taxonomy = self._metadata.name, self._previous, self._taxonomy
        if previous is None:
            return
        if not has_same_root(previous.taxonomy, taxonomy):
            raise OtherRootError(name, previous.taxonomy.root, taxonomy.root)
        # With no project file on either side, an explicit name is the identity.
        is_identified_by_name = is_named and not (self._project_id or previous.project_id)
        if not (is_identified_by_name or is_same_project(previous, taxonomy, self._project_id)):
            raise OtherProjectError(name)
        self._project_id = self._project_id or previous.project_id

    def write_graph(self, *, restore: bool, progress: Progress) -> PushResult:
        """Take in the edits, and write the graph and its snapshot."""
        metadata, previous = self._metadata, self._previous
        if previous and not has_same_root(previous.taxonomy, self._taxonomy):
            previous = None
        comparison = self._compare_graph(previous)
        snapshot = Snapshot(self._taxonomy, secrets.token_hex(12), self._project_id)
        scores: list[ScoreEdit] = []
        pulled, edit_count = None, 0
        if previous:
            snapshot, pulled, scores = self._take_in_edits(previous, comparison, restore)
            edit_count = len(scores) + len(pulled.decisions if pulled else snapshot.kept_edits)
        taxonomy = snapshot.taxonomy
        if taxonomy is not self._taxonomy:
            self._taxonomy, self._chunks, self._expected = taxonomy, (), None
            comparison = self._compare_graph(previous)
        self._scope = comparison.stored.scope
        graph = build_graph(metadata.name, taxonomy, self._scope)
        changeset = Changeset(comparison, graph, scores, is_version_1=metadata.is_version_1)
        with ThreadPoolExecutor(1) as executor:  # encode while the server writes
            encoding = executor.submit(
                lambda: metadata.encode_snapshot(
                    snapshot, self._chunks or split_into_chunks(taxonomy)
                )
            )
            has_updates = apply_changeset(metadata.tx, changeset, progress)
        if properties := encoding.result():
            metadata.set_properties(properties)
        if has_updates and metadata.is_ranked:
            update_ranks(metadata.tx, metadata.name, progress, include_user_terms=False)
        changed = has_updates or self._previous is None or taxonomy != self._previous.taxonomy
        counts = len(taxonomy.terms), len(taxonomy.direct_links)
        return PushResult(metadata.name, *counts, changed, edit_count, pulled)

    def list_written_identifiers(self) -> list[str]:
        """Return the identifiers of the terms that an earlier push may not have published."""
        return [term.id for term in self._taxonomy.terms if term.label in self._scope.terms]

    def _compare_graph(self, previous: Snapshot | None) -> GraphComparison:
        if previous is None:
            scope = self._scan.find_full_scope(self._taxonomy)
        else:
            scope = self._scan.find_scope(previous, self._expected or ExpectedRows(self._taxonomy))
        return GraphComparison(self._scan.read_graph(scope), previous)

    def _take_in_edits(
        self, previous: Snapshot, comparison: GraphComparison, restore: bool
    ) -> tuple[Snapshot, PullResult | None, list[ScoreEdit]]:
        """Return the snapshot to write, the result of any pull, and the scores to keep."""
        name, source, taxonomy = self._metadata.name, self._source, self._taxonomy
        if self._scan.labels:
            edits = comparison.detect_edits()
            warn_of_unscoped_terms(self._metadata.tx, name)
            is_edited = any(edit.revision == previous.revision for edit in edits.edits)
        else:  # clearing the whole graph rejects no term, and reverts no pulled edit
            edits, is_edited = UserEdits(previous.kept_edits), True
        if not comparison.has_root:
            log.warning("Restored the root %r, which was deleted in Neo4j.", taxonomy.root)
        revision = secrets.token_hex(12) if is_edited else previous.revision
        if isinstance(source, Taxonomy):
            edits = edits.select_additions() if restore else edits
            known = map(get_decision_key, previous.taxonomy.decisions)
            later = LaterDecisions(taxonomy.decisions, known)
            taxonomy, kept = keep_edits(taxonomy, edits.edits, later)
            scores = select_valid_scores(edits.scores, later)
            return Snapshot(taxonomy, revision, self._project_id, kept), None, scores
        baseline = previous if self._scan.labels else Snapshot(previous.taxonomy, revision)
        pulled, scores = pull_edits(
            source, name, baseline, edits, additions_only=restore, is_push=True
        )
        return (
            Snapshot(load(source) if pulled else taxonomy, revision, self._project_id),
            pulled,
            scores,
        )
