"""Parse the category that a phrase denotes, looking through "a kind of" and "a number of"."""

import re

from msgspec import Struct

from ontobuild.extraction.phrases.labelling import (
    build_phrase,
    get_last_word,
    has_noun_modifier,
    is_unit,
)
from ontobuild.extraction.phrases.noun_phrases import (
    DETERMINERS,
    NOUN_PHRASE,
    parse_noun_phrase_before,
    resolve_final_gerund,
)
from ontobuild.extraction.sentences import Sentence
from ontobuild.extraction.tagset import Tag, compile_rule
from ontobuild.extraction.word_classes import NAMING_NOUNS, TRANSPARENT_NOUNS
from ontobuild.model.mentions import Phrase

CLAUSE_INTRODUCTION = r"[<PREPOSITION|ADVERB|TO|CONJUNCTION|GERUND>][^,;]*+, "
"""An adverbial before the subject, such as "In botany, "."""

_INDIRECT_HEADS = TRANSPARENT_NOUNS | NAMING_NOUNS
_TRAILING_CLASSIFIERS = frozenset({"species", "subspecies", "breed", "variety", "genus", "family"})
_ATTRIBUTE = "ADJECTIVAL|NONFINITE|NAME_ADJECTIVE|NUMBER"
_PARENT = compile_rule(
    # "at least two"
    rf" *+(?:<PREPOSITION|ADVERB> (?:<PREPOSITION> )?(?=[<NUMBER|QUANTIFIER>]))?{DETERMINERS}"
    # Skipped: "small, shy and", "rare, but severe,", "American (born Irish)" or "second most".
    rf"(?:(?:<{_ATTRIBUTE}|ADVERB|CAPITALIZED|QUANTIFIER> )*<{_ATTRIBUTE}>"
    rf"(?:(?:,? <AND_OR|TO|CONJUNCTION>|,) (?=[<{_ATTRIBUTE}|ADVERB|QUANTIFIER>])"
    r"|, (?=<SINGULAR> <OF>))"
    r"|(?><ADJECTIVAL|PARTICIPLE|PROPER> )++_++ (?=[<SINGULAR|ADJECTIVAL>])"
    r"|<ADJECTIVE> (?=<QUANTIFIER> [<ADJECTIVAL|ADVERB>]))*"
    r"(?><ADVERB|QUANTIFIER> )*+"
    rf'"?(?P<phrase>{NOUN_PHRASE})'
)
_ACRONYM = re.compile(r" [A-Z]{2,}+s?\b(?![-'’.]\w| [A-Z])")
_NUMBER_AFTER_NOUN = compile_rule(r"(?<=[<SINGULAR>]) <NUMBER> (?P<next>[^ ]++)")
_AND = compile_rule(r" <AND_OR> (?=[<PLURAL>])")
_OF = compile_rule(r'[ _"]++<OF>(?= )')
_NAMING_LINK = re.compile(
    r" (?:(?:that|which) (?:is )?)?(?:(?:\w+ly|often|sometimes) )?"
    r"(?:(?:used )?(?:to )?(?:describ(?:es?|ing)|refer(?:s|ring)? to|denot(?:es?|ing))"
    r"|(?:given|applied|used) (?:to|for)|for|of(?! the ))(?= )"
)
# Matched against reversed tags: the relative or participle clause after a plural noun.
_REVERSED_POSTMODIFIER = compile_rule(
    r"(?:[^,;.(<CONJUNCTION|SUBORDINATOR> ]*+ ){0,10}?"
    r"(?:<SUBORDINATOR>|<PREPOSITION|TO|ADVERB> <NONFINITE|ADJECTIVE>(?: <ADVERB>)?)"
    r" (?=[<PLURAL_NOUN|PLURAL_OR_VERB>])"
)
_CLAUSE_START = compile_rule(rf"(?:.*; |(?:{CLAUSE_INTRODUCTION})?)")
_POSTMODIFIER = compile_rule(
    r"[ _]*+(?:(?:<ADVERB> )?[<ADPOSITION|SUBORDINATOR|NONFINITE|ADJECTIVE|PRONOUN>][^;,]*+)?"
    r"(?:, [^;]*,)?[ <AUXILIARY|ADVERB>]*+"
)
_ADVERBIAL_CLAUSE = re.compile(r" (?:whether|if|because|although|while|whereas) ")
_PREMODIFIER_TAGS = Tag.DETERMINER + Tag.NUMBER + Tag.ADVERB + Tag.ADJECTIVE + ' "'


class ParsedParent(Struct, frozen=True, gc=False):
    """The result of parsing a category rightwards."""

    phrase: Phrase
    end: int
    """The end of the parsed text, which includes a trailing classifier as in "bird species"."""
    classifier: str
    """The last noun that was looked through, such as "kind", or the empty string."""


def parse_parent_after(sentence: Sentence, tags: str, start: int) -> ParsedParent | None:
    """Parse the category that begins at index `start`."""
    text, classifier = sentence.text, ""
    while match := _PARENT.match(tags, start):
        start, end = match.span("phrase")
        start, end = _adjust_span(text, tags, start, end)
        parent = build_phrase(sentence, tags, start, end, True)
        if parent is None:
            break
        head = get_last_word(parent)
        if head not in _INDIRECT_HEADS:
            return ParsedParent(parent, end, classifier)
        if (bare := _remove_trailing_classifier(sentence, tags, parent)) is not parent:
            return ParsedParent(bare, end, head)
        link = _NAMING_LINK.match(text, end) if head in NAMING_NOUNS else _OF.match(tags, end)
        # In "the tissue types of the body", the compound is the category.
        is_compound = has_noun_modifier(parent)
        if link is None or (is_compound and text.startswith(" of the ", end)):
            return ParsedParent(parent, end, classifier)
        classifier, start = head, link.end()
    return None


def parse_parent_before(sentence: Sentence, tags: str, end: int) -> Phrase | None:
    """Parse the category that ends at index `end`."""
    parent = parse_noun_phrase_before(sentence, tags, end, as_parent=True)
    return _remove_trailing_classifier(sentence, tags, parent) if parent else None


def parse_candidate_parents(
    sentence: Sentence, tags: str, end: int
) -> tuple[Phrase | None, Phrase | None]:
    """Parse the category that ends at index `end`, and the outer one that it modifies.

    These are "cattle" and "diseases" in "diseases of cattle" and "diseases that kill cattle".
    """
    inner = parse_parent_before(sentence, tags, end)
    outer = None
    if inner:
        link_end = len(tags[: inner.start].rstrip(_PREMODIFIER_TAGS))
        link_tag = tags[link_end - 1 : link_end]
        is_infinitive = link_tag == Tag.TO and Tag.THE not in tags[link_end : inner.start]
        if link_tag and link_tag in Tag.ADPOSITION and not is_infinitive:
            outer = parse_parent_before(sentence, tags, tags.rfind(" ", 0, link_end) + 1)
            if outer and link_tag == Tag.OF and get_last_word(outer) in TRANSPARENT_NOUNS:
                return Phrase(inner.label, inner.start, inner.end, inner.named, True), None
    if not (outer and outer.plural) and (clause := _REVERSED_POSTMODIFIER.match(tags[:end][::-1])):
        outer = parse_parent_before(sentence, tags, end - clause.end())
    return inner, outer if outer and not outer.named else None


def find_clause_start(tags: str, end: int) -> int:
    """Return the index of the subject of the clause that continues to index `end`."""
    match = _CLAUSE_START.match(tags, 0, end)
    assert match is not None
    return match.end()


def parse_clause_head(sentence: Sentence, tags: str, verb_start: int) -> ParsedParent | None:
    """Parse the category that heads a subject: "birds" in "birds found in the marsh include"."""
    parent = parse_parent_after(sentence, tags[:verb_start], find_clause_start(tags, verb_start))
    # "Signs and symptoms" are near-synonyms, so the last conjunct stands for both.
    if (
        parent
        and parent.phrase.plural
        and (conjunction := _AND.match(tags, parent.end, verb_start))
    ):
        parent = parse_parent_after(sentence, tags[:verb_start], conjunction.end())
        parent = parent if parent and parent.phrase.plural else None
    if parent is None or (parent.phrase.named and not parent.classifier):
        return None
    if _ADVERBIAL_CLAUSE.search(sentence.text, parent.end, verb_start):
        return None
    return parent if _POSTMODIFIER.fullmatch(tags, parent.end, verb_start) else None


def _adjust_span(text: str, tags: str, start: int, end: int) -> tuple[int, int]:
    """Correct the span of a parent where its words, and not only their tags, decide."""
    second_word_start = tags.find(" ", start, end) + 1
    if second_word_start:
        # "the most abundant element"
        is_graded = (
            text.endswith(("most ", "more ", "less ", "least "), 0, start)
            and tags[second_word_start] != "_"
        )
        if is_graded and tags[start] in Tag.ADJECTIVE + Tag.PARTICIPLE:
            start = second_word_start
        if tags[end - 1] == Tag.GERUND:
            end = resolve_final_gerund(text, tags, start, end)
        # "a town 15 km south", but "a category 5 hurricane"
        number = _NUMBER_AFTER_NOUN.search(tags, start, end)
        if number and (
            number["next"][0] in Tag.PLURAL or is_unit(text[slice(*number.span("next"))])
        ):
            return start, number.start()
    # "messenger RNA", but "the family PAX"
    if tags.startswith(Tag.CAPITALIZED, end + 1) and tags[end - 1] in Tag.COMMON_NOUN:
        acronym = _ACRONYM.match(text, end, len(tags))
        if acronym and text[start:end].rpartition(" ")[2] not in _INDIRECT_HEADS:
            return start, acronym.end()
    return start, end


def _remove_trailing_classifier(sentence: Sentence, tags: str, parent: Phrase) -> Phrase:
    """Reduce "bird species" to "bird". "Endangered species" is returned unchanged."""
    modifiers, _, head = parent.label.rpartition(" ")
    if modifiers and head in _TRAILING_CLASSIFIERS:
        end = tags.rfind(" ", parent.start, parent.end)
        is_noun = end > 0 and tags[end - 1] in Tag.SINGULAR + Tag.NOUN_OR_PAST
        if is_noun and (bare := build_phrase(sentence, tags, parent.start, end, True)):
            return Phrase(bare.label, bare.start, end, False, parent.plural)
    return parent
