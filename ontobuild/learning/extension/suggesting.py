"""Rank the parents of given terms."""

from collections.abc import Mapping

import numpy as np

from ontobuild.learning.context import LearningContext
from ontobuild.learning.extension.matching import find_attested_names
from ontobuild.learning.extension.ontology import Ontology
from ontobuild.learning.extension.placement import ParentRanker
from ontobuild.learning.extension.text_evidence import ABSENT, TextEvidence
from ontobuild.learning.given_terms import create_concepts, read_given_terms
from ontobuild.learning.links.scoring import score_links
from ontobuild.model.extension import Suggestion, Suggestions
from ontobuild.model.taxonomy import Taxonomy
from ontobuild.taxonomy.lookup import find_term, index_labels_by_key


def rank_suggestions(
    context: LearningContext, taxonomy: Taxonomy, terms: Mapping[str, str], count: int
) -> Suggestions:
    """Return the `count` best parents of each term.

    Args:
        context: The source, which may be empty, the models and the user's decisions.
        taxonomy: The hierarchy to choose from, and to adapt the ranker to.
        terms: The singular of each term as typed.
        count: The number of parents for each term.
    """
    ontology = Ontology(taxonomy)
    index = index_labels_by_key(taxonomy)
    concepts, labels = [], []
    for typed, singular in terms.items():
        term = find_term(index, typed)
        [concept, *_] = (
            [ontology.index[term.label]]
            if term
            else ontology.names.find_concepts(typed) or [ABSENT]
        )
        concepts.append(concept)
        labels.append(term.preferred_label if term else singular)
    text, rows = _read_text(context, ontology, labels)
    ranker = ParentRanker(context, ontology, text)
    queries = [ranker.create_query(*each) for each in zip(labels, concepts, rows, strict=True)]
    suggestions = []
    for typed, query, parents in zip(
        terms, queries, ranker.rank_parents(queries, count + 1), strict=True
    ):
        for ranked in [each for each in parents if each.concept != ontology.virtual_root][:count]:
            evidence = text.list_statements(query.row, ranked.concept) if text else []
            suggestions.append(
                Suggestion(
                    typed,
                    ontology.labels[ranked.concept],
                    round(ranked.parent_probability, 3),
                    f'the text says "{" ".join(evidence[0].sentence.split())}"'
                    if evidence
                    else ranker.explain_parent(ranked),
                    tuple(evidence),
                )
            )
    return Suggestions(tuple(suggestions), ranker.accuracy)


def _read_text(
    context: LearningContext, ontology: Ontology, labels: list[str]
) -> tuple[TextEvidence | None, list[int]]:
    """Return the evidence, if the source names any concept, and the row of each label."""
    if not (names := find_attested_names(context.source, ontology)):
        return None, [ABSENT] * len(labels)
    listed = [*names.values(), *labels]
    graph, given, _ = read_given_terms(context, listed)
    nodes, first, indices, _ = np.unique_all(given)
    rows = np.full(ontology.size, ABSENT)
    rows[list(names)] = indices[: len(names)]
    scored = score_links(context, create_concepts(context, graph, nodes, ontology.taxonomy.root))
    text = TextEvidence(scored, rows, [listed[index] for index in first])
    return text, indices[len(names) :].tolist()
