"""Drive Neo4j Browser through its user interface."""

from contextlib import suppress

from playwright.sync_api import TimeoutError as PlaywrightTimeoutError


def log_in(page, url, server):
    """Open `url` and enter the password if prompted; the URL fills in the other fields."""
    page.goto(url)
    password, welcome = page.get_by_test_id("password"), page.get_by_text("Getting started")
    # Browser may remember an earlier login.
    password.or_(welcome).first.wait_for()
    for _ in range(8):
        with suppress(PlaywrightTimeoutError):
            if password.is_visible():
                password.fill(server.read_credentials().password, timeout=5_000)
                page.get_by_test_id("connect").click(timeout=5_000)
            welcome.wait_for(timeout=15_000)
            return
    raise AssertionError(f"Browser did not log in: {page.get_by_test_id('stream').inner_text()}")


def run_editor(page):
    """Run the command that the URL filled in."""
    page.locator("#monaco-main-editor .view-line span span").first.wait_for()
    page.get_by_test_id("editor-Run").click()


def load_style(page, url, server):
    """Run the style command in `url`, and wait until Browser has stored the style."""
    log_in(page, url, server)
    run_editor(page)
    for _ in range(300):  # the server's security policy forbids Playwright's own polling
        if "node.Root" in page.evaluate("localStorage['neo4j.grass'] ?? ''"):
            return
        page.wait_for_timeout(200)
    raise AssertionError(f"Browser saved no style: {page.evaluate('Object.keys(localStorage)')}")


def click_link(page, term, parent):
    """Select a drawn link. Only its d3 datum identifies it."""
    page.locator("g.relationship").evaluate_all(
        """(links, labels) => links
            .find(({__data__: {source, target}}) =>
                source.propertyMap.name === labels[0] && target.propertyMap.name === labels[1])
            .dispatchEvent(new MouseEvent("mousedown"))""",
        [term, parent],
    )
