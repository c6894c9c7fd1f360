"""Reports of input that could not be read, aggregated by cause."""

import logging
import re
from collections import Counter
from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from ontobuild.model.errors import InputError

_log = logging.getLogger(__name__)
_MAX_LISTED = 20
_MAX_LISTED_CAUSES = 10
_MAX_LISTED_SUFFIXES = 12
_VARIABLE_DETAIL = re.compile(r" \(.*\)|(?<=line )\d+|(?<=lines )\d+ to \d+|(?<=record )\d+")


class UnavailableError(InputError):
    """A file cannot be read for an external cause: a network, a permission, a missing library."""


class SkippedItems(Struct, frozen=True):
    """The lines, records or pages of a file that were skipped for one cause."""

    unit: str
    first: str
    """The number or title of the first one."""
    cause: str
    count: int = 1

    def __str__(self) -> str:
        if self.count == 1:
            return f"skipped {self.unit} {self.first}: {self.cause}"
        return f"skipped {self.count:,} {self.unit}s, first {self.unit} {self.first}: {self.cause}"


class Diagnostic(Struct, frozen=True, array_like=True):
    """A problem with a file or with part of it."""

    file: str
    message: str | SkippedItems

    def __str__(self) -> str:
        return f"{self.file}: {self.message}"


type ReportDiagnostic = Callable[[Diagnostic], None]
type Warn = Callable[[str | SkippedItems], None]


class DiagnosticCollector:
    """A `ReportDiagnostic` that lists the first diagnostics and counts the others by cause."""

    def __init__(self) -> None:
        self._listed: dict[tuple[str, str], Diagnostic] = {}
        self._unlisted_counts: Counter[tuple[str, str]] = Counter()
        self._last_file: dict[str, str] = {}

    def __call__(self, diagnostic: Diagnostic) -> None:
        message = diagnostic.message
        key = diagnostic.file, message if isinstance(message, str) else message.cause
        if earlier := self._listed.get(key):
            self._listed[key] = replace(earlier, message=_merge_messages(earlier.message, message))
        elif len(self._listed) < _MAX_LISTED:
            self._listed[key] = diagnostic
        elif isinstance(message, SkippedItems):
            self._unlisted_counts[message.unit, message.cause] += message.count
        else:
            cause = _VARIABLE_DETAIL.sub(lambda match: "N" if match[0][0] != " " else "", message)
            # Each chunk of a file may repeat the message.
            self._unlisted_counts["file", cause] += self._last_file.get(cause) != diagnostic.file
            self._last_file[cause] = diagnostic.file

    def log_or_raise(self, document_count: int) -> None:
        """Log the diagnostics as warnings, or raise them as one error if `document_count` is 0."""
        lines = [str(diagnostic) for diagnostic in self._listed.values()]
        causes = self._unlisted_counts.most_common()
        for (unit, cause), count in causes[:_MAX_LISTED_CAUSES]:
            lines.append(f"{count:,} more {unit}{'s' * (count > 1)}: {cause}")
        if other_count := sum(count for _, count in causes[_MAX_LISTED_CAUSES:]):
            lines.append(f"{other_count:,} more files, lines or records have other problems.")
        if not document_count:
            summary = ["No text could be read."] if len(lines) > 1 else []
            lines = lines or ["The files contain no prose. Use documents with running text."]
            raise InputError("\n  ".join([*summary, *lines]))
        for line in lines:
            _log.warning("%s", line)


def _merge_messages(first: str | SkippedItems, second: str | SkippedItems) -> str | SkippedItems:
    if isinstance(first, SkippedItems) and isinstance(second, SkippedItems):
        return replace(first, count=first.count + second.count)
    return first


def describe_unsupported_files(suffix_counts: Counter[str]) -> str:
    """Return the warning for the files of a directory or archive that have no reader.

    >>> describe_unsupported_files(Counter(png=2, log=1))
    'skipped 3 files of unsupported type: 2 .png, 1 .log.'
    """
    ranked = sorted(suffix_counts.items(), key=lambda item: (-item[1], item[0]))
    counts = [f"{count:,} .{suffix}" for suffix, count in ranked[:_MAX_LISTED_SUFFIXES]]
    if other_count := sum(count for _, count in ranked[_MAX_LISTED_SUFFIXES:]):
        counts.append(f"{other_count:,} with other suffixes")
    total = suffix_counts.total()
    return f"skipped {total:,} file{'s' * (total > 1)} of unsupported type: {', '.join(counts)}."


def describe_error(error: Exception) -> str:
    """Return the user's message for an exception that a reader raised."""
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, RecursionError):
        return "its markup is nested too deeply. Save it as text."
    cause = str(error)[:200] or type(error).__name__
    return f"it is damaged or truncated ({cause}). Save or download it again."


def build_unavailable_error(error: Exception) -> UnavailableError:
    """Wrap a disk or network failure, without its message, which may quote credentials."""
    cause = getattr(error, "strerror", None) or type(error).__name__
    return UnavailableError(f"it cannot be read ({cause}). Check your access to it, and try again.")
