"""Parsers for a subject and its category: "the dhole is a wild dog"."""

import re

from msgspec.structs import replace

from ontobuild.extraction.lexicon import get_lexicon
from ontobuild.extraction.patterns.statement import Statement
from ontobuild.extraction.phrases.capitalization import convert_to_common, is_used_as_common_noun
from ontobuild.extraction.phrases.coordination import parse_members_after
from ontobuild.extraction.phrases.labelling import get_last_word
from ontobuild.extraction.phrases.parents import (
    find_clause_start,
    parse_clause_head,
    parse_parent_after,
)
from ontobuild.extraction.phrases.predicates import INSTANCE_CLASSIFIERS, parse_predicate
from ontobuild.extraction.phrases.subjects import Subject, parse_subject
from ontobuild.extraction.phrases.usage import is_capitalized_mid_sentence
from ontobuild.extraction.sentences import Sentence
from ontobuild.extraction.tagset import Tag, compile_rule
from ontobuild.extraction.word_classes import (
    AGENT_NOUN,
    DITRANSITIVE_PARTICIPLES,
    EMPTY_NOUNS,
    EVALUATIVE_ADJECTIVES,
    NAMING_NOUNS,
    PARTICIPLES,
    SMALL_NUMBERS,
    SUBTYPE_NOUNS,
    split_words,
)
from ontobuild.model.mentions import Phrase

_FIRST_SENTENCE_LENGTH = 200
_MAX_SUBJECT_LENGTH = 80
_MAX_SELECTOR_INDEX = 3
_SUPERLATIVE = re.compile(
    r"(?:\S+ )?(?:\S+est|most|only|first|last|main|primary|dominant|national|official"
    r"|(?:common )?name) "
)
_SUPERLATIVE_HINT = re.compile(r"[eor]st |only |main |name |the (?:dominant|national|official) ")
_SHORT_SUBJECT = re.compile(
    r" *(?:- )?(?!Th[ie]s)(?:(?!of |in |for )[\w'’-]++ ?){1,5}(?:\(.*|, .*,)?"
)
# The words of a subject that selects members, which the predicate then lists.
_SELECTIVE_DETERMINERS = {"some", "other", "another", "one", "among", *SMALL_NUMBERS}
_SELECTIVE_MODIFIERS = (EVALUATIVE_ADJECTIVES - {"so-called"}) | split_words(
    "example examples types kinds most"
)
_CLAUSE_ENDS = compile_rule(r'[ _"]*+(?:[.;,<SUBORDINATOR>]|$)')
_RESTRICTIVE_CLAUSE = compile_rule(
    r'[ _"]*+(?:<ADPOSITION> )?<SUBORDINATOR>|[ _"]++<NONFINITE> [<ADPOSITION>]'
)
_COORDINATED_ADJECTIVE = compile_rule(r"<ADJECTIVAL>(?:,| <AND_OR>)")
_VERB_FOLLOWS = compile_rule(r" [<FINITE_VERB>]")
_OF_COMPLEMENT = compile_rule(r'[ _"]++<OF>')
_FIRST_COPULA = compile_rule(r"[^<AUXILIARY>]*?(?= <AUXILIARY> [<ARTICLE>])")
_OTHER_SUBJECT = compile_rule(r", <SUBORDINATOR|AND_OR>.|<CONJUNCTION>|;")
_MEMBER_OF_GROUP = re.compile(r" (?:of|to|in) (?:an?|the) ")
_CALLED = re.compile(r",? (?:\w+ly )?(?:called|known as|termed|referred to as) ")


def parse_definition(sentence: Sentence, tags: str, start: int, end: int) -> list[Statement]:
    """SUBJECT is a PARENT, PARENT and PARENT."""
    subject = parse_subject(sentence, tags, start, plural=False)
    return build_definitions(sentence, tags, end, subject) if subject else []


def parse_second_predicate(sentence: Sentence, tags: str, start: int, end: int) -> list[Statement]:
    """SUBJECT is a ..., and is a PARENT."""
    first_clause = _FIRST_COPULA.match(tags, 0, start)
    if first_clause is None or _OTHER_SUBJECT.search(tags, first_clause.end(), start):
        return []
    return parse_definition(sentence, tags, first_clause.end(), end)


def may_define(text: str, offset: int) -> bool:
    """Return whether "is the" at `offset` is near a superlative, or follows a short subject."""
    if offset < _FIRST_SENTENCE_LENGTH or _SUPERLATIVE_HINT.search(text, offset - 30, offset + 30):
        return True
    limit = offset - _MAX_SUBJECT_LENGTH
    start = max(text.rfind(". ", limit, offset), text.rfind("\n", limit, offset)) + 1
    return bool(start and text[offset + 1] == "i" and _SHORT_SUBJECT.fullmatch(text, start, offset))


def parse_definite_predicate(
    sentence: Sentence, tags: str, start: int, end: int
) -> list[Statement]:
    """SUBJECT is the largest PARENT, is the PARENT that ..., or the largest PARENT is the TERM."""
    if _find_selector(sentence, tags, start):
        return _parse_selected_members(sentence, tags, start, end)
    subject = parse_subject(sentence, tags, start, plural=False)
    if subject is None:
        return []
    statements = build_definitions(sentence, tags, end, subject)
    # A document's first sentence defines its topic.
    if not statements or not sentence.offset or _SUPERLATIVE.match(sentence.text, end):
        return statements
    parent, term = statements[0].parent, subject.terms[0]
    if (
        not sentence.text.startswith(" is ", start)
        or " of the " in sentence.text[end : parent.start]
    ):
        return []
    # "Ecology is the study of" defines a term, but "Paris is the capital of" states a relation.
    is_defining = _RESTRICTIVE_CLAUSE.match(tags, parent.end) or (
        _OF_COMPLEMENT.match(tags, parent.end)
        and subject.article != Tag.THE
        and (not term.named or term.label.isupper())
    )
    return statements if is_defining else []


def parse_plural_definition(sentence: Sentence, tags: str, start: int, end: int) -> list[Statement]:
    """SUBJECTS are PARENTS, or the converse: "the main crops are rice and maize"."""
    if selected := _parse_selected_members(sentence, tags, start, end):
        return selected
    if _is_auxiliary(sentence, tags, start, end):
        return []
    subject = parse_subject(sentence, tags, start, plural=True)
    statements = build_definitions(sentence, tags, end, subject) if subject else []
    # Mass nouns in a list are members, as in "the elements are air, fire and water".
    if len(statements) > 2 and tags[end] != Tag.INDEFINITE and not statements[0].parent.plural:
        return []
    return [
        statement
        for statement in statements
        if statement.parent.plural
        or statement.pattern
        or tags[end] == Tag.INDEFINITE
        or (
            _has_unmarked_plural(statement.parent)
            and _CLAUSE_ENDS.match(tags, statement.parent.end)
        )
    ]


def parse_stipulation(sentence: Sentence, tags: str, start: int, end: int) -> list[Statement]:
    """SUBJECT is defined as PARENT."""
    is_plural = sentence.text.startswith(" are ", start)
    subject = parse_subject(sentence, tags, start, plural=is_plural)
    return build_definitions(sentence, tags, end, subject) if subject else []


def parse_reference(sentence: Sentence, tags: str, start: int, end: int) -> list[Statement]:
    """SUBJECT refers to PARENT, if the subject is a term and not a text or a person that refers."""
    is_plural = "refers" not in sentence.text[start:end]
    subject = parse_subject(sentence, tags, start, plural=is_plural)
    if subject is None:
        return []
    term = subject.terms[0]
    is_title_case = term.named and term.label.istitle()
    is_person = is_title_case and (
        " " in term.label or is_capitalized_mid_sentence(sentence, term.label)
    )
    is_section = tags[term.end - 1] == Tag.NUMBER  # "Figure 2 refers to"
    if (subject.article or is_person or is_section) and not subject.is_mentioned:
        return []
    if is_title_case and " " not in term.label and term.start == sentence.first_word_start:
        subject.terms[0] = Phrase(term.label.lower(), term.start, term.end)
    return [
        statement
        for statement in build_definitions(sentence, tags, end, subject)
        if not is_plural or statement.pattern or statement.parent.plural
    ]


def parse_meaning(sentence: Sentence, tags: str, start: int, end: int) -> list[Statement]:
    """ "SUBJECT" means a PARENT. Without quotation marks or "any", "means" states a consequence."""
    subject = parse_subject(sentence, tags, start, plural=False)
    if subject is None or not (subject.is_mentioned or sentence.text.startswith("any ", end)):
        return []
    if tags[end] in Tag.DEICTIC + '"':  # a paraphrase or a translation
        return []
    terms = [convert_to_common(term) if term.named else term for term in subject.terms]
    statements = build_definitions(sentence, tags, end, replace(subject, terms=terms))
    is_clause = statements and _VERB_FOLLOWS.match(tags, statements[0].parent.end)
    return [] if is_clause else statements


def parse_membership(sentence: Sentence, tags: str, start: int, end: int) -> list[Statement]:
    """SUBJECT belongs to a class of PARENTS. Without the classifier, it states ownership."""
    is_plural = sentence.text.startswith((" belong ", " are "), start)
    subject = parse_subject(sentence, tags, start, plural=is_plural)
    statements = build_definitions(sentence, tags, end, subject) if subject else []
    return [statement for statement in statements if statement.pattern]


def parse_example_of(sentence: Sentence, tags: str, start: int, end: int) -> list[Statement]:
    """An example of a PARENT is TERM."""
    parent = parse_parent_after(sentence, tags, end)
    if parent is None or parent.phrase.named or not sentence.text.startswith(" is ", parent.end):
        return []
    terms = parse_members_after(sentence, tags, parent.end + len(" is "), parent.phrase)
    is_complete = terms and _CLAUSE_ENDS.match(tags, terms[-1].end)
    return [Statement(parent.phrase, terms)] if is_complete else []


def build_definitions(
    sentence: Sentence, tags: str, predicate_start: int, subject: Subject
) -> list[Statement]:
    """Link `subject` to each category of the predicate at index `predicate_start`."""
    terms, article = subject.terms, subject.article
    first = terms[0]
    predicate = parse_predicate(sentence, tags, predicate_start, first.plural)
    parents, classifier = predicate.parents, predicate.classifier
    if not parents or sentence.text.endswith("?"):
        return []
    # "A pride is a group of lions" defines a collection, unlike "is one of a group of".
    is_group = classifier == "group" and article and not (first.plural or first.named)
    if is_group and not _MEMBER_OF_GROUP.search(sentence.text, first.end, parents[0].start):
        return []
    if first.named and (
        article == Tag.INDEFINITE
        or classifier not in INSTANCE_CLASSIFIERS
        or (article == Tag.THE and is_used_as_common_noun(sentence, first))
    ):
        terms = [convert_to_common(term) if term.named else term for term in terms]
    pattern = "is a kind of" if classifier else ""
    statements = [Statement(parent, terms, pattern=pattern) for parent in parents]
    # "A class of drugs called statins" names an intermediate category.
    called = classifier and _CALLED.match(sentence.text, parents[-1].end)
    if called and classifier not in NAMING_NOUNS:
        names = parse_members_after(sentence, tags, called.end())
        statements += [Statement(name, terms, pattern=pattern) for name in names[:1]]
    if len(terms) > 1 and sentence.text.find(" or ", first.end, terms[1].start) >= 0:
        # "Acute or chronic gastritis" coordinates modifiers, and gives no synonym.
        has_shared_head = first.label.count(" ") > sentence.text.count(" ", first.start, first.end)
        if not (has_shared_head or first.end in sentence.aliases):
            statements.append(Statement(terms[0], terms[1:], pattern="also known as"))
    return statements


def _find_selector(sentence: Sentence, tags: str, verb_start: int) -> str | None:
    """Return a word such as "three" or "largest" from the start of the subject."""
    start = find_clause_start(tags, verb_start)
    words = sentence.text[start:verb_start].split(" ", _MAX_SELECTOR_INDEX + 1)
    first = words[0] = words[0].lower()
    if first in _SELECTIVE_DETERMINERS:
        return first
    if first == "most" or "as" in words:  # "most birds", "a group known as"
        return None
    for word in words[: _MAX_SELECTOR_INDEX + (first in ("the", "a", "an"))]:
        is_superlative = word.endswith("est") and word in get_lexicon().adjectives
        if (
            is_superlative
            or word in _SELECTIVE_MODIFIERS
            or (word in SMALL_NUMBERS and first == "the")
        ):
            return word
    return None


def _parse_selected_members(sentence: Sentence, tags: str, start: int, end: int) -> list[Statement]:
    selector = _find_selector(sentence, tags, start)
    subject = parse_clause_head(sentence, tags, start) if selector else None
    if subject is None or get_last_word(subject.phrase) in EMPTY_NOUNS:
        return []
    parent, classifier = subject.phrase, subject.classifier
    lists_subtypes = classifier in SUBTYPE_NOUNS
    if not lists_subtypes and _COORDINATED_ADJECTIVE.match(tags, end) and selector == "some":
        return []  # "some roots are bulbous and store starch"
    terms = parse_members_after(sentence, tags, end, parent, lists_subtypes=lists_subtypes)
    is_exhaustive = (
        not classifier and Tag.THE in tags[find_clause_start(tags, start) : parent.start]
    )
    if selector in SMALL_NUMBERS and is_exhaustive and Tag.OF not in tags[: parent.start]:
        # "The two sisters are singers and dancers" describes the subject.
        is_description = all(not term.named and AGENT_NOUN.search(term.label) for term in terms)
        if is_description or len(terms) != SMALL_NUMBERS[selector]:
            return []
    is_single = len(terms) == 1 and not parent.plural and _CLAUSE_ENDS.match(tags, terms[0].end)
    if len(terms) > 1 or is_single or classifier == "example":
        return [Statement(parent, terms, pattern="include")]
    return []


def _is_auxiliary(sentence: Sentence, tags: str, start: int, end: int) -> bool:
    """Return whether "are" is an auxiliary, as in "are eating plants" or "were tested using"."""
    while tags[end] == Tag.ADVERB and (space := tags.find(" ", end, len(tags) - 1)) > 0:
        end = space + 1
    if tags[end] not in Tag.NONFINITE:
        return False
    word = sentence.text[end:].partition(" ")[0]
    if word in PARTICIPLES or word in DITRANSITIVE_PARTICIPLES:
        return True
    if tags.startswith(Tag.GERUND, end + len(word) + 1) and tags[end] == Tag.PARTICIPLE:
        return True
    # The present tense defines: "are inherited disorders". The past tense usually narrates.
    is_verbal = tags[end] == Tag.GERUND or sentence.text.startswith(" were ", start)
    return is_verbal and word not in get_lexicon().adjectives


def _has_unmarked_plural(parent: Phrase) -> bool:
    head = get_last_word(parent)
    return get_lexicon().is_mass(head) and head not in get_lexicon().adjectives
