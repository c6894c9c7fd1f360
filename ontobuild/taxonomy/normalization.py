"""Convert a set of weighted links into a hierarchy that satisfies the `Taxonomy` invariants."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from operator import attrgetter

from msgspec.structs import replace

from ontobuild.model.garbage_collection import pause_garbage_collection
from ontobuild.model.identifiers import collect_reserved_identifiers, mint_identifier
from ontobuild.model.taxonomy import ExcludedTerm, Link, Taxonomy, Term
from ontobuild.taxonomy.traversal import find_descendants


@pause_garbage_collection()
def normalize_taxonomy(draft: Taxonomy) -> Taxonomy:
    """Remove cycles and terms disconnected from the root, mark implied links, and mint ids.

    A cycle loses its weakest link: a curated link outranks an asserted one, and that any learned
    one. The draft's links may be in any order and may name terms that it lacks; such links are
    dropped. An asserted link is always direct.
    """
    labels = {term.label for term in draft.terms}
    links, order = _break_cycles(
        link
        for link in draft.links
        if link.term in labels
        and link.parent in labels
        and link.term not in (link.parent, draft.root)
    )
    kept = find_descendants(map(attrgetter("term", "parent"), links), draft.root)
    links = [link for link in links if link.parent in kept]
    parents = {link.parent for link in links}
    disconnected = (
        ExcludedTerm(label, f"no chain of links leads from it to {draft.root}")
        for label in labels - kept
    )
    left_out = {
        entry.label: entry for entry in (*disconnected, *draft.left_out) if entry.label not in kept
    }
    families = (
        replace(family, members=tuple(label for label in family.members if label in kept))
        for family in draft.families
        if family.parent in kept
    )
    normalized = replace(
        draft,
        terms=tuple(
            replace(term, named=False) if term.named and term.label in parents else term
            for term in sorted(draft.terms, key=attrgetter("label"))
            if term.label in kept
        ),
        links=_mark_implied_links(links, order),
        left_out=tuple(left_out[label] for label in sorted(left_out)),
        families=tuple(family for family in families if len(family.members) > 1),
        deprecated=tuple(sorted(draft.deprecated, key=attrgetter("id"))),
    )
    return mint_missing_identifiers(normalized)


def mint_missing_identifiers(taxonomy: Taxonomy) -> Taxonomy:
    """Give each term that has no id one that no other term, deprecated or not, has."""
    if all(term.id for term in taxonomy.terms):
        return taxonomy
    taken = collect_reserved_identifiers(t.id for t in (*taxonomy.terms, *taxonomy.deprecated))

    def identify_term(term: Term) -> Term:
        if not term.id:
            term = replace(term, id=mint_identifier(term.label, taken))
            taken.add(term.id)
        return term

    return replace(taxonomy, terms=tuple(map(identify_term, taxonomy.terms)))


def prune_taxonomy(taxonomy: Taxonomy, min_confidence: float) -> Taxonomy:
    """Keep the links of at least `min_confidence`, and the terms that still reach the root.

    An implied link becomes direct when the chain that implied it is removed.
    """
    links = (link for link in taxonomy.links if link.curated or link.confidence >= min_confidence)
    return normalize_taxonomy(replace(taxonomy, links=tuple(links)))


def _rank_link(link: Link) -> tuple[bool, bool, float, int, str, str]:
    strength = not link.curated, not link.asserted, -link.confidence, -link.weight
    return *strength, link.term, link.parent


def _break_cycles(links: Iterable[Link]) -> tuple[list[Link], list[str]]:
    """Return an acyclic subset of `links`, sorted, and its parents in topological order.

    Links are added in descending order of strength, skipping each that would create a cycle.
    """
    strongest: dict[tuple[str, str], Link] = {}
    for link in links:
        other = strongest.setdefault((link.term, link.parent), link)
        if other is not link and _rank_link(link) < _rank_link(other):
            strongest[link.term, link.parent] = link
    order, unordered = _sort_parents(strongest)
    if unordered:
        import networkx as nx  # slow to import, and most drafts have no cycle

        # Only a link inside a strongly connected component can lie on a cycle.
        graph: nx.DiGraph[str] = nx.DiGraph([pair for pair in strongest if pair[0] in unordered])
        for component in nx.strongly_connected_components(graph):
            candidates = (strongest[pair] for pair in graph.subgraph(component).edges)
            acyclic: nx.DiGraph[str] = nx.empty_graph(component, nx.DiGraph)
            for link in sorted(candidates, key=_rank_link):
                if nx.has_path(acyclic, link.parent, link.term):
                    del strongest[link.term, link.parent]
                else:
                    acyclic.add_edge(link.term, link.parent)
        order, _ = _sort_parents(strongest)
    return [strongest[pair] for pair in sorted(strongest)], order


def _sort_parents(pairs: Iterable[tuple[str, str]]) -> tuple[list[str], set[str]]:
    """Return the terms that have children, ancestors first, and those on or below a cycle."""
    children = defaultdict(list)
    for term, parent in pairs:
        children[parent].append(term)
    pending = Counter(term for terms in children.values() for term in terms if term in children)
    order = [label for label in children if label not in pending]
    for label in order:
        for term in children[label]:
            if term in pending:
                pending[term] -= 1
                if not pending[term]:
                    order.append(term)
    return order, set(+pending)


def _mark_implied_links(links: Sequence[Link], order: Sequence[str]) -> tuple[Link, ...]:
    """Set `direct` to False on the unasserted links that the transitive reduction removes."""
    parents: defaultdict[str, list[str]] = defaultdict(list)
    ancestors: dict[str, set[str]] = {}
    if not all(link.asserted for link in links):
        for link in links:
            parents[link.term].append(link.parent)
        for label in order:
            ancestors[label] = set(parents[label]).union(*(ancestors[p] for p in parents[label]))

    def mark_link(link: Link) -> Link:
        direct = link.asserted or all(link.parent not in ancestors[p] for p in parents[link.term])
        return link if link.direct == direct else replace(link, direct=direct)

    return tuple(map(mark_link, links))
