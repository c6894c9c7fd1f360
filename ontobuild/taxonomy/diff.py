"""Compare two taxonomies."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from ontobuild.model.labels import get_identity_key
from ontobuild.model.taxonomy import Taxonomy


class Move(Struct, frozen=True):
    """A term that left some direct parents and joined others."""

    term: str
    left: tuple[str, ...]
    joined: tuple[str, ...]


class Changes(Struct, frozen=True):
    """Terms and direct links, as (term, parent), in label order. False when nothing changed.

    The links of a move are among the links gained and lost too.
    """

    terms_gained: tuple[str, ...] = ()
    terms_lost: tuple[str, ...] = ()
    moved: tuple[Move, ...] = ()
    links_gained: tuple[tuple[str, str], ...] = ()
    links_lost: tuple[tuple[str, str], ...] = ()
    renamed: tuple[tuple[str, str], ...] = ()
    """The old and the new label of each concept whose label changed."""

    def __bool__(self) -> bool:
        return self != Changes()

    def summary(self, examples: int | None = 5) -> str:
        """Format the counts, each with at most `examples` items, or with all if it is None."""
        if not self:
            return "No term or link changed."
        moves = [f"{m.term}: {', '.join(m.left)} -> {', '.join(m.joined)}" for m in self.moved]
        sections = {
            "Terms gained": self.terms_gained,
            "Terms lost": self.terms_lost,
            "Terms renamed": [" -> ".join(labels) for labels in self.renamed],
            "Terms moved": moves,
            "Links gained": [" > ".join(link) for link in self.links_gained],
            "Links lost": [" > ".join(link) for link in self.links_lost],
        }
        return "\n".join(
            line
            for title, items in sections.items()
            for line in _format_section(title, items, examples)
        )


def _format_section(title: str, items: Sequence[str], examples: int | None) -> Iterator[str]:
    if not items:
        return
    heading = f"{title}: {len(items):,}"
    if examples is None:
        yield heading
        yield from (f"  {item}" for item in items)
    else:
        yield f"{heading} ({'; '.join(items[:examples])}{'; ...' * (len(items) > examples)})"


def diff_taxonomies(old: Taxonomy, new: Taxonomy) -> Changes:
    """Return the changes from `old` to `new`.

    Terms match by identifier. The others, as in two projects built apart, match by label.
    """
    labels_by_id = {term.id: term.label for term in new.terms if term.id}
    new_labels = {t.label: labels_by_id[t.id] for t in old.terms if t.id in labels_by_id}
    renamed = tuple(pair for pair in new_labels.items() if pair[0] != pair[1])
    matched = set(new_labels.values())
    unmatched = {get_identity_key(t.label): t.label for t in new.terms if t.label not in matched}
    for term in old.terms:
        if term.label not in new_labels and get_identity_key(term.label) in unmatched:
            new_labels[term.label] = unmatched.pop(get_identity_key(term.label))
    matched = set(new_labels.values())
    old_links, new_links = (
        [(link.term, link.parent) for link in taxonomy.direct_links] for taxonomy in (old, new)
    )
    translated = [(new_labels.get(term), new_labels.get(parent)) for term, parent in old_links]
    kept = set(translated).intersection(new_links)
    gained = tuple(link for link in new_links if link not in kept)
    lost = tuple(link for link, key in zip(old_links, translated, strict=True) if key not in kept)
    left = _group_parents((new_labels[t], parent) for t, parent in lost if t in new_labels)
    return Changes(
        tuple(term.label for term in new.terms if term.label not in matched),
        tuple(term.label for term in old.terms if term.label not in new_labels),
        tuple(
            Move(term, tuple(left[term]), tuple(parents))
            for term, parents in _group_parents(gained).items()
            if term in left
        ),
        gained,
        lost,
        renamed,
    )


def _group_parents(links: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    parents = defaultdict(list)
    for term, parent in links:
        parents[term].append(parent)
    return parents
