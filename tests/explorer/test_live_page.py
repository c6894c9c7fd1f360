"""Review and queries on the served page, in a real browser."""

import pytest
from playwright.sync_api import expect

from ontobuild.api.serving import serve
from ontobuild.storage.project import editing
from ontobuild.storage.project.persistence import load, save
from tests.support.projects import get_labels, get_link, get_parents, make_zoo_without
from tests.support.zoo import make_zoo


@pytest.fixture
def url(project, page):
    with serve(project) as server_url:
        page.goto(f"{server_url}#whale")
        expect(page.locator("#term h2")).to_have_text("whale")
        yield server_url


def submit_dialog(page, action, text):
    page.get_by_role("button", name=action, exact=True).click()
    page.locator("#dialog-input").fill(text)
    page.keyboard.press("Enter")


def expect_toast(page, message):
    expect(page.locator("#toast")).to_contain_text(message)


def test_links_are_accepted_rejected_and_restored(url, page, project):
    page.get_by_role("region", name="whale > mammal").get_by_text("Accept").click()
    expect_toast(page, "Accepted whale > mammal")
    expect(page.locator("#term")).to_contain_text("accepted by a person")
    page.get_by_role("region", name="whale > fish").get_by_text("Reject").click()
    expect_toast(page, "Rejected whale > fish")
    assert get_parents(load(project), "whale") == {"mammal"}
    page.locator("#toast").get_by_text("Undo").click()
    expect_toast(page, "Undone: rejected")
    page.get_by_role("tab", name="Decisions 1").click()
    page.locator("#decisions").get_by_text("Undo").click()
    expect_toast(page, "Undone: accepted")
    assert load(project) == make_zoo()


def test_terms_are_renamed_added_merged_and_rejected(url, page, project):
    submit_dialog(page, "Rename", "cetacean")
    expect_toast(page, "Renamed")
    expect(page.locator("#term h2")).to_have_text("cetacean")
    submit_dialog(page, "Add child", "orca")
    expect_toast(page, "orca > cetacean")
    submit_dialog(page, "Add parent", "orca")
    expect(page.locator("#dialog-error")).to_contain_text("cycle: cetacean > orca > cetacean")
    page.keyboard.press("Escape")
    submit_dialog(page, "Merge", "fish")
    expect_toast(page, "Merged")
    expect(page.locator("#term")).to_contain_text("Also called cetacean")
    page.get_by_role("button", name="Reject term").click()
    expect_toast(page, "Terms lost: 2 (fish; orca)")
    expect(page.locator("#term")).to_contain_text("a person rejected it")
    assert get_labels(load(project)) == get_labels(make_zoo()) - {"whale", "fish"}


def test_the_queue_is_worked_through_by_keyboard(url, page, project):
    page.get_by_role("tab", name="Review 7").click()
    for key, message, next_link in (
        ("a", "Accepted predator > animal", "cat > predator"),
        ("r", "Rejected cat > predator", "pet > animal"),
        ("u", "Undone", "pet > animal"),
    ):
        page.keyboard.press(key)
        expect_toast(page, message)
        expect(page.locator(".selected")).to_have_attribute("aria-label", next_link)
    assert len(editing.list_decisions(project)) == 1
    assert get_link(load(project), "predator", "animal").curated


def test_decisions_made_faster_than_they_are_stored_are_all_kept(url, page, project):
    page.get_by_role("tab", name="Review 7").click()
    page.keyboard.type("aaarau")
    expect_toast(page, "Undone: accepted lion > big cat")
    assert [(decision.term, decision.other) for decision in editing.list_decisions(project)] == [
        (item.term, item.parent) for item in editing.read_review_queue(make_zoo())[:4]
    ]


def test_search_says_why_a_term_is_missing(url, page):
    page.get_by_role("combobox", name="Search terms").fill("Species")
    page.get_by_role("option", name="why is it missing?").click()
    expect(page.locator("#term")).to_contain_text("Left out: it is broader than animal")


def test_the_page_follows_a_rebuild(url, page, project):
    save(make_zoo_without("Dolly"), project)
    expect(page.locator("#counts")).to_contain_text("12 terms")


def test_the_query_box_shows_rows_and_errors(url, page):
    page.get_by_role("tab", name="SPARQL").click()
    page.keyboard.press("Control+Enter")
    first = page.locator("#results tbody tr").first.locator("td")
    expect(first).to_have_text(["cat", "3"])
    page.locator("#query").fill("SELECT <b>")
    page.get_by_role("button", name="Run").click()
    expect(page.locator("#results .error")).to_contain_text("not valid SPARQL")


def test_a_page_from_another_origin_gets_nothing(url, page, project, tmp_path):
    (other := tmp_path / "other.html").write_text("<p>Another site</p>")
    page.goto(other.as_uri())
    script = """async (url) => {
      const body = '{"command": "reject", "term": "whale"}';
      const headers = { "Content-Type": "application/json" };
      const tries = await Promise.allSettled([
        fetch(`${url}api/outline`),
        fetch(`${url}api/decide`, { method: "POST", body, headers }),
        fetch(`${url}api/decide`, { method: "POST", body, mode: "no-cors" }),
      ]);
      return tries.map((outcome) => outcome.status);
    }"""
    assert page.evaluate(script, url) == ["rejected"] * 3
    assert load(project) == make_zoo()


def test_a_term_is_defined_given_a_synonym_and_retyped(url, page, project):
    submit_dialog(page, "Define", "A large marine mammal.")
    expect(page.locator(".definition")).to_have_text("A large marine mammal.")
    submit_dialog(page, "Add synonym", "cetacean")
    expect(page.locator("#term")).to_contain_text("Also called cetacean")
    submit_dialog(page, "Remove synonym", "cetacean")
    expect(page.locator("#term")).not_to_contain_text("Also called")
    page.get_by_role("button", name="Make individual").click()
    expect(page.locator("#term")).to_contain_text("named individual")
    (whale,) = (term for term in load(project).terms if term.label == "whale")
    assert (whale.definition, whale.alt_labels, whale.named) == ("A large marine mammal.", (), True)
