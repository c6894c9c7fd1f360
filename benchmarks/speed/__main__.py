"""Run every speed benchmark."""

from benchmarks.speed import (
    building,
    commands,
    exporting,
    formats,
    growth,
    importing,
    indexing,
    neo4j_push,
    sparql,
)
from benchmarks.speed.row import run_benchmarks

if __name__ == "__main__":
    modules = (
        indexing,
        building,
        importing,
        exporting,
        sparql,
        neo4j_push,
        commands,
        formats,
        growth,
    )
    run_benchmarks(
        *(module.run_benchmark for module in modules),
        datasets=(*building.DATASETS, *importing.DATASETS, "formats"),
    )
