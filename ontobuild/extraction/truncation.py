"""Detect phrases at the edge of a snippet or a truncated sentence, which may be incomplete."""

import re

from ontobuild.extraction.sentences import Sentence
from ontobuild.model.mentions import Phrase

_ELLIPSIS = r"(?:\.\.\.|…)"
_EDGE = rf" *(?:{_ELLIPSIS}|$)"
_WORD = r"(?: (?!and\b|or\b)[\w-]*)?"
# What remains of "birds of prey" or "snow leopards" where the text is truncated.
_TRUNCATED_AFTER_PLURAL = re.compile(rf"(?: o| (?:of|against){_WORD})?{_EDGE}")
_TRUNCATED_AFTER_SINGULAR = re.compile(rf"(?:[-'’]| of| against)?{_WORD}{_EDGE}")
# After a bare article the phrase is complete, but it may be the end of "the prey of the dhole".
_TRUNCATED_BEFORE = re.compile(rf"(?:^|{_ELLIPSIS})[ '’-]*(?:the |an? )?$")


def is_complete(sentence: Sentence, phrase: Phrase) -> bool:
    """Return whether `phrase` touches no position where the text was truncated."""
    document, text = sentence.document, sentence.text
    truncated_after = _TRUNCATED_AFTER_PLURAL if phrase.plural else _TRUNCATED_AFTER_SINGULAR
    if (document.clipped or sentence.is_end_truncated) and truncated_after.match(text, phrase.end):
        return False
    if sentence.is_start_truncated:
        return phrase.start > sentence.first_word_start
    if not document.clipped:
        return True
    start = sentence.offset + phrase.start
    if start == 0:
        # A snippet that starts with its page's title starts at the beginning of the page.
        title = document.origin.title.partition(" (")[0]
        return bool(title) and text[0].isupper() and text.startswith(title)
    return not _TRUNCATED_BEFORE.search(document.text, max(0, start - 12), start)
