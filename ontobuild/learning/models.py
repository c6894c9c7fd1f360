"""The trained models that ship with the package. `training/` writes them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import msgspec
import numpy as np

from ontobuild.learning.arrays import Features, Values
from ontobuild.learning.isa_scorer import IsaScorer
from ontobuild.learning.trees import TreeEnsemble

WEIGHTS_DIRECTORY = Path(__file__).with_name("weights")
ISA_SCORER_FILE, CLASSIFIERS_FILE = "isa_scorer.npz", "classifiers.json"


@dataclass(frozen=True)
class Models:
    """The is-a scorer, and the classifiers by name."""

    isa_scorer: IsaScorer
    classifiers: Mapping[str, TreeEnsemble]

    def predict(self, name: str, features: Features, *, embeddings: bool) -> Values:
        """Apply a classifier, or without `embeddings` its variant that reads only the text."""
        return self.classifiers[get_classifier_name(name, embeddings=embeddings)].predict(features)


def get_classifier_name(name: str, *, embeddings: bool) -> str:
    """Return the name under which a classifier is stored."""
    return name if embeddings else f"{name}_text_only"


@cache
def load_models(directory: Path = WEIGHTS_DIRECTORY) -> Models:
    """Load the models in `directory`."""
    stored = (directory / CLASSIFIERS_FILE).read_bytes()
    classifiers = msgspec.json.decode(stored, type=dict[str, TreeEnsemble])
    return Models(load_isa_scorer(directory), classifiers)


def load_isa_scorer(directory: Path) -> IsaScorer:
    """Load the is-a scorer in `directory`."""
    with np.load(directory / ISA_SCORER_FILE) as stored:
        return IsaScorer({name: weights.astype(np.float32) for name, weights in stored.items()})
