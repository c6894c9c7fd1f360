"""The category that a list's lead-in, a heading or a column header announces."""

import re
from functools import lru_cache

from msgspec.structs import replace

from ontobuild.extraction.extractor import extract_mentions
from ontobuild.extraction.lexicon import get_lexicon
from ontobuild.extraction.phrase_parser import (
    find_sentence,
    make_sentence,
    parse_category_after,
)
from ontobuild.extraction.sentences import Sentence
from ontobuild.extraction.structure.entries import Category
from ontobuild.extraction.structure.generic_nouns import NON_CATEGORY_NOUNS
from ontobuild.extraction.structure.topics import restore_case
from ontobuild.extraction.tagset import Tag, compile_rule
from ontobuild.model.documents import Document, Origin
from ontobuild.model.labels import get_head_noun
from ontobuild.model.mentions import PatternKind, Phrase

_KINDS = r"(?:types|kinds|forms|classes|categories|varieties|subtypes|sorts|flavou?rs)"
_SELECTORS = r"(?:(?:supported|available|common|built-in|other|main|major|different|known) )"
_KINDS_OF_HEADING = re.compile(
    rf"(?:[\d.]++ )?(?:the |an? )?(?:\w++ )??{_SELECTORS}*+"
    rf"(?:{_KINDS}|list|examples) of {_SELECTORS}*+",
    re.IGNORECASE,
)
_TYPES_HEADING = re.compile(
    rf"(?:[\d.]++ )?{_SELECTORS}*+(?P<noun>.+) (?:types|kinds)", re.IGNORECASE
)
_SELECTOR_HEADING = re.compile(r"(?:[\d.]++ )?(?:supported|available|built-in) ", re.IGNORECASE)
_HEADING_SUBTITLE = re.compile(r" ?(?:[—(¶:]| - ).*")

_FOLLOWING = re.compile(
    rf"\b(?:[Tt]he following|[Ff]ollowing (?:is|are)|(?:Here|Below) (?:is|are)"
    rf"|(?P<these>[Tt]hese)) {_SELECTORS}*+"
)
_COUNTED_KINDS = re.compile(rf"\b{_KINDS} of ")
_TRAILING_TYPES = re.compile(r" (?:type|kind)$")
_LIST_CUE = re.compile(r"\b(?:includ(?:es?|ing)|such as|are|like|namely|into|as|example|e\.g)$")
_HEDGE = re.compile(
    r",? (?:\(?but (?:are |is )?not limited to\)?,?|as follows"
    r"|(?:any |one |some |all )?(?:of )?the following)$"
)
_ANAPHORIC_LEAD_IN = re.compile(r"(?:These|They|Examples|Some examples) (?:\w++ )?(?:include|are)")
_NAVIGATION = re.compile(
    r"(?i:\b(?:see|refer to|read|visit|consult|run) (?:\w++ of )?(?:the following|these)\b"
    r"|^(?:returns|raises|yields|produces)$)"
)
"""The lead-in of links, of commands to run, or of a function's results."""
_PLACEHOLDER_TERMS = " zebras, alpacas and otters."
# The words before a phrase that make it the object of a preposition.
_IN_PREPOSITIONAL_PHRASE = compile_rule(
    r"<ADPOSITION> (?:<THE|QUANTIFIER|DEICTIC|ADJECTIVAL|NUMBER> )*+$"
)
_PLURAL_AND_OF = compile_rule(r"[<PLURAL>] <OF> $")
_SCRATCH_ORIGIN = Origin("")


def parse_heading_category(heading: str, following_text: str) -> Category | None:
    """Parse "Types of volumes", "Volume types", "List of volumes" or "Supported volumes"."""
    heading = _HEADING_SUBTITLE.sub("", heading)
    if match := _KINDS_OF_HEADING.match(heading):
        return parse_bare_category(heading, following_text, match.end())
    if match := _TYPES_HEADING.fullmatch(heading):
        category = parse_bare_category(heading, following_text, match.start("noun"))
        return category and category._replace(parent=_drop_type_noun(category.parent))
    if match := _SELECTOR_HEADING.match(heading):
        category = parse_bare_category(heading, following_text, match.end())
        return category if category and category.parent.plural else None
    return None


def parse_bare_category(text: str, following_text: str, start: int = 0) -> Category | None:
    """Parse all of `text[start:]`, which may be in title case, as one category."""
    recased = text[:start].lower() + restore_case(text[start:], following_text)[0]
    if len(recased) != len(text):
        return None
    sentence = make_sentence(Document(recased, _SCRATCH_ORIGIN), 0, len(recased))
    parent = parse_category_after(sentence, start)
    if parent is None or parent.end != len(text) or Tag.AND_OR in sentence.tags or "," in text:
        return None
    return Category(text, parent) if _is_category(_drop_type_noun(parent)) else None


def parse_lead_in(document: Document, start: int, end: int) -> Category | None:
    """Parse the line `document.text[start:end]`, which precedes a list."""
    if end <= start:
        return None
    sentence = _find_last_sentence(document, start, end)
    has_colon = sentence.text.endswith(":")
    text = sentence.text.rstrip(" .:")
    if _ANAPHORIC_LEAD_IN.fullmatch(text) and sentence.offset > start + 2:
        previous = _find_last_sentence(document, start, sentence.offset - 1)
        parent = _find_counted_kinds(previous)
        joined = f"{previous.text} {text}"
        return Category(joined, parent) if parent and _is_category(parent) else None
    if _NAVIGATION.search(text):
        return None
    if parent := _find_following(sentence):
        return Category(text, parent) if _is_category(parent) else None
    cue_text = _HEDGE.sub("", text)
    if _LIST_CUE.search(cue_text) and not sentence.text.endswith("."):
        if category := _complete_and_parse(cue_text):
            return category._replace(text=text)
    elif has_colon and (category := parse_heading_category(text, "") or _parse_plural_label(text)):
        return category
    parent = _find_counted_kinds(sentence) if has_colon else None
    return Category(text, parent) if parent and _is_category(parent) else None


def _find_following(sentence: Sentence) -> Phrase | None:
    """Return the plural after "the following", or after "these" at the end of the lead-in."""
    text = sentence.text
    for match in _FOLLOWING.finditer(text):
        parent = parse_category_after(sentence, match.end())
        if not (
            parent and (parent.plural or _COUNTED_KINDS.search(text, match.end(), parent.start))
        ):
            continue
        # "These" points back in "Hazards of these tools:".
        points_forward = not match["these"] or (
            text[parent.end :] == ":" and not _PLURAL_AND_OF.search(sentence.tags, 0, match.start())
        )
        if points_forward:
            return _drop_type_noun(parent)
    return None


def _find_last_sentence(document: Document, start: int, end: int) -> Sentence:
    last_character = start + len(document.text[start:end].rstrip(" .:")) - 1
    sentence = find_sentence(document, max(start, last_character))
    # In a flattened list, the sentence runs on into the items.
    return make_sentence(document, max(start, sentence.offset), end)


@lru_cache(maxsize=5000)
def _complete_and_parse(lead_in: str) -> Category | None:
    """Complete the sentence with placeholder terms, and take the parent that the grammar finds."""
    for mention in extract_mentions(Document(lead_in + _PLACEHOLDER_TERMS, _SCRATCH_ORIGIN)):
        parent, rival = _drop_type_noun(mention.parent), mention.rival
        if (
            mention.kind is not PatternKind.SYNONYM
            and mention.offset == 0
            and mention.terms[-1].start > len(lead_in) >= parent.end
            and _is_category(parent)
        ):
            return Category(lead_in, parent, rival)
    return None


def _find_counted_kinds(sentence: Sentence) -> Phrase | None:
    """Return "volume" for "There are three types of volume", but not "Uses for types of volume"."""
    match = _COUNTED_KINDS.search(sentence.text)
    if match is None:
        return None
    before = sentence.text[: match.start()]
    if _IN_PREPOSITIONAL_PHRASE.search(sentence.tags[: match.start()]) and " into " not in before:
        return None
    return parse_category_after(sentence, match.start())


def _parse_plural_label(text: str) -> Category | None:
    category = parse_bare_category(text, "") if text.count(" ") < 3 else None
    return category if category and category.parent.plural and category.parent.start == 0 else None


def _drop_type_noun(parent: Phrase) -> Phrase:
    """Return "volume" for "volume type", but keep "data type" and "numeric type"."""
    suffix = _TRAILING_TYPES.search(parent.label)
    if suffix is None:
        return parent
    label = parent.label[: suffix.start()]
    noun = label.rpartition(" ")[2]
    is_uncountable = get_lexicon().plurals.get(noun, [""])[0] == noun or noun == "data"
    if is_uncountable or noun in get_lexicon().adjectives or noun in get_lexicon().pasts:
        return parent
    return replace(parent, label=label, end=min(parent.end, parent.start + len(label)))


def _is_category(parent: Phrase) -> bool:
    head = get_head_noun(parent.label.lower())
    if " " in parent.label:
        return head not in NON_CATEGORY_NOUNS or head == "type"
    return head not in NON_CATEGORY_NOUNS
