"""Extract mentions from text: one scan finds the cues, and only their sentences are parsed."""

import hashlib
from collections.abc import Iterable, Iterator
from itertools import batched, chain
from operator import attrgetter
from pathlib import Path

from msgspec import Struct

from ontobuild.extraction.lexicon import TABLE_PATH
from ontobuild.extraction.patterns.catalogue import PATTERNS, Pattern
from ontobuild.extraction.patterns.scanning import (
    CUE_BY_FORM_INDEX,
    PATTERN_BY_FORM_INDEX,
    CueMatch,
    find_cues,
)
from ontobuild.extraction.patterns.statement import Statement
from ontobuild.extraction.sentences import MAX_CONTEXT_LENGTH, Sentence, locate_sentence
from ontobuild.extraction.truncation import is_complete
from ontobuild.extraction.word_classes import EMPTY_NOUNS
from ontobuild.model.documents import Document
from ontobuild.model.mentions import Mention

_SOURCE_PATHS = [*sorted(Path(__file__).parent.rglob("*.py")), TABLE_PATH]
VERSION = hashlib.sha256(b"".join(map(Path.read_bytes, _SOURCE_PATHS))).hexdigest()[:16]
"""A digest of this package's code and of the lexicon, so it changes whenever the output may."""

_PATTERN_BY_NAME = {pattern.name: pattern for pattern in PATTERNS}
_BATCH_SIZE = 2000


class _Occurrence(Struct, gc=False):
    """A cue in its sentence, and the mentions parsed there."""

    sentence: Sentence
    form_index: int
    start: int
    end: int
    priority: int
    """Orders by the number of earlier cues in the sentence, which may add aliases, then by cue."""
    mentions: list[Mention] = []


def extract_mentions(document: Document) -> Iterator[Mention]:
    """Yield every is-a statement in the sentences of `document`, in the order of their cues.

    >>> from ontobuild.model.mentions import Origin
    >>> [mention] = extract_mentions(Document("Owls eat rodents such as mice.", Origin("notes")))
    >>> mention.terms[0].label, mention.parent.label, mention.pattern
    ('mouse', 'rodent', 'such as')
    """
    return extract_batch([document])


def extract_batch(documents: Iterable[Document]) -> Iterator[Mention]:
    """Yield the same mentions as `extract_mentions` for each of `documents`, in less time.

    Each step processes a batch of cues before the next step starts, so that its code and tables
    stay in the processor's cache.
    """
    cues = chain.from_iterable(batched(find_cues(documents), _BATCH_SIZE, strict=False))
    batches = batched(_locate_cues(cues), _BATCH_SIZE, strict=False)
    return chain.from_iterable(map(_parse_occurrences, batches))


def _locate_cues(cues: Iterable[tuple[Document, CueMatch]]) -> Iterator[_Occurrence]:
    """Yield each cue in its sentence. The cues of one sentence share its `Sentence`."""
    sentence, previous_end, reuse_limit, rank = None, 0, 0, 0
    for document, (form_index, start, end) in cues:
        if not (sentence and sentence.document is document and previous_end < end <= reuse_limit):
            sentence, rank = locate_sentence(document, start, end), 0
            margin = MAX_CONTEXT_LENGTH // 2 if sentence.is_end_truncated else 0
            reuse_limit = sentence.offset + len(sentence.text) - margin
        previous_end = end
        start -= sentence.offset
        end -= sentence.offset
        if start >= 0 and end < len(sentence.text):
            priority = rank * len(CUE_BY_FORM_INDEX) + form_index
            yield _Occurrence(sentence, form_index, start, end, priority)
            rank += 1


def _parse_occurrences(occurrences: tuple[_Occurrence, ...]) -> Iterator[Mention]:
    """Parse occurrences of the same cue consecutively, and return mentions in the input order."""
    for occurrence in occurrences:
        if not occurrence.sentence.tags:
            occurrence.sentence.assign_tags()
    for occurrence in sorted(occurrences, key=attrgetter("priority")):
        sentence, end, form_index = occurrence.sentence, occurrence.end, occurrence.form_index
        tags = sentence.tags if sentence.tags[end - 1] != "_" else sentence.expand_aside(end - 1)
        for statement in CUE_BY_FORM_INDEX[form_index].parser(
            sentence, tags, occurrence.start, end
        ):
            pattern = _PATTERN_BY_NAME.get(statement.pattern, PATTERN_BY_FORM_INDEX[form_index])
            if mention := _build_mention(sentence, pattern, statement):
                occurrence.mentions.append(mention)
    return chain.from_iterable(map(attrgetter("mentions"), occurrences))


def _build_mention(sentence: Sentence, pattern: Pattern, statement: Statement) -> Mention | None:
    parent, alternative = statement.parent, statement.alternative_parent
    terms = [term for term in statement.terms if term.label != parent.label]
    if sentence.document.clipped or sentence.is_start_truncated or sentence.is_end_truncated:
        if not is_complete(sentence, parent):
            return None
        terms = [term for term in terms if is_complete(sentence, term)]
        alternative = alternative if alternative and is_complete(sentence, alternative) else None
    if not terms or parent.label in EMPTY_NOUNS:
        return None
    return Mention(
        pattern.name,
        pattern.kind,
        parent,
        tuple(terms),
        sentence.text,
        sentence.offset,
        sentence.document.origin,
        alternative,
    )
