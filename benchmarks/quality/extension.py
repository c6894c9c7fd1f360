"""Score `extend` and `suggest` with the default settings, and print Markdown tables.

leaves     Mondo without a random fifth of the leaves that the medical corpus attests
expansion  the taxonomy expansion splits of SemEval-2016 Task 13
"""

import random
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import ontobuild
from benchmarks.data.loaders import read_ontology
from benchmarks.data.store import DataStore, add_data_arguments, create_store
from benchmarks.quality.domains import DOMAIN_BUILDS, load_attested, load_gold_ontology
from benchmarks.runner import create_parser, exit_on_error, print_markdown_table
from ontobuild.interchange.ontology_reader import Ontology
from ontobuild.model.extension import Proposals

_REMOVED_SHARE = 0.2


def write_obo(ontology: Ontology, path: Path) -> None:
    """Write the labels, synonyms and links of `ontology`."""
    stanzas = {key: [f"[Term]\nid: {key}\nname: {label}"] for key, label in ontology.labels.items()}
    for key, synonym in ontology.synonyms:
        escaped = synonym.replace("\\", "\\\\").replace('"', '\\"')
        stanzas[key].append(f'synonym: "{escaped}" EXACT []')
    for child, parent in ontology.links:
        stanzas[child].append(f"is_a: {parent}")
    path.write_text("\n\n".join(["format-version: 1.2", *map("\n".join, stanzas.values())]) + "\n")


def extend_without_leaves(store: DataStore, seed: int) -> tuple[set[str], Proposals]:
    """Return the removed leaves of Mondo, and the proposals for the rest."""
    build = DOMAIN_BUILDS[0]
    ontology = read_ontology(store, build.ontology)
    leaves = sorted(load_attested(store, build) - {parent for _, parent in ontology.links})
    removed = set(random.Random(seed).sample(leaves, round(_REMOVED_SHARE * len(leaves))))
    with TemporaryDirectory() as directory:
        file, project = Path(directory, "reduced.obo"), Path(directory, "reduced.db")
        write_obo(ontology.select_concepts(ontology.labels.keys() - removed), file)
        ontobuild.import_ontology(file, project)
        corpus = store.get_directory(f"corpus/{build.corpus}")
        return removed, ontobuild.extend_taxonomy(project, corpus).proposals


def score_proposals(store: DataStore, removed: set[str], proposals: Proposals) -> list[object]:
    """Return the counts of removed and proposed concepts, and the shares found and well placed."""
    build = DOMAIN_BUILDS[0]
    gold = load_gold_ontology(store, build.ontology, build.root_id)
    parents = defaultdict(list)
    for link in proposals.links:  # a concept's best parent comes first
        parents[link.term].append(gold.index.find_concept(link.parent))
    found: dict[str, list[str | None]] = {}
    for term in sorted(proposals.terms, key=lambda term: -term.confidence):
        concepts = gold.index.find_concepts((term.label, *term.alt_labels))
        if concepts and concepts[0] in removed:
            found.setdefault(concepts[0], parents[term.label])
    return [
        len(removed),
        len(proposals.terms),
        len(found) / len(removed),
        fmean(each[0] in gold.get_ancestors(key) for key, each in found.items()),
        fmean(each[0] in gold.parents[key] for key, each in found.items()),
        fmean(not gold.get_ancestors(key).isdisjoint(each) for key, each in found.items()),
        fmean(any(x in gold.parents[key] for x in each) for key, each in found.items()),
        fmean(x in gold.get_ancestors(key) for key, each in found.items() for x in each),
        proposals.accuracy.ancestor,
        proposals.accuracy.parent,
    ]


def run_leaf_benchmark(store: DataStore, seed: int) -> None:
    header = (
        *("Removed", "Proposed", "Found again", "First is an ancestor", "First is a parent"),
        *("Any is an ancestor", "Any is a parent", "Link precision"),
        *("Printed: ancestor", "Printed: parent"),
    )
    print_markdown_table(header, [score_proposals(store, *extend_without_leaves(store, seed))])


def run_expansion_benchmark(store: DataStore, corpus_name: str | None) -> None:
    data = store.get_directory("gold/expansion")
    corpus = store.get_directory(f"corpus/{corpus_name}") if corpus_name else None

    def generate_rows() -> Iterator[tuple[object, ...]]:
        for name in ("environment", "science"):
            links, terms, parents = (
                (data / f"{name}_{part}").read_text("utf-8").splitlines()
                for part in ("train.taxo", "eval.terms", "eval.gt")
            )
            with TemporaryDirectory() as directory:
                table = Path(directory, f"{name}.tsv")
                table.write_text("\n".join(["parent\tterm", *links]), "utf-8")
                result = ontobuild.suggest_parents(ontobuild.import_ontology(table), terms, corpus)
            first = {each.term: each.parent for each in reversed(result.parents)}
            right = sum(first.get(t) == parent for t, parent in zip(terms, parents, strict=True))
            yield name, len(terms), right / len(terms), result.accuracy.parent

    print_markdown_table(("Taxonomy", "Terms", "First is right", "Printed"), generate_rows())


def main() -> None:
    parser = create_parser(__doc__)
    parser.add_argument(
        "benchmarks", nargs="*", choices=("leaves", "expansion"), help="default: all"
    )
    parser.add_argument("--seed", type=int, default=0, help="selects the removed leaves")
    parser.add_argument("--corpus", help="for expansion, such as wikipedia; default: none")
    add_data_arguments(parser)
    arguments = parser.parse_args()
    with exit_on_error():
        if "leaves" in (arguments.benchmarks or ["leaves"]):
            run_leaf_benchmark(create_store(arguments), arguments.seed)
        if "expansion" in (arguments.benchmarks or ["expansion"]):
            run_expansion_benchmark(create_store(arguments), arguments.corpus)


if __name__ == "__main__":
    main()
