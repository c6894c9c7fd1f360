"""Builds from domain text, scored against expert ontologies."""

import hashlib
import inspect
import json
from functools import cache
from typing import NamedTuple

from benchmarks.data.loaders import read_corpus_texts, read_ontology
from benchmarks.data.store import DataStore
from ontobuild.evaluation import concept_scores, label_index
from ontobuild.evaluation.concept_scores import ConceptScores, GoldOntology, score_concepts
from ontobuild.filesystem import get_cache_directory, open_atomic
from ontobuild.model.taxonomy import Taxonomy


class DomainBuild(NamedTuple):
    """The arguments of one build, and the ontology that it is scored against."""

    root: str
    seed: str
    corpus: str
    ontology: str
    root_id: str

    @property
    def name(self) -> str:
        return f"{self.root}-{self.corpus}"


DOMAIN_BUILDS = (
    DomainBuild("disease", "diabetes", "medical", "mondo", "MONDO:0700096"),
    DomainBuild("disease", "malaria", "textbooks", "mondo", "MONDO:0700096"),
    DomainBuild("cell", "neuron", "textbooks", "cl", "CL:0000000"),
    DomainBuild("structure", "heart", "textbooks", "uberon", "UBERON:0000061"),
    DomainBuild("compound", "glucose", "textbooks", "chebi", "CHEBI:23367"),
)


@cache
def load_gold_ontology(store: DataStore, name: str, root_id: str) -> GoldOntology:
    """Return the subtree of `root_id` in the ontology `name`, cached for the process."""
    return GoldOntology(read_ontology(store, name), root_id)


@cache
def load_attested(store: DataStore, build: DomainBuild) -> frozenset[str]:
    """Return the gold concepts that the build's corpus attests.

    The result is cached on disk, keyed by the data and by the source of the matching code.
    """
    digest = hashlib.sha256(build.root_id.encode())
    for dataset in (f"corpus/{build.corpus}", f"gold/ontologies/{build.ontology}"):
        digest.update(store.get_fingerprint(dataset).encode())
    for module in (label_index, concept_scores):
        digest.update(inspect.getsource(module).encode())
    path = get_cache_directory() / "benchmarks" / "attested" / f"{digest.hexdigest()[:32]}.json"
    if not path.exists():
        gold = load_gold_ontology(store, build.ontology, build.root_id)
        attested = gold.find_attested(read_corpus_texts(store, build.corpus))
        with open_atomic(path) as file:
            json.dump(sorted(attested), file)
    return frozenset(json.loads(path.read_bytes()))


def score_domain_build(store: DataStore, build: DomainBuild, taxonomy: Taxonomy) -> ConceptScores:
    """Score `taxonomy`, the result of `build`, on the concepts that its corpus attests."""
    gold = load_gold_ontology(store, build.ontology, build.root_id)
    return score_concepts(taxonomy, gold, load_attested(store, build))
