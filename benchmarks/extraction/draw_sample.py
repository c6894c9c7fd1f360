"""Draw the sentences that labels.tsv refers to, and print them for labelling.

    python -m benchmarks.extraction.draw_sample DATA_DIRECTORY

Half of the documents are held out by a hash of their name. Few sentences state a link, so the
sample of their distinct sentences is stratified by a cue expression that no release uses.
"""

import argparse
import hashlib
import random
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from benchmarks.extraction.corpora import CORPORA, load_documents

SEED = 15
STRATUM_SIZES = {"cue": 35, "other": 5}
"""Sentences drawn from each corpus."""
_CUE = re.compile(
    r"\b(?:(?:is|are) (?:an?|one of)|are (?:[a-z-]+ )?[a-z]+[^su\W]s|such as|including|includes?"
    r"|e\.g|like|(?:and|or) other|called|known as|(?:types|kinds|forms|classes) of|refers to"
    r"|defined as|means an?|(?:classified|divided) (?:as|into))\b"
)
_SENTENCE = re.compile(
    r"(?:^|(?<=[.!?] ))\s*+(?:- )?([A-Z].*?(?:(?<!e\.g)(?<!i\.e)[.!?](?= +[A-Z-])|$))", re.MULTILINE
)
_LENGTH_RANGE = range(30, 351)

type Reference = tuple[str, int, str]
"""A document's name, a sentence's offset in it, and the sentence."""


def compute_checksum(text: str) -> str:
    """Return the first 12 hexadecimal digits of the SHA-256 digest of `text`."""
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def is_held_out(document_name: str) -> bool:
    """Return whether the document belongs to the half that is reserved for measurement."""
    return int(compute_checksum(document_name), 16) % 2 == 0


def iterate_sentences(documents: Iterable[tuple[str, str]]) -> Iterator[Reference]:
    """Yield each sentence of 30 to 350 characters that ends with a full stop."""
    for name, text in documents:
        for match in _SENTENCE.finditer(text):
            if len(match[1]) in _LENGTH_RANGE and match[1].endswith("."):
                yield name, match.start(1), match[1]


def build_strata(documents: Iterable[tuple[str, str]]) -> dict[str, list[Reference]]:
    """Group the distinct sentences that occur only in held-out documents by stratum."""
    references = sorted(iterate_sentences(documents))
    excluded = {sentence for name, _, sentence in references if not is_held_out(name)}
    strata: dict[str, list[Reference]] = {stratum: [] for stratum in STRATUM_SIZES}
    for name, offset, sentence in references:
        if sentence not in excluded:
            excluded.add(sentence)
            strata["cue" if _CUE.search(sentence) else "other"].append((name, offset, sentence))
    return strata


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_directory", type=Path)
    parser.add_argument("--manuals-directory", type=Path, default=Path("/usr/share/doc"))
    arguments = parser.parse_args()
    generator = random.Random(SEED)
    for corpus in CORPORA:
        documents = load_documents(corpus, arguments.data_directory, arguments.manuals_directory)
        for stratum, population in build_strata(documents).items():
            print(f"# {corpus}, {stratum}: {STRATUM_SIZES[stratum]} of {len(population)} sentences")
            for name, offset, sentence in generator.sample(population, STRATUM_SIZES[stratum]):
                fields = (corpus, stratum, name, offset, len(sentence), compute_checksum(sentence))
                print(*fields, sentence, sep="\t")


if __name__ == "__main__":
    main()
