"""The choice of links from given probabilities."""

import numpy as np
from scipy.sparse import csr_array

from ontobuild.learning.config import LearningConfig
from ontobuild.learning.hierarchy.selection import select_links


def select_parents(probabilities):
    labels = sorted({label for pair in probabilities for label in pair})
    matrix = np.zeros((len(labels), len(labels)))
    for (child, parent), probability in probabilities.items():
        matrix[labels.index(child), labels.index(parent)] = probability
    parents = select_links(csr_array(matrix), LearningConfig()).parents
    return {label: {labels[i] for i in each} for label, each in zip(labels, parents, strict=True)}


def test_an_entailed_ancestor_is_no_direct_parent():
    probabilities = {("owl", "bird"): 0.9, ("owl", "vertebrate"): 0.95, ("bird", "vertebrate"): 0.9}
    assert select_parents(probabilities)["owl"] == {"bird"}


def test_a_parent_that_entails_an_unlikely_ancestor_is_refused():
    probabilities = {("cat", "pet"): 0.9, ("lion", "cat"): 0.7, ("lion", "mammal"): 0.9}
    assert select_parents(probabilities | {("lion", "pet"): 0.02})["lion"] == {"mammal"}
    assert select_parents(probabilities | {("lion", "pet"): 0.6})["lion"] == {"cat", "mammal"}


def test_a_category_does_not_take_a_parent_that_its_descendants_reject():
    probabilities = {("cat", "pet"): 0.9, ("lion", "cat"): 0.9, ("lynx", "cat"): 0.9}
    parents = select_parents(probabilities | {("lion", "pet"): 0.1, ("lynx", "pet"): 0.2})
    assert (parents["cat"], parents["lion"]) == (set(), {"cat"})


def test_a_category_needs_a_surer_link_than_a_leaf():
    members = {(bird, "bird"): 0.9 for bird in ("owl", "gull", "wren")}
    parents = select_parents(members | {("bird", "prey"): 0.62, ("vole", "prey"): 0.62})
    assert (parents["bird"], parents["vole"]) == (set(), {"prey"})


def test_a_cycle_is_broken():
    parents = select_parents({("a", "b"): 0.9, ("b", "c"): 0.9, ("c", "a"): 0.9})
    assert set() in parents.values()
    assert any(parents.values())
