"""Tag text with the letters of `tagset`, from the lexicon and each word's form."""

import re
import sys

from ontobuild.extraction import word_classes
from ontobuild.extraction.inflection import singularize_word
from ontobuild.extraction.lexicon import get_lexicon
from ontobuild.extraction.tagset import Tag

_MAX_CACHED_TOKENS = 1_000_000
_MAX_WORD_LENGTH = 60
_ASIDE_MASK = "\0"

_CLOSED_CLASS_TAGS = {
    spelling: tag
    for tag, words in {
        Tag.ADJECTIVE: word_classes.ADJECTIVES,
        Tag.VERB: word_classes.VERBS,
        Tag.NOUN_OR_VERB: word_classes.NOUNS,
        Tag.PARTICIPLE: word_classes.PARTICIPLES,
        Tag.PLURAL_MODIFIER: word_classes.ATTRIBUTIVE_PLURALS,
        Tag.NAME_PARTICLE: word_classes.NAME_PARTICLES,
        Tag.ADVERB: word_classes.ADVERBS,
        Tag.QUANTIFIER: word_classes.QUANTIFIERS,
        Tag.DEICTIC: word_classes.DEICTICS,
        Tag.PRONOUN: word_classes.PRONOUNS,
        Tag.PREPOSITION: word_classes.PREPOSITIONS,
        Tag.CONJUNCTION: word_classes.ASSERTING_CONJUNCTIONS,
        Tag.SUBORDINATOR: word_classes.SUBORDINATORS,
        Tag.AUXILIARY: word_classes.AUXILIARIES,
        Tag.NEGATION: word_classes.NEGATIONS,
        Tag.THE: ["the", "The"],
        Tag.INDEFINITE: ["a", "an"],
        Tag.OF: ["of"],
        Tag.TO: ["to"],
        Tag.AND_OR: ["and", "or", "and/or", "&"],
        Tag.PLURAL_NOUN: ["species", "subspecies", "cattle", "people"],
        "*": ["e.g.", "i.e."],
    }.items()
    for word in words
    for spelling in (word, word.replace("'", "’"))
}
_PUNCTUATION_TAGS = (
    {",": ",", "(": "(", "[": "(", ")": ")", "]": ")", "_": "_", _ASIDE_MASK: "_", "&": Tag.AND_OR}
    | dict.fromkeys(".!?", ".")
    | dict.fromkeys("\"“”‘’'«»", '"')
    | dict.fromkeys(";:—–-", ";")
)
_ALPHANUMERIC = r"[^\W_]"
_WORD_CONTINUATION = (
    rf"{_ALPHANUMERIC}++|[\u0300-\u036f]"
    rf"|(?:[-–'’′/&]|_{{1,2}}|['’′+]-)(?={_ALPHANUMERIC})"  # T-cell, ssl_context, 5′-end
    rf"|\.(?={_ALPHANUMERIC})"  # Node.js
    r"|(?<=\d),(?=[\dA-Z])|(?<=\b[A-Z]),(?=[A-Z]\b)"  # 1,4-dioxane, N,N-dimethylformamide
)
_WORD_OR_SYMBOL = re.compile(
    r"(?P<word>(?:[A-Z]\.)+(?!\w)"
    rf"|(?:{'|'.join(map(re.escape, sorted(word_classes.ABBREVIATIONS)))})\."
    r"|__[a-z]\w*__"
    rf"|(?:^\.(?=[A-Z]))?{_ALPHANUMERIC}(?>{_WORD_CONTINUATION})*+(?:\+\+?|#)?)"
    r"|[_\0]+|."
)
_SIMPLE_WORD = re.compile(rf"{_ALPHANUMERIC}++(?:[-–'’/]{_ALPHANUMERIC}++)*+")
_CODE = re.compile(r"[A-Z]\d*|[IVX]+[ABC]?")
_NUMBER = re.compile(r"\d[\d.,/–-]*(?:st|nd|rd|th|s)?(?:-century)?")
_CLITIC = re.compile(r"(?:n['’]t|['’](?:ve|re|ll|d|m))$")
# The tag of a hyphenated word, by the tag of its last part. Any other makes it an adjective.
_COMPOUND_TAGS = (
    dict.fromkeys(Tag.SINGULAR + Tag.NOUN_OR_PAST + Tag.NUMBER + Tag.CODE, Tag.NOUN)
    | dict.fromkeys(Tag.PLURAL, Tag.PLURAL_NOUN)
    | dict.fromkeys(Tag.ADJECTIVE_OR_NOUN + Tag.VERB, Tag.ADJECTIVE_OR_NOUN)
    | {tag: tag for tag in Tag.PROPER}
)
_ADJECTIVE_ENDINGS = ("ful", "less", "like", "able", "ible", "ular", "rous", "eous", "ious")
_BRACKETS = re.compile(r"[(\[](?:(?<=\()(?>[^()]++|\([^()]*+\))*+\)|(?<=\[)[^\[\]]*+\])")
_BOUND_BRACKETS = re.compile(
    r"(?<=\w)\([IVX]+\)"  # iron(III)
    r"|(?<=\w)\(\w++\)\d"  # Ca(OH)2
    r"|\([\w,+±-]{1,6}+\)-\w"  # (R)-limonene
    r"|(?<=[a-z])(?P<argument>\([a-z\d][a-z\d -]{3,40}+\))"  # poly(vinyl chloride)
)
_BRACKETS_TO_LETTERS = str.maketrans(dict.fromkeys("() ,+±", "x"))


def tag_word(word: str) -> str:
    """Return the tag of `word` out of context.

    >>> [tag_word(word) for word in ("otters", "hunt", "aquatic", "African", "Picasso")]
    ['s', 'v', 'j', 'D', 'C']
    """
    if word in _CLOSED_CLASS_TAGS:
        return _CLOSED_CLASS_TAGS[word]
    if not word.isalpha():
        return _tag_complex_word(word)
    is_known = word in get_lexicon().words
    if word[0].isupper():
        return _tag_capitalized_word(word, word) if is_known or word.isupper() else Tag.CAPITALIZED
    return _tag_known_word(word) if is_known else _guess_tag(word)


def _tag_complex_word(word: str) -> str:
    """Tag a word that contains digits, hyphens or other punctuation."""
    if word.endswith(("'s", "’s")):
        return Tag.NAME_POSSESSIVE if word[0].isupper() else Tag.POSSESSIVE
    if word[0].isdigit() and _NUMBER.fullmatch(word):
        return Tag.NUMBER
    prefix, _, last = word.rpartition("-")
    # The capitals of "X-ray" and "DNA-binding" do not make a name.
    if word.lstrip(".")[:1].isupper() and not (prefix.isupper() and last.islower()):
        return _tag_capitalized_word(word, last)
    if word in get_lexicon().words:
        return _tag_known_word(word)
    if not (prefix and last):
        if _CLITIC.search(word):
            return Tag.AUXILIARY
        return _guess_tag(word) if word.replace("/", "").isalpha() else Tag.NOUN
    if last.endswith("ness"):  # "light-headedness"
        return Tag.NOUN
    if last in word_classes.NUMBERS:
        return Tag.QUANTIFIER
    tag = _COMPOUND_TAGS.get(tag_word(last), Tag.ADJECTIVE)
    first_tag = tag_word(word.partition("-")[0] or last)
    is_attributive = tag == Tag.NOUN and first_tag in Tag.ADJECTIVAL + Tag.QUANTIFIER + Tag.NUMBER
    return Tag.ADJECTIVE_OR_NOUN if is_attributive else tag


def _tag_capitalized_word(word: str, last_part: str) -> str:
    lexicon = get_lexicon()
    if last_part in lexicon.adjectives or last_part in lexicon.pasts:
        return Tag.NAME_ADJECTIVE
    return Tag.CODE if word.isupper() and _CODE.fullmatch(word) else Tag.CAPITALIZED


def _tag_known_word(word: str) -> str:
    lexicon = get_lexicon()
    if word in lexicon.gerunds:
        return Tag.GERUND
    is_verb = word in lexicon.verbs
    if (singular := singularize_word(word)) != word:
        if not is_verb:
            return Tag.PLURAL_NOUN
        is_noun = singular in lexicon.plurals or singular in word_classes.NOUNS
        return Tag.PLURAL_OR_VERB if is_noun else Tag.VERB
    if word in lexicon.pasts:
        is_noun = word in lexicon.plurals and (is_verb or not word.endswith("ed"))
        return Tag.NOUN_OR_PAST if is_noun else Tag.PARTICIPLE
    if word in lexicon.plurals or word in lexicon.singulars:
        if word in lexicon.adjectives:
            return Tag.ADJECTIVE_OR_NOUN
        return Tag.NOUN_OR_VERB if is_verb else Tag.NOUN
    if word in lexicon.adjectives:
        return Tag.ADJECTIVE
    return Tag.ADVERB if word in lexicon.adverbs else Tag.VERB


def _guess_tag(word: str) -> str:
    if singularize_word(word) != word:
        return Tag.PLURAL_NOUN
    if word.endswith(_ADJECTIVE_ENDINGS):
        return Tag.ADJECTIVE
    if word.endswith("ed") and not word.endswith(("eed", "iped", "shed")):
        return Tag.PARTICIPLE
    if word.endswith("ly") and not word.endswith(("fly", "family", "lily", "aly", "ctyly")):
        return Tag.ADVERB
    return Tag.ADJECTIVE_OR_NOUN if word.endswith(("ic", "al", "ive", "ous")) else Tag.NOUN


class _TokenTagCache(dict[str, str]):
    """Maps a token, which is text without spaces, to its tags. Misses are computed."""

    def __missing__(self, token: str) -> str:
        if len(token) > _MAX_WORD_LENGTH:
            return _WORD_OR_SYMBOL.sub(_tag_word_or_symbol, token)
        if token.isalpha():
            tags = tag_word(token) * len(token)
        elif token.endswith((",", ";", ":", '"', ")")) or _ends_with_full_stop(token):
            tags = self[token[:-1]] + _PUNCTUATION_TAGS[token[-1]]
        elif _SIMPLE_WORD.fullmatch(token):
            tags = tag_word(token) * len(token)
        elif token.startswith(('"', "(")):
            tags = token[0] + self[token[1:]]
        else:
            tags = _WORD_OR_SYMBOL.sub(_tag_word_or_symbol, token)
        if len(self) >= _MAX_CACHED_TOKENS:
            self.clear()
        self[token] = tags = sys.intern(tags)
        return tags


def _ends_with_full_stop(token: str) -> bool:
    """Return whether `token` ends with a full stop that belongs to no initial or abbreviation."""
    return (
        token.find(".") == len(token) - 1 > 1
        and not token[-2].isupper()
        and token[:-1].lstrip('"(') not in word_classes.ABBREVIATIONS
    )


def _tag_word_or_symbol(match: re.Match[str]) -> str:
    text = match[0]
    if match["word"] and len(text) <= _MAX_WORD_LENGTH:
        return tag_token(text) if text.isalpha() else tag_word(text) * len(text)
    return (" " if text.isspace() else _PUNCTUATION_TAGS.get(text[0], "*")) * len(text)


tag_token = _TokenTagCache().__getitem__
"""Return the tags of a token, including those of its punctuation."""


def tag_text(text: str) -> str:
    """Return one tag for each character of `text`, which is a sentence or a part of one.

    >>> tag_text("a dhole (Cuon alpinus) is native to Asia.")
    'i nnnnn ______________ xx aaaaaa tt CCCC.'
    """
    if "(" in text or "[" in text:
        text = _BRACKETS.sub(_mask_brackets, text)
    return " ".join(map(tag_token, text.split(" ")))


def _mask_brackets(brackets: re.Match[str]) -> str:
    """Blank an aside, or replace the punctuation of brackets that are part of a word by letters."""
    text, start = brackets.string, brackets.start()
    if bound := _BOUND_BRACKETS.match(text, start):
        # After a noun, as in "wheat(a grain)", only the space before an aside is missing.
        word = text[max(0, start - _MAX_WORD_LENGTH) : start].rpartition(" ")[2].lower()
        lexicon = get_lexicon()
        if not (bound["argument"] and (word in lexicon.plurals or word in lexicon.singulars)):
            return brackets[0].translate(_BRACKETS_TO_LETTERS)
    return _ASIDE_MASK * len(brackets[0])
