"""The part-of-speech tags, and the notation of grammar rules over them.

The tagger overwrites each character of a word with the word's tag. A regular expression over the
tags is therefore a grammar rule, and its offsets are offsets into the text:

    The dhole (Cuon alpinus) is a wild dog, native to Asia.
    ddd nnnnn ______________ xx i jjjj vvv, aaaaaa tt CCCC.

Punctuation is tagged with punctuation, which rules write literally: `,` `.` `(` `)`, `"` for any
quotation mark, `;` for a semicolon, colon or dash, `_` for an aside (bracketed text, brackets
included), and `*` for any other symbol.
"""

import re


class Tag:
    """One letter for each set of parts of speech that a word can have, and classes of letters."""

    NOUN = "n"
    NOUN_OR_VERB = "v"
    NOUN_OR_PAST = "h"  # cut, set
    PLURAL_NOUN = "s"
    PLURAL_OR_VERB = "z"
    PLURAL_MODIFIER = "m"  # sports, as in "sports car"
    POSSESSIVE = "k"
    ADJECTIVE = "a"
    ADJECTIVE_OR_NOUN = "j"
    PARTICIPLE = "e"
    GERUND = "g"
    CAPITALIZED = "C"
    NAME_ADJECTIVE = "D"  # African
    NAME_POSSESSIVE = "K"
    NAME_PARTICLE = "l"  # van
    CODE = "L"  # A, B12, IV
    NUMBER = "9"
    THE = "d"
    INDEFINITE = "i"
    QUANTIFIER = "q"
    DEICTIC = "P"  # this, his
    PRONOUN = "u"
    OF = "o"
    TO = "t"
    PREPOSITION = "p"
    AND_OR = "&"
    CONJUNCTION = "c"  # because, but: the clause that follows is asserted
    SUBORDINATOR = "w"  # that, which, if
    AUXILIARY = "x"
    VERB = "y"
    ADVERB = "r"
    NEGATION = "!"

    SINGULAR = NOUN + NOUN_OR_VERB
    PLURAL = PLURAL_NOUN + PLURAL_OR_VERB + PLURAL_MODIFIER
    COMMON_NOUN = SINGULAR + PLURAL + ADJECTIVE_OR_NOUN
    """The words that are nouns wherever a noun is expected."""
    POSSIBLE_NOUN = COMMON_NOUN + NOUN_OR_PAST + GERUND
    AMBIGUOUS_VERB = NOUN_OR_VERB + PLURAL_OR_VERB + NOUN_OR_PAST
    FINITE_VERB = AUXILIARY + VERB
    NONFINITE = PARTICIPLE + GERUND
    ADJECTIVAL = ADJECTIVE + ADJECTIVE_OR_NOUN
    PROPER = CAPITALIZED + NAME_ADJECTIVE
    NAME_WORD = PROPER + CODE
    GENITIVE = POSSESSIVE + NAME_POSSESSIVE
    ARTICLE = THE + INDEFINITE
    DETERMINER = ARTICLE + QUANTIFIER + DEICTIC
    ADPOSITION = PREPOSITION + OF + TO
    FUNCTION_WORD = (
        DETERMINER + PRONOUN + ADPOSITION + AND_OR + CONJUNCTION + SUBORDINATOR + ADVERB + NEGATION
    )
    CONTENT_WORD = POSSIBLE_NOUN + ADJECTIVE + PARTICIPLE + NAME_WORD + GENITIVE
    """The words that can occur in a term."""


_TAG_NAMES = re.compile(r"<([A-Z_|]+)>")
_CHARACTER_SET_OR_TAG_NAMES = re.compile(rf"\[[^\]]*\]|{_TAG_NAMES.pattern}")


def compile_rule(rule: str) -> re.Pattern[str]:
    """Compile a regular expression in which `<A|B>` matches one word tagged `Tag.A` or `Tag.B`.

    Within a character set, as in `[^<A|B>,]`, it stands for the letters of those tags.

    >>> compile_rule("<ARTICLE> <NOUN|GERUND>(?![<ADPOSITION>,])").pattern
    '(?:[di]++) (?:[ng]++)(?![pot,])'
    """

    def expand(match: re.Match[str]) -> str:
        letters = _TAG_NAMES.sub(_get_letters, match[0])
        return f"(?:[{letters}]++)" if match[1] else letters

    return re.compile(_CHARACTER_SET_OR_TAG_NAMES.sub(expand, rule))


def _get_letters(names: re.Match[str]) -> str:
    return "".join(getattr(Tag, name) for name in names[1].split("|"))
