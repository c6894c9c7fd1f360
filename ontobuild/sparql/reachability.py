"""Find the properties that a query can match, so that only those are loaded."""

from rdflib import BNode, Variable

from ontobuild.interchange.rdf.vocabulary import expand_name
from ontobuild.sparql.store import ANY_PROPERTY
from ontobuild.sparql.syntax_tree import (
    Node,
    SyntaxTree,
    get_rule,
    iterate_nodes,
    iterate_triples,
    list_children,
)

# A path of length zero matches a term only if some triple mentions it.
_ALWAYS_LOADED = expand_name("skos:prefLabel").value


def find_reachable_properties(tree: SyntaxTree) -> frozenset[str]:
    """Return the IRIs of the properties that can affect the result: a superset, if in doubt."""
    predicates = [
        predicate
        for block in tree.find_nodes("TriplesBlock")
        for _, predicate, _ in iterate_triples(block)
    ]
    if (
        tree.find_nodes("DescribeQuery", "PathNegatedPropertySet")
        or any(declaration.name == "Base" for declaration in tree.prologue)
        or any(isinstance(predicate, Variable) for predicate in predicates)
        or _has_unanchored_path(tree.query)
    ):
        return frozenset([ANY_PROPERTY])
    iris = map(tree.resolve_iri, iterate_nodes(predicates))
    return frozenset([_ALWAYS_LOADED, *(iri.replace("\\", "") for iri in iris if iri)])


def _has_unanchored_path(query: Node) -> bool:
    """Detect `?a p* ?b`, which pairs every node with itself unless a pattern binds one end."""
    stack: list[tuple[Node, frozenset[Node]]] = [(query, frozenset())]
    while stack:
        node, bound = stack.pop()
        if get_rule(node) in ("SubSelect", "MinusGraphPattern"):
            bound = frozenset()  # these are evaluated without the outer bindings
        elif get_rule(node) == "GroupGraphPatternSub":
            blocks = [part for part in node.part or () if get_rule(part) == "TriplesBlock"]
            nullable_ends = []
            for block in blocks:
                for subject, path, value in iterate_triples(block):
                    ends = [end for end in (subject, value) if isinstance(end, Variable | BNode)]
                    if not _matches_zero_length(path):
                        bound = bound.union(ends)
                    elif len(ends) == 2:
                        nullable_ends.append(ends)
            if any(map(bound.isdisjoint, nullable_ends)):
                return True
        stack.extend((child, bound) for child in list_children(node))
    return False


def _matches_zero_length(path: Node) -> bool:
    match get_rule(path):
        case "PathAlternative":
            return any(map(_matches_zero_length, path.part))
        case "PathSequence":
            return all(map(_matches_zero_length, path.part))
        case "PathElt" | "PathEltOrInverse":
            return path.mod in ("*", "?") or _matches_zero_length(path.part)
    return False
