"""Cues: literal text that may signal a pattern, with cheap filters on the adjacent words."""

from collections.abc import Callable
from itertools import product

from ontobuild.extraction.patterns.statement import Parser
from ontobuild.extraction.tagging import tag_token
from ontobuild.extraction.tagset import compile_rule

_CONTEXT_LENGTH = 48
"""The maximum number of characters tagged on each side of a cue before its sentence is located."""


class Cue:
    """The surface forms that share a parser.

    Most occurrences are false positives, so the filters run first, in the order given here.

    Args:
        parser: Parses the sentence around an occurrence.
        slots: Alternatives separated by "|". A surface form takes one from each slot.
        prefixes: The alternative texts before the first slot.
        suffix: The text after the last slot.
        guard: Called with the document's text and the cue's offset; a false result rejects it.
        before: The tags that the previous word may have.
        after: A rule that the tags of the next three words must match.
    """

    def __init__(
        self,
        parser: Parser,
        *slots: str,
        prefixes: tuple[str, ...] = (" ",),
        suffix: str = " ",
        guard: Callable[[str, int], object] | None = None,
        before: str = "",
        after: str = "",
    ) -> None:
        self.parser = parser
        self.surface_forms = [
            prefix + " ".join(filter(None, words)) + suffix
            for words in product(*(slot.split("|") for slot in slots))
            for prefix in prefixes
        ]
        self.guard = guard
        self._previous_tags = before
        self._match_following = compile_rule(after).match if after else None

    def matches_context(self, text: str, start: int, end: int) -> bool:
        """Return whether the words beside `text[start:end]` pass `before` and `after`."""
        if self._previous_tags:
            context = text[start - _CONTEXT_LENGTH if start > _CONTEXT_LENGTH else 0 : start]
            words = context.rsplit(None, 1)
            if not words or tag_token(words[-1]).rstrip(",")[-1:] not in self._previous_tags:
                return False
        if self._match_following is None:
            return True
        words = text[end : end + _CONTEXT_LENGTH].split(None, 3)[:3]
        return self._match_following(" ".join(map(tag_token, words))) is not None
