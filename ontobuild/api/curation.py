"""Curate a project. Each decision is stored at once, survives rebuilds, and can be undone.

An existing term can be named by its label or an alternative label, in any case or number, or
by its imported IRI. A name that fits several terms equally well raises `InputError`.
"""

from ontobuild.model.decisions import Decision
from ontobuild.storage.project import editing
from ontobuild.storage.project.persistence import ProjectPath, TaxonomyLike
from ontobuild.taxonomy.outcome import Outcome
from ontobuild.taxonomy.review import ReviewItem


def accept(project: ProjectPath, term: str, parent: str) -> Outcome:
    """Confirm the link from `term` to `parent`, adding the link if it is missing.

    Args:
        project: The path of the project file.
        term: A term of the project, or one that the build left out.
        parent: Likewise; a parent that was left out is added under the root.

    Returns:
        The decision and its changes.

    Raises:
        UnknownTermError: A term is unknown, or a decision removed `parent`.
        CycleError: The link would create a cycle.
        ProjectError: The project file cannot be read or written.
    """
    return editing.accept_link(project, term, parent)


def add(project: ProjectPath, term: str, parent: str, *, named: bool = False) -> Outcome:
    """Like `accept`, but `term` may be new.

    Args:
        project: The path of the project file.
        term: A term of the project, one that was left out, or a new label, which is kept as typed.
            A homonym takes a qualifier: "crane (machine)".
        parent: A term of the project, or one that the build left out.
        named: Make a new term a named individual.

    Returns:
        The decision and its changes.

    Raises:
        InputError: `term` is empty, unprintable or longer than 200 characters.
        UnknownTermError: `parent` is unknown, or a decision removed it.
        CycleError: The link would create a cycle.
        ProjectError: The project file cannot be read or written.
    """
    return editing.add_term(project, term, parent, named=named)


def reject(project: ProjectPath, term: str, parent: str | None = None) -> Outcome:
    """Remove a link or a term, and the terms that then have no path to the root.

    Args:
        project: The path of the project file.
        term: A term of the project.
        parent: The parent of the link to remove. Without it, `term` itself is removed.

    Returns:
        The decision and its changes.

    Raises:
        UnknownTermError: A term is unknown.
        InputError: `term` is the root and there is no `parent`, or both name the same term.
        ProjectError: The project file cannot be read or written.
    """
    return editing.reject_term_or_link(project, term, parent)


def rename(project: ProjectPath, term: str, label: str) -> Outcome:
    """Change a term's label.

    Args:
        project: The path of the project file.
        term: A term of the project.
        label: The new label, which is kept as typed.

    Returns:
        The decision and its changes.

    Raises:
        UnknownTermError: `term` is unknown.
        InputError: `label` is in use, empty, unprintable or longer than 200 characters.
        ProjectError: The project file cannot be read or written.
    """
    return editing.rename_term(project, term, label)


def merge(project: ProjectPath, term: str, into: str) -> Outcome:
    """Merge two terms.

    Args:
        project: The path of the project file.
        term: The term that becomes an alternative label.
        into: The term that receives its links and evidence.

    Returns:
        The decision and its changes.

    Raises:
        UnknownTermError: A term is unknown.
        InputError: `term` is the root, or both name the same term.
        CycleError: One term is an indirect ancestor of the other.
        ProjectError: The project file cannot be read or written.
    """
    return editing.merge_terms(project, term, into)


def define(project: ProjectPath, term: str, definition: str) -> Outcome:
    """Set a term's definition, in place of any that was learned or imported.

    Args:
        project: The path of the project file.
        term: A term of the project.
        definition: The text. An empty one removes the definition.

    Returns:
        The decision.

    Raises:
        UnknownTermError: `term` is unknown.
        InputError: `definition` has control characters or more than 10,000 characters, or there
            is none to remove.
        ProjectError: The project file cannot be read or written.
    """
    return editing.define_term(project, term, definition)


def add_synonym(project: ProjectPath, term: str, synonym: str) -> Outcome:
    """Give a term an alternative label.

    Args:
        project: The path of the project file.
        term: A term of the project.
        synonym: The alternative label, which is kept as typed.

    Returns:
        The decision.

    Raises:
        UnknownTermError: `term` is unknown.
        InputError: `synonym` already names the term, is another term's label, or is not a valid
            label.
        ProjectError: The project file cannot be read or written.
    """
    return editing.add_synonym(project, term, synonym)


def remove_synonym(project: ProjectPath, term: str, synonym: str) -> Outcome:
    """Remove one of a term's alternative labels.

    Args:
        project: The path of the project file.
        term: A term of the project.
        synonym: The alternative label, in any case or number.

    Returns:
        The decision.

    Raises:
        UnknownTermError: `term` is unknown, or has no such alternative label.
        ProjectError: The project file cannot be read or written.
    """
    return editing.remove_synonym(project, term, synonym)


def retype(project: ProjectPath, term: str, *, named: bool) -> Outcome:
    """Change a class into a named individual, or the reverse.

    Args:
        project: The path of the project file.
        term: A term of the project.
        named: True for an individual, False for a class.

    Returns:
        The decision.

    Raises:
        UnknownTermError: `term` is unknown.
        InputError: `named` is true, and the term is the root or has children.
        ProjectError: The project file cannot be read or written.
    """
    return editing.set_named(project, term, named=named)


def undo(project: ProjectPath, decision: int | Decision | None = None) -> Outcome:
    """Undo one decision.

    Args:
        project: The path of the project file.
        decision: An item of `decisions(project)` or its 1-based number; by default the last.

    Returns:
        The undone decision and the changes.

    Raises:
        InputError: The project has no such decision, or two terms would then have one label.
        ProjectError: The project file cannot be read or written.
    """
    return editing.undo_decision(project, decision)


def decisions(project: ProjectPath) -> tuple[Decision, ...]:
    """List a project's decisions.

    Args:
        project: The path of the project file.

    Returns:
        The decisions, oldest first.

    Raises:
        ProjectError: The project file cannot be read.
    """
    return editing.list_decisions(project)


def review(taxonomy: TaxonomyLike, *, below: float = 0.9) -> list[ReviewItem]:
    """List the uncurated direct links of low confidence.

    Args:
        taxonomy: A taxonomy, or the path of a project file.
        below: Only links with a lower confidence are listed.

    Returns:
        The links, in descending order of the expected number of terms that each misplaces.

    Raises:
        ProjectError: The project file cannot be read.
    """
    return editing.read_review_queue(taxonomy, below=below)
