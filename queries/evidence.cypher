// The sentences behind a link, or why it was inferred and the passage that this rests on.
MATCH (:Term {taxonomy: $taxonomy, name: $term})-[link:IS_A|IMPLIED]->(:Term {name: $parent})
UNWIND range(0, coalesce(size(link.snippets), 1) - 1) AS i
RETURN link.confidence AS confidence, link.snippets[i] AS sentence, link.sources[i] AS source,
       link.inferred AS reason, link.passage AS passage, link.passage_source AS passage_source,
       link.asserted AS asserted
ORDER BY source, sentence
