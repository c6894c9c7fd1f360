"""The `import` command."""

from pathlib import Path

import click

from ontobuild.cli.display import print_text
from ontobuild.cli.group import cli
from ontobuild.cli.options import project_option


@cli.command("import")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@project_option
@click.option(
    "--level",
    "levels",
    multiple=True,
    metavar="COLUMN",
    help="The heading of a table's column that holds a level, from the top down. Repeats.",
)
@click.option(
    "--force",
    "overwrite",
    is_flag=True,
    help="Replace a built project, an import of another ontology, or any other file.",
)
def import_(file: Path, project: Path, levels: tuple[str, ...], overwrite: bool) -> None:
    """Start a project from an ontology, a thesaurus or a table.

    FILE is SKOS, OWL or RDFS in an RDF syntax, OBO, OBO Graphs JSON, or a table with the columns
    "term" and "parent" or one column for each level. It may be compressed. Nothing is fetched.

    \b
    Example:
      ontobuild import cl-basic.obo -p cells.db
      ontobuild import products.xlsx --level Aisle --level Shelf -p shop.db
    """
    from ontobuild.api.importing import import_ontology
    from ontobuild.model.taxonomy import Status

    taxonomy = import_ontology(file, project, levels=levels, overwrite=overwrite)
    virtual = {term.label for term in taxonomy.terms if term.status is Status.VIRTUAL}
    top_count = sum(link.parent in virtual for link in taxonomy.links)
    counts = {
        "Concepts": len(taxonomy.terms) - len(virtual),
        "Links": len(taxonomy.links) - top_count,
        "Top concepts": top_count,
        "Homonyms": sum(bool(term.qualifier) for term in taxonomy.terms),
        "Obsolete concepts": len(taxonomy.deprecated),
    }
    print_text(f'Imported "{taxonomy.root}" into {project}')
    print_text(". ".join(f"{name}: {count:,}" for name, count in counts.items() if count) + ".")
