// The 25 terms whose label, synonyms or definition best match some words.
// Lucene's operators become spaces, so any text is a valid query.
// Cypher 25 deprecates the procedure for SEARCH, which Neo4j 5 lacks.
CYPHER 5
WITH trim(reduce(words = toLower($text),
     symbol IN split('\\\u002b-!():^[]"{}~*?|\u0026/<>=', '') | replace(words, symbol, ' '))) AS words
WHERE words <> ''
WITH replace('name:(@)^3 alt_labels:(@)^2 definition:(@)', '@', words) AS query
CALL db.index.fulltext.queryNodes('ontobuild_search', query) YIELD node AS t, score
WHERE t.taxonomy = $taxonomy
RETURN t.name AS term, t.alt_labels AS synonyms, t.definition AS definition, t.iri AS iri, score
ORDER BY score DESC, term
LIMIT 25
