"""Read only the part of a project that a query involves."""

from collections.abc import Callable, Collection, Sequence
from sqlite3 import Connection

from msgspec.structs import replace

from ontobuild.model.errors import UnknownTermError
from ontobuild.model.labels import normalize_label
from ontobuild.model.taxonomy import ExcludedTerm, Link, Taxonomy, Term
from ontobuild.storage.project import read
from ontobuild.storage.project.read import VALUES
from ontobuild.storage.project.schema import get_state_condition
from ontobuild.taxonomy.lookup import iter_lookup_keys, list_denoted_iris

# SQLite folds the case of ASCII letters only, so every non-ASCII label is a candidate.
_MAY_HAVE_KEY = (
    f"replace(lower(label), '-', ' ') IN {VALUES} OR length(label) < length(CAST(label AS BLOB))"
)
_MAX_KEYS_PER_SCAN = 8
"""For more keys, a set in Python is faster than one substring search for each."""


class SubgraphReader:
    """Selects from the current taxonomy or, with `learned`, from the result before decisions."""

    def __init__(self, db: Connection, *, learned: bool = False) -> None:
        self._db = db
        self._learned = learned
        self._state = get_state_condition(learned=learned)

    def find_labels(self, keys: Collection[str], *, table: str = "term") -> set[str]:
        """Return the labels of the terms whose label or alternative label has one of `keys`."""
        if not keys:
            return set()
        query = f"SELECT label, lookup_keys FROM {table} WHERE {self._state}"
        parameters = []
        if len(keys) <= _MAX_KEYS_PER_SCAN:
            parameters = [f"\n{key}\n".encode(errors="replace").decode() for key in keys]
            query += f" AND ({' OR '.join(['instr(lookup_keys, ?)'] * len(keys))})"
        key_set = set(keys)
        rows = self._db.execute(query, parameters).fetchall()
        return {label for label, text in rows if not key_set.isdisjoint(text[1:-1].split("\n"))}

    def read_terms(
        self, column: str, values: Collection[str], *, table: str = "term"
    ) -> list[Term]:
        """Return the terms whose `column` has one of `values`."""
        where = f"{column} IN {VALUES} AND {self._state}"
        return read.read_terms(self._db, where, values, table=table)

    def find_excluded_terms(self, keys: set[str]) -> tuple[ExcludedTerm, ...]:
        """Return the excluded terms that have one of `keys`."""
        entries = read.read_excluded_terms(self._db, f"({_MAY_HAVE_KEY}) AND {self._state}", keys)
        return tuple(entry for entry in entries if normalize_label(entry.label) in keys)

    def read_outgoing_links(self, labels: Collection[str]) -> list[Link]:
        """Return the links from these terms to their parents, with evidence."""
        where = f"term IN {VALUES} AND {self._state}"
        return read.read_links(self._db, where, labels, evidence=True)

    def read_child_links(self, label: str) -> list[Link]:
        """Return the direct links to a term, without evidence."""
        return self._read_direct_links(f"parent IN {VALUES}", [label])

    def find_children(self, labels: Collection[str]) -> set[str]:
        """Return the labels of the terms that have a link, direct or not, to one of `labels`."""
        query = f"SELECT term FROM link WHERE parent IN {VALUES} AND {self._state}"
        return {label for (label,) in read.fetch_rows(self._db, query, labels)}

    def find_descendants(self, labels: Collection[str]) -> set[str]:
        """Return `labels` and the labels of their descendants."""
        return self._compute_closure(labels, "parent", "term")

    def has_unasserted_links(self) -> bool:
        """Return whether any link can be implied by others, which an asserted one cannot."""
        query = f"SELECT 1 FROM link WHERE NOT asserted AND {self._state} LIMIT 1"
        return bool(read.fetch_rows(self._db, query))

    def read_ancestors(
        self, labels: Collection[str], left_out: tuple[ExcludedTerm, ...] = ()
    ) -> Taxonomy:
        """Return the subgraph of these terms and their ancestors, with evidence."""
        closure = self._compute_closure(labels, "term", "parent")
        terms, links = self.read_terms("label", closure), self.read_outgoing_links(closure)
        subgraph = read.assemble_taxonomy(self._db, terms, links, learned=self._learned)
        return replace(subgraph, left_out=left_out)

    def read_skeleton(self, top: str, depth: int | None = None) -> Taxonomy:
        """Return what a tree shows: direct links, the term `top`, and the terms with facets.

        With `depth`, only the links of that many levels under `top` are read.
        """
        if depth is None:
            links = self._read_direct_links("TRUE")
        else:
            links, visited, level = [], {top}, {top}
            while level and depth:
                level_links = self._read_direct_links(f"parent IN {VALUES}", level)
                level = {link.term for link in level_links} - visited
                links += level_links
                visited |= level
                depth -= 1
        where = f"(facet != '' OR label IN {VALUES}) AND {self._state}"
        terms = read.read_terms(self._db, where, [top])
        return read.assemble_taxonomy(self._db, terms, links, learned=self._learned)

    def _read_direct_links(self, where: str, values: Collection[str] = ()) -> list[Link]:
        columns = "term, parent, confidence, curated, asserted"
        query = f"SELECT {columns} FROM link WHERE {where} AND direct AND {self._state}"
        rows = read.fetch_rows(self._db, query, values)
        return [
            Link(term, parent, confidence, 0, (), "", True, curated == 1, asserted == 1)
            for term, parent, confidence, curated, asserted in rows
        ]

    def _compute_closure(self, labels: Collection[str], source: str, target: str) -> set[str]:
        query = (
            "WITH RECURSIVE reached (label) AS (SELECT value FROM json_each(:values) UNION "
            f"SELECT {target} FROM reached JOIN link ON {source} = label WHERE {self._state}) "
            "SELECT label FROM reached"
        )
        return {label for (label,) in read.fetch_rows(self._db, query, labels)}


def query_neighbourhood[Result](
    db: Connection,
    typed_labels: Sequence[str | None],
    query: Callable[[Taxonomy], Result],
    new_label: str | None = None,
) -> Result:
    """Run `query` on the subgraph of the typed terms, excluded or not, and their ancestors.

    The subgraph also has the terms that `new_label` could collide with.
    """
    reader = SubgraphReader(db)
    labels = {read.read_property(db, "root")}
    if new_label:
        labels |= reader.find_labels({next(iter_lookup_keys(new_label))})
    left_out: tuple[ExcludedTerm, ...] = ()
    deprecated: list[Term] = []
    for typed in filter(None, typed_labels):
        iris = list_denoted_iris(typed)
        if exact := reader.read_terms("label", [typed]) or reader.read_terms("id", iris):
            labels.add(exact[0].label)
            continue
        for key in iter_lookup_keys(typed):
            if matches := reader.find_labels({key}):
                labels |= matches
                break
            left_out += reader.find_excluded_terms({key})
            obsolete = reader.find_labels({key}, table="deprecated_term")
            deprecated += reader.read_terms("label", obsolete, table="deprecated_term")
        else:
            deprecated += reader.read_terms("id", iris, table="deprecated_term")
    labels.update(t.label for t in reader.read_terms("id", [t.replaced_by for t in deprecated]))
    subgraph = replace(reader.read_ancestors(labels, left_out), deprecated=tuple(deprecated))
    try:
        return query(subgraph)
    except UnknownTermError:  # suggesting close matches requires all labels
        terms = read.read_terms(db, get_state_condition(learned=False))
        return query(replace(subgraph, terms=tuple(terms)))
