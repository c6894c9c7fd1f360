"""Compute every measure that a gold file supports."""

from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct

from ontobuild.evaluation.concept_scores import (
    MIN_OCCURRENCE_COUNT,
    ConceptScores,
    GoldOntology,
    score_concepts,
)
from ontobuild.evaluation.gold import Gold, read_glossary, read_gold
from ontobuild.evaluation.label_index import build_label_key
from ontobuild.evaluation.pair_scores import score_labelled_pairs
from ontobuild.evaluation.set_scores import (
    Accuracy,
    LabelAlignment,
    Overlap,
    compute_glossary_recall,
)
from ontobuild.evaluation.wordnet import WordNet, WordNetScores, score_against_wordnet
from ontobuild.interchange.ontology_reader import Ontology
from ontobuild.model.errors import InputError
from ontobuild.model.taxonomy import Taxonomy


class Scores(Struct, frozen=True):
    """A taxonomy against gold data. A field is None if the gold data does not support it."""

    terms: Overlap
    by_iteration: tuple[Accuracy, ...]
    links: Overlap | None = None
    """Direct links against those that the gold data states."""
    ancestors: Overlap | None = None
    """All pairs of a term and an ancestor."""
    shared_ancestors: Overlap | None = None
    """The ancestor pairs among the terms that both sides have: structure without coverage."""
    concepts: ConceptScores | None = None
    """The measures by concept identifier, with recall on the concepts that a corpus attests."""
    wordnet: WordNetScores | None = None
    glossary_recall: float | None = None
    average_precision: float | None = None
    """Of a table of pairs that are labelled true or false."""


def score_gold_file(
    taxonomy: Taxonomy,
    path: Path,
    *,
    column: str | None = None,
    gold_root: str | None = None,
    texts: Iterable[str] | None = None,
    glossary: bool = False,
) -> Scores:
    """Score `taxonomy` against the gold file or WordNet directory at `path`.

    `texts` are the documents of the corpus. `ontobuild.score_taxonomy` describes the other
    parameters and the errors.
    """
    wordnet_scores = None
    root_id: str | None
    if path.is_dir():
        if not (path / "data.noun").exists():
            raise InputError(f"{path} is a directory without WordNet's data.noun. Name a file.")
        wordnet = WordNet(path)
        root_synsets = wordnet.parse_senses(gold_root or taxonomy.root)
        wordnet_scores = score_against_wordnet(taxonomy, wordnet, root_synsets)
        ontology, root_id = wordnet.build_ontology(root_synsets)
        gold = Gold(ontology)
    else:
        gold = Gold(read_glossary(path)) if glossary else read_gold(path, column)
        ontology = gold.ontology
        if not ontology.labels:
            raise InputError(f"{path} has no terms, SKOS concepts or OWL classes to score against.")
        root_id = _resolve_root(ontology, gold_root, path) if gold_root else None

    if root_id:
        indexed = GoldOntology(ontology, root_id)
        if not indexed.concepts:
            raise InputError(f'`gold_root` "{gold_root or taxonomy.root}" has no descendants.')
        ontology = ontology.select_concepts(indexed.concepts | {root_id})
    else:
        roots = _find_by_label(ontology, taxonomy.root)
        indexed = GoldOntology(ontology.select_concepts(ontology.labels.keys() - roots))
    attested = None if texts is None else indexed.find_attested(texts)
    if attested is not None and not attested:
        raise InputError(
            f"No concept of {path} occurs {MIN_OCCURRENCE_COUNT} times in `corpus`, so recall is "
            "undefined."
        )
    alignment = LabelAlignment(taxonomy, ontology, root_id)
    links, ancestors, shared_ancestors = alignment.compare_links() or (None, None, None)
    return Scores(
        terms=alignment.compare_terms(),
        by_iteration=alignment.compute_head_noun_accuracy(),
        links=links,
        ancestors=ancestors,
        shared_ancestors=shared_ancestors,
        concepts=score_concepts(taxonomy, indexed, attested),
        wordnet=wordnet_scores,
        glossary_recall=compute_glossary_recall(taxonomy, ontology) if glossary else None,
        average_precision=(
            score_labelled_pairs(taxonomy, gold.labelled_pairs) if gold.labelled_pairs else None
        ),
    )


def _find_by_label(ontology: Ontology, label: str) -> list[str]:
    """Return the concepts with the preferred label `label`, or else with that synonym."""
    key = build_label_key(label)
    for entries in (ontology.labels.items(), ontology.synonyms):
        if concepts := {concept for concept, other in entries if build_label_key(other) == key}:
            return sorted(concepts)
    return []


def _resolve_root(ontology: Ontology, gold_root: str, path: Path) -> str:
    """Return the identifier that an IRI, a local name, an OBO CURIE or a label refers to."""
    if gold_root in ontology.labels:
        return gold_root
    endings = tuple(separator + gold_root.replace(":", "_") for separator in "/#")
    concepts = [concept for concept in ontology.labels if concept.endswith(endings)]
    match concepts or _find_by_label(ontology, gold_root):
        case [concept]:
            return concept
        case []:
            raise InputError(f'`gold_root` "{gold_root}" is no identifier or label in {path}.')
        case ambiguous:
            raise InputError(
                f'"{gold_root}" matches {len(ambiguous)} concepts in {path}. Set `gold_root` to '
                f"an identifier: {', '.join(ambiguous[:5])}."
            )
