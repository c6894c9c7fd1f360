"""Read records from an open project file. A `where` parameter is an SQL condition."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cache, partial
from operator import attrgetter
from sqlite3 import Connection, DatabaseError
from typing import Any

import msgspec
from msgspec.structs import replace

from ontobuild.model.decisions import Action, Decision
from ontobuild.model.documents import Origin
from ontobuild.model.garbage_collection import pause_garbage_collection
from ontobuild.model.harvest import Harvest, HypernymEdge, Iteration, LinkageEdge
from ontobuild.model.publication import ImportedSource, Metadata
from ontobuild.model.taxonomy import (
    Evidence,
    ExcludedTerm,
    Family,
    Link,
    Mapping,
    Settings,
    Status,
    Taxonomy,
    Term,
    TextProposal,
    Translation,
)
from ontobuild.storage.project.schema import CHANGED, PASSAGE_POSITION, get_state_condition
from ontobuild.taxonomy.deprecation import collect_deprecated_terms

VALUES = "(SELECT value FROM json_each(:values))"
"""A subquery that selects the strings passed as `values`."""

decode_labels = msgspec.json.Decoder(tuple[str, ...]).decode
_decode_origin = msgspec.json.Decoder(Origin | None).decode
_decode_mappings = msgspec.json.Decoder(tuple[Mapping, ...]).decode
_decode_translations = msgspec.json.Decoder(tuple[Translation, ...]).decode
_decode_proposals = msgspec.json.Decoder(tuple[TextProposal, ...]).decode
_decode_strings = msgspec.json.Decoder(dict[str, str]).decode
_parse_status = cache(partial(msgspec.convert, type=Status))


def fetch_rows(db: Connection, query: str, values: Iterable[str] = ()) -> list[Any]:
    """Fetch all rows: an unfinished cursor in a traceback would keep a closed file locked."""
    return db.execute(query, {"values": json.dumps(list(values))}).fetchall()


def is_new(db: Connection) -> bool:
    """Return whether nothing has been stored yet."""
    return not fetch_rows(db, "SELECT 1 FROM about")


def find_property(db: Connection, name: str) -> str | None:
    """Return a value of the `about` table, or None."""
    rows = fetch_rows(db, f"SELECT value FROM about WHERE name IN {VALUES}", [name])
    return str(rows[0][0]) if rows else None


def read_property(db: Connection, name: str) -> str:
    """Return a required value of the `about` table."""
    if (value := find_property(db, name)) is None:
        raise DatabaseError(f"table about has no {name}")
    return value


def read_project_id(db: Connection) -> str:
    """Return the project's identifier."""
    return read_property(db, "id")


def read_settings(db: Connection) -> Settings:
    """Return the settings of the build."""
    return msgspec.json.decode(read_property(db, "settings"), type=Settings)


def read_metadata(db: Connection, *, learned: bool = False) -> Metadata:
    """Return the metadata of the build with the user's changes; with `learned`, without them."""
    fields: dict[str, str] = {}
    for name in ("metadata",) if learned else ("metadata", "metadata_changes"):
        fields |= _decode_strings(find_property(db, name) or "{}")
    return msgspec.convert(fields, Metadata)


def read_taxonomy(db: Connection, *, learned: bool = False) -> Taxonomy:
    """Return the whole taxonomy; with `learned`, the result before decisions."""
    return replace(
        read_outline(db, evidence=True, learned=learned),
        left_out=read_excluded_terms(db, get_state_condition(learned=learned)),
        harvest=_read_harvest(db),
    )


@pause_garbage_collection()
def read_outline(db: Connection, *, evidence: bool = False, learned: bool = False) -> Taxonomy:
    """Return the taxonomy without its excluded terms and harvest."""
    state = get_state_condition(learned=learned)
    terms, links = read_terms(db, state), read_links(db, state, evidence=evidence)
    taxonomy = assemble_taxonomy(db, terms, links, learned=learned)
    referenced = {taxonomy.root}.union(
        map(attrgetter("term"), links),
        map(attrgetter("parent"), links),
        *((family.parent, *family.members) for family in taxonomy.families),
    )
    if missing := referenced.difference(map(attrgetter("label"), terms)):
        raise DatabaseError(f'table term lacks "{min(missing)}"')
    return replace(
        taxonomy,
        deprecated=read_deprecated_terms(db, terms, learned=learned),
        metadata=read_metadata(db, learned=learned),
        imported=read_imported_source(db, content=evidence),
    )


def read_deprecated_terms(
    db: Connection, terms: Iterable[Term], *, learned: bool = False
) -> tuple[Term, ...]:
    """Return the deprecated concepts of the taxonomy that has `terms`, sorted by id."""
    where = get_state_condition(learned=learned)
    stored = read_terms(db, where, table="deprecated_term")
    if learned:
        return tuple(sorted(stored, key=attrgetter("id")))
    exported = [
        *read_terms(db, f"{CHANGED} AND id IN exported"),
        *read_terms(db, "id IN exported", table="retired_term"),
    ]
    return collect_deprecated_terms(terms, stored, exported, read_metadata(db).base_iri)


def assemble_taxonomy(
    db: Connection, terms: list[Term], links: list[Link], *, learned: bool = False
) -> Taxonomy:
    """Combine `terms` and `links` with the project's root, families, decisions and settings."""
    # Rows added by decisions or by another client follow the sorted rows of the build.
    return Taxonomy(
        read_property(db, "learned_root" if learned else "root"),
        tuple(sorted(terms, key=attrgetter("label"))),
        tuple(sorted(links, key=attrgetter("term", "parent"))),
        families=_read_families(db, get_state_condition(learned=learned)),
        decisions=() if learned else read_decisions(db),
        settings=read_settings(db),
    )


def read_terms(
    db: Connection, where: str, values: Iterable[str] = (), *, table: str = "term"
) -> list[Term]:
    """Return the terms of `table` that satisfy `where`."""
    query = f"SELECT {', '.join(Term.__struct_fields__)} FROM {table} WHERE {where} ORDER BY +rowid"
    return [_decode_term(*row) for row in fetch_rows(db, query, values)]


def _decode_term(*row: Any) -> Term:
    label, confidence, named, alt_labels, iteration, facet, curated = row[:7]
    identifier, qualifier, definition, source, mappings, translations, status = row[7:14]
    replaced_by, proposals = row[14:]
    return Term(
        label,
        confidence,
        named == 1,
        decode_labels(alt_labels),
        iteration,
        facet,
        curated == 1,
        identifier,
        qualifier,
        definition,
        _decode_origin(source),
        _decode_mappings(mappings),
        _decode_translations(translations),
        _parse_status(status),
        replaced_by,
        () if proposals == "[]" else _decode_proposals(proposals),
    )


def read_links(
    db: Connection, where: str, values: Collection[str] = (), *, evidence: bool = False
) -> list[Link]:
    """Return the links that satisfy `where`."""
    by_link, passages = _read_evidence(db, where, values) if evidence else ({}, {})
    columns = "id, term, parent, confidence, weight, inferred, direct, curated, asserted"
    rows = fetch_rows(db, f"SELECT {columns} FROM link WHERE {where} ORDER BY id", values)
    return [
        Link(
            term,
            parent,
            confidence,
            weight,
            tuple(by_link.get(key, ())),
            inferred,
            direct == 1,
            curated == 1,
            asserted == 1,
            passages.get(key),
        )
        for key, term, parent, confidence, weight, inferred, direct, curated, asserted in rows
    ]


def read_excluded_terms(
    db: Connection, where: str, values: Iterable[str] = ()
) -> tuple[ExcludedTerm, ...]:
    """Return the excluded terms that satisfy `where`, sorted by label."""
    query = f"SELECT label, reason FROM left_out WHERE {where} ORDER BY label, rowid"
    return tuple(ExcludedTerm(*row) for row in fetch_rows(db, query, values))


def read_decisions(db: Connection) -> tuple[Decision, ...]:
    """Return the decisions, oldest first."""
    query = f"SELECT {', '.join(Decision.__struct_fields__)} FROM decision ORDER BY number"
    return tuple(
        Decision(msgspec.convert(action, Action), term, other, made_at, named == 1, *rest)
        for action, term, other, made_at, named, *rest in fetch_rows(db, query)
    )


def read_imported_source(db: Connection, *, content: bool) -> ImportedSource | None:
    """Return the imported file, if any; its content is empty unless `content` is true."""
    content_column = "content" if content else "x''"
    query = f"SELECT name, vocabulary, {content_column}, prefixes FROM imported_source"
    for name, vocabulary, blob, prefixes in fetch_rows(db, query):
        return ImportedSource(name, vocabulary, blob, _decode_strings(prefixes))
    return None


def _read_families(db: Connection, where: str) -> tuple[Family, ...]:
    rows = fetch_rows(db, f"SELECT parent, facet, members FROM family WHERE {where} ORDER BY rowid")
    return tuple(Family(parent, facet, decode_labels(members)) for parent, facet, members in rows)


def _read_harvest(db: Connection) -> Harvest:
    generated, found, iterations = (
        fetch_rows(db, f"SELECT * FROM {table} ORDER BY rowid")
        for table in ("generated", "found", "iteration")
    )
    return Harvest(
        tuple(LinkageEdge(*row) for row in generated),
        tuple(HypernymEdge((term1, term2), *rest) for term1, term2, *rest in found),
        tuple(Iteration(number, decode_labels(categories)) for number, categories in iterations),
    )


def _read_evidence(
    db: Connection, where: str, values: Collection[str]
) -> tuple[dict[int, list[Evidence]], dict[int, Evidence]]:
    """Return the evidence and the passages of the links that satisfy `where`, by link id."""
    selection = f"FROM evidence WHERE link IN (SELECT id FROM link WHERE {where})"
    sentence_filter = f"WHERE id IN (SELECT sentence {selection})" if VALUES in where else ""
    query = f"SELECT id, text, start, document, title, url, page FROM sentence {sentence_filter}"
    sentences = {
        sentence_id: (text, Origin(document, title, url, page), start)
        for sentence_id, text, start, document, title, url, page in fetch_rows(db, query, values)
    }
    columns = "link, position, sentence, pattern, term_start, term_end, parent_start, parent_end"
    rows = fetch_rows(db, f"SELECT {columns} {selection} ORDER BY link, position", values)
    by_link = defaultdict(list)
    passages = {}
    for link_id, position, sentence_id, pattern, term_start, term_end, start, end in rows:
        if sentence_id not in sentences:
            raise DatabaseError("table evidence refers to a missing sentence")
        text, origin, offset = sentences[sentence_id]
        evidence = Evidence(text, pattern, origin, offset, (term_start, term_end), (start, end))
        if position == PASSAGE_POSITION:
            passages[link_id] = evidence
        else:
            by_link[link_id].append(evidence)
    return by_link, passages
