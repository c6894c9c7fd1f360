"""The bundled Cypher queries and style, and URLs that open Neo4j Browser with one filled in."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from importlib.resources import files
from urllib.parse import quote, urlencode, urlsplit

from ontobuild.model.errors import InputError
from ontobuild.model.taxonomy import Taxonomy
from ontobuild.storage.neo4j.connection import Neo4jServer
from ontobuild.taxonomy.lookup import require_term

_PARAMETER = re.compile(r"\$(\w+)")
_TEXT_PARAMETER = "text"  # the one parameter that need not be a term
_ESCAPES = {"\\": r"\\", "'": r"\'"}


def load_ready_query(name: str) -> str:
    """Return the Cypher of the bundled query `name`. Raise `InputError` if there is none."""
    queries = {
        file.name.removesuffix(".cypher"): file
        for file in files("ontobuild.queries").iterdir()
        if file.name.endswith(".cypher")
    }
    if file := queries.get(name.lower().replace("_", "-")):
        return file.read_text(encoding="utf-8").rstrip()
    raise InputError(f"There is no ready query {name!r}. Choose from {', '.join(sorted(queries))}.")


def list_term_parameters(cypher: str) -> list[str]:
    """Return the parameters that take terms, in order of first use.

    >>> list_term_parameters("MATCH ({taxonomy: $taxonomy, name: $term})-->({name: $parent})")
    ['term', 'parent']
    """
    return [name for name in dict.fromkeys(_PARAMETER.findall(cypher)) if name != "taxonomy"]


def inline_parameters(cypher: str, values: Mapping[str, str]) -> str:
    r"""Replace parameters with string literals, since a Browser URL cannot set parameters.

    >>> print(inline_parameters("RETURN $term", {"term": "C# & R's"}))
    RETURN 'C\u0023 \u0026 R\'s'
    """

    def format_literal(parameter: re.Match[str]) -> str:
        # Browser decodes a URL before it splits it, so percent-encoding does not protect & # % +.
        text = re.sub(r"[\\'&#%+\x00-\x1f]", _escape_character, values[parameter[1]])
        return f"'{text}'"

    return _PARAMETER.sub(format_literal, cypher)


def build_query_command(
    name: str, terms: Sequence[str], query: str | None, load_taxonomy: Callable[[], Taxonomy]
) -> str:
    """Return the ready `query` about `terms` of the taxonomy `name`, with parameters inlined.

    `load_taxonomy` is called, to resolve the terms' labels, only if the arguments are valid.
    """
    query = query or ("neighbourhood" if terms else "overview")
    cypher = load_ready_query(query)
    parameters = list_term_parameters(cypher)
    terms = [terms] if isinstance(terms, str) else terms
    if len(terms) != len(parameters):
        expected = f"a term for each of: {', '.join(parameters)}" if parameters else "no terms"
        raise InputError(f"The query {query!r} takes {expected}. Quote a term of several words.")
    taxonomy = load_taxonomy()
    values = {
        parameter: term if parameter == _TEXT_PARAMETER else require_term(taxonomy, term)
        for parameter, term in zip(parameters, terms, strict=True)
    }
    return inline_parameters(cypher, values | {"taxonomy": name})


def build_style_command() -> str:
    """Return the command that loads browser.grass. It is JSON, where `#` can be escaped."""
    grass = files("ontobuild.queries").joinpath("browser.grass").read_text()
    rules = {
        selector: dict(re.findall(r'([\w-]+): "?([^;"]*)"?;', body))
        for selector, body in re.findall(r"^(\S+) \{(.*?)^\}", grass, re.M | re.S)
    }
    return ":style " + json.dumps(rules, separators=(",", ":")).replace("#", r"\u0023")


def get_default_browser_url(server: Neo4jServer) -> str:
    """Return the URL of Browser for a server with the default configuration.

    >>> get_default_browser_url(Neo4jServer("bolt://db.example.org:7687"))
    'http://db.example.org:7474/browser/'
    >>> get_default_browser_url(Neo4jServer("neo4j+s://1a2b3c.databases.neo4j.io"))
    'https://browser.neo4j.io/'
    """
    parts = urlsplit(server.uri)
    host = re.sub(r":\d+$", "", parts.netloc)
    if host.endswith(".neo4j.io"):
        return "https://browser.neo4j.io/"
    uses_tls = "+s" in parts.scheme
    return f"https://{host}:7473/browser/" if uses_tls else f"http://{host}:7474/browser/"


def build_command_url(browser_url: str, server: Neo4jServer, command: str) -> str:
    """Return a URL that fills in the server, the user and `command`, but not the password."""
    fields = {"dbms": server.uri.replace("://", f"://{server.username}@", 1)}
    if server.database:
        fields["db"] = server.database
    fields |= {"cmd": "edit", "arg": command}
    return f"{browser_url}?{urlencode(fields, quote_via=quote)}"


def _escape_character(match: re.Match[str]) -> str:
    return _ESCAPES.get(match[0], f"\\u{ord(match[0]):04x}")
