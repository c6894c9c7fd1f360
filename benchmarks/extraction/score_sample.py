"""Score the installed release's extractor against labels.tsv.

    python -m benchmarks.extraction.score_sample DATA_DIRECTORY

Each sentence is extracted within its document. A link is correct if its whole term is labelled,
and its parent has the labelled head noun. Synonym mentions are not scored.
"""

import argparse
import csv
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import ontobuild
from benchmarks.extraction.corpora import CORPORA, load_documents
from benchmarks.extraction.draw_sample import compute_checksum

LABELS_PATH = Path(__file__).with_name("labels.tsv")

type Link = tuple[str, str]
"""A normalised term, and the head noun of its parent."""


class LabelledLink(NamedTuple):
    variants: frozenset[Link]
    is_required: bool


def parse_labels(cell: str) -> Iterator[LabelledLink]:
    """Yield the links of one `links` cell."""
    for statement in filter(None, cell.split("; ")):
        terms, parents = _normalize_label(statement).split(" > ")
        for term in terms.split(", "):
            surface_forms = term.removeprefix("?").split("|")
            variants = {
                (surface_form, head)
                for surface_form in surface_forms
                for head in parents.split("|")
            }
            yield LabelledLink(frozenset(variants), not term.startswith("?"))


def extract_links(text: str, start: int, end: int) -> set[Link]:
    """Return the is-a links whose term starts within `text[start:end]`."""
    return {
        (_normalize_label(term.label), _get_head_noun(mention.parent.label))
        for mention in ontobuild.extract_from_text(text)
        if mention.kind != "synonym"
        for term in mention.terms
        if start <= mention.offset + term.start < end
    }


def count_matches(extracted: set[Link], labelled: list[LabelledLink]) -> Counter[str]:
    """Return the numerators and denominators of precision and recall for one sentence."""
    required = [link for link in labelled if link.is_required]
    return Counter(
        extracted=len(extracted),
        correct=len(extracted & {variant for link in labelled for variant in link.variants}),
        required=len(required),
        recalled=sum(bool(link.variants & extracted) for link in required),
    )


def _normalize_label(label: str) -> str:
    return label.casefold().replace("-", " ")


def _get_head_noun(label: str) -> str:
    return _normalize_label(label).partition(" of ")[0].rpartition(" ")[2]


def _format_scores(name: str, counts: Counter[str]) -> str:
    ratios = [(counts["correct"], counts["extracted"]), (counts["recalled"], counts["required"])]
    cells = [f"{part / max(total, 1):.2f} ({part}/{total})" for part, total in ratios]
    return f"| {name} | {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_directory", type=Path)
    parser.add_argument("--manuals-directory", type=Path, default=Path("/usr/share/doc"))
    arguments = parser.parse_args()
    lines = [line for line in LABELS_PATH.read_text("utf-8").splitlines() if line[0] != "#"]
    rows = list(csv.DictReader(lines, delimiter="\t", restval=""))
    totals: Counter[str] = Counter()
    print("| Corpus | Precision | Recall |\n|---|---|---|")
    for corpus in CORPORA:
        texts = dict(load_documents(corpus, arguments.data_directory, arguments.manuals_directory))
        counts: Counter[str] = Counter()
        for row in (row for row in rows if row["corpus"] == corpus):
            text, start = texts.get(row["document"], ""), int(row["offset"])
            end = start + int(row["length"])
            if compute_checksum(text[start:end]) != row["checksum"]:
                parser.error(f"{corpus} document {row['document']} is not the labelled version.")
            labelled = list(parse_labels(row["links"]))
            counts += count_matches(extract_links(text, start, end), labelled)
        print(_format_scores(corpus, counts))
        totals += counts
    print(_format_scores("all", totals))


if __name__ == "__main__":
    main()
