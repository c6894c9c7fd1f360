"""Read WordNet's noun hierarchy, and score a taxonomy against it in any sense of each label."""

from collections.abc import Iterator, Set
from pathlib import Path

from msgspec import Struct

from ontobuild.evaluation.metrics import (
    Pair,
    build_adjacency,
    collect_reachable,
    compute_calibration_gap,
    compute_ratio,
)
from ontobuild.ingest.small_files import read_text
from ontobuild.interchange.ontology_reader import Ontology
from ontobuild.model.errors import InputError
from ontobuild.model.taxonomy import Link, Taxonomy

_HYPERNYM_POINTERS = ("@", "@i")


class WordNetScores(Struct, frozen=True):
    """A taxonomy against WordNet, which lacks many true links: both precisions are lower bounds."""

    term_count: int
    """Learned terms, without the root."""
    confirmed_count: int
    """Terms with a sense below a sense of the root."""
    precision: float
    """`confirmed_count` over the number of terms that WordNet lists."""
    unknown_rate: float
    """Fraction of terms that WordNet does not list."""
    judged_link_count: int
    """Direct links between listed terms, without those to the root or to the term's own head."""
    link_precision: float
    """Fraction of judged links that WordNet entails."""
    placed_rate: float
    """Fraction of confirmed terms with a correct judged link to a confirmed parent."""
    multi_parent_rate: float
    """Fraction of confirmed terms with several parents."""
    calibration_gap: float
    """Expected calibration error of the judged links' confidences."""


class WordNet:
    """The nouns of a database in Princeton WordNet's format. A synset's identifier is its offset.

    Attributes:
        words: The lemmas of each synset.
        parents: The hypernyms and instance hypernyms of each synset.
        senses: The synsets of each lower-case lemma, most frequent first.
        glosses: The definition of each synset, without its examples.
        instances: The synsets that are instances, not kinds.
    """

    def __init__(self, directory: Path) -> None:
        """Read data.noun and index.noun in `directory`, or raise InputError."""
        self.words: dict[str, list[str]] = {}
        self.parents: dict[str, list[str]] = {}
        self.senses: dict[str, list[str]] = {}
        self.glosses: dict[str, str] = {}
        self.instances: set[str] = set()
        self._ancestors: dict[str, frozenset[str]] = {}
        try:
            for (synset, _, _, word_count, *fields), gloss in _read_records(
                directory / "data.noun"
            ):
                self.glosses[synset] = gloss.partition(";")[0].strip()
                if "@i" in fields:
                    self.instances.add(synset)
                word_fields_end = 2 * int(word_count, 16)
                self.words[synset] = [word.replace("_", " ") for word in fields[:word_fields_end:2]]
                self.parents[synset] = [
                    fields[index + 1]
                    for index in range(word_fields_end + 1, len(fields), 4)
                    if fields[index] in _HYPERNYM_POINTERS
                ]
            for (lemma, _, _, pointer_count, *fields), _ in _read_records(directory / "index.noun"):
                self.senses[lemma.replace("_", " ")] = fields[int(pointer_count) + 2 :]
        except (ValueError, IndexError) as error:
            raise InputError(f"{directory} is not a valid WordNet database: {error}.") from None

    def get_ancestors(self, synset: str) -> frozenset[str]:
        """Return the proper ancestors of `synset`."""
        if synset not in self._ancestors:
            self._ancestors[synset] = frozenset(collect_reachable(self.parents, synset))
        return self._ancestors[synset]

    def has_sense_below(self, lemma: str, synsets: Set[str]) -> bool:
        """Return whether some sense of `lemma` is a proper descendant of one of `synsets`."""
        return any(
            not synsets.isdisjoint(self.get_ancestors(s)) for s in self.senses.get(lemma, ())
        )

    def parse_senses(self, specification: str) -> set[str]:
        """Return the synsets of a list such as "food#1,food#2". A bare lemma means sense 1.

        Raises:
            InputError: WordNet has no such lemma or sense.
        """
        synsets = set()
        for item in specification.lower().split(","):
            lemma, _, number = map(str.strip, item.partition("#"))
            by_number = {str(n): synset for n, synset in enumerate(self.senses.get(lemma, ()), 1)}
            if (number or "1") not in by_number:
                raise InputError(
                    f'WordNet has {len(by_number)} noun senses of "{lemma}", and no "{item}". '
                    'Set `gold_root` to a list of senses such as "food#1,food#2".'
                )
            synsets.add(by_number[number or "1"])
        return synsets

    def build_ontology(self, root_synsets: Set[str]) -> tuple[Ontology, str]:
        """Return the nouns with `root_synsets` merged into one concept, and its identifier."""
        root_id = min(root_synsets)
        merged = dict.fromkeys(root_synsets, root_id)
        ontology = Ontology(
            {synset: words[0] for synset, words in self.words.items()},
            tuple(
                (merged.get(synset, synset), merged.get(parent, parent))
                for synset, parents in self.parents.items()
                for parent in parents
            ),
            tuple((synset, word) for synset, words in self.words.items() for word in words[1:]),
        )
        return ontology, root_id


def _read_records(path: Path) -> Iterator[tuple[list[str], str]]:
    """Yield each line's fields and gloss. The licence header's lines start with a space."""
    for line in read_text(path).split("\n"):
        if line[:1].strip():
            fields, _, gloss = line.partition("|")
            yield fields.split(), gloss


def judge_links(
    taxonomy: Taxonomy, wordnet: WordNet, ignored_parents: Set[str] = frozenset()
) -> dict[Link, bool]:
    """Return whether WordNet entails each direct link that it can judge.

    Links to the root, to the term's own head and to any of `ignored_parents` are omitted.
    """
    verdicts = {}
    for link in taxonomy.direct_links:
        term, parent = _get_lemmas(link)
        is_trivial = link.parent == taxonomy.root or term.endswith(f" {parent}")
        is_listed = term in wordnet.senses and parent in wordnet.senses
        if is_listed and not is_trivial and parent not in ignored_parents:
            verdicts[link] = wordnet.has_sense_below(term, set(wordnet.senses[parent]))
    return verdicts


def score_against_wordnet(
    taxonomy: Taxonomy,
    wordnet: WordNet,
    root_synsets: Set[str],
    ignored_parents: Set[str] = frozenset(),
) -> WordNetScores:
    """Score the preferred labels and direct links of `taxonomy`.

    Args:
        taxonomy: The learned taxonomy.
        wordnet: The gold hierarchy.
        root_synsets: The senses of the root, from `WordNet.parse_senses`.
        ignored_parents: Lower-case labels of parents whose links are not judged, such as roles
            that WordNet does not model.
    """
    terms = {term.label.lower() for term in taxonomy.terms if term.label != taxonomy.root}
    listed = terms & wordnet.senses.keys()
    confirmed = {term for term in listed if wordnet.has_sense_below(term, root_synsets)}
    verdicts = judge_links(taxonomy, wordnet, ignored_parents)
    correct = [_get_lemmas(link) for link, is_correct in verdicts.items() if is_correct]
    placed = {term for term, parent in correct if term in confirmed and parent in confirmed}
    parents = build_adjacency(map(_get_lemmas, taxonomy.direct_links))
    multi_parent_count = sum(len(parents.get(term, ())) > 1 for term in confirmed)
    return WordNetScores(
        term_count=len(terms),
        confirmed_count=len(confirmed),
        precision=compute_ratio(len(confirmed), len(listed)),
        unknown_rate=compute_ratio(len(terms) - len(listed), len(terms)),
        judged_link_count=len(verdicts),
        link_precision=compute_ratio(len(correct), len(verdicts)),
        placed_rate=compute_ratio(len(placed), len(confirmed)),
        multi_parent_rate=compute_ratio(multi_parent_count, len(confirmed)),
        calibration_gap=compute_calibration_gap(
            (link.confidence, is_correct) for link, is_correct in verdicts.items()
        ),
    )


def _get_lemmas(link: Link) -> Pair:
    return link.term.lower(), link.parent.lower()
