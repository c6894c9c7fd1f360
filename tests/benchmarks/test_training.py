"""The whole training pipeline, on the sample corpus and a WordNet of about a hundred nouns."""

import json
from pathlib import Path

import pytest

import ontobuild
from benchmarks.data.store import DataStore
from ontobuild.learning.building import learn_taxonomy
from ontobuild.learning.candidates.bootstrapping import Domain
from ontobuild.learning.context import LearningContext
from ontobuild.learning.models import load_models
from ontobuild.sources.embeddings import load_embedder
from tests.support.projects import get_labels, get_parents
from training.builds import BuildSpecification
from training.config import IsaConfig, TrainingConfig, TreeConfig
from training.pipeline import MANIFEST_FILE, train_models

CORPUS = Path(__file__).parents[2] / "examples" / "corpus"
HYPONYMS = {
    "entity": "animal plant tool place",
    "animal": "vertebrate invertebrate",
    "vertebrate": "mammal bird reptile amphibian fish",
    "mammal": "cat dog lion tiger leopard zebra horse cow sheep goat pig whale seal rodent wolf",
    "cat": "cougar/puma",
    "seal": "sea_lion sea_elephant",
    "rodent": "groundhog/woodchuck rat mouse squirrel beaver hamster",
    "bird": "eagle owl hawk falcon penguin gull duck goose parrot sparrow",
    "reptile": "snake lizard turtle crocodile",
    "amphibian": "frog toad newt salamander",
    "fish": "salmon trout cod shark carp herring",
    "invertebrate": "insect spider worm jellyfish snail crab",
    "insect": "beetle ant bee wasp butterfly dragonfly",
    "plant": "tree grass crop wheat barley",
    "tree": "oak pine birch beech",
    "tool": "plough spade hammer",
    "place": "forest river field habitat",
}

SYNONYM_EXAMPLES = (
    "The cougar, also known as the puma, is a cat. The groundhog, also known as the woodchuck, "
    "is a rodent. Mammals such as cougars, groundhogs, sea lions and sea elephants have fur."
)


def write_wordnet(save):
    parents = {child: parent for parent, each in HYPONYMS.items() for child in each.split()}
    data, index = [], []
    for synset in ("entity", *parents):
        lemmas = synset.split("/")
        words = f"{len(lemmas):02x} " + " ".join(f"{lemma} 0" for lemma in lemmas)
        pointers = f"001 @ {parents[synset]} n 0000" if synset in parents else "000"
        data.append(f"{synset} 03 n {words} {pointers} | a {parents.get(synset, 'thing')}\n")
        index += [f"{lemma} n 1 0 1 0 {synset}\n" for lemma in lemmas]
    save("data/wordnet/data.noun", "".join(data))
    save("data/wordnet/index.noun", "".join(index))


@pytest.fixture
def store(tmp_path, save):
    write_wordnet(save)
    files = {
        "wordnet": ["wordnet/data.noun", "wordnet/index.noun"],
        "corpus/sample": [*sorted(CORPUS.iterdir()), save("synonyms.txt", SYNONYM_EXAMPLES)],
    }
    manifest = "".join(
        f'["{name}"]\ncredit = "Test"\nsource = "Test"\n'
        + "".join(f'[["{name}".files]]\npath = "{path}"\nsha256 = ""\n' for path in paths)
        for name, paths in files.items()
    )
    return DataStore(tmp_path / "data", False, save("manifest.toml", manifest))


def test_trained_models_build_a_taxonomy(store, tmp_path):
    trees = TreeConfig(leaf_count=4, tree_count=30, min_leaf_rows=2, l2_penalty=1)
    scorer = IsaConfig(hidden_size=64, output_size=16, steps=200, batch_size=32)
    builds = [
        BuildSpecification("sample", root, seed, root, "", "", fold=root)
        for root, seed in (("animal", "lion"), ("mammal", "cat"), ("vertebrate", "frog"))
    ]
    directory = tmp_path / "weights"

    train_models(store, builds, TrainingConfig(0, scorer, trees, trees, trees, trees), directory)

    manifest = json.loads((directory / MANIFEST_FILE).read_bytes())
    assert manifest["data"].keys() == {"wordnet", "corpus/sample"}
    with ontobuild.open_index(CORPUS) as source:
        context = LearningContext(source, load_embedder(), models=load_models(directory))
        taxonomy = learn_taxonomy(context, Domain("animal", ["lion"]))
    assert {"frog", "owl", "beetle"} <= get_labels(taxonomy)
    assert get_labels(taxonomy).isdisjoint({"oak", "plough"})
    assert "amphibian" in get_parents(taxonomy, "frog")
