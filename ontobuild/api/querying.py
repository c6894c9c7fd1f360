"""Query a taxonomy with SPARQL."""

from os import PathLike

from ontobuild.sparql.execution import execute_query
from ontobuild.sparql.ready_queries import Parameters, resolve_query
from ontobuild.sparql.result import QueryResult
from ontobuild.storage.project.persistence import TaxonomyLike


def sparql(
    taxonomy: TaxonomyLike,
    query: str | PathLike[str],
    parameters: Parameters = (),
    *,
    base_iri: str | None = None,
) -> QueryResult:
    """Run a read-only SPARQL 1.1 query over the SKOS and OWL views of a taxonomy.

    Args:
        taxonomy: A `Taxonomy`, or the path of a project file.
        query: The query's text, the path of a file, or the name of a ready query.
        parameters: The terms for the query's `$` variables, in order or by name, as in
            `sparql("zoo.db", "ancestors", "cat")`.
        base_iri: The namespace of the terms' IRIs, which the prefix `:` stands for. By default,
            the project's.

    Returns:
        The rows or triples, as Python values or in a standard format.

    Raises:
        QueryError: The query is malformed, too large or not allowed, or `parameters` do not
            match its variables.
        UnknownTermError: A parameter is not a term of the taxonomy.
        InputError: `base_iri` is not an absolute IRI.
        ProjectError: The project cannot be read.
    """
    text, arguments = resolve_query(query, parameters)
    return execute_query(taxonomy, text, arguments, base_iri)
