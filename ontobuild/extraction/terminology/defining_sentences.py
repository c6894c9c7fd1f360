"""Sentences that define a term, whether or not they name its genus."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from ontobuild.extraction.phrase_parser import find_sentence, parse_genera, parse_phrase_after
from ontobuild.extraction.structure.anaphora import locate_subject
from ontobuild.extraction.structure.generic_nouns import NON_CATEGORY_NOUNS
from ontobuild.extraction.tagset import Tag, compile_rule
from ontobuild.model.documents import Document
from ontobuild.model.labels import get_head_noun, normalize_label
from ontobuild.model.mentions import Mention, Phrase
from ontobuild.model.terminology import Definition

_SUBJECT_WINDOW = 120
_PREDICATE = compile_rule(
    r'[ _"]++(?:,[^,]{1,80}, )?(?:<ADVERB> )?[<FINITE_VERB|PLURAL_OR_VERB|NOUN_OR_VERB>]'
)
_COPULA = re.compile(r" (?:is|are) (?=an? |the |\w++ )")
_DEFINITE_COPULA = re.compile(r" is the (?=[a-z]++(?: [a-z]++)? (?:of|that|by which|in which) )")
_INDEFINITE_SUBJECT = compile_rule(r"(?:<INDEFINITE> )?<NOUN|ADJECTIVAL|GERUND|CAPITALIZED>")


def extract_opening_definition(
    document: Document, heading: str, topic: Phrase, body_start: int
) -> Definition | None:
    """Return the sentence at `body_start` if its subject is `topic`, the term of `heading`."""
    opening = document.text[body_start : body_start + _SUBJECT_WINDOW]
    term = locate_subject(opening, heading, topic)
    if term is None:
        return None
    sentence = find_sentence(document, body_start)
    predicate = _PREDICATE.match(sentence.tags, term.end)
    if predicate is None or sentence.offset != body_start or sentence.text.endswith(("?", ":")):
        return None
    if sentence.tags[predicate.end() - 1] == Tag.NOUN_OR_VERB and not term.plural:
        return None  # The noun continues the subject, as in "A projected volume".
    copula = _COPULA.match(sentence.text, predicate.end() - 2)
    is_nominal = copula and sentence.tags[copula.end()] not in Tag.NONFINITE + Tag.ADVERB
    genera = parse_genera(sentence, copula.end()) if copula and is_nominal else []
    genus = genera[0] if genera and genera[0].plural == term.plural else None
    return Definition(term, sentence.text, body_start, document.origin, genus, is_primary=True)


def extract_definite_definitions(document: Document, start: int, end: int) -> Iterator[Definition]:
    """Yield sentences such as "Osmosis is the movement of ..." in `document.text[start:end]`."""
    for copula in _DEFINITE_COPULA.finditer(document.text, start, end):
        sentence = find_sentence(document, copula.start())
        term = _INDEFINITE_SUBJECT.match(sentence.tags) and parse_phrase_after(sentence, 0)
        index = copula.start() - sentence.offset
        if not term or term.end > index or sentence.tags[term.end : index].strip(" _"):
            continue
        if get_head_noun(term.label.lower()) not in NON_CATEGORY_NOUNS:
            genera = parse_genera(sentence, index + len(" is "))
            genus = genera[0] if genera else None
            yield Definition(term, sentence.text, sentence.offset, document.origin, genus)


def convert_to_definitions(mention: Mention) -> list[Definition]:
    """Return a definition of each term of `mention`, whose kind is one of `DEFINING_KINDS`."""
    title = normalize_label(mention.origin.title)
    return [
        Definition(
            term,
            mention.sentence,
            mention.offset,
            mention.origin,
            mention.parent,
            is_primary=mention.offset == 0 and normalize_label(term.label) in title,
        )
        for term in mention.terms
    ]


def deduplicate_definitions(definitions: Sequence[Definition]) -> list[Definition]:
    """Keep one definition for each term and text, preferring one that has a genus."""
    unique: dict[tuple[str, str], Definition] = {}
    for definition in definitions:
        key = normalize_label(definition.term.label), definition.text
        earlier = unique.setdefault(key, definition)
        if earlier is not definition:
            best = definition if definition.genus and not earlier.genus else earlier
            unique[key] = replace(best, is_primary=earlier.is_primary or definition.is_primary)
    return list(unique.values())
