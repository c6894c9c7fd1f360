"""The classes that annotators choose from: built-in schemes, or a user's table."""

from os import PathLike
from pathlib import Path

from msgspec import Struct

from ontobuild.ingest.small_files import read_records
from ontobuild.ingest.table_headers import normalize_column_name
from ontobuild.model.errors import InputError
from ontobuild.model.facets import FACETS
from ontobuild.model.labels import normalize_label

CONTEXT_COLUMNS = ("context_1", "context_2", "context_3")
RESERVED_COLUMNS = ("id", "term", "notes", *CONTEXT_COLUMNS)
"""The columns of a sheet that are not classes."""

_SCHEME_DIRECTORY = Path(__file__).with_name("schemes")
_SCHEME_BY_ROOT = {"animal": "animal", "person": "people", "people": "people"}


class SchemeClass(Struct, frozen=True):
    """One class of an annotation scheme."""

    name: str
    description: str = ""
    examples: str = ""


def get_default_scheme(root: str) -> str:
    """Return the name of the built-in scheme for a taxonomy of `root`."""
    return _SCHEME_BY_ROOT.get(normalize_label(root), "facets")


def load_scheme(scheme: str | PathLike[str]) -> tuple[SchemeClass, ...]:
    """Return the classes of a built-in scheme or of a table, or raise InputError."""
    name = str(scheme).casefold()
    if name == "facets":
        return tuple(SchemeClass(facet.name, facet.description) for facet in FACETS)
    path = _SCHEME_DIRECTORY / f"{name}.csv" if name in _SCHEME_BY_ROOT.values() else Path(scheme)
    if not path.is_file():
        raise InputError(
            f'Unknown scheme "{scheme}". Use animal, people, facets, or a table with the '
            "columns class, description and examples."
        )
    classes = tuple(
        SchemeClass(row["class"], row.get("description", ""), row.get("examples", ""))
        for row in read_records(path, ["class"])
        if row["class"]
    )
    if not classes:
        raise InputError(f"{path} defines no class. Add a row for each.")
    columns = set(RESERVED_COLUMNS)
    for entry in classes:
        if (column := normalize_column_name(entry.name)) in columns:
            raise InputError(f'{path}: class "{entry.name}" duplicates a column name. Rename it.')
        columns.add(column)
    return classes
