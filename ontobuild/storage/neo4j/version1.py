"""Open the snapshot of a format 1 graph, in which a term's identity was its label."""

import hashlib
from itertools import chain

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ontobuild.model.decisions import Action, Decision
from ontobuild.model.identifiers import mint_identifier
from ontobuild.model.labels import normalize_label
from ontobuild.model.taxonomy import Link, Taxonomy
from ontobuild.storage.neo4j.graph_model import LabelIndex
from ontobuild.storage.neo4j.snapshot import Edit, Snapshot, decompress_text
from ontobuild.storage.neo4j.user_edits import get_decision_key


class _Header(Struct):
    """The first of the JSON Lines. The others are arrays of links."""

    taxonomy: Taxonomy
    deleted_terms: tuple[str, ...] = ()
    deleted_links: tuple[tuple[str, str], ...] = ()
    project_id: str | None = None


def decode_version_1(text: str, target: Taxonomy | None) -> Snapshot:
    """Decode a snapshot, and give its terms the identifiers that they have in `target`.

    A term that `target` lacks gets the identifier under which version 1 exported it.
    """
    first_line, _, rest = decompress_text(text).partition(b"\n")
    header = msgspec.json.decode(first_line, type=_Header)
    links = tuple(chain(*msgspec.json.Decoder(list[Link]).decode_lines(rest)))
    old = header.taxonomy
    renames = _list_renames(old, target) if target else []
    target_ids = {term.label: term.id for term in target.terms} if target else {}
    index = LabelIndex(target_ids)

    def find_identifier(label: str) -> str:
        for old_label, new_label in renames:
            label = new_label if label == old_label else label
        return index.find_value(label) or mint_identifier(label)

    # A term renamed to the label of a rejected one must not share its identifier with it.
    identifiers: dict[str, str] = {}
    taken: set[str] = set()
    renamed = {label for label, _ in renames}
    for term in sorted(old.terms, key=lambda term: term.label not in renamed):
        identifier = find_identifier(term.label)
        if identifier in taken:
            identifier = mint_identifier(term.label, taken | set(target_ids.values()))
        identifiers[term.label] = identifier
        taken.add(identifier)

    # The graph shows the deletions of pushed terms and links. These are of those not pushed since.
    pushed_links = {(link.term, link.parent) for link in links}
    deletions = [
        Decision(Action.REJECT_TERM, label, term_id=find_identifier(label))
        for label in header.deleted_terms
        if label not in identifiers
    ] + [
        Decision(
            Action.REJECT_LINK,
            term,
            parent,
            term_id=find_identifier(term),
            other_id=find_identifier(parent),
        )
        for term, parent in header.deleted_links
        if (term, parent) not in pushed_links
    ]
    terms = tuple(replace(term, id=identifiers[term.label]) for term in old.terms)
    revision = hashlib.sha256(text.encode()).hexdigest()[:24]
    return Snapshot(
        replace(old, terms=terms, links=links),
        revision,
        header.project_id,
        tuple(Edit(revision, decision) for decision in deletions),
        {label: f"term:{normalize_label(label)}" for label in identifiers},
    )


def _list_renames(old: Taxonomy, new: Taxonomy) -> list[tuple[str, str]]:
    """Return the label changes that lead from `old` to `new`: undone renames, then new ones."""
    common = set(map(get_decision_key, old.decisions)) & set(map(get_decision_key, new.decisions))
    undone, added = (
        [
            (decision.term, decision.other)
            for decision in taxonomy.decisions
            if decision.action is Action.RENAME and get_decision_key(decision) not in common
        ]
        for taxonomy in (old, new)
    )
    return [(new_label, old_label) for old_label, new_label in reversed(undone)] + added
