"""Download jars from Maven Central."""

import hashlib
import shutil
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import requests
from filelock import FileLock
from requests.adapters import HTTPAdapter, Retry

from ontobuild.model.errors import ServiceError
from ontobuild.model.progress import Progress, ignore_progress

_REPOSITORY_URL = "https://repo.maven.apache.org/maven2"
_TIMEOUT_SECONDS = 60
_WORKER_COUNT = 8
_RETRY = Retry(3, backoff_factor=0.5, status_forcelist=(429, 500, 502, 503, 504))


def read_coordinates(path: Path) -> list[str]:
    """Return the Maven coordinates in a file that has one per line and `#` comment lines."""
    return [line for line in path.read_text().splitlines() if line and not line.startswith("#")]


def fetch_jars(
    coordinates: Iterable[str], directory: Path, progress: Progress = ignore_progress
) -> Path:
    """Download artifacts into `directory`, unless it exists. Dependencies are not resolved.

    The directory is created by a rename, so it is either complete or absent.

    Args:
        coordinates: Maven coordinates, as `group:artifact[:jar[:classifier]]:version`.
        directory: The directory to create.
        progress: Called after each artifact.

    Returns:
        `directory`.

    Raises:
        ServiceError: A download failed, or a file does not match its published checksum.
    """
    directory.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{directory}.lock"):
        if not directory.exists():
            staging_directory = Path(f"{directory}.partial")
            shutil.rmtree(staging_directory, ignore_errors=True)  # left by a killed process
            try:
                staging_directory.mkdir()
                _download_jars(list(coordinates), staging_directory, progress)
                staging_directory.rename(directory)
            except OSError as error:  # includes every exception of requests
                raise ServiceError(
                    f"Cannot download jars from Maven Central to {directory}: {error}. "
                    "Check the network connection and the free disk space, then try again."
                ) from error
            finally:
                shutil.rmtree(staging_directory, ignore_errors=True)
    return directory


def _download_jars(coordinates: list[str], directory: Path, progress: Progress) -> None:
    progress("Downloading jars", 0, len(coordinates))
    with requests.Session() as session:
        session.mount(_REPOSITORY_URL, HTTPAdapter(max_retries=_RETRY))
        pool = ThreadPoolExecutor(_WORKER_COUNT)
        try:
            downloads = pool.map(partial(_download_jar, session, directory), coordinates)
            for count, _ in enumerate(downloads, 1):
                progress("Downloading jars", count, len(coordinates))
        finally:
            pool.shutdown(cancel_futures=True)  # otherwise Ctrl-C waits for every download


def _download_jar(session: requests.Session, directory: Path, coordinate: str) -> None:
    group, artifact, *qualifiers, version = coordinate.split(":")
    filename = "-".join((artifact, version, *qualifiers[1:])) + ".jar"
    url = "/".join((_REPOSITORY_URL, *group.split("."), artifact, version, filename))
    content = _fetch_content(session, url)
    if (
        hashlib.sha1(content).hexdigest().encode()
        not in _fetch_content(session, f"{url}.sha1").lower()
    ):
        raise ServiceError(f"{url} does not match its published checksum. Try again.")
    (directory / f"{group}.{filename}").write_bytes(content)


def _fetch_content(session: requests.Session, url: str) -> bytes:
    response = session.get(url, timeout=_TIMEOUT_SECONDS)
    response.raise_for_status()
    return response.content
