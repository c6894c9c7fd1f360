"""Finds the noun phrases of running text that may be terms, fast enough for a whole corpus.

Unlike the pattern grammar, the chunker has no cue that marks one end of the phrase, so it
resolves each noun-or-verb ambiguity from the neighboring tags (see `tagset`).
"""

from ontobuild.extraction.sentences import Sentence
from ontobuild.extraction.tagging import tag_text
from ontobuild.extraction.tagset import Tag, compile_rule
from ontobuild.extraction.word_classes import TRANSITIVE_VERBS, VERBAL_PARTICIPLES

_WORD = r"[<CONTENT_WORD|FUNCTION_WORD|FINITE_VERB|NUMBER>]"
_NOT_AFTER_SUBJECT = (
    r"(?<![<TO|PRONOUN|SUBORDINATOR|ADVERB|NEGATION|PLURAL_NOUN|PLURAL_OR_VERB|AUXILIARY>] )"
)
_FIRST_MODIFIER = (
    r"(?:<NOUN|ADJECTIVAL|PLURAL_MODIFIER|NAME_WORD|NAME_POSSESSIVE>"
    rf"|{_NOT_AFTER_SUBJECT}<NOUN_OR_VERB|NOUN_OR_PAST>"
    rf"|(?:(?<=[<DETERMINER|OF|ADJECTIVE>] )|(?<!{_WORD} ))<PARTICIPLE>"
    r"|(?<=[<DETERMINER|ADJECTIVE>] )<GERUND>)"
)
_LATER_MODIFIER = (
    r"(?:<SINGULAR|ADJECTIVE_OR_NOUN|PLURAL_MODIFIER|NAME_WORD|NAME_POSSESSIVE>"
    r"|(?<![<SINGULAR>] )<ADJECTIVE>"
    r"|(?<=[<ADJECTIVAL|NAME_ADJECTIVE>] )<NONFINITE|NOUN_OR_PAST>)"
)
# A word that can be a verb is one if an object follows it.
_HEAD = (
    r"(?:<NOUN|PLURAL_NOUN|PLURAL_MODIFIER|ADJECTIVE_OR_NOUN|CAPITALIZED>"
    rf"|{_NOT_AFTER_SUBJECT}(?:<NOUN_OR_VERB|NOUN_OR_PAST>(?! [<DETERMINER|PRONOUN>])"
    r"|<PLURAL_OR_VERB>"
    r"(?! [<DETERMINER|PRONOUN|NOUN|PLURAL_NOUN|ADJECTIVAL|NAME_WORD|SUBORDINATOR|NUMBER>]))"
    rf"|(?<=[<SINGULAR|ADJECTIVAL|CAPITALIZED>] )<GERUND>(?! {_WORD}))"
)
_CODE = r"(?: <CODE|NUMBER>(?! [<COMMON_NOUN|CAPITALIZED>]|\*))?"
# The initial character set lets the search skip the inside of words at a low cost.
_NOUN_CHUNK = compile_rule(
    r"[^<CONTENT_WORD|FUNCTION_WORD|FINITE_VERB|NUMBER>](?=[<CONTENT_WORD>])"
    rf"(?:{_FIRST_MODIFIER} (?:{_LATER_MODIFIER} ){{0,5}})?{_HEAD}{_CODE}"
)
_BRACKETS_TO_BREAKS = str.maketrans("()[]", ";;;;")
_POSSIBLE_VERB_TAGS = Tag.NOUN_OR_VERB + Tag.NOUN_OR_PAST + Tag.NONFINITE


def find_noun_chunks(sentence: Sentence) -> list[tuple[int, int]]:
    """Return the range of each chunk in the tagged `sentence`, including those in brackets."""
    text, tags = sentence.text, sentence.tags
    if (aside := tags.find("_")) >= 0:
        tags = tags[:aside] + tag_text(text[aside:].translate(_BRACKETS_TO_BREAKS))
    ranges = []
    for match in _NOUN_CHUNK.finditer(f".{tags}"):
        start, end = match.span()  # The added character and the matched one cancel out.
        end -= 1
        if tags[start] in _POSSIBLE_VERB_TAGS and (space := text.find(" ", start, end)) > 0:
            previous_tag = tags[start - 2] if start > 1 else "."
            if _is_verb(text[start:space].lower(), previous_tag):
                start = space + 1
        ranges.append((start, end))
    return ranges


def _is_verb(word: str, previous_tag: str) -> bool:
    """Return whether a chunk's first `word` takes the rest as its object: "and form tumors"."""
    if word in TRANSITIVE_VERBS:
        return previous_tag in (",", Tag.AND_OR)
    return word in VERBAL_PARTICIPLES and previous_tag not in Tag.ARTICLE
