"""Train the is-a scorer's two heads on WordNet's transitive closure."""

import random
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from ontobuild.evaluation.wordnet import WordNet
from ontobuild.learning.arrays import build_incidence
from ontobuild.learning.isa_scorer import (
    BIAS,
    COSINE_WEIGHT,
    INDIVIDUAL,
    INPUT_SCALE,
    IsaScorer,
)
from training.config import IsaConfig

_HEADS = ("child", "parent")
_GLOSS_WORDS = 20


class Batch(NamedTuple):
    """Every child is scored against every parent. Both index the table of texts."""

    children: np.ndarray
    parents: np.ndarray
    labels: np.ndarray
    weights: np.ndarray


def train_isa_scorer(wordnet: WordNet, embed, config: IsaConfig, seed: int) -> IsaScorer:
    """Minimise the weighted cross-entropy of each batch's pairs, with AdamW."""
    lemmas = [*wordnet.senses, INDIVIDUAL]
    definitions = [
        f"{wordnet.words[synset][0].lower()} is {' '.join(gloss.split()[:_GLOSS_WORDS])}"
        for synset, gloss in wordnet.glosses.items()
    ]
    embeddings = embed(lemmas + definitions)
    generator = np.random.default_rng(seed)
    scorer = IsaScorer(_initialize_weights(embeddings.shape[1], config, generator))
    moments = {name: np.zeros((2, *value.shape), "f4") for name, value in scorer.weights.items()}
    batches = _sample_batches(wordnet, lemmas, config, random.Random(seed))
    for step, batch in zip(range(1, config.steps + 1), batches, strict=False):
        inputs = [
            _drop_components(embeddings[rows], config.dropout, generator)
            for rows in (batch.children, batch.parents)
        ]
        cosines = embeddings[batch.children] @ embeddings[batch.parents].T
        rate = config.learning_rate * min(20 * step / config.steps, 1 - (step - 1) / config.steps)
        for name, gradient in _compute_gradients(scorer, inputs, cosines, batch):
            mean, square = moments[name]
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient * gradient - square)
            weights = scorer.weights[name]
            weights *= 1 - rate * config.weight_decay
            weights -= rate * (1 - 0.99**step) ** 0.5 * mean / (np.sqrt(square) + 1e-8)
    return scorer


def _initialize_weights(dimensions: int, config: IsaConfig, generator) -> dict[str, np.ndarray]:
    shapes = {
        "hidden": (dimensions, config.hidden_size),
        "output": (config.hidden_size, config.output_size),
    }
    weights = {}
    for head in _HEADS:
        for layer, shape in shapes.items():
            weights[f"{head}_{layer}"] = (
                generator.standard_normal(shape, "f4") / (3 * shape[0]) ** 0.5
            )
            weights[f"{head}_{layer}_bias"] = np.zeros(shape[1], "f4")
    return weights


def _drop_components(embeddings: np.ndarray, rate: float, generator) -> np.ndarray:
    return embeddings * (generator.random(embeddings.shape, "f4") >= rate) / np.float32(1 - rate)


def _compute_gradients(scorer: IsaScorer, inputs, cosines, batch: Batch) -> list:
    hidden, outputs = zip(*map(scorer.apply_head, _HEADS, inputs, strict=True), strict=True)
    logits = outputs[0] @ outputs[1].T + COSINE_WEIGHT * cosines + BIAS
    errors = (expit(logits.clip(-25, 25)) - batch.labels) * batch.weights / len(logits)
    gradients = []
    for index, delta in enumerate((errors @ outputs[1], errors.T @ outputs[0])):
        head = _HEADS[index]
        hidden_delta = delta @ scorer.weights[f"{head}_output"].T * (hidden[index] > 0)
        gradients += [
            (f"{head}_output", hidden[index].T @ delta),
            (f"{head}_output_bias", delta.sum(axis=0)),
            (f"{head}_hidden", INPUT_SCALE * inputs[index].T @ hidden_delta),
            (f"{head}_hidden_bias", hidden_delta.sum(axis=0)),
        ]
    return gradients


def _sample_batches(
    wordnet: WordNet, lemmas: list[str], config: IsaConfig, generator: random.Random
) -> Iterator[Batch]:
    number_of = {lemma: number for number, lemma in enumerate(lemmas)}
    individual = number_of[INDIVIDUAL]
    index = {synset: number for number, synset in enumerate(wordnet.words)}
    names = [[word.lower() for word in words] for words in wordnet.words.values()]
    hypernyms = [[index[parent] for parent in each] for each in wordnet.parents.values()]
    ancestors = [sorted(map(index.get, wordnet.get_ancestors(synset))) for synset in index]
    # A lemma stands for its commonest sense far more often than for the others.
    lemma_weights = [
        [(1 + wordnet.senses[lemma].index(synset)) ** -2 for lemma in names[number]]
        for synset, number in index.items()
    ]
    cumulative = list(
        accumulate(min(sum(w), 1) * bool(p) for w, p in zip(lemma_weights, hypernyms, strict=True))
    )
    children: list[list[int]] = [[] for _ in index]
    for synset, parents in enumerate(hypernyms):
        for parent in parents:
            children[parent].append(synset)
    senses = build_incidence(
        [*(map(index.get, each) for each in wordnet.senses.values()), []], len(index)
    )
    instances = [[individual] * (synset in wordnet.instances) for synset in index]
    above_synset = build_incidence(ancestors, len(ancestors)) @ senses.T
    above_synset = csr_array(above_synset + build_incidence(instances, len(lemmas)))
    above_lemma = senses @ above_synset

    def choose_lemma(synset: int) -> int:
        return number_of[generator.choices(names[synset], lemma_weights[synset])[0]]

    def choose_parents(synset: int) -> list[int]:
        """An ancestor, and half of the time a hard negative: its sibling, or the child itself."""
        pool = hypernyms[synset] if generator.random() < 0.4 else ancestors[synset]
        ancestor, draw = generator.choice(pool), generator.random()
        if draw < 0.4 and hypernyms[ancestor]:
            return [
                ancestor,
                generator.choice(children[generator.choice(hypernyms[ancestor])]),
            ]
        return [ancestor, synset] if draw > 0.9 else [ancestor]

    while True:
        synsets = generator.choices(
            range(len(ancestors)), cum_weights=cumulative, k=config.batch_size
        )
        chosen = {choose_lemma(parent) for synset in synsets for parent in choose_parents(synset)}
        parents = np.array(sorted(chosen | {individual}))
        named = np.array(list(map(choose_lemma, synsets)))
        defined = np.array([generator.random() < config.definition_share for _ in synsets])
        labels = above_synset[synsets][:, parents].toarray() > 0
        # Without its definition, a lemma may be read in another sense that has this parent.
        ambiguous = (above_lemma[named][:, parents].toarray() > 0) & ~labels & ~defined[:, None]
        weights = np.where(labels, config.positive_weight, ~ambiguous & (named[:, None] != parents))
        rows = np.where(defined, len(lemmas) + np.array(synsets), named)
        yield Batch(rows, parents, labels, weights.astype("f4"))
