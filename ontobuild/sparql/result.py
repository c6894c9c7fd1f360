"""A query's result, as Python values or in a standard format."""

import io
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property

from pyoxigraph import (
    Literal,
    NamedNode,
    Quad,
    QueryBoolean,
    QueryResultsFormat,
    QuerySolutions,
    QueryTriples,
    RdfFormat,
    parse,
    parse_query_results,
    serialize,
)

from ontobuild.interchange.rdf.vocabulary import PREFIXES, expand_name
from ontobuild.interchange.rdf.writer import SYNTAXES
from ontobuild.interchange.tables.csv_writer import write_csv
from ontobuild.model.errors import QueryError

type Value = str | int | float | bool | None

TABLE_FORMATS = {
    "json": QueryResultsFormat.JSON,
    "xml": QueryResultsFormat.XML,
    "csv": QueryResultsFormat.CSV,
    "tsv": QueryResultsFormat.TSV,
}
_GRAPH_EQUIVALENTS = {"json": "jsonld", "xml": "rdfxml"}
_CONVERTERS: dict[NamedNode, Callable[[str], Value]] = {
    expand_name("xsd:integer"): int,
    expand_name("xsd:decimal"): float,
    expand_name("xsd:double"): float,
    expand_name("xsd:float"): float,
    expand_name("xsd:boolean"): lambda text: text in ("true", "1"),
}


class QueryResult:
    """The rows of a SELECT, the one row of an ASK, or the triples of a CONSTRUCT or DESCRIBE.

    It is true when it has rows, or when the result of ASK is true.
    """

    def __init__(self, result: QuerySolutions | QueryBoolean | QueryTriples) -> None:
        # Bytes are compact, outlive the store, and can be read more than once.
        self.is_graph = isinstance(result, QueryTriples)
        self._ask_result = bool(result) if isinstance(result, QueryBoolean) else None
        if isinstance(result, QueryTriples):
            self.columns: tuple[str, ...] = ("subject", "predicate", "object")
            self._data = result.serialize(format=RdfFormat.N_TRIPLES) or b""
            return
        if isinstance(result, QuerySolutions):
            self.columns = tuple(variable.value for variable in result.variables)
        else:
            self.columns = ("answer",)
        self._data = result.serialize(format=QueryResultsFormat.TSV) or b""

    @cached_property
    def rows(self) -> list[tuple[Value, ...]]:
        """Labels and IRIs as strings, numbers as numbers, and None where a variable is unbound."""
        if self.is_graph:
            return [tuple(map(_convert_node, quad.triple)) for quad in self._parse_triples()]
        result = self._parse_solutions()
        if isinstance(result, QueryBoolean):
            return [(bool(result),)]
        return [tuple(map(_convert_node, solution)) for solution in result]

    @property
    def media_types(self) -> dict[str, str]:
        """The media type of each format that can hold this result, the default first."""
        formats = SYNTAXES if self.is_graph else TABLE_FORMATS
        return {name: syntax.media_type for name, syntax in formats.items()}

    def serialize(self, format: str, *, line_end: str = "\n") -> bytes:
        """Serialise the result.

        Args:
            format: json, xml, csv or tsv; for a graph, turtle, rdfxml, jsonld, ntriples or csv.
            line_end: The line terminator of CSV, in which spreadsheet formulas are escaped.

        Returns:
            The document in UTF-8.

        Raises:
            QueryError: `format` cannot hold this kind of result.
        """
        if format == "csv":
            stream = io.StringIO()
            rows = (tuple(map(format_cell, row)) for row in self.rows)
            write_csv(stream, self.columns, rows, line_end)
            return stream.getvalue().encode()
        if self.is_graph and (syntax := SYNTAXES.get(_GRAPH_EQUIVALENTS.get(format, format))):
            return serialize(self._parse_triples(), format=syntax, prefixes=PREFIXES) or b""
        if not self.is_graph and format in TABLE_FORMATS:
            return self._parse_solutions().serialize(format=TABLE_FORMATS[format]) or b""
        raise QueryError(
            f"This query's result cannot be written as {format}. "
            f"Choose from {', '.join(self.media_types)}."
        )

    def __iter__(self) -> Iterator[tuple[Value, ...]]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    def __bool__(self) -> bool:
        return bool(self.rows) if self._ask_result is None else self._ask_result

    def __repr__(self) -> str:
        return f"<QueryResult of {', '.join(self.columns)}: {len(self)} rows>"

    def _parse_triples(self) -> Iterator[Quad]:
        return parse(self._data, RdfFormat.N_TRIPLES, lenient=True)

    def _parse_solutions(self) -> QuerySolutions | QueryBoolean:
        return parse_query_results(self._data, QueryResultsFormat.TSV)


def format_cell(value: Value) -> str | int | float:
    """Return a table cell: "true" or "false" for a boolean, and "" for None."""
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else value


def _convert_node(node: object) -> Value:
    if isinstance(node, Literal):
        with suppress(ValueError):  # a query can construct an ill-typed literal: "x"^^xsd:integer
            return _CONVERTERS.get(node.datatype, str)(node.value)
    if isinstance(node, Literal | NamedNode):
        return node.value
    return None if node is None else str(node)
