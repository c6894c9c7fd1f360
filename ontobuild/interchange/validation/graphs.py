"""The two graphs that validation compares: a project's export, and the file that it imported."""

import io
from functools import cached_property

from pyoxigraph import Literal

from ontobuild.interchange.import_delta import iterate_source_lines
from ontobuild.interchange.iris import get_base_iri, get_identifier, make_iri
from ontobuild.interchange.obo.writer import write_obo
from ontobuild.interchange.rdf.source_scan import iterate_source_triples
from ontobuild.interchange.rdf.vocabulary import LANGUAGE, Vocabulary
from ontobuild.interchange.rdf.writer import convert_to_quads, generate_quads
from ontobuild.interchange.validation.consistency.axioms import Axiom
from ontobuild.interchange.validation.obo_triples import translate_obo
from ontobuild.interchange.validation.rendering import Renderer
from ontobuild.interchange.validation.triple_index import TripleIndex, compact_iri, convert_quads
from ontobuild.model.taxonomy import Status, Taxonomy, Term


class ProjectGraphs:
    """The graphs in `vocabulary`: "skos", "owl" or "obo". Each is built when first used."""

    def __init__(self, taxonomy: Taxonomy, vocabulary: str) -> None:
        self.taxonomy = taxonomy
        self._vocabulary = vocabulary
        self._base_iri = get_base_iri(taxonomy)

    @cached_property
    def export(self) -> TripleIndex:
        """What an export would contain."""
        if self._vocabulary == "obo":
            document = io.StringIO()
            write_obo(self.taxonomy, document)
            return TripleIndex(translate_obo(document.getvalue()))
        vocabulary = Vocabulary[self._vocabulary.upper()]
        return TripleIndex(convert_quads(generate_quads(self.taxonomy, vocabulary)))

    @cached_property
    def source(self) -> TripleIndex:
        """What the imported file contained. Of a table, the labels that no decision has changed."""
        source = self.taxonomy.imported
        if source is None or source.vocabulary == "table":
            return TripleIndex(
                (self._get_node(term), "rdfs:label", Literal(term.label, language=LANGUAGE))
                for term in self.taxonomy.terms
                if term.status is Status.IMPORTED and not term.curated
            )
        if source.vocabulary == "obo":
            return TripleIndex(translate_obo("\n".join(iterate_source_lines(source))))
        return TripleIndex(convert_quads(convert_to_quads(iterate_source_triples(source))))

    @cached_property
    def renderer(self) -> Renderer:
        """Renders the export's nodes, with the labels that commands accept."""
        labels = {self._get_node(term): term.label for term in self.taxonomy.terms}
        return Renderer(self.export, labels)

    def list_implied_links(self) -> list[Axiom]:
        """Return the links that OWL would state if a chain that implies them were broken."""
        if self._vocabulary == "skos":
            return []
        terms = {term.label: term for term in self.taxonomy.terms}
        return [
            Axiom(
                self._get_node(terms[link.term]),
                "rdf:type" if terms[link.term].named else "rdfs:subClassOf",
                self._get_node(terms[link.parent]),
            )
            for link in self.taxonomy.links
            if not link.direct and terms[link.parent].status is not Status.VIRTUAL
        ]

    def _get_node(self, term: Term) -> str:
        return compact_iri(make_iri(self._base_iri, get_identifier(term)))
