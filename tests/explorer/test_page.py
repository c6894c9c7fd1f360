"""The exported page, in a real browser."""

import pytest
from playwright.sync_api import expect

from ontobuild.api.importing import import_ontology
from ontobuild.explorer.page import render_page
from ontobuild.model.documents import Origin
from ontobuild.model.taxonomy import Evidence, Link, Taxonomy, Term
from ontobuild.taxonomy.normalization import normalize_taxonomy, prune_taxonomy
from tests.support.projects import get_parents
from tests.support.publication import make_described_zoo
from tests.support.zoo import make_zoo


@pytest.fixture
def open_page(page, tmp_path):
    def open_export(taxonomy, fragment=""):
        (path := tmp_path / "page.html").write_text(render_page(taxonomy), encoding="utf-8")
        page.goto(path.as_uri() + fragment)
        expect(page.locator("#term h2")).to_be_visible()

    return open_export


def get_rows(page):
    return page.locator("#tree .label")


def search_for(page, text):
    page.keyboard.press("/")
    page.keyboard.type(text)
    page.keyboard.press("Enter")


def test_the_bytes_never_vary():
    assert render_page(make_zoo()) == render_page(make_zoo())


def test_it_loads_nothing_else_and_offers_no_changes(page, open_page):
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    open_page(make_zoo(), "#cat")
    assert len(requested) == 1
    expect(page.get_by_role("tab")).to_have_text(["Tree", "Decisions"])
    expect(page.get_by_role("button", name="Reject")).to_have_count(0)


def test_the_tree_groups_families_and_works_by_keyboard(page, open_page):
    open_page(make_zoo())
    top = ["animal", "by lineage", "mammal", "bird", "fish", "predator", "pet"]
    expect(get_rows(page)).to_have_text(top)
    expect(page.locator("#tree .chip")).to_have_text(["feeding", "role"])
    page.locator("#tree").focus()
    for key in ("End", "ArrowRight", "ArrowRight"):
        page.keyboard.press(key)
    expect(page.locator("#term h2")).to_have_text("cat")
    expect(get_rows(page)).to_have_text([*top, "cat"])
    for key in ("ArrowLeft", "ArrowLeft", "Home", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(get_rows(page)).to_have_text(["animal", "by lineage", "predator", "pet"])
    search_for(page, "eagles")
    expect(page.locator("#tree [aria-selected=true] .label")).to_have_text("eagle")


def test_the_mouse_folds_and_selects(page, open_page):
    open_page(make_zoo())
    bird = page.get_by_role("treeitem").filter(has_text="bird")
    bird.locator(".toggle").click()
    page.get_by_role("treeitem").filter(has_text="eagle").click()
    expect(page.locator("#term h2")).to_have_text("eagle")
    bird.dblclick()
    expect(bird).to_have_attribute("aria-expanded", "false")


def test_a_term_shows_its_neighbourhood_sentences_and_sources(page, open_page):
    open_page(make_zoo())
    search_for(page, "House c")
    diagram = page.locator(".diagram")
    expect(diagram.locator("text")).to_have_text(
        ["animal", "mammal", "pet", "predator", "cat", "big cat"]
    )
    expect(diagram.locator("path")).to_have_count(7)
    card = page.get_by_role("region", name="cat > mammal")
    expect(card.locator("mark")).to_have_text(["cat", "mammal"] * 2)
    source = card.get_by_role("link", name="Field guide")
    expect(source).to_have_attribute("href", "https://example.org/guide")
    expect(card).to_contain_text("notes.pdf · page 3")
    diagram.get_by_role("link", name="big cat").click()
    expect(page.locator("#term")).to_contain_text('Inferred: its head word is "cat"')
    page.go_back()
    expect(page.locator("#term h2")).to_have_text("cat")


def test_the_slider_prunes_as_an_export_does(page, open_page):
    open_page(make_zoo(), "#lion")
    expect(page.locator("#term")).to_contain_text("Implied by lion → big cat → cat")
    for threshold in (0.62, 0.9, 0.96):
        page.locator("#threshold").fill(str(threshold))
        pruned = prune_taxonomy(make_zoo(), threshold)
        counts = f"{len(pruned.terms)} of 13 terms · {len(pruned.links)} links"
        expect(page.locator("#counts")).to_have_text(counts.removeprefix("13 of "))
        assert get_parents(pruned, "lion") == {"animal"}
        expect(page.locator("#tree [aria-selected=true]")).to_have_attribute("aria-level", "2")


@pytest.mark.parametrize("label", ["</script><!--<script>", "__proto__", "C++ & 100% #1 $data"])
def test_corpus_text_is_only_ever_text(page, open_page, label):
    root = "<img src=x onerror=alert(1)></title>"
    sentence = f"🦁🦁 {label} is <b>a</b> {root}"
    spans = (3, 3 + len(label)), (len(sentence) - len(root), len(sentence))
    quote = Evidence(sentence, "<i>", Origin("<u>", "<s>", "javascript:alert(1)"), 0, *spans)
    open_page(
        normalize_taxonomy(
            Taxonomy(root, (Term(root), Term(label)), (Link(label, root, 1, 1, (quote,)),))
        )
    )
    page.locator(".diagram a").last.click()
    expect(page.locator("blockquote p")).to_have_text(sentence)
    expect(page.locator("mark")).to_have_text([label, root])
    expect(page.locator("img, b, i, u, s, blockquote a")).to_have_count(0)
    assert page.title() == f"{root} · ontobuild"


def test_50000_terms_draw_only_the_rows_in_view(page, open_page):
    names = [f"kind {number:05}" for number in range(50_000)]
    links = tuple(Link(name, "animal", 0.9) for name in names)
    open_page(Taxonomy("animal", tuple(map(Term, ["animal", *names])), links))
    search_for(page, "kind 49999")
    expect(page.locator("#tree [aria-selected=true]")).to_be_in_viewport()
    expect(page.locator("#term h2")).to_have_text("kind 49999")
    assert page.locator("body *").count() < 1000


def test_it_follows_the_systems_theme_until_switched(page, open_page):
    page.emulate_media(color_scheme="dark")
    open_page(make_zoo())
    expect(page.locator("body")).to_have_css("background-color", "rgb(17, 21, 20)")
    page.locator("#theme").click()
    expect(page.locator("body")).to_have_css("background-color", "rgb(246, 247, 245)")


def test_a_definition_and_a_passage_show_with_their_source(page, open_page):
    open_page(make_described_zoo(), "#cat")
    expect(page.locator(".definition")).to_have_text(
        "A cat is a secret hunter.Secret ledger, secret-ledger.pdf · page 7"
    )
    expect(page.locator("#term")).to_contain_text("Katze (de)")
    search_for(page, "big cat")
    expect(page.get_by_role("region", name="big cat > cat")).to_contain_text("Big cats roar")


def test_an_imported_link_is_asserted_and_a_virtual_root_is_no_term(page, open_page, tmp_path):
    (table := tmp_path / "boats.csv").write_text("term,parent\nsloop,boat\nmizzen,mast\n")
    open_page(import_ontology(table), "#sloop")
    expect(page.get_by_role("region", name="sloop > boat")).to_contain_text("asserted by boats.csv")
    expect(page.locator(".meter")).to_have_count(0)
    expect(page.locator("#counts")).to_have_text("4 terms · 2 links")
