"""exports/ holds what the sample corpus gives today. `examples/make_exports.py` renews it."""

import re
from pathlib import Path

import pytest

from examples.make_exports import NAMES, make_exports

EXPORTS = Path(__file__).parents[1] / "exports"
CONFIDENCE = re.compile(r"\b[01]\.\d+\b")


def confidences(folder):
    rows = [line.split(",") for line in (folder / "zoo.csv").read_text("utf-8").splitlines()[1:]]
    return {(term, parent): float(confidence) for term, parent, confidence, *_ in rows}


def test_the_exports_are_current(tmp_path):
    make_exports(tmp_path)
    kept, fresh = confidences(EXPORTS), confidences(tmp_path)
    # Another make of processor rounds the embeddings differently, which can tip a marginal link.
    assert len(kept.keys() ^ fresh.keys()) <= 3
    for link in kept.keys() & fresh.keys():
        assert kept[link] == pytest.approx(fresh[link], abs=0.03), link
    for name in NAMES:
        old, new = ((folder / name).read_text("utf-8") for folder in (EXPORTS, tmp_path))
        if kept == fresh:
            assert old == new
        lines = [set(CONFIDENCE.sub("", text).splitlines()) for text in (old, new)]
        assert len(lines[0] ^ lines[1]) < 0.05 * len(lines[0])
