// The 50 direct links of lowest confidence.
MATCH (t:Term {taxonomy: $taxonomy})-[link:IS_A]->(parent:Term)
WHERE coalesce(parent.status, '') <> 'virtual'
RETURN t.name AS term, parent.name AS parent,
       coalesce(link.confidence, 1.0) AS confidence, coalesce(link.weight, 0) AS weight
ORDER BY confidence, term, parent
LIMIT 50
