"""Expand a query into exact phrases. No service supports wildcards, so those are omitted."""

import re
from itertools import product

from msgspec import Struct

from ontobuild.sources.protocol import Query
from ontobuild.sources.search.surface_forms import SurfaceForm, SurfaceForms


class Template(Struct, frozen=True):
    """A phrase template with prior estimates of its frequency and yield."""

    text: str
    relative_frequency: float
    """Its hits for a category, as a multiple of those of "such as"."""
    yield_per_hit: float
    """The expected number of new statements about the category per hit."""
    pattern: str = ""
    """The pattern that its hits are counted as, if any."""


_LITERAL = Template("{parents} such as {first} and {others}", 1.0, 1.0, "such as")
# Rounded from 40 categories of seven roots on Wikipedia text, allowing for overlap.
_TEMPLATES = (
    Template("{parents} such as {terms}", 1.0, 1.4, "such as"),
    Template("{terms} and other {parents}", 0.25, 0.7, "and other"),
    Template("{term} is {a} {parent}", 0.35, 0.6, "is a"),
    Template("{parents}, including", 0.5, 1.2),
    Template("{parents} like", 0.4, 0.9),
    Template("{parents} include", 0.15, 1.2),
    Template("such {parents} as", 0.03, 1.1),
    Template("{parents}, especially", 0.1, 0.4),
    Template("{parents} (e.g.", 0.03, 0.9),
    Template("{parent} such as", 0.1, 0.6),
    Template("{parent} called", 0.1, 0.6),
    Template("other {parents}", 1.2, 0.15),
    Template("are {parents}", 0.2, 0.25),
    Template("was {a} {parent}", 0.07, 0.25),
    Template("species of {parent}", 0.1, 0.2),
    Template("type of {parent}", 0.1, 0.2),
    # The word alone ranks definitions first, whatever stands between "is a" and the word.
    Template("{parent}", 20, 0.12),
    Template("{parents}", 20, 0.1),
    Template("{parent} that", 0.5, 0.08),
    Template("{parent} in the", 0.5, 0.08),
)
# A term is seldom next to the cue of its list, so these look for it further along.
_TERM_CONTEXTS = (
    Template("{terms} and", 15, 0.1),
    Template("{terms}", 100, 0.02),
    Template("{term}", 100, 0.02),
    Template("{terms} are", 3, 0.2),
    Template("including {terms}", 0.5, 1.0),
)
_PAIR_CONTEXTS = (Template("{parents} such as", 10, 0.5), Template("and other {parents}", 3, 0.5))
# "a unicorn", "an hour"
_TAKES_AN = re.compile(r"(?!uni[^nmd]|u[bcfhkrst][aeiou]|eu|one\b)[aeiou]|hour|heir|hono", re.I)


def is_open_query(query: Query) -> bool:
    """Return whether `query` constrains only the parent."""
    return bool(query.parent) and not (query.terms or query.pattern or query.literal)


def generate_phrases(query: Query, surface_forms: SurfaceForms) -> dict[str, Template]:
    """Map each phrase for `query` to its template, in descending order of likelihood.

    >>> query = Query("animal", ("lion",), "such as", literal=True)
    >>> list(generate_phrases(query, SurfaceForms(False)))
    ['animals such as lions and', 'animals such as lion and']
    >>> list(generate_phrases(Query("", ("oroshi",), "is a"), SurfaceForms(False)))
    ['oroshi is a', 'oroshi is an']
    """
    forms_by_term = [surface_forms.get_forms(term) for term in query.terms]
    # Terms without a known form are inflected together: all plural, then all singular.
    combinations = [
        [forms[min(index, len(forms) - 1)] for forms in forms_by_term]
        for index in range(max(map(len, forms_by_term), default=1))
    ]
    parent = query.parent
    parent_fields = {"parent": parent, "parents": surface_forms.get_plural(parent)}
    articles = ["an" if _TAKES_AN.match(parent) else "a"] if parent else ["a", "an"]
    phrases: dict[str, Template] = {}
    for terms, template, article in product(combinations, _select_templates(query), articles):
        phrase = template.text.format(
            a=article, **parent_fields, **_build_term_fields(terms)
        ).strip()
        if phrase:
            phrases.setdefault(phrase, template)
    return phrases


def _select_templates(query: Query) -> list[Template]:
    if query.literal and query.terms:
        return [_LITERAL]
    if is_open_query(query):
        return list(_TEMPLATES)
    basic = [template for template in _TEMPLATES if template.pattern]
    if query.pattern:
        return [template for template in basic if template.pattern == query.pattern] or basic
    return [*basic, *_TERM_CONTEXTS, *(_PAIR_CONTEXTS if query.parent else ())]


def _build_term_fields(terms: list[SurfaceForm]) -> dict[str, str]:
    list_item = [term.list_item for term in terms]
    return {
        "term": terms[0].subject if terms else "",
        "terms": ", ".join(list_item),
        "first": "".join(list_item[:1]),
        "others": ", ".join(list_item[1:]),
    }
