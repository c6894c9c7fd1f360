"""`tree`."""

import json
import subprocess
import sys
from itertools import pairwise, product

import pytest
from hypothesis import given

from ontobuild.api.inspection import tree
from ontobuild.model.errors import UnknownTermError
from tests.support.projects import draw_hierarchies, make_taxonomy
from tests.support.zoo import make_zoo

ZOO = """\
animal
├── <by lineage>
│   ├── mammal  0.98
│   │   ├── cat  0.95
│   │   │   └── big cat  0.90
│   │   │       └── lion  0.60
│   │   ├── sheep  0.90
│   │   │   └── Dolly  0.65
│   │   └── whale  0.90
│   ├── bird  0.97
│   │   └── eagle  0.95
│   └── fish  0.96
│       └── whale  0.40
├── predator  0.80  [feeding]
│   ├── cat  0.70  (+1, shown under mammal)
│   └── eagle  0.75
└── pet  0.85  [role]
    └── cat  0.90  (+1, shown under mammal)
"""


def test_the_tree_is_the_same_from_a_file_and_from_memory(project, run):
    assert run("tree", "-p", project).output == ZOO == f"{tree(make_zoo())}\n"


def test_a_subtree_is_cut_at_a_depth_and_marks_a_persons_links(project, run):
    run("accept", "cat", "pet", "-p", project)
    assert run("tree", "Pets", "--depth", 1, "-p", project).output == (
        "pet\n└── cat  accepted  (+1)\n"
    )


def test_json_is_nested(project, run):
    assert json.loads(run("tree", "sheep", "--json", "-p", project).output) == {
        "term": "sheep",
        "confidence": 0.95,
        "children": 1,
        "branches": [{"term": "Dolly", "confidence": 0.65}],
    }


def iter_links(branch):
    grouped = (member for family in branch.families for member in family.branches)
    for child in (*grouped, *branch.branches):
        yield child.term, branch.term
        yield from iter_links(child)


@given(draw_hierarchies())
def test_each_direct_link_appears_exactly_once(taxonomy):
    assert sorted(iter_links(tree(taxonomy))) == [(x.term, x.parent) for x in taxonomy.direct_links]


def test_a_lattice_with_a_trillion_paths_stays_small():
    levels = [["animal"], *([f"a{n}", f"b{n}"] for n in range(40))]
    links = [(*pair, 0.9) for upper, lower in pairwise(levels) for pair in product(lower, upper)]
    assert len(str(tree(make_taxonomy(*links))).splitlines()) == len(links) + 1


def test_a_very_deep_chain_is_cut_and_says_so():
    chain = make_taxonomy(*((f"t{n + 1}", f"t{n}", 0.9) for n in range(1500)), root="t0")
    assert str(tree(chain)).endswith("t100  0.90  (+1)")


def test_a_depth_hides_nothing_that_a_short_route_reaches():
    long_route = [("b", "animal", 1), ("c", "b", 1), ("x", "c", 0.9)]
    taxonomy = make_taxonomy(
        *long_route, ("a", "animal", 1), ("x", "a", 0.1), ("y", "x", 1), ("z", "y", 1)
    )
    assert ("z", "y") in iter_links(tree(taxonomy, depth=4))


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("mamal", 'mean "mammal"'),
        ("big", '"big cat"'),
        ("zzz", "lists the"),
        ("species", "broader"),
    ],
)
def test_an_unknown_term_gets_near_matches(typed, advice):
    with pytest.raises(UnknownTermError, match=advice):
        tree(make_zoo(), typed)


@pytest.mark.parametrize("command", [["tree"], ["explain", "Lion"]])
def test_quick_commands_import_nothing_heavy(project, command):
    timed = [sys.executable, "-X", "importtime", "-m", "ontobuild", *command, "-p", project]
    report = subprocess.run(timed, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in report.splitlines()}
    assert "sqlite3" in imported
    assert imported.isdisjoint(
        {"networkx", "numpy", "rich", "flask", "ontobuild.extraction.lexicon"}
    )
