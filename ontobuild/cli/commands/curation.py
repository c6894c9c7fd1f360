"""The commands that review and correct a project."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from ontobuild.cli.display import print_json, print_table, print_text
from ontobuild.cli.group import cli
from ontobuild.cli.options import json_option, project_option

if TYPE_CHECKING:
    from ontobuild.taxonomy.review import ReviewItem


@cli.command()
@click.argument("term")
@click.argument("parent")
@project_option
def accept(project: Path, term: str, parent: str) -> None:
    """Confirm the link from TERM to PARENT.

    \b
    Example:
      ontobuild accept cat pet -p zoo.db
    """
    from ontobuild.api import curation

    print_text(str(curation.accept(project, term, parent)))


@cli.command()
@click.argument("term")
@click.argument("parent", required=False)
@project_option
def reject(project: Path, term: str, parent: str | None) -> None:
    """Remove the link from TERM to PARENT, or TERM itself.

    Terms with no other path to the root are removed too, and are listed.

    \b
    Example:
      ontobuild reject whale fish -p zoo.db
    """
    from ontobuild.api import curation

    print_text(str(curation.reject(project, term, parent)))


@cli.command()
@click.argument("term")
@click.argument("parent")
@click.option("--named", is_flag=True, help="A new TERM is an individual, such as Picasso.")
@project_option
def add(project: Path, term: str, parent: str, named: bool) -> None:
    """Put TERM, which may be new, under PARENT.

    A new TERM is stored as typed. A homonym takes a qualifier: "crane (machine)".

    \b
    Example:
      ontobuild add axolotl pet -p zoo.db
    """
    from ontobuild.api import curation

    print_text(str(curation.add(project, term, parent, named=named)))


@cli.command()
@click.argument("term")
@click.argument("label")
@project_option
def rename(project: Path, term: str, label: str) -> None:
    """Give TERM another LABEL.

    \b
    Example:
      ontobuild rename pet "companion animal" -p zoo.db
    """
    from ontobuild.api import curation

    print_text(str(curation.rename(project, term, label)))


@cli.command()
@click.argument("term")
@click.argument("into")
@project_option
def merge(project: Path, term: str, into: str) -> None:
    """Make TERM an alternative label of INTO.

    INTO takes over its links and their evidence.

    \b
    Example:
      ontobuild merge puma cougar -p zoo.db
    """
    from ontobuild.api import curation

    print_text(str(curation.merge(project, term, into)))


@cli.command()
@click.argument("term")
@click.argument("definition")
@project_option
def define(project: Path, term: str, definition: str) -> None:
    """Set the DEFINITION of TERM.

    An empty DEFINITION ("") removes it.

    \b
    Example:
      ontobuild define pet "An animal kept for company." -p zoo.db
    """
    from ontobuild.api import curation

    print_text(str(curation.define(project, term, definition)))


@cli.command()
@click.argument("term")
@click.argument("label")
@click.option("--remove", is_flag=True, help="Remove the synonym instead of adding it.")
@project_option
def synonym(project: Path, term: str, label: str, remove: bool) -> None:
    """Add LABEL to the synonyms of TERM, or remove it.

    \b
    Example:
      ontobuild synonym pet "companion animal" -p zoo.db
    """
    from ontobuild.api import curation

    change_synonym = curation.remove_synonym if remove else curation.add_synonym
    print_text(str(change_synonym(project, term, label)))


@cli.command()
@click.argument("term")
@click.argument("kind", type=click.Choice(["class", "individual"], case_sensitive=False))
@project_option
def retype(project: Path, term: str, kind: str) -> None:
    """Make TERM a class or a named individual.

    \b
    Example:
      ontobuild retype Dolly individual -p zoo.db
    """
    from ontobuild.api import curation

    print_text(str(curation.retype(project, term, named=kind == "individual")))


@cli.command()
@click.argument("number", type=int, required=False)
@project_option
def undo(project: Path, number: int | None) -> None:
    """Undo the last decision, or the one with this NUMBER.

    \b
    Example:
      ontobuild undo -p zoo.db
    """
    from ontobuild.api import curation

    print_text(str(curation.undo(project, number)))


@cli.command()
@project_option
def revert(project: Path) -> None:
    """Restore the build that the last rebuild replaced.

    Decisions are kept. Run it again to return to the newer build.

    \b
    Example:
      ontobuild revert -p zoo.db
    """
    from ontobuild.api.project import revert_build

    saved = revert_build(project)
    taxonomy = saved.taxonomy
    print_text(
        f"Restored the previous build of {taxonomy.root} ({len(taxonomy.terms) - 1:,} terms). "
        "Run `ontobuild revert` again to reverse this."
    )
    if saved.changes is not None:
        print_text(saved.changes.summary())


@cli.command()
@json_option
@project_option
def decisions(project: Path, as_json: bool) -> None:
    """List the decisions, oldest first.

    \b
    Example:
      ontobuild decisions -p zoo.db
    """
    from ontobuild.api import curation
    from ontobuild.taxonomy.explanation import describe_decision

    stored = curation.decisions(project)
    if as_json:
        print_json(stored)
    elif stored:
        rows = (
            (number, item.made_at, describe_decision(item)) for number, item in enumerate(stored, 1)
        )
        print_table(("number", "made at", "decision"), rows)
    else:
        print_text("No decisions yet. `ontobuild review` says where to start.")


@cli.command()
@click.option(
    "--limit", type=click.IntRange(min=1), default=20, show_default=True, help="Links to show."
)
@click.option(
    "--below",
    type=click.FloatRange(0, 1),
    default=0.9,
    show_default=True,
    help="The confidence below which a link is listed.",
)
@click.option("-i", "--interactive", is_flag=True, help="Show each link's evidence and ask.")
@json_option
@project_option
def review(project: Path, limit: int, below: float, interactive: bool, as_json: bool) -> None:
    """List the uncertain links that affect the most terms.

    \b
    Example:
      ontobuild review --interactive -p zoo.db
    """
    from ontobuild.api import curation

    queue = curation.review(project, below=below)
    if as_json:
        print_json(queue[:limit])
    elif not queue:
        print_text(f"No link under {below} is left to review.")
    elif interactive:
        seen: set[tuple[str, str]] = set()
        while queue and len(seen) < limit and _prompt_for_decision(project, queue[0]):
            seen.add((queue[0].term, queue[0].parent))
            queue = curation.review(project, below=below)  # a rejection may have removed others
            queue = [item for item in queue if (item.term, item.parent) not in seen]
    else:
        rows = ((item.term, item.parent, item.confidence, item.affected) for item in queue[:limit])
        print_table(("term", "parent", "confidence", "affected"), rows)
        if len(queue) > limit:
            print_text(f"... and {len(queue) - limit:,} more")


def _prompt_for_decision(project: Path, item: ReviewItem) -> bool:
    """Show one link and store the user's decision. Returns False if the user quits."""
    from ontobuild.api import curation, inspection

    print_text(f"\n{inspection.explain(project, item.term, item.parent).text(sentences=3)}\n")
    answer = click.prompt(
        f"Affects {item.affected:,}. [a]ccept, [r]eject, reject the [t]erm, [s]kip, [q]uit",
        type=click.Choice("artsq", case_sensitive=False),
        default="s",
        show_choices=False,
    )
    if answer == "a":
        print_text(str(curation.accept(project, item.term, item.parent)))
    elif answer in "rt":
        print_text(str(curation.reject(project, item.term, item.parent if answer == "r" else None)))
    return bool(answer != "q")
