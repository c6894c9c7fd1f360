"""Learn a taxonomy from text, or arrange a list of terms into one."""

from collections.abc import Iterable
from os import PathLike
from os.path import expanduser
from typing import Literal

from msgspec.structs import replace

from ontobuild.api.destination import Destination
from ontobuild.api.indexing import CorpusLike
from ontobuild.api.sources import SearchLike, list_source_names, open_learning_inputs
from ontobuild.extraction.inflection import singularize_label
from ontobuild.interchange.tables.term_lists import read_terms
from ontobuild.learning.candidates.bootstrapping import Domain
from ontobuild.learning.config import LearningConfig
from ontobuild.learning.context import LearningContext
from ontobuild.learning.discovery.domain import DOMAIN_METHOD, DOMAIN_ROOT, learn_domain
from ontobuild.learning.discovery.roots import learn_or_suggest_roots
from ontobuild.learning.facets import assign_facets
from ontobuild.learning.kozareva.bootstrapping import KozarevaOptions, learn_kozareva
from ontobuild.learning.organizing import organize_terms
from ontobuild.model.decisions import CurationConstraints
from ontobuild.model.errors import InputError, ProjectError
from ontobuild.model.inputs import MAX_TERMS
from ontobuild.model.progress import Progress, ignore_progress
from ontobuild.model.taxonomy import Taxonomy
from ontobuild.sources.attestation import (
    resolve_labels,
    resolve_term_list,
    validate_label,
    validate_labels,
)
from ontobuild.storage.project.persistence import ProjectPath


def build(
    root: str | None = None,
    seeds: str | Iterable[str] = (),
    corpus: CorpusLike | None = None,
    *,
    search: SearchLike | None = None,
    project: ProjectPath | Destination | None = None,
    method: Literal["default", "kozareva"] | KozarevaOptions = "default",
    embeddings: bool = True,
    max_terms: int = MAX_TERMS,
    synonyms: str | Iterable[str] = (),
    progress: Progress = ignore_progress,
) -> Taxonomy:
    """Learn the taxonomy under `root`, or with no root that of the corpus's own domain.

    Args:
        root: The top concept, in any case and number. If None, the corpus's terms are learned
            under several top concepts, below the root "entity".
        seeds: Examples of `root`, which select its sense.
        corpus: Files, directories, globs or URLs to read.
        search: Search services to query, instead of `corpus` or in addition.
        project: Where to store the result. Its decisions constrain the build.
        method: "default", or the method of Kozareva, Hovy and Riloff by name or by its options.
        embeddings: Whether the default method uses the sentence encoder.
        max_terms: The maximum number of terms that the default method keeps.
        synonyms: Other words for `root`, beside those that the default method finds.
        progress: Called with a stage name, the steps done and the total.

    Returns:
        The taxonomy, with the decisions of `project` applied.

    Raises:
        InputError: An argument is invalid, or there is no source.
        NothingLearnedError: The text has next to no evidence for `root`. The message names the
            roots that the corpus supports.
        ProjectError: `project` cannot be replaced or written.
        ServiceError: A search service, the model download or Neo4j failed.
    """
    seeds, synonyms = validate_labels(seeds, "seed"), validate_labels(synonyms, "synonym")
    options = KozarevaOptions() if method == "kozareva" else method
    if options != "default" and not isinstance(options, KozarevaOptions):
        raise InputError(f'There is no method {method!r}. Choose "default" or "kozareva".')
    if synonyms and options != "default":
        raise InputError("Only the default method takes `synonyms`.")
    config = LearningConfig(max_terms=max_terms)
    if root is None:
        if seeds or synonyms or options != "default":
            raise InputError(
                "`seeds`, `synonyms` and `method` need a root. Name one, or omit them."
            )
        if corpus is None or search is not None:
            raise InputError("A build with no root reads only `corpus`. Name files, or a root.")
        return _build_domain(corpus, project, embeddings, config, progress)
    validate_label(root, "root")
    method_name = "kozareva" if isinstance(options, KozarevaOptions) else "default"
    destination = _open_destination(project, root, method_name)
    embeddings = embeddings and options == "default"
    with open_learning_inputs(corpus, search, embeddings, progress) as (source, embed):
        resolved = resolve_labels(source, [root, *seeds, *synonyms])
        root, seeds = resolved[root].label, [resolved[seed].label for seed in seeds]
        constraints = _prepare_destination(destination, root, method_name)
        if isinstance(options, KozarevaOptions):
            taxonomy = learn_kozareva(source, root, seeds, options, constraints, progress)
        else:
            context = LearningContext(source, embed, constraints, config, progress)
            others = [resolved[synonym].label for synonym in synonyms]
            taxonomy = learn_or_suggest_roots(context, Domain(root, seeds, others))
        taxonomy = assign_facets(taxonomy, embed)
    return _store_result(taxonomy, list_source_names(corpus, search), destination, progress)


def organize(
    terms: Iterable[str] | str | PathLike[str],
    root: str,
    corpus: CorpusLike | None = None,
    *,
    search: SearchLike | None = None,
    project: ProjectPath | Destination | None = None,
    column: str | None = None,
    embeddings: bool = True,
    progress: Progress = ignore_progress,
) -> Taxonomy:
    """Arrange a list of terms under `root`, keeping their spelling.

    Args:
        terms: The terms, or the path of a text file, CSV file or workbook that lists them.
        root: The concept that all the terms fall under.
        corpus: Files, directories, globs or URLs to read.
        search: Search services to query, instead of `corpus` or in addition.
        project: Where to store the result. Its decisions constrain the result.
        column: The table column that holds the terms, by name or by number from 1.
        embeddings: Whether to use the sentence encoder, which is downloaded on first use.
        progress: Called with a stage name, the steps done and the total.

    Returns:
        The taxonomy. Terms with no evidence are in its `left_out`.

    Raises:
        InputError: A term or another argument is invalid, or there is no source.
        LimitError: There are more than 100,000 terms.
        NothingLearnedError: No evidence links any term to another or to `root`.
        ProjectError: `project` cannot be replaced or written.
        ServiceError: A search service, the model download or Neo4j failed.
    """
    if isinstance(terms, str | PathLike):
        terms = read_terms(expanduser(terms), column)  # noqa: PTH111 (Path raises on "~draft.txt")
    terms = validate_labels(terms)
    validate_label(root, "root")
    destination = _open_destination(project, root, "organize")
    with open_learning_inputs(corpus, search, embeddings, progress) as (source, embed):
        root, keys = resolve_term_list(source, terms, root)
        constraints = _prepare_destination(destination, root, "organize")
        taxonomy = organize_terms(LearningContext(source, embed, constraints), root, keys)
        taxonomy = assign_facets(taxonomy, embed)
    return _store_result(taxonomy, list_source_names(corpus, search), destination, progress)


def _build_domain(
    corpus: CorpusLike,
    project: ProjectPath | Destination | None,
    embeddings: bool,
    config: LearningConfig,
    progress: Progress,
) -> Taxonomy:
    destination = _open_destination(project, DOMAIN_ROOT, DOMAIN_METHOD)
    with open_learning_inputs(corpus, None, embeddings, progress) as (source, embed):
        constraints = _prepare_destination(destination, DOMAIN_ROOT, DOMAIN_METHOD)
        taxonomy = learn_domain(LearningContext(source, embed, constraints, config, progress))
        taxonomy = assign_facets(taxonomy, embed)
    return _store_result(taxonomy, list_source_names(corpus), destination, progress)


def _open_destination(
    project: ProjectPath | Destination | None, typed_root: str, method: str
) -> Destination | None:
    """Refuse an unusable destination before the text is read and the root's number is known."""
    destination = Destination(project) if isinstance(project, str | PathLike) else project
    try:
        _prepare_destination(destination, singularize_label(typed_root), method)
    except ProjectError:
        _prepare_destination(destination, typed_root, method)
    return destination


def _prepare_destination(
    destination: Destination | None, root: str, method: str
) -> CurationConstraints:
    return destination.prepare(root, method) if destination else CurationConstraints()


def _store_result(
    taxonomy: Taxonomy,
    source_names: tuple[str, ...],
    destination: Destination | None,
    progress: Progress,
) -> Taxonomy:
    taxonomy = replace(taxonomy, settings=replace(taxonomy.settings, sources=source_names))
    return destination.store(taxonomy, progress) if destination else taxonomy
