"""Replicate the experiment of Afonin (2010): the validity of "crime" for his terms, and for "joke".

python -m benchmarks.afonin CORPUS...
"""

import argparse

from ontobuild.api.indexing import open_index, to_corpus
from ontobuild.cli.display import print_table, show_progress
from ontobuild.learning.afonin.validity import measure_validity
from ontobuild.sources.protocol import Query, Source

PARENT = "crime"
PUBLISHED_VALIDITY = {
    "fraud": 0.830539,
    "theft": 0.852935,
    "felony": 0.877171,
    "larceny": 0.882474,
    "robbery": 0.885167,
    "banditry": 0.888889,
    "stealing": 0.888889,
    "identity theft": 0.896961,
    "plunder": 0.907692,
    "burglary": 0.943271,
    "crime against humanity": 1.0,
    "snatch": 1.0,
    "swindle": 1.0,
    "joke": 0.0,
}


def measure_validities(source: Source) -> list[tuple[str, int | None, float | None, float, str]]:
    """Return each term with its statement count, measured and published validity, and links."""
    rows = []
    for term, published in PUBLISHED_VALIDITY.items():
        validity = measure_validity(source, term, PARENT)
        links = ", ".join(link.term for link in validity.links)
        rows.append((term, source.count(Query(PARENT, (term,))), validity.score, published, links))
    return rows


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="+")
    with (
        show_progress() as progress,
        open_index(to_corpus(parser.parse_args().corpus), progress) as index,
    ):
        results = measure_validities(index)
    print_table(("term", "statements", "validity", "in the paper", "links"), results)
