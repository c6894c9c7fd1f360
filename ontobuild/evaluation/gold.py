"""Read gold data: a term list, a table of links or labelled pairs, a glossary, or an ontology."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct, field

from ontobuild.evaluation.metrics import Pair
from ontobuild.ingest.small_files import read_text
from ontobuild.interchange.ontology_reader import Ontology
from ontobuild.interchange.readers.ontology_files import read_ontology_file
from ontobuild.interchange.readers.source_records import SourceOntology
from ontobuild.interchange.tables.concept_tables import parse_concept_table
from ontobuild.interchange.tables.hierarchy_headers import find_pair_header
from ontobuild.interchange.tables.list_files import (
    Rows,
    clean_label,
    read_list_sheets,
    reject_ontology,
)
from ontobuild.interchange.tables.pair_lists import parse_pair_rows, parse_truth_values
from ontobuild.interchange.tables.term_lists import read_terms
from ontobuild.model.errors import InputError
from ontobuild.model.labels import normalize_label


class Gold(Struct, frozen=True):
    """The content of a gold file."""

    ontology: Ontology
    """For a list or a table, a concept's identifier is its normalised label."""
    labelled_pairs: dict[Pair, bool] = field(default_factory=dict)
    """Whether each (term, parent) is true, if the table has a boolean column `label`."""


def build_ontology(terms: Iterable[str] = (), links: Iterable[Pair] = ()) -> Ontology:
    """Return the ontology of labels and (term, parent) links. Both ends of a link are concepts."""
    pairs = list(links)
    labels = [*terms, *(label for pair in pairs for label in pair)]
    return Ontology(
        {normalize_label(label): label for label in labels},
        tuple((normalize_label(term), normalize_label(parent)) for term, parent in pairs),
    )


def read_gold(path: Path, column: str | None = None) -> Gold:
    """Read a gold file of any kind but a glossary.

    Args:
        path: The file, which may be compressed.
        column: The column of a table to read as a term list.

    Raises:
        InputError: The file is unreadable, malformed or in an unsupported syntax.
    """
    if source := read_ontology_file(path):
        return Gold(_reduce_ontology(source))
    if not column:
        sheets = read_list_sheets(path)
        if any(map(_has_truth_values, sheets.values())):
            rows = parse_pair_rows(path, sheets) or []
            links = [(row.term, row.parent) for row in rows if row.is_true is not False]
            terms = [label for link in links for label in link if label]
            return Gold(
                build_ontology(terms, filter(all, links)),
                {(row.term, row.parent): row.is_true for row in rows if row.is_true is not None},
            )
        if source := parse_concept_table(path, sheets):
            return Gold(_reduce_ontology(source))
    return Gold(build_ontology(read_terms(path, column)))


def _has_truth_values(rows: Rows) -> bool:
    header = find_pair_header(rows)
    return bool(header and parse_truth_values(rows[header.row_index + 1 :], header))


def _reduce_ontology(source: SourceOntology) -> Ontology:
    """Omit obsolete concepts. In a table, labels that differ only in case are one concept."""
    concepts = source.list_active_concepts()
    keys = {concept.id: concept.id for concept in concepts}
    if source.source.vocabulary == "table":
        counts = Counter(concept.label for concept in concepts)
        keys |= {c.id: normalize_label(c.label) for c in concepts if counts[c.label] == 1}
    return Ontology(
        {keys[concept.id]: concept.label for concept in concepts},
        tuple(
            (keys[concept.id], keys[parent])
            for concept in concepts
            for parent in dict.fromkeys(concept.parents)
            if parent in keys
        ),
        tuple(
            (keys[concept.id], synonym)
            for concept in concepts
            for synonym in concept.synonyms
            if synonym != concept.label
        ),
    )


def read_glossary(path: Path) -> Ontology:
    """Read a text file with one entry a line, and tabs between the entry's spellings."""
    text = read_text(path)
    reject_ontology(path, text)
    lines = ([*filter(None, map(clean_label, line.split("\t")))] for line in text.split("\n"))
    entries = {str(number): entry for number, entry in enumerate(lines, 1) if entry}
    if not entries:
        raise InputError(f"{path} has no glossary entries. Write one entry on each line.")
    return Ontology(
        {concept: entry[0] for concept, entry in entries.items()},
        synonyms=tuple((key, label) for key, entry in entries.items() for label in entry[1:]),
    )
