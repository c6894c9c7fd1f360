"""Have annotators classify a taxonomy's categories, and measure their agreement."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from ontobuild.evaluation.agreement import Agreement
from ontobuild.evaluation.annotation_schemes import SchemeClass, load_scheme
from ontobuild.evaluation.annotation_sheets import compare_sheets, write_sheet
from ontobuild.storage.project.persistence import TaxonomyLike, to_taxonomy


def annotation_scheme(scheme: str | PathLike[str]) -> tuple[SchemeClass, ...]:
    """Return the classes of an annotation scheme.

    Args:
        scheme: "animal", "people", "facets", or the path of a table with the column `class` and
            optionally `description` and `examples`.

    Returns:
        The classes, in the scheme's order.

    Raises:
        InputError: The scheme is unknown, or its table is unreadable, empty or repeats a class.
    """
    return load_scheme(scheme)


def write_annotation_sheet(
    taxonomy: TaxonomyLike,
    path: str | PathLike[str],
    scheme: str | PathLike[str] | None = None,
    *,
    overwrite: bool = False,
) -> int:
    """Write a CSV sheet with a row and up to three context sentences for each category.

    Args:
        taxonomy: A taxonomy, or the path of a project.
        path: The output file, which must end in .csv.
        scheme: As for `annotation_scheme`. Defaults to "animal" or "people" under those roots,
            and to "facets" under others.
        overwrite: Whether to replace an existing file.

    Returns:
        The number of categories written.

    Raises:
        InputError: `path` exists or is not a CSV file, `scheme` is invalid, or the taxonomy has
            no category below the root.
    """
    return write_sheet(to_taxonomy(taxonomy), path, scheme, overwrite)


def annotator_agreement(paths: Sequence[str | PathLike[str]]) -> Agreement:
    """Compare filled annotation sheets.

    Args:
        paths: Two or more CSV files or workbooks, one for each annotator.

    Returns:
        For each class, the counts, the exact and partial matches, and Fleiss' kappa.

    Raises:
        InputError: A sheet is unreadable or has an unknown mark, the sheets' classes differ, or
            no term is labelled in all of them.
    """
    return compare_sheets(list(map(Path, paths)))
