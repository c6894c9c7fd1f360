"""`evaluate`: score a project against gold data."""

from pathlib import Path
from typing import TYPE_CHECKING

import click
from msgspec.structs import asdict

from ontobuild.cli.display import print_json, print_table, print_text
from ontobuild.cli.group import cli
from ontobuild.cli.options import json_option, project_option, text_field_option
from ontobuild.model.inputs import Corpus

if TYPE_CHECKING:
    from ontobuild.evaluation.report import Scores

_HIERARCHY_MEASURES = (
    *("ancestor_precision", "ancestor_recall", "ancestor_f1"),
    *("correct_ancestors", "calibration_gap"),
)


@cli.command()
@click.argument("gold", type=click.Path(path_type=Path))
@project_option
@click.option("--column", metavar="NAME", help="Read this column of a table as a term list.")
@click.option(
    "--root",
    "gold_root",
    metavar="CONCEPT",
    help="Use only the gold concepts below this IRI, CURIE, label or WordNet sense.",
)
@click.option(
    "--corpus",
    multiple=True,
    metavar="PATH",
    help="Measure concept recall on the gold concepts that occur in this text. Repeats.",
)
@text_field_option
@click.option(
    "--glossary", is_flag=True, help="GOLD has one entry a line, spellings tab-separated."
)
@json_option
def evaluate(
    gold: Path,
    project: Path,
    column: str | None,
    gold_root: str | None,
    corpus: tuple[str, ...],
    text_field: str | None,
    glossary: bool,
    as_json: bool,
) -> None:
    """Score a taxonomy against gold data.

    GOLD is a term list, any file that `import` reads, or a WordNet directory.

    \b
    Example:
      ontobuild evaluate reference.ttl -p zoo.db
      ontobuild evaluate mondo.owl --root MONDO:0700096 --corpus papers -p disease.db
    """
    from ontobuild.api.evaluation import score_taxonomy

    scores = score_taxonomy(
        project,
        gold,
        column=column,
        gold_root=gold_root,
        corpus=Corpus(corpus, text_field) if corpus else None,
        glossary=glossary,
    )
    if as_json:
        print_json(scores)
    else:
        _print_scores(scores)


def _print_scores(scores: Scores) -> None:
    overlaps = {
        "terms": scores.terms,
        "links": scores.links,
        "ancestors": scores.ancestors,
        "ancestors of shared terms": scores.shared_ancestors,
    }
    print_table(
        ("", "precision", "recall", "F1", "learned", "gold", "shared"),
        (
            (name, row.precision, row.recall, row.f1, row.learned, row.gold, row.shared)
            for name, row in overlaps.items()
            if row
        ),
    )
    if len(scores.by_iteration) > 1:  # An import or an arranged list has no iterations to compare.
        print_text("")
        print_table(
            ("iteration", "terms so far", "head-noun accuracy"),
            ((row.iteration, row.terms, row.accuracy) for row in scores.by_iteration),
        )
    sections = {
        "by concept": asdict(scores.concepts) if scores.concepts else {},
        "WordNet, any sense": asdict(scores.wordnet) if scores.wordnet else {},
        "glossary": {"recall": scores.glossary_recall},
        "labelled pairs": {"average_precision": scores.average_precision},
    }
    for title, measures in sections.items():
        rows = [
            (name.replace("_", " "), value)
            for name, value in measures.items()
            if value is not None and (scores.links or name not in _HIERARCHY_MEASURES)
        ]
        if rows:
            print_text("")
            print_table((title, ""), rows)
