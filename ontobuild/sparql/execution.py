"""Run one query against a taxonomy or project file, loading only the data that it needs."""

import logging
from collections.abc import Mapping

from ontobuild.interchange.iris import get_base_iri, override_base_iri
from ontobuild.interchange.rdf.nodes import collect_prefixes
from ontobuild.model.taxonomy import Taxonomy
from ontobuild.sparql.engine import ValidatedQuery
from ontobuild.sparql.result import QueryResult
from ontobuild.sparql.store import TripleStore
from ontobuild.storage.project.persistence import TaxonomyLike, get_revision, to_taxonomy
from ontobuild.taxonomy.lookup import index_labels_by_key, require_label

_log = logging.getLogger(__name__)

MIN_CACHED_LINKS = 20_000
"""A project with this many links keeps its triples in the cache directory between queries."""


def execute_query(
    taxonomy: TaxonomyLike, text: str, arguments: Mapping[str, str], base_iri: str | None
) -> QueryResult:
    """Run the query `text`, with each argument resolved to a label of the taxonomy.

    Raises:
        QueryError: The query is malformed, too large or not allowed.
        UnknownTermError: An argument is not a term of the taxonomy.
    """
    revision = None if isinstance(taxonomy, Taxonomy) else get_revision(taxonomy)
    outline = override_base_iri(to_taxonomy(taxonomy, evidence=False), base_iri)
    query = ValidatedQuery(text, collect_prefixes(outline))
    labels_by_key = index_labels_by_key(outline) if arguments else {}
    labels = {name: require_label(labels_by_key, term) for name, term in arguments.items()}
    is_large = len(outline.links) >= MIN_CACHED_LINKS

    def run_query(store: TripleStore) -> QueryResult:
        source = outline
        if store.needs_full_load(outline, query.properties):
            if is_large:
                _log.info("Loading the details of %s links first.", f"{len(outline.links):,}")
            source = override_base_iri(to_taxonomy(taxonomy), base_iri)
        store.load_properties(source, query.properties)
        return query.run(store, labels)

    if not (revision and is_large):
        return run_query(TripleStore())
    from ontobuild.sparql.store_cache import run_with_cached_store

    return run_with_cached_store(f"{revision} {get_base_iri(outline)}", run_query)
