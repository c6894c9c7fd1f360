"""A small taxonomy that uses every field of the model. Its sentences are model-written."""

from ontobuild.model.documents import Origin
from ontobuild.model.harvest import Harvest, HypernymEdge, Iteration, LinkageEdge
from ontobuild.model.taxonomy import Evidence, ExcludedTerm, Family, Link, Settings, Taxonomy, Term
from ontobuild.taxonomy.normalization import normalize_taxonomy

GUIDE = Origin("guide.jsonl#7", "Field guide", "https://example.org/guide")
NOTES = Origin("notes.pdf", "Keeper's notes", page=3)


def make_stated_link(term, parent, confidence, *origins):
    """A link with one sentence from each origin."""
    evidence = []
    for number, origin in enumerate(origins or (GUIDE,)):
        sentence = f"The {term} is a {parent}, says entry {number}."
        start = len(f"The {term} is a ")
        spans = (4, 4 + len(term)), (start, start + len(parent))
        evidence.append(Evidence(sentence, "is a", origin, 100 * number, *spans))
    return Link(term, parent, confidence, len(evidence), tuple(evidence))


def make_zoo():
    """Cat has three parents, lion > animal is implied, and Dolly is an individual."""
    terms = [
        Term("animal"),
        Term("lion"),
        Term("mammal", 0.99, iteration=1, facet="lineage"),
        Term("bird", 0.98, iteration=1, facet="lineage"),
        Term("fish", 0.97, iteration=1, facet="lineage"),
        Term("pet", 0.9, iteration=1, facet="role"),
        Term("predator", 0.9, iteration=1, facet="feeding"),
        Term("cat", 0.97, alt_labels=("house cat",), iteration=1),
        Term("big cat", 0.9, iteration=2),
        Term("sheep", 0.95, iteration=2),
        Term("eagle", 0.95, iteration=2),
        Term("whale", 0.9, iteration=2),
        Term("Dolly", 0.7, named=True, iteration=3),
    ]
    links = [
        make_stated_link("mammal", "animal", 0.98, GUIDE, NOTES),
        make_stated_link("bird", "animal", 0.97),
        make_stated_link("fish", "animal", 0.96),
        make_stated_link("pet", "animal", 0.85),
        make_stated_link("predator", "animal", 0.8),
        make_stated_link("cat", "mammal", 0.95, GUIDE, NOTES),
        make_stated_link("cat", "pet", 0.9),
        make_stated_link("cat", "predator", 0.7, NOTES),
        Link("big cat", "cat", 0.9, inferred='its head word is "cat"'),
        make_stated_link("lion", "big cat", 0.6),
        make_stated_link("lion", "animal", 0.99),
        make_stated_link("sheep", "mammal", 0.9),
        make_stated_link("eagle", "bird", 0.95),
        make_stated_link("eagle", "predator", 0.75),
        make_stated_link("whale", "mammal", 0.9),
        make_stated_link("whale", "fish", 0.4, NOTES),
        make_stated_link("Dolly", "sheep", 0.65),
    ]
    harvest = Harvest(
        (
            LinkageEdge("cat", "lion", 1),
            LinkageEdge("lion", "cat", 2),
            LinkageEdge("lion", "rock", 1),
        ),
        (HypernymEdge(("lion", "cat"), "mammal", 2), HypernymEdge(("lion", "cat"), "species", 1)),
        (Iteration(1, ("animal",)), Iteration(2, ("mammal", "bird")), Iteration(3, ("sheep",))),
    )
    return normalize_taxonomy(
        Taxonomy(
            "animal",
            tuple(terms),
            tuple(links),
            left_out=(ExcludedTerm("species", "it is broader than animal"),),
            families=(Family("animal", "lineage", ("bird", "fish", "mammal")),),
            harvest=harvest,
            settings=Settings("default", ("lion",), ("guide.jsonl", "notes.pdf"), {"rounds": 3}),
        )
    )
