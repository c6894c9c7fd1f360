"""The is-a statements found in documents."""

from enum import StrEnum

from msgspec import Struct

from ontobuild.model.documents import Origin


class PatternKind(StrEnum):
    """Families of patterns that are about equally reliable."""

    EXAMPLES = "examples"  # animals such as lions; such animals as lions; animals (e.g. lions)
    INCLUSION = "inclusion"  # animals, including lions; animals, especially lions
    LIKENESS = "likeness"  # animals like lions
    REMAINDER = "remainder"  # lions and other animals
    COPULA = "copula"  # a lion is an animal; lions are animals
    KIND_OF = "kind of"  # a lion is a kind of animal
    APPOSITION = "apposition"  # the lion, an animal; an animal called a lion
    SYNONYM = "synonym"  # the cougar, also called the puma: the terms are other names of the parent
    LIST = "list"  # the items under "the following animals:"
    HEADING = "heading"  # the subheadings of "Types of animals"
    TABLE = "table"  # the cells under the column header "Animal"
    GLOSSARY = "glossary"  # Lion: a large cat
    ANAPHORA = "anaphora"  # "It is a large cat", at the start of a page titled "Lion"


DEFINING_KINDS = frozenset({PatternKind.COPULA, PatternKind.KIND_OF, PatternKind.ANAPHORA})
"""The kinds of mention whose sentence is also a definition of their terms."""


class Phrase(Struct, frozen=True, array_like=True, gc=False):
    """An occurrence of a term; `sentence[start:end]` is its surface form."""

    label: str
    """Singular, and in lower case except for the capitals of a name."""
    start: int
    end: int
    named: bool = False
    """Written as a proper name."""
    plural: bool = False


class Mention(Struct, frozen=True, array_like=True, gc=False):
    """One statement that each of `terms` is a kind or an instance of `parent`."""

    pattern: str
    kind: PatternKind
    parent: Phrase
    terms: tuple[Phrase, ...]
    sentence: str
    """For document structure, the joined lines: "Types of cats: Lion; Tiger"."""
    offset: int
    """The offset in `Document.text` of `sentence`, or of the first term's line if it is joined."""
    origin: Origin
    rival: Phrase | None = None
    """The less likely parent of an ambiguous phrase such as "diseases of cattle"."""
