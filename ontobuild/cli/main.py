"""The entry point."""

import logging
import signal

from ontobuild.cli.commands import (  # noqa: F401 (importing a module registers its commands)
    annotation,
    building,
    checking,
    curation,
    discovery,
    evaluation,
    exporting,
    extension,
    extraction,
    hypernyms,
    importing,
    indexing,
    inspection,
    neo4j,
    querying,
    serving,
    validation,
)
from ontobuild.cli.display import StderrHandler, configure_output_streams
from ontobuild.cli.group import cli


def main() -> None:
    """Run the command line, with the library's notices on standard error."""
    configure_output_streams()
    logger = logging.getLogger("ontobuild")
    logger.addHandler(StderrHandler())
    logger.setLevel(logging.INFO)
    try:
        cli(prog_name="ontobuild")
    finally:
        # Ctrl-C during interpreter shutdown would otherwise print a traceback.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
