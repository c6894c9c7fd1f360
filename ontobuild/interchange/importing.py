"""Turn an ontology file or a table into a taxonomy, with its hierarchy as the authors wrote it."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from os import PathLike

from ontobuild.interchange.readers.namespaces import contract_obo_iri, get_local_name
from ontobuild.interchange.readers.ontology_files import read_ontology_file
from ontobuild.interchange.readers.source_records import SourceConcept, SourceOntology
from ontobuild.interchange.tables.concept_tables import parse_concept_table
from ontobuild.interchange.tables.list_files import read_list_sheets
from ontobuild.model.errors import InputError
from ontobuild.model.garbage_collection import pause_garbage_collection
from ontobuild.model.identifiers import mint_identifier
from ontobuild.model.taxonomy import ExcludedTerm, Link, Settings, Status, Taxonomy, Term

logger = logging.getLogger(__name__)

METHOD = "import"
"""The `Settings.method` of an imported taxonomy."""

_MAX_REPORTED_COUNT = 10

type _Parents = dict[str, list[str]]


def import_file(path: str | PathLike[str], levels: Sequence[str] = ()) -> Taxonomy:
    """Read the file at `path`. `ontobuild.import_ontology` describes the parameters and errors."""
    with pause_garbage_collection():
        ontology = read_ontology_file(path, keep_source=True)
        if ontology and levels:
            raise InputError(f"`levels` names the columns of a table, and {path} is an ontology.")
        ontology = ontology or parse_concept_table(path, read_list_sheets(path), levels)
        if ontology is None:
            raise InputError(
                f"{path} is neither an ontology nor a table of a hierarchy. Name its columns "
                '"term" and "parent", or set `levels` to the columns that hold the levels.'
            )
        if not ontology.list_active_concepts():
            raise InputError(f"{path} has no SKOS concepts, OWL classes or terms that are in use.")
        return build_taxonomy(ontology)


def build_taxonomy(ontology: SourceOntology) -> Taxonomy:
    """Return the taxonomy of an ontology, and warn of each statement that it cannot show.

    Homonyms get qualifiers, several top concepts get a virtual root, and a link that closes a
    cycle moves to `left_out`.
    """
    name = ontology.source.name
    concepts = {concept.id: concept for concept in ontology.list_active_concepts()}
    parents = {key: sorted(concepts.keys() & concept.parents) for key, concept in concepts.items()}
    cycles = _break_cycles(parents)
    qualifiers = _choose_qualifiers(concepts, parents)
    superclasses = {parent for keys in parents.values() for parent in keys}
    terms = {
        key: _create_term(concept, qualifiers.get(key, ""), is_parent=key in superclasses)
        for key, concept in concepts.items()
    }
    labels = {key: term.label for key, term in terms.items()}

    top_concepts = [key for key, keys in parents.items() if not keys]
    root_id = top_concepts[0]
    if len(top_concepts) > 1:
        root = _create_virtual_root(ontology, set(labels.values()))
        root_id = root.id
        terms[root_id], labels[root_id] = root, root.label
        parents.update((key, [root_id]) for key in top_concepts)

    left_out = sorted(
        (
            ExcludedTerm(
                f"{labels[cycle[0]]} → {labels[cycle[1]]}",
                f"this link closes the cycle {' → '.join(labels.get(key, '…') for key in cycle)}",
            )
            for cycle in cycles
        ),
        key=lambda entry: entry.label,
    )
    _warn(name, [f"{entry.label} is not in the hierarchy: {entry.reason}" for entry in left_out])
    _warn(name, [f"the import {iri} is not fetched" for iri in ontology.imports])
    _warn(
        name,
        [
            f'"{labels[key]}" is not placed under its obsolete parent '
            f'"{ontology.concepts[parent].label}"'
            for key, concept in concepts.items()
            for parent in concept.parents
            if parent not in concepts
        ],
    )
    edges = sorted((labels[key], labels[parent]) for key in parents for parent in parents[key])
    return Taxonomy(
        labels[root_id],
        tuple(sorted(terms.values(), key=lambda term: term.label)),
        tuple(Link(term, parent, 1.0, asserted=True) for term, parent in edges),
        left_out=tuple(left_out),
        settings=Settings(METHOD, sources=(name,)),
        deprecated=tuple(
            _create_term(ontology.concepts[key], "", is_parent=False)
            for key in sorted(ontology.concepts.keys() - concepts.keys())
        ),
        metadata=ontology.metadata,
        imported=ontology.source,
    )


def _warn(file_name: str, problems: list[str]) -> None:
    for problem in problems[:_MAX_REPORTED_COUNT]:
        logger.warning("%s: %s.", file_name, problem)
    if (remaining_count := len(problems) - _MAX_REPORTED_COUNT) > 0:
        logger.warning("%s: %d more of the same kind.", file_name, remaining_count)


def _create_term(concept: SourceConcept, qualifier: str, *, is_parent: bool) -> Term:
    return Term(
        f"{concept.label} ({qualifier})" if qualifier else concept.label,
        named=concept.is_individual and not is_parent,
        alt_labels=tuple(sorted(set(concept.synonyms) - {concept.label, ""})),
        id=concept.id,
        qualifier=qualifier,
        definition=concept.definition,
        mappings=tuple(
            sorted(set(concept.mappings), key=lambda entry: (entry.relation, entry.target))
        ),
        translations=tuple(concept.translations),
        status=Status.DEPRECATED if concept.is_obsolete else Status.IMPORTED,
        replaced_by=concept.replaced_by if concept.is_obsolete else "",
    )


def _create_virtual_root(ontology: SourceOntology, labels: set[str]) -> Term:
    """Name the root by the ontology's title, or else by its file."""
    name = ontology.source.name
    label = ontology.metadata.title or name.partition(".")[0].strip() or name
    while label in labels:
        label = f"all of {label}"
    return Term(label, id=mint_identifier(label, ontology.concepts), status=Status.VIRTUAL)


def _break_cycles(parents: _Parents) -> list[list[str]]:
    """Remove the back edges of a depth-first search from the top concepts down.

    Returns:
        For each removed link, its cycle from the link's child upward. In a long cycle, "" stands
        for the omitted middle.
    """
    children = defaultdict(list)
    for child in sorted(parents):
        for parent in parents[child]:
            children[parent].append(child)
    cycles, visited = [], set()
    for start in sorted(children, key=lambda key: (bool(parents[key]), key)):
        if start in visited:
            continue
        visited.add(start)
        stack: list[tuple[str, Iterator[str]]] = [(start, iter(children[start]))]
        depths = {start: 0}
        while stack:
            parent, remaining = stack[-1]
            child = next(remaining, "")
            if not child:
                del depths[stack.pop()[0]]
            elif child in depths:
                parents[child].remove(parent)
                first_depth = max(depths[child], len(stack) - _MAX_REPORTED_COUNT)
                path = [key for key, _ in reversed(stack[first_depth:])]
                cycles.append([child, *path] if path[-1] == child else [child, *path, "", child])
            elif child not in visited and child in children:
                visited.add(child)
                depths[child] = len(stack)
                stack.append((child, iter(children[child])))
    return cycles


def _choose_qualifiers(concepts: dict[str, SourceConcept], parents: _Parents) -> dict[str, str]:
    """Qualify each homonym by a parent that the others lack, or else by its identifier."""
    groups = defaultdict(list)
    for key, concept in concepts.items():
        groups[concept.label].append(key)
    labels, qualifiers = set(groups), {}
    for label, keys in sorted(entry for entry in groups.items() if len(entry[1]) > 1):
        parent_labels = {
            key: sorted({concepts[other].label for other in parents[key]}) for key in keys
        }
        counts = Counter(name for names in parent_labels.values() for name in names)
        for key in sorted(keys):
            candidates = (
                *(name for name in parent_labels[key] if counts[name] == 1 and name != label),
                contract_obo_iri(key) or get_local_name(key),
            )
            qualifier = next(
                (name for name in candidates if f"{label} ({name})" not in labels), key
            )
            while f"{label} ({qualifier})" in labels:
                qualifier += "'"
            qualifiers[key] = qualifier
            labels.add(f"{label} ({qualifier})")
    return qualifiers
