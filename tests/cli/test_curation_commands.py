"""The review queue, `diff`, and the curation commands."""

import json

from click.testing import CliRunner

from ontobuild.api import curation, inspection
from ontobuild.cli.main import cli
from ontobuild.storage.project.persistence import load, save
from ontobuild.taxonomy.diff import Changes, Move
from tests.support.projects import make_taxonomy
from tests.support.zoo import make_zoo


def test_the_queue_weighs_uncertainty_by_the_terms_affected():
    queue = [(item.term, item.parent, item.affected) for item in curation.review(make_zoo())]
    # 0.2 x 5, 0.3 x 3, 0.15 x 4 and 0.6 x 1; mammal > animal affects more, but is too sure.
    assert queue[:4] == [
        ("predator", "animal", 5),
        ("cat", "predator", 3),
        ("pet", "animal", 4),
        ("whale", "fish", 1),
    ]
    assert len(queue) == 7


def test_a_term_below_by_two_routes_is_affected_once():
    links = [("b", "a", 1), ("c", "a", 1), ("d", "b", 1), ("d", "c", 1), ("a", "animal", 0.5)]
    assert [item.affected for item in curation.review(make_taxonomy(*links))] == [4]


def test_curated_links_leave_the_queue(project, run):
    run("accept", "predator", "animal", "-p", project)
    run("reject", "cat", "predator", "-p", project)
    assert run("review", "--limit", 1, "-p", project).output.splitlines() == [
        "term  parent  confidence  affected",
        "pet   animal  0.850       4",
        "... and 4 more",
    ]
    assert "No link under 0.1" in run("review", "--below", 0.1, "-p", project).output
    assert len(json.loads(run("review", "--json", "-p", project).output)) == 5


def test_an_interactive_review_shows_evidence_and_stores_each_answer(project):
    arguments = ["review", "-i", "-p", str(project)]
    result = CliRunner().invoke(cli, arguments, input="a\nr\n\nt\nq\n", catch_exceptions=False)
    assert '"The predator is a animal, says entry 0."' in result.output
    assert [(decision.action, decision.term) for decision in curation.decisions(project)] == [
        ("accept link", "predator"),
        ("reject link", "cat"),
        ("reject term", "whale"),
    ]


def test_every_command_is_listed_and_undone(project, run):
    commands = {
        "accept cat pet": "accepted cat > pet",
        "reject whale fish": "rejected whale > fish",
        "reject eagle": "rejected the term eagle",
        "add Rex pet --named": "accepted Rex > pet",
        "rename sheep ewe": "renamed sheep to ewe",
        "merge predator pet": "merged predator into pet",
    }
    for command, expected in commands.items():
        assert run(*command.split(), "-p", project).output.lower().startswith(expected.lower())
    listed = run("decisions", "-p", project).output.splitlines()[1:]
    assert all(
        line.endswith(expected) for line, expected in zip(listed, commands.values(), strict=True)
    )
    assert json.loads(run("decisions", "--json", "-p", project).output)[3]["named"]
    assert run("undo", 2, "-p", project).output.startswith("Undone: rejected whale > fish.")
    for _ in range(5):
        run("undo", "-p", project)
    assert load(project) == make_zoo()
    assert "No decisions yet" in run("decisions", "-p", project).output


OLD = make_taxonomy(
    ("fish", "animal", 1), ("whale", "fish", 1), ("dodo", "animal", 1), ("sea-cow", "animal", 1)
)
NEW = make_taxonomy(
    ("fish", "animal", 0.5),
    ("whale", "mammal", 1),
    ("mammal", "animal", 1),
    ("Sea cow", "animal", 1),
)


def test_diff_tells_gains_losses_and_moves_apart():
    assert inspection.diff(OLD, NEW) == Changes(
        terms_gained=("mammal",),
        terms_lost=("dodo",),
        moved=(Move("whale", ("fish",), ("mammal",)),),
        links_gained=(("mammal", "animal"), ("whale", "mammal")),
        links_lost=(("dodo", "animal"), ("whale", "fish")),
    )


def test_diff_prints_everything_a_summary_or_json(tmp_path, run):
    old, new = tmp_path / "old.db", tmp_path / "new.db"
    save(OLD, old)
    save(NEW, new)
    assert "Terms moved: 1\n  whale: fish -> mammal\n" in run("diff", old, new).output
    assert (
        "Links lost: 2 (dodo > animal; whale > fish)" in run("diff", old, new, "--summary").output
    )
    assert json.loads(run("diff", old, new, "--json").output)["terms_lost"] == ["dodo"]
    assert run("diff", old, old).output == "No term or link changed.\n"
