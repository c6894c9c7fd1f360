"""Learn from a mock server that serves the Wikipedia corpus in a search service's protocol."""

import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path

import ontobuild
from benchmarks.data.loaders import read_corpus_records
from benchmarks.data.store import DataStore, add_data_arguments, create_store
from benchmarks.quality.wordnet_roots import score_wordnet_build
from benchmarks.runner import create_parser, exit_on_error
from benchmarks.speed.process import run_ontobuild
from tests.support import services
from tests.support.standin import StandIn

MAX_QUERIES = 300
MOCK_SERVICES = {
    "wikipedia-150": lambda index, store: services.create_wikipedia_handler(index),
    "wikipedia-400": lambda index, store: services.create_wikipedia_handler(
        index, long_snippets=True
    ),
    "searxng": lambda index, store: services.create_searxng_handler(index),
    "infinigram": lambda index, store: services.create_infinigram_handler(
        list(read_articles(store))
    ),
}


def read_articles(store: DataStore) -> Iterator[tuple[str, str]]:
    """Yield the title and text of each article."""
    return ((each["title"], each["text"]) for each in read_corpus_records(store, "wikipedia"))


def build_taxonomy(service: str, url: str, root: str, seed: str) -> ontobuild.Taxonomy:
    """Build through the command line, with an empty cache."""
    with tempfile.TemporaryDirectory() as directory:
        project = Path(directory, "taxonomy.db")
        search = "--source", service, "--url", url, "--max-queries", str(MAX_QUERIES)
        run_ontobuild("build", root, "--seed", seed, *search, "-p", project, cache=Path(directory))
        return ontobuild.load(project)


def main() -> None:
    """Print one row for each mock service, or serve the first."""
    parser = create_parser(__doc__)
    add_data_arguments(parser)
    parser.add_argument("--service", action="append", choices=MOCK_SERVICES, help="default: all")
    parser.add_argument("--root", default="animal")
    parser.add_argument("--seed", default="lion")
    parser.add_argument("--senses", help="the root's WordNet senses (default: its first)")
    parser.add_argument(
        "--full-text", default=":memory:", help="a file to keep the search index in"
    )
    parser.add_argument("--serve", type=int, metavar="PORT", help="only serve; 0 picks a free port")
    arguments = parser.parse_args()
    store = create_store(arguments)
    names = arguments.service or list(MOCK_SERVICES)
    index = services.FullText(read_articles(store), arguments.full_text)
    if arguments.serve is not None:
        with StandIn(MOCK_SERVICES[names[0]](index, store), arguments.serve) as server:
            print(server.url, flush=True)
            threading.Event().wait()
    print("| Service | Requests | Confirmed terms | Precision |\n|---|---|---|---|")
    for name in names:
        with StandIn(MOCK_SERVICES[name](index, store)) as server:
            taxonomy = build_taxonomy(
                name.partition("-")[0], server.url, arguments.root, arguments.seed
            )
        scores = score_wordnet_build(store, taxonomy, arguments.senses or arguments.root)
        row = name, len(server.requests), scores.confirmed_count, f"{scores.precision:.3f}"
        print(f"| {' | '.join(map(str, row))} |", flush=True)


if __name__ == "__main__":
    with exit_on_error():
        main()
