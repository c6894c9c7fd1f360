"""The taxonomy as last pushed. User edits are the difference between it and the graph.

It is stored in content-addressed chunks, so a push transfers only the chunks that changed.
"""

import base64
import hashlib
import zlib
from collections.abc import Callable, Iterator, Sequence
from compression import zstd
from itertools import count
from operator import attrgetter
from typing import Any

import msgspec
from msgspec import Struct

from ontobuild.model.decisions import Decision
from ontobuild.model.taxonomy import Taxonomy

FORMAT_VERSION = 2
"""The version of the graph model and of the snapshot's encoding."""

LABELS_PER_CHUNK = 1024
"""The mean number of terms whose records, or whose links, are in one chunk."""

DECODING_ERRORS = (KeyError, TypeError, ValueError, msgspec.MsgspecError, zstd.ZstdError)

_LABEL_GETTERS = {"terms": attrgetter("label"), "links": attrgetter("term")}
_FIELD_TYPES = {field.name: field.type for field in msgspec.structs.fields(Taxonomy)}
_COMPRESSION_OPTIONS: dict[int, int] = {
    zstd.CompressionParameter.compression_level: 1,
    zstd.CompressionParameter.checksum_flag: True,
}


class Edit(Struct, frozen=True):
    """An edit made in Neo4j, as an undated decision. A term that a user created has no id."""

    revision: str
    """The revision of the snapshot that it was made on."""
    decision: Decision


class Snapshot(Struct, frozen=True):
    """A pushed taxonomy and its provenance."""

    taxonomy: Taxonomy
    revision: str
    """Changes with every push that takes in edits."""
    project_id: str | None = None
    """None if no project file has pushed it, or if release 0.1.0 wrote the snapshot."""
    kept_edits: tuple[Edit, ...] = ()
    """Edits that the graph already reflects, but that no project file has pushed."""
    version_1_node_ids: dict[str, str] | None = None
    """The node id of each label, if the graph has format 1."""


class Chunk(Struct, frozen=True):
    """A field of a taxonomy, or a slice of its terms or links."""

    field: str
    value: Any
    json: bytes
    digest: str


class Manifest(Struct, frozen=True):
    """The `snapshot` property, as JSON. Field names are serialised."""

    revision: str
    project_id: str | None
    kept_edits: tuple[Edit, ...]
    chunks: tuple[tuple[str, str], ...]
    """The field and the digest of each chunk, in order."""
    properties: dict[str, str]
    """The property that holds each chunk, by digest."""


def split_into_chunks(taxonomy: Taxonomy) -> list[Chunk]:
    """Split a taxonomy at boundaries that depend on labels, so an insertion changes one chunk."""
    chunks = []
    for field in _FIELD_TYPES:
        value = getattr(taxonomy, field)
        get_label = _LABEL_GETTERS.get(field)
        for part in _slice_records(value, get_label) if get_label else [value]:
            json = msgspec.json.encode(part)
            chunks.append(Chunk(field, part, json, hashlib.sha256(json).hexdigest()[:24]))
    return chunks


def encode_snapshot(
    snapshot: Snapshot, chunks: Sequence[Chunk], stored: Manifest | None
) -> dict[str, str | None]:
    """Return the properties to set, or with None to remove, where `stored` is already written."""
    contents = {chunk.digest: chunk.json for chunk in chunks}
    old = stored.properties if stored else {}
    properties = {digest: key for digest, key in old.items() if digest in contents}
    # Property keys are reused, since Neo4j never frees one.
    used_keys = set(properties.values())
    free_keys = (key for index in count() if (key := f"snapshot_{index}") not in used_keys)
    updates: dict[str, str | None] = dict.fromkeys(set(old.values()) - used_keys)
    for digest, json in contents.items():
        if digest not in properties:
            key = properties[digest] = next(free_keys)
            compressed = zstd.compress(json, options=_COMPRESSION_OPTIONS)
            updates[key] = base64.b64encode(compressed).decode()
    order = tuple((chunk.field, chunk.digest) for chunk in chunks)
    manifest = Manifest(
        snapshot.revision, snapshot.project_id, snapshot.kept_edits, order, properties
    )
    if manifest != stored:
        updates["snapshot"] = msgspec.json.encode(manifest).decode()
    return updates


def decode_snapshot(
    manifest: Manifest, known_chunks: Sequence[Chunk], fetch: Callable[[list[str]], list[str]]
) -> Snapshot:
    """Invert `encode_snapshot`, and raise one of `DECODING_ERRORS` if the data is corrupt.

    The result shares the records of `known_chunks`. `fetch` reads the properties of the others.
    """
    values = {(chunk.field, chunk.digest): chunk.value for chunk in known_chunks}
    missing = [key for key in manifest.chunks if key not in values]
    texts = fetch([manifest.properties[digest] for _, digest in missing])
    for (field, digest), text in zip(missing, texts, strict=True):
        values[field, digest] = msgspec.json.decode(decompress_text(text), type=_FIELD_TYPES[field])
    fields: dict[str, Any] = {}
    records: dict[str, list[Any]] = {field: [] for field in _LABEL_GETTERS}
    for field, digest in manifest.chunks:
        if field in records:
            records[field] += values[field, digest]
        else:
            fields[field] = values[field, digest]
    fields |= {field: tuple(items) for field, items in records.items()}
    return Snapshot(Taxonomy(**fields), manifest.revision, manifest.project_id, manifest.kept_edits)


def decompress_text(text: str) -> bytes:
    """Decode Base64 of Zstandard, a form that any Cypher export can carry."""
    return zstd.decompress(base64.b64decode(text))


def _slice_records(
    records: tuple[Any, ...], get_label: Callable[[Any], str]
) -> Iterator[tuple[Any, ...]]:
    start, previous_label = 0, None
    for index, label in enumerate(map(get_label, records)):
        if label != previous_label:
            previous_label = label
            if index and not zlib.crc32(label.encode()) % LABELS_PER_CHUNK:
                yield records[start:index]
                start = index
    yield records[start:]
