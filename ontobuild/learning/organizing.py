"""Arrange a given list of terms into a taxonomy."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from itertools import compress

import numpy as np
from msgspec import structs

from ontobuild.learning.context import LearningContext
from ontobuild.learning.given_terms import create_concepts, read_given_terms
from ontobuild.learning.hierarchy.assembly import create_links
from ontobuild.learning.hierarchy.terms import create_terms
from ontobuild.learning.links.feedback import adapt_to_decisions
from ontobuild.learning.links.scoring import score_links
from ontobuild.model.errors import NothingLearnedError
from ontobuild.model.taxonomy import ExcludedTerm, Settings, Taxonomy, Term
from ontobuild.taxonomy.normalization import normalize_taxonomy

_LISTED_MEMBERSHIP = 0.95
_AT_TOP = "it is in the list, and no other listed term is found above it"
_NO_EVIDENCE = "no evidence: neither the text nor its wording links it to a listed term"


def organize_terms(context: LearningContext, root: str, keys: Mapping[str, str]) -> Taxonomy:
    """Link the terms with the stages that a build uses after membership.

    Args:
        context: The source and the models.
        root: The label of the root.
        keys: The key of the singular of each label, the root's included.

    Raises:
        NothingLearnedError: No term can be linked to another or to the root.
    """
    # The user has said that each term belongs somewhere, so a doubtful parent is still the best.
    config = structs.replace(
        context.config, min_fallback_probability=context.config.min_listed_probability
    )
    context = replace(context, config=config)
    spellings = defaultdict(list)
    for label, key in keys.items():
        spellings[key].append(label)
    root_labels = spellings.pop(keys[root])
    names = list(spellings.values())
    queried = [
        each[0] if each[0].isupper() and each[0].lower() == key else key
        for key, each in spellings.items()
    ]
    graph, given, _ = read_given_terms(context, [*queried, keys[root]])
    concepts = create_concepts(context, graph, given[:-1], keys[root])
    labels, count = [each[0] for each in names], len(names)
    links = list(
        create_links(
            context,
            adapt_to_decisions(score_links(context, concepts), context.constraints),
            labels,
            (int(given[-1]), root),
            np.full(count, _LISTED_MEMBERSHIP),
            [_AT_TOP] * count,
        )
    )
    is_supported = graph.is_attested[given[:-1]] | (
        graph.wording[given[:-1]][:, given].sum(axis=1) > 1
    )
    linked = {
        label for link in links if link.inferred != _AT_TOP for label in (link.term, link.parent)
    }
    linked.update(compress(labels, is_supported))
    if not is_supported.any():
        raise NothingLearnedError(
            "No evidence links any of the terms to another or to the root. "
            "Check that the text is about these terms, or add more."
        )
    terms = create_terms(context, concepts, names, np.ones(count), np.zeros(count, dtype=np.intp))
    draft = Taxonomy(
        root,
        (
            *(term for term in terms if term.label in linked),
            Term(root, alt_labels=tuple(label for label in root_labels if label != root)),
        ),
        tuple(links),
        tuple(ExcludedTerm(label, _NO_EVIDENCE) for label in labels if label not in linked),
        settings=Settings("organize", options={"embeddings": context.embed is not None}),
    )
    return normalize_taxonomy(draft)
