"""Download the data sets that are missing, verify all, and print each one's status.

The exit status is 1 if any of them is unavailable.
"""

import sys
from collections.abc import Sequence

from benchmarks.data.download import download_dataset
from benchmarks.data.store import DataStore, add_data_arguments, create_store, read_manifest
from benchmarks.runner import create_parser
from ontobuild.model.errors import InputError, OntobuildError


def prepare_datasets(store: DataStore, names: Sequence[str]) -> bool:
    """Print the status of each data set after downloading it, and return whether all are valid."""
    all_valid = True
    for name in names:
        try:
            try:
                store.get_files(name)
            except InputError:
                download_dataset(store, name)
            print(f"{name}: ok, in {store.get_directory(name)}", flush=True)
        except OntobuildError as error:
            all_valid = False
            print(f"{name}: {error}", flush=True)
    return all_valid


def main() -> None:
    parser = create_parser(__doc__)
    names = list(read_manifest())
    parser.add_argument(
        "datasets", nargs="*", choices=names, metavar="NAME", help=f"default: {', '.join(names)}"
    )
    add_data_arguments(parser)
    arguments = parser.parse_args()
    sys.exit(not prepare_datasets(create_store(arguments), arguments.datasets or names))


if __name__ == "__main__":
    main()
