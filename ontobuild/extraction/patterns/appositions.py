"""Parsers for two adjacent phrases: "the dhole, a wild dog", "the poet John Keats"."""

import re

from ontobuild.extraction.patterns.statement import Statement
from ontobuild.extraction.patterns.synonyms import parse_names, parse_subject_names
from ontobuild.extraction.phrases.ellipsis import is_adjective
from ontobuild.extraction.phrases.labelling import build_phrase, get_last_word
from ontobuild.extraction.phrases.noun_phrases import (
    NAME,
    get_article_tag,
    parse_noun_phrase_before,
    skip_determiners_before,
    skip_punctuation_before,
)
from ontobuild.extraction.phrases.parents import (
    parse_candidate_parents,
    parse_clause_head,
    parse_parent_before,
)
from ontobuild.extraction.phrases.predicates import parse_predicate
from ontobuild.extraction.sentences import Sentence
from ontobuild.extraction.tagging import tag_token
from ontobuild.extraction.tagset import Tag, compile_rule
from ontobuild.extraction.word_classes import EMPTY_NOUNS, QUANTITIES

_COLLECTIVE_NOUNS = QUANTITIES | {"group"}
_APPOSITION_ENDS = compile_rule(
    r"[ _]*+(?:[.;)<PREPOSITION|OF|SUBORDINATOR|NONFINITE>]|$"
    r"|, (?:<ADVERB> )?[<FINITE_VERB|AMBIGUOUS_VERB|PARTICIPLE|SUBORDINATOR|PREPOSITION>])"
)
_DEFINING_CLAUSE = compile_rule(
    r"[ _]++(?:(?:<PREPOSITION> )?<SUBORDINATOR>|<PARTICIPLE> <PREPOSITION>)"
)
_FRONTED_ADVERBIAL = compile_rule(
    r"[<PREPOSITION|TO|ADVERB|CONJUNCTION|SUBORDINATOR|NONFINITE>][^,;]*+"
)
_RESTRICTIVE_POSTMODIFIER = compile_rule(r" [<SUBORDINATOR|NONFINITE|PREPOSITION|OF>]")
_WORD_BEFORE_FULL_NAME = re.compile(
    r"(?<![ A-Z])(?<! f)\w++ [A-Z][\w.-]{0,30}+ (?:[A-Z]|v[ao]n |d[aei] )"
)
_FULL_NAME = compile_rule(
    r"(?=<NAME_WORD> [<NAME_WORD|NAME_PARTICLE>])(?!.{0,40}[<NAME_POSSESSIVE>])"
    rf"{NAME}(?! [<COMMON_NOUN|OF>])"
)


def parse_apposition(sentence: Sentence, tags: str, start: int, end: int) -> list[Statement]:
    """TERM, a PARENT, and TERM, which is a PARENT."""
    if tags[start] == "," and _FRONTED_ADVERBIAL.fullmatch(tags, 0, start):
        return []
    term = parse_noun_phrase_before(sentence, tags, start)
    if term is None or get_last_word(term) in EMPTY_NOUNS:
        return []
    previous_end = skip_determiners_before(tags, term.start)
    determiners = tags[previous_end : term.start]
    previous_tag = tags[previous_end - 1 : previous_end]
    if Tag.INDEFINITE in determiners or Tag.DEICTIC in determiners:
        return []
    is_bare = tags[start + 2] in Tag.ARTICLE
    if is_bare and previous_tag in (",", Tag.AND_OR):  # the next conjunct of a list
        return []
    includes_classifier = tags[end - 2] == Tag.OF  # the cue ", a type of "
    predicate = parse_predicate(sentence, tags, start + 2 if includes_classifier else end)
    parents, classifier = predicate.parents, predicate.classifier
    if not parents or not _APPOSITION_ENDS.match(tags, parents[-1].end):
        return []
    if term.plural and not parents[0].plural and not classifier:
        return []
    # After a preposition, the apposition may describe the noun that governs the term.
    if not term.named and (previous_tag == Tag.OF or (is_bare and previous_tag == Tag.PREPOSITION)):
        is_defining = classifier or _DEFINING_CLAUSE.match(tags, parents[-1].end)
        if previous_tag == Tag.OF or determiners.strip() or not is_defining:
            return []
    return [Statement(parent, [term]) for parent in parents]


def may_precede_name(text: str, offset: int) -> bool:
    """Return whether the word at `offset` is a common noun before a name of two words."""
    if not _WORD_BEFORE_FULL_NAME.match(text, offset):
        return False
    word = text[max(0, offset - 30) : text.find(" ", offset)].rpartition(" ")[2]
    return tag_token(word)[-1] in Tag.SINGULAR


def parse_role_and_name(sentence: Sentence, tags: str, start: int, end: int) -> list[Statement]:
    """the PARENT Name Surname. The cue ends with the name's first letter."""
    name = _FULL_NAME.match(tags, end - 1)
    parent = name and parse_parent_before(sentence, tags, end - 1)
    if not name or not parent or parent.named or get_last_word(parent) in EMPTY_NOUNS:
        return []
    term = build_phrase(sentence, tags, *name.span())
    return [Statement(parent, [term])] if term else []


def parse_called(sentence: Sentence, tags: str, start: int, end: int) -> list[Statement]:
    """a PARENT called TERM. After a subject and a comma, the term is a synonym instead."""
    parent_end = skip_punctuation_before(tags, start)
    if parent_end < start and (synonyms := parse_subject_names(sentence, tags, start, end)):
        [statement] = synonyms
        # "Proteins, called RNA-binding proteins, ..." names a subclass.
        if not any(name.label.endswith(f" {statement.parent.label}") for name in statement.terms):
            return synonyms
        sentence.aliases.pop(statement.parent.end, None)
    inner, outer = parse_candidate_parents(sentence, tags, parent_end)
    if inner is None or inner.named or get_last_word(inner) in EMPTY_NOUNS:
        return []
    terms = parse_names(sentence, tags, end)
    if not terms or tags[end] == Tag.DEICTIC:
        return []
    inner_article = get_article_tag(tags, inner)
    # "A disorder of bone growth called ..." names the disorder.
    if outer and terms[0].plural == outer.plural:
        is_outer_new = get_article_tag(tags, outer) == Tag.INDEFINITE != inner_article
        if is_outer_new or outer.plural != inner.plural:
            return [Statement(outer, terms, inner)]
    # In "an enzyme in the gut called ...", the name belongs to an earlier phrase.
    previous_tag = tags[: skip_determiners_before(tags, inner.start)][-1:]
    if inner_article == Tag.THE and previous_tag == Tag.PREPOSITION and outer:
        return [Statement(outer, terms, inner)] if outer.plural == terms[0].plural else []
    if inner_article == Tag.THE and previous_tag == Tag.OF and parent_end < start:
        return []
    return [Statement(inner, terms, outer)]


def parse_is_called(sentence: Sentence, tags: str, start: int, end: int) -> list[Statement]:
    """PARENTS that eat plants are called TERM, and this PARENT is called TERM."""
    subject = parse_clause_head(sentence, tags, start)
    if subject is None:
        return []
    parent, classifier = subject.phrase, subject.classifier
    if get_last_word(parent) in EMPTY_NOUNS or classifier in _COLLECTIVE_NOUNS:
        return []
    # An unrestricted subject is being given a synonym.
    is_restricted = (
        classifier
        or _RESTRICTIVE_POSTMODIFIER.match(tags, subject.end)
        or sentence.text.endswith(("This ", "These ", "this ", "these ", "Such "), 0, parent.start)
    )
    if not is_restricted or tags[end] == Tag.DEICTIC:
        return []
    terms = [term for term in parse_names(sentence, tags, end) if not is_adjective(term.label)]
    return [Statement(parent, terms)]
