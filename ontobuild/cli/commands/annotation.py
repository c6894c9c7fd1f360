"""`annotate`: schemes, sheets and agreement."""

from pathlib import Path

import click

from ontobuild.cli.display import print_json, print_table, print_text
from ontobuild.cli.group import cli
from ontobuild.cli.options import json_option, project_option

_FILE = click.Path(dir_okay=False, path_type=Path)


@cli.group()
def annotate() -> None:
    """Have annotators classify the categories, and compare them.

    \b
    Example:
      ontobuild annotate sheet first.csv -p zoo.db
      ontobuild annotate agreement first.csv second.csv
    """


@annotate.command("scheme")
@click.argument("name")
@json_option
def print_scheme(name: str, as_json: bool) -> None:
    """Print a scheme's classes, as guidelines.

    NAME is animal, people, facets, or a table with the columns class, description and examples.

    \b
    Example:
      ontobuild annotate scheme animal
    """
    from ontobuild.api.annotation import annotation_scheme

    classes = annotation_scheme(name)
    if as_json:
        print_json(classes)
        return
    for entry in classes:
        examples = f"Examples: {entry.examples}" if entry.examples else ""
        print_text("\n  ".join(filter(None, (entry.name, entry.description, examples))))


@annotate.command("sheet")
@click.argument("path", type=_FILE)
@project_option
@click.option(
    "--scheme",
    "scheme_name",
    metavar="NAME",
    help="animal, people, facets or your own table.  [default: depends on the root]",
)
@click.option("--force", "overwrite", is_flag=True, help="Replace PATH, and any labels in it.")
def write_sheet(path: Path, project: Path, scheme_name: str | None, overwrite: bool) -> None:
    """Write a sheet with three contexts for each category.

    \b
    Example:
      ontobuild annotate sheet first.csv -p zoo.db --scheme animal
    """
    from ontobuild.api.annotation import write_annotation_sheet

    row_count = write_annotation_sheet(project, path, scheme_name, overwrite=overwrite)
    print_text(
        f'Wrote {path}. Categories: {row_count:,}. Put an "x" under each class that fits one.'
    )


@annotate.command("agreement")
@click.argument("sheets", nargs=-1, required=True, type=_FILE)
@json_option
def print_agreement(sheets: tuple[Path, ...], as_json: bool) -> None:
    """Compare filled sheets, one for each annotator.

    \b
    Example:
      ontobuild annotate agreement first.csv second.xlsx
    """
    from ontobuild.api.annotation import annotator_agreement

    table = annotator_agreement(sheets)
    if as_json:
        print_json(table)
        return
    print_table(
        ("class", *table.annotators, "exact", "partial", "kappa"),
        (
            (row.name, *row.counts, row.exact, row.partial, "-" if row.kappa is None else row.kappa)
            for row in (*table.classes, table.totals)
        ),
    )
    print_text(f"\nTerms labelled by all: {table.terms:,}. Left blank by some: {table.skipped:,}.")
