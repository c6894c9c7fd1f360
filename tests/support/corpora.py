"""Generated corpora for the tests of the index, and their mentions with and without an index."""

import json
import random

from ontobuild.api.indexing import open_index, to_corpus
from ontobuild.extraction.document_extractor import extract_document_mentions
from ontobuild.ingest.chunks import read_corpus
from ontobuild.sources.protocol import Query

PARENTS = ["animal", "wild animal", "pet", "predator", "large predator", "tool"]
TERMS = ["lion", "tiger", "cat", "dog", "hammer", "eagle", "guinea pig"]
TEMPLATES = [
    "We saw {kind}s such as {a}s and {b}s.",
    "We saw {kind}s such as {a}s, {b}s and {c}s.",
    "They keep {a}s, {b}s and other {kind}s.",
    "The {a} is a kind of {kind}.",
    "They study diseases of {kind}s such as {a}s.",
]
FILLER = "Then it rained on the hills for the rest of the day and we walked home to the town. "


def generate_text(seed, sentence_count=5):
    """Return sentences that each state a link."""
    generator = random.Random(seed)
    return " ".join(
        generator.choice(TEMPLATES).format(
            kind=generator.choice(PARENTS),
            **dict(zip("abc", generator.sample(TERMS, 3), strict=True)),
        )
        for _ in range(sentence_count)
    )


def write_text_files(directory, count):
    """Write `count` small text files, numbered from 0."""
    directory.mkdir(parents=True, exist_ok=True)
    for number in range(count):
        (directory / f"{number:03}.txt").write_text(generate_text(number))
    return directory


def write_large_jsonl(path, megabytes, sentence_count=5):
    """Write a JSON Lines file that is split into several chunks."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w") as file:
        for number in range(megabytes * 20):
            text = f"{generate_text(number, sentence_count)}\n{FILLER * 20}"
            record = {"id": number, "title": f"Day {number}", "text": text}
            # The padding adds chunks without adding text to extract from.
            print(json.dumps(record | {"padding": ["0" * 49_000]}), file=file)
    return path


def extract_without_index(corpus):
    """Return every mention by scanning the files."""
    return extract_document_mentions(list(read_corpus(to_corpus(corpus))))


def read_indexed_mentions(corpus):
    """Return every mention in the index."""
    with open_index(corpus) as source:
        return source.mentions([Query()])


def read_terminology(corpus):
    """Return the candidate terms of the index, their definitions, and the abbreviations."""
    with open_index(corpus) as index:
        candidates = index.get_candidates(1000)
        definitions = index.get_definitions([candidate.key for candidate in candidates])
        return candidates, definitions, index.get_abbreviations()
