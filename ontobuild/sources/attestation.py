"""Look up user-supplied labels in a source.

Spelling alone cannot tell the plural "lions" from the singulars "AIDS" and "Athens", so the text
decides. A key is *attested* if it is a term or a parent in some is-a statement.
"""

from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from ontobuild.extraction.inflection import singularize_label
from ontobuild.extraction.lexicon import get_lexicon
from ontobuild.ingest.typography import normalize_typography
from ontobuild.model.errors import InputError, LimitError
from ontobuild.model.labels import (
    MAX_LABEL_LENGTH,
    get_head_noun,
    list_generalizations,
    normalize_label,
)
from ontobuild.model.mentions import Mention
from ontobuild.model.taxonomy import Link
from ontobuild.sources.protocol import MIN_SAMPLE_SIZE, Query, Source

MAX_LISTED_TERMS = 100_000


class ResolvedLabel(Struct, frozen=True):
    """A user's label after resolution against the text."""

    label: str
    """The form to look up: the singular, or the label as typed."""
    display_label: str
    """The form to print. It stays as typed unless the dictionary has the singular."""

    @property
    def key(self) -> str:
        """The normalized form of `label`."""
        return normalize_label(self.label)


def validate_label(label: object, role: str = "term") -> str:
    """Return `label` with normalized typography and whitespace.

    Args:
        label: The user's input.
        role: What to call it in an error message, such as "root".

    Raises:
        InputError: It is not a string, or has no letter or digit.
        LimitError: It is longer than `MAX_LABEL_LENGTH`.
    """
    if not isinstance(label, str):
        raise InputError(
            f"The {role} {label!r:.60} is not a string (its type is {type(label).__name__}). "
            "Remove it or convert it."
        )
    cleaned = " ".join(normalize_typography(label).split())
    if not any(character.isalnum() for character in cleaned):
        raise InputError(f"The {role} {label!r:.60} holds no word. Give a noun, such as lion.")
    if len(cleaned) > MAX_LABEL_LENGTH:
        raise LimitError(
            f"The {role} that starts {cleaned[:40]!r} is longer than {MAX_LABEL_LENGTH} "
            "characters. Give a noun or a short phrase."
        )
    return cleaned


def validate_labels(labels: str | Iterable[str], role: str = "term") -> list[str]:
    """Return the distinct labels, each validated and with only its whitespace normalized.

    Raises:
        InputError: A label is invalid.
        LimitError: There are more than `MAX_LISTED_TERMS`.
    """
    distinct: dict[str, None] = {}
    for label in (
        [labels] if isinstance(labels, str) or not isinstance(labels, Iterable) else labels
    ):
        validate_label(label, role)
        distinct[" ".join(label.split())] = None
    if len(distinct) > MAX_LISTED_TERMS:
        raise LimitError(
            f"The list has {len(distinct):,} terms, and the limit is {MAX_LISTED_TERMS:,}. "
            "Split it."
        )
    return list(distinct)


def validate_pair(pair: object) -> tuple[str, str]:
    """Return `pair` as a (term, parent) tuple, unchanged, or raise InputError."""
    items = tuple(pair) if isinstance(pair, Iterable) and not isinstance(pair, str) else ()
    if len(items) != 2:
        raise InputError(f"Each item of `pairs` must be a term and a parent, not {pair!r:.60}.")
    validate_label(items[0])
    validate_label(items[1], "parent")
    return items[0], items[1]


def resolve_labels(source: Source, labels: Iterable[str]) -> dict[str, ResolvedLabel]:
    """Decide for each label whether it is a plural or is to be kept as typed.

    The first rule that applies decides:

    1. An acronym that the text writes in exactly this case is kept.
    2. The better attested form wins. If neither is attested, shorter phrases with the same
       head are compared: "sea snakes" follows "snakes".
    3. Any other acronym is kept. Otherwise the singular wins if another of `labels` has it as
       its head noun or, since a search service shows only a sample, if the dictionary has it.
    4. The label is kept.

    A search service gets one request per label that the dictionary cannot decide, up to a tenth
    of its budget.
    """
    typed = {label: validate_label(label) for label in labels}
    singulars = {form: _singularize(form) for form in typed.values()}
    ambiguous = {form: singular for form, singular in singulars.items() if form != singular}
    input_heads = {_get_head(form) for form in singulars.keys() - ambiguous.keys()}
    regular_plurals = {
        form for form, singular in ambiguous.items() if _get_head(singular) in get_lexicon().plurals
    }
    undecided = [form for form in ambiguous if _find_acronym(form) or form not in regular_plurals]
    if source.requests_left is not None and undecided:
        queries = [Query(terms=(normalize_label(form),)) for form in undecided]
        request_budget = min(len(queries), source.requests_left // 10)
        source.mentions(queries, request_budget=request_budget, limit=MIN_SAMPLE_SIZE)
    forms = (*ambiguous, *ambiguous.values())
    counts = count_attestations(source, (key for form in forms for key in _list_keys(form)))

    def resolve_form(form: str) -> ResolvedLabel:
        singular, acronym = singulars[form], _find_acronym(form)
        if form not in ambiguous or (acronym and _has_exact_label(source, acronym)):
            return ResolvedLabel(form, form)
        in_dictionary = form in regular_plurals
        is_plural = _compare_counts(form, singular, counts)
        if is_plural is None:
            is_plural = not acronym and (
                _get_head(singular) in input_heads
                or (in_dictionary and source.requests_left is not None)
            )
        if not is_plural:
            return ResolvedLabel(form, form)
        if in_dictionary and singular.isupper():
            singular = singular.lower()  # Otherwise "ANIMAL" would be taken for an acronym.
        return ResolvedLabel(singular, singular if in_dictionary else form)

    resolved = {form: resolve_form(form) for form in singulars}
    return {label: resolved[form] for label, form in typed.items()}


def resolve_term_list(
    source: Source, terms: Sequence[str], root: str
) -> tuple[str, dict[str, str]]:
    """Return the root's label, and the key of each of `terms` and of that label.

    If `terms` includes the root, its spelling there is used.
    """
    resolved = resolve_labels(source, [*terms, root])
    keys = {term: resolved[term].key for term in terms}
    root_key = resolved[root].key
    root = next((term for term in terms if keys[term] == root_key), resolved[root].display_label)
    return root, keys | {root: root_key}


def count_attestations(source: Source, keys: Iterable[str]) -> Counter[str]:
    """Count each key's statements as a term or a parent, without sending a request.

    For a search service, the counts cover the responses fetched so far.
    """
    queries = {key: _build_queries(key) for key in dict.fromkeys(keys)}
    if source.requests_left is None:
        return Counter({key: sum(source.count(q) or 0 for q in queries[key]) for key in queries})
    counts: Counter[str] = Counter()
    for mention in _read_sample(source, [query for pair in queries.values() for query in pair]):
        counts.update(normalize_label(term.label) for term in mention.terms)
        for parent in filter(None, (mention.parent, mention.rival)):
            counts.update(_list_keys(parent.label))
    return counts


def zero_unattested_links(
    source: Source, links: Sequence[Link], labels: Iterable[ResolvedLabel]
) -> list[Link]:
    """Set the confidence to 0, with the reason, where the term or the parent is unattested."""
    display_labels = {resolved.key: resolved.display_label for resolved in labels}
    counts = count_attestations(source, display_labels)
    scope = "the corpus" if source.requests_left is None else "the text retrieved"

    def zero_link(link: Link) -> Link:
        unattested = [
            f'"{display_labels[key]}"'
            for key in dict.fromkeys(map(normalize_label, (link.term, link.parent)))
            if not counts[key]
        ]
        if link.evidence or not unattested:
            return link
        reason = (
            f"no evidence: no is-a statement found in {scope} has {' or '.join(unattested)} "
            "as a term or a parent"
        )
        return replace(link, confidence=0.0, inferred=reason)

    return [zero_link(link) for link in links]


def _singularize(form: str) -> str:
    """Return the singular in the case of `form`: "NSAID" for "NSAIDs"."""
    singular = singularize_label(form)
    return form[: len(singular)] if form.lower().startswith(singular.lower()) else singular


def _compare_counts(form: str, singular: str, counts: Counter[str]) -> bool | None:
    """Return whether `singular` is at least as well attested; None if neither form is."""
    for key, singular_key in zip(_list_keys(form), _list_keys(singular), strict=False):
        if counts[key] or counts[singular_key]:
            return counts[singular_key] >= counts[key]
    return None


def _find_acronym(form: str) -> str | None:
    """Return the head noun if it ends in an upper-case "S", as AIDS and macOS do."""
    heads = (word for word in form.split() if word.casefold().endswith(_get_head(form)))
    return next((word for word in heads if word.endswith("S")), None)


def _has_exact_label(source: Source, form: str) -> bool:
    mentions = _read_sample(source, _build_queries(normalize_label(form)))
    return any(phrase.label == form for each in mentions for phrase in (each.parent, *each.terms))


def _read_sample(source: Source, queries: Sequence[Query]) -> list[Mention]:
    if not queries:
        return []
    return source.mentions(queries, request_budget=0, limit=MIN_SAMPLE_SIZE * len(queries))


def _build_queries(key: str) -> tuple[Query, Query]:
    return Query(terms=(key,)), Query(parent=key)


def _list_keys(label: str) -> list[str]:
    return list_generalizations(normalize_label(label))


def _get_head(label: str) -> str:
    return get_head_noun(normalize_label(label))
