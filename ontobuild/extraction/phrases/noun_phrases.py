"""The boundaries of a base noun phrase, parsed rightwards from its start or leftwards."""

from ontobuild.extraction.lexicon import get_lexicon
from ontobuild.extraction.phrases.labelling import build_phrase
from ontobuild.extraction.phrases.usage import occurs_in_any_case
from ontobuild.extraction.sentences import Sentence
from ontobuild.extraction.tagset import Tag, compile_rule
from ontobuild.extraction.word_classes import (
    GERUND_GOVERNORS,
    LIKELY_VERBS,
    MODALS,
    VERBAL_PARTICIPLES,
)
from ontobuild.model.mentions import Phrase

_VERSION_NUMBER = r" <NUMBER>(?! [<SINGULAR|PLURAL>])"
NAME = (
    r"<NAME_WORD|NAME_POSSESSIVE>"
    r"(?> (?><NAME_PARTICLE> |[<AND_OR>] |<OF> (?:<THE> )?|<THE> (?=[<PROPER>]))*+"
    rf"<NAME_WORD|NAME_POSSESSIVE>|{_VERSION_NUMBER})*+"
    r"(?<![<NAME_POSSESSIVE>])"
)
"""Vincent van Gogh, Procter & Gamble, Joan of Arc, Alexander the Great, Apollo 11."""

_MODIFIER = (
    r"(?:<SINGULAR|ADJECTIVAL|PLURAL_MODIFIER|GENITIVE|CODE|NUMBER>"
    # After a noun, a name or a participle starts a new phrase: "the poet Keats", "a cat named Tom".
    r"|(?<![<SINGULAR|NOUN_OR_PAST|PLURAL_MODIFIER>] )<PROPER|NAME_PARTICLE|NOUN_OR_PAST>"
    r"|(?<![<SINGULAR|NOUN_OR_PAST|PLURAL_MODIFIER|CAPITALIZED|CODE>] )<NONFINITE>"
    # "adult onset Still disease"
    r"|(?<=[<NOUN>] )<PROPER>(?= [<NOUN|PLURAL_NOUN>]| <NOUN_OR_VERB>[.,;])"
    # "a rare sexually transmitted infection"
    r"|(?<=[<ADJECTIVAL>] )<ADVERB>(?= [<PARTICIPLE|ADJECTIVE>])"
    # "a commit message"
    r"|(?<=[<ARTICLE>] )<VERB>"
    # "computed tomography (CT) scan"
    r"|(?<=[<SINGULAR|ADJECTIVAL|NAME_WORD>] )_++"
    r"(?= [<NOUN|PLURAL_NOUN>]"
    r"| <COMMON_NOUN>(?:[.,;]| [<AUXILIARY|AND_OR|SUBORDINATOR|ADPOSITION>_]|$)))"
)
_HEAD = (
    # "interleukin 6", "vitamins A, C and E"
    r"(?:<SINGULAR>(?: <NUMBER>(?! [<COMMON_NOUN|ADJECTIVE|NAME_WORD|OF|TO>]|\*))?"
    r"|<PLURAL>(?: <CODE|NUMBER>(?=(?:,| <AND_OR>) [<CODE|NUMBER>]))?"
    r"|<ADJECTIVE_OR_NOUN>"
    # After a noun, these are verbs if an object or an adverbial follows.
    r"|(?<![<SINGULAR|CAPITALIZED>] )<NOUN_OR_PAST|GERUND>"
    r"|<NOUN_OR_PAST|GERUND>(?! [<PREPOSITION|TO|DETERMINER|ADVERB|NUMBER|PROPER|ADJECTIVE>])"
    r"|(?<=[<SINGULAR|ADJECTIVE_OR_NOUN>] )<CODE>"
    r"|(?<=[<ARTICLE>] )<VERB>"
    # An adjective used as a noun: "a synthetic anticoagulant."
    r"|(?<=[<ADJECTIVAL>] )<ADJECTIVE>(?=[.,;]| [<SUBORDINATOR|PARTICIPLE>_]))"
)
NOUN_PHRASE = rf"(?:(?:{_MODIFIER} ){{0,7}}{_HEAD}|{NAME})"
"""Modifiers and a head noun, or a name."""

DETERMINERS = (
    r"(?>(?:<DETERMINER>|<NUMBER>|<ADVERB>(?= [<ADJECTIVE|PARTICIPLE|QUANTIFIER>])"
    r"|(?<=[<QUANTIFIER>] )<OF>) ++)*+"
)
"""Any words before a noun phrase that are not part of its label, such as "very many of the"."""

# Matched against reversed tags, so the head comes first and a lookahead sees the previous word.
_REVERSED_NOUN_PHRASE = compile_rule(
    r'[ _"]*+(?P<phrase>'
    r"(?:<NUMBER|CODE> )?<PROPER>"
    r"(?> (?><NAME_PARTICLE> |(?:<THE> )?<OF> (?=[<CAPITALIZED>]))*+<NAME_WORD|NAME_POSSESSIVE>)*+"
    r"|(?:<CODE> |<NUMBER> (?=[<NOUN>]))?<POSSIBLE_NOUN>"
    r"(?> (?:<NOUN|ADJECTIVAL|NAME_WORD|NAME_POSSESSIVE|PLURAL_MODIFIER>"
    r"|<NUMBER>(?= [<SINGULAR>])"
    # After a subject, an adverb or "to", a word that can be a verb is one.
    r"|<NOUN_OR_VERB>(?! [<PLURAL_NOUN|PLURAL_OR_VERB|PRONOUN|TO|ADVERB|SUBORDINATOR|NEGATION>])"
    r"|<PARTICIPLE|NOUN_OR_PAST>(?= [<DETERMINER|PREPOSITION|OF|ADJECTIVAL|NAME_ADJECTIVE|VERB>]"
    r"| <ADVERB> [<DETERMINER|PREPOSITION|OF>]|$)"
    r"|<GERUND>(?= [<DETERMINER|OF|ADJECTIVAL|NAME_ADJECTIVE>]|$)))*+)"
)
_POSSIBLE_VERB = compile_rule(r"(?<=[^<DETERMINER|ADJECTIVAL>] )<NOUN_OR_VERB|ADJECTIVE_OR_NOUN> ")
_WORDS_BEFORE_VERBS = (
    *("I ", "We ", "They ", "You "),
    *(f" {word} " for word in sorted(MODALS | {"we", "they", "you"})),
)
_FOLLOWING_NOUNS = compile_rule(r"(?: <SINGULAR>)? <SINGULAR|PLURAL>")
_TAGS_BEFORE_VERBS = (Tag.PRONOUN, Tag.TO, Tag.AUXILIARY, Tag.PLURAL_NOUN)
_INTERROGATIVES = (" whether ", " how ", " what ")
_ARTICLES = ("a", "an", "the")
_VERB_TAGS = Tag.VERB + Tag.AMBIGUOUS_VERB + Tag.PARTICIPLE
_DETERMINER_TAGS = Tag.DETERMINER + Tag.NUMBER + Tag.ADVERB + ' "'
_ATTRIBUTE_TAGS = Tag.ADJECTIVAL + Tag.PARTICIPLE + " "


def parse_noun_phrase_before(
    sentence: Sentence, tags: str, end: int, *, as_parent: bool = False
) -> Phrase | None:
    """Parse the noun phrase that ends at index `end`, or before an aside there."""
    match = _REVERSED_NOUN_PHRASE.match(tags[:end][::-1])
    if match is None:
        return None
    text, start, end = sentence.text, end - match.end(), end - match.start("phrase")
    if tags.find(" ", start, end) >= 0:
        for verb in _POSSIBLE_VERB.finditer(tags, start, end):
            is_likely_verb = text[verb.start() : verb.end() - 1] in LIKELY_VERBS
            if is_likely_verb or text.endswith(_WORDS_BEFORE_VERBS, 0, verb.start()):
                start = verb.end()
    elif start > 2 and tags[start - 2] == Tag.GERUND:
        start = _include_attributive_gerund(sentence, tags, start, end)
    return build_phrase(sentence, tags, start, end, as_parent)


def resolve_final_gerund(text: str, tags: str, start: int, end: int) -> int:
    """Return the real end of the phrase `text[start:end]`, whose last word is an -ing form.

    It is a modifier in "machine learning models", and a verb in "a firm making toys".
    """
    noun_end = tags.rfind(" ", start, end)
    if noun_end < 0 or tags[noun_end - 1] not in Tag.SINGULAR:
        return end
    gerund, lexicon = text[noun_end + 1 : end], get_lexicon()
    nouns = _FOLLOWING_NOUNS.match(tags, end)
    if gerund in VERBAL_PARTICIPLES:
        return noun_end if tags.startswith(" ", end) else end
    if nouns is None:
        return noun_end if text.startswith(_INTERROGATIVES, end) else end
    # After "a", an object is a bare plural or mass noun, and a head is a singular count noun.
    head = text[end : nouns.end()].rpartition(" ")[2]
    is_object = tags[:start].rstrip(_ATTRIBUTE_TAGS).endswith(Tag.INDEFINITE) and (
        tags[nouns.end() - 1] in Tag.PLURAL or lexicon.plurals.get(head, [""])[0] == head
    )
    is_compound = gerund in lexicon.plurals or lexicon.is_count_only(head)
    return nouns.end() if is_compound and not is_object else noun_end


def _include_attributive_gerund(sentence: Sentence, tags: str, start: int, end: int) -> int:
    """Return the start of "operating systems" after "runs on", but of "insects" after "eating"."""
    text = sentence.text
    gerund_start = len(tags[: start - 1].rstrip(Tag.GERUND))
    gerund = text[gerund_start : start - 1]
    if gerund_start < 2 or gerund in VERBAL_PARTICIPLES or tags[start] in Tag.PROPER:
        return start
    previous_words = text[: gerund_start - 1].lower().rsplit(" ", 2)[-2:]
    previous_tag = tags[gerund_start - 2]
    if (
        previous_tag in Tag.SINGULAR and gerund in get_lexicon().plurals
    ):  # "machine learning models"
        noun_start = len(tags[: gerund_start - 1].rstrip(previous_tag))
        is_subject = tags[:noun_start].rstrip(_ATTRIBUTE_TAGS).endswith(Tag.INDEFINITE)
        if not (is_subject or tags[:noun_start].rstrip()[-1:] in _TAGS_BEFORE_VERBS):
            return noun_start
    if previous_tag in Tag.ADPOSITION:  # "ported to operating systems", but "good at hunting deer"
        is_adjectival = tags[: gerund_start - 1].rstrip(previous_tag).endswith(f"{Tag.ADJECTIVE} ")
        is_verb = is_adjectival or not GERUND_GOVERNORS.isdisjoint(previous_words)
    else:
        is_verb = previous_tag not in _VERB_TAGS or previous_words[-1] in GERUND_GOVERNORS
    singular = text[gerund_start:end].removesuffix("s")
    is_compound = (
        not is_verb
        or (gerund in get_lexicon().adjectives and previous_words[-1] != "by")
        or any(occurs_in_any_case(sentence, f"{article} {singular}") for article in _ARTICLES)
    )
    return gerund_start if is_compound else start


def skip_determiners_before(tags: str, start: int) -> int:
    """Return the end of the token before the determiners that precede `start`, or 0."""
    return len(tags[:start].rstrip(_DETERMINER_TAGS))


def skip_punctuation_before(tags: str, start: int) -> int:
    """Return the end of the last word before `start`, ignoring a comma or an opening bracket."""
    return len(tags[:start].rstrip(" ,("))


def get_article_tag(tags: str, phrase: Phrase) -> str:
    """Return the tag before `phrase` and its adjectives, which is its article's if it has one."""
    return tags[: phrase.start].rstrip(_ATTRIBUTE_TAGS)[-1:]
