"""Builds with no root, root discovery and root suggestions. The manual is model-written."""

import json
from pathlib import Path

import networkx as nx
import pytest

import ontobuild
from tests.support.projects import get_labels, get_parents

CORPUS = Path(__file__).parents[2] / "examples" / "corpus"
FOOTER = "\n\n## Feedback\n\nSend your comments to the nearest regional office.\n"
PAGES = {
    "valves": """# Valves

A valve is a device that regulates the flow in a pipe. Inspect each valve every month.
Valves such as gate valves, ball valves and check valves are sold separately.
A check valve is a valve that stops reverse flow. Fit a check valve after the pump.
Close the gate valve before you open the ball valve.""",
    "pumps": """# Pumps

A pump is a device that moves water through a pipe. Prime the pump before you open a valve.
Pumps such as booster pumps, sump pumps and piston pumps need a filter.
A booster pump is a pump that raises the pressure. Never run a sump pump or a piston pump dry.
Things such as leaves, twigs and stones block the pump. Each pump has a manifold.""",
    "manifold": """# Manifold

The **manifold** divides the flow between the zones. Flush the manifold before you start the pump.
Factors such as cost, age and size matter. The manifold needs one valve.""",
}


@pytest.fixture
def manual(save):
    paths = [save(f"manual/{name}.md", text + FOOTER) for name, text in PAGES.items()]
    return paths[0].parent


@pytest.mark.parametrize("embeddings", [True, False])
def test_a_build_with_no_root_learns_the_terms_of_the_manual(manual, embeddings):
    taxonomy = ontobuild.build(corpus=manual, embeddings=embeddings)
    assert taxonomy.root == "entity"
    assert "valve" in get_parents(taxonomy, "check valve")
    assert "pump" in get_parents(taxonomy, "booster pump")
    assert get_parents(taxonomy, "manifold") == {"entity"}
    assert not {"feedback", "regional office", "thing", "factor"} & {*get_labels(taxonomy)}
    valve = next(term for term in taxonomy.terms if term.label == "check valve")
    assert valve.definition == "A check valve is a valve that stops reverse flow."
    assert all(link.evidence or (link.inferred and link.passage) for link in taxonomy.links)


def test_a_subcommand_is_not_a_kind_of_its_last_word(manual, save):
    for verb in ("restart", "drain", "prime"):
        name = f"hydro-{verb}-pump"
        text = f"# {name}\n\nRun `{name}` after a fault. Then `{name}` exits. Use {name} daily."
        save(f"manual/{verb}.md", text)
    taxonomy = ontobuild.build(corpus=manual)
    assert get_parents(taxonomy, "hydro-drain-pump") == {"entity"}


def test_several_top_concepts_hold_unrelated_terms():
    taxonomy = ontobuild.build(corpus=CORPUS)
    graph = nx.DiGraph((link.term, link.parent) for link in taxonomy.links)
    assert "mammal" in nx.descendants(graph, "whale")
    assert "tree" in nx.descendants(graph, "oak")
    assert "animal" not in nx.descendants(graph, "oak")


def test_max_terms_keeps_the_best_terms_and_explains_the_others(manual):
    taxonomy = ontobuild.build(corpus=manual, max_terms=3, embeddings=False)
    assert {*get_labels(taxonomy)} == {"entity", "pump", "valve"}
    assert "`max_terms`" in {e.label: e.reason for e in taxonomy.left_out}["check valve"]


def test_a_rebuild_keeps_decisions_and_the_renamed_root(manual, run, tmp_path):
    project = tmp_path / "domain.db"
    arguments = ("build", "--corpus", manual, "--no-embeddings", "-p", project)
    run(*arguments)
    run("reject", "booster pump", "-p", project)
    run("rename", "entity", "irrigation concept", "-p", project)
    run(*arguments)
    taxonomy = ontobuild.load(project)
    assert taxonomy.root == "irrigation concept"
    assert "booster pump" not in get_labels(taxonomy)
    assert "check valve" in get_labels(taxonomy)


@pytest.mark.parametrize(
    "options",
    [("--seed", "valve"), ("--synonym", "item"), ("--method", "kozareva")],
    ids=lambda options: options[0],
)
def test_options_that_describe_a_root_need_one(manual, run, tmp_path, options):
    result = run("build", "--corpus", manual, *options, "-p", tmp_path / "out.db", status=2)
    assert "need a root" in result.output


def test_a_build_with_no_root_needs_a_corpus():
    with pytest.raises(ontobuild.InputError, match="`corpus`"):
        ontobuild.build()


@pytest.mark.parametrize("text", ["It rained all day, and then it stopped.", "# Notes\n\nGo on."])
def test_a_text_without_categories_has_no_roots_and_no_domain(run, save, tmp_path, text):
    corpus, project = save("notes.md", text), tmp_path / "out.db"
    assert "fewer than three kinds" in run("discover", "--corpus", corpus).output
    assert (
        "no kinds of anything" in run("build", "--corpus", corpus, "-p", project, status=2).output
    )
    assert not project.exists()


@pytest.mark.parametrize("embeddings", [True, False])
def test_vacuous_nouns_are_not_roots(manual, embeddings):
    roots = {r.label: r for r in ontobuild.discover_roots(manual, embeddings=embeddings)}
    assert roots.keys() == {"valve", "pump"}
    assert roots["valve"].term_count == 3
    assert {*roots["valve"].examples} == {"gate valve", "ball valve", "check valve"}


def test_discover_lists_the_largest_roots_first(run):
    roots = json.loads(run("discover", "--corpus", CORPUS, "--limit", 2, "--json").stdout)
    assert [root["label"] for root in roots] == ["animal", "mammal"]
    assert run("discover", "--corpus", CORPUS).stdout.splitlines()[1].startswith("animal ")
    with pytest.raises(ontobuild.InputError, match="`limit`"):
        ontobuild.discover_roots(CORPUS, limit=0)


def test_a_corpus_past_the_mention_budget_is_sampled(monkeypatch):
    monkeypatch.setattr("ontobuild.learning.config.LearningConfig.mention_budget", 300)
    assert "animal" in [root.label for root in ontobuild.discover_roots(CORPUS, limit=3)]
    assert "mammal" in get_labels(ontobuild.build(corpus=CORPUS))


def test_a_misspelt_root_gets_a_suggestion_and_nothing_is_written(run, tmp_path):
    project = tmp_path / "out.db"
    result = run("build", "mamal", "--corpus", CORPUS, "-p", project, status=2)
    assert 'Did you mean "mammal"?' in result.output
    assert "animal (" in result.output
    assert not project.exists()


def test_a_root_with_one_member_fails_only_beside_far_larger_roots(save):
    notes = save("notes.txt", "A ladle is a utensil. The keeper left the ladle by the gate.")
    assert "ladle" in get_labels(ontobuild.build("utensil", "ladle", notes))
    with pytest.raises(ontobuild.NothingLearnedError, match=r"next to no kinds.*animal \("):
        ontobuild.build("utensil", "ladle", [CORPUS, notes])


def test_a_handful_of_members_is_a_success_beside_larger_roots():
    assert "frog" in get_labels(ontobuild.build("amphibian", corpus=CORPUS))


def test_the_summary_has_top_categories_synonyms_and_the_unplaced_count(run, tmp_path):
    project = tmp_path / "zoo.db"
    arguments = ("build", "animal", "--seed", "lion", "--corpus", CORPUS)
    output = run(*arguments, "--synonym", "creature", "-p", project).stdout
    graph = nx.DiGraph((link.parent, link.term) for link in ontobuild.load(project).direct_links)
    label, size = max(
        ((top, len(nx.descendants(graph, top))) for top in graph["animal"]), key=lambda row: row[1]
    )
    assert output.splitlines()[1].removeprefix(label).split()[0] == str(size)
    assert "Synonyms of the root: creature" in output
    assert f"root): {sum(not graph[top] for top in graph['animal'])}." in output
    assert "iteration" not in output
