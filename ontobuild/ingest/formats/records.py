"""Records of a table or a JSON file: which field holds the text, and the document of each."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from html import unescape
from itertools import chain, islice
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from ontobuild.ingest import limits
from ontobuild.ingest.batching import batch_by_size, defer_errors
from ontobuild.ingest.diagnostics import SkippedItems, Warn
from ontobuild.ingest.markup.plain_text import parse_record_text
from ontobuild.ingest.streams import ParseChunk
from ontobuild.ingest.table_headers import guess_header, normalize_column_name
from ontobuild.ingest.typography import normalize_title
from ontobuild.ingest.urls import redact_page_url, redact_record_id, redact_title
from ontobuild.model.documents import Document, Origin
from ontobuild.model.errors import InputError, LimitError

SAMPLED_RECORDS = 100

_TEXT_NAMES = ("text", "full_text", "fulltext", "content", "contents", "body", "page_content")
_TITLE_NAMES = ("title", "headline", "name")
_URL_NAMES = ("url", "link", "uri", "source_url")
_ID_NAMES = ("id", "_id", "doc_id", "page_id")
_MIN_PROSE_WORDS = 4
_HTML = re.compile(
    r"\s*<(?:!doctype|html|body|div|p|h[1-6]|article|section|ul|ol)\b", re.IGNORECASE
)
_STRAY_TAG = re.compile(
    r"</?(?:(br|p|div|li|ul|ol)|a|b|i|u|em|strong|span|font|mark|nowiki|sub|italic|bold)"
    r"(?: [^<>]{0,300})?/?>"
)
_ENTITY = re.compile(r"&(?:[a-zA-Z]{2,8}|#\d{1,6}|#x[\da-fA-F]{1,5});")
_MARKDOWN = re.compile(r"^```|^#{1,3} \w.*\n\n|\*\*\w[^*\n]{1,80}\*\*|\]\(https?://", re.MULTILINE)


class Fields(Struct, frozen=True):
    """The names of the fields that are read; "" for one that the records lack."""

    text: str
    title: str
    url: str
    id: str

    @property
    def names(self) -> tuple[str, str, str, str]:
        """In the order in which `parse_record` takes their values."""
        return self.text, self.title, self.url, self.id


def choose_fields(sample: Sequence[Mapping[str, Any]], text_field: str | None) -> Fields:
    """Find the text by `text_field`, by a conventional name, or as the only field of prose.

    >>> choose_fields([{"Title": "Cats", "Notes": "Cats are small furry animals."}], None)
    Fields(text='Notes', title='Title', url='', id='')
    """
    names = list(dict.fromkeys(chain.from_iterable(sample)))
    if {"term", "parent"} <= set(names) and not text_field:
        raise InputError("it is a table of links, not a corpus. Set `text_field` to read it.")
    by_key = {normalize_column_name(name.rpartition(".")[2]): name for name in reversed(names)}
    by_key |= {normalize_column_name(name): name for name in reversed(names)}
    title, url, id_ = (
        next((by_key[key] for key in keys if key in by_key), "")
        for keys in (_TITLE_NAMES, _URL_NAMES, _ID_NAMES)
    )
    advice = f"Set `text_field` to one of: {', '.join(name[:40] for name in names[:20])}."
    if text_field:
        text = text_field if text_field in names else by_key.get(normalize_column_name(text_field))
        if not text:
            raise InputError(f"it has no field {text_field!r}. {advice}")
    else:
        word_counts = {name: _compute_mean_word_count(sample, name) for name in names}
        conventional = [by_key[key] for key in _TEXT_NAMES if word_counts.get(by_key.get(key, ""))]
        prose = [
            name
            for name in names
            if word_counts[name] >= _MIN_PROSE_WORDS and name not in (title, url, id_)
        ]
        found = [name for name in conventional if name in prose][:1] or prose or conventional[:1]
        if len(found) != 1:
            raise InputError(f"its text field is ambiguous. {advice}")
        text = found[0]
    return Fields(text, "" if title == text else title, url, id_)


def _compute_mean_word_count(sample: Sequence[Mapping[str, Any]], name: str) -> float:
    texts = [text for record in sample if (text := _to_text(record.get(name)))]
    return sum(text.count(" ", 0, 500) + 1 for text in texts) / max(1, len(texts))


def _to_text(value: object) -> str:
    if isinstance(value, list):
        return "\n\n".join(item for item in value if isinstance(item, str))
    return value if isinstance(value, str) else ""


def parse_record(values: Sequence[object], number: int, file: Origin) -> Document:
    """Return the document of record `number`, from the `values` of its `Fields`."""
    value, title, url, id_ = values
    text = _to_text(value)
    if len(text) > limits.LINE_BYTES:
        raise limits.build_size_error("the text", limits.LINE_BYTES)
    name = f"{file.document}#{redact_record_id(id_, number)}"
    origin = Origin(
        name,
        "" if title is None else redact_title(normalize_title(str(title))),
        (isinstance(url, str) and redact_page_url(url, name)) or file.url,
    )
    return _parse_text(text, origin)


def _parse_text(text: str, origin: Origin) -> Document:
    """Parse a text field as HTML, Markdown or plain text, whichever it appears to be."""
    has_tags = "<" in text
    if has_tags and ((is_html := _HTML.match(text)) or "<sup>" in text or "<jats:" in text):
        from ontobuild.ingest.markup.html import parse_fragment

        return parse_fragment(text if is_html else text.replace("\n", "<br>"), origin)
    head = text[:1000]
    if ("*" in head or "#" in head or "`" in head or "](" in head) and _MARKDOWN.search(head):
        from ontobuild.ingest.markup.markdown import parse_markdown, split_front_matter

        title, text = split_front_matter(text)
        return parse_markdown(text, replace(origin, title=origin.title or title))
    if has_tags:
        text = _STRAY_TAG.sub(_replace_stray_tag, text)
    if "&" in text:
        text = _ENTITY.sub(lambda entity: unescape(entity[0]), text)
    return parse_record_text(text, origin)


def _replace_stray_tag(tag: re.Match[str]) -> str:
    return "\n- " if tag[0].startswith("<li") else "\n" if tag[1] else ""


def split_rows(table: Iterable[list[str]], text_field: str | None) -> Iterator[ParseChunk]:
    """Split the rows of a table, which may have title rows above its header, or no header."""
    with defer_errors(table) as rows:
        sample = list(islice(rows, SAMPLED_RECORDS))
        names, start = guess_header(sample, [text_field] if text_field else _TEXT_NAMES)
        if records := [dict(zip(names, row, strict=False)) for row in sample[start:]]:
            fields = choose_fields(records, text_field)
            indexes = [names.index(name) if name else None for name in fields.names]
            yield from split_records(
                _select_cells(row, indexes, len(names)) for row in chain(sample[start:], rows)
            )
    if not records:
        raise InputError("the table has no rows of text.")


def _select_cells(row: list[str], indexes: list[int | None], width: int) -> list[str | None]:
    text_index = indexes[0] or 0
    if any(row[width:]):  # Surplus cells come from commas in text that was not quoted.
        end = text_index + len(row) - width + 1
        row[text_index:end] = [", ".join(filter(None, row[text_index:end]))]
    return [row[index] if index is not None and index < len(row) else None for index in indexes]


def split_records(records: Iterable[Sequence[object]]) -> Iterator[ParseChunk]:
    """Split records that are each the values of their `Fields`."""
    first_number = 1
    for batch in batch_by_size(records, lambda values: len(_to_text(values[0]))):
        yield partial(_parse_chunk, batch, first_number)
        first_number += len(batch)


def _parse_chunk(
    records: list[Sequence[object]], first_number: int, origin: Origin, warn: Warn
) -> Iterator[Document]:
    for number, values in enumerate(records, first_number):
        try:
            yield parse_record(values, number, origin)
        except LimitError as error:
            warn(SkippedItems("record", str(number), str(error)))
