"""Time the common commands and the explorer page, on synthetic projects of three sizes."""

import os
import shutil
import subprocess
import sys
import tempfile
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path

from playwright.sync_api import Browser

from benchmarks.speed.row import Row, run_benchmarks
from benchmarks.speed.synthetic import generate_taxonomy
from ontobuild.explorer.page import render_page
from ontobuild.explorer.server.serving import serve
from ontobuild.model.taxonomy import Taxonomy
from ontobuild.storage.project.persistence import save
from tests.support.browser import CHROMIUM_PROGRAMS, launch_chromium

SMALL, MEDIUM, LARGE = 3_000, 50_000, 84_000  # links; the largest has over 50,000 terms
# From a change to a control until the browser has drawn its effect.
REDRAW_SCRIPT = """async (control, value) => {
  const start = performance.now();
  control.value = value;
  control.dispatchEvent(new Event("input"));
  await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
  return performance.now() - start;
}"""


def run_benchmark(data: Path) -> list[Row]:
    """Whole commands, start-up included; the best of three runs where a run can be repeated."""
    with tempfile.TemporaryDirectory() as temporary:
        directory = Path(temporary)
        rows = [Row("`--help`", _time_fastest(partial(_run_command, directory, "--help")))]
        for links in (SMALL, MEDIUM, LARGE):
            taxonomy = generate_taxonomy(links)
            save(taxonomy, project := directory / f"{links}.db")
            rows += _measure_inspection(taxonomy, project)
            if links != MEDIUM:
                rows += _measure_curation(taxonomy, project)
                with launch_chromium(
                    next(filter(None, map(shutil.which, CHROMIUM_PROGRAMS)))
                ) as browser:
                    rows += _measure_explorer(browser, taxonomy, project)
    return rows


def _measure_inspection(taxonomy: Taxonomy, project: Path) -> list[Row]:
    run = partial(_run_command, project.parent)
    size = f"{len(taxonomy.terms):,} terms, {len(taxonomy.links):,} links"
    explain = partial(run, "explain", taxonomy.terms[-1].label, "-p", project)
    return [
        Row(f"`tree`, {size}", _time_fastest(partial(run, "tree", "-p", project))),
        Row(f"`explain`, {size}", _time_fastest(explain)),
    ]


def _measure_curation(taxonomy: Taxonomy, project: Path) -> list[Row]:
    run = partial(_run_command, project.parent)
    size = f"{len(taxonomy.terms):,} terms"
    original = shutil.copy(project, project.with_suffix(".old"))
    run("decisions", "-p", project)  # compiles the bytecode that the single runs below need
    link = taxonomy.direct_links[-1]
    category = next(top.term for top in taxonomy.direct_links if top.parent == taxonomy.root)
    commands = {
        "`review`": ("review", "-p", project),
        "`accept`": ("accept", link.term, link.parent, "-p", project),
        "`reject` a top category": ("reject", category, "-p", project),
        "`diff`": ("diff", original, project),
        "`undo`": ("undo", "-p", project),
    }
    return [
        Row(f"{work}, {size}", _time_fastest(partial(run, *arguments), runs=1))
        for work, arguments in commands.items()
    ]


def _measure_explorer(browser: Browser, taxonomy: Taxonomy, project: Path) -> list[Row]:
    file = project.with_suffix(".html")
    file.write_text(render_page(taxonomy), encoding="utf-8")
    page = browser.new_page()

    def visit(url: str) -> None:
        page.goto("about:blank")
        page.goto(url)
        page.locator("#term h2").wait_for()

    def time_slowest_redraw(control: str, *values: str) -> str:
        milliseconds = max(page.locator(control).evaluate(REDRAW_SCRIPT, each) for each in values)
        return f"{milliseconds:.0f} ms"

    def accept() -> None:
        page.keyboard.press("a")
        page.locator("#toast p").wait_for()

    timings = {
        f"Open the page ({file.stat().st_size / 1e6:.0f} MB)": _time_fastest(
            partial(visit, file.as_uri())
        ),
        "Slowest search in the page": time_slowest_redraw("#search", "a", "b", "ba", "bat"),
        "Slowest move of the slider": time_slowest_redraw("#threshold", "0.2", "0.5", "0.8", "0"),
    }
    with serve(project) as url:
        timings["Open the served page"] = _time_fastest(partial(visit, url))
        page.locator("#tab-review").click()
        timings["Accept a link in the served page"] = _time_fastest(accept, runs=1)
        page.close()
    return [
        Row(f"{work}, {len(taxonomy.terms):,} terms", timing) for work, timing in timings.items()
    ]


def _run_command(directory: Path, *arguments: str | Path) -> None:
    # An installed package has its bytecode, so keep it even where the environment forbids that.
    bytecode = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(directory / "bytecode")}
    command = [sys.executable, "-m", "ontobuild", *arguments]
    subprocess.run(command, env=os.environ | bytecode, stdout=subprocess.DEVNULL, check=True)


def _time_fastest(function: Callable[[], None], runs: int = 3) -> str:
    return f"{min(timeit.repeat(function, number=1, repeat=runs)):.2f} s"


if __name__ == "__main__":
    run_benchmarks(run_benchmark)
