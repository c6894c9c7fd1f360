"""Score a build with no root on the Kubernetes manual, against the glossary that it lacks.

rootless.csv holds random concepts and direct links of one such build, which a language model
labelled. With --sample, new samples are printed as CSV for labelling instead.
"""

import csv
import random
import sys
import tarfile
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import ontobuild
from benchmarks.data.store import DataStore, add_data_arguments, create_store
from benchmarks.runner import create_parser, exit_on_error, print_markdown_table
from ontobuild.model.taxonomy import Role, Taxonomy

SAMPLE_SIZE = 100
LABELS_PATH = Path(__file__).with_suffix(".csv")


def build_manual(store: DataStore, *, embeddings: bool) -> Taxonomy:
    [archive_path] = store.get_files("corpus/kubernetes")
    with TemporaryDirectory() as directory, tarfile.open(archive_path) as archive:
        archive.extractall(directory)
        return ontobuild.build(corpus=Path(directory) / "docs", embeddings=embeddings)


def print_samples(taxonomy: Taxonomy) -> None:
    """Print concepts, and direct links other than those to the root, which cannot be wrong."""
    populations = {
        "concepts": [(term.label, "") for term in taxonomy.terms if term.label != taxonomy.root],
        "links": [(x.term, x.parent) for x in taxonomy.direct_links if x.parent != taxonomy.root],
    }
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(("sample", "term", "parent", "model_labelled_right"))
    for name, population in populations.items():
        sample = random.Random(1).sample(population, SAMPLE_SIZE)
        writer.writerows((name, *row, "") for row in sample)


def print_scores(store: DataStore, taxonomy: Taxonomy) -> None:
    [glossary] = store.get_files("gold/glossaries/kubernetes")
    recall = ontobuild.score_taxonomy(taxonomy, glossary, glossary=True).glossary_recall
    roles, concept_count = taxonomy.roles(), len(taxonomy.terms) - 1
    unplaced_count = sum(
        link.parent == taxonomy.root and roles[link.term] != Role.CATEGORY
        for link in taxonomy.direct_links
    )
    print_markdown_table(
        ("Glossary recall", "Concepts", "Unplaced"),
        [(recall, concept_count, unplaced_count / concept_count)],
    )


def print_precision() -> None:
    with LABELS_PATH.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    correct_counts = Counter(row["sample"] for row in rows if row["model_labelled_right"] == "yes")
    sizes = Counter(row["sample"] for row in rows)
    print_markdown_table(
        ("Stored sample", "Right (model-labelled)", "Size"),
        ((sample, correct_counts[sample], size) for sample, size in sizes.items()),
    )


def main() -> None:
    parser = create_parser(__doc__)
    parser.add_argument("--sample", action="store_true", help="draw new samples")
    parser.add_argument("--no-embeddings", action="store_true", help="build without the encoder")
    add_data_arguments(parser)
    arguments = parser.parse_args()
    with exit_on_error():
        store = create_store(arguments)
        taxonomy = build_manual(store, embeddings=not arguments.no_embeddings)
        if arguments.sample:
            print_samples(taxonomy)
        else:
            print_scores(store, taxonomy)
            print_precision()


if __name__ == "__main__":
    main()
