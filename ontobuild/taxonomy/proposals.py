"""Add the model's proposals to a taxonomy, set them aside, and carry them to a later release."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from ontobuild.model.decisions import Action, Decision
from ontobuild.model.extension import HeldOutAccuracy, Proposals
from ontobuild.model.labels import get_identity_key
from ontobuild.model.taxonomy import Link, Settings, Status, Taxonomy, Term, TextKind, TextProposal
from ontobuild.taxonomy.deprecation import deprecate_term
from ontobuild.taxonomy.normalization import normalize_taxonomy

_SOURCES_OPTION = "extended_from"


def is_extended(settings: Settings) -> bool:
    """Return whether proposals were ever added to the taxonomy that has `settings`."""
    return _SOURCES_OPTION in settings.options


def list_undecided_texts(term: Term, decision: Decision) -> list[TextProposal]:
    """Return the term's proposed texts that a decision on the term neither accepts nor rejects."""
    if decision.action is Action.DEFINE:
        return [each for each in term.proposals if each.kind is not TextKind.DEFINITION]
    key = get_identity_key(decision.other)
    return [each for each in term.proposals if get_identity_key(each.text) != key]


def remove_unreviewed(current: Taxonomy) -> Taxonomy:
    """Return the taxonomy without the proposals that no decision has touched.

    A run that learned from those would confirm its own guesses.
    """
    if not is_extended(current.settings):
        return current
    reviewed = {link.term for link in current.links if link.curated}
    reviewed |= {link.parent for link in current.links}
    proposed = {term.label for term in current.terms if term.status is Status.PROPOSED}
    terms = (
        _remove_texts(term)
        for term in current.terms
        if term.label not in proposed or term.curated or term.label in reviewed
    )
    links = (
        link
        for link in current.links
        if link.asserted or link.curated or link.term in proposed or not current.settings.is_import
    )
    return normalize_taxonomy(replace(current, terms=tuple(terms), links=tuple(links)))


def apply_proposals(learned: Taxonomy, proposals: Proposals, sources: Sequence[str]) -> Taxonomy:
    """Return a result, before decisions, with `proposals` added.

    A concept that was proposed before keeps its identifier and label, and gets the new links.
    Other earlier proposals stay. `sources` names the corpora.
    """
    terms = {term.label: term for term in learned.terms}
    label_by_id = {term.id: term.label for term in learned.terms}
    labels = {label: label_by_id[key] for label, key in proposals.ids.items() if key in label_by_id}
    for label, texts in proposals.texts.items():
        if label in labels:
            terms[labels[label]] = _add_texts(terms[labels[label]], texts)
    owners = _index_names(learned.terms)
    parents = {*labels, *(term.label for term in proposals.terms)}
    placed = {link.term for link in proposals.links if link.parent in parents}
    renewed = set()
    for term in proposals.terms:
        earlier = _find_namesake(owners, term)
        if term.label not in placed or (earlier and earlier.label in renewed):
            continue
        if earlier is None:
            labels[term.label], terms[term.label] = term.label, term
        elif earlier.status is Status.PROPOSED:
            names = dict.fromkeys((*earlier.alt_labels, term.label, *term.alt_labels))
            alt_labels = tuple(
                x for x in names if get_identity_key(x) != get_identity_key(earlier.label)
            )
            labels[term.label] = earlier.label
            terms[earlier.label] = replace(
                term, label=earlier.label, id=earlier.id, alt_labels=alt_labels
            )
            renewed.add(earlier.label)
    links = {(x.term, x.parent): x for x in learned.links if x.term not in renewed}
    for is_new, added in ((True, proposals.links), (False, proposals.confirmed_links)):
        for link in added:
            if link.term in labels and link.parent in labels:
                pair = labels[link.term], labels[link.parent]
                if pair in links:
                    links[pair] = _add_evidence(links[pair], link)
                elif is_new:
                    links[pair] = replace(link, term=pair[0], parent=pair[1])
    options = learned.settings.options
    names = dict.fromkeys((*str(options.get(_SOURCES_OPTION, "")).split("; "), *sources))
    settings = replace(
        learned.settings, options=options | {_SOURCES_OPTION: "; ".join(filter(None, names))}
    )
    return normalize_taxonomy(
        replace(
            learned, terms=tuple(terms.values()), links=tuple(links.values()), settings=settings
        )
    )


def carry_proposals(previous: Taxonomy, release: Taxonomy, base_iri: str) -> Taxonomy:
    """Return a new import with the proposals and evidence of the `previous` one, before decisions.

    A proposed concept that the release has adopted is deprecated in favour of the release's. A
    proposal under a concept that is now obsolete moves to its replacement, or else is dropped.
    """
    owners, released = _index_names(release.terms), {term.id: term for term in release.terms}
    ids = {term.label: term.id for term in previous.terms}
    replacements = {term.id: term.replaced_by for term in release.deprecated}
    ids = {label: replacements.get(key, key) for label, key in ids.items()}
    terms, adopted, texts = [], [], {}
    for term in previous.terms:
        if term.status is not Status.PROPOSED:
            texts[term.label] = tuple(
                each
                for each in term.proposals
                if each.kind is TextKind.DEFINITION or get_identity_key(each.text) not in owners
            )
        elif owner := released.get(base_iri + term.id) or _find_namesake(owners, term):
            ids[term.label] = owner.id
            adopted.append(deprecate_term(term, owner.id))
        else:
            terms.append(term)
    adopted_labels = {term.label for term in adopted}
    proposals = Proposals(
        tuple(terms),
        tuple(x for x in previous.links if not x.asserted and x.term not in adopted_labels),
        {label: each for label, each in texts.items() if each},
        tuple(link for link in previous.links if link.evidence),
        ids,
        0,
        HeldOutAccuracy(),
    )
    local = [term for term in adopted if term.id not in released]
    release = replace(release, deprecated=(*release.deprecated, *local))
    return apply_proposals(release, proposals, [str(previous.settings.options[_SOURCES_OPTION])])


def _index_names(terms: Iterable[Term]) -> dict[str, list[Term]]:
    owners = defaultdict(list)
    for term in terms:
        for name in dict.fromkeys((term.label, term.preferred_label, *term.alt_labels)):
            owners[get_identity_key(name)].append(term)
    return dict(owners)


def _find_namesake(owners: dict[str, list[Term]], term: Term) -> Term | None:
    """Return a concept that has the term's label, or whose label is one of the term's synonyms."""
    for key in map(get_identity_key, (term.label, *term.alt_labels)):
        for owner in owners.get(key, ()):
            if get_identity_key(owner.label) == key:
                return owner
    return next(iter(owners.get(get_identity_key(term.label), ())), None)


def _add_texts(term: Term, texts: Iterable[TextProposal]) -> Term:
    for proposal in texts:
        if proposal.kind is TextKind.DEFINITION:
            if term.definition:
                continue
            term = replace(
                term,
                definition=proposal.text,
                definition_source=proposal.evidence.origin if proposal.evidence else None,
            )
        elif get_identity_key(proposal.text) in map(
            get_identity_key, (term.label, *term.alt_labels)
        ):
            continue
        else:
            term = replace(term, alt_labels=(*term.alt_labels, proposal.text))
        term = replace(term, proposals=(*term.proposals, proposal))
    return term


def _remove_texts(term: Term) -> Term:
    if not term.proposals:
        return term
    texts = {proposal.text for proposal in term.proposals}
    if term.definition in texts:
        term = replace(term, definition="", definition_source=None)
    return replace(
        term, alt_labels=tuple(x for x in term.alt_labels if x not in texts), proposals=()
    )


def _add_evidence(link: Link, other: Link) -> Link:
    sentences = {each.sentence for each in link.evidence}
    added = tuple(each for each in other.evidence if each.sentence not in sentences)
    if not added:
        return link
    evidence = link.evidence + added
    return replace(
        link, weight=link.weight + len(added), evidence=evidence, inferred="", passage=None
    )
