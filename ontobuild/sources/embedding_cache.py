"""Embeddings on disk, so that a rebuild encodes only the texts that are new."""

import logging
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path

import msgspec
import numpy as np
import xxhash
from numpy.typing import NDArray

_log = logging.getLogger(__name__)

type _Encode = Callable[[Sequence[str]], NDArray[np.float16]]


class EmbeddingCache:
    """An SQLite table from the hash of a text to its vector. The text itself is not stored."""

    def __init__(self, path: Path, encode: _Encode, dimensions: int) -> None:
        self._path, self._encode, self._dimensions = path, encode, dimensions

    def __call__(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """Return one row for each text, encoding and storing those that the table lacks."""
        hashes = [xxhash.xxh3_64_intdigest(text.encode(errors="replace")) >> 1 for text in texts]
        rows = dict(self._execute(_SELECT, [(msgspec.json.encode(hashes).decode(),)]))
        if missing := {
            key: text for key, text in zip(hashes, texts, strict=True) if key not in rows
        }:
            vectors = self._encode(list(missing.values()))
            encoded = list(zip(missing, map(np.ndarray.tobytes, vectors), strict=True))
            self._execute("INSERT OR IGNORE INTO embeddings VALUES (?, ?)", encoded)
            rows.update(encoded)
        packed = np.frombuffer(b"".join(map(rows.__getitem__, hashes)), np.float16)
        return packed.reshape(len(texts), self._dimensions).astype(np.float32)

    def _execute(
        self, statement: str, parameters: Sequence[tuple[object, ...]]
    ) -> list[tuple[int, bytes]]:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            with closing(sqlite3.connect(self._path, timeout=60)) as db, db:
                db.execute(
                    "CREATE TABLE IF NOT EXISTS embeddings (hash INTEGER PRIMARY KEY, vector BLOB)"
                )
                return [row for values in parameters for row in db.execute(statement, values)]
        except (sqlite3.Error, OSError) as error:
            # The cache only saves time, so a damaged or unwritable one must not fail a build.
            _log.warning("The embedding cache %s is not usable: %s.", self._path, error)
            return []


_SELECT = "SELECT hash, vector FROM embeddings WHERE hash IN (SELECT value FROM json_each(?))"
