"""Features of how the text uses a term, whatever the root."""

import re

import numpy as np

from ontobuild.learning.arrays import Features, Ids
from ontobuild.learning.candidates.graph import TermGraph
from ontobuild.learning.wording import CLASSIFIER_NOUNS, RELATIVE_MODIFIERS

_SHAPES = {
    "has_participle": re.compile(r"(?:ed|ing) "),
    "has_adjective": re.compile(r"(?:al|ous|ic|ive|ar|ble|nt|ful|less|ry) "),
    "has_preposition": re.compile(r" (?:of|in|with|for|to|on|and|or) "),
    "has_digit": re.compile(r"\d"),
    "is_abbreviation": re.compile(r"^[A-Z]+$"),
}


def compute_usage_features(graph: TermGraph, nodes: Ids) -> Features:
    """Return how often, where and in which form the text uses each node."""
    usage = {name: counts[nodes] for name, counts in graph.usage.items()}
    rows = graph.statements
    uses = usage["count"] + graph.term_count[nodes] + 0.5
    keys = [graph.keys[node] for node in nodes.tolist()]
    words = [key.split(" ") for key in keys]
    return {
        "count": np.log1p(usage["count"]),
        "document_count": np.log1p(usage["document_count"]),
        "title_count": np.log1p(usage["title_count"]),
        "primary_definition_count": np.log1p(usage["definition_count"]),
        "marked_count": np.log1p(usage["heading_count"] + usage["marked_count"]),
        "as_head_share": usage["head_count"] / (usage["count"] + 0.5),
        "named_share": (usage["name_count"] + graph.count_by_term(rows.is_named)[nodes]) / uses,
        "plural_share": (usage["plural_count"] + graph.count_by_term(rows.is_plural)[nodes]) / uses,
        "term_count": np.log1p(graph.term_count[nodes]),
        "child_count": np.log1p(graph.child_count[nodes]),
        "narrower_phrase_count": np.log1p(graph.wording.sum(axis=0)[nodes]),
        "word_count": np.array([len(each) for each in words]),
        "length": np.array([len(each[-1]) for each in words]),
        "is_relative": np.array([each[0] in RELATIVE_MODIFIERS for each in words]),
        "is_classifier": np.array([each[-1] in CLASSIFIER_NOUNS for each in words]),
    } | {name: np.array([bool(shape.search(k)) for k in keys]) for name, shape in _SHAPES.items()}
