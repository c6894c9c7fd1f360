// Everything that a term is a kind of.
MATCH (t:Term {taxonomy: $taxonomy, name: $term})-[:IS_A*]->(above:Term)
WHERE coalesce(above.status, '') <> 'virtual'
RETURN DISTINCT above.name AS ancestor
ORDER BY ancestor
