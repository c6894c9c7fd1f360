"""The closed classes of English words that the grammar relies on. None belongs to a domain."""

import re


def split_words(text: str) -> frozenset[str]:
    """Return the set of whitespace-separated words in `text`."""
    return frozenset(text.split())


SMALL_NUMBERS = {
    "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9,
    "ten": 10, "eleven": 11, "twelve": 12,
}  # fmt: skip
"""The numerals that announce the length of a list."""
NUMBERS = frozenset(SMALL_NUMBERS) | split_words(
    """one fifteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million
    billion"""
)
ORDINALS = split_words("first second third fourth fifth sixth seventh eighth ninth tenth last next")
QUANTIFIERS = NUMBERS | split_words(
    """all another any both certain countless different each either enough every few fewer least
    less many more most much numerous other several some such various assorted"""
)
DEICTICS = split_words("this these those my your his her its our their same latter This These")
PRONOUNS = split_words(
    """you he she it we they me him us them there here others ones itself himself herself
    themselves something anything everything someone anyone everyone somebody anybody everybody
    it's that's there's here's let's yours hers ours theirs etc It He She They We There"""
)
PREPOSITIONS = split_words(
    """about above according across after against along alongside amid among amongst around as at
    before behind below beneath beside besides between beyond by despite down due during except
    excluding for from in including inside into like near off on onto out outside over per through
    throughout toward towards under unlike until up upon versus via with within without"""
)
ASSERTING_CONJUNCTIONS = split_words("although because but since though whereas while whilst yet")
SUBORDINATORS = split_words(
    """how if than that unless what whatever when whenever where whereby wherein wherever whether
    which whichever who whom whose why"""
)
MODALS = split_words("can cannot could did do does may might must shall should will would")
AUXILIARIES = MODALS | split_words("am are be been being had has have having is was were")
NEGATIONS = split_words("neither never no nobody none nor not nothing")
ADVERBS = split_words(
    """again almost already also always apart away best better even ever far further hence however
    indeed instead just later likewise meanwhile moreover nevertheless now nowadays often once
    only otherwise perhaps quite rather so sometimes somewhat soon still then therefore thus today
    together too very well worldwide abroad alone overall outdoors indoors overseas"""
)
NAME_PARTICLES = split_words(
    "van von de der del della des di da das dos du la le bin ibn al el ben ter y"
)

NOUNS = split_words(
    "act log ace template tin bar dam pan stud vet maul lounge chime swivel transport forage"
)
"""Nouns that the lexicon lists only as another part of speech."""

# Words that the lexicon also lists as nouns, which they seldom are.
VERBS = split_words(
    """eat eats go goes come comes make makes take takes give gives get gets keep keeps say says
    see sees know knows find finds become becomes include includes remain remains meet meets look
    looks feel feels seem seems grow grows help helps want wants tend tends buy sell sells kill
    kills hold holds lie need prefer live began became came went took gave grew wrote ate spoke
    fell ran knew drew flew threw"""
)
PARTICIPLES = split_words("found given known left made led held built won felt thought born sent")
ADJECTIVES = ORDINALS | split_words(
    """native endemic indigenous common similar present responsible active available popular
    important famous prevalent close able necessary essential capable rich high low small large
    big long old new young short good great major main typical specific particular local possible
    notable early modern ancient former multiple complete"""
)

UNMARKED_PLURALS = split_words(
    """sheep deer fish elk moose bison swine salmon trout cod shrimp squid grouse fowl poultry
    livestock aircraft spacecraft offspring personnel staff"""
)
"""Plurals that have the form of a singular."""

ATTRIBUTIVE_PLURALS = split_words(
    """sports arts arms rights systems communications telecommunications sales weapons materials
    electronics comics blues operations affairs"""
)
"""Plurals that can modify another noun, as in "sports car"."""

EVALUATIVE_ADJECTIVES = ORDINALS | split_words(
    """famous well-known best-known lesser-known known notable noted prominent renowned important
    popular common major main principal typical particular specific additional similar related
    leading influential significant key familiar possible potential so-called former retired
    century following numerous diverse individual distinct favourite favorite frequent
    widespread good useful valid"""
)
"""Adjectives that evaluate a category without restricting it."""

ANAPHORIC_MODIFIERS = ORDINALS | split_words(
    """following preceding previous resulting corresponding accompanying remaining returned given
    specified default return current only final actual exact"""
)
"""After "the", these identify one referent in the discourse, which is not a term."""

NAMING_PARTICIPLES = split_words("called named termed considered deemed")
"""Participles that are never within a term."""
VERBAL_PARTICIPLES = NAMING_PARTICIPLES | split_words(
    """known following causing using containing involving leaving making
    eating treating producing taking preventing killing giving affecting carrying providing
    creating having getting adding removing including requiring allowing showing consisting
    indicating specifying representing describing denoting determining"""
)
"""Participles that take the next noun as their object, unlike that of "wading bird"."""

DITRANSITIVE_PARTICIPLES = split_words(
    """assigned given granted offered awarded allowed denied fed paid shown sent taught told
    prescribed administered allocated passed issued charged"""
)
"""Participles whose passive takes an object, as in "are assigned addresses"."""

GERUND_GOVERNORS = split_words(
    """by for about without after before through besides upon begin begins began start starts
    started stop stops stopped keep keeps kept avoid avoids avoided enjoy enjoys involve involves
    involved consider continue continued try tried used way ways method methods means process"""
)
"""Words after which, or after whose preposition, an -ing form is a verb with an object."""

DEGREE_ADVERBS = split_words(
    """highly widely commonly frequently closely largely mostly fully partly partially newly
    recently previously formerly generally usually typically extremely relatively easily only"""
)
"""Adverbs that grade a participle without restricting it, as in "widely used"."""

SUBTYPE_NOUNS = split_words(
    "kind type sort form variety class subclass group subgroup category subcategory subtype family"
)
"""Nouns that announce a classification, as in "three types of rock"."""
SUBTYPE_PLURALS = split_words(
    """kinds types sorts forms varieties classes subclasses groups subgroups categories
    subcategories subtypes families"""
)

CLASSIFIERS = SUBTYPE_NOUNS | split_words(
    """species subspecies genus subgenus subfamily superfamily order suborder infraorder phylum
    clade taxon tribe breed cultivar strain variant style genre subgenre brand member example
    instance branch subfield"""
)
"""Nouns whose "of" complement is the category: a breed of dog is a dog."""

QUANTITIES = split_words(
    """number lot range host array dozen hundred thousand million majority plenty couple pair
    amount quantity handful multitude series set collection assortment selection list wealth
    diversity abundance mixture mix combination herd flock population total rest piece"""
)
TRANSPARENT_NOUNS = CLASSIFIERS | QUANTITIES
NAMING_NOUNS = split_words("name term word")
"""Nouns whose "for" complement is the category, as in "a name for a fish"."""

EMPTY_NOUNS = NAMING_NOUNS | split_words(
    """following result part way thing example instance matter case fact reason consequence bit
    half portion aspect exception member kind type sort form variety one use need lack end
    reference addition variant category detail number lot majority amount list rest total"""
)
"""Nouns that are neither a term nor a category."""

RELATIONAL_NOUNS = EMPTY_NOUNS | split_words(
    """cause factor success failure subject time year day point source attempt effort response
    step change increase decrease difference combination descendant ancestor relative son daughter
    father mother brother sister wife husband friend favorite favourite piece version purpose
    basis home goal aim idea answer default alternative substitute replacement equivalent
    opposite"""
)
"""After "is a", these relate the subject to something else, unless they head a compound."""

TRANSITIVE_VERBS = split_words(
    """cause use produce form increase decrease show lay carry offer affect treat prevent
    exhibit lack"""
)
"""Nouns that hardly ever modify another noun, so that a following noun is their object."""

LIKELY_VERBS = TRANSITIVE_VERBS | split_words(
    """conduct feed hunt spread release control play work cost store support attack damage act move
    travel run share supply change block report claim focus feature display face tend rely result
    lead burn break"""
)
"""Nouns that are more often verbs where the syntax allows both."""

VERBS_OF_LIKENESS = split_words("sound act taste smell work function shape treat")
"""Verbs that take "like" and whose third person is also a plural noun."""

ABBREVIATIONS = split_words(
    """Mr Mrs Ms Dr Prof St Mt Ft Jr Sr Gen Col Lt Sgt Capt Rev Hon Gov Sen Rep Fr Co Bros No vs
    cf ca approx viz pl sp spp var subsp syn fl e.g i.e Fig Figs Eq Eqs Ref Refs Sec Ch Vol pp"""
)
"""Words whose full stop ends no sentence."""

AGENT_NOUN = re.compile(r"...(?:er|or|ist|ian|ess|ant|ent|man|ect|ic|at|ee)$|poet$")
"""Matches the ending of a noun that may denote a person by a role."""
