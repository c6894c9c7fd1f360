"""Inspect and clear the cache directory."""

from ontobuild.storage.cache import CacheContents, delete_cache_entries, inspect_cache


def cache_contents() -> CacheContents:
    """Describe the cache.

    Returns:
        Its directory, the size in bytes of each kind of entry, and the indexed corpora.
    """
    return inspect_cache()


def clear_cache(*kinds: str) -> int:
    """Delete cache entries. Other files in the cache directory are not touched.

    Args:
        *kinds: Any of "indexes", "embeddings", "exports", "search", "sparql" and "neo4j";
            all of them by default.

    Returns:
        The number of bytes freed.

    Raises:
        InputError: A kind is unknown. Nothing is deleted.
    """
    return delete_cache_entries(kinds)
