"""A pronoun or "this condition" that refers to the document's title, in its first sentences."""

import re
from collections.abc import Iterator

from ontobuild.extraction.inflection import singularize_label
from ontobuild.extraction.phrase_parser import find_sentence, parse_genera
from ontobuild.extraction.structure.entries import shift_phrase
from ontobuild.extraction.structure.generic_nouns import NON_CATEGORY_NOUNS
from ontobuild.model.documents import Document
from ontobuild.model.labels import get_head_noun, normalize_label
from ontobuild.model.mentions import Mention, PatternKind, Phrase

_WINDOW = 500
_COPULA = re.compile(r" (?:is (?:also )?(?=an? )|are (?:also )?)|'s (?=an? )")
_ANAPHOR = re.compile(r"(?:It|He|She|They|(?:This|These) (?P<noun>[a-z]++))(?= is | are |'s )")
_ANAPHOR_AFTER_STOP = re.compile(rf"\.\s++(?={_ANAPHOR.pattern})")
# A sentence that starts otherwise may introduce another antecedent.
_SUBJECT_CHANGE = re.compile(
    r"(?<=[a-z)]{2})\.\s++(?!It\b|He |She |They |Its |His |Her |Their )[A-Z]"
)
_DETERMINER = re.compile(r"(?:The |An? )?\"?")
_EXPLETIVE_COMPLEMENT = re.compile(r" (?:to|for \w+ to|if|when|whether) ")
_GENUS_WORDS = re.compile(
    r"(?: \([^)]*+\))? (?:is an?|are)(?: (?!(?:that|which|by|in|with|from|to)\b)[\w,-]++)*+"
)
_PATTERN_NAME = "it is a"


def extract_title_anaphora(document: Document, topic: Phrase, body_start: int) -> Iterator[Mention]:
    """Yield what the opening text says that `topic`, the title's term, is.

    The anaphor must open the text at `body_start`, or follow sentences whose subject is `topic`.
    """
    text, title = document.text, document.origin.title
    if _ANAPHOR.match(text, body_start):
        prefix, term, anaphor_start = f"{title}: ", topic, body_start
    elif stop := _ANAPHOR_AFTER_STOP.search(text, body_start, body_start + _WINDOW):
        anaphor_start = stop.end()
        prefix = text[body_start:anaphor_start].replace("\n", " ")
        subject = locate_subject(prefix, title, topic)
        if subject is None or _SUBJECT_CHANGE.search(prefix):
            return
        term = subject
    else:
        return
    sentence = find_sentence(document, anaphor_start)
    anaphor = _ANAPHOR.match(sentence.text)
    copula = anaphor and _COPULA.match(sentence.text, anaphor.end())
    if not (anaphor and copula) or sentence.offset != anaphor_start:
        return
    is_plural = "are" in copula[0]
    noun = anaphor["noun"]
    # "X is caused by a gene. This gene is a ..." refers to the gene.
    if is_plural != term.plural or (noun and _has_other_antecedent(noun, prefix[term.end :])):
        return
    for genus in parse_genera(sentence, copula.end()):
        if (
            genus.plural == is_plural
            and not genus.named
            and get_head_noun(genus.label) not in NON_CATEGORY_NOUNS
            and normalize_label(genus.label) != normalize_label(term.label)
            and not _EXPLETIVE_COMPLEMENT.match(sentence.text, genus.end)
        ):
            yield Mention(
                _PATTERN_NAME,
                PatternKind.ANAPHORA,
                shift_phrase(genus, len(prefix)),
                (term,),
                prefix + sentence.text,
                body_start,
                document.origin,
            )


def locate_subject(text: str, heading: str, topic: Phrase) -> Phrase | None:
    """Return `topic`, a term of `heading`, as the phrase that opens `text`, if it does."""
    determiner = _DETERMINER.match(text)
    start = determiner.end() if determiner else 0
    for form in (heading[topic.start : topic.end], topic.label):
        for suffix in ("", "s"):
            end = start + len(form) + len(suffix)
            surface = text[start:end].lower()
            if surface == form.lower() + suffix and text[end : end + 1] in (" ", ",", '"'):
                is_plural = bool(suffix) or (topic.plural and surface != topic.label.lower())
                return Phrase(topic.label, start, end, topic.named, is_plural)
    return None


def _has_other_antecedent(noun: str, predicate: str) -> bool:
    """Return whether "this `noun`" is the page, or a thing that the title's `predicate` names."""
    singular = singularize_label(noun)
    genus = _GENUS_WORDS.match(predicate)
    return singular in NON_CATEGORY_NOUNS or (
        singular in predicate and not (genus and singular in genus[0])
    )
