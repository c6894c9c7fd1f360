"""The result of a validation."""

from enum import StrEnum

from msgspec import Struct


class Severity(StrEnum):
    """An error fails the validation; a warning does not."""

    ERROR = "error"
    WARNING = "warning"


class Finding(Struct, frozen=True):
    """One violation of a rule."""

    severity: Severity
    rule: str
    term: str
    """The concept's label. Empty if the finding is about the ontology as a whole."""
    iri: str
    message: str
    """The problem and its remedy."""
    imported: bool = False
    """The imported file already had the problem."""
    links: tuple[tuple[str, str], ...] = ()
    """For a contradiction: the project's links that cause it, as labels of term and parent."""
    axioms: tuple[str, ...] = ()
    """For a contradiction: the imported axioms that it follows from, in Manchester syntax."""


class ValidationReport(Struct, frozen=True):
    """The findings: the project's before the imported file's, and errors before warnings."""

    findings: tuple[Finding, ...]
    consistency: str
    """One of "checked", "trivial" (no axiom allows a contradiction) and "unknown"."""

    @property
    def errors(self) -> list[Finding]:
        """The findings that fail the validation."""
        return [finding for finding in self.findings if finding.severity is Severity.ERROR]
