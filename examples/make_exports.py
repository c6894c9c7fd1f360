"""Write the sample corpus's outputs: python examples/make_exports.py [OUTPUT_DIRECTORY]"""

import sys
from pathlib import Path

import ontobuild

EXAMPLES = Path(__file__).parent
NAMES = ("zoo.csv", "zoo.owl", "zoo.ttl")


def make_exports(output_directory: Path) -> None:
    taxonomy = ontobuild.build("animal", "lion", EXAMPLES / "corpus")
    for name in NAMES:
        ontobuild.export(taxonomy, output_directory / name, overwrite=True)


if __name__ == "__main__":
    make_exports(Path(sys.argv[1]) if sys.argv[1:] else EXAMPLES.parent / "exports")
