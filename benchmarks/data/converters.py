"""Convert published ontologies to the tables of edges and labels that `read_ontology` reads."""

import json
from collections import defaultdict
from collections.abc import Callable
from compression import zstd

from ontobuild.interchange.ontology_reader import Ontology
from ontobuild.interchange.readers.namespaces import contract_obo_iri
from ontobuild.interchange.readers.obo_terms import OboDocument
from ontobuild.taxonomy.traversal import find_descendants


def parse_cellxgene_ontology(content: bytes) -> Ontology:
    """Parse cellxgene-ontology-guide's zstd JSON, which gives each ancestor's distance."""
    terms = json.loads(zstd.decompress(content))
    terms = {key: term for key, term in terms.items() if not term["deprecated"]}
    return Ontology(
        {key: term["label"] for key, term in terms.items()},
        tuple(
            (key, ancestor)
            for key, term in terms.items()
            for ancestor, distance in term["ancestors"].items()
            if distance == 1
        ),
        tuple((key, label) for key, term in terms.items() for label in term.get("synonyms", ())),
    )


def parse_indra_ontology(content: bytes) -> Ontology:
    """Parse INDRA's JSON list of OBO entries."""
    terms = json.loads(content)
    return Ontology(
        {term["id"]: term["name"] for term in terms},
        tuple(
            (term["id"], parent)
            for term in terms
            for parent in term.get("relations", {}).get("is_a", ())
        ),
    )


def parse_obo_ontology(content: bytes) -> Ontology:
    """Parse the names, exact synonyms and is-a links of an OBO file's current terms."""
    concepts = OboDocument(zstd.compress(content), "the downloaded file").concepts.values()
    current = {_contract_iri(c.id): c for c in concepts if not c.is_obsolete}
    return Ontology(
        {key: concept.label for key, concept in current.items()},
        tuple((key, _contract_iri(iri)) for key, c in current.items() for iri in c.parents),
        tuple((key, label) for key, concept in current.items() for label in concept.synonyms),
    )


def _contract_iri(iri: str) -> str:
    return contract_obo_iri(iri) or iri


CONVERTERS: dict[str, Callable[[bytes], Ontology]] = {
    "cellxgene": parse_cellxgene_ontology,
    "indra": parse_indra_ontology,
    "obo": parse_obo_ontology,
}


def format_ontology_tables(ontology: Ontology, root_id: str = "") -> tuple[bytes, bytes]:
    """Return the compressed tables of edges and of labels, for the concepts that have a link.

    If `root_id` is given, only that concept and its descendants are kept.
    """
    if root_id:
        ontology = ontology.select_concepts(find_descendants(ontology.links, root_id))
    links = ontology.select_concepts(ontology.labels.keys()).links
    linked = ontology.select_concepts({concept for link in links for concept in link})
    synonyms = defaultdict(set)
    for concept, synonym in linked.synonyms:
        synonyms[concept].add(" ".join(synonym.split()))
    label_rows = [("id", "label", "kind")]
    for concept in sorted(linked.labels):
        label = " ".join(linked.labels[concept].split())
        label_rows.append((concept, label, "preferred"))
        label_rows += [(concept, s, "exact synonym") for s in sorted(synonyms[concept] - {label})]
    edge_rows = [("child_id", "parent_id"), *sorted(set(links))]
    edges, labels = ("".join("\t".join(row) + "\n" for row in t) for t in (edge_rows, label_rows))
    return zstd.compress(edges.encode()), zstd.compress(labels.encode())
