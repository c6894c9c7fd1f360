"""Score the candidates as terms of the corpus's domain, whatever they are kinds of."""

import re

import numpy as np
from scipy.special import expit

from ontobuild.extraction.lexicon import get_lexicon
from ontobuild.extraction.structure.generic_nouns import NON_CATEGORY_NOUNS
from ontobuild.extraction.word_classes import RELATIONAL_NOUNS
from ontobuild.learning.arrays import Ids, Mask, Values, normalize_vectors
from ontobuild.learning.candidates.graph import TermGraph
from ontobuild.learning.vectors import Embed
from ontobuild.learning.wording import CLASSIFIER_NOUNS, RELATIVE_MODIFIERS

VACUOUS_NOUNS = NON_CATEGORY_NOUNS | RELATIONAL_NOUNS | CLASSIFIER_NOUNS
"""Nouns that any text uses, whatever its subject."""

_SIGNALS = {
    "title": (2.0, 3),
    "definition": (1.5, 3),
    "heading": (1.0, 3),
    "hyponym": (1.0, 5),
    "hypernym": (0.5, 10),
    "marked": (0.5, 20),
}
"""The weight of each signal, and the count beyond which a repetition is boilerplate."""
_SPECIFICITY_OFFSET, _SPECIFICITY_SCALE = 0.03, 0.04
_MAX_HEAD_SHARE = 0.8
_VERSION_OR_PATH = re.compile(r"(?:^| )v?\d[\w.]*$|\w/\w+/|[<>]")


def score_termhood(graph: TermGraph) -> Values:
    """Return each node's prominence times its dispersion; 0 for a phrase that cannot be a term.

    Prominence is how much the authors single a phrase out. Boilerplate has none, or is never used
    in a sentence. Dispersion is relative to the corpus's commonest phrase, so that one statement
    is enough in a leaflet and not in a manual.
    """
    usage = graph.usage
    prose = usage["count"] - sum(usage[f"{at}_count"] for at in ("title", "heading", "head"))
    prose = np.maximum(prose - usage["marked_count"], graph.term_count)
    counts = {
        "title": usage["title_count"],
        "definition": usage["definition_count"],
        "heading": np.minimum(usage["heading_count"], prose),
        "hyponym": graph.term_count,
        "hypernym": graph.child_count,
        "marked": usage["marked_count"],
    }
    prominence = sum(
        weight * np.log1p(np.minimum(counts[name], limit))
        for name, (weight, limit) in _SIGNALS.items()
    )
    uses = np.maximum(prose + usage["marked_count"] / 2, graph.child_count * graph.is_attested)
    dispersion = np.log1p(np.sqrt(uses * np.maximum(usage["document_count"], 1)))
    scores = prominence * dispersion / dispersion.max(initial=np.log(2))
    nodes = np.flatnonzero(scores)
    scores[nodes] *= _check_wording(graph, nodes, prose)
    return np.asarray(scores)


def score_specificity(graph: TermGraph, nodes: Ids, weights: Values, embed: Embed | None) -> Values:
    """Return, in [0, 1], how much nearer each node is to the domain than to the vacuous nouns.

    The domain is the mean of the nodes by `weights`. Without `embed`, a common English word
    scores less than a phrase or a word that the lexicon lacks.
    """
    keys = [graph.keys[node].lower() for node in nodes.tolist()]
    if embed is None:
        return np.array([0.5 if key in get_lexicon().words else 0.8 for key in keys])
    vectors = embed(keys)
    domain = normalize_vectors(weights.astype(np.float32) @ vectors)
    margin = vectors @ (domain - normalize_vectors(embed(sorted(VACUOUS_NOUNS)).sum(axis=0)))
    return np.asarray(expit((margin + _SPECIFICITY_OFFSET) / _SPECIFICITY_SCALE))


def find_defined(graph: TermGraph) -> Mask:
    """Return which nodes are the title of a document or the subject of a primary definition."""
    return np.asarray(graph.usage["title_count"] + graph.usage["definition_count"] > 0)


def _check_wording(graph: TermGraph, nodes: Ids, prose: Values) -> Mask:
    """Return which nodes are noun phrases that mean something out of context.

    A word such as "class" or "key" does only where the text defines it.
    """
    lexicon = get_lexicon()
    is_defined = find_defined(graph)
    is_parent = graph.stated.sum(axis=0) > 0
    uses = graph.usage["count"] + graph.term_count + is_parent
    is_fragment = graph.usage["head_count"] >= _MAX_HEAD_SHARE * uses

    def check_node(node: int) -> bool:
        key = graph.keys[node].lower()
        first, *others = key.split(" ")
        if len(key) < 2 or _VERSION_OR_PATH.search(key):
            return False
        if others:
            # "Plane component" is the end of a term, and "Managing Disks" the name of a page.
            is_literal = (term := graph.candidates.get(node)) and term.label[0].islower()
            if is_fragment[node] or not (prose[node] or is_parent[node] or is_literal):
                return False
            return first not in RELATIVE_MODIFIERS or bool(graph.usage["definition_count"][node])
        if key in VACUOUS_NOUNS:
            return bool(is_defined[node]) and key not in RELATIONAL_NOUNS
        # A plural in capitals is a heading, such as "FILES".
        if key in RELATIVE_MODIFIERS or (key in lexicon.singulars and graph.keys[node].isupper()):
            return False
        is_noun = key in lexicon.plurals or key in lexicon.singulars
        return is_noun or key not in lexicon.words or bool(is_defined[node])

    return np.array([check_node(node) for node in nodes.tolist()], dtype=bool)
