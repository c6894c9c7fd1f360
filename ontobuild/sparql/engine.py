"""Validate and evaluate read-only SPARQL 1.1 queries."""

from collections.abc import Mapping

from pyoxigraph import Literal, Variable

from ontobuild.interchange.rdf.nodes import decode_literal, encode_string
from ontobuild.interchange.rdf.vocabulary import LANGUAGE
from ontobuild.model.errors import QueryError
from ontobuild.sparql.reachability import find_reachable_properties
from ontobuild.sparql.result import QueryResult
from ontobuild.sparql.rewriting import apply_edits, expand_select_star, tag_label_strings
from ontobuild.sparql.store import TripleStore
from ontobuild.sparql.validation import check_with_oxigraph, validate_query


class ValidatedQuery:
    """A query that is safe to run.

    Attributes:
        properties: The IRIs of the properties that a store must hold to evaluate it.

    Raises:
        QueryError: The query is malformed, too large or not allowed.
    """

    def __init__(self, text: str, prefixes: dict[str, str]) -> None:
        self._prefixes = prefixes
        tokens, tree = validate_query(text, self._prefixes)
        self.properties = find_reachable_properties(tree)
        edits = tag_label_strings(tree)
        if tree.query.name == "SelectQuery" and not tree.query.projection:
            edits |= expand_select_star(tokens, check_with_oxigraph(text, self._prefixes))
        self._text = apply_edits(text, edits)
        if edits:
            check_with_oxigraph(self._text, self._prefixes)  # no unchecked text may run

    def run(self, store: TripleStore, arguments: Mapping[str, str]) -> QueryResult:
        """Evaluate the query, with each argument bound as a label to the variable of its name.

        Raises:
            QueryError: Evaluation failed.
        """
        try:
            result = store.triples.query(
                self._text,
                prefixes=self._prefixes,
                substitutions={
                    Variable(name): _create_label(label) for name, label in arguments.items()
                },
            )
            return QueryResult(result)
        except (RuntimeError, ValueError) as error:
            raise QueryError(f"The query cannot run: {error}.") from error


def _create_label(label: str) -> Literal:
    """Return the literal that the store has for `label`, whose control characters are spaces."""
    return Literal(decode_literal(encode_string(label))[0], language=LANGUAGE)
