"""A seeded, synthetic taxonomy of any size, shaped like a learned one."""

import random
from itertools import count

from ontobuild.model.documents import Origin
from ontobuild.model.harvest import Harvest, HypernymEdge, Iteration, LinkageEdge
from ontobuild.model.taxonomy import Evidence, Family, Link, Settings, Taxonomy, Term
from ontobuild.taxonomy.normalization import normalize_taxonomy

ROOT = "animal"
_SYLLABLES = [onset + vowel for onset in "bdfgklmnprstvz" for vowel in ("a", "e", "i", "o", "ur")]
_FACETS = ("lineage", "habitat", "feeding", "role", "")
_ROUNDS = 5


def generate_taxonomy(links: int, seed: int = 0) -> Taxonomy:
    """A taxonomy with exactly this many links, under the root "animal".

    One term in ten is a category and one in seven an individual. A term has one to three parents,
    and the oldest categories have the most members. A stated link has 1.7 sentences on average.
    """
    generator = _TaxonomyGenerator(random.Random(seed), documents=links // 3 + 1)
    while len(generator.links) < links:
        generator.add_term(links - len(generator.links))
    iterations = tuple(Iteration(number + 1, (ROOT,)) for number in range(_ROUNDS))
    taxonomy = Taxonomy(
        ROOT,
        tuple(generator.terms.values()),
        tuple(generator.links),
        families=tuple(
            Family(parent, facet, tuple(sorted(members)))
            for (parent, facet), members in sorted(generator.families.items())
        ),
        harvest=Harvest(
            tuple(
                LinkageEdge(*edge, weight)
                for edge, weight in sorted(generator.linkage_weights.items())
            ),
            tuple(
                HypernymEdge(*edge, weight)
                for edge, weight in sorted(generator.hypernym_weights.items())
            ),
            iterations,
        ),
        settings=Settings(sources=("synthetic.jsonl",)),
    )
    return normalize_taxonomy(taxonomy)


class _TaxonomyGenerator:
    def __init__(self, rng: random.Random, documents: int) -> None:
        self.rng = rng
        self.words = [self._generate_word() for _ in range(2000)]
        self.origins = [self._generate_origin(number) for number in range(documents)]
        self.terms = {ROOT: Term(ROOT)}
        self.categories = [ROOT]
        self.links: list[Link] = []
        self.families: dict[tuple[str, str], list[str]] = {}
        self.linkage_weights: dict[tuple[str, str], int] = {}
        self.hypernym_weights: dict[tuple[tuple[str, str], str], int] = {}
        self.newest_member: dict[str, str] = {}

    def add_term(self, max_links: int) -> None:
        rng = self.rng
        key = next(key for _ in count() if (key := self._generate_phrase()) not in self.terms)
        is_category = len(self.terms) < 4 or rng.random() < 0.1
        named = not is_category and rng.random() < 0.16
        label = key.title() if named else key
        facet = rng.choice(_FACETS) if is_category else ""
        alt_labels = (f"common {label}",) if rng.random() < 0.05 else ()
        confidence = round(rng.uniform(0.5, 1), 3)
        self.terms[key] = Term(label, confidence, named, alt_labels, rng.randint(1, _ROUNDS), facet)
        parent_count = min(max_links, rng.choice((1, 1, 1, 2, 2, 3)))
        parents = sorted({self._choose_category() for _ in range(parent_count)})
        self.links.extend(self._generate_link(label, parent) for parent in parents)
        if sibling := self.newest_member.get(parents[0]):
            self.linkage_weights[sibling, label] = rng.randint(1, 5)
            self.hypernym_weights[(sibling, label), parents[0]] = rng.randint(1, 3)
        self.newest_member[parents[0]] = label
        if is_category:
            self.categories.append(label)
        if facet:
            self.families.setdefault((parents[0], facet), []).append(label)

    def _choose_category(self) -> str:
        return self.categories[int(len(self.categories) * self.rng.random() ** 3)]

    def _generate_link(self, term: str, parent: str) -> Link:
        confidence = round(self.rng.betavariate(5, 1.5), 3)
        if self.rng.random() < 0.05:
            return Link(term, parent, confidence, inferred="it is listed among other members")
        weight = self.rng.choice((1, 1, 1, 1, 1, 1, 2, 2, 3, 4))
        evidence = tuple(self._generate_evidence(term, parent) for _ in range(weight))
        return Link(term, parent, confidence, weight, evidence)

    def _generate_evidence(self, term: str, parent: str) -> Evidence:
        rng = self.rng
        before = " ".join(rng.choices(self.words, k=rng.randint(2, 9))).capitalize() + " "
        after = " ".join(rng.choices(self.words, k=rng.randint(3, 12)))
        pattern = rng.choice(("such as", "including", "like"))
        prefix = f"{before}{parent}s {pattern} "
        return Evidence(
            f"{prefix}{term} {after}.",
            pattern,
            rng.choice(self.origins),
            rng.randrange(50_000),
            (len(prefix), len(prefix) + len(term)),
            (len(before), len(before) + len(parent) + 1),
        )

    def _generate_origin(self, number: int) -> Origin:
        url = f"https://example.org/wiki?curid={number}"
        return Origin(f"synthetic.jsonl#{number}", self._generate_phrase().title(), url)

    def _generate_phrase(self) -> str:
        return " ".join(self._generate_word() for _ in range(self.rng.choice((1, 1, 2))))

    def _generate_word(self) -> str:
        return "".join(self.rng.choices(_SYLLABLES, k=self.rng.randint(2, 3)))
