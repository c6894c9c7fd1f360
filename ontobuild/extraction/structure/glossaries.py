"""Glossary entries: definition lists, and lines of the form "term: a genus that ..."."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ontobuild.extraction.phrase_parser import find_sentence, make_sentence, parse_genera
from ontobuild.extraction.structure.entries import Entry, parse_entry, parse_label, shift_phrase
from ontobuild.extraction.structure.generic_nouns import NON_CATEGORY_NOUNS
from ontobuild.extraction.tagset import Tag, compile_rule
from ontobuild.model.documents import Block, BlockKind, Document, SpanKind
from ontobuild.model.labels import get_head_noun, normalize_label
from ontobuild.model.mentions import Mention, PatternKind
from ontobuild.model.terminology import Definition

_SEPARATOR = r"(?: ?: | (?:--?|–|—) |—)"
_MAX_TERM_LENGTH = 60
_ITEM_ENTRY = re.compile(rf"(?P<term>\w[^\n:—]{{1,{_MAX_TERM_LENGTH}}}?){_SEPARATOR}(?=\w)")
_AFTER_SPAN = re.compile(rf"(?: \([^()\n]{{1,40}}\))?(?:{_SEPARATOR}|(?<=[:.]) |\. )(?=\w)")
_PLAIN_ENTRY = re.compile(
    r"\n(?=[^\n:—–-]{1,60}+[:—–-])"  # Rejects most lines at a lower cost than the rest.
    r"(?P<term>\w[^ \n:—,]*+(?: [^ \n:—,–-][^ \n:—,]*+){0,4}+)"
    rf"{_SEPARATOR}(?=[Aa]n? |[Tt]he |[Aa]ny )"
)
_GLOSSARY_TITLE = re.compile(r"glossary|key terms|definitions|terminology", re.IGNORECASE)
# A finite verb before any relative pronoun or conjunction.
_MAIN_VERB = compile_rule(
    r"[^<SUBORDINATOR|CONJUNCTION>,;]*?"
    r"(?:(?<![<TO>] )\b<FINITE_VERB>|<NOUN_OR_VERB|PLURAL_OR_VERB> <ARTICLE|DEICTIC>)"
)
_DETERMINER = re.compile(r"(?:[Aa]n?|[Tt]he|[Aa]ny) ")
_INDEFINITE_ARTICLE = re.compile(r"[Aa]n? ")
_VALUE_DESCRIPTION = re.compile(r"[Tt]he (?:type|kind|name|number) of ")
_ITEM_KINDS = (BlockKind.BULLET_ITEM, BlockKind.NUMBERED_ITEM)
_MAX_DESCRIPTION_LENGTH = 500


def extract_glossary_entries(document: Document, blocks: Sequence[Block]) -> Iterator[Definition]:
    """Yield a definition for each entry whose label is a term and whose text describes it."""
    text = document.text
    for block, following in pairwise(blocks):
        if block.kind is BlockKind.DEFINED_TERM and following.kind is BlockKind.DEFINITION:
            entry = parse_entry(document, block)
            yield from _define_terms(document, entry, following.start, is_certain=True)
    # Maps the start of a label to its end and the start of its description.
    descriptions: dict[int, tuple[int, int]] = {}
    for block in blocks:
        if block.kind in _ITEM_KINDS and (match := _ITEM_ENTRY.match(text, block.start, block.end)):
            descriptions[block.start] = match.end("term"), match.end()
    for span in document.spans:
        starts_line = span.start == 0 or text[span.start - 1] == "\n"
        is_label = span.kind is not SpanKind.LINK and span.end - span.start < _MAX_TERM_LENGTH
        if starts_line and is_label and (match := _AFTER_SPAN.match(text, span.end)):
            descriptions[span.start] = span.end, match.end()
    for match in _PLAIN_ENTRY.finditer(text):
        descriptions.setdefault(match.start("term"), (match.end("term"), match.end()))
    if not descriptions:
        return
    is_glossary = bool(_GLOSSARY_TITLE.search(document.origin.title or text[:_MAX_TERM_LENGTH]))
    block_ends = {block.start: block.end for block in blocks if block.kind in _ITEM_KINDS}
    other_starts = {block.start for block in blocks if block.kind not in _ITEM_KINDS}
    for start, (end, description_start) in sorted(descriptions.items()):
        if start not in other_starts:
            entry = parse_label(document, start, end - (text[end - 1] == ":"))
            yield from _define_terms(
                document, entry, description_start, block_ends.get(start), is_certain=is_glossary
            )


def _define_terms(
    document: Document, entry: Entry, start: int, end: int | None = None, *, is_certain: bool
) -> Iterator[Definition]:
    """Define the entry's term by the first sentence at `start`.

    Unless the entry `is_certain` to be a definition, that sentence must be a noun phrase.
    """
    if len(entry.terms) != 1 or get_head_noun(entry.terms[0].label.lower()) in NON_CATEGORY_NOUNS:
        return
    limit = min(end or len(document.text), start + _MAX_DESCRIPTION_LENGTH)
    first_sentence = find_sentence(document, start)
    limit = min(limit, first_sentence.offset + len(first_sentence.text))
    sentence = make_sentence(document, start, max(start, limit))
    if not sentence.text:
        return
    # Paired dashes enclose an aside in a sentence: "The gonads—the testes and ovaries—produce".
    if entry.terms[0].start or (document.text[start - 1] == "—" and "—" in sentence.text):
        return
    has_determiner = bool(_DETERMINER.match(sentence.text))
    is_noun_phrase = not _MAIN_VERB.match(sentence.tags) and (
        has_determiner
        or (is_certain and sentence.tags[0] in Tag.NOUN + Tag.PLURAL_NOUN + Tag.ADJECTIVAL)
    )
    if not (is_noun_phrase or is_certain):
        return
    is_indefinite = bool(_INDEFINITE_ARTICLE.match(sentence.text))
    # "`timeout`: The delay in seconds" describes a value, and not what a timeout is.
    if (entry.is_code and not is_indefinite) or _VALUE_DESCRIPTION.match(sentence.text):
        return
    genera = parse_genera(sentence, 0) if is_noun_phrase else []
    term, shift = entry.terms[0], len(entry.text) + len(": ")
    genus = shift_phrase(genera[0], shift) if genera else None
    if genus and (
        genus.named
        or (genus.plural and not term.plural and not is_indefinite)
        or get_head_noun(genus.label.lower()) in NON_CATEGORY_NOUNS
        or normalize_label(genus.label) == normalize_label(term.label)
    ):
        genus = None
    text = f"{entry.text}: {sentence.text}"
    yield Definition(term, text, entry.offset, document.origin, genus, is_primary=True)


def convert_to_mentions(definitions: Sequence[Definition]) -> list[Mention]:
    """Return a mention for each glossary entry that has a genus."""
    kind = PatternKind.GLOSSARY
    return [
        Mention(
            kind.value, kind, entry.genus, (entry.term,), entry.text, entry.offset, entry.origin
        )
        for entry in definitions
        if entry.genus
    ]
