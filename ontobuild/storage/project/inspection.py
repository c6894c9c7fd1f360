"""Build a tree or an explanation from only the rows of a project that it needs."""

from functools import partial

from msgspec.structs import replace

from ontobuild.model.taxonomy import Taxonomy
from ontobuild.storage.project.file import begin_read
from ontobuild.storage.project.persistence import TaxonomyLike
from ontobuild.storage.project.read import read_settings
from ontobuild.storage.project.subgraph import SubgraphReader, query_neighbourhood
from ontobuild.taxonomy.explanation import Explanation, explain_term, list_children
from ontobuild.taxonomy.tree import Branch, build_tree, resolve_top_term


def read_tree(taxonomy: TaxonomyLike, term: str | None, depth: int | None) -> Branch:
    """Return the tree under `term`, or under the root, down to `depth` levels."""
    if isinstance(taxonomy, Taxonomy):
        return build_tree(taxonomy, resolve_top_term(taxonomy, term), depth)
    with begin_read(taxonomy) as db:
        top = query_neighbourhood(db, [term], partial(resolve_top_term, typed=term))
        # A learned tree is ordered by the size of each subtree, which takes every link. For an
        # import, one more level gives the child counts.
        levels = depth + 1 if depth is not None and read_settings(db).is_import else None
        return build_tree(SubgraphReader(db).read_skeleton(top, levels), top, depth)


def read_explanation(taxonomy: TaxonomyLike, term: str, parent: str | None = None) -> Explanation:
    """Return the explanation of `term`, or of its link to `parent`."""
    if isinstance(taxonomy, Taxonomy):
        return explain_term(taxonomy, term, parent)
    with begin_read(taxonomy) as db:
        explanation = query_neighbourhood(
            db, [term, parent], lambda part: explain_term(part, term, parent)
        )
        if explanation.term is None or parent is not None:
            return explanation
        child_links = SubgraphReader(db).read_child_links(explanation.label)
        return replace(explanation, children=list_children(child_links))
