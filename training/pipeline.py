"""Train every model from the data, and record what they were made from."""

import hashlib
import logging
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np
from threadpoolctl import threadpool_limits

import ontobuild.learning
from benchmarks.data.loaders import load_wordnet
from benchmarks.data.store import DataStore
from benchmarks.quality.domains import DOMAIN_BUILDS, load_gold_ontology, score_domain_build
from ontobuild import open_index
from ontobuild.filesystem import get_cache_directory
from ontobuild.learning.building import assemble_taxonomy
from ontobuild.learning.candidates.bootstrapping import Candidates, collect_candidates
from ontobuild.learning.context import LearningContext
from ontobuild.learning.links.scoring import score_links
from ontobuild.learning.membership.classification import prepare_membership
from ontobuild.learning.models import (
    CLASSIFIERS_FILE,
    ISA_SCORER_FILE,
    Models,
    get_classifier_name,
    load_isa_scorer,
)
from ontobuild.learning.trees import TreeEnsemble
from ontobuild.model.garbage_collection import pause_garbage_collection
from ontobuild.sources import embeddings
from ontobuild.sources.combined import CombinedSource
from training.builds import BuildSpecification, prepare_corpus
from training.config import TrainingConfig
from training.isa_scorer import train_isa_scorer
from training.stages import ALL_FOLDS, StageTrainer, TrainingBuild
from training.teachers import Teacher

_log = logging.getLogger(__name__)
MANIFEST_FILE = "manifest.json"

type HeldOutScores = dict[str, dict[str, float]]
type FoldClassifiers = dict[str, dict[str, TreeEnsemble]]


def train_models(
    store: DataStore,
    builds: Sequence[BuildSpecification],
    config: TrainingConfig,
    directory: Path,
    *,
    keep_isa_scorer: bool = False,
) -> HeldOutScores:
    """Write the weights and their manifest into `directory`, and return the held-out scores."""
    embed = embeddings.load_embedder()
    directory.mkdir(parents=True, exist_ok=True)
    if not keep_isa_scorer:
        _log.info("Training the is-a scorer.")
        scorer = train_isa_scorer(load_wordnet(store), embed, config.isa_scorer, config.seed)
        weights = {name: each.astype(np.float16) for name, each in scorer.weights.items()}
        np.savez(directory / ISA_SCORER_FILE, **weights)
    models = Models(load_isa_scorer(directory), {})
    classifiers: FoldClassifiers = defaultdict(dict)
    held_out: HeldOutScores = {}
    with threadpool_limits(1, "blas"), pause_garbage_collection():
        candidates = [_read_candidates(store, build, models) for build in builds]
        # Link scoring with embeddings blends in the text-only classifier, so that comes first.
        for encoder in (None, embed):
            # The later stages read nothing more from a source.
            context = LearningContext(CombinedSource([]), encoder, models=models)
            scores = _train_classifiers(store, context, builds, candidates, config, classifiers)
            held_out |= {name + ("" if encoder else ", text only"): s for name, s in scores.items()}
    (directory / CLASSIFIERS_FILE).write_bytes(msgspec.json.encode(classifiers[ALL_FOLDS]) + b"\n")
    _write_manifest(store, builds, config, directory, held_out)
    return held_out


def _read_candidates(store: DataStore, build: BuildSpecification, models: Models) -> Candidates:
    _log.info("Reading %s in %s.", build.root, build.corpus)
    with open_index(prepare_corpus(store, build, get_cache_directory() / "training")) as source:
        context = LearningContext(source, embeddings.load_embedder(), models=models)
        return collect_candidates(context, build.domain)


def _train_classifiers(
    store: DataStore,
    context: LearningContext,
    builds: Sequence[BuildSpecification],
    candidates: Sequence[Candidates],
    config: TrainingConfig,
    classifiers: FoldClassifiers,
) -> HeldOutScores:
    """Add each fold's classifiers to `classifiers`, and score the benchmark's domain builds."""
    trainer = StageTrainer(
        [
            TrainingBuild(
                build.fold,
                _create_teacher(store, build),
                prepare_membership(context, each, build.domain),
            )
            for build, each in zip(builds, candidates, strict=True)
        ],
        config,
    )
    memberships = trainer.train_membership()
    concepts, probabilities = zip(*trainer.train_synonyms(memberships), strict=True)
    trainer.train_links(concepts)
    for fold, trained in trainer.classifiers.items():
        for name, classifier in trained.items():
            stored_name = get_classifier_name(name, embeddings=bool(context.embed))
            classifiers[fold][stored_name] = classifier
    benchmarks = {(each.corpus, each.root, each.seed): each for each in DOMAIN_BUILDS}
    scores = {}
    for build, membership, members, probability in zip(
        builds, memberships, concepts, probabilities, strict=True
    ):
        if benchmark := benchmarks.get((build.corpus, build.root, build.seed)):
            models = Models(context.models.isa_scorer, classifiers[build.fold])
            scored = score_links(replace(context, models=models), members)
            taxonomy = assemble_taxonomy(context, build.domain, membership, probability, scored)
            figures = msgspec.structs.asdict(score_domain_build(store, benchmark, taxonomy))
            scores[benchmark.name] = {name: round(value, 3) for name, value in figures.items()}
    return scores


def _create_teacher(store: DataStore, build: BuildSpecification) -> Teacher:
    wordnet = load_wordnet(store)
    ontology = load_gold_ontology(store, build.ontology, build.root_id) if build.ontology else None
    return Teacher(wordnet, frozenset(wordnet.parse_senses(build.wordnet_senses)), ontology)


def _write_manifest(
    store: DataStore,
    builds: Sequence[BuildSpecification],
    config: TrainingConfig,
    directory: Path,
    held_out: HeldOutScores,
) -> None:
    datasets = {"wordnet", *(f"corpus/{build.corpus}" for build in builds)}
    datasets |= {f"gold/ontologies/{build.ontology}" for build in builds if build.ontology}
    packages = Path(__file__).parent, Path(ontobuild.learning.__file__).parent
    manifest = {
        "config": config,
        "encoder": f"{embeddings.MODEL}@{embeddings.REVISION}",
        "data": {name: store.get_fingerprint(name) for name in sorted(datasets)},
        "builds": [f"{b.root}, {b.seed or 'no seed'}, {b.corpus}" for b in builds],
        "code": {each.name: _hash_files(sorted(each.rglob("*.py"))) for each in packages},
        "weights": {
            name: _hash_files([directory / name]) for name in (ISA_SCORER_FILE, CLASSIFIERS_FILE)
        },
        "held_out": held_out,
    }
    (directory / MANIFEST_FILE).write_bytes(
        msgspec.json.format(msgspec.json.encode(manifest)) + b"\n"
    )


def _hash_files(paths: Sequence[Path]) -> str:
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()
