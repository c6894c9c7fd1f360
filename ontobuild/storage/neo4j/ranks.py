"""Compute and store out-degree, in-degree and PageRank in plain Cypher.

Out-degree and in-degree are those of Kozareva, Hovy and Riloff (2009). A link weighs at least 1.
"""

from msgspec import Struct
from neo4j import Transaction

from ontobuild.model.progress import Progress

_DAMPING = 0.85
_MIN_MASS = 1e-12

# `name IS NOT NULL` lets the planner use the index on (taxonomy, name).
_SET_OUT_DEGREE = """
MATCH (c:Candidate {taxonomy: $name}) WHERE c.name IS NOT NULL AND (c)-[:GENERATED]-()
WITH collect(c) AS members
WITH members, CASE WHEN size(members) > 1 THEN size(members) - 1 ELSE 1 END AS other_count
UNWIND members AS c
OPTIONAL MATCH (c)-[r:GENERATED]->()
WITH c, other_count, sum(toFloatOrNull(r.weight)) AS weight
SET c.out_degree = toFloat(weight) / other_count
"""
_SET_IN_DEGREE = """
MATCH (c:Candidate {taxonomy: $name})<-[:FOUND]-(pair:Pair) WHERE c.name IS NOT NULL
WITH collect(DISTINCT c) AS hypernyms, count(DISTINCT pair) AS pair_count
WITH hypernyms, size(hypernyms) + pair_count - 1 AS other_count
UNWIND hypernyms AS c
MATCH (c)<-[r:FOUND]-(:Pair)
WITH c, other_count, sum(toFloatOrNull(r.weight)) AS weight
SET c.in_degree = toFloat(weight) / other_count
"""
_RESET_DEGREES = """
MATCH (c:Candidate {taxonomy: $name}) WHERE c.name IS NOT NULL AND c.ontobuild_id IS NOT NULL
SET c.out_degree = 0.0, c.in_degree = 0.0
"""

# PageRank is proportional to (1 + dA + (dA)^2 + ...) applied to a mass of 1 on every term.
# Each iteration propagates the frontier's mass one level up. In a DAG the series is finite, so
# the result is exact.
_MATCH_TERMS = "MATCH (t:Term {taxonomy: $name}) WHERE t.name IS NOT NULL"
_INITIAL_FRONTIER = f"{_MATCH_TERMS} WITH t, 1.0 AS mass"
_NEXT_FRONTIER = """
UNWIND $frontier AS entry MATCH (t) WHERE elementId(t) = entry[0] WITH t, entry[1] AS mass
"""
_PROPAGATE_MASS = """
MATCH (t)-[r:IS_A]->(parent:Term) WHERE parent.taxonomy = t.taxonomy AND parent.name IS NOT NULL
WITH t, mass, parent, max(toFloatOrNull(r.weight)) AS stored_weight
WITH t, mass, parent, CASE WHEN stored_weight > 1 THEN stored_weight ELSE 1.0 END AS weight
WITH t, mass, collect([parent, weight]) AS links, sum(weight) AS total
UNWIND links AS link
WITH link[0] AS parent, sum($damping * mass * link[1] / total) AS mass WHERE mass > $min_mass
RETURN collect([elementId(parent), mass])
"""
_SET_TERM_RANKS = f"""
{_MATCH_TERMS}
WITH t, 1.0 + coalesce($received_mass[elementId(t)], 0.0) AS mass
WITH collect([t, mass]) AS terms, sum(mass) AS total
UNWIND terms AS term
WITH term[0] AS t, term[1] / total AS pagerank
WHERE $include_user_terms OR t.ontobuild_id IS NOT NULL OR t.pagerank IS NOT NULL
OPTIONAL MATCH (c:Candidate)-[:BECAME]->(t)
WITH t, pagerank,
     coalesce(max(c.out_degree), 0.0) AS out_degree, coalesce(max(c.in_degree), 0.0) AS in_degree
SET t.pagerank = pagerank, t.out_degree = out_degree, t.in_degree = in_degree
RETURN collect([t.name, pagerank, out_degree, in_degree])
"""


class Ranks(Struct, frozen=True):
    """A term's centrality. A degree is 0 for a term outside that harvest graph."""

    pagerank: float
    out_degree: float
    in_degree: float


def update_ranks(
    tx: Transaction, name: str, progress: Progress, *, include_user_terms: bool
) -> dict[str, Ranks]:
    """Store the ranks of the current graph, and return them by term, highest PageRank first.

    With `include_user_terms=False`, a term that a user created is written to only if it
    already has ranks.
    """
    for query in (_RESET_DEGREES, _SET_OUT_DEGREE, _SET_IN_DEGREE):
        progress("Ranking in Neo4j", 0, None)
        tx.run(query, name=name).consume()
    parameters = {"name": name, "damping": _DAMPING, "min_mass": _MIN_MASS}
    received_mass: dict[str, float] = {}
    frontier = tx.run(_INITIAL_FRONTIER + _PROPAGATE_MASS, parameters).value()[0]
    while frontier:
        for element_id, mass in frontier:
            received_mass[element_id] = received_mass.get(element_id, 0.0) + mass
        result = tx.run(_NEXT_FRONTIER + _PROPAGATE_MASS, parameters, frontier=frontier)
        frontier = result.value()[0]
    rows = tx.run(
        _SET_TERM_RANKS,
        name=name,
        received_mass=received_mass,
        include_user_terms=include_user_terms,
    ).value()[0]
    rows.sort(key=lambda row: (-row[1], str(row[0])))
    return {str(label): Ranks(*ranks) for label, *ranks in rows}
