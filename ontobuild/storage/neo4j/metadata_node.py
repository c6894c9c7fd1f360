"""The `OntobuildTaxonomy` node: a taxonomy's summary and snapshot, and the lock on its graph."""

import logging
import re
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import msgspec
from msgspec import Struct
from neo4j import Session, Transaction

from ontobuild.model.errors import ProjectError
from ontobuild.model.taxonomy import Taxonomy
from ontobuild.storage.neo4j.snapshot import (
    DECODING_ERRORS,
    FORMAT_VERSION,
    Chunk,
    Manifest,
    Snapshot,
    decode_snapshot,
    encode_snapshot,
)
from ontobuild.storage.neo4j.version1 import decode_version_1

log = logging.getLogger(__name__)

_LOCK_NOTICE_DELAY_SECONDS = 3
_PROPERTIES = (
    *("name", "taxonomy", "format", "root", "terms", "links", "method", "seeds", "sources"),
    *("decisions", "ranked", "snapshot"),
)
_CHUNK_KEY = re.compile(r"snapshot_\d+")
_PATTERN = "(n:OntobuildTaxonomy {name: $name})"
_LOCK = "SET n.ontobuild_lock = true REMOVE n.ontobuild_lock RETURN elementId(n)"
_READ_STATE = f"""
MATCH {_PATTERN} WHERE elementId(n) = $element_id RETURN n.format, n.ranked, n.snapshot, keys(n)
"""
_DELETE = f"""
MATCH {_PATTERN} SET n += $null_properties REMOVE n:OntobuildTaxonomy
WITH n WHERE labels(n) = [] AND keys(n) = [] AND NOT (n)--() DELETE n
"""


class CorruptSnapshotError(ProjectError):
    """A taxonomy's snapshot cannot be decoded."""

    def __init__(self, name: str) -> None:
        super().__init__(
            f"The snapshot of {name!r} in Neo4j is corrupt, so deletions and changes made there "
            "cannot be detected. Pass `overwrite=True` to `ontobuild neo4j push` to rewrite it."
        )


class TaxonomySummary(Struct, frozen=True):
    """A taxonomy in Neo4j, with its numbers of terms and direct links at the last push."""

    name: str
    root: str
    terms: int
    links: int


def list_taxonomies(runner: Session | Transaction) -> list[TaxonomySummary]:
    """Return the taxonomies in the database, sorted by name."""
    query = "MATCH (n:OntobuildTaxonomy) RETURN n.name, n.root, n.terms, n.links ORDER BY n.name"
    return [TaxonomySummary(*row) for row in runner.run(query)]


class MetadataNode:
    """A taxonomy's metadata node, locked until `tx` ends. The caller commits `tx`.

    Attributes:
        is_ranked: Whether the graph has ranks, which a push must then recompute.
    """

    def __init__(self, tx: Transaction, name: str, state: list[Any]) -> None:
        self.tx = tx
        self.name = name
        self._version, is_ranked, self._snapshot_text, keys = state
        self.is_ranked = bool(is_ranked)
        self._chunk_keys = [key for key in keys if _CHUNK_KEY.fullmatch(key)]
        self._manifest: Manifest | None = None

    @property
    def is_version_1(self) -> bool:
        """Whether the graph has format 1."""
        return bool(self._version == 1)

    @property
    def has_snapshot(self) -> bool:
        """False before the first push."""
        return self._snapshot_text is not None

    def read_snapshot(
        self, target: Taxonomy | None = None, known_chunks: Sequence[Chunk] = ()
    ) -> Snapshot | None:
        """Return the snapshot of the last push; None before the first.

        Args:
            target: A later version, from which the terms of a format 1 graph get identifiers.
            known_chunks: Chunks that need not be read.

        Raises:
            CorruptSnapshotError: It cannot be decoded.
        """
        if not self.has_snapshot:
            return None
        try:
            if self.is_version_1:
                return decode_version_1(self._snapshot_text, target)
            manifest = msgspec.json.decode(self._snapshot_text, type=Manifest)
            snapshot = decode_snapshot(manifest, known_chunks, self._read_properties)
        except DECODING_ERRORS as error:
            raise CorruptSnapshotError(self.name) from error
        self._manifest = manifest
        return snapshot

    def encode_snapshot(self, snapshot: Snapshot, chunks: Sequence[Chunk]) -> dict[str, Any]:
        """Return the properties that store `snapshot`, with a summary that Cypher can query.

        The result is empty if they are as `read_snapshot` found them. This runs no query.
        """
        updates = encode_snapshot(snapshot, chunks, self._manifest)
        if not updates:
            return {}
        taxonomy = snapshot.taxonomy
        summary = {
            "taxonomy": self.name,
            "format": FORMAT_VERSION,
            "root": taxonomy.root,
            "terms": len(taxonomy.terms),
            "links": len(taxonomy.direct_links),
            "method": taxonomy.settings.method,
            "seeds": list(taxonomy.settings.seeds),
            "sources": list(taxonomy.settings.sources),
            "decisions": [
                f"{decision.action}: {' -> '.join(filter(None, (decision.term, decision.other)))}"
                for decision in taxonomy.decisions
            ],
        }
        return dict.fromkeys(() if self._manifest else self._chunk_keys) | updates | summary

    def mark_ranked(self) -> None:
        """Record that the graph has ranks."""
        self.set_properties({"ranked": True})

    def delete(self) -> None:
        """Delete the node. If it has user data, remove only ontobuild's label and properties."""
        null_properties = dict.fromkeys((*_PROPERTIES, *self._chunk_keys))
        self.tx.run(_DELETE, name=self.name, null_properties=null_properties).consume()

    def set_properties(self, properties: dict[str, Any]) -> None:
        """Set properties, or remove those whose value is None."""
        query = f"MATCH {_PATTERN} SET n += $properties"
        self.tx.run(query, name=self.name, properties=properties).consume()

    def _read_properties(self, keys: list[str]) -> list[str]:
        query = f"MATCH {_PATTERN} RETURN [key IN $keys | n[key]]"
        return self.tx.run(query, name=self.name, keys=keys).value()[0] if keys else []


@contextmanager
def lock_taxonomy(session: Session, name: str, *, create: bool = False) -> Iterator[MetadataNode]:
    """Begin a transaction that holds the taxonomy's lock, and yield its metadata node.

    Readers lock too: under read-committed isolation they could see part of a push.
    """
    rows: list[list[Any]] = []
    while not rows:  # the previous holder of the lock may have deleted the node
        with session.begin_transaction() as tx:
            element_id = _acquire_lock(tx, name, create)
            rows = tx.run(_READ_STATE, name=name, element_id=element_id).values()
            for state in rows:
                if state[0] not in (None, 1, FORMAT_VERSION):
                    raise ProjectError(
                        f"A newer ontobuild wrote {name!r} to Neo4j. "
                        "Upgrade, or set `name` to another name."
                    )
                yield MetadataNode(tx, name, state)
            if not tx.closed():
                tx.rollback()


def _acquire_lock(tx: Transaction, name: str, create: bool) -> str:
    """Wait for the write lock on the metadata node, and return the node's element id."""
    message = f"Waiting for another command on {name!r}."
    notice = threading.Timer(_LOCK_NOTICE_DELAY_SECONDS, log.info, [message])
    notice.start()
    try:
        clause = "MERGE" if create else "MATCH"
        element_ids: list[str] = tx.run(f"{clause} {_PATTERN} {_LOCK}", name=name).value()
    finally:
        notice.cancel()
    if not element_ids:
        names = ", ".join(repr(summary.name) for summary in list_taxonomies(tx))
        advice = f"It holds {names}; set `name` to one of them, or" if names else "To add it,"
        raise ProjectError(
            f"Neo4j holds no taxonomy named {name!r}. {advice} run `ontobuild neo4j push`."
        )
    return element_ids[0]
