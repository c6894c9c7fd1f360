"""JSON Lines, JSON arrays, and Wikipedia's CirrusSearch dumps."""

import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from typing import Any

import msgspec

from ontobuild.ingest import limits
from ontobuild.ingest.batching import batch_by_size, iterate_line_batches
from ontobuild.ingest.decoding import decode_text
from ontobuild.ingest.diagnostics import SkippedItems, Warn
from ontobuild.ingest.formats.records import SAMPLED_RECORDS, Fields, choose_fields, parse_record
from ontobuild.ingest.streams import ParseChunk, Stream
from ontobuild.ingest.urls import build_article_url
from ontobuild.model.documents import Document, Origin
from ontobuild.model.errors import InputError, LimitError

_SINGLE_VALUE = re.compile(r"\s*(?:\[\s*[\[{\"\]]|\{ *[\r\n])")
_WIKIPEDIA = re.compile(r"([a-z_]+)wiki")
_DECODE_ERRORS = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)


def split_stream(stream: Stream) -> Iterator[ParseChunk]:
    """Split at line ends, without decoding more than a sample."""
    if _SINGLE_VALUE.match(stream.head_text):
        batches = _convert_to_lines(stream.read_text(limits.DOCUMENT_BYTES))
    else:
        batches = iterate_line_batches(stream)
    first_batch = next(batches, b"")
    sample = list(islice(_iterate_sample(first_batch), SAMPLED_RECORDS))
    if not sample:
        raise InputError("line 1 is not a JSON record. Write one JSON object on each line.")
    if len(sample) == 1 and (inner := _find_nested_records(sample[0])):  # {"data": [...]}
        with suppress(InputError):
            fields = choose_fields(
                [_flatten_record(record) for record in inner[:99]], stream.text_field
            )
            yield partial(_parse_chunk, msgspec.json.Encoder().encode_lines(inner), 1, fields)
            return
    fields = choose_fields([_flatten_record(record) for record in sample], stream.text_field)
    line = 1
    for batch in chain([first_batch], batches):
        yield partial(_parse_chunk, batch, line, fields)
        line += batch.count(b"\n")


def _convert_to_lines(text: str) -> Iterator[bytes]:
    """Convert a file that is one JSON value to JSON Lines."""
    try:
        is_array = text.lstrip().startswith("[")
        values: Sequence[msgspec.Raw] = (
            msgspec.json.decode(text, type=list[msgspec.Raw])
            if is_array
            else [msgspec.json.decode(text, type=msgspec.Raw)]
        )
    except _DECODE_ERRORS as error:
        raise InputError(
            f"it is not valid JSON ({error}). Correct it, or use JSON Lines."
        ) from None
    if not values:
        raise InputError("the list of records is empty.")
    for batch in batch_by_size(values, len):
        yield b"".join(bytes(value).translate(None, b"\r\n") + b"\n" for value in batch)


def _decode_record(line: bytes) -> dict[str, Any] | None:
    try:
        value = msgspec.json.decode(line)
    except _DECODE_ERRORS:
        # The slower parser also accepts what many programs write: NaN, raw tabs, Windows-1252.
        try:
            value = json.loads(decode_text(line).strip("\ufeff, \r\n"), strict=False)
        except ValueError, RecursionError:
            return None
    return {"text": value} if isinstance(value, str) else value if isinstance(value, dict) else None


def _is_article(record: dict[str, Any]) -> bool:
    """Return False for a search dump's action lines, and its talk, user and other pages."""
    namespace = record.get("namespace")
    return record.keys() != {"index"} and not (namespace and isinstance(namespace, int))


def _iterate_sample(batch: bytes) -> Iterator[dict[str, Any]]:
    records = map(_decode_record, islice(_split_lines(batch), 100 * SAMPLED_RECORDS))
    return (record for record in records if record and record.keys() != {"index"})


def _find_nested_records(record: dict[str, Any]) -> list[dict[str, Any]]:
    lists = [
        value
        for value in record.values()
        if isinstance(value, list) and value and all(isinstance(item, dict) for item in value)
    ]
    return lists[0] if len(lists) == 1 and "text" not in record else []


def _flatten_record(record: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """Return nested fields under dotted names, to a depth of three."""
    flat = {}
    for name, value in record.items():
        if isinstance(value, dict) and prefix.count(".") < 2:
            flat.update(_flatten_record(value, f"{prefix}{name}."))
        else:
            flat[prefix + name] = value
    return flat


def _parse_chunk(
    batch: bytes, first: int, fields: Fields, origin: Origin, warn: Warn
) -> Iterator[Document]:
    names = fields.names
    nested = any("." in name for name in names)
    for number, line in enumerate(_split_lines(batch), first):
        record = _decode_record(line) if line.strip() else {"index": None}
        if record is not None and not _is_article(record):
            continue
        if record and nested:
            record = _flatten_record(record)
        if record and fields.text in record:
            values = [record.get(name) if name else None for name in names]
            values[2] = values[2] or _build_wikipedia_url(record)
            try:
                yield parse_record(values, number, origin)
                continue
            except LimitError as error:
                cause = str(error)
        else:
            cause = "not a JSON record." if record is None else f"no {fields.text!r} field."
        warn(SkippedItems("line", str(number), cause))


def _split_lines(batch: bytes) -> Iterable[bytes]:
    # Iterating over a buffer finds line ends several times as fast as bytes.splitlines.
    return io.BytesIO(batch) if b"\n" in batch else batch.splitlines()


def _build_wikipedia_url(record: dict[str, Any]) -> str:
    wiki = _WIKIPEDIA.fullmatch(str(record.get("wiki")))
    if not wiki or "title" not in record:
        return ""
    site = f"https://{wiki[1].replace('_', '-')}.wikipedia.org/wiki/"
    return build_article_url(site, str(record["title"]))
