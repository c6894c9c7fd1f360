"""Names of sources that are safe to store in a project and its exports."""

from pathlib import Path

from ontobuild.ingest.urls import redact_url


def get_corpus_name(path: str) -> str:
    """Return a file's or directory's name, or a URL without credentials and query.

    >>> get_corpus_name("/srv/docs"), get_corpus_name("https://me:pw@example.org/a.pdf?id=1")
    ('docs', 'https://example.org/a.pdf')
    """
    if "://" in path:
        return redact_url(path)
    return Path(path).name or Path(path).resolve().name
