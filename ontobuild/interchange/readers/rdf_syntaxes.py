"""Parse the RDF syntaxes with Oxigraph, which has no means to fetch anything."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import accumulate, chain
from urllib.parse import quote
from xml.parsers import expat

from pyoxigraph import Quad, QuadParser, RdfFormat, parse

from ontobuild.interchange.readers.compressed_text import BlockReader, decompress_text
from ontobuild.model.blocks import iterate_blocks
from ontobuild.model.errors import InputError, LimitError

RDF_FORMATS = {
    "RDF/XML": RdfFormat.RDF_XML,
    "Turtle": RdfFormat.TRIG,  # A superset of Turtle and N-Triples.
    "N-Quads": RdfFormat.N_QUADS,
    "Notation3": RdfFormat.N3,
    "JSON-LD": RdfFormat.JSON_LD,
}
MAX_ENTITY_LENGTH = 1 << 20
"""The total length of an XML document's entity definitions, expanded."""
MAX_JSON_DEPTH = 200
"""Objects within objects in JSON-LD. Parsing time grows faster than the depth does."""

_JSON_STRING = re.compile(r'"(?:[^"\\]++|\\.?)*+"?')
_ENTITY_REFERENCE = re.compile(r"&([^\s&;]+);")
_ERROR_POSITION = re.compile(r"^Parser error (?:at|between) .*?: ")


def build_syntax_error(path: str, syntax: str, line: int | None, cause: str) -> InputError:
    """Return the error for a file that is malformed at the 1-based `line`."""
    location = f"line {line}: " if line else ""
    return InputError(f"{path} is not valid {syntax}: {location}{cause[:300].rstrip('.')}.")


class RdfDocument:
    """The statements of a document in one of `RDF_FORMATS`, parsed as they are iterated."""

    def __init__(self, text: bytes, syntax: str, path: str, *, lenient: bool) -> None:
        """`text` is compressed. With `lenient`, invalid IRIs and language tags are accepted."""
        self._text, self._syntax, self._path, self._lenient = text, syntax, path, lenient
        if syntax == "JSON-LD":
            _check_json_depth(decompress_text(text, path), path)
        self._entities, self._root_offset = (
            _check_xml(text, path) if syntax == "RDF/XML" else ("", 0)
        )
        self.prefixes: dict[str, str] = {}
        """The declared prefixes, once the iteration has ended."""

    def __iter__(self) -> Iterator[Quad]:
        parser = self._create_parser(self._iterate_blocks())
        try:
            yield from parser
        except SyntaxError as error:
            if "LoadDocumentCallback" in error.msg:
                raise InputError(
                    f"{self._path} refers to a remote JSON-LD context, which is never fetched. "
                    "Put the context's content in the file."
                ) from None
            line = error.lineno or self._find_error_line()
            cause = _ERROR_POSITION.sub("", error.msg)
            raise build_syntax_error(self._path, self._syntax, line, cause) from None
        self.prefixes = parser.prefixes

    def _iterate_blocks(self) -> Iterator[bytes]:
        """Yield the document. An XML prolog is replaced by flat entity definitions."""
        if self._syntax != "RDF/XML":
            yield from iterate_blocks(self._text)
            return
        yield f"<!DOCTYPE RDF [{self._entities}]>".encode()
        prolog_size = self._root_offset
        for block in _iterate_xml_blocks(self._text):
            yield b"\n" * block.count(b"\n", 0, prolog_size) + block[prolog_size:]
            prolog_size = max(0, prolog_size - len(block))

    def _create_parser(self, blocks: Iterable[bytes]) -> QuadParser:
        # Relative IRIs must not resolve to the file's path, which exports would then publish.
        base_iri = (
            f"https://example.org/{quote(re.split(r'[/\\]', self._path)[-1], errors='replace')}"
        )
        return parse(
            BlockReader(blocks),  # type: ignore[arg-type]
            RDF_FORMATS[self._syntax],
            base_iri=base_iri,
            lenient=self._lenient,
        )

    def _find_error_line(self) -> int:
        """Parse again one line at a time: RDF/XML and JSON-LD errors carry no position."""
        line_number = 1

        def iterate_lines() -> Iterator[bytes]:
            nonlocal line_number
            next_number = 1
            for block in self._iterate_blocks():
                for line in block.splitlines(keepends=True):
                    line_number, next_number = next_number, next_number + line.endswith(b"\n")
                    yield line

        with suppress(SyntaxError):
            for _ in self._create_parser(iterate_lines()):
                pass
        return line_number


def _check_json_depth(text: str, path: str) -> None:
    braces = re.findall("[{}]", _JSON_STRING.sub("", text))
    if max(accumulate(1 if brace == "{" else -1 for brace in braces), default=0) > MAX_JSON_DEPTH:
        raise LimitError(f"{path} nests objects deeper than the limit of {MAX_JSON_DEPTH}.")


def _iterate_xml_blocks(text: bytes) -> Iterator[bytes]:
    """Omit the XML declaration: the text is already decoded, so its encoding no longer applies."""
    blocks = iterate_blocks(text)
    return chain([re.sub(rb"\A(\s*)<\?xml[^>]*>", rb"\1", next(blocks, b""))], blocks)


def _check_xml(text: bytes, path: str) -> tuple[str, int]:
    """Check an XML document. Return its entity definitions, flattened, and its root's offset.

    Oxigraph accepts a truncated document, and expands nested entities without a limit, even
    unused ones. So Expat reads the document first, and Oxigraph sees only what Expat accepted.
    """
    parser = expat.ParserCreate()
    entities: dict[str, str] = {}
    total_length = root_offset = 0

    def declare_entity(name: str, is_parameter: int, value: str | None, *_: str | None) -> None:
        nonlocal total_length
        location = f"{path}, line {parser.CurrentLineNumber}"
        if value is None:
            raise InputError(
                f'{location}: the external entity "{name}" is never fetched. Replace it with its '
                "content."
            )
        references = _ENTITY_REFERENCE.findall(value)
        total_length += len(value) + sum(len(entities.get(other, "")) for other in references)
        if total_length > MAX_ENTITY_LENGTH:
            raise LimitError(
                f"{location}: XML entity amplification exceeds the limit of "
                f"{MAX_ENTITY_LENGTH:,} characters."
            )
        if not is_parameter:
            entities[name] = _ENTITY_REFERENCE.sub(
                lambda match: entities.get(match[1], match[0]), value
            )

    def record_root(*_: object) -> None:
        nonlocal root_offset
        root_offset, parser.StartElementHandler = parser.CurrentByteIndex, None

    parser.EntityDeclHandler, parser.StartElementHandler = declare_entity, record_root
    try:
        for block in _iterate_xml_blocks(text):
            parser.Parse(block)
        parser.Parse(b"", True)
    except expat.ExpatError as error:
        cause = expat.ErrorString(error.code)
        raise build_syntax_error(path, "RDF/XML", error.lineno, cause) from None
    escapes = {ord(character): f"&#{ord(character)};" for character in '"<>\n'}
    definitions = "".join(
        f'<!ENTITY {name} "{value.translate(escapes)}">' for name, value in entities.items()
    )
    return definitions, root_offset
