"""Choose each term's definition, and embed the terms."""

from collections.abc import Mapping

import numpy as np

from ontobuild.learning.arrays import Ids, Values, select_top
from ontobuild.learning.candidates.graph import NO_NODE, TermGraph
from ontobuild.learning.context import LearningContext
from ontobuild.learning.vectors import TermVectors, embed_terms
from ontobuild.model.terminology import Definition

_MIN_RELEVANCE = 0.05


def choose_definitions(graph: TermGraph, nodes: Ids, membership: Values) -> dict[int, Definition]:
    """Return the definition of each node that has any, in the sense that falls under the root.

    Among those whose genus is as likely a member, a page about the term wins.
    """
    strength = graph.inherit_maximum(membership)

    def rank_definition(definition: Definition) -> float:
        label = definition.genus.label if definition.genus else ""
        genus = graph.representative[graph.spellings.get(label, NO_NODE)]
        return float(
            round(strength[genus], 1) + 0.25 * definition.is_primary + 1 / (20 + definition.offset)
        )

    return {
        node: max(graph.definitions[node], key=rank_definition)
        for node in nodes.tolist()
        if node in graph.definitions
    }


def embed_nodes(
    context: LearningContext,
    graph: TermGraph,
    nodes: Ids,
    definitions: Mapping[int, Definition],
    relevance: Values,
) -> TermVectors | None:
    """Embed the nodes' labels, and the definitions of those with the most `relevance`."""
    if context.embed is None:
        return None
    texts = [""] * len(nodes)
    is_defined = np.isin(nodes, list(definitions)) & (relevance > _MIN_RELEVANCE)
    priority = relevance * np.log(2 + graph.frequency[nodes])
    for index in select_top(priority, context.config.definition_count, is_defined).tolist():
        definition = definitions[nodes[index]]
        texts[index] = definition.text[definition.term.start :]
    labels = [graph.keys[node] for node in nodes.tolist()]
    return embed_terms(context.embed, context.models.isa_scorer, labels, texts)
