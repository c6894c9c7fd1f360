"""The terms of a list item, subheading or table cell, and their joining into mentions."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import batched
from operator import attrgetter
from typing import NamedTuple

from msgspec.structs import replace

from ontobuild.extraction.phrase_parser import make_sentence, parse_terms
from ontobuild.extraction.structure.generic_nouns import SECTION_NOUNS
from ontobuild.extraction.structure.topics import singularize_term
from ontobuild.extraction.tagging import tag_word
from ontobuild.extraction.tagset import Tag, compile_rule
from ontobuild.extraction.word_classes import EMPTY_NOUNS, split_words
from ontobuild.model.documents import Block, Document, Span, SpanKind
from ontobuild.model.labels import get_head_noun, normalize_label
from ontobuild.model.mentions import Mention, PatternKind, Phrase

_ENTRIES_PER_MENTION = 12
_MAX_ENTRY_LENGTH = 120
_MIN_NAME_SHARE = 0.6
_DESCRIPTION = re.compile(
    r" ?[:;](?: |$)| (?:--?|–) | ?—|\. | \("
    r"|,? (?:which|such as|including|like|especially|also (?:called|known)|for example|e\.g\.) "
    r"|, (?:an?|the|or) "
)
_IDENTIFIER = re.compile(r"[^\W\d_][\w+#-]*+(?:\.\w++)?")
# A finite verb, a pronoun, or an initial verb before its object.
_CLAUSE = compile_rule(
    r"^[^<SUBORDINATOR>]*?(?:<FINITE_VERB|PRONOUN>|<PLURAL_OR_VERB> <ARTICLE|DEICTIC>)"
    r'|^[ "]*+(?:<ADVERB> )?<NOUN_OR_VERB|NOUN_OR_PAST|GERUND> <DETERMINER|PRONOUN|TO>'
    r'|^[ "]*+<SUBORDINATOR|CONJUNCTION|PREPOSITION|TO|NEGATION>'
)
_CODE_SHAPE = re.compile(r"--?\w|\w++\.\w\w|[^\W_]*+_|[a-z]++[A-Z][a-z]")
_SIGNATURE = re.compile(r"[a-z]\((?![ivx]++\))|^\w++ \w++\.[a-z_]{2}")
_PREDICATE_TAGS = (
    Tag.FINITE_VERB + Tag.PLURAL_OR_VERB + Tag.ADVERB + Tag.SUBORDINATOR + Tag.PARTICIPLE
)
_PLACEHOLDERS = split_words(
    "yes no none true false null nil n/a na other unknown all any foo bar etc present absent"
)


class Category(NamedTuple):
    """A lead-in, heading or column header, and the parent that it names."""

    text: str
    parent: Phrase
    rival: Phrase | None = None


class Entry(NamedTuple):
    """The label of an item, subheading or cell. `terms` index `text`."""

    text: str
    offset: int
    terms: Sequence[Phrase]
    is_clause: bool = False
    """It is a sentence or an instruction, which suggests that its siblings are not terms."""
    is_code: bool = False


def parse_entry(document: Document, block: Block) -> Entry:
    """Parse the label that starts `block`: its marked span, or the text before a description."""
    text = document.text
    limit = min(block.end, block.start + _MAX_ENTRY_LENGTH)
    description = _DESCRIPTION.search(text, block.start, limit)
    entry = parse_label(document, block.start, description.start() if description else limit)
    if limit < block.end and not description:
        entry = entry._replace(terms=())
    span = _find_span_at(document, block.start)
    if not entry.terms and span and span.kind is not SpanKind.LINK and span.end < limit:
        next_word = text[span.end : limit].lstrip().partition(" ")[0]
        if next_word.isalpha() and tag_word(next_word) in _PREDICATE_TAGS:
            return parse_label(document, span.start, span.end)
    return entry


def _find_span_at(document: Document, offset: int) -> Span | None:
    index = bisect_left(document.spans, offset, key=attrgetter("start"))
    spans = document.spans[index : index + 1]
    return spans[0] if spans and spans[0].start == offset else None


def parse_label(document: Document, start: int, end: int) -> Entry:
    """Parse `document.text[start:end]` as a term or as coordinated terms."""
    sentence = make_sentence(document, start, end)
    text = sentence.text.removesuffix(" and").removesuffix(" or").rstrip(" .,;")
    if not text:
        return Entry(text, start, ())
    terms = parse_terms(sentence)
    span = _find_span_at(document, sentence.offset)
    is_code = (span is not None and span.kind is SpanKind.CODE) or bool(
        _CODE_SHAPE.match(document.text, start, end)
    )
    is_unparsed_word = not terms and sentence.tags[0] not in Tag.FUNCTION_WORD + Tag.AUXILIARY
    if (is_code or is_unparsed_word) and _IDENTIFIER.fullmatch(text):
        # An identifier such as `iptables` is neither inflected nor recased.
        terms = [Phrase(text, 0, len(text), named=is_code and not text.islower())]
    terms = [term for term in terms if term.end <= len(text) and _is_term(term)]
    is_clause = not terms and bool(_CLAUSE.search(sentence.tags))
    return Entry(text, sentence.offset, terms, is_clause, is_code)


def _is_term(phrase: Phrase) -> bool:
    key = phrase.label.lower()
    if _SIGNATURE.search(key):
        return False
    return not (key in _PLACEHOLDERS or key in SECTION_NOUNS or get_head_noun(key) in EMPTY_NOUNS)


def join_entries(
    document: Document, kind: PatternKind, category: Category, entries: Sequence[Entry]
) -> Iterator[Mention]:
    """Yield mentions whose sentence is the category's text followed by some of `entries`."""
    lead_in = category.text.rstrip(" .:")
    entries = _reconcile_entries(entries, category.parent)
    for batch in batched(entries, _ENTRIES_PER_MENTION, strict=False):
        sentence, separator = lead_in, ": "
        terms: list[Phrase] = []
        for entry in batch:
            terms += [shift_phrase(term, len(sentence) + len(separator)) for term in entry.terms]
            sentence, separator = f"{sentence}{separator}{entry.text}", "; "
        yield Mention(
            kind.value,
            kind,
            category.parent,
            tuple(terms),
            sentence,
            batch[0].offset,
            document.origin,
            category.rival,
        )


def _reconcile_entries(entries: Sequence[Entry], parent: Phrase) -> list[Entry]:
    """Drop repeated terms, and resolve each term's capitals from its siblings and its parent."""
    all_terms = [term for entry in entries for term in entry.terms]
    are_names = sum(term.named for term in all_terms) >= _MIN_NAME_SHARE * len(all_terms)
    seen_keys = {normalize_label(parent.label)}
    parent_head = get_head_noun(parent.label.lower())
    reconciled = []
    for entry in entries:
        terms = []
        for term in entry.terms:
            surface = entry.text[term.start : term.end]
            if term.named and get_head_noun(singularize_term(surface).lower()) == parent_head:
                label = singularize_term(surface)  # "TLS Secrets" under "Types of Secret"
                term = replace(term, label=label, plural=label != surface)
            elif are_names and surface.istitle() and surface.lower() == term.label:
                term = replace(term, label=surface, named=True)  # "Turkey" among countries
            if (key := normalize_label(term.label)) not in seen_keys:
                seen_keys.add(key)
                terms.append(term)
        if terms:
            reconciled.append(entry._replace(terms=terms))
    return reconciled


def shift_phrase(phrase: Phrase, shift: int) -> Phrase:
    """Return `phrase` with `shift` added to its offsets."""
    return replace(phrase, start=phrase.start + shift, end=phrase.end + shift)
