"""A mutable taxonomy, keyed by identifier, to which decisions are applied one by one."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from msgspec.structs import replace

from ontobuild.model.decisions import Action, Decision
from ontobuild.model.identifiers import is_absolute
from ontobuild.model.labels import get_identity_key, normalize_label
from ontobuild.model.taxonomy import ExcludedTerm, Family, Link, Status, Taxonomy, Term
from ontobuild.taxonomy.deprecation import deprecate_term, follow_replacements
from ontobuild.taxonomy.proposals import list_undecided_texts
from ontobuild.taxonomy.traversal import find_descendants

type Endpoints = tuple[str, str]


def create_anchor_link(term: str, parent: str, root: str) -> Link:
    """Return a link to the root for the parent of a curated link, when it has no other path."""
    return Link(parent, root, 1.0, inferred=f'a person put "{term}" under it')


class TaxonomyEditor:
    """Rejected items are only marked, so that a later decision can restore them.

    Labels play no part until `create_draft`, so two terms may share one in between.
    """

    def __init__(self, learned: Taxonomy) -> None:
        self._learned = learned
        self._learned_ids = {term.label: term.id for term in learned.terms}
        self._ids_by_key: defaultdict[str, list[str]] = defaultdict(list)
        self._aliases: dict[str, tuple[str, ...]] = {}
        """The alternative labels of a rejected term whose label another has taken."""
        self._reasons: dict[str, str] = {}
        """Why each label that a decision removed is no longer in the taxonomy."""
        self.terms: dict[str, Term] = {}
        for term in learned.terms:
            self._put_term(term)
        self._links: dict[Endpoints, Link] = {}
        self._incident_links: defaultdict[str, list[Endpoints]] = defaultdict(list)
        for link in learned.links:
            self._put_link((self._learned_ids[link.term], self._learned_ids[link.parent]), link)
        self._deprecated = {term.id: term for term in learned.deprecated}
        self.replacements = {
            term.id: term.replaced_by
            for term in learned.deprecated
            if term.replaced_by and not term.curated
        }
        """The concept that receives the decisions on each merged one."""
        self.rejected_terms: set[str] = set()
        self._rejected_links: set[Endpoints] = set()
        self._labelled: dict[str, None] = {}
        """The terms whose label a decision set, in order."""

    def find_term(self, label: str, get_key: Callable[[str], str]) -> Term | None:
        """Return the term, rejected or not, whose label or alternative label has this key."""
        key = get_key(label)
        ids = self._ids_by_key.get(normalize_label(label), [])
        return min(
            (
                term
                for term in map(self.terms.get, reversed(ids))
                if term
                and key
                in map(get_key, (term.label, *term.alt_labels, *self._aliases.get(term.id, ())))
            ),
            key=lambda t: (get_key(t.label) != key, t.id in self.rejected_terms, t.label != label),
            default=None,
        )

    def apply_decision(self, decision: Decision) -> None:
        """Apply a decision that has its identifiers."""
        term_id, other_id = map(self._resolve, (decision.term_id, decision.other_id))
        match decision.action:
            case Action.ACCEPT_LINK:
                self._accept_link(term_id, other_id, decision)
            case Action.REJECT_LINK:
                self._rejected_links.add((term_id, other_id))
            case Action.REJECT_TERM:
                self._reject_term(decision.term_id, decision.term)
            case _ if term_id in self.rejected_terms:
                pass
            case Action.MERGE | Action.RENAME if other_id:
                self._apply_merge(term_id, other_id, decision)
            case _ if is_absolute(decision.term_id) and term_id != decision.term_id:
                pass  # the wording of an obsolete concept does not describe its replacement
            case _ if term_id in self.terms:
                self._edit_term(self.terms[term_id], decision)

    def resolve_label_collisions(self) -> set[str]:
        """Make the labels unique again, and return those that several terms had.

        A learned term with a label that a decision gave to another is merged into that one, since
        the user chose that name for the concept. Any other collision is qualified.
        """
        connected = self._find_connected_terms()
        collisions = set()
        for term_id in self._labelled:
            for other_id in self._find_namesakes(term_id, connected):
                term, other = self.terms[term_id], self.terms[other_id]
                if other.status in (Status.LEARNED, Status.PROPOSED) and not other.curated:
                    self._merge_terms(other, term, other.alt_labels)
                elif other.label == term.label:
                    label = f"{term.preferred_label} ({term_id})"
                    self._put_term(replace(term, label=label, qualifier=term_id))
                else:
                    continue
                collisions.add(term.label)
        return collisions

    def create_draft(self) -> Taxonomy:
        """Return the input for `normalize_taxonomy`, with only the terms that reach the root."""
        connected = self._find_connected_terms()
        labels = {key: term.label for key, term in self.terms.items()}
        root = labels[self._resolve_label(self._learned.root)]
        reasons = {
            label: f"no chain of links leads from it to {root}"
            for key, label in labels.items()
            if key not in connected
        }
        reasons |= {entry.label: entry.reason for entry in self._learned.left_out}
        for term, parent in sorted(
            (labels[term], labels[parent])
            for term, parent in self._rejected_links & self._links.keys()
        ):
            reasons[term] = f"a person rejected its link to {parent}"

        deprecated = [term for key, term in self._deprecated.items() if key not in labels]
        deprecated += (  # an imported concept was published by its authors
            replace(deprecate_term(term), curated=True)
            for key, term in self.terms.items()
            if key not in connected and term.status is Status.IMPORTED
        )

        def get_labels(learned_labels: Iterable[str]) -> tuple[str, ...]:
            ids = dict.fromkeys(map(self._resolve_label, learned_labels))
            return tuple(labels[key] for key in ids if key in connected)

        return replace(
            self._learned,
            root=root,
            terms=tuple(term for key, term in self.terms.items() if key in connected),
            links=tuple(
                replace(link, term=labels[pair[0]], parent=labels[pair[1]])
                for pair, link in self._links.items()
                if pair not in self._rejected_links and connected.issuperset(pair)
            ),
            left_out=tuple(ExcludedTerm(*entry) for entry in (reasons | self._reasons).items()),
            families=tuple(
                Family(parent, family.facet, get_labels(family.members))
                for family in self._learned.families
                for parent in get_labels([family.parent])
            ),
            deprecated=tuple(deprecated),
        )

    def _resolve(self, identifier: str) -> str:
        return follow_replacements(self.replacements, identifier)

    def _resolve_label(self, learned_label: str) -> str:
        return self._resolve(self._learned_ids[learned_label])

    def _find_connected_terms(self) -> set[str]:
        pairs = self._links.keys() - self._rejected_links
        return find_descendants(
            (pair for pair in pairs if pair[0] not in self.rejected_terms),
            self._resolve_label(self._learned.root),
        )

    def _find_namesakes(self, term_id: str, among: set[str]) -> list[str]:
        if term_id not in among or term_id not in self.terms:
            return []
        label = self.terms[term_id].label
        return [
            key
            for key in dict.fromkeys(self._ids_by_key[normalize_label(label)])
            if key != term_id
            and key in among
            and key in self.terms
            and get_identity_key(self.terms[key].label) == get_identity_key(label)
        ]

    def _put_term(self, term: Term) -> None:
        self.terms[term.id] = term
        self._reasons.pop(term.label, None)
        for label in (term.label, *term.alt_labels):
            self._ids_by_key[normalize_label(label)].append(term.id)

    def _put_link(self, pair: Endpoints, link: Link) -> None:
        self._links[pair] = link
        for term_id in pair:
            self._incident_links[term_id].append(pair)

    def _pop_links(self, term_id: str) -> dict[Endpoints, Link]:
        pairs = self._incident_links.pop(term_id, ())
        return {pair: self._links.pop(pair) for pair in pairs if pair in self._links}

    def _accept_link(self, term_id: str, parent_id: str, decision: Decision) -> None:
        if any(is_absolute(key) and key not in self.terms for key in (term_id, parent_id)):
            return  # only the imported ontology can define its own IRIs
        added = Term(decision.term, id=term_id, curated=True, status=Status.ADDED)
        if term_id not in self.terms:
            self._labelled[term_id] = None
            self._put_term(replace(added, named=decision.named, qualifier=decision.qualifier))
        label = self.terms[term_id].label
        if parent_id not in self.terms:
            self._labelled[parent_id] = None
            self._put_term(replace(added, label=decision.other, id=parent_id))
            root_id = self._resolve_label(self._learned.root)
            self._put_link((parent_id, root_id), create_anchor_link(label, "", ""))
        pair = term_id, parent_id
        link = self._links.get(pair, Link("", "", 1.0, inferred="a person added it"))
        self._put_link(pair, replace(link, confidence=1.0, curated=True))
        self._rejected_links.discard(pair)
        self.rejected_terms.discard(term_id)
        self._reasons.pop(label, None)

    def _reject_term(self, term_id: str, label: str) -> None:
        if term := self.terms.get(term_id):
            if term_id != self._resolve_label(self._learned.root):
                self.rejected_terms.add(term_id)
                self._reasons[term.label] = "a person rejected it"
        elif owner := self.find_term(label, get_identity_key):
            # A rebuild made the rejected term an alternative label of another term.
            self.terms[owner.id] = replace(owner, alt_labels=_omit_label(owner.alt_labels, label))
        else:
            self._reasons[label] = "a person rejected it"

    def _edit_term(self, term: Term, decision: Decision) -> None:
        text = decision.other
        term = replace(term, proposals=tuple(list_undecided_texts(term, decision)))
        match decision.action:
            case Action.RENAME:
                self._rename_term(term, text, decision.qualifier)
                return
            case Action.DEFINE:
                term = replace(term, definition=text, definition_source=None)
            case Action.ADD_SYNONYM:
                term = replace(term, alt_labels=_join_labels(term.label, (*term.alt_labels, text)))
            case Action.REMOVE_SYNONYM:
                term = replace(term, alt_labels=_omit_label(term.alt_labels, text))
            case Action.SET_NAMED:
                term = replace(term, named=decision.named)
        self._put_term(replace(term, curated=True))

    def _rename_term(self, term: Term, label: str, qualifier: str) -> None:
        alt_labels = _omit_label(term.alt_labels, label)
        self._put_term(
            replace(term, label=label, qualifier=qualifier, alt_labels=alt_labels, curated=True)
        )
        self._labelled[term.id] = None
        self._explain_rename(term.label, label)

    def _explain_rename(self, old: str, new: str) -> None:
        if not self.find_term(old, get_identity_key):
            self._reasons[old] = f"a person renamed it to {new}"

    def _apply_merge(self, term_id: str, target_id: str, decision: Decision) -> None:
        """Apply a merge, or a rename to a label in use, which keeps no trace of the old label."""
        term = self.terms.get(term_id)
        if term is None:
            if term_id != target_id:
                self._deprecate_merged_term(Term(decision.term, id=term_id), target_id)
            return
        kept_labels = (term.preferred_label,) * (decision.action is Action.MERGE) + term.alt_labels
        if decision.term_id == decision.other_id:
            self._rename_term(replace(term, alt_labels=kept_labels), decision.other, "")
            return
        if term_id == target_id:
            if term_id != decision.term_id:
                return
            # A rebuild merged them the other way round; the decision's target keeps its id.
            target_id = decision.other_id
            del self.replacements[target_id]
        label = decision.other
        if target_id in self.rejected_terms:  # its label is reused without its links
            self.rejected_terms.remove(target_id)
            self._pop_links(target_id)
            rejected = self.terms.pop(target_id)
            label, self._aliases[target_id] = rejected.label, rejected.alt_labels
        target = self.terms.get(target_id)
        if target is None:
            if is_absolute(target_id):
                return
            target = replace(term, id=target_id, label=label, qualifier="")
            self._labelled[target_id] = None
        self._merge_terms(term, target, kept_labels)
        self._explain_rename(term.label, target.label)

    def _merge_terms(self, term: Term, target: Term, alt_labels: tuple[str, ...]) -> None:
        del self.terms[term.id]
        self._deprecate_merged_term(term, target.id)
        defined = target if target.definition else term
        merged = replace(
            target,
            confidence=max(term.confidence, target.confidence),
            alt_labels=_join_labels(target.preferred_label, (*target.alt_labels, *alt_labels)),
            definition=defined.definition,
            definition_source=defined.definition_source,
            mappings=tuple(dict.fromkeys((*target.mappings, *term.mappings))),
            proposals=(*target.proposals, *term.proposals),
            curated=True,
        )
        self._put_term(merged)
        for pair, link in self._pop_links(term.id).items():
            self._move_link(pair, link)

    def _deprecate_merged_term(self, term: Term, target_id: str) -> None:
        self.replacements[term.id] = target_id
        self._deprecated.setdefault(term.id, replace(deprecate_term(term, target_id), curated=True))

    def _move_link(self, old: Endpoints, link: Link) -> None:
        """Attach a link to merged terms. A decision on an existing link between them prevails."""
        new = self._resolve(old[0]), self._resolve(old[1])
        existing = self._links.get(new)
        if old in self._rejected_links:
            self._rejected_links.remove(old)
            if existing:
                return
            self._rejected_links.add(new)
        elif link.curated:
            self._rejected_links.discard(new)
        self._put_link(new, _merge_links(existing, link) if existing else link)


def _omit_label(labels: Iterable[str], omitted: str) -> tuple[str, ...]:
    return tuple(label for label in labels if get_identity_key(label) != get_identity_key(omitted))


def _join_labels(label: str, alt_labels: Iterable[str]) -> tuple[str, ...]:
    """Return `alt_labels` without duplicates and without `label`."""
    return _omit_label({get_identity_key(alt): alt for alt in alt_labels}.values(), label)


def _merge_links(first: Link, second: Link) -> Link:
    """Merge two links between the same terms, counting each sentence once."""
    sentences = {item.sentence for item in first.evidence}
    new_evidence = tuple(item for item in second.evidence if item.sentence not in sentences)
    weight = first.weight + second.weight - (len(second.evidence) - len(new_evidence))
    inferred = second.inferred and first.inferred
    return replace(
        first,
        confidence=max(first.confidence, second.confidence),
        weight=max(weight, first.weight),
        evidence=first.evidence + new_evidence,
        inferred=inferred,
        curated=first.curated or second.curated,
        asserted=first.asserted or second.asserted,
        passage=first.passage if inferred else None,
    )
