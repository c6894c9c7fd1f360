"""A multi-parent hierarchy as a tree with one line per direct link."""

from collections import defaultdict
from graphlib import TopologicalSorter

from msgspec import Struct
from msgspec.structs import replace

from ontobuild.model.errors import InputError
from ontobuild.model.taxonomy import Link, Taxonomy
from ontobuild.taxonomy.lookup import require_term

MAX_DEPTH = 100


class Branch(Struct, frozen=True, omit_defaults=True, gc=False):
    """A term under one of its parents. `str` formats it with its subtree."""

    term: str
    confidence: float
    """Of its link to that parent; at the top of the tree, of the term itself."""
    curated: bool = False
    """The link was accepted or added by a decision."""
    facet: str = ""
    children: int = 0
    """The number of direct children, whether shown here or not."""
    shown_under: str = ""
    """The other parent under which its children are shown."""
    families: tuple[Group, ...] = ()
    branches: tuple[Branch, ...] = ()
    """The children that belong to no family."""
    asserted: bool = False
    """An imported ontology states the link."""

    def __str__(self) -> str:
        lines = [self.term]
        _format_branches(self.families, self.branches, "", lines)
        return "\n".join(lines)


class Group(Struct, frozen=True):
    """Children that divide their parent by one facet."""

    facet: str
    branches: tuple[Branch, ...]


def resolve_top_term(taxonomy: Taxonomy, typed: str | None) -> str:
    """Return the label of the typed term, or the root if `typed` is None."""
    return taxonomy.root if typed is None else require_term(taxonomy, typed)


def build_tree(taxonomy: Taxonomy, top: str, depth: int | None = None) -> Branch:
    """Return the tree under `top`: families, then categories by descending size, then leaves.

    The children of an imported taxonomy are in alphabetical order.
    """
    if depth is not None and depth < 0:
        raise InputError(f"`depth` is {depth}, but it must be 0 or more.")
    child_links: dict[str, list[Link]] = defaultdict(list)
    for link in taxonomy.direct_links:
        child_links[link.parent].append(link)
    path_counts = {} if taxonomy.settings.is_import else _count_paths(child_links)
    primary_parents = _choose_primary_parents(child_links, top, nearest=depth is not None)
    facets = {term.label: term.facet for term in taxonomy.terms if term.facet}
    families = defaultdict(list)
    for family in taxonomy.families:
        families[family.parent].append(family)

    def build_branch(link: Link, remaining_depth: int) -> Branch:
        label = link.term
        facet, child_count = facets.get(label, ""), len(child_links.get(label, ()))
        branch = Branch(
            label, link.confidence, link.curated, facet, child_count, asserted=link.asserted
        )
        if not child_count or not remaining_depth:
            return branch
        if label != top and primary_parents[label] != link.parent:
            return replace(branch, shown_under=primary_parents[label])
        links = sorted(
            child_links[label], key=lambda link: (-path_counts.get(link.term, 0), link.term.lower())
        )
        ungrouped = {child.term: build_branch(child, remaining_depth - 1) for child in links}
        groups = []
        for family in families[label]:
            members = set(family.members)
            if len(present := [child for child in ungrouped if child in members]) > 1:
                groups.append(Group(family.facet, tuple(map(ungrouped.pop, present))))
        groups.sort(
            key=lambda group: -sum(path_counts.get(member.term, 0) for member in group.branches)
        )
        return replace(branch, families=tuple(groups), branches=tuple(ungrouped.values()))

    confidence = next(term.confidence for term in taxonomy.terms if term.label == top)
    return build_branch(
        Link(top, "", confidence), MAX_DEPTH if depth is None else min(depth, MAX_DEPTH)
    )


def _count_paths(child_links: dict[str, list[Link]]) -> dict[str, int]:
    """Count the paths that end in each category, which is cheaper than counting descendants."""
    subcategories = {
        label: [link.term for link in links if link.term in child_links]
        for label, links in child_links.items()
    }
    path_counts: dict[str, int] = {}
    for label in TopologicalSorter(subcategories).static_order():
        path_counts[label] = len(child_links[label]) + sum(
            path_counts[category] for category in subcategories[label]
        )
    return path_counts


def _choose_primary_parents(
    child_links: dict[str, list[Link]], top: str, *, nearest: bool
) -> dict[str, str]:
    """Choose the parent under which each category is expanded: its most confident one.

    With `nearest` it is the one closest to `top`, so that a depth limit hides no reachable term.
    """
    levels = {top: 0}
    queue = [top]
    candidates = defaultdict(list)
    for parent in queue:
        for link in child_links.get(parent, ()):
            if link.term in child_links:
                candidates[link.term].append((nearest and levels[parent], -link.confidence, parent))
                if link.term not in levels:
                    levels[link.term] = levels[parent] + 1
                    queue.append(link.term)
    return {label: min(options)[2] for label, options in candidates.items()}


def _format_branches(
    groups: tuple[Group, ...],
    branches: tuple[Branch, ...],
    indent: str,
    lines: list[str],
    heading: str = "",
) -> None:
    items: tuple[Group | Branch, ...] = (*groups, *branches)
    for item in items:
        connector, continuation = ("└── ", "    ") if item is items[-1] else ("├── ", "│   ")
        if isinstance(item, Group):
            lines.append(f"{indent}{connector}<by {item.facet}>")
            _format_branches((), item.branches, indent + continuation, lines, item.facet)
            continue
        line = f"{indent}{connector}{item.term}"
        if item.curated or not item.asserted:
            line += "  accepted" if item.curated else f"  {item.confidence:.2f}"
        if item.facet and item.facet != heading:
            line += f"  [{item.facet}]"
        if item.families or item.branches:
            lines.append(line)
            _format_branches(item.families, item.branches, indent + continuation, lines)
        elif item.shown_under:
            lines.append(f"{line}  (+{item.children:,}, shown under {item.shown_under})")
        else:
            lines.append(f"{line}  (+{item.children:,})" if item.children else line)
