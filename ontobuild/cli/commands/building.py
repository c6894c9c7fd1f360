"""The `build` and `organize` commands."""

import functools
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ontobuild.cli.display import print_table, print_text, show_progress
from ontobuild.cli.group import cli
from ontobuild.cli.options import embeddings_option, project_option, text_options
from ontobuild.cli.taxonomy_options import name_option
from ontobuild.model.inputs import MAX_TERMS, Corpus, Search
from ontobuild.model.taxonomy import Role, Taxonomy

if TYPE_CHECKING:
    from ontobuild.api.destination import Destination

_TOP_CATEGORY_COUNT = 12
_EXAMPLE_COUNT = 3


def _add_destination_options(command: Callable[..., None]) -> Callable[..., None]:
    @project_option
    @click.option(
        "--force",
        "overwrite",
        is_flag=True,
        help="Replace a project of another root or method, or any other file.",
    )
    @click.option(
        "--neo4j",
        metavar="URI",
        help='Also write and rank it there; "local" is the private server.',
    )
    @name_option
    @functools.wraps(command)
    def create_destination(
        project: Path, overwrite: bool, neo4j: str | None, name: str | None, **options: Any
    ) -> None:
        from ontobuild.api.destination import Destination

        if name is not None and neo4j is None:
            raise click.UsageError("--name needs --neo4j.")
        command(destination=Destination(project, overwrite, neo4j, name), **options)

    return create_destination


@cli.command()
@click.argument("root", required=False)
@click.option(
    "--seed",
    "seeds",
    multiple=True,
    metavar="TERM",
    help="An example of ROOT, which selects its sense. Repeats.",
)
@click.option(
    "--synonym", "synonyms", multiple=True, metavar="TERM", help="Another word for ROOT. Repeats."
)
@text_options
@_add_destination_options
@embeddings_option
@click.option(
    "--max-terms",
    type=click.IntRange(min=1),
    default=MAX_TERMS,
    show_default=True,
    help="Keep at most this many terms, those of highest confidence.",
)
@click.option(
    "--method",
    type=click.Choice(["default", "kozareva"], case_sensitive=False),
    default="default",
    help="kozareva is the published algorithm, made for text on the scale of the Web.",
)
@click.option("--iterations", type=int, help="kozareva: the number of iterations.  [default: 10]")
@click.option(
    "--ratio", type=float, help="kozareva: the Concept Positioning Test's ratio.  [default: 4]"
)
@click.option("--min-hits", type=int, help="kozareva: the test's minimum hit count.  [default: 50]")
def build(
    root: str | None,
    seeds: tuple[str, ...],
    synonyms: tuple[str, ...],
    corpus: Corpus | None,
    search: Search | None,
    destination: Destination,
    embeddings: bool,
    max_terms: int,
    method: str,
    **kozareva_options: Any,
) -> None:
    """Learn the taxonomy under ROOT, or with no ROOT that of the corpus's own domain.

    `ontobuild discover` lists the roots that a corpus supports.

    \b
    Example:
      ontobuild build animal --seed lion --corpus docs/ -p zoo.db
      ontobuild build --corpus docs/ -p domain.db
    """
    from ontobuild.api import building
    from ontobuild.learning.kozareva.bootstrapping import KozarevaOptions

    kozareva_options = {
        name: value for name, value in kozareva_options.items() if value is not None
    }
    if kozareva_options and method != "kozareva":
        raise click.UsageError(
            f"--{min(kozareva_options).replace('_', '-')} needs --method kozareva."
        )
    with show_progress() as progress:
        taxonomy = building.build(
            root,
            seeds,
            corpus,
            search=search,
            project=destination,
            embeddings=embeddings,
            max_terms=max_terms,
            synonyms=synonyms,
            progress=progress,
            method=KozarevaOptions(**kozareva_options) if method == "kozareva" else "default",
        )
    if method == "kozareva":
        _print_iterations(taxonomy)
    else:
        _print_top_categories(taxonomy)
    _print_summary(taxonomy, destination)


@cli.command()
@click.argument("terms", type=click.Path(path_type=Path))
@click.option("--root", required=True, help="The concept that all the terms fall under.")
@click.option("--column", metavar="NAME", help="The column of a table that holds the terms.")
@text_options
@_add_destination_options
@embeddings_option
def organize(
    terms: Path,
    root: str,
    column: str | None,
    corpus: Corpus | None,
    search: Search | None,
    destination: Destination,
    embeddings: bool,
) -> None:
    """Arrange your own list of TERMS into a taxonomy.

    TERMS is a text file with one term to a line, a CSV file, a spreadsheet, or any other file
    that `ontobuild import` reads.

    \b
    Example:
      ontobuild organize terms.txt --root food --corpus docs/ -p food.db
    """
    from ontobuild.api import building

    with show_progress() as progress:
        taxonomy = building.organize(
            terms,
            root,
            corpus,
            search=search,
            project=destination,
            column=column,
            embeddings=embeddings,
            progress=progress,
        )
    if taxonomy.left_out:
        print_text(
            f"There is no evidence for these {len(taxonomy.left_out):,} terms. "
            "`ontobuild add` can add them:"
        )
        print_text("".join(f"  {entry.label}\n" for entry in taxonomy.left_out))
    _print_summary(taxonomy, destination)


def _print_iterations(taxonomy: Taxonomy) -> None:
    rows, total = [], 0
    for iteration in taxonomy.harvest.iterations:
        learned = [term for term in taxonomy.terms if term.iteration == iteration.number]
        learned.sort(key=lambda term: -term.confidence)
        total += len(learned)
        examples = ", ".join(term.label for term in learned[:3])
        if not learned and not iteration.categories:
            continue
        rows.append(
            (iteration.number, len(learned), total, ", ".join(iteration.categories[:3]), examples)
        )
    print_table(("iteration", "new", "total", "categories searched", "example terms"), rows)
    print_text("")


def _print_top_categories(taxonomy: Taxonomy) -> None:
    """Print the root's largest categories, its synonyms, and how many terms have no category."""
    import networkx as nx

    graph = nx.DiGraph([(link.parent, link.term) for link in taxonomy.direct_links])
    graph.add_node(taxonomy.root)
    sizes = Counter({top: len(nx.descendants(graph, top)) for top in graph[taxonomy.root]})
    children = defaultdict(list)
    for link in sorted(taxonomy.direct_links, key=lambda link: (-link.weight, -link.confidence)):
        children[link.parent].append(link.term)
    if categories := +sizes:
        rows = (
            (label, f"{size:,}", ", ".join(children[label][:_EXAMPLE_COUNT]))
            for label, size in categories.most_common(_TOP_CATEGORY_COUNT)
        )
        print_table(("top category", "terms", "examples"), rows)
        if len(categories) > _TOP_CATEGORY_COUNT:
            print_text(f"... and {len(categories) - _TOP_CATEGORY_COUNT:,} more")
        print_text("")
    root = next(term for term in taxonomy.terms if term.label == taxonomy.root)
    if root.alt_labels:
        print_text(f"Synonyms of the root: {', '.join(root.alt_labels)}.")
    print_text(
        f"Unplaced terms (leaves directly under the root): {len(sizes) - len(categories):,}."
    )


def _print_summary(taxonomy: Taxonomy, destination: Destination) -> None:
    roles = Counter(taxonomy.roles().values())
    print_text(
        f"{taxonomy.root}: {len(taxonomy.terms) - 1:,} terms (categories {roles[Role.CATEGORY]:,}, "
        f"individuals {roles[Role.INDIVIDUAL]:,}) and {len(taxonomy.direct_links):,} direct links, "
        f"saved in {destination.project}."
    )
    for line in destination.report:
        print_text(line)
