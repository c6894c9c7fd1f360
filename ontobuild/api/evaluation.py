"""Score a taxonomy against gold data."""

from os import PathLike
from pathlib import Path

from ontobuild.api.indexing import CorpusLike, to_corpus
from ontobuild.evaluation.report import Scores, score_gold_file
from ontobuild.ingest.chunks import read_corpus
from ontobuild.storage.project.persistence import TaxonomyLike, to_taxonomy


def score_taxonomy(
    taxonomy: TaxonomyLike,
    gold: str | PathLike[str],
    *,
    column: str | None = None,
    gold_root: str | None = None,
    corpus: CorpusLike | None = None,
    glossary: bool = False,
) -> Scores:
    """Score a taxonomy against gold data.

    Args:
        taxonomy: A taxonomy, or the path of a project.
        gold: A term list, a table of links or of labelled pairs, any ontology that
            `import_ontology` reads, or a directory that holds a WordNet database.
        column: The column of a table to read as a term list.
        gold_root: The gold concept that corresponds to the taxonomy's root, as an IRI, a CURIE or
            a label; for WordNet, senses such as "food#1,food#2". Only its descendants are used.
        corpus: The text that the taxonomy was learned from. The recall in `Scores.concepts` is
            then measured on the gold concepts that occur in it at least three times.
        glossary: Read `gold` as one entry a line, with tabs between the entry's spellings.

    Returns:
        The scores. A field is None if the gold data does not support it.

    Raises:
        InputError: `gold` or `corpus` is unreadable, `gold` is empty or in an unsupported syntax,
            or `gold_root` does not identify one concept that has descendants.
        ProjectError: The project is missing or damaged.
    """
    texts = (document.text for document in read_corpus(to_corpus(corpus))) if corpus else None
    return score_gold_file(
        to_taxonomy(taxonomy, evidence=False),
        Path(gold),
        column=column,
        gold_root=gold_root,
        texts=texts,
        glossary=glossary,
    )
