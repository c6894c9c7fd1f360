"""The docs, the commands and the public names agree."""

import re
import shlex
from pathlib import Path

import click
import pytest

import ontobuild
from ontobuild.cli.main import cli

REPOSITORY_ROOT = Path(__file__).parents[1]
PAGES = [
    REPOSITORY_ROOT / "README.md",
    REPOSITORY_ROOT / "examples" / "README.md",
    *sorted(REPOSITORY_ROOT.glob("docs/*.md")),
]
MANUAL = "\n".join(page.read_text("utf-8") for page in PAGES)


def iter_commands(group=cli, path=()):
    for name, command in group.commands.items():
        yield (*path, name), command
        if isinstance(command, click.Group):
            yield from iter_commands(command, (*path, name))


COMMANDS = dict(iter_commands())


def extract_code(markdown):
    """Return the content of a page's fenced blocks and inline code spans."""
    return ["".join(parts) for parts in re.findall(r"```(.*?)```|`([^`]+)`", markdown, re.S)]


def contains_word(code, word):
    return any(re.search(rf"(?<![\w-]){re.escape(word)}(?![\w-])", span) for span in code)


def find_undocumented_options(path, command, pages):
    """Return the options that are in code formatting on no page that covers the command."""
    name = " ".join(path)
    code = [
        span
        for spans in map(extract_code, pages)
        if contains_word(spans, f"ontobuild {name}")
        or any(re.match(rf"{name}( |$)", span) for span in spans)
        for span in spans
    ]
    assert code, f"No page covers `{name}`."
    return [
        max(option.opts, key=len)
        for option in command.params
        if isinstance(option, click.Option)
        and not any(contains_word(code, flag) for flag in option.opts)
    ]


@pytest.mark.parametrize("path", COMMANDS, ids=" ".join)
def test_each_command_has_an_example_and_is_in_the_manual_with_its_options(path):
    command = COMMANDS[path]
    assert f"ontobuild {path[0]}" in command.help
    pages = [page.read_text("utf-8") for page in PAGES]
    assert find_undocumented_options(path, command, pages) == []


@pytest.mark.parametrize(
    ("pages", "expected"),
    [
        (["`tree --all`"], []),
        (["```sh\nontobuild tree\n```\nAdd `--all` for more."], []),
        (["`tree` takes --all"], ["--all"]),
        (["`tree --all-terms`"], ["--all"]),
        (["`tree`", "`explain --all`"], ["--all"]),
    ],
)
def test_an_option_counts_only_as_a_whole_word_in_code_on_a_page_of_its_command(pages, expected):
    command = click.Command("tree", params=[click.Option(["--all"])])
    assert find_undocumented_options(("tree",), command, pages) == expected


def test_no_flag_is_named_below_the_command_line_layer():
    flags = {
        flag
        for command in COMMANDS.values()
        for option in command.params
        if isinstance(option, click.Option)
        for flag in option.opts
    }
    pattern = re.compile(rf"(?<![\w-])(?:{'|'.join(flags)})(?![\w-])")
    package = REPOSITORY_ROOT / "ontobuild"
    occurrences = [
        f"{path.relative_to(package)}:{number}: {flag}"
        for path in sorted(package.rglob("*.py"))
        if not path.is_relative_to(package / "cli")
        for number, line in enumerate(path.read_text("utf-8").splitlines(), 1)
        for flag in pattern.findall(line)
    ]
    assert occurrences == []


def test_each_command_line_in_the_manual_uses_real_options():
    lines = re.findall(
        r"^(?:\$ |\./run )?ontobuild ([a-z].*)",
        "\n".join(re.findall(r"```.*?```", MANUAL, re.S)),
        re.M,
    )
    assert len(lines) > 40
    for line in lines:
        words = shlex.split(re.sub(r"""(["']).*?(\1|$)|\\$""", "text", line), comments=True)
        command = COMMANDS.get(tuple(words[:2])) or COMMANDS[words[0],]
        known = {
            name for option in command.params for name in (*option.opts, *option.secondary_opts)
        }
        assert {word for word in words if word.startswith("--")} <= known | {"--help"}, line


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_between_pages_resolve(page):
    for target, _, anchor in (
        link.partition("#")
        for link in re.findall(r"\]\((?!http)([^)\s]+)\)", page.read_text("utf-8"))
    ):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.M)
            assert anchor in [
                re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings
            ]


def test_the_manual_and_the_package_have_the_same_public_names():
    reference = (REPOSITORY_ROOT / "docs" / "api.md").read_text("utf-8")
    for name in ontobuild.__all__:
        assert getattr(ontobuild, name).__doc__
        assert re.search(rf"`{name}\b", reference), name
    assert set(re.findall(r"\bontobuild\.(\w+)\(", MANUAL)) <= set(ontobuild.__all__)
