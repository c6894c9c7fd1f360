"""Push, pull, read, rank and remove a taxonomy, each in one transaction."""

from contextlib import suppress
from pathlib import Path

from neo4j import Session

from ontobuild.model.errors import InputError, ProjectError
from ontobuild.model.garbage_collection import pause_garbage_collection
from ontobuild.model.identifiers import mint_identifier
from ontobuild.model.progress import Progress, ignore_progress
from ontobuild.model.taxonomy import Taxonomy, Term
from ontobuild.storage.neo4j.batch_writer import apply_changeset, ensure_schema
from ontobuild.storage.neo4j.changeset import Changeset
from ontobuild.storage.neo4j.edit_detection import GraphComparison
from ontobuild.storage.neo4j.graph_model import Graph
from ontobuild.storage.neo4j.metadata_node import (
    CorruptSnapshotError,
    MetadataNode,
    list_taxonomies,
    lock_taxonomy,
)
from ontobuild.storage.neo4j.ownership import (
    OtherProjectError,
    OtherRootError,
    has_same_root,
    is_same_project,
)
from ontobuild.storage.neo4j.pulling import PullResult, pull_edits
from ontobuild.storage.neo4j.push_records import delete_push_record, record_synchronization
from ontobuild.storage.neo4j.pushing import Push, PushResult
from ontobuild.storage.neo4j.ranks import Ranks, update_ranks
from ontobuild.storage.neo4j.scanning import ExpectedRows, GraphScan
from ontobuild.storage.neo4j.snapshot import Snapshot, split_into_chunks
from ontobuild.storage.neo4j.stored_graph import warn_of_unscoped_terms
from ontobuild.storage.neo4j.user_edits import (
    UserEdits,
    apply_edits,
    apply_scores,
)
from ontobuild.storage.project.persistence import (
    ProjectPath,
    TaxonomyLike,
    get_project_id,
    load,
)
from ontobuild.storage.project.publishing import mark_exported

_PULL_ADVICE = "Set `name` to the name that this project was pushed under."


def check_push_target(session: Session, name: str, root: str, project: ProjectPath | None) -> None:
    """Raise `ProjectError` if `name` holds another root, or a project other than `project`.

    `project` is a file about to be built, which need not exist.
    """
    _validate_name(name)
    if not _is_stored(session, name):
        return
    taxonomy, project_id = None, None
    if project is not None and Path(project).expanduser().exists():
        taxonomy, project_id = load(project, evidence=False), get_project_id(project)
    with lock_taxonomy(session, name) as metadata:
        previous = metadata.read_snapshot(taxonomy)
    if previous is None:
        return
    requested = Taxonomy(root, (Term(root, id=mint_identifier(root)),), ())
    if not has_same_root(previous.taxonomy, taxonomy or requested):
        raise OtherRootError(name, previous.taxonomy.root, root)
    if project is not None and previous.project_id not in (None, project_id):
        raise OtherProjectError(name)


@pause_garbage_collection()
def push_taxonomy(
    session: Session,
    source: TaxonomyLike,
    name: str | None,
    *,
    overwrite: bool,
    restore: bool,
    progress: Progress,
) -> PushResult:
    """Take in the edits made since the last push, and write what differs."""
    if isinstance(source, Taxonomy):
        project_id, default_name = None, source.root
    else:
        project_id, default_name = get_project_id(source), Path(source).stem
    is_named, name = name is not None, default_name if name is None else name
    _validate_name(name)
    ensure_schema(session)
    with lock_taxonomy(session, name, create=True) as metadata:
        push = Push(metadata, source, project_id, overwrite=overwrite)
        if not overwrite:
            push.check_ownership(is_named=is_named)
        result = push.write_graph(restore=restore, progress=progress)
        metadata.tx.commit()
    if project_id and not isinstance(source, Taxonomy):
        record_synchronization(project_id, name)
        mark_exported(source, push.list_written_identifiers())
    return result


@pause_garbage_collection()
def pull_taxonomy(
    session: Session, project: ProjectPath, name: str | None, *, missing_ok: bool = False
) -> PullResult:
    """Store the edits made since the last push as decisions of `project`.

    With `missing_ok`, it is no error if the project does not exist or `name` does not hold it.
    """
    name = Path(project).stem if name is None else name
    if missing_ok and not (Path(project).expanduser().exists() and _is_stored(session, name)):
        return PullResult(name)
    project_id = get_project_id(project)
    with lock_taxonomy(session, name) as metadata:
        scan, taxonomy = GraphScan(metadata.tx, name), load(project)
        snapshot = metadata.read_snapshot(taxonomy, split_into_chunks(taxonomy))
        if snapshot and not (
            has_same_root(snapshot.taxonomy, taxonomy)
            and is_same_project(snapshot, taxonomy, project_id)
        ):
            if missing_ok:
                return PullResult(name)
            raise OtherProjectError(name, _PULL_ADVICE)
        if missing_ok and not (snapshot and scan.labels):
            return PullResult(name)
        snapshot, edits = _read_edits(metadata, scan, snapshot, needs_root=False)
        result, _ = pull_edits(project, name, snapshot, edits)
    record_synchronization(project_id, name)
    return result


@pause_garbage_collection()
def read_taxonomy(session: Session, name: str) -> Taxonomy:
    """Return the taxonomy that was pushed, with the user edits applied."""
    with lock_taxonomy(session, name) as metadata:
        snapshot = metadata.read_snapshot()
        snapshot, edits = _read_edits(metadata, GraphScan(metadata.tx, name), snapshot)
    decisions = [edit.decision for edit in edits.edits if edit.revision == snapshot.revision]
    return apply_scores(apply_edits(snapshot.taxonomy, decisions), edits.scores)


def rank_taxonomy(session: Session, name: str, progress: Progress) -> dict[str, Ranks]:
    """Store and return the taxonomy's ranks. Later pushes recompute them."""
    with lock_taxonomy(session, name) as metadata:
        ranks = update_ranks(metadata.tx, name, progress, include_user_terms=True)
        metadata.mark_ranked()
        metadata.tx.commit()
    return ranks


def remove_taxonomy(session: Session, name: str) -> None:
    """Remove all that ontobuild wrote under `name`."""
    with lock_taxonomy(session, name) as metadata:
        snapshot = None
        with suppress(CorruptSnapshotError):
            snapshot = metadata.read_snapshot()
        scan = GraphScan(metadata.tx, name)
        comparison = GraphComparison(scan.read_graph(scan.find_full_scope()), None)
        changeset = Changeset(comparison, Graph(), is_version_1=metadata.is_version_1)
        apply_changeset(metadata.tx, changeset, ignore_progress)
        metadata.delete()
        metadata.tx.commit()
    if snapshot and snapshot.project_id:
        delete_push_record(snapshot.project_id, name)


def _read_edits(
    metadata: MetadataNode, scan: GraphScan, snapshot: Snapshot | None, *, needs_root: bool = True
) -> tuple[Snapshot, UserEdits]:
    if snapshot:
        scope = scan.find_scope(snapshot, ExpectedRows(snapshot.taxonomy))
        comparison = GraphComparison(scan.read_graph(scope), snapshot)
        if comparison.has_root if needs_root else scan.labels:
            warn_of_unscoped_terms(metadata.tx, metadata.name)
            return snapshot, comparison.detect_edits()
    raise ProjectError(
        f"The root or the snapshot of {metadata.name!r} was deleted in Neo4j. "
        "Run `ontobuild neo4j push` to restore it."
    )


def _is_stored(session: Session, name: str) -> bool:
    return any(summary.name == name for summary in list_taxonomies(session))


def _validate_name(name: str) -> None:
    if not name.strip():
        raise InputError("A taxonomy's name in Neo4j cannot be blank. Set `name`.")
