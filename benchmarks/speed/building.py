"""Time the commands that learn, on an indexed corpus, against the time that indexing it took."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed.indexing import measure_indexing
from benchmarks.speed.process import run_ontobuild
from benchmarks.speed.row import Row, run_benchmarks

DATASETS = ("corpus/wikipedia", "gold/texeval2", "gold/pairs")
SEEDS = {
    "animal": "lion",
    "food": "bread",
    "disease": "malaria",
    "city": "London",
    "person": "Picasso",
}


def run_benchmark(data: Path) -> list[Row]:
    """Each time is that of a whole command, loading the model and saving the project included."""
    corpus, gold = data / "corpus" / "wikipedia", data / "gold"
    foods, pairs = gold / "texeval2" / "food.terms", gold / "pairs" / "bless.tsv"
    kozareva = "--method", "kozareva"
    commands = {
        "`build animal --method kozareva`": ("build", "animal", "--seed", "lion", *kozareva),
        "`organize`, 1,556 foods": ("organize", foods, "--root", "food", "-p", "list.db"),
        "`hypernyms robbery`": ("hypernyms", "robbery"),
        "`check robbery crime`": ("check", "robbery", "crime"),
        "`check --pairs`, 14,542 pairs": ("check", "--pairs", pairs),
    }
    with TemporaryDirectory() as directory:
        cache = Path(directory, "cache")
        indexing = measure_indexing(corpus, cache).run.seconds
        rows = []
        run = partial(run_ontobuild, cache=cache, cwd=Path(directory))
        for root, seed in SEEDS.items():
            build = run("build", root, "--seed", seed, "-p", f"{root}.db", "--corpus", corpus)
            peer, ratio = f"indexing: {indexing:.1f} s", f"{build.seconds / indexing:.2f}"
            rows.append(Row(f"`build {root}`", str(build), peer, ratio))
        for work, arguments in commands.items():
            rows.append(Row(work, str(run(*arguments, "--corpus", corpus))))
    return rows


if __name__ == "__main__":
    run_benchmarks(run_benchmark, datasets=DATASETS)
