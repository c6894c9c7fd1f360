"""The `validate` command."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, Any

import click
from msgspec.structs import replace

from ontobuild.cli.display import print_json, print_text
from ontobuild.cli.group import cli
from ontobuild.cli.messages import format_message
from ontobuild.cli.options import json_option
from ontobuild.cli.taxonomy_options import taxonomy_options
from ontobuild.model.counts import format_count

if TYPE_CHECKING:
    from ontobuild.interchange.validation.findings import Finding, ValidationReport
    from ontobuild.storage.project.persistence import TaxonomyLike

_MAX_FINDINGS_PER_RULE = 10
_CONSISTENCY_SUMMARIES = {
    "checked": "Consistency was checked with HermiT.",
    "trivial": "No axiom allows a contradiction, so the reasoner was not run.",
    "unknown": "Consistency was not fully checked.",
}


@cli.command()
@taxonomy_options
@click.option(
    "--ignore-imported", is_flag=True, help="Omit the problems that the imported file already had."
)
@click.option(
    "--timeout",
    type=float,
    default=120,
    show_default=True,
    metavar="SECONDS",
    help="The reasoner's time limit.",
)
@json_option
def validate(taxonomy: TaxonomyLike, as_json: bool, **options: Any) -> None:
    """Check SKOS integrity, ROBOT's error rules and logical consistency.

    A link that breaks an imported axiom is named, with the axiom. The exit status is 1 if there
    is an error, and 0 if there are only warnings.

    \b
    Example:
      ontobuild validate -p zoo.db
    """
    from ontobuild.api.validation import validate_taxonomy

    report = validate_taxonomy(taxonomy, **options)
    findings = tuple(
        replace(finding, message=format_message(finding.message, validate))
        for finding in report.findings
    )
    report = replace(report, findings=findings)
    if as_json:
        print_json(report)
    else:
        print_text("\n".join(_format_report(report)))
    if report.errors:
        click.get_current_context().exit(1)


def _format_report(report: ValidationReport) -> Iterator[str]:
    for imported, section in groupby(report.findings, lambda finding: finding.imported):
        yield "Already in the imported file:" if imported else "In this project:"
        for rule, findings in groupby(section, lambda finding: finding.rule):
            yield from _format_findings(rule, list(findings))
        yield ""
    errors = report.errors
    imported_count = sum(error.imported for error in errors)
    yield (
        format_count(len(errors), "error")
        + (f" ({imported_count:,} already in the imported file)" if imported_count else "")
        + f", {format_count(len(report.findings) - len(errors), 'warning')}. "
        + _CONSISTENCY_SUMMARIES[report.consistency]
    )


def _format_findings(rule: str, findings: Sequence[Finding]) -> Iterator[str]:
    for finding in findings[:_MAX_FINDINGS_PER_RULE]:
        concept = f' "{finding.term}"' if finding.term not in ("", finding.iri) else ""
        iri = f" <{finding.iri}>" if finding.iri else ""
        for indent, line in ((2, f"{finding.severity} {rule}{concept}{iri}"), (4, finding.message)):
            yield " " * indent + line.replace("\n", "\\n")
    if (omitted_count := len(findings) - _MAX_FINDINGS_PER_RULE) > 0:
        yield f"  ... and {omitted_count:,} more of {rule}; --json lists all"
