"""The `export` and `metadata` commands."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ontobuild.cli.display import print_table
from ontobuild.cli.group import cli
from ontobuild.cli.messages import strip_control_characters
from ontobuild.cli.options import project_option
from ontobuild.cli.taxonomy_options import taxonomy_options
from ontobuild.model.counts import format_count

if TYPE_CHECKING:
    from ontobuild.storage.project.persistence import TaxonomyLike

base_iri_option = click.option(
    "--base-iri",
    metavar="IRI",
    help="The namespace of the terms' IRIs.  [default: the project's; see `ontobuild metadata`]",
)


@cli.command()
@click.argument("file", type=click.Path(dir_okay=False, readable=False, path_type=Path))
@taxonomy_options
@click.option(
    "--vocabulary",
    type=click.Choice(["skos", "owl"], case_sensitive=False),
    help="[default: owl for .owl and for an imported OWL file, otherwise skos]",
)
@click.option(
    "--syntax",
    type=click.Choice(
        ["turtle", "rdfxml", "jsonld", "ntriples", "obo", "csv", "html"], case_sensitive=False
    ),
    help="[default: by the suffix of FILE]",
)
@base_iri_option
@click.option(
    "--min-confidence",
    type=click.FloatRange(0, 1),
    default=0.0,
    help="Drop weaker links, and the terms that then no longer reach the root.",
)
@click.option(
    "--no-evidence",
    "evidence",
    is_flag=True,
    flag_value=False,
    default=True,
    help="Omit every sentence, definition and source name of the corpus.",
)
@click.option("--additions-only", is_flag=True, help="Write only what was added to an import.")
@click.option(
    "--force",
    "overwrite",
    is_flag=True,
    help="Replace FILE even if it is read-only, edited or not an export.",
)
def export(file: Path, taxonomy: TaxonomyLike, **options: Any) -> None:
    """Write the taxonomy as OWL, SKOS, OBO, CSV or a web page.

    \b
    The suffix of FILE chooses the format:
      .owl                     OWL in RDF/XML, for Protégé
      .ttl .rdf .jsonld .nt    SKOS in Turtle, RDF/XML, JSON-LD or N-Triples
      .obo                     OBO 1.4
      .csv                     one direct link a row
      .html                    the explorer page

    An import that is written in its own vocabulary keeps every statement that no
    decision changed. The project remembers --base-iri.

    An existing FILE is replaced only if it is empty or an unedited export.

    \b
    Example:
      ontobuild export zoo.owl -p zoo.db
      ontobuild export zoo.ttl -p zoo.db --vocabulary owl --min-confidence 0.8
      ontobuild export public.obo -p zoo.db --no-evidence
    """
    from ontobuild.api import exporting

    if str(file) == "-":
        raise click.UsageError("Name a file, or /dev/stdout with --syntax to write to a pipe.")
    exported = exporting.export(taxonomy, file, **options)
    terms = format_count(len(exported.terms), "term")
    links = format_count(len(exported.direct_links), "direct link")
    message = f"Wrote {terms} and {links} to {file}"
    click.echo(strip_control_characters(message), err=True)


@cli.command()
@click.option(
    "--base-iri",
    metavar="IRI",
    help="The namespace of the terms' IRIs.  [default: https://example.org/taxonomy/ROOT#]",
)
@click.option("--title", help="The name of the taxonomy.")
@click.option("--description", help="What it covers.")
@click.option("--creator", help="A name, or an IRI such as an ORCID.")
@click.option("--license", "--licence", "license", help="Preferably the URL of the licence.")
@click.option("--version", help="Any text, such as 1.2 or a date.")
@project_option
def metadata(project: Path, **fields: str | None) -> None:
    """Show or set what every export says about itself.

    An empty value clears a field. Rebuilds keep them all.

    \b
    Example:
      ontobuild metadata -p zoo.db
      ontobuild metadata -p zoo.db --base-iri https://zoo.example/terms/ --version 1.0
    """
    from msgspec.structs import asdict

    from ontobuild.api import exporting

    values = asdict(exporting.set_metadata(project, **fields))
    rows = [(name.replace("_", "-"), value or "(not set)") for name, value in values.items()]
    print_table(("field", "value"), rows)
