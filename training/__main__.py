"""Train the is-a scorer and the classifiers, and write them with a manifest.

It also prints the scores of the benchmark's domain builds, each from classifiers that were
trained without any build of its field. Embeddings and indexes are cached between runs.
"""

import logging
from pathlib import Path

import msgspec

from benchmarks.data.store import add_data_arguments, create_store
from benchmarks.runner import create_parser, exit_on_error, print_markdown_table
from ontobuild.learning.models import WEIGHTS_DIRECTORY
from training.builds import read_builds
from training.config import TrainingConfig
from training.pipeline import train_models


def main() -> None:
    parser = create_parser(__doc__)
    add_data_arguments(parser)
    parser.add_argument("--output", type=Path, default=WEIGHTS_DIRECTORY, help="a directory")
    parser.add_argument("--config", type=Path, help="a TOML file that overrides TrainingConfig")
    parser.add_argument(
        "--keep-isa-scorer", action="store_true", help="use the one in the output directory"
    )
    arguments = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("training").setLevel(logging.INFO)
    overrides = arguments.config.read_bytes() if arguments.config else b""
    config = msgspec.toml.decode(overrides, type=TrainingConfig)
    with exit_on_error():
        held_out = train_models(
            create_store(arguments),
            read_builds(),
            config,
            arguments.output,
            keep_isa_scorer=arguments.keep_isa_scorer,
        )
    rows = [(name, *scores.values()) for name, scores in held_out.items()]
    print_markdown_table(("Held-out build", *next(iter(held_out.values()), ())), rows)


if __name__ == "__main__":
    main()
