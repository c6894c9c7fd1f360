"""The input and output of a pattern's parser."""

from collections.abc import Callable, Sequence

from msgspec import Struct

from ontobuild.extraction.sentences import Sentence
from ontobuild.model.mentions import Phrase


class Statement(Struct, frozen=True, gc=False):
    """A parent and its terms, as parsed around one cue."""

    parent: Phrase
    terms: Sequence[Phrase]
    alternative_parent: Phrase | None = None
    pattern: str = ""
    """The pattern's name, if the words around the cue make it differ from the cue's pattern."""


type Parser = Callable[[Sentence, str, int, int], Sequence[Statement]]
"""Called with a sentence, its tags, and the start and end index of the cue."""
