"""Nouns that describe a document or its layout, not its subject. None belongs to a domain."""

from ontobuild.extraction.word_classes import EMPTY_NOUNS, split_words

SECTION_NOUNS = split_words(
    """abstract acknowledgement acknowledgment answer appendix background bibliography caution
    caveat chapter conclusion consideration content definition description detail discussion
    example exercise faq figure footnote glossary hint important index info information
    introduction limitation note objective outline overview prerequisite question reading
    recommendation reference remark section summary synopsis tip todo usage warning"""
)
"""Heads of the headings and labels that any document has: "Overview", "Note:"."""

_STEP_NOUNS = split_words(
    """action approach case change choice goal guideline instruction practice requirement
    resolution scenario situation step suggestion task"""
)
_NAVIGATION_NOUNS = split_words(
    """article comment diagram document documentation entry guide item line link page paragraph
    table topic tutorial"""
)
_ATTRIBUTE_NOUNS = split_words(
    """advantage alias argument aspect attribute behavior behaviour benefit characteristic
    combination criterion default difference disadvantage feature field idea implication issue key
    meaning option output parameter path point property purpose rule status string synonym value"""
)
NON_CATEGORY_NOUNS = (
    EMPTY_NOUNS | SECTION_NOUNS | _STEP_NOUNS | _NAVIGATION_NOUNS | _ATTRIBUTE_NOUNS
)
"""Heads that introduce steps, navigation or the attributes of one thing, and not a category."""
