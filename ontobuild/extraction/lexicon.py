"""Which parts of speech an English word can be, from lemminflect's table of inflections."""

import gzip
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

# Read as a file: importing lemminflect would load numpy, and spaCy too where it is installed.
TABLE_PATH = Path(
    str(distribution("lemminflect").locate_file("lemminflect/resources/infl_lu.csv.gz"))
)


class Lexicon:
    """Word forms by part of speech. Only names and words derived from them have capitals."""

    def __init__(self, rows: list[str]) -> None:
        self.plurals: dict[str, list[str]] = {}
        """Each noun's plural forms, commonest first. A mass noun lists itself."""
        self.adjectives: set[str] = set()
        self.graded: set[str] = set()
        """Comparatives and superlatives, except those that are also nouns, such as "cleaner"."""
        self.adverbs: set[str] = set()
        self.verbs: set[str] = set()
        """Infinitives and third-person forms."""
        self.pasts: set[str] = set()
        self.gerunds: set[str] = set()
        for row in rows:
            lemma, part_of_speech, *cells = row.split(",")
            if part_of_speech == "noun":
                self.plurals[lemma] = (cells[0] or lemma).split("/")
            elif part_of_speech == "verb":
                self.pasts.update(cells[0].split("/"), cells[1].split("/"))
                self.gerunds.update(cells[2].split("/"))
                self.verbs.update([lemma], cells[3].split("/"))
            elif part_of_speech == "adj":
                self.adjectives.add(lemma)
                self.graded.update("/".join(cells).split("/"))
            else:
                self.adverbs.update([lemma], "/".join(cells).split("/"))
        self.adjectives |= self.graded
        self.graded -= self.plurals.keys()
        # Where two nouns share a plural the first wins, as "cookie" does over "cooky".
        self.singulars = {
            plural: noun
            for noun, plurals in reversed(self.plurals.items())
            for plural in plurals
            if plural != noun and ("-" in plural) == ("-" in noun)
        }
        self.words = self.adjectives.union(
            self.plurals, self.singulars, self.adverbs, self.verbs, self.pasts, self.gerunds
        )

    def is_mass(self, noun: str) -> bool:
        """Return whether `noun` has a mass sense or an unmarked plural."""
        return noun in self.plurals.get(noun, ())

    def is_count_only(self, noun: str) -> bool:
        """Return whether `noun` is a singular that needs a determiner in every sense."""
        return noun in self.plurals and noun not in self.plurals[noun]


@cache
def get_lexicon() -> Lexicon:
    """Return the lexicon, which is loaded on first use."""
    return Lexicon(gzip.decompress(TABLE_PATH.read_bytes()).decode().splitlines())
