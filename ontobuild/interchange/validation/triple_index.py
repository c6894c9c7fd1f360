"""An in-memory index of triples by predicate, for the rules to query."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from pyoxigraph import BlankNode, Literal, NamedNode, Quad

NAMESPACES = {
    "dc": "http://purl.org/dc/elements/1.1/",
    "dcterms": "http://purl.org/dc/terms/",
    "IAO": "http://purl.obolibrary.org/obo/IAO_",
    "oboInOwl": "http://www.geneontology.org/formats/oboInOwl#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "skosxl": "http://www.w3.org/2008/05/skos-xl#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
}
_NAMESPACE_IRIS = tuple(NAMESPACES.values())
_BOOLEAN = NamedNode(f"{NAMESPACES['xsd']}boolean")

type Node = str | Literal
"""A literal, a blank node as `_:id`, or an IRI, which is prefixed if it is in `NAMESPACES`."""
type Triple = tuple[str, str, Node]


def compact_iri(iri: str) -> str:
    """Return the node of an IRI.

    >>> compact_iri("http://www.w3.org/2002/07/owl#Class"), compact_iri("urn:zoo:cat")
    ('owl:Class', 'urn:zoo:cat')
    """
    if iri.startswith(_NAMESPACE_IRIS):
        for prefix, namespace in NAMESPACES.items():
            if iri.startswith(namespace):
                return f"{prefix}:{iri.removeprefix(namespace)}"
    return iri


def expand_node(node: str) -> str:
    """Reverse `compact_iri`."""
    prefix, _, local_name = node.partition(":")
    return NAMESPACES[prefix] + local_name if prefix in NAMESPACES else node


def is_blank(node: Node) -> bool:
    """Whether `node` is a blank node."""
    return isinstance(node, str) and node.startswith("_:")


def is_iri(node: Node) -> bool:
    """Whether `node` is neither a literal nor a blank node."""
    return isinstance(node, str) and not node.startswith("_:")


def is_builtin(node: Node) -> bool:
    """Whether `node` is in the vocabulary that OWL reserves."""
    return isinstance(node, str) and node.startswith(("owl:", "rdf:", "rdfs:", "xsd:"))


def convert_quads(quads: Iterable[Quad]) -> Iterator[Triple]:
    """Yield the triples of pyoxigraph's quads. Equal IRIs share one string."""
    nodes: dict[object, str] = {}

    def convert_resource(resource: object) -> str:
        if (node := nodes.get(resource)) is None:
            if isinstance(resource, NamedNode):
                node = compact_iri(resource.value)
            else:  # a triple term is opaque to every rule, as a blank node without triples is
                node = f"_:{resource.value if isinstance(resource, BlankNode) else len(nodes)}"
            nodes[resource] = node
        return node

    for quad in quads:
        value = quad.object
        yield (
            convert_resource(quad.subject),
            convert_resource(quad.predicate),
            value if isinstance(value, Literal) else convert_resource(value),
        )


class TripleIndex:
    """A graph. A triple that is given twice is kept twice."""

    def __init__(self, triples: Iterable[Triple]) -> None:
        index: defaultdict[str, dict[str, list[Node]]] = defaultdict(dict)
        for subject, predicate, value in triples:
            index[predicate].setdefault(subject, []).append(value)
        self._index = dict(index)

    @property
    def predicates(self) -> Iterable[str]:
        """The predicates in use."""
        return self._index.keys()

    def get_values_by_subject(self, predicate: str) -> dict[str, list[Node]]:
        """Return the objects of `predicate` for each of its subjects."""
        return self._index.get(predicate, {})

    def get_values(self, subject: Node, predicate: str) -> Sequence[Node]:
        """Return the objects of `subject` and `predicate`."""
        if not isinstance(subject, str):
            return ()
        return self.get_values_by_subject(predicate).get(subject, ())

    def iterate_triples(self, *predicates: str) -> Iterator[Triple]:
        """Yield the triples of these predicates."""
        for predicate in predicates:
            for subject, values in self.get_values_by_subject(predicate).items():
                for value in values:
                    yield subject, predicate, value

    def iterate_literals(self, predicate: str) -> Iterator[tuple[str, Literal]]:
        """Yield each subject that is an IRI with each of its literals for `predicate`."""
        for subject, _, value in self.iterate_triples(predicate):
            if isinstance(value, Literal) and is_iri(subject):
                yield subject, value

    def get_instances(self, *types: str) -> set[str]:
        """Return the subjects that are stated to have any of `types`."""
        return {subject for name in types for subject in self._instances.get(name, ())}

    def get_list_items(self, head: Node) -> list[Node]:
        """Return the items of an RDF list, up to its end or to where it is broken or circular."""
        items: dict[Node, Node] = {}
        while head not in items and (first := self.get_values(head, "rdf:first")):
            items[head] = first[0]
            head = (self.get_values(head, "rdf:rest") or ["rdf:nil"])[0]
        return list(items.values())

    def find_owner(self, node: str) -> str:
        """Return the entity whose axiom contains a blank node, or else the outermost blank node."""
        visited = set()
        while node in self._referrers and node not in visited:
            visited.add(node)
            node = self._referrers[node]
        return node

    @cached_property
    def _referrers(self) -> dict[Node, str]:
        triples = self.iterate_triples(*(self._index.keys() - {"owl:annotatedTarget"}))
        return {value: subject for subject, _, value in triples if is_blank(value)}

    @cached_property
    def deprecated(self) -> set[str]:
        """The entities whose `owl:deprecated` is the boolean true."""
        return {
            subject
            for subject, value in self.iterate_literals("owl:deprecated")
            if value.datatype == _BOOLEAN and value.value in ("true", "1")
        }

    @cached_property
    def _instances(self) -> dict[Node, list[str]]:
        instances = defaultdict(list)
        for subject, _, value in self.iterate_triples("rdf:type"):
            instances[value].append(subject)
        return instances
