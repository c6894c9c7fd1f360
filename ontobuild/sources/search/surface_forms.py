"""Surface forms of terms. A search phrase needs the number and case that a key lacks."""

from collections import Counter, defaultdict

from msgspec import Struct

from ontobuild.extraction.inflection import pluralize_label
from ontobuild.model.labels import normalize_label
from ontobuild.model.mentions import Mention, PatternKind, Phrase

_LIST_KINDS = {
    PatternKind.EXAMPLES,
    PatternKind.INCLUSION,
    PatternKind.LIKENESS,
    PatternKind.REMAINDER,
}


class SurfaceForm(Struct, frozen=True):
    """A term as the subject of "is a", and as an item of a list."""

    subject: str
    list_item: str


class SurfaceForms:
    """Counts the forms in the mentions seen so far, and inflects terms that have none."""

    def __init__(self, case_sensitive: bool) -> None:
        self._case_sensitive = case_sensitive
        self._form_counts: defaultdict[str, Counter[SurfaceForm]] = defaultdict(Counter)
        self._plurals: defaultdict[str, Counter[str]] = defaultdict(Counter)

    def record_mention(self, mention: Mention) -> None:
        """Count the forms of the terms and the parent of a list."""
        if mention.kind in _LIST_KINDS:
            for phrase in (mention.parent, *mention.terms):
                key, form = (
                    normalize_label(phrase.label),
                    _get_surface_form(phrase, mention.sentence),
                )
                self._form_counts[key][form] += 1
                if phrase.plural or phrase is mention.parent:
                    self._plurals[key][form.list_item] += 1

    def get_plural(self, key: str) -> str:
        """Return the most frequent plural of `key` in the text, or else the dictionary's."""
        return (
            self._plurals[key].most_common(1)[0][0]
            if key in self._plurals
            else pluralize_label(key)
        )

    def get_forms(self, key: str) -> list[SurfaceForm]:
        """Return the most frequent form of `key`, or else its plural, singular and title case.

        >>> [form.list_item for form in SurfaceForms(case_sensitive=True).get_forms("big cat")]
        ['big cats', 'big cat', 'Big Cat']
        """
        if key in self._form_counts:
            return [self._form_counts[key].most_common(1)[0][0]]
        guesses = [SurfaceForm(key, pluralize_label(key)), SurfaceForm(key, key)]
        if self._case_sensitive:
            guesses.append(SurfaceForm(key.title(), key.title()))
        return guesses


def _get_surface_form(phrase: Phrase, sentence: str) -> SurfaceForm:
    written = sentence[phrase.start : phrase.end]
    return SurfaceForm(phrase.label, written.lower() if phrase.label.islower() else written)
