"""The identifiers that a project has used. A concept that leaves it is kept in `retired_term`."""

from collections.abc import Container, Iterable
from sqlite3 import Connection

from msgspec.structs import replace

from ontobuild.model.blocks import iterate_blocks
from ontobuild.model.identifiers import mint_identifier
from ontobuild.model.labels import get_identity_key
from ontobuild.model.taxonomy import Term
from ontobuild.storage.project import read, write
from ontobuild.storage.project.read import VALUES
from ontobuild.storage.project.subgraph import SubgraphReader
from ontobuild.taxonomy.deprecation import deprecate_term


class _UsedIdentifiers(Container[str]):
    """The identifiers in `taken`, and those that have a row in one of `tables`.

    The local name of an imported IRI counts too, since the base IRI may be that namespace.
    """

    def __init__(self, db: Connection, taken: Container[str], *tables: str) -> None:
        self._db = db
        self._taken = taken
        # A local identifier is percent-encoded, so it has no GLOB wildcard.
        condition = "instr(id, :id) AND (id = :id OR id GLOB '*[#/:]' || :id)"
        self._query = " UNION ".join(f"SELECT 1 FROM {table} WHERE {condition}" for table in tables)

    def __contains__(self, identifier: object) -> bool:
        return identifier in self._taken or bool(
            self._db.execute(self._query, {"id": identifier}).fetchall()
        )


class _ImportedNames(Container[str]):
    """The identifiers in `taken`, and those whose IRI occurs in an imported RDF file.

    Such an IRI need not be a concept's: it may be a property's, or the scheme's.
    """

    def __init__(self, db: Connection, taken: Container[str]) -> None:
        self._taken = taken
        self._base_iri = read.read_metadata(db).base_iri
        source = read.read_imported_source(db, content=True)
        self._triples = source.content if source and source.vocabulary != "obo" else b""

    def __contains__(self, identifier: object) -> bool:
        if identifier in self._taken:
            return True
        node = f"<{self._base_iri}{identifier}>".encode()
        return any(node in block for block in iterate_blocks(self._triples))


def mint_unused_identifier(db: Connection, label: str, taken: Container[str]) -> str:
    """Return the identifier of a retired concept that had this label, or one never used."""
    in_use = _UsedIdentifiers(db, taken, "term", "deprecated_term")
    reader = SubgraphReader(db)
    labels = reader.find_labels({get_identity_key(label).casefold()}, table="retired_term")
    for term in reader.read_terms("label", labels, table="retired_term"):
        if get_identity_key(term.label) == get_identity_key(label) and term.id not in in_use:
            return term.id
    declared = _ImportedNames(db, _UsedIdentifiers(db, in_use, "retired_term"))
    return mint_identifier(label, declared)


def read_retired_terms(db: Connection) -> list[Term]:
    """Return the concepts that left the project."""
    return read.read_terms(db, "TRUE", table="retired_term")


def retire_terms(db: Connection, terms: Iterable[Term]) -> None:
    """Store the identifiers and labels of `terms`. Of several with one id, the last prevails."""
    retired: dict[str, Term] = {}
    for term in terms:
        earlier = retired.get(term.id, term)
        labels = dict.fromkeys((*term.alt_labels, earlier.label, *earlier.alt_labels))
        alt_labels = tuple(label for label in labels if label != term.label)
        retired[term.id] = replace(deprecate_term(term), alt_labels=alt_labels)
    read.fetch_rows(db, f"DELETE FROM retired_term WHERE id IN {VALUES}", retired)
    write.insert_terms(db, "retired_term", retired.values())
