"""Assemble an RDF document from a taxonomy and the file that it imported, and serialise it."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import replace
from itertools import batched, chain
from typing import IO

from pyoxigraph import Quad, RdfFormat, parse, serialize

from ontobuild.interchange.annotations import get_title
from ontobuild.interchange.import_delta import Additions, Edits, compute_delta
from ontobuild.interchange.iris import check_distinct_iris, get_base_iri
from ontobuild.interchange.rdf.concepts import OBO_CONVENTIONS, Conventions
from ontobuild.interchange.rdf.nodes import Triple, collect_prefixes, decode_literal
from ontobuild.interchange.rdf.source_editing import SourceEditor
from ontobuild.interchange.rdf.source_scan import TYPE, SourceScan, iterate_source_triples
from ontobuild.interchange.rdf.triples import TripleGenerator, build_metadata_rules
from ontobuild.interchange.rdf.vocabulary import (
    DECLARATIONS,
    LANGUAGE,
    QUERY_VOCABULARY,
    SKOS_CLASSES,
    Vocabulary,
    encode_name,
    encode_names,
)
from ontobuild.model.publication import ImportedSource
from ontobuild.model.taxonomy import Taxonomy, Term

SYNTAXES = {
    "turtle": RdfFormat.TURTLE,
    "rdfxml": RdfFormat.RDF_XML,
    "jsonld": RdfFormat.JSON_LD,
    "ntriples": RdfFormat.N_TRIPLES,
}
_BATCH_SIZE = 2000

_LABEL_PROPERTIES = encode_names("rdfs:label", "skos:prefLabel", "skos:altLabel")


def write_rdf(
    taxonomy: Taxonomy,
    stream: IO[bytes],
    vocabulary: Vocabulary,
    syntax: str,
    additions: Additions | None = None,
) -> None:
    """Stream an export in `syntax`, a key of `SYNTAXES`, without building a graph in memory."""
    triples = generate_export(taxonomy, vocabulary, additions)
    if syntax == "ntriples":
        stream.writelines(_format_batches(triples))
    else:
        prefixes = collect_prefixes(taxonomy)
        serialize(convert_to_quads(triples), stream, SYNTAXES[syntax], prefixes=prefixes)


def generate_quads(taxonomy: Taxonomy, vocabulary: Vocabulary) -> Iterator[Quad]:
    """Yield the triples of an export as Oxigraph's objects."""
    return convert_to_quads(generate_export(taxonomy, vocabulary))


def convert_to_quads(triples: Iterable[Triple]) -> Iterator[Quad]:
    """Parse encoded triples. Blank nodes keep their identifiers."""
    batches = _format_batches(triples)
    return chain.from_iterable(parse(data, RdfFormat.N_TRIPLES, lenient=True) for data in batches)


def generate_export(
    taxonomy: Taxonomy, vocabulary: Vocabulary, additions: Additions | None = None
) -> Iterator[Triple]:
    """Return the triples of an export, or of `additions` alone.

    In the vocabulary of an imported RDF file, they are that file's, with the project's changes.
    """
    source = get_rdf_source(taxonomy)
    if source is None:
        is_obo = taxonomy.imported is not None and taxonomy.imported.vocabulary == "obo"
        conventions = OBO_CONVENTIONS if is_obo and vocabulary is Vocabulary.OWL else Conventions()
    else:
        scan = SourceScan(taxonomy, source)
        check_distinct_iris(taxonomy, (node[1:-1] for node in scan.declared))
        conventions = scan.derive_conventions()
        if Vocabulary[source.vocabulary.upper()] is not vocabulary:
            conventions = Conventions(
                language=conventions.language, languages=conventions.languages
            )
        elif additions is None:
            return _generate_edited_source(taxonomy, source, scan, conventions)
    generator = TripleGenerator(taxonomy, vocabulary, conventions, additions)
    if additions is None:
        return _append_declarations(generator, generator.generate_triples())
    triples = _generate_additions(taxonomy, vocabulary, generator, additions)
    return _append_declarations(generator, triples)


def generate_query_view(taxonomy: Taxonomy, properties: Container[str]) -> Iterator[Triple]:
    """Yield what SPARQL sees of `properties`: both vocabularies, and an imported RDF file."""
    check_distinct_iris(taxonomy)
    generator = TripleGenerator(taxonomy, QUERY_VOCABULARY, properties=properties)
    yield from generator.generate_triples()
    yield from generator.generate_declarations(encode_names(*DECLARATIONS, *SKOS_CLASSES))
    if not (source := get_rdf_source(taxonomy)):
        return
    triples = iterate_source_triples(source)
    if taxonomy.decisions:
        scan = SourceScan(taxonomy, source)
        edits = replace(compute_delta(taxonomy, scan.facts)[1], metadata={})
        editor = SourceEditor(source, scan, edits, scan.derive_conventions(), generator.iris.base)
        triples = editor.generate_triples()
    concepts = {generator.iris.encode_id(term.id) for term in taxonomy.deprecated}
    concepts.update(generator.iris.terms.values())
    for subject, predicate, value in triples:
        if predicate[1:-1] not in properties:
            continue
        is_label = predicate in _LABEL_PROPERTIES and value.startswith('"')
        if not is_label or decode_literal(value)[1] not in ("", LANGUAGE):
            yield subject, predicate, value
        elif subject not in concepts:  # a concept has these labels already
            yield subject, predicate, f"{value[: value.rindex('"') + 1]}@{LANGUAGE}"


def get_rdf_source(taxonomy: Taxonomy) -> ImportedSource | None:
    """Return the imported file, if there is one and it is RDF."""
    source = taxonomy.imported
    return source if source and source.vocabulary in ("skos", "owl") else None


def _format_batches(triples: Iterable[Triple]) -> Iterator[bytes]:
    for batch in batched(map(" ".join, triples), _BATCH_SIZE, strict=False):
        yield " .\n".join((*batch, "")).encode()


def _append_declarations(
    generator: TripleGenerator, triples: Iterable[Triple], declared: set[str] | None = None
) -> Iterator[Triple]:
    """Yield `triples`, then declare the properties and classes in them that are not `declared`."""
    used: set[str] = set()
    for batch in batched(triples, _BATCH_SIZE, strict=False):
        used.update([value if predicate == TYPE else predicate for _, predicate, value in batch])
        yield from batch
    yield from generator.generate_declarations(used - (declared or set()))


def _generate_additions(
    taxonomy: Taxonomy, vocabulary: Vocabulary, generator: TripleGenerator, additions: Additions
) -> Iterator[Triple]:
    iris, concepts = generator.iris, generator.concepts
    ontology = f"{iris.ontology[:-1].rstrip(':')}/additions>"
    yield from generator.generate_header(ontology, f"Additions to {get_title(taxonomy)}")
    yield from generator.generate_content()
    if vocabulary is Vocabulary.OWL:  # OWL 2 DL requires a declaration of every class
        for node, term in generator.pair_with_iris(additions.extended_terms):
            yield node, TYPE, concepts.get_owl_type(term)


def _generate_edited_source(
    taxonomy: Taxonomy, source: ImportedSource, scan: SourceScan, conventions: Conventions
) -> Iterator[Triple]:
    additions, edits = compute_delta(taxonomy, scan.facts)
    editor = SourceEditor(source, scan, edits, conventions, get_base_iri(taxonomy))
    yield from editor.generate_triples()
    vocabulary = Vocabulary[source.vocabulary.upper()]
    generator = TripleGenerator(taxonomy, vocabulary, conventions, additions)
    triples = chain(
        _generate_replacements(generator, vocabulary, scan, edits), generator.generate_content()
    )
    # A second declaration of what the file uses could give it a second type or label.
    known = scan.declared.union(scan.property_counts, encode_names(*SKOS_CLASSES))
    yield from _append_declarations(generator, triples, known)


def _generate_replacements(
    generator: TripleGenerator, vocabulary: Vocabulary, scan: SourceScan, edits: Edits
) -> Iterator[Triple]:
    """Yield the results of those `edits` that no triple of the file can be changed into."""
    if edits.metadata:
        headers = scan.headers or [generator.iris.ontology]
        if not scan.headers:
            yield generator.iris.ontology, TYPE, encode_name("owl:Ontology")
        rules = build_metadata_rules(edits.metadata)
        yield from generator.apply(rules, [(header, None) for header in headers])
    label_property = encode_name("rdfs:label" if vocabulary is Vocabulary.OWL else "skos:prefLabel")
    for identifier, (old_label, new_label) in edits.labels.items():
        if old_label is None:
            literal = generator.concepts.encode_text(Term(new_label, id=identifier), new_label)
            yield f"<{identifier}>", label_property, literal
    deprecated = ((f"<{identifier}>", term) for identifier, term in edits.deprecated.items())
    yield from generator.apply(generator.concepts.build_deprecation_rules(), deprecated)
