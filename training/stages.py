"""Train the classifiers in the order in which a build applies them.

Each classifier's features depend on the earlier ones' output. That output comes from models
that never saw the build's fold, so the examples hold the errors that a new domain will meet.
"""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ontobuild.learning.arrays import Features
from ontobuild.learning.concepts.records import Concepts
from ontobuild.learning.config import LearningConfig
from ontobuild.learning.links.scoring import LinkProblem
from ontobuild.learning.membership.classification import (
    MEMBERSHIP_PASSES,
    Membership,
    MembershipProblem,
    select_termhood_features,
)
from ontobuild.learning.membership.selection import merge_members, propose_synonyms, select_members
from ontobuild.learning.trees import TreeEnsemble
from training.classifiers import fit_trees, select_examples
from training.config import TrainingConfig, TreeConfig
from training.teachers import Teacher

_log = logging.getLogger(__name__)
ALL_FOLDS = "all"


@dataclass(frozen=True)
class TrainingBuild:
    """One root in one corpus, read and embedded."""

    fold: str
    teacher: Teacher
    problem: MembershipProblem


class StageTrainer:
    """Collects in `classifiers` one set for each held-out fold, and one under `ALL_FOLDS`."""

    def __init__(self, builds: Sequence[TrainingBuild], config: TrainingConfig) -> None:
        self._builds, self._config, self._learning = builds, config, LearningConfig()
        folds = [*sorted({build.fold for build in builds}), ALL_FOLDS]
        self.classifiers: dict[str, dict[str, TreeEnsemble]] = {fold: {} for fold in folds}

    def train_membership(self) -> list[Membership]:
        """Train the membership passes and termhood, and return each build's held-out result."""
        problems = [build.problem for build in self._builds]
        members, terms = zip(
            *(b.teacher.label_members(b.problem) for b in self._builds), strict=True
        )
        heads = [problem.graph.head[problem.pool] for problem in problems]
        estimates = [problem.prior for problem in problems]
        for name in MEMBERSHIP_PASSES:
            features = list(
                map(MembershipProblem.compute_features, problems, estimates, strict=True)
            )
            probabilities = self._train(name, self._config.membership, features, members, heads)
            estimates = list(
                map(MembershipProblem.update_membership, problems, probabilities, strict=True)
            )
        usage = [select_termhood_features(problem.fixed_features) for problem in problems]
        termhood = self._train("termhood", self._config.termhood, usage, terms, heads)
        return list(map(Membership, problems, estimates, termhood, strict=True))

    def train_synonyms(
        self, memberships: Sequence[Membership]
    ) -> list[tuple[Concepts, np.ndarray]]:
        """Train the synonym classifier, and return each build's concepts and their membership."""
        kept = [select_members(each, self._learning) for each in memberships]
        pairs, features = zip(*map(propose_synonyms, memberships, kept, strict=True), strict=True)
        labels = [
            build.teacher.label_synonyms(build.problem.graph, build.problem.pool, each)
            for build, each in zip(self._builds, pairs, strict=True)
        ]
        groups = [first for first, _ in pairs]
        synonymy = self._train("synonym", self._config.synonym, features, labels, groups)
        arguments = zip(memberships, kept, pairs, synonymy, strict=True)
        return [merge_members(*each, self._learning) for each in arguments]

    def train_links(self, concepts: Sequence[Concepts]) -> None:
        """Train the link classifier."""
        problems = list(map(LinkProblem, concepts))
        pairs = [problem.propose_pairs(self._learning.category_count) for problem in problems]
        labels = [
            build.teacher.label_links(problem.evidence, each)
            for build, problem, each in zip(self._builds, problems, pairs, strict=True)
        ]
        pairs = [each[:, ~np.isnan(known)] for each, known in zip(pairs, labels, strict=True)]
        labels = [known[~np.isnan(known)] for known in labels]
        features = list(map(LinkProblem.compute_features, problems, pairs, strict=True))
        self._train("link", self._config.link, features, labels, [each[1] for each in pairs])

    def _train(
        self,
        name: str,
        config: TreeConfig,
        features: Sequence[Features],
        labels: Sequence[np.ndarray],
        groups: Sequence[np.ndarray],
    ) -> list[np.ndarray]:
        seed = self._config.seed
        examples = [
            select_examples(
                *rows, 1 if build.teacher.ontology else config.wordnet_weight, config, seed
            )
            for build, *rows in zip(self._builds, features, labels, groups, strict=True)
        ]
        _log.info("Fitting %s to %d examples.", name, sum(len(each.labels) for each in examples))
        for fold, classifiers in self.classifiers.items():
            others = [
                e for e, build in zip(examples, self._builds, strict=True) if build.fold != fold
            ]
            classifiers[name] = fit_trees(others, config, seed, self._config.omitted_features)
        return [
            self.classifiers[build.fold][name].predict(each)
            for build, each in zip(self._builds, features, strict=True)
        ]
