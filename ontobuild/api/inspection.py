"""Inspect a taxonomy: its tree, the evidence for a term, and its differences from another."""

from ontobuild.storage.project import inspection
from ontobuild.storage.project.persistence import TaxonomyLike, to_taxonomy
from ontobuild.taxonomy.diff import Changes, diff_taxonomies
from ontobuild.taxonomy.explanation import Explanation
from ontobuild.taxonomy.tree import Branch


def tree(taxonomy: TaxonomyLike, term: str | None = None, *, depth: int | None = None) -> Branch:
    """Return the hierarchy as a tree.

    Args:
        taxonomy: A taxonomy, or the path of a project file.
        term: The top of the tree; by default the root.
        depth: The maximum number of levels below `term`; by default all.

    Returns:
        The top `Branch`. `str` formats it as `ontobuild tree` does.

    Raises:
        UnknownTermError: The taxonomy has no such term.
        InputError: `depth` is negative.
        ProjectError: The project file cannot be read.
    """
    return inspection.read_tree(taxonomy, term, depth)


def explain(taxonomy: TaxonomyLike, term: str, parent: str | None = None) -> Explanation:
    """Return a term's links with their evidence, or the reason for its exclusion.

    Args:
        taxonomy: A taxonomy, or the path of a project file.
        term: A label or alternative label, in any case or number.
        parent: Restricts the result to the link or chain from `term` to this term.

    Returns:
        An `Explanation`. `str` formats it as `ontobuild explain` does.

    Raises:
        UnknownTermError: A term is unknown, or no chain leads from `term` to `parent`.
        ProjectError: The project file cannot be read.
    """
    return inspection.read_explanation(taxonomy, term, parent)


def diff(old: TaxonomyLike, new: TaxonomyLike) -> Changes:
    """Compare two taxonomies. Terms match by identifier, or else by label.

    Args:
        old: The earlier taxonomy, or the path of its project file.
        new: The later taxonomy, or the path of its project file.

    Returns:
        The terms and direct links gained, lost, renamed and moved. It is false if there are none.

    Raises:
        ProjectError: A project file cannot be read.
    """
    return diff_taxonomies(to_taxonomy(old, evidence=False), to_taxonomy(new, evidence=False))
