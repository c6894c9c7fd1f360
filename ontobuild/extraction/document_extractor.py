"""Documents to mentions, definitions, abbreviations and term counts.

This combines the sentence patterns of `extractor` with `structure` and `terminology`.
"""

from bisect import bisect_right
from collections.abc import Sequence

from msgspec import Struct

from ontobuild.extraction.extractor import extract_batch
from ontobuild.extraction.structure.anaphora import extract_title_anaphora
from ontobuild.extraction.structure.glossaries import convert_to_mentions, extract_glossary_entries
from ontobuild.extraction.structure.list_items import extract_list_mentions
from ontobuild.extraction.structure.other_names import extract_other_names
from ontobuild.extraction.structure.outline import get_blocks
from ontobuild.extraction.structure.subheadings import extract_heading_mentions
from ontobuild.extraction.structure.table_columns import extract_table_mentions
from ontobuild.extraction.structure.topics import USAGE_WINDOW, find_topic
from ontobuild.extraction.terminology.abbreviations import extract_abbreviations
from ontobuild.extraction.terminology.candidates import (
    Heading,
    count_terms,
    count_title,
    find_headings,
)
from ontobuild.extraction.terminology.defining_sentences import (
    convert_to_definitions,
    deduplicate_definitions,
    extract_definite_definitions,
    extract_opening_definition,
)
from ontobuild.extraction.terminology.passage_sampling import sample_passages
from ontobuild.extraction.terminology.term_counts import Passage, TermCounter, TermCounts
from ontobuild.model.documents import Document
from ontobuild.model.mentions import DEFINING_KINDS, Mention, Phrase
from ontobuild.model.terminology import Abbreviation, Definition

_OPENING_LENGTH = 200
"""A document introduces its title's abbreviation within this many characters."""


class Extraction(Struct, frozen=True):
    """Everything that is extracted from a batch of documents."""

    mentions: list[Mention]
    definitions: list[Definition]
    """Glossary entries and defining sentences, other than mentions of `DEFINING_KINDS`."""
    abbreviations: list[Abbreviation]
    term_counts: list[TermCounts]
    passages: list[Passage]
    """The contexts that `term_counts` refer to by index."""


class _DocumentStructure(Struct, gc=False):
    """The title's term, where the text under the title starts, and what the structure states."""

    topic: Phrase | None
    body_start: int
    glossary_entries: list[Definition]
    mentions: list[Mention]


def extract_document_mentions(documents: Sequence[Document]) -> list[Mention]:
    """Return the mentions of each document in turn: those of its sentences, then its structure."""
    return _merge_mentions(documents, _analyze_structures(documents))


def extract_document_definitions(documents: Sequence[Document]) -> list[Definition]:
    """Return the definitions of each document in turn, including those that its mentions make."""
    structures = _analyze_structures(documents)
    definitions = [
        definition
        for document, structure in zip(documents, structures, strict=True)
        for definition in _find_definitions(
            document,
            structure,
            [(0, len(document.text))],
            find_headings(document, structure.body_start, len(document.text)),
        )
    ]
    for mention in _merge_mentions(documents, structures):
        if mention.kind in DEFINING_KINDS:
            definitions += convert_to_definitions(mention)
    indexes = _index_by_origin(documents)
    definitions.sort(key=lambda definition: (indexes[id(definition.origin)], definition.offset))
    return deduplicate_definitions(definitions)


def extract_documents(documents: Sequence[Document], sample_fraction: float = 1) -> Extraction:
    """Extract every kind of record.

    Args:
        documents: The batch.
        sample_fraction: The share of the text that is searched for noun phrases, headings,
            marked spans, abbreviations and definitions without a genus. Mentions, titles and
            glossaries are always extracted from all of it.
    """
    structures = _analyze_structures(documents)
    counter = TermCounter()
    definitions: list[Definition] = []
    abbreviations: list[Abbreviation] = []
    for index, (document, structure) in enumerate(zip(documents, structures, strict=True)):
        passages = sample_passages(document.text, sample_fraction)
        if not passages or passages[0][0]:
            abbreviations += extract_abbreviations(document, 0, _OPENING_LENGTH)
        if structure.topic:
            count_title(counter, document, index, structure.topic)
        if not (passages or structure.glossary_entries):
            continue
        body = [(max(start, structure.body_start), end) for start, end in passages]
        headings = [
            heading for start, end in body for heading in find_headings(document, start, end)
        ]
        document_definitions = _find_definitions(document, structure, passages, headings)
        definitions += document_definitions
        for start, end in passages:
            abbreviations += extract_abbreviations(document, start, end)
        count_terms(counter, document, index, document_definitions, headings, body)
    mentions = _merge_mentions(documents, structures)
    return Extraction(
        mentions, definitions, abbreviations, counter.compute_counts(), counter.passages
    )


def _find_definitions(
    document: Document,
    structure: _DocumentStructure,
    passages: Sequence[tuple[int, int]],
    headings: Sequence[Heading],
) -> list[Definition]:
    definitions = list(structure.glossary_entries)
    sections = [(heading.text, heading.topic, heading.body_start) for heading in headings]
    if passages and passages[0][0] == 0:
        sections.insert(0, (document.origin.title, structure.topic, structure.body_start))
    for heading, topic, body_start in sections:
        if topic and (opening := extract_opening_definition(document, heading, topic, body_start)):
            definitions.append(opening)
    for start, end in passages:
        definitions += extract_definite_definitions(document, start, end)
    return definitions


def _analyze_structures(documents: Sequence[Document]) -> list[_DocumentStructure]:
    # A pass over the batch for each step keeps that step's code in the processor's cache.
    structures = [_analyze_blocks(document) for document in documents]
    # The later pages of a PDF repeat its title.
    titled = [
        (document, structure)
        for document, structure in zip(documents, structures, strict=True)
        if document.origin.title and (document.origin.page or 1) == 1
    ]
    for document, structure in titled:
        text, title, start = document.text, document.origin.title, 0
        if text.startswith(f"{title}\n"):
            start = structure.body_start = len(title) + 1 + text.startswith("\n", len(title) + 1)
        structure.topic = find_topic(title, text[start : start + USAGE_WINDOW])
    for document, structure in titled:
        if topic := structure.topic:
            structure.mentions += extract_title_anaphora(document, topic, structure.body_start)
            structure.mentions += extract_other_names(document, topic, structure.body_start)
    return structures


def _analyze_blocks(document: Document) -> _DocumentStructure:
    blocks = get_blocks(document)
    glossary_entries = list(extract_glossary_entries(document, blocks))
    mentions = convert_to_mentions(glossary_entries) if glossary_entries else []
    if blocks:
        mentions += extract_list_mentions(document, blocks)
    if document.blocks:
        mentions += extract_heading_mentions(document, blocks)
        mentions += extract_table_mentions(document, blocks)
    return _DocumentStructure(None, 0, glossary_entries, mentions)


def _merge_mentions(
    documents: Sequence[Document], structures: Sequence[_DocumentStructure]
) -> list[Mention]:
    """Insert each document's structural mentions after the mentions of its sentences."""
    # One call for the whole batch is much faster than a call for each document.
    sentence_mentions = list(extract_batch(documents))
    indexes = _index_by_origin(documents)
    merged: list[Mention] = []
    start = 0
    for index, structure in enumerate(structures):
        if structure.mentions:
            end = bisect_right(
                sentence_mentions, index, start, key=lambda mention: indexes[id(mention.origin)]
            )
            merged += sentence_mentions[start:end]
            merged += structure.mentions
            start = end
    return merged + sentence_mentions[start:]


def _index_by_origin(documents: Sequence[Document]) -> dict[int, int]:
    """Map the identity of each origin, which a document shares with its records, to its index."""
    return {id(document.origin): index for index, document in enumerate(documents)}
