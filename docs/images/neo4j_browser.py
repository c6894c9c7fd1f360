"""Retake neo4j-browser.png, with the link from TERM to PARENT selected.

python -m docs.images.neo4j_browser animal.db fossa carnivore
"""

import os
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import ontobuild
from tests.support.browser import launch_chromium
from tests.support.neo4j_browser import click_link, load_style, log_in, run_editor
from tests.support.neo4j_server import start_server

_DISABLE_CONNECT_RESULT_NODES = (
    "localStorage['neo4j.settings'] ??= JSON.stringify({autoComplete: false})"
)


def drag_horizontally(page, x, y, distance):
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + distance, y, steps=4)
    page.mouse.up()


def take_screenshot(page, server, name, term, parent):
    page.add_init_script(_DISABLE_CONNECT_RESULT_NODES)
    load_style(page, ontobuild.neo4j_style_link(), server)
    log_in(page, ontobuild.neo4j_browser_link(name), server)
    run_editor(page)
    page.locator("g.node").first.wait_for()
    page.get_by_test_id("frame").first.locator("[title=Fullscreen]").click()
    page.wait_for_timeout(6000)  # the force layout converges
    drag_horizontally(page, page.get_by_test_id("vizInspector").bounding_box()["x"] + 3, 400, -170)
    page.get_by_label("zoom-to-fit").click()
    page.wait_for_timeout(1500)
    drag_horizontally(page, 900, 930, -200)  # out from under the inspector
    click_link(page, term, parent)
    page.wait_for_timeout(2000)
    page.screenshot(path=Path(__file__).with_name("neo4j-browser.png"))


def main(project, term, parent):
    with (
        TemporaryDirectory() as data_directory,
        launch_chromium(shutil.which("chromium")) as browser,
    ):
        os.environ["ONTOBUILD_DATA"] = data_directory
        os.environ.pop("NEO4J_URI", None)
        server = start_server(Path(data_directory), bolt_port=0, http_port=0)
        try:
            page = browser.new_page(viewport={"width": 1500, "height": 940})
            take_screenshot(page, server, ontobuild.push_to_neo4j(project).name, term, parent)
        finally:
            ontobuild.stop_neo4j()


if __name__ == "__main__":
    main(*sys.argv[1:])
