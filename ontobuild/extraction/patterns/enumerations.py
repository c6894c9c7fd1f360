"""Parsers for a category with a list of examples: "animals such as lions and tigers"."""

from msgspec.structs import replace

from ontobuild.extraction.lexicon import get_lexicon
from ontobuild.extraction.patterns.statement import Statement
from ontobuild.extraction.phrases.conjuncts import find_end_before_verb
from ontobuild.extraction.phrases.coordination import parse_members_after, parse_members_before
from ontobuild.extraction.phrases.ellipsis import is_adjective
from ontobuild.extraction.phrases.labelling import build_phrase, get_last_word
from ontobuild.extraction.phrases.noun_phrases import (
    get_article_tag,
    skip_determiners_before,
    skip_punctuation_before,
)
from ontobuild.extraction.phrases.parents import (
    find_clause_start,
    parse_candidate_parents,
    parse_clause_head,
    parse_parent_after,
    parse_parent_before,
)
from ontobuild.extraction.phrases.usage import occurs_in_any_case
from ontobuild.extraction.sentences import Sentence
from ontobuild.extraction.tagset import Tag, compile_rule
from ontobuild.extraction.word_classes import SUBTYPE_NOUNS, SUBTYPE_PLURALS, VERBS_OF_LIKENESS
from ontobuild.model.mentions import Phrase

_MAIN_VERB_FOLLOWS = compile_rule(
    r'[ _",]*+(?><ADVERB> )*+[<FINITE_VERB|AMBIGUOUS_VERB|PARTICIPLE>]'
    r"|[^.;<CONJUNCTION|SUBORDINATOR|TO>]*[<AUXILIARY>]"
)
_CLAUSE_CONTINUES = compile_rule(r'[ _"]*+(?><ADVERB> )*+[<FINITE_VERB|PARTICIPLE|PLURAL_OR_VERB>]')
_FINITE_VERB = compile_rule(
    r"[<FINITE_VERB>(]|(?<=[<PLURAL_NOUN|PLURAL_OR_VERB>] )[<PARTICIPLE|NOUN_OR_VERB>]"
)
_ADJECTIVE_AS_OBJECT = compile_rule(r"(?<=[<ADPOSITION|VERB|PLURAL_OR_VERB>] )<ADJECTIVE>$")
_PREMODIFIER_TAGS = Tag.ADJECTIVAL + Tag.PARTICIPLE + Tag.ARTICLE + Tag.QUANTIFIER + " "


def parse_examples(sentence: Sentence, tags: str, start: int, end: int) -> list[Statement]:
    """PARENT such as LIST."""
    parent_end = len(tags[:start].rstrip(" ,;("))
    inner, outer = parse_candidate_parents(sentence, tags, parent_end)
    has_comma = parent_end < start
    is_inner_unlikely = not inner or inner.named or (has_comma and not inner.plural)
    if is_inner_unlikely and not (outer and outer.plural):
        outer = _parse_extraposed_parent(sentence, tags) or outer
    if inner and inner.named:
        inner = None
    first = outer or inner
    if first is None:
        return []
    precedes_verb = _starts_clause(tags, first.start) and not _FINITE_VERB.search(
        tags, first.end, start
    )
    lists_subtypes = _follows_subtype_noun(sentence, first)
    terms = parse_members_after(
        sentence,
        tags,
        end,
        inner or outer,
        precedes_verb=precedes_verb,
        lists_subtypes=lists_subtypes,
    )
    if not terms:
        return []
    if inner is None:
        return [Statement(first, terms)] if first.plural else []
    if outer and _attaches_to_outer(sentence, inner, outer, terms[0], has_comma):
        return [Statement(outer, terms, inner)]
    return [
        Statement(inner, terms, outer if outer and (outer.plural or not inner.plural) else None)
    ]


def parse_inclusion(sentence: Sentence, tags: str, start: int, end: int) -> list[Statement]:
    """PARENTS including LIST. A singular count noun includes its parts, so it is no parent."""
    return [
        statement
        for statement in parse_examples(sentence, tags, start, end)
        if statement.parent.plural or _is_bare_mass_noun(tags, statement.parent)
    ]


def parse_for_example(sentence: Sentence, tags: str, start: int, end: int) -> list[Statement]:
    """PARENTS, for example LIST, unless the example is a clause."""
    if sentence.text[start - 1] == ";":
        return []
    is_bracketed = tags[start] == "("
    statements = []
    for statement in parse_examples(sentence, tags, start, end):
        parent, list_end = statement.parent, statement.terms[-1].end
        if (is_bracketed or tags[start - 1] in ",;") and _CLAUSE_CONTINUES.match(tags, list_end):
            continue
        # "A protocol (e.g. SMTP)" gives an example of a singular, if the list fills the brackets.
        is_singular_class = (
            get_article_tag(tags, parent) == Tag.INDEFINITE
            and sentence.text.startswith(("(e", "(for"), start)
            and tags.startswith(")", list_end)
        )
        if parent.plural or is_singular_class or _is_bare_mass_noun(tags, parent):
            statements.append(statement)
    return statements


def parse_likeness(sentence: Sentence, tags: str, start: int, end: int) -> list[Statement]:
    """PARENTS like LIST, unless "like" is the verb or its complement."""
    is_parenthetical = tags[start - 1] in ",(" or tags[start] == "("
    inner = parse_parent_before(sentence, tags, skip_punctuation_before(tags, start))
    if inner is None or get_last_word(inner) in VERBS_OF_LIKENESS:
        return []
    if is_parenthetical and not inner.plural:
        return []
    # "A country like France" gives an example, but "a race like a champion" does not.
    is_singular = get_article_tag(tags, inner) == Tag.INDEFINITE and tags[end] != Tag.INDEFINITE
    statements = (parse_examples if is_singular else parse_inclusion)(sentence, tags, start, end)
    if not statements:
        return []
    [statement] = statements
    parent = statement.parent
    phrase_start = min(parent.start, (statement.alternative_parent or parent).start)
    if tags.endswith(f"{Tag.DEICTIC} ", 0, phrase_start):
        return []
    if not inner.plural and parent.start != inner.start and tags[inner.end - 1] != Tag.CAPITALIZED:
        return []
    # After a subject, "like" is the verb unless another verb follows the list.
    is_preposition = (
        is_parenthetical
        or not _starts_clause(tags, phrase_start)
        or _MAIN_VERB_FOLLOWS.match(tags, statement.terms[-1].end)
    )
    return statements if is_preposition else []


def parse_such_parent_as(sentence: Sentence, tags: str, start: int, end: int) -> list[Statement]:
    """such PARENT as LIST."""
    parent = parse_parent_after(sentence, tags, end)
    if parent is None or not sentence.text.startswith(" as ", parent.end):
        return []
    terms = parse_members_after(
        sentence,
        tags,
        parent.end + len(" as "),
        parent.phrase,
        precedes_verb=_starts_clause(tags, start),
    )
    return [Statement(parent.phrase, terms)]


def parse_remainder(sentence: Sentence, tags: str, start: int, end: int) -> list[Statement]:
    """LIST and other PARENT."""
    parsed = parse_parent_after(sentence, tags, end)
    if parsed is None or parsed.phrase.named:
        return []
    parent = parsed.phrase
    terms = parse_members_before(sentence, tags, len(tags[:start].rstrip(" ,")))
    if not terms and (adjective := _ADJECTIVE_AS_OBJECT.search(tags, max(0, start - 30), start)):
        terms = [Phrase(sentence.text[slice(*adjective.span())], *adjective.span())]
    if terms and " " in parent.label and _starts_clause(tags, terms[0].start):
        parent_end = find_end_before_verb(sentence, tags, parent.start, parent.end, None, True)
        if parent.start < parent_end < parent.end:
            parent = build_phrase(sentence, tags, parent.start, parent_end, True) or parent
    return [Statement(parent, [_complete_modifier(sentence, term, parent) for term in terms])]


def parse_subject_includes(sentence: Sentence, tags: str, start: int, end: int) -> list[Statement]:
    """PARENTS (of the park, that live here) include LIST."""
    parsed = parse_clause_head(sentence, tags, start)
    if parsed is None:
        return []
    parent, classifier = parsed.phrase, parsed.classifier
    if not (parent.plural or classifier or _is_bare_mass_noun(tags, parent)):
        return []
    lists_subtypes = classifier in SUBTYPE_NOUNS
    terms = parse_members_after(sentence, tags, end, parent, lists_subtypes=lists_subtypes)
    return [Statement(parent, terms)]


def _complete_modifier(sentence: Sentence, term: Phrase, parent: Phrase) -> Phrase:
    """Complete "viral" in "viral and other infections", and a noun that the document so uses."""
    if term.plural or term.named or " " in term.label:
        return term
    label = f"{term.label} {get_last_word(parent)}"
    is_modifier = is_adjective(term.label) or (
        get_lexicon().is_count_only(term.label) and occurs_in_any_case(sentence, label)
    )
    return replace(term, label=label, plural=parent.plural) if is_modifier else term


def _follows_subtype_noun(sentence: Sentence, parent: Phrase) -> bool:
    if not sentence.text.endswith("s of ", 0, parent.start):
        return False
    return sentence.text[: parent.start - len(" of ")].rpartition(" ")[2].lower() in SUBTYPE_PLURALS


def _parse_extraposed_parent(sentence: Sentence, tags: str) -> Phrase | None:
    """Parse "birds" in "Many birds nest around the lake, including herons"."""
    if tags[0] not in Tag.QUANTIFIER + Tag.INDEFINITE + Tag.NUMBER:
        return None
    parsed = parse_parent_after(sentence, tags, 0)
    if parsed is None or parsed.phrase.named or not (parsed.phrase.plural or parsed.classifier):
        return None
    return replace(parsed.phrase, plural=True)


def _starts_clause(tags: str, start: int) -> bool:
    """Return whether the phrase at index `start` is the first of its clause."""
    end = len(tags[: skip_determiners_before(tags, start)].rstrip(_PREMODIFIER_TAGS))
    previous_tag = tags[end - 1 : end]
    if previous_tag in ("", Tag.CONJUNCTION, Tag.SUBORDINATOR):
        return True
    return previous_tag in ";," and find_clause_start(tags, end + 1) > end


def _is_bare_mass_noun(tags: str, parent: Phrase) -> bool:
    is_bare = get_article_tag(tags, parent) not in (Tag.THE, Tag.INDEFINITE, Tag.DEICTIC)
    return is_bare and get_lexicon().is_mass(get_last_word(parent))


def _attaches_to_outer(
    sentence: Sentence, inner: Phrase, outer: Phrase, term: Phrase, has_comma: bool
) -> bool:
    """Return whether the list belongs to "diseases" in "diseases of cattle such as `term`"."""
    if not outer.plural:
        return False
    if not inner.plural:
        return has_comma or term.plural or not _is_bare_mass_noun(sentence.tags, inner)
    if get_last_word(term) in (get_last_word(inner), get_last_word(outer)):
        return get_last_word(term) != get_last_word(inner)
    if term.named or not _starts_clause(sentence.tags, outer.start):
        return False
    if term.plural:
        return has_comma and outer.start == sentence.first_word_start and " " not in inner.label
    return has_comma or sentence.text[inner.start : inner.end] == inner.label
