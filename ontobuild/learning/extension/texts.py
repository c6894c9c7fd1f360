"""Propose synonyms and missing definitions for an ontology's concepts."""

from collections.abc import Iterator, Sequence

from ontobuild.extraction.inflection import singularize_label
from ontobuild.learning.arrays import get_row
from ontobuild.learning.candidates.graph import NO_NODE, TermGraph
from ontobuild.learning.extension.discovery import Discovery
from ontobuild.learning.extension.ontology import Ontology
from ontobuild.learning.extension.text_evidence import TextEvidence
from ontobuild.model.labels import normalize_label
from ontobuild.model.mentions import PatternKind
from ontobuild.model.taxonomy import Evidence, TextKind, TextProposal

_VARIANT_CONFIDENCE = 0.9
"""For another spelling, an abbreviation that the text expands, or a genus that is an ancestor."""
_OTHER_GENUS_DISCOUNT = 0.7
_MIN_CONFIDENCE = 0.5


def propose_texts(
    ontology: Ontology,
    discovery: Discovery,
    text: TextEvidence,
    names: Sequence[Sequence[str]],
    concepts: Sequence[int],
) -> dict[str, tuple[TextProposal, ...]]:
    """Return the proposals for `concepts`, by label. `names` has the labels of each row."""
    graph = discovery.concepts.graph
    strength = graph.inherit_maximum(discovery.membership)
    passages = _index_passages(graph)

    def propose_synonyms(concept: int, row: int) -> Iterator[TextProposal]:
        known = {
            normalize_label(form)
            for name in ontology.list_names(concept)
            for form in (name, singularize_label(name), f"{name}s")
        }
        for name in names[row]:
            owners, node = ontology.names.find_concepts(name), graph.spellings.get(name, NO_NODE)
            if (
                normalize_label(name) not in known
                and owners in ([], [concept])
                and node in passages
            ):
                confidence = (not owners and discovery.synonymy[node]) or _VARIANT_CONFIDENCE
                if confidence >= _MIN_CONFIDENCE:
                    yield TextProposal(
                        TextKind.SYNONYM, name, round(float(confidence), 3), passages[node]
                    )

    def propose_definition(concept: int, row: int) -> Iterator[TextProposal]:
        found = discovery.concepts.definitions.get(int(discovery.concepts.nodes[row]))
        if ontology.terms[concept].definition or not found or not found.genus:
            return
        genus = graph.representative[graph.spellings.get(found.genus.label, NO_NODE)]
        rows = text.rows[list(get_row(ontology.ancestors, concept))]
        ancestors = discovery.concepts.nodes[rows[rows >= 0]].tolist()
        is_ancestor = not get_row(graph.wording, genus).keys().isdisjoint(ancestors)
        confidence = _VARIANT_CONFIDENCE if is_ancestor else _OTHER_GENUS_DISCOUNT * strength[genus]
        confidence *= 1 if found.is_primary else _OTHER_GENUS_DISCOUNT
        if confidence >= _MIN_CONFIDENCE:
            span = found.term.start, found.term.end
            passage = Evidence(found.text, "definition", found.origin, found.offset, span, (0, 0))
            yield TextProposal(
                TextKind.DEFINITION, found.text, round(float(confidence), 3), passage
            )

    proposals = {
        ontology.labels[concept]: (
            *propose_synonyms(concept, row),
            *propose_definition(concept, row),
        )
        for concept, row in zip(concepts, text.rows[concepts].tolist(), strict=True)
        if len(discovery.matches[row]) == 1
    }
    return {label: texts for label, texts in proposals.items() if texts}


def _index_passages(graph: TermGraph) -> dict[int, Evidence]:
    """Return a passage for each surface form: where it is called a synonym, or else is used."""
    passages = {
        node: Evidence(
            use.sentence, "context", use.origin, use.offset, (use.start, use.end), (0, 0)
        )
        for node, candidate in graph.candidates.items()
        for use in candidate.contexts[-1:]
    }
    for mention in graph.mentions:
        for term in mention.terms:
            node = graph.spellings[term.label]
            if mention.kind is PatternKind.SYNONYM or node not in passages:
                passages[node] = Evidence.quote(mention, term, mention.parent)
    return passages
