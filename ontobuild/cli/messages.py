"""Adapt the library's messages to the terminal."""

import re

import click

# Corpus text must not be able to move the cursor or retitle the window.
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_PARAMETER = re.compile(r"`(\w+)(?:=\w+)?`")


def strip_control_characters(text: str) -> str:
    """Replace every control character but tab and line feed with a space."""
    return _CONTROL_CHARACTERS.sub(" ", text)


def escape_json_control_characters(document: str) -> str:
    """Escape DEL and the C1 controls, which JSON encoders leave unescaped in strings."""
    return _CONTROL_CHARACTERS.sub(lambda match: f"\\u{ord(match[0]):04x}", document)


def format_message(message: str, command: click.Command | None) -> str:
    """Return an error or log message with the command's options in place of parameter names.

    The library writes a parameter as `name` or `name=value`, in backticks. It is replaced by
    the option whose destination is `name`.

    >>> build = click.Command("build", params=[click.Option(["--force", "overwrite"])])
    >>> format_message("Pass `overwrite=True` to replace it.", build)
    'Pass --force to replace it.'
    """
    flags = {
        parameter.name: max(parameter.opts, key=len)
        for parameter in (command.params if command else ())
        if isinstance(parameter, click.Option)
    }
    return strip_control_characters(_PARAMETER.sub(lambda m: flags.get(m[1], m[0]), message))
