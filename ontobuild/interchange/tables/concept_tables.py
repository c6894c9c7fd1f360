"""Read the concepts of a table that has a column of parents, or one column for each level."""

from collections import defaultdict
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from urllib.parse import unquote

from ontobuild.interchange.readers.namespaces import expand_obo_identifier
from ontobuild.interchange.readers.source_records import SourceConcept, SourceOntology
from ontobuild.interchange.tables.hierarchy_headers import (
    IDENTIFIER_NAMES,
    LevelHeader,
    PairHeader,
    find_level_header,
    find_pair_header,
)
from ontobuild.interchange.tables.list_files import Rows, get_cell, select_data_sheets
from ontobuild.interchange.tables.pair_lists import (
    parse_pair_rows,
    parse_truth_values,
    split_references,
)
from ontobuild.model.errors import InputError
from ontobuild.model.identifiers import encode_local_name, mint_identifier
from ontobuild.model.labels import normalize_label
from ontobuild.model.publication import ImportedSource

# Column names as `normalize_heading` returns them, in order of precedence.
_DEFINITION_NAMES = ("definition", "def", "description", "scopenote", "meaning")
_SYNONYM_NAMES = (
    *("synonym", "exactsynonym", "alt", "alternative", "alternate"),
    *("alia", "aliase", "uf", "usedfor"),
)
_IMPLICIT_HEADER = PairHeader(-1, ["term", "parent"], 0, [1], subject_is_parent=False)


def parse_concept_table(
    path: str | PathLike[str], sheets: dict[str, Rows], levels: Sequence[str] = ()
) -> SourceOntology | None:
    """Return the concepts of every sheet, or None if the file is a flat list.

    Args:
        path: The file, for messages.
        sheets: The result of `read_list_sheets`.
        levels: The headings of the level columns, from the top down, if they cannot be inferred.

    Raises:
        InputError: The columns or a reference to a parent are ambiguous, a row has no term, or
            two terms have one identifier.
    """

    def find_header(rows: Rows) -> LevelHeader | PairHeader | None:
        return find_level_header(rows, levels) or (None if levels else find_pair_header(rows))

    tables: list[tuple[str, Rows, LevelHeader | PairHeader]]
    if any(map(find_header, sheets.values())):
        example = ",".join(levels) or "term,parent"
        selected = select_data_sheets(path, sheets, lambda rows: bool(find_header(rows)), example)
        tables = [
            (location, rows[header.row_index + 1 :], header)
            for location, rows in selected.items()
            if (header := find_header(rows))
        ]
    elif levels:
        raise InputError(f"{path}: no row has the headings {', '.join(levels)}. Check `levels`.")
    elif pairs := parse_pair_rows(path, sheets):
        tables = [(str(path), [[pair.term, pair.parent] for pair in pairs], _IMPLICIT_HEADER)]
    else:
        return None
    builder = _ConceptBuilder()
    for location, rows, header in tables:
        if isinstance(header, LevelHeader):
            builder.add_level_rows(location, rows, header)
        else:
            builder.add_pair_rows(location, rows, header)
    name = Path(path).name.encode(errors="replace").decode()
    return SourceOntology(builder.build_concepts(), ImportedSource(name, "table", b"", {}))


class _ConceptBuilder:
    """Collects rows, and resolves their references once every row is known."""

    def __init__(self) -> None:
        self._concepts: list[SourceConcept] = []
        self._index_by_identifier: dict[str, int] = {}
        self._indexes_by_label: dict[str, list[int]] = defaultdict(list)
        self._index_by_path: dict[tuple[int | None, str], int] = {}
        self._links: list[tuple[int, int]] = []
        self._pair_rows: list[tuple[str, int, list[str], PairHeader]] = []

    def add_pair_rows(self, location: str, rows: Rows, header: PairHeader) -> None:
        """Add rows of a term and its parents. Without identifiers, one label is one concept."""
        truth_values = parse_truth_values(rows, header) or [True] * len(rows)
        for row, is_true in zip(rows, truth_values, strict=True):
            label = get_cell(row, header.subject_column)
            if not label and (references := split_references(row, header.object_columns)):
                raise InputError(f"{location}: the row with {references[0][:80]!r} has no term.")
            if label and is_true:
                identifier = _get_first_cell(row, header.headings, IDENTIFIER_NAMES)
                homonyms = [] if identifier else self._indexes_by_label.get(label, [])
                index = homonyms[0] if homonyms else self._add_concept(location, label, identifier)
                self._add_attributes(index, row, header.headings)
                self._pair_rows.append((location, index, row, header))

    def add_level_rows(self, location: str, rows: Rows, header: LevelHeader) -> None:
        """Add rows of paths. Empty cells on the left repeat the row above, as merged cells do.

        Without identifiers, one path is one concept, so "Other" may occur in several branches.
        """
        path: list[str] = []
        for row in rows:
            cells = [get_cell(row, column) for column in header.level_columns]
            filled = [depth for depth, cell in enumerate(cells) if cell]
            if not filled:
                continue
            path = (path + [""] * len(cells))[: filled[0]] + cells[filled[0] : filled[-1] + 1]
            labels = list(filter(None, path))
            index = None
            for depth, label in enumerate(labels, 1):
                is_last = depth == len(labels)
                identifier = (
                    _get_first_cell(row, header.headings, IDENTIFIER_NAMES) if is_last else ""
                )
                index = self._add_path_step(location, index, label, identifier)
                if is_last:
                    self._add_attributes(index, row, header.headings)

    def build_concepts(self) -> dict[str, SourceConcept]:
        """Resolve the references, mint the missing identifiers, and return the concepts."""
        known = self._index_by_identifier.keys() | self._indexes_by_label.keys()
        spellings = defaultdict(list)
        for index, concept in enumerate(self._concepts):
            spellings[normalize_label(concept.label)].append(index)
        for location, index, row, header in self._pair_rows:
            references = split_references(row, header.object_columns, known)
            identifiers = split_references(row, header.object_identifier_columns)
            if (
                len(identifiers) == 1
                and identifiers[0] not in self._index_by_identifier
                and references
            ):
                label = get_cell(row, header.object_columns[0]) or references[0]
                if label in known:
                    identifiers = []
                else:  # The parent has no row of its own.
                    self._add_concept(location, label, identifiers[0])
            for reference in identifiers or references:
                other = self._resolve_reference(location, reference, index, spellings)
                self._links.append((other, index) if header.subject_is_parent else (index, other))
        concepts = {concept.id: concept for concept in self._concepts if concept.id}
        for label, indexes in self._indexes_by_label.items():
            for number, index in enumerate(indexes, 1):
                if not (concept := self._concepts[index]).id:
                    name = label if number == 1 else f"{label} {number}"
                    concept.id = mint_identifier(name, concepts)
                    concepts[concept.id] = concept
        for child, parent in self._links:
            self._concepts[child].parents.append(self._concepts[parent].id)
        return concepts

    def _add_concept(self, location: str, label: str, identifier: str = "") -> int:
        """Return the index of the concept with `identifier`, or of a new concept."""
        if (index := self._index_by_identifier.get(identifier)) is None:
            self._concepts.append(SourceConcept("", label))
            index = len(self._concepts) - 1
            self._indexes_by_label[label].append(index)
            self._set_identifier(index, identifier)
        elif (other := self._concepts[index].label) != label:
            raise InputError(
                f"{location}: the identifier {identifier[:80]!r} is given to both {other[:80]!r} "
                f"and {label[:80]!r}. Give each concept its own."
            )
        return index

    def _set_identifier(self, index: int, identifier: str) -> None:
        if identifier:
            self._index_by_identifier[identifier] = index
            is_iri = ":" in identifier
            self._concepts[index].id = (
                expand_obo_identifier(identifier, {}) if is_iri else _encode_code(identifier)
            )

    def _add_path_step(self, location: str, parent: int | None, label: str, identifier: str) -> int:
        index = self._index_by_path.get((parent, label))
        if index is not None and not identifier:
            return index
        if (
            index is not None
            and not self._concepts[index].id
            and identifier not in self._index_by_identifier
        ):
            self._set_identifier(index, identifier)  # Its own row follows those of its children.
            return index
        index = self._index_by_path[parent, label] = self._add_concept(location, label, identifier)
        if parent is not None:
            self._links.append((index, parent))
        return index

    def _add_attributes(self, index: int, row: list[str], headings: list[str]) -> None:
        concept = self._concepts[index]
        concept.definition = concept.definition or _get_first_cell(row, headings, _DEFINITION_NAMES)
        columns = [column for column, name in enumerate(headings) if name in _SYNONYM_NAMES]
        concept.synonyms += split_references(row, columns)

    def _resolve_reference(
        self, location: str, reference: str, subject: int, spellings: dict[str, list[int]]
    ) -> int:
        """Match an identifier, a label or a label in another case, or else add a concept."""
        if reference in self._index_by_identifier:
            return self._index_by_identifier[reference]
        matches = self._indexes_by_label.get(reference) or [
            index for index in spellings.get(normalize_label(reference), ()) if index != subject
        ]
        if len(matches) > 1:
            matches = [index for index in matches if index != subject]
        if len(matches) > 1:
            raise InputError(
                f"{location}: {reference[:80]!r}, in the row of "
                f"{self._concepts[subject].label[:80]!r}, matches {len(matches)} terms. "
                "Refer to one by its identifier or exact spelling."
            )
        return matches[0] if matches else self._add_concept(location, reference)


def _get_first_cell(row: list[str], headings: list[str], names: Sequence[str]) -> str:
    cells = (get_cell(row, headings.index(name)) for name in names if name in headings)
    return next(filter(None, cells), "")


def _encode_code(code: str) -> str:
    """Return a code as a local identifier. Unlike in a label, an underscore stays as it is.

    >>> _encode_code("ZOO_12"), _encode_code("a b/c")
    ('ZOO_12', 'a%20b%2Fc')
    """
    return encode_local_name(unquote(code)).replace("_", "%20").replace("%5F", "_")
