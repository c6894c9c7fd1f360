"""The installed ready queries, and the resolution of a name, file or text to a query."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from importlib.resources import files
from itertools import dropwhile, takewhile
from os import PathLike, fspath
from typing import NamedTuple

from ontobuild.filesystem import expand_path
from ontobuild.model.errors import QueryError
from ontobuild.sparql.lexer import MAX_LENGTH, tokenize_query

type Parameters = str | Sequence[str] | Mapping[str, str]


class ReadyQuery(NamedTuple):
    """A query that runs by name. Its first line is a comment that gives the summary."""

    name: str
    summary: str
    parameters: tuple[str, ...]
    text: str


def load_ready_queries() -> dict[str, ReadyQuery]:
    """Return the ready queries by name, in alphabetical order."""
    texts = {
        file.name.removesuffix(".rq"): file.read_text(encoding="utf-8")
        for file in files("ontobuild.queries").iterdir()
        if file.name.endswith(".rq")
    }
    return {
        name: ReadyQuery(name, text.partition("\n")[0].lstrip("# "), list_parameters(text), text)
        for name, text in sorted(texts.items())
    }


def list_parameters(text: str) -> tuple[str, ...]:
    """Return the names of the `$` variables at the start of the SELECT clause.

    >>> list_parameters("SELECT DISTINCT $term $other ?ancestor WHERE { }")
    ('term', 'other')
    """
    clause = dropwhile(lambda token: token.keyword != "SELECT", tokenize_query(text))
    projection = dropwhile(lambda token: token.kind == "word", clause)
    leading = takewhile(lambda token: token.text.startswith("$"), projection)
    return tuple(token.text[1:] for token in leading)


def resolve_query(
    query: str | PathLike[str], parameters: Parameters
) -> tuple[str, Mapping[str, str]]:
    """Return the text of a query given by name, path or text, and its arguments by name.

    Raises:
        QueryError: `query` is none of those, or `parameters` do not match its variables.
    """
    ready_queries = load_ready_queries()
    text = _read_query(query, ready_queries)
    # A user's own query may also run with its `$` variables unbound.
    if parameters or any(text == ready.text for ready in ready_queries.values()):
        return text, _match_parameters(list_parameters(text), parameters)
    return text, {}


def _read_query(query: str | PathLike[str], ready_queries: Mapping[str, ReadyQuery]) -> str:
    name = fspath(query)
    if ready := ready_queries.get(name.lower().replace("_", "-")):
        return ready.text
    with suppress(OSError, ValueError), expand_path(name).open("rb") as file:
        return _decode_query(name, file.read(4 * MAX_LENGTH + 1))
    if isinstance(query, str) and re.search(r"[\s{<]", query) and not query.endswith(".rq"):
        return query
    raise QueryError(
        f'"{name}" is not a query, a readable file or the name of a ready query. '
        f"The ready ones are {', '.join(ready_queries)}."
    )


def _decode_query(name: str, content: bytes) -> str:
    from ontobuild.ingest.decoding import decode_text

    text = decode_text(content).replace("\r\n", "\n")
    if "\0" in text:
        raise QueryError(f"{name} is a binary file, not a query. Name a project with `project`.")
    return text


def _match_parameters(names: Sequence[str], parameters: Parameters) -> Mapping[str, str]:
    terms = [parameters] if isinstance(parameters, str) else parameters
    arguments = terms if isinstance(terms, Mapping) else dict(zip(names, terms, strict=False))
    if len(terms) == len(names) and arguments.keys() == set(names):
        return arguments
    if not names:
        raise QueryError("This query takes no terms. Give the query alone, in quotes.")
    raise QueryError(
        f"This query needs a term for each of: {', '.join(names)}. "
        "Give them after it, in that order or as NAME=TERM, and quote a term of several words."
    )
