"""Parsers for another name of a term: "X, also called Y", "X, or Y," and "X (Y)"."""

import re

from ontobuild.extraction.lexicon import get_lexicon
from ontobuild.extraction.patterns.statement import Statement
from ontobuild.extraction.phrases.coordination import parse_members_after
from ontobuild.extraction.phrases.ellipsis import is_adjective
from ontobuild.extraction.phrases.labelling import build_phrase, get_last_word
from ontobuild.extraction.phrases.noun_phrases import (
    NOUN_PHRASE,
    parse_noun_phrase_before,
    skip_determiners_before,
    skip_punctuation_before,
)
from ontobuild.extraction.phrases.parents import find_clause_start
from ontobuild.extraction.phrases.subjects import parse_subject
from ontobuild.extraction.sentences import Sentence
from ontobuild.extraction.tagging import tag_text
from ontobuild.extraction.tagset import Tag, compile_rule
from ontobuild.extraction.word_classes import (
    EMPTY_NOUNS,
    EVALUATIVE_ADJECTIVES,
    RELATIONAL_NOUNS,
    TRANSITIVE_VERBS,
    TRANSPARENT_NOUNS,
)
from ontobuild.model.labels import get_head_noun
from ontobuild.model.mentions import Phrase

_NON_TERM_NOUNS = RELATIONAL_NOUNS | TRANSPARENT_NOUNS
_CLAUSE_AS_COMPLEMENT = compile_rule(r" [<OF|SUBORDINATOR>]")
_APPOSITION_CLOSES = compile_rule(
    r'[ _"]*+(?:\)|[,;] ?(?:<ADVERB> )?[<FINITE_VERB|AMBIGUOUS_VERB>])'
)
_ALTERNATIVE_NAME = compile_rule(rf' (?:<ADVERB> )?(?:<ARTICLE> )?"?(?P<phrase>{NOUN_PHRASE})"?')
_NOUN_FOLLOWS = compile_rule(r"\) (?:[<NOUN|PLURAL_NOUN>]|<NOUN_OR_VERB>[.,;])")
_BRACKETED_WORDS = re.compile(r"(?<=[a-z] )\(([a-z][a-z -]{3,38}+)\)")
_GLOSS = compile_rule(r"(?:<SINGULAR|ADJECTIVAL> ){0,3}<COMMON_NOUN>|<ADJECTIVE>")
_BRACKETED_MODIFIER = compile_rule(
    r"\(<ADJECTIVAL>\) (?P<head><SINGULAR|PLURAL>)(?! [<NOUN|PLURAL_NOUN>])"
)

may_precede_alternative_name = re.compile(r"""(?:, |\()or(?: [\w'"-]++){1,5}+[,.)]""").match
"""Matches at the comma or bracket before "or", if a few words and punctuation follow."""


def parse_names(sentence: Sentence, tags: str, start: int) -> list[Phrase]:
    """Parse a list of names if a conjunction closes it, and otherwise only the first name."""
    names = parse_members_after(sentence, tags, start)
    separators = sentence.text[names[0].end : names[-1].start] if names else ""
    return names if " or " in separators or " and " in separators else names[:1]


def parse_subject_names(sentence: Sentence, tags: str, start: int, end: int) -> list[Statement]:
    """SUBJECT, also known as NAMES, and SUBJECT is also known as NAMES."""
    subject_end = skip_punctuation_before(tags, start)
    is_main_clause = tags[start + 1] == Tag.AUXILIARY
    if subject_end == start and not is_main_clause:
        return []
    subject = parse_subject(sentence, tags, subject_end, plural=False)
    if subject is None:
        return []
    term = subject.terms[0]
    # In "a type of pilus, called ...", the names are not those of the noun that was parsed.
    if sentence.text.endswith(" of ", 0, term.start):
        return []
    # Text before an aside may be a whole clause: "Fungi form nets (called mycelia)".
    if tags[start] == "(" and not TRANSITIVE_VERBS.isdisjoint(term.label.split()[1:-1]):
        return []
    names = _parse_synonym_list(sentence, tags, end, is_main_clause)
    if not is_main_clause:
        sentence.aliases[term.end] = names
    return [Statement(term, names, pattern="also known as")]


def parse_also_known_as(sentence: Sentence, tags: str, start: int, end: int) -> list[Statement]:
    """TERM, also known as NAMES, where the term is the subject or any other noun phrase."""
    if statements := parse_subject_names(sentence, tags, start, end):
        return statements
    term_end = skip_punctuation_before(tags, start)
    if term_end == start or tags[start + 1] == Tag.AUXILIARY:
        return []
    names = _parse_synonym_list(sentence, tags, end, is_main_clause=False)
    term = _parse_renamed_term(sentence, tags, term_end, names[0]) if names else None
    return [Statement(term, names)] if term else []


def parse_alternative_name(sentence: Sentence, tags: str, start: int, end: int) -> list[Statement]:
    """TERM, or NAME, and TERM (or NAME), unless the name is the last item of a list."""
    match = _ALTERNATIVE_NAME.match(tags, end)
    name = match and build_phrase(sentence, tags, *match.span("phrase"))
    term = name and _parse_renamed_term(sentence, tags, start, name)
    if not (match and name and term) or _is_contrast(term, name):
        return []
    # "Or" also offers another thing. Outside a subject, the words must suggest the same one.
    is_subject = tags[start] == "," and _APPOSITION_CLOSES.match(tags, match.end())
    if not (is_subject or _share_head(term, name) or _has_technical_head(term, name)):
        return []
    closing = tags[match.end() : match.end() + 1]
    if tags[start] == "(":
        is_modifier = _NOUN_FOLLOWS.match(tags, match.end())  # "the melting (or freezing) point"
        return [Statement(term, [name])] if closing == ")" and not is_modifier else []
    is_closed = closing == "," or (closing == "." and term.label.endswith(f" {name.label}"))
    is_in_list = "," in tags[find_clause_start(tags, term.start) : term.start]
    if is_in_list or not is_closed or tags.startswith(f", {Tag.AND_OR}", match.end()):
        return []
    sentence.aliases[term.end] = [name]
    return [Statement(term, [name])]


def may_be_gloss(text: str, offset: int) -> bool:
    """Return whether the bracket at `offset` contains only a short phrase in lower case."""
    words = _BRACKETED_WORDS.match(text, offset)
    return bool(words and _GLOSS.fullmatch(tag_text(words[1])))


def parse_gloss(sentence: Sentence, tags: str, start: int, end: int) -> list[Statement]:
    """TERM (NAME), and MODIFIER (MODIFIER) NOUN. The cue is the opening bracket."""
    words = _BRACKETED_WORDS.match(sentence.text, start)
    if words is None:
        return []
    if modifier := _BRACKETED_MODIFIER.match(tags, start):
        return _parse_modifier_gloss(sentence, tags, start, modifier.span("head"))
    if not _GLOSS.fullmatch(tags, *words.span(1)) or is_adjective(words[1]):
        return []
    name = build_phrase(sentence, tags, *words.span(1))
    term = name and _parse_renamed_term(sentence, tags, start, name)
    if not (name and term) or term.named or _is_contrast(term, name):
        return []
    # Brackets also hold examples and comments. A gloss explains, or supplies, a technical word.
    if _share_head(term, name) or not _has_technical_head(term, name):
        return []
    return [Statement(term, [name], pattern="gloss")]


def _parse_modifier_gloss(
    sentence: Sentence, tags: str, bracket: int, head_span: tuple[int, int]
) -> list[Statement]:
    """Parse "spongy (cancellous) bone". Each phrase's span covers its own modifier."""
    text, end = sentence.text, bracket - 1
    start = text.rfind(" ", 0, end) + 1
    modifier, gloss = text[start:end], text[bracket + 1 : head_span[0] - 2]
    modifier = modifier.lower() if start == sentence.first_word_start else modifier
    head = build_phrase(sentence, tags, *head_span)
    is_modifier = tags[start] in Tag.ADJECTIVAL + Tag.SINGULAR and modifier.isalpha()
    is_modifier = is_modifier and gloss not in get_lexicon().graded
    if not (head and is_modifier) or not EVALUATIVE_ADJECTIVES.isdisjoint((modifier, gloss)):
        return []
    if head.label in _NON_TERM_NOUNS or tags[start - 2 : start - 1] == Tag.ADVERB:
        return []
    term = Phrase(f"{modifier} {head.label}", start, end, plural=head.plural)
    name = Phrase(f"{gloss} {head.label}", bracket + 1, head_span[0] - 2, plural=head.plural)
    return [Statement(term, [name], pattern="gloss")]


def _parse_synonym_list(
    sentence: Sentence, tags: str, start: int, is_main_clause: bool
) -> list[Phrase]:
    """Parse the names at index `start`, without the later items of a list around the term."""
    names = parse_names(sentence, tags, start)
    if len(names) > 1 and not is_main_clause:
        semicolon = sentence.text.find(";", start, names[-1].start)
        separators = sentence.text[names[0].end : names[-1].start]
        is_open = not _APPOSITION_CLOSES.match(tags, names[-1].end)
        if is_open and (semicolon >= 0 or "," in separators):
            # Only "or" without punctuation still continues the names.
            names = names[: 2 if separators.startswith(" or ") else 1]
    return [
        name
        for name in names
        if not _CLAUSE_AS_COMPLEMENT.match(tags, name.end)
        and get_last_word(name) not in EMPTY_NOUNS
    ]


def _parse_renamed_term(sentence: Sentence, tags: str, end: int, name: Phrase) -> Phrase | None:
    """Parse the phrase that ends at index `end`, if `name` cannot belong to a longer phrase."""
    term = parse_noun_phrase_before(sentence, tags, end)
    if term is None or term.plural != name.plural or is_adjective(term.label):
        return None
    if term.label in _NON_TERM_NOUNS or get_head_noun(name.label) in EMPTY_NOUNS:
        return None
    previous_end = skip_determiners_before(tags, term.start)
    if Tag.DEICTIC in tags[previous_end : term.start]:
        return None
    # "Fluid in the lung (edema)" names the whole phrase. Two plurals seldom agree by chance.
    previous_tag = tags[previous_end - 1 : previous_end]
    is_complement = previous_end and previous_tag in Tag.ADPOSITION + Tag.NONFINITE + Tag.AND_OR
    return term if not is_complement or term.plural or _share_head(term, name) else None


def _share_head(term: Phrase, name: Phrase) -> bool:
    return get_last_word(term) == get_last_word(name)


def _has_technical_head(term: Phrase, name: Phrase) -> bool:
    """Return whether a head noun is not in the lexicon, and neither is an identifier or a name."""
    heads = get_last_word(term), get_last_word(name)
    are_words = all(head.isalpha() and head.islower() for head in heads)
    return are_words and not get_lexicon().words.issuperset(heads)


def _is_contrast(term: Phrase, name: Phrase) -> bool:
    """Return whether `name` restricts or negates `term`, as "metastatic tumor" does "tumor"."""
    return name.label.endswith(term.label) or (name.named != term.named and " " in name.label)
