"""Find the cues of all patterns in one pass over a text, and filter them."""

from collections.abc import Iterable, Iterator

from ahocorasick_rs import BytesAhoCorasick, Implementation, MatchKind

from ontobuild.extraction.patterns.catalogue import PATTERNS
from ontobuild.model.documents import Document

type CueMatch = tuple[int, int, int]
"""The index of a surface form, and its start and end offset in the text."""

_BLOCK_LENGTH = 1 << 18


def _encode_fixed_width(text: str) -> bytes:
    """Bytes are scanned faster than text, and one byte per character preserves offsets."""
    return text.encode("latin-1", "replace")


_SURFACE_FORMS = {
    surface_form: (pattern, cue)
    for pattern in PATTERNS
    for cue in pattern.cues
    for surface_form in cue.surface_forms
}
CUE_BY_FORM_INDEX = [cue for _, cue in _SURFACE_FORMS.values()]
PATTERN_BY_FORM_INDEX = [pattern for pattern, _ in _SURFACE_FORMS.values()]

_MAX_FORM_LENGTH = max(map(len, _SURFACE_FORMS))
_scan_bytes = BytesAhoCorasick(
    [_encode_fixed_width(surface_form) for surface_form in _SURFACE_FORMS],
    matchkind=MatchKind.LeftmostLongest,
    implementation=Implementation.DFA,
).find_matches_as_indexes


def find_cues(documents: Iterable[Document]) -> Iterator[tuple[Document, CueMatch]]:
    """Yield the cues that pass their filters, in document order."""
    for document in documents:
        text = document.text
        is_short = len(text) <= _BLOCK_LENGTH
        for match in _scan_bytes(_encode_fixed_width(text)) if is_short else _scan_blocks(text):
            form_index, start, end = match
            cue = CUE_BY_FORM_INDEX[form_index]
            if (not cue.guard or cue.guard(text, start)) and cue.matches_context(text, start, end):
                yield document, match


def _scan_blocks(text: str) -> Iterator[CueMatch]:
    """Yield the same matches as a single scan, with memory bounded by `_BLOCK_LENGTH`."""
    offset = 0
    while offset < len(text):
        scanned_length = _BLOCK_LENGTH
        block = _encode_fixed_width(text[offset : offset + _BLOCK_LENGTH + _MAX_FORM_LENGTH])
        for form_index, start, end in _scan_bytes(block):
            if start < _BLOCK_LENGTH:
                scanned_length = max(scanned_length, end)
                yield form_index, offset + start, offset + end
        offset += scanned_length
