"""Singular and plural forms of words and labels."""

import re
from collections.abc import Callable
from functools import lru_cache

from ontobuild.extraction.lexicon import get_lexicon
from ontobuild.extraction.word_classes import split_words
from ontobuild.model.labels import get_head_phrase

# Plurals that the lexicon lacks, or gives to another noun or lists as a noun of their own.
_SINGULARS = {
    "people": "person",
    "bacteria": "bacterium",
    "media": "medium",
    "axes": "axe",
    "bases": "base",
    "chilies": "chili",
    "chillies": "chilli",
    "genera": "genus",
    "taxa": "taxon",
    "phyla": "phylum",
    "protozoa": "protozoan",
    "oxen": "ox",
    "doses": "dose",
    "curries": "curry",
    "nannies": "nanny",
    "octopi": "octopus",
    "mitochondria": "mitochondrion",
    "ganglia": "ganglion",
    "nares": "naris",
    "calories": "calorie",
    "carcasses": "carcass",
    "comedones": "comedo",
}
_PLURALS = {"person": "people", "ox": "oxen", "cactus": "cacti", "mitochondrion": "mitochondria"}
_INVARIANT_NOUNS = split_words(
    """
    data opera dice news species series subspecies clothes measles mumps rickets shingles rabies
    scabies herpes diabetes caries feces faeces molasses billiards darts checkers draughts
    athletics politics economics ethics mechanics statistics aesthetics graphics asbestos
    pancreas rhinoceros biceps triceps forceps corps headquarters scissors trousers jeans
    physics optics phonetics geriatrics aquatics electronics blues yaws means innings crossroads
    pliers thrips tongs shears pincers cola dive insignia stamina lens ascites facies stapes
    talipes pubes tabes lues pyrites erysipelas pons mons glans frons teres fauces pyogenes
    monocytogenes
    """
)
SINGULAR_HOMOGRAPHS = split_words("dens pars")
"""Singulars that are spelled like another noun's plural. A text that uses that noun decides."""
_INVARIANT_ENDINGS = (
    "linguistics",
    "dynamics",
    "mechanics",
    "statistics",
    "informatics",
    "omics",
    "kinetics",
    "genetics",
    "ethics",
    "physics",
    # Compounds of an invariant noun, such as "prediabetes". Short ones match by accident.
    *(noun for noun in sorted(_INVARIANT_NOUNS) if len(noun) > 5 and noun.endswith("es")),
)
_VOWELS = frozenset("aeiouyéè")
_PLURAL_ENDINGS = ("s", "ae", "en", "ice", "geese", "teeth", "feet", "a", "i")
_COMPOUND_PLURAL = re.compile(
    r"(?<=...)(?:mice|(?<=[dk])lice|geese|teeth|feet|children|women|wolves|knives|leaves|[gc]lasses"
    r"|grasses|mosses|bacteria|cocci|nuclei|shoes|caches)$"
    r"|(?<=[a-z]{2}[^aeiou])men$"
)
_MAX_ENDING_LENGTH = 10
# Each rule is an ending, whose group is kept, and the suffix to append. The first match applies.
_SINGULAR_RULES = [
    (ending.rstrip(")")[-1], re.compile(ending + "$"), suffix)
    for ending, suffix in [
        # Singulars in -s, including Latin and Greek ones.
        (r"(ss|[^a]us|[^pkwhbf]is|[aeiou]ceps|atops|clops|'s|’s|oides|myces|ficans|scens)", ""),
        (r"(pubis|orchis|thalmos|amnios|zygos|monas|spadias|ferens|ducens|cumbens|sapiens)", ""),
        # Latin and Greek plurals whose ending few singulars share.
        (r"(..sma|..oma|..gma)ta", ""),
        (r"([^w]ill|eol|..[^o]ul|.omb|sulc|nisc|mbol|acin|gyr|ronch)i", "us"),
        (r"(angi|podi|nidi|[^i]ridi|theli|[hto][eo]goni|myceli|rticul|syncyti)a", "um"),
        (r"(..zo)a", "on"),
        (r"(..(?:[blrtvcms]|ug|[pc]h|[^i]n|min)a)e", ""),
        (r"(foram|lum|putam)ina", "en"),
        (r"(menin|phalan|laryn|pharyn|salpin)ges", "x"),
        (r"(vari|forni|cervi|heli|caly)ces", "x"),
        (r"(..ig)ines", "o"),
        (r"(..(?:ly|the|phy|sta|cta|gno|[^aeiou]o)s)es", "is"),
        # English plurals.
        (r"(..[^aeiou])ies", "y"),
        (r"(ess|x|zz|[^a]ch|[eo]ach|sh|[^aeo]us|[rt]is|..[^aeiou]o)es", ""),
        (r"(...)s", ""),
    ]
]
# The endings of possible plurals, and the endings that their singulars may have.
_POSSIBLE_ENDINGS = {
    "ices": ("ix", "ex", "ice"),
    "ies": ("y", "ie"),
    "ses": ("se", "sis", "s"),
    "nges": ("nge", "nx"),
    "es": ("e", ""),
    "s": ("",),
    "ae": ("a",),
    "ina": ("en", "inum"),
    "a": ("um", "on"),
    "i": ("us",),
}
_LATIN_NOUN = re.compile(r"(?:[^i]or|[^o]us|um|[^i]a|ae|i)$")
_POSSIBLE_PLURAL = re.compile(rf"(?<=...)(?:{'|'.join(_POSSIBLE_ENDINGS)})$(?<!ss)(?<!sis)")


@lru_cache(maxsize=50_000)
def singularize_word(word: str) -> str:
    """Return the singular of `word` by the lexicon and suffix rules, or `word` if it is no plural.

    >>> [singularize_word(word) for word in ("mice", "measles", "villi", "mille-feuilles")]
    ['mouse', 'measles', 'villus', 'mille-feuille']
    """
    lexicon = get_lexicon()
    if word in _INVARIANT_NOUNS:
        return word
    if irregular := _SINGULARS.get(word) or lexicon.singulars.get(word):
        return irregular
    if word in lexicon.plurals or word in lexicon.adjectives:
        return word
    if "-" in word:
        return _inflect_compound(word, singularize_word)
    if not word.endswith(_PLURAL_ENDINGS) or word.endswith(_INVARIANT_ENDINGS):
        return word
    if word.islower() and _VOWELS.isdisjoint(word):  # an initialism such as "https"
        return word
    if ending := _COMPOUND_PLURAL.search(word):
        return word[: ending.start()] + singularize_word(ending[0])
    if word.endswith("ies") and word[:-3] in lexicon.adjectives:
        return word[:-1]  # smoothies
    start = max(0, len(word) - _MAX_ENDING_LENGTH)
    for last_letter, rule, suffix in _SINGULAR_RULES:
        if last_letter == word[-1] and (ending := rule.search(word, start)):
            return word[: ending.end(1)] + suffix
    return word


def is_latin_genitive(previous: str, word: str) -> bool:
    """Return whether `word`, which resembles a Latin plural, depends on the Latin noun before it.

    >>> is_latin_genitive("levator", "ani"), is_latin_genitive("motor", "nuclei")
    (True, False)
    """
    return (
        word.endswith(("i", "ae"))
        and _LATIN_NOUN.search(previous) is not None
        and previous.lower() not in get_lexicon().words
    )


def list_possible_singulars(word: str) -> list[str]:
    """Return every singular that the ending of `word` allows, for a text to choose from.

    >>> list_possible_singulars("ostia"), list_possible_singulars("otter")
    (['ostium', 'ostion'], [])
    """
    ending = _POSSIBLE_PLURAL.search(word)
    if ending is None:
        return []
    return [word[: ending.start()] + suffix for suffix in _POSSIBLE_ENDINGS[ending[0]]]


def pluralize_word(word: str) -> str:
    """Return the usual plural of `word`.

    >>> [pluralize_word(word) for word in ("mouse", "species", "dhole", "mother-in-law")]
    ['mice', 'species', 'dholes', 'mothers-in-law']
    """
    if word in _INVARIANT_NOUNS or singularize_word(word) != word:
        return word
    if word.endswith(("craft", "fish", "ware", *_INVARIANT_ENDINGS)):
        return word
    if irregular := _PLURALS.get(word) or get_lexicon().plurals.get(word, [""])[0]:
        return irregular
    if "-" in word:
        return _inflect_compound(word, pluralize_word)
    if word.endswith("sis"):
        return word[:-2] + "es"
    if word.endswith(("us", "um")):
        latin_plural = word[:-2] + ("i" if word.endswith("us") else "a")
        if singularize_word(latin_plural) == word:
            return latin_plural
    if word.endswith(("s", "x", "z", "ch", "sh")):
        return word + "es"
    return word[:-1] + "ies" if re.search("[^aeiou]y$", word) else word + "s"


def singularize_label(label: str) -> str:
    """Return `label` with its head noun in the singular. Capitalisation is preserved.

    >>> [singularize_label(label) for label in ("Birds of prey", "MICE", "Charles Dickens")]
    ['Bird of prey', 'MOUSE', 'Charles Dickens']
    """
    return _inflect_head(label, singularize_word)


def pluralize_label(label: str) -> str:
    """Return `label` with its head noun in the plural.

    >>> pluralize_label("crime against humanity")
    'crimes against humanity'
    """
    return _inflect_head(label, pluralize_word)


def _inflect_compound(word: str, inflect: Callable[[str], str]) -> str:
    head = get_head_phrase(word.replace("-", " "))
    start = head.rfind(" ") + 1
    return word[:start] + (head[start:] and inflect(head[start:])) + word[len(head) :]


def _inflect_head(label: str, inflect: Callable[[str], str]) -> str:
    words = label.split()
    if not words:
        return ""
    head_index = get_head_phrase(" ".join(words).lower()).count(" ")
    word, lower = words[head_index], words[head_index].lower()
    lexicon = get_lexicon()
    if head_index and is_latin_genitive(words[head_index - 1], word):
        return " ".join(words)
    if word == lower or (word in lexicon.words and lower not in lexicon.words):
        words[head_index] = inflect(word)
    elif lower in lexicon.words or (inflect is singularize_word and len(words) == 1):
        inflected = inflect(lower)
        if word.isupper():
            words[head_index] = inflected.upper()
        elif inflected != lower:
            words[head_index] = word[0] + inflected[1:]
    return " ".join(words)
