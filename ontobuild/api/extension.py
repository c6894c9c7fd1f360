"""Extend an existing taxonomy from text, and suggest where a term belongs."""

from collections.abc import Iterable
from contextlib import nullcontext
from os import PathLike
from os.path import expanduser

from threadpoolctl import threadpool_limits

from ontobuild.api.indexing import CorpusLike
from ontobuild.api.sources import list_source_names, open_learning_inputs
from ontobuild.interchange.tables.term_lists import read_terms
from ontobuild.learning.context import LearningContext
from ontobuild.learning.extension.proposing import propose_extension
from ontobuild.learning.extension.suggesting import rank_suggestions
from ontobuild.model.errors import InputError
from ontobuild.model.extension import Extension, Suggestions
from ontobuild.model.progress import Progress, ignore_progress
from ontobuild.sources.attestation import resolve_labels, validate_labels
from ontobuild.sources.combined import CombinedSource
from ontobuild.sources.embeddings import load_embedder
from ontobuild.storage.project.extending import store_proposals
from ontobuild.storage.project.persistence import (
    ProjectPath,
    TaxonomyLike,
    check_destination,
    load,
    to_taxonomy,
)
from ontobuild.taxonomy.constraints import derive_constraints
from ontobuild.taxonomy.lookup import require_term
from ontobuild.taxonomy.proposals import remove_unreviewed


def extend_taxonomy(
    project: ProjectPath,
    corpus: CorpusLike,
    *,
    under: str | None = None,
    embeddings: bool = True,
    progress: Progress = ignore_progress,
) -> Extension:
    """Propose concepts, links, synonyms and definitions, and attach evidence to existing links.

    Nothing that the project has is changed or removed. `revert_build` undoes the run.

    Args:
        project: An imported or built project. Its hierarchy and decisions train the ranker.
        corpus: Files, directories, globs or URLs to read.
        under: A term, to extend only its branch.
        embeddings: Whether to use the sentence encoder, which is downloaded on first use.
        progress: Called with a stage name, the steps done and the total.

    Returns:
        The stored `taxonomy`, and this run's `proposals` with the held-out accuracy.

    Raises:
        InputError: `corpus` cannot be read.
        NothingLearnedError: The corpus shares nothing with the taxonomy or the branch.
        ProjectError: `project` cannot be read or written.
        ServiceError: The model download failed.
        UnknownTermError: The taxonomy lacks `under`, or has it only as an unreviewed proposal.
    """
    current = load(project, evidence=False)
    constraints = check_destination(project, current.root)
    reviewed = remove_unreviewed(current)
    top = reviewed.root if under is None else require_term(reviewed, under)
    with open_learning_inputs(corpus, None, embeddings, progress) as (source, embed):
        context = LearningContext(source, embed, constraints, progress=progress)
        proposals = propose_extension(context, reviewed, top)
    return Extension(store_proposals(project, proposals, list_source_names(corpus)), proposals)


def suggest_parents(
    taxonomy: TaxonomyLike,
    terms: str | Iterable[str] | PathLike[str],
    corpus: CorpusLike | None = None,
    *,
    column: str | None = None,
    limit: int = 5,
    embeddings: bool = True,
    progress: Progress = ignore_progress,
) -> Suggestions:
    """Rank the parents of terms that are in the taxonomy or outside it. Nothing is stored.

    Args:
        taxonomy: A taxonomy or a project file. Its hierarchy and decisions train the ranker.
        terms: One term, several, or the `Path` of a text file, CSV file or workbook of them.
        corpus: Files, directories, globs or URLs to read for evidence.
        column: The table column that holds the terms, by name or by number from 1.
        limit: The number of parents for each term.
        embeddings: Whether to use the sentence encoder, which is downloaded on first use.
        progress: Called with a stage name, the steps done and the total.

    Returns:
        The `parents` of each term, best first, and the ranker's held-out `accuracy`.

    Raises:
        InputError: A term is invalid or ambiguous, or a file cannot be read.
        ProjectError: The project cannot be read.
        ServiceError: The model download failed.
    """
    if isinstance(terms, PathLike):
        terms = read_terms(expanduser(terms), column)  # noqa: PTH111 (Path raises on "~draft.txt")
    labels = validate_labels(terms)
    if limit < 1:
        raise InputError(f"`limit` must be at least 1, not {limit}.")
    current = to_taxonomy(taxonomy, evidence=False)
    inputs = (
        nullcontext((CombinedSource([]), load_embedder() if embeddings else None))
        if corpus is None
        else open_learning_inputs(corpus, None, embeddings, progress)
    )
    with inputs as (source, embed), threadpool_limits(1, "blas"):
        context = LearningContext(source, embed, derive_constraints(current), progress=progress)
        singulars = {typed: each.label for typed, each in resolve_labels(source, labels).items()}
        return rank_suggestions(context, remove_unreviewed(current), singulars, limit)
