"""A row of the speed table, and the command line of the speed benchmarks."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from benchmarks.data.store import add_data_arguments, create_store
from benchmarks.runner import create_parser, exit_on_error, print_markdown_table


class Row(NamedTuple):
    """One measurement. Each cell is formatted with its unit."""

    work: str
    ours: str
    peer: str = ""
    ratio: str = ""


def run_benchmarks(*benchmarks: Callable[[Path], list[Row]], datasets: Iterable[str] = ()) -> None:
    """Verify `datasets`, call each of `benchmarks` with the data directory, and print the rows."""
    parser = create_parser("Measure time and memory, and print a Markdown table.")
    add_data_arguments(parser)
    store = create_store(parser.parse_args())
    with exit_on_error():
        for name in datasets:
            store.get_files(name)
        rows = (row for benchmark in benchmarks for row in benchmark(store.directory))
        print_markdown_table(("Work", "ontobuild", "Peer", "Ratio"), rows)
