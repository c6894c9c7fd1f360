"""Parsers for a category with a complete list: "three types of X:", "X is divided into"."""

import re

from msgspec.structs import replace

from ontobuild.extraction.patterns.definitions import build_definitions
from ontobuild.extraction.patterns.statement import Statement
from ontobuild.extraction.phrases.coordination import parse_members_after
from ontobuild.extraction.phrases.labelling import get_last_word
from ontobuild.extraction.phrases.parents import (
    parse_clause_head,
    parse_parent_after,
    parse_parent_before,
)
from ontobuild.extraction.phrases.subjects import parse_subject
from ontobuild.extraction.sentences import Sentence
from ontobuild.extraction.tagset import Tag, compile_rule
from ontobuild.extraction.word_classes import SMALL_NUMBERS, SUBTYPE_NOUNS, SUBTYPE_PLURALS
from ontobuild.model.mentions import Phrase

SUBTYPE_ALTERNATIVES = "|".join(sorted(SUBTYPE_PLURALS))
"""The alternatives "kinds|types|...", for a regular expression or a cue's slot."""

_LIST_LABELS = SUBTYPE_NOUNS | {"synonym"}
"""Nouns before a list that relate its items to another term, and are not their category."""
_MAX_LEAD_IN_LENGTH = 100
_COUNT = rf"(?:{'|'.join(SMALL_NUMBERS)}|\d\d?)"
_SUBTYPES_OF = re.compile(
    rf"(?i:\b(?P<count>{_COUNT}|several|following) (?:[\w-]+ ){{0,2}})?"
    rf"\b(?i:{SUBTYPE_ALTERNATIVES}) of "
)
_SUBTYPES_OF_HINT = re.compile(r"s of (?<=(?:ype|ind|ort|orm|sse|oup|rie|tie|lie)s of )")
_SUBTYPES = re.compile(
    rf"(?:[\w-]+ ){{0,6}}?(?:{SUBTYPE_ALTERNATIVES})(?: of [^:,]{{1,40}})?"
    r"(?:(?:,? (?:based|depending|according|by|that|with)\b[^:;]{0,80})?: |(?:, | ?[—–] ?| - )"
    r"(?:(?:namely|called|including|such as),? )?| (?:called|known as|such as|including) )"
)
_SUBTYPES_OF_SUBJECT = re.compile(
    rf" (?:comes? in|(?:exists?|occurs?) in|ha(?:s|ve)|(?:is|are) of) {_COUNT} "
    rf"(?:[\w-]+ ){{0,2}}(?:{SUBTYPE_ALTERNATIVES})$"
)
_DIVISION = re.compile(r"(?:ed|fall) into ")
_SHORT_LIST = re.compile(r"(?:\(\w{1,3}\) )?[^().;\d]{2,40}?(?:[,;]| and | or )")
_LIST_IS_COMPLETE = compile_rule(
    r'[ _"]*+(?:,? ?(?:<AND_OR> )?(?:<QUANTIFIER> )?<PRONOUN|QUANTIFIER>\.?)?(?:[).;]|$)'
)
_OTHER_LEAD_IN = compile_rule(r"[<QUANTIFIER|NUMBER>;]|<GERUND> ?(?:<PLURAL>)?$")
_AUXILIARIES_BEFORE = compile_rule(r"(?: <AUXILIARY|ADVERB>)++ $")
_HEDGING_VERB = re.compile(r" (?:may|might|could|would|should|was|were)\b")


may_be_bracketed_list = re.compile(rf"(?<=s )\({_SHORT_LIST.pattern}").match
"""Matches at an opening bracket that may follow a plural and contain a list."""


def may_introduce_list(text: str, offset: int) -> bool:
    """Return whether the colon at `offset` may follow a category and precede its members."""
    if text[offset - 1] == "s" and _SHORT_LIST.match(text, offset + 2):
        return True
    start = max(0, offset - _MAX_LEAD_IN_LENGTH)
    return bool(_SUBTYPES_OF_HINT.search(text, start, offset))


def parse_bracketed_list(sentence: Sentence, tags: str, start: int, end: int) -> list[Statement]:
    """PARENTS (LIST). Names without a conjunction are a supplier, an address or a citation."""
    statements = _parse_list_after_plural(sentence, tags, start, end)
    return [
        statement
        for statement in statements
        if not any(term.named for term in statement.terms)
        or Tag.AND_OR in tags[statement.terms[-2].end : statement.terms[-1].end]
        or _find_count(sentence, tags, statement.parent) == len(statement.terms)
    ]


def parse_colon_list(sentence: Sentence, tags: str, start: int, end: int) -> list[Statement]:
    """PARENTS: LIST, three types of PARENT: LIST, and PARENT comes in two types: LIST."""
    text = sentence.text
    if verb := _SUBTYPES_OF_SUBJECT.search(text, max(0, start - _MAX_LEAD_IN_LENGTH), start):
        subject = parse_clause_head(sentence, tags, verb.start())
        return _list_subtypes(sentence, tags, subject.phrase, end) if subject else []
    lead_in_start = max(0, start - _MAX_LEAD_IN_LENGTH)
    lead_in = _SUBTYPES_OF.search(text, lead_in_start, start) if "s of " in text else None
    parent = lead_in and parse_parent_after(sentence, tags[:start], lead_in.end())
    if lead_in and parent:
        # Words may separate the parent from the colon, unless they announce another list.
        gap = tags[parent.end : start].strip(" _")
        if not gap or (lead_in["count"] and not _OTHER_LEAD_IN.search(gap)):
            is_division = _DIVISION.search(text, max(0, lead_in.start() - 20), lead_in.end())
            return [] if is_division else _list_subtypes(sentence, tags, parent.phrase, end)
    return _parse_list_after_plural(sentence, tags, start, end)


def parse_counted_types(sentence: Sentence, tags: str, start: int, end: int) -> list[Statement]:
    """two types of PARENT, LIST, where the list has the announced length."""
    lead_in = _SUBTYPES_OF.search(sentence.text, max(0, start - 40), end)
    count = lead_in and SMALL_NUMBERS.get((lead_in["count"] or "").lower())
    parent = parse_parent_after(sentence, tags, end) if count else None
    if parent is None or not tags.startswith((", ", " ;", ";"), parent.end):
        return []
    if sentence.text.startswith((":", ";", " :"), parent.end):
        return []
    list_start = len(tags) - len(tags[parent.end :].lstrip(" ,;"))
    statements = _list_subtypes(sentence, tags, parent.phrase, list_start)
    return [statement for statement in statements if len(statement.terms) == count]


def parse_division(sentence: Sentence, tags: str, start: int, end: int) -> list[Statement]:
    """PARENTS are divided into LIST, and PARENT is divided into two types: LIST."""
    verb = _AUXILIARIES_BEFORE.search(tags, max(0, start - 40), start)
    subject = parse_clause_head(sentence, tags, verb.start() if verb else start)
    if subject is None or not (verb or sentence.text.startswith("fall", start)):
        return []
    parent = subject.phrase
    if subtypes := _SUBTYPES.match(sentence.text, end):
        end = subtypes.end()
    elif tags[end] in Tag.QUANTIFIER + Tag.NUMBER and not sentence.text.startswith("either", end):
        return []  # "three parts"
    terms = parse_members_after(sentence, tags, end, parent, lists_subtypes=True)
    if len(terms) < 2:
        return []
    is_restricted = tags.startswith(f" {Tag.PREPOSITION}", subject.end)
    # One thing is divided into parts. Only a class is divided into subclasses.
    is_class = (
        subtypes
        or "divided" not in sentence.text[start:end]
        or (parent.plural and terms[-1].plural and not subject.classifier and not is_restricted)
        or get_last_word(terms[-1]) == get_last_word(parent)
    )
    return [Statement(parent, terms, pattern="is divided into")] if is_class else []


def parse_classification(sentence: Sentence, tags: str, start: int, end: int) -> list[Statement]:
    """SUBJECT is classified as a PARENT, or PARENTS are classified as SUBTYPE or SUBTYPE."""
    verb = _AUXILIARIES_BEFORE.search(tags, max(0, start - 40), start)
    if verb is None:
        return []
    auxiliaries = sentence.text[verb.start() : start]
    is_plural = auxiliaries.startswith((" are", " have"))
    if is_plural or tags[end] != Tag.INDEFINITE:
        for statement in parse_division(sentence, tags, start, end):
            # "Whales are classified as mammals and carnivores" lists parents.
            list_text = sentence.text[end : statement.terms[-1].end]
            if " or " in list_text or len(statement.terms) > 2 or "can" in auxiliaries:
                return [statement]
    if _HEDGING_VERB.search(auxiliaries):
        return []
    subject = parse_subject(sentence, tags, verb.start(), plural=is_plural)
    return [
        replace(statement, pattern=statement.pattern or "is classified as")
        for statement in (build_definitions(sentence, tags, end, subject) if subject else [])
        if statement.parent.plural or tags[end] in Tag.INDEFINITE + Tag.QUANTIFIER
    ]


def _list_subtypes(sentence: Sentence, tags: str, parent: Phrase, start: int) -> list[Statement]:
    terms = parse_members_after(sentence, tags, start, parent, lists_subtypes=True)
    return [Statement(parent, terms, pattern="types of")] if len(terms) > 1 else []


def _parse_list_after_plural(
    sentence: Sentence, tags: str, start: int, end: int
) -> list[Statement]:
    """Parse a plural that ends at `start` and a list from `end` to the end of its clause."""
    parent = parse_parent_before(sentence, tags, start)
    if parent is None or not parent.plural or get_last_word(parent) in _LIST_LABELS:
        return []
    terms = parse_members_after(sentence, tags, end, parent)
    is_complete = len(terms) > 1 and _LIST_IS_COMPLETE.match(tags, terms[-1].end)
    return [Statement(parent, terms)] if is_complete else []


def _find_count(sentence: Sentence, tags: str, parent: Phrase) -> int | None:
    """Return the numeral before `parent` and its adjectives."""
    end = len(tags[: parent.start].rstrip(Tag.ADJECTIVAL + " "))
    return SMALL_NUMBERS.get(sentence.text[:end].rpartition(" ")[2].lower())
