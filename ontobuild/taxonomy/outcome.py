"""Describe the effect of making or undoing a decision."""

from msgspec import Struct

from ontobuild.model.decisions import Action, Decision
from ontobuild.model.errors import InputError, UnknownTermError
from ontobuild.model.taxonomy import Taxonomy
from ontobuild.taxonomy.diff import Changes, diff_taxonomies
from ontobuild.taxonomy.explanation import describe_decision
from ontobuild.taxonomy.traversal import find_path, get_outgoing_links


class Outcome(Struct, frozen=True):
    """A decision that was made or undone, and its changes. `str` formats it as text."""

    decision: Decision
    changes: Changes
    undone: bool = False
    note: str = ""
    """Why the result may differ from the intended one."""

    def __str__(self) -> str:
        text = describe_decision(self.decision)
        lines = [f"Undone: {text}." if self.undone else f"{text[0].upper()}{text[1:]}."]
        if self.changes != Changes(renamed=self.changes.renamed):
            lines.append(self.changes.summary())
        return "\n".join(filter(None, (*lines, self.note)))


def create_decision_outcome(decision: Decision, before: Taxonomy, after: Taxonomy) -> Outcome:
    """Return the outcome of a new decision. Raises if `after` does not reflect it."""
    note = ""
    if decision.action is Action.ACCEPT_LINK:
        if all(link.parent != decision.other for link in get_outgoing_links(after, decision.term)):
            raise UnknownTermError(
                f"A decision removed {decision.other}. Give it a parent first, or undo that."
            )
    elif decision.action is Action.SET_NAMED:
        if decision.named and any(link.parent == decision.term for link in after.links):
            raise InputError(
                f"{decision.term} has children, and an individual cannot. Move them first."
            )
    elif decision.action is Action.REJECT_LINK:
        if path := find_path(after, decision.term, decision.other):
            note = f"It still follows from {' > '.join(path)}. Reject one of those links too."
        elif is_same_hierarchy(before, after):
            note = "There was no such link, and no rebuild will add it."
    return Outcome(decision, diff_taxonomies(before, after), note=note)


def create_undo_outcome(decision: Decision, before: Taxonomy, after: Taxonomy) -> Outcome:
    """Return the outcome of undoing `decision`."""
    note = ""
    is_rejection = decision.action in (Action.REJECT_TERM, Action.REJECT_LINK)
    if is_rejection and is_same_hierarchy(before, after):
        note = "Nothing was restored. If a later build excluded it, build again."
    return Outcome(decision, diff_taxonomies(before, after), undone=True, note=note)


def is_same_hierarchy(first: Taxonomy, second: Taxonomy) -> bool:
    """Return whether two taxonomies have equal terms and links."""
    return (first.terms, first.links) == (second.terms, second.links)
