"""A directory of benchmark data, verified against manifest.toml."""

import argparse
import hashlib
import os
from compression import zstd
from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct

from ontobuild.filesystem import get_cache_directory
from ontobuild.model.errors import InputError

MANIFEST_PATH = Path(__file__).with_name("manifest.toml")


class DataFile(Struct, frozen=True, forbid_unknown_fields=True):
    """One file of a data set."""

    path: str
    """Relative to the data directory."""
    sha256: str
    """Of the decompressed content for a .zst file, since compressors differ in their output."""
    url: str = ""
    """Where this exact file can be downloaded, if anywhere."""


class Dataset(Struct, frozen=True, forbid_unknown_fields=True):
    """Files with one origin."""

    credit: str
    source: str
    """The public origin, and how the files were derived from it."""
    files: tuple[DataFile, ...]
    converter: str = ""
    """The key in `converters.CONVERTERS` of the function that derives the files."""
    input_url: str = ""
    """Where to download the converter's input."""
    input_package: str = ""
    """The pip requirement of a wheel that holds the converter's input, in place of a URL."""
    input_member: str = ""
    """The input's path in that wheel."""
    root_id: str = ""
    """The concept whose subtree the conversion keeps."""
    system_directory: str = ""
    """Where a system package installs the files. Used if the data directory lacks them."""


@cache
def read_manifest(path: Path = MANIFEST_PATH) -> dict[str, Dataset]:
    """Return the data sets by name."""
    return msgspec.toml.decode(path.read_bytes(), type=dict[str, Dataset])


def compute_checksum(path: Path) -> str:
    """Return the value of `DataFile.sha256` for the file at `path`."""
    with (zstd.open if path.suffix == ".zst" else open)(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class DataStore(Struct, frozen=True):
    """Resolves data set names to verified local files."""

    directory: Path
    verify_checksums: bool = True
    manifest_path: Path = MANIFEST_PATH

    @property
    def datasets(self) -> dict[str, Dataset]:
        return read_manifest(self.manifest_path)

    def get_files(self, name: str) -> list[Path]:
        """Return the files of the data set `name`, in manifest order.

        Raises:
            InputError: A file is missing or has the wrong checksum. The message names its source.
        """
        dataset = self.datasets[name]
        paths = [self.directory / file.path for file in dataset.files]
        if dataset.system_directory and not any(map(Path.exists, paths)):
            installed = [Path(dataset.system_directory, path.name) for path in paths]
            paths = installed if all(map(Path.exists, installed)) else paths
        for file, path in zip(dataset.files, paths, strict=True):
            if problem := self._find_problem(file, path):
                remedy = (
                    f"Run `python -m benchmarks.data {name}` to fetch it, or pass"
                    if dataset.converter or file.url
                    else "It has no automatic download: prepare it from that source, or pass"
                )
                raise InputError(
                    f"{path} {problem}. Source: {dataset.source} {remedy} --data with a "
                    "directory that holds a copy. --no-verify accepts other content."
                )
        return paths

    def get_directory(self, name: str) -> Path:
        """Return the directory that holds the files of the data set `name`, once verified."""
        return self.get_files(name)[0].parent

    def get_fingerprint(self, name: str) -> str:
        """Return a string that changes whenever the content of the data set `name` does."""
        return "".join(map(_get_cached_checksum, self.get_files(name)))

    def _find_problem(self, file: DataFile, path: Path) -> str:
        if not path.is_file():
            return "is missing"
        if self.verify_checksums and (actual := _get_cached_checksum(path)) != file.sha256:
            return f"has SHA-256 {actual}, expected {file.sha256}"
        return ""


def _get_cached_checksum(path: Path) -> str:
    status = path.stat()
    return _compute_checksum_once(path, status.st_size, status.st_mtime_ns)


@cache
def _compute_checksum_once(path: Path, size: int, modification_time: int) -> str:
    try:
        return compute_checksum(path)
    except zstd.ZstdError, EOFError:
        return "unknown (the zstd stream is corrupt)"


def get_default_directory() -> Path:
    """Return $ONTOBUILD_BENCHMARK_DATA, or a subdirectory of ontobuild's cache."""
    configured = os.environ.get("ONTOBUILD_BENCHMARK_DATA")
    return Path(configured) if configured else get_cache_directory() / "benchmarks" / "data"


def add_data_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options that `create_store` reads."""
    parser.add_argument(
        "--data",
        type=Path,
        default=get_default_directory(),
        metavar="DIRECTORY",
        help="the data directory, laid out as in benchmarks/data/manifest.toml "
        "(default: $ONTOBUILD_BENCHMARK_DATA, or a directory in the cache)",
    )
    parser.add_argument(
        "--no-verify",
        dest="verify_checksums",
        action="store_false",
        help="accept files whose checksums differ; the results are then not comparable",
    )


def create_store(arguments: argparse.Namespace) -> DataStore:
    """Return the store that the options of `add_data_arguments` select."""
    return DataStore(arguments.data.expanduser().resolve(), arguments.verify_checksums)
