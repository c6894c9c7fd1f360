"""Restore the words that conjuncts share: "breast and colon cancer", "hepatitis B and C".

A completed term keeps the span of its own words, so its label is longer than its surface form.
"""

import re

from msgspec.structs import replace

from ontobuild.extraction.lexicon import get_lexicon
from ontobuild.extraction.phrases.labelling import get_last_word
from ontobuild.extraction.phrases.noun_phrases import get_article_tag
from ontobuild.extraction.phrases.usage import occurs_in_any_case
from ontobuild.extraction.sentences import Sentence
from ontobuild.extraction.tagging import tag_token
from ontobuild.extraction.tagset import Tag, compile_rule
from ontobuild.extraction.word_classes import SUBTYPE_NOUNS, UNMARKED_PLURALS
from ontobuild.model.mentions import Phrase

_IDENTIFIER_TAGS = Tag.CODE + Tag.NUMBER
_MODIFIER_ONLY_TAGS = Tag.ADJECTIVE + Tag.PARTICIPLE + Tag.GENITIVE
_INCOMPLETE_TAGS = _MODIFIER_ONLY_TAGS + Tag.NUMBER
_ADJECTIVE_ENDINGS = ("al", "ic", "ive", "ous", "ary", "ory", "ar", "ac", "ior", "ile")
# Only asides and punctuation separate the conjuncts: a determiner would start a new phrase.
_CONJUNCTION = compile_rule(r'[ _"]*+(?P<comma>,)? ?<AND_OR> "?')
_COMMA = compile_rule(r'[ _"]*+, "?')
_CODE_LIKE = re.compile(r"[A-Z]$|.*[\d+]|.+[A-Z]")


def restore_shared_words(
    sentence: Sentence, tags: str, conjuncts: list[Phrase], parent: Phrase | None = None
) -> list[Phrase]:
    """Return `conjuncts` with shared prefixes and heads, given their `parent` if it is known."""
    terms = list(conjuncts)
    for index in range(1, len(terms)):
        previous, term = terms[index - 1], terms[index]
        if tags[term.start] in _IDENTIFIER_TAGS and tags[previous.end - 1] == tags[term.start]:
            term = terms[index] = _add_prefix(previous, term)
        if " " in term.label and not (previous.plural or term.named):
            conjunction = _CONJUNCTION.fullmatch(tags, previous.end, term.start)
            if conjunction and " of " not in term.label:
                _distribute_head(sentence, tags, terms, index, parent, bool(conjunction["comma"]))
    return terms


def is_incomplete(tags: str, term: Phrase) -> bool:
    """Return whether `term` is a lone modifier or number, to which nothing was restored."""
    is_lone = tags[term.start] in _INCOMPLETE_TAGS and " " not in term.label
    return is_lone and not tags.startswith('"', term.end)


def add_parent_head(terms: list[Phrase], parent: Phrase) -> list[Phrase]:
    """Complete the adjectives in "types of rock: igneous, sedimentary and metamorphic"."""
    has_adjective = any(is_adjective(term.label) for term in terms)
    completed = []
    for term in terms:
        modifiers, _, head = term.label.rpartition(" ")
        if modifiers and head in SUBTYPE_NOUNS:  # "the mild and severe forms"
            term = Phrase(f"{modifiers} {parent.label}", term.start, term.end)
        elif modifiers in SUBTYPE_NOUNS:  # "type 1 and type 2"
            term = Phrase(f"{term.label} {parent.label}", term.start, term.end)
        elif has_adjective and not (modifiers or term.plural or term.named):
            term = Phrase(f"{head} {parent.label}", term.start, term.end)
        completed.append(term)
    return completed


def is_adjective(word: str) -> bool:
    """Return whether `word`, standing alone in a list, is more likely a modifier than a noun."""
    if " " in word:
        return False
    tag = tag_token(word)[0]
    if tag == Tag.ADJECTIVE_OR_NOUN:
        return word.endswith(_ADJECTIVE_ENDINGS) and not get_lexicon().is_mass(word)
    return tag in _MODIFIER_ONLY_TAGS


def _add_prefix(previous: Phrase, term: Phrase) -> Phrase:
    """Complete "C" after "hepatitis B", and "C viruses" likewise."""
    prefix, _, identifier = previous.label.rpartition(" ")
    # The year in "May 11, 2001" is no further day.
    is_parallel = (
        abs(len(term.label.partition(" ")[0]) - len(identifier)) < 2 or not identifier.isdigit()
    )
    has_own_head = term.label.count(" ") > term.plural or get_last_word(term) == prefix
    if has_own_head or not (prefix and is_parallel):
        return term
    return replace(term, label=f"{prefix} {term.label}", named=previous.named and not term.plural)


def _distribute_head(
    sentence: Sentence,
    tags: str,
    terms: list[Phrase],
    last_index: int,
    parent: Phrase | None,
    has_serial_comma: bool,
) -> None:
    """Append the head of `terms[last_index]` to the preceding conjuncts that are its modifiers."""
    last = terms[last_index]
    words = last.label.split(" ")
    modifier_length = terms[last_index - 1].label.count(" ") + 1
    if tags[last.start] == Tag.ADVERB:  # "small or oddly shaped eyes"
        modifier_length += 1
    modifier, head = " ".join(words[:modifier_length]), " ".join(words[modifier_length:])
    if not head or tags[last.end - 1] in _IDENTIFIER_TAGS:
        return
    first_index = last_index - 1
    while first_index and _may_share_head(tags, terms[first_index - 1], terms[first_index]):
        first_index -= 1
    candidates = [term.label for term in terms[first_index:last_index]]
    repeats_parent = parent is not None and get_last_word(parent) == words[-1]
    # In "a, b, and c d", the comma before "and" separates complete items unless all are modifiers.
    is_closed_run = not has_serial_comma or (first_index == 0 and len(candidates) > 1)
    # An article licenses a singular count noun: "the kidney, lung and bone marrow".
    is_determined = not last.plural and get_article_tag(tags, terms[first_index]) == Tag.THE
    are_noun_modifiers = (
        (is_closed_run or repeats_parent)
        and not is_determined
        and _are_noun_modifiers(candidates, modifier, head, last.plural, repeats_parent)
    )
    for index in range(last_index - 1, first_index - 1, -1):
        label = terms[index].label
        if label == head or not (
            are_noun_modifiers
            or _is_parallel_modifier(label, modifier, last.plural)
            or occurs_in_any_case(sentence, f"{label} {head}")
            or (last.plural and occurs_in_any_case(sentence, f"{label} {head}s"))
        ):
            break
        terms[index] = replace(
            terms[index], label=f"{label} {head}", named=False, plural=last.plural
        )


def _may_share_head(tags: str, term: Phrase, following: Phrase) -> bool:
    has_same_length = term.label.count(" ") == following.label.count(" ")
    is_adjacent = _COMMA.fullmatch(tags, term.end, following.start) is not None
    return has_same_length and is_adjacent and not term.plural


def _is_parallel_modifier(candidate: str, modifier: str, is_head_plural: bool) -> bool:
    """Return whether the form of `candidate` shows it to be a modifier, like `modifier`."""
    candidate_prefix, _, candidate = candidate.rpartition(" ")
    modifier_prefix, _, modifier = modifier.rpartition(" ")
    if not candidate_prefix and is_adjective(candidate):
        return True
    if candidate_prefix.lower() != modifier_prefix.lower():
        return False
    if _CODE_LIKE.match(candidate) and _CODE_LIKE.match(modifier):
        # "type 1 and type 2 diabetes", "CT and MRI scans", but not "AIDS and HIV infection"
        return is_head_plural or bool(candidate_prefix) or len(candidate) == len(modifier) == 1
    candidate_tag, modifier_tag = tag_token(candidate)[0], tag_token(modifier)[0]
    if candidate_tag in Tag.PROPER:  # "French and Italian wines"
        return candidate_tag == modifier_tag and (
            is_head_plural or modifier_tag == Tag.NAME_ADJECTIVE
        )
    if candidate_tag == modifier_tag == Tag.GERUND:  # "opening and closing credits"
        return is_head_plural
    # "acute and chronic pain", but not "fat and dietary fibre"
    is_count_adjective = candidate_tag == Tag.ADJECTIVE_OR_NOUN and not get_lexicon().is_mass(
        candidate
    )
    return is_count_adjective and modifier_tag in Tag.ADJECTIVAL


def _are_noun_modifiers(
    candidates: list[str], modifier: str, head: str, is_head_plural: bool, repeats_parent: bool
) -> bool:
    """Decide by number and countability whether singular nouns modify `head`, as `modifier` does.

    The last conjunct stands without an article. Candidates that could not do so, or that disagree
    with it in number, are incomplete.
    """
    lexicon = get_lexicon()
    if any(" " in noun or noun in UNMARKED_PLURALS or not noun.islower() for noun in candidates):
        return False
    if is_adjective(modifier) or tag_token(modifier)[0] not in Tag.POSSIBLE_NOUN:
        # "cancers such as lung and ovarian cancer"
        return repeats_parent and all(map(lexicon.is_count_only, candidates))
    nouns = [*candidates, modifier]
    if is_head_plural:
        # "Copper and brass elbows", but not "spinach and kidney beans". Several mass nouns are
        # a list of their own, unless they are materials, which double as adjectives.
        may_share = len(candidates) == 1 or not lexicon.adjectives.isdisjoint(nouns)
        return (
            repeats_parent
            or all(map(lexicon.is_count_only, nouns))
            or (may_share and all(map(lexicon.is_mass, nouns)))
        )
    count_nouns = [noun for noun in candidates if lexicon.is_count_only(noun)]
    if repeats_parent:  # "cancers such as breast and colon cancer"
        return 2 * len(count_nouns) >= len(candidates)
    # "breast, lung and colon cancer", but not "lion and snow leopard" or "cough and chest pain"
    return (
        lexicon.is_mass(head)
        and 2 * (len(count_nouns) + lexicon.is_count_only(modifier)) > len(nouns)
        and not lexicon.verbs.issuperset(count_nouns)
    )
