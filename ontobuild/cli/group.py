"""The `ontobuild` command group, which turns an expected failure into one message."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from ontobuild.cli.messages import format_message, strip_control_characters
from ontobuild.model.commits import track_commits
from ontobuild.model.errors import OntobuildError


class CommandError(click.ClickException):
    """A user's mistake, printed without a traceback."""

    exit_code = 2


class _Command(click.Command):
    def invoke(self, ctx: click.Context) -> Any:
        with track_commits() as committed_paths:
            try:
                return super().invoke(ctx)
            except BrokenPipeError:
                raise  # click exits silently when a pager or `head` closes the pipe
            except (OntobuildError, OSError) as error:
                raise CommandError(format_message(str(error), self)) from error
            except KeyboardInterrupt, click.Abort:
                if not committed_paths:
                    raise
                names = ", ".join(map(str, dict.fromkeys(committed_paths)))
                click.echo(
                    strip_control_characters(f"\nInterrupted after saving {names}."), err=True
                )
                ctx.exit(1)


class _Group(click.Group):
    command_class = _Command
    group_class = type

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _sanitize_click_errors():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _sanitize_click_errors():
            return super().invoke(ctx)


@contextmanager
def _sanitize_click_errors() -> Iterator[None]:
    """Strip control characters from click's errors, which quote command-line arguments."""
    try:
        yield
    except click.ClickException as error:
        error.message = strip_control_characters(error.message)  # type: ignore[misc]
        raise


@click.group(cls=_Group, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="ontobuild")
def cli() -> None:
    """Learn a taxonomy from text, with a confidence and evidence for every link.

    \b
    Example:
      ontobuild build animal --seed lion --corpus docs/ -p zoo.db
      ontobuild tree -p zoo.db
    """
