"""Check a taxonomy before it is published."""

from ontobuild.interchange.validation.findings import ValidationReport
from ontobuild.interchange.validation.validator import build_report
from ontobuild.storage.project.persistence import TaxonomyLike, to_taxonomy


def validate_taxonomy(
    taxonomy: TaxonomyLike, *, ignore_imported: bool = False, timeout: float = 120
) -> ValidationReport:
    """Check SKOS integrity, the error rules of ROBOT's report, and logical consistency.

    Nothing is fetched. The reasoner needs Java, and runs only if an axiom allows a contradiction.

    Args:
        taxonomy: A `Taxonomy`, or the path of a project file.
        ignore_imported: Omit the problems that the imported file already had.
        timeout: The reasoner's time limit, in seconds.

    Returns:
        The `findings`, the `errors` among them, and whether `consistency` was checked. A reasoner
        that cannot run or finish is an error of the rule "reasoner_failed".

    Raises:
        InputError: `timeout` is not in (0, 86400].
        ProjectError: The project cannot be read.
    """
    return build_report(to_taxonomy(taxonomy), ignore_imported=ignore_imported, timeout=timeout)
