"""What a taxonomy says about itself when published, and the ontology that it was imported from."""

from msgspec import Struct


class Metadata(Struct, frozen=True, omit_defaults=True):
    """The header of every export. An empty field is omitted or takes its default."""

    base_iri: str = ""
    """The namespace of local identifiers."""
    title: str = ""
    description: str = ""
    creator: str = ""
    license: str = ""
    version: str = ""


class ImportedSource(Struct, frozen=True):
    """An imported file, kept whole so that an export can give back what the model lacks."""

    name: str
    """The file's name, without its directory."""
    vocabulary: str
    """One of "skos", "owl", "obo" and "table"."""
    content: bytes
    """Zstandard-compressed: N-Triples for "skos" and "owl", the text for "obo", else empty."""
    prefixes: dict[str, str]
    """The namespace prefixes that the file declares."""

    def __repr__(self) -> str:
        return f"<ImportedSource {self.name!r}: {self.vocabulary}>"
