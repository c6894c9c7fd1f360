// The ancestors that two terms share.
MATCH (:Term {taxonomy: $taxonomy, name: $term})-[:IS_A*]->(above:Term)
WITH collect(DISTINCT above) AS ancestors
MATCH (:Term {taxonomy: $taxonomy, name: $other})-[:IS_A*]->(above:Term)
WHERE above IN ancestors AND coalesce(above.status, '') <> 'virtual'
RETURN DISTINCT above.name AS ancestor
ORDER BY ancestor
