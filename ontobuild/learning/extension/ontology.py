"""An existing taxonomy as arrays over its concepts."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from ontobuild.learning.arrays import Mask, build_sparse, get_row
from ontobuild.learning.extension.names import NameIndex
from ontobuild.model.taxonomy import Status, Taxonomy


class Ontology:
    """Matrices have a row for the child and a column for the parent, by index in `terms`."""

    def __init__(self, taxonomy: Taxonomy) -> None:
        self.taxonomy, self.terms, self.size = taxonomy, taxonomy.terms, len(taxonomy.terms)
        self.labels = [term.label for term in self.terms]
        self.index = {label: number for number, label in enumerate(self.labels)}
        self.root = self.index[taxonomy.root]
        links = [(self.index[link.term], self.index[link.parent]) for link in taxonomy.direct_links]
        child, parent = np.array(links, dtype=np.intp).reshape(-1, 2).T
        self.parents = build_sparse(child, parent, np.ones(len(links)), self.size)
        self.child_count = np.bincount(parent, minlength=self.size)
        self.is_class = np.array([not term.named for term in self.terms])
        self.virtual_root = self.root if self.terms[self.root].status is Status.VIRTUAL else None
        """As a parent, it means that no concept fits."""

    @cached_property
    def ancestors(self) -> csr_array:
        """1 from each concept to all that it falls under."""
        closure = frontier = self.parents
        while frontier.nnz:
            frontier = (frontier @ self.parents).sign()
            closure = (closure + frontier).sign()
        return csr_array(closure)

    @cached_property
    def descendants(self) -> csr_array:
        """The transpose of `ancestors`."""
        return csr_array(self.ancestors.T)

    def select_branch(self, top: int) -> Mask:
        """Return which concepts are `top` or fall under it."""
        return np.isin(np.arange(self.size), [top, *get_row(self.descendants, top)])

    def list_names(self, concept: int) -> tuple[str, ...]:
        """Return a concept's preferred label and synonyms. A virtual root has none."""
        term = self.terms[concept]
        return () if term.status is Status.VIRTUAL else (term.preferred_label, *term.alt_labels)

    @cached_property
    def names(self) -> NameIndex:
        """The look-up of concepts by label or synonym."""
        return NameIndex(map(self.list_names, range(self.size)))
