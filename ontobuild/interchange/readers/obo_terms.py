"""Read the OBO flat file format with fastobo."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any

import fastobo

from ontobuild.interchange.readers.compressed_text import BlockReader
from ontobuild.interchange.readers.namespaces import MAPPING_RELATIONS, OBO, expand_obo_identifier
from ontobuild.interchange.readers.rdf_syntaxes import build_syntax_error
from ontobuild.interchange.readers.source_records import SourceConcept, build_metadata, derive_label
from ontobuild.model.blocks import iterate_blocks
from ontobuild.model.publication import Metadata
from ontobuild.model.taxonomy import Mapping

INSTANCE_OF = "instance_of"
# fastobo reads strict OBO 1.4, and panics on an instance. Each rewrite keeps the line numbers.
_REWRITES = (
    (r"\n[ \t]*\[Instance\]", r"\n[Term]"),
    (rf"\n{INSTANCE_OF}:", rf"\nrelationship: {INSTANCE_OF}"),
    (r'\nexact_synonym:( *"(?:[^"\\\n]|\\.)*+").*', r"\nsynonym:\1 EXACT []"),
    (
        r"\n(?:(?:narrow|broad|related)_synonym|xref_analog|xref_unk|use_term|(?:creation_)?date):.*",
        r"\n",
    ),
    (r'\nsynonym: *"(?:[^"\\\n]++|\\.)*+" *+(?:\[.*)?(?=\n)', r"\n"),  # No scope means RELATED.
    (r"\nis_a:[^!\n{]*\{.*\bgci_relation=.*", r"\n"),  # A general class axiom, not a parent.
)
_ESCAPE = re.compile(r"\\(.)")


def open_frames(blocks: Iterable[bytes]) -> Any:
    """Return fastobo's frame reader over UTF-8 `blocks` of whole lines. It parses on every core."""
    return fastobo.iter(BlockReader(map(_rewrite_block, blocks)))


def _rewrite_block(block: bytes) -> bytes:
    text = f"\n{block.decode().removesuffix('\n')}\n"
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    return text[1:].encode()


class OboDocument:
    """The terms, instances and header of an OBO file."""

    def __init__(self, text: bytes, path: str) -> None:
        """Parse compressed `text`, or raise InputError that names `path` and the malformed line."""
        self.concepts: dict[str, SourceConcept] = {}
        self.prefixes: dict[str, str] = {}
        self.imports: list[str] = []
        self._name = ""
        self._expand = cache(self._expand_identifier)
        try:
            frames = open_frames(iterate_blocks(text))
            self.metadata = self._read_header(frames.header())
            for frame in frames:
                if type(frame) is fastobo.term.TermFrame:
                    self._read_term(frame)
        except SyntaxError as error:
            cause = f"{error.msg} in {(error.text or '').rstrip('␊')[:80]!r}"
            raise build_syntax_error(path, "OBO", error.lineno, cause) from None
        undefined = {parent for concept in self.concepts.values() for parent in concept.parents}
        for iri in sorted(undefined - self.concepts.keys()):
            self.concepts[iri] = SourceConcept(iri)
        for concept in self.concepts.values():
            concept.label = concept.label or derive_label(concept.id)

    def _expand_identifier(self, identifier: str) -> str:
        return expand_obo_identifier(unescape(identifier), self.prefixes, self._name)

    def _read_header(self, clauses: Iterable[Any]) -> Metadata:
        annotations = []
        for clause in clauses:
            match clause.raw_tag():
                case "ontology":
                    self._name = clause.ontology.strip()
                case "idspace":
                    self.prefixes[str(clause.prefix)] = str(clause.url)
                case "import":
                    self.imports.append(clause.raw_value())
                case "data-version" | "remark" as tag:
                    annotations.append((tag, unescape(clause.raw_value())))
                case "property_value":
                    pair = clause.property_value
                    annotations.append((str(pair.relation), str(pair.value)))
        iri = self._name if "://" in self._name else self._name and f"{OBO}{self._name}.owl"
        return build_metadata(iri and expand_obo_identifier(iri, {}), annotations)

    def _read_term(self, frame: Any) -> None:
        """Add a frame's clauses to its concept. Several frames may have one identifier."""
        iri = self._expand(str(frame.id))
        concept = self.concepts.setdefault(iri, SourceConcept(iri))
        for clause in frame:
            match clause.raw_tag():
                case "synonym" if (synonym := clause.synonym).scope == "EXACT":
                    concept.synonyms.append(" ".join(synonym.desc.split()))
                case "is_a":
                    concept.parents.append(self._expand(str(clause.term)))
                case "name":
                    concept.label = concept.label or " ".join(clause.name.split())
                case "xref":
                    concept.mappings.append(Mapping("xref", unescape(str(clause.xref.id))))
                case "def":
                    concept.definition = " ".join(clause.definition.split())
                case "intersection_of" if clause.typedef is None:
                    concept.parents.append(self._expand(str(clause.term)))
                case "relationship" if str(clause.typedef) == INSTANCE_OF:
                    concept.parents.append(self._expand(str(clause.term)))
                    concept.is_individual = True
                case "is_obsolete":
                    concept.is_obsolete = clause.obsolete
                case "replaced_by":
                    concept.replaced_by = concept.replaced_by or self._expand(str(clause.term))
                case "equivalent_to":
                    concept.mappings.append(Mapping("exact", self._expand(str(clause.term))))
                case "property_value":
                    pair = clause.property_value
                    if relation := MAPPING_RELATIONS.get(self._expand(str(pair.relation))):
                        concept.mappings.append(Mapping(relation, unescape(str(pair.value))))


def unescape(text: str) -> str:
    """Remove the backslash escapes of an identifier or a header value."""
    return _ESCAPE.sub(r"\1", text) if "\\" in text else text
