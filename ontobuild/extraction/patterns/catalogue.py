"""The patterns: the cues, parsers and examples of each."""

import re
from string import ascii_uppercase

from msgspec import Struct

from ontobuild.extraction.patterns import (
    appositions,
    classifications,
    definitions,
    enumerations,
    synonyms,
)
from ontobuild.extraction.patterns.cues import Cue
from ontobuild.extraction.patterns.statement import Statement
from ontobuild.extraction.sentences import Sentence
from ontobuild.extraction.tagset import Tag
from ontobuild.model.mentions import PatternKind


class Pattern(Struct, frozen=True):
    """A construction that states an is-a link."""

    name: str
    kind: PatternKind
    cues: list[Cue]
    examples: dict[str, str]
    """Sentences, and what the pattern extracts from each, as "term, term > parent; ..."."""
    counter_examples: list[str]
    """Similar sentences from which nothing must be extracted."""


_SPACE_OR_PUNCTUATION = (" ", "(", "—")
_BE = "is|was"
_ADVERB = "|also|now|still|actually|thus|therefore|usually|generally|considered|simply|essentially"
_FREQUENCY = "|commonly|often|sometimes|usually|popularly|collectively|generally|now"
_CALLED = "called|known as|termed|referred to as"

# The tags that can end a noun phrase or a subject.
_NOUN = Tag.POSSIBLE_NOUN + Tag.NAME_WORD + Tag.NUMBER + ')"'
_UNAMBIGUOUS_NOUN = Tag.NOUN + Tag.CAPITALIZED + Tag.CODE + ')"'
_SUBJECT = _NOUN + Tag.ADVERB + Tag.ADJECTIVE + Tag.VERB + ";"
_PLURAL_SUBJECT = Tag.SINGULAR + Tag.PLURAL + Tag.PROPER + ')"'
# The rules for the start of a term, and of a plural predicate.
_TERM = (
    r'[<CONTENT_WORD|DETERMINER|NUMBER>"(]'
    r"|<ADVERB>(?:\(| [<ADJECTIVE|PARTICIPLE|THE|QUANTIFIER>])"
)
_PLURAL = (
    r"[<ARTICLE>]|<ADJECTIVAL>(?:,| <AND_OR>) [<ADJECTIVAL>]"
    r"|[<ADVERB|ADJECTIVE>, ]*+<PARTICIPLE> [<COMMON_NOUN|ADJECTIVE>]"
    r"|[<ADVERB|ADJECTIVE|NAME_ADJECTIVE|QUANTIFIER|NUMBER|AND_OR>, ]*+"
    r'[<SINGULAR|ADJECTIVAL|NOUN_OR_PAST|NONFINITE|CAPITALIZED>" ]*+'
    r"(?:[<PLURAL>]|(?<=[<SINGULAR|CAPITALIZED>])(?:[,.;]|$)"
    r"|(?<=[<SINGULAR|CAPITALIZED>] )[<AND_OR|SUBORDINATOR>(]|$)"
)
# Rejects the commonest auxiliary and existential uses of "are" without tagging a word.
_may_precede_plural_predicate = re.compile(
    r"(?<!\b[Tt]hey)(?<!\b[Tt]here)(?<!\bthat)(?<!\bwho)(?<!\band) \w++ "
    r"(?!(?:\w++(?<=ly) )?\w++(?<=ed)"
    r"(?:[,.]| (?:by|in|to|as|for|with|on|from|at|into|and|the|an?) )"
    r"|(?:not|in|to|on|of|made|found) )"
).match


def _may_be_list_or_gloss(text: str, offset: int) -> object:
    return classifications.may_be_bracketed_list(text, offset) or synonyms.may_be_gloss(
        text, offset
    )


def _parse_brackets(sentence: Sentence, tags: str, start: int, end: int) -> list[Statement]:
    """An opening bracket is the cue of two patterns, and a surface form has one parser."""
    statements = synonyms.parse_gloss(sentence, tags, start, end)
    if statements or not classifications.may_be_bracketed_list(sentence.text, start):
        return statements
    return classifications.parse_bracketed_list(sentence, tags, start, end)


_ENUMERATIONS = (
    Pattern(
        "such as",
        PatternKind.EXAMPLES,
        [
            Cue(
                enumerations.parse_examples,
                "such as|such as:|such as,",
                prefixes=_SPACE_OR_PUNCTUATION,
            )
        ],
        {"Crops such as rice and sugar beet need water.": "rice, sugar beet > crop"},
        ["The damage was such as to close the road."],
    ),
    Pattern(
        "such X as",
        PatternKind.EXAMPLES,
        [
            Cue(
                enumerations.parse_such_parent_as,
                "such|Such",
                prefixes=("",),
                guard=re.compile(r"[^.,;]{8,60}? as ").match,
            )
        ],
        {"She read such poets as Keats and John Donne.": "Keats, John Donne > poet"},
        ["Such storms are as rare as they are violent."],
    ),
    Pattern(
        "for example",
        PatternKind.EXAMPLES,
        [
            Cue(
                enumerations.parse_for_example,
                "e.g.|e.g.,|eg|eg.|i.e.|i.e.,"
                "|for example|for example,|for example:|for instance|for instance,",
                prefixes=_SPACE_OR_PUNCTUATION,
                before=_NOUN,
                after=_TERM,
            )
        ],
        {"Some metals (e.g. tin and lead) melt easily.": "tin, lead > metal"},
        ["The plan, for example, costs too much."],
    ),
    Pattern(
        "including",
        PatternKind.INCLUSION,
        [
            Cue(
                enumerations.parse_inclusion,
                "including|including:|including,|among them|among which are|which include"
                "|that include",
                prefixes=_SPACE_OR_PUNCTUATION,
            )
        ],
        {"It eats many insects, including ants and termites.": "ant, termite > insect"},
        ["They sold the house, including the garden."],
    ),
    Pattern(
        "especially",
        PatternKind.INCLUSION,
        [
            Cue(
                enumerations.parse_inclusion,
                "especially|particularly|notably|most notably|mainly|mostly|chiefly|primarily"
                "|namely|principally|in particular|usually|typically",
                prefixes=(", ", "(", "—"),
                before=_NOUN,
                after=_TERM,
            ),
            Cue(
                enumerations.parse_inclusion,
                "especially|particularly|notably",
                before=Tag.PLURAL,
                after=_TERM,
            ),
        ],
        {"Owls hunt rodents, especially voles.": "vole > rodent"},
        ["Owls hunt rodents, especially in winter."],
    ),
    Pattern(
        "include",
        PatternKind.INCLUSION,
        [
            Cue(
                enumerations.parse_subject_includes,
                "include|included|include:",
                before=_SUBJECT + Tag.AUXILIARY + Tag.PARTICIPLE,
                after=_TERM,
            ),
            Cue(
                enumerations.parse_subject_includes,
                "include,|includes,|include but|includes but",
                guard=re.compile(r" \w+,? (?:but (?:are|is) not|without|among|for example)").match,
            ),
            Cue(enumerations.parse_subject_includes, "includes", before=Tag.NOUN, after=_TERM),
            Cue(
                definitions.parse_example_of, "An|One|Another|A good", "example of", prefixes=("",)
            ),
        ],
        {
            "Birds found in the marsh include herons and rails.": "heron, rail > bird",
            "Examples of alloys are brass and bronze.": "brass, bronze > alloy",
        },
        ["The price included breakfast."],
    ),
    Pattern(
        "list",
        PatternKind.INCLUSION,
        [
            Cue(
                _parse_brackets,
                "(",
                prefixes=("",),
                suffix="",
                guard=_may_be_list_or_gloss,
                before=Tag.COMMON_NOUN + Tag.ADJECTIVE + Tag.PROPER,
            ),
            Cue(
                classifications.parse_colon_list,
                ":",
                prefixes=("",),
                guard=classifications.may_introduce_list,
                before=_SUBJECT + Tag.PARTICIPLE + Tag.PRONOUN,
            ),
        ],
        {"It needs two grains: rye and barley.": "rye, barley > grain"},
        ["He left the islands (see below, and the map).", "We used pipettes (Vektra, Bern, CH)."],
    ),
    Pattern(
        "types of",
        PatternKind.INCLUSION,
        [
            # The colon of "list" also leads to this pattern.
            Cue(
                classifications.parse_counted_types,
                classifications.SUBTYPE_ALTERNATIVES,
                "of",
                prefixes=("",),
                guard=re.compile(r"(?:[\w ]|-(?=\w)){8,50}+[,—–-]").match,
            )
        ],
        {
            "We sell two kinds of tea: green and herbal.": "green tea, herbal tea > tea",
            "There are two types of weld, butt welds and lap welds.": "butt weld, lap weld > weld",
        },
        ["Two types of weld failed: the bridge was closed."],
    ),
    Pattern(
        "is divided into",
        PatternKind.INCLUSION,
        [
            Cue(
                classifications.parse_division,
                "divided|subdivided|classified|subclassified|categorized|categorised|grouped|fall",
                "into",
                prefixes=("",),  # the cue " are " consumes the preceding space
            )
        ],
        {"Clouds are grouped into two types: cumulus and stratus.": "cumulus, stratus > cloud"},
        ["The hall is divided into offices and shops."],
    ),
    Pattern(
        "like",
        PatternKind.LIKENESS,
        [
            Cue(
                enumerations.parse_likeness,
                "like",
                prefixes=_SPACE_OR_PUNCTUATION,
                before=_NOUN,
                after=_TERM,
            )
        ],
        {"Spices like cumin and clove are sold here.": "cumin, clove > spice"},
        ["Most cats like fish and cream.", "Seals swim like otters."],
    ),
    Pattern(
        "and other",
        PatternKind.REMAINDER,
        [
            Cue(
                enumerations.parse_remainder,
                "and|or|and/or|as well as|along with|among",
                "|the|many|some|several|various|most|all|any|a few|numerous|certain|a number of",
                "other",
                prefixes=(" ", ", "),  # the cue ", or" would consume the space
            )
        ],
        {"They grow peas, lentils and many other legumes.": "pea, lentil > legume"},
        ["He left and other guests followed."],
    ),
)

_DEFINITIONS = (
    Pattern(
        "is a",
        PatternKind.COPULA,
        [
            Cue(definitions.parse_definition, _BE, _ADVERB, "a|an", before=_SUBJECT),
            Cue(definitions.parse_definition, "is", "any|another", before=_SUBJECT),
            Cue(definitions.parse_second_predicate, "and is", "|also", "a|an"),
        ],
        {
            "The okapi (Okapia johnstoni) is a mammal native to Congo.": "okapi > mammal",
            "Keats was a surgeon and poet.": "Keats > surgeon; Keats > poet",
        },
        ["The hotel in Paris is a ruin.", "It is a bird.", "No spider is an insect."],
    ),
    Pattern(
        "is one of",
        PatternKind.COPULA,
        [
            Cue(definitions.parse_definition, _BE, "|also", "one of|among", before=_SUBJECT),
            Cue(definitions.parse_stipulation, "are", "one of", before=_PLURAL_SUBJECT),
        ],
        {"The ostrich is one of the fastest birds.": "ostrich > bird"},
        ["The ostrich is one of them."],
    ),
    Pattern(
        "is the",
        PatternKind.COPULA,
        [
            Cue(
                definitions.parse_definite_predicate,
                _BE,
                "the",
                guard=definitions.may_define,
                before=_SUBJECT,
            )
        ],
        {
            "The tiger is the largest cat.": "tiger > cat",
            "It floats. Buoyancy is the force that lifts it.": "buoyancy > force",
        },
        ["Rust is the result of oxidation."],
    ),
    Pattern(
        "are",
        PatternKind.COPULA,
        [
            Cue(
                definitions.parse_plural_definition,
                "are|were",
                "|also|all|both|considered",
                guard=_may_precede_plural_predicate,
                before=_PLURAL_SUBJECT,
                after=_PLURAL,
            )
        ],
        {"Otters and minks are carnivorous mammals.": "otter, mink > carnivorous mammal"},
        ["Otters are playful.", "Whales are not fish."],
    ),
    Pattern(
        "is a kind of",
        PatternKind.KIND_OF,
        [
            # The other definitions also lead to this pattern, if a classifier follows their cue.
            Cue(definitions.parse_membership, "belongs|belong", "to", before=_SUBJECT),
            Cue(
                definitions.parse_membership,
                "is|are",
                "in a|one",
                guard=re.compile(r" \w+ (?:in a|one) (?:type|kind|form|class|group|family) ").match,
                before=_SUBJECT,
            ),
        ],
        {
            "Cheddar is a type of hard cheese.": "cheddar > hard cheese",
            "Herons are a family of birds.": "heron > bird",
            "Quartz belongs to a group of minerals.": "quartz > mineral",
        },
        ["Keats was a member of the Senate.", "The farm belongs to a widow."],
    ),
    Pattern(
        "is defined as",
        PatternKind.COPULA,
        [
            Cue(
                definitions.parse_stipulation,
                "is|are|can be|may be|has been",
                "|usually|generally|commonly|often|formally|broadly|typically",
                "defined as",
                before=_SUBJECT,
            )
        ],
        {"A gale is defined as a wind of over 34 knots.": "gale > wind"},
        ["A gale is not defined as a storm."],
    ),
    Pattern(
        "is classified as",
        PatternKind.COPULA,
        [
            Cue(
                classifications.parse_classification,
                "classified|classed|categorized|categorised",
                "as",
                prefixes=("",),
            )
        ],
        {"Ceres is classified as a dwarf planet.": "Ceres > dwarf planet"},
        ["Ceres may be classified as a comet."],
    ),
    Pattern(
        "refers to",
        PatternKind.COPULA,
        [
            Cue(
                definitions.parse_reference,
                "|usually|generally|commonly|typically",
                "refers to|refer to",
                before=_NOUN,
                after=_TERM,
            )
        ],
        {"Creep refers to a slow deformation under load.": "creep > slow deformation"},
        ["The letter refers to a meeting in May."],
    ),
    Pattern(
        "means",
        PatternKind.COPULA,
        [
            Cue(
                definitions.parse_meaning,
                "means|shall mean",
                guard=re.compile(r'(?<=["”’\'])| [a-z ]{5,10}? (?:an?|any) ').match,
                before=_NOUN,
            )
        ],
        {'In this Act, "barge" means a vessel without an engine.': "barge > vessel"},
        ["Rain means a delay."],
    ),
)

_APPOSITIONS = (
    Pattern(
        "apposition",
        PatternKind.APPOSITION,
        [
            Cue(
                appositions.parse_apposition,
                "a|an",
                prefixes=(", ", " ("),
                before=_UNAMBIGUOUS_NOUN,
            ),
            Cue(
                appositions.parse_apposition,
                "a",
                "type of|kind of|form of",
                prefixes=(", ", " ("),
                before=_NOUN,
            ),
            Cue(
                appositions.parse_apposition,
                "the",
                prefixes=(", ",),
                guard=re.compile(r", the [A-Z]\w++ [a-z][a-z ]{3,30}+, ").match,
                before=Tag.CAPITALIZED,
                after="<NAME_ADJECTIVE>",
            ),
            Cue(
                appositions.parse_apposition,
                "which|who",
                _BE,
                "a|an",
                prefixes=(", ",),
                before=_NOUN,
            ),
            Cue(
                appositions.parse_apposition,
                "which are",
                prefixes=(", ",),
                before=_NOUN,
                after=_PLURAL,
            ),
        ],
        {"Keats, an English poet, died in Rome.": "Keats > English poet"},
        ["In Rome, a poet died.", "He bought a lemon, a book and a lamp."],
    ),
    Pattern(
        "role and name",
        PatternKind.APPOSITION,
        [
            # The ending of an agent noun, then two capitalised words.
            Cue(
                appositions.parse_role_and_name,
                "er|or|ist|ian|et|ess|man|ect|ic",
                "|".join(ascii_uppercase),
                prefixes=("",),
                suffix="",
                guard=appositions.may_precede_name,
            )
        ],
        {"He met the English poet John Keats there.": "John Keats > English poet"},
        ["They came after John Keats."],
    ),
    Pattern(
        "called",
        PatternKind.APPOSITION,
        [
            Cue(
                appositions.parse_called,
                _FREQUENCY,
                _CALLED,
                prefixes=_SPACE_OR_PUNCTUATION,
                before=_NOUN,
                after=_TERM,
            ),
            Cue(
                appositions.parse_is_called,
                "is|are",
                _FREQUENCY,
                _CALLED,
                before=_SUBJECT,
                after=_TERM,
            ),
        ],
        {
            "The gland makes a hormone called insulin.": "insulin > hormone",
            "Animals that eat plants are called herbivores.": "herbivore > animal",
        },
        ["She called a taxi."],
    ),
    Pattern(
        "also known as",
        PatternKind.SYNONYM,
        [
            Cue(
                synonyms.parse_also_known_as,
                "|is|are",
                "also|also commonly|also sometimes|sometimes also|otherwise|better|more commonly",
                _CALLED + "|spelled|spelt|named",
                prefixes=_SPACE_OR_PUNCTUATION,
                before=_NOUN,
            )
        ],
        {
            "The cougar, also known as the puma, hunts alone.": "puma > cougar",
            "The orca or killer whale is a dolphin.": "killer whale > orca",
        },
        ["He was also called a liar."],
    ),
    Pattern(
        "or",
        PatternKind.SYNONYM,
        [
            Cue(
                synonyms.parse_alternative_name,
                "or",
                prefixes=(", ", "("),
                suffix="",
                guard=synonyms.may_precede_alternative_name,
                before=_NOUN,
            )
        ],
        {
            "The windpipe, or trachea, carries air.": "trachea > windpipe",
            "It treats pyrexia (or fever).": "fever > pyrexia",
        },
        ["Use paper, glass, or steel, if possible.", "Bring a coat, or an umbrella."],
    ),
    Pattern(
        "gloss",
        PatternKind.SYNONYM,
        [],  # The opening bracket of "list" leads to this pattern.
        {
            "Fat is stored in adipocytes (fat cells).": "fat cell > adipocyte",
            "Marrow fills the spongy (cancellous) bone.": "cancellous bone > spongy bone",
        },
        ["It causes a ringing in the ears (tinnitus).", "Fold the sheet (blue side) twice."],
    ),
)

PATTERNS = _ENUMERATIONS + _DEFINITIONS + _APPOSITIONS
