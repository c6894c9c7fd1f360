import pytest
from playwright.sync_api import expect

from tests.support.browser import CHROMIUM_PROGRAMS, launch_chromium
from tests.support.programs import require_program
from tests.support.projects import project  # noqa: F401

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with launch_chromium(require_program(*CHROMIUM_PROGRAMS)) as launched:
        yield launched


@pytest.fixture
def page(browser):
    """A page that fails its test on a script error or a breach of its content policy."""
    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        new_page = context.new_page()
        errors = []
        new_page.on("pageerror", lambda error: errors.append(error))
        new_page.on("console", lambda line: "Policy" in line.text and errors.append(line.text))
        yield new_page
    assert not errors
