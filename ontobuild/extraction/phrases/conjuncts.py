"""Parse one conjunct of a list, and separate it from a following verb that looks like a noun."""

from ontobuild.extraction.lexicon import get_lexicon
from ontobuild.extraction.phrases.labelling import build_phrase, get_last_word
from ontobuild.extraction.phrases.noun_phrases import (
    DETERMINERS,
    NAME,
    NOUN_PHRASE,
    resolve_final_gerund,
)
from ontobuild.extraction.sentences import Sentence
from ontobuild.extraction.tagset import Tag, compile_rule
from ontobuild.extraction.word_classes import EMPTY_NOUNS, LIKELY_VERBS, TRANSPARENT_NOUNS
from ontobuild.model.mentions import Phrase

CONJUNCT = compile_rule(
    rf" *+(?:_++ )?{DETERMINERS}"  # the aside is an enumerator such as "(a)"
    r'(?:"(?P<title>[<NAME_WORD|THE|PRONOUN|DEICTIC>][^".,;_]{0,60}+)(?<! )(?=[,.]?")'
    # The description before a name is omitted: "the English poet John Keats", "the vast Sahara".
    r"|(?P<description>(?:(?><ADJECTIVAL|NAME_ADJECTIVE> )*+(?:<SINGULAR> ){1,2}"
    rf"(?={NAME}(?! [<NOUN|PLURAL_NOUN>]| <NOUN_OR_VERB>[.,;]))"
    rf"|(?><ADJECTIVAL|PARTICIPLE> )++(?={NAME}(?! [<COMMON_NOUN>])))(?=[<PROPER>]{{2}}))?"
    rf'"?(?P<phrase>{NOUN_PHRASE}))'
)
# Half of all conjuncts are one word or a plain name before punctuation, which this matches faster.
_SIMPLE_CONJUNCT = compile_rule(
    r"(?:<COMMON_NOUN>|<PROPER>(?: <CAPITALIZED>)*+)(?=[,.;)]|$| <AND_OR> )(?! [<AND_OR>] )"
)
# A conjunct without its head noun: "igneous," or "Alzheimer's and".
_BARE_MODIFIER = compile_rule(
    r' *+(?:_++ )?(?:<THE|QUANTIFIER> )?"?(?P<phrase><ADJECTIVE|PARTICIPLE|GENITIVE>)'
    r'(?=[ _"]*+(?:[,.;)<AND_OR>]|$))'
)
# A conjunct without its prefix: "2" in "types 1 and 2".
_BARE_NUMBER = compile_rule(r"<NUMBER>(?! [<NOUN|PLURAL|ADJECTIVAL|NAME_WORD|OF>]|\*)")
_COMPLEMENT = compile_rule(
    r" (?:<OF> (?:<SINGULAR> )?<SINGULAR|GERUND>"  # "loss of muscle tone"
    r"|<PREPOSITION> (?:<ADJECTIVAL|SINGULAR> )?<SINGULAR|PLURAL>"  # "crimes against humanity"
    r"|(?<![<PLURAL>] )<OF> "  # "inflammation of the liver"
    r"(?:<THE> (?:<ADJECTIVAL|SINGULAR> )?)?<SINGULAR|PLURAL>)"
    r"(?! [<COMMON_NOUN|CAPITALIZED>])"
)
_PREDICATE_FOLLOWS = compile_rule(
    r'[ _"]*+(?:[,<AND_OR>]|(?><ADVERB> )*+[<FINITE_VERB|AMBIGUOUS_VERB|PARTICIPLE|NEGATION>])'
)
_OBJECT_FOLLOWS = compile_rule(r" [<DETERMINER|PRONOUN|NUMBER>]")
_NOUN_FOLLOWS = compile_rule(r" [<NOUN|PLURAL_NOUN|PLURAL_OR_VERB|ADJECTIVAL>]")
_GERUND_CLAUSE = compile_rule(r"<GERUND> [<TO|DETERMINER|PRONOUN>]")
_POSSIBLE_VERB = compile_rule(
    r"(?<=[<SINGULAR|NOUN_OR_PAST|ADJECTIVE_OR_NOUN|CAPITALIZED|CODE|NUMBER|GERUND>_]) "
    r"(<NOUN_OR_VERB|NOUN_OR_PAST>|<PLURAL_OR_VERB>(?= ))"
)
_FINAL_POSSIBLE_VERB = compile_rule(r" <AMBIGUOUS_VERB>$|(?<![<ADJECTIVAL>]) <ADJECTIVE_OR_NOUN>$")
_WORD_AFTER_NAME = compile_rule(rf"{NAME} (<ADJECTIVAL|NOUN_OR_VERB>) ")
_NAME_BEFORE_VERB = compile_rule(rf"{NAME}(?: <NUMBER>)?(?= [<AMBIGUOUS_VERB|PARTICIPLE>])")


def parse_conjunct(
    sentence: Sentence, tags: str, start: int, previous: Phrase | None, precedes_verb: bool
) -> Phrase | None:
    """Parse the conjunct that begins at index `start`, looking through "several kinds of".

    Args:
        previous: The preceding conjunct of the list.
        precedes_verb: Whether the list is in a subject, so that its last words may be the verb.
    """
    if simple := _SIMPLE_CONJUNCT.match(tags, start):
        return build_phrase(sentence, tags, start, simple.end())
    text = sentence.text
    follows_number = previous and tags[previous.end - 1] == Tag.NUMBER
    if follows_number and (number := _BARE_NUMBER.match(tags, start)):
        return Phrase(text[start : number.end()], start, number.end())
    while match := CONJUNCT.match(tags, start):
        start, end = match.span("phrase")
        if start < 0:
            return build_phrase(sentence, tags, *match.span("title"))
        if match["description"] and text[start:end].rstrip("s").isupper():
            # Without an article, an acronym is the head: "messenger RNA", but "the band ABBA".
            has_article = tags.endswith(f"{Tag.THE} ", 0, match.start("description"))
            if not (has_article and tags[start - 2] in Tag.SINGULAR):
                start = match.start("description")
        if tags[end - 1] == Tag.GERUND:
            end = resolve_final_gerund(text, tags, start, end)
        if tags[end : end + 1] != " " and not precedes_verb:
            return build_phrase(sentence, tags, start, end)
        end = find_end_before_verb(sentence, tags, start, end, previous, precedes_verb)
        term = build_phrase(sentence, tags, start, end) if end > start else None
        if term is None or term.named or not text.startswith((" of ", " against "), end):
            return term
        head = get_last_word(term)
        if head not in TRANSPARENT_NOUNS:
            complement = _COMPLEMENT.match(tags, end)
            if complement is None or (Tag.THE in complement[0] and head in EMPTY_NOUNS):
                return term
            return build_phrase(sentence, tags, start, complement.end())
        start = end + len(" of ")
    modifier = _BARE_MODIFIER.match(tags, start)
    return build_phrase(sentence, tags, *modifier.span("phrase")) if modifier else None


def find_end_before_verb(
    sentence: Sentence,
    tags: str,
    start: int,
    end: int,
    previous: Phrase | None,
    precedes_verb: bool,
) -> int:
    """Return the end of the noun phrase `tags[start:end]` without a verb that it absorbed.

    The result is `start` if the whole span is a verb.
    """
    if previous and previous.named and (name := _NAME_BEFORE_VERB.match(tags, start, end)):
        is_coordinated = tags.startswith(f" {Tag.AND_OR}", end)
        return name.end() if precedes_verb or not is_coordinated else end
    first_tag = tags[start]
    if first_tag == Tag.GERUND and _GERUND_CLAUSE.match(tags, start):
        return start
    if _OBJECT_FOLLOWS.match(tags, end):
        if verb := _FINAL_POSSIBLE_VERB.search(tags, start, end):
            return _strip_asides(tags, start, verb.start())
        is_single_word = " " not in tags[start:end]
        if previous and is_single_word and first_tag in Tag.AMBIGUOUS_VERB + Tag.GERUND:
            return start
    if not precedes_verb:
        is_verb = previous and first_tag == Tag.PLURAL_OR_VERB and _NOUN_FOLLOWS.match(tags, end)
        return start if is_verb else end
    if _PREDICATE_FOLLOWS.match(tags, end):
        return end
    spans = [verb.span(1) for verb in _POSSIBLE_VERB.finditer(tags, start, end + 1)]
    if not spans:
        return end
    # A final verb is less likely than a verb and its object: "such as Black tidy code."
    is_final = spans[0][1] == end and tags[end : end + 1] in "."
    word = _WORD_AFTER_NAME.match(tags, start, spans[0][0]) if is_final else None
    if word and sentence.text[slice(*word.span(1))] in get_lexicon().verbs:
        spans = [word.span(1)]
    likely_spans = [span for span in spans if sentence.text[slice(*span)] in LIKELY_VERBS]
    # Before a preposition or an adverb, the verb is the last word.
    is_last = spans[-1][1] == end and tags.startswith(" ", end)
    verb_start, _ = likely_spans[0] if likely_spans else spans[-1 if is_last else 0]
    return _strip_asides(tags, start, verb_start)


def _strip_asides(tags: str, start: int, end: int) -> int:
    return start + len(tags[start:end].rstrip(" _"))
