"""From the paths, directories, globs and URLs that a user names to the files of a corpus."""

import glob
import hashlib
import logging
import os
import re
import stat
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import unquote, urlsplit

from msgspec.structs import replace

from ontobuild.ingest.diagnostics import Diagnostic, ReportDiagnostic, describe_unsupported_files
from ontobuild.ingest.files import InputFile, start_download
from ontobuild.ingest.format_detection import accept_file, is_hidden
from ontobuild.ingest.urls import is_web_url, redact_url
from ontobuild.model.errors import InputError

_log = logging.getLogger(__name__)


def _log_diagnostic(diagnostic: Diagnostic) -> None:
    _log.warning("%s", diagnostic)


def discover_files(
    paths: Sequence[str], report: ReportDiagnostic = _log_diagnostic
) -> list[InputFile]:
    """List the files that `paths` name, each once and in a fixed order.

    Args:
        paths: Files, directories, globs and URLs.
        report: Receives the files that are skipped inside a directory.

    Returns:
        At least one file for each path, with distinct names.

    Raises:
        InputError: A path does not exist, is unreachable or contains no document.
    """
    if not paths:
        raise InputError("No corpus was named. Set `corpus`.")
    files: dict[str, InputFile] = {}
    failures = []
    for path in paths:
        shown_path = redact_url(path) if "://" in path else path
        finder = _FileFinder()
        try:
            found = sorted(finder.find_files(path), key=lambda file: file.name)
        except InputError as error:
            failures.append(Diagnostic(shown_path, str(error)))
            continue
        diagnostics = finder.diagnostics
        if finder.skipped_suffixes:
            message = describe_unsupported_files(finder.skipped_suffixes)
            diagnostics.append(Diagnostic(shown_path, message))
        if not found:
            message = "it contains no text, PDF, DOCX, HTML, table or other document."
            failures += [Diagnostic(shown_path, message), *diagnostics[-3:]]
            continue
        for diagnostic in diagnostics:
            report(diagnostic)
        for file in found:
            files.setdefault(file.uri, file)
    if failures:
        raise InputError("\n".join(map(str, failures)))
    return _disambiguate_names(list(files.values()))


class _FileFinder:
    """Expands one named path, and records what it skips."""

    def __init__(self) -> None:
        self.diagnostics: list[Diagnostic] = []
        self.skipped_suffixes: Counter[str] = Counter()
        self._visited_inodes: set[tuple[int, int]] = set()

    def find_files(self, pattern: str) -> Iterator[InputFile]:
        if is_web_url(pattern):
            return iter([_describe_web_file(pattern)])
        if "://" in pattern:
            return self._list_file_system(pattern)
        path = Path(os.path.expanduser(pattern))  # noqa: PTH111 - Path raises for an unknown user.
        if pattern and path.is_dir():
            return self._walk_directory(os.path.realpath(path), "")
        if pattern and path.exists():
            return self._describe_local_file(os.path.realpath(path), path.name)
        if glob.has_magic(pattern):
            return self._expand_glob(path)
        raise InputError("there is no such file or directory. Check the path.")

    def _expand_glob(self, path: Path) -> Iterator[InputFile]:
        base = next(parent for parent in path.parents if not glob.has_magic(str(parent)))
        parts = [
            part if part == "**" else part.replace("**", "*")
            for part in path.relative_to(base).parts
        ]
        # Unlike glob.glob, this does not follow a cycle of symbolic links.
        matches = sorted(base.glob("/".join(parts)))
        if not matches:
            raise InputError("no file matches this pattern. Check the path.")
        names_suffix = not glob.has_magic(path.suffix or "*")
        for match in matches:
            name = match.relative_to(base)
            if any(map(is_hidden, name.parts)) and not any(map(is_hidden, parts)):
                continue
            if match.is_dir():
                prefix = "".join(f"{part}/" for part in name.parts)
                yield from self._walk_directory(os.path.realpath(match), prefix)
            elif self._was_visited(match.parent):
                continue
            elif names_suffix or accept_file(match.name, self.skipped_suffixes):
                yield from self._describe_local_file(os.path.realpath(match), name.as_posix())

    def _was_visited(self, directory: Path) -> bool:
        status = directory.stat()
        return (status.st_dev, status.st_ino) in self._visited_inodes

    def _walk_directory(self, directory: str, prefix: str) -> Iterator[InputFile]:
        pending = [(directory, prefix)]
        while pending:
            directory, prefix = pending.pop()
            try:
                status = Path(directory).stat()
                if (status.st_dev, status.st_ino) in self._visited_inodes:
                    continue
                self._visited_inodes.add((status.st_dev, status.st_ino))
                with os.scandir(directory) as listing:
                    entries = sorted(listing, key=lambda entry: entry.name)
            except OSError as error:
                message = f"it cannot be listed ({error.strerror})."
                self.diagnostics.append(Diagnostic(prefix or Path(directory).name, message))
                continue
            for entry in entries:
                if is_hidden(entry.name):
                    continue
                is_link = entry.is_symlink()
                path = os.path.realpath(entry) if is_link else entry.path
                if Path(path).is_dir() if is_link else entry.is_dir():
                    # Links go last, so that a directory keeps its own name.
                    pending.insert(0 if is_link else len(pending), (path, f"{prefix}{entry.name}/"))
                elif accept_file(entry.name, self.skipped_suffixes):
                    yield from self._describe_local_file(path, prefix + entry.name)

    def _describe_local_file(self, path: str, name: str) -> Iterator[InputFile]:
        name = os.fsencode(name).decode(errors="replace")
        try:
            status = os.stat(path)  # noqa: PTH116 - a Path for each of a million files is slow.
        except OSError as error:
            self.diagnostics.append(Diagnostic(name, f"it cannot be read ({error.strerror})."))
            return
        if not stat.S_ISREG(status.st_mode):
            message = "it is a pipe or a device. Save its text to a file."
            self.diagnostics.append(Diagnostic(name, message))
            return
        # The change time also detects an edit that restores the size and modification time.
        version = f"{status.st_size}-{status.st_mtime_ns}-{status.st_ctime_ns}"
        yield InputFile(path, name, status.st_size, version)

    def _list_file_system(self, url: str) -> Iterator[InputFile]:
        import fsspec

        try:
            system, path = fsspec.url_to_fs(url)
            if wildcard := re.search(r"[*?[]", path):
                listing = system.glob(path, detail=True)
                base = path[: wildcard.start()].rpartition("/")[0]
            else:
                listing = system.find(path, detail=True)
                base = path.rstrip("/") if system.isdir(path) else path.rpartition("/")[0]
        except ImportError as error:  # fsspec's message names the package.
            raise InputError(f"{error} (with pip install).") from None
        except Exception as error:  # Each file system has its own, which may quote credentials.
            raise InputError(
                f"it cannot be listed ({type(error).__name__}). Check the URL and credentials."
            ) from None
        if not listing:
            raise InputError("no file has this path. Check the URL.")
        first_url, separator, outer_url = url.partition("::")
        root = first_url.rpartition(path.strip("/"))[0] if path.strip("/") else first_url
        for found, details in listing.items():
            name = found.removeprefix(base).lstrip("/")
            if details["type"] != "file":
                continue
            if found == path:
                name = redact_url(name)
            elif any(map(is_hidden, name.split("/"))) or not accept_file(
                name, self.skipped_suffixes
            ):
                continue
            file_url = root + found.lstrip("/") + separator + outer_url
            version = hashlib.sha256(repr(sorted(details.items())).encode()).hexdigest()[:16]
            yield InputFile(_build_uri(file_url), name, details["size"] or 0, version, file_url)


def _describe_web_file(url: str) -> InputFile:
    url = url.partition("#")[0]
    with start_download(url) as response:
        headers = response.headers
    size = int(length) if (length := headers.get("Content-Length", "")).isdecimal() else 0
    version = headers.get("ETag") or headers.get("Last-Modified") or time.time_ns()
    public = urlsplit(redact_url(url))
    name = unquote(public.netloc + (public.path or "/"))
    return InputFile(_build_uri(url), name, size, f"{size}-{version}", url)


def _build_uri(url: str) -> str:
    """Redact `url`. Its parameters may select the file, so a digest of them stands in."""
    uri = redact_url(url)
    if parameters := re.search("[?#;&].*", url):
        uri += f"#{hashlib.sha256(parameters[0].encode(errors='replace')).hexdigest()[:8]}"
    return uri


def _disambiguate_names(files: list[InputFile]) -> list[InputFile]:
    """Prefix duplicate names with their directory's name, and then with a number."""
    name_counts = Counter(file.name for file in files)
    if len(name_counts) == len(files):
        return files
    seen: Counter[str] = Counter()
    renamed = []
    for file in files:
        name = file.name
        if name_counts[name] > 1 and not is_web_url(file.uri):
            name = "/".join(Path(file.uri).parts[1:][-name.count("/") - 2 :])
        seen[name] += 1
        renamed.append(replace(file, name=f"{seen[name]}/{name}" if seen[name] > 1 else name))
    return renamed
