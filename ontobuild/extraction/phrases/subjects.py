"""Parse the subject of a clause, if it is a term and not a pronoun or part of a longer phrase."""

import re

from msgspec import Struct
from msgspec.structs import replace

from ontobuild.extraction.lexicon import get_lexicon
from ontobuild.extraction.phrases.capitalization import (
    convert_to_common_plural,
    starts_with_common_word,
)
from ontobuild.extraction.phrases.coordination import parse_conjuncts, resolve_terms
from ontobuild.extraction.phrases.ellipsis import is_incomplete
from ontobuild.extraction.phrases.labelling import build_phrase, get_last_word, has_noun_modifier
from ontobuild.extraction.phrases.noun_phrases import NOUN_PHRASE
from ontobuild.extraction.sentences import Sentence
from ontobuild.extraction.tagset import Tag, compile_rule
from ontobuild.extraction.word_classes import (
    ANAPHORIC_MODIFIERS,
    EMPTY_NOUNS,
    RELATIONAL_NOUNS,
    VERBAL_PARTICIPLES,
)
from ontobuild.model.mentions import Phrase

_INTRODUCTION = compile_rule(
    r"(?:<ADVERB>, )?(?:<ADVERB> (?=[<ARTICLE>])"
    r"|<PREPOSITION> (?:<NAME_WORD|SINGULAR> ){1,2}(?=[<ARTICLE>])"  # "In Git a branch is"
    r"|[<PREPOSITION|ADVERB|TO|CONJUNCTION|NONFINITE>][^,;]*+, |<CONJUNCTION|AND_OR> )?"
)
_LAST_CLAUSE_START = compile_rule(
    r".*(?:; |, <AND_OR> |<CONJUNCTION> "
    r"|[<AUXILIARY>] [<ARTICLE>][^<AUXILIARY>]* <AND_OR> (?=[<ARTICLE>]))"
)
_DETERMINER = compile_rule(
    r'[ "*;]*+(?:_++ ++"?)?(?:(?P<article>[<ARTICLE>])<ARTICLE>? "?|(?P<quantifier><QUANTIFIER>) )?'
    r"(?=[<CONTENT_WORD|VERB|NUMBER>]|<ADVERB> [<PARTICIPLE|ADJECTIVAL>])"
)
# A clause whose own verb precedes any punctuation does not hold the subject of a later verb.
_OTHER_VERB = compile_rule(r"[^,;<AUXILIARY>]*+[<AUXILIARY>]")
_SINGULAR_VERBS = (" is ", " was ", " refers ", " means ", " belongs ")
_UNIVERSAL_QUANTIFIERS = ("", "all", "both", "every")
_METALINGUISTIC_PREFIX = re.compile(
    r"(?:term|word|phrase|expression) [\"“‘']?(?!(?:is|was|of|for) )"
)
# What may separate a subject from its verb: asides, a phrase between commas, adverbs.
_GAP = compile_rule(
    r'[ _"]*+(?:,[^;]*,[ _"]*+|;[^;]*+;|, (?><PROPER> ?)++_*+'
    r"|(?:, |<AND_OR> )(?><ADVERB> )++[<PARTICIPLE>][^;,]*+|,)?[ <ADVERB>]*+"
)
# Most subjects are a plain name or compound, which needs no list parser.
_SIMPLE_SUBJECT = compile_rule(
    r"(?P<phrase><PROPER>(?: <CAPITALIZED>)*+|(?:<SINGULAR|ADJECTIVAL|PROPER> )?<COMMON_NOUN>)"
    r'[ _"]*+'
)
# The verb delimits a subject, so it can contain words that would end a noun phrase elsewhere.
_COMPOUND = compile_rule(
    r"(?:(?:<SINGULAR|ADJECTIVAL|NOUN_OR_PAST|PLURAL_MODIFIER|NAME_WORD|GENITIVE|NAME_PARTICLE|NUMBER>"
    r"|(?<![<NAME_WORD|PLURAL>] )<PARTICIPLE>|(?<![<PLURAL>] )<GERUND>|"
    r"(?<=[<ARTICLE>] )<VERB>|<PLURAL>(?= [<NOUN>])|_++) ){0,9}"
    r"(?:<POSSIBLE_NOUN|NAME_WORD|NUMBER|VERB>|(?<=[<NOUN|CAPITALIZED>] )<ADJECTIVE>)"
)
_COMPLEMENT = compile_rule(
    rf"[ _]++(?P<preposition><OF|PREPOSITION>) (?:<THE> )?{NOUN_PHRASE}(?: <AND_OR> {NOUN_PHRASE})?"
)
_ABBREVIATION = re.compile(r" \([A-Z]{2}\w*[);,]|, also ")
_NAMING_VERB = re.compile(r" (?:called|known as|termed) ")
# Unlike "believe that" or "the myth that", factive verbs assert their complement.
_FACTIVE_VERB = re.compile(
    r"(?i)\b(?:know|knew|show|found|explain|remember|recall|note|mean|confirm|prove|learn|told"
    r"|discover)\w*(?: \w+)?$"
)
_NAME_WITH_ASIDES = compile_rule(r'<NAME_WORD>(?>[ _"]++(?><NAME_PARTICLE> )*+<NAME_WORD>)++')


class Subject(Struct, frozen=True, gc=False):
    """The terms of a subject, followed by their synonyms."""

    terms: list[Phrase]
    article: str = ""
    """`Tag.THE`, `Tag.INDEFINITE`, or the empty string."""
    is_mentioned: bool = False
    """Whether quotation marks or "the term" show that the sentence is about the term's meaning."""


def parse_subject(
    sentence: Sentence, tags: str, verb_start: int, *, plural: bool
) -> Subject | None:
    """Parse the subject of the verb at index `verb_start`, whose number is given by `plural`."""
    if sentence.offset == 0 and (name := _parse_title_name(sentence, tags, verb_start)):
        return Subject([name, *sentence.aliases.get(name.end, ())])
    tags = tags[:verb_start]
    introduction = _INTRODUCTION.match(tags)
    assert introduction is not None
    if subject := _parse_subject_at(sentence, tags, introduction.end(), plural):
        return subject
    for start in _list_other_clause_starts(sentence, tags):
        if subject := _parse_subject_at(sentence, tags, start, plural):
            return subject
    return _parse_title_term(sentence, tags)


def _list_other_clause_starts(sentence: Sentence, tags: str) -> list[int]:
    """Return the indexes at which an asserted clause may start, other than the main clause."""
    starts = [0] if tags[:1] in Tag.NONFINITE + Tag.ADVERB and "," in tags else []
    if clause := _LAST_CLAUSE_START.match(tags):
        starts.append(clause.end())
    that = sentence.text.rfind(" that ", 0, len(tags))
    is_affirmative = that >= 0 and Tag.NEGATION not in tags[:that]
    if is_affirmative and _FACTIVE_VERB.search(sentence.text, max(0, that - 20), that):
        starts.append(that + len(" that "))
    return starts


def _parse_subject_at(sentence: Sentence, tags: str, start: int, plural: bool) -> Subject | None:
    text = sentence.text
    determiner = _DETERMINER.match(tags, start)
    if not determiner or _OTHER_VERB.match(tags, start):
        return None
    if text[slice(*determiner.span("quantifier"))].lower() not in _UNIVERSAL_QUANTIFIERS:
        return None
    start, article = determiner.end(), determiner["article"] or ""
    is_mentioned = tags[start - 1 : start] == '"'
    if article == Tag.THE and (prefix := _METALINGUISTIC_PREFIX.match(text, start, len(tags))):
        start, article, is_mentioned = prefix.end(), "", True
    terms = _parse_terms(sentence, tags, start, article, plural)
    if not terms or not _is_term(terms[0], article):
        return None
    first = terms[0]
    follows_label = text.endswith((": ", ") "), 0, first.start) and first.label[0].isupper()
    if follows_label and starts_with_common_word(sentence, first.label, first.start, False):
        label = first.label[0].lower() + first.label[1:]
        first = terms[0] = replace(first, label=label, named=False)
    if first.plural and text.startswith(_SINGULAR_VERBS, len(tags)):
        terms[0] = _keep_surface_number(sentence, first)
    if plural and not article:
        terms = list(map(convert_to_common_plural, terms))
    aliases = [alias for alias in sentence.aliases.get(first.end, ()) if alias not in terms]
    return Subject(terms + aliases, article, is_mentioned)


def _parse_terms(
    sentence: Sentence, tags: str, start: int, article: str, plural: bool
) -> list[Phrase]:
    """Parse the terms from index `start` up to the verb, where `tags` ends."""
    if simple := _SIMPLE_SUBJECT.fullmatch(tags, start):
        phrase = build_phrase(sentence, tags, *simple.span("phrase"))
        return [phrase] if phrase else []
    text = sentence.text
    terms = parse_conjuncts(sentence, tags, start)
    if len(terms) > 1:
        first, end = terms[0], terms[-1].end
        separators = text[first.end : terms[-1].start]
        has_and = " and " in separators
        if has_and and not plural and (len(terms) == 2) == separators.startswith(" and "):
            terms = [_join_conjuncts(sentence, first, end)]
        elif " or " not in separators and not (plural and has_and):
            terms = terms[:1]
    if terms and _GAP.fullmatch(tags, terms[-1].end):
        if len(terms) > 1:
            return resolve_terms(sentence, tags, terms)
        [term] = terms
        if is_incomplete(tags, term):
            return []
        if term.named or article != Tag.THE or " of the " not in term.label:
            return terms
    long_term = _parse_long_term(sentence, tags, start, article)
    return [long_term] if long_term else []


def _parse_long_term(sentence: Sentence, tags: str, start: int, article: str) -> Phrase | None:
    """Parse a term that is more than a base noun phrase: "transposition of the great arteries"."""
    text = sentence.text
    if naming_verb := _NAMING_VERB.search(text, start, len(tags)):  # "a condition called ..."
        if article != Tag.INDEFINITE or not _COMPOUND.fullmatch(tags, start, naming_verb.start()):
            return None
        start = naming_verb.end()
    compound = _COMPOUND.match(tags, start)
    if compound is None:
        return None
    end = compound.end()
    if complement := _COMPLEMENT.match(tags, end):
        # "The capital of France" describes a referent, unless the text gives it another name.
        is_bare = not article and text[slice(*complement.span("preposition"))] in (
            "of",
            "with",
            "in",
        )
        if not (is_bare or _ABBREVIATION.match(text, complement.end())):
            return None
        if text[start:end].rpartition(" ")[2].lower().removesuffix("s") in RELATIONAL_NOUNS:
            return None
        end = complement.end()
    if not _GAP.fullmatch(tags, end) or tags[start] == "_" or not tags[start:end].strip(Tag.NUMBER):
        return None
    if not VERBAL_PARTICIPLES.isdisjoint(text[start:end].lower().split()):
        return None
    return build_phrase(sentence, tags, start, end)


def _is_term(subject: Phrase, article: str) -> bool:
    """Return False for a subject such as "the result" or "the first element"."""
    if get_last_word(subject) in EMPTY_NOUNS and not has_noun_modifier(subject):
        return False
    is_anaphoric = subject.label.partition(" ")[0] in ANAPHORIC_MODIFIERS
    return article != Tag.THE or not (is_anaphoric or subject.label in RELATIONAL_NOUNS)


def _join_conjuncts(sentence: Sentence, first: Phrase, end: int) -> Phrase:
    """Return the single term in "fish and chips is" or "hand, foot and mouth disease is"."""
    label = " ".join((first.label[0] + sentence.text[first.start + 1 : end]).split())
    return Phrase(label, first.start, end, first.named)


def _keep_surface_number(sentence: Sentence, subject: Phrase) -> Phrase:
    """A singular verb shows that "erysipelas", or the lower-case name "pandas", is no plural."""
    surface = sentence.text[subject.start : subject.end]
    word = surface.rpartition(" ")[2].lower()
    is_lower_case_name = surface.islower() and subject.start == sentence.first_word_start
    is_acronym = surface[-2].isupper()
    if (
        " of " in subject.label
        or is_acronym
        or (word in get_lexicon().words and not is_lower_case_name)
    ):
        return subject
    label = subject.label.removesuffix(get_last_word(subject)) + word
    return Phrase(label, subject.start, subject.end)


def _get_title(sentence: Sentence) -> str:
    return sentence.document.origin.title.partition(" (")[0]


def _parse_title_name(sentence: Sentence, tags: str, verb_start: int) -> Phrase | None:
    """Return the subject of a document's first sentence under the name in its title.

    The title "Bill Clinton" is the label of 'William Jefferson "Bill" Clinton'.
    """
    title = _get_title(sentence)
    last_word = title.rpartition(" ")[2]
    start = sentence.first_word_start
    if last_word == title or not last_word[:1].isupper() or tags[start] in Tag.ARTICLE:
        return None
    end = start + len(title)
    if sentence.text.startswith(title, start) and _GAP.fullmatch(tags, end, verb_start):
        return Phrase(title, start, end, named=True)
    name = _NAME_WITH_ASIDES.match(tags, start, verb_start)
    if name is None or not _GAP.fullmatch(tags, name.end(), verb_start):
        return None
    words = sentence.text[start : name.end()].replace('"', "").split()
    is_same_name = last_word in words and title.partition(" ")[0] in words
    return Phrase(title, start, name.end(), named=True) if is_same_name else None


def _parse_title_term(sentence: Sentence, tags: str) -> Subject | None:
    """Accept the document's title as a subject whatever its syntax: "Failure to thrive is"."""
    title, start = _get_title(sentence), sentence.first_word_start
    end = start + len(title)
    if " " not in title or sentence.text[start:end].lower() != title.lower() or end > len(tags):
        return None
    if tags[start] in Tag.DETERMINER + Tag.PRONOUN or not _GAP.fullmatch(tags, end):
        return None
    term = build_phrase(sentence, tags, start, end)
    return Subject([term, *sentence.aliases.get(end, ())]) if term else None
