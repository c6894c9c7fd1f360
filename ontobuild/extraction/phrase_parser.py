"""The noun phrase grammar's interface, for extractors that do not start from a pattern's cue.

Get a `Sentence` with `find_sentence`, `make_sentence` or `iterate_sentences`, and pass it to a
parser. As in a `Mention`, every index and `Phrase` offset is relative to `sentence.text`; add
`sentence.offset` for a document offset. `sentence.tags` has one tag for each character.

>>> from ontobuild.model.documents import Origin
>>> document = Document("Fuses\\nIt rained. A shunt is a kind of resistor.", Origin("notes"))
>>> [term.label for term in parse_terms(make_sentence(document, 0, 5))]
['fuse']
>>> sentence = find_sentence(document, document.text.index("shunt"))
>>> parse_category_after(sentence, len("A shunt is ")).label
'resistor'
"""

from collections.abc import Iterator

from ontobuild.extraction.phrases.coordination import (
    parse_conjuncts,
    resolve_terms,
)
from ontobuild.extraction.phrases.labelling import build_phrase
from ontobuild.extraction.phrases.noun_phrases import (
    DETERMINERS,
    NOUN_PHRASE,
)
from ontobuild.extraction.phrases.parents import parse_parent_after
from ontobuild.extraction.phrases.predicates import parse_predicate
from ontobuild.extraction.sentences import (
    MAX_CONTEXT_LENGTH,
    Sentence,
    locate_sentence,
    split_sentences,
)
from ontobuild.extraction.tagset import compile_rule
from ontobuild.model.documents import Document
from ontobuild.model.mentions import Phrase

_PHRASE = compile_rule(rf' *+{DETERMINERS}"?(?P<phrase>{NOUN_PHRASE})')
_TRAILING_PUNCTUATION = compile_rule(r'[ _".,;]*+<AND_OR>?')


def find_sentence(document: Document, offset: int) -> Sentence:
    """Return the tagged sentence that contains the character at the document `offset`."""
    return _tag_sentence(locate_sentence(document, offset, offset))


def make_sentence(document: Document, start: int, end: int) -> Sentence:
    """Tag `document.text[start:end]`, such as a heading, list item or cell, as one sentence.

    Leading bullets and surrounding spaces are removed, and a long text is truncated.
    """
    limit = start + 2 * MAX_CONTEXT_LENGTH
    return _tag_sentence(Sentence(document, start, min(end, limit), False, end > limit))


def iterate_sentences(
    document: Document, start: int = 0, end: int | None = None
) -> Iterator[Sentence]:
    """Yield the tagged sentences of `document.text[start:end]`, in linear time."""
    sentences = split_sentences(document, start, len(document.text) if end is None else end)
    return map(_tag_sentence, sentences)


def parse_terms(sentence: Sentence) -> list[Phrase]:
    """Parse the whole `sentence` as a term or coordinated terms.

    Returns:
        The terms, or an empty list if the text is a clause, an instruction or anything else
        than noun phrases. Bracketed text and final punctuation are ignored.
    """
    conjuncts = parse_conjuncts(sentence, sentence.tags, 0)
    if not conjuncts or not _TRAILING_PUNCTUATION.fullmatch(sentence.tags, conjuncts[-1].end):
        return []
    return resolve_terms(sentence, sentence.tags, conjuncts)


def parse_phrase_after(sentence: Sentence, start: int) -> Phrase | None:
    """Parse the noun phrase that begins at index `start`, after any determiners."""
    match = _PHRASE.match(sentence.tags, start)
    return build_phrase(sentence, sentence.tags, *match.span("phrase")) if match else None


def parse_category_after(sentence: Sentence, start: int) -> Phrase | None:
    """Parse the category that begins at index `start`: "volume" in "the main types of volumes"."""
    parent = parse_parent_after(sentence, sentence.tags, start)
    return parent.phrase if parent else None


def parse_genera(sentence: Sentence, start: int) -> list[Phrase]:
    """Parse the categories of a definition's predicate that begins at index `start`.

    "A painter and poet who ..." has two. A relational noun, as in "a part of ...", gives none.
    """
    return parse_predicate(sentence, sentence.tags, start).parents


def _tag_sentence(sentence: Sentence) -> Sentence:
    sentence.assign_tags()
    return sentence
