"""The alternating bootstrapping of Kozareva, Hovy and Riloff (2009).

docs/papers.md gives the method, and the choices made where the paper leaves it open.
"""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import asdict, replace

from ontobuild.learning.anchored_search import (
    HypernymSearch,
    HyponymSearch,
    build_anchored_query,
    build_linkage_edges,
    get_leading_pair,
)
from ontobuild.learning.budgets import RequestBudget
from ontobuild.learning.kozareva.hierarchy import BootstrapResult, build_hierarchy
from ontobuild.learning.kozareva.positioning import (
    PositionCounts,
    count_positions,
)
from ontobuild.model.decisions import CurationConstraints
from ontobuild.model.errors import InputError, NothingLearnedError
from ontobuild.model.harvest import Harvest, Iteration
from ontobuild.model.labels import normalize_label
from ontobuild.model.mentions import Mention
from ontobuild.model.progress import Progress, ignore_progress
from ontobuild.model.taxonomy import Settings, Taxonomy
from ontobuild.sources.protocol import Source

logger = logging.getLogger(__name__)

_STEP_FRACTION = 1 / 3  # of the remaining budget, for any one step


class KozarevaOptions(Struct, frozen=True):
    """Parameters of the published method; the defaults are the paper's."""

    iterations: int = 10
    ratio: float = 4
    """The minimum ratio of hits with a category below the root to hits with it above."""
    min_hits: int = 50
    """The minimum number of hits with a category below the root."""

    def __post_init__(self) -> None:
        for name, value in asdict(self).items():
            if not value >= 1:
                raise InputError(f"`{name}` must be at least 1, not {value}.")


def learn_kozareva(
    source: Source,
    root: str,
    seeds: Sequence[str] = (),
    options: KozarevaOptions = KozarevaOptions(),  # noqa: B008 (frozen)
    constraints: CurationConstraints = CurationConstraints(),  # noqa: B008 (frozen)
    progress: Progress = ignore_progress,
) -> Taxonomy:
    """Learn the terms and categories under `root`.

    Args:
        source: The corpus or search service.
        root: A singular label.
        seeds: Singular labels. Defaults to the most frequent first term of
            "roots such as * and *".
        options: The iteration count and the thresholds of the Concept Positioning Test.
        constraints: Accepted and rejected terms and links.
        progress: Called once per iteration.

    Raises:
        NothingLearnedError: No harvested term has a positive out-degree.
    """
    seeds = [seed for seed in seeds if normalize_label(seed) != normalize_label(root)]
    seeds = seeds or _select_default_seed(source, normalize_label(root), constraints)
    bootstrapper = _Bootstrapper(source, normalize_label(root), options, constraints)
    bootstrapper.run_iterations([normalize_label(seed) for seed in seeds], progress)
    taxonomy = build_hierarchy(
        bootstrapper.collect_result(), root, seeds, options.ratio, constraints
    )
    if not any(term.iteration for term in taxonomy.terms):
        anchor = normalize_label(seeds[0]) if seeds else "*"
        raise NothingLearnedError(
            f'Lists of the form "{normalize_label(root)} such as {anchor} and *" gave no term '
            "that generates another. The published method needs Web-scale text: try the default "
            "method, another seed, or a search service with a higher `max_queries`."
        )
    if (iteration_count := len(taxonomy.harvest.iterations)) < options.iterations:
        logger.info(
            "Stopped after iteration %d: no further hypernym passed the Concept Positioning Test. "
            "`ontobuild explain HYPERNYM` gives its hits, and `min_hits` sets the threshold.",
            iteration_count,
        )
    distinct_seeds = tuple(dict.fromkeys(seeds))
    return replace(taxonomy, settings=Settings("kozareva", distinct_seeds, options=asdict(options)))


def _get_excluded_terms(constraints: CurationConstraints, category: str) -> set[str]:
    """Return the keys that must not be harvested under `category`."""
    rejected_children = {term for term, parent in constraints.rejected_links if parent == category}
    return rejected_children | constraints.rejected_terms | {category}


def _select_default_seed(source: Source, root: str, constraints: CurationConstraints) -> list[str]:
    query, excluded = build_anchored_query(root), _get_excluded_terms(constraints, root)
    hits = filter(
        query.matches,
        source.mentions([query], request_budget=RequestBudget(source, _STEP_FRACTION).remaining),
    )
    first_term_counts = Counter(
        hit.terms[0].label for hit in hits if get_leading_pair(hit)[0] not in excluded
    )
    return sorted(first_term_counts, key=lambda label: (-first_term_counts[label], label))[:1]


class _Bootstrapper:
    """The state of one run. All terms are keys."""

    def __init__(
        self, source: Source, root: str, options: KozarevaOptions, constraints: CurationConstraints
    ) -> None:
        self.source, self.root, self.options, self.steering = source, root, options, constraints
        self.searches: list[HyponymSearch] = []
        self.hypernyms = HypernymSearch()
        self.first_found: dict[str, int] = {}
        self.positions: dict[str, PositionCounts] = {}

    def run_iterations(self, seeds: list[str], progress: Progress) -> None:
        """Harvest the root's hyponyms, then those of the top-ranked hypernym per iteration."""
        total = self.options.iterations
        progress("Iterations", 0, total)
        self._expand_category(self.root, seeds)
        for number in range(2, total + 1):
            progress("Iterations", number - 1, total)
            edges = sorted(
                build_linkage_edges(self._list_hyponym_hits()), key=lambda edge: -edge.weight
            )
            pairs = [(edge.anchor, edge.term) for edge in edges]
            self.hypernyms.run_queries(
                self.source, pairs, RequestBudget(self.source, _STEP_FRACTION)
            )
            self.first_found = (
                dict.fromkeys(self.hypernyms.rank_hypernyms(), number) | self.first_found
            )
            expanded = {search.category for search in self.searches}
            best = next(
                (key for key in self._iter_subordinate_hypernyms() if key not in expanded), None
            )
            if best is None:
                break
            self._expand_category(best, self.hypernyms.list_members(best))
        progress("Iterations", total, total)

    def collect_result(self) -> BootstrapResult:
        """Test and order the remaining hypernyms, then resume unfinished hyponym searches."""
        categories = {key: self.positions[key] for key in self._iter_subordinate_hypernyms()}
        ordering = self._fetch_ordering_mentions(categories)
        for search in self.searches:
            search.run_queries(self.source, RequestBudget(self.source, 1))
        iterations = {key: min(self.first_found[key], len(self.searches)) for key in categories}
        for number, search in enumerate(self.searches, 1):
            for key in search.list_trusted_terms():
                iterations[key] = min(number, iterations.get(key, number))
        hits = self._list_hyponym_hits()
        harvest = Harvest(
            tuple(build_linkage_edges(hits)),
            tuple(self.hypernyms.list_edges()),
            tuple(
                Iteration(number, (search.category,))
                for number, search in enumerate(self.searches, 1)
            ),
        )
        mentions = list(dict.fromkeys([*hits, *self.hypernyms.hits, *ordering]))
        return BootstrapResult(
            iterations, categories, self._build_exclusion_reasons(harvest), mentions, harvest
        )

    def _expand_category(self, category: str, anchors: list[str]) -> None:
        accepted = sorted(
            term for term, parent in self.steering.accepted_links if parent == category
        )
        excluded = _get_excluded_terms(self.steering, category) | {self.root}
        search = HyponymSearch(category, [*anchors, *accepted], excluded)
        search.run_queries(self.source, RequestBudget(self.source, _STEP_FRACTION))
        self.searches.append(search)

    def _list_hyponym_hits(self) -> list[Mention]:
        return list(dict.fromkeys(hit for search in self.searches for hit in search.hits))

    def _iter_subordinate_hypernyms(self) -> Iterator[str]:
        """Yield the hypernyms that pass the positioning test, by rank. Counts are cached."""
        budget, excluded = (
            RequestBudget(self.source, _STEP_FRACTION),
            _get_excluded_terms(self.steering, self.root),
        )
        for key in self.hypernyms.rank_hypernyms():
            if key in excluded:
                continue
            untested = key not in self.positions and budget.remaining != 0
            if untested and (measured := count_positions(self.source, key, self.root)):
                self.positions[key] = measured
            counts = self.positions.get(key)
            if counts and counts.passes_test(self.options.ratio, self.options.min_hits):
                yield key

    def _fetch_ordering_mentions(self, categories: dict[str, PositionCounts]) -> list[Mention]:
        """Return the lists whose first term is one of `categories`."""
        queries = [build_anchored_query(self.root, key) for key in categories]
        queries += [build_anchored_query(key) for key in categories]
        found = self.source.mentions(
            queries, request_budget=RequestBudget(self.source, _STEP_FRACTION).remaining
        )
        return [
            hit
            for hit in filter(build_anchored_query("").matches, found)
            if get_leading_pair(hit)[0] in categories
        ]

    def _build_exclusion_reasons(self, harvest: Harvest) -> dict[str, str]:
        """Return each candidate's exclusion reason."""
        reasons = {
            edge.term: "its out-degree is 0: no list opens with it, so it generated no term"
            for edge in harvest.generated
        }
        for search in self.searches:
            for key in search.pending_anchors:
                reasons[key] = "the queries ran out before it was tried as an anchor"
        for key in self.first_found:
            reasons.setdefault(key, "the queries ran out before its Concept Positioning Test")
        for key, measured in self.positions.items():
            reasons[key] = (
                f"it fails the Concept Positioning Test, with hits of {measured.below} below "
                f"{self.root} and {measured.above} above; those below must be at least "
                f"{self.options.min_hits}, and {self.options.ratio:g} times those above"
            )
        for key in sorted(_get_excluded_terms(self.steering, self.root)):
            reasons[key] = "a person rejected it"
        return reasons
