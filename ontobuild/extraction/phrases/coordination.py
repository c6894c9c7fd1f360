"""Parse a list of terms, rightwards from its start or leftwards from its end."""

import re

from msgspec.structs import replace

from ontobuild.extraction.lexicon import get_lexicon
from ontobuild.extraction.phrases.capitalization import convert_common_plurals
from ontobuild.extraction.phrases.conjuncts import CONJUNCT, parse_conjunct
from ontobuild.extraction.phrases.ellipsis import (
    add_parent_head,
    is_incomplete,
    restore_shared_words,
)
from ontobuild.extraction.phrases.noun_phrases import (
    DETERMINERS,
    NOUN_PHRASE,
    parse_noun_phrase_before,
    skip_determiners_before,
)
from ontobuild.extraction.phrases.usage import find_attested_singular, takes_singular_verb
from ontobuild.extraction.sentences import Sentence
from ontobuild.extraction.tagset import Tag, compile_rule
from ontobuild.extraction.word_classes import EMPTY_NOUNS, TRANSITIVE_VERBS
from ontobuild.model.mentions import Phrase

_HEDGE = re.compile(
    r"(?:[ ,(]*+(?:(?:but )?(?:are |is )?not (?:\w+ly )?(?:limited|restricted) to"
    r"|without limitation|among other(?:s| things)|inter alia|for (?:example|instance)"
    r"|(?:any of )?the following(?=:)|both|either)\b[ ,):]*+)+"
)
_SEPARATOR = compile_rule(
    # A semicolon separates conjuncts only in a list that a conjunction closes.
    r'[ _"]*+(?P<comma>(?:,|;(?=(?:[^<FINITE_VERB>]*;)? [<AND_OR>]))[ _"]*+)?'
    r"(?:(?P<conjunction><AND_OR> )|(?P<as_well_as><PREPOSITION> <ADVERB> <PREPOSITION> ))?"
    r"(?:<ADVERB> )?"
)
_POSTMODIFIER = compile_rule(
    rf"(?:[ _]++(?:<PARTICIPLE> )?<PREPOSITION|OF> {DETERMINERS}{NOUN_PHRASE}){{1,2}}"
)
# "insulin, which lowers blood sugar, and glucagon", "fever, feeling tired, and nausea"
_PARENTHETICAL_CLAUSE = compile_rule(
    r'[ _"]*+, (?:<SUBORDINATOR> [^,;]{1,80}+|<GERUND> <ADJECTIVE|PARTICIPLE>)(?=, [<AND_OR>])'
)
_POSTMODIFIER_START = compile_rule(r"[ _]++(?:<PARTICIPLE> )?[<PREPOSITION|OF>]")
_VERB_FOLLOWS = compile_rule(
    r'[ _"]*+(?><ADVERB> )*+(?:[<FINITE_VERB|AMBIGUOUS_VERB>]'
    r"|<PARTICIPLE> [<DETERMINER|NUMBER|NOUN|PLURAL_NOUN|CAPITALIZED|TO>])"
)
_LIST_ENDS = compile_rule(
    r'[ _"]*+(?:[.;)]|$|, [<FINITE_VERB>]'
    # "and many others", "etc"
    r"|,? ?(?:<AND_OR|PREPOSITION> )?(?><QUANTIFIER> )*+<PRONOUN|QUANTIFIER>"
    r"(?! [<COMMON_NOUN|ADJECTIVE>]))"
)
_FRONTED_ADVERBIAL = compile_rule(
    r"(?:^|; |[<CONJUNCTION|SUBORDINATOR>] )[<PREPOSITION|TO|GERUND>]"
    r"[^,;<FINITE_VERB|PRONOUN|PARTICIPLE>]*+$"
)
_MIXED_CASE = re.compile(r"[a-z][A-Z]")


def parse_conjuncts(
    sentence: Sentence, tags: str, start: int, precedes_verb: bool = False
) -> list[Phrase]:
    """Parse the list that begins at index `start`, without restoring shared words.

    `precedes_verb` says that the list is in a subject, so that its last words may be the verb.
    """
    terms: list[Phrase] = []
    previous = None
    confirmed_count = 0
    follows_comma = follows_conjunction = is_closed = False
    while term := parse_conjunct(sentence, tags, start, previous, precedes_verb and not is_closed):
        # "..., and the park is" and "In towns such as Bath, houses are" start a new clause.
        if terms and _VERB_FOLLOWS.match(tags, term.end):
            is_last = follows_conjunction and (len(terms) > 1 or not follows_comma)
            if is_closed or not (precedes_verb or is_last):
                break
        if terms and term.start == start and _is_verb_phrase(term):
            break
        # In "Keats, a poet, and Turner" the poet is an apposition.
        follows_name = previous and previous.named and not follows_conjunction
        if not (follows_name and Tag.INDEFINITE in tags[start : term.start]):
            terms.append(previous := term)
        # A conjunct after a bare comma counts only once the list continues, or ends there.
        if (
            follows_conjunction
            or not confirmed_count
            or (not is_closed and _is_conjunct(tags, terms, precedes_verb))
        ):
            confirmed_count = len(terms)
        is_closed = is_closed or follows_conjunction
        if tags[term.end : term.end + 1] in ".":
            break
        separator = _match_separator(tags, term)
        # "As well as" closes an open list. After a complete one, it continues the outer clause.
        is_complete = is_closed or (len(terms) == 1 and separator["comma"])
        if not separator.lastgroup or (separator["as_well_as"] and is_complete):
            break
        follows_comma = bool(separator["comma"])
        follows_conjunction = separator.lastgroup != "comma"
        start = separator.end()
    return terms[:confirmed_count]


def parse_members_after(
    sentence: Sentence,
    tags: str,
    start: int,
    parent: Phrase | None = None,
    *,
    precedes_verb: bool = False,
    lists_subtypes: bool = False,
) -> list[Phrase]:
    """Parse the list that begins at index `start` as members of the category `parent`.

    With `lists_subtypes`, the text announces types of `parent`, so an adjective modifies it.
    """
    if hedge := _HEDGE.match(sentence.text, start):
        start = hedge.end()
    conjuncts = parse_conjuncts(sentence, tags, start, precedes_verb)
    return resolve_terms(sentence, tags, conjuncts, parent, lists_subtypes)


def parse_members_before(sentence: Sentence, tags: str, end: int) -> list[Phrase]:
    """Parse the list that ends at index `end`, before its conjunction."""
    terms: list[Phrase] = []
    while term := parse_noun_phrase_before(sentence, tags, end):
        end = skip_determiners_before(tags, term.start)
        separator = tags[end - 1 : end]
        is_first = separator not in ("", ",", Tag.AND_OR)
        # In "In Africa, lions and other animals" the comma is not the list's.
        if (
            terms
            and is_first
            and (term.named != terms[-1].named or _FRONTED_ADVERBIAL.search(tags, 0, end))
        ):
            break
        terms.append(term)
        if separator == ",":
            end -= 1
        elif separator == Tag.AND_OR and term.plural and len(terms) == 1:
            end = len(tags[:end].rstrip(Tag.AND_OR + ", "))
        else:
            break
    return resolve_terms(sentence, tags, terms[::-1])


def resolve_terms(
    sentence: Sentence,
    tags: str,
    conjuncts: list[Phrase],
    parent: Phrase | None = None,
    lists_subtypes: bool = False,
) -> list[Phrase]:
    """Complete each conjunct from the others, and remove those that are no terms."""
    if len(conjuncts) > 1:
        conjuncts = restore_shared_words(sentence, tags, conjuncts, parent)
    conjuncts = _apply_number_agreement(sentence, conjuncts)
    if lists_subtypes and parent:
        conjuncts = add_parent_head(conjuncts, parent)
    terms = [
        term
        for term in conjuncts
        if term.label not in EMPTY_NOUNS and not is_incomplete(tags, term)
    ]
    return convert_common_plurals(sentence, terms)


def _apply_number_agreement(sentence: Sentence, terms: list[Phrase]) -> list[Phrase]:
    """Keep the -s of the only apparent plural in a list, if there is evidence that it is none."""
    plurals = [term for term in terms if term.plural]
    if len(plurals) != 1:
        return terms
    [term] = plurals
    word = sentence.text[term.start : term.end]
    if not (word.isalpha() and word.islower() and word.endswith("s")):
        return terms
    others = [other for other in terms if other is not term]
    # "pandas" among "NumPy" and "scipy" is a name too.
    is_name = (
        word in get_lexicon().words
        and any(other.named and _MIXED_CASE.search(other.label) for other in others)
        and all(other.named or other.label not in get_lexicon().words for other in others)
    )
    if not (is_name or takes_singular_verb(sentence, word)):
        return terms
    if find_attested_singular(sentence, word):
        return terms
    return [replace(term, label=word, plural=False) if each is term else each for each in terms]


def _is_verb_phrase(term: Phrase) -> bool:
    """Return whether `term` is a verb and its object, unlike "lack of sleep"."""
    verb, _, rest = term.label.partition(" ")
    return verb in TRANSITIVE_VERBS and bool(rest) and rest.partition(" ")[0] not in ("of", "in")


def _is_conjunct(tags: str, terms: list[Phrase], precedes_verb: bool) -> bool:
    """Return whether the last of `terms`, after a bare comma, is a conjunct and no predicate."""
    last = terms[-1]
    first_tag = tags[last.start]
    if first_tag in Tag.NONFINITE and tags[terms[0].start] not in Tag.NONFINITE:
        return False
    if precedes_verb and first_tag in Tag.NOUN_OR_VERB + Tag.NOUN_OR_PAST and " " in last.label:
        return False
    return len(terms) > 2 or bool(_LIST_ENDS.match(tags, last.end))


def _match_separator(tags: str, term: Phrase) -> re.Match[str]:
    """Match the separator after `term`, skipping "in Africa" in "lions in Africa, tigers"."""
    separator = _SEPARATOR.match(tags, term.end)
    assert separator is not None
    if tags.startswith((Tag.SUBORDINATOR, Tag.GERUND), separator.end()) and (
        clause := _PARENTHETICAL_CLAUSE.match(tags, term.end)
    ):
        return _SEPARATOR.match(tags, clause.end()) or separator
    if separator.lastgroup or not (postmodifier := _POSTMODIFIER.match(tags, term.end)):
        return separator
    later = _SEPARATOR.match(tags, postmodifier.end())
    if later and later.lastgroup and (following := CONJUNCT.match(tags, later.end())):
        is_name = tags[following.end() - 1] in Tag.PROPER
        is_object_name = tags[postmodifier.end() - 1] in Tag.PROPER
        is_parallel = _POSTMODIFIER_START.match(tags, following.end())
        if is_name == term.named and (is_parallel or is_name != is_object_name or later["comma"]):
            return later
    return separator
