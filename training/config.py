"""The one record that configures training."""

from msgspec import Struct


class IsaConfig(Struct, frozen=True):
    """The is-a scorer's size and optimiser."""

    hidden_size: int = 1024
    output_size: int = 128
    steps: int = 4000
    batch_size: int = 512
    learning_rate: float = 2e-3
    weight_decay: float = 0.05
    dropout: float = 0.1
    definition_share: float = 0.4
    """The share of children that are shown as "label is gloss"."""
    positive_weight: float = 5.0


class TreeConfig(Struct, frozen=True):
    """One classifier's size, regularisation and example weights.

    The trees are shallow because there are few domains to learn from, however many examples.
    """

    leaf_count: int
    tree_count: int = 120
    learning_rate: float = 0.15
    min_leaf_rows: int = 30
    min_leaf_weight: float = 1.0
    l2_penalty: float = 20.0
    feature_fraction: float = 0.3
    group_damping: float = 0.5
    """An example's weight is the size of its group, such as its head noun's, to minus this."""
    wordnet_weight: float = 0.5
    """Of a build that WordNet labels, against 1 for one that an expert ontology labels."""
    easy_probability: float = 0.1
    max_easy_rows: int = 3000
    """The sample of a build's negatives that the last estimate put below `easy_probability`."""


class TrainingConfig(Struct, frozen=True):
    """Everything that decides the weights, beside the data and the code."""

    seed: int = 0
    isa_scorer: IsaConfig = IsaConfig()
    membership: TreeConfig = TreeConfig(leaf_count=4)
    termhood: TreeConfig = TreeConfig(leaf_count=6, group_damping=0.25, wordnet_weight=0.2)
    synonym: TreeConfig = TreeConfig(leaf_count=8, group_damping=0, l2_penalty=5)
    link: TreeConfig = TreeConfig(leaf_count=8, group_damping=0.4, wordnet_weight=0.3)
    omitted_features: tuple[str, ...] = ()
    """Prefixes of features to train without, for an ablation."""
