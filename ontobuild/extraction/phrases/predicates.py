"""Parse the categories in a definition's predicate: "a painter, sculptor and poet"."""

from msgspec import Struct

from ontobuild.extraction.lexicon import get_lexicon
from ontobuild.extraction.phrases.capitalization import build_common_label
from ontobuild.extraction.phrases.labelling import get_last_word, has_noun_modifier
from ontobuild.extraction.phrases.parents import parse_parent_after
from ontobuild.extraction.sentences import Sentence
from ontobuild.extraction.tagset import Tag, compile_rule
from ontobuild.extraction.word_classes import (
    AGENT_NOUN,
    EMPTY_NOUNS,
    NAMING_NOUNS,
    QUANTITIES,
    RELATIONAL_NOUNS,
    TRANSPARENT_NOUNS,
)
from ontobuild.model.mentions import Phrase

INSTANCE_CLASSIFIERS = NAMING_NOUNS | {"", "member", "group", "example", "branch", "brand"}
"""The classifiers whose subject may be an individual. Any other makes it a class."""

_CLASSIFYING_ENDINGS = ("al", "ic", "ive", "une", "ory", "lar")
_SET_NOUNS = frozenset({"pair", "series", "set", "collection", "range", "number", "array"})
_GERUND_CLAUSE = compile_rule(r"(?<![<ARTICLE>] )<GERUND> [<TO|DETERMINER>]")
_SEPARATOR = compile_rule(
    r"[ _]*+(?:,? ?(?P<conjunction><AND_OR>)|,) "
    r"(?=[<INDEFINITE|SINGULAR|ADJECTIVAL|NAME_ADJECTIVE|NOUN_OR_PAST|GERUND>])"
)
_NEW_CLAUSE = compile_rule(r" (?:[<FINITE_VERB|DETERMINER>]|<PARTICIPLE> [<ARTICLE|DEICTIC>])")


class Predicate(Struct, frozen=True, gc=False):
    """The categories of a predicate, and the classifier before the first."""

    parents: list[Phrase]
    classifier: str = ""


def parse_predicate(
    sentence: Sentence, tags: str, start: int, is_plural: bool = False
) -> Predicate:
    """Parse the predicate that begins at index `start`. It may have no parents.

    `is_plural` is the subject's number: kidneys are "a pair of organs", but a herd is no animal.
    """
    parsed = parse_parent_after(sentence, tags, start)
    if parsed is None or _GERUND_CLAUSE.match(tags, parsed.phrase.start):
        return Predicate([])
    if parsed.classifier in QUANTITIES and not (is_plural and parsed.classifier in _SET_NOUNS):
        return Predicate([])
    first, end, classifier = parsed.phrase, parsed.end, parsed.classifier
    if first.named and not classifier and tags.endswith(f"{Tag.INDEFINITE} ", 0, start):
        label = build_common_label(first.label, plural=False)  # "a Roman Emperor"
        first = Phrase(label, first.start, first.end) if label else first
    parents = [first]
    is_closed = False
    while not is_closed and (separator := _SEPARATOR.match(tags, end)):
        parsed = parse_parent_after(sentence, tags, separator.end())
        if (
            not parsed
            or parsed.phrase.plural != first.plural
            or _NEW_CLAUSE.match(tags, parsed.end)
        ):
            break
        is_closed, end = bool(separator["conjunction"]), parsed.end
        parents.append(parsed.phrase)
    if len(parents) > 1:
        parents = _remove_modifiers(tags, parents) if is_closed or len(parents) > 2 else [first]
    return Predicate([parent for parent in parents if _is_category(parent, classifier)], classifier)


def _remove_modifiers(tags: str, parents: list[Phrase]) -> list[Phrase]:
    """A "film and television actor" is no film, but an "author and film critic" is an author."""
    for index in range(len(parents) - 1, 0, -1):
        compound = parents[index]
        space = tags.rfind(" ", compound.start, compound.end)
        is_compound = space > 0 and tags[space - 1] in Tag.SINGULAR + Tag.NOUN_OR_PAST
        if is_compound and Tag.INDEFINITE not in tags[parents[0].end : space]:
            is_agent = AGENT_NOUN.search(compound.label)
            return [
                parent
                for parent in parents[:index]
                if AGENT_NOUN.search(parent.label)
                or not (is_agent or get_lexicon().is_mass(get_last_word(parent)))
            ] + parents[index:]
    return parents


def _is_category(parent: Phrase, classifier: str) -> bool:
    if parent.named:
        return classifier not in INSTANCE_CLASSIFIERS and " " not in parent.label
    if get_last_word(parent) not in RELATIONAL_NOUNS:
        is_comparative = get_last_word(parent) in get_lexicon().graded  # "is a little harder"
        return not (is_comparative or parent.label in TRANSPARENT_NOUNS)
    # A compound such as "growth factor", "data type" or "immune response" is a category.
    *modifiers, head = parent.label.split()
    is_classified = bool(modifiers) and modifiers[-1].endswith(_CLASSIFYING_ENDINGS)
    if head in NAMING_NOUNS:
        return False
    return has_noun_modifier(parent) or (is_classified and head not in EMPTY_NOUNS)
