"""E-mail: one MIME message, or an mbox file of them. Addresses and attachments are not read."""

import email
import re
from collections.abc import Iterator
from email.header import decode_header
from email.message import Message
from functools import partial

from ontobuild.ingest import limits
from ontobuild.ingest.batching import align_batches, iterate_line_batches
from ontobuild.ingest.decoding import decode_markup, decode_text
from ontobuild.ingest.diagnostics import SkippedItems, Warn, describe_error
from ontobuild.ingest.markup.html import parse_fragment
from ontobuild.ingest.markup.plain_text import parse_plain_text
from ontobuild.ingest.streams import ParseChunk, Stream
from ontobuild.ingest.typography import normalize_title
from ontobuild.model.documents import Document, Origin
from ontobuild.model.errors import LimitError

_MBOX_SEPARATOR = re.compile(rb"^From \S++ [^\n]{0,60}\d\d:\d\d[^\n]*+\n", re.MULTILINE)
_CONTENT_TYPE = re.compile(rb"^content-type:", re.IGNORECASE | re.MULTILINE)
_MIME_HEADER = re.compile(rb"(?im)^content-.*+(?:\n[ \t].*+)*+")
_REPLY_PREFIX = re.compile(r"(?:(?:re|fwd?|aw) ?: ?)*", re.IGNORECASE)
_QUOTE_PREFIX = re.compile(r"^(?:> ?)++", re.MULTILINE)
_MAX_HEADER_LENGTH = 2000


def split_stream(stream: Stream) -> Iterator[ParseChunk]:
    """Split between messages."""
    if not _MBOX_SEPARATOR.match(stream.head):
        yield partial(_parse_chunk, [stream.read_text_bytes(limits.LINE_BYTES)], 0)
        return
    first_number = 1
    for batch in align_batches(iterate_line_batches(stream), _find_last_boundary):
        messages = _MBOX_SEPARATOR.split(batch)[1:]
        yield partial(_parse_chunk, messages, first_number)
        first_number += len(messages)


def _find_last_boundary(batch: bytes) -> int:
    return max((match.start() for match in _MBOX_SEPARATOR.finditer(batch)), default=0)


def _parse_chunk(
    messages: list[bytes], first_number: int, file: Origin, warn: Warn
) -> Iterator[Document]:
    """`first_number` is 0 for a file that is one message."""
    for number, data in enumerate(messages, first_number):
        name = f"{file.document}#{number}" if first_number else file.document
        try:
            yield from _parse_message(data, name, file.url, warn)
        except (LimitError, RecursionError) as error:
            warn(SkippedItems("message", str(number or 1), describe_error(error)))


def _parse_message(data: bytes, name: str, url: str, warn: Warn) -> Iterator[Document]:
    data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if len(_CONTENT_TYPE.findall(data)) > limits.MESSAGE_PARTS:
        raise LimitError(f"it has over {limits.MESSAGE_PARTS} MIME parts, the limit.")
    if any(len(header) > limits.MIME_HEADER_BYTES for header in _MIME_HEADER.findall(data)):
        raise LimitError(f"a MIME header has over {limits.MIME_HEADER_BYTES:,} bytes, the limit.")
    if b"quoted-printable" in data.lower():  # RFC 2045 allows padding after a soft line break.
        data = re.sub(rb"=[ \t]++\n", b"=\n", data)
    message = email.message_from_bytes(data.lstrip())
    origin = Origin(name, _decode_subject(message), url)
    for part in _iterate_parts(message):
        payload = part.get_payload(decode=True)
        is_text = part.get_content_type() in ("text/plain", "text/html")
        if part.get_content_disposition() == "attachment" or not is_text:
            if filename := part.get_filename():
                cause = "attachments are not read. Save them as files."
                warn(SkippedItems("attachment", repr(normalize_title(filename)), cause))
        elif isinstance(payload, bytes):
            yield _parse_body(part, payload, origin)


def _decode_subject(message: Message) -> str:
    header = message.get("Subject", "")
    pieces = decode_header(header[:_MAX_HEADER_LENGTH] if isinstance(header, str) else header)
    subject = "".join(
        piece if isinstance(piece, str) else _decode_body(piece, charset)
        for piece, charset in pieces
    )
    return _REPLY_PREFIX.sub("", normalize_title(subject), count=1)


def _decode_body(data: bytes, charset: str | None) -> str:
    if charset in (None, "us-ascii", "unknown-8bit"):
        return decode_text(data)
    return decode_markup(data, f"text/plain; charset={charset}")


def _iterate_parts(message: Message) -> Iterator[Message]:
    """Yield the leaf parts. Of alternatives, take the last that is text, which is the richest."""
    if not message.is_multipart():
        yield message
        return
    parts = [part for part in message.get_payload() if isinstance(part, Message)]
    if message.get_content_subtype() == "alternative":
        types = ("text/plain", "text/html")
        parts = [part for part in parts if part.is_multipart() or part.get_content_type() in types][
            -1:
        ]
    for part in parts:
        yield from _iterate_parts(part)


def _parse_body(part: Message, payload: bytes, origin: Origin) -> Document:
    charset = part.get_content_charset()
    if part.get_content_subtype() == "html":
        return parse_fragment(
            _decode_body(payload, charset) if charset else decode_markup(payload), origin
        )
    text = _QUOTE_PREFIX.sub("", _decode_body(payload, charset).replace("\r\n", "\n"))
    if str(part.get_param("format")).lower() == "flowed":  # RFC 3676
        deletes_space = str(part.get_param("delsp")).lower() == "yes"
        text = re.sub(r"(?<!\n--) \n(?!\n)", "" if deletes_space else " ", text)
    return parse_plain_text(text, origin)
