"""Retake explorer.png. From the repository root: python -m docs.images.explorer zoo.db cat"""

import shutil
import sys
from pathlib import Path
from urllib.parse import quote

from ontobuild.api.serving import serve
from tests.support.browser import CHROMIUM_PROGRAMS, launch_chromium

if __name__ == "__main__":
    project, term = sys.argv[1:]
    program = next(filter(None, map(shutil.which, CHROMIUM_PROGRAMS)))
    with serve(project) as url, launch_chromium(program) as browser:
        page = browser.new_page(viewport={"width": 1360, "height": 860}, device_scale_factor=1.5)
        page.goto(f"{url}#{quote(term)}")
        page.locator("blockquote").first.wait_for()
        page.screenshot(path=Path(__file__).with_suffix(".png"))
