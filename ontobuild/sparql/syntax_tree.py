"""Parse a query with rdflib, for analysis. Oxigraph evaluates it."""

import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from itertools import batched
from typing import Any

from pyparsing import ParseBaseException, ParseResults
from rdflib import URIRef
from rdflib.plugins.sparql.parser import parseQuery
from rdflib.plugins.sparql.parserutils import CompValue

from ontobuild.model.errors import QueryError
from ontobuild.sparql.lexer import Token

type Node = Any
"""A `CompValue` named after its grammar rule, an rdflib term, or a list of nodes."""

# The parser recurses once for each triple pattern, and about 60 times for each bracket.
_RECURSION_LIMIT = 20_000
_parser_lock = threading.Lock()  # the recursion limit and pyparsing's state are process-wide


class SyntaxTree:
    """A parsed query. The value of each string literal is its end offset in the query's text.

    Raises:
        QueryError: The query is not SPARQL 1.1.
    """

    def __init__(self, tokens: Sequence[Token], prefixes: Mapping[str, str]) -> None:
        self.prologue, self.query = _parse_query(_build_parser_input(tokens))
        self.nodes = list(iterate_nodes(self.query))
        self._prefixes = dict(prefixes) | {
            declaration.prefix or "": str(declaration.iri)
            for declaration in self.prologue
            if declaration.name == "PrefixDecl"
        }

    def find_nodes(self, *rules: str) -> list[Node]:
        """Return the nodes of the named grammar rules."""
        return [node for node in self.nodes if get_rule(node) in rules]

    def resolve_iri(self, node: Node) -> str | None:
        """Return the IRI of an IRI reference or prefixed name, or None for any other node."""
        if get_rule(node) == "pname":
            return self._prefixes.get(node.prefix or "", "") + str(node.localname or "")
        return str(node) if isinstance(node, URIRef) else None


def get_rule(node: Node) -> str | None:
    """Return the name of the grammar rule that produced `node`, or None for a term or list."""
    return node.name if isinstance(node, CompValue) else None


def list_children(node: Node) -> list[Node]:
    """Return the nodes directly under `node`."""
    if isinstance(node, CompValue):
        return list(dict.values(node))
    return list(node) if isinstance(node, list | ParseResults) else []


def iterate_nodes(root: Node) -> Iterator[Node]:
    """Yield `root` and every node under it."""
    stack = [root]
    while stack:
        yield (node := stack.pop())
        stack.extend(list_children(node))


def iterate_triples(block: Node) -> Iterator[tuple[Node, ...]]:
    """Yield the subject, predicate and object of each pattern in a `TriplesBlock`."""
    for terms in block.triples or ():
        yield from batched(terms, 3, strict=True)


def _build_parser_input(tokens: Sequence[Token]) -> str:
    """Rebuild the query with offsets in place of strings, since rdflib keeps no positions."""
    parts = []
    previous_end = 0
    for kind, text, end in tokens:
        # Without a space, rdflib reads the `?` of `skos:broader?x` as a path modifier.
        if kind == "variable" or (end - len(text) > previous_end and kind != "language"):
            parts.append(" ")
        if kind == "number":  # rdflib fails on a negative decimal, and no analysis needs the value
            parts.append(f"{text[0]}1" if text[0] in "+-" else "1")
        else:
            parts.append(f'"{end}"' if kind == "string" else text)
        previous_end = end
    # rdflib allows no space before a path modifier or around `^^`, though the grammar does.
    for index, part in enumerate(parts[:-1]):
        if part == " " and (parts[index + 1] in ("^^", "*", "+", "?") or parts[index - 1] == "^^"):
            parts[index] = ""
    return "".join(parts)


def _parse_query(text: str) -> tuple[Node, Node]:
    with _parser_lock:
        previous_limit = sys.getrecursionlimit()
        sys.setrecursionlimit(max(previous_limit, _RECURSION_LIMIT))
        try:
            prologue, query = parseQuery(text)
        except (ParseBaseException, RecursionError, ValueError) as error:
            raise QueryError(
                "The query is not valid SPARQL 1.1. Extensions, such as LATERAL and triple terms, "
                "are not supported."
            ) from error
        finally:
            sys.setrecursionlimit(previous_limit)
    return prologue, query
