"""The system's Chromium, headless and kept off the network."""

from contextlib import contextmanager

from playwright.sync_api import sync_playwright

CHROMIUM_PROGRAMS = ("chromium", "chromium-browser", "google-chrome")
_OFFLINE_ARGUMENTS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
]


@contextmanager
def launch_chromium(program):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=_OFFLINE_ARGUMENTS)
        yield browser
        browser.close()
