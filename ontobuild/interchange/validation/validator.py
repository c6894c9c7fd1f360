"""Apply every rule to a taxonomy's export, and tell the import's problems from the project's."""

from collections.abc import Iterator, Mapping

from ontobuild.interchange.validation.findings import Finding, Severity, ValidationReport
from ontobuild.interchange.validation.graphs import ProjectGraphs
from ontobuild.interchange.validation.link_findings import check_consistency
from ontobuild.interchange.validation.obo_triples import UNTRANSLATED_AXIOMS
from ontobuild.interchange.validation.robot_rules import METADATA_RULES, ROBOT_RULES
from ontobuild.interchange.validation.skos_rules import SKOS_RULES
from ontobuild.interchange.validation.triple_index import TripleIndex, expand_node
from ontobuild.interchange.validation.violations import Rule
from ontobuild.model.errors import InputError
from ontobuild.model.garbage_collection import pause_garbage_collection
from ontobuild.model.taxonomy import Taxonomy


@pause_garbage_collection()
def build_report(taxonomy: Taxonomy, *, ignore_imported: bool, timeout: float) -> ValidationReport:
    """Validate the export in the imported file's vocabulary, or in SKOS and OWL without one.

    Raises:
        InputError: `timeout` is not in (0, 86400].
    """
    if not 0 < timeout <= 86400:
        raise InputError(f"`timeout` must be above 0 and at most 86400 seconds, not {timeout:g}.")
    imported_vocabulary = taxonomy.imported.vocabulary if taxonomy.imported else "table"
    findings: list[Finding] = []
    if imported_vocabulary == "table":
        findings += _apply_rules(ProjectGraphs(taxonomy, "skos"), SKOS_RULES, Severity.ERROR)
        graphs = ProjectGraphs(taxonomy, "owl")
    else:
        graphs = ProjectGraphs(taxonomy, imported_vocabulary)
        findings += _apply_rules(graphs, SKOS_RULES, Severity.ERROR)
    if imported_vocabulary != "skos":
        findings += _apply_rules(graphs, ROBOT_RULES, Severity.ERROR)
        findings += _apply_rules(graphs, METADATA_RULES, Severity.WARNING)
    findings += _report_unread_axioms(graphs.export)
    contradictions, consistency = check_consistency(graphs, timeout)
    findings.sort(key=lambda finding: (finding.rule, finding.term, finding.iri, finding.message))
    ordered = sorted(
        (each for each in contradictions + findings if not (ignore_imported and each.imported)),
        key=lambda finding: (finding.imported, finding.severity is not Severity.ERROR),
    )
    return ValidationReport(tuple(ordered), consistency)


def _apply_rules(
    graphs: ProjectGraphs, rules: Mapping[str, Rule], severity: Severity
) -> Iterator[Finding]:
    renderer = graphs.renderer
    for name, rule in rules.items():
        violations = set(rule(graphs.export))
        inherited = set(rule(graphs.source)) if violations else set()
        for violation in violations:
            entity, template, values = violation
            yield Finding(
                severity,
                name,
                entity and renderer.get_label(entity),
                expand_node(entity),
                template.format(*map(renderer.render_node, values)),
                imported=violation in inherited,
            )


def _report_unread_axioms(graph: TripleIndex) -> Iterator[Finding]:
    for _, _, target in graph.iterate_triples("owl:imports"):
        message = (
            f"The ontology imports {expand_node(str(target))}, which is never fetched, so its "
            "axioms were not checked. To include them, merge the files before importing."
        )
        yield Finding(Severity.WARNING, "unread_axioms", "", "", message, imported=True)
    if graph.get_values_by_subject(UNTRANSLATED_AXIOMS):
        message = (
            "The axioms in the header's `owl-axioms:` line were not checked. "
            "To include them, import the ontology's OWL release."
        )
        yield Finding(Severity.WARNING, "unread_axioms", "", "", message, imported=True)
