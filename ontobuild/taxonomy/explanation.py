"""Explain a term's position in a taxonomy, or its exclusion."""

from collections.abc import Iterator, Sequence

from msgspec import Struct, field

from ontobuild.model.decisions import Action, Decision
from ontobuild.model.documents import Origin
from ontobuild.model.errors import UnknownTermError
from ontobuild.model.labels import normalize_label
from ontobuild.model.taxonomy import Link, Status, Taxonomy, Term, TextKind
from ontobuild.taxonomy.lookup import (
    create_unknown_term_error,
    index_labels_by_key,
    index_terms,
    iter_lookup_keys,
    match_key,
    resolve_term,
)
from ontobuild.taxonomy.traversal import (
    find_path,
    find_path_to_root,
    find_shortest_chain,
    get_outgoing_links,
)

_MAX_CHILDREN_SHOWN = 12
_STATUS_TEXTS = {Status.IMPORTED: "imported", Status.VIRTUAL: "a heading, which exports omit"}


class Explanation(Struct, frozen=True):
    """The links, evidence and decisions of one term. `str` gives the text that `explain` prints."""

    label: str
    term: Term | None = None
    """None for a term that was left out."""
    left_out: str = ""
    """The reason, for a term that was left out."""
    path: tuple[str, ...] = ()
    """The most confident path to the root, or the shortest path to the requested parent."""
    links: tuple[Link, ...] = ()
    """Direct links before implied ones, the most confident first."""
    chains: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """The chain that implies each implied link, by parent."""
    children: tuple[str, ...] = ()
    decisions: tuple[Decision, ...] = ()

    def __str__(self) -> str:
        return self.text()

    def text(self, sentences: int | None = None) -> str:
        """Format the explanation, with at most `sentences` sentences per link."""
        blocks = [self._format_heading()]
        blocks += [
            _format_link(link, self.chains.get(link.parent), sentences) for link in self.links
        ]
        if self.decisions:
            dated = (
                f"  {decision.made_at[:10]}  {describe_decision(decision)}"
                for decision in self.decisions
            )
            blocks.append(iter(("A person's decisions:", *dated)))
        return "\n\n".join("\n".join(block) for block in blocks)

    def _format_heading(self) -> Iterator[str]:
        term = self.term
        if term is None:
            yield f"{self.label} was left out: {self.left_out}"
            return
        attributes = [_STATUS_TEXTS.get(term.status) or f"confidence {term.confidence:.2f}"]
        attributes += ["proposed by the model"] * (term.status is Status.PROPOSED)
        attributes += ["a named individual"] * term.named
        attributes += [f"learned in round {term.iteration}"] * bool(term.iteration)
        attributes += ["edited by a person"] * term.curated
        yield f"{term.label}  ({', '.join(attributes)})"
        hidden_count = len(self.children) - _MAX_CHILDREN_SHOWN
        details = {
            "Id": "" if term.status is Status.VIRTUAL else term.id,
            "Definition": " ".join(term.definition.split()),
            "Definition source": _format_origin(term.definition_source),
            "Also called": ", ".join(term.alt_labels),
            "Translations": ", ".join(f"{t.label} ({t.language})" for t in term.translations),
            "Mappings": ", ".join(f"{m.target} ({m.relation})" for m in term.mappings),
            "Facet": term.facet,
            "Path": " > ".join(self.path) if len(self.path) > 1 else "",
            "Children": ", ".join(self.children[:_MAX_CHILDREN_SHOWN])
            + (f" and {hidden_count:,} more" if hidden_count > 0 else ""),
        }
        yield from (f"  {name}: {value}" for name, value in details.items() if value)
        for each in term.proposals:
            text = f' "{each.text}"' * (each.kind is TextKind.SYNONYM)
            yield f"  The model proposed the {each.kind}{text}  (confidence {each.confidence:.2f})"
            if text and each.evidence:
                yield f'    "{" ".join(each.evidence.sentence.split())}"'
                yield f"      [{each.evidence.pattern}] {_format_origin(each.evidence.origin)}"


def explain_term(taxonomy: Taxonomy, typed: str, typed_parent: str | None = None) -> Explanation:
    """Explain a typed term, its exclusion, or only its relation to `typed_parent`."""
    index = index_labels_by_key(taxonomy)
    for key in iter_lookup_keys(typed):
        if term := match_key(index, key, typed):
            if typed_parent is None:
                return _build_explanation(taxonomy, term.label)
            return _explain_link(taxonomy, term.label, resolve_term(taxonomy, typed_parent).label)
        for entry in taxonomy.left_out:
            if normalize_label(entry.label) == key:
                decisions = find_decisions_about(taxonomy.decisions, Term(entry.label))
                return Explanation(entry.label, left_out=entry.reason, decisions=decisions)
        for term in index_terms(taxonomy.deprecated).get(key, ()):
            return _explain_deprecation(taxonomy, term)
    raise create_unknown_term_error(index, typed)


def _explain_deprecation(taxonomy: Taxonomy, term: Term) -> Explanation:
    reason = f"{term.id} is deprecated"
    if term.replaced_by:
        labels = (other.label for other in taxonomy.terms if other.id == term.replaced_by)
        reason += f", and replaced by {next(labels, term.replaced_by)}"
    decisions = find_decisions_about(taxonomy.decisions, term)
    return Explanation(term.label, left_out=reason, decisions=decisions)


def _explain_link(taxonomy: Taxonomy, term: str, parent: str) -> Explanation:
    explanation = _build_explanation(taxonomy, term, parent)
    if explanation.links or (explanation.decisions and term != parent):
        return explanation
    if reverse_path := find_path(taxonomy, parent, term):
        advice = f"The reverse holds: {' > '.join(reverse_path)}."
    else:
        parents = (link.parent for link in get_outgoing_links(taxonomy, term) if link.direct)
        advice = f"Its parents are: {', '.join(parents) or 'none'}."
    raise UnknownTermError(f"No link or chain leads from {term} to {parent}. {advice}")


def _build_explanation(taxonomy: Taxonomy, label: str, parent: str | None = None) -> Explanation:
    """Collect all of a term's links, or only the link or chain that leads to `parent`."""
    term = next(term for term in taxonomy.terms if term.label == label)
    links = get_outgoing_links(taxonomy, label)
    decisions = find_decisions_about(taxonomy.decisions, term)
    children: list[Link] = []
    if parent is None:
        children = [link for link in taxonomy.links if link.parent == label and link.direct]
    else:
        stated = [link for link in links if link.parent == parent]
        links = stated or find_shortest_chain(taxonomy, label, parent)
        shared = find_decisions_about(taxonomy.decisions, resolve_term(taxonomy, parent))
        decisions = tuple(decision for decision in decisions if decision in shared)
    implied = (link.parent for link in links if not link.direct)
    return Explanation(
        label,
        term,
        path=find_path(taxonomy, label, parent) if parent else find_path_to_root(taxonomy, label),
        links=tuple(links),
        chains={ancestor: find_path(taxonomy, label, ancestor) for ancestor in implied},
        children=list_children(children),
        decisions=decisions,
    )


def list_children(links: Sequence[Link]) -> tuple[str, ...]:
    """Return the terms of the links to one parent, in descending confidence."""
    return tuple(link.term for link in sorted(links, key=lambda x: (-x.confidence, x.term)))


def find_decisions_about(decisions: Sequence[Decision], term: Term) -> tuple[Decision, ...]:
    """Return the decisions on `term` and on the concepts merged into it.

    Where the term or a decision has no identifier, the label decides.
    """
    ids = {term.id} - {""}
    matches = []
    for decision in reversed(decisions):
        named_ids = {
            key
            for key, label in decision.labels
            if key in ids or (label == term.label and not (key and term.id))
        }
        if named_ids:
            matches.append(decision)
            is_merge = decision.action in (Action.RENAME, Action.MERGE)
            ids |= (named_ids | {decision.term_id} if is_merge else named_ids) - {""}
    return tuple(reversed(matches))


def describe_decision(decision: Decision) -> str:
    """Format a decision as text.

    >>> describe_decision(Decision(Action.REJECT_LINK, "whale", "fish"))
    'rejected whale > fish'
    """
    templates = {
        Action.ACCEPT_LINK: "accepted {} > {}",
        Action.REJECT_LINK: "rejected {} > {}",
        Action.REJECT_TERM: "rejected the term {}",
        Action.RENAME: "renamed {} to {}",
        Action.MERGE: "merged {} into {}",
        Action.DEFINE: 'defined {} as "{}"' if decision.other else "removed the definition of {}",
        Action.ADD_SYNONYM: 'gave {} the synonym "{}"',
        Action.REMOVE_SYNONYM: 'removed the synonym "{1}" of {0}',
        Action.SET_NAMED: "made {} an individual" if decision.named else "made {} a class",
    }
    return templates[decision.action].format(decision.term, decision.other)


def _format_link(link: Link, chain: Sequence[str] | None, sentences: int | None) -> Iterator[str]:
    curation = ", accepted by a person" if link.curated else ""
    scores = f"confidence {link.confidence:.2f}, weight {link.weight}"
    yield f"{link.term} > {link.parent}  ({'asserted' if link.asserted else scores}{curation})"
    if chain:
        yield f"  Implied by {' > '.join(chain)}"
    if link.inferred:
        yield f"  Inferred: {link.inferred}"
    shown = link.evidence[:sentences]
    for evidence in filter(None, (link.passage, *shown)):
        yield f'  "{" ".join(evidence.sentence.split())}"'
        yield f"      [{evidence.pattern}] {_format_origin(evidence.origin)}"
    if hidden := len(link.evidence) - len(shown):
        yield f"  ... and {hidden:,} more"


def _format_origin(origin: Origin | None) -> str:
    return ", ".join(filter(None, (origin.title, origin.location))) if origin else ""
