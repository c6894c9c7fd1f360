"""Build taxonomies with the default settings, and print their scores as Markdown tables.

domains   five builds from domain text, against expert ontologies
wordnet   37 general roots, against WordNet
texeval   `organize` on the TExEval-2 term lists
pairs     `check` on the test folds of BLESS, LEDS and WBLESS
"""

from collections.abc import Iterator
from statistics import fmean

import ontobuild
from benchmarks.data.loaders import (
    PAIR_SETS,
    TEXEVAL_DOMAINS,
    load_wordnet,
    read_labelled_pairs,
    read_texeval_links,
)
from benchmarks.data.store import DataStore, add_data_arguments, create_store
from benchmarks.quality import baselines
from benchmarks.quality.domains import DOMAIN_BUILDS, score_domain_build
from benchmarks.quality.reliability import compute_reliability_curve, print_reliability_table
from benchmarks.quality.wordnet_roots import (
    list_link_predictions,
    read_wordnet_roots,
    score_wordnet_build,
)
from benchmarks.runner import create_parser, exit_on_error, print_markdown_table
from ontobuild.evaluation.pair_scores import compute_average_precision
from ontobuild.evaluation.set_scores import compare_exact_links

_DOMAIN_COLUMNS = {
    "Concepts": "concept_count",
    "Attested": "attested_count",
    "Recall": "recall",
    "Match rate": "match_rate",
    "Ancestor precision": "ancestor_precision",
    "Ancestor F1": "ancestor_f1",
    "Unplaced": "unplaced_rate",
    "Duplicates": "duplicate_rate",
    "Wrong merges": "wrong_merge_rate",
    "Calibration gap": "calibration_gap",
}


def run_domain_benchmark(store: DataStore) -> None:
    for build in DOMAIN_BUILDS:  # Fail before the first build if any data is missing.
        store.get_files(f"corpus/{build.corpus}")
        store.get_files(f"gold/ontologies/{build.ontology}")

    def generate_rows() -> Iterator[tuple[object, ...]]:
        results = []
        for build in DOMAIN_BUILDS:
            corpus = store.get_directory(f"corpus/{build.corpus}")
            taxonomy = ontobuild.build(build.root, seeds=build.seed, corpus=corpus)
            scores = score_domain_build(store, build, taxonomy)
            results.append([getattr(scores, field) for field in _DOMAIN_COLUMNS.values()])
            yield f"{build.root}, {build.seed}, {build.corpus}", build.ontology, *results[-1]
        yield "Mean", "", "", "", *map(fmean, list(zip(*results, strict=True))[2:])

    print_markdown_table(("Root, seed, corpus", "Ontology", *_DOMAIN_COLUMNS), generate_rows())


def run_wordnet_benchmark(store: DataStore) -> None:
    load_wordnet(store)
    roots = read_wordnet_roots()
    corpora = {root.corpus: store.get_directory(f"corpus/{root.corpus}") for root in roots}
    held_out_predictions = []

    def generate_rows() -> Iterator[tuple[object, ...]]:
        for root in roots:
            taxonomy = ontobuild.build(root.root, seeds=root.seed, corpus=corpora[root.corpus])
            scores = score_wordnet_build(store, taxonomy, root.senses)
            if root.split == "held-out":
                held_out_predictions.extend(list_link_predictions(store, taxonomy))
            yield (
                root.name,
                root.split,
                scores.term_count,
                f"{scores.confirmed_count:,}, {scores.precision:.3f}",
                baselines.SCISPACY_TERMS.get(root.root, "") if root.corpus == "wikipedia" else "",
                scores.link_precision if scores.judged_link_count else "-",
                scores.placed_rate,
                scores.multi_parent_rate,
                scores.calibration_gap if scores.judged_link_count else "-",
            )

    header = (
        *("Root, seed", "Split", "Terms", "Confirmed, precision", "scispaCy"),
        *("Link precision", "Placed", "Multi-parent", "Calibration gap"),
    )
    print_markdown_table(header, generate_rows())
    print("\nThe links of the held-out roots:")
    print_reliability_table(compute_reliability_curve(held_out_predictions))


def run_texeval_benchmark(store: DataStore) -> None:
    directory, corpus = map(store.get_directory, ("gold/texeval2", "corpus/wikipedia"))
    results = []
    for name in TEXEVAL_DOMAINS:
        taxonomy = ontobuild.organize(directory / f"{name}.terms", name, corpus)
        overlap = compare_exact_links(taxonomy, read_texeval_links(store, name))
        results.append(f"{100 * overlap.f1:.1f}")
    rows = [*baselines.TEXEVAL_EDGE_F1, ("ontobuild", *results)]
    print_markdown_table(("Edge F1", *TEXEVAL_DOMAINS), rows)


def run_pair_benchmark(store: DataStore) -> None:
    results = []
    for name in PAIR_SETS:
        gold = read_labelled_pairs(store, name, "test")
        checks = ontobuild.check_pairs(gold, store.get_directory("corpus/wikipedia"))
        confidences = (check.confidence for check in checks)
        results.append(compute_average_precision(zip(confidences, gold.values(), strict=True)))
    rows = [*baselines.PAIR_AVERAGE_PRECISION, ("ontobuild", *results)]
    print_markdown_table(("Average precision", *map(str.upper, PAIR_SETS)), rows)


BENCHMARKS = {
    "domains": run_domain_benchmark,
    "wordnet": run_wordnet_benchmark,
    "texeval": run_texeval_benchmark,
    "pairs": run_pair_benchmark,
}


def main() -> None:
    parser = create_parser(__doc__)
    parser.add_argument("benchmarks", nargs="*", choices=BENCHMARKS, help="default: all")
    add_data_arguments(parser)
    arguments = parser.parse_args()
    with exit_on_error():
        for name in arguments.benchmarks or BENCHMARKS:
            BENCHMARKS[name](create_store(arguments))


if __name__ == "__main__":
    main()
